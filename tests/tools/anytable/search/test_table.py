"""fit_table, on small invented tables that each hold one kind of trouble."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from helpers import fit_table, read_table, rmse
from helpers.method.practice import rentals_file


def table(n=200, seed=0):
    rng = np.random.RandomState(seed)
    df = pd.DataFrame({"size": rng.uniform(1, 9, n), "wall": rng.choice(["None", "Stone"], n)})
    return df.assign(price=10 + 2 * df["size"] + 5 * (df["wall"] == "Stone") + rng.normal(0, 1, n))


def held_out_rmse(df, target="price"):
    model = fit_table(df.iloc[50:], target)
    return rmse(df[target][:50], model.predict(df[:50])), str(model)


def test_a_plain_table_is_fitted_down_to_its_noise():
    error, report = held_out_rmse(table())
    assert error < 1.2 and "Standardised 'size'" in report and "One-hot encoded 'wall'" in report


@pytest.mark.parametrize(
    "copy", [lambda y: y, lambda y: 0.9 * y, np.log, lambda y: y.round(2).map("${:,}".format)]
)
def test_a_copy_of_the_target_is_named_and_left_out(copy):
    df = table()
    model = fit_table(df.assign(**{"cost $ <b>": copy(df["price"])}), "price")
    assert "Left out 'cost $ <b>': it copies the target" in str(model)
    assert_allclose(model.predict(df), fit_table(df, "price").predict(df))


def test_a_sum_of_columns_that_gives_the_target_away_is_pointed_out():
    df = table().assign(rest=lambda d: d["price"] - d["size"])
    assert "Check that 'rest' does not give the target away" in str(fit_table(df, "price"))


@pytest.mark.parametrize("name", ["Unnamed: 0", "column_1", "No", "customer_id", "CustomerID"])
def test_a_row_number_in_a_sorted_file_is_left_out_unless_kept(name):
    df = table().sort_values("price").assign(**{name: range(200)})
    assert f"Left out {name!r}: the target is in order along" in str(fit_table(df, "price"))
    assert "Left out" not in str(fit_table(df, "price", keep=name))


def test_a_counter_is_used_if_the_target_follows_it():
    df = table().assign(day=np.random.RandomState(1).permutation(200))
    error, report = held_out_rmse(df.assign(price=df["price"] + (df["day"] - 100) ** 2 / 300))
    assert error < 1.5 and "bend" in report


def test_rows_with_no_target_are_counted_and_never_filled():
    df = table()
    model = fit_table(df.assign(price=df["price"].mask(df.index < 7)), "price")
    assert "Left out 7 rows with no target" in str(model)
    assert_allclose(model.predict(df), fit_table(df[7:], "price").predict(df))


def test_the_log_is_chosen_for_a_multiplicative_target_and_never_for_a_negative_one():
    df = table()
    assert fit_table(df.assign(price=np.exp(df["price"] / 3)), "price", skip="products").scale.log
    negative = df.assign(price=np.exp(df["price"] / 3) - 100)
    assert "since it has negative values" in str(fit_table(negative, "price"))
    with pytest.raises(ValueError, match="A log needs targets of 0 or more"):
        fit_table(negative, "price", log=True)


def test_interactions_words_codes_and_dates_are_found():
    df, rng = table(600), np.random.RandomState(2)
    extra, zone, day = rng.rand(600) < 0.3, rng.randint(12, size=600), rng.randint(900, size=600)
    df["note"] = [f"flat {i} with {'a sauna' if e else 'a shed'}" for i, e in enumerate(extra)]
    df["zone"], df["sold"] = 9000 + zone, pd.Timestamp("2020") + pd.to_timedelta(day, "D")
    df["price"] += 2 * df["size"] * (df["wall"] == "Stone") + 6 * extra + 5 * (zone % 2) + day / 50
    error, report = held_out_rmse(df)
    assert error < 1.4
    for part in ["word in 'note'", "'zone' as categories", "combinations of", "Turned 'sold'"]:
        assert part in report


def test_overrides_are_obeyed_and_reported():
    df = table().assign(zone=np.arange(200) % 4)
    model = fit_table(df, "price", drop=["wall"], categories="zone", log=True, alpha=7)
    assert model.fit.alpha == 7 and model.scale.log and "One-hot encoded 'zone'" in str(model)
    assert len(model.predict({"size": 3, "zone": 2})) == 1


def test_a_new_row_may_be_written_as_in_the_file():
    flats = read_table(rentals_file(200))
    model = fit_table(flats, "Rent")
    row = flats.iloc[0].to_dict() | {"Area": 60, "Listed": pd.Timestamp("2023-03-25")}
    typed = row | {"Area": "60 m²", "Listed": "25/03/2023", "District": row["District"].upper()}
    assert_allclose(model.predict(typed), model.predict(row))
    first_of_february = model.predict(row | {"Listed": pd.Timestamp("2023-02-01")})
    assert_allclose(model.predict(row | {"Listed": "01/02/2023"}), first_of_february)
    assert np.isfinite(model.predict(dict.fromkeys(row))).all()


@pytest.mark.parametrize(
    ("df", "target", "message"),
    [
        (table(), "Prise", "Did you mean 'price'"),
        (table(), "wall", "classification"),
        (table(8), "price", "Only 8 rows"),
        (table().assign(price=1), "price", "always 1"),
        (table()[["price"]], "price", "No column is left"),
        (table().set_axis(["a", "a", "price"], axis=1), "price", "Two columns are called 'a'"),
        (pd.DataFrame(np.zeros((30, 501))), 0, "limits are"),
        ("flats.csv", "price", "Expected a DataFrame"),
    ],
)
def test_bad_input_is_explained(df, target, message):
    with pytest.raises(ValueError, match=message):
        fit_table(df, target)


COLUMNS = {
    "empty": lambda rng, n: np.full(n, np.nan),
    "one value": lambda rng, n: np.where(np.arange(n) == 3, 5.0, np.nan),
    "flag": lambda rng, n: rng.rand(n) < 0.1,
    "nullable": lambda rng, n: pd.array(rng.choice([1, 2, 9, None], n), dtype="Int64"),
    "category": lambda rng, n: pd.Categorical(rng.choice(["a", "b", None], n)),
    "mixed": lambda rng, n: rng.choice(np.array([1, "x", 2.5, None], dtype=object), n),
    "huge": lambda rng, n: rng.lognormal(0, 12, n),
    "infinite": lambda rng, n: rng.choice([0, 1, 2, np.inf], n),
    "zoned": lambda rng, n: pd.to_datetime(rng.randint(10**9, size=n), unit="s", utc=True),
    "duration": lambda rng, n: pd.to_timedelta(rng.randint(10**5, size=n), unit="s"),
    7: lambda rng, n: rng.normal(size=n),
}


@settings(max_examples=25)
@given(
    st.integers(0, 99), st.integers(20, 60), st.lists(st.sampled_from(list(COLUMNS)), unique=True)
)
def test_any_mix_of_odd_columns_gives_finite_ordered_ranges(seed, n, names):
    df, rng = table(n + 10, seed).set_axis([0] * (n + 10)), np.random.RandomState(seed)
    for name in names:
        df[name] = COLUMNS[name](rng, n + 10)
    before = df.copy()
    skip = [] if seed % 4 == 0 else ["bumps"]  # The combinations take most of the time.
    ranges = fit_table(df[:n], "price", skip=skip).predict_range(df[n:]).to_numpy()
    assert np.isfinite(ranges).all() and (np.diff(ranges) >= 0).all() and df.equals(before)
