"""From a roster to handouts, and into a student's hands."""

import json
import re
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.classroom.assigning import assign
from coursekit.classroom.homework import load_homework
from coursekit.classroom.key import load_key
from coursekit.classroom.people import Person, folder_name
from coursekit.classroom.roster import read_roster
from coursekit.commands.main import main
from tests.support.students import save, shown, solutions, work
from tests.support.week import EXAMPLE, HIDDEN_TARGETS, SLOPE, Week, recorded, zipped


def test_a_handout_is_a_valid_notebook_with_its_own_data_and_no_secret(tmp_path):
    week = Week(tmp_path, EXAMPLE + HIDDEN_TARGETS, "abcdef")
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
    shutil.rmtree(week.out / "handouts/b")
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
    assert read_roster(tmp_path / "r.csv").people == [
        Person("Zoë A", "007", ""),
        Person("B", "12", ""),
    ]


@pytest.mark.parametrize("names", [["A"], ["A, B", "C, D"], ["A B", "Mean", "Total"], ["A", "NA"]])
def test_a_list_of_names_alone_loses_nobody(tmp_path, names):
    pd.DataFrame({"Name": names}).to_csv(tmp_path / "r.csv", index=False)
    assert [person.name for person in read_roster(tmp_path / "r.csv").people] == names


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
    asked = "Is £2 or £3-£4 fair, given $y = 2x$ and `$`?".replace("£", r"<span>\$</span>")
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
    assert pd.read_csv(out / "grades.csv")["total"].tolist() == [16, 0]


@pytest.mark.parametrize(
    "text",
    [
        "Name,SID,Email\nAnn Lee,12,al@x.edu\n",
        "Vollständiger Name,ID-Nummer,E-Mail-Adresse,Status\nAnn Lee,12,al@x.edu,Keine Abgabe\n",
        "Prénom;Nom de famille;Numéro d’identification;Adresse de courriel\nAnn;Lee;12;al@x.edu\n",
        "Name,Surname,ID,Email\nAnn,Lee,12,al@x.edu\n",
        "Last Name,First Name,Email Address,ID,Quiz\nDate,,,,1 May\nPoints,,,,10\n"
        "Class average,,,,7\nLee,Ann,al@x.edu,12,7\n",
    ],
)
def test_a_platforms_roster_gives_the_real_students_whole(tmp_path, text):
    (tmp_path / "r.csv").write_text(text, encoding="utf-8")
    assert read_roster(tmp_path / "r.csv").people == [Person("Ann Lee", "12", "al@x.edu")]


@pytest.mark.parametrize(("first", "last"), [("Jo", "Johansson"), ("Martin", "Martin")])
def test_a_surname_that_holds_the_first_name_is_still_half_a_name(tmp_path, first, last):
    (tmp_path / "r.csv").write_text(f"Name;Vorname;Matrikelnummer\n{last};{first};12\n")
    assert read_roster(tmp_path / "r.csv").people[0].name == f"{first} {last}"


@pytest.mark.parametrize(
    "header", ["Imię,Nazwisko,Email", "First name,Nazwisko,Email", "Name,Nazwisko,Email"]
)
def test_unknown_headers_are_asked_for_and_no_student_is_made_from_half_a_name(
    week, header, capsys
):
    week.roster.write_text(f"{header},Album\nAnn,Lee,al@x.edu,12\nAnn,Orr,ao@x.edu,13\n", "utf-8")
    out = week.out.with_name("new")
    command = ["assign", str(week.file), "--roster", str(week.roster), "--out", str(out)]
    assert main(command) == 1 and "--columns" in capsys.readouterr().err
    assert main([*command, "--columns", "last=Nazwisk"]) == 1 and not out.exists()
    assert "Did you mean 'Nazwisko'" in capsys.readouterr().err
    first = header.partition(",")[0]
    assert main([*command, "--columns", f"first={first}", "last=Nazwisko", "id=Album"]) == 0
    assert load_key(out).students[1].person == Person("Ann Orr", "13", "ao@x.edu")


def test_a_row_with_half_a_name_and_no_id_is_put_to_the_teacher(tmp_path):
    text = "Nachname,Vorname,E-Mail-Adresse\nPunkte,,\nLee,Ann,al@x.edu\nSuharto,,s@x.edu\n"
    (tmp_path / "r.csv").write_text(text)
    with pytest.raises(ValueError, match="'Punkte' has half a name"):
        read_roster(tmp_path / "r.csv")


def test_a_student_whose_blank_sis_id_is_filled_in_is_the_same_student(tmp_path):
    week = Week(tmp_path, names=["z"])
    roster = {"Student": ["Lee, Ann", "Ray, Bob"], "ID": [41, 42]}
    week.assign(pd.DataFrame(roster | {"SIS User ID": ["", "41"]}))
    assert "0 new handouts" in week.assign(pd.DataFrame(roster | {"SIS User ID": ["7", "41"]}))
    assert owners(week)["lee-ann"].ids == {"SIS User ID": "7", "ID": "41"}


def opened(path):
    return main(["open", str(path), "--no-launch"])


def test_each_week_opens_in_a_folder_of_its_own_and_replaces_nothing(week, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "next").mkdir()
    first, second = week.out / "handouts/a", Week(tmp_path / "next").out / "handouts/a"
    assert "workbook open PATH" in week.work("a")["cells"][0]["source"]
    assert opened(first) == 0
    mine = tmp_path / "my-work/assignments/bakery-a"
    save(work(mine, week.right), mine / "bakery-a.ipynb")
    answered = (mine / "bakery-a.ipynb").rename(mine / "renamed.ipynb").read_bytes()
    (mine / "days.csv").unlink()

    downloads = Path(shutil.copytree(first, tmp_path / "Downloads"))
    shutil.copy(second / "days.csv", downloads / "days (1).csv")
    shutil.copy(second / "bakery-a.ipynb", downloads)
    (tmp_path / "a.zip").write_bytes(
        zipped({f"a/{p.name}": p.read_bytes() for p in first.iterdir()})
    )
    assert opened(downloads / "bakery-a.ipynb") == opened(tmp_path / "a.zip") == opened(mine) == 0

    assert sorted(path.name for path in mine.iterdir()) == ["days.csv", "renamed.ipynb"]
    assert (mine / "renamed.ipynb").read_bytes() == answered
    for copy, handout in [(mine, first), (mine.with_name("bakery-a-2"), second)]:
        assert (copy / "days.csv").read_bytes() == (handout / "days.csv").read_bytes()


def test_open_says_what_is_wrong_and_copies_nothing(week, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (week.out / "handouts/a/days.csv").write_text("resaved")
    faults = {"handouts/a": "days.csv that came", "handouts": "holds 2", "key.json": "holds no"}
    for path, message in faults.items():
        assert opened(week.out / path) == 1 and message in capsys.readouterr().err
    assert not (tmp_path / "my-work").exists()


def test_a_student_can_see_that_each_answer_will_be_found(week, monkeypatch):
    monkeypatch.chdir(folder := week.out / "handouts/a")
    names = {}
    exec(next(c["source"] for c in week.work("a")["cells"] if "Handout(" in c["source"]), names)

    def review():
        return shown(names["handout"].review)["data"]["text/plain"]

    assert "0 of 2" in review() and "✗ bread-cause: nothing found" in review()
    save(week.work("a", words="Holidays, perhaps."), folder / "bakery-a.ipynb")
    assert "2 of 2" in review() and "bread-cause: 2 words: Holidays, perhaps." in review()
