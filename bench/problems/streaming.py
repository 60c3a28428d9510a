"""Scans, filters and reductions of whole arrays."""

import numpy as np
from numpy.random import Generator

from ..devices import Array
from ..problem import Problem, task
from .draws import any_i32, whole_f32


@task
def scan_i32(random: Generator, count: int) -> Problem:
    x = any_i32(random, count)
    return Problem((x,), (np.cumsum(x, dtype=np.int32),))


@task
def scan_f32(random: Generator, count: int) -> Problem:
    x = whole_f32(random, count)
    return Problem((x,), (np.cumsum(x),))


@task
def compact(random: Generator, count: int) -> Problem:
    x = any_i32(random, count)
    x *= random.integers(0, 4, count, np.uint8) != 0
    return Problem((x,), (x.compress(x != 0),))


@task
def reduce(random: Generator, count: int) -> Problem:
    x = any_i32(random, count)
    return Problem((x,), total=x.sum(dtype=np.int32))


@task
def map_filter_scan(random: Generator, count: int) -> Problem:
    x = any_i32(random, count)
    mapped = 3 * x + 1
    return Problem((x,), (np.cumsum(mapped.compress(mapped > 0), dtype=np.int32),))


@task
def filter_square_sum(random: Generator, count: int) -> Problem:
    x = random.random(count, np.float32) - np.float32(0.5)
    return Problem((x,), total=np.float32(np.square(x.compress(x > 0), dtype=np.float64).sum()))


@task
def add(random: Generator, count: int) -> Problem:
    a, b = any_i32(random, count), any_i32(random, count)
    return Problem((a, b), (a + b,))


@task
def argmin(random: Generator, count: int) -> Problem:
    x = random.random(count, np.float32)
    return Problem((x,), total=np.int64(x.argmin()))


def _recurrence(a: Array, b: Array) -> Array:
    """y[i] = y[i - 1] * a[i] + b[i]. The odd rows are the same problem at half the size."""
    y = b.copy()
    if y.size > 1:
        y[1::2] = _recurrence(a[:-1:2] * a[1::2], b[:-1:2] * a[1::2] + b[1::2])
        y[2::2] += y[1:-1:2] * a[2::2]
    return y


@task
def affine_scan(random: Generator, count: int) -> Problem:
    # Even factors would soon shift the earlier rows out, and hide a lost carry.
    a, b = any_i32(random, count) | 1, any_i32(random, count)
    return Problem((a, b), (_recurrence(a, b),))
