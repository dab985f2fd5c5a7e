"""Homework 5 · How powerful is it, and how sure are we?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
lazy from sklearn.linear_model import LinearRegression
lazy from sklearn.model_selection import PredefinedSplit, cross_val_score

from coursekit.checking.records import exercise
from coursekit.classroom.homework import Tables, Written
from helpers.method.datasets import load_cars
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.metrics import rmse
lazy from helpers import conformal_margin

from . import samples

FEATURES = ["cylinders", "mpg", "year"]
FIRST, LAST = np.arange(150), np.arange(150, 300)


def load() -> pd.DataFrame:
    """Return the cars that burn fuel, of the models that have five distinct listings or more."""
    cars = load_cars().query("engine_fuel_type != 'electric'")
    cars = cars.rename(columns={"engine_cylinders": "cylinders", "city_mpg": "mpg"})
    cars = cars.assign(name=cars["make"] + "_" + cars["model"], power=np.log1p(cars["engine_hp"]))
    cars = cars[["name", *FEATURES, "power"]].dropna().round(4).drop_duplicates()
    return cars[cars.groupby("name")["name"].transform("size") >= 5]


def draw(rng: np.random.RandomState, cars: pd.DataFrame) -> Tables:
    """Draw five listings of each of 60 car models, with cars on every stretch of the hinges.

    The misses next to the margin differ from it, so that a wrong rank or a kept sign shows.
    """
    while True:
        chosen = cars[cars["name"].isin(rng.choice(cars["name"].unique(), 60, replace=False))]
        rows = chosen.sample(frac=1, random_state=rng).groupby("name").head(5)
        rows = rows.sort_values("name", kind="stable")
        misses = np.sort(_residuals(rows, FIRST, LAST))
        apart = np.diff([misses[135], *np.sort(np.abs(misses))[134:137]]).min() > 1e-4
        if apart and rows["mpg"].min() < 16 and rows["mpg"].max() > 22:
            return {"cars": rows}


def _residuals(cars: pd.DataFrame, fit: Array, score: Array) -> Array:
    X, y = cars[FEATURES].to_numpy(), cars["power"].to_numpy()
    return y[score] - fit_linear(X[fit], y[fit]).predict(X[score])


def _scores(cars: pd.DataFrame, fold: Array, slip: str = "") -> list[float]:
    scores = []
    for turn in range(5):
        held = fold == turn
        fit = {"all rows": fold >= 0, "swapped": held}.get(slip, ~held)
        score = ~held if slip in ("swapped", "training rows") else held
        scores.append(np.sqrt(np.mean(_residuals(cars, fit, score) ** 2)))
    return scores


BY_ROW, BY_NAME = np.arange(300) % 5, np.arange(300) // 5 % 5
SLIPS = {
    "all rows": "One model was fitted on all the rows, so no fold is new to it. Fit afresh in each "
    "turn, without that turn's fold.",
    "training rows": "Each model is scored on the rows that it was fitted on. Score it on the fold "
    "that was held out.",
    "swapped": "Each model is fitted on one fold and scored on the other four. It should be the "
    "other way round.",
}


_POWER = ["cylinders", "mpg", "year"]


_RMSE = "neg_root_mean_squared_error"


def _by_fold(cars: pd.DataFrame, folds: Any) -> Any:
    split = PredefinedSplit(folds)
    return -cross_val_score(LinearRegression(), cars[_POWER], cars.power, cv=split, scoring=_RMSE)


@exercise(
    "h5-folds",
    points=3,
    lesson="12",
    **samples.inputs("h5-folds"),
    tolerance=1e-6,
    hints=["`np.arange(len(cars)) % 5` gives each row's fold.", "Fit inside the loop."],
    why="Every row is scored once, by a model that has not seen it. It has seen its near twins.",
    mistakes=[
        *((partial(_scores, fold=BY_ROW, slip=slip), text) for slip, text in SLIPS.items()),
        (
            partial(_scores, fold=np.arange(300) // 60),
            "These folds are five unbroken stretches of the table. Deal the rows out in turn.",
        ),
    ],
    others=[lambda cars: _by_fold(cars, [0, 1, 2, 3, 4] * 60)],
    still_right=[
        "X, y = (cars[FEATURES], cars['power'].to_numpy())",
        "X, y = (cars[FEATURES].to_numpy(), cars['power'])",
        "models = [fit_linear(X[fold != k], y[fold != k]) for k in range(6)]",
        "return [rmse(models[k].predict(X[fold == k]), y[fold == k]) for k in range(5)]",
    ],
)
def row_folds(cars: pd.DataFrame) -> list[float]:
    X, y = cars[FEATURES].to_numpy(), cars["power"].to_numpy()
    fold = np.arange(len(cars)) % 5
    models = [fit_linear(X[fold != k], y[fold != k]) for k in range(5)]
    return [rmse(y[fold == k], models[k].predict(X[fold == k])) for k in range(5)]


@exercise(
    "h5-groups",
    points=3,
    lesson="12",
    **samples.inputs("h5-groups"),
    tolerance=1e-6,
    hints=[
        "Only the line that makes the folds changes.",
        "`pd.factorize(column)[0]` numbers the names in the order in which they first appear.",
    ],
    why="A car model is now wholly in one fold, so the score is for models that were never seen.",
    mistakes=[
        (
            partial(_scores, fold=BY_ROW),
            "The rows were dealt out, and not the names, so every held-out car has near twins "
            "among the training rows.",
        ),
        *((partial(_scores, fold=BY_NAME, slip=slip), text) for slip, text in SLIPS.items()),
    ],
    others=[lambda cars: _by_fold(cars, cars.groupby("name").ngroup() % 5)],
    still_right=[
        "X, y = (cars[FEATURES], cars['power'].to_numpy())",
        "X, y = (cars[FEATURES].to_numpy(), cars['power'])",
        "models = [fit_linear(X[fold != k], y[fold != k]) for k in range(6)]",
        "return [rmse(models[k].predict(X[fold == k]), y[fold == k]) for k in range(5)]",
    ],
)
def name_folds(cars: pd.DataFrame) -> list[float]:
    X, y = cars[FEATURES].to_numpy(), cars["power"].to_numpy()
    fold = pd.factorize(cars["name"])[0] % 5
    models = [fit_linear(X[fold != k], y[fold != k]) for k in range(5)]
    return [rmse(y[fold == k], models[k].predict(X[fold == k])) for k in range(5)]


def _steps(cars: pd.DataFrame) -> Array:
    mpg = cars["mpg"]
    return fit_linear(np.column_stack([mpg, mpg > 16, mpg > 22]), cars["power"]).weights.cumsum()


def _other_three_slopes(cars: pd.DataFrame) -> Any:
    stretches = [cars.mpg.clip(None, 16), cars.mpg.clip(16, 22), cars.mpg.clip(22, None)]
    return list(fit_linear(np.column_stack(stretches), cars.power).weights)


@exercise(
    "h5-hinge",
    points=3,
    lesson="13",
    **samples.inputs("h5-hinge"),
    tolerance=1e-6,
    hints=[
        "A hinge is `np.maximum(0, mpg - knot)`.",
        "Past a knot, that hinge's weight is added to the slope so far.",
    ],
    why="A hinge's weight is a change of slope, so the slopes are the weights' running total.",
    mistakes=[
        (
            lambda cars: np.diff(three_slopes(cars), prepend=0),
            "These are the weights. A hinge's weight is the change of slope at its knot, so add "
            "them up to get the slopes.",
        ),
        (
            lambda cars: (s := three_slopes(cars)) - [0, 0, s[1] - s[0]],
            "The last slope leaves out the first hinge, which goes on past the second knot.",
        ),
        (
            _steps,
            "These come from yes-or-no columns, which make the line jump at a knot. A hinge grows "
            "with the distance past the knot, and so bends it.",
        ),
    ],
    others=[_other_three_slopes],
    still_right=[
        "X = np.column_stack([mpg, np.maximum(mpg - 16, 0), np.maximum(0, mpg - 22)])",
        "X = np.column_stack([mpg, np.maximum(0, mpg - 16), np.maximum(mpg - 22, 0)])",
    ],
)
def three_slopes(cars: pd.DataFrame) -> Array:
    mpg = cars["mpg"]
    X = np.column_stack([mpg, np.maximum(0, mpg - 16), np.maximum(0, mpg - 22)])
    return np.cumsum(fit_linear(X, cars["power"]).weights)


def _total(cars: pd.DataFrame) -> pd.Series:
    return cars.groupby("name")["power"].transform("sum")


@exercise(
    "h5-others",
    points=3,
    lesson="14",
    **samples.inputs("h5-others"),
    hints=[
        '`cars.groupby("name")["power"].transform("sum")` gives each row its name\'s total.',
        "Take the row's own value from that total. How many rows are left?",
    ],
    why="A feature made from targets must leave out the row's own, or it hands over the answer.",
    mistakes=[
        (
            lambda cars: rmse(cars["power"], _total(cars) / 5),
            "Each car's own power is part of its mean, so the score is too good. Leave the row "
            "itself out.",
        ),
        (
            lambda cars: rmse(cars["power"], (_total(cars) - cars["power"]) / 5),
            "The row's own power is out of the total, but the row is still in the count.",
        ),
        (
            lambda cars: rmse(cars["power"], _total(cars) / 4),
            "The row is out of the count, but its own power is still in the total.",
        ),
    ],
    others=[lambda c: 1.25 * rmse(c.power, c.groupby("name").power.transform("mean"))],
    still_right=["return rmse(others, cars['power'])"],
)
def others_rmse(cars: pd.DataFrame) -> float:
    by_name = cars.groupby("name")["power"]
    others = (by_name.transform("sum") - cars["power"]) / (by_name.transform("size") - 1)
    return rmse(cars["power"], others)


def _held_out(margin: Callable[[Array], float], cars: pd.DataFrame) -> tuple[float, float]:
    residuals = _residuals(cars, FIRST, LAST)
    return np.sqrt(np.mean(residuals**2)), margin(residuals)


def _ranked(position: int, residuals: Array) -> float:
    return np.sort(np.abs(residuals))[position]


def _other_range_margin(cars: pd.DataFrame) -> Any:
    model = LinearRegression().fit(cars[_POWER][:150], cars.power[:150])
    misses = (cars.power - model.predict(cars[_POWER]))[150:].to_numpy()
    return np.linalg.norm(misses) / 150**0.5, conformal_margin(misses)


@exercise(
    "h5-margin",
    points=4,
    lesson="13",
    **samples.inputs("h5-margin"),
    tolerance=1e-6,
    hints=[
        "Sort the sizes of the 150 held-out residuals.",
        "0.9 × 151 rounds up to 136, and the 136th smallest is at position 135.",
    ],
    why="A new car's miss is as likely to take any rank among the held-out misses as any other.",
    mistakes=[
        (
            lambda cars: _held_out(lambda _: _ranked(135, _residuals(cars, FIRST, FIRST)), cars),
            "This margin comes from the rows that the model was fitted on, whose misses tend to be "
            "too small. Use the held-out rows.",
        ),
        (
            partial(_held_out, lambda residuals: np.sort(residuals)[135]),
            "The residuals kept their signs, so large misses on one side count as small. Sort "
            "their sizes.",
        ),
        (
            partial(_held_out, partial(_ranked, 136)),
            "This is one place too far up. Ranks count from 1, and positions from 0.",
        ),
        (
            partial(_held_out, partial(_ranked, 134)),
            "This is one place too far down. The rank uses n + 1, and is rounded up.",
        ),
        (
            partial(_held_out, lambda residuals: np.quantile(np.abs(residuals), 0.9)),
            "This is the plain 90% quantile, which is a little too small to keep the promise. The "
            "rank allows for the new car by using n + 1.",
        ),
    ],
    others=[_other_range_margin],
    still_right=["sizes = np.sort(np.abs(model.predict(held[FEATURES]) - held['power']))"],
)
def range_margin(cars: pd.DataFrame) -> tuple[float, float]:
    fit, held = cars.iloc[:150], cars.iloc[150:]
    model = fit_linear(fit[FEATURES], fit["power"])
    sizes = np.sort(np.abs(held["power"] - model.predict(held[FEATURES])))
    rank = int(np.ceil(0.9 * (len(sizes) + 1)))
    return np.sqrt(np.mean(sizes**2)), sizes[rank - 1]


WRITTEN = [
    Written(
        "h5-launch",
        2,
        [
            "1 point: a new car model has no other listings, so question 4's method has nothing "
            "to average, and its score says nothing about this use.",
            "1 point: quotes the mean of question 2's scores, since only those folds hold out "
            "whole car models.",
        ],
    ),
    Written(
        "h5-promise",
        2,
        [
            "1 point: about 90% of new cars like the held-out ones fall in their range, on "
            "average. That is no promise for one kind of car, such as sports cars.",
            "1 point: measure the coverage on held-out sports cars alone, and give them a margin "
            "of their own if it falls short.",
        ],
    ),
]
