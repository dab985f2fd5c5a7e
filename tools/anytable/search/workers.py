"""Run several searches side by side."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import scipy.linalg  # noqa: F401  Its BLAS must be loaded before it can be limited.
from threadpoolctl import threadpool_limits

THREADS = 3  # Enough to keep two cores busy to the end. Each search holds its own matrices.


@contextmanager
def workers() -> Iterator[ThreadPoolExecutor]:
    """Yield a pool of threads, each of which does its linear algebra on one core.

    NumPy and SciPy each keep threads of their own, and a search that takes turns between the two
    is slower with them than without.
    """
    pool = ThreadPoolExecutor(THREADS)
    with threadpool_limits(1, "blas"):
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)
