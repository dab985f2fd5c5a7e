"""Put away test rows that imitate how a model of any table will be used."""

import numpy as np
import pandas as pd

from anytable.model.folds import Names, as_names, group_codes, known_times, record_codes
from anytable.model.times import month_beside, times
from anytable.model.training import MIN_ROWS, with_target
from anytable.reading.schema import Schema
from helpers.method.inputs import Array, require_columns
from helpers.method.notes import count, note
from helpers.method.splits import split

TEST_SHARE = 0.2


def split_table(
    table: pd.DataFrame, target: str, groups: Names = None, time: str | None = None, seed: int = 1
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return ``(train, test)``, with about a fifth for testing. Rows with no target are left out.

    Copies of one record all go to the same side.

    Args:
        table: The rows, with the target.
        target: The name of the numeric column to predict.
        groups: One or more columns that name a group. No group is on both sides.
        time: A column of dates or numbers. Every test row is later than every training row. With
            ``groups`` too, both hold, and rows that would break either rule are on neither side.
        seed: The same seed always gives the same rows.
    """
    needed = round(MIN_ROWS / (1 - TEST_SHARE))
    rows, groups = with_target(table, target, needed), as_names(groups)
    require_columns(rows, [*groups, *as_names(time)])
    if groups:
        codes = group_codes(Schema.learn(rows[groups]).apply(rows)[0], groups)
    else:
        codes = record_codes(rows.drop(columns=target), rows[target].to_numpy())
    if time is None:
        share = max(TEST_SHARE, 1.01 / (codes.max() + 1))
        train, _, test = split(rows, seed=seed, val=0, test=share, groups=codes)
    else:
        month = month_beside(rows.drop(columns=target), time) if time != target else None
        earlier, later = _by_time(times(rows, time, month), time)
        if groups:
            earlier, later = _apart(earlier, later, codes, seed)
        train, test = rows[earlier], rows[later]
    if unused := len(rows) - len(train) - len(test):
        why = f"they have no {time!r}"
        if groups:
            why = "training rows must be earlier, and test rows both later and of other groups"
        note(f"On neither side: {count(unused, 'row')}, since {why}.")
    if len(train) < MIN_ROWS:
        raise ValueError(
            f"The table has {count(len(rows), 'row')} with a number for {target!r}, but this way "
            f"of splitting leaves only {len(train)} of them to fit on, and a fit needs {MIN_ROWS}."
        )
    return train, test


def _by_time(when: Array, name: str) -> tuple[Array, Array]:
    """Mark the earlier and the later rows. Rows with the same time stay on one side."""
    distinct, sizes = np.unique(known_times(when, name), return_counts=True)
    share_after = 1 - sizes.cumsum()[:-1] / sizes.sum()
    last = distinct[np.argmin(np.abs(share_after - TEST_SHARE))]
    return when <= last, when > last


def _apart(earlier: Array, later: Array, codes: Array, seed: int) -> tuple[Array, Array]:
    """Give each group that has both earlier and later rows to one side or the other."""
    both = np.random.RandomState(seed).permutation(np.intersect1d(codes[earlier], codes[later]))
    tested, trained = np.split(both, [int(np.ceil(TEST_SHARE * len(both)))])
    return earlier & ~np.isin(codes, tested), later & ~np.isin(codes, trained)
