"""Run each lesson as a learner might: offline, with exercises solved and every cell run twice."""

import copy
import re

import nbformat
import pytest

from coursekit.checking.feedback import solution_code
from coursekit.checking.records import exercises
from coursekit.commands.authoring import execute
from coursekit.commands.copies import lessons

# A cell's second run still builds its figures, but no time goes on painting the same ones again.
PAINT_ONCE = """
def paint_once(cell, png=get_ipython().display_formatter.formatters["image/png"], seen=[None]):
    png.enabled, seen[0] = cell.raw_cell != seen[0], cell.raw_cell

get_ipython().events.register("pre_run_cell", paint_once)
"""


def outputs(cell):
    return [output.get("text") or output["data"]["text/plain"] for output in cell.outputs]


def solved_cells(lesson):
    """Return a lesson's code cells, with our solution in place of each stub."""
    records = exercises(lesson.name[:2])
    code = [cell for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "code"]
    for cell in code:
        if call := re.search(r'(?m)^check\("(.*?)".*', cell.source):
            cell.source = f"{solution_code(records[call[1]])}\n{cell.source[call.start() :]}"
    return code


def statuses(cells):
    records = [o.get("metadata", {}).get("workbook") for cell in cells for o in cell.outputs]
    return [(record["exercise"], record["status"]) for record in records if record]


@pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.stem)
def test_solved_on_practice_data_lab_first_then_every_cell_twice(lesson, tmp_path, monkeypatch):
    """The lab goes first, to show that it needs nothing from the cells above it."""
    monkeypatch.setenv("WORKBOOK_DATA", str(tmp_path))
    code, names = solved_cells(lesson), exercises(lesson.name[:2])
    lab = [copy.deepcopy(cell) for cell in code if "lab" in cell.metadata.get("tags", [])]
    forget = [nbformat.v4.new_code_cell(source) for source in ["%reset -f", PAINT_ONCE]]
    twice = [copy.deepcopy(cell) for cell in code for _ in range(2)]
    notebook = nbformat.read(lesson, 4)
    notebook.cells = lab + forget + twice
    execute(notebook, tmp_path)

    assert statuses(lab) == [(name, "correct") for name in names if "-lab-" in name]
    first, second = twice[::2], twice[1::2]
    assert list(map(outputs, first)) == list(map(outputs, second))
    assert statuses(first) == [(name, "correct") for name in names]
    for cell in first:
        text = "".join(outputs(cell))
        assert ("PRACTICE DATA" in text) == bool(re.search(r"load_(cars|housing)\(", cell.source))
        assert "Warning" not in text
    assert {path.name for path in tmp_path.iterdir()} <= {"results"}
