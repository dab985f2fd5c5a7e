"""Part III's functions against their libraries, and its published figures."""

import subprocess
import sys

import matplotlib
import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from coursekit.answers.lesson_13 import narrow_range
from coursekit.answers.lesson_21 import huber_fit
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, SGDRegressor
from sklearn.tree import DecisionTreeRegressor

from coursekit.checking.records import exercises
from coursekit.commands.copies import lessons
from helpers import (
    add_ones,
    coordinate_descent,
    cut_losses,
    fit_linear,
    gradient_descent,
    load_cars,
    load_housing,
    soft_threshold,
    split,
    standard_errors,
)
from helpers.workbook.labs import working_rows

seeds = st.integers(0, 10_000)
LESSONS = {path.name[:2]: path for path in lessons() if "17" <= path.name[:2] <= "22"}


def problem(seed, n=40, p=4):
    rng = np.random.RandomState(seed)
    X = rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(n, 1))
    return X, 3 + X @ rng.normal(size=p) + rng.normal(size=n)


@given(seeds)
def test_descent_reaches_the_least_squares_weights(seed):
    X, y = problem(seed)
    path, exact = gradient_descent(X, y, 0.15, 400), fit_linear(X, y)
    assert path.shape == (401, 5) and not path[0].any()
    assert path[-1] == pytest.approx([exact.intercept, *exact.weights], abs=1e-6)


def test_descent_a_row_at_a_time_takes_the_same_steps_as_scikit_learn():
    X, y = problem(0)
    settings = {"penalty": None, "tol": None, "shuffle": False, "learning_rate": "constant"}
    theirs = SGDRegressor(eta0=0.02, max_iter=3, **settings).fit(X, y)  # Its loss is half of ours.
    ours = gradient_descent(X, y, 0.01, 3, batch=1)[-1]
    assert ours == pytest.approx([*theirs.intercept_, *theirs.coef_])


@given(seeds, st.sampled_from([0, 0.01, 0.3, 5]))
def test_the_lasso_matches_scikit_learn_on_any_scale(seed, alpha):
    X, y = problem(seed)
    X = np.column_stack([X * [1, 100, 0.1, 1] + [0, 2000, 0, -5], np.full(len(y), 0.1)])
    ours = coordinate_descent(X, y, alpha)
    theirs = Lasso(alpha, tol=1e-13, max_iter=100_000).fit(X, y) if alpha else fit_linear(X, y)
    assert ours.predict(X) == pytest.approx(theirs.predict(X), abs=1e-6)
    assert ours.weights[-1] == 0


def test_the_lasso_matches_columns_by_name():
    X, y = problem(0)
    frame = pd.DataFrame(X, columns=list("abcd"))
    model = coordinate_descent(frame, y, 0.1)
    assert model.predict(frame[list("dcba")]) == pytest.approx(model.predict(X))


@given(seeds, st.floats(0.01, 2))
def test_a_soft_threshold_is_the_lasso_of_one_standardised_column(seed, alpha):
    X, y = problem(seed, p=1)
    Z = (X - X.mean()) / X.std()
    expected = Lasso(alpha, tol=1e-12).fit(Z, y).coef_
    assert soft_threshold(Z.T @ y / len(y), alpha) == pytest.approx(expected, abs=1e-9)


def test_diabetes_columns_enter_our_lasso_in_the_published_order():
    X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    Z, entered = (X - X.mean()) / X.std(ddof=0), []
    for alpha in [44, 30, 18, 10, 5, 3.5, 2, 0.5, 0.25, 0.2]:
        kept = Z.columns[coordinate_descent(Z, y, alpha).weights != 0]
        (new,) = kept.difference(entered)
        entered.append(new)
    assert entered == ["bmi", "s5", "bp", "s3", "sex", "s6", "s1", "s4", "s2", "age"]


@given(seeds)
def test_standard_errors_match_statsmodels(seed):
    X, y = problem(seed, n=12)
    X = X * [1, 1e6, 1e-3, 1]
    assert standard_errors(X, y) == pytest.approx(sm.OLS(y, add_ones(X)).fit().bse)


def test_standard_errors_match_those_certified_by_nist_for_longley():
    certified = [890420.383607373, 84.9149257747669, 0.0334910077722432, 0.488399681651699]
    certified += [0.214274163161675, 0.226073200069370, 455.478499142212]
    longley = sm.datasets.longley.load_pandas()
    assert standard_errors(longley.exog, longley.endog) == pytest.approx(certified, rel=1e-9)


