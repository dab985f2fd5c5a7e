"""Models are right by default: the claimed error holds, on ordinary rows and on new kinds."""

import logging
from functools import partial

import numpy as np
import pandas as pd
import pytest
import tqdm
from numpy.testing import assert_allclose

import helpers as h
from anytable.model.folds import honest_folds
from anytable.search import ideas, workers
from anytable.search.evidence import Problem
from helpers.method import practice
from helpers.method.solver.gram import Gram

# Most faults are in the additive part, and the combinations take nearly all of the time.
quick = partial(h.fit_table, target="y", skip="bumps")


def scored(model, rows):
    ranges, y = model.predict_range(rows, quiet=True), rows[model.target]
    return h.rmse(y, ranges["prediction"]), y.between(ranges["low"], ranges["high"]).mean()


def remarks(model, rows):
    return model.predict_range(rows, quiet=True, remarks=True)["remark"].tolist()


def line(n=200, seed=0):
    rng = np.random.RandomState(seed)
    x = rng.uniform(0, 10, n)
    return pd.DataFrame({"x": x, "z": rng.normal(size=n), "y": 20 + 2 * x + rng.normal(size=n)})


def customers(label=str, n=120, each=6):
    """The first half of the rows has n customers, and the second half n others."""
    who = np.repeat(np.arange(2 * n), each)
    rows = line(len(who), seed=1)
    own = 3 * np.random.RandomState(2).normal(size=2 * n)
    rows = rows.assign(customer=[label(i) for i in who], y=rows["y"] + own[who])
    return rows[: n * each], rows[n * each :]


def next_year(cars):
    model, new = h.fit_cars(cars[cars["year"] < 2017]), cars[cars["year"] == 2017]
    assert_allclose(model.predict(new), model.predict(new.assign(year=2016)), rtol=0.4)
    return np.median(model.predict(new) / new["msrp"]), scored(model, new)[1], model, new


def test_next_years_cars_are_priced_like_this_years():
    ratio, coverage, model, new = next_year(h.normalise(practice.cars(2500)))
    assert abs(ratio - 1) < 0.1 and coverage > 0.8
    assert "further ahead than" in remarks(model, new.iloc[0].to_dict() | {"year": 2060})[0]


@pytest.mark.real_data("cars.csv")
def test_the_real_cars_of_2017():
    ratio, coverage, *_ = next_year(h.load_cars())
    assert abs(ratio - 1) < 0.05 and coverage > 0.8


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(
    ("no", "yes", "new"), [("no", "yes", "maybe"), (False, True, None), (0, 1, None)]
)
def test_an_unseen_or_blank_level_gets_the_average_and_a_range_to_match(no, yes, new, log):
    rng = np.random.RandomState(0)
    smokes = np.arange(300) % 5 == 0
    rows = pd.DataFrame({"smoker": np.where(smokes, yes, no), "age": rng.uniform(20, 60, 300)})
    rows["y"] = np.where(smokes, 16_000, 4000) * (1 + rng.normal(0, 0.03, 300))
    model = h.fit_table(rows, "y", log=log)
    asked = [{"smoker": value, "age": 40} for value in (new, None, no)]
    ranges = model.predict_range(asked)
    assert_allclose(ranges["prediction"], [6400, 6400, 4000], rtol=0.03)
    assert ranges["low"][:2].between(3000, 4000).all()
    assert ranges["high"][:2].between(15_500, 18_000).all() and ranges["high"][2] < 4600
    assert ["treated as average" in remark for remark in remarks(model, asked)] == [1, 1, 0]


def test_a_close_predictor_is_not_taken_for_a_leak():
    rng = np.random.RandomState(0)
    rows = pd.DataFrame({"kwh": rng.uniform(0, 5000, 400).round(), "z": rng.normal(size=400)})
    rows["y"] = (12 + 0.3 * rows["kwh"] + rng.normal(0, 3, 400)).round(2)
    model = h.fit_table(rows[:200], "y")
    assert scored(model, rows[200:])[0] < 3.3 and "Left out" not in str(model)


