"""The people of a class, and how to know them again on a later roster."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

UNIQUE = ("id", "email")
RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")  # Windows allows no folder with these names.


@dataclass(frozen=True)
class Person:
    """A row of the roster. Any of the first three may be empty, but not all.

    Attributes:
        ids: Every id that they have, by its header. A file's name may carry any of them.
        row: Their cells in the roster's identifying columns. It is empty once they have left.
    """

    name: str
    id: str
    email: str
    ids: dict[str, str] = field(default_factory=dict, compare=False)
    row: dict[str, str] = field(default_factory=dict, compare=False)

    @property
    def label(self) -> str:
        return self.name or self.id or self.email

    @property
    def canvas_id(self) -> str:
        """Canvas's own number for them. Its export lacks the SIS columns for some teachers."""
        is_canvas = "SIS User ID" in self.row or {"Student", "Section"} <= set(self.row)
        return self.row.get("ID", "") if is_canvas else ""


def _simple(text: str) -> str:
    """Return the text in lower case, without accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", _simple(text))


def traits(person: Person) -> dict[str, str]:
    """Return what tells people apart, strongest first. Spreadsheets drop an id's leading zeros."""
    ids = {f"column {header}": number for header, number in person.ids.items()} | {"id": person.id}
    return {
        **{kind: re.sub(r"^0+(?=.)", "", number.casefold()) for kind, number in ids.items()},
        "email": person.email.casefold() if "@" in person.email else "",
        "spelling": person.name,
        "name": " ".join(sorted(re.findall(r"[^\s,]+", _simple(person.name)))),
    }


def recognise(people: Sequence[Person], known: Sequence[Person]) -> dict[int, int]:
    """Map positions in a roster to those among the people known: by id, then email, then name.

    Raises:
        ValueError: If the roster could give one student's work to another.
    """
    matches: dict[int, int] = {}
    new, old = list(map(traits, people)), list(map(traits, known))
    for trait in new[0]:
        free: dict[str, list[int]] = {}
        for j in sorted(set(range(len(old))) - set(matches.values())):
            free.setdefault(old[j].get(trait, ""), []).append(j)
        for i in (i for i in range(len(new)) if i not in matches and new[i][trait]):
            alike = free.get(new[i][trait], [])
            if trait in ("spelling", "name"):  # A namesake with another id or email is not them.
                alike = [j for j in alike if not any(new[i][t] and old[j][t] for t in UNIQUE)]
            if len(alike) > 1 and any(new[i][t] or old[alike[0]][t] for t in UNIQUE):
                raise ValueError(
                    f"Cannot tell which {people[i].label} is which. Give the roster the columns "
                    "that it had before, or use a new --out folder."
                )
            if alike:
                matches[i] = alike[0]
                free[new[i][trait]].remove(alike[0])
    names = {person["name"] for person in new}
    for i, j in matches.items():
        was, now = old[j]["name"], new[i]["name"]
        if was and now and was != now and was in names and sum(p["name"] == was for p in old) == 1:
            raise ValueError(
                f"{known[j].name} had {known[j].id or known[j].email}, which this roster gives to "
                f"{people[i].name}. An id must stay with its student, so it cannot be a row number."
            )
    return matches


def updated(old: Person, new: Person) -> Person:
    """Take a person's details from a newer roster, without losing any that it lacks."""
    same_id = not new.id or traits(new)["id"] == traits(old)["id"]
    number, ids = old.id if same_id else new.id, old.ids | new.ids
    return replace(new, name=new.name or old.name, id=number, email=new.email or old.email, ids=ids)


def folder_name(person: Person, taken: Collection[str]) -> str:
    """Return a new name that is safe as a file's name on any system."""
    stem = "-".join(words_of(person.label))[:50].strip("-")
    if not stem[:1].isalpha() or RESERVED.fullmatch(stem):
        stem = f"student-{stem}".strip("-")
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name
