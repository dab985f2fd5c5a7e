"""Run the manual's set-up cell on this checkout, and fail if it changes any installed version.

Run it in an environment that holds the versions in colab.txt.
"""

import sys
from importlib import metadata
from pathlib import Path

from IPython.core.interactiveshell import InteractiveShell

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "docs"))


def installed() -> set[str]:
    return {f"{package.name}=={package.version}" for package in metadata.distributions()}


if __name__ == "__main__":
    import pages

    before = installed()
    InteractiveShell.instance().run_cell(pages.setup_cell(ROOT.as_posix())).raise_error()
    if changed := before - installed():
        sys.exit(f"The set-up cell replaced {', '.join(sorted(changed))}.")
    metadata.version("regression-workbook")  # `%pip` only prints its errors; this raises one.
    print("The set-up cell changed nothing, and added", ", ".join(sorted(installed() - before)))
