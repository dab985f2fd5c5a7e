"""Fits side by side leave the process as they found it, and stop when they are told to."""

import itertools
import subprocess
import sys
from concurrent.futures import CancelledError

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from anytable.search.workers import workers


def blas_threads():
    return {lib["num_threads"] for lib in threadpool_info() if lib["user_api"] == "blas"}


def test_blas_gets_its_threads_back_when_the_last_of_two_overlapping_fits_ends():
    with threadpool_limits(2, "blas"):
        before, first, second = blas_threads(), workers("", 0), workers("", 0)
        first.__enter__(), second.__enter__()
        first.__exit__(None, None, None)
        assert blas_threads() == {1}
        second.__exit__(None, None, None)
        assert blas_threads() == before


def test_an_interruption_stops_the_jobs_that_are_running():
    def endless(pool):
        for _ in itertools.count():
            pool.progress()

    with pytest.raises(KeyboardInterrupt), workers("", 0) as pool:
        job = pool.submit(endless, pool)
        raise KeyboardInterrupt
    with pytest.raises(CancelledError):
        job.result()


def test_a_fit_starts_no_process_for_a_restarting_kernel_to_wait_for():
    code = """
import psutil
from anytable.search.workers import workers
with workers("", 0):
    print(len(psutil.Process().children()))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0\n"
