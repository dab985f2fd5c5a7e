"""For authors: rebuild a lesson's notebook from its script, the same way every time."""

from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from coursekit.commands.copies import find_lesson
from coursekit.commands.saved import text_ids
from coursekit.places import NOTEBOOKS
from helpers.method.datasets import SOURCES, fetch

METADATA = {
    "jupytext": {
        "formats": "ipynb,py:percent",
        "notebook_metadata_filter": "-jupytext.text_representation",
    },
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
}


def scripts(numbers: list[str]) -> list[Path]:
    """Return the scripts of these lessons (``07``) and homeworks (``h3``), or of them all."""
    found = sorted(NOTEBOOKS.glob("[0-9][0-9]_*.py")) + sorted(NOTEBOOKS.glob("homework/h?_*.py"))
    if not found:
        raise ValueError("The lessons' scripts are only in a clone of the project.")
    return [find_lesson(number, found) for number in numbers] or found


def execute(notebook: nbformat.NotebookNode, folder: Path) -> None:
    """Run every cell in a fresh kernel, and keep only outputs that are the same on every run."""
    client = NotebookClient(
        notebook,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": folder}},
        extra_arguments=["--log-level=ERROR"],
    )
    client.execute()
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell, cell_id in zip(notebook.cells, text_ids(notebook.cells), strict=True):
        cell.id = cell_id
        cell.metadata.pop("lines_to_next_cell", None)
        for output in cell.get("outputs", []):
            output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)


def refresh(script: Path) -> bool:
    """Execute a script on the real data and save its notebook. Return whether that changed."""
    for name in SOURCES:
        fetch(name)
    notebook = jupytext.read(script)
    try:
        execute(notebook, script.parent)
    except CellExecutionError as error:
        raise ValueError(
            f"{script.name} failed, so its notebook was not changed.\n{error.ename}: {error.evalue}"
        ) from None
    path, content = script.with_suffix(".ipynb"), (nbformat.writes(notebook) + "\n").encode()
    if path.exists() and path.read_bytes() == content:
        return False
    path.write_bytes(content)
    return True
