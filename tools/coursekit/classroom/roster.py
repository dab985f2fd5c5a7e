"""Read a class list, and recognise the same people when it is read again."""

import logging
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from anytable.reading.reading import read_cells

MAX_STUDENTS = 5000
# The headers that are understood, without case, spaces or punctuation. Earlier ones are preferred.
HEADERS = {
    "first": r"(student)?(first|given|fore)names?|first|vorname|prenom|nombre",
    "last": r"(student)?(last|family|sur)name|last|nachname|apellidos?",
    "name": r"(student|learner)?(full)?names?|nom|students?|learner",
    "id": r"(student|matric\w*|roll|registration)(id|number|no|nr)|idnumber|sisuserid|orgdefinedid"
    r"|matrikel\w*|id|userid|username|login",
    "email": r"(student)?e?mail(address|adresse)?",
}
UNIQUE = ("id", "email")
RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # Windows allows no folder with these names.


@dataclass(frozen=True)
class Person:
    """A row of the roster. Any of the three may be empty, but not all."""

    name: str
    id: str
    email: str

    @property
    def label(self) -> str:
        return self.name or self.id or self.email


def _simple(text: str) -> str:
    """Return the text in lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _simple(text))


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return unicodedata.normalize("NFC", " ".join(str(cell).split()))


def _marks(person: Person) -> dict[str, str]:
    """What tells people apart, strongest first. Spreadsheets drop an id's leading zeros."""
    words = re.findall(r"[^\s,]+", _simple(person.name))
    return {
        "id": re.sub(r"^0+(?=.)", "", person.id.casefold()),
        "email": person.email.casefold() if "@" in person.email else "",
        "spelling": person.name,
        "name": " ".join(sorted(words)),
    }


def _cells(path: Path) -> pd.DataFrame:
    """Read a file's cells, without the remarks that suggest an argument: a command has none."""

    def is_useful(remark: logging.LogRecord) -> bool:
        return not re.search(r"pass \w+=", remark.getMessage())

    logging.getLogger("helpers").addFilter(is_useful)
    try:
        return read_cells(path)
    finally:
        logging.getLogger("helpers").removeFilter(is_useful)


def read_roster(path: Path) -> list[Person]:
    """Return the people on a roster. A row that repeats another's id or email counts once."""
    cells = _cells(path)
    if len(cells) > MAX_STUDENTS:
        raise ValueError(f"{path.name} has {len(cells):,} rows, and the limit is {MAX_STUDENTS:,}.")
    filled = [header for header in cells if any(map(_text, cells[header]))]
    spelled = {re.sub(r"[\W_]", "", _simple(str(header))): header for header in filled}
    columns = {}
    for role, pattern in HEADERS.items():
        choices = re.split(r"\|(?![^(]*\))", pattern)
        found = [spelled[h] for choice in choices for h in spelled if re.fullmatch(choice, h)]
        columns[role] = list(map(_text, cells[found[0]])) if found else [""] * len(cells)

    people: list[Person] = []
    seen: dict[str, Person] = {}
    for first, last, name, number, email in zip(*columns.values(), strict=True):
        if first and last or not name:
            name = f"{first} {last}".strip()
        elif first and first not in name:  # Here "Name" is the family name.
            name = f"{first} {name}"
        person = Person(name, number, email)
        if not person.label or name == "Points Possible":  # Canvas puts this row under the header.
            continue
        unique = _marks(person)["id"] or _marks(person)["email"]
        if unique not in seen:
            people.append(person)
        elif _marks(seen[unique])["name"] != _marks(person)["name"]:
            raise ValueError(
                f"In {path.name}, {seen[unique].label} and {person.label} share {number or email}."
            )
        if unique:
            seen[unique] = person
    if not people:
        raise ValueError(
            f"Found no students in {path.name}, whose columns are {list(cells.columns)[:8]}. It "
            "needs a header row with Name (or First name and Last name), ID or Email."
        )
    return people


def recognise(people: Sequence[Person], known: Sequence[Person]) -> dict[int, int]:
    """Map positions in a roster to those among the people known: by id, then email, then name.

    Raises:
        ValueError: If the roster could give one student's work to another.
    """
    matches: dict[int, int] = {}
    new, old = list(map(_marks, people)), list(map(_marks, known))
    for mark in ("id", "email", "spelling", "name"):
        free: dict[str, list[int]] = {}
        for j in sorted(set(range(len(old))) - set(matches.values())):
            free.setdefault(old[j][mark], []).append(j)
        for i in (i for i in range(len(new)) if i not in matches and new[i][mark]):
            alike = free.get(new[i][mark], [])
            if mark in ("spelling", "name"):  # A namesake with another id or email is someone else.
                alike = [j for j in alike if not any(new[i][m] and old[j][m] for m in UNIQUE)]
            if len(alike) > 1 and any(new[i][m] or old[alike[0]][m] for m in UNIQUE):
                raise ValueError(
                    f"Cannot tell which {people[i].label} is which. Give the roster the columns "
                    "that it had before, or use a new --out folder."
                )
            if alike:
                matches[i] = alike[0]
                free[new[i][mark]].remove(alike[0])
    names = {person["name"] for person in new}
    for i, j in matches.items():
        was, now = old[j]["name"], new[i]["name"]
        others = (k for k in range(len(old)) if old[k]["name"] == was)
        if was and now and was != now and was in names and len(list(others)) == 1:
            raise ValueError(
                f"{known[j].name} had {known[j].id or known[j].email}, which this roster gives to "
                f"{people[i].name}. An id must stay with its student, so it cannot be a row number."
            )
    return matches


def updated(old: Person, new: Person) -> Person:
    """Take a person's details from a newer roster, without losing any that it lacks."""
    same_id = not new.id or _marks(new)["id"] == _marks(old)["id"]
    return Person(new.name or old.name, old.id if same_id else new.id, new.email or old.email)


def spellings(people: Mapping[str, Person]) -> dict[str, list[str]]:
    """Return each way in which a platform may name people in a path, and whom it then means.

    Moodle writes ``Ann Lee_``, Canvas ``leeann_``, and Blackboard a username and ``_attempt``.
    A name of one word is left out, since it could be any word.
    """
    found: dict[str, list[str]] = {}
    for folder, person in people.items():
        words = _words(person.name)
        forms = {"".join(words[i:] + words[:i]) for i in range(len(words)) if len(words) > 1}
        users = filter(None, map(_words, [person.id, person.email.partition("@")[0]]))
        for form in forms | {"".join([*user, "attempt"]) for user in users}:
            found.setdefault(form, []).append(folder)
    return found


def named_in(path: str, known: Mapping[str, list[str]]) -> list[str]:
    """Return whom a path names first, as platforms put the sender's name before the file's own."""
    words = _words(path)
    for start in range(len(words)):
        for stop in range(min(start + 8, len(words)), start, -1):
            if folders := known.get("".join(words[start:stop])):
                return folders
    return []


def folder_name(person: Person, taken: Collection[str]) -> str:
    """Return a new name that is safe as a file's name on any system."""
    stem = "-".join(_words(person.label))[:50].strip("-")
    if not stem[:1].isalpha() or RESERVED.fullmatch(stem):
        stem = f"student-{stem}".strip("-")
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name
