"""Settings shared by the tests and by nbval, which runs the lessons."""

import os
import re
from functools import cache
from pathlib import Path

import pytest
from hypothesis import settings

from helpers.method.datasets import SOURCES, DataUnavailable, fetch

collect_ignore = ["tests/fixtures"]  # Its notebooks are released copies, for the tests to open.

settings.register_profile("workbook", derandomize=True, deadline=None, max_examples=40)
settings.load_profile("workbook")


@cache
def why_absent(name: str) -> str:
    """Return the reason that a real data file cannot be had, or nothing if it is here."""
    try:
        fetch(name)
    except DataUnavailable:
        return f"the real {name} is absent, so practice data is in use; run `workbook fetch`"
    return ""


def pytest_sessionstart() -> None:
    """Download once, up front, so that every lesson in the run sees the same data."""
    try:
        for name in SOURCES:
            why_absent(name)
    except (OSError, ValueError) as error:
        raise pytest.UsageError(str(error)) from None
    os.environ["WORKBOOK_OFFLINE"] = "1"


def pytest_xdist_setupnodes() -> None:
    """Give each worker and its kernels one thread, so that they do not fight for the cores."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


@pytest.hookimpl(tryfirst=True)  # Before xdist reads the groups.
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Keep each file's tests in one process. On practice data, compare with no real figure."""
    for item in items:
        for mark in item.iter_markers("real_data"):
            if reason := next(filter(None, map(why_absent, mark.args)), ""):
                item.add_marker(pytest.mark.skip(reason=reason))
        # These lessons share no fixture, and even out the workers' loads at the end.
        if item.path.name != "test_lessons_solved.py":
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
        if item.path.suffix == ".ipynb" and lacks_data(item.path):
            item.options["check"] = False


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    """Leave a lesson whose data is absent to test_lessons_solved.py, which simulates it anyway."""
    if collection_path.match("notebooks/*.ipynb") and lacks_data(collection_path):
        return True
    return None


@cache
def lacks_data(notebook: Path) -> bool:
    """Tell whether a notebook will run on practice data. A homework may draw from either file."""
    if notebook.parent.name == "homework":
        return any(map(why_absent, SOURCES))
    loaded = re.findall(r"load_(cars|housing)\(", notebook.read_text(encoding="utf-8"))
    return any(why_absent(f"{name}.csv") for name in loaded)


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    for reason in filter(None, map(why_absent, SOURCES)):
        terminalreporter.write_line(f"Saved outputs of some lessons were not compared: {reason}.")
