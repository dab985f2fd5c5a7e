"""Learners' copies of the released lessons, and ways to work on them as a learner would."""

import json
import uuid

from tests.support import FIXTURES

RELEASES = {
    path.stem: json.loads(path.read_bytes()) for path in sorted(FIXTURES.glob("notebooks/*.json"))
}


def lay_out_released(folder, release="0.1.0"):
    for name, notebook in RELEASES[release].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        save(folder / name, notebook)
    return folder


def load(path):
    return json.loads(path.read_bytes())


def save(path, notebook):
    path.write_text(json.dumps(notebook), encoding="utf-8")


def cell_with(notebook, text):
    return next(cell for cell in notebook["cells"] if text in cell["source"])


def answer(path, name, code, status="correct"):
    """Type an answer, and save it with this feedback. With no status, the output is cleared."""
    notebook = load(path)
    cell = cell_with(notebook, f'check("{name}"')
    cell["source"] = f"{code}\n{cell['source'].splitlines()[-1]}"
    if status:
        cell["outputs"][-1]["metadata"]["workbook"]["status"] = status
    else:
        cell["outputs"] = []
    save(path, notebook)
    return cell["source"]


def add_cell(path, below, source):
    notebook = load(path)
    cell = {"cell_type": "markdown", "id": str(uuid.uuid4()), "metadata": {}, "source": source}
    notebook["cells"].insert(notebook["cells"].index(cell_with(notebook, below)) + 1, cell)
    save(path, notebook)
