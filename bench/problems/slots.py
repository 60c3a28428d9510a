"""Work in which the data says where to read or write."""

import numpy as np
from numpy.random import Generator

from ..problem import Problem, task
from .draws import any_i32, keys_in_runs

KeyType = type[np.int32] | type[np.int64]


@task
def histogram(
    random: Generator, count: int, bins: int = 256, key_type: KeyType = np.int32, mean_run: int = 0
) -> Problem:
    if mean_run:
        k = keys_in_runs(random, count, mean_run).astype(key_type) % bins
    else:
        k = random.integers(0, bins, count, key_type)
    return Problem((k,), (np.bincount(k, minlength=bins),), has_slots=True)


@task
def filtered_histogram(random: Generator, count: int) -> Problem:
    k = any_i32(random, count)
    counts = np.bincount(k.compress(k >= 0) >> 23, minlength=256)
    return Problem((k,), (counts,), has_slots=True)


@task
def group_sum(
    random: Generator, count: int, bins: int = 256, key_type: KeyType = np.int32
) -> Problem:
    # These sums round, so only one that adds a group's rows in their order has the right bits.
    k, v = random.integers(0, bins, count, key_type), random.random(count)
    return Problem((k, v), (np.bincount(k, v, bins),), has_slots=True)


@task
def scatter(random: Generator, count: int, distinct: bool = False) -> Problem:
    k = random.permutation(count) if distinct else random.integers(0, count, count)
    v = any_i32(random, count)
    slots = np.zeros_like(v)
    slots[k] = v
    return Problem((k.astype(np.int32), v), (slots,), has_slots=True)


@task
def expand(random: Generator, count: int) -> Problem:
    k, v = random.integers(0, 8, count, np.int32), any_i32(random, count)
    return Problem((k, v), (v.repeat(k),))


@task
def search(random: Generator, count: int) -> Problem:
    k, v = np.sort(any_i32(random, count)), any_i32(random, count)
    return Problem((k, v), (k.searchsorted(v),))
