"""`workbook update` carries a learner's work into the new lessons, and loses nothing."""

import os
import shutil

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.commands import copies, saved
from coursekit.commands.main import main
from coursekit.commands.merging import YOUR_OLD_CELL, YOUR_VERSION, merge
from coursekit.commands.progress import report
from tests.support.released import add_cell, answer, cell_with, lay_out_released, load, save

NAME = "04_validation.ipynb"


@pytest.fixture
def work(tmp_path, monkeypatch):
    """Released copies with some work in one, and a package whose every notebook has changed."""
    shutil.copytree(copies.lessons()[0].parent, tmp_path / "package" / "lessons")
    monkeypatch.setattr(copies, "NOTEBOOKS", tmp_path / "package" / "lessons")
    for original in copies.originals():
        revise(original)
    monkeypatch.chdir(tmp_path)
    work = lay_out_released(tmp_path / "my-work")
    answer(work / NAME, "04-report", 'answer = "b"  # é')
    answer(work / NAME, "04-leak", "def fill_gaps(train, val):\n    return train", "wrong shape")
    add_cell(work / NAME, 'check("04-report"', "My note")
    return work


def notebook_of(sources):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in sources]
    for cell, text_id in zip(cells, saved.text_ids(cells), strict=True):
        cell["id"] = text_id
    return {"cells": cells, "metadata": {"workbook": {}}}


def revise(original):
    notebook = saved.parse(original.read_bytes())
    first = notebook["cells"][0]
    notebook["cells"][0] = notebook_of([first["source"] + "\n\nRevised."])["cells"][0]
    save(original, notebook)


def merged_into(copy, lesson):
    return merge(copy, lesson, set(saved.own_ids(copy["cells"])))[0]


def sources(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def files(folder):
    found = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder): path.read_bytes() for path in found}


def assert_carried(path):
    nbformat.validate(nbformat.read(path, 4))
    lesson = sources(load(copies.find_lesson("04", copies.lessons())))
    mine = sources(load(path))
    theirs = [text for text in mine if text not in lesson]
    assert [text[:12] for text in theirs] == ['answer = "b"', "My note", "def fill_gap"]
    assert len(mine) == len(lesson) + 1 and mine[mine.index("My note") - 1] == theirs[0]


def test_work_is_carried_and_the_old_files_are_kept_in_a_named_folder(work, capsys):
    before, progress = files(work), report(work)
    assert main(["update"]) == 0
    text = capsys.readouterr().out
    [backup] = (work / "old-versions").iterdir()
    assert files(backup) == before and str(backup.relative_to(work.parent)) in text
    assert f"{NAME} is updated, with 2 answers and 1 other cell of yours." in text
    assert_carried(work / NAME)
    assert report(work) == progress
    for original in copies.originals():
        if original.name != NAME:
            assert sources(load(copies.place_of(original, work))) == sources(load(original))

    after = files(work)
    assert main(["update"]) == main(["--no-launch"]) == 0 and files(work) == after
    text = capsys.readouterr().out
    assert "Everything is up to date" in text and "newer" not in text


def test_plain_workbook_changes_nothing_and_points_to_update(work, capsys):
    before = files(work)
    assert main(["--no-launch"]) == 0
    assert before.items() <= files(work).items() and " update` updates" in capsys.readouterr().out


def test_a_second_release_carries_it_all_again_with_the_homeworks(work):
    main(["update"])
    last = copies.originals()[-1]
    add_cell(copies.place_of(last, work), "Revised.", "My essay")
    revise(last), revise(copies.find_lesson("04", copies.lessons()))
    main(["update"])
    assert_carried(work / NAME)
    first, *rest = sources(load(last))
    assert sources(load(copies.place_of(last, work))) == [first, "My essay", *rest]
    assert len(list((work / "old-versions").iterdir())) == 2


def test_a_renamed_copy_is_updated_where_it_is_and_other_notebooks_are_left(work):
    (work / "done").mkdir()
    renamed = (work / NAME).rename(work / "done" / "séance [2].ipynb")
    own = notebook_of(["My project", cell_with(load(renamed), "import")["source"]])
    save(work / "project.ipynb", own | {"metadata": {}})
    save(work / "cut down.ipynb", own | {"metadata": load(renamed)["metadata"]})
    before = files(work)
    main(["update"])
    assert_carried(renamed)
    unchanged = {path.name for path, _ in before.items() & files(work).items()}
    assert unchanged == {"project.ipynb", "cut down.ipynb"}


def test_a_copy_whose_editor_dropped_its_ids_and_metadata_is_updated_alike(work):
    notebook = load(work / NAME) | {"metadata": {}, "nbformat_minor": 0}
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        del cell["id"]
    save(work / NAME, notebook)
    main(["update"])
    assert_carried(work / NAME)


