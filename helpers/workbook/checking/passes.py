"""A lasting record of which cells have passed their check.

Feedback is saved with a notebook, but is lost when its cell is cleared or fails after a restart.
The record is a hidden file beside the notebooks, with a line for each exercise and passing cell.
"""

import contextlib
import hashlib
from pathlib import Path

MY_WORK = "my-work"
RECORD = ".solved-v1.txt"


def entry(name: str, cell: str) -> str:
    """Return the record's line for this exercise and cell text."""
    text = "\n".join(line.rstrip() for line in cell.strip().splitlines())
    return f"{name} {hashlib.sha256(text.encode(errors='replace')).hexdigest()[:12]}"


def entries(folder: Path) -> set[str]:
    try:
        return set((folder / RECORD).read_text(encoding="utf-8", errors="replace").splitlines())
    except OSError:
        return set()


def remember_pass(name: str) -> None:
    """Record the cell that is running, if it is in a notebook inside my-work/."""
    from IPython import get_ipython

    with contextlib.suppress(OSError):
        if not (shell := get_ipython()) or MY_WORK not in Path.cwd().parts:
            return
        line = entry(name, shell.history_manager.input_hist_raw[-1])
        if line not in entries(Path.cwd()):
            with open(RECORD, "a", encoding="utf-8") as file:
                file.write(line + "\n")
