"""What is timed, against whom, at which sizes, and to what target."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from numpy.random import Generator

from . import numpy_peers, problems
from .contender import COPY, PLAIT, Contender, Native
from .job import Problem
from .numpy_peers import NUMPY

OMP, TBB, STD, COPY_IF, LOOP = "omp simd", "oneTBB", "par_unseq", "CopyIf", "loop"
CUB, THRUST = "CUB", "Thrust"

ODD_SIZE = 3_000_017
SIZES = {
    "cpu": (2**10, 2**16, 2**20, ODD_SIZE, 2**26),
    "cuda": (2**10, 2**16, 2**20, ODD_SIZE, 2**24, 2**28),
}
COPIES = {
    "cpu": [Native(COPY, f"copy_{way}", "loops") for way in ("streaming", "threaded", "serial")],
    "cuda": [Native(COPY, "gpu_copy", "cuda")],
}


@dataclass(frozen=True)
class Target:
    """At `sizes`, plait is to be `ratio` times as fast as the fastest of `families`."""

    ratio: float
    families: tuple[str, ...]
    sizes: tuple[int, ...]


@dataclass(frozen=True)
class Workload:
    """`problem` lends its name to the workload, and to plait's function in subject.c."""

    device: str
    problem: Callable[[Generator, int], Problem]
    peers: Sequence[Contender]
    targets: Sequence[Target] = ()
    only_sizes: Sequence[int] = ()

    @property
    def name(self) -> str:
        return self.problem.__name__

    @property
    def sizes(self) -> Sequence[int]:
        return self.only_sizes or SIZES[self.device]

    @property
    def contenders(self) -> list[Contender]:
        return [Native(PLAIT, self.name, "subject"), *self.peers, *COPIES[self.device]]


def _cpu_scans(element: str) -> list[Contender]:
    return [
        Native(OMP, f"simd_scan_{element}", "loops"),
        Native(TBB, f"tbb_scan_{element}", "tbb"),
        Native(STD, f"std_scan_{element}", "tbb"),
    ]


def _on_gpu(problem: Callable[[Generator, int], Problem], at_2_28: dict[str, float]) -> Workload:
    peers = [Native(peer, f"{peer.lower()}_{problem.__name__}", "cuda") for peer in (CUB, THRUST)]
    large = [Target(ratio, (family,), (2**28,)) for family, ratio in at_2_28.items()]
    return Workload("cuda", problem, peers, [*large, Target(2, (THRUST,), (2**10, 2**16))])


_SCAN_IN_CACHE = Target(2, (OMP, TBB, STD), (2**16, 2**20))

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
)
