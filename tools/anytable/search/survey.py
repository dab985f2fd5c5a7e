"""Look over a typed table, as lesson 02 does, and decide what part each column can play.

A column is judged by its values. It is left out only when they leave no ordinary other reading.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from anytable.model.folds import is_running_number
from anytable.model.times import are_years
from helpers.method.inputs import Array
from helpers.method.notes import Remark

CLOCK_NAME = re.compile(
    r"(?i)(year|quarter|month|week|day|p[eé]riod[eo]?|t"
    r"|tag|woche|monat|jour|semaine|mois|d[ií]a|semana|m[eê]se?|giorno|settimana|dag|maand)"
    r"([\W_]?(no|nr|number|index))?"
)
ELAPSED_NAME = re.compile(r"(?i)time|hours?|minutes?|(day|week|month)s")  # Or else a duration.
SEVERAL_WORDS = r"[^\W_][\W_]+[^\W_]"
REASONS = {
    "constant": "it is the same in every row",
    "copy": "it copies the target, which would be a leak (lesson 12). To use it, pass keep=",
    "sorted": "the target is in order along it, as along a rank or a sorted file's row number, "
    "which would be a leak (lesson 12). If it measures something, pass keep=",
    "id": "it looks like a running number, and the target does not clearly drift along it. To use "
    "it, pass keep=",
    "unique": "its values do not recur, so they teach nothing",
}


@dataclass
class Survey:
    """The usable columns by kind, and the kind of reason for leaving out each of the others."""

    numbers: list[str] = field(default_factory=list)
    long_tailed: list[str] = field(default_factory=list)  # These are among the numbers,
    clocks: list[str] = field(default_factory=list)  # and so are these, which tell the time.
    rising: list[str] = field(default_factory=list)  # These too, which may count orders.
    ids: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)

    def move(self, number: str, kind: list[str]) -> None:
        """File one of the numbers under another kind."""
        kind.append(number)
        self.numbers.remove(number)
        self.long_tailed = [name for name in self.long_tailed if name != number]
        self.rising = [name for name in self.rising if name != number]

    def unused(self, used: Collection[str]) -> list[Remark]:
        """Say why each column is left out of a model that has only those ``used``."""
        kinds = dict.fromkeys(self.ids + self.rising, "id") | dict.fromkeys(
            self.categories + self.texts, "unique"
        )
        kinds = self.left_out | {name: kind for name, kind in kinds.items() if name not in used}
        return [Remark(k, f"Left out {name!r}: {REASONS[k]}.", name) for name, k in kinds.items()]


def survey(
    rows: pd.DataFrame, y: Array, keep: Collection[str], labels: Collection[str] = ()
) -> Survey:
    """Sort the columns into kinds, and leave out those that never vary or would cheat.

    Args:
        rows: Typed rows, without the target, and with each record once.
        y: Their targets.
        keep: Columns not to take for an id or a copy of the target.
        labels: Columns that are categories, whatever they hold.
    """
    found = Survey()
    for name, column in rows.items():
        distinct = pd.Series(column.unique())
        if len(distinct) < 2:
            found.left_out[name] = "constant"
        elif name in labels:
            found.categories.append(name)
        elif column.dtype.kind == "M":
            found.dates.append(name)
        elif column.dtype.kind == "f":
            known = column.notna().to_numpy()
            x = column.to_numpy()[known]
            if name not in keep and rows.shape[1] > 1 and copies_target(x, y[known]):
                found.left_out[name] = "copy"
            else:
                _place_number(found, name, x, y[known], name in keep)
        elif len(distinct) > 10 and distinct[:2000].str.contains(SEVERAL_WORDS).mean() > 0.3:
            found.texts.append(name)
        else:
            found.categories.append(name)
    plain = [name for name in found.numbers if name not in keep and name not in found.clocks]
    found.rising = [name for name in plain if _rises(rows[name])]
    return found


def _place_number(found: Survey, name: str, x: Array, y: Array, keep: bool) -> None:
    """File a numeric column in the survey."""
    distinct = np.unique(x)
    whole, running = bool(np.all(distinct % 1 == 0)), is_running_number(x)
    seldom_tied = whole and len(distinct) > 0.7 * len(x)
    # A count of days looks like any running number, or like any quantity if its values recur.
    counts_time = whole and (running or distinct[-1] > 60) and CLOCK_NAME.fullmatch(str(name))
    if counts_time or (running and ELAPSED_NAME.fullmatch(str(name))) or are_years(distinct):
        found.clocks.append(name)
    elif not keep and ((seldom_tied and _ranks_target(x, y)) or _is_shared_rank(x, y)):
        found.left_out[name] = "sorted"
        return
    elif running and not keep:
        found.ids.append(name)
        return
    found.numbers.append(name)
    if len(distinct) > 10 and distinct[0] >= 0 and pd.Series(x / distinct[-1]).skew() > 1:
        found.long_tailed.append(name)


def _ranks_target(x: Array, y: Array) -> bool:
    """Tell whether x counts rows in the target's order. A rank ties where the target does."""
    pairs = pd.DataFrame({"x": x, "y": y}).drop_duplicates()
    if pairs["x"].is_unique and pairs["y"].is_unique:
        x, y = pairs.to_numpy().T
    may_be_ages = x.min() >= 10 and x.max() <= 120
    return not may_be_ages and is_running_number(x) and is_sorted_by(y[np.argsort(x)], np.sort(x))


