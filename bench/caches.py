"""Keeps compiled kernels out of the user's caches, and theirs out of the times."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

# NVIDIA's driver and PoCL keep caches of their own, beneath plait's.
_VARIABLES = ("PLAIT_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR")


@contextmanager
def empty_caches() -> Iterator[dict[str, str]]:
    """Environment variables that name temporary folders."""
    with TemporaryDirectory(prefix="plait-bench-") as root:
        folders = {name: Path(root, name.lower()) for name in _VARIABLES}
        for folder in folders.values():
            folder.mkdir(mode=0o700)
        yield {name: str(folder) for name, folder in folders.items()}
