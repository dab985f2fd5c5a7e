"""Each lesson, in a new kernel."""

import time

import nbformat

from benchmarks.report import header, row
from coursekit.commands.authoring import execute
from coursekit.commands.copies import lessons as lesson_files


def run():
    header("Lesson", "Seconds, with a new kernel")
    total = 0
    for path in lesson_files():
        start = time.perf_counter()
        execute(nbformat.read(path, 4), path.parent)
        total += (seconds := time.perf_counter() - start)
        row(path.stem, f"{seconds:.1f}")
    row("All", f"{total:.0f}")
