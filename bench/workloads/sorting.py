"""Sorts. Each meets the peers that work as it does: in place, or from one array into another."""

from .. import numpy_peers
from ..contender import Native
from ..numpy_peers import NUMPY
from ..problem import Task
from ..problems.sorting import SHAPES, narrow, sort, sort_into, sort_pairs, sort_pairs_into
from ..targets import Target
from ..workload import (
    BOOST,
    CUB,
    OPENCL_SIZES,
    THRUST,
    Workload,
    gpu_peer,
    on_opencl_cpu,
    on_opencl_gpu,
)

VQSORT = "VQSort"

_SMALL = (2**10, 2**13, 2**16)
_CPU_LARGE = (2**20, 2**26)
_CUDA_LARGE = (2**24, 2**28)

_CPU_PEERS = (Native(VQSORT, "vqsort", "vqsort"), numpy_peers.SORT)


def _against_thrust(task: Task) -> Workload:
    target = Target(1.5, (THRUST,), (*_SMALL, 2**20))
    return Workload("cuda", task, [gpu_peer(THRUST, task)], [target], (*target.sizes, 2**24))


def _against_cub(task: Task, ratio: float) -> Workload:
    target = Target(ratio, (CUB,), _CUDA_LARGE)
    return Workload("cuda", task, [gpu_peer(CUB, task)], [target], (2**20, *_CUDA_LARGE))


WORKLOADS = (
    Workload(
        "cpu",
        sort,
        _CPU_PEERS,
        [Target(1, (VQSORT, NUMPY), _SMALL), Target(1.5, (VQSORT, NUMPY), _CPU_LARGE)],
        _SMALL + _CPU_LARGE,
    ),
    Workload(
        "cpu",
        sort_pairs,
        [Native(VQSORT, "vqsort_packed", "vqsort")],
        [Target(2, (VQSORT,), _CPU_LARGE)],
        _SMALL + _CPU_LARGE,
    ),
    *(
        Workload("cpu", sort.varied(name, keys=keys), _CPU_PEERS, own_sizes=(2**20, 2**24))
        for name, keys in {"narrow": narrow, **SHAPES}.items()
    ),
    *map(_against_thrust, (sort, sort_pairs)),
    *(_against_cub(task, 1) for task in (sort_into, sort_pairs_into)),
    *(
        _against_cub(task.varied("narrow", keys=narrow), 1.6)
        for task in (sort_into, sort_pairs_into)
    ),
    *(
        Workload(
            "cuda", sort_into.varied(name, keys=keys), [gpu_peer(CUB, sort_into)], own_sizes=[2**26]
        )
        for name, keys in SHAPES.items()
    ),
    *(on_opencl_gpu(task, Target(4, (BOOST,), OPENCL_SIZES)) for task in (sort, sort_pairs)),
    *(on_opencl_cpu(task, sizes=(2**10, 2**16, 2**20)) for task in (sort, sort_pairs)),
)
