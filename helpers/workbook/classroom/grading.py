"""`workbook grade`: from what a class handed in to a gradebook and its pages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from helpers.method.notes import count
from helpers.workbook.classroom import copying, gradebook, pages
from helpers.workbook.classroom.gradebook import Entries, Grade
from helpers.workbook.classroom.homework import Homework, load_homework, parse_tables
from helpers.workbook.classroom.key import load_key
from helpers.workbook.classroom.marking import RIGHT, mark
from helpers.workbook.classroom.submissions import COPIED, GRADED, MISSING, Notice, collect
from helpers.workbook.classroom.uploads import uploads

CHANGED, UNSCORED = "changed", "unscored"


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
    sheet = gradebook.read_sheets(folder, key, homework)
    parts = [gradebook.teachers_part(sheet[s.code], s, homework) for s in key.students]
    submissions, notices = collect(uploads(places), key)
    if all(submission.status == MISSING for submission in submissions.values()):
        reasons = [notice.text for notice in notices if not notice.folder][:3]
        raise ValueError(" ".join(["Found no submission of this homework.", *reasons]))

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
        notices += _changes(grades[student.folder], sheet[student.code])
    notices += _same_answers(grades, right)
    for notice in (notice for notice in notices if notice.folder):
        grades[notice.folder].notes.append(f"{notice.kind.capitalize()}: {notice.text}")

    notices.sort(key=lambda notice: notice.kind)
    gradebook.write_gradebook(folder, grades, homework)
    pages.write_pages(folder, homework, key, grades, notices)
    return _report(folder, homework, grades, notices)


def _changes(grade: Grade, before: Entries) -> list[Notice]:
    """Say where a regrade replaces a mark, which the teacher may have typed or given out."""
    if before.get("status") == MISSING != grade.submission.status:
        return []
    changes = [
        f"{name} from {before[name]} to {mark.points:g}"
        for name, mark in grade.marks.items()
        if name in before and gradebook.as_points(before[name]) != mark.points
    ]
    text = f"{', '.join(changes)}. To overrule such a mark, use the adjustment column."
    return [Notice(CHANGED, grade.student.folder, text)] if changes else []


def _same_answers(grades: Mapping[str, Grade], right: dict[str, dict[str, Any]]) -> list[Notice]:
    found: dict[tuple[str, str], list[str]] = {}
    for name, results in right.items():
        receipts = {folder: grade.submission.receipts.get(name) for folder, grade in grades.items()}
        handed_in = {folder: receipt.value for folder, receipt in receipts.items() if receipt}
        doubtful = {}
        for folder, value in handed_in.items():
            outcome = grades[folder].marks[name]
            explained = outcome.diagnoses and results  # A known mistake, on their own data.
            if outcome.status != RIGHT and not explained:
                doubtful[folder] = value
        for folder, finding in copying.matches(doubtful, handed_in, results):
            found.setdefault((folder, finding), []).append(name)
    return [
        Notice(COPIED, folder, f"In {', '.join(names)}, the result {finding}.")
        for (folder, finding), names in found.items()
    ]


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
            f"points into {gradebook.FILE}, and run this again."
        )
    lines.append(f"Wrote {gradebook.FILE}, class.html and feedback/ in {folder}.")
    return lines
