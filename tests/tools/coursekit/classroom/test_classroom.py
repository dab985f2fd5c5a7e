"""A teacher's week: assign, collect, grade and regrade, with the homework from the manual."""

import io
import json
import os
import random
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from coursekit.checking.answers import same
from coursekit.classroom import uploads
from coursekit.classroom.assigning import assign
from coursekit.classroom.copying import is_rare
from coursekit.classroom.grading import grade
from coursekit.classroom.homework import load_homework
from coursekit.classroom.key import load_key
from coursekit.classroom.receipts import read_receipts, write_receipt
from coursekit.classroom.roster import Person, folder_name, read_roster
from coursekit.commands.main import main
from helpers.method import datasets
from tests.support import ROOT
from tests.support.students import save, solutions, work

MANUAL = (ROOT / "docs/own-homework.md").read_text(encoding="utf-8")
EXAMPLE, _, HIDDEN_TARGETS = re.findall(r"(?s)```python\n(.*?)```", MANUAL)
SLOPE = "bread-slope"


class Week:
    """A homework that has been handed to students a to f."""

    def __init__(self, folder, code=EXAMPLE, names="abcdef"):
        self.file, self.roster = folder / "bakery.py", folder / "roster.csv"
        self.out, self.inbox = folder / "week", folder / "inbox"
        self.file.write_text(code, encoding="utf-8")
        self.assign(pd.DataFrame({"Name": list(names)}))
        self.homework = load_homework(self.file)
        self.right = solutions(self.homework)

    def assign(self, roster):
        roster.to_csv(self.roster, index=False)
        return "\n".join(assign(self.file, self.roster, self.out))

    def work(self, student, answers=None, **options):
        return work(self.out / "handouts" / student, answers or self.right, **options)

    def hand_in(self, student, answers=None, **options):
        save(self.work(student, answers, **options), self.inbox / f"{student}.ipynb")

    def grade(self, *places):
        return "\n".join(grade(self.out, places or [self.inbox]))

    def sheet(self):
        path = self.out / "grades.csv"
        sep = ";" if b"student;" in path.read_bytes() else ","
        return pd.read_csv(path, sep=sep, dtype=str, keep_default_na=False)

    def type_in(self, cells, name="grades.csv"):
        """Change the first student's cells in the gradebook, or in a copy of it."""
        path = self.out / name
        copy = path.suffix == ".xlsx"
        sheet = (
            pd.read_excel(path, dtype=object, engine="openpyxl")
            if copy and path.exists()
            else self.sheet()
        )
        sheet.loc[0, list(cells)] = list(cells.values())
        (sheet.to_excel if copy else sheet.to_csv)(path, index=False)

    def column(self, name):
        return self.sheet()[name].tolist()

    def page(self, name):
        return BeautifulSoup((self.out / name).read_bytes(), "html.parser")

    def files(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def seeded_and_with_no_data_loaded(monkeypatch):
    monkeypatch.setattr("secrets.randbits", random.Random(0).getrandbits)
    monkeypatch.setattr(datasets, "_SIMULATED", set())


@pytest.fixture
def week(tmp_path):
    return Week(tmp_path)


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, json.dumps(data) if isinstance(data, dict) else data)
    return content.getvalue()


def recorded(notebook):
    return next(cell for cell in notebook["cells"] if "handout.record(" in cell["source"])


# Assigning


def test_a_handout_is_a_valid_notebook_with_its_own_data_and_no_secret(tmp_path):
    week = Week(tmp_path, EXAMPLE + HIDDEN_TARGETS)
    key = load_key(week.out)
    assert len({student.tables["days"] for student in key.students}) == 6
    folder = week.out / "handouts/a"
    assert sorted(p.name for p in folder.iterdir()) == ["bakery-a.ipynb", "days.csv", "later.csv"]
    text = (folder / "bakery-a.ipynb").read_text(encoding="utf-8")
    nbformat.validate(nbformat.reads(text, 4))
    assert not re.search(r"polyfit|Swap the|third factor|'sold'|\d\.\d{3}", text)


