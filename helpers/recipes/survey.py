"""Look over an unknown table, as lesson 02 does, and decide what each column is."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from helpers.method.features.categories import labels
from helpers.method.features.numeric import numbers
from helpers.method.inputs import Array, require_columns
from helpers.method.notes import count
from helpers.tables.values import tidy_column, to_dates

# Headers such as "No", "Unnamed: 0", "customer id" and "customerID".
ID_NAME = re.compile(
    r"(?i:^(no\.?|nr\.?|#|idx|index|row.?(no|number)?|(unnamed|column)[\W_]*\d*)?$"
    r"|(^|[\W_])(id|key|serial)$|^id[\W_])|[a-z]I[dD]$"
)


@dataclass
class Survey:
    """The usable columns by kind, and a sentence for each decision."""

    numbers: list[str] = field(default_factory=list)
    long_tailed: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)


@dataclass
class DateParts:
    """A step that turns a date into a running count of days, and its places in the calendar."""

    column: str
    PARTS = ("month", "day_of_week", "hour")

    def __call__(self, rows: pd.DataFrame) -> pd.DataFrame:
        require_columns(rows, [self.column])
        try:
            dates = to_dates(rows[self.column]).dt.tz_localize(None)
        except ValueError:
            raise ValueError(
                f"A date in {self.column!r} could have the day or the month first. "
                "Write it with the year first, as in 2024-01-31."
            ) from None
        rows = rows.copy(deep=False)
        rows[f"{self.column} (days)"] = (dates - pd.Timestamp(0)) / pd.Timedelta(days=1)
        for part in self.PARTS:
            rows[f"{self.column} ({part})"] = getattr(dates.dt, part)
        return rows


def listing(names: Collection[str]) -> str:
    """Quote the first few names."""
    more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
    return ", ".join(map(repr, list(names)[:8])) + more


def _correlation(a: Array, b: Array) -> float:
    return abs(np.corrcoef(a, b)[0, 1]) if np.ptp(a) > 0 and np.ptp(b) > 0 else 0.0


def _copies_target(x: Array, y: Array) -> bool:
    """Tell whether x is the target again, perhaps rounded, logged or in other units."""
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    varied = y != pd.Series(y).mode()[0]  # Two columns that are mostly zero are not copies.
    if len(x) < 10 or not varied.any():
        return False
    forms = [y, np.log1p(y), np.log(y + 1e-300)] if y.min() >= 0 else [y]
    ranks = [pd.Series(values).rank().to_numpy() for values in (x, y)]
    alike = max(_correlation(x, form) for form in forms) > 0.9999 and _correlation(*ranks) > 0.999
    return alike or np.mean(np.isclose(x, y, atol=0)[varied]) > 0.95


def _is_id(name: str, x: Array, y: Array) -> bool:
    """Tell whether a numeric column only labels the rows."""
    known = ~np.isnan(x)
    distinct = np.unique(x[known])
    if len(distinct) < 0.9 * len(x):
        return False
    if ID_NAME.search(str(name)) and np.all(distinct % 1 == 0):
        return True
    # A column that counts up could also be a day or a dose, so see if the target varies along it.
    counts_up = np.ptp(distinct) < 2 * len(x) * np.diff(distinct).min()
    stretches = np.array_split(y[known][np.argsort(x[known])] - y[known].mean(), 5)
    return counts_up and sum(len(part) * part.mean() ** 2 for part in stretches) < 12 * y.var()


def _require_one_reading(name: str, text: pd.Series, values: pd.Series) -> None:
    """Refuse text such as "1,250" that means one number in its column and another in a new row."""
    unclear = (
        text.astype(str).str.contains(r"\d[.,]\d{3}(?!\d)").to_numpy() & values.notna().to_numpy()
    )
    for cell, value in zip(text[unclear][:20], values[unclear][:20], strict=True):
        if numbers(pd.Series([cell]))[0] != value:
            raise ValueError(
                f"{name!r} holds numbers as text, and {cell!r} could be read in two ways. "
                "Read the file with read_table, so that the column holds numbers."
            )


def survey(rows: pd.DataFrame, y: Array, keep: Collection[str]) -> Survey:
    """Sort the columns into kinds, and leave out those that cannot help or would cheat."""
    found, gaps = Survey(), []
    for name in rows.columns:
        try:
            column, remarks = tidy_column(rows[name])
        except ValueError as error:
            raise ValueError(f"{error} Do so when reading the file with read_table.") from None
        found.choices += remarks
        numeric = column.dtype.kind in "iuf"
        if numeric and remarks:
            _require_one_reading(name, rows[name], column)
        values = pd.Series(numbers(column) if numeric else labels(column))
        distinct, reason = values.nunique(dropna=False), ""
        if distinct < 2:
            reason = "it is the same in every row"
        elif column.dtype.kind == "M":
            kind = found.dates
        elif numeric:
            kind, optional = found.numbers, name not in keep and rows.shape[1] > 1
            if optional and _is_id(name, values.to_numpy(), y):
                reason = "it looks like an id or a row number"
            elif optional and _copies_target(values.to_numpy(), y):
                reason = "it copies the target, which would be a leak (lesson 12)"
        elif distinct > 10 and values.str.contains(r"[^\W_][\W_]+[^\W_]").mean() > 0.3:
            kind = found.texts
        else:
            kind = found.categories
            if distinct > 0.95 * len(rows) and name not in keep:
                reason = "it looks like an id: nearly every row has its own value"
        if reason:
            found.choices.append(f"Left out {name!r}: {reason}.")
            continue
        kind.append(name)
        if numeric and distinct > 10 and values.min() >= 0 and values.skew() > 1:
            found.long_tailed.append(name)
        if column.isna().any():
            gaps.append(name)
    if gaps:
        found.choices.append(
            f"Gaps in {listing(gaps)}: numbers get the training median (lesson 07) and a "
            "column that marks the gap. A missing category is a level of its own."
        )
    if repeats := int(rows.astype(str).assign(**{"(target)": y}).duplicated().sum()):
        found.choices.append(
            f"Kept {count(repeats, 'exact repeat')} of other rows, flattering scores (lesson 12)."
        )
    return found
