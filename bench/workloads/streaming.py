"""Scans, filters and reductions of whole arrays, and the first call in a process."""

from dataclasses import replace

from .. import numpy_peers
from ..contender import COPY, Contender, Native
from ..cuda_devices import CudaPinned
from ..devices import ExplicitCpu
from ..numpy_peers import NUMPY
from ..problem import Task
from ..problems import streaming as problems
from ..targets import Target, TimeLimit
from ..workload import (
    BOOST,
    CUB,
    LOOP,
    ON_CPU,
    ON_CUDA,
    OPENCL_SIZES,
    PINNED,
    THRUST,
    FirstCall,
    Workload,
    gpu_peers,
    on_opencl_cpu,
    on_opencl_gpu,
    plain_loop,
    subject,
)

OMP, TBB, STD, COPY_IF = "omp simd", "oneTBB", "par_unseq", "CopyIf"


def _cpu_scans(element: str) -> list[Contender]:
    return [
        Native(OMP, f"simd_scan_{element}", "loops"),
        Native(TBB, f"tbb_scan_{element}", "tbb"),
        Native(STD, f"std_scan_{element}", "tbb"),
    ]


def _on_gpu(task: Task, at_2_28: dict[str, float]) -> Workload:
    large = [Target(ratio, (family,), (2**28,)) for family, ratio in at_2_28.items()]
    return Workload("cuda", task, gpu_peers(task), [*large, Target(2, (THRUST,), (2**10, 2**16))])


def _from_host(task: Task) -> Workload:
    others = [
        Native(THRUST, f"thrust_host_{task.call}", "cuda"),
        subject(task, PINNED, CudaPinned),
        subject(task, ON_CPU, ExplicitCpu),
    ]
    return Workload("cuda-host", task, others, [Target(4, (THRUST,), (2**28,))])


def _first_call(device: str, *targets: Target) -> Workload:
    return FirstCall(device, problems.map_filter_scan, [], targets, [2**10], sizes_are_fixed=True)


_SCAN_IN_CACHE = Target(2, (OMP, TBB, STD), (2**16, 2**20))
_OPENCL_GPU_TARGETS = (Target(3, (BOOST,), OPENCL_SIZES), Target(0.6, (ON_CUDA,), (2**26,)))
_QUICK_START = TimeLimit(0.005, (2**10,))

_WORKLOADS = (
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
    Workload(
        "cpu",
        problems.add,
        [numpy_peers.ADD],
        [Target(2, (NUMPY,), (1,))],
        [1],
        sizes_are_fixed=True,
    ),
    Workload("cpu", problems.argmin, [numpy_peers.ARGMIN], own_sizes=(2**20, 2**26)),
    Workload(
        "cpu", problems.affine_scan, [plain_loop(problems.affine_scan)], own_sizes=(2**20, 2**26)
    ),
    _on_gpu(problems.scan_i32, {CUB: 1.10, COPY: 0.90}),
    _on_gpu(problems.scan_f32, {CUB: 1.0}),
    _on_gpu(problems.compact, {CUB: 1.10}),
    _on_gpu(problems.reduce, {CUB: 0.98}),
    _on_gpu(problems.map_filter_scan, {THRUST: 2.5, CUB: 1.6}),
    *(
        Workload("cuda", task, gpu_peers(task), own_sizes=(2**20, 2**26))
        for task in (problems.argmin, problems.affine_scan)
    ),
    _first_call("cuda", _QUICK_START),
    _from_host(problems.scan_i32),
    _from_host(problems.map_filter_scan),
    on_opencl_gpu(problems.scan_i32, *_OPENCL_GPU_TARGETS),
    on_opencl_gpu(problems.compact, *_OPENCL_GPU_TARGETS),
    on_opencl_gpu(
        problems.reduce, Target(2, (BOOST,), (2**10, 2**16, 2**20)), Target(1, (BOOST,), (2**26,))
    ),
    _first_call("opencl-gpu", _QUICK_START),
    on_opencl_cpu(problems.scan_i32, Target(1, (BOOST,), OPENCL_SIZES)),
    on_opencl_cpu(problems.compact),
    on_opencl_cpu(problems.reduce),
    _first_call("opencl-cpu"),
)
WORKLOADS = [replace(workload, has_copy=True) for workload in _WORKLOADS]
