"""Run each lesson as a learner might: offline, with exercises solved and every cell run twice."""

import copy
import re

import nbformat
import pytest

from helpers.workbook.checking.feedback import solution_code
from helpers.workbook.commands.authoring import execute
from helpers.workbook.commands.copies import lessons
from helpers.workbook.exercises import exercises


def outputs(cell):
    return [output.get("text") or output["data"]["text/plain"] for output in cell.outputs]


@pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.stem)
def test_solved_on_practice_data_with_every_cell_run_twice(lesson, tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBOOK_DATA", str(tmp_path))
    notebook, records = nbformat.read(lesson, 4), exercises(lesson.name[:2])
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for cell in code:
        if call := re.search(r'(?m)^check\("(.*?)".*', cell.source):
            cell.source = f"{solution_code(records[call[1]])}\n{call[0]}"
    notebook.cells = [copy.deepcopy(cell) for cell in code for _ in range(2)]
    execute(notebook, tmp_path)

    first, second = notebook.cells[::2], notebook.cells[1::2]
    assert list(map(outputs, first)) == list(map(outputs, second))
    verdicts = [o.get("metadata", {}).get("workbook") for cell in first for o in cell.outputs]
    assert list(filter(None, verdicts)) == [{"exercise": n, "status": "correct"} for n in records]
    for cell in first:
        text = "".join(outputs(cell))
        assert ("PRACTICE DATA" in text) == bool(re.search(r"load_(cars|housing)\(", cell.source))
        assert "Warning" not in text
    assert list(tmp_path.iterdir()) == []
