"""The recall question and the lab of lesson 14."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from helpers.method.datasets import load_cars
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.metrics import rmse
from helpers.method.splits import split
from helpers.workbook.exercises import contest, exercise

COLUMNS = ["year", "engine_hp", "city_mpg"]


@exercise(
    "14-recall",
    hints=[
        "A hinge is max(0, x − knot). What is it below the knot, and how fast does it rise above?",
        "Above the knot, both columns grow by 1 when x does.",
    ],
    why="A hinge's weight is a change of slope, so above the knot the slope is 3 − 2.",
    mistakes=[
        (lambda: "a", "That is the change of slope at the knot. The weight of x still applies."),
        (lambda: "b", "That is the slope below the knot, where the hinge is zero."),
        (lambda: "d", "The hinge's weight is negative, so the line flattens."),
    ],
)
def recall() -> str:
    return "c"


@cache
def _cars() -> tuple[pd.DataFrame, pd.DataFrame]:
    train, val, _ = split(load_cars(), seed=2)
    return train.dropna(subset=COLUMNS)[:1500], val.dropna(subset=COLUMNS)[:1000]


def _arrays() -> tuple[Array, Array, Array]:
    train, val = _cars()
    X, X_new = (part[COLUMNS].to_numpy(float) for part in (train[:60], val[:20]))
    return X, np.log1p(train["msrp"][:60].to_numpy()), X_new


def _bumps(X: Array, X_new: Array, scale: Array, divisor: float, power: float = 1) -> Array:
    return np.exp(-((((X_new[:, None] - X) / scale) ** 2).sum(axis=2) ** power) / divisor)


@exercise(
    "14-lab-likeness",
    cases=lambda: [
        (np.array([[0.0], [4]]), np.array([[0.0], [2], [8]]), 2.0),
        (_arrays()[0], _arrays()[2], 0.5),
    ],
    also=[lambda X, X_new, width: _bumps(X, X_new, X.std(axis=0, ddof=1), 2 * width**2)],
    hints=[
        "Divide both matrices by `X.std(axis=0)`. The mean cancels in a difference, so you need "
        "not subtract it.",
        "For each column `j`, `new[:, j][:, None] - known[:, j]` is the gap of every pair. Add up "
        "the squares of those tables, and put the total into the formula.",
    ],
    why="Every training car is a landmark here. Without the scaling, horsepower would drown the "
    "other columns, only because its numbers are larger.",
    mistakes=[
        (
            lambda X, X_new, width: _bumps(X, X_new, np.ones(X.shape[1]), 2 * width**2),
            "These distances are in the columns' own units. Divide each column by its standard "
            "deviation in `X` first.",
        ),
        (
            lambda X, X_new, width: _bumps(X, X_new, X.std(), 2 * width**2),
            "Every column has been divided by the same number. `axis=0` gives each its own.",
        ),
        (
            lambda X, X_new, width: _bumps(X, X_new, X.std(axis=0), 2 / width**2),
            "This multiplies by s², as `/ 2 * width**2` does. Put the whole divisor in brackets.",
        ),
        (
            lambda X, X_new, width: _bumps(X, X_new, X.std(axis=0), 2 * width),
            "This is the bump with 2s below the line, where the formula has 2s².",
        ),
        (
            lambda X, X_new, width: _bumps(X, X_new, X.std(axis=0), 2 * width**2, power=0.5),
            "This uses the distance itself, where the formula has its square.",
        ),
        (
            lambda X, X_new, width: _bumps(X, X_new, X.std(axis=0), 2 * width**2).T,
            "The table is on its side. It needs a row for each row of `X_new`.",
        ),
    ],
)
def likeness(X: Array, X_new: Array, width: float) -> Array:
    spread = X.std(axis=0)
    known, new = X / spread, X_new / spread
    squared = np.zeros((len(new), len(known)))
    for j in range(X.shape[1]):
        squared += (new[:, j][:, None] - known[:, j]) ** 2
    return np.exp(-squared / (2 * width**2))


def _going_rates(X: Array, y: Array, X_new: Array, width: float, own: float) -> tuple:
    tables = likeness(X, X, width) - (1 - own) * np.eye(len(X)), likeness(X, X_new, width)
    return tuple((W @ y + y.mean()) / (W.sum(axis=1) + 1) for W in tables)


@exercise(
    "14-lab-comparable",
    cases=lambda: [
        (np.array([[0.0], [0], [9]]), np.array([1.0, 3, 8]), np.array([[0.0]]), 0.2),
        (*_arrays(), 1.5),
    ],
    also=[
        lambda X, y, X_new, width: _going_rates(
            X, y, X_new, width * np.sqrt(len(X) / (len(X) - 1)), own=0
        )
    ],
    hints=[
        "For a table `W` from `likeness`, the top of the fraction is `W @ y + y.mean()`, and the "
        "bottom is `W.sum(axis=1) + 1`.",
        "For the training cars the table is `likeness(X, X, width)`. Its diagonal is each car's "
        "likeness to itself, and `np.fill_diagonal(W, 0)` removes it.",
    ],
    why="A training car now knows as much about its own price as a new car will: only what the "
    "others say.",
    mistakes=[
        (
            lambda X, y, X_new, width: _going_rates(X, y, X_new, width, own=1),
            "A leak: each training car's own price has a full vote in its feature. New cars will "
            "have no such help.",
        ),
        (
            lambda X, y, X_new, width: _going_rates(X, y, X_new, width, own=0)[::-1],
            "The two arrays are right, but the training cars' should come first.",
        ),
    ],
)
def comparable_price(X: Array, y: Array, X_new: Array, width: float) -> tuple:
    among_training = likeness(X, X, width)
    np.fill_diagonal(among_training, 0)
    prices = []
    for W in [among_training, likeness(X, X_new, width)]:
        prices.append((W @ y + y.mean()) / (W.sum(axis=1) + 1))
    return prices[0], prices[1]


def _straight(train: pd.DataFrame, rows: pd.DataFrame) -> Array:
    return fit_linear(train[COLUMNS], np.log1p(train["msrp"])).predict(rows[COLUMNS])


def _assess_prices(answer: Any) -> tuple[bool, str]:
    train, val = _cars()
    rows, y = val.drop(columns="msrp"), np.log1p(val["msrp"])
    guesses = np.asarray(answer(train, rows), dtype=float).ravel()
    if len(guesses) != len(y) or not np.isfinite(guesses).all():
        return False, f"Return a finite log price for each of the {len(y):,} rows."
    if np.median(guesses) > 100:
        return False, "These numbers are far too large for log prices. Leave them as logs."
    score, goal = rmse(y, guesses), 0.75 * rmse(y, _straight(train, rows))
    if score > goal:
        return False, f"Your validation RMSE is {score:.3f}, and the score to beat is {goal:.3f}."
    shuffled = train.assign(msrp=np.random.RandomState(0).permutation(train["msrp"]))
    if rmse(y, np.ravel(answer(shuffled, rows))) <= goal:
        return False, contest.KNOWS_TOO_MUCH
    return True, f"Your validation RMSE is {score:.3f}, which beats {goal:.3f}."


@exercise(
    "14-lab-price",
    assess=_assess_prices,
    hints=[
        "Make `X`, `y` and `X_new` with `.to_numpy(float)`. Put the two arrays from "
        "`comparable_price` beside `X` and `X_new` with `np.column_stack`, and fit.",
        "Try widths from 0.1 to 1. You can give the model two or three of them at once, as the "
        "lesson did with three sizes of neighbourhood.",
    ],
    why="The neighbours carry the step in 2001 and every curve, although nobody told the model "
    "about them.",
    mistakes=[
        (_straight, "the score to beat"),
        (lambda train, rows: np.expm1(_straight(train, rows)), "too large for log prices"),
    ],
)
def predict_log_price(train: pd.DataFrame, rows: pd.DataFrame) -> Array:
    columns = ["year", "engine_hp", "city_mpg"]
    X, X_new = train[columns].to_numpy(float), rows[columns].to_numpy(float)
    y = np.log1p(train["msrp"].to_numpy())
    known, new = [X], [X_new]
    for width in [0.15, 0.5]:
        for_training, for_new = comparable_price(X, y, X_new, width)
        known.append(for_training)
        new.append(for_new)
    return fit_linear(np.column_stack(known), y).predict(np.column_stack(new))