def test_a_yearly_trend_is_not_taken_for_an_id_and_runs_on():
    rng = np.random.RandomState(0)
    rows = pd.DataFrame({"year": np.arange(1985, 2025), "rain": rng.normal(600, 100, 40)})
    rows["y"] = 0.05 * rows["year"] + 0.01 * rows["rain"] + rng.normal(0, 0.1, 40)
    model = h.fit_table(rows[:30], "y")
    assert scored(model, rows[30:])[0] < 0.15 and "RMSE for a later 'year'" in str(model)


def test_an_id_is_kept_only_if_it_helps():
    rows = line().assign(id=np.arange(200))
    assert "id" not in quick(rows).columns
    assert "id" in quick(rows.assign(y=rows["y"] + rows["id"] / 30)).columns


@pytest.mark.parametrize(("n", "p"), [(20, 4), (20, 10), (50, 7)])
def test_small_tables_get_honest_ranges_and_no_more_error_than_least_squares(n, p):
    results = []
    for seed in range(12):
        rng = np.random.RandomState(seed)
        X = rng.normal(size=(n + 300, p))
        y = 50 + X @ rng.normal(size=p) + rng.normal(size=len(X))
        rows = pd.DataFrame(X).assign(y=y)
        model = h.fit_table(rows[:n], "y")
        error, coverage = scored(model, rows[n:])
        plain = h.rmse(y[n:], h.fit_linear(X[:n], y[:n]).predict(X[n:]))
        low, high = model.fit.interval
        results.append((error / plain, coverage, low < error < high))
    ratio, coverage, inside = np.mean(results, axis=0)
    assert ratio < 1.05 and 0.86 < coverage < 0.96 and inside > 0.8


def test_the_claimed_error_does_not_flatter_a_search_among_useless_columns():
    rng = np.random.RandomState(0)
    rows = pd.DataFrame(rng.normal(size=(60, 40))).assign(y=rng.normal(size=60))
    assert h.fit_table(rows, "y").fit.rmse > 0.95 * rows["y"].std()


@pytest.mark.parametrize(
    ("label", "groups"), [("c{}".format, None), (int, None), (int, "customer")]
)
def test_the_claim_for_new_customers_holds_with_or_without_being_told(label, groups):
    old, new = customers(label)
    model = quick(old, groups=groups)
    error, coverage = scored(model, new)
    low, high = model.new_group_fit.interval
    assert low < error < high and 0.85 < coverage < 0.97 and model.fit.rmse < 1.2
    assert f"RMSE for a new 'customer': {h.rounded(model.new_group_fit.rmse)}" in str(model)
    assert ("a new 'customer'" in str(model).splitlines()[1]) == (groups is not None)


@pytest.mark.parametrize(
    ("levels", "label"), [(800, "Store {}".format), (300, lambda i: 9000 + 7 * i)]
)
def test_many_levels_do_as_well_as_plain_means(levels, label):
    rng, which = np.random.RandomState(0), np.tile(np.arange(levels), 12)
    rows = pd.DataFrame({"store": [label(i) for i in which]})
    rows["y"] = rng.normal(0, 10, levels)[which] + rng.normal(size=len(which))
    assert scored(quick(rows[: 10 * levels]), rows[10 * levels :])[0] < 1.1


def test_a_cap_on_levels_is_said(monkeypatch):
    monkeypatch.setattr(ideas, "LEVELS", 8)
    rows = line().assign(kind=[f"k{i % 20}" for i in range(200)])
    assert "Only the commonest 4 of the 20 recurring levels of 'kind'" in str(quick(rows))


