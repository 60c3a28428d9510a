"""NumPy's spellings of the workloads."""

import itertools
from collections.abc import Callable, Sequence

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
    add, (a, b), (c,) = np.add, views.inputs, views.outputs
    for _ in itertools.repeat(None, calls):
        add(a, b, out=c)


ADD = InNumPy(NUMPY, "add", _add)


def _sort(views: Views, _: int) -> None:
    # Work in place is timed one call at a time.
    views.outputs[0].sort()


SORT = InNumPy(NUMPY, "sort", _sort)


def _calling(name: str, work: Callable[[Views], Sequence[Array] | None]) -> InNumPy:
    def loop(views: Views, calls: int) -> Sequence[Array] | None:
        for _ in range(calls - 1):
            work(views)
        return work(views)

    return InNumPy(NUMPY, name, loop)


def _is_start(keys: Array) -> Array:
    is_start = np.empty(keys.size, bool)
    is_start[0] = True
    np.not_equal(keys[1:], keys[:-1], out=is_start[1:])
    return is_start


def _keyed_reduce(views: Views) -> Sequence[Array]:
    keys, values = views.inputs
    starts = np.flatnonzero(_is_start(keys))
    return keys.take(starts), np.add.reduceat(values, starts, dtype=values.dtype)


def _unique(views: Views) -> Sequence[Array]:
    (keys,) = views.inputs
    return [keys.compress(_is_start(keys))]


def _bincount(views: Views) -> Sequence[Array]:
    keys, *weights = views.inputs
    return [np.bincount(keys, weights[0] if weights else None, views.outputs[0].size)]


def _scatter(views: Views) -> None:
    (places, values), (slots,) = views.inputs, views.outputs
    slots.fill(0)
    slots[places] = values


KEYED_REDUCE = _calling("reduceat", _keyed_reduce)
UNIQUE = _calling("compress", _unique)
BINCOUNT = _calling("bincount", _bincount)
SCATTER = _calling("assignment", _scatter)
EXPAND = _calling("repeat", lambda views: [views.inputs[1].repeat(views.inputs[0])])
SEARCH = _calling("searchsorted", lambda views: [views.inputs[0].searchsorted(views.inputs[1])])
ARGMIN = _calling("argmin", lambda views: views.total.fill(views.inputs[0].argmin()))