def test_right_and_wrong_answers_look_alike_to_the_student(week):
    def feedback(answer):
        notebook = week.work("a", {SLOPE: answer})
        return recorded(notebook)["outputs"][0]["data"]["text/plain"].splitlines()[:2]

    assert feedback(week.right[SLOPE]) == feedback(lambda days: 1.5)
    assert feedback(lambda days: 1.5)[0] == "● Recorded · bread-slope"
    assert "should be a single number" in feedback(lambda days: [1, 2])[1]
    assert "NaN" in feedback(lambda days: np.nan)[1]
    assert "None" in feedback(lambda days: None)[1]
    assert "stopped with an error" in feedback(lambda days: days["rain"])[1]
    assert "cannot be recorded" in feedback(lambda days: days.mean)[1]
    assert "Not started" in feedback(lambda days: ...)[0]


def test_a_handout_refuses_other_data_but_not_other_line_endings(week):
    mine = week.out / "handouts/a/days.csv"
    mine.write_bytes(mine.read_bytes().replace(b"\n", b"\r\n"))
    assert recorded(week.work("a"))["outputs"]
    shutil.copy(week.out / "handouts/b/days.csv", mine)
    with pytest.raises(ValueError, match="not the file that came with"):
        week.work("a")


def test_a_late_joiner_changes_nobody_and_a_lost_handout_comes_back(week):
    before = week.files()
    shutil.rmtree(week.out / "handouts/c")
    report = week.assign(pd.DataFrame({"Name": list("gFedcb"), "ID": range(6)}))
    assert "New: g" in report and "but kept: a" in report
    after = week.files()
    assert [path.name for path in before if before[path] != after[path]] == ["key.json"]


def test_people_are_known_by_id_when_names_repeat_or_change(tmp_path):
    week = Week(tmp_path, names=["z"])
    week.assign(pd.DataFrame({"ID": ["007", "008"], "Name": ["Zoë", "Zoe"]}))
    week.assign(pd.DataFrame({"ID": [9, 8, 7], "Name": ["Zoë", "Zoe", "Zoë B"]}))
    found = [(s.folder, s.person.id) for s in load_key(week.out).students[1:]]
    assert found == [("zoe", "007"), ("zoe-2", "008"), ("zoe-3", "9")]


def owners(week):
    return {student.folder: student.person for student in load_key(week.out).students}


def test_reordered_rows_do_not_swap_people_with_like_names(tmp_path):
    names = ["Yang Li", "Li Yang", "Zoë A", "Zoe A"]
    week = Week(tmp_path, names=names)
    before = owners(week)
    week.assign(pd.DataFrame({"Name": names[::-1]}))
    assert owners(week) == before


def test_a_corrected_name_is_reported_and_a_placeholder_is_nobodys_email(tmp_path):
    week = Week(tmp_path, names=["z"])
    week.assign(pd.DataFrame({"Name": ["Jon A", "Left B"], "Email": ["a@x.edu", "none"]}))
    roster = {"Name": ["New C", "New D", "John A"], "Email": ["none", "none", "A@x.edu"]}
    report = week.assign(pd.DataFrame(roster))
    assert "Renamed: jon-a was Jon A, and is now John A." in report
    assert "New: new-c, new-d" in report and owners(week)["left-b"].name == "Left B"


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ({"ID": [1, 2], "Name": ["B", "C"]}, {"ID": [1, 2, 3], "Name": list("ABC")}, "B had"),
        ({"ID": [1, 2], "Name": "B"}, {"Email": ["2@x", "1@x"], "Name": "B"}, "which B is"),
    ],
)
def test_a_roster_that_could_give_one_students_work_to_another_is_refused(
    tmp_path, first, second, message
):
    week = Week(tmp_path, names=["z"])
    week.assign(pd.DataFrame(first))
    before = week.files()
    with pytest.raises(ValueError, match=message):
        week.assign(pd.DataFrame(second))
    assert week.files() == before


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Name,ID\nZoë A,007\nB,12\n", "utf-8-sig"),
        ("Autumn term\n\nSurname;First name;Student number\nA;Zoë;007\n;B;12\n", "cp1252"),
        ("Student,ID,SIS User ID\n  Points Possible,,\nZoë A,5,007\nB,6,12\n", "utf-8"),
        ("FULL NAME\tusername\nZoë  A\t007\n\nB\t12\nB\t12\n", "utf-16"),
    ],
)
def test_rosters_as_they_are_exported(tmp_path, text, encoding):
    (tmp_path / "r.csv").write_text(text, encoding=encoding)
    assert read_roster(tmp_path / "r.csv") == [Person("Zoë A", "007", ""), Person("B", "12", "")]


