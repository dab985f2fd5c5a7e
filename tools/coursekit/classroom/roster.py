"""Read a class list, as a learning platform exports it."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from anytable.reading.reading import read_cells
from coursekit.classroom.people import Person, traits, words_of
from helpers.method.inputs import did_you_mean
from helpers.method.notes import collect_remarks

MAX_STUDENTS = 5000
# The headers that are understood, without case, spaces or punctuation. Earlier ones are preferred.
HEADERS = {
    "first": [r"(student)?(first|given|fore)names?", "first|vorname|prenom|nombre"],
    "last": [r"(student)?(last|family|sur)name", "last|nachname|nomdefamille|apellidos?"],
    "name": [r"(student|learner)?(full)?names?|vollstandigername|nom(bre)?(completo?)?"]
    + ["students?|learner"],
    "id": [r"(student|matric\w*|roll|registration)(id|number|no|nr)|sid|sisuserid|orgdefinedid"]
    + [r"idnumber|idnummer|numerodidentification|numerodeid|matrikel\w*", "id|userid"]
    + ["username|(sis)?login(id)?|anmeldename|nomdutilisateur", "integrationid|identifi(er|ant)"],
    "email": [r"(student)?e?mail(address|adresse)?|(adressede)?courriel|direcciondecorreo"],
    "section": ["section|rootaccount"],  # Canvas wants these back.
}
# What platforms list among the students. Such a row has no email, and no id from the registry.
NOT_STUDENTS = ["points possible", "student test", "test student"]
NOT_STUDENTS += ["date", "points", "class average", "average"]
OPTION = 'Say which column is which, as in --columns "name=Full name" id=Login email=Mail.'


class Roster(NamedTuple):
    """The students, all of the file's headers, and what to tell the teacher about its reading."""

    people: list[Person]
    headers: list[str]
    report: list[str]


def read_roster(path: Path, named: Sequence[str] = ()) -> Roster:
    """Read a roster. ``named`` holds any columns that the teacher picked, as ``role=header``."""
    picked = [(role.strip().lower(), h.strip()) for role, _, h in (n.partition("=") for n in named)]
    with collect_remarks() as remarks:
        cells = read_cells(path, expected=[header for _, header in picked])
    if len(cells) > MAX_STUDENTS:
        raise ValueError(f"{path.name} has {len(cells):,} rows, and the limit is {MAX_STUDENTS:,}.")
    columns = {str(header): list(map(_text, cells[header])) for header in cells}
    roles = _roles(columns, picked)
    used = [header for header in columns if any(header in found for found in roles.values())]
    unused = [header for header in columns if header not in used and any(columns[header])]
    filled = {role for role, found in roles.items() if any(any(columns[h]) for h in found)}
    worded = any(re.fullmatch(r"\D+", cell) for header in unused for cell in columns[header])
    halves = filled & {"first", "last"}
    if halves:
        nameless = len(halves) == 1 and "name" not in filled
    else:  # One capitalised word in every row may be half of a name that another column completes.
        names = [cell for header in roles["name"] for cell in columns[header] if cell]
        nameless = worded and not picked and all(n.isalpha() and n.istitle() for n in names)
    if nameless:
        raise ValueError(
            f"Found no whole names in {path.name}, whose header is {list(columns)[:8]}. {OPTION}"
        )

    rows = [{header: columns[header][i] for header in used} for i in range(len(cells))]
    listed = [person for row in rows if (person := _person(row, roles)).label]
    has_ids = any(person.id or person.email for person in listed)
    others = [person for person in listed if has_ids and not _is_student(person, roles, path)]
    real = [person for person in listed if person not in others]
    if not real:
        raise ValueError(f"Found no students under the header of {path.name}. {OPTION}")
    report = [f"Students are known by these columns of {path.name}: {', '.join(used)}."]
    if unused:
        report.append(f"Not used: {', '.join(unused[:8])}. Name any id among them in --columns.")
    if others:
        report.append(f"Not students, and left out: {'; '.join(p.label for p in others)}.")
    report += [remark.text for remark in remarks if remark.kind != "option"]  # Those are Python's.
    return Roster(_once_each(real, path), list(columns), report)


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return unicodedata.normalize("NFC", " ".join(str(cell).split()))


def _roles(columns: dict[str, list[str]], picked: list[tuple[str, str]]) -> dict[str, list[str]]:
    """Return the headers that serve in each role, the preferred one first."""
    for role, header in picked:
        if role not in HEADERS:
            raise ValueError(f"In --columns, put one of {', '.join(HEADERS)} before each =.")
        if header not in columns:
            guess = did_you_mean(header, list(columns))
            raise ValueError(f"The roster has no column {header!r}.{guess}")
    free = {h: "".join(words_of(h)) for h in columns if h not in {h for _, h in picked}}
    roles = {}
    for role, patterns in HEADERS.items():
        found = [h for pattern in patterns for h in free if re.fullmatch(pattern, free[h])]
        roles[role] = [header for given, header in picked if given == role] or found
        free = {header: text for header, text in free.items() if header not in found}
    return roles


def _person(row: dict[str, str], roles: dict[str, list[str]]) -> Person:
    first, last, name, number, email, _ = (
        next((row[header] for header in headers if row[header]), "") for headers in roles.values()
    )
    if not name or (first and last):
        name = f"{first} {last}".strip()
    elif not set(words_of(f"{first} {last}")) < set(words_of(name)):  # "Name" is the other half.
        name = f"{first} {name} {last}".strip()
    return Person(name, number, email, {header: row[header] for header in roles["id"]}, row)


def _is_student(person: Person, roles: dict[str, list[str]], path: Path) -> bool:
    """Tell a student from a platform's own row, on a roster that has ids or emails."""
    registered = person.row.get("SIS User ID") if person.canvas_id else person.id
    if traits(person)["email"] or registered:
        return True
    if " ".join(words_of(person.label)) in NOT_STUDENTS:
        return False
    halves = [person.row[header] for header in roles["first"][:1] + roles["last"][:1]]
    if not person.id and len(halves) == 2 and not all(halves):
        raise ValueError(
            f"In {path.name}, the row {person.name!r} has half a name, and no id or email. Fill it "
            "in if it is a student's, and delete it if not."
        )
    return True


def _once_each(people: list[Person], path: Path) -> list[Person]:
    """Drop a row that repeats another's id or email, as for a student in two sections."""
    kept: dict[object, Person] = {}
    for place, person in enumerate(people):
        column = next((header for header, number in person.ids.items() if number), "")
        unique = traits(person)["id"] or traits(person)["email"]
        first = kept.setdefault((column, unique) if unique else place, person)
        if traits(first)["name"] != traits(person)["name"]:
            shared = person.id or person.email
            raise ValueError(f"In {path.name}, {first.label} and {person.label} share {shared}.")
    return list(kept.values())
