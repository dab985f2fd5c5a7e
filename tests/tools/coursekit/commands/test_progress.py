"""`workbook progress`: it lasts, it reads released notebooks, and it never merges learners."""

import shutil

import nbformat
import pytest

from coursekit.commands.authoring import execute
from coursekit.commands.progress import report
from tests.support.released import answer, cell_with, lay_out_released, load, save

FRAMING = "01_framing.ipynb"


@pytest.fixture
def work(tmp_path):
    return lay_out_released(tmp_path / "my-work")


def framing_line(folder):
    return next(line for line in report(folder) if line.startswith("01_"))


def rows(*folders):
    return {line.split()[0].split("/")[-1]: line.split()[1:3] for line in report(*folders)[2:]}


@pytest.mark.parametrize("damage", [b"{half", b"[]", b'{"cells": [3]}', b"\xff\x00\xfe", b""])
def test_released_feedback_is_read_and_damaged_notebooks_are_named(work, damage):
    answer(work / FRAMING, "01-kind", 'answer = "c"')
    answer(work / FRAMING, "01-separate", "pass", "known mistake")
    (work / "00_start_here.ipynb").write_bytes(damage)
    text = "\n".join(report(work))
    assert "1/3  solved: 01-kind; tried: 01-separate; untouched: 01-tidy" in text
    assert "Solved 1 of" in text and "00_start_here.ipynb is damaged" in text
    assert text.count("tried") == 1


@pytest.mark.parametrize("status", [None, "not started"])
def test_an_answer_without_its_feedback_is_not_untouched(work, status):
    answer(work / FRAMING, "01-kind", 'answer = "c"', status)
    assert "tried: 01-kind; untouched: 01-separate" in framing_line(work)


def test_a_pass_outlasts_its_feedback_until_the_answer_changes(work):
    source = answer(work / FRAMING, "01-kind", 'answer = "c"', None)
    cells = [nbformat.v4.new_code_cell(text) for text in ["from helpers import check", source]]
    execute(nbformat.v4.new_notebook(cells=cells), work)
    notebook = load(work / FRAMING)
    cell_with(notebook, source)["outputs"] = [{"output_type": "error", "ename": "NameError"}]
    save(work / FRAMING, notebook)
    assert "solved: 01-kind" in framing_line(work)
    answer(work / FRAMING, "01-kind", 'answer = "a"', None)
    assert "tried: 01-kind" in framing_line(work)


def test_all_of_my_work_is_one_learners_but_for_old_versions(work):
    shutil.copytree(work, work / "old-versions" / "2027-01-01")
    answer(work / "old-versions" / "2027-01-01" / FRAMING, "01-tidy", "pass")
    answer(shutil.copy(work / FRAMING, work / "mine.ipynb"), "01-kind", 'answer = "c"')
    assert "1/3  solved: 01-kind;" in framing_line(work)


def test_each_learner_has_a_row_however_the_work_was_handed_in(work, tmp_path):
    handed_in = tmp_path / "class"
    names = ["ada.ipynb", "bo_01_framing.ipynb", f"cy/{FRAMING}", f"di/my-work/{FRAMING}"]
    for name, exercise in zip(names, ["01-kind", "01-tidy"] * 2, strict=True):
        (handed_in / name).parent.mkdir(parents=True, exist_ok=True)
        answer(shutil.copy(work / FRAMING, handed_in / name), exercise, "pass")
    second = shutil.copy(work / "02_exploring.ipynb", handed_in / "bo_02_exploring.ipynb")
    answer(second, "02-typo", "pass", "error")
    one = ["1", "0"]
    assert rows(handed_in) == {"ada.ipynb": one, "bo*": ["1", "1"], "cy": one, "my-work": one}
    assert rows(handed_in / "cy", work) == {"cy": one, "my-work": ["0", "0"]}


def test_a_renamed_my_work_is_one_learners_and_a_scratch_notebook_is_nobodys(work, tmp_path):
    ada, bo = (shutil.copytree(work, tmp_path / "class" / name) for name in ["ada", "bo"])
    answer(shutil.copy(ada / FRAMING, ada / "01_framing-Copy1.ipynb"), "01-kind", "pass")
    answer(shutil.copy(ada / FRAMING, ada / "week 1.ipynb"), "01-tidy", "pass", "error")
    save(tmp_path / "class" / "Untitled.ipynb", {"cells": []})
    assert rows(tmp_path / "class") == rows(ada, bo) == {"ada": ["1", "1"], "bo": ["0", "0"]}
    assert "solved: 01-kind; tried: 01-tidy" in framing_line(ada)
    shutil.copy(bo / FRAMING, bo / "01_framing (2).ipynb")
    assert len(report(ada, bo)) == 2 + 3
