"""Random input that several problems use."""

import numpy as np
from numpy.random import Generator

from ..devices import Array

# Odd, so that multiplying by it gives different numbers different products.
_SCRAMBLER = np.uint32(0x9E3779B1)


def any_i32(random: Generator, count: int) -> Array:
    # Drawn in pairs, which halves the time.
    return random.bit_generator.random_raw((count + 1) // 2).view(np.int32)[:count]


def whole_f32(random: Generator, count: int) -> Array:
    """Small and of both signs, so partial sums are exact and all orders give the same bits."""
    return random.integers(-15, 16, count, np.int8).astype(np.float32)


def scrambled(numbers: Array) -> Array:
    """u32 values in no order, which are equal only where `numbers` are."""
    return np.multiply(numbers, _SCRAMBLER)


def keys_in_runs(random: Generator, count: int, mean_run: int) -> Array:
    """Each row starts a run by the same chance, so the lengths are geometric."""
    starts = random.integers(0, mean_run, count, np.uint16) == 0
    return scrambled(np.cumsum(starts, dtype=np.uint32)).view(np.int32)
