"""A deck holds what its author marked, fits a screen, and gives no solution away."""

import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from coursekit.checking.feedback import solution_code
from coursekit.checking.records import exercises
from coursekit.classroom.slides import write_slides
from coursekit.commands.copies import lessons
from coursekit.commands.main import main
from tests.support.browser import CHROMIUM, chromium

each_lesson = pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.name[:2])
SMALLEST_TYPE = 70  # Per cent of the full size.


def built(lesson, folder):
    write_slides(lesson, folder / "deck.html")
    return BeautifulSoup((folder / "deck.html").read_bytes(), "html.parser")


def marked(kind, **more):
    return {"slideshow": {"slide_type": kind}, **more}


def test_the_marks_choose_the_slides(tmp_path):
    printed = [new_output("stream", text="<1>\n")]
    drawn = [new_output("display_data", {"image/png": "AAAA"})]
    money = r"From <span>\$</span>5 to <span>\$</span>9, $x^2$"
    cells = [
        new_markdown_cell(f"## Costs\n\n{money}", metadata=marked("slide")),
        new_code_cell("shown()", outputs=printed, metadata=marked("fragment")),
        new_markdown_cell("Unmarked"),
        new_markdown_cell("Skipped", metadata=marked("skip")),
        new_markdown_cell("Say this", metadata=marked("notes")),
        new_code_cell("draw()", outputs=drawn, metadata=marked("subslide", tags=["hide-input"])),
        new_code_cell("quiet()", outputs=printed, metadata=marked("-", tags=["hide-output"])),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    first, second = built(tmp_path / "lesson.ipynb", tmp_path)("section")
    assert first.main.text.split() == ["From", "$5", "to", "$9,", "x2", "shown()", "<1>"]
    assert len(first("math")) == 1 and first.aside.text.strip() == "Say this"
    assert first.h2.text == second.h2.text == "Costs"
    assert second.main.text.strip() == "quiet()" and second.img["src"].endswith("AAAA")


@each_lesson
def test_a_deck_has_no_empty_slide_or_section_and_no_solution(lesson, tmp_path):
    deck = built(lesson, tmp_path)
    assert deck.section.h1, "The first slide has the lesson's title."
    empty = [s.header.text for s in deck("section") if not (s.main.text.strip() or s.img)]
    assert not empty
    ends = [text.find_all(recursive=False)[-1:] for text in deck.select("main > .text:only-child")]
    assert not [end[0].text for end in ends if end and re.fullmatch(r"h\d", end[0].name)]
    assert all(image["alt"] and image["src"].startswith("data:") for image in deck("img"))
    assert not [formula.text for formula in deck("math") if "\\" in formula.text]
    assert not deck(["a", "link", "details"]) and not deck("script", src=True)
    for exercise in exercises(lesson.name[:2]).values():
        assert solution_code(exercise) not in deck.text
        assert not [hint for hint in exercise.hints if hint.replace("`", "") in deck.text]


@pytest.fixture(scope="module")
def screen():
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with chromium() as browser:
        yield browser.new_page(viewport={"width": 1280, "height": 720})


@each_lesson
def test_every_slide_fits_a_screen_in_type_that_can_be_read(lesson, screen, tmp_path):
    write_slides(lesson, tmp_path / "deck.html")
    screen.goto((tmp_path / "deck.html").as_uri())
    sizes = screen.eval_on_selector_all("main", "all => all.map(m => parseInt(m.style.fontSize))")
    assert not {slide: size for slide, size in enumerate(sizes, 1) if size < SMALLEST_TYPE}


def test_a_deck_never_replaces_a_notebook(tmp_path):
    assert main(["slides", "7", "--out", str(tmp_path / "mine.ipynb")]) == 1
    assert not list(tmp_path.iterdir())
