"""Folds that imitate how a model will be used: on like rows, on new groups, or later on."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from anytable.model.contributions import unseen
from anytable.model.times import times
from helpers.method.features.categories import Category
from helpers.method.features.numeric import numbers
from helpers.method.inputs import Array, require_columns
from helpers.method.splits import Fold, label_codes, make_folds

Names = str | Collection[str] | None
KINDS = FAMILIAR, NEW_GROUP, LATER, BOTH = "familiar", "new group", "later", "new group, later"
MIN_ERRORS = 9  # The fewest that can give a 90% range.


def as_names(names: Names) -> list[str]:
    """Return a list of column names, given one name, several or none."""
    if names is None:
        return []
    return list(names) if pd.api.types.is_list_like(names) else [names]  # type: ignore[list-item]


def is_running_number(x: Array) -> bool:
    """Tell whether whole numbers lie so close together that, if measured, many would be equal."""
    if np.any(x % 1):
        return False
    n, room = len(x), np.ptp(x) + 1
    repeats_by_chance = n + room * np.expm1(-n / room)
    return bool(n - len(np.unique(x)) <= (repeats_by_chance - 5) / 20)


def _without_ids(rows: pd.DataFrame) -> pd.DataFrame:
    """Leave out the running numbers and unique names, in which copies of a record may differ."""

    def is_id(column: pd.Series) -> bool:
        if column.dtype.kind in "iuf":
            return column.is_unique and is_running_number(numbers(column))
        return column.dtype.kind == "O" and column.is_unique

    return rows[[name for name, column in rows.items() if not is_id(column)]]


def record_codes(rows: pd.DataFrame, y: Array) -> Array:
    """Number the rows from 0, giving the same number to copies of one record.

    A copy has the same values and the same target, apart from any id. Unrelated rows match too in a
    table of a few coarse values, where shuffling the targets leaves about as many matches, and in
    sales from a price list, where most records come up many times and as unevenly as chance has it.
    """
    rows = _without_ids(rows)
    features = pd.factorize(pd.util.hash_pandas_object(rows, index=False))[0] if rows.size else 0
    targets = pd.factorize(y)[0]
    records = pd.factorize(features * len(y) + targets)[0]
    sizes, rng = np.bincount(records), np.random.RandomState(0)
    shuffles = (features * len(y) + rng.permutation(targets) for _ in range(1 + 2000 // len(y)))
    chance = len(y) - np.mean([len(pd.unique(shuffled)) for shuffled in shuffles])
    coarse = len(sizes) < 10 or len(y) - len(sizes) <= 2 * (chance + np.sqrt(chance))
    price_list = np.median(sizes) >= 4 and sizes.var() > sizes.mean() / 2
    return np.arange(len(y)) if coarse or price_list else records


class Novelty:
    """Tells which kind a row is: like the training rows, of a new group, later, or both.

    Attributes:
        month: If ``time`` is a year, any column that holds the month.
    """

    month: str | None = None

    def __init__(
        self,
        train: pd.DataFrame,
        groups: Names = None,
        time: str | None = None,
        month: str | None = None,
    ) -> None:
        self.groups, self.time, self.month = as_names(groups), time, month
        self.members = Category(*self.groups, max_levels=0)
        require_columns(train, self.groups)
        if self.groups:
            self.members.fit(train)
        self.earliest, self.latest = -np.inf, np.inf
        if time is not None:
            when = pd.Series(times(train, time, month))
            self.earliest, self.latest = float(when.min()), float(when.max())

    @property
    def columns(self) -> list[str]:
        """The columns that it reads."""
        return [*self.groups, *as_names(self.time), *as_names(self.month)]

    def kinds_in(self, rows: pd.DataFrame, fold: Fold) -> Array:
        """Return the kind of each row that a fold scores, to a model of the rows that it fits."""
        fit, score = fold
        return Novelty(rows.iloc[fit], self.groups, self.time, self.month).kinds(rows.iloc[score])

    def new_group(self, rows: pd.DataFrame) -> Array:
        """Mark the rows of a group that has no training rows."""
        if not self.groups:
            return np.zeros(len(rows), dtype=bool)
        return unseen(self.members, *self.members.labels_in(rows))

    def later(self, rows: pd.DataFrame, by: float = 0.0) -> Array:
        """Mark the rows that are later than every training row, ``by`` this share of their span."""
        if self.time is None:
            return np.zeros(len(rows), dtype=bool)
        return times(rows, self.time, self.month) > self.latest + by * (self.latest - self.earliest)

    def kinds(self, rows: pd.DataFrame) -> Array:
        """Return each row's kind."""
        return np.array(KINDS)[self.new_group(rows) + 2 * self.later(rows)]

    def describe(self, kind: str) -> str:
        """Name a kind of row in words."""
        group = " and ".join(map(repr, self.groups))
        return {
            FAMILIAR: "rows like the training rows",
            NEW_GROUP: f"a new {group}",
            LATER: f"a later {self.time!r}",
            BOTH: f"a new {group} at a later {self.time!r}",
        }[kind]


