"""Fixtures for the tests of the command, whose path is in $PLAIT_BIN."""

import os
from pathlib import Path

import pytest
from command import Command
from hypothesis import HealthCheck, settings

# Examples may share a folder, as each one rewrites the files that it reads.
settings.register_profile(
    "cli",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("cli")


@pytest.fixture
def plait(tmp_path):
    """The command, run in an empty folder."""
    if "PLAIT_BIN" not in os.environ:
        pytest.exit("set PLAIT_BIN to the path of the plait command", returncode=2)
    return Command(Path(os.environ["PLAIT_BIN"]).resolve(), tmp_path)


@pytest.fixture
def public_data():
    folder = Path(__file__).resolve().parents[3] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data is not at ../shared/data")
    return folder
