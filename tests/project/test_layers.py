"""What may import what, and what importing costs."""

import ast
import graphlib
import re
import subprocess
import sys

import pytest

import helpers
from tests.support import ROOT

MODULES = {
    ".".join(path.relative_to(base).with_suffix("").parts).removesuffix(".__init__"): path
    for base, package in [(ROOT, "helpers"), (ROOT / "tools", ".")]
    for path in (base / package).rglob("*.py")
}
MAY_IMPORT = {
    "helpers.method": (),
    "anytable.reading": ("helpers.method",),
    "anytable.model": ("helpers.method", "anytable.reading"),
    "anytable.search": ("helpers.method", "anytable"),
    "coursekit": ("helpers.method", "anytable.reading"),
}


def imports_of(module):
    """Return our modules that this one imports, lazily, for annotations or in any other way."""
    found = set()
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            found |= {name if name in MODULES else node.module for name in names}
    return found & MODULES.keys()


def loaded_by(code):
    code += "\nimport sys; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_only_downwards(layer):
    for module in MODULES:
        if module.startswith(layer):
            for name in imports_of(module):
                assert name.startswith((layer, *MAY_IMPORT[layer])), f"{module} imports {name}"


def test_no_files_import_each_other():
    graph = {module: imports_of(module) for module in MODULES}
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(MODULES)


def test_importing_helpers_loads_nothing_else():
    assert loaded_by("import helpers") & {*MODULES, "numpy"} == {"helpers"}


def test_part_one_loads_no_tool_but_the_checker():
    lessons = sorted(ROOT.glob("notebooks/[0-9][0-9]_*.py"))[:12]
    nodes = [node for path in lessons for node in ast.parse(path.read_bytes()).body]
    ours = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module.startswith("helpers")]
    unused = ("anytable", "coursekit.classroom", "coursekit.commands", "sklearn", "statsmodels")
    loaded = loaded_by("\n".join(map(ast.unparse, ours)))
    assert "coursekit.checking" in loaded and not [m for m in loaded if m.startswith(unused)]


def test_the_reference_lists_every_public_name():
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r":: helpers\.(\w+)\n", page)) == sorted(helpers.__all__)
    for lesson in ROOT.glob("notebooks/**/[0-9h][0-9]_*.py"):
        lines = re.findall(r"from helpers\.workbook import (.+)", lesson.read_text("utf-8"))
        for module in re.findall(r"\w+", " ".join(lines)):
            assert f":: helpers.workbook.{module}" in page
    assert all(hasattr(helpers, name) for name in helpers.__all__)
