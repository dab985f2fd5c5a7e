"""The homeworks and the project: their text, their solutions and their diagnoses."""

import json
import re
from functools import cache

import jupytext
import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

from coursekit.answers import homework_7 as project
from coursekit.checking.feedback import solution_code
from coursekit.classroom.homework import PROJECT, built_in, load_homework, parse_tables, takes
from coursekit.classroom.marking import lesson_for, mark
from coursekit.classroom.notebooks import class_cells
from coursekit.classroom.receipts import read_receipts, write_receipt
from coursekit.commands.copies import lessons, originals
from helpers import check, fit_table
from helpers.workbook import classroom
from tests.support.students import shown

NOTEBOOKS = {int(path.name[1]): path for path in originals() if path.name[0] == "h"}
every_homework = pytest.mark.parametrize("number", built_in())


@cache
def drawn(number, seed=5):
    return parse_tables(load_homework(number).dealer()(seed))


def marked(name, answer, seed=5):
    """Take an answer the whole way: run, written down, read back and marked."""
    homework, tables = load_homework(int(name[1])), drawn(int(name[1]), seed)
    result = answer(*(tables[table].copy() for table in takes(homework.questions[name])))
    [receipt] = read_receipts(write_receipt(name, result))
    return mark(homework, name, receipt, tables, homework.solve(name, tables))


