"""Where a contender's data lives: memory as plain addresses or handles, and plait's context."""

import ctypes
import mmap
import os
import platform
import re
from abc import ABC, abstractmethod
from contextlib import ExitStack
from ctypes import byref, c_size_t, c_void_p
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .modules import Modules
from .timing import Pace

Array = NDArray[Any]

CPU_PACE = Pace(settle=True, warm_seconds=0.005, batch_seconds=0.005)
GPU_PACE = Pace(settle=False, warm_seconds=0.001, batch_seconds=0.002)


# In the order of plait_type.
_PLAIT_TYPES = [
    np.dtype(code) for code in ("?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f4", "f8")
]


def plait_type(dtype: DTypeLike) -> int:
    return _PLAIT_TYPES.index(np.dtype(dtype))


def size_of(count: int, dtype: DTypeLike) -> int:
    return count * np.dtype(dtype).itemsize


def host_view(address: int, count: int, dtype: DTypeLike) -> Array:
    memory = (ctypes.c_char * size_of(count, dtype)).from_address(address)
    return np.frombuffer(memoryview(memory), dtype)


class Device(ABC):
    hardware: str
    plait_name: str
    pace: Pace
    has_device_spans = False
    # The module whose calls of plait take this kind of data.
    subject = "subject"
    # The peers' working memory, as a multiple of the inputs' size.
    spare_inputs = 0

    def __init__(self, modules: Modules) -> None:
        self.modules = modules

    @cached_property
    def context(self) -> c_void_p:
        context = c_void_p()
        self.modules.call_plait("plait_open", self.plait_name.encode(), byref(context))
        return context

    @property
    def queue(self) -> c_void_p | None:
        """For peers that need one."""
        return None

    @abstractmethod
    def allocate(self, count: int, dtype: DTypeLike, owner: ExitStack) -> int:
        """Memory that lasts until `owner` closes."""

    def allocate_spare(self, input_bytes: int, owner: ExitStack) -> int:
        if not self.spare_inputs:
            return 0
        return self.allocate(self.spare_inputs * input_bytes, np.uint8, owner)

    @abstractmethod
    def upload(self, address: int, values: Array) -> None: ...

    def place(self, values: Array, owner: ExitStack) -> int:
        address = self.allocate(values.size, values.dtype, owner)
        self.upload(address, values)
        return address

    @abstractmethod
    def copy(self, address: int, source: int, offset: int, size: int) -> None:
        """Copies the bytes that start `offset` into `source`, and waits."""

    @abstractmethod
    def fill(self, address: int, byte: int, size: int) -> None: ...

    def expect(self, values: Array, owner: ExitStack) -> int:
        """Puts values where `equal` can compare with them."""
        owner.callback(lambda: values)  # Keeps them alive.
        return values.ctypes.data

    @abstractmethod
    def equal(self, address: int, expected: int, size: int) -> bool: ...


@cache
def open_device(kind: type[Device], modules: Modules) -> Device:
    return kind(modules)


class Host(Device):
    """Ordinary host memory."""

    pace = CPU_PACE

    def __init__(self, modules: Modules) -> None:
        super().__init__(modules)
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        name = model[1] if model else platform.machine()
        self.hardware = f"{name}, {len(os.sched_getaffinity(0))} threads"

    def allocate(self, count: int, dtype: DTypeLike, owner: ExitStack) -> int:
        # Starting on a page keeps the luck of the allocator out of the times.
        block = np.empty(size_of(count, dtype) + mmap.PAGESIZE, np.uint8)
        owner.callback(lambda: block)  # Keeps it alive.
        return block.ctypes.data + -block.ctypes.data % mmap.PAGESIZE

    def upload(self, address: int, values: Array) -> None:
        ctypes.memmove(address, values.ctypes.data, values.nbytes)

    def copy(self, address: int, source: int, offset: int, size: int) -> None:
        ctypes.memmove(address, source + offset, size)

    def fill(self, address: int, byte: int, size: int) -> None:
        ctypes.memset(address, byte, size)

    def equal(self, address: int, expected: int, size: int) -> bool:
        return not ctypes.CDLL(None).memcmp(c_void_p(address), c_void_p(expected), c_size_t(size))


class Cpu(Host):
    plait_name = "auto"
    # VQSort's packed keys, and a copy of the values.
    spare_inputs = 2


class ExplicitCpu(Host):
    plait_name = "cpu"
