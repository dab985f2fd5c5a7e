"""Exercises for lesson 11."""

import numpy as np
import pandas as pd

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise


@exercise(
    "11-stable",
    hints=[
        "A seed repeats a shuffle of the same number of rows. What if the number changes?",
        "Which method decides each row's part without looking at the other rows?",
    ],
    why="A hash depends on the row's id alone, so new rows cannot move an old one.",
    mistakes=[
        (
            lambda: "a",
            "With more rows, the same seed gives a different shuffle, and old test rows move "
            "into training.",
        ),
        (
            lambda: "b",
            "Stratifying keeps the mix of rows steady, but not the rows themselves. It still "
            "rests on a shuffle.",
        ),
    ],
)
def stable() -> str:
    return "c"


@exercise(
    "11-ratio",
    cases=[
        (pd.Series([12, 5, 0]), pd.Series([4, 0, 2])),
        (pd.Series([9.0, 0, np.nan]), pd.Series([2, 0, 3])),
    ],
    hints=[
        "Dividing by zero gives infinity, but dividing by a missing value gives a missing value.",
        "`households.replace(0, np.nan)` returns a copy with the zeros made missing.",
    ],
    why="A missing value will be filled like any other. An infinity would ruin the column's "
    "mean, and then the whole fit.",
    mistakes=[
        (lambda t, h: t / h, "Dividing by zero households gave infinity. Make those rows missing."),
        (
            lambda t, h: (t / h).where(h != 0, 0),
            "Zero claims that the homes have no rooms. The honest answer is that we do not know: "
            "`np.nan`.",
        ),
        (
            lambda t, h: t / (h + 1),
            "Each total was divided by one household too many. That avoids the zero, but changes "
            "every other ratio too.",
        ),
        (
            lambda t, h: (t / h)[h != 0],
            "The rows with no households were dropped, so the result no longer lines up with the "
            "table.",
        ),
    ],
)
def per_household(totals: pd.Series, households: pd.Series) -> pd.Series:
    return totals / households.replace(0, np.nan)


def _swapped(predictions: Array, y_train: Array) -> Array:
    return np.minimum(np.maximum(predictions, y_train.max()), y_train.min())


@exercise(
    "11-cap",
    cases=[
        (np.array([-20, 150, 640]), np.array([15, 200, 500])),
        (np.array([3, 9, 0, 5]), np.array([6, 2])),
    ],
    starter=_swapped,
    hints=[
        "`np.maximum(a, b)` takes the larger of the two, so it acts as a floor.",
        "The floor should be the smallest training target, and the ceiling the largest. "
        "`np.clip` does both.",
    ],
    why="`maximum` sets a floor and `minimum` a ceiling, which is easy to get backwards. "
    "`np.clip(values, low, high)` is clearer.",
    mistakes=[
        (
            _swapped,
            "Everything still ends at the lowest target. That should be the floor, and the "
            "highest target the ceiling.",
        ),
        (
            lambda p, y: np.minimum(p, y.max()),
            "The ceiling works, but predictions can still fall below the lowest target.",
        ),
        (
            lambda p, y: np.maximum(p, y.min()),
            "The floor works, but predictions can still rise above the cap.",
        ),
    ],
)
def hold_in_range(predictions: Array, y_train: Array) -> Array:
    return np.clip(predictions, y_train.min(), y_train.max())
