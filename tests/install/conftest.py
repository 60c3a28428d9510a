"""Installs the build in $PLAIT_BUILD, for tests that use plait from outside the checkout."""

import os

import pytest
from installation import Installation


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Moved after it is installed, so that any absolute path in it breaks."""
    if "PLAIT_BUILD" not in os.environ:
        pytest.exit("set PLAIT_BUILD to the folder of a finished build", returncode=2)
    folder = tmp_path_factory.mktemp("install")
    build = os.path.abspath(os.environ["PLAIT_BUILD"])
    first = folder / "first"
    Installation(first, folder).shell(f"cmake --install '{build}' --prefix '{first}'")
    return first.rename(folder / "moved")


@pytest.fixture
def installed(prefix, tmp_path):
    return Installation(prefix, tmp_path)