def test_the_targets_units_change_nothing():
    rows = line(120)
    rows["y"] = np.exp(rows["y"] / 6 + rows["z"] * (rows["x"] > 5))
    features = [h.Number("x"), h.Number("z")]
    for fit in (h.fit_table, partial(h.fit_model, features=features, log=True)):
        models = {unit: fit(rows.assign(y=unit * rows["y"]), "y") for unit in (1e-3, 1, 1e3)}
        for unit, model in models.items():
            assert model.scale.log
            assert_allclose(model.predict_range(rows) / unit, models[1].predict_range(rows), 1e-5)


def test_dtypes_and_time_zones_change_nothing():
    when = pd.Timestamp("2024-01-01", tz="America/New_York") + pd.to_timedelta(range(200), "h")
    rows = line().assign(when=when, wall=["Stone", "Wood"] * 100, rooms=np.arange(200) % 7)
    rows["y"] += 5 * (when.hour < 8) + rows["rooms"]
    model = quick(rows)
    expected = model.predict(rows)
    assert_allclose(model.predict(rows.assign(when=when.tz_convert("UTC"))), expected)
    for other in (rows.convert_dtypes(), rows.astype({"wall": "category", "rooms": object})):
        assert_allclose(quick(other).predict(rows), expected)


def test_a_floor_needs_rows_that_sit_on_it():
    rng = np.random.RandomState(0)
    rows = pd.DataFrame({"height": rng.uniform(0, 2000, 200), "z": rng.normal(size=200)})
    rows["y"] = 15 - 0.0065 * rows["height"] + rng.normal(0, 0.2, 200)
    high = {"height": 2800, "z": 0}
    assert h.fit_table(rows, "y").predict(high) == pytest.approx(-3.2, abs=0.2)
    floored = h.fit_table(rows.assign(y=rows["y"].clip(lower=4)), "y")
    assert floored.predict(high) >= 4 and "No prediction goes below 4, the target of" in str(
        floored
    )


@pytest.mark.parametrize("kind", [int, bool])
def test_a_yes_or_no_target_is_called_classification(kind, caplog):
    rows = line()
    model = quick(rows.assign(y=(rows["y"] > 30).astype(kind)))
    assert "classification" in str(model) and "classification" in caplog.text
    assert 0 <= model.predict(rows).min() < model.predict(rows).max() <= 1


def drifting(n=400, seed=0):
    rows, rng = line(n, seed), np.random.RandomState(seed)
    rows["sold"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(n), "D")
    return rows.assign(y=rows["y"] + np.cumsum(rng.normal(0, 0.5, n)), shop=np.arange(n) % 11)


def test_later_rows_get_a_range_of_their_own_without_being_told():
    coverage = []
    for seed in range(6):
        rows = drifting(seed=seed)
        model = quick(rows[:350])
        assert model.fits["later"].margin > 1.3 * model.fit.margin
        coverage.append(scored(model, rows[350:])[1])
    assert np.mean(coverage) > 0.8


@pytest.mark.parametrize(
    "written", [lambda d: d, lambda d: d.dt.strftime("%d/%m/%Y"), lambda d: d.rank().astype(int)]
)
def test_folds_fit_only_on_earlier_rows_of_other_groups(written):
    rows = drifting().sample(frac=1, random_state=0)
    folds = honest_folds(rows.assign(sold=written(rows["sold"])), "shop", "sold")
    assert len(folds) == 5
    for fit, score in folds:
        assert rows["sold"].iloc[fit].max() < rows["sold"].iloc[score].min()
        assert not set(rows["shop"].iloc[fit]) & set(rows["shop"].iloc[score])


def test_groups_and_time_together_are_measured_together():
    report = str(quick(drifting(), groups="shop", time="sold")).splitlines()
    assert "RMSE for a new 'shop' at a later 'sold'" in report[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": "shopp"}, "Did you mean 'shop'"),
        ({"time": "sodl"}, "Did you mean 'sold'"),
        ({"time": "wall"}, "dates or numbers"),
        ({"groups": "same"}, "no group can be held out"),
        ({"time": "same"}, "two different times"),
        ({"alpha": 0}, "above zero"),
    ],
)
def test_unusable_options_are_explained(options, message):
    with pytest.raises(ValueError, match=message):
        quick(drifting(40).assign(wall=["a", "b"] * 20, same=1), **options)


