"""What a teacher types is kept, and the totals go back into the platform."""

import os
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from coursekit.classroom.assigning import assign
from coursekit.classroom.grading import grade
from coursekit.classroom.key import load_key
from tests.support import FIXTURES
from tests.support.students import save
from tests.support.week import EXAMPLE, SLOPE, Week


def save_as(sheet, path, style):
    if style == "excel":
        numbers = sheet.apply(lambda cells: cells.map(lambda c: float(c) if c == "1.5" else c))
        numbers.to_excel(path.with_suffix(".xlsx"), index=False)
    elif style == "german":
        sheet.replace("1.5", "1,5")[::-1].to_csv(path, sep=";", index=False, encoding="cp1252")
    else:
        sheet[sheet.columns[::-1]].rename(columns=str.title).to_csv(path, index=False)


@pytest.mark.parametrize("style", ["excel", "german", "rearranged"])
def test_a_regrade_keeps_what_the_teacher_typed(tmp_path, style):
    week = Week(tmp_path, names=["a", "b", "Total"])
    week.hand_in("a")
    week.grade()
    typed = {"bread-cause": ["1.5", "0", "2"], "adjustment": ["-1", "", ""]}
    typed |= {"comment": ["- très bien", "", ""], "Seat": ["007", "", "NA"]}
    save_as(week.sheet().assign(**typed), week.out / "grades.csv", style)
    week.hand_in("b")
    point = "," if style == "german" else "."  # A German spreadsheet takes 1.5 for the 1st of May.
    typed["bread-cause"][0] = f"1{point}5"
    for _ in range(2):
        assert not re.search("overruled|changed: .*slope", week.grade())
        assert week.column("total") == [f"3{point}5", "3", "2"]
        assert {n: [cell.lstrip("'") for cell in week.column(n)] for n in typed} == typed
    page = week.page("feedback/a.html").text
    assert "3.5 of 5" in page and "\n- très bien" in page and "third factor" in page


@pytest.fixture
def graded(week):
    week.hand_in("a")
    week.grade()
    return week


def test_a_mark_typed_over_an_automatic_one_stays_until_it_is_emptied(graded):
    graded.type_in({SLOPE: "1.5"})
    for _ in range(3):
        assert "overruled: a: bread-slope has your 1.5, in place of 3." in graded.grade()
        assert graded.column("total")[0] == "1.5"
    assert "Your teacher gave" in graded.page("feedback/a.html").text
    graded.type_in({SLOPE: ""})
    graded.grade()
    assert graded.column("total")[0] == "3"


def test_saving_a_window_left_open_does_not_undo_late_work(graded):
    window = (graded.out / "grades.csv").read_bytes()
    graded.hand_in("b")
    graded.grade()
    (graded.out / "grades.csv").write_bytes(window)
    assert "overruled" not in graded.grade() and graded.column(SLOPE)[1] == "3"


@pytest.mark.parametrize("cleared", ["grades.csv", "grades.xlsx"])
def test_the_last_edit_holds_in_whichever_copy_it_was_made(graded, cleared):
    steps = [
        ({"bread-cause": "1", "adjustment": "-2"}, "grades.xlsx", "2"),
        ({"bread-cause": "2"}, "grades.csv", "3"),
        ({"comment": "Good"}, "grades.xlsx", "3"),
        ({"adjustment": ""}, cleared, "5"),
        ({"comment": "Very good"}, "grades.xlsx", "5"),
    ]
    for cells, name, total in steps:
        graded.type_in(cells, name)
        graded.grade()
        assert graded.column("total")[0] == total


@pytest.mark.parametrize(
    "cut", [lambda sheet: sheet[1:], lambda sheet: sheet.drop(columns="bread-cause")]
)
def test_a_deleted_row_or_column_loses_no_mark(graded, cut):
    graded.type_in({"bread-cause": "2"})
    graded.grade()
    cut(graded.sheet()).to_csv(graded.out / "grades.csv", index=False)
    graded.grade()
    assert graded.column("total")[0] == "5"


def test_late_work_alone_does_not_wipe_out_the_rest(graded, tmp_path):
    save(graded.work("b"), tmp_path / "late/b.ipynb")
    before = graded.files()
    with pytest.raises(ValueError, match="graded before"):
        graded.grade(tmp_path / "late")
    assert graded.files() == before
    graded.type_in({"status": ""})
    graded.grade(tmp_path / "late")
    assert graded.column(SLOPE)[:2] == ["0", "3"]


