"""Run a command in the project's locked environment, creating it on first use.

    python run.py workbook
    python run.py pytest

Only Python and pip are needed. uv goes into .uv/ and the libraries into .venv/, so the system's
Python is left as it is, even where it refuses a plain `pip install`.
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
TOOLS = PROJECT / ".uv"


def find_uv() -> "str | None":  # Quoted, so that an old Python gets as far as the message below.
    folders = [str(TOOLS / "bin"), str(TOOLS / "Scripts"), *os.get_exec_path()]
    return shutil.which("uv", path=os.pathsep.join(folders))


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The course needs Python 3.11 or newer: https://www.python.org/downloads/")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if not find_uv():
        subprocess.call([sys.executable, "-m", "pip", "install", "-qU", "--target", TOOLS, "uv"])
    uv = find_uv() or sys.exit("pip could not install uv. Check your connection and try again.")
    # Ctrl+C belongs to the command: JupyterLab uses it to ask before it shuts down.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call([uv, "run", "--frozen", "--project", PROJECT, *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
