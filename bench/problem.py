"""What the contenders of a row are asked to work out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from .devices import Array


@dataclass(frozen=True)
class Problem:
    """Inputs of one length, and the right answer: arrays of one length, or a reduction's scalar."""

    inputs: tuple[Array, ...]
    answers: tuple[Array, ...] = ()
    total: np.generic | None = None
    # The answers have a length that the contenders are told, as a histogram's do.
    has_slots: bool = False
    # Each input is a stack of draws, which take turns in the outputs. The answers are the first's.
    in_place: bool = False

    @property
    def count(self) -> int:
        return int(self.inputs[0].shape[-1])

    @property
    def room(self) -> int:
        """The length of the outputs. Work that drops rows has room to keep them all."""
        needed = self.answers[0].size if self.answers else 0
        return needed if self.has_slots else max(needed, self.count)


@dataclass(frozen=True)
class Task:
    """A way to pose a problem of any size. `call` names plait's function, and ends its peers'."""

    name: str
    call: str
    pose: Callable[[Generator, int], Problem]

    def varied(self, suffix: str, **parameters: object) -> "Task":
        """The same calls on other input."""
        return Task(f"{self.name}_{suffix}", self.call, partial(self.pose, **parameters))


def task(pose: Callable[[Generator, int], Problem]) -> Task:
    return Task(pose.__name__, pose.__name__, pose)
