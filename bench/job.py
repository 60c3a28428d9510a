"""A row's buffers on one device, which contenders share, and the check of what they leave there."""

import ctypes
from contextlib import ExitStack
from ctypes import c_bool, c_int, c_size_t, c_void_p
from functools import cache

import numpy as np
from numpy.typing import DTypeLike

from .devices import Device, plait_type
from .modules import Failure
from .problem import Problem
from .timing import Repeat

COLUMNS = 2
POISON = 0xA5
# NumPy's dot adds f32 in long chains, and is off by 4e-4 at 2^26.
FLOAT_TOTAL_TOLERANCE = 2e-3


class NativeJob(ctypes.Structure):
    """bench_job in contenders/job.h."""

    _fields_ = (
        ("count", c_size_t),
        ("inputs", c_void_p * COLUMNS),
        ("in_types", c_int * COLUMNS),
        ("in_bytes", c_size_t),
        ("room", c_size_t),
        ("outputs", c_void_p * COLUMNS),
        ("out_types", c_int * COLUMNS),
        ("kept", c_size_t),
        ("total", c_void_p),
        ("spare", c_void_p),
        ("untimed", c_bool),
        ("context", c_void_p),
        ("on_gpu", c_bool),
        ("queue", c_void_p),
    )


class Job:
    def __init__(self, problem: Problem, device: Device, owner: ExitStack) -> None:
        self.problem = problem
        self.device = device
        self.in_types = [values.dtype for values in problem.inputs]
        # Beside a reduction, the copy still needs somewhere to go.
        self.out_types = [values.dtype for values in problem.answers] or self.in_types[:1]
        self.total = np.empty(1, np.uint8 if problem.total is None else problem.total.dtype)
        row_bytes = sum(dtype.itemsize for dtype in self.in_types)
        self.native = NativeJob(
            count=problem.count,
            inputs=tuple(device.place(values, owner) for values in problem.inputs),
            in_types=tuple(map(plait_type, self.in_types)),
            in_bytes=problem.count * self.in_types[0].itemsize,
            room=problem.room,
            outputs=tuple(device.allocate(problem.room, dtype, owner) for dtype in self.out_types),
            out_types=tuple(map(plait_type, self.out_types)),
            total=self.total.ctypes.data,
            spare=device.allocate_spare(problem.count * row_bytes, owner),
            on_gpu=device.has_device_spans,
            queue=device.queue,
        )
        self._next_draw = 0
        self._expected_copy = cache(lambda: device.expect(problem.inputs[0], owner))
        self._expected = cache(
            lambda column, dtype: device.expect(
                problem.answers[column].astype(dtype, copy=False), owner
            )
        )

    def on_fresh_input(self, repeat: Repeat) -> Repeat:
        """For work in place, puts the next draw in the outputs before each call, off the clock."""
        if not self.problem.in_place:
            return repeat

        def call() -> float:
            for column, draws in enumerate(self.problem.inputs):
                size = draws[0].nbytes
                offset = self._next_draw % len(draws) * size
                source = self.native.inputs[column]
                self.device.copy(self.native.outputs[column], source, offset, size)
            self._next_draw += 1
            return repeat(1)

        return lambda calls: sum(call() for _ in range(calls))

    def run_for_check(self, repeat: Repeat) -> None:
        # Wipes the last contender's result, so that this one cannot pass on it.
        for address, dtype in zip(self.native.outputs, self.out_types, strict=False):
            self.device.fill(address, POISON, self.native.room * dtype.itemsize)
        self.total.view(np.uint8).fill(POISON)
        self.native.kept = self.native.room
        self._next_draw = 0
        self.native.untimed = True
        try:
            repeat(1)
        finally:
            self.native.untimed = False

    def check_copy(self) -> None:
        self._check_output(0, self._expected_copy(), self.native.in_bytes)

    def check_answer(self, written_as: DTypeLike | None = None) -> None:
        for column, answer in enumerate(self.problem.answers):
            if self.native.kept != answer.size:
                raise Failure(f"kept {self.native.kept} elements, not {answer.size}")
            dtype = np.dtype(written_as or answer.dtype)
            if answer.size:
                expected = self._expected(column, dtype)
                self._check_output(column, expected, answer.size * dtype.itemsize)
        if (total := self.problem.total) is not None:
            tolerance = FLOAT_TOTAL_TOLERANCE if total.dtype.kind == "f" else 0
            if not np.allclose(self.total, total, rtol=tolerance, atol=0):
                raise Failure(f"the total is {self.total[0]}, not {total}")

    def _check_output(self, column: int, expected: int, size: int) -> None:
        if not self.device.equal(self.native.outputs[column], expected, size):
            raise Failure(f"output {column} is wrong")
