"""Freeze a release's notebooks as test fixtures, and list every released cell's id.

python run.py python .ci/release.py 0.2.0 aa3cbac  # the version, and the commit that released it

The list, released_cells.json, lets `workbook update` recognise our cells in a copy whose editor
replaced their ids.
"""

import json
import subprocess
import sys
from pathlib import Path

from coursekit.commands import copies, saved

ROOT = Path(__file__).resolve().parents[1]
FROZEN = ROOT / "tests" / "fixtures" / "notebooks"


def git(*arguments: str) -> bytes:
    return subprocess.check_output(["git", *arguments], cwd=ROOT)


def without_data(notebook: saved.Notebook) -> saved.Notebook:
    """Keep only the outputs that are feedback, since the others show other people's data."""
    for cell in notebook["cells"]:
        if "outputs" in cell:
            cell["outputs"] = [o for o in cell["outputs"] if "workbook" in o.get("metadata", {})]
    return notebook


def freeze(version: str, commit: str) -> None:
    notebooks = {}
    for name in git("ls-tree", "-r", "--name-only", f"{commit}:notebooks").decode().splitlines():
        if name.endswith(".ipynb"):
            lesson = saved.parse(git("show", f"{commit}:notebooks/{name}"))
            notebooks[name] = without_data(copies.unpaired(lesson))
    lines = [f"{json.dumps(name)}: {json.dumps(notebook)}" for name, notebook in notebooks.items()]
    (FROZEN / f"{version}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


def list_cells() -> None:
    ids: dict[str, set[str]] = {}
    for release in FROZEN.glob("*.json"):
        for name, notebook in json.loads(release.read_bytes()).items():
            ids.setdefault(Path(name).name, set()).update(saved.own_ids(notebook["cells"]))
    listed = {name: " ".join(sorted(ids[name])) for name in sorted(ids)}
    saved.RELEASED_CELLS.write_text(json.dumps(listed, indent=0) + "\n")


if __name__ == "__main__":
    freeze(*sys.argv[1:])
    list_cells()
