"""The built website, read in Chromium on a laptop and a phone, in light and dark."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from coursekit.commands import copies
from tests.support import ROOT
from tests.support.browser import CHROMIUM, chromium

pytest.importorskip("myst_nb", reason="the website needs `python run.py --group docs pytest`")

NOTEBOOKS = [path.relative_to(ROOT / "notebooks") for path in copies.originals()]

# Each piece of text in the exercises' boxes, with its WCAG contrast against what lies behind it.
CONTRASTS = """() => {
  const pen = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const paint = (colour) => { pen.fillStyle = colour; pen.fillRect(0, 0, 1, 1) };
  const linear = (c) => c <= 10 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4;
  const light = () => {
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const paintBehind = (node) => {
    node.parentElement ? paintBehind(node.parentElement) : paint("white");
    paint(getComputedStyle(node).backgroundColor);
  };
  document.querySelectorAll("details").forEach((fold) => fold.open = true);
  return [...document.querySelectorAll(".workbook-feedback *, .comes-alive")].map((node) => {
    paintBehind(node);
    const behind = light();
    paint(getComputedStyle(node).color);
    return [node.tagName, Math.max(behind / light(), light() / behind)];
  });
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    address = {"GITHUB_REPOSITORY": "school/course", "GITHUB_REF_NAME": "", "GITHUB_SERVER_URL": ""}
    command = [sys.executable, ROOT / "docs" / "build.py", folder]
    subprocess.check_call(command, env=os.environ | address)
    return folder


@pytest.fixture(scope="module")
def visit(site):
    """Open a page once its formulas are set. No page may ask for anything outside the site."""
    if not CHROMIUM:
        pytest.skip("no Chromium or Chrome was found on PATH")
    outside = []

    def open_page(name, width, scheme="light"):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.goto((site / name).as_uri())
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        assert outside == []
        return page

    with chromium() as browser:
        page = browser.new_page()
        page.route(re.compile("^http"), lambda r: (outside.append(r.request.url), r.abort()))
        yield open_page


@pytest.fixture
def pages(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs")
    return __import__("pages")


def read(site, name):
    return BeautifulSoup((site / name).read_bytes(), "html.parser")


def test_every_notebook_has_a_page_that_offers_it_and_says_how_to_run_it(site):
    menu = {link["href"] for link in read(site, "index.html").select(".bd-sidenav a")}
    for notebook in NOTEBOOKS:
        name = Path("notebooks", notebook).with_suffix(".html")
        page = read(site, name)
        assert name.as_posix() in menu
        course, copy = ((site / name).parent / a["href"] for a in page.select(".tip a[download]"))
        assert course.is_file() and copy.name == notebook.name
        assert "jupytext" not in json.loads(copy.read_bytes())["metadata"]
        box = page.select_one(".tip")
        assert "python run.py workbook" in box.text and "Colab" not in box.text
        assert f"school/course/main?labpath=my-work/{notebook.as_posix()}" in str(box)
        assert "Author name" not in page.text and "compared in tests" not in page.text
        for link in page.select("article a[href]:not([href^=http]):not([href^='#'])"):
            assert ((site / name).parent / unquote(link["href"].split("#")[0])).exists()


def test_exercises_and_sliders_say_that_they_come_alive(site):
    page = read(site, "notebooks/07_measuring_error.html")
    remarks = [remark.text for remark in page.select(".comes-alive")]
    assert sum("still picture" in remark for remark in remarks) == 1
    assert len(remarks) == len(page.select(".tag_exercise")) + 1 > 1


def test_a_homework_page_gives_no_solution_away(site):
    page = read(site, "notebooks/homework/h4_ridge.html")
    assert page.select(".tag_exercise") and not page.select(".workbook-feedback")


def test_the_course_download_has_what_run_py_needs_and_no_data(site):
    with ZipFile(site / "downloads" / "regression-workbook.zip") as archive:
        names = {name.removeprefix("regression-workbook/") for name in archive.namelist()}
    assert {"run.py", "pyproject.toml", "requirements.lock", "helpers/__init__.py"} <= names
    assert {f"notebooks/{notebook.as_posix()}" for notebook in NOTEBOOKS} <= names
    strays = [name for name in names if name.endswith((".csv", ".pyc"))]
    assert [name for name in strays if not name.startswith("tests/fixtures/")] == []


@pytest.mark.parametrize("server", ["", "https://git.example.edu"])
def test_links_are_left_out_where_they_could_not_work(server, pages, monkeypatch):
    monkeypatch.setenv("GITHUB_SERVER_URL", server)
    monkeypatch.setenv("GITHUB_REPOSITORY", "school/course" if server else "")
    links = re.findall(
        r"https://(?!www.python.org)[^)]+", pages.how_to_run("", "00_start_here.ipynb", "it")
    )
    assert links == ([f"{server}/school/course"] if server else [])


def test_only_lesson_numbers_are_linked_in_tables(pages):
    table = "| Time | Lessons | Minutes |\n|---|---|---|\n| 10:10 | 09 to 10 | 10, see lesson 09 |"
    linked = pages.link_lessons(table, {"09": "a", "10": "b"})
    assert linked.endswith("| 10:10 | [09](a) to [10](b) | 10, see lesson [09](a) |")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_an_opened_exercise_can_be_read(scheme, visit):
    page = visit("notebooks/07_measuring_error.html", 1300, scheme)
    assert page.get_attribute("html", "data-theme") == scheme
    contrasts = page.evaluate(CONTRASTS)
    assert {"PRE", "CODE", "SUMMARY", "P"} <= {tag for tag, _ in contrasts}
    assert [(tag, ratio) for tag, ratio in contrasts if ratio < 4.5] == []


def test_a_formula_says_so_when_it_is_cut_off(visit):
    page = visit("notebooks/06_normal_equation.html", 390)
    page.locator("div.math + .scroll-hint").first.wait_for()
    page.set_viewport_size({"width": 1300, "height": 800})
    page.locator("div.math + .scroll-hint").first.wait_for(state="detached")


def test_code_is_whole_on_a_laptop_and_says_when_it_is_not_on_a_phone(visit):
    hidden = "boxes => boxes.filter((box) => box.scrollWidth > box.clientWidth + 4).length"
    page = visit("notebooks/20_uncertainty.html", 1300)
    assert page.locator(".cell_input pre").evaluate_all(hidden) == 0
    page.set_viewport_size({"width": 390, "height": 800})
    page.locator(".cell_input .scroll-hint").first.wait_for()
    assert page.locator(".cell_input pre:not(.cut-off)").evaluate_all(hidden) == 0


@pytest.mark.parametrize(
    ("term", "lesson"), [("p-value", "20"), ("R-squared", "07"), ("R²", "07"), ("leverage", "21")]
)
def test_a_search_leads_first_to_the_lesson_that_teaches_the_term(term, lesson, visit):
    page = visit("search.html", 1300)
    page.goto(f"{page.url}?q={term}")
    assert (
        page.locator("ul.search li a").first.get_attribute("href").startswith(f"notebooks/{lesson}")
    )


def test_a_figure_can_be_enlarged_on_a_phone(visit):
    page = visit("notebooks/03_log_target.html", 390)
    page.locator(".cell_output img").first.click()
    assert page.locator("dialog[open] img").bounding_box()["width"] >= 720
    page.get_by_role("button", name="Close", exact=True).click()
    page.locator("dialog.enlarged").wait_for(state="detached")


def test_the_contents_close_after_a_choice_on_a_phone(visit):
    page = visit("notebooks/03_log_target.html", 390)
    page.locator(".secondary-toggle:visible").click()
    choice = page.get_by_role("link", name="Errors become ratios")
    choice.click()
    page.locator("#errors-become-ratios h2").click(trial=True, timeout=10_000)  # Nothing covers it.
    assert page.locator("dialog[open]").count() == 0


def test_code_that_the_slides_leave_out_is_not_folded_away(site):
    assert not read(site, "notebooks/03_log_target.html").select("details.hide")


def test_every_page_sets_its_formulas_and_fits_a_phone(site, visit):
    for path in [site / "index.html", *site.glob("docs/*.html"), *site.glob("notebooks/**/*.html")]:
        page = visit(path, 390)
        assert page.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0, path.name
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name
