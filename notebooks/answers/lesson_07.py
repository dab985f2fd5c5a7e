"""The exercises and the lab of lesson 07."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
lazy from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.method.metrics import mae, r2, rmse
from helpers.method.textbook import add_ones

from . import blocks, draw, table_rules
from .blocks import MORE_ROWS, MORE_TRAIN, ROWS, TRAIN, VALUE


@exercise(
    "07-metric",
    cases=[
        (np.array([9, 99]), np.array([19, 99])),
        (np.array([2000, 30, 500]), np.array([1000, 45, 900])),
        (np.array([70, 800, 25]), np.array([20, 750, 4])),
    ],
    generate=lambda rng, n: (rng.integers(0, 900, n), rng.integers(0, 900, n)),
    hints=[
        "Take `np.log1p` of both arrays, and subtract to get the residuals.",
        "Then read RMSE backwards: square the residuals, take the mean, take the root.",
    ],
    why="This is the score that Part I reports. It is sometimes called RMSLE, with L for "
    "logarithmic.",
    mistakes=[
        (
            lambda a, b: rmse(np.log1p(a), np.log1p(b)) ** 2,
            "There is no square root, so this is the mean squared error. Finish with `np.sqrt`.",
        ),
        (
            lambda a, b: np.sqrt(np.mean(np.log1p(a) - np.log1p(b))),
            "This is the root of the mean residual: the square is missing. Square each residual "
            "before you take the mean.",
        ),
        (
            lambda a, b: np.sqrt(np.mean(np.log1p(b) - np.log1p(a))),
            "This is the root of the mean difference of logs: the square is missing. Square each "
            "difference before you take the mean.",
        ),
        (rmse, "That is the RMSE in dollars. Take logs of both arrays first."),
        (
            lambda a, b: rmse(np.log(a), np.log(b)),
            "This is the RMSE of plain logs. The course's log price is `log1p`, not `log`.",
        ),
        (
            lambda a, b: mae(np.log1p(a), np.log1p(b)),
            "This is the MAE of the logs, the mean size of the residuals. Square them, take the "
            "mean, and take the root last.",
        ),
        (
            lambda a, b: np.linalg.norm(np.log1p(a) - np.log1p(b)),
            "This is the root of the sum of the squares, which grows with the number of rows. "
            "Take their mean.",
        ),
        (
            lambda a, b: abs(np.mean(np.log1p(a) - np.log1p(b))),
            "This is the size of the mean residual, in which misses cancel. Square each residual "
            "first.",
        ),
        (
            lambda a, b: np.log1p(rmse(a, b)),
            "That is the log of the RMSE. We want the RMSE of the logs.",
        ),
        (
            lambda a, b: np.sqrt(np.mean(np.log1p(a - b) ** 2)),
            "This is built from the logs of the differences, and a difference can be negative. "
            "Take the logs first, and then subtract.",
        ),
    ],
    others=[lambda a, b: math.dist(np.log(a + 1), np.log(b + 1)) / len(a) ** 0.5],
    still_right=["residuals = np.log1p(predicted_prices) - np.log1p(prices)"],
)
def log_rmse(prices: Array, predicted_prices: Array) -> float:
    residuals = np.log1p(prices) - np.log1p(predicted_prices)
    return np.sqrt(np.mean(residuals**2))


@exercise(
    "07-residual",
    hints=[
        "A residual is actual minus predicted. Which is the larger, if it is negative?",
        "A difference of logs is a ratio, and `np.exp(1.5)` is about 4.5.",
    ],
    why="A negative residual means that the prediction was too high, here by a factor of exp(1.5).",
    mistakes=[
        (
            lambda: "b",
            "The factor is right, but the direction is not. Actual minus predicted is negative "
            "when the prediction is the larger.",
        ),
        (
            lambda: "c",
            "The residual is a difference of logs, so it stands for a ratio and not for dollars.",
        ),
    ],
    others=[["a"]],
)
def residual() -> str:
    return "a"


def _peeks(y_train: Array, y_val: Array) -> float:
    guess = y_val.mean()
    return np.sqrt(np.mean((y_val - guess) ** 2))


@exercise(
    "07-baseline",
    cases=[
        (np.array([1.0, 2, 6]), np.array([5.0, 7])),
        (np.array([4.0, 4, 10, 2]), np.array([1.0, 2, 9])),
    ],
    generate=lambda rng, n: (draw.tied(rng, n), draw.numbers(rng, draw.whole(rng, 1, n + 2))),
    starter=_peeks,
    hints=[
        "One of the function's arguments is never used.",
        "Even this model has something to learn: its one guess. Which rows may it learn from?",
    ],
    why="The guess is learned from the training targets and scored on the validation targets, "
    "like any other model.",
    mistakes=[
        (
            _peeks,
            "The guess is still the mean of the validation targets, so the model has seen the "
            "answers.",
        ),
        (
            lambda t, v: t.std(),
            "Now you both learn and score on the training targets. Score on `y_val`.",
        ),
        (
            lambda t, v: np.sqrt(np.mean((v - np.append(t, v).mean()) ** 2)),
            "The guess still depends partly on the validation targets. Use the training targets "
            "alone.",
        ),
    ],
    others=[lambda t, v: rmse(v, [t.mean()] * len(v))],
    still_right=["return np.sqrt(np.mean((guess - y_val) ** 2))"],
)
def no_feature_rmse(y_train: Array, y_val: Array) -> float:
    guess = y_train.mean()
    return np.sqrt(np.mean((y_val - guess) ** 2))


@exercise(
    "07-recall",
    hints=["The method's name says it.", "Misses in opposite directions must not cancel."],
    why="Squares stop the misses from cancelling, and make the loss a bowl with one bottom.",
    mistakes=[
        (lambda: "a", "Misses in opposite directions cancel in a plain sum, however large."),
        (lambda: "b", "Every residual counts towards the loss, and not only the largest."),
        (lambda: "c", "The loss measures the misses. The weights may be as large as they need."),
    ],
    others=["D"],
)
def recall() -> str:
    return "d"


def _other_report_card(y: Array, y_pred: Array) -> Any:
    return {
        "r2": r2_score(y, y_pred),
        "mae": mean_absolute_error(y, y_pred),
        "rmse": root_mean_squared_error(y, y_pred),
        "median_miss": np.median(abs(y_pred / y - 1)),
    }


def _by_income() -> Array:
    return linear_predictions(*blocks.parts(), ["median_income"])


@exercise(
    "07-lab-card",
    cases=[
        (np.array([10.0, 20.0, 30.0, 40.0]), np.array([11.0, 16.0, 30.0, 47.0])),
        (np.array([200.0, 50.0, 120.0]), np.array([20.0, 90.0, 150.0])),
    ],
    generate=lambda rng, n: (draw.tied(rng, n, 1, 90), draw.numbers(rng, n, -9, 90)),
    real=lambda: (blocks.parts()[1][VALUE].to_numpy(), _by_income()),
    hints=[
        "Work out `residuals = y - y_pred` once. All four scores are made from it.",
        "R² is 1 minus the sum of the squared residuals over the sum of `(y - y.mean()) ** 2`.",
        "Each miss as a share of the value is `np.abs(residuals) / y`. Take `np.median` of those.",
    ],
    why="Two scores are in dollars, and two are shares that can be compared between tables.",
    mistakes=[
        (
            lambda y, p: report_card(y, p) | {"rmse": np.mean((y - p) ** 2)},
            "`rmse` is the mean squared error. The root is missing.",
        ),
        (
            lambda y, p: report_card(y, p) | {"r2": 1 - r2(y, p)},
            "`r2` is the share of the squared error that remains. Subtract it from 1.",
        ),
        (
            lambda y, p: report_card(y, p) | {"r2": r2(p, y)},
            "`r2` measures against the spread of the predictions. Use the spread of `y`.",
        ),
        (
            lambda y, p: report_card(y, p) | {"median_miss": np.median(np.abs(y - p))},
            "`median_miss` is in dollars. Divide each miss by its true value before the median.",
        ),
        (
            lambda y, p: report_card(y, p) | {"median_miss": np.median(np.abs(y - p) / p)},
            "`median_miss` is a share of the prediction. Divide by the true value.",
        ),
        (
            lambda y, p: report_card(y, p) | {"median_miss": np.median((y - p) / y)},
            "`median_miss` keeps the signs of the misses. Take their sizes with `np.abs`.",
        ),
        (
            lambda y, p: report_card(y, p) | {"median_miss": 100 * np.median(np.abs(y - p) / y)},
            "`median_miss` is in per cent. Leave it as a share, such as 0.25.",
        ),
    ],
    others=[_other_report_card],
    still_right=[
        "residuals = y_pred - y",
        "card['r2'] = 1 - np.sum(residuals ** 2) / np.sum((y.mean() - y) ** 2)",
    ],
)
def report_card(y: Array, y_pred: Array) -> dict[str, float]:
    residuals = y - y_pred
    card = {}
    card["rmse"] = np.sqrt(np.mean(residuals**2))
    card["mae"] = np.mean(np.abs(residuals))
    card["r2"] = 1 - np.sum(residuals**2) / np.sum((y - y.mean()) ** 2)
    card["median_miss"] = np.median(np.abs(residuals) / y)
    return card


_BOTH = ["median_income", "total_bedrooms"]
_THREE = ["housing_median_age", "total_bedrooms", "median_income"]


def _without_intercept(train: pd.DataFrame, rows: pd.DataFrame, columns: list[str]) -> Array:
    medians = train[columns].median()
    w = np.linalg.lstsq(train[columns].fillna(medians), train[VALUE])[0]
    return rows[columns].fillna(medians) @ w


def _other_linear_predictions(train: pd.DataFrame, rows: pd.DataFrame, columns: list[str]) -> Any:
    A = add_ones(blocks.filled(train, train, columns))
    w = np.linalg.inv(A.T @ A) @ A.T @ train[VALUE].to_numpy()
    return w[0] + blocks.filled(train, rows, columns) @ w[1:]


@exercise(
    "07-lab-predict",
    cases=[(TRAIN, ROWS, ["median_income"]), (TRAIN, ROWS, _BOTH), (MORE_TRAIN, MORE_ROWS, _THREE)],
    generate=blocks.pair_to_fit,
    sizes=blocks.FEW_SIZES,
    real=lambda: (*blocks.parts(), list(blocks.RANGES)),
    assess=table_rules.lined_up(TRAIN, ROWS, _BOTH),
    tolerance=1e-6,
    hints=[
        "Make two design matrices, one from `train` and one from `rows`. Fill both with "
        "`train[columns].median()`, and put the ones in front with `np.column_stack`.",
        "`np.linalg.lstsq(A_train, y)[0]` gives the weights. Multiply the other matrix by them.",
    ],
    why="Everything is learned from `train`, and `rows` is only multiplied.",
    mistakes=[
        (
            lambda train, rows, c: linear_predictions(rows, rows, c),
            "This model was fitted on `rows`, so it has seen the answers. Fit it on `train`.",
        ),
        (
            lambda train, rows, c: linear_predictions(train, rows.fillna(rows[c].median()), c),
            "The gaps in `rows` hold its own medians. Fill both tables from `train`.",
        ),
        (
            lambda train, rows, c: linear_predictions(train.fillna(0), rows.fillna(0), c),
            "The gaps hold zeros. Fill them with the training medians.",
        ),
        (_without_intercept, "This fit has no intercept. Add the column of ones to both matrices."),
    ],
    others=[_other_linear_predictions],
)
def linear_predictions(train: pd.DataFrame, rows: pd.DataFrame, columns: list[str]) -> Array:
    medians = train[columns].median()
    A_train = np.column_stack([np.ones(len(train)), train[columns].fillna(medians)])
    A_rows = np.column_stack([np.ones(len(rows)), rows[columns].fillna(medians)])
    w = np.linalg.lstsq(A_train, train["median_house_value"])[0]
    return A_rows @ w


_RIVALS = {"bedrooms": ["total_bedrooms"], "income": ["median_income"]}
# One large miss against three middling ones, which RMSE and MAE rank in opposite orders.
_EXACT = pd.DataFrame({"a": [1.0, 2.0, 3.0], "b": [1.0, 2.0, 3.0], VALUE: [10.0, 20.0, 30.0]})
_OFF = _EXACT.assign(a=[1.0, 2.0, 8.0], b=[3.0, 4.0, 5.0])


def _other_league_table(train: pd.DataFrame, val: pd.DataFrame, candidates: dict) -> Any:
    cards = [
        _other_report_card(val[VALUE], _other_linear_predictions(train, val, c))
        for c in candidates.values()
    ]
    return pd.DataFrame(cards, index=list(candidates)).sort_values(by="rmse")


def _with_rivals(rng: Generator, n: int) -> tuple:
    train, val = blocks.pair(rng, n + 3, *_THREE)
    rivals = draw.shuffled(rng, _RIVALS | {"both": _BOTH, "three": _THREE})
    return train, val, dict(list(rivals.items())[: draw.whole(rng, 2, 4)])


@exercise(
    "07-lab-league",
    cases=[
        (TRAIN, ROWS, _RIVALS),
        (_EXACT, _OFF, {"one large miss": ["a"], "three middling": ["b"]}),
        (MORE_TRAIN, MORE_ROWS, {"two": _BOTH, "age": ["housing_median_age"], "three": _THREE}),
    ],
    generate=_with_rivals,
    sizes=(3, 4, 6, 9, 30),
    real=lambda: (*blocks.parts(), _RIVALS | {"all": list(blocks.RANGES)}),
    tolerance=1e-6,
    hints=[
        "Loop over `candidates.items()`. Predict for `val`, and keep the report card in a "
        "dictionary under the candidate's name.",
        "`pd.DataFrame(cards)` makes each card a column, and `.T` turns them into rows. Then sort "
        'by `"rmse"`.',
    ],
    why="Every candidate is fitted on the same rows and scored on the same others, so it is fair.",
    mistakes=[
        (
            lambda train, val, c: league_table(train, train, c),
            "These are the scores on the training rows. Score on `val`.",
        ),
        (
            lambda train, val, c: league_table(train, val, c).loc[list(c)],
            "The scores are right, but not sorted. Put the lowest RMSE first.",
        ),
        (
            lambda train, val, c: league_table(train, val, c).iloc[::-1],
            "The worst model comes first. A lower RMSE is better.",
        ),
        (
            lambda train, val, c: league_table(train, val, c).sort_values("mae"),
            "The models are in order of MAE. Put the lowest RMSE first.",
        ),
        (
            lambda train, val, c: league_table(val, val, c),
            "That is a leak: these models were fitted on `val`. Fit them on `train`.",
        ),
        (lambda *case: league_table(*case).reset_index(drop=True), "should be labelled"),
    ],
    others=[_other_league_table],
    still_right=["y = val['median_house_value']"],
)
def league_table(train: pd.DataFrame, val: pd.DataFrame, candidates: dict) -> pd.DataFrame:
    y = val["median_house_value"].to_numpy()
    cards = {}
    for name, columns in candidates.items():
        y_pred = linear_predictions(train, val, columns)
        cards[name] = report_card(y, y_pred)
    return pd.DataFrame(cards).T.sort_values("rmse")


@exercise(
    "07-lab-where",
    cases=[
        (TRAIN, np.array([110e3, 150e3, 300e3, 400e3, 280e3, 250e3]), "ocean_proximity"),
        (TRAIN, np.array([90e3, 100e3, 320e3, 450e3, 205e3, 200e3]), "median_income"),
    ],
    generate=lambda rng, n: (
        blocks.table(rng, n),
        1000.0 * rng.integers(50, 500, n),
        "ocean_proximity",
    ),
    sizes=blocks.FEW_SIZES,
    real=lambda: (blocks.parts()[1], _by_income(), "ocean_proximity"),
    hints=[
        '`rows["median_house_value"] - y_pred` is a Series of residuals, and its '
        "`.groupby(rows[column])` gathers them by level.",
        "A level's RMSE is the root of the mean of its squared residuals, so square before you "
        "group.",
    ],
    why="The mean shows which way the model leans for a level, and the RMSE how far it misses.",
    mistakes=[
        (
            lambda rows, p, c: residuals_by(rows, 2 * rows[VALUE] - p, c),
            "The means have the wrong sign. A residual is the true value minus the prediction.",
        ),
        (
            lambda rows, p, c: residuals_by(rows, p, c).assign(rmse=lambda t: t["mean"].abs()),
            "`rmse` is only the size of the mean, in which misses cancel. Square each residual "
            "before you average.",
        ),
        (
            lambda rows, p, c: residuals_by(rows, p, c).assign(rmse=lambda t: t["rmse"] ** 2),
            "`rmse` is the mean squared error. The root is missing.",
        ),
        (
            lambda rows, p, c: residuals_by(rows, p, c).assign(
                rmse=(rows[VALUE] - p).groupby(rows[c]).std()
            ),
            "`rmse` is the spread of the residuals around their own mean. An RMSE measures from "
            "zero: square, average and take the root.",
        ),
        (
            lambda rows, p, c: residuals_by(rows, pd.Series(p).reindex(rows.index), c),
            "The predictions were paired with the rows by label, and the labels of `rows` are not "
            "their positions. Leave `y_pred` as an array, which pairs by position.",
        ),
        (lambda *case: residuals_by(*case).reset_index(drop=True), "should be labelled"),
    ],
    others=[
        lambda rows, y_pred, column: (
            rows.assign(e=rows[VALUE] - y_pred)
            .groupby(column)["e"]
            .agg(rmse=lambda e: rmse(e, 0 * e), mean="mean")
        )
    ],
)
def residuals_by(rows: pd.DataFrame, y_pred: Array, column: str) -> pd.DataFrame:
    residuals = rows["median_house_value"] - y_pred
    table = pd.DataFrame()
    table["mean"] = residuals.groupby(rows[column]).mean()
    table["rmse"] = np.sqrt((residuals**2).groupby(rows[column]).mean())
    return table
