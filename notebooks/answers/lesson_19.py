"""The exercises and the lab of lesson 19."""

from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from coursekit.checking.records import exercise
from helpers.method.datasets import load_cars
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.splits import split
from helpers.method.textbook import car_features, car_levels
from helpers.method.toolbox import coordinate_descent, soft_threshold

from . import draw

_SIGNS = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])


def _standardised(X: Array, y: Array) -> tuple[Array, Array]:
    return (X - X.mean(axis=0)) / X.std(axis=0), y - y.mean()


def _prepared(rng: Generator, n: int) -> tuple[Array, Array]:
    return _standardised(*draw.regression(rng, n + 1))


@exercise(
    "19-alpha",
    cases=[(_SIGNS, np.array([4.0, 2, -2, -4])), (_SIGNS, np.array([-3.0, 7, -6, 2]))],
    generate=_prepared,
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
    others=[lambda Z, y: max(abs(np.mean(column * y)) for column in Z.T)],
    still_right=["return np.abs(Z.T @ y).max() / len(Z)"],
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
    others=["D"],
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


def _other_predict_fold(Z: Array, y: Array, fit: Array, score: Array) -> Any:
    best = max(range(Z.shape[1]), key=lambda j: abs(Z[fit, j] @ y[fit]))
    return np.polyval(np.polyfit(Z[fit, best], y[fit], 1), Z[score, best])


def _fold(rng: Generator, n: int) -> tuple:
    Z, order = draw.numbers(rng, (n + 2, draw.whole(rng, 2, 6))), rng.permutation(n + 2)
    return Z, draw.numbers(rng, n + 2), *np.split(order, [draw.whole(rng, 3, n + 1)])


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
    generate=_fold,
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
    others=[_other_predict_fold],
)
def predict_fold(Z: Array, y: Array, fit: Array, score: Array) -> Array:
    best = np.argmax(np.abs(Z[fit].T @ y[fit]))
    model = fit_linear(Z[fit, best], y[fit])
    return model.predict(Z[score, best])


_TINY = (
    np.array([[1.0, 1], [1, 1], [1, -1], [-1, 1], [-1, -1], [-1, -1]]),
    np.array([5.0, 3, 1, -1, -2, -6]),
)
_lab_rng = np.random.RandomState(1)
_X = _lab_rng.normal(size=(9, 3)) + _lab_rng.normal(size=(9, 1))
_y = _X @ [2, -3, 1] + _lab_rng.normal(size=9)
_WIDER = (_X - _X.mean(axis=0)) / _X.std(axis=0), _y - _y.mean()


@exercise(
    "19-recall",
    hints=[
        "Think of a car's mass, recorded in grams and then in kilograms.",
        "Larger values need a smaller weight for the same predictions. What does the penalty see?",
    ],
    why="A column of large numbers needs only a tiny weight, which all but escapes the penalty. "
    "The same holds for this lesson's penalty.",
    mistakes=[
        (
            lambda: "b",
            "Dependent columns cause that, on any scale, and ridge's penalty repairs it.",
        ),
        (
            lambda: "c",
            "The intercept is spared by leaving it out of the penalty, whatever the scale.",
        ),
        (lambda: "d", "An unpenalised intercept makes them add up to zero on any scale."),
    ],
    others=["A"],
)
def recall() -> str:
    return "a"


def _other_best_weight(Z: Array, y: Array, w: Array, j: int, alpha: float) -> Any:
    partial = y - np.delete(Z, j, axis=1) @ np.delete(w, j)
    return coordinate_descent(Z[:, j], partial, alpha).weights[0]


@cache
def _cars() -> tuple[Array, Array]:
    """Return the lab's columns and target."""
    train = split(load_cars(), seed=2)[0]
    few = car_features(train.iloc[:50], car_levels(train))
    return _standardised(
        few.loc[:, few.std() > 0].to_numpy(), np.log1p(train["msrp"].to_numpy()[:50])
    )


def _midway(rng: Generator, n: int) -> tuple:
    Z, y = _prepared(rng, n)
    return Z, y, draw.numbers(rng, Z.shape[1]), draw.number(rng, 0.1, 5, 1)


def _one_weight(rng: Generator, n: int) -> tuple:
    Z, y, w, alpha = _midway(rng, n)
    return Z, y, w, draw.whole(rng, 0, len(w) - 1), alpha


