"""Data resident on an OpenCL device: buffers for the peers, and arrays for plait."""

import ctypes
from contextlib import ExitStack
from ctypes import byref, c_bool, c_size_t, c_void_p
from functools import cached_property

from numpy.typing import DTypeLike

from .devices import CPU_PACE, GPU_PACE, Array, Device, open_device, plait_type, size_of
from .modules import Modules, Unavailable


class Buffers(Device):
    """Its addresses are cl_mem handles."""

    is_gpu: bool

    def __init__(self, modules: Modules) -> None:
        super().__init__(modules)
        self._device = c_void_p()
        name = ctypes.create_string_buffer(256)
        arguments = c_bool(self.is_gpu), byref(self._device), name, c_size_t(len(name))
        if error := modules.text("opencl", "find_device", *arguments):
            raise Unavailable(error)
        self.hardware = name.value.decode().strip()

    @cached_property
    def queue(self) -> c_void_p:
        queue = c_void_p()
        self.modules.call("opencl", "open_queue", self._device, byref(queue))
        return queue

    def _call(self, function: str, address: int, *arguments: object) -> None:
        self.modules.call("opencl", function, self.queue, c_void_p(address), *arguments)

    def allocate(self, count: int, dtype: DTypeLike, owner: ExitStack) -> int:
        buffer, size = c_void_p(), size_of(count, dtype)
        self.modules.call("opencl", "buffer_new", self.queue, c_size_t(size), byref(buffer))
        owner.callback(self.modules["opencl"].clReleaseMemObject, buffer)
        return buffer.value or 0

    def upload(self, address: int, values: Array) -> None:
        self._call("buffer_write", address, c_void_p(values.ctypes.data), c_size_t(values.nbytes))

    def copy(self, address: int, source: int, offset: int, size: int) -> None:
        self._call("buffer_copy_part", address, c_void_p(source), c_size_t(offset), c_size_t(size))

    def fill(self, address: int, byte: int, size: int) -> None:
        self._call("buffer_fill", address, byte, c_size_t(size))

    def equal(self, address: int, expected: int, size: int) -> bool:
        equal = c_bool()
        self._call("buffer_equal", address, c_void_p(expected), c_size_t(size), byref(equal))
        return equal.value


class GpuBuffers(Buffers):
    is_gpu = True
    pace = GPU_PACE


class CpuBuffers(Buffers):
    is_gpu = False
    pace = CPU_PACE


class Arrays(Device):
    """Its addresses are plait_array handles, used on the same hardware as `beside`."""

    beside: type[Buffers]
    subject = "subject_on_arrays"

    def __init__(self, modules: Modules) -> None:
        super().__init__(modules)
        hardware = open_device(self.beside, modules).hardware
        if not (name := modules.text("subject", "opencl_name_of", hardware.encode())):
            raise Unavailable(f"plait cannot use {hardware}: see `plait devices`")
        self.plait_name = name

    def _call(self, function: str, address: int, *arguments: object) -> None:
        self.modules.call_plait(function, c_void_p(address), *arguments)

    def allocate(self, count: int, dtype: DTypeLike, owner: ExitStack) -> int:
        array = c_void_p()
        self.modules.call_plait("plait_array_new", plait_type(dtype), c_size_t(count), byref(array))
        owner.callback(self.modules.call_plait, "plait_array_free", array)
        return array.value or 0

    def upload(self, address: int, values: Array) -> None:
        self._call("array_write", address, c_void_p(values.ctypes.data), c_size_t(values.nbytes))

    def copy(self, address: int, source: int, offset: int, size: int) -> None:
        part = c_void_p(source), c_size_t(offset), c_size_t(size)
        self._call("array_copy", address, self.context, *part)

    def fill(self, address: int, byte: int, size: int) -> None:
        self._call("array_fill", address, self.context, byte, c_size_t(size))

    def equal(self, address: int, expected: int, size: int) -> bool:
        equal = c_bool()
        self._call("array_equal", address, c_void_p(expected), c_size_t(size), byref(equal))
        return equal.value


class GpuArrays(Arrays):
    beside = GpuBuffers


class CpuArrays(Arrays):
    beside = CpuBuffers
