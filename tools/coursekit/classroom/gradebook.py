"""The marks as tables: `grades.csv` for the teacher, and `upload.csv` for the platform."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from anytable.reading.writing import FORMULA
from coursekit.classroom.edits import BACKUP, CHOICE, FILE, MEMORY, OURS, Entries, Memory, as_points
from coursekit.classroom.homework import Homework
from coursekit.classroom.key import Key, Student, write_private, write_versioned
from coursekit.classroom.marking import Mark
from coursekit.classroom.submissions import DISPUTED, GRADED, Submission

UPLOAD = "upload.csv"
# How Canvas and Blackboard end the header of a column that they already have.
PLATFORM_ID = re.compile(r" \(\d+\)$|( \[Total Pts.*)? ?\|\d+$")


@dataclass
class Grade:
    """One student's row.

    Attributes:
        files: Their submission, or the disputed ones with the best first.
        marks: The outcome of each question with code.
        entered: The points that the teacher typed, by question, and any ``adjustment``.
        typed: All of the teacher's cells, as text.
        unmarked: The written questions that may have an answer, and have no mark.
        notices: What the teacher should look into.
    """

    student: Student
    files: list[Submission]
    marks: dict[str, Mark]
    entered: dict[str, float]
    typed: Entries
    unmarked: list[str]
    notices: list[str] = field(default_factory=list)

    @property
    def status(self) -> str:
        return DISPUTED if len(self.files) > 1 else self.files[0].status

    @property
    def points(self) -> dict[str, float]:
        return {name: mark.points for name, mark in self.marks.items()} | self.entered

    @property
    def automatic(self) -> float:
        return round(sum(mark.points for mark in self.marks.values()), 2)

    @property
    def total(self) -> float:
        return max(0, round(sum(self.points.values()), 2))

    @property
    def is_final(self) -> bool:
        """Whether the total may go to the platform."""
        held = self.unmarked or self.status == DISPUTED or "status" in self.typed
        # A penalty alone is no mark: it may have been typed while late work is awaited.
        is_marked = self.status == GRADED or any(p >= 0 for p in self.entered.values())
        return is_marked and not held


def entered_points(typed: Entries, student: Student, homework: Homework) -> dict[str, float]:
    """Return the points among the teacher's cells of a row, and refuse impossible ones."""
    most = sum(homework.points.values())
    limits = {name: (0.0, points) for name, points in homework.points.items()}
    entered = {}
    for name, (low, high) in (limits | {"adjustment": (-most, most)}).items():
        if name in typed:
            points = as_points(typed[name])
            if points is None or not low <= points <= high:
                raise ValueError(
                    f"In the gradebook, {name} for {student.folder} is {typed[name]!r}. Give a "
                    f"number from {low:g} to {high:g}, or leave it empty. Nothing was changed."
                )
            entered[name] = points
    return entered


def write_gradebook(
    folder: Path,
    grades: Mapping[str, Grade],
    homework: Homework,
    memory: Memory,
    added_rows: list[Entries],
) -> None:
    """Write the gradebook as the teacher's spreadsheet does, and keep the one that it replaces."""

    def number(points: float) -> str:
        return f"{points:g}".replace(".", "," if memory.separator == ";" else memory.decimal)

    ours = [*OURS, *homework.points]
    theirs = [*(grade.typed for grade in grades.values()), *added_rows]
    own = dict.fromkeys(name for row in theirs for name in row if name not in ours)
    rows = {}
    for grade in grades.values():
        person, points = grade.student.person, grade.points
        rows[grade.student.code] = (
            {"student": person.label, "id": person.id, "email": person.email}
            | {"status": grade.typed.get("status", grade.status)}
            | {n: number(points[n]) if n in points else "" for n in homework.points}
            | {"adjustment": number(points["adjustment"]) if "adjustment" in points else ""}
            | {"total": number(grade.total), "out of": number(sum(homework.points.values()))}
            | {name: grade.typed.get(name, "") for name in ["comment", *own, CHOICE]}
            | {"notices": " ".join(grade.notices)}
            | {"handout": grade.student.folder, "code": grade.student.code, "run": memory.run}
        )
    if rows != memory.last or not memory.run:
        memory.run = str(int(memory.run or 0) + 1)
        rows = {code: row | {"run": memory.run} for code, row in rows.items()}
    memory.sheets[FILE + memory.run] = rows
    write_versioned(folder / MEMORY, memory)  # First, so that it knows every run that a file names.

    if (folder / FILE).exists():
        write_private(folder / BACKUP, (folder / FILE).read_bytes())
    header = list(next(iter(rows.values())))
    lines = [[row.get(name, "") for name in header] for row in [*rows.values(), *added_rows]]
    # Without the byte order mark, Excel garbles accents.
    write_private(folder / FILE, "\ufeff" + _csv([header, *lines], delimiter=memory.separator))


def write_upload(folder: Path, grades: Mapping[str, Grade], key: Key, column: str) -> list[str]:
    """Write the roster's identifying columns and the totals. Return what to tell the teacher."""
    listed = [grade for grade in grades.values() if grade.student.person.row]
    people = [grade.student.person for grade in listed]
    header = list(people[0].row)
    keys = [h for h in header if any(h in p.ids or p.row[h] == p.email != "" for p in people)]
    if keys and not all(person.canvas_id for person in people):
        # Moodle gives a row with a blank key to the student above, so no key may have gaps.
        # Canvas wants all of its columns, and goes by an id that is never blank.
        fullest = max(keys, key=lambda h: sum(bool(person.row[h]) for person in people))
        if any(person.row[fullest] for person in people):
            listed = [grade for grade in listed if grade.student.person.row[fullest]]
        gappy = [h for h in keys if len({bool(g.student.person.row[h]) for g in listed}) > 1]
        header = [h for h in header if h not in gappy]
    existing = [h for h in key.headers if h != column and PLATFORM_ID.sub("", h) == column]
    column = existing[0] if len(existing) == 1 else column
    lines = [
        [*(g.student.person.row[h] for h in header), f"{g.total:g}" if g.is_final else ""]
        for g in listed
    ]
    write_private(folder / UPLOAD, _csv([[*header, column], *lines], quoting=csv.QUOTE_ALL))

    final = sum(grade.is_final for grade in listed)
    report = [f'{UPLOAD} has totals for {final:,} of {len(listed):,}, under "{column}".']
    if absent := sorted(set(grades) - {grade.student.folder for grade in listed}):
        report.append(f"It omits those off the last roster, or with no id: {', '.join(absent)}.")
    if not key.headers:
        report.append("To give it your platform's own columns, run assign again with the roster.")
    elif any(map(PLATFORM_ID.search, key.headers)) and not PLATFORM_ID.search(column):
        report.append("That is a new column. To fill one that the roster has, add --column NAME.")
    return report


def _csv(lines: Iterable[list[str]], **options: Any) -> str:
    """Return CSV text in which no cell is a formula."""
    text = io.StringIO()
    safe = ([f"'{cell}" if FORMULA.match(cell) else cell for cell in line] for line in lines)
    csv.writer(text, **options).writerows(safe)
    return text.getvalue()
