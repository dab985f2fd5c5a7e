"""Periods are time however they are written, and codes that look like them are not."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anytable.reading.reading import read_table
from anytable.reading.schema import Schema

FORMS = {
    "MS": "%Y%m|%Y-%m|%YM%m|%Y_%m|%Y.%m|%Y-{m}|%Y年{m}月|%Y%m%d|%Y %b|%b%Y",
    "D": "%Y%m%d",
    "B": "%Y%m%d",
    "5h": "%Y%m%d%H|%Y%m%d%H%M",
    "QS": "%YQ{q}|%Y-Q{q}|Q{q} %Y|Q{q}-%y|{q}Q%y|T{q} %Y|{q}. Quartal %Y|FY%y Q{q}",
    "3MS": "%Y{q}|%Y.{q}|%Y%m",
    "2QS": "%YH{h}|H{h} %Y|%Y-S{h}",
    "W-MON": "%G-W%V|%GW%V|%G-W%V-1|KW %V/%G|Week %V %G|%G%V|%G-%V|%V/%G",
    "YS": "%Y/{n:02}|%Y-{n:02}|%Y–{N}|FY%Y|FY%y|FY %Y/{n:02}",
}
SPELLINGS = [(step, form) for step, forms in FORMS.items() for form in forms.split("|")]


def spelled(step, form, start="2009-01-01"):
    times = pd.date_range(
        start, periods=6 if step == "YS" else 12 if "Q" in step else 60, freq=step
    )
    parts = [
        {"m": t.month, "q": t.quarter, "h": t.month // 7 + 1, "n": (t.year + 1) % 100}
        for t in times
    ]
    texts = [t.strftime(form.format(**p, N=t.year + 1)) for t, p in zip(times, parts, strict=True)]
    return times.tolist(), texts


def save(path, cells, name="x"):
    pd.DataFrame({name: cells, "n": 1.5}).to_csv(path / "a.csv", index=False)
    return path / "a.csv"


@pytest.mark.parametrize(("step", "form"), SPELLINGS)
def test_a_period_is_time_in_a_file_a_frame_and_a_later_row(tmp_path, step, form):
    times, texts = spelled(step, form)
    path = save(tmp_path, texts)
    assert read_table(path)["x"].tolist() == times
    for rows in read_table(path), pd.read_csv(path), pd.DataFrame({"x": texts}):
        schema = Schema.from_data(Schema.learn(rows).select(["x"]).to_data())
        assert schema.apply(rows)[0]["x"].tolist() == times
        for later in (
            {"x": texts[2]},
            pd.read_csv(path)[2:3],
            read_table(save(tmp_path, texts))[2:3],
        ):
            assert schema.apply(later)[0]["x"].tolist() == [times[2]]


@given(st.integers(1950, 2025), st.integers(0, 11), st.integers(12, 60), st.integers(1, 3))
def test_any_run_of_months_is_time(year, month, length, step):
    months = pd.period_range(f"{year}-{month + 1}", periods=length * step, freq="M")[::step]
    rows = pd.DataFrame({"x": months.strftime("%Y%m").astype(int).repeat(2)})
    for table in rows, rows.assign(x=months.repeat(2)):
        assert Schema.learn(table).apply(table)[0]["x"][::2].tolist() == list(months.start_time)


@given(st.sampled_from([1, 100, 10_000]), st.integers(0, 2**32 - 1), st.integers(20, 300))
def test_running_numbers_prices_and_nested_codes_are_not_time(scale, seed, size):
    rng = np.random.default_rng(seed)
    start, groups = 2001 * scale + rng.integers(scale), rng.integers(2001, 2009, size)
    for codes in (
        start + np.arange(size + 40),
        rng.integers(1990 * scale, 2025 * scale, size),
        100 * groups + rng.integers(1, rng.integers(3, 10), size),
        10_000 * groups + 100 * rng.integers(1, 5, size) + rng.integers(1, 25, size),
        np.round(rng.uniform(1990, 2020, size), 2),
    ):
        assert Schema.learn(pd.DataFrame({"x": codes})).columns["x"].kind == "number"


@given(st.integers(0, 2**32 - 1), st.integers(8, 16))
def test_scattered_postcodes_are_not_time_but_scattered_days_are(seed, size):
    rng = np.random.default_rng(seed)
    for scale, last in (10, 4), (100, 11):
        codes = scale * rng.integers(2000, 2014, size) + rng.integers(1, last + 1, size)
        assert Schema.learn(pd.DataFrame({"x": codes})).columns["x"].kind == "number"
    days = rng.choice(pd.date_range("2020", "2024").strftime("%Y%m%d").astype(int), 10 * size)
    assert Schema.learn(pd.DataFrame({"x": days})).columns["x"].kind == "date"


@pytest.mark.parametrize(
    "cells",
    [
        ["Q3 2019", "Q5 2020", "Q7 2018", "Q2 2021"],
        ["2024-T3", "6061-T6", "7075-T6"],
        ["36/37", "38/39", "40/41"],
        ["10-11", "11-12", "12-13"],
        ["Q1", "Q2", "Q3"],
        ["2010-2015", "2016-2020"],
        ["S1-12", "S2-14"],
        ["P2019", "P2020"],
        ["M3 2019", "M5 2020", "M4 2018", "M2 2020"],
        ["Year 10", "Year 11"],
        [*range(201301, 201311)],
        [*range(2001, 2020)],
        [*range(202401, 202454)],
        [*range(20210101, 20210133)],
        [20001, 20002, 20003, 20004, 20011, 20012, 20024, 20032],
        [19801, 19802, 19803, 19804, 19901, 19902, 19904],
        [201001, 201009, 201010, 201012, 201301, 201303, 201304, 201305, 201307, 201310],
        [20141, 20143, 20144, 20147, 20148, 20151, 20152, 20155],
    ],
)
def test_look_alikes_stay_as_they_are(cells):
    for name in "x", "year", "model":
        if (name, cells[0]) not in [("year", "36/37"), ("year", "10-11")]:
            assert Schema.learn({name: cells}).columns[name].kind != "date"


@pytest.mark.parametrize(
    ("name", "cells", "first"),
    [
        ("Monat", [202103, 202104], "2021-03-01"),
        ("YearWeek", [202103, 202104], "2021-01-18"),
        ("period", [202103, "tbc", 202104], "2021-03-01"),
        ("season", ["19/20", "20/21"], "2019-01-01"),
    ],
)
def test_a_name_settles_too_few_values(name, cells, first):
    assert Schema.learn({name: cells}).apply({name: cells})[0][name][0] == pd.Timestamp(first)


@pytest.mark.parametrize(("kind", "form"), [("number", "%Y%m"), ("text", "%YQ{q}")])
def test_a_model_that_took_periods_for_codes_still_gets_them(tmp_path, kind, form):
    path = save(tmp_path, spelled("QS", form)[1])
    schema = Schema.from_data([{"name": "x", "kind": kind}])
    expected = schema.apply(schema.read(path))[0]
    assert expected["x"][0] in (200901, "2009q1")
    pd.testing.assert_frame_equal(schema.apply(read_table(path))[0], expected)


def test_a_schema_of_version_1_reads_2011_12_as_december(tmp_path):
    for rows in {"x": "2011/12"}, read_table(save(tmp_path, ["2011/12"])):
        typed = Schema.from_data([{"name": "x", "kind": "date"}]).apply(rows)[0]
        assert typed["x"][0] == pd.Timestamp("2011-12-01")
