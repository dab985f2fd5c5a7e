"""The encoder, the shared model type, and the car and housing recipes."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import train_test_split

import helpers as h
from helpers.method import practice
from helpers.method.inputs import dense
from helpers.recipes.housing import TARGET, housing_steps

RECIPES = {
    "cars": (h.fit_cars, lambda: h.normalise(practice.cars(2000)), "msrp", "engine_hp"),
    "housing": (h.fit_housing, lambda: practice.housing(1500), TARGET, "median_income"),
    "table": (
        lambda df: h.fit_table(df, TARGET),
        lambda: practice.housing(600),
        TARGET,
        "population",
    ),
}


@pytest.fixture(scope="module", params=RECIPES)
def fitted(request):
    fit, load, target, column = RECIPES[request.param]
    train, _, test = h.split(load(), seed=0, val=0)
    before, state = train.copy(), np.random.get_state()
    model = fit(train)
    assert train.equals(before) and all(
        map(np.array_equal, state, np.random.get_state(), strict=True)
    )
    return model, train, test, fit, column


def test_the_targets_of_predicted_rows_change_nothing(fitted):
    model, _, test, *_ = fitted
    expected = model.predict(test)
    assert np.array_equal(model.predict(test.assign(**{model.target: -1})), expected)
    assert np.array_equal(model.predict(test.drop(columns=model.target)), expected)


def test_one_row_is_predicted_as_in_a_batch(fitted):
    model, _, test, *_ = fitted
    expected = model.predict(test)
    for i in range(12):
        row = dict(reversed(test.iloc[i].to_dict().items()))
        assert_allclose(model.predict(row), expected[[i]])
    assert_allclose(pickle.loads(pickle.dumps(model)).predict(test.iloc[3]), expected[[3]])
    assert len(model.predict(test.iloc[:0])) == 0


def test_units_do_not_change_predictions(fitted):
    model, train, test, fit, column = fitted
    train, scaled = (rows.assign(**{column: 1000 * rows[column]}) for rows in (train, test))
    assert_allclose(fit(train).predict(scaled), model.predict(test), rtol=1e-6)


def test_an_explanation_adds_up_to_the_prediction_inside_its_range(fitted):
    model, _, test, *_ = fitted
    ranges = model.predict_range(test)
    assert ranges["prediction"].between(ranges["low"], ranges["high"]).all()
    for label in [test.index[0], ranges["prediction"].idxmin(), ranges["prediction"].idxmax()]:
        parts, expected = model.explain(test.loc[label]), ranges["prediction"][label]
        assert parts["running total"].iloc[-1] == pytest.approx(expected)
        assert parts["contribution"].sum() == pytest.approx(model.scale.forward(expected))


@pytest.mark.parametrize("value", [1e12, 1e300, -1e9, np.inf, "lots"])
def test_a_wild_value_gets_a_finite_price_and_a_remark(fitted, value, caplog):
    model, train, test, _, column = fitted
    price = model.predict(test.iloc[0].to_dict() | {column: value})[0]
    assert 0 <= price < 100 * train[model.target].max() and column in caplog.text


def test_a_missing_column_is_named(fitted):
    model, _, test, _, column = fitted
    with pytest.raises(ValueError, match=f"no column called '{column}'"):
        model.predict(test.drop(columns=column))


def test_cars_may_be_spelled_as_in_the_file_and_unseen_makes_get_a_wider_range(caplog):
    raw = practice.cars(1500)
    model = h.fit_cars(h.normalise(raw))
    assert_allclose(model.predict(raw), model.predict(h.normalise(raw)))
    car = h.normalise(raw).iloc[-1].to_dict() | {"year": 2015}
    ranges = model.predict_range([car, car | {"make": "z"}])
    assert "'make' has a level unseen in training" in caplog.text
    assert np.diff(ranges["high"] / ranges["prediction"]) > 0.05
    with pytest.raises(ValueError, match="no column called 'year'"):
        model.predict(raw.drop(columns="Year"))


def test_a_training_rows_neighbour_features_never_use_its_own_target():
    blocks = practice.housing(400)
    blocks.loc[:40, ["latitude", "longitude"]] = 35.0, -120.0  # More ties than neighbours.
    y = blocks.pop(TARGET).to_numpy()

    def prepared(y):
        encoder = h.Encoder([h.Number("near_3_target")], housing_steps())
        encoder.fit_transform(blocks, y)
        return encoder.prepare(blocks)

    before = prepared(y)
    for row in [0, 17, 40, 399]:
        after = prepared(y + 1e6 * (np.arange(400) == row))
        assert after.iloc[row].equals(before.iloc[row]) and not after.equals(before)


def test_fills_come_from_training_rows_and_the_matrix_is_float():
    train = pd.DataFrame({"x": [1, 3, np.nan], "flag": [True, False, True]})
    encoder = h.Encoder([h.Number("x"), h.Category("flag")])
    assert encoder.fit_transform(train).dtype == np.float64
    X = dense(encoder.transform({"x": [100, np.nan, 2], "flag": [True] * 3}))
    assert X[1, 0] == X[2, 0] == 0


def test_a_step_that_writes_in_place_leaves_the_callers_rows_alone():
    def cap(rows):
        rows.loc[rows["x"] > 20, "x"] = 20.0
        return rows

    train = pd.DataFrame({"x": np.arange(30.0), "y": np.minimum(np.arange(30.0), 20)})
    model = h.fit_model(train, "y", [h.Number("x")], steps=[cap])
    assert model.predict(train)[-1] == pytest.approx(20, abs=0.01) and train["x"].max() == 29


def test_words_are_counted_once_a_row_whatever_lies_between_them():
    texts = pd.DataFrame({"t": ["Red red\tcar", "red-car 2.5l", "big_car", None, "Red red\tcar"]})
    words = h.Words("t")
    words.fit(texts)
    assert words.seen == {"car": 4, "red": 3, "2.5": 1, "l": 1, "big": 1, "missing": 1}
    assert dense(words.transform(texts))[:, :2].tolist() == [[1, 1], [1, 1], [1, 0], [0, 0], [1, 1]]
    assert not dense(words.transform(pd.DataFrame({"t": ["?!"]}))).any()


def test_division_by_zero_is_missing():
    assert_allclose(h.ratio(pd.Series([5, 6, 0]), pd.Series([0, 3, 0])), [np.nan, 2, np.nan])


def test_the_conformal_margin_takes_the_right_rank():
    assert h.conformal_margin(-np.arange(1.0, 20)) == 18
    assert h.conformal_margin(np.ones(8)) == np.inf


def scored(model, test):
    ranges, y = model.predict_range(test), test[model.target]
    error = h.rmse(model.scale.forward(y), model.scale.forward(ranges["prediction"]))
    return error, y.between(ranges["low"], ranges["high"]).mean()


@pytest.mark.real_data("cars.csv")
@pytest.mark.parametrize(("groups", "limit"), [(None, 0.095), (["make", "model"], 0.23)])
def test_the_car_recipe_reaches_its_score(groups, limit):
    train, _, test = h.split(h.load_cars(), seed=2, val=0, groups=groups)
    error, coverage = scored(h.fit_cars(train), test)
    assert error < limit and 0.88 <= coverage <= 0.93


@pytest.mark.real_data("housing.csv")
def test_the_housing_recipe_reaches_its_score():
    housing = h.load_housing()
    band = pd.cut(housing["median_income"], [0, 1.5, 3, 4.5, 6, np.inf], labels=False)
    train, test = train_test_split(housing, test_size=0.2, random_state=42, stratify=band)
    error, coverage = scored(h.fit_housing(train), test)
    assert error < 38_000 and 0.88 <= coverage <= 0.92
