"""Exercises for lesson 16."""

import numpy as np
import pandas as pd

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise


def _keeps_commas(text: pd.Series) -> pd.Series:
    return pd.to_numeric(text.str.replace("$", ""), errors="coerce")


@exercise(
    "16-prices",
    cases=[(pd.Series(["$950", "$12,500", "ask"]),), (pd.Series(["$1,200,000", "$7.50", "?"]),)],
    starter=_keeps_commas,
    hints=[
        '`errors="coerce"` turns whatever it cannot read into a gap. What is left in `"12,500"` '
        "that is not part of a number?",
        "Remove the commas too, with a second `.str.replace`.",
    ],
    why="Coercing hides failures, so always count the gaps that a conversion has made.",
    mistakes=[
        (
            _keeps_commas,
            "Prices with a comma still become gaps. Remove the commas with a `replace` that has "
            "its own `.str`, as in lesson 01.",
        ),
        (
            lambda t: _keeps_commas(t.str.replace(",", ".")),
            "The commas were read as decimal points, so 12,500 became twelve and a half. Here "
            "they separate thousands.",
        ),
        (
            lambda t: _keeps_commas(t.str.replace(",", "")).fillna(0),
            "An unreadable price has become a price of zero. Leave it missing.",
        ),
        (
            lambda t: _keeps_commas(t.str.replace(r"\D", "", regex=True)),
            "The decimal point was lost too, so 7.50 became 750. Remove only the dollar signs and "
            "the commas.",
        ),
    ],
)
def to_price(text: pd.Series) -> pd.Series:
    return pd.to_numeric(text.str.replace("$", "").str.replace(",", ""), errors="coerce")


@exercise(
    "16-leak",
    hints=[
        "Being closely related to the target is not a fault. That is what makes a feature useful.",
        "Which of the three is not yet known on the day of the advertisement?",
    ],
    why="The fee is worked out from the sale price, afterwards. It is not an exact copy, so only "
    "you can catch it.",
    mistakes=[
        (
            lambda: "a",
            "That is a price, but an old one, and it is known on the day. It is a fair feature.",
        ),
        (
            lambda: "c",
            "Last year's sales are already on record, like the neighbours' values in lesson 14.",
        ),
    ],
)
def leak() -> str:
    return "b"


@exercise(
    "16-coverage",
    cases=[
        (np.array([5, 10, 20, 1]), np.array([4, 10, 0, 2]), np.array([6, 12, 15, 3])),
        (np.array([3, 3, 9]), np.array([1, 2, 1]), np.array([3, 4, 8])),
        (np.array([2, 7, 0, 1, 4]), np.array([2, 5, 1, 3, 0]), np.array([3, 7, 5, 4, 9])),
    ],
    hints=[
        "Make one mask for each end. With arrays, join masks with `&` and put each in brackets; "
        "`and` does not work.",
        "The mean of `(low <= y) & (y <= high)` is the share that is True.",
    ],
    why="Coverage is the check on a range, just as RMSE is the check on a prediction.",
    mistakes=[
        (
            lambda y, lo, hi: np.mean((lo < y) & (y < hi)),
            "A value exactly at an end was counted as outside. Use `<=` at both ends.",
        ),
        (lambda y, lo, hi: np.sum((lo <= y) & (y <= hi)), "That is the count. We want the share."),
        (
            lambda y, lo, hi: np.mean((lo <= y) | (y <= hi)),
            "Every value was counted as inside. Both conditions must hold, which is `&`; with "
            "`|`, one is enough.",
        ),
        (
            lambda y, lo, hi: np.mean(y <= hi),
            "Only the upper end is checked. A value can also fall below its range.",
        ),
        (
            lambda y, lo, hi: 100 * np.mean((lo <= y) & (y <= hi)),
            "That is a percentage. We want a share from 0 to 1.",
        ),
    ],
)
def coverage(y: Array, low: Array, high: Array) -> float:
    inside = (low <= y) & (y <= high)
    return inside.mean()
