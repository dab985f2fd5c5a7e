"""The lessons as a learner sees them, in real JupyterLab."""

import re
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from coursekit.commands.copies import lessons
from coursekit.commands.main import main
from coursekit.commands.progress import report
from tests.support.browser import CHROMIUM, PANEL, Lesson, jupyterlab, reading

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no Chromium or Chrome was found on PATH")

# For each cell: its number of formulas, its words outside formulas, code and money, and its errors.
SHOWN = """(cells) => cells.map((cell) => {
  const prose = cell.querySelector(".jp-MarkdownOutput")?.cloneNode(true);
  prose?.querySelectorAll("mjx-container, code, span").forEach((part) => part.remove());
  const count = (parts) => cell.querySelectorAll(parts).length;
  const outputs = cell.querySelector(".jp-OutputArea")?.textContent ?? "";
  const red = [...cell.querySelectorAll("[data-mime-type$=stderr]")].map((box) => box.textContent);
  return {
    formulas: count("mjx-container"),
    prose: prose?.textContent ?? "",
    broken: count("mjx-merror, mjx-mtext[style*=red]"),
    error: /Error|Warning|Traceback/.test(red) || /(Error displaying|Loading) widget/.test(outputs),
  };
})"""


def formulas_meant(cell):
    """Count a cell's formulas by the website's rule, in which an escaped dollar sign is money."""
    text = re.sub(r"(?s)```.*?```|`.*?`|\\\$", "", cell["source"])
    found = re.findall(r"\$\$[^$]+\$\$|\$(?!\s)[^$]+(?<!\s)\$(?!\d)", text)
    return len(found) if cell["cell_type"] == "markdown" else 0


def faults_in(cell, shown):
    if shown["formulas"] > formulas_meant(cell):
        yield "prose set as maths"
    unset = shown["formulas"] < formulas_meant(cell) or re.search(r"\$|\\[a-z]", shown["prose"])
    if unset or shown["broken"]:
        yield "a formula does not render"
    if shown["error"]:
        yield "an error line"


def faults(page, name, patience=20):
    """Return what is wrong on a notebook's page, giving MathJax some seconds to finish."""
    with reading(page, name) as boxes:
        cells, deadline = (
            page.evaluate(f"{PANEL}.content.model.toJSON().cells"),
            time.time() + patience,
        )
        while True:
            page.evaluate("() => new Promise(requestIdleCallback)")
            pairs = zip(cells, boxes.evaluate_all(SHOWN), strict=True)
            found = [
                (fault, c["source"][:60]) for c, shown in pairs for fault in faults_in(c, shown)
            ]
            if not found or time.time() > deadline:
                return found


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module")
def page(folder):
    with jupyterlab(folder) as page:
        Lesson(page, "00_start_here.ipynb").command("notebook:shutdown-kernel")
        page.evaluate(f"{PANEL}.dispose()")
        yield page


@pytest.mark.parametrize("name", [path.name for path in lessons()])
def test_a_lesson_reads_as_it_was_written(page, name):
    assert faults(page, name) == []


def test_a_handout_reads_as_it_was_written(page, folder):
    (folder / "roster.csv").write_text("name,id\nStudent One,1\n")
    options = ["--roster", str(folder / "roster.csv"), "--out", str(folder / "class")]
    assert main(["assign", "3", *options, "--practice-data"]) == 0
    (handout,) = (folder / "class").rglob("*.ipynb")
    handout.copy(folder / "my-work" / "handout.ipynb")
    assert faults(page, "handout.ipynb") == []


def test_each_kind_of_fault_is_noticed(page, folder):
    texts = [r"Missing by \$5,000 is a disaster on a \$10,000 car", r"$\frac{1}$", r"$\alpah$"]
    texts += [r"$x + 1", r"<span>\$</span>5, <span>\$</span>6, `$7` and $x$ are all fine."]
    failed = new_output("error", ename="NameError", evalue="x", traceback=["NameError: x"])
    cells = [*map(new_markdown_cell, texts), new_code_cell("x", outputs=[failed])]
    nbformat.write(new_notebook(cells=cells), folder / "my-work" / "faulty.ipynb")
    assert faults(page, "faulty.ipynb", patience=3) == [
        ("prose set as maths", texts[0]),
        *[("a formula does not render", text) for text in texts[1:4]],
        ("an error line", "x"),
    ]


def test_run_all_a_wrong_answer_a_hint_a_right_answer_a_slider_and_another_day(page, folder):
    lesson = Lesson.open(page, "07_measuring_error.ipynb")
    lesson.command("notebook:clear-all-cell-outputs")
    lesson.command("notebook:run-all-cells")
    code = [cell for cell in lesson.cells() if cell["cell_type"] == "code"]
    assert all(cell["execution_count"] for cell in code)
    assert not [o for cell in code for o in cell["outputs"] if o["output_type"] == "error"]

    start = "def log_rmse(a, b):\n    return np.mean((np.log1p(a) - np.log1p(b)) ** 2)"
    assert "no square root" in lesson.answer("07-metric", start)
    hint = lesson.active.get_by_text("subtract to get the residuals")
    expect(hint).to_be_hidden()
    lesson.active.get_by_text("Hint 1").click()
    expect(hint).to_be_visible()
    assert lesson.answer("07-metric", start + " ** 0.5").startswith("✓ Correct")

    lesson.select("sliders.outlier")
    image = lesson.active.locator(".jp-RenderedImage img")
    before = image.get_attribute("src")
    lesson.active.locator(".noUi-handle").press("ArrowRight")
    expect(image).not_to_have_attribute("src", before, timeout=30_000)
    lesson.command("docmanager:save")
    assert "solved: 07-metric" in "\n".join(report(folder / "my-work"))

    lesson.command("notebook:shutdown-kernel")
    page.evaluate(f"{PANEL}.dispose()")
    lesson = Lesson.open(page, "07_measuring_error.ipynb")
    lesson.select("sliders.outlier")
    expect(lesson.active.locator(".jp-OutputArea")).to_contain_text("Run this cell")
    expect(image).to_be_visible()
    expect(page.get_by_text("Error displaying widget")).to_have_count(0)
