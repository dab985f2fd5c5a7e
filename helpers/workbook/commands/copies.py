"""The learner's own copies of the lessons. Nothing here ever replaces an existing file."""

import hashlib
import json
import os
from itertools import count
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[2]


def lessons() -> list[Path]:
    """Return the lessons: those inside an installed package, or else the checkout's."""
    folder = PACKAGE / "lessons" if (PACKAGE / "lessons").is_dir() else PACKAGE.parent / "notebooks"
    return sorted(folder.glob("[0-9][0-9]_*.ipynb"))


def find_lesson(number: str, among: list[Path]) -> Path:
    """Return the lesson that ``7``, ``07`` or a file name refers to."""
    for lesson in among:
        if lesson.name[:2] == Path(number).name.split("_")[0].zfill(2):
            return lesson
    raise ValueError(f"There is no lesson {number!r}. They run from 00 to {among[-1].name[:2]}.")


def learner_copy(lesson: Path) -> dict[str, Any]:
    """Return the lesson unpaired from its script, and stamped with the version of its text."""
    notebook = json.loads(lesson.read_bytes())
    text = json.dumps([cell["source"] for cell in notebook["cells"]])
    notebook["metadata"].pop("jupytext", None)
    notebook["metadata"]["workbook"] = {"version": hashlib.sha256(text.encode()).hexdigest()[:12]}
    return notebook


def _create(path: Path, notebook: dict[str, Any]) -> bool:
    """Write a new file whole or not at all. Return False if the name is taken."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(path):
        return False
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), encoding="utf-8")
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)
    return True


def _version(path: Path) -> str | None:
    try:
        return json.loads(path.read_bytes())["metadata"]["workbook"]["version"]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def lay_out(folder: Path) -> list[str]:
    """Copy the lessons that the folder lacks, and return a report."""
    added, report = 0, []
    for lesson in lessons():
        notebook = learner_copy(lesson)
        if _create(folder / lesson.name, notebook):
            added += 1
            continue
        versions = {_version(path) for path in folder.glob(f"{lesson.stem}*.ipynb")}
        if notebook["metadata"]["workbook"]["version"] not in versions:
            state = "has a newer version" if any(versions) else "is damaged, or not our copy"
            report.append(
                f"{lesson.name} {state}. Yours is untouched; "
                f"`workbook fresh {lesson.name[:2]}` puts a new copy beside it."
            )
    return [
        f"Your lessons are in {folder} ({added} added, {len(lessons()) - added} kept).",
        *report,
    ]


def fresh_copy(number: str, folder: Path) -> Path:
    """Put a new copy of one lesson beside the learner's own, and return its path."""
    lesson = find_lesson(number, lessons())
    notebook = learner_copy(lesson)
    paths = (folder / (f"{lesson.stem}.fresh-{i}.ipynb" if i else lesson.name) for i in count())
    return next(path for path in paths if _create(path, notebook))
