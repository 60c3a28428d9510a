"""What is timed, against whom, at which sizes, and to what target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from numpy.random import Generator

from . import numpy_peers, problems
from .contender import COPY, PLAIT, Contender, Native
from .cuda_devices import Cuda, CudaHost, CudaPinned
from .devices import Cpu, Device, ExplicitCpu
from .job import Problem
from .numpy_peers import NUMPY
from .opencl_devices import CpuArrays, CpuBuffers, GpuArrays, GpuBuffers
from .targets import Target, TimeLimit

OMP, TBB, STD, COPY_IF, LOOP = "omp simd", "oneTBB", "par_unseq", "CopyIf", "loop"
CUB, THRUST, BOOST = "CUB", "Thrust", "Boost.Compute"
ON_CUDA, ON_CPU, PINNED, UNCACHED = (
    f"{PLAIT} {way}" for way in ("on CUDA", "on the CPU", "pinned", "uncached")
)

MakeProblem = Callable[[Generator, int], Problem]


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


def _plait(problem: MakeProblem, family: str, on: type[Device] | None) -> Contender:
    return Native(family, problem.__name__, (on or Device).subject, on=on)


@dataclass(frozen=True)
class Workload:
    """`problem` lends its name to the workload, and to plait's function in subject.c."""

    device: str
    problem: MakeProblem
    peers: Sequence[Contender]
    targets: Sequence[Target] = ()
    only_sizes: Sequence[int] = ()

    @property
    def name(self) -> str:
        return self.problem.__name__

    @property
    def sizes(self) -> Sequence[int]:
        return self.only_sizes or DEVICES[self.device].sizes

    @property
    def contenders(self) -> list[Contender]:
        setting = DEVICES[self.device]
        return [_plait(self.problem, PLAIT, setting.plait_on), *self.peers, *setting.copies]


class FirstCall(Workload):
    """The first call in a new process: with an empty disk cache, then with the kernels in it."""

    @property
    def name(self) -> str:
        return "first_call"

    @property
    def contenders(self) -> list[Contender]:
        setting = DEVICES[self.device]
        place = setting.plait_on or setting.kind
        return [_plait(self.problem, family, place) for family in (UNCACHED, PLAIT)]


def _cpu_scans(element: str) -> list[Contender]:
    return [
        Native(OMP, f"simd_scan_{element}", "loops"),
        Native(TBB, f"tbb_scan_{element}", "tbb"),
        Native(STD, f"std_scan_{element}", "tbb"),
    ]


def _on_gpu(problem: MakeProblem, at_2_28: dict[str, float]) -> Workload:
    peers = [Native(peer, f"{peer.lower()}_{problem.__name__}", "cuda") for peer in (CUB, THRUST)]
    large = [Target(ratio, (family,), (2**28,)) for family, ratio in at_2_28.items()]
    return Workload("cuda", problem, peers, [*large, Target(2, (THRUST,), (2**10, 2**16))])


def _from_host(problem: MakeProblem) -> Workload:
    others = [
        Native(THRUST, f"thrust_host_{problem.__name__}", "cuda"),
        _plait(problem, PINNED, CudaPinned),
        _plait(problem, ON_CPU, ExplicitCpu),
    ]
    return Workload("cuda-host", problem, others, [Target(4, (THRUST,), (2**28,))])


def _boost(problem: MakeProblem) -> Contender:
    return Native(BOOST, f"boost_{problem.__name__}", "opencl")


def _on_opencl_gpu(problem: MakeProblem, *targets: Target) -> Workload:
    others = [_boost(problem), _plait(problem, ON_CUDA, Cuda)]
    return Workload("opencl-gpu", problem, others, targets)


def _on_opencl_cpu(problem: MakeProblem, *targets: Target) -> Workload:
    return Workload("opencl-cpu", problem, [_boost(problem)], targets)


def _first_call(device: str, *targets: Target) -> Workload:
    return FirstCall(device, problems.map_filter_scan, [], targets, only_sizes=[2**10])


_SCAN_IN_CACHE = Target(2, (OMP, TBB, STD), (2**16, 2**20))
_OPENCL_GPU_TARGETS = (Target(3, (BOOST,), OPENCL_SIZES), Target(0.6, (ON_CUDA,), (2**26,)))
_QUICK_START = TimeLimit(0.005, (2**10,))

WORKLOADS = (
    Workload(
        "cpu",
        problems.scan_i32,
        _cpu_scans("i32"),
        [_SCAN_IN_CACHE, Target(0.85, (COPY,), (2**26,))],
    ),
    Workload("cpu", problems.scan_f32, _cpu_scans("f32"), [_SCAN_IN_CACHE]),
    Workload(
        "cpu",
        problems.compact,
        [Native(COPY_IF, "copy_if", "highway"), Native(LOOP, "compress_store", "highway")],
        [Target(1, (COPY_IF,), (2**16, 2**20)), Target(1.5, (COPY_IF,), (2**26,))],
    ),
    Workload(
        "cpu",
        problems.reduce,
        [
            Native(OMP, "simd_reduce", "loops"),
            Native(OMP, "threaded_reduce", "loops"),
            Native(STD, "std_reduce", "tbb"),
        ],
    ),
    Workload(
        "cpu", problems.map_filter_scan, [Native(LOOP, "branchless_map_filter_scan", "loops")]
    ),
    Workload(
        "cpu",
        problems.filter_square_sum,
        numpy_peers.FILTER_SQUARE_SUM,
        [Target(6, (NUMPY,), (2**20, 2**26))],
    ),
    Workload("cpu", problems.add, [numpy_peers.ADD], [Target(2, (NUMPY,), (1,))], only_sizes=[1]),
    _on_gpu(problems.scan_i32, {CUB: 1.10, COPY: 0.90}),
    _on_gpu(problems.scan_f32, {CUB: 1.0}),
    _on_gpu(problems.compact, {CUB: 1.10}),
    _on_gpu(problems.reduce, {CUB: 0.98}),
    _on_gpu(problems.map_filter_scan, {THRUST: 2.5, CUB: 1.6}),
    _first_call("cuda", _QUICK_START),
    _from_host(problems.scan_i32),
    _from_host(problems.map_filter_scan),
    _on_opencl_gpu(problems.scan_i32, *_OPENCL_GPU_TARGETS),
    _on_opencl_gpu(problems.compact, *_OPENCL_GPU_TARGETS),
    _on_opencl_gpu(
        problems.reduce, Target(2, (BOOST,), (2**10, 2**16, 2**20)), Target(1, (BOOST,), (2**26,))
    ),
    _first_call("opencl-gpu", _QUICK_START),
    _on_opencl_cpu(problems.scan_i32, Target(1, (BOOST,), OPENCL_SIZES)),
    _on_opencl_cpu(problems.compact),
    _on_opencl_cpu(problems.reduce),
    _first_call("opencl-cpu"),
)