@exercise(
    "19-lab-weight",
    cases=[
        (*_TINY, np.array([1.0, 3]), 0, 0.5),
        (*_WIDER, np.array([2.0, -1, 0.5]), 1, 0.3),
        (*_WIDER, np.array([2.0, -1, 0.5]), 2, 5.0),
    ],
    generate=_one_weight,
    real=lambda: (*_cars(), np.linspace(-0.2, 0.2, _cars()[0].shape[1]), 0, 0.05),
    hints=[
        "`y - Z @ w` takes off what every column predicts. Add column j's own share, `w[j] * Z[:, "
        "j]`, back on.",
        "b is column j's dot product with that partial residual, divided by the number of rows.",
    ],
    why="With the others held still, this is the one-column problem that the lesson solved.",
    mistakes=[
        (
            lambda Z, y, w, j, a: soft_threshold(Z[:, j] @ (y - Z @ w) / len(y), a),
            "This fits the full residual, from which column j's own share has been taken too. "
            "Leave that share in.",
        ),
        (
            lambda Z, y, w, j, a: soft_threshold(Z[:, j] @ y / len(y), a),
            "This fits the whole target, as if the other columns predicted nothing.",
        ),
        (
            lambda Z, y, w, j, a: best_weight(Z, y, w, j, 0),
            "This is b, with no penalty. Soft-threshold it.",
        ),
        (
            lambda Z, y, w, j, a: soft_threshold(len(y) * best_weight(Z, y, w, j, 0), a),
            "This thresholds the dot product itself. Divide it by the number of rows first.",
        ),
    ],
    others=[_other_best_weight],
    still_right=[
        "partial = y - Z @ w + w[j] / Z[:, j]",
        "return soft_threshold(partial @ Z[:, j] / len(y), alpha)",
        "return soft_threshold(Z[:, j] @ partial / len(Z), alpha)",
    ],
)
def best_weight(Z: Array, y: Array, w: Array, j: int, alpha: float) -> float:
    partial = y - Z @ w + w[j] * Z[:, j]
    return soft_threshold(Z[:, j] @ partial / len(y), alpha)


def _other_sweep(Z: Array, y: Array, w: Array, alpha: float) -> Any:
    new: Any = list(w)
    for j in range(Z.shape[1]):
        new[j] = _other_best_weight(Z, y, new, j, alpha)
    return new


@exercise(
    "19-lab-sweep",
    cases=[(*_TINY, np.zeros(2), 0.5), (*_WIDER, np.array([2.0, -1, 0.5]), 0.1)],
    generate=_midway,
    real=lambda: (*_cars(), np.zeros(_cars()[0].shape[1]), 0.05),
    hints=[
        "Begin with `w = w.copy()`, and loop over `range(len(w))`.",
        "Store each result in `w[j]` at once, so that the next call of `best_weight` sees it.",
    ],
    why="Each update is the best possible for its weight, so a sweep can never raise the loss.",
    mistakes=[
        (
            lambda Z, y, w, a: [best_weight(Z, y, w, j, a) for j in range(len(w))],
            "Every weight here was updated against the old values of the others. Similar columns "
            "then all claim the same credit.",
        ),
        (
            lambda Z, y, w, a: np.append(best_weight(Z, y, w, 0, a), w[1:]),
            "Only the first weight has been updated. Is `return` inside the loop?",
        ),
        (
            lambda Z, y, w, a: sweep(Z, y, np.zeros(len(w)), a),
            "This is a sweep from all zeros. Start from the weights that were passed in.",
        ),
    ],
    others=[_other_sweep],
)
def sweep(Z: Array, y: Array, w: Array, alpha: float) -> Array:
    w = w.copy()
    for j in range(len(w)):
        w[j] = best_weight(Z, y, w, j, alpha)
    return w


def _other_weight_path(Z: Array, y: Array, alphas: list[float], sweeps: int) -> Any:
    path: list = [[0] * Z.shape[1]]
    for alpha in np.repeat(alphas, sweeps):
        path.append(_other_sweep(Z, y, path[-1], alpha))
    return np.array(path[sweeps::sweeps])


@exercise(
    "19-lab-path",
    cases=[(*_TINY, [4.0, 2, 0.5], 1), (*_WIDER, [0.8, 0.3, 0.1, 0.01], 3)],
    generate=lambda rng, n: (*_prepared(rng, n), draw.penalties(rng), draw.whole(rng, 1, 4)),
    real=lambda: (*_cars(), [1, 0.3, 0.1, 0.03], 10),
    hints=[
        "Make the zeros once, before both loops: an outer one over `alphas`, and an inner one that "
        "sweeps.",
        "After the inner loop, append `w` to a list.",
    ],
    why="Neighbouring penalties have similar weights, so a warm start needs few sweeps. "
    "`lasso_path` works the same way.",
    mistakes=[
        (
            lambda Z, y, alphas, sweeps: [weight_path(Z, y, [a], sweeps)[0] for a in alphas],
            "Each of these rows was started from zero. Start it from the row before.",
        ),
        (
            lambda Z, y, alphas, sweeps: weight_path(Z, y, alphas, 1),
            "These rows have had one sweep each, whatever `sweeps` is.",
        ),
        (
            lambda Z, y, alphas, sweeps: weight_path(Z, y, alphas, sweeps)[-1:] * len(alphas),
            "Every row holds the final weights. If they are all one array, changed in place, "
            "record copies.",
        ),
    ],
    others=[_other_weight_path],
)
def weight_path(Z: Array, y: Array, alphas: list[float], sweeps: int) -> list[Array]:
    w, path = np.zeros(Z.shape[1]), []
    for alpha in alphas:
        for _ in range(sweeps):
            w = sweep(Z, y, w, alpha)
        path.append(w)
    return path
