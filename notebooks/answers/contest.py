"""Score a learner's own housing model against a rival, once it is shown not to leak."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from helpers.method.inputs import Array
from helpers.method.metrics import mae, rmse
from helpers.workbook.labs import plain_model

from .blocks import VALUE, parts, three_parts

Predict = Callable[[pd.DataFrame, pd.DataFrame], Any]

UNSTEADY = (
    "Two calls with the same tables gave different predictions. If anything in your function is "
    "random, give it a seed."
)
READS_THE_ANSWER = (
    "That is a leak: your predictions change when only the `median_house_value` of `rows` is "
    "changed. In real use that column is what nobody knows yet."
)
LEARNS_FROM_ROWS = (
    "That is a leak: a block group's prediction changes with the other rows that it is asked "
    "about with. Learn every fill, level, band and scale from `train` alone."
)
OUT_OF_ORDER = (
    "When `rows` is reversed, your predictions do not simply reverse with it. Return them in the "
    "order of `rows`, and look for a step that sorts or relabels the rows."
)
KNOWS_TOO_MUCH = (
    "Your predictions stay good when the values in `train` are made ten times too small. So they "
    "come from somewhere else, such as a table outside the function or numbers that you typed. "
    "Learn everything from `train`."
)
KNOWS_THESE_ROWS = (
    "Your predictions are far better for the validation rows than for other rows like them. That "
    "is the mark of a leak: look for a table from outside the function, such as `blocks_val`."
)
NOT_DOLLARS = (
    "Every prediction is under $100. If you fitted the log of the value, return to dollars with "
    "`np.expm1`."
)


def beat(rival: Predict, by: float, metric: Callable = rmse) -> Callable:
    """Return an assessment: score at least the share `by` lower than the rival, with no leak."""
    name = "average miss" if metric is mae else "RMSE"

    def assess(predict: Predict) -> tuple[bool, str]:
        train, val = parts()
        guesses = _as_numbers(predict(train, val))
        if fault := _unusable(guesses, len(val)) or _leak(predict, guesses):
            return False, fault
        score, theirs = metric(val[VALUE], guesses), metric(val[VALUE], rival(train, val))
        goal = (1 - by) * theirs
        scores = f"Your {name} on the validation rows is ${score:,.0f}, against ${theirs:,.0f}."
        if score <= goal:
            return True, f"{scores} That is {1 - score / theirs:.1%} lower."
        return False, f"{scores} The goal is ${goal:,.0f} or less: try another idea, or a hint."

    return assess


def with_neighbours(train: pd.DataFrame, rows: pd.DataFrame) -> pd.Series:
    """Add to the plain model its mean training residual in each quarter of a degree."""
    known, asked = (
        (4 * p.latitude).round() * 1000 + (4 * p.longitude).round() for p in (train, rows)
    )
    means = (train[VALUE] - plain_model(train, train)).groupby(known).mean()
    return plain_model(train, rows) + asked.map(means).fillna(0)


def _as_numbers(result: Any) -> Array:
    return np.asarray(result, dtype=float)


def _unusable(guesses: Array, n: int) -> str:
    if guesses.shape != (n,):
        return (
            f"Return one prediction for each of the {n:,} rows in `rows`, as an array or a Series. "
            f"Yours has the shape {guesses.shape}."
        )
    if lost := np.sum(~np.isfinite(guesses)):
        return (
            f"Predictions that are missing or infinite: {lost:,} of {n:,}. They can come from a "
            "gap that was not filled, a level that `train` does not have, or a step with no "
            "answer, such as the log of a negative number."
        )
    return NOT_DOLLARS if guesses.max() < 100 else ""


def _leak(predict: Predict, guesses: Array) -> str:
    """Change what should not matter, and see whether the predictions follow."""
    train, val, others = three_parts()

    def agree(rows: pd.DataFrame, expected: Array) -> bool:
        got = _as_numbers(predict(train, rows))
        return got.shape == expected.shape and np.allclose(got, expected, rtol=0, atol=0.5)

    if not agree(val.assign(**{VALUE: val[VALUE].to_numpy()[::-1] / 2}), guesses):
        return READS_THE_ANSWER if agree(val, guesses) else UNSTEADY
    # These rows have other medians and ranges than the whole. Every level keeps a row.
    numbers = val.select_dtypes("number")
    inner = (numbers.gt(numbers.min()) & numbers.lt(numbers.max())).all(axis=1)
    some = inner & (val["households"] < val["households"].median())
    some |= val.isna().any(axis=1) | ~val["ocean_proximity"].duplicated()
    if not agree(val[some], guesses[some]):
        if fault := _unusable(_as_numbers(predict(train, val[some])), some.sum()):
            return f"We asked about only some of the rows. {fault}"
        return LEARNS_FROM_ROWS if agree(val.iloc[::-1], guesses[::-1]) else OUT_OF_ORDER
    misled = _as_numbers(predict(train.assign(**{VALUE: train[VALUE] / 10}), val))
    if np.sqrt(np.mean((val[VALUE].to_numpy() - misled) ** 2)) < val[VALUE].std():
        return KNOWS_TOO_MUCH
    # Luck moves a median miss by a few per cent. This one is never shown, so it steers no choice.
    elsewhere = (others[VALUE] - _as_numbers(predict(train, others))).abs().median()
    if elsewhere > 1.3 * (val[VALUE] - guesses).abs().median():
        return KNOWS_THESE_ROWS
    return ""
