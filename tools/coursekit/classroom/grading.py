"""`workbook grade`: from what a class handed in to a gradebook and its pages."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from coursekit.classroom import copying, gradebook, pages
from coursekit.classroom.edits import CHOICE, FILE, Memory, as_points, read_edits
from coursekit.classroom.gradebook import UPLOAD, Grade
from coursekit.classroom.handout import fingerprint
from coursekit.classroom.homework import Homework, load_homework, parse_tables
from coursekit.classroom.key import Key, Student, load_key
from coursekit.classroom.marking import Mark, mark, overruled
from coursekit.classroom.submissions import GRADED, MISSING, Notice, Submission, collect
from coursekit.classroom.uploads import uploads
from coursekit.classroom.written import Answer
from helpers.method.notes import count

CHANGED, OVERRULED, UNSCORED, KEPT = "changed", "overruled", "unscored", "kept"


def grade(
    folder: Path, places: Sequence[Path], source: Path | None = None, column: str = ""
) -> list[str]:
    """Write the gradebook, the upload and the pages. Return a report.

    Args:
        folder: What `assign` wrote.
        places: The folders, zips or files that hold all of the submissions.
        source: The teacher's homework file, if it has moved since it was assigned.
        column: The platform's name for this homework. It is remembered.
    """
    key = load_key(folder)
    homework = load_homework(source or key.source(folder))
    asked = [*key.forms, *key.headings.values()]
    if lost := [name for name in asked if name not in homework.points]:
        raise ValueError(f"The handouts ask {lost[0]}, which the homework no longer has.")
    homework, memory = homework.only(asked), Memory.load(folder)
    memory.column = column or memory.column
    added = read_edits(folder, memory, {s.code for s in key.students}, homework.points)
    typed = {s.folder: memory.typed.get(s.code, {}) for s in key.students}
    choices = {name: cells[CHOICE] for name, cells in typed.items() if cells.get(CHOICE)}
    files, notices = collect(uploads(places), key, choices)
    _require_everyone(key, memory, files, notices)

    grades = {}
    right: dict[str, dict[str, Any]] = {name: {} for name in homework.questions}
    for student in key.students:
        tables = parse_tables(student.tables)
        # Solved even for an absent student, whose results someone else may have handed in.
        for name in homework.questions.keys() - homework.scored.keys():
            right[name][student.folder] = homework.solve(name, tables)
        solved = {name: results.get(student.folder) for name, results in right.items()}
        marks = [
            {n: mark(homework, n, file.receipts.get(n), tables, solved[n]) for n in solved}
            for file in files[student.folder]
        ]
        grades[student.folder] = _best(student, files[student.folder], marks, homework, memory)
    notices += copying.same_answers(homework, grades, right)
    for grade in grades.values():
        notices += _rewritten(grade, homework, memory) + _reconcile(grade, homework, memory)
    for row in added:
        text = f"Your row {next(iter(row.values()))!r} has no code, so {UPLOAD} lacks it."
        notices.append(Notice(KEPT, "", text))
    for notice in (notice for notice in notices if notice.folder):
        grades[notice.folder].notices.append(f"{notice.kind.capitalize()}: {notice.text}")

    notices.sort(key=lambda notice: notice.kind)
    memory.found = [grade.student.code for grade in grades.values() if grade.status != MISSING]
    gradebook.write_gradebook(folder, grades, homework, memory, added)
    upload = gradebook.write_upload(folder, grades, key, memory.column or homework.title)
    pages.write_pages(folder, homework, key, grades, notices)
    return _report(folder, homework, grades, notices) + upload


def _require_everyone(
    key: Key, memory: Memory, files: dict[str, list[Submission]], notices: list[Notice]
) -> None:
    """Refuse submissions that are the wrong ones, or only a part of those graded before."""
    absent = [student for student in key.students if files[student.folder][0].status == MISSING]
    if len(absent) == len(files):
        reasons = [notice.text for notice in notices if notice.kind != MISSING][:3]
        raise ValueError(" ".join(["Found no submission of this homework.", *reasons]))
    withdrawn = [code for code, cells in memory.typed.items() if cells.get("status") == ""]
    if lost := [s.folder for s in absent if s.code in memory.found and s.code not in withdrawn]:
        raise ValueError(
            f"These submissions lack {count(len(lost), 'student')} graded before, such as "
            f"{lost[0]}, so nothing was changed. Name all the folders and zips together. To "
            f"withdraw someone's work, empty their status in {FILE}."
        )


def _best(
    student: Student,
    files: list[Submission],
    marks: list[dict[str, Mark]],
    homework: Homework,
    memory: Memory,
) -> Grade:
    """Return a student's grade. Of disputed files the best stands, so that none lowers it."""
    best = max(range(len(files)), key=lambda i: sum(mark.points for mark in marks[i].values()))
    typed = {name: cell for name, cell in memory.typed.get(student.code, {}).items() if cell}
    memory.typed[student.code] = typed
    entered = gradebook.entered_points(typed, student, homework)
    answered = [name for name in homework.written if any(f.may_answer(name) for f in files)]
    files = [files[best], *files[:best], *files[best + 1 :]]
    unmarked = [name for name in answered if name not in entered]
    return Grade(student, files, marks[best], entered, typed, unmarked)


