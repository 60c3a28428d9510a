"""Rows as a table and as JSON."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from .contender import COPY, PLAIT, Contender
from .row import Row
from .targets import Target

_LINE = "{:<10} {:<22} {:>7} {:>9} {:>9}  {:<13} {:>9} {:>6}  {}"
HEADING = _LINE.format(
    "device", "workload", "size", "plait", "copy", "best peer", "time", "ratio", "targets"
)


def size_text(size: int) -> str:
    return f"2^{size.bit_length() - 1}" if size > 1 and size.bit_count() == 1 else str(size)


def _time(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    scale, unit = (1e9, "ns") if seconds < 1e-6 else (1e6, "us") if seconds < 1e-2 else (1e3, "ms")
    return f"{seconds * scale:.4g} {unit}"


def _ratio(ratio: float | None) -> str:
    return "-" if ratio is None else f"{ratio:.2f}x"


def _target(row: Row, target: Target) -> str:
    reached = target.reached(row.seconds)
    return f"{target} {row.verdict(target)}" + (f" ({_ratio(reached)})" if reached else "")


def _name(contender: Contender) -> str:
    return f"{contender.family} ({contender.variant})"


def table_lines(row: Row, verbose: bool) -> list[str]:
    seconds = row.seconds
    line = _LINE.format(
        row.workload.device,
        row.workload.name,
        size_text(row.size),
        _time(seconds.get(PLAIT)),
        _time(seconds.get(COPY)),
        row.best_peer or "-",
        _time(seconds.get(row.best_peer or "")),
        _ratio(row.ratio_to_best_peer),
        "; ".join(_target(row, target) for target in row.targets),
    )
    failures = [f"    FAILED {_name(who)}: {why}" for who, why in row.failed.items()]
    details = [
        f"    {_name(who):<44} {_time(median(times)):>9}"
        f"  ({_time(min(times))} to {_time(max(times))})"
        for who, times in row.samples.items()
        # plait run in other ways has no column.
        if verbose or (who.is_plait and who.family != PLAIT)
    ]
    return [line.rstrip(), *failures, *details]


def summary_lines(rows: Sequence[Row]) -> list[str]:
    reasons = sorted({why for row in rows for why in row.skipped.values()})
    verdicts = Counter(row.verdict(target) for row in rows for target in row.targets)
    tally = ", ".join(f"{verdicts[word]} {word}" for word in ("met", "missed", "skipped"))
    return [*(f"Skipped: {why}" for why in reasons), f"Targets: {tally}"]


def _contender_json(row: Row, contender: Contender) -> dict[str, object]:
    entry: dict[str, object] = {"family": contender.family, "variant": contender.variant}
    if samples := row.samples.get(contender):
        return entry | {"seconds": median(samples), "samples": samples}
    if contender in row.failed:
        return entry | {"failed": row.failed[contender]}
    return entry | {"skipped": row.skipped[contender]}


def row_json(row: Row) -> dict[str, object]:
    return {
        "device": row.workload.device,
        "workload": row.workload.name,
        "size": row.size,
        "contenders": [_contender_json(row, contender) for contender in row.workload.contenders],
        "seconds": row.seconds,
        "best_peer": row.best_peer,
        "ratio_to_best_peer": row.ratio_to_best_peer,
        "targets": [
            {
                "against": target.families,
                "target": target.ratio,
                "ratio": target.reached(row.seconds),
                "verdict": row.verdict(target),
            }
            for target in row.targets
        ],
    }
