"""Lesson 23: the learner's script stands alone, and what the lesson says holds."""

import subprocess
import sys

import jupytext
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from coursekit.checking.feedback import solution_code
from coursekit.checking.records import exercises
from coursekit.places import NOTEBOOKS
from helpers import fit_table, read_table, rmse
from helpers.method.practice import removals, removals_files

WITHOUT_THE_COURSE = """
import runpy, sys
sys.modules.update(helpers=None, anytable=None, coursekit=None)
sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
"""


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    """Put our solutions into a script, as the lab's last cell does with the learner's."""
    cells = jupytext.read(NOTEBOOKS / "23_on_your_own.py").cells
    closing = next(cell.source for cell in cells if cell.source.startswith("IMPORTS"))
    steps, parts = exercises("23-lab-").values(), {}
    functions = "\n\n".join(map(solution_code, steps))
    exec(functions + "\n" + closing.partition("if all(solved")[0], parts)
    path = tmp_path_factory.mktemp("alone") / "make_quotes.py"
    path.write_text("\n\n".join([parts["IMPORTS"], functions, parts["CALL"]]), "utf-8")
    return path


@pytest.mark.parametrize("asked", ["later jobs", "every fourth job"])
def test_the_script_runs_without_the_course_and_rivals_fit_table(script, asked, tmp_path):
    past, booked = removals_files("new")
    truth = removals().tail(1000)
    if asked == "every fourth job":
        lines = past.read_text("utf-8").splitlines(keepends=True)
        header, rows, truth = lines[:3], lines[3:], removals().head(3000)[::4]
        past, booked = tmp_path / "past.csv", tmp_path / "booked.csv"
        booked.write_text("".join(header + rows[::4]), "utf-8")
        del rows[::4]
        past.write_text("".join(header + rows), "utf-8")
    command = [sys.executable, "-I", "-c", WITHOUT_THE_COURSE, script, past, booked, "out.csv"]
    subprocess.run(command, cwd=tmp_path, check=True)
    quotes = pd.read_csv(tmp_path / "out.csv", dtype={"Job": str}).set_axis(truth.index)
    assert quotes["Job"].equals(truth["Job"])

    known = truth["Cost"].notna().to_numpy()
    quotes, y = quotes[known], truth["Cost"][known]
    model = fit_table(read_table(past), "Cost", drop=["Hours"])
    automatic = model.predict(read_table(booked), quiet=True)[known]
    assert rmse(y, quotes["prediction"]) <= 1.05 * rmse(y, automatic)
    assert 0.87 <= y.between(quotes["low"], quotes["high"]).mean() <= 0.93


def test_both_systems_export_the_same_jobs():
    old, new = (read_table(removals_files(system, 400)[0]) for system in ["old", "new"])
    pd.testing.assert_frame_equal(old, new)


def test_codes_lose_to_dummies_only_while_the_jobs_differ_in_size():
    jobs = removals().dropna().eval("Stairs = Volume * Floor")
    numbers, folds = ["Volume", "Stairs", "Distance"], KFold(3, shuffle=True, random_state=0)

    def ratio(y):
        def error(encoder):
            columns = make_column_transformer((encoder, ["Town"]), ("passthrough", numbers))
            return rmse(y, cross_val_predict(make_pipeline(columns, Ridge()), jobs, y, cv=folds))

        codes = TargetEncoder(target_type="continuous", cv=folds)
        return error(codes) / error(OneHotEncoder(sparse_output=False))

    alike = jobs["Cost"] - 12 * jobs["Volume"] - 4 * jobs["Stairs"] - 45 * np.sqrt(jobs["Distance"])
    assert ratio(jobs["Cost"]) > 1.04
    assert ratio(alike) < 1.02


def test_a_target_of_whole_numbers_is_taken_for_classes():
    towns, costs = [["a"], ["a"], ["a"], ["b"]], [500.0, 600.0, 700.0, 1000.0]
    assert TargetEncoder().fit(towns, costs).transform([["a"]]).shape == (1, 4)
