"""Exercises for lesson 07."""

import numpy as np

from helpers.method.inputs import Array
from helpers.method.metrics import mae, rmse
from helpers.workbook.exercises import exercise


@exercise(
    "07-metric",
    cases=[
        (np.array([9, 99]), np.array([19, 99])),
        (np.array([2000, 30, 500]), np.array([1000, 45, 900])),
        (np.array([70, 800, 25]), np.array([20, 750, 4])),
    ],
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
)
def no_feature_rmse(y_train: Array, y_val: Array) -> float:
    guess = y_train.mean()
    return np.sqrt(np.mean((y_val - guess) ** 2))
