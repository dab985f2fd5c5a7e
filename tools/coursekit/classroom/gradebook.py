"""`grades.csv`: a row for each student, in which whatever the teacher typed survives a regrade."""

import csv
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from anytable.reading.writing import FORMULA, replacing
from coursekit.classroom.edits import BACKUP, FILE, Entries, Memory, as_points
from coursekit.classroom.homework import Homework
from coursekit.classroom.key import Student
from coursekit.classroom.marking import Mark
from coursekit.classroom.submissions import Submission

COMPUTED = ["student", "id", "email", "status", "total", "out of", "notices", "handout", "code"]


@dataclass
class Grade:
    """One student's row.

    Attributes:
        marks: The outcome of each question with code.
        entered: The teacher's points for written answers, and any ``adjustment``.
        typed: The teacher's ``comment``, and the cells of any columns that they added.
        notices: What the teacher should look into.
    """

    student: Student
    submission: Submission
    marks: dict[str, Mark]
    entered: dict[str, float]
    typed: Entries
    notices: list[str] = field(default_factory=list)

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


def columns(homework: Homework) -> list[str]:
    """Return the columns that grading understands. Any others are the teacher's own."""
    return [*COMPUTED, *homework.points, "adjustment", "comment"]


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


def write_gradebook(
    folder: Path, grades: Mapping[str, Grade], homework: Homework, memory: Memory
) -> None:
    """Write the gradebook as the teacher's spreadsheet does, and keep the one that it replaces."""

    def number(points: float) -> str:
        text = f"{points:g}"
        return text.replace(".", ",") if memory.separator == ";" else text

    added = dict.fromkeys(["comment", *(name for grade in grades.values() for name in grade.typed)])
    rows = {}
    for grade in grades.values():
        person = grade.student.person
        points = {name: mark.points for name, mark in grade.marks.items()} | grade.entered
        row = (
            {"student": person.label, "id": person.id, "email": person.email}
            | {"status": grade.submission.status}
            | {
                n: number(points[n]) if n in points else ""
                for n in [*homework.points, "adjustment"]
            }
            | {"total": number(grade.total), "out of": number(sum(homework.points.values()))}
            | {name: grade.typed.get(name, "") for name in added}
            | {"notices": " ".join(grade.notices)}
            | {"handout": grade.student.folder, "code": grade.student.code}
        )
        rows[grade.student.code] = row
    if (folder / FILE).exists():
        shutil.copyfile(folder / FILE, folder / BACKUP)
    with (
        replacing(folder / FILE) as draft,
        draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
    ):
        csv.writer(file, delimiter=memory.separator).writerows(
            [f"'{cell}" if FORMULA.match(cell) else cell for cell in line]
            for line in [list(row), *(list(row.values()) for row in rows.values())]
        )
    memory.sheets[FILE] = rows
    memory.save(folder)
