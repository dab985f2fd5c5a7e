"""Learners keep their copies of the lessons, so every released lesson must still run."""

import json
import re

import matplotlib
import matplotlib.pyplot as plt
import pandas as pd
import pytest

import helpers
from coursekit.checking.records import exercises
from helpers.method import practice
from tests.support import FIXTURES

matplotlib.use("agg")
RELEASED = json.loads((FIXTURES / "released_lessons.json").read_bytes())


def code_cells(name):
    return [cell["source"] for cell in RELEASED[name]["cells"] if cell["cell_type"] == "code"]


@pytest.mark.parametrize("name", RELEASED)
def test_every_import_attribute_and_call_still_works(name, monkeypatch, tmp_path):
    """The cells run on simulated rows, since only their names are at stake."""
    cars, housing = practice.cars(), practice.housing(1000)

    def load_cars(raw=False):
        return cars.copy() if raw else helpers.normalise(cars)

    monkeypatch.setattr(helpers, "load_cars", load_cars)
    monkeypatch.setattr(helpers, "load_housing", housing.copy)
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    with plt.rc_context(), pd.option_context("display.max_columns", 20):
        for number, source in enumerate(code_cells(name)):
            exec(compile(source, f"{name}, code cell {number}", "exec"), names)
    assert names["check"] is helpers.check


def test_every_exercise_keeps_its_name():
    code = "\n".join(source for name in RELEASED for source in code_cells(name))
    used = set(re.findall(r'check\("(\d\d-[\w-]+)"', code))
    assert len(used) >= 49 and used <= set(exercises())
