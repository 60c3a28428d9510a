"""Prints a run's JSON as the Markdown tables of docs/benchmark.md, one for each device."""

import argparse
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from .contender import PLAIT
from .report import size_text

Row = dict[str, Any]

TIMES = "\N{MULTIPLICATION SIGN}"


def _figure(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def _time(seconds: float) -> str:
    units = ((1, "s"), (1e-3, "ms"), (1e-6, "µs"))
    scale, unit = next((unit for unit in units if seconds >= unit[0]), (1e-9, "ns"))
    return f"{_figure(seconds / scale)} {unit}"


def _target(target: dict[str, Any]) -> str:
    verdict = "**missed**" if target["verdict"] == "missed" else target["verdict"]
    return f"{target['target']:g}{TIMES} {' and '.join(target['against'])}: {verdict}"


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _table(rows: list[Row]) -> Iterator[str]:
    peers = list(dict.fromkeys(name for row in rows for name in row["seconds"] if name != PLAIT))
    heading = ["Workload", "Size", PLAIT, *peers, "Target"]
    yield _line(heading)
    yield _line("---" for _ in heading)
    for previous, row in zip([None, *rows], rows, strict=False):
        seconds = row["seconds"]
        repeated = previous and previous["workload"] == row["workload"]
        name = "" if repeated else f"`{row['workload']}`"
        ratios = [
            _figure(seconds[p] / seconds[PLAIT]) + TIMES if p in seconds else "" for p in peers
        ]
        targets = ", ".join(map(_target, row["targets"]))
        yield _line([name, size_text(row["size"]), _time(seconds[PLAIT]), *ratios, targets])


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench.tables", description=__doc__)
    parser.add_argument("json", type=Path)
    document = json.loads(parser.parse_args().json.read_text())
    for device, hardware in document["hardware"].items():
        rows = [r for r in document["rows"] if r["device"] == device and PLAIT in r["seconds"]]
        print(f"{device}: {hardware}", "", *_table(rows), "", sep="\n")


if __name__ == "__main__":
    main()
