"""The notebook that a class is given: its text, and each student's own first cell."""

import inspect
import json
import re
from typing import Any

from coursekit.classroom.handout import fingerprint, form
from coursekit.classroom.homework import Homework, Tables, takes
from coursekit.classroom.key import Key, Student
from coursekit.classroom.markup import with_money
from coursekit.classroom.receipts import VERSION
from coursekit.classroom.written import ELSEWHERE, PLACEHOLDER, STAMP, Given
from coursekit.commands import saved
from coursekit.commands.saved import Cell
from coursekit.places import NOTEBOOKS

OPENING = """\
**To work on this homework,** run `python run.py workbook open PATH` in the course's folder \
(`workbook open PATH` if you installed with conda or pip). PATH is the folder, zip or notebook \
that your teacher gave you. It is copied with its data to a folder of its own in \
`my-work/assignments/`, and opens in JupyterLab. The notebooks in `my-work/homework/` are for \
self-study, and cannot be handed in."""
# Submissions are compared with the next two, so a change would pass for a student's own words.
INSTRUCTIONS = """\
The data in this copy was drawn for you, so nobody else's results are right for it. Keep this \
notebook in one folder with its CSV files, and run the next cell as it is. Each `handout.record` \
runs your answer on your data as it was handed out. It says whether the result is recorded and \
well formed, but not whether it is right. Return numbers unrounded."""
SIMULATED = "**Practice data: these rows are simulated, and describe no real cars or homes.**"
HAND_IN = """\
## Hand in

1. Restart the kernel and run all the cells.
2. Save, and then run the cell below. It lists each answer as your teacher will find it.
3. Hand in this `.ipynb` file, with its outputs. You may rename it."""


def _cell(kind: str, source: str, *tags: str) -> Cell:
    return {"cell_type": kind, "source": source, "tags": list(tags)}


def class_cells(homework: Homework) -> list[Cell]:
    """Return the cells that all students share. The one tagged ``sample`` is to be replaced."""
    cells = _built_in(homework.source) if isinstance(homework.source, int) else _own(homework)
    closing = [_cell("markdown", HAND_IN), _cell("code", "handout.review()")]
    return [_cell("markdown", OPENING), *cells, *closing]


def _built_in(number: int) -> list[Cell]:
    path = next((NOTEBOOKS / "homework").glob(f"h{number}_*.ipynb"))
    cells = []
    for cell in saved.parse(path.read_bytes())["cells"]:
        tags, source = cell["metadata"].get("tags", []), cell["source"]
        if cell["cell_type"] == "markdown":  # A handout does not sit beside the lessons.
            source = re.sub(r"\[([^\]]*)\]\([^)]*\.ipynb\)", r"\1", source)
        if "alone" not in tags:
            source = re.sub(r"(?m)^check\(", "handout.record(", source)
            cells.append(_cell(cell["cell_type"], source, *tags))
    return cells


def _prose(text: str) -> Cell:
    return _cell("markdown", with_money(text))


def _own(homework: Homework) -> list[Cell]:
    introduction = inspect.cleandoc(homework.module.__doc__ or "").partition("\n")[2]
    cells = [
        _prose(f"# {homework.title}\n{introduction}"),
        _cell("code", "import numpy as np\nimport pandas as pd"),
        _cell("code", "", "sample"),
    ]

    def ask(name: str, text: str | None) -> Cell:
        if not text:
            raise ValueError(f"{name} has no text: give a docstring, or a Written its question.")
        points = homework.points[name]
        return _prose(f"## {name} ({points:g} point{'' if points == 1 else 's'})\n\n{text}")

    for name, question in homework.questions.items():
        function, stub = "answer", "answer = ...\n"
        if not question.is_question:
            function = question.solution.__name__
            stub = f"def {function}({', '.join(takes(question))}):\n    return ...\n\n"
        cells.append(ask(name, inspect.getdoc(question.solution)))
        cells.append(_cell("code", f'{stub}\nhandout.record("{name}", {function})', "exercise"))
    for name, written in homework.written.items():
        cells += [ask(name, written.question), _cell("markdown", PLACEHOLDER, "answer")]
    return cells


def written_headings(cells: list[Cell], homework: Homework) -> dict[str, str]:
    """Return each written question's name, by the heading that its answer is found under."""
    asking = [cells[i - 1]["source"] for i, cell in enumerate(cells) if "answer" in cell["tags"]]
    return dict(zip((text.splitlines()[0] for text in asking), homework.written, strict=True))


def question_forms(homework: Homework, draws: list[Tables]) -> dict[str, Any]:
    """Return each question's tables and form. A form that varies with the data is left unsaid."""
    found = {}
    for name, question in homework.questions.items():
        forms = {form(homework.solve(name, tables)) for tables in draws}
        found[name] = [takes(question), forms.pop() if len(forms) == 1 else ""]
    return found


def given_cells(key: Key, simulated: bool = True, loading: str = "") -> list[Given]:
    """Return a handout's cells with their ids. ``loading`` is the code of its Handout cell."""
    instructions = f"{SIMULATED}\n\n{INSTRUCTIONS}" if simulated else INSTRUCTIONS
    own = [_cell("markdown", instructions), _cell("code", loading)]
    place = next(i for i, cell in enumerate(key.cells) if "sample" in cell["tags"])
    given, question = [], ""
    for i, cell in enumerate([*key.cells[:place], *own, *key.cells[place + 1 :]]):
        heading = cell["source"].partition("\n")[0]
        if heading.startswith("## "):
            question = ELSEWHERE if heading == "## Hand in" else key.headings.get(heading, "")
        given.append(Given(f"cell-{i}", cell["cell_type"], cell["source"], question))
    return given


def personal_notebook(key: Key, student: Student, files: dict[str, str]) -> str:
    """Return the text of one student's notebook, given the CSV texts that go with it."""
    lines = [
        "from helpers.workbook.classroom import Handout",
        "",
        "handout = Handout(",
        f"    version={VERSION},",
        f"    student={student.person.label!r},",
        f"    code={student.code!r},",
        f"    files={ {table: fingerprint(text) for table, text in files.items()} },",
        "    questions={",
        *(f"        {question!r}: {tuple(entry)!r}," for question, entry in key.forms.items()),
        "    },",
        ")",
        *(f"{table} = handout.table({table!r})" for table in files),
    ]
    cells: list[Cell] = [
        {"id": cell.id, "metadata": {STAMP: cell.id}}
        | {"cell_type": cell.cell_type, "source": cell.source}
        | ({"execution_count": None, "outputs": []} if cell.cell_type == "code" else {})
        for cell in given_cells(key, student.simulated, "\n".join(lines))
    ]
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": kernel, "handout": given_cells(key, student.simulated)},
    }
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 5}, indent=1, ensure_ascii=False)
