"""The ways to do a job: a function in a module, or NumPy."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from ctypes import byref, c_size_t
from dataclasses import dataclass, field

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
        native = byref(job.native)
        return lambda calls: modules.call("repeat", "repeat", function, native, c_size_t(calls))


@dataclass(frozen=True)
class Views:
    """A job's host buffers as arrays."""

    inputs: list[Array]
    out: Array
    spare: Array
    total: Array


@dataclass(frozen=True)
class InNumPy(Contender):
    loop: Callable[[Views, int], None]

    def bind(self, job: Job) -> Repeat:
        def view(address: int) -> Array:
            return host_view(address, job.native.count, job.dtype)

        inputs = [view(address) for address in job.native.inputs if address]
        views = Views(inputs, view(job.native.out), view(job.native.spare), job.total)
        return lambda calls: self.loop(views, calls)
