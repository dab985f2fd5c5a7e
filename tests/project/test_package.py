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
from coursekit.commands.main import THREAD_SETTINGS
from tests.support import ROOT


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_every_route_asks_for_the_same_python():
    python = text(".python-version").strip()
    assert tomllib.loads(text("pyproject.toml"))["project"]["requires-python"] == f">={python}"
    assert f"python={python}\n" in text("environment.yml")
    for container in [".binder/Dockerfile", ".devcontainer/devcontainer.json"]:
        assert f"python:{python}" in text(container)


def test_the_containers_set_threads_as_the_command_does():
    for container in [".binder/Dockerfile", ".devcontainer/devcontainer.json"]:
        for name, value in THREAD_SETTINGS.items():
            assert re.search(rf"{name}\W+{value}", text(container))


def test_conda_lists_every_test_tool_that_is_not_optional():
    tools = tomllib.loads(text("pyproject.toml"))["dependency-groups"]["dev"]
    needed = {Requirement(tool).name for tool in tools} - {"mypy", "ruff", "playwright"}
    assert needed <= set(re.findall(r"- ([\w-]+)\s", text("environment.yml")))


def test_the_lock_names_no_host():
    assert "==" in text("requirements.lock") and "://" not in text("requirements.lock")


def test_the_wheel_takes_only_lessons_and_homeworks_from_notebooks(tmp_path):
    builder = pytest.importorskip("hatchling.builders.wheel").WheelBuilder
    for name in ["pyproject.toml", "README.md"]:
        shutil.copy(ROOT / name, tmp_path)
    wanted = ["07_error.ipynb", "answers/lesson_07.py", "homework/h1_exploring.ipynb"]
    strays = ["07_error.py", "07_error-Copy1.ipynb", "07_error.fresh-1.ipynb", "Untitled.ipynb"]
    strays += ["mine.csv", "tools/mine.py", "tools/07_error.ipynb", "homework/h1_exploring.py"]
    for name in ["../helpers/__init__.py", "../tools/anytable/__init__.py", *wanted, *strays]:
        (path := tmp_path / "notebooks" / name).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    # An editable install must work too. Its wheel has the same name, so it is built first.
    _, wheel = builder(str(tmp_path)).build(versions=["editable", "standard"])
    with ZipFile(wheel) as archive:
        shipped = [name for name in archive.namelist() if ".dist-info" not in name]
    packages = {"helpers/__init__.py", "anytable/__init__.py"}
    assert set(shipped) == packages | {f"coursekit/lessons/{name}" for name in wanted}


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
    (home / "my-work").mkdir(parents=True)
    (home / "my-work" / "tools.py").write_text("raise SystemExit  # The learner's own file.")

    def run(*command):
        environment = os.environ | {"PYTHONPATH": str(site)}
        return subprocess.check_output(command, cwd=home, env=environment, text=True)

    where = "import coursekit.answers.lesson_07 as answers; print(answers.__file__)"
    assert str(site) in run(sys.executable, "-c", where)
    workbook = shutil.which("workbook", path=site / "bin")
    assert f"{len(copies.originals())} added" in run(workbook, "--no-launch")
    lesson = Path("my-work", "10_using_the_model.ipynb")
    homework = Path("my-work", "homework", "h1_exploring.ipynb")
    notebook, result = (lesson, "test RMSE") if source == "wheel" else (homework, "Not started")
    run(sys.executable, "-m", "jupyter", "execute", "--output=executed", notebook)
    assert result in (home / notebook).with_stem("executed").read_text(encoding="utf-8")
    assert "Solved 0 of" in run(workbook, "progress")
