"""Splitting a table, comparing methods on it, and handing it to scikit-learn's tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import HistGradientBoostingRegressor, VotingRegressor
from sklearn.exceptions import NotFittedError
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from anytable.model.folds import honest_folds
from anytable.search.comparing import paired_gaps
from helpers import TableRegressor, compare, cross_predict, fit_table, mae, r2, rmse, split_table
from tests.support.made_up import shops

TABLE = shops(200)


def test_each_score_is_that_of_the_method_itself_on_the_same_folds():
    rows = TABLE[["size", "staff", "sales"]]
    X, y, folds = rows.drop(columns="sales"), rows["sales"], honest_folds(rows)
    theirs = {
        "mean": DummyRegressor(),
        "least squares": LinearRegression(),
        "gradient boosting": HistGradientBoostingRegressor(min_samples_leaf=16, random_state=0),
    }
    guesses = {name: cross_val_predict(model, X, y, cv=folds) for name, model in theirs.items()}
    guesses["fit_table"] = cross_predict(lambda part: fit_table(part, "sales"), rows, folds)
    guesses["blend"] = (guesses["fit_table"] + guesses["gradient boosting"]) / 2
    table = compare(rows, "sales")
    assert set(table.index) == set(guesses) and table["RMSE"].is_monotonic_increasing
    for name, guess in guesses.items():
        expected = [rmse(y, guess), mae(y, guess), r2(y, guess)]
        assert table.loc[name, ["RMSE", "MAE", "R²"]].tolist() == pytest.approx(expected)
    gaps = table["RMSE"] - table["RMSE"].min()
    assert gaps.between(table["gap low"], table["gap high"]).all() and (table["seconds"] > 0).all()


def test_no_method_sees_a_copy_of_the_target_or_a_dropped_column(caplog):
    rows = TABLE.assign(copy=2 * TABLE["sales"], hint=TABLE["sales"] + TABLE["staff"] / 9)
    rows.loc[:2, "sales"] = np.nan
    assert compare(rows, "sales", drop=["hint"])["RMSE"].min() > 4  # The noise is 5.
    assert len(caplog.records) == 1 and "3 rows" in caplog.text


def test_groups_and_time_are_respected():
    rng = np.random.RandomState(0)
    shop, day = np.repeat(np.arange(30), 8), rng.permutation(240)
    rows = pd.DataFrame({"shop": [f"s{n}" for n in shop], "day": day, "x": rng.rand(240)})
    rows["y"] = rng.normal(0, 5, 30)[shop] + rng.normal(0, 1, 240)
    assert compare(rows, "y")["RMSE"].min() < 1.5 < 3.5 < compare(rows, "y", "shop")["RMSE"].min()
    scores = compare(rows.assign(y=day + rng.normal(0, 3, 240)), "y", time="day")["RMSE"]
    assert scores["least squares"] < 5 and scores["gradient boosting"] > 12


def test_the_smallest_table_can_be_split_and_compared():
    train, test = split_table(TABLE.head(25), "sales")
    assert (len(train), len(test)) == (20, 5)
    assert np.isfinite(compare(train, "sales")).all(axis=None)
    with pytest.raises(ValueError, match="22 rows.* 25 are needed"):
        split_table(TABLE.head(22), "sales")


@pytest.mark.parametrize("rows, size", [(300, 1), (5000, 1), (600, 10)])
def test_the_interval_holds_the_true_gap_about_95_times_in_100(rows, size):
    rng, held = np.random.RandomState(0), []
    for _ in range(15 if rows > 2000 else 60):
        errors = np.repeat(rng.normal(0, [1, 1.5], (rows // size, 2)), size, axis=0)
        low, high = paired_gaps(errors, np.arange(rows) // size)[:, 1]
        held.append(low < 0.5 < high)
    assert np.mean(held) >= 0.85
    assert high - low == pytest.approx(3.92 * np.sqrt(3.25 / 2 / (rows / size)), rel=0.25)


def test_the_latest_rows_are_found_by_date_and_not_by_alphabet():
    rows = TABLE.assign(opened=TABLE["opened"].dt.strftime("%d %b %Y"))
    train, test = split_table(rows, "sales", time="opened")
    assert TABLE["opened"][train.index].max() < TABLE["opened"][test.index].min()
    assert len(train) + len(test) == 200 and abs(len(test) - 40) <= 2


def test_groups_hold_with_and_without_time(caplog):
    rows = TABLE.assign(owner=np.tile([f"Owner {n}" for n in range(20)], 10))
    rows.loc[:19, "owner"] = rows["owner"][:20].str.upper()
    for time in [None, "opened"]:
        train, test = split_table(rows, "sales", groups="owner", time=time)
        assert len(test) and not set(train["owner"].str.lower()) & set(test["owner"].str.lower())
    assert train["opened"].max() < test["opened"].min()
    assert f"neither side: {200 - len(train) - len(test)} rows" in caplog.text
    assert split_table(rows, "sales", groups="region")[1]["region"].nunique() == 1


@pytest.mark.parametrize(
    "options, message",
    [
        ({"time": "opend"}, "Did you mean 'opened'"),
        ({"groups": "regoin"}, "Did you mean 'region'"),
        ({"time": "region"}, "dates or numbers"),
    ],
)
def test_a_bad_column_for_splitting_is_explained(options, message):
    with pytest.raises(ValueError, match=message):
        split_table(TABLE, "sales", **options)


X, Y = TABLE[["size", "staff", "region", "late"]], TABLE["sales"]


def test_the_estimator_is_fit_table():
    estimator = clone(TableRegressor(drop=["staff"])).set_params(log=True)
    with pytest.raises(NotFittedError):
        estimator.predict(X)
    expected = fit_table(X.assign(sales=Y), "sales", drop=["staff"], log=True).predict(X)
    assert np.array_equal(pickle.loads(pickle.dumps(estimator.fit(X, Y))).predict(X), expected)
    options = fit_table.__kwdefaults__
    assert TableRegressor().get_params() == options


def test_the_estimator_works_in_scikit_learn_s_tools():
    assert cross_val_score(TableRegressor(), X, Y, cv=2).min() > 0.8
    estimator = TableRegressor().fit(X, Y)
    rises = permutation_importance(estimator, X, Y, n_repeats=2, random_state=0).importances_mean
    assert rises.min() > 0 and X.columns[rises.argmin()] == "region"
    curve = partial_dependence(estimator, X, ["size"], grid_resolution=3)
    assert np.ptp(curve["average"]) / np.ptp(curve["grid_values"]) == pytest.approx(2, rel=0.1)
    levels = partial_dependence(estimator, X, ["region"], categorical_features=["region"])
    assert levels["grid_values"][0][levels["average"].argmax()] == "South"
    vote = VotingRegressor([("table", TableRegressor()), ("mean", DummyRegressor())]).fit(X, Y)
    assert vote.predict(X) == pytest.approx((estimator.predict(X) + Y.mean()) / 2)


def test_the_estimator_takes_arrays_and_pairs_by_position():
    numbers = X[["size", "staff"]]
    expected = TableRegressor().fit(numbers, Y).predict(numbers)
    from_array = TableRegressor().fit(numbers.to_numpy(), list(Y))
    assert from_array.predict(numbers.to_numpy()) == pytest.approx(expected)
    relabelled = Y.set_axis(Y.index + 7).rename("size")
    assert TableRegressor().fit(numbers, relabelled).predict(numbers) == pytest.approx(expected)


def test_the_rivals_are_not_distracted_by_the_names_of_groups_they_will_never_meet_again():
    rng = np.random.RandomState(0)
    shop = np.repeat(np.arange(40), 5)
    rows = pd.DataFrame({"shop": [f"s{n}" for n in shop], "size": rng.rand(40)[shop]})
    rows["y"] = 10 * rows["size"] + rng.normal(0, 0.3, 200)
    scores = compare(rows, "y", groups="shop")["RMSE"]
    assert scores["least squares"] < 0.35 and scores["gradient boosting"] < 1


def test_boosting_can_grow_trees_on_a_small_table():
    scores = compare(TABLE[["size"]].assign(y=TABLE["size"] + TABLE["staff"]).head(30), "y")["RMSE"]
    assert scores["gradient boosting"] < 0.7 * scores["mean"]


def test_the_estimator_says_when_it_takes_a_column_for_a_leak(caplog):
    TableRegressor().fit(X.head(40), X["size"].head(40) / 10)
    assert "Left out 'size'" in caplog.text and "keep=" in caplog.text


def test_four_groups_seldom_make_equal_methods_look_different():
    rng, units = np.random.RandomState(0), np.arange(40) // 10
    lows = [paired_gaps(rng.normal(0, 1, (40, 2)), units)[0].max() for _ in range(100)]
    assert np.mean(np.array(lows) > 0) <= 0.1
    assert paired_gaps(np.array([[1.0, 2.0]]), units[:1]).tolist() == [[0, -np.inf], [0, np.inf]]


def test_the_estimator_warns_of_cells_that_it_cannot_read():
    estimator = TableRegressor(skip=["bumps"]).fit(X[["size", "staff"]], Y)
    with pytest.warns(UserWarning, match="'size'.*could not be read"):
        estimator.predict(pd.DataFrame({"size": ["50 m²", "90 m²"], "staff": 3}))


def test_the_estimator_follows_an_encoder_that_gives_sparse_columns():
    pipeline = make_pipeline(OneHotEncoder(), TableRegressor(skip=["bumps"]))
    assert pipeline.fit(X[["region", "late"]], Y).score(X[["region", "late"]], Y) > 0.2
    with pytest.raises(ValueError, match="give it the raw columns"):
        TableRegressor().fit(sparse.eye(600), np.arange(600))


def test_the_estimator_goes_by_position_if_either_side_has_no_names():
    numbers = X[["size", "staff"]]
    estimator = TableRegressor(skip=["bumps"]).fit(numbers.to_numpy(), Y)
    with pytest.warns(UserWarning, match="fitted without feature names"):
        assert np.array_equal(estimator.predict(numbers), estimator.predict(numbers.to_numpy()))
    with pytest.raises(ValueError, match="expecting 2 features"):
        estimator.predict(np.ones((3, 5)))


@pytest.mark.parametrize(("job", "needed"), [(split_table, 25), (fit_table, 20), (compare, 20)])
def test_the_number_of_rows_that_is_asked_for_is_enough(job, needed):
    with pytest.raises(ValueError, match=f"Only 12 rows.* {needed} are needed"):
        job(TABLE.head(12), "sales")
    assert job(TABLE.head(needed), "sales") is not None