def _is_shared_rank(x: Array, y: Array) -> bool:
    """Tell whether x is a rank that equal targets share, as in 1, 2, 2, 2, 5.

    Then it skips as many places as there are rows in the tie, or more if some were set aside. The
    tie takes its first place, its last, or their mean. Pack sizes could do so by chance, but
    they are few, or lie ever further apart.
    """
    places, first, labels, sizes = np.unique(
        x, return_index=True, return_inverse=True, return_counts=True
    )
    skips, steps = np.diff(places), np.diff(y[first])
    if np.any(y != y[first][labels]) or not (np.all(steps > 0) or np.all(steps < 0)):
        return False
    like_sizes = len(np.unique(skips)) < 7 or np.all(np.diff(skips) >= 0)
    if like_sizes or len(x) < max(places[-1] / 2, 1.2 * len(places)):
        return False
    for share in (0, 0.5, 1):
        tied = share * sizes[:-1] + (1 - share) * sizes[1:]
        unexplained = skips - tied * skips.sum() / tied.sum()
        if np.all(tied <= skips) and unexplained.std() < 0.8 * skips.std():
            return True
    return False


def _rises(column: pd.Series) -> bool:
    """Tell whether whole numbers never fall down the file, and change every few rows."""
    if column.index.dtype.kind == "i":  # A shuffle keeps the labels.
        column = column.sort_index()
    many = column.nunique() >= max(10, len(column) / 5)
    return bool(many and column.is_monotonic_increasing and not np.any(column % 1))


def is_sorted_by(y: Array, places: Array) -> bool:
    """Tell whether targets, at rising places in a file, were sorted and do not just follow a trend.

    Sorted values step one way, but for a leap back where another sorted block begins. Their steps
    are as uneven as the waits between random events, whereas a trend's are much alike.
    """
    steps = np.diff(y) / np.maximum(np.diff(places), 1)
    if np.sum(steps < 0) > np.sum(steps > 0):
        steps = -steps
    forward, back = steps[steps > 0], -steps[steps < 0]
    if len(forward) == 0 or len(back) > len(forward) / 3:
        return False
    if len(back) and np.median(back) < 3 * np.mean(steps[steps >= 0]):
        return False
    # A tariff or a plateau has ties too, but from one value to the next it climbs evenly.
    moves = np.flatnonzero(steps) + 1
    if len(y) <= 200 and len(moves) >= 9:
        climbs = np.diff(y[moves]) / np.maximum(np.diff(places[moves]), 1)
        if np.median(_unevenness(climbs)) < 0.01:
            return False
    return bool(_unevenness(steps).mean() > 0.3)  # Sorting gives 0.5, or more with ties.


def _unevenness(steps: Array) -> Array:
    """Return how much each step differs from the next, from 0 to 1. Two ties give 1."""
    pairs = abs(steps[1:]) + abs(steps[:-1])
    return np.divide(abs(np.diff(steps)), pairs, out=np.ones(len(pairs)), where=pairs > 0)


def copies_target(x: Array, y: Array) -> bool:
    """Tell whether x was worked out from the target: a multiple of it or of its log."""
    if len(x) < 10 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return False
    forms = [y]
    if y.min() >= 0:
        forms.append(np.log1p(y))
    if y.min() > 0:
        forms.append(np.log(y))
    return any(abs(np.corrcoef(form, x)[0, 1]) > 0.99 and _is_multiple(x, form) for form in forms)


def _is_multiple(x: Array, y: Array) -> bool:
    """Tell whether x was made from y, by multiplying and perhaps rounding, and not y from x.

    A quantity is close to a multiple of its bill too. But there it is the bill that was rounded, or
    there is noise, whereas rounding x leaves misses spread evenly over half of its last digit.
    """
    rate, unit = (y @ x) / (y @ y), _last_digit(x)
    step = abs(rate) * _last_digit(y)  # How far x moves when y's last digit does.

    def within(width: float) -> bool:
        """Tell whether one rate brings every row to within half this width of x."""
        reach = width / 2 + (unit / 1000 if unit else 1e-6 * x.std())
        with np.errstate(divide="ignore", invalid="ignore"):
            low, high = np.sort([(x - reach) / y, (x + reach) / y], axis=0)
        return bool(low.max() <= high.min())

    has_every_digit = unit <= 1.001 * step
    if within(step):  # Rounding y would explain the misses. The finer rounding is the likelier.
        return has_every_digit and within(unit)
    if not within(unit + step):
        return False
    if has_every_digit:
        return True
    # Compare the log likelihoods of the misses under even rounding and under bell-shaped noise.
    spread = np.sqrt(2 * np.pi * np.e * np.mean((x - rate * y) ** 2)) / unit
    return bool(spread > np.exp(3 / len(x)) and len(np.unique(x)) >= 10)


def _last_digit(values: Array) -> float:
    """Return the unit of the values' last decimal place, or 0 if they were never rounded."""
    for places in range(7):
        if np.allclose(values, values.round(places), rtol=1e-13, atol=0):
            return 10.0**-places
    return 0.0