@pytest.mark.parametrize("ending", ["\r\n", " \n"])
def test_an_editors_line_endings_are_not_the_learners_work(work, capsys, ending):
    progress, notebook = report(work), load(work / NAME)
    for cell in notebook["cells"]:
        if cell["source"] != "My note":
            cell["source"] = (cell["source"] + "\n").replace("\n", ending)
    save(work / NAME, notebook)
    assert report(work) == progress
    main(["update"])
    assert f"{NAME} is updated, with 2 answers and 1 other cell" in capsys.readouterr().out
    assert_carried(work / NAME)


def test_an_unstamped_copy_with_its_own_title_is_pointed_to_update_and_updated(work, capsys):
    notebook = load(work / NAME) | {"metadata": {}}
    notebook["cells"][0]["source"] = notebook["cells"][0]["source"].replace("# 04 · ", "# Mine: ")
    for cell in notebook["cells"]:
        del cell["id"]
    save(work / NAME, notebook)
    main(["--no-launch"]), main(["update"])
    text = capsys.readouterr().out
    assert f"{NAME} does not say which version" in text and "damaged" not in text
    note, mine, title = sources(load(work / NAME))[:3]
    assert title.startswith("# 04") and note == YOUR_VERSION and mine.startswith("# Mine")

    revise(copies.find_lesson("04", copies.lessons()))
    main(["update"])
    assert "with 2 answers and 2 other cells of yours" in capsys.readouterr().out
    assert sources(load(work / NAME))[:2] == [note, mine]


def test_a_cell_brought_in_from_another_lesson_is_kept(work):
    notebook, brought = load(work / NAME), cell_with(load(work / "03_log_target.ipynb"), "Recap")
    notebook["cells"].insert(5, brought)
    save(work / NAME, notebook)
    main(["update"])
    assert brought["source"] in sources(load(work / NAME))


def test_a_pass_from_before_the_update_outlasts_its_feedback(work):
    main(["update"])
    progress, notebook = report(work), load(work / NAME)
    for cell in notebook["cells"]:
        cell["outputs"] = []
    save(work / NAME, notebook)
    assert report(work) == progress and "solved: 04-report" in "".join(progress)


@pytest.mark.parametrize("damage", [b'{"cells": [{"cell_type": "co', b"", b'{"cells": [3]}'])
def test_a_damaged_copy_is_named_and_left_and_the_rest_are_updated(work, capsys, damage):
    (work / "01_framing.ipynb").write_bytes(damage)
    main(["update"])
    assert "01_framing.ipynb was left as it is: it is damaged" in capsys.readouterr().out
    assert (work / "01_framing.ipynb").read_bytes() == damage
    assert_carried(work / NAME)


@pytest.mark.parametrize("writes", [8, 9, 10], ids=["in the backup", "in the copy", "after"])
def test_an_interruption_loses_nothing_and_a_second_run_finishes(work, monkeypatch, writes):
    before, left = files(work), iter(range(writes))

    def interrupt_in_time(descriptor):
        if next(left, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", interrupt_in_time)
        assert main(["update"]) == 130
    assert set(before.values()) <= set(files(work).values()) and not list(work.rglob("*.part"))
    assert main(["update"]) == 0
    assert set(before.values()) <= set(files(work / "old-versions").values())
    assert_carried(work / NAME)


def test_an_edit_replaces_a_cell_that_we_kept_and_precedes_one_that_we_changed():
    copy = notebook_of(["kept as it was", "the old words on ridge here", "gone", "end"])
    for cell in copy["cells"][:2]:
        cell["source"] += " mine"
    copy["cells"].insert(3, notebook_of(["added"])["cells"][0] | {"id": "x"})
    lesson = notebook_of(["kept as it was", "the new words on ridge here", "fresh", "end"])
    assert sources(merged_into(copy, lesson)) == [
        "kept as it was mine",
        YOUR_VERSION,
        "the old words on ridge here mine",
        "the new words on ridge here",
        "fresh",
        "added",
        "end",
    ]


def test_an_edit_of_a_cell_that_we_removed_says_so():
    copy = notebook_of(["start", "gone", "end"])
    copy["cells"][1]["source"] += " mine"
    merged = merged_into(copy, notebook_of(["start", "end"]))
    assert sources(merged) == ["start", YOUR_OLD_CELL, "gone mine", "end"]


texts = st.lists(st.sampled_from(["a b c", "a b d", "a e", "f", "g h"]), max_size=6)


@given(texts, texts, st.lists(st.tuples(st.integers(0, 9), st.booleans()), max_size=5))
def test_whatever_the_learner_wrote_is_there_once(old, new, changes):
    copy = notebook_of(old)
    cells = copy["cells"]
    for number, (position, edit) in enumerate(changes):
        if edit and cells:
            cells[position % len(cells)]["source"] += f" mine{number}"
        else:
            cells.insert(
                position, notebook_of([f"mine{number}"])["cells"][0] | {"id": f"x{number}"}
            )
    merged = merged_into(copy, notebook_of(new))
    written = [sorted(text for text in sources(one) if "mine" in text) for one in (copy, merged)]
    assert written[0] == written[1] and len(merged["cells"]) >= len(new)
    assert len(set(saved.own_ids(merged["cells"]))) == len(merged["cells"])
