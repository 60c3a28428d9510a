"""Work on runs of equal keys, alone and after a map and a filter."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ..devices import Array
from ..problem import Problem, task
from .draws import keys_in_runs

Values = Callable[[Generator, int], Array]

MEAN_RUN = 16


def _small_i32(random: Generator, count: int) -> Array:
    return random.integers(-512, 512, count, np.int32)


def _starts(keys: Array) -> Array:
    is_start = np.ones(keys.size, bool)
    is_start[1:] = keys[1:] != keys[:-1]
    return np.flatnonzero(is_start)


def _reduced(keys: Array, values: Array) -> tuple[Array, Array]:
    starts = _starts(keys)
    return keys[starts], np.add.reduceat(values, starts, dtype=values.dtype)


def _scanned(keys: Array, values: Array) -> Array:
    starts = _starts(keys)
    sums = np.cumsum(values, dtype=values.dtype)
    before_run = sums[starts] - values[starts]
    sums -= before_run.repeat(np.diff(starts, append=keys.size))
    return sums


def _map_and_filter(keys: Array, values: Array) -> tuple[Array, Array]:
    mapped = 3 * values + 1
    kept = mapped > 0
    return keys.compress(kept), mapped.compress(kept)


@task
def keyed_reduce(
    random: Generator, count: int, mean_run: int = MEAN_RUN, values: Values = _small_i32
) -> Problem:
    k, v = keys_in_runs(random, count, mean_run), values(random, count)
    return Problem((k, v), _reduced(k, v))


@task
def keyed_scan(
    random: Generator, count: int, mean_run: int = MEAN_RUN, values: Values = _small_i32
) -> Problem:
    k, v = keys_in_runs(random, count, mean_run), values(random, count)
    return Problem((k, v), (_scanned(k, v),))


@task
def unique(random: Generator, count: int, mean_run: int = MEAN_RUN) -> Problem:
    k = keys_in_runs(random, count, mean_run)
    return Problem((k,), (k[_starts(k)],))


@task
def filtered_keyed_reduce(random: Generator, count: int) -> Problem:
    k, v = keys_in_runs(random, count, MEAN_RUN), _small_i32(random, count)
    return Problem((k, v), _reduced(*_map_and_filter(k, v)))


@task
def filtered_keyed_scan(random: Generator, count: int) -> Problem:
    k, v = keys_in_runs(random, count, MEAN_RUN), _small_i32(random, count)
    return Problem((k, v), (_scanned(*_map_and_filter(k, v)),))


@task
def filtered_unique(random: Generator, count: int) -> Problem:
    k = keys_in_runs(random, count, MEAN_RUN)
    _, kept = _map_and_filter(k, k)
    return Problem((k,), (kept[_starts(kept)],))