@pytest.mark.parametrize("names", [["A"], ["A, B", "C, D"], ["A B", "Mean", "Total"], ["A", "NA"]])
def test_a_list_of_names_alone_loses_nobody(tmp_path, names):
    pd.DataFrame({"Name": names}).to_csv(tmp_path / "r.csv", index=False)
    assert [person.name for person in read_roster(tmp_path / "r.csv")] == names


@pytest.mark.parametrize(
    ("text", "message"), [("A B\nC D\nE F\n", "header"), ("Name,ID\nA,1\nB,1\n", "share 1")]
)
def test_a_roster_that_would_lose_someone_is_refused(tmp_path, text, message):
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_roster(tmp_path / "r.csv")


@given(st.lists(st.text(min_size=1) | st.sampled_from(["CON", "..", "a", "A", "a-2", "é" * 300])))
def test_any_names_give_distinct_safe_folders(names):
    taken = []
    for name in names:
        taken.append(folder_name(Person(name, "", ""), taken))
    assert len({name.casefold() for name in taken}) == len(names)
    assert all(re.fullmatch(r"[\w-]+", n) and n != "con" and len(n.encode()) < 240 for n in taken)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('days["loaves"], 1)[0]\n\n', 'days["rolls"], 1)[0]\n\n', r"bakery.py, line \d+: KeyError"),
        ("def slope(days)", "def slope(rows)", "takes 'rows'"),
        ("def draw(rng):", "def draw(_, rng=np.random):\n    rng.seed(0)", "the same data"),
        ("def draw", "def deal", "needs a function called draw"),
        ('"bread-cause"', '"bread-slope"', "the same name"),
        ('"bread-cause"', '"total"', "joined by dashes"),
        ("import numpy", "import import", "SyntaxError"),
    ],
)
def test_a_faulty_homework_is_explained_and_writes_nothing(tmp_path, old, new, message):
    with pytest.raises(ValueError, match=message):
        Week(tmp_path, EXAMPLE.replace(old, new))
    assert not (tmp_path / "week").exists()


def test_money_in_a_teachers_text_does_not_become_a_formula(tmp_path):
    text = "Is $2 or $3-$4 fair, given $y = 2x$ and `$`?"
    week = Week(tmp_path, EXAMPLE.replace("Does warm weather", text))
    asked = r"Is \$2 or \$3-\$4 fair, given $y = 2x$ and `$`?"
    assert any(asked in cell["source"] for cell in week.work("a")["cells"])
    week.hand_in("a")
    week.grade()
    assert "Is $2 or $3-$4 fair" in week.page("written.html").text


def test_a_folder_holds_one_homework(week):
    with pytest.raises(ValueError, match="already holds"):
        assign(7, week.roster, week.out)
    (week.out / "key.json").unlink()
    with pytest.raises(ValueError, match="handouts but no key"):
        assign(week.file, week.roster, week.out)


