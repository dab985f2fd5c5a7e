"""Totals, ranges, remarks and limits are true, and each guess leaves its look-alikes alone."""

import zipfile

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import helpers as h
from anytable.model.times import month_beside
from anytable.model.training import pile_ups
from helpers.method.notes import collect_remarks

SEEDS = pytest.mark.parametrize("seed", range(5))


def covered(model, rows):
    ranges = model.predict_range(rows, quiet=True)
    return rows[model.target].between(ranges["low"], ranges["high"]).mean()


def kinds_of_remark(model, rows):
    with collect_remarks() as said:
        model.predict(rows)
    return {remark.kind for remark in said}


def amounts(rng, n, draw):
    rows = pd.DataFrame({"a": rng.normal(size=n), "b": rng.normal(size=n)})
    return rows.assign(y=draw(np.exp(0.5 + 0.8 * rows["a"] + 0.4 * rows["b"])).astype(float))


@pytest.mark.parametrize("noise", ["poisson", "lognormal"])
def test_predictions_under_a_log_add_up(noise):
    rng = np.random.RandomState(0)
    draw = {"poisson": rng.poisson, "lognormal": lambda m: m * rng.lognormal(0, 0.9, len(m))}[noise]
    model = h.fit_table(amounts(rng, 2000, draw), "y", log=True, skip="bumps")
    new = amounts(rng, 20_000, draw)
    assert model.predict(new, quiet=True).sum() == pytest.approx(new["y"].sum(), rel=0.07)
    assert 0.87 < covered(model, new) < 0.95


def orders(rng, n, scatter):
    """Return lognormal amounts, and their true means."""
    rows = pd.DataFrame({"x": rng.uniform(0, 3, n), "kind": rng.choice(["shop", "trade"], n)})
    typical, spread = np.exp(3 + 0.8 * rows["x"]), rows["kind"].map(scatter).to_numpy(float)
    return rows.assign(y=typical * rng.lognormal(0, spread)), typical * np.exp(spread**2 / 2)


@SEEDS
@pytest.mark.parametrize("scatter", [{"shop": 0.2, "trade": 0.8}, {"shop": 1, "trade": 1}])
def test_each_part_adds_up_however_much_it_scatters(scatter, seed):
    rng = np.random.RandomState(seed)
    model = h.fit_table(orders(rng, 4000, scatter)[0], "y", skip="bumps")
    new, means = orders(rng, 4000, scatter)
    predicted = model.predict(new, quiet=True)
    for part in [new["kind"] == "shop", new["kind"] == "trade", new["x"] < 1]:
        assert predicted[part].sum() == pytest.approx(means[part].sum(), rel=0.09)
    assert 0.86 < covered(model, new) < 0.94


@SEEDS
@pytest.mark.parametrize("n", [30, 300])
def test_a_slip_in_a_rare_level_is_not_taken_for_wide_scatter(n, seed):
    rows, means = orders(np.random.RandomState(seed), n, {"shop": 0.2, "trade": 0.2})
    rows.loc[:2, "kind"] = "export"
    rows.loc[0, "y"] /= 1000
    model = h.fit_table(rows, "y", log=True, skip="bumps")
    assert (model.predict(rows[:3], quiet=True) < 2 * means[:3]).all()


@SEEDS
@pytest.mark.parametrize("n", [200, 500])
def test_a_lost_decimal_point_does_not_raise_every_prediction(n, seed):
    rows, means = orders(np.random.RandomState(seed), n, {"shop": 0.2, "trade": 0.2})
    rows.loc[0, "y"] *= 100
    with collect_remarks() as said:
        model = h.fit_table(rows.rename({0: "private"}), "y", skip="bumps")
    assert [r.text[-20:] for r in said if r.kind == "discounted"] == ["Check row 'private'."]
    assert "far above" in str(model) and "so they add up." not in str(model)
    assert "private" not in str(model)
    assert np.median(model.predict(rows, quiet=True) / means) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("share", [0.5, 0.7, 0.9])
def test_a_cap_is_not_taken_for_a_row_far_above_the_rest(share):
    rng = np.random.RandomState(1)
    rows = amounts(rng, 600, lambda mean: mean * rng.lognormal(0, 0.4, 600))
    rows["y"] = rows["y"].clip(upper=rows["y"].quantile(share))
    model = h.fit_table(rows, "y", log=True, skip=["bumps", "bends"])
    assert "far above" not in str(model)
    assert model.predict(rows, quiet=True).sum() == pytest.approx(rows["y"].sum(), rel=0.01)


