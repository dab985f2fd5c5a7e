"""The workbook command: a learner's notebooks are laid out, and never changed unasked."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from coursekit.commands import authoring, copies
from coursekit.commands.main import main
from helpers.method import installation
from helpers.method.installation import workbook_command


@pytest.fixture
def work(tmp_path, monkeypatch):
    """A laid-out my-work folder with one edited lesson, and a package that tests may upgrade."""
    shutil.copytree(copies.lessons()[0].parent, tmp_path / "package" / "lessons")
    monkeypatch.setattr(copies, "NOTEBOOKS", tmp_path / "package" / "lessons")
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
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_copies_are_valid_and_unpaired(work):
    assert sorted(snapshot(work)) == [original.name for original in copies.originals()]
    for path in work.rglob("*.ipynb"):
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

    def interrupted(descriptor):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", interrupted)
        assert main(["--no-launch"]) == 130
    assert snapshot(work) == before
    assert main(["--no-launch"]) == 0 and snapshot(work) == whole


def test_an_upgrade_is_announced_and_a_fresh_copy_goes_beside_the_old(work, capsys):
    before = snapshot(work)
    edit(copies.lessons()[3], "A better explanation.")
    main(["--no-launch"])
    assert snapshot(work) == before
    assert "newer version of 03. Yours are untouched" in capsys.readouterr().out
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


@pytest.mark.parametrize("inside", [".", "homework"])
def test_the_commands_work_from_inside_my_work(work, monkeypatch, capsys, inside):
    (work / inside).mkdir(exist_ok=True)
    monkeypatch.chdir(work / inside)
    for arguments in [["--no-launch"], ["progress"], ["update"], ["fresh", "3"]]:
        assert main(arguments) == 0
    assert (work / "03_log_target.fresh-1.ipynb").exists() and not list(work.rglob("my-work"))


@pytest.mark.parametrize("options", [["--port", "9000"], ["--port=9000", "--no-browser"], []])
def test_other_options_go_to_jupyterlab(work, monkeypatch, options):
    calls = []
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("subprocess.call", lambda command, env: calls.append(command))
    assert main(options) == 0 and calls[0][6:] == options


def test_messages_give_the_command_in_the_form_that_works(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr("shutil.which", lambda name: None)
    monkeypatch.setattr(installation, "PROJECT", tmp_path)
    *_, module, option = workbook_command("--help").strip("`").split()
    assert subprocess.run([sys.executable, "-m", module, option], check=False).returncode == 0
    monkeypatch.setattr("shutil.which", lambda name: name)
    assert workbook_command("update") == "`workbook update`"
    (tmp_path / "run.py").touch(), (tmp_path / "my-work").mkdir()
    monkeypatch.setattr("sys.prefix", str(tmp_path / ".venv"))
    monkeypatch.chdir(tmp_path)
    assert workbook_command() == "`python run.py workbook`"
    monkeypatch.chdir("my-work")
    assert workbook_command("fetch") == "`python ../run.py workbook fetch`"


def test_kernels_do_not_spin_for_a_core_unless_the_learner_asks(tmp_path, monkeypatch):
    seen = {}
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr("subprocess.call", lambda command, env: seen.update(env))
    monkeypatch.delenv("OMP_WAIT_POLICY", raising=False)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    main([])
    assert (seen["OMP_WAIT_POLICY"], seen["OPENBLAS_NUM_THREADS"]) == ("passive", "8")


@pytest.mark.real_data("cars.csv", "housing.csv")
def test_refreshing_twice_makes_no_diff_and_a_failure_keeps_the_notebook(tmp_path):
    script = Path(shutil.copy(authoring.scripts(["06"])[0], tmp_path))
    assert authoring.refresh(script) and not authoring.refresh(script)
    before = script.with_suffix(".ipynb").read_bytes()
    script.write_text("# %%\n1 / 0\n")
    with pytest.raises(ValueError, match="ZeroDivisionError"):
        authoring.refresh(script)
    assert script.with_suffix(".ipynb").read_bytes() == before
