"""The ways to do a job: a function in a module, or NumPy."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from ctypes import byref, c_double, c_size_t
from dataclasses import dataclass, field

from numpy.typing import DTypeLike

from .devices import Array, Device, host_view, open_device
from .job import Job
from .timing import Repeat

PLAIT = "plait"
COPY = "copy"


@dataclass(frozen=True)
class Contender(ABC):
    """Targets and the table name a family, for which its fastest variant stands."""

    family: str
    variant: str
    # Where its data lives, if not on the row's device.
    on: type[Device] | None = field(default=None, kw_only=True)
    # The type of its output, if it is faster with a narrower one than plait's.
    writes: DTypeLike | None = field(default=None, kw_only=True)

    @property
    def is_plait(self) -> bool:
        """plait run in other ways has families of its own, which are not peers."""
        return self.family.startswith(PLAIT)

    def place(self, device: Device) -> Device:
        return open_device(self.on, device.modules) if self.on else device

    @abstractmethod
    def bind(self, job: Job) -> Repeat: ...


@dataclass(frozen=True)
class Native(Contender):
    """`variant` names a bench_contender in `module`."""

    module: str

    def bind(self, job: Job) -> Repeat:
        modules = job.device.modules
        function = getattr(modules[self.module], self.variant)
        if self.is_plait:
            job.native.context = job.device.context
        native, seconds = byref(job.native), c_double()

        def repeat(calls: int) -> float:
            modules.call("repeat", "repeat", function, native, c_size_t(calls), byref(seconds))
            return seconds.value

        return repeat


@dataclass(frozen=True)
class Views:
    """A job's host buffers as arrays."""

    inputs: list[Array]
    outputs: list[Array]
    spare: Array
    total: Array


@dataclass(frozen=True)
class InNumPy(Contender):
    """Where NumPy makes its own results, `loop` returns them, and a check copies them out."""

    loop: Callable[[Views, int], Sequence[Array] | None]

    def bind(self, job: Job) -> Repeat:
        native = job.native
        views = Views(
            [host_view(native.inputs[i], native.count, t) for i, t in enumerate(job.in_types)],
            [host_view(native.outputs[i], native.room, t) for i, t in enumerate(job.out_types)],
            host_view(native.spare, native.count, job.in_types[0]),
            job.total,
        )
        loop, clock = self.loop, time.perf_counter

        def repeat(calls: int) -> float:
            start = clock()
            results = loop(views, calls)
            seconds = clock() - start
            if results and native.untimed:
                native.kept = results[0].size
                for output, result in zip(views.outputs, results, strict=True):
                    output[: result.size] = result
            return seconds

        return repeat
