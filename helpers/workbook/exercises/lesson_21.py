"""Exercises for lesson 21."""

import numpy as np

from helpers.method.inputs import Array
from helpers.method.textbook import add_ones
from helpers.workbook.exercises import exercise


@exercise(
    "21-harm",
    hints=[
        "Try each of them with the slider.",
        "Influence needs two things: features far from the rest, and a target off the others' "
        "line.",
    ],
    why="Its area gives it great leverage, and its rent is far below what the line expects there.",
    mistakes=[
        (
            lambda: "a",
            "Its residual is large, but at the average area it lifts the line without tilting it.",
        ),
        (
            lambda: "b",
            "It has great leverage, but it agrees with the line, and so leaves it where it is.",
        ),
        (lambda: "d", "It has a little leverage and a small residual, so it does very little."),
    ],
)
def harm() -> str:
    return "c"


def _residuals(A: Array, y: Array) -> Array:
    return y - _hat(A) @ y


def _hat(A: Array) -> Array:
    return A @ np.linalg.pinv(A)


@exercise(
    "21-loo",
    cases=[
        (add_ones([0, 1, 2]), np.array([0.0, 3, 0])),
        (add_ones([[1, 0], [2, 5], [3, 1], [4, 4], [9, 2]]), np.array([2.0, 1, 5, 4, 3])),
    ],
    hints=[
        "Build the hat matrix as in the lesson. Its product with `y` gives the predictions.",
        "The leverages are `np.diag(hat)`. Divide the residuals by one minus those.",
    ],
    why="This is cross-validation with a fold for every row, from a single fit. A row with high "
    "leverage can no longer hide.",
    mistakes=[
        (_residuals, "These are the ordinary residuals. Divide each by one minus its leverage."),
        (
            lambda A, y: _residuals(A, y) * (1 - np.diag(_hat(A))),
            "These are multiplied by 1 − h. A row that is left out is missed by more, not less.",
        ),
        (
            lambda A, y: _residuals(A, y) / np.diag(_hat(A)),
            "These are divided by h, and not by 1 − h.",
        ),
        (
            lambda A, y: _residuals(A, y) - np.diag(_hat(A)),
            "These are the residuals minus h, as `e / 1 - h` gives. Put `1 - h` in brackets.",
        ),
        (
            lambda A, y: -left_out_residuals(A, y),
            "Every sign is reversed. A residual is actual minus predicted.",
        ),
    ],
)
def left_out_residuals(A: Array, y: Array) -> Array:
    hat = A @ np.linalg.pinv(A)
    return (y - hat @ y) / (1 - np.diag(hat))


def _backwards(y: Array, y_pred: Array, q: float) -> float:
    e = y_pred - y
    return np.mean(np.where(e > 0, q, 1 - q) * np.abs(e))


@exercise(
    "21-pinball",
    cases=[
        (np.array([20.0, 9]), np.array([10.0, 10]), 0.9),
        (np.array([1.0, 5.5, 2, 7]), np.array([4.0, 5, 2.25, 1]), 0.25),
    ],
    starter=_backwards,
    hints=[
        "The baker made 10 loaves and could have sold 20. Should that cost 0.9 a loaf, or 0.1?",
        "A residual is actual minus predicted.",
    ],
    why="With RMSE or MAE the order of a subtraction makes no difference. With a lopsided loss, it "
    "turns the 0.9 quantile into the 0.1.",
    mistakes=[
        (_backwards, "This is still the loss for the quantile 1 − q: the two charges are swapped."),
        (
            lambda y, p, q: len(y) * pinball(y, p, q),
            "The charges are right, but this is their sum. Return the mean.",
        ),
        (
            lambda y, p, q: np.mean(np.where(y > p, q, 1 - q) * (y - p)),
            "Here a prediction that is too high earns a negative charge. Every miss should cost "
            "something.",
        ),
    ],
)
def pinball(y: Array, y_pred: Array, q: float) -> float:
    e = y - y_pred
    return np.mean(np.where(e > 0, q, 1 - q) * np.abs(e))
