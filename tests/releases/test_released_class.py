"""Two classes that release 0.2.0 left in mid-week, on simulated rows.

In each, two students have handed in, the teacher has graded and then typed more marks, and the
third student has yet to open their handout. One class has a homework of the teacher's own.
"""

import re
import shutil

import nbformat
import pandas as pd
import pytest

from coursekit.checking.feedback import solution_code
from coursekit.classroom.homework import load_homework
from coursekit.commands.authoring import execute
from coursekit.commands.main import main
from tests.support import FIXTURES

CLASSES = {"built-in": "3", "own": "bakery.py"}


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBOOK_DATA", str(tmp_path / "no data"))
    monkeypatch.chdir(folder := shutil.copytree(FIXTURES / "mid_week_v1", tmp_path / "desk"))
    return folder


def graded(week):
    assert main(["grade", str(week), str(week / "inbox")]) == 0
    return pd.read_csv(week / "grades.csv").set_index("student")


@pytest.mark.parametrize(("name", "totals"), [("built-in", [17.5, 12]), ("own", [9.5, 5])])
def test_a_regrade_keeps_every_mark_and_all_that_the_teacher_typed(desk, name, totals):
    grades = graded(desk / name)
    assert grades["total"].head(2).tolist() == totals
    assert grades["status"].tolist() == ["graded", "graded", "missing"]
    assert grades["section"].tolist() == ["x", "y", "x"]
    assert grades.loc["Student B", "comment"] == "A day late."
    written = (desk / name / "written.html").read_text(encoding="utf-8")
    assert "The words of student a." in written and "The words of student b." in written


@pytest.mark.parametrize(("name", "total"), [("built-in", 16), ("own", 8)])
def test_a_released_handout_is_answered_and_graded_now(desk, name, total):
    homework = load_homework(desk / "bakery.py" if name == "own" else 3)
    [handout] = (desk / name).glob("handouts/student-c/*.ipynb")
    notebook = nbformat.read(handout, 4)
    for cell in notebook.cells:
        if call := re.search(r'(?m)^handout\.record\("(.*?)".*', cell.source):
            cell.source = f"{solution_code(homework.questions[call[1]])}\n{call[0]}"
    execute(notebook, handout.parent)
    nbformat.write(notebook, desk / name / "inbox" / "late.ipynb")
    assert graded(desk / name).loc["Student C", "total"] == total


@pytest.mark.parametrize("name", CLASSES)
def test_a_late_joiner_is_added_and_nobody_else_changes(desk, name):
    before = graded(desk / name)
    with (desk / "roster.csv").open("a") as roster:
        roster.write("Student D,104,student.d@example.edu\n")
    options = ["--roster", "roster.csv", "--out", name, "--practice-data"]
    assert main(["assign", CLASSES[name], *options]) == 0
    after = graded(desk / name)
    assert after.index.tolist() == [*before.index, "Student D"]
    assert after[["total", "code"]].head(3).equals(before[["total", "code"]])
