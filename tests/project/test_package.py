"""What the package declares and ships, and installing it away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement

from coursekit.commands import copies
from tests.support import ROOT


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


DECLARED = map(Requirement, tomllib.loads(text("pyproject.toml"))["project"]["dependencies"])
NEEDED = {library.name: library.specifier for library in DECLARED if not library.marker}
COLAB = dict(re.findall(r"(?m)^([\w-]+)==(.+)", text(".ci/colab.txt")))


def test_colab_needs_no_upgrade_and_its_cell_names_all_that_it_may_lack():
    assert all(COLAB[name] in NEEDED[name] for name in NEEDED.keys() & COLAB)
    (names,) = re.findall(r"%pip install -q (\w.+)", text("docs/running.md"))
    assert set(names.split()) == NEEDED.keys() - COLAB.keys() - {"jupyterlab"}


def test_conda_lists_every_library():
    listed = re.findall(r"- ([\w-]+?)(?:-base|-core)?\s", text("environment.yml"))
    assert NEEDED.keys() <= set(listed)


def test_the_lock_names_no_host():
    assert "==" in text("requirements.lock") and "://" not in text("requirements.lock")


def test_the_wheel_takes_only_lessons_and_homeworks_from_notebooks(tmp_path):
    builder = pytest.importorskip("hatchling.builders.wheel").WheelBuilder
    for name in ["pyproject.toml", "README.md"]:
        shutil.copy(ROOT / name, tmp_path)
    wanted = ["07_error.ipynb", "homework/h1_exploring.ipynb"]
    strays = ["07_error.py", "07_error-Copy1.ipynb", "07_error.fresh-1.ipynb", "Untitled.ipynb"]
    strays += ["mine.csv", "tools/mine.py", "tools/07_error.ipynb", "homework/h1_exploring.py"]
    for name in ["../helpers/__init__.py", *wanted, *strays]:
        (path := tmp_path / "notebooks" / name).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    # An editable install must work too. Its wheel has the same name, so it is built first.
    _, wheel = builder(str(tmp_path)).build(versions=["editable", "standard"])
    with ZipFile(wheel) as archive:
        shipped = [name for name in archive.namelist() if ".dist-info" not in name]
    assert sorted(shipped) == ["helpers/__init__.py", *(f"helpers/lessons/{n}" for n in wanted)]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_lays_out_notebooks_that_run(source, tmp_path):
    """The package is installed without its dependencies, which this environment lends it."""
    pytest.importorskip("hatchling")
    uv = shutil.which("uv", path=ROOT / ".uv" / "bin") or shutil.which("uv")
    if not uv:
        pytest.skip("uv is not installed")
    options = ["--quiet", "--no-build-isolation", "--python", sys.executable]
    if source == "wheel":
        subprocess.check_call([uv, "build", *options, "--out-dir", tmp_path, ROOT])
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists() and shutil.which("git"):
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    site, home = tmp_path / "site", tmp_path / "Mes leçons d'été"
    subprocess.check_call([uv, "pip", "install", *options, "--no-deps", "--target", site, package])
    home.mkdir()

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(command, cwd=home, env=environment, text=True)

    assert str(site) in run(sys.executable, "-c", "import helpers; print(helpers.__file__)")
    workbook = shutil.which("workbook", path=site / "bin")
    assert f"{len(copies.originals())} added" in run(workbook, "--no-launch")
    lesson = Path("my-work", "10_using_the_model.ipynb")
    homework = Path("my-work", "homework", "h1_exploring.ipynb")
    notebook, result = (lesson, "test RMSE") if source == "wheel" else (homework, "Not started")
    run(sys.executable, "-m", "jupyter", "execute", "--output=executed", notebook)
    assert result in (home / notebook).with_stem("executed").read_text(encoding="utf-8")
    assert "Solved 0 of" in run(workbook, "progress")