def test_a_marked_answer_that_is_rewritten_holds_the_total_back(graded):
    graded.type_in({"bread-cause": "0"})
    assert "changed" not in graded.grade()
    graded.hand_in("a", words="Better.")
    assert "changed: a: The answer to bread-cause is new since you marked it." in graded.grade()
    assert "mark again" in graded.grade() and graded.uploaded()[1][-1] == ""
    graded.type_in({"bread-cause": "2", "status": ""})
    graded.grade()
    assert graded.uploaded()[1][-1] == "5"


def test_a_total_that_a_formula_added_up_is_no_edit_though_the_marks_have_moved(graded):
    graded.type_in({"bread-cause": "2", "total": "5"})
    graded.hand_in("a", {SLOPE: len})
    graded.grade()
    assert graded.uploaded()[1][-1] == "2"


def test_a_penalty_gives_no_total_below_zero_and_none_to_work_that_is_awaited(week):
    week.hand_in("b")
    week.grade()
    week.type_in({"adjustment": "-4"})
    week.grade()
    assert week.uploaded()[1][-1] == ""
    week.hand_in("a", words="")
    week.grade()
    assert week.uploaded()[1][-1] == "0"


def test_a_question_mark_typed_over_a_full_stop_is_kept(graded):
    for comment in ["Sure.", "Sure?"]:
        graded.type_in({"comment": comment})
        graded.grade()
        assert graded.column("comment")[0] == comment


@pytest.mark.parametrize(
    "edit", [{"bread-cause": "3"}, {"bread-cause": "1/2"}, {"code": "", "bread-cause": "1"}]
)
def test_a_gradebook_that_cannot_be_understood_is_left_alone(week, edit):
    week.hand_in("a")
    week.grade()
    week.sheet().assign(**edit).to_csv(week.out / "grades.csv", index=False)
    before = week.files()
    with pytest.raises(ValueError, match="from 0 to 2|code"):
        week.grade()
    assert week.files() == before


def test_a_mended_solution_regrades_after_a_move_and_says_what_changed(week, tmp_path):
    week.hand_in("a")
    week.grade()
    week.file.write_text(EXAMPLE.replace("points=3", "points=4"), encoding="utf-8")
    (tmp_path / "moved").mkdir()
    shutil.move(week.file, tmp_path / "moved")
    week.out = Path(shutil.move(week.out, tmp_path / "moved"))
    assert "changed: a: bread-slope from 3 to 4" in week.grade()
    assert pd.read_csv(week.out / "grades.previous.csv")[SLOPE][0] == 3


def test_a_zero_typed_over_a_late_students_mark_is_kept(week):
    week.hand_in("b")
    week.grade()
    week.hand_in("a")
    week.grade()
    week.type_in({SLOPE: "0"})
    for _ in range(2):
        assert "overruled: a" in week.grade() and week.column("total")[0] == "0"


def test_an_added_row_a_status_and_a_note_are_kept(graded):
    sheet = graded.sheet()
    sheet.loc[0, ["status", "bread-cause", "notices"]] = ["excused", "1", "Spoke to her."]
    sheet.loc[2, ["student", "total", "Why"]] = ["On Paper", "4", "no laptop"]
    sheet.to_csv(graded.out / "grades.csv", index=False)
    for _ in range(2):
        assert "Your row 'On Paper'" in graded.grade()
        first, *_, last = graded.sheet().to_dict("records")
        assert (first["status"], first["notices (typed)"]) == ("excused", "Spoke to her.")
        assert (last["student"], last["total"], last["Why"]) == ("On Paper", "4", "no laptop")
        assert graded.uploaded()[1] == ["a", ""]


@pytest.mark.parametrize("edit", [{"total": "5"}, {SLOPE: "excused"}, {SLOPE: "4"}])
def test_typing_that_cannot_be_kept_is_refused_before_anything_is_written(graded, edit):
    graded.type_in(edit)
    before = graded.files()
    with pytest.raises(ValueError, match="Nothing was changed"):
        graded.grade()
    assert graded.files() == before


def test_a_spreadsheets_own_respelling_is_no_edit(tmp_path):
    week = Week(tmp_path, names=["z"])
    week.assign(pd.DataFrame({"Name": ["Łukasz A", "B"], "ID": ["007", "123456789012"]}))
    week.hand_in("b")
    week.grade()
    columns = list(week.sheet())
    respelt = week.sheet().assign(id=["", "7", "1.23457E+11"])
    respelt.to_csv(week.out / "grades.csv", index=False, encoding="cp1252", errors="replace")
    week.grade()
    assert list(week.sheet()) == columns and week.column("student")[1] == "Łukasz A"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_the_key_and_the_marks_start_private(graded):
    graded.grade()
    modes = {p.stat().st_mode & 0o777 for p in graded.files() if "handouts" not in p.parts}
    assert modes == {0o600}


