"""Carry a learner's work from their copy of a lesson into its new version."""

import re
import uuid
from collections import defaultdict
from collections.abc import Callable
from difflib import SequenceMatcher

from coursekit.commands import saved
from coursekit.commands.saved import Cell, Notebook

YOUR_VERSION = (
    "*Kept in an update: the next cell is your edit. The lesson's present version comes after it, "
    "and is the one that later cells use.*"
)
YOUR_OLD_CELL = (
    "*Kept in an update: your edit of a cell that the lesson no longer has. It may need names from "
    "the old lesson, which is in `old-versions`.*"
)


def merge(copy: Notebook, lesson: Notebook, ours: set[str]) -> tuple[Notebook, list[Cell]]:
    """Return the new lesson with the learner's cells in it, and those cells.

    An answer, or an edit of a cell that we did not change, takes that cell's place. An edit of a
    cell that we changed too goes above ours, which later cells depend on. An added cell goes below
    the one that it followed. `ours` holds the ids of this lesson's cells, in any version.
    """
    old, new = copy["cells"], lesson["cells"]
    edited = [text_id not in ours for text_id in saved.text_ids(old)]
    same = _same_cells(old, new)
    similar = _similar_cells(old, new, same, edited)
    places = same | similar

    cells, carried = list(new), []
    below: dict[int, list[Cell]] = defaultdict(list)
    for i, cell in enumerate(old):
        if not edited[i] or not cell["source"].strip():
            continue
        if cell["source"].strip() not in (YOUR_VERSION, YOUR_OLD_CELL):
            carried.append(cell)
        if i in same:
            replaced = new[same[i]]
            metadata = replaced["metadata"] | cell["metadata"]
            cells[same[i]] = cell | {"id": replaced["id"], "metadata": metadata}
        elif i in similar:
            below[similar[i] - 1] += [_note(YOUR_VERSION), cell]
        elif _has_our_id(cell):
            below[_place_for_added(i, places, edited, len(new))] += [_note(YOUR_OLD_CELL), cell]
        else:
            below[_place_for_added(i, places, edited, len(new))].append(cell)

    merged = [_with_new_id(cell) for cell in below[-1]]
    for j, cell in enumerate(cells):
        merged += [cell, *map(_with_new_id, below[j])]
    metadata = lesson["metadata"] | copy["metadata"] | {"workbook": lesson["metadata"]["workbook"]}
    metadata.pop("jupytext", None)
    return lesson | {"cells": merged, "metadata": metadata}, carried


def _note(text: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": text}


def _same_cells(old: list[Cell], new: list[Cell]) -> dict[int, int]:
    """Pair old cells with new ones by position: first by id, then by text, then by exercise."""
    pairs: dict[int, int] = {}

    def pair_by(keys: Callable[[list[Cell]], list]) -> None:
        free = {key: j for j, key in enumerate(keys(new)) if key and j not in pairs.values()}
        for i, key in enumerate(keys(old)):
            if i not in pairs and key in free:
                pairs[i] = free.pop(key)

    pair_by(saved.own_ids)
    pair_by(saved.text_ids)
    pair_by(lambda cells: [_exercise(cell) if _is_tagged(cell) else "" for cell in cells])
    pair_by(lambda cells: [_exercise(cell) for cell in cells])
    return pairs


def _exercise(cell: Cell) -> str:
    return "".join(saved.checked_in(cell)[:1])


def _is_tagged(cell: Cell) -> bool:
    return "exercise" in (cell["metadata"].get("tags") or [])


def _has_our_id(cell: Cell) -> bool:
    return bool(re.fullmatch(r"[0-9a-f]{10}", str(cell.get("id"))))


def _similar_cells(
    old: list[Cell], new: list[Cell], same: dict[int, int], edited: list[bool]
) -> dict[int, int]:
    """Pair each remaining cell of the old lesson with the new cell that it probably became."""
    pairs = {}
    free = [j for j in range(len(new)) if j not in same.values()]
    ids_kept = any(map(_has_our_id, old))  # Without them, only likeness shows what was edited.
    for i, cell in enumerate(old):
        added = edited[i] and ids_kept and not _has_our_id(cell)
        if i in same or added:
            continue
        likeness, j = max(((_likeness(cell, new[j]), j) for j in free), default=(0, 0))
        if likeness > 0.5:
            pairs[i] = j
            free.remove(j)
    return pairs


def _likeness(first: Cell, second: Cell) -> float:
    if first["cell_type"] != second["cell_type"]:
        return 0
    a, b = (re.findall(r"\w+", cell["source"]) for cell in (first, second))
    return SequenceMatcher(None, a, b, autojunk=False).ratio()


def _place_for_added(i: int, places: dict[int, int], edited: list[bool], total: int) -> int:
    """Return the position of the new cell that an added cell should follow, or -1 for the top."""
    above = [k for k in range(i) if k in places or not edited[k]]
    if not above:
        return -1
    if above[-1] in places:
        return places[above[-1]]
    # The cell above is gone. Go as late as possible, so that what replaced it has been run.
    following = [places[k] for k in sorted(places) if k > i]
    return (following[0] if following else total) - 1


def _with_new_id(cell: Cell) -> Cell:
    return cell | {"id": f"yours-{uuid.uuid4().hex[:8]}"}
