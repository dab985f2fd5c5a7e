"""Each guess from both sides: tables where it must act, and look-alikes where it must not."""

import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest

import helpers as h
from anytable.model.folds import record_codes
from anytable.model.times import month_beside
from anytable.search.survey import copies_target, survey

quick = partial(h.fit_table, target="y", skip="bumps")
SIZES = [40, 200, 2000]


def draws(sizes=SIZES, seeds=8):
    return [(np.random.RandomState(seed), n) for n in sizes for seed in range(seeds)]


def scored(model, rows):
    ranges = model.predict_range(rows, quiet=True)
    covered = rows["y"].between(ranges["low"], ranges["high"])
    return h.rmse(rows["y"], ranges["prediction"]), covered.mean()


def noisy_line(rng, n, noise=10):
    x = rng.uniform(0, 50, (2, n)).round(1)
    return pd.DataFrame({"a": x[0], "b": x[1], "y": 2 * x[0] + x[1] + rng.normal(0, noise, n)})


def part_of(x, y, name="column"):
    """Return where the survey files a column."""
    found = survey(pd.DataFrame({name: x, "other": np.arange(len(x)) % 3}, dtype=float), y, [])
    kinds = [kind for kind in ("ids", "clocks", "numbers") if name in getattr(found, kind)]
    return found.left_out.get(name) or kinds[0]


COPIES = {
    "itself": lambda y: y,
    "cents": lambda y: (100 * y).round(),
    "a deposit": lambda y: 2 * y,
    "with tax": lambda y: (1.2 * y).round(2),
    "another currency": lambda y: (0.87 * y).round(2),
    "whole dollars": np.round,
    "thousands": lambda y: (y / 1000).round(1),
    "a log": np.log,
    "a rounded log": lambda y: np.log10(y).round(3),
}


@pytest.mark.parametrize("copy", COPIES)
def test_a_column_worked_out_from_the_target_is_a_copy(copy):
    for rng, n in draws([150, 2000]):
        y = rng.lognormal(9, 0.6, n).round(2)
        assert copies_target(COPIES[copy](y), y)


@pytest.mark.parametrize("price", [0.25, 0.3, 1.05, 1.53, 90, 100, 5000])
@pytest.mark.parametrize("noise", [0, 0.02, 0.11, 0.3])
def test_a_quantity_is_no_copy_of_its_bill(price, noise):
    for rng, n in draws():
        for most in (1, 14, 400):
            quantity = rng.randint(most + 1, size=n).astype(float)
            bill = price * (quantity + noise * rng.normal(size=n) * (quantity > 0))
            assert not copies_target(quantity, bill.round(2))


@pytest.mark.parametrize("price", [0.3, 0.87, 1.05, 1.53, 12.99])
def test_litres_are_no_copy_of_a_bill_rounded_to_cents(price):
    for rng, n in draws([100, 2000]):
        litres = rng.uniform(5, 60, n).round(2)
        assert not copies_target(litres, (price * litres).round(2))


def test_nights_and_an_open_flag_are_used_by_every_method():
    rng = np.random.RandomState(0)
    rows = pd.DataFrame({"nights": rng.randint(1, 15, 300), "guests": rng.randint(1, 5, 300)})
    rows["y"] = 90 * rows["nights"] + 5 * rows["guests"] + rng.normal(0, 10, 300)
    assert scored(quick(rows[:200]), rows[200:])[0] < 12
    assert h.compare(rows[:100], "y", skip="bumps").loc["least squares", "RMSE"] < 12
    rows["open"] = (rng.rand(300) < 0.85).astype(int)
    rows["y"] = rows["open"] * rng.normal(5000, 50, 300)
    assert quick(rows).predict({"nights": 3, "guests": 2, "open": 0}) < 50


