"""Learners keep their copies of the lessons, so every released one must still run and update."""

import json
import re

import matplotlib
import matplotlib.pyplot as plt
import nbformat
import pandas as pd
import pytest

import helpers
from coursekit.checking.feedback import solution_code
from coursekit.checking.records import exercises
from coursekit.commands import copies, saved
from coursekit.commands.main import main
from helpers.method import practice
from tests.support import FIXTURES
from tests.support.released import RELEASES, lay_out_released, load, save

matplotlib.use("agg")
SOLUTIONS = json.loads((FIXTURES / "solutions_0.2.0.json").read_bytes())
EVERY = [(release, name) for release in RELEASES for name in RELEASES[release]]
CHECK = re.compile(r'(?m)^check\("(.*?)".*')


@pytest.fixture
def few_rows(monkeypatch, tmp_path):
    """The cells run on few simulated rows, since only their names and calls are at stake."""
    cars, housing = practice.cars(), practice.housing(1000)

    def load_cars(raw=False):
        return cars.copy() if raw else helpers.normalise(cars)

    monkeypatch.setattr(helpers, "load_cars", load_cars)
    monkeypatch.setattr(helpers, "load_housing", housing.copy)
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))
    monkeypatch.chdir(tmp_path)
    with plt.rc_context(), pd.option_context("display.max_columns", 20):
        yield


@pytest.mark.parametrize(("release", "name"), EVERY)
def test_every_import_call_and_right_answer_still_works(release, name, few_rows, capsys):
    names = {"__name__": "__main__"}
    for number, cell in enumerate(RELEASES[release][name]["cells"]):
        if cell["cell_type"] != "code":
            continue
        exec(compile(cell["source"], f"{name}, cell {number}", "exec"), names)
        if release == "0.2.0" and (call := CHECK.search(cell["source"])):
            exec(SOLUTIONS[call[1]], names)
            # A solution that is still ours is checked with the present lessons.
            if SOLUTIONS[call[1]] != solution_code(exercises(call[1][:2])[call[1]]):
                capsys.readouterr()
                exec(call[0], names)
                assert "✓ Correct" in capsys.readouterr().out, call[1]
    assert names["check"] is helpers.check


@pytest.mark.parametrize("release", RELEASES)
def test_every_exercise_keeps_its_name(release):
    cells = [cell for notebook in RELEASES[release].values() for cell in notebook["cells"]]
    used = {name for cell in cells for name in saved.checked_in(cell)}
    assert len(used) >= 49 and all(name in exercises(name[:2]) for name in used)


@pytest.mark.parametrize("release", RELEASES)
def test_every_cell_is_listed_as_released(release):
    for name, notebook in RELEASES[release].items():
        listed = saved.released_ids()[name.removeprefix("homework/")]
        assert set(saved.text_ids(notebook["cells"])) <= set(listed)


@pytest.mark.parametrize("release", RELEASES)
def test_update_carries_every_answer_and_leaves_no_old_text(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    work, typed = lay_out_released(tmp_path / "my-work", release), {}
    for name in RELEASES[release]:
        notebook, typed[name] = load(work / name), set()
        for cell in filter(saved.checked_in, notebook["cells"]):
            cell["source"] = f"# My answer.\n{cell['source']}"
            typed[name].add(cell["source"])
        save(work / name, notebook)
    assert main(["update"]) == 0
    for original in copies.originals():
        path = copies.place_of(original, work)
        nbformat.validate(nbformat.read(path, 4))
        ours = {cell["source"] for cell in copies.learner_copy(original)["cells"]}
        others = {cell["source"] for cell in saved.parse(path.read_bytes())["cells"]} - ours
        others = {text for text in others if not text.startswith("*Kept in an update")}
        assert others == typed.get(path.relative_to(work).as_posix(), set())