def uploaded(tmp_path, roster, column=""):
    """Return the upload of a class in which Ann is marked, Bob is not, and Cy is missing."""
    week = Week(tmp_path, names=["z"])
    shutil.rmtree(week.out)
    week.roster.write_text(roster, encoding="utf-8")
    assign(week.file, week.roster, week.out)
    for student in load_key(week.out).students[:2]:
        week.hand_in(student.folder)
    grade(week.out, [week.inbox], column=column)
    week.sheet().assign(**{"bread-cause": ["1,5", "", ""]}).to_csv(
        week.out / "grades.csv", index=False, sep=";"
    )
    week.grade()
    return week.uploaded()


def test_canvas_gets_its_five_columns_in_order_and_only_real_students(tmp_path):
    roster = """\
Student,ID,SIS User ID,SIS Login ID,Section,Bread (881),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,5.00,(read only)
"Lee, Ann",41,007,al7,Stats 1,,
"Ray, Bob",42,,br2,Stats 1,,
"Núñez, Cy",43,009,cn4,Stats 2,,
"Student, Test",99,,4f1c9a,Stats 1,,
"""
    assert uploaded(tmp_path, roster, "Bread") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Bread (881)"],
        ["Lee, Ann", "41", "007", "al7", "Stats 1", "4.5"],
        ["Ray, Bob", "42", "", "br2", "Stats 1", ""],
        ["Núñez, Cy", "43", "009", "cn4", "Stats 2", ""],
    ]


def test_canvas_without_the_sis_id_gets_the_columns_that_it_gave(tmp_path):
    roster = "Student,ID,SIS Login ID,Section\nAnn Lee,41,al7,S\nBob Ray,42,,S\nCy Orr,43,co4,S\n"
    rows = uploaded(tmp_path, f'{roster}"Student, Test",99,4f1c9a,S\n')
    assert [",".join(row[:-1]) for row in rows] == roster.splitlines()


def test_blackboard_gets_usernames_quoted_cells_and_its_own_columns_id(tmp_path):
    column = "Bread [Total Pts: 5 Score] |1234"
    roster = f"Last Name,First Name,Username,Student ID,Availability,{column}\n"
    roster += "Lee,Ann,al7,1,Yes,\nRay,Bob,br2,2,Yes,\nOrr,Cy,co4,3,Yes,\n"
    header = uploaded(tmp_path, roster, "Bread")[0]
    assert header == ["Last Name", "First Name", "Username", "Student ID", column]
    lines = (tmp_path / "week/upload.csv").read_text().splitlines()
    assert lines[1:3] == ['"Lee","Ann","al7","1","4.5"', '"Ray","Bob","br2","2",""']


def test_moodle_gets_no_blank_key_and_nobody_who_has_left(tmp_path):
    roster = "First name,Last name,ID number,Email address\n"
    roster += "Ann,Lee,1,al@x.edu\nBob,Ray,,br@x.edu\nCy,Orr,3,co@x.edu\n"
    rows = uploaded(tmp_path, roster)
    assert rows[0] == ["First name", "Last name", "Email address", "Bread and weather"]
    assert [row[2:] for row in rows[1:]] == [
        ["al@x.edu", "4.5"],
        ["br@x.edu", ""],
        ["co@x.edu", ""],
    ]

    (tmp_path / "roster.csv").write_text(roster.partition("Cy")[0])
    assign(tmp_path / "bakery.py", tmp_path / "roster.csv", tmp_path / "week")
    assert "no id: cy-orr." in "".join(grade(tmp_path / "week", [tmp_path / "inbox"]))
    assert "Orr" not in (tmp_path / "week/upload.csv").read_text()


def test_a_class_in_the_old_format_gets_its_platforms_columns_from_the_roster(tmp_path):
    desk = shutil.copytree(FIXTURES / "mid_week_v1", tmp_path / "desk")
    assert "run assign again" in grade(desk / "own", [desk / "own/inbox"])[-1]
    assign((desk / "bakery.py").resolve(), desk / "roster.csv", desk / "own")
    assert "changed" not in "".join(grade(desk / "own", [desk / "own/inbox"]))
    upload, roster = pd.read_csv(desk / "own/upload.csv"), pd.read_csv(desk / "roster.csv")
    assert upload.iloc[:, :-1].equals(roster) and upload.iloc[0, -1] == 9.5
