"""Cells as people type them become the right numbers, dates and text."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anytable.reading.cells import Cells, Hints
from anytable.reading.columns import learn_column
from anytable.reading.schema import Schema

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
nan = np.nan


def tidy(*cells, name="x", asked=()):
    """Learn how to read the cells, and return their values and all that is said about them."""
    cells = Cells(name, pd.Series(cells, dtype=object), Hints(asked=asked))
    column = learn_column(cells)
    values, remarks = column.parse(cells)
    return pd.Series(values[cells.codes]), " ".join([column.mixed, *(r.text for r in remarks)])


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("130", 130),
        ("?", nan),
        ("1248 CC", 1248),
        ("$12,500", 12500),
        ("(1,200)", -1200),
        ("($1,200.50)", -1200.5),
        ("$ (1,200)", -1200),
        ("-$5", -5),
        (" $  -   ", 0),
        ("5-", -5),
        ("−5", -5),
        ("51,000", 51000),
        ("51,000 mi.", 51000),
        ("1.234", 1.234),
        ("0,125", 0.125),
        ("1.234,5 €", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("CHF 1'234.50", 1234.5),
        ("₹12,34,567", 1234567),
        ("85 m²", 85),
        ("12.5%", 0.125),
        ("$1.5M", 1.5e6),
        ("45k", 45000),
        ("5.5 Lakh", 550000),
        ("1.5e-3", 0.0015),
        ("１２", 12),
        (Decimal("1.5"), 1.5),
        ("21.300,-", 21300),
        ("21.300,– €", 21300),
        ("Fr. 21'300.--", 21300),
        ("21 300:-", 21300),
        ("Rs.500/-", 500),
        ("-300,-", -300),
        ("1.1M", 1_100_000),
        ("1.28 Cr", 12_800_000),
        ("1,2 Mio. €", 1_200_000),
        ("3 millones", 3_000_000),
        ("2,5M€", 2_500_000),
        ("20k km", 20_000),
        ("3.5万", 35_000),
        ("€ 1.100,=", 1100),
        *[(f"1,5 {word}", 1_500_000) for word in ["miljoen", "milione", "millón", "milhões"]],
        ("1,200.00 CR", nan),
        *[(cell, nan) for cell in ["119¹", "119²", "¹119", "119*", "119†", "119[1]", "119 (a)"]],
        *[(cell, nan) for cell in ["1½", "2Acres", "85 m", "5%", "2B", "3x4", ">5", "~5", "5+"]],
        (None, nan),
        ("inf", nan),
        ("1e999", nan),
        ("1.2.3", nan),
        ("10-20", nan),
        ("(5", nan),
        ("6-Speed A/T", nan),
        ("2024-01-05", nan),
    ],
)
def test_one_number(cell, value):
    if np.isnan(value):
        np.testing.assert_array_equal(tidy("1", "2", cell)[0], [1, 2, nan])
    else:
        assert tidy(cell)[0].tolist() == [value]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["130", "?", "$12,500", "(1,200)"], [130, nan, 12500, -1200]),
        (["20.5k", "1.1M", "900", "1.2m", "2B"], [20500, 1.1e6, 900, 1.2e6, 2e9]),
        (["8.61 Lakh", "1.28 Cr", "5 L"], [861_000, 12_800_000, 500_000]),
        (["40W", "60W"], [40, 60]),
        (["5K", "2M"], [5000, 2e6]),
        ([f"{n}G" for n in range(100, 900, 50)], range(100, 900, 50)),
        (["1.5 m", "2 m"], [1.5, 2]),
        (["Fr. 950.–", "CHF 1'200.50"], [950, 1200.5]),
        (["k.A.", "n.v.t.", "s/d", "#NV", "5"], [nan, nan, nan, nan, 5]),
        (["0,000 km", "5,000 km", "1,66,000 km"], [0, 5000, 166_000]),
        (["0,000 km", "5,000 km", "12,000 km"], [0, 5000, 12_000]),
        (["12%", "0", "15", "7.5%", "1%"], [0.12, 0, nan, 0.075, 0.01]),
        (["$5", "$6", "7 USD", "8 €"], [5, 6, 7, nan]),
        ([*[f"{i},500" for i in range(1, 41)], "2,5"], [*range(1500, 41_000, 1000), 2.5]),
        ([*map(str, range(980, 1020)), "0950"], [*range(980, 1020), 950]),
    ],
)
def test_a_column_of_numbers(cells, values):
    np.testing.assert_array_equal(tidy(*cells)[0], values)


def test_a_second_unit_is_a_counted_gap():
    column, remarks = tidy("1200", "950", "2Acres", "1500")
    np.testing.assert_array_equal(column, [1200, 950, nan, 1500])
    assert "acre in 1 cell" in remarks and "1 cell could not be read" in remarks


def test_the_unit_in_the_header_is_the_columns():
    assert tidy("1200", "950", "800 sq. ft", name="total_sqft")[0].tolist() == [1200, 950, 800]


SCALES = {"": 1, "k": 10**3, " million": 10**6, " Lakh": 10**5, " Cr": 10**7, " Mio.": 10**6}
UNITS = ["", " kg", " km", " €", " mi.", " m²"]
STRAYS = [*"¹²³⁴*†‡½+?", "[2]", " (est.)", "-20", " - 30", " to 40", "/2", " x 3", "Acres", " lb"]


@settings(quick, max_examples=200)
@given(
    st.lists(st.tuples(st.integers(-(10**8), 10**8), st.sampled_from(list(SCALES))), min_size=3),
    st.sampled_from(UNITS),
    st.lists(st.tuples(st.sampled_from(["", "~", "<", "ca. ", "x"]), st.sampled_from(STRAYS))),
)
def test_a_cell_is_a_number_only_if_all_of_it_is_accounted_for(amounts, unit, strays):
    whole = [f"{cents / 100:,.2f}{word}{unit}" for cents, word in amounts]
    odd = [f"{before}119{after}" for before, after in strays]
    column, remarks = tidy(*whole, *odd)
    if column.dtype.kind != "f":
        assert len(odd) > 1 and column.tolist() == whole + odd
    elif odd.count("119Acres") + odd.count("119 lb") <= len(whole):
        expected = [cents * SCALES[word] / 100 for cents, word in amounts] + [nan] * len(odd)
        np.testing.assert_array_equal(column, expected)
        assert not odd or f"{len(odd)} cell" in remarks


@pytest.mark.parametrize(
    ("cells", "hours"),
    [
        (["26h 5m", "19h", "45m"], [26 + 5 / 60, 19, 0.75]),
        (["26:05:00", "0:30:00"], [26 + 5 / 60, 0.5]),
        (["1 days 02:05:00", "1 day, 2:30:00"], [26 + 5 / 60, 26.5]),
        ([timedelta(hours=26), time(3, 30), pd.Timedelta(hours=-1)], [26, 3.5, -1]),
        (["2 Std. 30 Min.", "2h30", "PT2H30M", "2 hours and 30 minutes"], [2.5] * 4),
        (["45 min", "2 h"], [0.75, 2]),
        (["12:30", "13:45"], [12.5, 13.75]),
        (["12:30 AM", "1:45 p.m."], [0.5, 13.75]),
        (["54:00", "1:06:00"], [0.9, 1.1]),
        (["08:30", "09:15:00"], [8.5, 9.25]),
        (["2 u 30 min", "2 ore e 30 minuti", "2,5 timmar"], [2.5] * 3),
        (["1.500 h", "2 h", "30 min"], [nan, 2, 0.5]),
        (["1:30.0", "0:36.0"], [0.025, 0.01]),
    ],
)
def test_durations_and_times_of_day_are_hours(cells, hours):
    assert tidy(*cells)[0].tolist() == pytest.approx(hours, nan_ok=True)


@pytest.mark.parametrize(
    ("cell", "day"),
    [
        ("13-Oct-70", "1970-10-13"),
        ("13/02/55", "1955-02-13"),
        ("13/02/30", "2030-02-13"),
        ("03.2024", "2024-03"),
        ("15. 1. 2024", "2024-01-15"),
        *[(f"15.01.2024 {t}", "2024-01-15 14:30") for t in ["14.30", "14h30", "14:30 Uhr"]],
        *[(c, "2024-03") for c in ["Mar-24", "Mrz 24", "March 2024", "2024-03", "03/2024"]],
        *[(c, "2024-08-01") for c in ["1er août 2024", "1 de agosto de 2024", "1. Aug. 2024"]],
    ],
)
def test_months_and_short_years(cell, day):
    assert tidy(cell)[0].tolist() == [pd.Timestamp(day)]


@pytest.mark.parametrize("form", ["%b-%y", "%b %y", "%m.%Y", "%d-%m-%y", "{0.day}.{0.month}.%y"])
@pytest.mark.parametrize("months", [14, 360])
def test_a_run_of_months(form, months):
    days = pd.date_range("1996-01-01", periods=months, freq="MS").tolist()
    cells = [day.strftime(form.format(day)) for day in days]
    assert tidy(*cells, name="Datum", asked=["day"])[0].tolist() == days


def test_mixed_units_are_not_merged():
    column, remarks = tidy("512 GB", "1 TB", "256 GB", "2 TB")
    assert column.tolist() == ["512 GB", "1 TB", "256 GB", "2 TB"]
    assert "gb in 2 cells, tb in 2 cells" in remarks


def test_a_rare_other_unit_is_left_missing():
    column, remarks = tidy(*[f"{i} kmpl" for i in range(10, 30)], "17 km/kg")
    np.testing.assert_array_equal(column, [*range(10, 30), nan])
    assert "km/kg in 1 cell" in remarks and "'17 km/kg'" in remarks


def test_spellings_of_one_unit_are_not_mixed():
    column, remarks = tidy("1 year", "2 Years", "3years")
    assert column.tolist() == [1, 2, 3] and not remarks.strip()


def test_an_unfamiliar_unit_is_read_when_the_numbers_vary():
    assert tidy(*[f"{i} reviews" for i in range(20)])[0].tolist() == list(range(20))


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "Stone", "Brick"],
        ["01234", "98178", "10001"],
        ["1234567890123456789", "1234567890123456788"],
        ["6-Speed A/T", "8-Speed A/T"],
        ["3.5 Liter DOHC", "2.0 Liter Turbo"],
        ["1 Series", "3 Series", "5 Series"],
        ["1st", "2nd", "3rd"],
        ["4WD", "2WD"],
        ["Mar 15", "Mar 16", "Mar 17"],
        ["Jan 15", "Feb 20", "Mar 03"],
        ["24-01-15", "24-02-16", "24-03-17"],
        ["500 Cr", "200 Dr", "300 Cr"],
        ["Gen 10", "Gen 11"],
        ["Market 12", "Decade 20"],
        ["0", "1", "2", "3+", "3+"],
        [*"0123" * 50, "5more"],
        ["3G", "4G", "5G"],
        ["34D", "36D", "32H"],
        ["6M", "12M", "2T", "3T", "4T"],
        ["18-25", "26-35"],
        ["1.2.10", "1.3.11"],
        ["2010-15", "2016-20"],
        ["May", "June"],
        ["EU", "NA", "AS"],
        ["+", "-"],
    ],
)
def test_text_stays_text(cells):
    column, remarks = tidy(*cells)
    assert column.tolist() == cells and not remarks.strip()


def test_unreadable_cells_are_counted_with_an_example():
    column, remarks = tidy(*map(str, range(20)), "ask", "ask")
    assert column.isna().sum() == 2 and "2 cells could not be read" in remarks
    assert "'ask'" in remarks


def test_a_column_settles_its_own_decimal_mark():
    assert tidy("1.234", "2,5")[0].tolist() == [1234, 2.5]
    assert tidy("1,234", "2.5")[0].tolist() == [1234, 2.5]
    assert tidy("1.234", "1.234.567")[0].tolist() == [1234, 1234567]


def test_euros_with_a_point_are_not_guessed():
    with pytest.raises(ValueError, match=r"'x', '12.500 €'.*decimal="):
        tidy("12.500 €", "8.900 €")
    assert tidy("12.500 €", "8.900 €", asked=[","])[0].tolist() == [12500, 8900]


@pytest.mark.parametrize(
    "cell",
    [
        "20141013T000000",
        "20141013",
        20141013,
        "41925",
        41925.0,
        "2014-10-13",
        "2014/10/13",
        "2014-10-13T00:00:00Z",
        "13/10/2014",
        "10/13/14",
        "10/13/2014 12:00 AM",
        "13.10.2014",
        "13-Oct-14",
        "October 13th, 2014",
        "Mon, 13 Oct 2014",
        date(2014, 10, 13),
        datetime(2014, 10, 13),
    ],
)
def test_one_date(cell):
    assert tidy(cell, name="date")[0].tolist() == [pd.Timestamp("2014-10-13")]


def test_what_is_not_a_date_is_missing():
    for cell in ["soon", "5", "today", "31/02/2024", "2024-01-05 or so", None]:
        assert tidy("2024-01-01", "2024-01-02", cell)[0].isna().tolist() == [False, False, True]


def test_day_or_month_first():
    with pytest.raises(ValueError, match=r"'x', '01/02/2024'.*dayfirst="):
        tidy("01/02/2024", "03/04/2024")
    assert tidy("01/02/2024", asked=["day"])[0][0].month == 2
    assert tidy("01/02/2024", asked=["month"])[0][0].month == 1
    assert tidy("01/02/2024", "13/02/2024")[0][0].month == 2
    assert tidy("01.02.2024")[0][0].month == 2


@pytest.mark.parametrize("name", ["Date", "SaleDate", "sale_date", "DATE OF BIRTH", "Datum"])
def test_serial_numbers_under_the_name_of_a_date_are_dates(name):
    assert list(tidy("45322", "45323.75", name=name)[0]) == [
        pd.Timestamp("2024-01-31"),
        pd.Timestamp("2024-02-01 18:00"),
    ]


@pytest.mark.parametrize("name", ["price", "sales to date", "YearToDate", "updates", "days"])
def test_five_digits_under_any_other_name_are_numbers(name):
    assert list(tidy("45322", "45323", name=name)[0]) == [45322, 45323]


def test_a_serial_number_among_dates_is_a_date():
    assert tidy("2024-01-29", "2024-01-30", "45322")[0][2] == pd.Timestamp("2024-01-31")


def test_eight_digits_are_dates_only_under_such_a_name():
    assert tidy("20141013", "20150101", name="sale_date")[0][0] == pd.Timestamp("2014-10-13")
    assert tidy("20141013", "20150101", name="id")[0][0] == 20141013


def test_mixed_objects():
    np.testing.assert_array_equal(
        tidy(1, "2", None, nan, pd.NA, 2.5)[0], [1, 2, nan, nan, nan, 2.5]
    )
    assert tidy(320.0, " X5 ", True, "M3")[0].tolist() == ["320", "X5", "True", "M3"]
    assert tidy(1.234, "2,5")[0].tolist() == [1.234, 2.5]


@quick
@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1),
    st.sampled_from([",.", ".,", "\u202f,", "\xa0,", "’."]),
    st.sampled_from(["{}", "${}", "{} €", "{} kg"]),
)
def test_local_number_formats_round_trip(cents, marks, dress):
    cells = [dress.format(f"{c / 100:,.2f}".translate(str.maketrans(",.", marks))) for c in cents]
    assert tidy(*cells)[0].tolist() == [c / 100 for c in cents]


@quick
@given(
    st.lists(st.dates(date(1900, 1, 1), date(2100, 1, 1))),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]),
)
def test_date_formats_round_trip(days, form):
    days = [*days, date(2024, 1, 31)]
    assert tidy(*[day.strftime(form) for day in days])[0].dt.date.tolist() == days


@quick
@given(
    st.lists(
        st.one_of(
            st.none(), st.floats(), st.integers(), st.dates(), st.text(), st.text("019.,-e$% ()/")
        )
    )
)
def test_any_column_keeps_its_rows_and_is_not_changed(cells):
    column = pd.Series(cells, index=range(len(cells), 0, -1), dtype=object)
    before = column.copy()
    for like in [1.5, "a", datetime(2024, 1, 1), timedelta(1)]:
        result, _ = Schema.learn({"x": like}).apply(column.to_frame("x"))
        assert result.index.equals(column.index)
    assert len(tidy(*cells, asked=[".", "day"])[0]) == len(cells)
    pd.testing.assert_series_equal(column, before)
