"""Cells as people type them become the right numbers, dates and text."""

from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.tables.values import tidy_column, to_dates, to_numbers

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
nan = np.nan


def tidy(*cells, name="x", **options):
    column, remarks = tidy_column(pd.Series(cells, name=name, dtype=object), **options)
    return column, " ".join(remarks)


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
        (True, 1),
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
    result = to_numbers(pd.Series([cell], index=[7], dtype=object))
    pd.testing.assert_series_equal(result, pd.Series([value], index=[7], dtype="float64"))


def test_numbers_as_text_with_mixed_units_pointed_out():
    column, remarks = tidy("130", "?", "1248 CC", "$12,500", "(1,200)")
    np.testing.assert_array_equal(column, [130, nan, 1248, 12500, -1200])
    assert "mixes units" in remarks and "1 cell taken as missing, such as '?'" in remarks


def test_mixed_units_are_not_merged():
    column, remarks = tidy("512 GB", "1 TB", "256 GB", "2 TB")
    assert column.tolist() == ["512 GB", "1 TB", "256 GB", "2 TB"]
    assert "gb in 2 cells, tb in 2 cells" in remarks


def test_a_rare_other_unit_is_left_missing():
    column, remarks = tidy(*[f"{i} kmpl" for i in range(10, 30)], "17 km/kg")
    np.testing.assert_array_equal(column, [*range(10, 30), nan])
    assert "mixes units" in remarks and "'17 km/kg'" in remarks


def test_spellings_of_one_unit_are_not_mixed():
    column, remarks = tidy("1 year", "2 Years", "3years")
    assert column.tolist() == [1, 2, 3] and "mixes" not in remarks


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
        ["4K", "8K"],
        ["0", "1", "2", "3+", "3+"],
        ["18-25", "26-35"],
        ["1.2.10", "1.3.11"],
        ["2018-19", "2019-20", "2011-12"],
        ["May", "June"],
        ["EU", "NA", "AS"],
        ["+", "-"],
        ["12:30", "13:45"],
    ],
)
def test_text_stays_text(cells):
    column, remarks = tidy(*cells)
    assert column.dtype == "str" and column.tolist() == cells and not remarks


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
    assert tidy("12.500 €", "8.900 €", decimal=",")[0].tolist() == [12500, 8900]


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
    assert to_dates(pd.Series([cell])).tolist() == [pd.Timestamp("2014-10-13")]


def test_what_is_not_a_date_is_missing():
    assert to_dates(pd.Series(["soon", "5", "today", "31/02/2024", None])).isna().all()


def test_day_or_month_first():
    with pytest.raises(ValueError, match=r"'x', '01/02/2024'.*dayfirst="):
        tidy("01/02/2024", "03/04/2024")
    assert tidy("01/02/2024", dayfirst=True)[0][0].month == 2
    assert tidy("01/02/2024", dayfirst=False)[0][0].month == 1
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


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([1.5, nan]),
        pd.Series([True]),
        pd.Series(["1", "2"], dtype="category"),
        pd.Series(pd.to_datetime(["2024-01-01"])),
    ],
)
def test_typed_columns_are_unchanged(column):
    result, remarks = tidy_column(column)
    assert result is column and remarks == []


def test_mixed_objects():
    np.testing.assert_array_equal(
        tidy(1, "2", None, nan, pd.NA, 2.5)[0], [1, 2, nan, nan, nan, 2.5]
    )
    assert tidy(320.0, " X5 ", [1], True, "M3")[0].tolist() == ["320", "X5", "[1]", "True", "M3"]
    assert tidy(1.234, "2,5")[0].tolist() == [1.234, 2.5]


@quick
@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1),
    st.sampled_from(["en_US", "en_IN", "de_DE", "fr_FR", "sv_SE"]),
    st.sampled_from(["{}", "${}", "{} €", "{} kg"]),
)
def test_local_number_formats_round_trip(cents, locale, dress):
    pattern = "#,##,##0.00" if locale == "en_IN" else "#,##0.00"
    cells = [dress.format(format_decimal(Decimal(c) / 100, pattern, locale)) for c in cents]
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
    tidied, _ = tidy_column(column, decimal=".", dayfirst=True)
    for result in tidied, to_numbers(column), to_dates(column, dayfirst=True):
        assert result.index.equals(column.index) and result.dtype != object
    pd.testing.assert_series_equal(column, before)
