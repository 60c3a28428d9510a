"""Work on runs of keys and on slots."""

from collections.abc import Sequence

import numpy as np

from .. import numpy_peers
from ..contender import Contender, Native
from ..numpy_peers import NUMPY
from ..problem import Task
from ..problems import runs, slots
from ..problems.draws import whole_f32
from ..targets import Target
from ..workload import CUB, THRUST, Workload, gpu_peer, gpu_peers, plain_loop

_CPU_SIZES = (2**20, 2**24)
_BINCOUNT_SIZES = (2**20, 2**26)
_CUDA_SIZES = (2**26,)

_LEVEL_WITH_CUB = Target(1, (CUB,), _CUDA_SIZES)
_TWICE_THRUST = Target(2, (THRUST,), _CUDA_SIZES)


def _against_bincount(task: Task) -> list[Workload]:
    peers = [numpy_peers.BINCOUNT, plain_loop(task)]

    def workload(varied: Task, *targets: Target) -> Workload:
        return Workload("cpu", varied, peers, targets, _BINCOUNT_SIZES)

    return [
        workload(task.varied("1000", bins=1000), Target(3, (NUMPY,), _BINCOUNT_SIZES)),
        workload(task.varied("1000_i64", bins=1000, key_type=np.int64)),
        workload(task.varied("2^20", bins=2**20)),
    ]


def _on_cpu(task: Task, *peers: Contender, sizes: Sequence[int] = _CPU_SIZES) -> Workload:
    return Workload("cpu", task, peers, own_sizes=sizes)


def _runs_on_cuda(task: Task, *targets: Target) -> Workload:
    return Workload("cuda", task, gpu_peers(task), targets, _CUDA_SIZES)


def _histogram_on_cuda(task: Task, *targets: Target) -> Workload:
    peers = [
        Native(family, f"{way}_{task.call}", "cuda", writes=np.uint32)
        for family, way in ((CUB, "cub"), (THRUST, "thrust_atomic"), (THRUST, "thrust_sorting"))
    ]
    return Workload("cuda", task, peers, targets, _CUDA_SIZES)


_PLAIN = (runs.keyed_reduce, runs.keyed_scan, runs.unique)
_FILTERED = (runs.filtered_keyed_reduce, runs.filtered_keyed_scan, runs.filtered_unique)

WORKLOADS = (
    *_against_bincount(slots.group_sum),
    *_against_bincount(slots.histogram),
    _on_cpu(runs.keyed_reduce, numpy_peers.KEYED_REDUCE, plain_loop(runs.keyed_reduce)),
    _on_cpu(runs.unique, numpy_peers.UNIQUE, plain_loop(runs.unique)),
    _on_cpu(slots.scatter, numpy_peers.SCATTER, plain_loop(slots.scatter)),
    _on_cpu(slots.expand, numpy_peers.EXPAND),
    _on_cpu(slots.search, numpy_peers.SEARCH, sizes=(2**16, 2**20)),
    *(_runs_on_cuda(task, _LEVEL_WITH_CUB) for task in _PLAIN),
    *(_runs_on_cuda(task.varied("long", mean_run=1000)) for task in _PLAIN),
    *(
        _runs_on_cuda(task.varied("f32", values=whole_f32))
        for task in (runs.keyed_reduce, runs.keyed_scan)
    ),
    _histogram_on_cuda(slots.histogram.varied("256", bins=256), _LEVEL_WITH_CUB),
    _histogram_on_cuda(slots.histogram.varied("256_runs", bins=256, mean_run=runs.MEAN_RUN)),
    _histogram_on_cuda(slots.histogram.varied("4096", bins=4096)),
    _histogram_on_cuda(slots.histogram.varied("2^20", bins=2**20)),
    *(
        Workload("cuda", task, [gpu_peer(THRUST, task)], [_TWICE_THRUST], _CUDA_SIZES)
        for task in _FILTERED
    ),
    _histogram_on_cuda(slots.filtered_histogram, _TWICE_THRUST),
    *(
        Workload("cuda", task, [gpu_peer(THRUST, task)], own_sizes=[2**22])
        for task in (slots.scatter.varied("distinct", distinct=True), slots.search)
    ),
)
