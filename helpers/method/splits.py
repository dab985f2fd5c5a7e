"""Ways to keep some rows away from a model, so that its score can be believed."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from helpers.method.inputs import as_rows, require_columns
from helpers.method.notes import count

Positions = NDArray[np.intp]
Fold = tuple[Positions, Positions]


def shuffle_and_cut(n: int, seed: int, val: float, test: float) -> list[Positions]:
    """Shuffle the positions 0 to n - 1, and cut them into three parts."""
    order = np.random.RandomState(seed).permutation(n)
    n_val, n_test = int(n * val), int(n * test)
    return np.split(order, [n - n_val - n_test, n - n_test])


def split(
    df: pd.DataFrame,
    *,
    seed: int,
    val: float = 0.2,
    test: float = 0.2,
    groups: Any = None,
    stratify: Any = None,
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Shuffle the rows and return ``(train, val, test)``. Rows keep their index labels.

    Args:
        df: The table to split.
        seed: The same seed always gives the same rows.
        val: The share for validation, which may be 0.
        test: The share for testing, which may be 0.
        groups: A column name, a list of names, or a label for each row. Rows with the same
            label stay together, and the shares then count groups instead of rows.
        stratify: Given like ``groups``. Each part gets the same mix of these labels.
    """
    df = as_rows(df)
    if not (val >= 0 and test >= 0 and val + test < 1):
        raise ValueError(f"val and test are shares that sum to less than 1, not {val} and {test}.")
    if not isinstance(seed, int | np.integer):
        raise ValueError(f"seed must be a whole number, such as 2, not {seed!r}.")
    if groups is not None and stratify is not None:
        raise ValueError("Pass groups or stratify, not both: whole groups cannot keep a fixed mix.")

    if groups is None:
        parts = shuffle_and_cut(len(df), seed, val, test)
    else:
        group = label_codes(df, groups)
        chosen = shuffle_and_cut(len(np.unique(group)), seed, val, test)
        order = np.random.RandomState(seed).permutation(len(df))
        parts = [order[np.isin(group[order], part)] for part in chosen]
    if stratify is not None:
        # Spread each stratum evenly from 0 to 1, so that any stretch holds its fair share.
        order = np.concatenate(parts)
        stratum = label_codes(df, stratify)[order]
        strata = pd.Series(order).groupby(stratum)
        start: Any = 0.5
        if strata.ngroups > 10:
            # Many small strata would all miss the same stretch, so each starts somewhere else.
            # Steps of the golden ratio keep the starts of neighbouring labels far apart.
            start = (np.random.RandomState(seed).rand() + stratum * (5**0.5 - 1) / 2) % 1
        place = (strata.cumcount() + start) / strata.transform("size")
        order = order[np.argsort(place.to_numpy(), kind="stable")]
        parts = np.split(order, np.cumsum([len(parts[0]), len(parts[1])]))

    for name, share, part in zip(["train", "val", "test"], [1, val, test], parts, strict=True):
        if share > 0 and len(part) == 0:
            unit = "rows" if groups is None else "groups"
            raise ValueError(f"There are too few {unit} to split: {name} would be empty.")
    return df.iloc[parts[0]], df.iloc[parts[1]], df.iloc[parts[2]]


def make_folds(df: pd.DataFrame, k: int = 5, *, seed: int, groups: Any = None) -> list[Fold]:
    """Deal the rows, or whole ``groups`` as in `split`, at random into k folds.

    Returns:
        For each fold, the positions of the rows to fit on and of the rows to score.
    """
    group = np.arange(len(df)) if groups is None else label_codes(df, groups)
    size = len(np.unique(group))
    _require_fold_count(k, size, "row" if groups is None else "group")
    fold = np.random.RandomState(seed).permutation(size)[group] % k
    return as_folds(fold, len(df))


def as_folds(folds: int | Iterable[Any], n: int) -> list[Fold]:
    """Return (fit, score) positions from any of the forms that `cv_ridge` accepts."""
    rows = np.arange(n)
    if isinstance(folds, int | np.integer):
        _require_fold_count(folds, n, "row")
        folds = np.array_split(rows, folds)
    try:
        given = list(folds)
        if len(given) == n and np.isscalar(given[0]):
            labels = np.asarray(given)
            given = [labels == label for label in np.unique(labels)]
        pairs = [
            (rows[np.asarray(fold[0])], rows[np.asarray(fold[1])])
            if len(fold) == 2 and np.ndim(fold[0]) == 1
            else (np.delete(rows, fold), rows[np.asarray(fold)])
            for fold in given
        ]
    except TypeError, IndexError:
        pairs = []
    if not pairs or any(len(fit) == 0 or len(score) == 0 for fit, score in pairs):
        raise ValueError(
            "folds must be a whole number, a fold label for each row, or a list of (fit, score) "
            f"pairs of positions from 0 to {n - 1}, with neither side empty."
        )
    return pairs


def label_codes(df: pd.DataFrame, labels: Any) -> Positions:
    """Number the distinct labels 0, 1, 2 and so on. A missing label is a label of its own."""
    labels = [labels] if isinstance(labels, str) else labels
    if isinstance(labels, list) and len(labels) != len(df):
        require_columns(df, labels)
    elif len(labels) == len(df):
        labels = pd.factorize(np.asarray(labels), sort=True, use_na_sentinel=False)[0]
    else:
        raise ValueError(f"Got {count(len(labels), 'label')} for {count(len(df), 'row')}.")
    return df.groupby(labels, dropna=False).ngroup().to_numpy()


def _require_fold_count(k: int, size: int, unit: str) -> None:
    if not 2 <= k <= size:
        raise ValueError(f"Cannot make {k} folds from {count(size, unit)}: use 2 to {size:,}.")
