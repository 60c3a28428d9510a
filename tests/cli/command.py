"""Runs the command as a user would, and compares what it gives with NumPy's arrays."""

import io
import os
import pty
import subprocess
import tty
from contextlib import suppress

import numpy as np

DTYPES = {
    "bool": np.bool_,
    "i8": np.int8,
    "i16": np.int16,
    "i32": np.int32,
    "i64": np.int64,
    "u8": np.uint8,
    "u16": np.uint16,
    "u32": np.uint32,
    "u64": np.uint64,
    "f32": np.float32,
    "f64": np.float64,
}
TIMEOUT = 60


def assert_same(actual, expected):
    """Equal in type (byte order aside), shape and value."""
    expected = np.asarray(expected)
    native = expected.astype(expected.dtype.newbyteorder("="))
    np.testing.assert_array_equal(actual, native, strict=True)


def npy_bytes(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, np.asanyarray(array), version)
    return stream.getvalue()


class Command:
    def __init__(self, binary, folder):
        self.binary = binary
        self.folder = folder

    def __call__(self, *args, **options):
        defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": TIMEOUT}
        return subprocess.run(
            [self.binary, *args], cwd=self.folder, check=False, **(defaults | options)
        )

    def start(self, *args, **options):
        return subprocess.Popen([self.binary, *args], cwd=self.folder, **options)

    def output(self, *args, **options):
        """The standard output of a call that must succeed in silence."""
        done = self(*args, **options)
        assert (done.returncode, done.stderr.decode()) == (0, ""), done.stderr.decode()
        return done.stdout

    def text(self, *args, **options):
        return self.output("run", *args, **options).decode()

    def array(self, *args, **options):
        return np.load(io.BytesIO(self.output("run", "-o", "/dev/stdout", *args, **options)))

    def error(self, *args, status=1, **options):
        """The message of a call that must fail."""
        done = self(*args, **options)
        message = done.stderr.decode()
        assert done.returncode == status, message
        assert message.startswith("plait: ")
        assert "Sanitizer" not in message
        assert not done.stdout
        return message

    def on_terminal(self, *args):
        reader, writer = pty.openpty()
        tty.setraw(writer)
        shown = b""
        with self.start("run", *args, stdout=writer) as process:
            os.close(writer)
            with suppress(OSError):  # A terminal ends with EIO.
                while chunk := os.read(reader, 65536):
                    shown += chunk
        os.close(reader)
        assert process.returncode == 0
        return shown.decode()

    def devices(self):
        rows = [line.split() for line in self.output("devices").decode().splitlines()]
        return [name for name, state, *_ in rows if state == "available"]

    def save(self, **arrays):
        """Saves each array as NAME.npy, and returns the arguments that bind them."""
        for name, array in arrays.items():
            np.save(self.folder / f"{name}.npy", array)
        return [f"{name}={name}.npy" for name in arrays]

    def load(self, name):
        return np.load(self.folder / name)

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())
