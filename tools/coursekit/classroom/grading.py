"""`workbook grade`: from what a class handed in to a gradebook and its pages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from coursekit.classroom import copying, gradebook, pages
from coursekit.classroom.edits import FILE, Entries, Memory, as_points, read_edits
from coursekit.classroom.gradebook import Grade
from coursekit.classroom.handout import fingerprint
from coursekit.classroom.homework import Homework, load_homework, parse_tables
from coursekit.classroom.key import Key, load_key
from coursekit.classroom.marking import mark, overruled
from coursekit.classroom.submissions import (
    DAMAGED,
    GRADED,
    MISSING,
    UNRUN,
    Notice,
    Submission,
    collect,
)
from coursekit.classroom.uploads import uploads
from helpers.method.notes import count

CHANGED, OVERRULED, UNSCORED = "changed", "overruled", "unscored"


def grade(folder: Path, places: Sequence[Path], source: Path | None = None) -> list[str]:
    """Write ``grades.csv``, ``feedback/``, ``class.html`` and ``written.html``. Return a report.

    Args:
        folder: What `assign` wrote.
        places: The folders, zips or files that hold all of the submissions.
        source: The teacher's homework file, if it has moved since it was assigned.
    """
    key = load_key(folder)
    homework = load_homework(source or key.source(folder))
    if lost := [
        name for name in [*key.forms, *key.headings.values()] if name not in homework.points
    ]:
        raise ValueError(f"The handouts ask {lost[0]}, which the homework no longer has.")
    homework = homework.only([*key.forms, *key.headings.values()])
    memory = Memory.load(folder)
    sheet = read_edits(folder, memory, {s.code for s in key.students}, gradebook.columns(homework))
    parts = [gradebook.teachers_part(sheet[s.code], s, homework) for s in key.students]
    submissions, notices = collect(uploads(places), key)
    _require_everyone(key, sheet, submissions, notices)

    grades = {}
    right: dict[str, dict[str, Any]] = {name: {} for name in homework.questions}
    for student, (entered, typed) in zip(key.students, parts, strict=True):
        tables, submission, marks = parse_tables(student.tables), submissions[student.folder], {}
        for name in homework.questions:
            # Solved even for an absent student, whose results someone else may have handed in.
            if name not in homework.scored:
                right[name][student.folder] = homework.solve(name, tables)
            receipt = submission.receipts.get(name)
            marks[name] = mark(homework, name, receipt, tables, right[name].get(student.folder))
            if trouble := marks[name].trouble:
                notices.append(Notice(UNSCORED, student.folder, f"{name} got 0, after {trouble}"))
        grades[student.folder] = Grade(student, submission, marks, entered, typed)
    notices += copying.same_answers(homework, grades, right)
    for grade in grades.values():
        notices += _reconcile(grade, sheet[grade.student.code], homework, memory)
    for notice in (notice for notice in notices if notice.folder):
        grades[notice.folder].notices.append(f"{notice.kind.capitalize()}: {notice.text}")

    notices.sort(key=lambda notice: notice.kind)
    gradebook.write_gradebook(folder, grades, homework, memory)
    pages.write_pages(folder, homework, key, grades, notices)
    return _report(folder, homework, grades, notices)


def _require_everyone(
    key: Key, sheet: dict[str, Entries], found: dict[str, Submission], notices: list[Notice]
) -> None:
    """Refuse submissions that are the wrong ones, or only a part of those graded before."""
    absent = [student for student in key.students if found[student.folder].status == MISSING]
    if len(absent) == len(found):
        reasons = [notice.text for notice in notices if notice.kind != MISSING][:3]
        raise ValueError(" ".join(["Found no submission of this homework.", *reasons]))
    if lost := [
        s.folder for s in absent if sheet[s.code].get("status") in (GRADED, UNRUN, DAMAGED)
    ]:
        raise ValueError(
            f"These submissions lack {count(len(lost), 'student')} graded before, such as "
            f"{lost[0]}, so nothing was changed. Name all the folders and zips together. To "
            f"withdraw someone's work, empty their status in {FILE}."
        )


def _reconcile(grade: Grade, before: Entries, homework: Homework, memory: Memory) -> list[Notice]:
    """Keep a mark that the teacher typed over an automatic one, and say what else has changed."""
    code, folder = grade.student.code, grade.student.folder
    given, notices, changes = memory.given.setdefault(code, {}), [], []
    arrived = before.get("status") == MISSING != grade.submission.status
    for name, outcome in grade.marks.items():
        old, ours = as_points(before.get(name, "")), given.setdefault(name, [])
        most = homework.points[name]
        if ours and old is not None and old not in [*ours, outcome.points] and 0 <= old <= most:
            grade.marks[name] = overruled(outcome, old, most)
            text = f"{name} has your {old:g}, in place of {outcome.points:g}."
            notices.append(Notice(OVERRULED, folder, text))
        elif name in before and old != outcome.points and not arrived:
            changes.append(f"{name} from {before[name]} to {outcome.points:g}")
        given[name] = sorted({*ours, outcome.points})
    given["total"] = sorted({*given.get("total", []), grade.total})
    if "total" in before and as_points(before["total"]) not in given["total"]:
        changes.append(f"total from {before['total']} to {grade.total:g}")
    if changes:
        text = f"{', '.join(changes)}. To make up a difference, use the adjustment column."
        notices.append(Notice(CHANGED, folder, text))

    answers = {
        name: fingerprint(grade.submission.written.get(name, "")) for name in homework.written
    }
    for name, earlier in memory.answers.get(code, {}).items():
        if name in grade.entered and answers[name] != earlier:
            text = f"The answer to {name} is new since you marked it."
            notices.append(Notice(CHANGED, folder, text))
    memory.answers[code] = answers
    return notices


def _report(
    folder: Path, homework: Homework, grades: Mapping[str, Grade], notices: list[Notice]
) -> list[str]:
    statuses = Counter(grade.submission.status for grade in grades.values())
    lines = [f"{homework.title}: graded {statuses[GRADED]:,} of {count(len(grades), 'student')}."]
    if any(grade.student.simulated for grade in grades.values()):
        lines.append("PRACTICE DATA: handouts in this folder hold SIMULATED rows.")
    for notice in notices:
        line = ": ".join(filter(None, [notice.kind, notice.folder, notice.text]))
        lines.append("  " + "".join(c if c.isprintable() else "?" for c in line))
    if waiting := sum(len(grade.unmarked) for grade in grades.values()):
        lines.append(
            f"{count(waiting, 'written answer')} to mark: read {folder / 'written.html'}, type the "
            f"points into {FILE}, and run this again."
        )
    lines.append(f"Wrote {FILE}, class.html and feedback/ in {folder}.")
    return lines
