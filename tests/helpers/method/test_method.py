"""Splits, metrics and Part I's encoding."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.preprocessing import OneHotEncoder

import helpers as h
from helpers.method import practice

seeds, sizes = st.integers(0, 1000), st.integers(30, 200)


def table(n):
    return pd.DataFrame({"row": range(n), "group": np.arange(n) % 11, "kind": np.arange(n) % 7 < 2})


@given(seeds, sizes, st.sampled_from([0, 0.1, 0.25]))
def test_the_plain_split_cuts_one_permutation(seed, n, val):
    parts = h.split(table(n), seed=seed, val=val)
    assert [len(part) for part in parts[1:]] == [int(n * val), int(n * 0.2)]
    assert pd.concat(parts).index.tolist() == np.random.RandomState(seed).permutation(n).tolist()


@given(seeds, sizes)
def test_groups_stay_together_however_they_are_given(seed, n):
    df = table(n).assign(group=lambda d: d["group"].replace(3, np.nan))
    parts = h.split(df, seed=seed, groups="group")
    assert [part["group"].nunique(dropna=False) for part in parts] == [7, 2, 2]
    assert sorted(pd.concat(parts)["row"]) == list(range(n))
    for groups in (["group"], df["group"], df["group"].to_numpy(), df["group"].tolist()):
        assert h.split(df, seed=seed, groups=groups)[2].equals(parts[2])
    folds = h.make_folds(df, 4, seed=seed, groups="group")
    assert sorted(np.concatenate([score for _, score in folds])) == list(range(n))
    assert not any(df["group"].iloc[a].isin(df["group"].iloc[b]).any() for a, b in folds)


@given(seeds, sizes)
def test_strata_keep_their_shares(seed, n):
    df = table(n)
    parts = h.split(df, seed=seed, stratify="kind")
    assert sorted(pd.concat(parts)["row"]) == list(range(n)) and len(parts[2]) == int(n * 0.2)
    for part in parts:
        assert abs(part["kind"].sum() - len(part) * df["kind"].mean()) <= 1.01


@given(seeds)
def test_small_strata_still_give_parts_that_are_alike(seed):
    rng = np.random.RandomState(seed)
    income = np.concatenate([rng.normal(2, 0.1, 1000).round(2), rng.uniform(3, 9, 2000)])
    for part in h.split(pd.DataFrame({"income": income}), seed=seed, stratify="income"):
        assert part["income"].mean() == pytest.approx(income.mean(), rel=0.03)


@pytest.mark.parametrize(
    "use", [h.fit_linear, h.normal_equation, h.rmse, h.r2, lambda X, y: h.cv_ridge(X, y, 1, 2)]
)
def test_rows_in_another_order_are_pointed_out(use, caplog):
    x = pd.Series([3.0, 1, 2, 5], index=[7, 8, 9, 10])
    use(x, 2 * x)
    use(x.sort_values(), (2 * x).reset_index(drop=True))
    assert not caplog.text
    use(x.sort_values(), 2 * x)
    assert "different order" in caplog.text


def test_the_same_seed_gives_the_same_rows_and_leaves_the_global_state_alone():
    state = np.random.get_state()
    assert h.split(table(50), seed=2)[0].equals(h.split(table(50), seed=2)[0])
    assert all(map(np.array_equal, state, np.random.get_state(), strict=True))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"val": 20}, "shares"),
        ({"test": 0.01}, "test would be empty"),
        ({"groups": "gruop"}, "Did you mean 'group'"),
        ({"groups": "kind"}, "too few groups"),
        ({"stratify": np.ones(3)}, "3 labels for 30 rows"),
        ({"groups": "group", "stratify": "kind"}, "not both"),
        ({"seed": None}, "whole number"),
    ],
)
def test_a_bad_split_is_explained(options, message):
    with pytest.raises(ValueError, match=message):
        h.split(table(30), **{"seed": 0} | options)


@given(seeds, sizes)
def test_metrics_agree_with_scikit_learn(seed, n):
    y, guess = np.random.RandomState(seed).normal(size=(2, n))
    assert h.rmse(y, guess) == pytest.approx(metrics.root_mean_squared_error(y, guess))
    assert h.mae(y, guess) == pytest.approx(metrics.mean_absolute_error(y, guess))
    assert h.r2(y, guess) == pytest.approx(metrics.r2_score(y, guess))
    assert type(h.rmse(y, guess)) is type(h.mae(y, guess)) is type(h.r2(y, guess)) is float


@pytest.mark.parametrize("guess", [[2, 2, 2], [2, 2, 3]])
def test_r2_of_a_constant_target_is_as_in_scikit_learn(guess):
    assert h.r2([2, 2, 2], guess) == metrics.r2_score([2, 2, 2], guess)


def test_ties_between_levels_go_to_the_first_seen():
    names = [f"make {i}" for i in range(40)]
    train = pd.DataFrame({"make": names + names[5:]})
    assert h.top_levels(train, ["make"], n=3) == {"make": names[5:8]}


@pytest.mark.parametrize("metric", [h.rmse, h.mae])
def test_metrics_pair_by_position_and_never_broadcast(metric):
    y = np.array([1, 2, 3])
    assert metric(y, y[:, None]) == 0
    assert metric(pd.Series(y, index=[2, 0, 7]), pd.Series(y)) == 0
    assert metric(np.uint8([1]), np.uint8([3])) == 2
    with pytest.raises(ValueError, match="y_pred has 1 missing.*row 1"):
        metric(y, [1, np.nan, 3])
    with pytest.raises(ValueError, match="3 values but y_pred has 1"):
        metric(y, [2])


def test_the_log_of_a_negative_target_is_refused():
    with pytest.raises(ValueError, match="smallest is -5"):
        h.log_target([-5, -1, 0])


def test_one_hot_agrees_with_scikit_learn():
    train, new = pd.DataFrame({"make": list("aabbbc")}), pd.DataFrame({"make": list("bzac")})
    levels = h.top_levels(train, ["make"], 2)
    peer = OneHotEncoder(categories=[["b", "a"]], handle_unknown="ignore").fit(train)
    assert np.array_equal(h.one_hot(new, levels), peer.transform(new).toarray())


def test_one_car_is_encoded_as_in_a_batch():
    cars = h.normalise(practice.cars(300))
    levels = h.car_levels(cars)
    batch = h.car_features(cars, levels)
    assert set(batch.dtypes) == {np.dtype("float64")}
    car = dict(reversed(cars.iloc[7].to_dict().items()))
    assert h.car_features(car, levels).iloc[0].equals(batch.iloc[7])
    assert h.car_features(car | {"engine_hp": None}, levels)["engine_hp"][0] == 0
    with pytest.raises(ValueError, match="no column called 'year'"):
        h.car_features(cars.drop(columns="year"), levels)
