"""Exercises for lesson 19."""

import numpy as np

from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.workbook.exercises import exercise

_SIGNS = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])


@exercise(
    "19-alpha",
    cases=[(_SIGNS, np.array([4.0, 2, -2, -4])), (_SIGNS, np.array([-3.0, 7, -6, 2]))],
    hints=[
        "Each column's b is its dot product with `y`, divided by the number of rows.",
        "A column stays out while α is at least the size of its b, whatever the sign. `Z.T @ y` "
        "gives all the dot products.",
    ],
    why="Just below this penalty, the column that is most correlated with the target enters first.",
    mistakes=[
        (
            lambda Z, y: np.max(Z.T @ y) / len(y),
            "This is the highest b. A strongly negative one enters the model just as soon.",
        ),
        (
            lambda Z, y: np.abs(Z.T @ y).max(),
            "This is the largest dot product. b divides it by the number of rows.",
        ),
        (
            lambda Z, y: np.abs(Z.T @ y).min() / len(y),
            "That penalty keeps out only the weakest column.",
        ),
        (
            lambda Z, y: np.abs(Z.T @ y) / len(y),
            "These keep out one column each. Which single value keeps out them all?",
        ),
    ],
)
def largest_useful_alpha(Z: Array, y: Array) -> float:
    return np.abs(Z.T @ y).max() / len(y)


@exercise(
    "19-zero",
    hints=[
        "Remember the cylinders of the five cars.",
        "A weight is judged on the partial residual: what the other columns have left unexplained.",
    ],
    why="Rooms and floor area say much the same thing, so once one is in, the other may not be "
    "worth its penalty.",
    mistakes=[
        (
            lambda: "a",
            "They may well cost more, because they are larger, and floor area has taken the "
            "credit.",
        ),
        (
            lambda: "b",
            "The model describes which houses are dear. It cannot say what changing one would do.",
        ),
        (
            lambda: "c",
            "Between similar columns the choice can flip from sample to sample, as it did for our "
            "pair.",
        ),
    ],
)
def zero() -> str:
    return "d"


def _chooses_on_all(Z: Array, y: Array, fit: Array, score: Array) -> Array:
    best = np.argmax(np.abs(Z.T @ y))
    model = fit_linear(Z[fit, best], y[fit])
    return model.predict(Z[score, best])


def _using(best: np.intp, Z: Array, y: Array, fit: Array, score: Array) -> Array:
    return fit_linear(Z[fit, best], y[fit]).predict(Z[score, best])


_rng = np.random.RandomState(5)


@exercise(
    "19-leak",
    cases=[
        (
            np.vstack([_SIGNS, [[0, 2], [0, -2]]]),
            np.array([-3.0, -1, 1, 3, 9, -9]),
            np.arange(4),
            np.array([4, 5]),
        ),
        (_rng.normal(size=(9, 30)), _rng.normal(size=9), np.arange(4, 9), np.arange(4)),
    ],
    starter=_chooses_on_all,
    hints=[
        "Which line reads the targets of the rows that are about to be scored?",
        "Choose the column from `Z[fit]` and `y[fit]` alone.",
    ],
    why="The held-out targets now play no part in the prediction, so the score can be believed.",
    mistakes=[
        (
            _chooses_on_all,
            "These predictions still use the column that best matches all the rows, held-out ones "
            "included.",
        ),
        (
            lambda Z, y, fit, score: _using(
                np.argmax(np.abs(Z[score].T @ y[score])), Z, y, fit, score
            ),
            "These use the column that best matches the held-out rows, which is a worse leak "
            "still.",
        ),
        (
            lambda Z, y, fit, score: _using(np.argmax(Z[fit].T @ y[fit]), Z, y, fit, score),
            "The leak is gone, but a column with a large negative dot product has been passed "
            "over.",
        ),
    ],
)
def predict_fold(Z: Array, y: Array, fit: Array, score: Array) -> Array:
    best = np.argmax(np.abs(Z[fit].T @ y[fit]))
    model = fit_linear(Z[fit, best], y[fit])
    return model.predict(Z[score, best])
