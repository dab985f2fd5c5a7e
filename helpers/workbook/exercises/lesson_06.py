"""Exercises for lesson 06."""

import numpy as np

from helpers.method.inputs import Array
from helpers.method.textbook import add_ones
from helpers.workbook.exercises import exercise


@exercise(
    "06-residuals",
    hints=[
        "Step 2 says that each column's dot product with the residuals is zero.",
        "Write out the dot product of (1, 1, 1) with three residuals.",
    ],
    why="A dot product with ones is a plain sum. So least squares is right on average over its "
    "training rows.",
    mistakes=[
        (
            lambda: "a",
            "That would need a line through every point. A dot product can be zero without its "
            "terms being zero.",
        ),
        (lambda: "c", "The sizes balance, not the counts: one residual of 3 balances three of −1."),
    ],
)
def residuals() -> str:
    return "b"


@exercise(
    "06-fit",
    cases=[
        (np.array([[1.0], [2.0], [3.0]]), np.array([3.0, 4.0, 5.0])),
        (np.array([[1.0, 2], [2, 1], [3, 5], [4, 3]]), np.array([4.0, 7, 9, 15])),
    ],
    hints=[
        "With no intercept there is no column of ones, so `X` itself plays the part of A.",
        "`np.linalg.solve(M, b)` finds the w for which `M @ w` equals `b`. Here M is the Gram "
        "matrix, `X.T @ X`. What is b?",
    ],
    why="The derivation never needed a column of ones. It works for whichever columns you give it.",
    mistakes=[
        (
            lambda X, y: np.linalg.lstsq(add_ones(X), y)[0],
            "This fit has an intercept, which comes first. Use `X` as it is, with no column of "
            "ones.",
        ),
        (
            lambda X, y: np.linalg.lstsq(add_ones(X), y)[0][1:],
            "These are the weights of a fit with an intercept. The best weights are different "
            "when there is none.",
        ),
        (
            lambda X, y: X.T @ X @ X.T @ y,
            "This is the Gram matrix times `X.T @ y`. The equation has to be solved, which is "
            "like dividing by it.",
        ),
        (
            lambda X, y: (1 / (X.T @ X)) @ X.T @ y,
            "This is what comes of inverting each entry of the Gram matrix, as `1 / M` and `M ** "
            "-1` do. That is not the matrix inverse: use `np.linalg.solve`.",
        ),
        (
            np.linalg.lstsq,
            "These are the four things that `np.linalg.lstsq` returns. The weights are the first "
            "of them, `[0]`.",
        ),
        (
            lambda X, y: X @ np.linalg.lstsq(X, y)[0],
            "Those are the predictions. Return the weights.",
        ),
    ],
)
def fit_through_zero(X: Array, y: Array) -> Array:
    return np.linalg.solve(X.T @ X, X.T @ y)


def _squares_the_sum(A: Array, y: Array, w: Array) -> float:
    residuals = y - A @ w
    return residuals.sum() ** 2


@exercise(
    "06-loss",
    cases=[
        (add_ones([1, 2, 3]), np.array([0.0, 5, 10]), np.array([5.0, 0])),
        (add_ones([0, 4]), np.array([3.0, 2]), np.array([1.0, 1])),
        (add_ones([1, 2, 5]), np.array([4.5, 1, 9]), np.array([0.5, 0.75])),
    ],
    starter=_squares_the_sum,
    hints=[
        "In the case shown, the residuals are −5, 0 and 5. Follow them through the last line.",
        "The sum of the squares is not the square of the sum.",
    ],
    why="Squaring comes first, so that misses in opposite directions cannot cancel.",
    mistakes=[
        (
            _squares_the_sum,
            "This is the square of the residuals' sum, in which opposite misses still cancel. "
            "Square each one before you add.",
        ),
        (
            lambda A, y, w: abs((y - A @ w).sum()),
            "This is the size of the residuals' sum, in which opposite misses still cancel. Square "
            "each one before you add.",
        ),
        (
            lambda A, y, w: np.mean((y - A @ w) ** 2),
            "That is the mean of the squares. It picks the same line, but our loss is their sum.",
        ),
        (
            lambda A, y, w: np.abs(y - A @ w).sum(),
            "Dropping the signs stops the cancelling, but it is a different loss. Square them.",
        ),
    ],
)
def squared_loss(A: Array, y: Array, w: Array) -> float:
    residuals = y - A @ w
    return (residuals**2).sum()
