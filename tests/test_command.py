"""The workbook command: a learner's notebooks are never changed, and progress is read from them."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest

from helpers.workbook.commands import authoring, copies
from helpers.workbook.commands.main import main


@pytest.fixture
def work(tmp_path, monkeypatch):
    """A laid-out my-work folder with one edited lesson, and a package that tests may upgrade."""
    shutil.copytree(copies.lessons()[0].parent, tmp_path / "package" / "lessons")
    monkeypatch.setattr(copies, "PACKAGE", tmp_path / "package")
    (home := tmp_path / "Mes leçons d'été").mkdir()
    monkeypatch.chdir(home)
    assert main(["--no-launch"]) == 0
    edit(home / "my-work" / "03_log_target.ipynb", "# my own notes é")
    return home / "my-work"


def edit(path, text):
    notebook = nbformat.read(path, 4)
    notebook.cells[0].source += text
    nbformat.write(notebook, path)


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_copies_are_valid_and_unpaired(work):
    assert sorted(snapshot(work)) == [lesson.name for lesson in copies.lessons()]
    for path in work.iterdir():
        notebook = nbformat.read(path, 4)
        nbformat.validate(notebook)
        assert "jupytext" not in notebook.metadata


def test_a_second_run_changes_nothing(work, capsys):
    before = snapshot(work)
    assert main(["--no-launch"]) == 0
    assert snapshot(work) == before and "newer" not in capsys.readouterr().out


def test_an_interrupted_run_leaves_no_half_lesson(work, monkeypatch):
    whole = snapshot(work)
    (work / "05_linear_model.ipynb").unlink()
    before = snapshot(work)

    def interrupted(path, text, encoding):
        path.write_bytes(text[:99].encode())
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "write_text", interrupted)
        main(["--no-launch"])
    assert snapshot(work) == before
    assert main(["--no-launch"]) == 0 and snapshot(work) == whole


def test_an_upgrade_is_announced_and_a_fresh_copy_goes_beside_the_old(work, capsys):
    before = snapshot(work)
    edit(copies.lessons()[3], "A better explanation.")
    main(["--no-launch"])
    assert snapshot(work) == before
    assert [line[:35] for line in capsys.readouterr().out.splitlines() if "newer" in line] == [
        "03_log_target.ipynb has a newer ver"
    ]
    assert main(["fresh", "3"]) == main(["fresh", "03"]) == 0
    after = snapshot(work)
    for name in ["03_log_target.fresh-1.ipynb", "03_log_target.fresh-2.ipynb"]:
        assert b"A better explanation." in after.pop(name)
    assert after == before
    main(["--no-launch"])
    assert "newer" not in capsys.readouterr().out


def test_a_damaged_copy_is_kept_and_named(work, capsys):
    (work / "01_framing.ipynb").write_text("{half")
    main(["--no-launch"])
    assert "01_framing.ipynb is damaged" in capsys.readouterr().out
    assert (work / "01_framing.ipynb").read_text() == "{half"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["fresh", "99"], "no lesson '99'"), (["progress", "x"], "no notebooks")],
)
def test_bad_arguments_are_explained(work, capsys, arguments, message):
    assert main(arguments) == 1 and message in capsys.readouterr().err


@pytest.mark.parametrize("damage", [b"{half", b"[]", b'{"cells": [3]}', b"\xff\x00\xfe", b""])
def test_progress_reads_saved_feedback_and_names_damaged_notebooks(work, capsys, damage):
    path = work / "01_framing.ipynb"
    text = json.dumps(json.loads(path.read_bytes()))
    for status in ["correct", "known mistake"]:
        text = text.replace('"status": "not started"', f'"status": "{status}"', 1)
    path.write_text(text)
    (work / "00_start_here.ipynb").write_bytes(damage)
    assert main(["progress", str(work)]) == 0
    report = capsys.readouterr().out
    assert "1/3  solved: 01-kind; tried: 01-separate; untouched: 01-tidy" in report
    assert "Solved 1 of" in report and "00_start_here.ipynb is damaged" in report


@pytest.mark.real_data("cars.csv", "housing.csv")
def test_refreshing_twice_makes_no_diff_and_a_failure_keeps_the_notebook(tmp_path):
    script = Path(shutil.copy(authoring.scripts(["06"])[0], tmp_path))
    assert authoring.refresh(script) and not authoring.refresh(script)
    before = script.with_suffix(".ipynb").read_bytes()
    script.write_text("# %%\n1 / 0\n")
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        authoring.refresh(script)
    assert script.with_suffix(".ipynb").read_bytes() == before
