"""Look over a typed table, as lesson 02 does, and decide what part each column can play."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from anytable.model.remarks import listing
from helpers.method.inputs import Array
from helpers.method.notes import count

# Headers such as "No", "Unnamed: 0", "customer id" and "customerID".
ID_NAME = re.compile(
    r"(?i:^(no\.?|nr\.?|#|idx|index|row.?(no|number)?|(unnamed|column)[\W_]*\d*)?$"
    r"|(^|[\W_])(id|key|serial)$|^id[\W_])|[a-z]I[dD]$"
)
CLOCK_NAME = re.compile(r"(?i)(year|quarter|month|week|day|period|t)([\W_]?(no|number|index))?")


@dataclass
class Survey:
    """The usable columns by kind, and a sentence for each decision."""

    numbers: list[str] = field(default_factory=list)
    long_tailed: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    clocks: list[str] = field(default_factory=list)  # Numbers that plainly tell the time.
    groups: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)


def _rounding(values: Array) -> float:
    """Return the most by which these values can have been moved when they were rounded."""
    for places in range(-3, 7):
        if np.allclose(values, values.round(places), rtol=1e-13, atol=0):
            return 0.5 * 10.0**-places
    return 1e-6 * values.std()


def _copies_target(x: Array, y: Array) -> bool:
    """Tell whether x is a multiple of the target or of its log, perhaps rounded.

    A column that needs a constant added is no copy: a bill is a fee plus a rate times the usage.
    """
    x, y = x[~np.isnan(x)], y[~np.isnan(x)]
    if len(x) < 10 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return False
    forms = [y]
    if y.min() >= 0:
        forms.append(np.log1p(y))
    if y.min() > 0:
        forms.append(np.log(y))
    for form in forms:
        if abs(np.corrcoef(form, x)[0, 1]) > 0.999:
            misses = x - form * (form @ x) / (form @ form)
            # Rounding leaves misses of 0.58 of its limit on average. Any real noise leaves more.
            if misses.std() <= 0.75 * _rounding(x) and _same_order(x, y):
                return True
    return np.array_equal(x, y)


def _same_order(x: Array, y: Array) -> bool:
    """Tell whether y never falls, or never rises, as x rises."""
    return any(np.all(np.diff(way[np.lexsort((way, x))]) >= 0) for way in (y, -y))


def _place_number(found: Survey, name: str, x: Array, y: Array, optional: bool) -> str:
    """File a numeric column in the survey, or return the reason to leave it out."""
    distinct = np.unique(x[~np.isnan(x)])
    whole = bool(np.all(distinct % 1 == 0))
    if optional and _copies_target(x, y):
        return "it copies the target, which would be a leak (lesson 12)"
    if optional and whole and ID_NAME.search(str(name)):
        if len(distinct) <= 0.9 * len(x):
            found.categories.append(name)
        elif _same_order(x, y):
            return "it numbers rows that are sorted by the target, a leak (lesson 12)"
        else:
            found.ids.append(name)
        return ""
    found.numbers.append(name)
    if len(distinct) > 10 and distinct[0] >= 0 and pd.Series(x / distinct[-1]).skew() > 1:
        found.long_tailed.append(name)
    if whole and len(distinct) >= 4:
        years = distinct[0] >= 1800 and 1950 <= distinct[-1] <= 2100
        runs_on = distinct[-1] > 60 or len(distinct) == len(x)  # Unlike a day of the month.
        if years or (runs_on and CLOCK_NAME.fullmatch(str(name))):
            found.clocks.append(name)
    return ""


def survey(
    rows: pd.DataFrame, y: Array, keep: Collection[str], labels: Collection[str] = ()
) -> Survey:
    """Sort the columns into kinds, and leave out those that never vary or would cheat.

    Args:
        rows: Typed rows, without the target.
        y: Their targets.
        keep: Columns not to take for an id or a copy of the target.
        labels: Columns that are categories, whatever they hold.
    """
    found, gaps = Survey(), []
    for name in rows.columns:
        column, reason = rows[name], ""
        distinct = pd.Series(column.unique())
        if len(distinct) < 2:
            reason = "it is the same in every row"
        elif name in labels:
            found.categories.append(name)
        elif column.dtype.kind == "M":
            found.dates.append(name)
        elif column.dtype.kind == "f":
            optional = name not in keep and rows.shape[1] > 1
            reason = _place_number(found, name, column.to_numpy(), y, optional)
        elif (
            len(distinct) > 10 and distinct[:2000].str.contains(r"[^\W_][\W_]+[^\W_]").mean() > 0.3
        ):
            found.texts.append(name)
        else:
            found.categories.append(name)
        if reason:
            found.left_out.append(f"Left out {name!r}: {reason}.")
        elif distinct.isna().any():
            gaps.append(name)
    if gaps:
        found.choices.append(
            f"Gaps in {listing(gaps)}: numbers get the training median (lesson 07) and a "
            "column that marks the gap. A missing category is a level of its own."
        )
    if repeats := int(pd.concat([rows, pd.Series(y, rows.index)], axis=1).duplicated().sum()):
        found.choices.append(
            f"Kept {count(repeats, 'exact repeat')} of other rows. A record that was entered "
            "twice flatters the scores (lesson 12)."
        )
    return found
