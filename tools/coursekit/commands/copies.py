"""The learner's own copies of the lessons. Laying them out never replaces an existing file."""

import hashlib
import json
import os
from itertools import count
from pathlib import Path

from coursekit.checking.passes import MY_WORK
from coursekit.commands import saved
from coursekit.commands.saved import Notebook
from coursekit.places import NOTEBOOKS
from helpers.method.files import write_whole
from helpers.method.installation import workbook_command

HOMEWORK = "homework"


def lessons() -> list[Path]:
    return sorted(NOTEBOOKS.glob("[0-9][0-9]_*.ipynb"))


def originals() -> list[Path]:
    """Return the lessons, and then the homeworks."""
    return lessons() + sorted((NOTEBOOKS / HOMEWORK).glob("h[0-9]_*.ipynb"))


def my_work() -> Path:
    """Return the my-work/ that we are inside, or else the one in this folder."""
    inside = [folder for folder in [Path.cwd(), *Path.cwd().parents] if folder.name == MY_WORK]
    return inside[0] if inside else Path(MY_WORK)


def place_of(original: Path, folder: Path) -> Path:
    """Return where in the learner's folder the copy of a lesson or homework belongs."""
    return folder / original.relative_to(NOTEBOOKS)


def find_lesson(number: str, among: list[Path]) -> Path:
    """Return the lesson that ``7``, ``07`` or a file name refers to, or the homework ``h1``."""
    for lesson in among:
        if lesson.name[:2] == Path(number).name.split("_")[0].zfill(2):
            return lesson
    choices = ", ".join(lesson.name[:2] for lesson in among)
    raise ValueError(f"There is no lesson {number!r}. Choose from {choices}.")


def learner_copy(lesson: Path) -> Notebook:
    return unpaired(saved.parse(lesson.read_bytes()))


def unpaired(notebook: Notebook) -> Notebook:
    """Part a lesson from its script, and stamp it with the version of its text."""
    text = json.dumps([cell["source"].splitlines(keepends=True) for cell in notebook["cells"]])
    notebook["metadata"].pop("jupytext", None)
    notebook["metadata"]["workbook"] = {"version": hashlib.sha256(text.encode()).hexdigest()[:12]}
    return notebook


def as_bytes(notebook: Notebook) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode(errors="backslashreplace")


def add_missing(folder: Path) -> int:
    """Copy the lessons and homeworks that the folder lacks, and return how many that was."""
    missing = [path for path in originals() if not os.path.lexists(place_of(path, folder))]
    for original in missing:
        write_whole(place_of(original, folder), as_bytes(learner_copy(original)))
    return len(missing)


def _version(path: Path) -> str | None:
    """Return a copy's version, an empty text if it does not say, or None if it is damaged."""
    try:
        return saved.version(saved.parse(path.read_bytes())) or ""
    except OSError, ValueError:
        return None


def lay_out(folder: Path) -> list[str]:
    """Add what the folder lacks, and report on the copies that were already there."""
    added = add_missing(folder)
    report = [f"Your notebooks are in {folder} ({added} added, {len(originals()) - added} kept)."]
    outdated = []
    for original in originals():
        beside = place_of(original, folder).parent.glob(f"{original.stem}*.ipynb")
        versions = [_version(path) for path in beside]
        if saved.version(learner_copy(original)) in versions:
            continue
        if any(versions):
            outdated.append(original.name[:2])
        elif _version(place_of(original, folder)) == "":
            report.append(
                f"{original.name} does not say which version it is. Yours is untouched; "
                f"{workbook_command('update')} goes by its cells, and carries your work over."
            )
        else:
            report.append(
                f"{original.name} is damaged. Yours is untouched; "
                f"{workbook_command(f'fresh {original.name[:2]}')} puts a new copy beside it."
            )
    if outdated:
        report.append(
            f"There is a newer version of {', '.join(outdated)}. Yours are untouched; "
            f"{workbook_command('update')} updates them and carries your work over."
        )
    return report


def fresh_copy(number: str, folder: Path) -> Path:
    """Put a new copy of one lesson beside the learner's own, and return its path."""
    original = find_lesson(number, originals())
    usual = place_of(original, folder)
    paths = (usual.with_suffix(f".fresh-{i}.ipynb") if i else usual for i in count())
    path = next(path for path in paths if not os.path.lexists(path))
    write_whole(path, as_bytes(learner_copy(original)))
    return path
