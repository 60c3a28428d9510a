"""A task on a device with its peers, sizes and targets, and the parts that workloads share."""

from collections.abc import Sequence
from dataclasses import dataclass

from .contender import COPY, PLAIT, Contender, Native
from .cuda_devices import Cuda, CudaHost
from .devices import Cpu, Device
from .opencl_devices import CpuArrays, CpuBuffers, GpuArrays, GpuBuffers
from .problem import Task
from .targets import Target

LOOP, CUB, THRUST, BOOST = "loop", "CUB", "Thrust", "Boost.Compute"
ON_CUDA, ON_CPU, PINNED, UNCACHED = (
    f"{PLAIT} {way}" for way in ("on CUDA", "on the CPU", "pinned", "uncached")
)


@dataclass(frozen=True)
class Setting:
    """What the rows of one choice of --device have in common."""

    kind: type[Device]
    sizes: tuple[int, ...]
    copies: Sequence[Contender] = ()
    plait_on: type[Device] | None = None


ODD_SIZE = 3_000_017
OPENCL_SIZES = (2**10, 2**16, 2**20, 2**26)
_BUFFER_COPY = Native(COPY, "buffer_copy", "opencl")
DEVICES = {
    "cpu": Setting(
        Cpu,
        (2**10, 2**16, 2**20, ODD_SIZE, 2**26),
        [Native(COPY, f"copy_{way}", "loops") for way in ("streaming", "threaded", "serial")],
    ),
    "cuda": Setting(
        Cuda, (2**10, 2**16, 2**20, ODD_SIZE, 2**24, 2**28), [Native(COPY, "gpu_copy", "cuda")]
    ),
    "cuda-host": Setting(CudaHost, (2**20, 2**24, 2**28)),
    "opencl-gpu": Setting(GpuBuffers, OPENCL_SIZES, [_BUFFER_COPY], plait_on=GpuArrays),
    "opencl-cpu": Setting(CpuBuffers, OPENCL_SIZES, [_BUFFER_COPY], plait_on=CpuArrays),
}


def subject(task: Task, family: str, on: type[Device] | None) -> Contender:
    return Native(family, task.call, (on or Device).subject, on=on)


@dataclass(frozen=True)
class Workload:
    device: str
    task: Task
    peers: Sequence[Contender]
    targets: Sequence[Target] = ()
    # In place of the device's.
    own_sizes: Sequence[int] = ()
    # Other sizes make no sense, so --size cannot ask for them.
    sizes_are_fixed: bool = False
    # A copy of the input shows the limit that memory sets.
    has_copy: bool = False

    @property
    def name(self) -> str:
        return self.task.name

    @property
    def sizes(self) -> Sequence[int]:
        return self.own_sizes or DEVICES[self.device].sizes

    @property
    def contenders(self) -> list[Contender]:
        setting = DEVICES[self.device]
        copies = setting.copies if self.has_copy else ()
        return [subject(self.task, PLAIT, setting.plait_on), *self.peers, *copies]


class FirstCall(Workload):
    """The first call in a new process: with an empty disk cache, then with the kernels in it."""

    @property
    def name(self) -> str:
        return "first_call"

    @property
    def contenders(self) -> list[Contender]:
        setting = DEVICES[self.device]
        place = setting.plait_on or setting.kind
        return [subject(self.task, family, place) for family in (UNCACHED, PLAIT)]


def plain_loop(task: Task) -> Contender:
    return Native(LOOP, f"loop_{task.call}", "loops")


def gpu_peer(family: str, task: Task) -> Contender:
    return Native(family, f"{family.lower()}_{task.call}", "cuda")


def gpu_peers(task: Task) -> list[Contender]:
    return [gpu_peer(CUB, task), gpu_peer(THRUST, task)]


def _boost(task: Task) -> Contender:
    return Native(BOOST, f"boost_{task.call}", "opencl")


def on_opencl_gpu(task: Task, *targets: Target) -> Workload:
    return Workload("opencl-gpu", task, [_boost(task), subject(task, ON_CUDA, Cuda)], targets)


def on_opencl_cpu(task: Task, *targets: Target, sizes: Sequence[int] = ()) -> Workload:
    return Workload("opencl-cpu", task, [_boost(task)], targets, sizes)
