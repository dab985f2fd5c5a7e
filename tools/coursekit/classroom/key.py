"""The teacher's key: who was given which data. It is one file of plain data, with a version."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from anytable.reading.writing import replacing
from coursekit.classroom.roster import Person

VERSION = 1
FILE = "key.json"
T = TypeVar("T")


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
    """

    homework: int | str
    cells: list[dict[str, Any]]
    forms: dict[str, Any]
    headings: dict[str, str]
    students: list[Student] = field(default_factory=list)

    def source(self, folder: Path) -> int | Path:
        """Return the homework's number, or the full path of its file."""
        if isinstance(self.homework, int):
            return self.homework
        return (folder.resolve() / self.homework).resolve()

    def save(self, folder: Path) -> None:
        """Write the key whole or not at all."""
        with replacing(folder / FILE) as draft:
            draft.write_text(json.dumps({"version": VERSION, **asdict(self)}), encoding="utf-8")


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

    def build(students: list[dict[str, Any]], **rest: Any) -> Key:
        return Key(**rest, students=[Student(Person(**s.pop("person")), **s) for s in students])

    return read_versioned(path, VERSION, build)


def read_versioned[T](path: Path, version: int, build: Callable[..., T]) -> T:
    """Build something from the fields of a JSON file, unless it is damaged or of a later format."""
    try:
        data = json.loads(path.read_bytes())
        if data.pop("version") <= version:
            return build(**data)
    except ValueError, KeyError, TypeError, AttributeError:
        raise ValueError(f"{path} is damaged. Restore it from a copy.") from None
    raise ValueError(f"{path} was written by a newer release. Upgrade regression-workbook.")
