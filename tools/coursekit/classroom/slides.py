"""`workbook slides`: the cells that a lesson's author marked for slides, as one HTML file.

The marks are Jupyter's own, in each cell's ``slideshow`` metadata. "slide" and "subslide" start a
slide, "fragment" and "-" add to it, and "notes" is for the speaker. Other cells are left out.
"""

import re
from dataclasses import dataclass, field
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from pygments.formatters import HtmlFormatter

from anytable.reading.writing import replacing
from coursekit.classroom.markup import to_html
from coursekit.commands import saved

_html = partial(to_html, trusted=True)


@dataclass
class Slide:
    """One screen. Its text, figures and notes are pieces of HTML."""

    text: list[str] = field(default_factory=list)
    figures: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    heading: str = ""


def deck(lesson: saved.Notebook) -> list[Slide]:
    """Return a lesson's slides. One with no heading of its own repeats that of its section."""
    slides: list[Slide] = []
    section = ""
    for cell in lesson["cells"]:
        kind = cell["metadata"].get("slideshow", {}).get("slide_type")
        prose = cell["source"] if cell["cell_type"] == "markdown" else ""
        if kind in ("slide", "subslide") or (kind in ("fragment", "-", "notes") and not slides):
            slides.append(Slide(heading=section))
            if prose.startswith("#"):
                heading, _, prose = prose.partition("\n")
                slides[-1].heading = heading
        if kind == "notes":
            slides[-1].notes.append(_html(prose or _fenced(cell["source"])))
        elif kind in ("slide", "subslide", "fragment", "-"):
            if cell["cell_type"] == "code":
                _add_code(slides[-1], cell)
            elif prose.strip():
                slides[-1].text.append(_html(prose))
        if cell["cell_type"] == "markdown":
            section = [section, *re.findall(r"(?m)^## .*", cell["source"])][-1]
    return slides


def _fenced(code: str) -> str:
    return f"```python\n{code}\n```"


def _add_code(slide: Slide, cell: saved.Cell) -> None:
    tags = cell["metadata"].get("tags", [])
    code, outputs = cell["source"], cell["outputs"]
    if "exercise" in tags:  # Only the stub is shown, since the feedback holds the solution.
        code, outputs = code.partition("\ncheck(")[0].strip().removeprefix("answer = ..."), []
    if code and "hide-input" not in tags:
        slide.text.append(_html(_fenced(code)))
    for output in [] if "hide-output" in tags else outputs:
        _add_output(slide, output, cell["metadata"].get("alt", ""))


def _add_output(slide: Slide, output: dict[str, Any], alt: str) -> None:
    forms = {kind: "".join(content) for kind, content in output.get("data", {}).items()}
    if "workbook" in output.get("metadata", {}):
        return
    if png := forms.get("image/png"):
        slide.figures.append(f'<img src="data:image/png;base64,{png}" alt="{escape(alt)}">')
    elif "text/html" in forms:
        slide.text.append(f'<div class="output">{forms["text/html"]}</div>')
    elif "text/markdown" in forms:
        slide.text.append(_html(forms["text/markdown"]))
    elif output["output_type"] != "display_data":  # Displayed plain text stands in for a widget.
        text = forms.get("text/plain") or "".join(output.get("text", ""))
        slide.text.append(f'<pre class="output">{escape(text.rstrip())}</pre>')


def write_slides(lesson: Path, out: Path) -> int:
    """Write a lesson's deck, from its saved outputs, and return the number of slides."""
    notebook = saved.parse(lesson.read_bytes())
    slides = deck(notebook)
    if not slides:
        raise ValueError(f"No cell of {lesson.name} is marked as a slide.")
    templates = Environment(loader=PackageLoader("coursekit.classroom"))
    page = templates.get_template("slides.html").render(
        title=slides[0].heading.lstrip("# "),
        slides=slides,
        html=_html,
        code_colours=HtmlFormatter().get_style_defs(".highlight"),
    )
    with replacing(out) as draft:
        draft.write_text(page, encoding="utf-8")
    return len(slides)
