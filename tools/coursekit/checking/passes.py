"""A lasting record of which cells have passed their check.

Feedback is saved with a notebook, but is lost when its cell is cleared or fails after a restart.
The record is a hidden file beside the notebooks, with a line for each exercise and passing cell.
"""

import contextlib
import hashlib
from pathlib import Path

lazy from IPython import get_ipython

MY_WORK = "my-work"
RECORD = ".solved-v1.txt"


def digest(text: str) -> str:
    """Return a hash of a cell's text, which ignores how an editor ends its lines."""
    trimmed = "\n".join(line.rstrip() for line in text.rstrip().splitlines())
    return hashlib.sha256(trimmed.encode(errors="replace")).hexdigest()


def entry(name: str, cell: str) -> str:
    """Return the record's line for this exercise and cell text."""
    return f"{name} {digest(cell.lstrip())[:12]}"


def entries(folder: Path) -> set[str]:
    try:
        return set((folder / RECORD).read_text(encoding="utf-8", errors="replace").splitlines())
    except OSError:
        return set()


def record(folder: Path, name: str, cell: str) -> None:
    """Note that this cell passed. A record that cannot be written is no reason to stop."""
    if (line := entry(name, cell)) not in entries(folder):
        with contextlib.suppress(OSError), (folder / RECORD).open("a", encoding="utf-8") as file:
            file.write(line + "\n")


def remember_pass(name: str) -> None:
    """Record the cell that is running, if it is in a notebook inside my-work/."""
    with contextlib.suppress(OSError):
        if (shell := get_ipython()) and MY_WORK in Path.cwd().parts:
            record(Path.cwd(), name, shell.history_manager.input_hist_raw[-1])
