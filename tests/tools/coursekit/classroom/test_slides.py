"""A deck holds a lesson's headings, figures, formulas and questions, and no solution."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup

from coursekit.checking.feedback import solution_code
from coursekit.checking.records import exercises
from coursekit.commands.copies import lessons
from coursekit.commands.main import main


@pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.name[:2])
def test_a_deck(lesson, tmp_path):
    assert main(["slides", lesson.name[:2], "--out", str(tmp_path / "deck.html")]) == 0
    deck = BeautifulSoup((tmp_path / "deck.html").read_bytes(), "html.parser")
    cells = nbformat.read(lesson, 4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]

    headings = {heading.text.strip() for heading in deck("h2")}
    assert set(re.findall(r"(?m)^(?:## |### (?=Exercise))([^`$*\n]*)$", prose)) <= headings
    assert len(deck("img")) == sum("image/png" in output for output in outputs)
    assert all(image["alt"] and image["src"].startswith("data:") for image in deck("img"))
    assert len(deck("math", display="block")) >= prose.count("$$") // 2
    assert not [formula.text for formula in deck("math") if "\\" in formula.text]
    assert not deck(["a", "link", "details"]) and not deck("script", src=True)
    for exercise in exercises(lesson.name[:2]).values():
        assert solution_code(exercise) not in deck.text
        assert not [hint for hint in exercise.hints if hint.replace("`", "") in deck.text]


def test_a_deck_never_replaces_a_notebook(tmp_path):
    assert main(["slides", "7", "--out", str(tmp_path / "mine.ipynb")]) == 1
    assert not list(tmp_path.iterdir())
