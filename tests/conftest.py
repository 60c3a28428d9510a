"""Keeps every test, and the drivers that it loads, out of the user's own caches."""

import pytest


@pytest.fixture(scope="session", autouse=True)
def own_caches(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for variable in ["PLAIT_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"]:
            patch.setenv(variable, str(tmp_path_factory.mktemp("cache")))
        patch.delenv("PLAIT_CACHE_MB", raising=False)
        yield
