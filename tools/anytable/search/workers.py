"""Run several searches side by side, with a progress bar, and stop them promptly."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any

import scipy.linalg  # noqa: F401  Its BLAS must be loaded before it can be limited.
from threadpoolctl import ThreadpoolController
from tqdm import tqdm

from helpers.method.notes import remarks_are_shown

THREADS = 3  # Enough to keep two cores busy to the end. Each search holds its own matrices.
LARGE = 2500  # From this many rows, a fit is slow enough to need a progress bar.


class Bar(tqdm):
    """A progress bar. tqdm's own lock starts a process, which holds up a kernel's restart."""

    _lock = threading.RLock()


class Workers(ThreadPoolExecutor):
    """A pool of threads whose jobs report their progress, and learn then if they must stop."""

    def __init__(self, bar: Bar, threads: int) -> None:
        super().__init__(threads)
        self.bar, self.stopped = bar, False

    def progress(self, rows: int = 0) -> None:
        """Count more rows as worked through."""
        if self.stopped:
            raise CancelledError
        self.bar.update(rows)


class _OneBlasThread:
    """Limits BLAS, which the whole process shares, until the last of any overlapping fits ends."""

    def __init__(self) -> None:
        self.blas = ThreadpoolController().select(user_api="blas")
        self.lock, self.users, self.limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self.lock:
            if self.users == 0:
                self.limit.enter_context(self.blas.limit(limits=1))
            self.users += 1

    def __exit__(self, *error: object) -> None:
        with self.lock:
            self.users -= 1
            if self.users == 0:
                self.limit.close()


_one_blas_thread = _OneBlasThread()


@contextmanager
def workers(title: str, rows: int, many_jobs: bool = False) -> Iterator[Workers]:
    """Yield a pool for work on a table of so many rows. Each thread computes on one core.

    NumPy and SciPy each keep threads of their own, and a search that takes turns between the two
    is slower with them than without. With ``many_jobs``, no spare thread is needed to fill a core.
    """
    options: dict[str, Any] = {"delay": 3, "leave": False, "miniters": 0}
    if rows < LARGE or not remarks_are_shown():  # Otherwise TQDM_DISABLE decides.
        options["disable"] = True
    bar = Bar(desc=title, total=2 * rows, bar_format="{l_bar}{bar}| {elapsed}", **options)
    with bar, _one_blas_thread:
        pool = Workers(bar, min(THREADS, os.process_cpu_count() or 1) if many_jobs else THREADS)
        try:
            yield pool
        finally:
            pool.stopped = True
            pool.shutdown(cancel_futures=True)
