"""The teacher's key: who was given which data. It is one file of plain data, with a version."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from anytable.reading.writing import replacing
from coursekit.classroom.people import Person

VERSION = 2  # Of this file, and of what grading remembers.
FILE = "key.json"


@dataclass
class Student:
    """One student's part of the key.

    Attributes:
        code: Random letters, written into their notebook, by which a submission is recognised.
        folder: The name of their handout's folder and of their feedback page.
        tables: Their data as CSV text, hidden tables too, so that grading never draws it again.
        simulated: Whether it was drawn from the practice data.
    """

    person: Person
    code: str
    folder: str
    tables: dict[str, str]
    simulated: bool


@dataclass
class Key:
    """All that grading needs, apart from the homework's solutions.

    Attributes:
        homework: A built-in homework's number, or the path of a teacher's file from the key.
        cells: The notebook's shared text, so that a late joiner is asked what the others were.
        forms: Each question's tables, and the form of its result.
        headings: Each written question's name, by its heading.
        headers: All of the last roster's headers, among which may be the platform's for the marks.
    """

    homework: int | str
    cells: list[dict[str, Any]]
    forms: dict[str, Any]
    headings: dict[str, str]
    students: list[Student] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)

    def source(self, folder: Path) -> int | Path:
        """Return the homework's number, or the full path of its file."""
        if isinstance(self.homework, int):
            return self.homework
        return (folder.resolve() / self.homework).resolve()


def write_versioned(path: Path, record: Any) -> None:
    """Write a dataclass as JSON, with the version that `read_versioned` looks for."""
    write_private(path, json.dumps({"version": VERSION, **asdict(record)}))


def write_private(path: Path, content: str | bytes) -> None:
    """Write a file whole. A new one can be read by the teacher alone."""
    with replacing(path, private=True) as draft:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)


def reference(source: int | Path, folder: Path) -> int | str:
    """Refer to a homework in a way that survives moving its file and the folder together."""
    if isinstance(source, int):
        return source
    if source.anchor != folder.resolve().anchor:
        return source.as_posix()
    return Path(os.path.relpath(source, folder.resolve())).as_posix()


def load_key(folder: Path) -> Key:
    """Read the key in a folder that `workbook assign` wrote."""
    path = folder / FILE
    if not path.is_file():
        raise ValueError(f"There is no {FILE} in {folder}. Give the folder that assign wrote.")
    return read_versioned(path, _from_version_1, _built)


def _built(students: list[dict[str, Any]], **rest: Any) -> Key:
    return Key(**rest, students=[Student(Person(**s.pop("person")), **s) for s in students])


def _from_version_1(**fields: Any) -> Key:
    """Version 1 kept a name, an id and an email, and not the roster's own columns."""
    key = _built(**fields)
    for person in (student.person for student in key.students):
        person.row.update({"Name": person.name, "ID": person.id, "Email": person.email})
    return key


def read_versioned[T](path: Path, *builders: Callable[..., T]) -> T:
    """Build something from the fields of a JSON file. The first builder is for version 1."""
    try:
        data = json.loads(path.read_bytes())
        if (version := data.pop("version")) <= len(builders):
            return builders[version - 1](**data)
    except ValueError, KeyError, TypeError, AttributeError, IndexError:
        raise ValueError(f"{path} is damaged. Restore it from a copy.") from None
    raise ValueError(f"{path} was written by a newer release. Upgrade regression-workbook.")
