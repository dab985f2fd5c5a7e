"""How to type the `workbook` command, which depends on how the course was installed."""

import os
import shutil
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]


def workbook_command(arguments: str = "") -> str:
    """Return what to type for ``workbook <arguments>``, in backticks, for use in a message."""
    return f"`{_program()} {arguments}".rstrip() + "`"


def _program() -> str:
    if (PROJECT / "run.py").exists() and Path(sys.prefix).resolve() == PROJECT / ".venv":
        # A notebook's folder says nothing of the terminal's, which is usually the project's.
        if "ipykernel" in sys.modules:
            return "python run.py workbook"
        if Path.cwd().is_relative_to(PROJECT):
            return f"python {Path(os.path.relpath(PROJECT / 'run.py')).as_posix()} workbook"
        return f"python {_quoted(PROJECT / 'run.py')} workbook"
    if shutil.which("workbook"):
        return "workbook"
    return f"{_quoted(sys.executable)} -m coursekit.commands"


def _quoted(path: str | Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)
