"""`workbook grade` on made-up classes, beside `nbgrader autograde` on a like notebook.

nbgrader is no dependency. Install it with pandas in an environment of its own, and set NBGRADER to
the path of its command. It starts a kernel for each student, so it is timed on a few and scaled up.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.report import header, row
from coursekit.checking.feedback import solution_code
from coursekit.classroom.homework import built_in, load_homework, parse_tables
from tests.support.students import work

MISTAKEN = 0.3  # The share of answers that are a known mistake, which costs more to grade.
FEW = (2, 10)  # Two sizes, so that nbgrader's start-up is not multiplied with its students.


def seconds(command, **options):
    start = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)
    return time.perf_counter() - start


def ours(number, students, folder):
    """Return the seconds that the two commands take, start-up included."""
    workbook, out = [sys.executable, "-m", "coursekit.commands"], folder / "week"
    roster, export = folder / "roster.csv", folder / "export.zip"
    roster.write_text("Name,ID\n" + "".join(f"Student {i},{i}\n" for i in range(students)))
    options = ["--roster", roster, "--out", out, "--practice-data"]
    assigning = seconds([*workbook, "assign", number, *options])
    questions, rng = load_homework(number).questions, random.Random(0)
    with zipfile.ZipFile(export, "w", zipfile.ZIP_DEFLATED) as archive:
        for handout in (out / "handouts").iterdir():
            answers = {
                name: rng.choice(q.mistakes)[0] if rng.random() < MISTAKEN else q.solution
                for name, q in questions.items()
            }
            notebook = work(handout, answers)
            notebook["metadata"]["figures"] = rng.randbytes(30_000).hex()  # A saved figure's bulk.
            archive.writestr(f"{handout.name}/homework.ipynb", json.dumps(notebook))
    return assigning, seconds([*workbook, "grade", out, export])


def like_notebook(homework, tables):
    """Return homework 1 in nbgrader's form: a solution cell and a test cell for each question."""

    def cell(source, name, **kind):
        fields = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        return new_code_cell(source, metadata={"nbgrader": fields | kind | {"grade_id": name}})

    load = 'import numpy as np\nimport pandas as pd\nblocks = pd.read_csv("blocks.csv")'
    cells = [new_code_cell(load)]
    for name, question in homework.questions.items():
        first, _, body = solution_code(question).partition("\n")
        code = f"{first}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        right = json.dumps(homework.solve(name, tables))
        test = f"assert np.allclose({question.solution.__name__}(blocks), {right})"
        cells.append(cell(code, name, solution=True))
        cells.append(cell(test, f"{name}-test", grade=True, locked=True, points=question.points))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def theirs(command, students, folder):
    homework = load_homework(1)
    texts = homework.dealer()(0)
    notebook = like_notebook(homework, parse_tables(texts))
    for place in ["source", *(f"submitted/s{i}" for i in range(students))]:
        (folder / place / "h1").mkdir(parents=True)
        (folder / place / "h1/blocks.csv").write_text(texts["blocks"])
        nbformat.write(notebook, folder / place / "h1/h1.ipynb")
    path = os.pathsep.join([str(Path(command).parent), os.environ["PATH"]])
    options = {"cwd": folder, "env": os.environ | {"PATH": path}}
    seconds([command, "generate_assignment", "h1"], **options)
    taken = seconds([command, "autograde", "h1"], **options)
    graded = [path.read_text() for path in folder.glob("autograded/*/h1/h1.ipynb")]
    assert len(graded) == students and not any('"ename"' in text for text in graded)
    return taken


def run():
    header("Homework", "Students", "assign, seconds", "grade, seconds")
    grading = {}
    for number, students in [(number, 120) for number in built_in()] + [(1, 1200)]:
        with tempfile.TemporaryDirectory() as folder:
            assigning, grading[number, students] = ours(number, students, Path(folder))
        row(number, f"{students:,}", f"{assigning:.1f}", f"{grading[number, students]:.1f}")

    if not (command := os.environ.get("NBGRADER")):
        print("\nnbgrader was not timed. Set NBGRADER to the path of its command.")
        return
    times = []
    for students in FEW:
        with tempfile.TemporaryDirectory() as folder:
            times.append(theirs(command, students, Path(folder)))
    each = (times[1] - times[0]) / (FEW[1] - FEW[0])
    scaled = times[0] + each * (120 - FEW[0])
    header("Homework 1, 120 students", "Seconds", "Ratio")
    row("workbook grade", f"{grading[1, 120]:.1f}", "1")
    timed = " and ".join(f"{n} in {t:.1f} s" for n, t in zip(FEW, times, strict=True))
    row(
        f"nbgrader autograde, scaled up from {timed}",
        f"{scaled:.0f}",
        f"{scaled / grading[1, 120]:.0f}",
    )
