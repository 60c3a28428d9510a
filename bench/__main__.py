"""The command line: chooses rows, measures them and reports."""

import argparse
import json
import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from itertools import groupby, islice
from pathlib import Path

import numpy as np

from . import report
from .caches import empty_caches
from .devices import Device, open_device
from .first_call import FirstCallRow
from .modules import Failure, Modules, Unavailable
from .problem import Problem
from .row import Row
from .workload import DEVICES, FirstCall
from .workloads import WORKLOADS

BUILD = Path(__file__).resolve().parent.parent / "build"
SEED = 1
NAMES = list(dict.fromkeys(workload.name for workload in WORKLOADS))


def count(text: str) -> int:
    """A positive number, such as 1000 or 2^20."""
    value = 1 << int(text[2:]) if text.startswith("2^") else int(text)
    # The GPU peers take their lengths as an int.
    if not 0 < value < 2**31:
        raise argparse.ArgumentTypeError(f"{text} is not between 1 and 2^31 - 1")
    return value


def names(pattern: str) -> list[str]:
    if not (matches := [name for name in NAMES if fnmatchcase(name, pattern)]):
        raise argparse.ArgumentTypeError(f"no workload matches {pattern}; --help lists them")
    return matches


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench", description="Times plait beside its peers.")
    option = parser.add_argument
    listed = f"any of {', '.join(NAMES)}; or patterns, such as 'sort*'"
    option("-w", "--workload", nargs="+", type=names, default=[NAMES], metavar="NAME", help=listed)
    option("-d", "--device", nargs="+", choices=list(DEVICES), default=list(DEVICES))
    option("-s", "--size", nargs="+", type=count, help="any sizes, such as 2^20 or 1000")
    option("-r", "--rounds", type=count, default=11, help="timed batches per contender (11)")
    option("-t", "--targets-only", action="store_true", help="leave out rows with no target")
    option("-v", "--verbose", action="store_true", help="show each contender's median and range")
    option("--json", type=Path, default=BUILD / "bench.json", help="(build/bench.json)")
    option("--modules", type=Path, default=BUILD / "bench/contenders", help="the built contenders")
    option("--plait", type=Path, help="another build of libplait.so to time")
    return parser.parse_args()


def choose_rows(options: argparse.Namespace) -> list[Row]:
    rows = [
        (FirstCallRow if isinstance(workload, FirstCall) else Row)(workload, size)
        for workload in WORKLOADS
        if workload.device in options.device
        and any(workload.name in matches for matches in options.workload)
        for size in options.size or workload.sizes
        if not workload.sizes_are_fixed or size in workload.sizes
    ]
    return [row for row in rows if row.targets or not options.targets_only]


def pose(row: Row) -> Problem:
    return row.workload.task.pose(np.random.default_rng(SEED), row.size)


def measure(rows: list[Row], device: Device, rounds: int) -> Iterator[Row]:
    threads = len(os.sched_getaffinity(0))
    for _, group in groupby(sorted(rows, key=lambda row: row.size), lambda row: row.size):
        # Large answers take NumPy seconds each, so they are made side by side, between timings.
        while batch := list(islice(group, threads)):
            with ThreadPoolExecutor(threads) as pool:
                problems = list(pool.map(pose, batch))
            for row in batch:
                row.measure(problems.pop(0), device, rounds)
                yield row


def main() -> int:
    options = parse_options()
    rows = choose_rows(options)
    if not rows:
        raise Failure("no row matches these filters")
    modules = Modules(options.modules, options.plait)
    versions = [str(modules.text("subject", "version")), f"NumPy {np.__version__}"]
    hardware: dict[str, str] = {}

    print(report.HEADING)
    for name, setting in DEVICES.items():
        if not (on_device := [row for row in rows if row.workload.device == name]):
            continue
        try:
            device = open_device(setting.kind, modules)
        except Unavailable as reason:
            print(f"{name:<10} {len(on_device)} rows skipped: {reason}")
            for row in on_device:
                row.skipped = dict.fromkeys(row.workload.contenders, str(reason))
            continue
        hardware[name] = device.hardware
        for row in measure(on_device, device, options.rounds):
            print(*report.table_lines(row, options.verbose), sep="\n", flush=True)

    versions = list(dict.fromkeys(versions + modules.versions()))
    print("", *hardware.values(), *versions, *report.summary_lines(rows), sep="\n")
    document = {"hardware": hardware, "versions": versions, "rows": [*map(report.row_json, rows)]}
    options.json.parent.mkdir(parents=True, exist_ok=True)
    options.json.write_text(json.dumps(document, indent=1) + "\n")
    return 1 if any(row.failed for row in rows) else 0


if __name__ == "__main__":
    try:
        with empty_caches() as caches:
            os.environ.update(caches)
            sys.exit(main())
    except (Failure, Unavailable, OSError) as error:
        sys.exit(f"bench: {error}")
