"""Exercises for lesson 10."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from helpers.method import practice
from helpers.method.datasets import normalise
from helpers.method.linear import fit_linear
from helpers.method.metrics import rmse
from helpers.method.splits import split
from helpers.method.textbook import Levels, car_features, car_levels, textbook_ridge
from helpers.workbook.exercises import exercise


@exercise(
    "10-peek",
    hints=[
        "Fitting is not the only way to learn from rows. What did you use the test rows for?",
        "Some ideas helped on those particular rows by luck, and you kept them.",
    ],
    why="Choosing by the test score makes it a validation score, which flatters the winner. Try "
    "new ideas on other rows.",
    mistakes=[
        (
            lambda: "a",
            "The weights never saw those rows, but your choices did. Keeping what helps there is "
            "a slow way of fitting to them.",
        ),
        (
            lambda: "c",
            "You kept only the changes that lowered the score, lucky ones included. That pushes "
            "it down, not up.",
        ),
    ],
)
def peek() -> str:
    return "b"


def _by_position(car: dict, intercept: float, weights: dict) -> float:
    log_price = intercept + np.dot(list(car.values()), list(weights.values()))
    return np.expm1(log_price)


def _log_price(car: dict, weights: dict) -> float:
    return sum(weights[name] * car[name] for name in weights)


@exercise(
    "10-quote",
    cases=[
        ({"age": 5, "hp": 200}, 9.0, {"hp": 0.005, "age": -0.1}),
        ({"doors": 4, "hp": 90, "age": 1}, 2.0, {"hp": 0.01, "age": -0.2, "doors": 0.1}),
    ],
    starter=_by_position,
    hints=[
        "Look at the order of the keys in the two dictionaries.",
        "Loop over the names in `weights`, and look each one up in `car`.",
    ],
    why="A form's fields can arrive in any order. Matching by name keeps each value with its own "
    "weight.",
    mistakes=[
        (
            _by_position,
            "Values and weights are still paired by position, so the age can meet the weight of "
            "horsepower.",
        ),
        (
            lambda c, i, w: np.exp(i + _log_price(c, w)),
            "The pairing is fixed, but the price is a dollar too high. The inverse of `log1p` is "
            "`expm1`.",
        ),
        (lambda c, i, w: i + _log_price(c, w), "That is the log price. Convert it to dollars."),
        (
            lambda c, i, w: np.expm1(_log_price(c, w)),
            "The pairing is fixed, but the intercept has gone missing.",
        ),
    ],
)
def quote(car: dict, intercept: float, weights: dict) -> float:
    log_price = intercept + sum(weights[name] * car[name] for name in weights)
    return np.expm1(log_price)


def _score(
    fit: pd.DataFrame,
    scored: pd.DataFrame,
    levels: Levels,
    target: Callable = np.log1p,
    fitter: Callable = textbook_ridge,
) -> float:
    model = fitter(car_features(fit, levels), target(fit["msrp"]), 0.001)
    return rmse(target(scored["msrp"]), model.predict(car_features(scored, levels)))


def _against_dollars(train: pd.DataFrame, val: pd.DataFrame, n: int, back: Callable) -> float:
    levels = car_levels(train, n)
    model = textbook_ridge(car_features(train, levels), np.log1p(train["msrp"]), 0.001)
    return rmse(val["msrp"], back(model.predict(car_features(val, levels))))


_TRAIN, _VAL, _ = split(normalise(practice.cars(500)), seed=0, test=0)


@exercise(
    "10-levels",
    cases=[(_TRAIN, _VAL, 10), (_TRAIN.iloc[:300], _VAL, 3)],
    also=[lambda t, v, n: _score(t, v, car_levels(t, n), fitter=fit_linear)],
    tolerance=1e-5,
    hints=[
        "The steps are those at the top of this lesson: learn the levels, build the features, "
        "fit, predict and score. The check uses simulated cars.",
        'Fit on `car_features(train, levels)` and `np.log1p(train["msrp"])`. Build the '
        "validation features with the same `levels`.",
    ],
    why="On the real cars, more levels keep helping. Five was a convenience, and lesson 13 gives "
    "every level a column.",
    mistakes=[
        (
            lambda t, v, n: _score(t, v, car_levels(t)),
            "This is the score with five levels, whatever `n` is. Pass `n` to `car_levels`.",
        ),
        (
            lambda t, v, n: _score(t, t, car_levels(t, n)),
            "That is the training score, which more columns always improve. Score on `val`.",
        ),
        (
            lambda t, v, n: _score(pd.concat([t, v]), v, car_levels(t, n)),
            "The model was fitted on the validation rows too. That is only for after the "
            "choosing is done.",
        ),
        (
            lambda t, v, n: _score(t, v, car_levels(v, n)),
            "The levels were learned from the validation rows. Learn them from `train`.",
        ),
        (
            lambda t, v, n: _score(t, v, car_levels(t, n), target=np.asarray),
            "The model was fitted and scored in dollars. Use `np.log1p` of the price for both.",
        ),
        (
            lambda t, v, n: _against_dollars(t, v, n, np.asarray),
            "Prices in dollars were compared with predicted log prices. Take the log of the "
            "validation prices too.",
        ),
        (
            lambda t, v, n: _against_dollars(t, v, n, np.expm1),
            "That is the RMSE in dollars. To compare with our other scores, stay with log prices.",
        ),
    ],
)
def validation_rmse(train: pd.DataFrame, val: pd.DataFrame, n: int) -> float:
    levels = car_levels(train, n)
    model = textbook_ridge(car_features(train, levels), np.log1p(train["msrp"]), r=0.001)
    return rmse(np.log1p(val["msrp"]), model.predict(car_features(val, levels)))