@pytest.mark.parametrize("name", ["S.No", "Lfd. Nr.", "size"])
@pytest.mark.parametrize("order", ["rising", "falling", "with ties", "in blocks"])
def test_the_row_number_of_a_sorted_file_is_a_leak_whatever_its_name(name, order):
    for rng, n in draws():
        y = np.sort(rng.lognormal(3, 0.5, n))
        blocks = y[np.argsort(rng.randint(2, size=n), kind="stable")]
        y = {"rising": y, "falling": y[::-1], "with ties": y.round(), "in blocks": blocks}[order]
        kept = rng.permutation(n)[: n * 4 // 5]  # As after a split.
        for first in [1, 95, 5001]:
            assert part_of(first + kept, y[kept], name) == "sorted"


@pytest.mark.parametrize("curve", ["saturating", "running total"])
def test_a_curve_that_looks_like_a_sorted_file_is_put_to_the_user(curve):
    for rng, n in draws([120, 400], seeds=3):
        rows = noisy_line(rng, n).assign(dose=np.arange(1, n + 1))
        assert "dose" not in quick(rows.assign(y=np.sort(rows["y"]), a=np.sort(rows["a"]))).columns
        rows["y"] = rng.exponential(10, n).cumsum()
        if curve == "saturating":
            rows["y"] = (100 * rows["dose"] / (rows["dose"] + 15)).round()
        for job in (h.fit_table, h.compare):
            with pytest.raises(ValueError, match=r"drop=\['dose'\].*keep=\['dose'\]"):
                job(rows, "y")
        assert scored(quick(rows, keep="dose"), rows)[0] < rows["y"].std() / 4


@pytest.mark.parametrize("label", [lambda q: q, lambda q: np.array([*"wxyz"])[q]])
def test_a_running_total_is_put_to_the_user_though_its_phases_predict_it(label):
    for rng, n in draws([60, 400], seeds=2):
        rows = noisy_line(rng, n).assign(batch=np.arange(n), phase=label(np.arange(n) * 4 // n))
        sorted_file = rows.assign(**rows[["a", "y"]].sort_values("y").reset_index(drop=True))
        assert "batch" not in quick(sorted_file).columns
        with pytest.raises(ValueError, match=r"keep=\['batch'\]"):
            quick(rows.assign(y=rng.exponential(10, n).cumsum()))


def test_a_rank_with_ties_is_a_leak_and_a_price_list_is_not():
    for rng, n in draws([100, 200]):
        y = pd.Series(rng.normal(50, 10, n).round(1))
        assert part_of(y.rank(method="min", ascending=False), y.to_numpy()) == "sorted"
        quantity = rng.randint(1, 2 * n, n)
        for bill in [np.round(5 + 0.37 * quantity), np.ceil(quantity / 12), quantity.clip(40)]:
            assert part_of(quantity, bill) == "numbers"
        size = rng.randint(1, 21, n)
        assert part_of(size, rng.exponential(5, 21).cumsum().round()[size]) == "numbers"


@pytest.mark.parametrize("method", ["min", "max", "average"])
@pytest.mark.parametrize("ascending", [True, False])
def test_a_rank_that_many_rows_share_is_a_leak(method, ascending):
    for rng, n in draws([100, 400, 5000]):
        marks = pd.Series(rng.normal(12, 3, n).round())
        rank, kept = marks.rank(method=method, ascending=ascending), rng.rand(n) < 0.8
        assert part_of(rank[kept].to_numpy(), marks[kept].to_numpy()) == "sorted"


@pytest.mark.parametrize("popularity", [0, 0.5, 1])
@pytest.mark.parametrize(
    "sizes",
    [
        [0, 10, 25, 45, 70, 100],
        [100, 250, 330, 500, 750, 1000],
        [6, 12, 18, 24, 36, 48, 72, 100],
        2 ** np.arange(3, 11),
    ],
)
def test_pack_sizes_with_a_fixed_price_are_no_rank(sizes, popularity):
    shares = np.add(sizes, 1) ** popularity
    for rng, n in draws([40, 55, 70, 300, 550, 700], seeds=20):
        size = rng.choice(sizes, n, p=shares / shares.sum())
        assert part_of(size, (3 + size**0.8).round(2)) == "numbers"


def test_the_order_of_three_years_of_rows_does_not_change_the_later_error():
    rng, year = np.random.RandomState(0), np.repeat([2018, 2019, 2020], 60)
    rows = pd.DataFrame({"year": year, "y": 30 * (year - 2000) + rng.normal(0, 5, 180)})
    for seed in range(10):
        shuffled = rows.sample(frac=1, random_state=seed)
        model = h.fit_model(shuffled, "y", [h.Number("year")], time="year")
        assert model.fits["later"].rmse == pytest.approx(5, rel=0.2)


@pytest.mark.parametrize("years", [3, 4])
def test_a_steady_trend_over_a_few_years_gets_a_range_of_the_right_width(years):
    rng, year = np.random.RandomState(years), np.repeat(np.arange(2020, 2021 + years), 60)
    rows = pd.DataFrame({"year": year, "y": 8 * (year - 2000) + rng.normal(0, 2, len(year))})
    rows["a"] = rng.normal(size=len(rows))
    assert quick(rows[:-60]).fits["later"].margin == pytest.approx(1.645 * 2, rel=0.35)


@pytest.mark.parametrize("months", [30, 36, 42])
@pytest.mark.parametrize("by_shop", [False, True])
def test_fit_model_prints_a_later_error_of_the_right_size(months, by_shop):
    rng, t = np.random.RandomState(months), np.repeat(np.arange(months), 6)
    rows = pd.DataFrame({"year": 2021 + t // 12, "month": t % 12 + 1, "shop": [*"ab"] * 3 * months})
    rows["y"] = 20 * t + rng.normal(0, 10, len(t))
    year = h.Product(h.Number("year"), h.Category("shop")) if by_shop else h.Number("year")
    model = h.fit_model(rows, "y", [year, h.Number("month")], time="year")
    assert model.fits["later"].rmse == pytest.approx(10, rel=0.3)


@pytest.mark.parametrize("n", [40, 60, 150])
def test_a_plateau_or_an_even_staircase_is_no_sorted_file(n):
    dose = np.arange(1, n + 1)
    for y in [np.minimum(3 * dose, 60), np.maximum(2 * dose - 30, 0), 5 * np.ceil(dose / 4)]:
        assert part_of(dose, y) == "ids"


def test_a_tariff_by_age_and_a_meter_read_daily_are_no_sorted_files():
    for rng, n in draws([40, 70]):
        age, day = np.arange(n) + rng.randint(16, 30), np.arange(1, n + 1)
        assert part_of(age, 50 * (age // 10)) == "ids"
        for name in ["Tag", "día", "Week No", "Time"]:
            assert part_of(day, rng.poisson(2, n).cumsum(), name) == "clocks"
        assert part_of(rng.randint(5, 300, n), rng.rand(n), "Time") == "numbers"


@pytest.mark.parametrize("noise", [0, 2, 20, 500])
def test_a_trend_along_a_running_number_is_no_leak(noise):
    for rng, n in draws():
        assert part_of(np.arange(n), 20 * np.arange(n) + rng.normal(0, noise, n)) == "ids"


@pytest.mark.parametrize("name", ["Index", "ID", "No"])
@pytest.mark.parametrize("most", [10, 300, 10**4, 10**7])
def test_a_quantity_is_a_number_whatever_its_name(name, most):
    for rng, n in draws():
        x = rng.randint(most, size=n)
        assert part_of(x, np.sqrt(x) + rng.normal(size=n), name) == "numbers"


def test_new_orders_are_ordinary_rows_and_a_drift_along_them_is_time():
    rows = noisy_line(np.random.RandomState(0), 600).assign(Auftrag=np.arange(70_001, 70_601))
    model = quick(rows[:200])
    assert not model.predict_range(rows[200:], remarks=True)["remark"].str.contains("Auf").any()
    rows["y"] += np.arange(600) / 4
    model = quick(rows[:500])
    assert "later" in model.fits and scored(model, rows[500:])[0] < 12


@pytest.mark.parametrize("steps", [[0, 1], [1, 40, 900]])
def test_a_number_that_rises_down_the_file_is_used_only_if_it_matters(steps):
    for rng, n in draws([200], seeds=3):
        rows = noisy_line(rng, n).assign(order=rng.choice(steps, n).cumsum())
        assert "order" not in quick(rows.sample(frac=1, random_state=0)).columns
        rows["y"] += 20 * rows["order"] / rows["order"].max()
        assert "order" in quick(rows).columns


def test_a_recurring_number_is_a_label_only_if_its_values_say_so():
    rng = np.random.RandomState(0)
    rows = noisy_line(rng, 400, noise=3).assign(Kunde=100 + np.arange(400) // 10)
    model = quick(rows.assign(y=rows["y"] + rng.normal(0, 20, 140)[rows["Kunde"]]))
    asked = {"a": 20, "b": 20, "Kunde": 9000}
    assert "not trust" not in model.predict_range(asked, remarks=True)["remark"].item()
    assert model.novelty.groups == ["Kunde"]
    assert not quick(rows.assign(y=rows["y"] + rows["Kunde"] + rng.rand(400))).novelty.groups


@pytest.mark.parametrize("again", [[1.0], [1.0, 1.0, 1.0], [0.3], [0.05]])
def test_copies_of_a_record_get_one_number(again):
    for rng, n in draws():
        rows = noisy_line(rng, n).round(2)
        rows = pd.concat([rows, *(rows.sample(frac=share, random_state=rng) for share in again)])
        assert record_codes(rows[["a", "b"]], rows["y"].to_numpy()).max() + 1 == n


@pytest.mark.parametrize("table", ["counts", "price list"])
def test_rows_that_match_by_chance_are_no_copies(table):
    for rng, n in draws([300, 2000]):
        item = rng.randint(4 if table == "counts" else 40, size=n)
        y = rng.poisson(2 + item) if table == "counts" else 3 * item
        assert record_codes(pd.DataFrame({"item": item}), y).max() + 1 == n


def test_a_few_chance_matches_beside_a_running_number_are_seldom_taken_for_copies():
    mistaken = 0
    for rng, n in draws([120], seeds=100):
        rows = pd.DataFrame({"size": np.arange(n), "zone": rng.choice(list("abc"), n)})
        mistaken += record_codes(rows, rng.randint(450, size=n)).max() + 1 < n
    assert mistaken <= 1


def test_a_group_that_no_feature_reads_is_not_saved(tmp_path):
    rows = noisy_line(np.random.RandomState(0), 60).assign(who=[f"secret{i}" for i in range(60)])
    quick(rows, groups="who").save(tmp_path / "a.model")
    with zipfile.ZipFile(tmp_path / "a.model") as archive:
        assert b"secret" not in b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize("recipe", ["fit_table", "fit_model"])
def test_a_file_appended_to_itself_claims_what_it_scores(recipe):
    rows = noisy_line(np.random.RandomState(0), 1200).assign(name=lambda d: "n" + d.index.map(str))
    twice = pd.concat([rows[:200], rows[:200]], ignore_index=True)
    if recipe == "fit_table":
        model = h.fit_table(twice, "y")
    else:
        model = h.fit_model(twice, "y", [h.Number("a"), h.Number("b"), h.Category("name")])
    error, coverage = scored(model, rows[200:])
    assert error < 11 and model.fit.rmse == pytest.approx(error, rel=0.15) and coverage > 0.85


def test_copies_stay_together_in_a_split_and_a_comparison():
    rows = noisy_line(np.random.RandomState(0), 80)
    rows = pd.concat([rows] * 3, ignore_index=True).assign(number=range(240))
    train, test = h.split_table(rows, "y")
    assert len(test) == 48 and not set(train["y"]) & set(test["y"])
    assert h.compare(rows, "y", skip="bumps")["RMSE"].min() > 8.5


def monthly(rng, n):
    months = pd.period_range("2021-01", periods=n, freq="M").to_timestamp()
    return pd.Series(months), 1000 + 20 * np.arange(n) + rng.normal(0, 10, n)


PERIODS = {
    "202101": lambda d: {"period": (100 * d.year + d.month).astype(int)},
    "year and month": lambda d: {"year": d.year, "month": d.month},
    "other names": lambda d: {"vuosi": d.year, "kk": d.month},
    "month in words": lambda d: {"Jahr": d.year, "M": d.strftime("%b")},
}


@pytest.mark.parametrize("written", PERIODS)
def test_a_monthly_trend_runs_on_however_the_months_are_written(written):
    dates, y = monthly(np.random.RandomState(0), 48)
    rows = pd.DataFrame(PERIODS[written](dates.dt)).assign(y=y)
    model = h.fit_table(rows[:42], "y")
    assert scored(model, rows[42:])[0] < 20 and 7 < model.fits["later"].rmse < 20


def test_a_year_and_a_month_are_split_compared_and_saved_as_one_time(tmp_path):
    dates, y = monthly(np.random.RandomState(1), 42)
    rows = pd.DataFrame(PERIODS["year and month"](dates.dt)).assign(y=y)
    train, test = h.split_table(rows, "y", time="year")
    assert list(test.index) == list(range(34, 42))
    assert h.compare(rows, "y", time="year").loc["fit_table", "RMSE"] < 20
    model = quick(train, time="year")
    model.save(tmp_path / "sales.model")
    assert (h.load_model(tmp_path / "sales.model").predict(test) == model.predict(test)).all()


def test_the_months_of_a_year_are_no_groups():
    dates, y = monthly(np.random.RandomState(0), 48)
    rows = pd.DataFrame(PERIODS["month in words"](dates.dt))
    assert not quick(rows.assign(y=y + 100 * np.sin(dates.dt.month / 2))).novelty.groups


def test_a_trend_over_five_financial_years_runs_on():
    rng, year = np.random.RandomState(0), np.repeat(np.arange(6), 40)
    rows = noisy_line(rng, 240).assign(year=[f"{2019 + i}/{20 + i}" for i in year])
    rows["y"] += 100 * year
    error, coverage = scored(model := quick(rows[:200]), rows[200:])
    assert error < 13 and coverage > 0.8 and model.fits["later"].rmse < 14


def yearly(rng, years, n=80):
    rows = noisy_line(rng, n * len(years), noise=2).assign(year=np.repeat(years, n))
    return rows.assign(y=rows["y"] + 8 * (rows["year"] - 2015))


@pytest.mark.parametrize("years", [range(2015, 2021), [*range(2015, 2020), 2022]])
def test_the_later_error_is_measured_no_further_ahead_than_a_fit_follows_a_trend(years):
    for rng, _ in draws([0], seeds=3):
        assert quick(yearly(rng, years)).fits["later"].rmse == pytest.approx(2, rel=0.25)


def test_next_year_is_no_familiar_row_after_three_years():
    assert "later" in quick(yearly(np.random.RandomState(0), range(2015, 2018))).fits


def test_next_years_range_allows_for_good_and_bad_years():
    covered = []
    for rng, _ in draws([0], seeds=20):
        rows = yearly(rng, range(2015, 2020), n=30)
        rows["y"] += rng.normal(0, 4, 5)[rows["year"] - 2015]
        covered.append(scored(quick(rows[:120]), rows[120:])[1])
    assert 0.82 < np.mean(covered) < 0.98


def test_a_new_shop_shares_the_good_and_bad_years():
    margins = []
    for rng, _ in draws([0], seeds=6):
        rows = noisy_line(rng, 300, noise=1).assign(year=rng.randint(2015, 2019, 300))
        rows["y"] += rng.normal(0, 3, 4)[rows["year"] - 2015]
        fits = quick(rows.assign(shop=rng.randint(40, size=300)), groups="shop", time="year").fits
        margins.append(fits["new group, later"].margin / fits["later"].margin)
    assert np.median(margins) > 0.9


@pytest.mark.parametrize("name", ["month", 0])
def test_a_slip_is_pointed_out_among_two_years_of_months_under_any_name(name):
    dates, y = monthly(np.random.RandomState(0), 24)
    assert "far from all" not in str(quick(pd.DataFrame({name: dates, "y": y})))
    dates[5] = pd.Timestamp("2002-06-01")
    assert "far from all the others in 1 row" in str(quick(pd.DataFrame({name: dates, "y": y})))


def test_a_mistyped_date_is_pointed_out_and_a_thin_start_is_not():
    for rng, n in draws([40, 300], seeds=3):
        days = pd.to_timedelta(1000 - rng.exponential(150, n).round(), "D")
        rows = noisy_line(rng, n).assign(date=pd.Timestamp("2020") + days)
        assert "far from all the others" not in str(quick(rows))
        rows.loc[3, "date"] += pd.DateOffset(years=10)
        assert "'date' lies far from all the others in 1 row" in str(quick(rows))


def test_three_days_of_typing_in_do_not_displace_the_year():
    rows = yearly(np.random.RandomState(0), range(2015, 2021), n=20)
    rows["entered"] = pd.Timestamp("2024-01-02") + pd.to_timedelta(rows.index % 3, "D")
    assert quick(rows).novelty.time == "year"


def test_yearly_waves_are_judged_from_one_wave_to_the_next():
    for rng, _ in draws([0], seeds=3):
        wave = np.repeat(range(3), [130, 100, 90])
        rows = noisy_line(rng, len(wave), noise=1)
        days = pd.to_timedelta(365 * wave + rng.randint(30, size=len(wave)), "D")
        rows = rows.assign(date=pd.Timestamp("2020") + days, y=rows["y"] + np.take([0, 6, 2], wave))
        assert quick(rows, time="date").fits["later"].rmse > 2.5


def test_a_trend_that_takes_off_late_runs_on():
    for rng, n in draws([300]):
        rows = noisy_line(rng, n, noise=1).assign(day=rng.randint(1000, size=n))
        rows["y"] += np.maximum(rows["day"] - 800, 0) / 20
        assert "stops at its latest" not in str(quick(rows))


def test_a_trend_is_held_if_it_has_levelled_off_and_not_by_chance():
    for rng, _ in draws([0]):
        rows = yearly(rng, range(2015, 2020))
        days = pd.to_timedelta(rng.randint(14, size=len(rows)), "D")  # A fortnight of each year.
        rows["date"] = pd.to_datetime(rows.pop("year").astype(str)) + days
        assert scored(quick(rows[:320]), rows[320:])[0] < 3
        rows = noisy_line(rng, 400, noise=2).assign(day=np.arange(400))
        rows["y"] += np.minimum(rows["day"], 230) / 4
        assert "stops at its latest" in str(quick(rows[:300]))


def test_other_numbers_from_1_to_12_are_no_months():
    for rng, n in draws():
        rows = pd.DataFrame({"year": rng.randint(2015, 2020, n), "rooms": rng.randint(1, 13, n)})
        rows["warranty_months"] = rng.choice([3, 6, 9, 12], n)
        assert month_beside(rows, "year") is None
        assert month_beside(rows.rename(columns={"rooms": "MoSold"}), "year") == "MoSold"
    shops = pd.DataFrame({"year": np.repeat([2020, 2021], 12), "shop": [*range(1, 13)] * 2})
    assert month_beside(shops, "year") is None


def test_stray_words_are_read_alike_in_every_fold():
    rng = np.random.RandomState(0)
    rows = noisy_line(rng, 200, noise=1)
    words = rng.choice(["tbc", "ask seller", "not stated", "see notes"], 200)
    stray = rng.permutation(200) < 25
    written = h.compare(rows.assign(a=np.where(stray, words, rows["a"])), "y", skip="bumps")
    blank = h.compare(rows.assign(a=rows["a"].mask(stray)), "y", skip="bumps")
    assert written["RMSE"].to_dict() == pytest.approx(blank["RMSE"].to_dict())
