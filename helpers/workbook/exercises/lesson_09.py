"""Exercises for lesson 09."""

import numpy as np

from helpers.method.inputs import Array
from helpers.method.textbook import add_ones
from helpers.workbook.exercises import exercise


def _solve(A: Array, y: Array, added: Array | float) -> Array:
    return np.linalg.solve(A.T @ A + added, A.T @ y)


def _spare_first(X: Array) -> Array:
    return np.diag([0] + [1] * X.shape[1])


def _in_two(w: Array) -> tuple:
    return w[0], w[1:]


@exercise(
    "09-ridge",
    cases=[
        (np.array([[1.0], [2], [3]]), np.array([101.0, 102, 103]), 1.0),
        (np.array([[1.0, 2], [2, 1], [3, 5], [4, 3]]), np.array([4.0, 7, 9, 15]), 2.5),
    ],
    hints=[
        "Copy the body of `textbook_ridge`, with `alpha` in place of `r`. Which entry of the "
        "matrix that it adds belongs to the intercept?",
        "Build `penalty = alpha * np.eye(A.shape[1])`, set `penalty[0, 0] = 0` before you "
        "solve, and return `w` itself.",
    ],
    why="A zero in the top left corner leaves the intercept free, while each weight is still "
    "charged alpha.",
    mistakes=[
        (
            lambda X, y, a: _solve(add_ones(X), y, a * np.eye(X.shape[1] + 1)),
            "The intercept is being penalised, so the slopes strain to make up for it. Its entry "
            "on the diagonal should get nothing.",
        ),
        (
            lambda X, y, a: _solve(add_ones(X), y, a),
            "`alpha` was added to every entry of the Gram matrix. It belongs on the diagonal only.",
        ),
        (
            lambda X, y, a: _solve(add_ones(X), y, 0),
            "There is no penalty here: this is plain least squares.",
        ),
        (
            lambda X, y, a: _solve(X, y, a * np.eye(X.shape[1])),
            "There is no intercept at all. Add the column of ones, and leave it unpenalised.",
        ),
        (
            lambda X, y, a: _solve(add_ones(X), y, a * _spare_first(X))[1:],
            "The weights are right. Put the intercept in front of them.",
        ),
        (
            lambda X, y, a: _solve(add_ones(X), y, _spare_first(X)),
            "The penalty is always 1. Multiply it by `alpha`.",
        ),
        (
            lambda X, y, a: _solve(add_ones(X), y, a * np.diag(np.arange(X.shape[1] + 1) != 1)),
            "The first feature's weight was spared, and the intercept penalised. The intercept's "
            "entry is `[0, 0]`.",
        ),
        (
            lambda X, y, a: _solve(
                add_ones(X),
                y,
                a * _spare_first(X) - len(X) * (np.eye(X.shape[1] + 1) - _spare_first(X)),
            ),
            "The corner of the Gram matrix has become zero too. Zero the penalty's corner before "
            "adding the two.",
        ),
        (
            lambda X, y, a: _in_two(_solve(add_ones(X), y, a * _spare_first(X))),
            "The numbers are right, but they came back as two things: the intercept, and an array "
            "of weights. Return one array that holds them all.",
        ),
    ],
)
def ridge(X: Array, y: Array, alpha: float) -> Array:
    A = add_ones(X)
    penalty = alpha * np.eye(A.shape[1])
    penalty[0, 0] = 0
    return np.linalg.solve(A.T @ A + penalty, A.T @ y)


def _own_scale(X_train: Array, X_val: Array) -> Array:
    return (X_val - X_val.mean(axis=0)) / X_val.std(axis=0)


@exercise(
    "09-scale",
    also=[lambda t, v: (v - t.mean(axis=0)) / t.std(axis=0, ddof=1)],
    cases=[
        (np.array([[0.0, 100], [2, 300]]), np.array([[3.0, 200], [7, 600]])),
        (np.array([[1.0], [2], [6]]), np.array([[0.0], [1], [2], [9]])),
    ],
    starter=_own_scale,
    hints=[
        "The weights were fitted to columns in the training rows' units. Whose units are these?",
        "Both the mean and the standard deviation must come from `X_train`.",
    ],
    why="The mean and the standard deviation are learned, like a fill. The same car must always "
    "get the same features.",
    mistakes=[
        (
            _own_scale,
            "The mean and spread still come from the validation rows, so a car's features depend "
            "on its companions.",
        ),
        (
            lambda t, v: (v - t.mean(axis=0)) / v.std(axis=0),
            "The mean is fixed, but the standard deviation still comes from the validation rows.",
        ),
        (
            lambda t, v: (v - v.mean(axis=0)) / t.std(axis=0),
            "The standard deviation is fixed, but the mean still comes from the validation rows.",
        ),
        (
            lambda t, v: (v - t.mean()) / t.std(),
            "All the columns share one mean and spread. Each needs its own, which `axis=0` gives.",
        ),
        (
            lambda t, v: _own_scale(t, t),
            "Those are the training rows, standardised. Apply their mean and spread to `X_val`.",
        ),
    ],
)
def standardise(X_train: Array, X_val: Array) -> Array:
    return (X_val - X_train.mean(axis=0)) / X_train.std(axis=0)


@exercise(
    "09-tune",
    hints=[
        "Follow the dashed training line in the validation curve.",
        "With no penalty, least squares has the lowest training error that any weights can have.",
    ],
    why="Any penalty moves the weights away from the best fit to the training rows. Only "
    "held-out rows can show its benefit.",
    mistakes=[
        (
            lambda: 0.1,
            "Even a small penalty moves the weights off the bottom of the training loss. Is "
            "there a smaller choice?",
        ),
        (
            lambda: 1,
            "A moderate penalty can win on validation rows. On training rows it only does harm.",
        ),
        (
            lambda: 10,
            "That is near the dip in the validation curve. The training curve has no dip.",
        ),
        (lambda: 100, "That gives the smallest weights, and the worst fit to the training rows."),
    ],
)
def tune() -> float:
    return 0
