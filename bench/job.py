"""A row's buffers on one device, which contenders share, and the check of what they leave there."""

import ctypes
from contextlib import ExitStack
from ctypes import c_bool, c_size_t, c_void_p
from dataclasses import dataclass

import numpy as np

from .devices import Array, Device
from .modules import Failure

POISON = 0xA5
# CUB needs some temporary storage however short the input.
SPARE_EXTRA_BYTES = 1 << 16
# NumPy's dot adds f32 in long chains, and is off by 4e-4 at 2^26.
FLOAT_TOTAL_TOLERANCE = 2e-3


@dataclass(frozen=True)
class Problem:
    """Inputs of one type and length, and the right answer: an array, or a reduction's scalar."""

    inputs: tuple[Array, ...]
    answer: Array | np.generic


class NativeJob(ctypes.Structure):
    """bench_job in contenders/job.h."""

    _fields_ = (
        ("count", c_size_t),
        ("inputs", c_void_p * 2),
        ("in_bytes", c_size_t),
        ("out", c_void_p),
        ("kept", c_size_t),
        ("total", c_void_p),
        ("spare", c_void_p),
        ("spare_bytes", c_size_t),
        ("context", c_void_p),
        ("on_gpu", c_bool),
        ("queue", c_void_p),
    )


class Job:
    def __init__(self, problem: Problem, device: Device, owner: ExitStack) -> None:
        first = problem.inputs[0]
        spare_bytes = device.spare_inputs * first.nbytes + SPARE_EXTRA_BYTES
        self.device = device
        self.dtype = first.dtype
        self.total = np.empty(1, self.dtype)
        self.native = NativeJob(
            count=first.size,
            inputs=tuple(device.place(values, owner) for values in problem.inputs),
            in_bytes=first.nbytes,
            out=device.allocate(first.nbytes, owner),
            total=self.total.ctypes.data,
            spare=device.allocate_spare(spare_bytes, owner),
            spare_bytes=spare_bytes,
            on_gpu=device.has_device_spans,
            queue=device.queue,
        )
        self._expected_copy = device.expect(first, owner)
        self._answer = problem.answer
        if isinstance(problem.answer, np.ndarray):
            self._expected_answer = device.expect(problem.answer, owner)

    def poison(self) -> None:
        """Wipes the last contender's result, so that the next cannot pass on it."""
        self.device.fill(self.native.out, POISON, self.native.in_bytes)
        self.total.view(np.uint8).fill(POISON)
        self.native.kept = self.native.count

    def check_copy(self) -> None:
        self._check_out(self._expected_copy, self.native.in_bytes)

    def check_answer(self) -> None:
        if isinstance(self._answer, np.ndarray):
            if self.native.kept != self._answer.size:
                raise Failure(f"kept {self.native.kept} elements, not {self._answer.size}")
            self._check_out(self._expected_answer, self._answer.nbytes)
        else:
            tolerance = FLOAT_TOTAL_TOLERANCE if self.dtype.kind == "f" else 0
            if not np.allclose(self.total, self._answer, rtol=tolerance, atol=0):
                raise Failure(f"the total is {self.total[0]}, not {self._answer}")

    def _check_out(self, expected: int, size: int) -> None:
        if not self.device.equal(self.native.out, expected, size):
            raise Failure("the output is wrong")
