"""Read saved notebooks without running them, and tell a lesson's cells from the learner's.

A lesson cell's id is a hash of its text. So a copy shows by itself which of its cells are as we
wrote them, whichever version of the lesson it came from.
"""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from coursekit.checking.passes import digest

Notebook = dict[str, Any]
Cell = dict[str, Any]

OLD_VERSIONS = "old-versions"
RELEASED_CELLS = Path(__file__).with_name("released_cells.json")  # Written by .ci/release.py.


def notebooks_in(folder: Path) -> list[Path]:
    """Return the notebooks in a folder and below it, without hidden ones and old versions."""
    return sorted(
        path
        for path in folder.rglob("*.ipynb")
        if not any(
            part.startswith(".") or part == OLD_VERSIONS for part in path.relative_to(folder).parts
        )
    )


def parse(content: bytes) -> Notebook:
    """Return a notebook with each cell's source as one text, or raise ValueError."""
    try:
        notebook = json.loads(content)
        notebook["metadata"] = dict(notebook.get("metadata", {}))
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
            cell["metadata"] = dict(cell.get("metadata", {}))
            cell["cell_type"] = str(cell["cell_type"])
            verdicts(cell)
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise ValueError("it is damaged") from None
    return notebook


def version(notebook: Notebook) -> str | None:
    """Return the version of the lesson's text that a copy was stamped with."""
    stamp = notebook["metadata"].get("workbook")
    return stamp.get("version") if isinstance(stamp, dict) else None


def verdicts(cell: Cell) -> list[tuple[str, str]]:
    """Return the exercise and status of each piece of feedback saved with a cell."""
    found = [output.get("metadata", {}).get("workbook") for output in cell.get("outputs", [])]
    return [(str(one["exercise"]), str(one["status"])) for one in found if one]


def checked_in(cell: Cell) -> list[str]:
    """Return the exercises that a cell checks."""
    calls = re.findall(r"""\bcheck\(\s*["']([\w-]+)["']""", cell["source"])
    return calls if cell["cell_type"] == "code" else []


def text_ids(cells: list[Cell]) -> list[str]:
    """Return the ids that these cells would have in a lesson."""
    seen: Counter[str] = Counter()
    ids = []
    for cell in cells:
        text = digest(cell["source"])
        seen[text] += 1
        ids.append(digest(f"{seen[text]}{cell['source']}")[:10])
    return ids


def own_ids(cells: list[Cell]) -> list[str]:
    return [str(cell.get("id")) for cell in cells]


@cache
def released_ids() -> dict[str, list[str]]:
    """Return the ids of each lesson's released cells, for copies whose editor replaced them."""
    listed = json.loads(RELEASED_CELLS.read_bytes())
    return {name: ids.split() for name, ids in listed.items()}


def lesson_ids(name: str, lesson: Notebook) -> set[str]:
    """Return the ids of a lesson's cells, now and as released."""
    return {*own_ids(lesson["cells"]), *released_ids().get(name, [])}
