"""Find the words that a student typed in a notebook, and the question that they answer.

A cell is known by its id, which editing leaves alone, or else by the lines that it still shares
with the handout. Whatever is under no written question is kept too, so that no word is lost.
"""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from coursekit.commands.saved import Cell, own_ids

PLACEHOLDER = "*Write your answer here.*"
ELSEWHERE = "elsewhere"  # No question has this name, since it has no dash.
STAMP = "handout_cell"  # Metadata that repeats the id, since cutting and pasting gives a new one.
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
INLINE_PICTURE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")
TELLING = 16  # A line of this many characters is not typed again by chance.


class Given(NamedTuple):
    """A cell as it was handed out.

    Its ``question`` is the written one that it asks or holds the answer to, ELSEWHERE once those
    are over, and empty before them.
    """

    id: str
    cell_type: str
    source: str
    question: str


@dataclass
class Answer:
    """What a student wrote, in Markdown, and their pictures as ``data:`` addresses."""

    text: str = ""
    pictures: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.text or self.pictures)


def find_answers(cells: list[Cell], given: Sequence[Given]) -> dict[str, Answer]:
    """Return the answer to each written question that can be located, and any text ELSEWHERE."""
    uses = Counter(line for cell in given for line in _lines(cell.source))
    by_line = {
        line: cell
        for cell in given
        for line in _lines(cell.source)
        if uses[line] == 1
        and line != PLACEHOLDER
        and (len(line) >= TELLING or line.startswith("#"))
    }
    origins = list(_origins(cells, given, by_line))
    still_asked = {cell.question for cell in origins if cell and cell.source != PLACEHOLDER}
    answers: dict[str, Answer] = defaultdict(Answer)
    question = ""
    for cell, origin in zip(cells, origins, strict=True):
        source, is_code = cell["source"].replace(PLACEHOLDER, ""), cell["cell_type"] == "code"
        if origin and origin.source == PLACEHOLDER and origin.question in still_asked:
            # One question's answer cell, moved under another question, may be meant for either.
            is_astray = question not in ("", ELSEWHERE, origin.question)
            question = ELSEWHERE if is_astray else origin.question
        elif origin:
            question = origin.question
        if is_code and not question and (not origin or origin.cell_type == "code"):
            continue  # This is work on a question with code.
        asked = Counter(_lines(origin.source) if origin else [])
        for line in source.splitlines():
            # A cell that was merged with the next holds that one's heading, and then its lines.
            if (merged := by_line.get(line.strip())) and merged is not origin and line[0] == "#":
                origin, question = merged, merged.question
                asked.update(_lines(merged.source))
            answer = answers[question or ELSEWHERE]
            if asked[line.strip()] > 0:
                asked[line.strip()] -= 1
            else:
                answer.pictures += INLINE_PICTURE.findall(line)
                answer.text += "    " * is_code + INLINE_PICTURE.sub("", line) + "\n"
        answer = answers[question or ELSEWHERE]
        printed = (o["text"] for o in cell.get("outputs", []) if o.get("name") == "stdout")
        answer.text += textwrap.indent("".join(map("".join, printed)), "    ") + "\n"
        answer.pictures += _pictures(cell)
    for answer in answers.values():
        answer.text = re.sub(r"\n\s*\n", "\n\n", f"\n{answer.text}").lstrip("\n").rstrip()
    return dict(answers)


def _origins(
    cells: list[Cell], given: Sequence[Given], by_line: dict[str, Given]
) -> Iterator[Given | None]:
    """Yield the handout's cell that each cell was. A copy has the stamp too, but is a new cell."""
    unclaimed, ids = {cell.id: cell for cell in given}, own_ids(cells)
    for cell, own in zip(cells, ids, strict=True):
        stamp = str(cell["metadata"].get(STAMP, own))
        stamped = unclaimed.pop(stamp, None) if stamp == own or stamp not in ids else None
        shared = (by_line[line] for line in _lines(cell["source"]) if line in by_line)
        yield stamped or next(shared, None)


def _lines(source: str) -> list[str]:
    return [line.strip() for line in source.splitlines() if line.strip()]


def _pictures(cell: Cell) -> Iterator[str]:
    """Yield the pictures that were pasted into a cell, or that it drew."""
    drawn = [output.get("data", {}) for output in cell.get("outputs", [])]
    for forms in [*(cell.get("attachments") or {}).values(), *drawn]:
        if kind := next((kind for kind in PICTURES if kind in forms), None):
            yield f"data:{kind};base64,{''.join(forms[kind])}"
