"""`workbook update`: bring the learner's copies up to date, and keep the old files."""

from collections.abc import Iterator
from datetime import date
from itertools import count
from pathlib import Path

from coursekit.checking import passes
from coursekit.checking.judging import CORRECT
from coursekit.commands import copies, saved
from coursekit.commands.merging import merge
from coursekit.commands.saved import Cell, Notebook
from helpers.method import notes
from helpers.method.files import write_whole
from helpers.method.installation import workbook_command

# With fewer of a lesson's cells than this, a renamed notebook has become something else.
CELLS_OF_A_COPY = 10


def update(folder: Path) -> Iterator[str]:
    """Update each copy in turn, and yield a report as it goes, in case it is interrupted."""
    if not folder.is_dir():
        raise ValueError(
            f"There is no {folder} here. Go to the folder that holds it, or run "
            f"{workbook_command()} to start one."
        )
    course = {path.name: copies.learner_copy(path) for path in copies.originals()}
    names = (f"{date.today()}-{i}" if i > 1 else f"{date.today()}" for i in count(1))
    backup = next(
        path for name in names if not (path := folder / saved.OLD_VERSIONS / name).exists()
    )
    updated = left = 0
    for path in saved.notebooks_in(folder):
        relative = path.relative_to(folder)
        try:
            content = path.read_bytes()
            if not (merged := _merged(path.name, saved.parse(content), course)):
                continue
            if not backup.exists():
                yield f"The old files are kept, exactly as they were, in {backup}"
            write_whole(backup / relative, content)
            _record_passes(path.parent, merged[1])
            _replace(path.resolve(), content, copies.as_bytes(merged[0]))
        except (OSError, ValueError) as error:
            left += 1
            yield f"{relative} was left as it is: {error}.{_way_out(path, course)}"
        else:
            updated += 1
            yield f"{relative} is updated{_what_was_carried(merged[1])}."
    added = copies.add_missing(folder)
    if updated or added or left:
        yield f"{updated} updated, {added} added, {left} not updated."
    else:
        yield "Everything is up to date."
    if updated:
        yield "If one is open in JupyterLab, choose File > Reload Notebook from Disk."


def _merged(
    name: str, copy: Notebook, course: dict[str, Notebook]
) -> tuple[Notebook, list[Cell]] | None:
    """Return what `merge` makes of a copy, or None if it is current or the learner's own."""
    stamp = saved.version(copy)
    if stamp in [saved.version(lesson) for lesson in course.values()]:
        return None
    cells = copy["cells"]
    ids = {*saved.own_ids(cells), *saved.text_ids(cells)}
    known = {original: saved.lesson_ids(original, lesson) for original, lesson in course.items()}
    best = max(course, key=lambda original: len(known[original] & ids))
    named = name.startswith(Path(best).stem)
    titled = any(cell["source"].startswith(f"# {best[:2]} · ") for cell in cells)
    marked, shared = stamp or titled, len(known[best] & ids)
    if (named and marked and shared) or ((named or marked) and shared >= CELLS_OF_A_COPY):
        # A cell that was brought in from another lesson keeps its id, but is the learner's here.
        brought_in = set().union(*known.values()) - known[best]
        return merge(copy, course[best], (known[best] | set(saved.own_ids(cells))) - brought_in)
    if stamp or name in course:
        raise ValueError("it is not recognisable as a copy of a lesson")
    return None


def _record_passes(folder: Path, cells: list[Cell]) -> None:
    """Make the passes last that were earned before there was a record of them."""
    for cell in cells:
        for name, status in saved.verdicts(cell):
            if status == CORRECT:
                passes.record(folder, name, cell["source"])


def _replace(path: Path, before: bytes, after: bytes) -> None:
    if path.read_bytes() != before:
        raise ValueError("it was saved again during the update")
    write_whole(path, after)


def _what_was_carried(cells: list[Cell]) -> str:
    answers = sum(bool(saved.checked_in(cell)) for cell in cells)
    kinds = {"answer": answers, "other cell": len(cells) - answers}
    parts = [notes.count(number, noun) for noun, number in kinds.items() if number]
    return f", with {' and '.join(parts)} of yours" if parts else ""


def _way_out(path: Path, course: dict[str, Notebook]) -> str:
    advice = ""
    checkpoint = path.parent / ".ipynb_checkpoints" / f"{path.stem}-checkpoint.ipynb"
    if checkpoint.exists():
        advice += f" JupyterLab has an earlier save of it in {checkpoint}."
    if path.name in course:
        advice += f" {workbook_command(f'fresh {path.name[:2]}')} puts a new copy beside it."
    return advice
