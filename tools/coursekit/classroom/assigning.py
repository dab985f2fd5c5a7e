"""`workbook assign`: give each student on a roster a notebook and data of their own."""

import secrets
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from coursekit.classroom import notebooks
from coursekit.classroom.homework import Homework, load_homework, parse_tables
from coursekit.classroom.key import FILE, Key, Student, load_key, reference, write_versioned
from coursekit.classroom.people import folder_name, recognise, updated
from coursekit.classroom.receipts import write_receipt
from coursekit.classroom.roster import read_roster
from helpers.method.datasets import practice_data_loaded
from helpers.method.files import write_whole
from helpers.method.installation import workbook_command
from helpers.method.notes import count

LETTERS = "bcdfghjkmnpqrstvwxz"  # A code spells no word, and no spreadsheet takes it for a number.


def assign(
    source: int | Path,
    roster: Path,
    folder: Path,
    practice: bool = False,
    columns: Sequence[str] = (),
) -> list[str]:
    """Write the handouts that the folder lacks, and the key. Return a report.

    Args:
        source: A built-in homework's number, or the full path of a teacher's file.
        roster: The class list.
        folder: Where ``handouts/`` and the key go.
        practice: Whether simulated rows may stand in for a course file that cannot be had.
        columns: The roster's columns that the teacher picked, each as ``role=header``.
    """
    homework = load_homework(source)
    people, headers, report = read_roster(roster, columns)
    key = _existing_key(homework, folder)
    known = recognise(people, [student.person for student in key.students] if key else [])
    joiners = [person for i, person in enumerate(people) if i not in known]
    for student in key.students if key else []:
        student.person.row.clear()  # Those who are still on the roster get theirs back below.
    if joiners:
        deal, simulated = _dealer(homework, practice)
        key = key or _new_key(homework, folder, deal)
        taken = {student.folder for student in key.students}
        for person in joiners:
            code = "".join(secrets.choice(LETTERS) for _ in range(12))
            name, tables = folder_name(person, taken), deal(secrets.randbits(128))
            key.students.append(Student(person, code, name, tables, simulated))
            taken.add(name)
    assert key
    key.headers = headers
    for i, j in known.items():
        student, was = key.students[j], key.students[j].person.label
        student.person = updated(student.person, people[i])
        if student.person.label != was:
            report.append(f"Renamed: {student.folder} was {was}, and is now {people[i].label}.")

    # The key goes first: a handout can be written again from it, but not the other way round.
    folder.mkdir(parents=True, exist_ok=True)
    write_versioned(folder / FILE, key)
    for student in key.students:
        _write_handout(key, student, folder / "handouts" / student.folder)
    return _report(homework, key, folder, len(joiners)) + report


def _existing_key(homework: Homework, folder: Path) -> Key | None:
    if not (folder / FILE).exists():
        if any((folder / "handouts").glob("*/*.ipynb")):
            raise ValueError(
                f"{folder} has handouts but no {FILE}. Put it back, or use a new --out."
            )
        return None
    key = load_key(folder)
    if key.source(folder) != homework.source:
        raise ValueError(f"{folder} already holds homework {key.homework}. Use a new --out folder.")
    return key


def _dealer(homework: Homework, practice: bool) -> tuple[Callable[[int], dict[str, str]], bool]:
    """Return the function that draws tables, and whether it draws them from the practice data."""
    deal = homework.dealer()
    deal(0)  # A teacher's `draw` may load the data itself.
    simulated = practice_data_loaded()
    if simulated and not practice:
        raise ValueError(
            "The course's real data is absent and could not be downloaded, so nothing was written. "
            f"Run {workbook_command('fetch')}, or add --practice-data to hand out simulated rows."
        )
    return deal, simulated


def _new_key(homework: Homework, folder: Path, deal: Callable[[int], dict[str, str]]) -> Key:
    """Try the homework on a few draws, so that a fault in it shows before anything goes out."""
    texts = [deal(seed) for seed in range(8)]
    if texts[0] == texts[1]:
        raise ValueError("draw gives every student the same data. Use its rng to vary the rows.")
    draws = list(map(parse_tables, texts))
    for name in homework.questions:
        result = homework.solve(name, draws[0])
        try:
            write_receipt(name, result)
        except ValueError as error:
            raise ValueError(f"The solution of {name}: {error}") from None
        if result is None:
            raise ValueError(f"The solution of {name} returns nothing.")
    cells = notebooks.class_cells(homework)
    forms = notebooks.question_forms(homework, draws)
    headings = notebooks.written_headings(cells, homework)
    return Key(reference(homework.source, folder), cells, forms, headings)


def _write_handout(key: Key, student: Student, folder: Path) -> None:
    tables = {name: student.tables[name] for names, _ in key.forms.values() for name in names}
    files = {f"{name}.csv": text for name, text in tables.items()}
    stem = f"h{key.homework}" if isinstance(key.homework, int) else Path(key.homework).stem
    files[f"{stem}-{student.folder}.ipynb"] = notebooks.personal_notebook(key, student, tables)
    for name, text in files.items():
        if not (folder / name).exists():
            write_whole(folder / name, text.encode())


def _report(homework: Homework, key: Key, folder: Path, new: int) -> list[str]:
    lines = [
        f"{homework.title}: {count(new, 'new handout')} in {folder / 'handouts'}, "
        f"{len(key.students) - new:,} kept as they were.",
        f"Give each student their own folder. Keep {folder / FILE} private: grading needs it.",
    ]
    if simulated := sum(student.simulated for student in key.students):
        lines.append(f"PRACTICE DATA: the rows in {count(simulated, 'handout')} are SIMULATED.")
    if 0 < new < len(key.students):
        lines.append("New: " + ", ".join(student.folder for student in key.students[-new:]))
    if gone := [student.folder for student in key.students if not student.person.row]:
        lines.append("Not on this roster, but kept: " + ", ".join(gone))
    names = Counter(student.person.label for student in key.students)
    for student in (s for s in key.students if names[s.person.label] > 1):
        person = student.person
        which = person.id or person.email or "no id, so told apart by their order"
        lines.append(f"Same name: {student.folder} is {person.label} ({which}).")
    if notebooks.class_cells(homework) != key.cells:
        lines.append("The homework's text has changed, but this folder keeps its first text.")
    return lines
