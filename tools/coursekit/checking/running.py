"""Call a learner's function safely: on a copy of the data, and not for ever."""

import ctypes
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from coursekit.checking.answers import same

SECONDS_FOR_A_FEW_ROWS, SECONDS_FOR_REAL_DATA = 3.0, 30.0


class TooSlow(BaseException):
    """Stops a call. It is not an Exception, so that the learner's `except` lets it pass."""


@dataclass(frozen=True)
class Run:
    """What one call of a function did."""

    value: Any = None
    error: BaseException | None = None
    changed_input: bool = False
    warning: str = ""

    def matches(self, other: Run, tolerance: float) -> bool:
        """Tell whether both gave the same result. Two errors say nothing about each other."""
        finished = self.error is None and other.error is None
        return finished and same(self.value, other.value, tolerance)


def run(function: Callable, case: tuple, seconds: float | None = None) -> Run:
    """Call the function on a copy of the case's arguments, for at most so many seconds."""
    arguments, value, error = deepcopy(case), None, None
    with warnings.catch_warnings(record=True, action="ignore") as caught:
        warnings.simplefilter("default", RuntimeWarning)  # NumPy's kind.
        warnings.simplefilter("default", pd.errors.ChainedAssignmentError)
        try:
            with _time_limit(seconds) if seconds else nullcontext():
                value = _drawn_out(function(*arguments))
        except (Exception, SystemExit, TooSlow) as raised:
            error = raised
    changed = error is None and not all(map(_unchanged, arguments, case, strict=True))
    warned = dict.fromkeys(f"{w.category.__name__}: {w.message}".split("\n\n")[0] for w in caught)
    return Run(value, error, changed, "\n".join(list(warned)[:3]))


def _drawn_out(value: Any) -> Any:
    """Replace generators, which can be read only once, by lists."""
    if isinstance(value, Iterator):
        return list(value)
    return tuple(map(_drawn_out, value)) if isinstance(value, tuple) else value


def _unchanged(now: Any, before: Any) -> bool:
    if isinstance(before, pd.DataFrame | pd.Series):
        return before.equals(now)
    return not isinstance(before, np.ndarray | list | dict | set) or same(now, before, 0)


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Raise TooSlow in this thread after a while. An alarm signal would not work on Windows."""
    thread, finished = threading.get_ident(), threading.Event()
    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc

    def watch() -> None:
        wait = seconds
        while not finished.wait(wait):
            # A library's first import can be slow, and stopping it would leave it broken.
            stack = traceback.walk_stack(sys._current_frames()[thread])
            if not any("importlib._bootstrap" in frame.f_code.co_filename for frame, _ in stack):
                interrupt(ctypes.c_ulong(thread), ctypes.py_object(TooSlow))
                wait = 0.1  # A bare `except:` may swallow it.

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        finished.set()
        watcher.join()
