"""Times contenders in alternation."""

import math
import random
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

# Does a contender's work this many times, and returns the seconds that it took.
Repeat = Callable[[int], float]
Key = TypeVar("Key")

# Threads may spin for ever, as under OMP_WAIT_POLICY=active.
SETTLE_LIMIT_SECONDS = 0.3
# Beside a call this long, all that a warm-up would save is noise.
LONG_CALL_SECONDS = 0.2


@dataclass(frozen=True)
class Pace:
    settle: bool
    warm_seconds: float
    batch_seconds: float


def _other_threads_run() -> bool:
    for task in Path("/proc/self/task").iterdir():
        with suppress(FileNotFoundError, ProcessLookupError):  # The thread has just ended.
            state = (task / "stat").read_text().rpartition(")")[2].split()[0]
            if state == "R" and int(task.name) != threading.get_native_id():
                return True
    return False


def _settle() -> None:
    """Waits for the last contender's idle threads, which spin on cores that the next one needs."""
    deadline = time.perf_counter() + SETTLE_LIMIT_SECONDS
    while _other_threads_run() and time.perf_counter() < deadline:
        time.sleep(0.0005)


def seconds_per_call(repeat: Repeat, calls: int) -> float:
    return repeat(calls) / calls


def _time_one_batch(repeat: Repeat, pace: Pace) -> float:
    if pace.settle:
        _settle()
    # The warm-up wakes threads, fills caches, and shows how many calls make a batch.
    warm_until = time.perf_counter() + pace.warm_seconds
    calls = 1
    estimate = seconds_per_call(repeat, calls)
    if estimate > LONG_CALL_SECONDS:
        return estimate
    while (left := warm_until - time.perf_counter()) > 0:
        calls = min(4 * calls, math.ceil(left / estimate))
        estimate = seconds_per_call(repeat, calls)
    return seconds_per_call(repeat, math.ceil(pace.batch_seconds / estimate))


def alternate(repeats: Mapping[Key, Repeat], pace: Pace, rounds: int) -> dict[Key, list[float]]:
    """Seconds per call in each round. The order varies, so nobody always follows the same rival."""
    samples: dict[Key, list[float]] = {key: [] for key in repeats}
    order = random.Random(0)
    for _ in range(rounds):
        for key in order.sample(list(repeats), len(repeats)):
            samples[key].append(_time_one_batch(repeats[key], pace))
    return samples
