"""NumPy's spellings of the workloads."""

import itertools
from collections.abc import Callable

import numpy as np

from .contender import InNumPy, Views
from .devices import Array

NUMPY = "NumPy"

_ZERO, _INFINITY = np.float32(0), np.float32(np.inf)


def _dot_of(name: str, positives: Callable[[Array, Array], Array]) -> InNumPy:
    def loop(views: Views, calls: int) -> None:
        for _ in range(calls):
            kept = positives(views.inputs[0], views.spare)
            views.total[0] = kept.dot(kept)

    return InNumPy(NUMPY, f"{name}, dot", loop)


FILTER_SQUARE_SUM = (
    _dot_of("clip", lambda x, spare: x.clip(_ZERO, _INFINITY, out=spare)),
    _dot_of("maximum", lambda x, spare: np.maximum(x, _ZERO, out=spare)),
    _dot_of("where", lambda x, _: np.where(x > _ZERO, x, _ZERO)),
    _dot_of("compress", lambda x, _: x.compress(x > _ZERO)),
)


def _add(views: Views, calls: int) -> None:
    # Local names and itertools.repeat keep Python's share of the time small.
    add, (a, b), c = np.add, views.inputs, views.out
    for _ in itertools.repeat(None, calls):
        add(a, b, out=c)


ADD = InNumPy(NUMPY, "add", _add)
