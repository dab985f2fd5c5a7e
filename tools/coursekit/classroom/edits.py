"""Find what a teacher has typed into the gradebook, by comparing it with what was there before."""

import csv
import json
import re
from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from anytable.reading.grid import open_file
from anytable.reading.writing import replacing
from coursekit.classroom.key import read_versioned
from coursekit.classroom.roster import MAX_STUDENTS

VERSION = 1
FILE, BACKUP, MEMORY = "grades.csv", "grades.previous.csv", "grades.json"
Entries = dict[str, str]


@dataclass
class Memory:
    """What grading knew when it last ran. Students are named by their codes.

    Attributes:
        sheets: The cells of the gradebook, and of each copy in another format.
        given: Every mark that grading has put in a cell. Any other there is the teacher's.
        answers: A checksum of each written answer.
        separator: The one with which the teacher's spreadsheet saves.
    """

    sheets: dict[str, dict[str, Entries]] = field(default_factory=dict)
    given: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    answers: dict[str, Entries] = field(default_factory=dict)
    separator: str = ","

    @classmethod
    def load(cls, folder: Path) -> Memory:
        path = folder / MEMORY
        return read_versioned(path, VERSION, cls) if path.exists() else cls()

    def save(self, folder: Path) -> None:
        with replacing(folder / MEMORY) as draft:
            draft.write_text(json.dumps({"version": VERSION, **asdict(self)}), encoding="utf-8")


def read_edits(
    folder: Path, memory: Memory, codes: Collection[str], columns: Collection[str]
) -> dict[str, Entries]:
    """Return each student's cells as last graded, with the edits made since in any copy.

    Only a cell that has changed is an edit, so an older copy cannot undo a newer one. A row, or
    one of our ``columns``, that has been deleted keeps its cells.
    """
    last = memory.sheets.get(FILE, {})
    rows = {code: dict(last.get(code, {})) for code in codes}
    saved = [(folder / FILE).with_suffix(ending) for ending in (".csv", ".xlsx", ".xls", ".ods")]
    for path in sorted(filter(Path.exists, saved), key=lambda path: path.stat().st_mtime):
        sheet, separator = _read(path, codes, columns)
        memory.separator = separator or memory.separator
        seen = memory.sheets.get(path.name, {})
        for code, row in sheet.items():
            # A new copy may have been saved from an old window, so its gaps erase nothing.
            before = seen.get(code, {n: c for n, c in last.get(code, {}).items() if row.get(n)})
            row = row | {name: "" for name in before if name not in row and name not in columns}
            rows[code] |= {n: c for n, c in row.items() if _differ(c, before.get(n, ""))}
        memory.sheets[path.name] = sheet
    return {code: {name: cell for name, cell in row.items() if cell} for code, row in rows.items()}


def _differ(first: str, second: str) -> bool:
    return first != second and (as_points(first) is None or as_points(first) != as_points(second))


def _read(
    path: Path, codes: Collection[str], columns: Collection[str]
) -> tuple[dict[str, Entries], str]:
    """Return a file's rows and separator. `read_table` could take a student Total for a sum."""
    try:
        grid = open_file(path, None, None, None, 10 * MAX_STUDENTS)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"Cannot read {path}: {error}") from None
    ours = {name.casefold(): name for name in columns}
    lines = (list(map(_typed, cells)) for cells in grid.rows)
    header = next((line for line in lines if "code" in map(str.casefold, line)), None)
    if header is None:
        raise ValueError(
            f"{path} has lost its code column, which says whose each row is. Put it back, or "
            "move the file away to return to the marks as they were last graded."
        )
    header = [ours.get(n.casefold(), n) or f"column {j + 1}" for j, n in enumerate(header)]
    if repeated := [name for name in header if header.count(name) > 1]:
        raise ValueError(f"{path} has two columns called {repeated[0]}. Rename one.")
    sheet = {}
    for line in lines:
        row = dict.fromkeys(header, "") | dict(zip(header, line, strict=False))
        code = row["code"].lower()
        if code in sheet:
            raise ValueError(f"{path} has two rows with the code {code}. Keep one of them.")
        if code in codes:
            sheet[code] = row
        elif row.get("handout"):
            raise ValueError(f"In {path}, the code of {row['handout']} is not in the key.")
    return sheet, grid.sep


def _typed(cell: Any) -> str:
    """Return a cell's text, without the apostrophe that kept it from being a formula."""
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()
    return re.sub(r"^'(?=\s*[-+=@])", "", text)


def as_points(text: str) -> float | None:
    """Return the number in a cell, which may have a decimal comma, if that is all it holds."""
    number = text.replace(",", ".").replace("−", "-")
    return float(number) if re.fullmatch(r"[-+]?(\d{1,6}\.?\d*|\.\d+)", number) else None