def test_coverage_sets_the_width():
    model, new = quick(line(600)), line(3000, seed=1)
    for coverage in (0.5, 0.8, 0.99):
        ranges = model.predict_range(new, coverage=coverage)
        assert new["y"].between(ranges["low"], ranges["high"]).mean() == pytest.approx(
            coverage, abs=0.05
        )
    with pytest.raises(ValueError, match="between 0 and 1"):
        model.predict_range(new, coverage=90)


def test_remarks_name_their_rows_by_label_and_point_out_a_misspelt_key(caplog):
    rows = line().assign(wall=["Stone", "Wood"] * 100)
    model = quick(rows)
    asked = rows[:3].set_axis(["a", "b", "c"]).assign(wall=["stone", "Glass", "WOOD"])
    model.predict(asked)
    assert "This concerns 1 row: 'b' (such as 'Glass')" in caplog.text
    assert [bool(remark) for remark in remarks(model, asked)] == [False, True, False]
    assert "Did you mean 'wall'?" in remarks(model, rows.iloc[0].to_dict() | {"wal": "Wood"})[0]


def mark(rows):
    assert rows["lift"].dtype == bool
    return rows.assign(marked=(rows["zone"] == "INLAND") & rows["note"].str.contains("NEW"))


def test_a_step_sees_text_as_the_training_rows_wrote_it():
    rows = line().assign(zone=["INLAND", "NEAR BAY"] * 100, lift=np.arange(200) < 50)
    rows["note"] = [f"NEW flat {i}" for i in range(200)]
    rows["y"] += 50 * (rows["zone"] == "INLAND")
    model = h.fit_model(
        rows, "y", [h.Number(name) for name in ("x", "marked", "lift")], steps=[mark]
    )
    asked = {"x": 5, "zone": "inland", "note": "A NEW one", "lift": True}
    assert model.predict(asked) == pytest.approx(80, abs=1)
    assert model.columns == ["x", "zone", "lift", "note"]


def test_every_recipe_reads_its_target_and_later_rows_by_the_training_schema():
    rows = line().assign(
        x=lambda d: (d["x"] * 10_000 + 1000).round(), y=lambda d: (d["y"] * 1e5).round()
    )
    german = rows.assign(
        **{
            n: rows[n].map(lambda v, u=u: f"{v:,.0f} {u}".replace(",", "."))
            for n, u in [("x", "km"), ("y", "€")]
        }
    )
    german["z"] = rows["z"].map(lambda v: f"{v:.2f}".replace(".", ","))
    for fit in (quick, partial(h.fit_model, target="y", features=[h.Number("x")])):
        expected = fit(rows.round(2)).predict({"x": 90_000, "z": 0})
        assert_allclose(fit(german).predict({"x": "90.000", "z": "0"}), expected)


def test_a_number_feature_refuses_text():
    with pytest.raises(ValueError, match="'size' holds text where numbers are needed"):
        h.Encoder([h.Number("size")]).fit_transform(pd.DataFrame({"size": ["12 m", "9 m"]}))


