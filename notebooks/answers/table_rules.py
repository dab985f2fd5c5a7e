"""What a lab may ask of a table besides its values, which are all that the cases compare."""

from collections.abc import Callable

import pandas as pd


def lined_up(train: pd.DataFrame, rows: pd.DataFrame, *rest: object) -> Callable:
    """Return an assessment: on this case, the result has the labels of `rows`, or none."""

    def assess(answer: Callable) -> tuple[bool, str]:
        result = answer(train, rows, *rest)
        if not isinstance(result, pd.Series | pd.DataFrame) or result.index.equals(rows.index):
            return True, "It lines up with `rows`."
        return False, (
            "The numbers are right, but their row labels are not those of `rows`. pandas pairs "
            "by label, so a later step would match the wrong rows. Return a plain array, which "
            "`.to_numpy()` gives."
        )

    return assess


def all_numbers(*case: object) -> Callable:
    """Return an assessment: on this case, the result holds no mask, which NumPy cannot fit."""

    def assess(answer: Callable) -> tuple[bool, str]:
        others = answer(*case).select_dtypes(exclude="number").columns
        if others.empty:
            return True, "Every column holds numbers."
        return False, (
            f"The values are right, but `{others[0]}` is not stored as numbers, which would trip "
            "up a later step. Multiplying a mask by 1 turns True and False into 1 and 0."
        )

    return assess
