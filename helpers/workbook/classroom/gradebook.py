"""`grades.csv`: a row for each student, in which whatever the teacher typed survives a regrade."""

import csv
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.tables.grid import open_file
from helpers.tables.writing import write_table
from helpers.workbook.classroom.homework import Homework
from helpers.workbook.classroom.key import Key, Student
from helpers.workbook.classroom.marking import Mark
from helpers.workbook.classroom.roster import MAX_STUDENTS
from helpers.workbook.classroom.submissions import Submission

FILE, BACKUP = "grades.csv", "grades.previous.csv"
COMPUTED = ["student", "id", "email", "status", "total", "out of", "notes", "handout", "code"]
Entries = dict[str, str]


@dataclass
class Grade:
    """One student's row.

    Attributes:
        marks: The outcome of each question with code.
        entered: The teacher's points for written answers, and any ``adjustment``.
        typed: The teacher's ``comment``, and the cells of any columns that they added.
        notes: What the teacher should look into.
    """

    student: Student
    submission: Submission
    marks: dict[str, Mark]
    entered: dict[str, float]
    typed: Entries
    notes: list[str] = field(default_factory=list)

    @property
    def automatic(self) -> float:
        return round(sum(mark.points for mark in self.marks.values()), 2)

    @property
    def total(self) -> float:
        return round(self.automatic + sum(self.entered.values()), 2)

    @property
    def unmarked(self) -> list[str]:
        """The written questions that have an answer but no mark."""
        written = self.submission.written
        return [name for name in written if written[name] and name not in self.entered]


def read_sheets(folder: Path, key: Key, homework: Homework) -> dict[str, Entries]:
    """Return each student's filled cells by code, from the gradebook as the teacher saved it.

    A spreadsheet may have saved it under another ending. The newest file's cells come last.
    """
    ours = {
        name.casefold(): name for name in [*COMPUTED, *homework.points, "adjustment", "comment"]
    }
    saved = [(folder / FILE).with_suffix(ending) for ending in (".csv", ".xlsx", ".xls", ".ods")]
    rows: dict[str, Entries] = {student.code: {} for student in key.students}
    for path in sorted(filter(Path.exists, saved), key=lambda path: path.stat().st_mtime):
        seen = set()
        for row in _rows(path, ours):
            code = str(row.get("code", "")).strip().lower()
            if code in seen:
                raise ValueError(f"{path} has two rows with the code {code}. Keep one of them.")
            if code in rows:
                seen.add(code)
                rows[code] |= {name: _typed(cell) for name, cell in row.items() if cell != ""}
            elif any(row.get(name, "") != "" for name in homework.written) and row.get("handout"):
                raise ValueError(f"In {path}, the code of {row['handout']} is not in the key.")
    return rows


def _rows(path: Path, ours: Mapping[str, str]) -> list[dict[str, Any]]:
    """Return every row under the header. `read_table` could take a student called Max for a sum."""
    try:
        rows = open_file(path, None, None, None, 10 * MAX_STUDENTS).rows
    except (ValueError, csv.Error) as error:
        raise ValueError(f"Cannot read {path}: {error}") from None
    for i, row in enumerate(rows):
        header = [ours.get(name.casefold(), name) for name in map(_typed, row)]
        if "code" in header:
            header = [name or f"column {j + 1}" for j, name in enumerate(header)]
            if repeated := [name for name in header if header.count(name) > 1]:
                raise ValueError(f"{path} has two columns called {repeated[0]}. Rename one.")
            return [dict(zip(header, cells, strict=False)) for cells in rows[i + 1 :]]
    raise ValueError(
        f"{path} has lost its code column, which says whose each row is. Put it back "
        f"({BACKUP} may have it), or move the file away to start again."
    )


def _typed(cell: Any) -> str:
    """Return a cell's text, without the apostrophe that kept it from being a formula."""
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell).strip()
    return re.sub(r"^'(?=\s*[-+=@])", "", text)


def as_points(text: str) -> float | None:
    """Return the number in a cell, which may have a decimal comma, if that is all it holds."""
    number = text.replace(",", ".").replace("−", "-")
    return float(number) if re.fullmatch(r"[-+]?(\d{1,6}\.?\d*|\.\d+)", number) else None


def teachers_part(
    row: Entries, student: Student, homework: Homework
) -> tuple[dict[str, float], Entries]:
    """Split what the teacher typed in a row into points and text, and refuse impossible points."""
    most = sum(homework.points.values())
    limits = {name: (0.0, question.points) for name, question in homework.written.items()}
    limits["adjustment"] = (-most, most)
    entered = {}
    for name, (low, high) in limits.items():
        if name in row:
            points = as_points(row[name])
            if points is None or not low <= points <= high:
                raise ValueError(
                    f"In the gradebook, {name} for {student.folder} is {row[name]!r}. Give a "
                    f"number from {low:g} to {high:g}, or leave it empty. Nothing was changed."
                )
            entered[name] = points
    ours = {*COMPUTED, *homework.points, *limits}
    return entered, {name: text for name, text in row.items() if name not in ours}


def write_gradebook(folder: Path, grades: Mapping[str, Grade], homework: Homework) -> None:
    """Write the gradebook, and keep the one that it replaces."""
    added = dict.fromkeys(["comment", *(name for grade in grades.values() for name in grade.typed)])
    rows = []
    for grade in grades.values():
        person = grade.student.person
        points = {name: mark.points for name, mark in grade.marks.items()} | grade.entered
        rows.append(
            {"student": person.label, "id": person.id, "email": person.email}
            | {"status": grade.submission.status}
            | {n: f"{points[n]:g}" if n in points else "" for n in [*homework.points, "adjustment"]}
            | {"total": f"{grade.total:g}", "out of": f"{sum(homework.points.values()):g}"}
            | {name: grade.typed.get(name, "") for name in added}
            | {"notes": " ".join(grade.notes)}
            | {"handout": grade.student.folder, "code": grade.student.code}
        )
    if (folder / FILE).exists():
        shutil.copyfile(folder / FILE, folder / BACKUP)
    write_table(pd.DataFrame(rows), folder / FILE)
