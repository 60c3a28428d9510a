"""Times plait beside its peers. docs/benchmark.md gives the method."""

import os

# These would hold NumPy's BLAS to another processor's kernels. It reads them when it loads.
for _name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(_name, None)