def test_the_evidence_is_the_probability_of_the_targets_and_tuning_raises_it():
    rng, n = np.random.RandomState(0), 40
    X, points = rng.normal(size=(n, 9)), rng.normal(size=6)
    X -= X.mean(axis=0)
    y = X @ rng.normal(size=9) + rng.normal(size=n)
    y -= y.mean()
    kernel = np.exp(-np.abs(points[:, None] - points))
    problem = Problem(Gram(X.T @ X, X.T @ y, y @ y, n, np.zeros(9), 0), np.array([3, 6]), kernel)
    ridge = problem.solve(np.array([20.0, 50.0]))
    prior = X[:, :3] @ X[:, :3].T / 20 + X[:, 3:] @ np.linalg.solve(kernel, X[:, 3:].T) / 50
    spread = np.eye(n) + prior
    expected = (
        -(n - 1) / 2 * np.log(y @ np.linalg.solve(spread, y)) - np.linalg.slogdet(spread)[1] / 2
    )
    assert ridge.evidence == pytest.approx(expected)
    tuned = problem.tune(["a", "b"], ridge.penalties, lambda rows: None)
    for nudge in ([2, 1], [0.5, 1], [1, 2], [1, 0.5]):
        assert tuned.evidence > problem.solve(tuned.penalties * nudge).evidence - 0.1
    assert tuned.evidence > ridge.evidence + 3


@pytest.mark.parametrize("alpha", [None, 1e-4])
def test_a_long_table_of_a_few_exact_products_is_fitted(alpha):
    rng = np.random.RandomState(3)
    rows = pd.DataFrame(rng.randint(1, 10, (6000, 2)), columns=["a", "b"])
    rows = rows.assign(shop=[f"s{i}" for i in rng.randint(300, size=6000)], y=rows.prod(axis=1))
    assert h.rmse(rows["y"], h.fit_table(rows, "y", alpha=alpha).predict(rows)) < 0.1


def test_an_interaction_without_main_effects_is_found():
    rng = np.random.RandomState(0)
    rows = pd.DataFrame(rng.normal(size=(700, 4)), columns=list("abcd"))
    rows["y"] = rows["a"] * rows["b"] + 2 * rows["c"] + rng.normal(0, 0.2, 700)
    assert scored(h.fit_table(rows[:400], "y"), rows[400:])[0] < 0.6


def test_a_table_too_long_to_search_whole_is_still_fitted_whole(monkeypatch):
    monkeypatch.setattr("anytable.search.search.TRIAL_ROWS", 60)
    monkeypatch.setattr("anytable.search.design.BATCH", 128)
    rows = line(600).assign(wall=["a", "b", "c"] * 200)
    X = pd.get_dummies(rows.drop(columns="y"), dtype=float)
    assert_allclose(
        h.fit_table(rows, "y").predict(rows), h.fit_linear(X, rows["y"]).predict(X), atol=0.1
    )


def test_a_long_fit_shows_progress_on_stderr_and_a_small_one_never_does(monkeypatch, capsys):
    monkeypatch.setattr(
        workers, "Bar", lambda *given, **options: tqdm.tqdm(*given, **options | {"delay": 0})
    )
    monkeypatch.setattr(logging.getLogger("helpers"), "isEnabledFor", lambda level: True)
    quick(line())
    assert capsys.readouterr() == ("", "")
    monkeypatch.setattr(workers, "LARGE", 100)
    quick(line())
    shown = capsys.readouterr()
    assert "Fitting" in shown.err and not shown.out


@pytest.mark.parametrize("places", [2, 12])
def test_a_tariff_without_noise_is_no_copy_of_the_target(places, caplog):
    rng = np.random.RandomState(0)
    df = pd.DataFrame({"kwh": rng.gamma(4, 100, 100).round(), "rooms": rng.randint(1, 6, 100)})
    model = quick(df.assign(y=(12 + 0.3 * df["kwh"]).round(places)))
    assert model.predict({"kwh": 500, "rooms": 2}) == pytest.approx(162, abs=0.01)
    assert "Check that 'kwh' does not give the target away" in caplog.text


def test_dropped_columns_and_floors_are_said_without_printing_the_model(caplog):
    x = np.random.RandomState(0).normal(size=(2, 60))
    df = pd.DataFrame({"x": x[0], "same": 1, "y": np.maximum(x.sum(axis=0), 0)})
    quick(df.assign(cents=100 * df["y"], name=[f"n{i}" for i in range(60)]))
    for said in ["Left out 'same'", "Left out 'cents'", "Left out 'name'", "goes below 0"]:
        assert caplog.text.count(said) == 1


