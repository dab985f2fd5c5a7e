"""From submissions to marks: whose a file is, what it says and what it earns."""

import json
import random
import re
import shutil
import subprocess
import sys
import unicodedata
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.checking.answers import same
from coursekit.classroom import uploads
from coursekit.classroom.copying import is_rare
from coursekit.classroom.grading import grade
from coursekit.classroom.key import load_key
from coursekit.classroom.marking import _agree
from coursekit.classroom.markup import to_html
from coursekit.classroom.receipts import read_receipts, write_receipt
from coursekit.classroom.written import PLACEHOLDER
from tests.support import FIXTURES
from tests.support.students import save
from tests.support.week import EXAMPLE, HIDDEN_TARGETS, SLOPE, Week, recorded, zipped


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
        "h_8_900_old.ipynb": week.work("h", {SLOPE: lambda days: 0}),
        "h_8_901_new.ipynb": week.work("h"),
        "9.ipynb": {"cells": []},
        "10.pdf": b"%PDF\xff",
        "11.zip": b"PK",
        "12.ipynb": "[" * 100_000,
    }
    files["h_8_901_new.ipynb"] = json.dumps(files["h_8_901_new.ipynb"]).replace(
        'seconds\\":', 'seconds\\":9'
    )
    (tmp_path / "all.zip").write_bytes(zipped(files))
    report = week.grade(tmp_path / "all.zip")

    assert week.column(SLOPE) == list("3000000300")
    assert week.column("status")[4:] == ["graded", "damaged", "unrun", "graded", *["missing"] * 2]
    for line in [
        "same answer: e: In bread-slope, the result is right for the data of a.",
        "damaged: f: all.zip/6.ipynb",
        "unrun: g: all.zip/7.ipynb",
        "repeated: h: Took all.zip/h_8_901_new.ipynb, and not all.zip/h_8_900_old.ipynb",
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


TWO_WRITTEN = f'{EXAMPLE}WRITTEN += [Written("bread-more", 1, [], "What else would you note?")]'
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


@pytest.mark.parametrize(
    "names",
    [
        ("bakery-a.ipynb", "wei.ipynb"),
        ("HW_al7_attempt_2027-01-04_a.ipynb", "HW_wei9_attempt_2027-01-04_a.ipynb"),
        ("mine.ipynb", "a/bakery-a.ipynb"),
        ("hw_3_2027_final.ipynb", "hw_3_2027_final (1).ipynb"),
    ],
)
def test_two_files_that_cannot_be_traced_are_put_to_the_teacher(week, names):
    save(week.work("a", words="Mine."), week.inbox / names[0])
    save(week.work("a", {SLOPE: len}, words="A friend's."), week.inbox / names[1])
    assert "disputed: a: " in week.grade()
    assert week.column(SLOPE)[0] == "3" and week.uploaded()[1][-1] == ""
    assert "friend" not in week.page("feedback/a.html").text
    assert all(words in week.page("written.html").text for words in ["Mine.", "A friend's."])

    week.type_in({"counted file": "other.ipynb"})
    with pytest.raises(ValueError, match="path of one of"):
        week.grade()
    week.type_in({"counted file": names[0], "bread-cause": "2"})
    assert "disputed" not in week.grade() and week.uploaded()[1][-1] == "5"
    assert "Mine." in week.page("feedback/a.html").text


@pytest.mark.parametrize(
    ("names", "counts"),
    [
        (["leeann_41_977_a.ipynb", "leeann_LATE_41_1002_a-1.ipynb"], True),
        ([f"HW_al7_attempt_2027-01-0{day}-10-00-00_a.ipynb" for day in "45"], True),
        ([f"{part}/Ann Lee_7_assignsubmission_file/a.ipynb" for part in ["due", "late"]], False),
    ],
)
def test_words_corrected_with_no_new_run_count_or_are_put_to_the_teacher(tmp_path, names, counts):
    week = Week(tmp_path, names=["Ann Lee"])
    notebook = week.work("ann-lee", words="A long first draft.")
    save(notebook, week.inbox / names[0])
    notebook["cells"][-3]["source"] = "Mended."
    save(notebook, week.inbox / names[1])
    assert ("disputed" not in week.grade()) is counts
    page = week.page("written.html").text
    assert "Mended." in page and ("first draft" not in page) is counts


def test_a_disputed_file_is_in_none_of_the_figures_for_the_class(week):
    slip = {SLOPE: week.homework.questions[SLOPE].mistakes[0][0]}
    for words in ["Mine", "Theirs"]:
        save(week.work("a", slip, words=words), week.inbox / f"{words}.ipynb")
    week.grade()
    assert "No result matched a known mistake" in week.page("class.html").text


def test_the_untouched_handout_beside_the_work_is_no_dispute(week):
    week.hand_in("a")
    shutil.copy(week.out / "handouts/a/bakery-a.ipynb", week.inbox)
    assert "which adds nothing" in week.grade() and week.column("status")[0] == "graded"


@pytest.mark.parametrize(
    ("folder", "file"),
    [
        ("jo-day", "hw3 (worked with Sam Hall).ipynb"),
        ("maria-garcia-lopez", "Maria Garcia hw3.ipynb"),
        ("jo-day", "hw_2_2027_final.ipynb"),
    ],
)
def test_an_honest_file_name_counts_for_its_owner(tmp_path, folder, file):
    week = Week(tmp_path, names=["Jo Day", "Sam Hall", "Maria Garcia Lopez", "Maria Garcia"])
    save(week.work(folder), week.inbox / file)
    week.grade()
    assert week.sheet().set_index("handout").loc[folder, SLOPE] == "3"


def test_a_zip_from_macos_names_its_sender_and_gradescopes_note_is_ignored(tmp_path):
    week = Week(tmp_path, names=["Zoë Núñez", "Bob Ray"])
    name = unicodedata.normalize("NFD", "Zoë Núñez").encode()
    stand_in = "Z" * len(name)  # An ASCII name is written with no flag.
    files = {f"{stand_in}_7_assignsubmission_file/a.ipynb": week.work("bob-ray")}
    files |= {"b.ipynb": week.work("bob-ray"), "submission_metadata.yml": ""}
    (tmp_path / "all.zip").write_bytes(zipped(files).replace(stand_in.encode(), name))
    report = week.grade(tmp_path / "all.zip")
    assert "not their own: zoe-nunez" in report and "yml" not in report


@pytest.mark.parametrize("seed", range(8))
def test_no_one_elses_upload_ever_lowers_a_mark(tmp_path, seed):
    rng, week = random.Random(seed), Week(tmp_path, names=["Ann Lee", "Bob Ray"])
    forms = ["{user}-{file}", "{First} {Last}/{file}", *PLATFORMS.values()]

    def path(first, last, file):
        names = {"First": first, "Last": last, "first": first.lower(), "last": last.lower()}
        return week.inbox / rng.choice(forms).format(user=first, file=file, **names)

    save(week.work("ann-lee", words="Mine."), path("Ann", "Lee", "bakery-ann-lee.ipynb"))
    week.grade()
    week.type_in({"bread-cause": "2"})
    for i in range(4):
        copy = week.work(
            "ann-lee", {SLOPE: rng.choice([len, ..., week.right[SLOPE]])}, words="Bob's"
        )
        file = rng.choice(["bakery-ann-lee", "Ann Lee", "wei", "leeann"]) + f" ({i}).ipynb"
        save(copy, sent := path("Bob", "Ray", file))
        if rng.random() < 0.2:
            sent.write_bytes(sent.read_bytes()[:-50])
        week.grade()
        assert week.column("total")[0] == "5" and week.uploaded()[1][-1] in ("5", "")
        assert "Bob's" not in week.page("feedback/ann-lee.html").text


def text_cell(source, **more):
    return {"cell_type": "markdown", "source": source, **more}


def maul(cells, word, rng):
    """Do one thing that a student might do to the prose, and type a word while at it."""
    i = rng.choice([i for i, cell in enumerate(cells) if cell["cell_type"] == "markdown"])
    cell, lines = cells[i], cells[i]["source"].split("\n")
    j = rng.randrange(len(lines))
    match rng.choice(["add", "edit", "insert", "split", "merge", "move", "delete", "code", "hide"]):
        case "add":
            cell["source"] += f"\n{word}"
        case "edit":
            cell["source"] = "\n".join([*lines[:j], f"{lines[j]} {word}", *lines[j + 1 :]])
        case "split":
            cell["source"] = "\n".join(lines[:j])
            cells.insert(i + 1, text_cell("\n".join([word, *lines[j:]])))
        case "merge" if cells[i - 1]["cell_type"] == "markdown" and i:
            cells[i - 1]["source"] += f"\n\n{cells.pop(i)['source']}\n{word}"
        case "move":
            cell["source"] = f"{word}\n{cell['source']}"
            cells.insert(rng.randrange(len(cells)), cells.pop(i))
        case "delete" if "typed" not in cell["source"]:
            cells[i] = text_cell(f"## {word}")
        case "code":
            cells.append({"cell_type": "code", "source": f"# {word}"})
        case "hide":
            cell["source"] += rng.choice(["\n[a]({})", "\n<!-- {} -->", "\n$x % {}$"]).format(word)
        case _:
            cells.insert(rng.randrange(len(cells) + 1), text_cell(word))


def test_whatever_a_student_does_to_the_prose_every_word_reaches_the_marker(tmp_path):
    week = Week(tmp_path, TWO_WRITTEN, names=[f"s{i}" for i in range(60)])
    words = []
    for i in range(60):
        rng, notebook = random.Random(i), week.work(f"s{i}", words=PLACEHOLDER)
        for step in range(8):
            words.append(f"typed{i}x{step}")
            maul(notebook["cells"], words[-1], rng)
        for cell in notebook["cells"] if i % 2 else []:
            cell.pop("id", None), cell.pop("metadata", None)
        save(notebook, week.inbox / f"{i}.ipynb")
    week.grade()
    page = week.page("written.html").text
    assert not [word for word in words if word not in page]


@pytest.mark.parametrize(
    ("change", "ids"),
    [("edit", True), ("edit", False), ("retype", True), ("delete", True), ("move", True)],
)
def test_an_answer_stays_with_its_question(tmp_path, change, ids):
    week = Week(tmp_path, TWO_WRITTEN)
    notebook = week.work("a", words="First.")
    cells = notebook["cells"]
    asking, answer = cells[-4:-2]
    answer["source"] = "Second."
    if change == "edit":
        asking["source"] = asking["source"].replace(" (1 point)", " done")
    elif change == "move":
        cells.append(cells.pop(-3) | {"id": "new-after-pasting"})
    else:
        cells[-4:-3] = [text_cell("")] if change == "retype" else []
    for cell in [] if ids else cells:
        del cell["id"], cell["metadata"]
    save(notebook, week.inbox / "a.ipynb")
    week.grade()
    first, second = (answer.text for answer in week.page("written.html")("pre"))
    assert first == "First." and second.endswith("Second.")


def answers_of(week, notebook):
    save(notebook, week.inbox / "a.ipynb")
    week.grade()
    return [
        [text.text for text in card("pre", "typed")]
        for card in week.page("written.html")("section")
    ]


def test_a_copy_of_an_answer_cell_answers_the_question_that_it_is_under(tmp_path):
    week = Week(tmp_path, TWO_WRITTEN)
    notebook = week.work("a", words="First.")
    cells = notebook["cells"]
    cells[-3] = cells[-5] | {"id": "pasted", "source": "Second."}
    assert answers_of(week, notebook) == [["First."], ["Second."]]
    del cells[-5]  # Now it has been cut and pasted, and may be meant for either.
    assert answers_of(week, notebook) == [["Second."], ["Second."]]


def test_what_an_answer_prints_reaches_the_marker(week):
    notebook = week.work("a", words="See below.")
    output = {"output_type": "stream", "name": "stdout", "text": ["It falls by 4.2.\n"]}
    notebook["cells"].insert(-2, {"cell_type": "code", "source": "print(x)", "outputs": [output]})
    assert answers_of(week, notebook)[0][0].endswith("It falls by 4.2.")


def test_an_answer_below_hand_in_waits_to_be_marked_with_its_picture_and_formula(week):
    notebook = week.work("a", words=PLACEHOLDER)
    pasted = {"image.png": {"image/png": "AAAA"}}
    source = "From $5 to $6, $x^2$ ![plot](attachment:image.png) ![](data:image/png;base64,BBBB)"
    notebook["cells"].append(text_cell(source, attachments=pasted))
    save(notebook, week.inbox / "a.ipynb")
    assert "1 written answer to mark" in week.grade()
    answer = week.page("written.html").find(class_="answer")
    assert sorted(image["src"][-4:] for image in answer("img")) == ["AAAA", "BBBB"]
    assert answer.math.msup and "From $5 to $6" in answer.text


OWN_QUESTIONS = """
@exercise("bread-line")
def line(days):
    "Return the intercept and the slope."
    slope, intercept = np.polyfit(days["temperature"], days["loaves"], 1)
    return pd.Series({"intercept": intercept, "slope": slope})

@exercise("bread-warm")
def warm(days):
    "Return the means of cold and warm days."
    return days.groupby(np.where(days["temperature"] > 15, "warm", "cold")).mean()

@exercise("bread-letter", mistakes=[(lambda: "Lasso", "The lasso drops columns.")])
def letter():
    "Which?"
    return "B"
"""


def test_labelled_results_go_by_label_and_words_by_their_letters(tmp_path):
    week = Week(tmp_path, EXAMPLE + OWN_QUESTIONS, names="abcd")
    line, warm = week.right["bread-line"], week.right["bread-warm"]
    answers = [
        (lambda days: line(days)[::-1], lambda days: warm(days)[::-1], "b"),
        (lambda days: dict(line(days)[::-1]), warm, " B. "),
        (
            lambda days: line(days).set_axis(["slope", "intercept"]),
            lambda days: warm(days).set_axis(["warm", "cold"]),
            "lasso",
        ),
        (lambda days: line(days).set_axis(["slope", "const"]), ..., "ridge"),
    ]
    names = ["bread-line", "bread-warm", "bread-letter"]
    for student, own in zip("abcd", answers, strict=True):
        week.hand_in(student, dict(zip(names, own, strict=True)))
    week.grade()
    assert [week.column(name)[:4] for name in names] == [list("1100")] * 3
    assert "Wrong shape" not in (week.inbox / "b.ipynb").read_text()
    assert "The lasso drops columns." in week.page("feedback/c.html").text
    assert "letters" not in week.page("feedback/d.html").text


def test_a_friends_number_typed_in_as_the_handout_shows_it_is_noticed(week):
    shows = recorded(week.work("a"))["outputs"][0]["data"]["text/plain"].splitlines()[2]
    week.hand_in("b", {SLOPE: lambda days: float(shows)})
    assert "same answer: b: In bread-slope, the result is right for the data of a." in week.grade()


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
    assert week.page("written.html").find("pre").text == "$$\nx\n$$"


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
    notebook["cells"].insert(-2, {"cell_type": "raw", "source": "## Mine\nSecond."})
    for cell in notebook["cells"]:
        cell["source"] = cell["source"].replace("'", '"').splitlines(keepends=True)
        cell.pop("id", None), cell.pop("metadata", None)
    save(notebook, week.inbox / "a")
    week.grade()
    assert week.column(SLOPE)[0] == "3"
    assert week.page("written.html").find("pre").text == "First.\n\n## Mine\nSecond."


def test_students_text_stays_text(tmp_path):
    name, words = (
        '=HYPERLINK("x")<script>{{ 1 }}',
        "<img src=x onerror=f()> $1 `<i>` $\\text{<script>}$ \ud800",
    )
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


PIECES = [
    "$",
    "$$",
    "\\",
    "{",
    "}",
    "^",
    "_",
    "`",
    "\n",
    "> ",
    "<i>",
    "\\text{",
    "\\frac",
    "![",
    "](",
    ")",
    "x",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_markdown_is_rendered_and_none_of_its_html_is(text):
    assert "<i>" not in to_html(text)


def test_hidden_targets_give_part_marks_and_a_shared_result_is_noticed(tmp_path):
    week = Week(tmp_path, EXAMPLE.replace("(0, 20, 80)", "(0, 5, 80)") + HIDDEN_TARGETS, "abcdef")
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
    done = subprocess.run(
        command,
        capture_output=True,
    )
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
    folder = Path(shutil.copytree(FIXTURES / "graded_v1" / name, tmp_path / name))
    grade(folder, [folder / "submission.json"])
    assert pd.read_csv(folder / "grades.csv").iloc[0, 4 : 4 + len(points)].tolist() == points
    assert "In my own words." in (folder / "written.html").read_text(encoding="utf-8")


def test_a_newer_format_is_named_and_not_misread(week):
    week.hand_in("a")
    newer = json.dumps(week.work("b")).replace("workbook-answer 1", "workbook-answer 2")
    (week.inbox / "b.ipynb").write_text(newer, encoding="utf-8")
    assert "b.ipynb: it was run with a newer release" in week.grade()
    (week.out / "key.json").write_text('{"version": 3}')
    with pytest.raises(ValueError, match="newer release"):
        week.grade()


@pytest.mark.parametrize(
    ("expected", "values", "labels", "agrees"),
    [
        (pd.Series([5, 9], [2020, 2021]), [9, 5], [2021, 2020], True),
        (pd.Series([5, 9], [2020, 2021]), [5, 9], [2021, 2020], False),
        (pd.Series([9, 5], [1, 0]), [5, 9], [0, 1], True),
        (pd.Series([5, 9], [0, 1]), [5, 9], [1, 0], False),
        (pd.Series([5, 9]), [5, 9], [1, 0], True),
        (pd.Series([5, 9], ["intercept", "slope"]), [5, 9], ["const", "x"], True),
        (pd.Series([5, 9], ["intercept", "slope"]), [9, 5], ["Slope", "Intercept"], True),
        (pd.Series([5, 9], ["intercept", "slope"]), [5, 9], ["Slope", "Intercept"], False),
    ],
)
def test_whole_numbers_are_labels_unless_they_number_the_rows(expected, values, labels, agrees):
    assert _agree(pd.Series(values, labels), expected, 1e-7) is agrees