def honest_folds(
    rows: pd.DataFrame,
    groups: Names = None,
    time: str | None = None,
    k: int = 5,
    month: str | None = None,
    records: Array | None = None,
) -> list[Fold]:
    """Return up to k pairs of positions, to fit on and to score.

    Args:
        rows: The table.
        groups: Columns that name a group. A fold scores only groups that it does not fit on.
        time: A column of dates or numbers. The later half of the rows is cut into k stretches, and
            each is scored by a fit on strictly earlier rows. The last fold is the latest.
        k: The number of folds. There are fewer if groups or distinct times are scarce.
        month: As for `Novelty`.
        records: From `record_codes`. Copies of a record share a fold.
    """
    groups = as_names(groups)
    codes = np.arange(len(rows)) if records is None else records
    if groups:
        codes = group_codes(rows, groups)
    folds = make_folds(rows, min(k, int(codes.max()) + 1), seed=0, groups=codes)
    if time is None:
        return folds

    when = times(rows, time, month)
    known = known_times(when, time)
    starts = known[(len(known) * (1 + np.arange(k) / k) / 2).astype(int)]
    starts = np.unique(np.maximum(starts, known[known > known[0]][0]))
    forward = []
    for i, (start, end) in enumerate(zip(starts, [*starts[1:], np.inf], strict=True)):
        fit, score = np.flatnonzero(when < start), np.flatnonzero((start <= when) & (when < end))
        if groups:
            # Groups that first appear in the stretch are new already. Some others join them.
            fit = np.intersect1d(fit, folds[i % len(folds)][0])
            score = score[~np.isin(codes[score], codes[fit])]
        if len(fit) and len(score):
            forward.append((fit, score))
    if not forward:
        raise ValueError(f"No rows are both later in {time!r} and of a new {groups[0]!r}.")
    return forward


def group_codes(rows: pd.DataFrame, groups: list[str]) -> Array:
    """Number the groups from 0, or refuse if there is only one."""
    require_columns(rows, groups)
    codes = label_codes(rows, groups)
    if codes.max() < 1:
        raise ValueError(f"Every row has the same {groups[0]!r}, so no group can be held out.")
    return codes


def known_times(when: Array, name: str) -> Array:
    """Return the times in order and without gaps, or refuse if they are all the same."""
    known = np.sort(when[~np.isnan(when)])
    if len(known) == 0 or known[0] == known[-1]:
        raise ValueError(f"{name!r} needs at least two different times to put the rows in order.")
    return known


def fold_plan(
    rows: pd.DataFrame, novelty: Novelty, kind: str, records: Array, enough: float = np.inf
) -> list[Fold]:
    """Return the folds that judge one kind of row, stopping once ``enough`` rows are scored."""
    groups = novelty.groups if kind in (NEW_GROUP, BOTH) else []
    time = novelty.time if kind in (LATER, BOTH) else None
    k = {FAMILIAR: 10 if len(rows) < 100 else 5, LATER: 3}.get(kind, 5)
    folds = honest_folds(rows, groups, time, k, novelty.month, records)
    if time is not None:
        folds.reverse()  # The latest rows say most about the future.
        when = times(rows, time, novelty.month)
        near = [(fit, score[_within_reach(when[fit], when[score])]) for fit, score in folds]
        ahead = np.concatenate([when[score] - when[fit].max() for fit, score in near])
        if len(ahead) < MIN_ERRORS:
            enough = MIN_ERRORS
        elif ahead.max() > (novelty.latest - novelty.earliest) / 10:  # Or they would be too easy.
            folds = [(fit, score) for fit, score in near if len(score)]
    scored = np.cumsum([len(score) for _, score in folds])
    return folds[: np.searchsorted(scored, enough) + 1]


def _within_reach(fitted: Array, scored: Array) -> Array:
    """Mark the times that are not well past where a fit stops following a trend."""
    return scored - fitted.max() <= 0.6 * np.ptp(fitted)


def enough_for_groups(rows: pd.DataFrame, groups: list[str], enough: int) -> float:
    """Raise a number of rows to score, if need be, to the number that about 100 groups have."""
    return max(enough, 100 * len(rows) / (label_codes(rows, groups).max() + 1))
