"""The kinds of memory that CUDA works on."""

import ctypes
from contextlib import ExitStack
from ctypes import byref, c_size_t, c_void_p

import numpy as np
from numpy.typing import DTypeLike

from .devices import GPU_PACE, Array, Device, Host, open_device, size_of
from .modules import Modules, Unavailable


class Cuda(Device):
    plait_name = "cuda"
    pace = GPU_PACE
    has_device_spans = True
    spare_inputs = 1

    def __init__(self, modules: Modules) -> None:
        super().__init__(modules)
        name = ctypes.create_string_buffer(256)
        if error := modules.text("cuda", "gpu_name", name, c_size_t(len(name))):
            raise Unavailable(f"no GPU: {error}")
        self.hardware = name.value.decode()
        # CUDA carves small allocations from a larger block. With none alive, each Thrust call
        # would map and unmap that block, which a real program seldom pays for.
        self.allocate(1, np.uint8, ExitStack())

    def allocate(self, count: int, dtype: DTypeLike, owner: ExitStack) -> int:
        address, size = c_void_p(), size_of(count, dtype)
        self.modules.call("cuda", "gpu_allocate", byref(address), c_size_t(size))
        owner.callback(self.modules.call, "cuda", "gpu_free", address)
        return address.value or 0

    def upload(self, address: int, values: Array) -> None:
        source, size = c_void_p(values.ctypes.data), c_size_t(values.nbytes)
        self.modules.call("cuda", "gpu_upload", c_void_p(address), source, size)

    def copy(self, address: int, source: int, offset: int, size: int) -> None:
        pair = c_void_p(address), c_void_p(source + offset)
        self.modules.call("cuda", "gpu_copy_bytes", *pair, c_size_t(size))

    def fill(self, address: int, byte: int, size: int) -> None:
        self.modules.call("cuda", "gpu_fill", c_void_p(address), byte, c_size_t(size))

    def expect(self, values: Array, owner: ExitStack) -> int:
        return self.place(values, owner)

    def equal(self, address: int, expected: int, size: int) -> bool:
        equal = ctypes.c_bool()
        pair = c_void_p(address), c_void_p(expected)
        self.modules.call("cuda", "gpu_equal", *pair, c_size_t(size), byref(equal))
        return equal.value


class CudaHost(Host):
    """Ordinary host memory, with the work on the GPU."""

    plait_name = "cuda"
    # Thrust's copies of the input and the output, and what it keeps between them.
    spare_inputs = 3

    def __init__(self, modules: Modules) -> None:
        super().__init__(modules)
        self._gpu = open_device(Cuda, modules)
        self.hardware = f"{self._gpu.hardware} with {self.hardware}"

    def allocate_spare(self, input_bytes: int, owner: ExitStack) -> int:
        return self._gpu.allocate(self.spare_inputs * input_bytes, np.uint8, owner)


class CudaPinned(Host):
    plait_name = "cuda"

    def allocate(self, count: int, dtype: DTypeLike, owner: ExitStack) -> int:
        address, size = c_void_p(), size_of(count, dtype)
        self.modules.call_plait("plait_pinned_new", self.context, c_size_t(size), byref(address))
        owner.callback(self.modules["subject"].plait_pinned_free, self.context, address)
        return address.value or 0
