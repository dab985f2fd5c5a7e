"""The lessons as documents: pairs in sync, prose that matches outputs, and published figures."""

import ast
import re
from collections import Counter
from itertools import pairwise

import jupytext
import nbformat
import pytest

from coursekit.checking.records import exercises
from coursekit.commands.copies import lessons

LESSONS = {path.name[:2]: path for path in lessons()}
every_lesson = pytest.mark.parametrize("number", LESSONS)
NUMBER = r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?"


def cells(number, kind):
    return [c for c in nbformat.read(LESSONS[number], 4).cells if c.cell_type == kind]


def tags(cell):
    return set(cell.metadata.get("tags", []))


def printed(number):
    """Return the text of a lesson's compared outputs, without feedback or displayed source."""
    return "\n".join(
        output.get("text") or output["data"]["text/plain"]
        for cell in cells(number, "code")
        for output in cell.outputs
        if tags(cell) <= {"lab", "hide-input", "hide-output"}
        and "text/markdown" not in output.get("data", {})
    )


def unsupported(prose, evidence):
    """Return the numbers in the prose that no number in the evidence rounds to."""
    prose = re.sub(r"(?s)\$\$.*?\$\$|(?<!\\)\$.*?(?<!\\)\$|`.*?`|\[[^\]]*\]\(.*?\)", " ", prose)
    lesson = "|".join(LESSONS)
    prose = re.sub(rf"(?i)(lessons?\s+|# |\(|to\s+|and\s+)(?:{lesson})\b(?![.,]\d|%)", " ", prose)
    known = [float(n.replace(",", "")) for n in re.findall(NUMBER, evidence.replace("_", ""))]
    missing = []
    for text, percent in re.findall(f"({NUMBER})(%?)", prose):
        value = float(text.replace(",", ""))
        if not percent and re.fullmatch(r"\d|[01]\d|19\d\d|20[012]\d", text):
            continue  # A count, a lesson or a year.
        digits = len(text.partition(".")[2])
        candidates = known + [100 * k for k in known if percent]
        if not any(abs(k - value) <= 0.5001 * 10**-digits for k in candidates):
            missing.append(text + percent)
    return missing


def test_the_lessons_are_numbered_without_a_gap_and_all_paired():
    assert [path.name[:2] for path in lessons()] == [f"{n:02}" for n in range(len(LESSONS))]
    assert sorted(LESSONS["00"].parent.glob("*.py")) == [p.with_suffix(".py") for p in lessons()]


@every_lesson
def test_the_pair_is_in_sync(number):
    def content(path):
        keys = ("tags", "alt", "given", "slideshow")
        found = jupytext.read(path).cells
        return [(c.cell_type, c.source, [c.metadata.get(key) for key in keys]) for c in found]

    assert content(LESSONS[number]) == content(LESSONS[number].with_suffix(".py")), (
        "Run `workbook refresh`."
    )


