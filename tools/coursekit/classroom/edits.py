"""Find what a teacher has typed into the gradebook, by comparing it with what grading wrote.

Each row says which run of `grade` wrote it. So a window that was left open through a regrade and
saved afterwards undoes nothing: only the cells that differ from that run's are edits.
"""

import csv
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from anytable.reading.grid import open_file
from coursekit.classroom.key import read_versioned
from coursekit.classroom.roster import MAX_STUDENTS
from helpers.method.notes import collect_remarks

FILE, BACKUP, MEMORY = "grades.csv", "grades.previous.csv", "grades.json"
LABELS = ["student", "id", "email", "out of", "notices", "handout"]  # Grading rewrites these.
CHOICE = "counted file"  # Where the teacher settles a dispute.
OURS = [*LABELS, "status", "adjustment", "total", "comment", CHOICE, "code", "run"]
Entries = dict[str, str]
Sheet = dict[str, Entries]  # Rows by their students' codes.


@dataclass
class Memory:
    """What grading knew when it last ran. Students are named by their codes.

    Attributes:
        sheets: The gradebook of each run, as last seen in each file: ``grades.csv3`` and so on.
        run: The number of the latest run that changed it.
        typed: The teacher's own cells.
        found: The students who had handed in.
        answers: A checksum of each written answer.
        separator: The one with which the teacher's spreadsheet saves.
        decimal: The decimal mark that the teacher types.
        column: The platform's column for the totals, if the teacher has named one.
    """

    sheets: dict[str, Sheet] = field(default_factory=dict)
    run: str = ""
    typed: Sheet = field(default_factory=dict)
    found: list[str] = field(default_factory=list)
    answers: Sheet = field(default_factory=dict)
    separator: str = ","
    decimal: str = "."
    column: str = ""

    @property
    def last(self) -> Sheet:
        return self.sheets.get(FILE + self.run, {})

    @classmethod
    def load(cls, folder: Path) -> Memory:
        path = folder / MEMORY
        return read_versioned(path, _from_version_1, cls) if path.exists() else cls()


def _from_version_1(given: dict[str, dict[str, list[float]]], **rest: Any) -> Memory:
    """Version 1 listed the marks that grading had given. Any other cell was the teacher's."""
    memory = Memory(**rest)
    for code, row in memory.last.items():
        ours = [name for name, marks in given[code].items() if as_points(row[name]) in marks]
        ours += [*LABELS, "status", "total", "code"]
        memory.typed[code] = {name: cell for name, cell in row.items() if name not in ours}
    memory.found = [code for code, row in memory.last.items() if row["status"] != "missing"]
    return memory


def read_edits(
    folder: Path, memory: Memory, codes: Collection[str], questions: Collection[str]
) -> list[Entries]:
    """Add the edits in any copy of the gradebook to the memory. Return the rows of no student.

    A row, or one of our columns, that has been deleted keeps its cells.
    """
    saved = [(folder / FILE).with_suffix(ending) for ending in (".csv", ".xlsx", ".xls", ".ods")]
    added, summed = [], [*questions, "adjustment"]
    columns = [*OURS, *questions]
    for path in sorted(filter(Path.exists, saved), key=lambda path: path.stat().st_mtime):
        sheet, others, separator = _read(path, codes, columns)
        memory.separator = separator or memory.separator
        added += others if path.name == FILE else []  # The other copies are never replaced.
        for code, row in sheet.items():
            run = row.get("run", "")
            seen = memory.sheets.setdefault(path.name + run, {})
            bases = [seen, memory.sheets.get(FILE + run, {}), memory.last]
            before = next((base[code] for base in bases if code in base), {})
            row = row | {name: "" for name in before if name not in row and name not in columns}
            typed = memory.typed.setdefault(code, {})
            for name, cell in row.items():
                if name in ("code", "run") or not _differ(cell, before.get(name, "")):
                    continue
                if name == "total":
                    _require_sum(cell, before | row, summed)
                    continue
                typed[f"{name} (typed)" if name in LABELS else name] = cell
                if name in columns and "," in cell and as_points(cell) is not None:
                    memory.decimal = ","
            seen[code] = before | row
    return added


def _require_sum(total: str, row: Entries, summed: list[str]) -> None:
    """Accept a total that the teacher or a formula added up from the row. Refuse any other."""
    marks = round(sum(as_points(row.get(name, "")) or 0 for name in summed), 2)
    if total and as_points(total) not in (marks, max(marks, 0)):
        raise ValueError(
            f"In the gradebook, the total for {row.get('handout')} is {total!r}, but the marks "
            f"come to {marks:g}. Empty that cell, and put any difference under adjustment. Nothing "
            "was changed."
        )


def _differ(cell: str, written: str) -> bool:
    """Tell an edit from a spreadsheet's own doing: it respells numbers, and loses rare letters."""
    number = as_points(cell)
    if number is not None and (other := as_points(written)) is not None:
        return number != other and "e" not in cell.lower()
    return len(cell) != len(written) or any(
        a != b and (a != "?" or b.isascii()) for a, b in zip(cell, written, strict=True)
    )


def _read(
    path: Path, codes: Collection[str], columns: Collection[str]
) -> tuple[Sheet, list[Entries], str]:
    """Return a file's students, other rows and separator, with none of `read_table`'s tidying."""
    try:
        with collect_remarks():  # They suggest arguments that a command lacks.
            grid = open_file(path, None, None, None, 10 * MAX_STUDENTS)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"Cannot read {path}: {error}") from None
    lines = [list(map(_typed, cells)) for cells in grid.rows]
    header = next((line for line in lines if "code" in map(str.casefold, line)), None)
    if header is None:
        raise ValueError(
            f"{path} has lost its code column, which says whose each row is. Put it back, or "
            "move the file away to return to the marks as they were last graded."
        )
    lines.remove(header)
    header += [""] * (max(map(len, lines), default=0) - len(header))
    ours = {name.casefold(): name for name in columns}
    header = [ours.get(n.casefold(), n) or f"column {j + 1}" for j, n in enumerate(header)]
    if repeated := [name for name in header if header.count(name) > 1]:
        raise ValueError(f"{path} has two columns called {repeated[0]}. Rename one.")
    sheet, others = {}, []
    for line in lines:
        row = dict.fromkeys(header, "") | dict(zip(header, line, strict=False))
        code = row["code"].lower()
        if code in sheet:
            raise ValueError(f"{path} has two rows with the code {code}. Keep one of them.")
        if code in codes:
            sheet[code] = row
        elif row.get("handout"):
            raise ValueError(f"In {path}, the code of {row['handout']} is not in the key.")
        elif any(line):
            others.append({name: cell for name, cell in row.items() if cell})
    return sheet, others, grid.sep


def _typed(cell: Any) -> str:
    """Return a cell's text, without the apostrophe that kept it from being a formula."""
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()
    return re.sub(r"^'(?=\s*[-+=@])", "", text)


def as_points(text: str) -> float | None:
    """Return the number in a cell, which may have a decimal comma, if that is all it holds."""
    number = text.replace(",", ".").replace("−", "-")
    return float(number) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE]\+\d+)?", number) else None