def _reconcile(grade: Grade, homework: Homework, memory: Memory) -> list[Notice]:
    """Apply what the teacher typed over grading's own cells, and say what else has changed."""
    folder, before = grade.student.folder, memory.last.get(grade.student.code, {})
    notices, changes = [], []
    for name, outcome in grade.marks.items():
        points, old = grade.entered.get(name), as_points(before.get(name, ""))
        if points is not None:
            grade.marks[name] = overruled(outcome, points, homework.points[name])
            text = f"{name} has your {points:g}, in place of {outcome.points:g}."
            notices.append(Notice(OVERRULED, folder, text))
        elif outcome.trouble:
            notices.append(Notice(UNSCORED, folder, f"{name} got 0, after {outcome.trouble}"))
        elif old not in (None, outcome.points) and grade.student.code in memory.found:
            changes.append(f"{name} from {old:g} to {outcome.points:g}")
    if changes:
        notices.append(Notice(CHANGED, folder, f"{', '.join(changes)}."))
    if grade.typed.get("status") == grade.status:
        del grade.typed["status"]
    elif "status" in grade.typed:
        text = f"{UPLOAD} has no total until you empty the status {grade.typed['status']!r}."
        notices.append(Notice(KEPT, folder, text))
    return notices


def _rewritten(grade: Grade, homework: Homework, memory: Memory) -> list[Notice]:
    """Hold back the total of a student whose written answer has changed since it was marked."""
    if len(grade.files) > 1:
        return []
    answers = {name: grade.files[0].written.get(name, Answer()) for name in homework.written}
    now = {name: fingerprint(a.text + "".join(a.pictures)) for name, a in answers.items()}
    before = memory.answers.get(grade.student.code, now)
    memory.answers[grade.student.code] = now
    new = [name for name in now if name in grade.entered and now[name] != before[name]]
    if new:
        grade.typed.setdefault("status", "mark again")
    text = "The answer to {} is new since you marked it."
    return [Notice(CHANGED, grade.student.folder, text.format(name)) for name in new]


def _report(
    folder: Path, homework: Homework, grades: Mapping[str, Grade], notices: list[Notice]
) -> list[str]:
    graded = sum(grade.status == GRADED for grade in grades.values())
    lines = [f"{homework.title}: graded {graded:,} of {count(len(grades), 'student')}."]
    if any(grade.student.simulated for grade in grades.values()):
        lines.append("PRACTICE DATA: handouts in this folder hold SIMULATED rows.")
    for notice in notices:
        line = ": ".join(filter(None, notice))
        lines.append("  " + "".join(c if c.isprintable() else "?" for c in line))
    if waiting := sum(len(grade.unmarked) for grade in grades.values()):
        lines.append(
            f"{count(waiting, 'written answer')} to mark: read {folder / 'written.html'}, type the "
            f"points into {FILE}, and run this again."
        )
    lines.append(f"Wrote {FILE}, {UPLOAD}, class.html and feedback/ in {folder}.")
    return lines
