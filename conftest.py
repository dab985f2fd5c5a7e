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


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """On practice data, run every cell but make no comparison with real figures."""
    for item in items:
        for mark in item.iter_markers("real_data"):
            if reason := next(filter(None, map(why_absent, mark.args)), ""):
                item.add_marker(pytest.mark.skip(reason=reason))
        if item.path.suffix == ".ipynb" and lacks_data(item.path):
            item.options["check"] = False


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