@pytest.mark.parametrize("known", [12, 25])
def test_a_few_numbered_customers_are_not_learned_from_their_ages_and_incomes(known):
    results = []
    for rng in map(np.random.RandomState, range(3)):
        who = np.repeat(rng.permutation(known + 100), 12)
        age, income, taste = rng.normal(size=(3, known + 100))[:, who]
        x, noise = rng.normal(size=(2, len(who)))
        df = pd.DataFrame({"client": who, "age": age, "income": income, "x": x})
        df["y"] = 2 * x + 3 * taste + 0.5 * noise
        model = quick(df[: 12 * known])
        assert model.novelty.groups == ["client"]
        results.append(scored(model, df[12 * known :]))
    error, coverage = np.mean(results, axis=0)
    assert error < 4 and coverage > 0.8  # Knowing nothing of a new customer gives 3.04.


def test_two_years_of_days_teach_the_seasons():
    day = np.arange(910)
    y = day / 73 + 5 * np.sin(2 * np.pi * day / 365) + np.random.RandomState(0).normal(0, 0.5, 910)
    df = pd.DataFrame({"date": pd.date_range("2021-01-01", periods=910), "y": y})
    model = quick(df[:730])
    assert scored(model, df[730:])[0] < 1 and "the seasons of 'date'" in str(model)


def test_an_error_that_one_row_decides_is_called_unsteady():
    x, noise = np.random.RandomState(0).normal(size=(2, 200))
    df = pd.DataFrame({"x": x, "y": x + noise})
    assert "squared error" not in str(quick(df))
    df.loc[7, "y"] = 500
    assert "Half of the squared error comes from 1 row in 200" in str(quick(df))


def test_a_new_mix_of_known_tags_is_not_marked_up_as_unknown():
    df = pd.DataFrame({"tags": ["a", "b", "a,c", "c"] * 10})
    df["y"] = np.exp(np.tile([0, 3, 1, 1], 10) + np.random.RandomState(0).normal(0, 0.01, 40))
    features = [h.Words("tags", pattern="[^,]+"), h.Category("tags", scale=0.01)]
    model = h.fit_model(df, "y", features, log=True)
    mixed, known = model.predict([{"tags": "c,a"}, {"tags": "a,c"}], quiet=True)
    assert mixed == pytest.approx(known, rel=0.05)


def test_a_missing_date_is_remarked_on_by_its_own_name(caplog):
    days = np.random.RandomState(0).permutation(200)
    sold = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
    model = h.fit_table(pd.DataFrame({"sold": sold, "price": days + days % 3}), "price")
    caplog.clear()
    model.predict({"sold": None})
    assert "'sold' is missing" in caplog.text and "'sold (" not in caplog.text


def test_searches_side_by_side_give_the_same_model_as_one_at_a_time(monkeypatch):
    rows, printed = h.read_table(h.rentals_file(150)), []
    for threads in (1, 4):
        monkeypatch.setattr(workers, "THREADS", threads)
        model = h.fit_table(rows, "Rent")
        printed.append((str(model), model.predict(rows, quiet=True).round(6).tolist()))
    assert printed[0] == printed[1]


def test_a_long_table_does_not_take_its_seasons_for_a_trend():
    rng = np.random.RandomState(0)
    day = np.sort(rng.randint(1461, size=4000))
    y = rng.normal(50, 1, 4000) - 2 * np.cos(2 * np.pi * day / 365)
    df = pd.DataFrame({"date": pd.Timestamp("2022") + pd.to_timedelta(day, "D"), "y": y})
    assert scored(quick(df[:3000]), df[3000:])[0] < 1.1
