"""The exercises and the lab of lesson 14."""

import math
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.spatial.distance import cdist

from coursekit.checking.records import exercise
from helpers.method.datasets import load_cars
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.metrics import rmse
from helpers.method.splits import split
from helpers.method.textbook import one_hot, top_levels

from . import contest, draw


def _own_neighbour(places: Array, values: Array, k: int) -> Array:
    distance = np.abs(places[:, None] - places)
    nearest = np.argsort(distance, axis=1)[:, :k]
    return values[nearest].mean(axis=1)


def _street(rng: np.random.Generator, n: int) -> tuple | None:
    """Draw a street on which no place has a tie for its last neighbour."""
    places, k = draw.distinct(rng, n, 0, 30), draw.whole(rng, 1, min(n - 1, 6))
    gaps = np.sort(np.abs(places[:, None] - places).round(6))
    if k < n - 1 and (gaps[:, k] == gaps[:, k + 1]).any():
        return None
    return places, draw.numbers(rng, n, 10, 90), k


def _ranks(places: Array, values: Array, start: int, stop: int) -> Array:
    return values[np.argsort(np.abs(places[:, None] - places))[:, start:stop]].mean(axis=1)


def _other_neighbour_mean(places: Array, values: Array, k: int) -> Any:
    ranked = [sorted(zip(abs(places - place), values, strict=True)) for place in places]
    return [sum(value for _, value in row[1 : k + 1]) / k for row in ranked]


@exercise(
    "14-neighbours",
    generate=_street,
    cases=[
        (np.array([0.0, 1, 3, 7]), np.array([10.0, 20, 40, 80]), 2),
        (np.array([9.0, 0, 4, 1, 20]), np.array([5.0, 1, 7, 2, 30]), 3),
    ],
    starter=_own_neighbour,
    hints=[
        "Which place is always in column 0 of the sorted positions?",
        "Start the slice at 1, and make sure that it still holds `k` columns.",
    ],
    why="Column 0 is the row itself, at distance zero. Columns 1 to k are its real neighbours.",
    mistakes=[
        (
            _own_neighbour,
            "Each place is still its own nearest neighbour, so its value leaks into its feature.",
        ),
        (
            lambda p, v, k: _ranks(p, v, 1, k),
            "The leak is gone, but only k − 1 neighbours are averaged. A slice stops before its "
            "end.",
        ),
        (
            lambda p, v, k: _ranks(p, v, 0, k + 1),
            "There are k other places now, but the place itself is still among them.",
        ),
        (
            lambda p, v, k: _ranks(p, v, 1, 3),
            "That works only for two neighbours. Use `k` in the slice.",
        ),
    ],
    others=[_other_neighbour_mean],
    still_right=[
        "distance = np.abs(places - places[:, None])",
        "nearest = np.argsort(distance)[:, 1:k + 1]",
    ],
)
def neighbour_mean(places: Array, values: Array, k: int) -> Array:
    distance = np.abs(places[:, None] - places)
    nearest = np.argsort(distance, axis=1)[:, 1 : k + 1]
    return values[nearest].mean(axis=1)


def _landmark(rng: np.random.Generator, n: int) -> tuple:
    X = draw.numbers(rng, (n, draw.whole(rng, 1, 4)), -3, 3)
    return X, draw.numbers(rng, X.shape[1], -3, 3), draw.number(rng, 1.2, 4)


@exercise(
    "14-bump",
    generate=_landmark,
    cases=[
        (np.array([[1.0, 1], [4, 5], [2, 1]]), np.array([1.0, 1]), 5.0),
        (np.array([[0.0, 1, 2], [2, 0, 1]]), np.array([1.0, 1, 0]), 1.5),
    ],
    hints=[
        "`X - landmark` subtracts the landmark from every row. Square that, and sum along each "
        "row with `axis=1`.",
        "Divide those squared distances by `2 * width**2`, change the sign, and take `np.exp`.",
    ],
    why="A row at the landmark gets 1, and a row one width away gets about 0.61.",
    mistakes=[
        (
            lambda X, c, s: np.exp(((X - c) ** 2).sum(axis=1) / (2 * s**2)),
            "The minus sign is missing, so the feature grows with distance instead of fading.",
        ),
        (
            lambda X, c, s: np.exp(-np.linalg.norm(X - c, axis=1) / (2 * s**2)),
            "This is the bump for the plain distance. The formula uses its square.",
        ),
        (
            lambda X, c, s: np.exp(-((X - c) ** 2).sum(axis=1) / 2 * s**2),
            "The squared distance was multiplied by the squared width, not divided by it. Divide "
            "by `(2 * width**2)`, brackets included.",
        ),
        (
            lambda X, c, s: np.exp(-((X - c) ** 2).sum(axis=1) / (2 * s)),
            "The width should be squared too.",
        ),
        (
            lambda X, c, s: np.exp(-((X - c) ** 2) / (2 * s**2)),
            "That is a bump for each column. Add up each row's squares first, with `.sum(axis=1)`.",
        ),
        (
            lambda X, c, s: np.exp(-((X - c) ** 2).sum() / (2 * s**2)),
            "All the rows were added together. `.sum(axis=1)` adds along each row separately.",
        ),
        (
            lambda X, c, s: np.exp(-((X - c) ** 2).sum(axis=0) / (2 * s**2)),
            "There is a bump for each column, from adding down it. A distance adds along a row: "
            "`axis=1`.",
        ),
    ],
    others=[lambda X, c, s: [math.exp(-((math.dist(row, c) / s) ** 2) / 2) for row in X]],
    still_right=["squared_distance = ((landmark - X) ** 2).sum(axis=1)"],
)
def bump(X: Array, landmark: Array, width: float) -> Array:
    squared_distance = ((X - landmark) ** 2).sum(axis=1)
    return np.exp(-squared_distance / (2 * width**2))


