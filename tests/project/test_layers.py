"""The package's layers, and what importing it costs."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import helpers
from tests.support import ROOT

PACKAGE = Path(helpers.__file__).parent
LAYERS = ["method", "tables", "recipes", "workbook"]
HEAVY = ("matplotlib", "seaborn", "IPython", "ipywidgets", "sklearn", "statsmodels")


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_point_only_downwards(layer):
    above = [f"helpers.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :]]
    forbidden = (*above, *(name for name in HEAVY if (layer, name) != ("recipes", "sklearn")))
    for path in (PACKAGE / layer).rglob("*.py"):
        for name in imported(path):
            assert name != "helpers" and not name.startswith(forbidden), f"{path} imports {name}"


def test_importing_helpers_loads_no_heavy_library():
    code = f"import helpers, sys; print([m for m in {HEAVY} if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_the_reference_lists_every_public_name():
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r":: helpers\.(\w+)\n", page)) == sorted(helpers.__all__)
    for lesson in ROOT.glob("notebooks/**/*.py"):
        lines = re.findall(r"from helpers\.workbook import (.+)", lesson.read_text("utf-8"))
        for module in re.findall(r"\w+", " ".join(lines)):
            assert f":: helpers.workbook.{module}" in page
    assert all(hasattr(helpers, name) for name in helpers.__all__)
