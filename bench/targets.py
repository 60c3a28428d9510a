"""The speeds that plait is to reach."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from .contender import PLAIT


def speed_over(families: Collection[str], seconds: Mapping[str, float]) -> float | None:
    """plait's speed over that of the fastest of `families`, if all of them were timed."""
    if not seconds.keys() >= {PLAIT, *families}:
        return None
    return min(seconds[family] for family in families) / seconds[PLAIT]


@dataclass(frozen=True)
class Target:
    """At `sizes`, plait is to be `ratio` times as fast as the fastest of `families`."""

    ratio: float
    families: tuple[str, ...]
    sizes: tuple[int, ...]

    def __str__(self) -> str:
        return f"{self.ratio:g}x {self.families[0] if len(self.families) == 1 else 'best peer'}"

    def reached(self, seconds: Mapping[str, float]) -> float | None:
        return speed_over(self.families, seconds)


class TimeLimit(Target):
    """plait is to be level with a rival that always takes `limit` seconds."""

    def __init__(self, limit: float, sizes: tuple[int, ...]) -> None:
        super().__init__(1, (f"{limit * 1e3:g} ms",), sizes)
        self._limit = limit

    def __str__(self) -> str:
        return f"under {self.families[0]}"

    def reached(self, seconds: Mapping[str, float]) -> float | None:
        return super().reached({**seconds, self.families[0]: self._limit})
