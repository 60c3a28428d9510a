"""Each workload's random input, and its answer by way of plain NumPy."""

import numpy as np
from numpy.random import Generator

from .devices import Array
from .job import Problem


def _any_i32(random: Generator, count: int) -> Array:
    # Drawn in pairs, which halves the time.
    return random.bit_generator.random_raw((count + 1) // 2).view(np.int32)[:count]


def scan_i32(random: Generator, count: int) -> Problem:
    x = _any_i32(random, count)
    return Problem((x,), np.cumsum(x, dtype=np.int32))


def scan_f32(random: Generator, count: int) -> Problem:
    # Small whole numbers of both signs keep every partial sum exact, so all orders of addition
    # give the same bits.
    x = random.integers(-15, 16, count, np.int8).astype(np.float32)
    return Problem((x,), np.cumsum(x))


def compact(random: Generator, count: int) -> Problem:
    x = _any_i32(random, count)
    x *= random.integers(0, 4, count, np.uint8) != 0
    return Problem((x,), x.compress(x != 0))


def reduce(random: Generator, count: int) -> Problem:
    x = _any_i32(random, count)
    return Problem((x,), x.sum(dtype=np.int32))


def map_filter_scan(random: Generator, count: int) -> Problem:
    x = _any_i32(random, count)
    mapped = 3 * x + 1
    return Problem((x,), np.cumsum(mapped.compress(mapped > 0), dtype=np.int32))


def filter_square_sum(random: Generator, count: int) -> Problem:
    x = random.random(count, np.float32) - np.float32(0.5)
    return Problem((x,), np.square(x.compress(x > 0), dtype=np.float64).sum())


def add(random: Generator, count: int) -> Problem:
    a, b = _any_i32(random, count), _any_i32(random, count)
    return Problem((a, b), a + b)
