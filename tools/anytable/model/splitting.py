"""Put away test rows that imitate how a model of any table will be used."""

import numpy as np
import pandas as pd

from anytable.model.folds import Names, as_names, moments
from anytable.model.training import MIN_ROWS
from anytable.reading.schema import Schema
from helpers.method.inputs import Array, require_columns
from helpers.method.notes import count, note
from helpers.method.splits import label_codes, split
from helpers.recipes.fitting import separate_target

TEST_SHARE = 0.2


def with_target(table: pd.DataFrame, target: str) -> pd.DataFrame:
    """Return the rows that have a target, with that column as numbers."""
    rows, y = separate_target(table, target)
    rows[target] = y
    return rows


def split_table(
    table: pd.DataFrame, target: str, groups: Names = None, time: str | None = None, seed: int = 1
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return ``(train, test)``, with about a fifth for testing. Rows with no target are left out.

    Args:
        table: The rows, with the target.
        target: The name of the numeric column to predict.
        groups: One or more columns that name a group. No group is on both sides.
        time: A column of dates or numbers. Every test row is later than every training row. With
            ``groups`` too, both hold, and rows that would break either rule are on neither side.
        seed: The same seed always gives the same rows.
    """
    rows, groups = with_target(table, target), as_names(groups)
    require_columns(rows, groups)
    usable = f"The table has {count(len(rows), 'row')} with a number for {target!r}"
    if len(rows) < (needed := round(MIN_ROWS / (1 - TEST_SHARE))):
        raise ValueError(
            f"{usable}, and at least {needed} are needed: {MIN_ROWS} to fit a model, and the rest "
            "to test it."
        )
    codes = None
    if groups:
        codes = label_codes(Schema.learn(rows[groups]).apply(rows)[0], groups)
        if codes.max() == 0:
            raise ValueError(f"Every row has the same {groups[0]!r}, so no group can be held out.")
    if time is None:
        share = TEST_SHARE if codes is None else max(TEST_SHARE, 1.01 / (codes.max() + 1))
        train, _, test = split(rows, seed=seed, val=0, test=share, groups=codes)
    else:
        earlier, later = _by_time(moments(rows, time), time)
        if codes is not None:
            earlier, later = _apart(earlier, later, codes, seed)
        train, test = rows[earlier], rows[later]
    if unused := len(rows) - len(train) - len(test):
        why = f"they have no {time!r}"
        if groups:
            why = "training rows must be earlier, and test rows both later and of other groups"
        note(f"On neither side: {count(unused, 'row')}, since {why}.")
    if len(train) < MIN_ROWS:
        raise ValueError(
            f"{usable}, but this way of splitting leaves only {len(train)} of them to fit on. "
            f"At least {MIN_ROWS} are needed."
        )
    return train, test


def _by_time(when: Array, name: str) -> tuple[Array, Array]:
    """Mark the earlier and the later rows. Rows with the same time stay on one side."""
    times, sizes = np.unique(when[~np.isnan(when)], return_counts=True)
    if len(times) < 2:
        raise ValueError(f"{name!r} needs at least two different times to put the rows in order.")
    share_after = 1 - sizes.cumsum()[:-1] / sizes.sum()
    last = times[np.argmin(np.abs(share_after - TEST_SHARE))]
    return when <= last, when > last


def _apart(earlier: Array, later: Array, codes: Array, seed: int) -> tuple[Array, Array]:
    """Give each group that has both earlier and later rows to one side or the other."""
    both = np.random.RandomState(seed).permutation(np.intersect1d(codes[earlier], codes[later]))
    tested, trained = np.split(both, [int(np.ceil(TEST_SHARE * len(both)))])
    return earlier & ~np.isin(codes, tested), later & ~np.isin(codes, trained)