@exercise(
    "14-county",
    hints=[
        "Will the client's block groups have training rows next door?",
        "Choose the split that imitates the use.",
    ],
    why="Only the by-region split asked the model to value places with no neighbours in training.",
    mistakes=[
        (
            lambda: "a",
            "The test rows were unused, but they had training rows next door. The client's rows "
            "will have none.",
        ),
        (
            lambda: "c",
            "The two scores answer different questions, and their average answers neither.",
        ),
    ],
    others=["B"],
)
def county() -> str:
    return "b"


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
    others=["(c)"],
)
def recall() -> str:
    return "c"


@cache
def _cars() -> tuple[pd.DataFrame, pd.DataFrame]:
    train, val, _ = split(load_cars(), seed=2)
    return train.dropna(subset=COLUMNS)[:1500], val.dropna(subset=COLUMNS)[:1000]


def _arrays() -> tuple[Array, Array, Array, float]:
    train, val = _cars()
    X, X_new = (part[COLUMNS].to_numpy(float) for part in (train[:200], val[:50]))
    return X, np.log1p(train["msrp"][:200].to_numpy()), X_new, 0.5


def _drawn(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array, float]:
    """Draw X, y, new rows and a width. Larger tables have twins, which count for each other."""
    X, y = draw.regression(rng, n)
    if n > 5:
        X[-1] = X[0]
    return X, y, draw.rows_like(rng, X), draw.number(rng, 0.3, 1.8)


def _no_target(X: Array, y: Array, X_new: Array, width: float) -> tuple:
    return X, X_new, width


def _bumps(X: Array, X_new: Array, scale: Array, divisor: float, power: float = 1) -> Array:
    return np.exp(-((((X_new[:, None] - X) / scale) ** 2).sum(axis=2) ** power) / divisor)


def _other_likeness(X: Array, X_new: Array, width: float) -> Any:
    return np.exp(-0.5 * (cdist(X_new, X, "seuclidean", V=X.var(axis=0, ddof=1)) / width) ** 2)


@exercise(
    "14-lab-likeness",
    cases=[(np.array([[0.0], [4]]), np.array([[0.0], [2], [8]]), 2.0)],
    generate=lambda rng, n: _no_target(*_drawn(rng, n)),
    real=lambda: _no_target(*_arrays()),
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
    others=[_other_likeness],
    still_right=[
        "for j in range(X_new.shape[1]):",
        "squared += (known[:, j] - new[:, j][:, None]) ** 2",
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


def _other_comparable_price(X: Array, y: Array, X_new: Array, width: float) -> Any:
    def going_rate(weights: Any) -> Any:
        return np.average([*y, np.mean(y)], weights=[*weights, 1])

    others = _other_likeness(X, X, width) * (1 - np.eye(len(X)))
    return [np.array([*map(going_rate, t)]) for t in (others, _other_likeness(X, X_new, width))]


@exercise(
    "14-lab-comparable",
    cases=[(np.array([[0.0], [0], [9]]), np.array([1.0, 3, 8]), np.array([[0.0]]), 0.2)],
    generate=_drawn,
    real=_arrays,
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
    others=[_other_comparable_price],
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
    misled = train.assign(msrp=train["msrp"] / 10)
    if rmse(y, np.ravel(answer(misled, rows))) <= goal:
        return False, contest.KNOWS_TOO_MUCH
    return True, f"Your validation RMSE is {score:.3f}, which beats {goal:.3f}."


def _other_predict_log_price(train: pd.DataFrame, rows: pd.DataFrame) -> Any:
    def X(cars: Any) -> Any:
        logs = np.log(cars[["engine_hp", "city_mpg"]])
        return np.hstack([logs, one_hot(cars, top_levels(train, ["year", "make"], 50))])

    return fit_linear(X(train), np.log1p(train.msrp), 1).predict(X(rows))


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
    others=[_other_predict_log_price],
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