def test_claims_that_grow_likelier_with_a_column_add_up():
    rng = np.random.RandomState(0)
    rows = amounts(rng, 3000, lambda m: (rng.rand(3000) < m / 200) * rng.lognormal(8, 0.7, 3000))
    model = h.fit_table(rows, "y", log=True, skip="bumps")
    assert model.predict(rows, quiet=True).sum() == pytest.approx(rows["y"].sum(), rel=0.15)


@pytest.mark.parametrize("usual", [0, 0.01])
def test_rare_large_claims_still_add_up(usual):
    rng = np.random.RandomState(0)
    share = np.where(rng.rand(3000) < 0.005, 1, usual)
    rows = amounts(rng, 3000, lambda mean: mean * share * rng.lognormal(8, 0.5, 3000))
    model = h.fit_table(rows, "y", log=True, skip="bumps")
    assert "far above" not in str(model)
    assert model.predict(rows, quiet=True).sum() == pytest.approx(rows["y"].sum(), rel=0.15)


def test_scatter_that_falls_along_a_long_tail_does_not_drag_its_end_down():
    ratios = []
    for seed in range(6):
        rng = np.random.RandomState(seed)
        staff = np.ceil(rng.lognormal(3, 1.3, 1500))
        spread = np.clip(1.2 - 0.2 * np.log(staff), 0.25, 2)
        rows = pd.DataFrame({"staff": staff, "y": 50 * staff * rng.lognormal(0, spread)})
        ratios += [*h.fit_table(rows, "y").predict({"staff": 700}, quiet=True) / (50 * 700)]
    assert np.median(ratios) == pytest.approx(np.exp(0.25**2 / 2), abs=0.15)


def test_new_groups_add_up_too_and_fit_model_keeps_the_typical_value():
    rng, shop = np.random.RandomState(0), np.repeat(np.arange(300), 6)
    rows = pd.DataFrame({"shop": [f"s{i}" for i in shop], "x": rng.normal(size=len(shop))})
    rows["y"] = np.exp(0.3 * rows["x"] + rng.normal(0, 0.8, 300)[shop] + rng.normal(0, 0.3, 1800))
    new = rows.assign(shop="new " + rows["shop"])
    model = h.fit_table(rows, "y", groups="shop", log=True, skip="bumps")
    assert model.predict(new, quiet=True).sum() == pytest.approx(rows["y"].sum(), rel=0.07)
    assert 0.86 < covered(model, new) < 0.95
    typical = h.fit_model(rows, "y", [h.Number("x")], log=True).predict(rows)
    assert np.mean(rows["y"] < typical) == pytest.approx(0.5, abs=0.05)


@SEEDS
def test_columns_as_read_predict_as_their_frame_does(seed):
    rng = np.random.RandomState(seed)

    def draw(n, makes):
        columns = {
            "make": rng.choice(np.array([*makes, None, "NA", 7], dtype=object), n),
            "sold": rng.rand(n) < 0.5,
            "maybe": rng.choice(np.array([True, False, None]), n),
            "doors": rng.choice([2, 4, np.nan], n),
        }
        return pd.DataFrame(columns).assign(y=rng.normal(size=n))

    features = [*map(h.Category, ["make", "sold", "maybe", "doors"]), h.Category("make", "sold")]
    features += [h.Number("sold"), h.Number("doors", bends=1)]
    model = h.fit_model(draw(80, ["Kia", "Land Rover"]), "y", features, alphas=[0.1])
    for n in [1, 40]:
        new = draw(n, ["KIA", "kia ", "land_rover", "Fiat"])
        assert_allclose(model.predict(new, quiet=True), model.predict_typed(model.read(new)))


def test_a_subclass_of_a_feature_predicts_by_its_own_methods_on_its_own_copy():
    class Initial(h.Category):
        def labels_in(self, rows):
            codes, labels = super().labels_in(rows)
            return codes, [label[0] for label in labels]

    class Floored(h.Number):
        def z_scores(self, values):
            values[values < 0] = 0
            return super().z_scores(values)

    rows = pd.DataFrame({"code": ["A1", "A2", "B1", "B2"] * 10, "x": np.arange(40.0) - 5})
    rows["y"] = np.tile([10, 10, 20, 20], 10) + rows["x"].clip(0)
    model = h.fit_model(rows, "y", [Initial("code"), Floored("x")])
    new = pd.DataFrame({"code": ["A1", "B2"], "x": pd.array([-9, 2], "Float64")})
    assert_allclose(model.predict(new), [10, 22], atol=0.05)
    assert list(new["x"]) == [-9, 2]


def test_digits_too_many_for_a_number_are_a_gap():
    model = h.fit_model(flats(np.random.RandomState(0), 40, 0), "y", [h.Number("area")])
    assert kinds_of_remark(model, {"area": "9" * 400}) == {"unread", "gap"}


