"""`workbook slides`: a lesson's headings, figures, formulas and questions, as one HTML file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from latex2mathml.converter import convert
from nbconvert import TemplateExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from anytable.reading.writing import replacing


class _Renderer(IPythonRenderer):
    """Sets formulas as MathML, which browsers draw with no script, and links as plain text."""

    def block_math(self, body: str) -> str:
        return convert(body, display="block")

    def inline_math(self, body: str) -> str:
        return convert(body)

    def link(self, text: str, *_: Any, **__: Any) -> str:
        return text


def _html(markdown: str) -> str:
    return MarkdownWithMath(_Renderer(escape=False, exclude_anchor_links=True)).render(markdown)


def _slide(text: str, heading: str = "", figure: str = "") -> NotebookNode:
    return new_markdown_cell(text, metadata={"heading": heading, "figure": figure})


def _formulas(text: str) -> Iterator[str]:
    """Yield each displayed formula, with the paragraph before it and the rest of its sentence."""
    parts = re.split(r"(?s)(\$\$.*?\$\$)", text)
    for before, formula, after in zip(parts[::2], parts[1::2], parts[2::2], strict=False):
        lead = before.strip().split("\n\n")[-1]
        rest = re.split(r"\n\n|(?<=[.?])\s+(?=[A-Z*(])", after.strip())[0]
        shown = [lead, formula, rest] if rest[:1].islower() else [lead, formula]
        yield "\n\n".join(part for part in shown if not part.startswith("#"))


def _opening(text: str) -> str:
    """Return a section's first paragraph, unless it only leads in to a formula, list or table."""
    paragraph = text.strip().partition("\n\n")[0]
    return paragraph if paragraph.endswith((".", "?")) else ""


def _sections(lesson: NotebookNode) -> Iterator[NotebookNode]:
    """Yield a lesson's cells, cut so that every heading starts one."""
    for cell in lesson.cells:
        if cell.cell_type == "markdown":
            yield from map(new_markdown_cell, re.split(r"\n+(?=#{2,3} )", cell.source))
        else:
            yield cell


def deck(lesson: NotebookNode) -> list[NotebookNode]:
    """Return a cell for each slide. No output but a figure is kept, so no solution is."""
    slides: list[NotebookNode] = []
    heading = ""
    cells = list(_sections(lesson))
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        first, _, text = cell.source.partition("\n")
        if cell.cell_type == "code":
            pictures = [
                o.data["image/png"] for o in cell.outputs if "image/png" in o.get("data", {})
            ]
            if "exercise" not in cell.metadata.get("tags", []):
                slides += [_slide(cell.metadata.get("alt", ""), heading, png) for png in pictures]
            continue
        if first.startswith("## "):
            heading = first[3:]
        if first.startswith("# "):
            aims = re.search(r"(?s)\*\*You will learn\*\*.*?(?=\n- |\Z)", text)
            slides.append(_slide(f"{first}\n\n{aims[0] if aims else ''}"))
        elif following and "exercise" in following.metadata.get("tags", []):
            stub = re.split(r"(?m)^check\(", following.source)[0].strip()
            code = "" if stub == "answer = ..." else f"\n\n```python\n{stub}\n```"
            if first.startswith("#"):
                slides.append(_slide(text + code, first.lstrip("# ")))
            else:
                slides.append(_slide(cell.source + code, heading))
        elif heading == "Recap":
            slides.append(_slide(re.split(r"(?m)^Next\b", text)[0], heading))
        else:
            if first.startswith("## "):
                slides.append(_slide(f"{first}\n\n{_opening(text)}"))
            slides += [_slide(formula, heading) for formula in _formulas(cell.source)]
    return slides


def write_slides(lesson: Path, out: Path) -> int:
    """Write a lesson's deck, from its saved figures, and return the number of slides."""
    notebook = nbformat.read(lesson, 4)
    exporter = TemplateExporter(
        template_file="slides.html", extra_template_paths=[str(Path(__file__).parent / "templates")]
    )
    exporter.register_filter("slide_text", _html)
    slides = deck(notebook)
    title = notebook.cells[0].source.partition("\n")[0].lstrip("# ")
    page, _ = exporter.from_notebook_node(new_notebook(cells=slides), {"title": title})
    with replacing(out) as draft:
        draft.write_text(page, encoding="utf-8")
    return len(slides)