def test_practice_data_goes_out_only_when_asked_for_and_is_labelled(
    week, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("WORKBOOK_DATA", str(tmp_path / "no data"))
    out = tmp_path / "two"
    command = ["assign", "2", "--roster", str(week.roster), "--out", str(out)]
    assert main(command) == 1 and not out.exists()
    assert "--practice-data" in capsys.readouterr().err
    assert main([*command, "--practice-data"]) == 0
    assert "SIMULATED" in capsys.readouterr().out
    notebook = work(out / "handouts/a", solutions(load_homework(2)))
    assert "rows are simulated" in json.dumps(notebook)
    save(notebook, week.inbox / "a.ipynb")
    assert main(["grade", str(out), str(week.inbox)]) == 0
    assert "SIMULATED" in capsys.readouterr().out
    assert pd.read_csv(out / "grades.csv")["total"].tolist() == [16, 0, 0, 0, 0, 0]


# Grading


def test_a_week_of_right_mistaken_copied_and_broken_submissions(tmp_path):
    week = Week(tmp_path, names="abcdefghij")
    swapped, correlation = ({SLOPE: f} for f, _ in week.homework.questions[SLOPE].mistakes)
    copied = week.work("e")
    recorded(copied)["outputs"] = recorded(week.work("a"))["outputs"]
    files = {
        "1/work.ipynb": week.work("a"),
        "1/days.csv": "",
        "__MACOSX/1/._work.ipynb": "",
        "2/deep/Final (2).IPYNB.txt": week.work("b", correlation),
        "3.zip": zipped({"../c.ipynb": week.work("c", swapped)}),
        "4.ipynb": week.work("d", correlation),
        "5.ipynb": copied,
        "6.ipynb": json.dumps(week.work("f"))[:-200],
        "7.ipynb": (week.out / "handouts/g/bakery-g.ipynb").read_bytes(),
        "8 old.ipynb": week.work("h", {SLOPE: lambda days: 0}),
        "8 new.ipynb": week.work("h"),
        "9.ipynb": {"cells": []},
        "10.pdf": b"%PDF\xff",
        "11.zip": b"PK",
        "12.ipynb": "[" * 100_000,
    }
    files["8 new.ipynb"] = json.dumps(files["8 new.ipynb"]).replace('seconds\\":', 'seconds\\":9')
    (tmp_path / "all.zip").write_bytes(zipped(files))
    report = week.grade(tmp_path / "all.zip")

    assert week.column(SLOPE) == list("3000000300")
    assert week.column("status")[4:] == ["graded", "damaged", "unrun", "graded", *["missing"] * 2]
    for line in [
        "same answer: e: In bread-slope, the result is right for the data of a.",
        "damaged: f: all.zip/6.ipynb",
        "unrun: g: all.zip/7.ipynb",
        "repeated: h: Took all.zip/8 new.ipynb, and not all.zip/8 old.ipynb",
        "missing: i",
        "unknown: all.zip/9.ipynb",
        "unknown: all.zip/10.pdf",
        "damaged: all.zip/11.zip",
        "damaged: all.zip/12.ipynb",
    ]:
        assert line in report
    assert "days.csv" not in report and "MACOSX" not in report
    rows = [" ".join(row.text.split()) for row in week.page("class.html").table("tr")[1:]]
    assert len(rows) == 2 and re.match(r"2 .*correlation.*b, d lesson 06", rows[0])
    assert "This is the correlation" in week.page("feedback/b.html").text
    assert "Because the rows are not alike." in week.page("feedback/b.html").text
    assert "data of" not in week.page("feedback/e.html").text
    assert "Right result" not in week.page("feedback/i.html").text


PLATFORMS = {
    "canvas": "{last}{first}_LATE_41_977_{file}",
    "moodle": "{First} {Last}_977_assignsubmission_file/{file}",
    "blackboard": "Week 3_{user}_attempt_2027-01-04-10-00-00_{file}",
}


@pytest.mark.parametrize("platform", PLATFORMS)
def test_a_friends_notebook_counts_for_nobody(tmp_path, platform):
    names = ["Ann Lee", "Bob Ray", "Cy Núñez", "Di Fox", "Ann Lee Day", "Ed Orr"]
    users = [f"u{i}x" for i in range(6)]
    week = Week(tmp_path, names=names)
    week.assign(pd.DataFrame({"Name": names, "Email": [f"{user}@x.edu" for user in users]}))

    def path(i, file):
        first, _, last = names[i].rpartition(" ")
        joined = {"first": first.lower().replace(" ", ""), "last": last.lower()}
        return PLATFORMS[platform].format(
            First=first, Last=last, user=users[i], file=file, **joined
        )

    files = {
        path(0, "with Bob Ray.ipynb"): week.work("ann-lee", words="Mine."),
        path(1, "bakery-ann-lee.ipynb"): week.work("ann-lee", {SLOPE: len}, words="Not Ann's."),
        path(2, "bakery-di-fox.ipynb"): week.work("di-fox"),
        path(4, "work.zip"): zipped({"a.ipynb": week.work("ann-lee-day"), "__MACOSX/._a": ""}),
        path(5, "work.pdf"): "%PDF",
        "Week 3_u0x_attempt_2027-01-04-10-00-00.txt": "Name: Ann Lee (u0x)",
    }
    (tmp_path / "all.zip").write_bytes(zipped(files))
    report = week.grade(tmp_path / "all.zip")
    assert week.column(SLOPE) == list("300030")
    assert "Not Ann's" not in week.page("written.html").text
    assert re.search("not their own: bob-ray: .* the handout of ann-lee", report)
    assert re.search("not their own: cy-nunez: .* the handout of di-fox", report)
    assert re.search("unknown: ed-orr: .*pdf", report) and ".txt" not in report


def test_the_same_slip_that_ignores_the_data_accuses_nobody(week):
    for student in "ab":
        week.hand_in(student, {SLOPE: lambda days: np.log1p(len(days))})
    assert "same answer" not in week.grade()


def test_a_copy_of_a_known_mistake_is_noticed_and_its_author_is_not_accused(week):
    slip = {SLOPE: week.homework.questions[SLOPE].mistakes[0][0]}
    copied = week.work("b")
    recorded(copied)["outputs"] = recorded(week.work("a", slip))["outputs"]
    save(copied, week.inbox / "b.ipynb")
    week.hand_in("a", slip)
    assert re.findall("same answer: (.)", week.grade()) == ["b"]


def test_a_written_answer_keeps_lines_that_other_questions_have(tmp_path):
    week = Week(tmp_path, EXAMPLE.replace("A bakery has", "$$\nx\n$$\nA bakery has"))
    week.hand_in("a", words="$$\nx\n$$")
    week.grade()
    assert week.page("written.html").find(class_="answer").text == "$$\nx\n$$"


def test_no_code_runs_and_an_edited_status_earns_nothing(week, tmp_path):
    notebook = week.work("a", {SLOPE: lambda days: 1.5})
    recorded(notebook)["source"] += f"\nopen({str(tmp_path / 'ran')!r}, 'w')"
    output = recorded(notebook)["outputs"][0]
    output["metadata"] = {"workbook": {"exercise": SLOPE, "status": "correct"}}
    output["data"]["text/plain"] = output["data"]["text/plain"].replace("● Recorded", "✓ Correct")
    save(notebook, week.inbox / "a.ipynb")
    week.grade()
    assert week.column(SLOPE)[0] == "0" and not (tmp_path / "ran").exists()


def test_an_editor_may_drop_metadata_split_lines_and_add_cells(week):
    notebook = week.work("a", words="First.")
    notebook["cells"].insert(-1, {"cell_type": "raw", "source": "## Mine\nSecond."})
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("'", '"').splitlines(keepends=True)
        cell.pop("id", None), cell.pop("metadata", None)
    save(notebook, week.inbox / "a")
    week.grade()
    assert week.column(SLOPE)[0] == "3"
    assert week.page("written.html").find(class_="answer").text == "First.\n\n## Mine\nSecond."


def test_students_text_stays_text(tmp_path):
    name, words = '=HYPERLINK("x")<script>{{ 1 }}', "<img src=x onerror=f()> $1 `<i>` \ud800"
    week = Week(tmp_path, names=[name, "b"])
    folder = load_key(week.out).students[0].folder
    notebook = week.work(folder, {SLOPE: lambda days: "<script>"}, words=words)
    (tmp_path / "z.zip").write_bytes(zipped({"<img>\x1b.ipynb": notebook, "<script>": ""}))
    assert "\x1b" not in week.grade(tmp_path / "z.zip")
    assert week.column("student")[0] == f"'{name}"
    for path in ["class.html", "written.html", f"feedback/{folder}.html"]:
        page = week.page(path)
        assert name in page.text and not page(["script", "img", "link", "i"])
        assert not re.search(r"https?:|url\(", str(page))
    assert words[:-1] in page.text


def test_hidden_targets_give_part_marks_and_a_shared_result_is_noticed(tmp_path):
    week = Week(tmp_path, EXAMPLE.replace("(0, 20, 80)", "(0, 5, 80)") + HIDDEN_TARGETS)
    fixed = {"bread-forecast": lambda *_: np.sqrt(np.arange(20)) + 500}
    for student, answers in zip("abcd", [None, fixed, fixed, {"bread-forecast": len}], strict=True):
        week.hand_in(student, answers)
    week.hand_in("e", {"bread-forecast": lambda *_: "soon"})
    copied = week.work("f")
    copied["cells"] += [c for c in week.work("a")["cells"] if '"bread-forecast"' in c["source"]]
    save(copied, week.inbox / "f.ipynb")
    report = week.grade()
    points = list(map(float, week.column("bread-forecast")))
    assert points[0] == 5 and 0 < points[1] < 2 and points[3:5] == [0, 0]
    assert re.findall("same answer: (.): In bread-forecast, .* that of (.)", report) == [("f", "a")]
    assert re.search(r"unscored: e: .*bakery.py, line", report)


def test_a_result_that_chance_could_give_accuses_nobody():
    assert not any(map(is_rare, [17, 37 / 300, [3, 0.25], "a", np.nan, [0.0] * 50]))
    assert all(map(is_rare, [np.pi, 16168 / 3465, [377, 0.60439972], 62909.396]))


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


def test_a_marked_answer_that_is_rewritten_is_pointed_out(graded):
    graded.type_in({"bread-cause": "0"})
    assert "changed" not in graded.grade()
    graded.hand_in("a", words="Better.")
    assert "changed: a: The answer to bread-cause is new since you marked it." in graded.grade()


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


def test_the_wrong_submissions_overwrite_nothing(week, tmp_path):
    (tmp_path / "other").mkdir()
    other = Week(tmp_path / "other")
    other.hand_in("a")
    with pytest.raises(ValueError, match="another homework or class"):
        week.grade(other.inbox)
    assert not (week.out / "grades.csv").exists()


def test_input_past_the_limits_is_refused_unread(week, tmp_path, monkeypatch):
    week.hand_in("a")
    (week.inbox / "large.zip").write_bytes(zipped({"b.ipynb": bytes(uploads.MAX_FILE + 1)}))
    (week.inbox / "deep.zip").write_bytes(zipped({"2.zip": zipped({"3.zip": zipped({})})}))
    with zipfile.ZipFile(week.inbox / "odd.zip", "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("c.ipynb", "{}")
    report = week.grade()
    assert "limit is 20 MB" in report and "zip inside 2 others" in report and "unusual" in report
    monkeypatch.setattr(uploads, "MAX_FILES", 3)
    (tmp_path / "many.zip").write_bytes(zipped(dict.fromkeys("abcd", "")))
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    with pytest.raises(ValueError, match="past the limit"):
        week.grade(tmp_path / "many.zip")


def test_grading_loads_no_plotting_or_notebook_library(week):
    week.hand_in("a")
    code = (
        "import sys; from coursekit.commands.main import main; main(sys.argv[1:]);"
        "print({'matplotlib', 'nbconvert', 'jupytext', 'sklearn'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, "grade", week.out, week.inbox]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert done.stdout.strip().endswith(b"set()") and week.column(SLOPE)[0] == "3"


# Stored formats

NUMBERS = st.lists(st.floats() | st.integers(-(2**53), 2**53), min_size=1, max_size=5)


@given(NUMBERS, st.sampled_from([list, tuple, np.array, pd.Series, pd.DataFrame, lambda x: {1: x}]))
def test_a_receipt_carries_a_result_unchanged(numbers, container):
    [receipt] = read_receipts(write_receipt("a-b", container(numbers)))
    assert same(receipt.value, container(numbers), 0)


@pytest.mark.parametrize(
    ("name", "points"), [("built-in", [3, 0, 4, 0, 3]), ("own", [3, 5])], ids=["built-in", "own"]
)
def test_version_1_keys_and_submissions_are_still_graded(tmp_path, name, points):
    folder = Path(shutil.copytree(ROOT / "tests/graded_v1" / name, tmp_path / name))
    grade(folder, [folder / "submission.json"])
    assert pd.read_csv(folder / "grades.csv").iloc[0, 4 : 4 + len(points)].tolist() == points
    assert "In my own words." in (folder / "written.html").read_text(encoding="utf-8")


def test_a_newer_format_is_named_and_not_misread(week):
    week.hand_in("a")
    newer = json.dumps(week.work("b")).replace("workbook-answer 1", "workbook-answer 2")
    (week.inbox / "b.ipynb").write_text(newer, encoding="utf-8")
    assert "b.ipynb: it was run with a newer release" in week.grade()
    (week.out / "key.json").write_text('{"version": 2}')
    with pytest.raises(ValueError, match="newer release"):
        week.grade()