def flats(rng, n, share):
    rows = pd.DataFrame({"area": rng.uniform(20, 120, n), "floor": rng.uniform(0, 9, n)})
    rows["y"] = 10 * rows["area"] + rng.normal(0, 20, n)
    return rows.mask(np.column_stack([rng.rand(n, 2) < share, np.zeros(n, dtype=bool)]))


@pytest.mark.parametrize(("n", "share"), [(300, 0.03), (3000, 0.03), (1000, 0.3)])
@pytest.mark.parametrize("seed", range(2))
def test_a_gap_widens_the_range_only_if_its_column_matters(n, share, seed):
    rng = np.random.RandomState(seed)
    model = h.fit_model(flats(rng, n, share), "y", [h.Number("area"), h.Number("floor")])
    new = flats(rng, 3000, 0)
    assert 0.8 < covered(model, new.assign(area=np.nan)) < 0.98
    assert 0.85 < covered(model, new.assign(floor=np.nan)) < 0.98
    assert 0.85 < covered(model, new) < 0.96


def test_the_flats_with_no_area_are_covered():
    table = h.read_table(h.rentals_file(6000))
    model = h.fit_table(table[:3000], "Rent", skip="bumps")
    new = table[3000:].dropna(subset="Rent")
    assert covered(model, new[new["Area"].isna()]) >= 0.8


def test_the_printed_misses_hold_for_new_rows():
    rng = np.random.RandomState(0)
    rows = amounts(rng, 6000, lambda mean: mean * rng.lognormal(0, 0.9, len(mean)))
    model = h.fit_model(rows[:1000], "y", [h.Number("a"), h.Number("b")], log=True)
    half, most = model.fit.misses
    misses = np.abs(rows["y"][1000:] - model.predict(rows[1000:], quiet=True))
    assert_allclose([np.mean(misses <= half), np.mean(misses <= most)], [0.5, 0.9], atol=0.04)
    assert f"by {h.rounded(half)} or less, and nine in ten by {h.rounded(most)}" in str(model)


@pytest.mark.parametrize(("form", "said"), [("{}%", "as a fraction"), ("1:{}:00", "in hours")])
def test_a_printed_model_names_a_unit_that_the_table_did_not_use(form, said):
    rows = pd.DataFrame({"x": range(10, 50), "y": map(form.format, range(10, 50))})
    assert f"'y', {said}, with" in str(h.fit_model(rows, "y", [h.Number("x")]))


@pytest.mark.parametrize("numbered", [False, True])
def test_repeated_rows_do_not_flatter_fit_model(numbered):
    rng = np.random.RandomState(0)
    rows = pd.DataFrame(rng.normal(size=(1100, 40))).add_prefix("x")
    features = [*map(h.Number, rows)]
    rows["y"] = rows.sum(axis=1) + rng.normal(size=1100)
    twice = pd.concat([rows[:100]] * 2).assign(number=range(200) if numbered else 0)
    assert covered(h.fit_model(twice, "y", features), rows[100:]) > 0.85


def test_fit_model_judges_later_rows_by_a_year_and_its_month():
    months, rng = pd.period_range("2020-01", periods=42, freq="M"), np.random.RandomState(0)
    rows = pd.DataFrame({"año": months.year, "mes": months.month})
    rows["y"] = 1000 + 20 * np.arange(42) + rng.normal(0, 10, 42)
    model = h.fit_model(rows, "y", [h.Number("año"), h.Number("mes")], time="año")
    assert model.fits["later"].rmse < 80  # By whole years it is over 200.
    assert h.fit_model(rows, "y", [h.Number("año")], time="año").columns == ["año"]


@pytest.mark.parametrize("letter", "QTK")
def test_quarters_are_known_by_their_values_and_treatments_are_not(letter):
    quarters = pd.period_range("2015Q1", periods=30, freq="Q")
    rows = pd.DataFrame({"year": quarters.year, "c": [f"{letter}{q}" for q in quarters.quarter]})
    assert month_beside(rows, "year") == "c"
    assert month_beside(rows[:28], "year") == ("c" if letter == "Q" else None)


@SEEDS
def test_a_number_of_months_is_no_month_of_the_year(seed):
    rng = np.random.RandomState(seed)
    rows = pd.DataFrame({"year": rng.randint(2015, 2020, 200), "m": rng.randint(1, 13, 200)})
    for name in ["Laufzeit (Monate)", "maanden", "månader", "meses", "месяцев", "月数", "个月"]:
        assert month_beside(rows.rename(columns={"m": name}), "year") is None
    for name in ["Verkaufsmonat", "maand", "månad", "mes", "месяц", "月份", "sale_month"]:
        assert month_beside(rows.rename(columns={"m": name}), "year") == name


