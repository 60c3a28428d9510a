"""Sorts: in place, and from one array into another."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from ..devices import Array
from ..problem import Problem, task
from .draws import any_i32, scrambled

Keys = Callable[[Generator, int], Array]

# A branch predictor can learn one short input, but not this many keys.
POOLED_KEYS = 2**20
MOST_DRAWS = 2**10


def random_u32(random: Generator, count: int) -> Array:
    return any_i32(random, count).view(np.uint32)


def narrow(random: Generator, count: int) -> Array:
    return random_u32(random, count) >> 16


SHAPES: dict[str, Keys] = {
    "sorted": lambda random, count: np.sort(random_u32(random, count)),
    "reversed": lambda random, count: np.sort(random_u32(random, count))[::-1].copy(),
    "constant": lambda random, count: random_u32(random, 1).repeat(count),
    "few": lambda random, count: scrambled(random_u32(random, count) >> 28),
    # Adding 0 removes -0.0, which the peers order in different ways.
    "f32": lambda random, count: random.standard_normal(count, np.float32) + np.float32(0),
    "u64": lambda random, count: random.bit_generator.random_raw(count),
}


def _draws(random: Generator, count: int, keys: Keys) -> Array:
    draws = min(max(POOLED_KEYS // count, 1), MOST_DRAWS)
    return np.stack([keys(random, count) for _ in range(draws)])


def _with_values(keys: Array) -> tuple[Array, tuple[Array, Array]]:
    """Values for u32 keys, and both in stable order.

    A stable argsort and a gather would take a minute at 2^28. So row numbers are sorted along
    below the keys, and a value is worked out from its row's number.
    """
    rows = np.arange(keys.size, dtype=np.uint32)
    packed = np.empty((keys.size, 2), "<u4")
    packed[:, 0], packed[:, 1] = rows, keys
    packed.view("<u8").ravel().sort()
    return scrambled(rows), (packed[:, 1].copy(), scrambled(packed[:, 0]))


@task
def sort(random: Generator, count: int, keys: Keys = random_u32) -> Problem:
    draws = _draws(random, count, keys)
    return Problem((draws,), (np.sort(draws[0]),), in_place=True)


@task
def sort_pairs(random: Generator, count: int) -> Problem:
    draws = _draws(random, count, random_u32)
    values, answers = _with_values(draws[0])
    return Problem((draws, np.tile(values, (len(draws), 1))), answers, in_place=True)


@task
def sort_into(random: Generator, count: int, keys: Keys = random_u32) -> Problem:
    k = keys(random, count)
    return Problem((k,), (np.sort(k),))


@task
def sort_pairs_into(random: Generator, count: int, keys: Keys = random_u32) -> Problem:
    k = keys(random, count)
    values, answers = _with_values(k)
    return Problem((k, values), answers)