@every_lesson
def test_every_cell_was_executed_in_order_on_real_data(number):
    code = cells(number, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not [o for cell in code for o in cell.outputs if o.output_type == "error"]
    assert not re.search("PRACTICE DATA|Warning|ipykernel_", printed(number))


@every_lesson
def test_outputs_are_ignored_only_for_a_stated_reason(number):
    for cell in cells(number, "code"):
        assert "NBVAL" not in cell.source
        if any(tag.startswith("nbval") for tag in tags(cell)):
            assert cell.source.startswith("# This output is not compared in tests: ")


@every_lesson
def test_numbers_in_the_prose_come_from_the_cells(number):
    """A number must be printed, be a setting in the code, or be declared as `given` by its cell."""
    evidence = printed(number) + "\n".join(cell.source for cell in cells(number, "code"))
    missing = [
        text
        for cell in cells(number, "markdown")
        if not cell.source.startswith("### Exercise")
        for text in unsupported(
            re.sub(r"- \*\*Time.*", "", cell.source), f"{evidence} {cell.metadata.get('given')}"
        )
    ]
    assert not missing


def test_the_prose_check_notices_a_wrong_number():
    prose = (
        r"It scores 0.46, not 0.4610, on 63% of <span>\$</span>41,460 and $x = 0.77$ in lesson 07."
    )
    assert unsupported(prose, "0.4601 0.63 41,459") == ["0.4610", "41,460"]


# nbval proves that lessons reproduce their saved outputs, and this that those are the right ones.
PUBLISHED = {
    "01": ["(11914, 16)"],
    "02": ["make 48", "model 914", "tidying: 915", "engine_fuel_type 3 engine_hp 69"]
    + ["engine_cylinders 30 number_of_doors 6 market_category 3742", "row: 715", "$2,000: 1036"]
    + ["2000: 2526.0, 2001: 22768.0", "24 354"],
    "04": ["7150 2382 2382", "[2735, 6720, 5878]"],
    "05": ["12.312, or $222,347"],
    "07": ["intercept: 7.9273", "training rows: 0.7554", "validation rows: 0.7617", "power: 44"],
    "08": ["with age: 0.5172", "columns: 42 rank: 40"],
    "09": ["0.00100 intercept 7.13 RMSE 0.4608", "6.25 RMSE 0.4616", "4.73 RMSE 0.4726"],
    "10": ["test RMSE: 0.4601", "'sienna'", "predicted $41,460, listed at $35,000"],
    "11": ["(20640, 10)", "'total_bedrooms': 207", "$206,855.82", "16512 4128", "capped at 52"]
    + ["capped at 500,001 in 965 rows"],
    "12": ["63%"],
    "15": ["validation RMSE: 0.4608", "test RMSE: 0.4601"],
}


@pytest.mark.real_data("cars.csv", "housing.csv")
@pytest.mark.parametrize("number", PUBLISHED)
def test_published_figures_are_reproduced(number):
    text = " ".join(printed(number).split())
    assert [figure for figure in PUBLISHED[number] if figure not in text] == []


@every_lesson
def test_a_lesson_has_its_frame_and_working_links(number):
    prose = "\n".join(cell.source for cell in cells(number, "markdown"))
    assert re.match(rf"# {number} · .*\?\n", prose)
    assert all(part in prose for part in ["**You will learn**", "**You need**", "## Recap"])
    links = re.findall(r"\]\((?!http)(.*?)\)", prose)
    assert set(links) <= {path.name for path in lessons()}
    if following := LESSONS.get(f"{int(number) + 1:02}"):
        assert links[-1] == following.name


@every_lesson
def test_the_teaching_takes_45_minutes_at_most(number):
    opening = cells(number, "markdown")[0].source
    assert int(re.search(r"\*\*Time:\*\* about (\d+) minutes", opening)[1]) <= 45


def imported_modules(source):
    nodes = list(ast.walk(ast.parse(source)))
    plain = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    return {*plain, *(node.module for node in nodes if isinstance(node, ast.ImportFrom))}


FOLDER = LESSONS["00"].parent
SCRIPTS = sorted([*FOLDER.glob("*.py"), *FOLDER.glob("homework/*.py")])


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_lessons_and_homeworks_import_only_the_two_public_modules(script):
    code = [cell.source for cell in jupytext.read(script).cells if cell.cell_type == "code"]
    ours = {name for name in imported_modules("\n".join(code)) if name.startswith("helpers")}
    assert ours and ours <= {"helpers", "helpers.workbook"}


def bare_dollars(prose):
    """Return the dollar signs that mean money, but that JupyterLab may pair up as a formula."""
    prose = re.sub(r"(?s)```.*?```|`.*?`|<span>\\\$</span>|\$\$.*?\$\$", " ", prose)
    prose = re.sub(r"(?<!\\)\$(?!\s)(?:\\.|[^$\\])+(?<!\s)\$(?!\d)", " ", prose)
    return re.findall(r"\\?\$\S*|&#36;|&dollar;", prose)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_money_is_written_so_that_it_cannot_start_a_formula(script):
    text = [cell.source for cell in jupytext.read(script).cells if cell.cell_type == "markdown"]
    assert [found for prose in text for found in bare_dollars(prose)] == [], (
        r"Write an amount as <span>\$</span>5,000."
    )


def test_the_money_check_tells_amounts_from_formulas():
    assert bare_dollars(r"Missing by \$5,000 on a $10 or $20 car") == [r"\$5,000", "$10", "$20"]
    assert bare_dollars(r"<span>\$</span>5, `$12`, $2x$, $\$5 + y$ and $$ 3 $$") == []


def exercise_names(found):
    return [name for cell in found for name in re.findall(r'(?m)^check\("(.*?)"', cell.source)]


@pytest.mark.parametrize("number", [number for number in LESSONS if number >= "02"])
def test_a_lesson_closes_with_a_lab(number):
    everything = nbformat.read(LESSONS[number], 4).cells
    lab = [cell for cell in everything if "lab" in tags(cell)]
    assert lab and lab[0].source.startswith("## Lab: ")
    start = everything.index(lab[0])
    assert everything[start : start + len(lab)] == lab, "Every cell of a lab has the tag."
    steps = exercise_names(lab)
    assert 2 <= len(steps) <= 4 and all(name.startswith(f"{number}-lab-") for name in steps)
    assert exercise_names(everything)[-len(steps) :] == steps


@pytest.mark.parametrize("number", [number for number in LESSONS if number >= "03"])
def test_a_lesson_opens_with_a_recall_question(number):
    assert exercise_names(cells(number, "code"))[0] == f"{number}-recall"


def test_neither_a_letter_nor_the_longest_option_is_a_good_guess():
    records, right, longest = exercises(), Counter(), 0
    for lesson in LESSONS.values():
        for text, stub in pairwise(nbformat.read(lesson, 4).cells):
            options = dict(re.findall(r"(?m)^- \*\*([a-e])\.\*\* (.*(?:\n  .*)*)", text.source))
            if options:
                letter = records[exercise_names([stub])[0]].solution()
                right[letter] += 1
                longest += len(options[letter]) == max(map(len, options.values()))
    assert right.total() >= 30
    assert max(longest, *right.values()) <= 0.4 * right.total(), (longest, right)


def assigned(source):
    """Return the names that code defines for later cells, leaving out loop variables."""
    names, nodes = set(), ast.parse(source).body
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.FunctionDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            targets = [n for target in node.targets for n in ast.walk(target)]
            names |= {n.id for n in targets if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
        else:
            nodes += getattr(node, "body", [])
    return names - {"_"}


@pytest.mark.parametrize("number", [number for number in LESSONS if number <= "12"])
def test_a_housing_lab_overwrites_nothing_of_its_lesson(number):
    """Otherwise a lesson's cell, run again after the lab, would quietly use the wrong table."""
    code = cells(number, "code")
    lab = assigned("\n".join(cell.source for cell in code if "lab" in tags(cell)))
    assert (
        lab & assigned("\n".join(cell.source for cell in code if "lab" not in tags(cell))) == set()
    )


def test_every_figure_has_alt_text():
    figures = [
        cell
        for number in LESSONS
        for cell in cells(number, "code")
        if any("image/png" in output.get("data", {}) for output in cell.outputs)
    ]
    assert len(figures) >= 50
    assert [cell.source for cell in figures if not cell.metadata.get("alt")] == []
