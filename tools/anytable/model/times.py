"""Put rows in order of time, whether it is a date, a number, or a year beside a month."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from anytable.reading.parsing import MONTH
from anytable.reading.schema import Schema
from helpers.method.features.numeric import Feature, Number, Product, numbers
from helpers.method.inputs import Array, require_columns

CALENDAR = ["month", "weekday", "hour", "week", "day"]
MONTH_NAME = re.compile(  # Only the singular, since a number of months is a duration.
    r"(?i)month(?!s|ly)|mnth|(m[oå]n[ae][td]|maand|miesi[aą]c|месяц|\bmon?|\bmois|\bm[eê]se?)\b"
    r"|(?<![个個ヶか])月(?![数數])"
)
QUARTER_NAME = re.compile(r"(?i)quart|qtr|kwart|kvart|trimest|квартал|\bq\b")


def as_days(column: pd.Series) -> Array:
    """Return typed dates as days since 1970, and numbers as they are."""
    if column.dtype.kind == "M":
        return (column.to_numpy() - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    return numbers(column)


def are_years(values: Array) -> bool:
    """Tell whether some numbers, without gaps, are calendar years."""
    whole = len(values) > 0 and np.all(values % 1 == 0)
    return bool(whole and values.min() >= 1800 and 1950 <= values.max() <= 2100)


def _months(column: pd.Series) -> Array:
    """Return the month, from 1, that each cell names. A quarter stands for its first month."""
    if column.dtype.kind in "iuf":
        values = numbers(column)
    else:
        values = numbers(column.map(_month_or_quarter, na_action="ignore"))
    is_quarter = column.dtype.kind in "iuf" and QUARTER_NAME.search(_in_words(column.name))
    return 3 * values - 2 if is_quarter else values


def _month_or_quarter(cell: object) -> float:
    text = str(cell).strip(" .").casefold()
    if re.fullmatch(r"[qtk] ?[1-4]", text):  # For quarter, trimestre or kvartal.
        return 3 * int(text[-1]) - 2
    return float(text) if text.isdecimal() else MONTH.get(text, np.nan)


def _in_words(name: object) -> str:
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", str(name))


def month_beside(rows: pd.DataFrame, year: str | None) -> str | None:
    """Return the column of months or quarters that goes with a column of years, if there is one.

    Numbers from 1 to 12, or T1 to T4, could be anything. They tell the time if they count evenly
    through the years and start or stop in mid-year, or else if the column's name says so.
    """
    if year is None or rows[year].dtype.kind not in "iuf":
        return None
    years = numbers(rows[year])
    if not are_years(years[~np.isnan(years)]):
        return None
    for name, column in rows.items():
        if column.dtype.kind in "bmM" or not 4 <= column.nunique() <= 36:
            continue
        months = _months(column)
        if not np.isin(months[column.notna()], range(1, 13)).all():
            continue
        in_words = re.match(r"(?i)[^\W\d]{2}|q", str(column.dropna().iloc[0]))
        named = MONTH_NAME.search(_in_words(name)) or QUARTER_NAME.search(_in_words(name))
        if in_words or named or _count_on(12 * years + months - 1):
            return name
    return None


def _count_on(months: Array) -> bool:
    """Tell whether months or quarters are spread more evenly than chance, over part years."""
    months = months[~np.isnan(months)].astype(int)
    a_year = len(np.unique(months % 12))
    if a_year not in (4, 12):
        return False
    sizes = np.bincount((months - months.min()) * a_year // 12)
    return bool(len(sizes) % a_year > 0 and sizes.var() < sizes.mean() / 2)


def calendar_dates(rows: pd.DataFrame, year: str, month: str) -> pd.Series:
    """Return the first day of each row's month. A row with no month is put in July."""
    require_columns(rows, [year, month])
    since_1970 = 12 * (numbers(rows[year]) - 1970) + np.nan_to_num(_months(rows[month]) - 1, nan=6)
    months = np.clip(since_1970, -1e5, 1e5).astype("datetime64[M]")
    return pd.Series(months.astype("datetime64[us]"), rows.index)


def times(rows: pd.DataFrame, time: str, month: str | None = None) -> Array:
    """Return a number for each row that puts it in order of time, with NaN for a gap."""
    require_columns(rows, [time])
    if month is not None:
        return as_days(calendar_dates(rows, time, month))
    column = rows[time]
    if column.dtype != float and not pd.api.types.is_datetime64_dtype(column):
        schema = Schema.learn(rows[[time]])
        if schema.columns[time].kind == "text":
            raise ValueError(
                f"time must name a column of dates or numbers, but {time!r} holds text such as "
                f"{column.dropna().head(1).tolist()}. Write dates as in 2024-01-31."
            )
        column = schema.apply(rows[[time]])[0][time]
    return as_days(column)


def follow_further(features: Iterable[Feature], clock: str | None) -> None:
    """Let a fold's trend in time run on for the whole of its training range, and not just half.

    A fold learns from as little as half of the time. Otherwise it would be held back at a distance
    that the final model follows, and would be charged with misses which that model never makes.
    """
    for feature in features:
        if isinstance(feature, Product):
            follow_further(feature.parts, clock)
        elif isinstance(feature, Number) and feature.columns[0] == clock:
            low, high = feature.limits
            feature.limits = low, high + (high - low) / 4


@dataclass
class DateParts:
    """A step that turns a date into a running count of days, and its places in the calendar.

    Attributes:
        month: If ``column`` holds only the year, the column that holds the month.
    """

    column: str
    month: str | None = None

    def __call__(self, rows: pd.DataFrame) -> pd.DataFrame:
        require_columns(rows, [self.column])
        dates = rows[self.column]
        if self.month is not None:
            dates = calendar_dates(rows, self.column, self.month)
        calendar, days = pd.DatetimeIndex(dates), as_days(dates)
        week = (calendar.day_of_year - 1) // 7
        parts = [days, calendar.month, calendar.day_of_week, calendar.hour, week, np.floor(days)]
        added = pd.DataFrame(np.array(parts, dtype=float).T, rows.index)
        added.columns = [f"{self.column} ({name})" for name in ["days", *CALENDAR]]
        return pd.concat([rows.drop(columns=added.columns, errors="ignore"), added], axis=1)
