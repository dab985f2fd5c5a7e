"""What the website adds to the notebooks and to the manual."""

import html
import re
from pathlib import Path

import addresses
import nbformat
from nbformat.v4 import new_markdown_cell

AUTHORS_COMMENT = re.compile(r"^# This output is not compared in tests.*\n(#.*\n)*", re.MULTILINE)
SLIDERS = "Run this cell in the notebook to move the figure with sliders"
EXERCISE = "In the notebook, this cell checks your own answer and tells you what went wrong."
# A lesson sets a term in bold where it defines it. Its other bold text is a sentence or a label.
TERM = re.compile(r"\*\*(?!You )(\w[\w²'–-]*(?:\s[\w'-]+){0,3})\*\*")
LESSON_NUMBER = re.compile(r"(?<![\w.:])\d\d(?![\w:%]|[.,]\d)")
MENTION = re.compile(r"\b[Ll]essons? \d\d\b(?:(?:,| and| or| to) \d\d\b)*")


def _download(text: str, path: str) -> str:
    return f'<a href="{path}" download>{text}</a>'


def how_to_run(root: str, notebook: str, this: str) -> str:
    """Return the box under a page's title. ``root`` leads from the page to the top of the site."""
    course = _download("Download the whole course", f"{root}downloads/{addresses.COURSE_ZIP}")
    one = _download(f"download {this}", f"{root}downloads/{notebook}")
    parts = [
        f"{course}, unpack it, and run `python run.py workbook` in its folder. "
        "That needs [Python](https://www.python.org/downloads/), and fetches 3.15 if need be. "
        f"Or {one}, and see the [other ways to run it]({root}docs/running.md)."
    ]
    if hosted := addresses.hosted(notebook):
        links = ", ".join(f"[{service}]({address})" for service, address in hosted.items())
        parts.append(f"With nothing to install: {links}.")
    if address := addresses.repository():
        parts[0] += f" The source is in [the repository]({address})."
    return "````{admonition} Run it yourself\n:class: tip\n\n" + "\n\n".join(parts) + "\n````"


def home_page(readme: str, first_lesson: str) -> str:
    """Put the box after the README's opening paragraph."""
    title, opening, rest = readme.split("\n\n", 2)
    return "\n\n".join([title, opening, how_to_run("", first_lesson, "the first lesson"), rest])


def _remark(text: str) -> str:
    return f'<p class="comes-alive">{html.escape(text)}</p>'


def index_terms(text: str) -> str:
    """Give each term an index entry where it is defined, which a search then puts first."""
    paragraphs = []
    for paragraph in text.split("\n\n"):
        if not paragraph.startswith(("|", " ")):
            terms = [" ".join(term.split()) for term in TERM.findall(paragraph)]
            paragraphs += [f"```{{index}} ! single: {term}\n```" for term in terms]
        paragraphs.append(paragraph)
    return "\n\n".join(paragraphs)


def notebook_page(path: Path, name: str) -> nbformat.NotebookNode:
    """Return a notebook as it is shown on the website. ``name`` is its path in notebooks/."""
    notebook = nbformat.read(path, 4)
    notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.cell_type != "code":
            if not name.startswith("homework/") and "lab" not in cell.metadata.get("tags", []):
                cell.source = index_terms(cell.source)
            continue
        cell.source = AUTHORS_COMMENT.sub("", cell.source)
        # These two are for the slides. The website would take them to mean "fold this away".
        cell.metadata["tags"] = sorted(
            {*cell.metadata.get("tags", [])} - {"hide-input", "hide-output"}
        )
        if alt := cell.metadata.get("alt"):
            cell.metadata["mystnb"] = {"image": {"alt": alt}}
        for output in cell.outputs:
            if (text := output.get("data", {}).get("text/plain", "")).startswith(SLIDERS):
                output.data = {"text/html": _remark(f"This is a still picture. {text}.")}
        if "exercise" in cell.metadata["tags"]:
            cells.append(new_markdown_cell(_remark(EXERCISE)))
        if name.startswith("homework/") and "workbook-feedback" in str(cell.outputs):
            cell.outputs = []  # They hold the solution, and a teacher may have set this homework.
    box = how_to_run("../" * (name.count("/") + 1), name, "just this notebook")
    notebook.cells = [cells[0], new_markdown_cell(box), *cells[1:]]
    return notebook


def link_lessons(page: str, lessons: dict[str, str]) -> str:
    """In a page's tables, link each number in a column of lessons or after the word "lesson"."""

    def link(text: str) -> str:
        return LESSON_NUMBER.sub(
            lambda found: f"[{found[0]}]({lessons[found[0]]})" if found[0] in lessons else found[0],
            text,
        )

    lines = []
    columns: list[bool] = []
    for line in page.split("\n"):
        if not line.startswith("|"):
            lines.append(line)
            columns = []
            continue
        cells = re.split(r"(?<!\\)\|", line)
        is_heading = not columns
        if is_heading:
            columns = [cell.strip() in ("Lesson", "Lessons") for cell in cells]
        for i, (cell, of_lessons) in enumerate(zip(cells, columns, strict=False)):
            if "](" in cell:
                continue
            if of_lessons or (is_heading and columns[1] and cell.strip().isdigit()):
                cells[i] = link(cell)
            else:
                cells[i] = MENTION.sub(lambda mention: link(mention[0]), cell)
        lines.append("|".join(cells))
    return "\n".join(lines)
