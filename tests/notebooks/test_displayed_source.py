"""A function that a lesson displays must run when the learner copies it into a cell."""

import builtins
import dis
import re

import nbformat
import pytest

from coursekit.commands.copies import lessons


def names_in(code, *operations):
    """Return the names that the code, or any function in it, loads or stores."""
    found = {step.argval for step in dis.get_instructions(code) if step.opname in operations}
    inner = [value for value in code.co_consts if hasattr(value, "co_code")]
    return found.union(*(names_in(value, *operations) for value in inner))


@pytest.mark.parametrize("path", lessons(), ids=lambda path: path.stem)
def test_displayed_source_uses_only_names_that_the_lesson_has(path):
    known = set(dir(builtins))
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type != "code":
            continue
        known |= names_in(compile(cell.source, path.name, "exec"), "STORE_NAME")
        shown = "".join(output.get("data", {}).get("text/markdown", "") for output in cell.outputs)
        sources = re.findall(r"(?s)```python\n(.*?)```", shown)
        assert len(sources) >= cell.source.count("show_source(")
        for source in sources:
            used = names_in(compile(source, path.name, "exec"), "LOAD_GLOBAL", "LOAD_NAME")
            assert used <= known, source
            assert max(map(len, source.splitlines())) <= 85, "A narrow window would split a word."
