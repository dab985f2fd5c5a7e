"""The explanations in lessons 13 to 16, each put to the experiment that would show it false."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, SplineTransformer, StandardScaler

from helpers import (
    Encoder,
    add_era,
    car_features,
    car_ideas,
    car_levels,
    conformal_margin,
    cross_predict,
    cv_ridge,
    fit_housing,
    fit_linear,
    fit_model,
    fit_table,
    housing_ideas,
    housing_steps,
    load_cars,
    load_housing,
    make_folds,
    read_table,
    rentals_file,
    rmse,
    split,
    split_table,
)

cars_needed = pytest.mark.real_data("cars.csv")
housing_needed = pytest.mark.real_data("housing.csv")
VALUE = "median_house_value"


@pytest.fixture(scope="module")
def cars():
    return split(load_cars(), seed=2, val=0)[0]


@pytest.fixture(scope="module")
def blocks():
    train, val, _ = split(load_housing(), seed=2)
    return train.head(3000), val


def first_rungs(n):
    return Encoder([f for idea in list(car_ideas().values())[:n] for f in idea], [add_era])


@cars_needed
def test_13_shrinkage_is_what_helps_unseen_car_models(cars):
    some = cars.head(1500)
    X, y = first_rungs(6).fit_transform(some), np.log1p(some["msrp"])
    weak, strong = cv_ridge(X, y, [0.03, 3], make_folds(some, 3, seed=0, groups=["make", "model"]))
    assert strong < weak


@cars_needed
def test_13_power_counts_for_less_in_old_cars(cars):
    eras = add_era(cars.dropna(subset="engine_hp")).groupby("era")
    new, old = (np.polyfit(np.log(e["engine_hp"]), np.log(e["msrp"]), 1)[0] for _, e in eras)
    assert old < new / 2


@cars_needed
def test_13_the_leap_is_the_loss_of_a_dummy_that_takes_back_the_step_of_2001(cars):
    def leap(past):
        encoder = first_rungs(3)
        model = fit_linear(encoder.fit_transform(past), np.log1p(past["msrp"]), 0.03)
        # A hundredth of a year adds nothing to the slope, and has no dummy.
        rows = past.iloc[[0, 0]].assign(year=[2016, 2016.01])
        return np.diff(model.predict(encoder.transform(rows)))[0]

    past = cars.query("year < 2017")
    assert leap(past) > 0.25
    assert abs(leap(past.query("year > 2000"))) < 0.05


def test_13_a_new_error_is_within_the_ninth_of_nine_nine_times_in_ten():
    trials = np.random.RandomState(0).standard_cauchy((4000, 10))
    inside = [abs(errors[9]) <= conformal_margin(errors[:9]) for errors in trials]
    assert np.mean(inside) == pytest.approx(0.9, abs=0.015)


@housing_needed
def test_14_a_model_leans_on_a_row_that_is_its_own_neighbour(blocks):
    train, val = blocks[0], blocks[1].head(1000)
    y, known = train[VALUE].to_numpy(), train[["latitude", "longitude"]].to_numpy()

    def columns(rows, own=None):
        gaps = ((rows[["latitude", "longitude"]].to_numpy()[:, None] - known) ** 2).sum(axis=2)
        if own is not None:
            np.fill_diagonal(gaps, own)
        nearest = np.argpartition(gaps, [2, 29])
        means = [y[nearest[:, :k]].mean(axis=1) for k in (3, 30)]
        return np.column_stack([rows["median_income"], *means])

    leaky, fair = (fit_linear(columns(train, own), y) for own in (-1, np.inf))
    assert leaky.weights[1] > 1.5 * fair.weights[1]
    new = columns(val)
    assert rmse(val[VALUE], leaky.predict(new)) > 1.03 * rmse(val[VALUE], fair.predict(new))


@housing_needed
def test_14_it_is_the_neighbours_that_hurt_in_a_new_region(blocks):
    train, ideas = blocks[0], housing_ideas()
    square = train["latitude"].floordiv(1).astype(str) + train["longitude"].floordiv(1).astype(str)
    regions = make_folds(train, 3, seed=0, groups=square)

    def error(features):
        def recipe(rows):
            return fit_model(rows, VALUE, features, steps=housing_steps()[:2])

        return rmse(train[VALUE], cross_predict(recipe, train, regions))

    homes = ideas["ratios, logs and bends"]
    assert error(homes + ideas["neighbours' values"]) > error(homes)


@housing_needed
def test_14_a_forest_gains_from_the_neighbours_too(blocks):
    add_ratios, neighbours = housing_steps()[:2]
    train, val = (add_ratios(rows).select_dtypes("number") for rows in blocks)
    neighbours.fit(train, train[VALUE].to_numpy())

    def error(step):
        X, X_val = (step(rows).drop(columns=VALUE) for rows in (train, val))
        forest = RandomForestRegressor(15, max_features=0.3, min_samples_leaf=3, random_state=0)
        return rmse(val[VALUE], forest.fit(X, train[VALUE]).predict(X_val))

    assert error(neighbours) < 0.95 * error(lambda rows: rows)


@housing_needed
def test_14_fit_housing_scores_as_quoted_and_worse_with_two_thirds_of_the_rows():
    housing = load_housing()
    band = pd.cut(housing["median_income"], [0, 1.5, 3, 4.5, 6, np.inf], labels=False)
    train, test = train_test_split(housing, test_size=0.2, random_state=42, stratify=band)
    whole, fewer = (
        rmse(test[VALUE], fit_housing(rows).predict(test, quiet=True))
        for rows in (train, train.head(11_008))
    )
    assert round(whole, -2) == 37_600
    assert fewer > whole + 500


@cars_needed
def test_15_folds_in_file_order_answer_another_question():
    def error(rows):
        X, y = car_features(rows, car_levels(rows)), np.log1p(rows["msrp"])
        return -cross_val_score(Ridge(), X, y, cv=KFold(5), scoring="neg_mean_squared_error").mean()

    in_order = load_cars()
    assert error(in_order) > 1.05 * error(in_order.sample(frac=1, random_state=0))


@housing_needed
def test_15_a_scaler_after_splines_loosens_the_penalty_on_rare_bends(blocks):
    train, val = blocks
    amounts = ["total_rooms", "population", "households", "median_income"]

    def error(*scaler):
        model = make_pipeline(SplineTransformer(n_knots=20), *scaler, Ridge())
        return rmse(val[VALUE], model.fit(train[amounts], train[VALUE]).predict(val[amounts]))

    assert error(StandardScaler()) > 1.05 * error()


def test_15_linear_regression_loses_a_column_of_tiny_scale():
    X, y = np.array([[1e7, 0], [2e7, 1], [3e7, 1], [4e7, 0]]), [1, 7, 8, 4]
    assert rmse(y, LinearRegression().fit(X, y).predict(X)) > 1
    assert rmse(y, make_pipeline(StandardScaler(), LinearRegression()).fit(X, y).predict(X)) < 1e-9


def test_15_a_lambda_cannot_be_saved():
    with pytest.raises(pickle.PicklingError):
        pickle.dumps(FunctionTransformer(lambda year: 2017 - year))


@pytest.fixture(scope="module")
def flats():
    train, test = split_table(read_table(rentals_file()), "Rent")
    return train, test, fit_table(train, "Rent")


def test_16_the_floor_looks_harmless_because_the_lift_turns_it_round(flats):
    _, test, model = flats

    def gain(rows):
        low, high = (model.predict(rows.assign(Floor=floor), quiet=True) for floor in (1, 5))
        return np.mean(high) / np.mean(low) - 1

    assert gain(test.assign(Lift="yes")) > 0.07 and gain(test.assign(Lift="no")) < -0.07
    assert abs(gain(test)) < 0.03
    assert list(model.importance().index[:2]) == ["Area", "District"]


def test_16_the_worst_misses_have_no_area(flats):
    _, test, model = flats
    misses = (test["Rent"] - model.predict(test, quiet=True)).abs()
    assert test.loc[misses.nlargest(2).index, "Area"].isna().all()


def test_16_a_deposit_that_is_no_exact_copy_stays_and_flatters(flats):
    train, test, honest = flats
    months = np.random.RandomState(0).uniform(1, 3, 600)
    train, test = (t.assign(Deposit=(months[t.index] * t["Rent"]).round()) for t in (train, test))
    leaky = fit_table(train, "Rent")

    def error(model, rows):
        return rmse(test["Rent"], model.predict(rows, quiet=True))

    assert "Deposit" not in leaky.unused
    assert error(leaky, test) < error(honest, test) < error(leaky, test.assign(Deposit=np.nan))