def test_the_labs_huber_fit_gives_the_published_stack_loss_weights():
    plant = sm.datasets.stackloss.load_pandas()
    w = huber_fit(add_ones(plant.exog), plant.endog.to_numpy(), 30)
    assert [round(w[0], 2), *w[1:].round(3)] == [-41.03, 0.829, 0.926, -0.128]


@given(seeds)
def test_cut_losses_match_a_direct_sum_and_scikit_learns_stump(seed):
    X, y = problem(seed, p=1)
    x, y = np.round(2 * X[:, 0]), y + 1e6
    losses = cut_losses(x, y)
    assert len(losses) == len(set(x)) - 1
    direct = [sum(side.sum() * y[side].var() for side in (x <= t, x > t)) for t in losses.index]
    assert losses.to_numpy() == pytest.approx(direct)
    stump = DecisionTreeRegressor(max_depth=1).fit(x[:, None], y - 1e6)
    assert losses.idxmin() == stump.tree_.threshold[0]


X, Y = problem(0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gradient_descent(X, Y, 10, 1000), "lower the rate"),
        (lambda: gradient_descent(X, Y, -0.1, 10), "above zero"),
        (lambda: gradient_descent(X, Y, 0.1, 10, batch=0), "above zero"),
        (lambda: gradient_descent([1, np.nan], [1, 2], 0.1, 10), "missing"),
        (lambda: soft_threshold(1, -1), "zero or more"),
        (lambda: coordinate_descent(X, Y, [1, 2]), "single number"),
        (lambda: coordinate_descent(X, Y, 0.01, sweeps=2), "still moving"),
        (lambda: standard_errors(X[:5], Y[:5]), "more rows than weights"),
        (lambda: standard_errors(add_ones(X), Y), "dependent"),
        (lambda: standard_errors(X * [1e16, 1, 1, 1], Y), "standardise"),
        (lambda: cut_losses(X, Y), "single feature"),
    ],
)
def test_a_problem_with_no_right_answer_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def outputs(number):
    cells = nbformat.read(LESSONS[number], 4).cells
    return [output for cell in cells for output in cell.get("outputs", [])]


# nbval proves that the lessons reproduce their saved outputs.
@pytest.mark.parametrize(
    ("number", "figure"),
    [
        ("19", "bmi, s5, bp, s3, sex, s6, s1, s4, s2, age"),
        ("21", "-41.026 AIRFLOW 0.716 0.829 WATERTEMP 1.295 0.926 ACIDCONC -0.152 -0.128"),
        ("21", "q = 0.5: 81.48 + 0.5602 × income"),
    ],
)
def test_the_lessons_print_the_published_figures(number, figure):
    text = " ".join(output.get("text") or output.data["text/plain"] for output in outputs(number))
    assert figure in " ".join(text.split())


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson_has_four_figures_and_no_date_or_time(number):
    assert sum("image/png" in output.get("data", {}) for output in outputs(number)) >= 4
    assert not any("Date:" in output.get("text", "") for output in outputs(number))


def test_loading_the_exercises_imports_no_slow_library():
    code = "import sys; from coursekit.checking.records import exercises"
    code += f"; [exercises(number) for number in {list(LESSONS)}]; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code])
    assert not {b"sklearn", b"scipy.stats", b"statsmodels"} & set(loaded.split())


@pytest.mark.parametrize(
    ("number", "load", "names"),
    [
        ("14", load_cars, ["cars_train", "cars_val"]),
        ("18", load_housing, ["surveyed", "held_out"]),
        ("22", load_housing, ["known", "held_out"]),
    ],
)
def test_a_lab_leaves_the_test_rows_alone(number, load, names):
    (path,) = (path for path in lessons() if path.name.startswith(number))
    code = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    scope = {}
    with matplotlib.rc_context():
        exec(next(cell.source for cell in code if "lab" in cell.metadata.get("tags", [])), scope)
    table = load()
    allowed = split(table, seed=2, val=0)[0] if load is load_cars else working_rows(table)
    assert all(scope[name].index.isin(allowed.index).all() for name in names)


def test_a_range_that_is_capped_only_at_its_top_is_still_scored():
    def capped(train, rows):
        low, high = narrow_range(train, rows)
        low[0] = high[0] + 1  # As when even the low end lies above the cap.
        return low, high

    passed, message = exercises("13")["13-lab-narrow"].assess(capped)
    assert passed, message
