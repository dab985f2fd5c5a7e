"""The housing labs: their rows, their scores to beat, and what their text says the learner sees."""

import numpy as np
import pandas as pd
import pytest

from coursekit.answers import contest, lesson_02, lesson_03, lesson_07, lesson_08
from coursekit.checking.judging import judge
from coursekit.checking.records import exercises
from helpers import load_housing, rmse, split
from helpers.method import practice
from helpers.workbook import labs

VALUE = "median_house_value"
real = pytest.mark.real_data("housing.csv")


@pytest.fixture(scope="module")
def blocks():
    return labs.working_rows(load_housing())


def lesson_11_split(housing):
    band = pd.cut(housing["median_income"], [0, 1.5, 3, 4.5, 6, np.inf], labels=list("vwxyz"))
    return split(housing, seed=42, val=0, stratify=band)


def test_the_labs_get_every_row_but_the_test_set_of_lesson_11():
    housing = practice.housing(500)
    test = lesson_11_split(housing)[2]
    assert labs.working_rows(housing).equals(housing.drop(test.index))


@real
def test_the_plain_model_is_that_of_lesson_11():
    train, val, _ = split(lesson_11_split(load_housing())[0], seed=42, test=0)
    assert round(rmse(val[VALUE], labs.plain_model(train, val))) == 68_620


def verdict(predict):
    return judge(exercises("08")["08-lab-beat"], predict)


def test_a_contest_reports_the_true_score_and_goal():
    train, val = contest.parts()
    mean = train[VALUE].mean()
    assess = contest.beat(lambda train, rows: np.zeros(len(rows)), by=0.9)
    passed, message = assess(lambda train, rows: np.full(len(rows), train[VALUE].mean()))
    mine, theirs = (np.sqrt(np.mean((val[VALUE] - guess) ** 2)) for guess in (mean, 0))
    assert not passed
    assert f"${mine:,.0f}, against ${theirs:,.0f}. The goal is ${theirs / 10:,.0f}" in message


def test_an_unseeded_model_is_not_called_a_leak():
    def noisy(train, rows):
        return labs.plain_model(train, rows) + np.random.default_rng().normal(0, 100, len(rows))

    assert verdict(noisy).message == contest.UNSTEADY


def test_a_model_that_learns_only_a_mean_is_not_called_a_leak():
    def in_proportion(train, rows):
        return rows["median_income"] * train[VALUE].mean() / train["median_income"].mean()

    assert "The goal is" in verdict(in_proportion).message


def test_predicting_a_fixed_table_is_told_how_many_rows_were_asked_for():
    fixed = verdict(lambda train, rows: labs.plain_model(train, contest.parts()[1]))
    assert "Return one prediction for each" in fixed.message


def test_a_leak_does_not_pass_however_good_its_score():
    def scaled_by_own_mean(train, rows):
        guesses = lesson_08.my_predictions(train, rows)
        return guesses - guesses.mean() + train[VALUE].mean()

    def remembers(train, rows):
        return contest.parts()[1].loc[rows.index, VALUE]

    def with_a_feature_from_outside(train, rows):
        known = pd.concat(contest.parts())[VALUE]
        return lesson_08.my_predictions(train.assign(hint=known), rows.assign(hint=known))

    assert verdict(with_a_feature_from_outside).message == contest.KNOWS_THESE_ROWS
    assert verdict(lambda train, rows: rows[VALUE]).message == contest.READS_THE_ANSWER
    assert verdict(scaled_by_own_mean).message == contest.LEARNS_FROM_ROWS
    assert verdict(remembers).message == contest.KNOWS_TOO_MUCH


@real
def test_lab_02_finds_what_its_text_asks_about(blocks):
    piled = lesson_02.column_report(blocks).query("at_largest > 200").index
    assert list(piled) == ["housing_median_age", VALUE]
    assert lesson_02.compare_levels(blocks, "ocean_proximity", VALUE)["rows"].min() < 10
    assert lesson_02.crowded(blocks, 2)["per_household"].iloc[2] > 200


@real
def test_each_guess_of_lab_03_wins_on_its_own_scale(blocks):
    guesses = lesson_03.two_guesses(blocks[VALUE], blocks["ocean_proximity"])
    ordinary, typical = (lesson_03.two_misses(blocks[VALUE], guess) for guess in guesses)
    assert ordinary[0] < typical[0] and typical[1] < ordinary[1]


@real
def test_in_lab_07_age_explains_little_and_income_overvalues_the_inland():
    train, val = contest.parts()
    table = lesson_07.league_table(train, val, {"age": ["housing_median_age"]})
    guesses = lesson_07.linear_predictions(train, val, ["median_income"])
    assert table.loc["age", "r2"] < 0.02
    assert lesson_07.residuals_by(val, guesses, "ocean_proximity")["mean"].idxmin() == "INLAND"


@pytest.mark.parametrize(
    "name", ["02-lab-report", "02-lab-levels", "07-lab-league", "07-lab-where"]
)
def test_right_numbers_under_the_wrong_labels_do_not_pass(name):
    step = exercises(name[:2])[name]

    def mislabelled(*case):
        table = step.solution(*case)
        return table.set_axis(table.index[::-1])

    assert "should be labelled" in judge(step, mislabelled).message


@pytest.mark.parametrize("name", ["06-lab-design", "07-lab-predict", "10-lab-fit"])
def test_a_result_that_a_later_step_would_pair_with_the_wrong_rows_does_not_pass(name):
    step = exercises(name[:2])[name]

    def in_pandas(labels):
        def answer(train, rows, setting):
            result = step.solution(train, rows, setting)
            return pd.DataFrame(result, index=labels(rows)).squeeze()

        return answer

    assert judge(step, in_pandas(lambda rows: rows.index)).status == "correct"
    assert "not those of `rows`" in judge(step, in_pandas(lambda rows: None)).message


@real
def test_a_margin_measured_on_the_rows_that_it_is_judged_on_does_not_pass():
    step = exercises("13")["13-lab-narrow"]

    def measured_on_validation(train, rows):
        val = contest.parts()[1]
        return step.solution(pd.concat([train.head(3 * len(val)), val]), rows)

    assert judge(step, measured_on_validation).message == contest.KNOWS_TOO_MUCH