@every_homework
def test_the_pair_is_in_sync_and_was_run_on_real_data(number):
    saved, script = (
        jupytext.read(NOTEBOOKS[number].with_suffix(s)).cells for s in (".ipynb", ".py")
    )
    assert [(c.source, c.metadata.get("tags")) for c in saved] == [
        (c.source, c.metadata.get("tags")) for c in script
    ]
    code = [cell for cell in saved if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not re.search('PRACTICE DATA|"stderr"', json.dumps(saved))
    assert all(cell.metadata.get("alt") for cell in code if "image/png" in json.dumps(cell))


@every_homework
def test_the_text_agrees_with_the_records(number):
    homework = load_homework(number)
    text = "\n".join(cell.source for cell in jupytext.read(NOTEBOOKS[number]).cells)
    assert text.startswith(f"# {homework.title}\n")
    assert re.findall(r'(?m)^(?:check|classroom.rubric)\("(.*?)"', text) == list(homework.points)
    assert re.findall(r"\((\d+) points\)", text) == list(map(str, homework.points.values()))
    assert f"**Points:** {sum(homework.points.values())}." in text
    for question in homework.questions.values():
        assert solution_code(question).partition("\n")[0] + "\n    return ..." in text
        revisit = {lesson_for(question, diagnosis) for _, diagnosis in question.mistakes}
        assert revisit <= {path.name[:2] for path in lessons()}
    assert len(homework.written) == 2
    for written in homework.written.values():
        assert sum(int(line[0]) for line in written.rubric) == written.points
    assert all(
        (NOTEBOOKS[number].parent / link).exists() for link in re.findall(r"\]\((.*?)\)", text)
    )


@every_homework
def test_a_handouts_text_holds_no_help(number):
    homework = load_homework(number)
    cells = [cell for cell in class_cells(homework) if "sample" not in cell["tags"]]
    text = "\n".join(cell["source"] for cell in cells)
    assert not re.search(r"check\(|rubric|classroom|\.ipynb\)", text)
    for question in homework.questions.values():
        assert solution_code(question).splitlines()[-1] not in text


@every_homework
def test_the_shown_solutions_pass_with_only_the_notebooks_names(number):
    names = {}
    first = next(c for c in jupytext.read(NOTEBOOKS[number]).cells if c.cell_type == "code")
    exec(first.source.replace("plots.use_style()", ""), names)
    for name, question in load_homework(number).questions.items():
        exec(solution_code(question), names)
        output = shown(check, name, names[question.solution.__name__])
        assert "✓ Correct" in output["data"]["text/plain"]


@every_homework
def test_other_right_answers_earn_every_point_and_each_mistake_its_diagnosis(number):
    for name, question in load_homework(number).questions.items():
        assert marked(name, question.solution).points == question.points, name
        assert marked(name, question.others[0]).points == question.points, name
        for mistake, diagnosis in question.mistakes:
            outcome = marked(name, mistake)
            assert diagnosis in outcome.diagnoses, (name, diagnosis)
            assert outcome.points < question.points


@pytest.mark.parametrize("number", [number for number in built_in() if number != PROJECT])
def test_another_students_result_is_wrong(number):
    homework = load_homework(number)
    for name in homework.questions:
        theirs = homework.solve(name, drawn(number, 6))
        assert marked(name, lambda *_, theirs=theirs: theirs).points == 0


@pytest.mark.parametrize("seed", [5, 6])
def test_the_project_is_scored_against_the_solutions_that_it_shows(seed):
    project, tables = load_homework(PROJECT), drawn(PROJECT, seed)
    careful = project.module._Careful(tables)
    assert np.allclose(np.expm1(careful.logs), project.solve("h7-forecast", tables), rtol=1e-8)
    assert np.allclose(careful.ranges(), project.solve("h7-ranges", tables), rtol=1e-8)


def test_the_projects_bills_are_in_no_handout_or_sample():
    assert load_homework(7).handed_out == list(classroom.sample(7)) == ["history", "upcoming"]
    assert "bill" not in drawn(7)["upcoming"]


def test_the_project_runs_from_the_mean_to_a_careful_solution():
    def mean(history, upcoming):
        return np.full(len(upcoming), np.expm1(np.log1p(history["bill"]).mean()))

    assert marked("h7-forecast", mean).points == 0
    assert marked("h7-forecast", project.forecast).points == 12
    assert marked("h7-ranges", lambda *_: [[0, 1e9]] * 400).points == 0
    assert marked("h7-forecast", lambda *_: [np.nan] * 400).points == 0


def points_of_fit_table(seed, drop=()):
    model = fit_table(drawn(7, seed)["history"], "bill", drop=drop)
    forecast = marked("h7-forecast", lambda _, upcoming: model.predict(upcoming), seed)
    ranges = marked("h7-ranges", lambda _, upcoming: model.predict_range(upcoming), seed)
    return forecast.points + ranges.points


def test_a_careless_fit_table_earns_nothing_in_the_project():
    assert points_of_fit_table(5) == 0


def test_dropping_only_the_leak_earns_under_half_on_average():
    assert np.mean([points_of_fit_table(seed, "staff_hours") for seed in (5, 6, 7)]) < 10


def test_cancelled_orders_cost_points_and_are_not_taken_for_customers_tastes():
    def with_them(history, upcoming):
        return project.forecast(history.assign(bill=history["bill"] + 0.01), upcoming)

    outcome = marked("h7-forecast", with_them)
    assert outcome.points < 8 and project.BY_DEPOSIT in outcome.diagnoses
    assert project.BY_CUSTOMER not in outcome.diagnoses


@pytest.mark.parametrize("seed", range(3))
def test_fair_readings_earn_their_points(seed):
    def below_half_a_million(blocks):
        rows = blocks.drop_duplicates().query("median_house_value < 500_000")
        return len(rows), rows["median_income"].corr(rows["median_house_value"])

    def with_pandas(train, val):
        train, val = (rows.iloc[:, :3].fillna(train.iloc[:, :3].median()) for rows in (train, val))
        return ((val - train.mean()) / train.std()).mean()

    assert marked("h1-suspect", below_half_a_million, seed).points == 4
    assert marked("h6-transform", with_pandas, seed).points == 3


def test_every_student_meets_a_make_that_the_pipeline_has_not_seen():
    for tables in map(parse_tables, map(load_homework(6).dealer(), range(20))):
        assert set(tables["val"]["make"]) - set(tables["train"]["make"])


@pytest.mark.real_data("cars.csv")
def test_no_student_is_dealt_cars_whose_boosted_score_hangs_on_a_tie():
    homework = load_homework(8).module
    ways = [homework.boosted_rmse, load_homework(8).questions["h8-boost"].others[0]]
    rows = homework.load().sample(350, random_state=np.random.RandomState(np.random.MT19937(131)))
    by_hand, by_library = (way(rows[:200], rows[200:]) for way in ways)
    assert by_hand != pytest.approx(by_library)  # This seed's first draw has such a tie.
    assert [marked("h8-boost", way, seed=131).points for way in ways] == [3, 3]


def test_two_columns_that_cut_off_the_same_cars_are_a_tie():
    train, tie = drawn(8)["train"], load_homework(8).module._splits_tie
    assert not tie(train)
    assert tie(train.assign(doors=-train["cylinders"]))


@pytest.mark.parametrize("use_t", [False, True])
def test_the_interval_for_repairs_may_use_students_t_or_not(use_t):
    def repair_ratio(fleet):
        options = {"family": sm.families.Poisson(), "exposure": fleet["distance"]}
        fit = smf.glm("repairs ~ manual + age", fleet, **options).fit(cov_type="HC0", use_t=use_t)
        ratios = np.exp([fit.params["manual"], *fit.conf_int().loc["manual"]])
        return *ratios, fit.pearson_chi2 / fit.df_resid

    assert marked("h9-repairs", repair_ratio).points == 4


@pytest.mark.parametrize(
    ("spoil", "diagnosis"),
    [
        ({"date": "2024-01-01"}, project.TOO_LOW),
        ({"distance_km": 999}, project.BY_DISTANCE),
        ({"customer": "anyone"}, project.BY_CUSTOMER),
    ],
)
def test_each_trap_in_the_project_costs_points_and_is_named_alone(spoil, diagnosis):
    def without(history, upcoming):
        return project.forecast(history.assign(**spoil), upcoming.assign(**spoil))

    outcome = marked("h7-forecast", without)
    assert 0 < outcome.points < 12
    assert outcome.diagnoses == [diagnosis]


LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3)
FIELDS = st.sampled_from(["rows", "columns", "index", "keys", "values"])
ANY_DATA = st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(FIELDS, inner))


@given(st.sampled_from(["h1-gaps", "h2-typical", "h2-predict", "h7-forecast"]), ANY_DATA)
def test_no_recorded_value_stops_the_marking(name, data):
    fields = {"question": name, "value": data, "problem": "", "seconds": 0}
    [receipt] = read_receipts(f"workbook-answer 1 {json.dumps(fields)}")
    homework, tables = load_homework(int(name[1])), drawn(int(name[1]))
    assert mark(homework, name, receipt, tables, homework.solve(name, tables)).points == 0
