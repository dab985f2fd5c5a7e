"""Remarks for the learner: things worth knowing that are not errors."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple


class Remark(NamedTuple):
    """Something worth saying. Code goes by its ``kind``, and never by its words."""

    kind: str  # such as "unseen level"
    text: str
    column: str | None = None  # the column that it concerns, if any
    rows: Any = None  # an array of the positions of the rows that it concerns, if any
    brief: str = ""  # what to say beside one of those rows, if not the whole text


_COLLECTED: ContextVar[list[Remark] | None] = ContextVar("collected", default=None)


def note(remark: Remark | str) -> None:
    """Show a remark below the cell, as plain text. A bare sentence is of the kind "note".

    To silence all remarks, call ``logging.getLogger("helpers").setLevel("ERROR")``.
    """
    if isinstance(remark, str):
        remark = Remark("note", remark)
    if (collected := _COLLECTED.get()) is None:
        logging.getLogger("helpers").warning(remark.text)
    else:
        collected.append(remark)


@contextmanager
def collect_remarks() -> Iterator[list[Remark]]:
    """Gather the remarks of a ``with`` block in a list, and show none of them.

    Other threads are not affected. To include one, run its work in ``contextvars.copy_context()``.
    """
    collected: list[Remark] = []
    with _COLLECTED.set(collected):
        yield collected


def remarks_are_shown() -> bool:
    """Tell whether a remark made now would be seen. Progress bars follow the same rule."""
    return _COLLECTED.get() is None and logging.getLogger("helpers").isEnabledFor(logging.WARNING)


def count(number: int, noun: str) -> str:
    """Write a number with its noun: ``1 row``, ``2,000 rows``."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def rounded(number: float, digits: int = 3) -> str:
    """Write a number of any size to a few significant digits: ``0.0464``, ``74,800``."""
    return f"{float(f'{number:.{digits}g}'):,.12g}"
