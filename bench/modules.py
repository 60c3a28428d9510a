"""Loads the modules built from contenders/."""

import ctypes
from pathlib import Path


class Unavailable(Exception):
    """This machine lacks a peer or a device."""


class Failure(Exception):
    """A call failed or gave a wrong result."""


class Modules:
    def __init__(self, folder: Path, plait: Path | None = None) -> None:
        self.paths = [path.resolve() for path in (folder, plait) if path]
        self._folder = folder.resolve()
        if plait:
            # The loader then takes this one for the library of the same soname.
            ctypes.CDLL(str(plait.resolve()))
        self._loaded: dict[str, ctypes.CDLL] = {}

    def __getitem__(self, name: str) -> ctypes.CDLL:
        if name not in self._loaded:
            path = self._folder / f"libbench_{name}.so"
            if not path.exists():
                raise Unavailable(f"{path.name} was not built")
            try:
                self._loaded[name] = ctypes.CDLL(str(path))
            except OSError as error:
                raise Unavailable(f"{path.name} does not load: {error}") from error
        return self._loaded[name]

    def text(self, module: str, function: str, *arguments: object) -> str | None:
        """Calls a function that returns a string or NULL."""
        entry = getattr(self[module], function)
        entry.restype = ctypes.c_char_p
        result: bytes | None = entry(*arguments)
        return None if result is None else result.decode()

    def call(self, module: str, function: str, *arguments: object) -> None:
        """Calls a function that returns NULL, or what went wrong."""
        if (error := self.text(module, function, *arguments)) is not None:
            raise Failure(error)

    def call_plait(self, function: str, *arguments: object) -> None:
        """Calls a function that returns a plait_status."""
        if getattr(self["subject"], function)(*arguments):
            raise Failure(self.text("subject", "plait_error"))

    def versions(self) -> list[str]:
        return [
            str(self.text(name, "version"))
            for name, module in self._loaded.items()
            if hasattr(module, "version")
        ]
