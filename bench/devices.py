"""Where a row's data lives: memory as plain addresses, and plait's context."""

import ctypes
import mmap
import os
import platform
import re
from abc import ABC, abstractmethod
from contextlib import ExitStack
from ctypes import byref, c_size_t, c_void_p
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .modules import Failure, Modules, Unavailable
from .timing import Pace

Array = NDArray[Any]


def host_view(address: int, count: int, dtype: DTypeLike) -> Array:
    memory = (ctypes.c_char * (count * np.dtype(dtype).itemsize)).from_address(address)
    return np.frombuffer(memoryview(memory), dtype)


class Device(ABC):
    hardware: str
    plait_name: str
    pace: Pace

    def __init__(self, modules: Modules) -> None:
        self.modules = modules

    @cached_property
    def context(self) -> c_void_p:
        context = c_void_p()
        if self.modules["subject"].plait_open(self.plait_name.encode(), byref(context)):
            raise Failure(self.modules.text("subject", "plait_error"))
        return context

    @abstractmethod
    def allocate(self, size: int, owner: ExitStack) -> int:
        """Memory that lasts until `owner` closes."""

    @abstractmethod
    def upload(self, address: int, values: Array) -> None: ...

    @abstractmethod
    def fill(self, address: int, byte: int, size: int) -> None: ...

    @abstractmethod
    def equal(self, first: int, second: int, size: int) -> bool: ...


class Cpu(Device):
    plait_name = "auto"
    pace = Pace(settle=True, warm_seconds=0.005, batch_seconds=0.005)

    def __init__(self, modules: Modules) -> None:
        super().__init__(modules)
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        name = model[1] if model else platform.machine()
        self.hardware = f"{name}, {len(os.sched_getaffinity(0))} threads"

    def allocate(self, size: int, owner: ExitStack) -> int:
        # Starting on a page keeps the luck of the allocator out of the times.
        block = np.empty(size + mmap.PAGESIZE, np.uint8)
        owner.callback(lambda: block)  # Keeps it alive.
        return block.ctypes.data + -block.ctypes.data % mmap.PAGESIZE

    def upload(self, address: int, values: Array) -> None:
        ctypes.memmove(address, values.ctypes.data, values.nbytes)

    def fill(self, address: int, byte: int, size: int) -> None:
        ctypes.memset(address, byte, size)

    def equal(self, first: int, second: int, size: int) -> bool:
        return np.array_equal(host_view(first, size, np.uint8), host_view(second, size, np.uint8))


class Cuda(Device):
    plait_name = "cuda"
    pace = Pace(settle=False, warm_seconds=0.001, batch_seconds=0.002)

    def __init__(self, modules: Modules) -> None:
        super().__init__(modules)
        name = ctypes.create_string_buffer(256)
        if error := modules.text("cuda", "gpu_name", name, c_size_t(len(name))):
            raise Unavailable(f"no GPU: {error}")
        self.hardware = name.value.decode()
        # CUDA carves small allocations from a larger block. With none alive, each Thrust call
        # would map and unmap that block, which a real program seldom pays for.
        self.allocate(1, ExitStack())

    def allocate(self, size: int, owner: ExitStack) -> int:
        address = c_void_p()
        self.modules.call("cuda", "gpu_allocate", byref(address), c_size_t(size))
        owner.callback(self.modules.call, "cuda", "gpu_free", address)
        return address.value or 0

    def upload(self, address: int, values: Array) -> None:
        source, size = c_void_p(values.ctypes.data), c_size_t(values.nbytes)
        self.modules.call("cuda", "gpu_upload", c_void_p(address), source, size)

    def fill(self, address: int, byte: int, size: int) -> None:
        self.modules.call("cuda", "gpu_fill", c_void_p(address), byte, c_size_t(size))

    def equal(self, first: int, second: int, size: int) -> bool:
        equal = ctypes.c_bool()
        self.modules.call(
            "cuda", "gpu_equal", c_void_p(first), c_void_p(second), c_size_t(size), byref(equal)
        )
        return equal.value


DEVICES: dict[str, type[Device]] = {"cpu": Cpu, "cuda": Cuda}