@SEEDS
def test_an_impossible_value_gets_a_remark_and_an_ordinary_one_gets_none(seed):
    rng = np.random.RandomState(seed)

    def draw(n):
        spans = {"rate": (1, 9), "area": (40, 200), "age": (0, 50), "change": (-5, 5)}
        rows = pd.DataFrame({name: rng.uniform(*span, n) for name, span in spans.items()})
        return rows.assign(y=500 + rows.sum(axis=1) + rng.normal(size=n))

    rows = draw(200)
    model = h.fit_model(rows, "y", [*map(h.Number, rows.columns[:-1])])
    usual = rows.median().to_dict()
    for odd in [{"rate": 0.05}, {"rate": 0}, {"area": 0}, {"area": -30}, {"age": -1}]:
        assert kinds_of_remark(model, usual | odd) == {"impossible value"}
    for beyond in [{"rate": 0.9}, {"area": 35}, {"area": 220}, {"change": -6}, {"age": 0}]:
        assert not kinds_of_remark(model, usual | beyond)
    assert not kinds_of_remark(model, draw(500))


def test_a_remark_shows_an_example_as_a_plain_number(caplog):
    rows = pd.DataFrame({"area": np.linspace(40, 200, 30), "y": np.linspace(500, 600, 30)})
    h.fit_model(rows, "y", [h.Number("area")]).predict({"area": 0})
    assert "This concerns 1 row: 0 (such as 0.0)." in caplog.text


def test_a_negative_prediction_gets_a_remark_only_if_no_target_was_negative():
    rows = pd.DataFrame({"age": np.linspace(0, 10, 50)})
    for lowest, expected in [(1, {"negative prediction"}), (-1, set())]:
        model = h.fit_model(rows.assign(y=lowest + 10 - rows["age"]), "y", [h.Number("age")])
        assert kinds_of_remark(model, {"age": 13}) == expected


@pytest.mark.parametrize("seed", range(30))
def test_a_limit_is_where_rows_were_cut_off_and_not_a_popular_value(seed):
    rng = np.random.RandomState(seed)
    y = rng.normal(500, 100, n := rng.randint(100, 2000))
    low, high = np.quantile(y, [rng.uniform(0.08, 0.3), rng.uniform(0.7, 0.92)])
    assert pile_ups(y.clip(low, high)) == (low, high)
    assert pile_ups(np.maximum(y - low, 0)) == (0, np.inf)
    plans = rng.choice([19, 29, 49, 99], n, p=[0.6, 0.05, 0.05, 0.3])
    heaped = np.where(rng.rand(n) < 0.7, y.round(-2), y.round(-1)).clip(1)
    for ordinary in [y, plans, heaped[(heaped >= 400) & (heaped <= 600)], rng.geometric(0.2, n)]:
        assert pile_ups(ordinary) == (-np.inf, np.inf)


def customers(n=120):
    rng, who = np.random.RandomState(0), np.repeat(np.arange(n), 3)
    rows = pd.DataFrame({"email": [f"Secret{i}@example.org" for i in who]})
    rows["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.permutation(3 * n), "D")
    rows["card"] = [f"{i}" for i in range(7_000_001, 7_000_000 + 3 * n)] + ["secret"]
    rows["x"] = rng.normal(size=3 * n)
    rows["y"] = np.append(np.nan, (rows["x"] + rng.normal(size=n)[who])[1:])
    return rows.set_index(rows["email"].rename(None))


@pytest.mark.parametrize(
    "fit",
    [
        lambda rows, **roles: h.fit_table(rows, "y", drop=["email", "joined", "card"], **roles),
        lambda rows, **roles: h.fit_model(rows, "y", [h.Number("x")], **roles),
    ],
)
def test_a_saved_model_holds_no_values_of_a_column_that_no_feature_reads(fit, tmp_path):
    rows = customers()
    fit(rows, groups="email", time="joined").save(tmp_path / "a.model")
    with zipfile.ZipFile(tmp_path / "a.model") as archive:
        stored = b"".join(map(archive.read, archive.namelist())).lower()
    assert b"secret" not in stored
    model = h.load_model(tmp_path / "a.model")
    assert "card" not in model.sample and model.sample[["email", "joined"]].nunique().max() == 1
    row = rows.iloc[5].to_dict()
    assert not kinds_of_remark(model, row | {"email": row["email"].upper()})
    assert kinds_of_remark(model, row | {"email": "new@example.org"}) == {"new group"}
    with pytest.raises(ValueError, match="does not use 'email'"):
        model.effect("email")
    assert model.explain(row)["effect"]["email"] == pytest.approx(0, abs=1e-9)
