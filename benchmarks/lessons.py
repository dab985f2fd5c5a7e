"""Run All on each lesson, in a kernel that has just started under `workbook`'s settings."""

import os
import tempfile
from datetime import datetime

import nbformat
from nbclient import NotebookClient

from benchmarks.report import header, row
from coursekit.commands.copies import lessons
from coursekit.commands.main import THREAD_SETTINGS


def run_all(path):
    notebook = nbformat.read(path, 4)
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, extra_arguments=["--log-level=ERROR"])
        client.execute(cwd=folder, env=THREAD_SETTINGS | os.environ)
    clocks = [cell.metadata.get("execution", {}) for cell in notebook.cells]
    moments = [datetime.fromisoformat(moment) for clock in clocks for moment in clock.values()]
    return (max(moments) - min(moments)).total_seconds()


def run():
    paths = lessons()
    for start in range(0, len(paths), 14):
        some = paths[start : start + 14]
        header("Lesson", *(path.name[:2] for path in some))
        row("Seconds", *(f"{run_all(path):.1f}" for path in some))
