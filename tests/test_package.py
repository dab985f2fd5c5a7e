"""Installing the package away from the checkout."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import helpers

ROOT = Path(__file__).resolve().parents[1]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_lays_out_lessons_that_run(source, tmp_path):
    """The package is installed without its dependencies, which this environment lends it."""
    uv = os.environ.get("UV") or shutil.which("uv") or pytest.skip("uv is not installed")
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
    assert "17 added" in run(workbook, "--no-launch")
    lesson = Path("my-work", "10_using_the_model.ipynb")
    run(sys.executable, "-m", "jupyter", "execute", "--inplace", lesson)
    assert "test RMSE" in (home / lesson).read_text(encoding="utf-8")
    assert "Solved 0 of" in run(workbook, "progress")


def test_the_reference_lists_every_public_name():
    page = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r":: helpers\.(\w+)", page)) == sorted(helpers.__all__)
