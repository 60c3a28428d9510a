"""Times a first call, in processes that run this module."""

import os
import pickle
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from .caches import empty_caches
from .contender import PLAIT, Contender
from .devices import Device, open_device
from .job import Job
from .modules import Failure, Modules, Unavailable
from .problem import Problem
from .row import Row
from .timing import seconds_per_call

# Few, since each spends most of a second on opening the device.
CACHED_PROCESSES = 3


class FirstCallRow(Row):
    def measure(self, problem: Problem, device: Device, rounds: int) -> None:
        with empty_caches() as caches:
            # The uncached contender comes first, and fills the cache for the other.
            for contender in self.workload.contenders:
                with self._noting_trouble(contender):
                    place = contender.place(device)
                    request = pickle.dumps((contender, type(place), problem, device.modules.paths))
                    processes = CACHED_PROCESSES if contender.family == PLAIT else 1
                    self.samples[contender] = [_ask(request, caches) for _ in range(processes)]


def _ask(request: bytes, caches: dict[str, str]) -> float:
    child = subprocess.run(
        [sys.executable, "-m", __name__],
        input=request,
        cwd=Path(__file__).resolve().parent.parent,
        env=os.environ | caches,
        capture_output=True,
        check=False,
    )
    if child.returncode:
        raise Failure(child.stderr.decode().strip() or f"exit status {child.returncode}")
    # Drivers may print too.
    return float(child.stdout.split()[-1])


def _answer(request: bytes) -> float:
    contender: Contender
    contender, kind, problem, paths = pickle.loads(request)
    device = open_device(kind, Modules(*paths))
    with ExitStack() as buffers:
        job = Job(problem, device, buffers)
        repeat = contender.bind(job)
        repeat(0)  # Loads the timed loop.
        seconds = seconds_per_call(repeat, 1)
        job.check_answer()
    compiled = device.modules["subject"].has_compiled(device.context)
    if contender.family == PLAIT and compiled:
        raise Failure("a kernel was compiled, not found in the cache")
    return seconds


if __name__ == "__main__":
    try:
        print(_answer(sys.stdin.buffer.read()))
    except (Failure, Unavailable) as error:
        sys.exit(str(error))
