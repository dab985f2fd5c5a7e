"""Folds that imitate how a model will be used: on like rows, on new groups, or later on."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from anytable.reading.schema import Schema
from helpers.method.features.categories import Category
from helpers.method.features.numeric import numbers
from helpers.method.inputs import Array, require_columns
from helpers.method.splits import Fold, label_codes, make_folds

Names = str | Collection[str] | None
KINDS = FAMILIAR, NEW_GROUP, LATER, BOTH = "familiar", "new group", "later", "new group, later"


def as_names(names: Names) -> list[str]:
    """Return a list of column names, given one name, several or none."""
    if names is None:
        return []
    return list(names) if pd.api.types.is_list_like(names) else [names]  # type: ignore[list-item]


def as_days(column: pd.Series) -> Array:
    """Return typed dates as days since 1970, and numbers as they are."""
    if column.dtype.kind == "M":
        return (column.to_numpy() - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")
    return numbers(column)


def moments(rows: pd.DataFrame, time: str) -> Array:
    """Return a number for each row that puts it in order of time, with NaN for a gap."""
    require_columns(rows, [time])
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


def honest_folds(
    rows: pd.DataFrame, groups: Names = None, time: str | None = None, k: int = 5
) -> list[Fold]:
    """Return up to k pairs of positions, to fit on and to score.

    Args:
        rows: The table.
        groups: Columns that name a group. A fold scores only groups that it does not fit on.
        time: A column of dates or numbers. The later half of the rows is cut into k stretches, and
            each is scored by a fit on strictly earlier rows. The last fold is the latest.
        k: The number of folds. There are fewer if groups or distinct times are scarce.
    """
    groups = as_names(groups)
    require_columns(rows, groups)
    if not groups:
        folds = make_folds(rows, k, seed=0)
    else:
        codes = label_codes(rows, groups)
        if codes.max() < 1:
            raise ValueError(f"Every row has the same {groups[0]!r}, so no group can be held out.")
        folds = make_folds(rows, min(k, codes.max() + 1), seed=0, groups=codes)
    if time is None:
        return folds

    when = moments(rows, time)
    known = np.sort(when[~np.isnan(when)])
    if len(known) == 0 or known[0] == known[-1]:
        raise ValueError(f"{time!r} needs at least two different times to put the rows in order.")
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


def enough(folds: list[Fold], rows: int, groups: Array | None = None) -> list[Fold]:
    """Return the first few folds that score this many rows, and 100 groups if those are given."""
    for k in range(1, len(folds)):
        scored = np.concatenate([score for _, score in folds[:k]])
        if len(scored) >= rows and (groups is None or len(np.unique(groups[scored])) >= 100):
            return folds[:k]
    return folds


class Novelty:
    """Tells which kind a row is: like the training rows, of a new group, later, or both."""

    def __init__(self, train: pd.DataFrame, groups: Names = None, time: str | None = None) -> None:
        self.groups, self.time = as_names(groups), time
        self.members = Category(*self.groups, max_levels=0)
        require_columns(train, self.groups)
        if self.groups:
            self.members.fit(train)
        self.earliest, self.latest = -np.inf, np.inf
        if time is not None:
            when = pd.Series(moments(train, time))
            self.earliest, self.latest = float(when.min()), float(when.max())

    def new_group(self, rows: pd.DataFrame) -> Array:
        """Mark the rows of a group that has no training rows."""
        return self.members.unseen(rows) if self.groups else np.zeros(len(rows), dtype=bool)

    def later(self, rows: pd.DataFrame, by: float = 0.0) -> Array:
        """Mark the rows that are later than every training row, ``by`` this share of their span."""
        if self.time is None:
            return np.zeros(len(rows), dtype=bool)
        return as_days(rows[self.time]) > self.latest + by * (self.latest - self.earliest)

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
