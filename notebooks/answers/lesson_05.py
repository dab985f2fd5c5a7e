"""The exercises and the lab of lesson 05."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
lazy from sklearn.metrics import mean_absolute_error

from coursekit.checking.records import exercise
from helpers.method.inputs import Array

from . import blocks, draw, table_rules
from .blocks import MORE_ROWS, VALUE


@exercise(
    "05-weight",
    tolerance=0.006,
    hints=[
        "First find how much the log price rises: the weight is 0.01 for each horsepower.",
        "Then turn that rise into a factor with `np.exp`.",
    ],
    why="The log price rises by 50 × 0.01 = 0.5, which multiplies the price by about 1.65.",
    mistakes=[
        (lambda: 0.5, "That is the rise in the log price. Turn it into a factor on the price."),
        (
            lambda: 1.5,
            "Fifty rises of 1% compound, like interest, so they come to more than 50%. Use "
            "`np.exp`.",
        ),
        (
            lambda: np.expm1(0.5),
            "That is the increase as a share of the price. The factor is 1 more: use `exp` for "
            "ratios.",
        ),
        (
            lambda: 50 * np.exp(0.01),
            "Fifty factors are multiplied together, not added: that is the power 50.",
        ),
    ],
    others=["1.65"],
)
def factor() -> float:
    return np.exp(50 * 0.01)


@exercise(
    "05-dot",
    cases=[([1, 2, 3], [4, 5, 6]), ([2.5, -1], [2, 7]), ([3, 0, 1, 2], [1, 9, -2, 5])],
    generate=lambda rng, n: (draw.numbers(rng, n).tolist(), draw.tied(rng, n).tolist()),
    hints=[
        "Keep a running total, starting at 0. Add one product to it for each position.",
        "`for a, b in zip(u, v):` visits the matching pairs. Return the total after the loop has "
        "ended.",
    ],
    why="Multiply matching entries, then add. Two vectors go in and one number comes out.",
    mistakes=[
        (np.multiply, "Those are the products. The dot product adds them up into one number."),
        (
            lambda u, v: sum(u) * sum(v),
            "This is the total of `u` times the total of `v`, so every entry has met every other. "
            "Multiply only the entries in matching positions, and add those products.",
        ),
        (
            lambda u, v: u[0] * v[0],
            "Only the first pair was counted. With a loop, `return` belongs after it, not inside "
            "it.",
        ),
        (
            lambda u, v: u[-1] * v[-1],
            "Only the last pair was counted. In a loop, `+=` adds to the total, while a plain `=` "
            "replaces it.",
        ),
        (
            lambda u, v: np.dot(u[1:], v[1:]),
            "The first pair was skipped. Maths counts from 1, but Python counts from 0.",
        ),
    ],
    others=[lambda u, v: np.array(u) @ v],
    still_right=[
        "for b, a in zip(u, v, strict=True):",
        "for a, b in zip(v, u, strict=True):",
        "for a, b in zip(u, v):",
    ],
)
def dot(u: list, v: list) -> float:
    total = 0
    for a, b in zip(u, v, strict=True):
        total += a * b
    return total


def _ones_last(X: Array, w: Array) -> Array:
    A = np.column_stack([X, np.ones(len(X))])
    return A @ w


def _with_weights(rng: Generator, n: int) -> tuple:
    columns = draw.whole(rng, 1, 4)
    return draw.numbers(rng, (n, columns)), draw.numbers(rng, columns + 1)


@exercise(
    "05-ones",
    cases=[
        (np.array([[1, 2], [3, 4], [0, 0]]), np.array([100, 10, 1])),
        (np.array([[2.0], [5.0]]), np.array([1, -3])),
        (np.array([[2.0], [5.0], [-1.5], [0.5]]), np.array([0.5, 2])),
    ],
    generate=_with_weights,
    starter=_ones_last,
    hints=[
        "A row of zeros should be predicted as the intercept. What does it get?",
        "Entry 0 of `w` multiplies column 0 of `A`. Which column should that be?",
    ],
    why="A matrix product pairs columns with weights by position, so the ones must be where the "
    "intercept is.",
    mistakes=[
        (
            _ones_last,
            "The ones are still in the last column, in effect, but the intercept is first in `w`. "
            "Every weight meets the wrong column.",
        ),
        (lambda X, w: X @ w[1:], "The weights now line up, but the intercept is never added."),
        (
            lambda X, w: np.column_stack([np.ones(len(X)), X]) * w,
            "These are the separate products, as `*` gives them. `@` also adds along each row.",
        ),
    ],
    others=[lambda X, w: (w[0] + row @ w[1:] for row in X)],
)
def predict_all(X: Array, w: Array) -> Array:
    A = np.column_stack([np.ones(len(X)), X])
    return A @ w


@exercise(
    "05-recall",
    hints=[
        "A fill is something that the model learns.",
        "In real use, new cars arrive one at a time, after the model is finished.",
    ],
    why="Whatever is learned comes from the training rows, and is applied unchanged to the rest.",
    mistakes=[
        (lambda: "a", "Then the held-out rows would help to shape the model that they examine."),
        (lambda: "b", "A single new car has no such mean, so this could not be done in real use."),
        (lambda: "c", "The test rows stay shut until the end, and nothing is learned from them."),
    ],
    others=["D"],
)
def recall() -> str:
    return "d"


_TWO = pd.DataFrame(
    {
        "median_income": [2.5, 6.0],
        "housing_median_age": [30.0, 12.0],
        "total_rooms": [800.0, 3000.0],
        "households": [200.0, 500.0],
        "ocean_proximity": ["INLAND", "NEAR BAY"],
    },
    index=[7, 3],
)


@exercise(
    "05-lab-features",
    cases=[(_TWO,), (MORE_ROWS,)],
    generate=lambda rng, n: (blocks.table(rng, n, *_TWO.columns[:4], gaps=False),),
    real=lambda: blocks.parts()[:1],
    assess=table_rules.all_numbers(_TWO),
    hints=[
        'Start from `X = pd.DataFrame()`, and add one column at a time: `X["age"] = ...`.',
        '`rows["ocean_proximity"] == "INLAND"` is a mask. Multiplying it by 1 gives ones and '
        "zeros.",
    ],
    why="A linear model can only multiply and add, so every fact has to become a number first.",
    mistakes=[
        (
            lambda rows: home_features(rows).assign(income=rows["median_income"]),
            "`income` is still in tens of thousands of dollars. Multiply it by 10.",
        ),
        (
            lambda rows: home_features(rows).assign(income=rows["median_income"] * 10_000),
            "`income` is in dollars, and should be in thousands: 2.5 becomes 25.",
        ),
        (
            lambda rows: home_features(rows).assign(income=rows["median_income"] / 10),
            "`income` is a hundredth of what it should be. 2.5 tens of thousands is 25 thousands.",
        ),
        (lambda rows: home_features(rows).astype({"inland": bool}), "not stored as numbers"),
        (
            lambda rows: home_features(rows).assign(rooms=rows["total_rooms"]),
            "`rooms` is the total for the whole block group. Divide it by the households.",
        ),
        (
            lambda rows: home_features(rows).assign(inland=0),
            '`inland` is 0 in every row. This table writes the level in capitals: `"INLAND"`.',
        ),
    ],
    others=[
        lambda rows: pd.DataFrame(
            {
                "inland": np.where(rows.ocean_proximity == "INLAND", 1, 0),
                "rooms": rows.total_rooms / rows.households,
                "age": rows.housing_median_age,
                "income": rows.median_income * 10_000 / 1000,
            }
        )
    ],
    still_right=["X['inland'] = (rows['ocean_proximity'] == 'INLAND') / 1"],
)
def home_features(rows: pd.DataFrame) -> pd.DataFrame:
    X = pd.DataFrame()
    X["income"] = 10 * rows["median_income"]
    X["age"] = rows["housing_median_age"]
    X["rooms"] = rows["total_rooms"] / rows["households"]
    X["inland"] = (rows["ocean_proximity"] == "INLAND") * 1
    return X


_X = pd.DataFrame({"income": [20.0, 50.0, 30.0], "age": [10.0, 30.0, 40.0]}, index=[2, 0, 1])
_WEIGHTS = {"age": 2.0, "income": 3.0}
_MORE_X = home_features(MORE_ROWS)
_MORE_WEIGHTS = {"inland": -50_000.0, "income": 4000.0, "rooms": -900.0, "age": 700.0}


def _other_predict_values(X: pd.DataFrame, intercept: float, weights: dict) -> Any:
    return X @ pd.Series(weights) + intercept


def _model(rng: Generator, n: int) -> tuple[pd.DataFrame, float, dict]:
    names = rng.permutation(["income", "age", "rooms", "inland"])[: draw.whole(rng, 2, 4)].tolist()
    X = draw.table(rng, **{name: draw.numbers(rng, n, 0, 9) for name in names})
    weights = {name: draw.number(rng, -9, 9, 1) for name in names}
    return X, draw.number(rng, -50, 50, 1), draw.shuffled(rng, weights)


def _real_model() -> tuple[pd.DataFrame, float, dict]:
    return home_features(blocks.parts()[0].head(1000)), 50_000, _MORE_WEIGHTS


@exercise(
    "05-lab-predict",
    cases=[(_X, 100.0, _WEIGHTS), (_MORE_X, 30_000.0, _MORE_WEIGHTS)],
    generate=_model,
    real=_real_model,
    hints=[
        "`names = list(weights)` gives the features in the dictionary's order, and `X[names]` "
        "puts the columns in that order too.",
        "Build `A` with `np.column_stack`, ones first, and `w` from the intercept and "
        "`weights.values()`. Then return `A @ w`.",
    ],
    why="A matrix product pairs by position and knows no names, so the orders must be made to "
    "agree.",
    mistakes=[
        (
            lambda X, b, w: b + X.to_numpy() @ list(w.values()),
            "The weights were paired with the columns by position, and the two are in different "
            "orders. Match them by name.",
        ),
        (lambda X, b, w: predict_values(X, 0, w), "Every prediction lacks the intercept."),
    ],
    others=[_other_predict_values],
    still_right=["w = [intercept, *weights.values()]"],
)
def predict_values(X: pd.DataFrame, intercept: float, weights: dict) -> Array:
    names = list(weights)
    A = np.column_stack([np.ones(len(X)), X[names]])
    w = np.array([intercept, *weights.values()])
    return A @ w


def _two_rows(X: pd.DataFrame, intercept: float, weights: dict) -> tuple:
    return X.iloc[0], X.iloc[1], weights


@exercise(
    "05-lab-explain",
    cases=[(_X.iloc[1], _X.iloc[0], _WEIGHTS), (_MORE_X.iloc[0], _MORE_X.iloc[5], _MORE_WEIGHTS)],
    generate=lambda rng, n: _two_rows(*_model(rng, 2)),
    real=lambda: _two_rows(*_real_model()),
    hints=[
        "Loop over `weights.items()`, which gives each name with its weight.",
        "A feature's part of the gap is its weight times `one[name] - other[name]`.",
    ],
    why="The intercept is the same for both, so these parts add up to the whole gap.",
    mistakes=[
        (
            lambda one, other, w: explain_gap(other, one, w),
            "Every sign is the wrong way round. Subtract `other` from `one`.",
        ),
        (
            lambda one, other, w: dict(one - other),
            "These are the differences in the features. Multiply each by its weight.",
        ),
        (
            lambda one, other, w: explain_gap(one, 0 * other, w),
            "These are the contributions for `one` alone. Subtract those for `other`.",
        ),
    ],
    others=[lambda one, other, w: one * pd.Series(w) - other * pd.Series(w)],
)
def explain_gap(one: pd.Series, other: pd.Series, weights: dict) -> dict:
    parts = {}
    for name, weight in weights.items():
        difference = one[name] - other[name]
        parts[name] = weight * difference
    return parts


def _lowest(values: list, scores: list) -> float:
    return values[np.argmin(scores)]


def _search(score: Callable, pick: Callable = _lowest) -> Callable:
    def search(X: pd.DataFrame, y: Array, b: float, w: dict, name: str, values: list) -> float:
        return pick(values, [score(y - predict_values(X, b, w | {name: v})) for v in values])

    return search


def _other_best_weight(
    X: pd.DataFrame, y: Array, intercept: float, weights: dict, name: str, candidates: list
) -> Any:
    def miss(weight: Any) -> Any:
        return mean_absolute_error(
            y, _other_predict_values(X, intercept, {**weights, name: weight})
        )

    return min(candidates, key=miss)


def _to_search(rng: Generator, n: int) -> tuple:
    X, intercept, weights = _model(rng, n)
    y = predict_values(X, intercept, weights).round() + draw.numbers(rng, n, -40, 40)
    candidates = draw.distinct(rng, draw.whole(rng, 2, 8)).tolist()
    return X, y, intercept, weights, str(rng.choice(X.columns)), candidates


def _real_search() -> tuple:
    X, *model = _real_model()
    return (
        X,
        blocks.parts()[0].loc[X.index, VALUE].to_numpy(),
        *model,
        "income",
        [*range(0, 6000, 500)],
    )


@exercise(
    "05-lab-search",
    cases=[
        (_X, np.array([200.0, 360.0, 390.0]), 100.0, _WEIGHTS, "income", [3, 4, 5, 6]),
        (_X, np.array([260.0, 370.0, 300.0]), 150.0, _WEIGHTS, "age", [5, 1, 2, 3]),
        (
            _MORE_X,
            MORE_ROWS[VALUE].to_numpy(),
            9e4,
            _MORE_WEIGHTS,
            "age",
            [*range(-3000, 900, 150)],
        ),
    ],
    generate=_to_search,
    sizes=blocks.FEW_SIZES,
    real=_real_search,
    hints=[
        "For each candidate, `weights | {name: candidate}` is a copy of the dictionary with that "
        "one weight changed. Predict with it.",
        "Collect each candidate's average miss, `np.abs(y - predictions).mean()`, in a list. "
        "`np.argmin` gives the position of the lowest.",
    ],
    why="This is fitting by trial and error. The next lesson finds all the weights at once.",
    mistakes=[
        (
            _search(np.mean),
            "This candidate has the lowest mean of the signed misses, which rewards guessing too "
            "high. Take their sizes with `np.abs` first.",
        ),
        (
            _search(lambda misses: np.mean(misses**2)),
            "This candidate is the best for squared misses. Here we want the lowest average size.",
        ),
        (
            _search(lambda misses: np.abs(misses).mean(), lambda values, scores: min(scores)),
            "This is the lowest average miss. Return the candidate that gave it.",
        ),
        (
            _search(lambda misses: np.abs(misses).mean(), lambda values, scores: np.argmin(scores)),
            "This is the best candidate's position in the list. Return the candidate itself.",
        ),
    ],
    others=[_other_best_weight],
    still_right=[
        "misses.append(np.abs(y - predictions).sum())",
        "misses.append(np.abs(predictions - y).mean())",
    ],
)
def best_weight(
    X: pd.DataFrame, y: Array, intercept: float, weights: dict, name: str, candidates: list
) -> float:
    misses = []
    for candidate in candidates:
        trial = weights | {name: candidate}
        predictions = predict_values(X, intercept, trial)
        misses.append(np.abs(y - predictions).mean())
    best = np.argmin(misses)
    return candidates[best]
