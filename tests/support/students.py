"""Made-up students, who run their handout's cells without the cost of starting a kernel."""

import contextlib
import io
import json
import re
from unittest import mock

from coursekit.classroom.written import PLACEHOLDER


def work(folder, answers, words="Because the rows are not alike."):
    """Return the handout in this folder as a student would save it, with these answers run."""
    notebook = json.loads(next(folder.glob("*.ipynb")).read_bytes())
    names = {}
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace(PLACEHOLDER, words)
        if cell["cell_type"] != "code":
            continue
        if "Handout(" in cell["source"]:
            with contextlib.chdir(folder):
                exec(cell["source"], names)
        for name in re.findall(r'handout\.record\("(.*?)"', cell["source"]):
            cell["outputs"] = [shown(names["handout"].record, name, answers.get(name, ...))]
    return notebook


def shown(function, *arguments):
    """Return the output that a call displays."""
    with (
        mock.patch("IPython.get_ipython", lambda: None),
        contextlib.redirect_stdout(io.StringIO()) as text,
    ):
        function(*arguments)
    return {"output_type": "display_data", "data": {"text/plain": text.getvalue()}, "metadata": {}}


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")


def solutions(homework):
    return {
        name: question.solution() if question.is_question else question.solution
        for name, question in homework.questions.items()
    }
