"""The lessons' explanations of the real data, each put to the experiment that could refute it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso

from helpers import (
    add_ones,
    car_features,
    car_levels,
    cv_ridge,
    fit_linear,
    gradient_descent,
    load_cars,
    load_housing,
    mae,
    make_folds,
    rmse,
    split,
    textbook_ridge,
)
from helpers.workbook import labs

pytestmark = pytest.mark.real_data("cars.csv", "housing.csv")


@pytest.fixture(scope="module")
def cars():
    return load_cars().assign(y=lambda cars: np.log1p(cars["msrp"]))


@pytest.fixture(scope="module")
def parts(cars):
    return split(cars, seed=2)


def residuals(train, rows, alpha=0.001, n_levels=5, fit=fit_linear):
    levels = car_levels(train, n_levels)
    model = fit(car_features(train, levels), train["y"], alpha)
    return rows["y"] - model.predict(car_features(rows, levels))


def size(errors):
    return np.sqrt(np.mean(errors**2))


def test_02_tidying_merges_two_makers_cars_and_mends_no_spelling(cars):
    raw = load_cars(raw=True)
    merged = raw[raw["Model"].groupby(cars["model"]).transform("nunique") > 1]
    assert {*(merged["Make"] + " " + merged["Model"])} == {"Chrysler TC", "Scion tC"}


def test_02_thirsty_cars_cost_more_only_because_they_are_powerful(cars):
    known = cars.dropna(subset="engine_hp")
    assert fit_linear(known[["city_mpg"]], known["msrp"]).weights[0] < 0
    assert fit_linear(known[["city_mpg", "engine_hp"]], known["msrp"]).weights[0] > 0


def test_03_the_old_cars_turn_the_skew_and_supply_most_of_the_squared_miss(cars):
    old, squares = cars["year"] <= 2000, (cars["y"] - cars["y"].mean()) ** 2
    assert cars["y"].skew() < 0 < cars["y"][~old].skew()
    assert squares[old].sum() > squares[~old].sum()


def test_03_a_model_of_dollars_serves_ordinary_cars_worse_even_in_dollars(parts):
    train, ordinary = parts[0], parts[1].query("msrp < 100_000")
    X, X_new = (car_features(rows, car_levels(train)) for rows in (train, ordinary))
    by_dollars = fit_linear(X, train["msrp"]).predict(X_new)
    by_logs = np.expm1(fit_linear(X, train["y"]).predict(X_new))
    assert mae(ordinary["msrp"], by_dollars) > 1.5 * mae(ordinary["msrp"], by_logs)


def test_07_overshoots_rule_the_rmse_in_dollars_and_the_dearest_cars_do_not(parts):
    train, val, _ = parts
    base = ["engine_hp", "engine_cylinders", "highway_mpg", "city_mpg", "popularity"]
    model = fit_linear(train[base].fillna(0), train["y"])
    misses = val["msrp"] - np.expm1(model.predict(val[base].fillna(0)))
    assert size(misses[val["msrp"] < val["msrp"].quantile(0.99)]) > 0.9 * size(misses)
    assert size(misses.drop(misses.nsmallest(len(val) // 100).index)) < 0.6 * size(misses)


def test_08_the_doors_escape_the_trap_only_through_their_gaps(parts):
    train = parts[0]
    A = add_ones(car_features(train.dropna(subset="number_of_doors"), car_levels(train)))
    assert np.linalg.matrix_rank(A) == A.shape[1] - 3


def test_09_most_of_a_strong_penaltys_harm_is_to_the_intercept(parts):
    train, val, _ = parts
    best, free = size(residuals(train, val)), size(residuals(train, val, 10))
    assert free - best < 0.1 * (size(residuals(train, val, 10, fit=textbook_ridge)) - best)


def test_10_the_log_is_why_the_total_falls_short(parts):
    full, test = pd.concat(parts[:2]), parts[2]
    X, X_test = (car_features(rows, car_levels(parts[0])) for rows in (full, test))
    assert np.expm1(fit_linear(X, full["y"]).predict(X_test)).sum() < 0.94 * test["msrp"].sum()
    assert fit_linear(X, full["msrp"]).predict(X_test).sum() > 0.98 * test["msrp"].sum()


def test_11_the_absurd_value_takes_both_size_and_crowding():
    housing = load_housing()
    train, giant = labs.working_rows(housing), housing.nlargest(1, "population")
    totals = ["population", "households", "total_rooms", "total_bedrooms"]
    assert labs.plain_model(train, giant) < -700_000
    assert labs.plain_model(train, giant.assign(population=3 * giant["households"])) > 0
    assert labs.plain_model(train, giant.assign(**giant[totals] / 10)) > 0


def test_12_the_mistyped_car_alone_spoils_the_score_by_time(parts):
    full = pd.concat(parts[:2])
    errors = residuals(full[full["year"] < 2017], full[full["year"] == 2017])
    assert size(errors) > 0.55 and size(errors.drop(full["highway_mpg"].idxmax())) < 0.46


def test_12_drawing_whole_car_models_takes_the_penaltys_interval_past_zero(parts):
    train, val, _ = parts
    squares = pd.DataFrame(
        {r: residuals(train, val, r, fit=textbook_ridge) ** 2 for r in (1, 0.001)}
    )
    sums = squares.assign(rows=1).groupby([val["make"], val["model"]]).sum().to_numpy()
    strong, weak, rows = (
        sums[np.random.RandomState(0).randint(len(sums), size=(1000, len(sums)))].sum(axis=1).T
    )
    assert np.percentile(np.sqrt(strong / rows) - np.sqrt(weak / rows), 2.5) < 0


def test_12_the_others_mean_leaks_unless_each_fold_rebuilds_it():
    group, noise = np.repeat(np.arange(20), 10), np.random.RandomState(1).normal(size=200)
    dummies = pd.get_dummies(group, dtype=float)
    folds = make_folds(dummies, 5, seed=0)

    def columns(known):
        total, count = np.bincount(group, noise * known)[group], np.bincount(group, known)[group]
        return dummies.assign(others=(total - noise * known) / (count - known)).to_numpy()

    assert cv_ridge(columns(np.ones(200)), noise, [0.01], folds)[0] < 0.1 * noise.std()
    for fit, score in folds:
        X = columns(np.isin(np.arange(200), fit).astype(float))
        guesses = fit_linear(X[fit], noise[fit], 0.01).predict(X[score])
        assert rmse(noise[score], guesses) > 0.8 * noise[score].std()


def test_17_one_epoch_of_mini_batches_beats_three_of_whole_steps_at_any_rate(parts):
    train = parts[0]
    six = car_features(train, {})
    Z = (six - six.mean()) / six.std()

    def error(rate, epochs, batch):
        path = gradient_descent(Z, train["y"], rate, epochs, batch=batch)
        return rmse(train["y"], add_ones(Z) @ path[-1])

    assert error(0.05, 1, 25) < min(error(rate, 3, len(Z)) for rate in np.linspace(0.05, 0.6, 12))


def test_18_the_penalty_decides_which_model_is_better_on_100_cars(parts):
    train, val, _ = parts

    def score(n_levels, alpha):
        X, X_val = (car_features(rows, car_levels(train, n_levels)) for rows in (train[:100], val))
        return rmse(val["y"], fit_linear(X, train["y"][:100], alpha).predict(X_val))

    assert score(100, 0.1) > score(5, 0.1)
    assert score(100, 10) < min(score(5, alpha) for alpha in (0.1, 1, 10, 30))


def test_18_twins_favour_the_richer_model(parts):
    full = pd.concat(parts[:2])

    def gain(groups):
        folds = [
            (full.iloc[a], full.iloc[b]) for a, b in make_folds(full, 2, seed=0, groups=groups)
        ]
        return sum(size(residuals(*f, 0.1)) - size(residuals(*f, 0.1, 100)) for f in folds)

    assert gain(None) > 2 * gain(["make", "model"])


def test_19_s3_fades_because_related_tests_take_over():
    patients, progress = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    Z = (patients - patients.mean()) / patients.std(ddof=0)

    def s3(Z, alpha):
        return abs(Lasso(alpha, max_iter=10_000).fit(Z, progress).coef_[Z.columns.get_loc("s3")])

    alone = Z.drop(columns=["s1", "s2", "s4"])
    assert s3(Z, 0.15) < s3(Z, 1) / 3 and s3(alone, 0.15) > s3(alone, 1)
