"""Checks and times one workload at one size, and judges the times."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache
from statistics import median

from .contender import COPY, Contender
from .devices import Device
from .job import Job
from .modules import Failure, Unavailable
from .problem import Problem
from .targets import Target, speed_over
from .timing import Repeat, alternate
from .workload import Workload


@dataclass
class Row:
    """Each contender ends up in one of `samples`, `skipped` and `failed`."""

    workload: Workload
    size: int
    samples: dict[Contender, list[float]] = field(default_factory=dict)
    skipped: dict[Contender, str] = field(default_factory=dict)
    failed: dict[Contender, str] = field(default_factory=dict)

    def measure(self, problem: Problem, device: Device, rounds: int) -> None:
        with ExitStack() as buffers:
            job_on = cache(lambda place: Job(problem, place, buffers))
            jobs: dict[Contender, Job] = {}
            repeats: dict[Contender, Repeat] = {}
            for contender in self.workload.contenders:
                with self._noting_trouble(contender):
                    job = jobs[contender] = job_on(contender.place(device))
                    repeat = job.on_fresh_input(contender.bind(job))
                    _check(contender, repeat, job)
                    repeats[contender] = repeat
            for contender, samples in alternate(repeats, device.pace, rounds).items():
                with self._noting_trouble(contender):
                    # Once more, since state kept between calls can go wrong only later.
                    _check(contender, repeats[contender], jobs[contender])
                    self.samples[contender] = samples

    @contextmanager
    def _noting_trouble(self, contender: Contender) -> Iterator[None]:
        try:
            yield
        except Unavailable as reason:
            self.skipped[contender] = str(reason)
        except Failure as reason:
            self.failed[contender] = str(reason)

    @property
    def seconds(self) -> dict[str, float]:
        """For each family that was timed, the median of its fastest variant."""
        best: dict[str, float] = {}
        for contender, samples in self.samples.items():
            seconds = median(samples)
            best[contender.family] = min(seconds, best.get(contender.family, seconds))
        return best

    @property
    def best_peer(self) -> str | None:
        peers = {who.family for who in self.samples if not who.is_plait} - {COPY}
        return min(peers, key=self.seconds.__getitem__, default=None)

    @property
    def ratio_to_best_peer(self) -> float | None:
        return speed_over([self.best_peer], self.seconds) if self.best_peer else None

    @property
    def targets(self) -> list[Target]:
        return [target for target in self.workload.targets if self.size in target.sizes]

    def verdict(self, target: Target) -> str:
        reached = target.reached(self.seconds)
        if reached is None:
            return "skipped"
        return "met" if reached >= target.ratio else "missed"


def _check(contender: Contender, repeat: Repeat, job: Job) -> None:
    job.run_for_check(repeat)
    if contender.family == COPY:
        job.check_copy()
    else:
        job.check_answer(contender.writes)
