"""The exercises and the lab of lesson 09."""

from collections.abc import Callable
from itertools import combinations, combinations_with_replacement, product
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
lazy from sklearn.linear_model import Ridge

from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.metrics import rmse
from helpers.method.textbook import add_ones, textbook_ridge

from . import blocks, draw


def _solve(A: Array, y: Array, added: Array | float) -> Array:
    return np.linalg.solve(A.T @ A + added, A.T @ y)


def _spare_first(X: Array) -> Array:
    return np.diag([0] + [1] * X.shape[1])


def _in_two(w: Array) -> tuple:
    return w[0], w[1:]


def _other_ridge(X: Array, y: Array, alpha: float) -> Any:
    model = Ridge(alpha).fit(X, y)
    return [model.intercept_, *model.coef_]


@exercise(
    "09-ridge",
    cases=[
        (np.array([[1.0], [2], [3]]), np.array([101.0, 102, 103]), 1.0),
        (np.array([[1.0, 2], [2, 1], [3, 5], [4, 3]]), np.array([4.0, 7, 9, 15]), 2.5),
    ],
    generate=lambda rng, n: (*draw.regression(rng, n), draw.number(rng, 0.1, 30, 1)),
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
    others=[_other_ridge],
)
def ridge(X: Array, y: Array, alpha: float) -> Array:
    A = add_ones(X)
    penalty = alpha * np.eye(A.shape[1])
    penalty[0, 0] = 0
    return np.linalg.solve(A.T @ A + penalty, A.T @ y)


def _own_scale(X_train: Array, X_val: Array) -> Array:
    return (X_val - X_val.mean(axis=0)) / X_val.std(axis=0)


def _scaled(train: pd.DataFrame, rows: pd.DataFrame) -> Any:
    return (rows - train.mean(0)) / train.std(0)


@exercise(
    "09-scale",
    also=[lambda t, v: (v - t.mean(axis=0)) / t.std(axis=0, ddof=1)],
    cases=[
        (np.array([[0.0, 100], [2, 300]]), np.array([[3.0, 200], [7, 600]])),
        (np.array([[1.0], [2], [6]]), np.array([[0.0], [1], [2], [9]])),
    ],
    generate=lambda rng, n: draw.two_samples(rng, n)[::2],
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
    others=[lambda t, v: pd.DataFrame(_scaled(t, v))],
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
    others=[0.0],
)
def tune() -> float:
    return 0


@exercise(
    "09-recall",
    hints=[
        "On which rows does the model do well?",
        "It has learned something about its own rows that is not true of others.",
    ],
    why="It fits the accidents of its own rows, which new rows do not share.",
    mistakes=[
        (lambda: "b", "A model that underfits does badly even on its training rows."),
        (
            lambda: "c",
            "Only held-out rows say how it will do on new cars, and there it scores 0.9.",
        ),
        (lambda: "d", "Such a leak would make the validation score look good too."),
    ],
    others=["A"],
)
def recall() -> str:
    return "a"


def _products(X: Array, pairs: list) -> Array:
    return np.column_stack([X, *[X[:, j] * X[:, k] for j, k in pairs]])


def _survey(widen: Callable = np.asarray) -> tuple[Array, Array, Array, Array]:
    """Return the lab's X and y, and then those of its validation rows."""
    asked = [
        "longitude",
        "latitude",
        "housing_median_age",
        "median_income",
        "households",
        "population",
    ]
    train, val = blocks.parts()
    X, X_val = (widen(rows[asked].to_numpy()) for rows in (train.iloc[:60], val))
    return X, train[blocks.VALUE].to_numpy()[:60], X_val, val[blocks.VALUE].to_numpy()


@exercise(
    "09-lab-products",
    cases=[(np.array([[2.0, 3.0], [1.0, 5.0], [4.0, 0.0]]),), (np.array([[2.0, 3.0, 7.0]]),)],
    generate=lambda rng, n: (draw.numbers(rng, (n - 2, draw.whole(rng, 1, 2 + n // 3))),),
    real=lambda: _survey()[:1],
    hints=[
        "Collect the columns in a list that starts as `[X]`, and finish with `np.column_stack`.",
        "With `p = X.shape[1]`, loop `j` over `range(p)`, and inside it `k` over `range(j, p)`. "
        "Column `j` is `X[:, j]`.",
    ],
    why="The model is still linear in its weights, but it can now bend in the features.",
    mistakes=[
        (
            lambda X: _products(X, [*combinations(range(X.shape[1]), 2)]),
            "The squares are missing. Each column is also paired with itself.",
        ),
        (
            lambda X: _products(X, [*product(range(X.shape[1]), repeat=2)]),
            "Each pair of different columns is there twice, once in each order. Pair a column "
            "only with itself and the columns after it.",
        ),
        (
            lambda X: with_products(X).T,
            "The matrix is on its side. `np.column_stack` makes each piece a column.",
        ),
        (
            lambda X: with_products(X)[:, X.shape[1] :],
            "The products are right. The columns of `X` itself should come in front of them.",
        ),
    ],
    others=[
        lambda X: np.array(
            [[*row, *(a * b for a, b in combinations_with_replacement(row, 2))] for row in X]
        )
    ],
)
def with_products(X: Array) -> Array:
    columns = [X]
    for j in range(X.shape[1]):
        for k in range(j, X.shape[1]):
            columns.append(X[:, j] * X[:, k])
    return np.column_stack(columns)


def _ridge(ddof: int = 0, fit: Callable = fit_linear, own_scale: bool = False) -> Callable:
    def predict(X: Array, y: Array, new: Array, alpha: float) -> Array:
        known = new if own_scale else X
        model = fit((X - X.mean(axis=0)) / X.std(axis=0, ddof=ddof), y, alpha)
        return model.predict((new - known.mean(axis=0)) / known.std(axis=0, ddof=ddof))

    return predict


_X = np.array([[1.0, 200.0], [2.0, 100.0], [4.0, 700.0], [5.0, 300.0], [8.0, 400.0]])
_Y = np.array([110.0, 150.0, 190.0, 280.0, 330.0])
_NEW, _Y_NEW = np.array([[3.0, 500.0], [7.0, 100.0], [9.0, 900.0]]), np.array([200.0, 270.0, 390.0])


def _other_ridge_predictions(X_train: Array, y_train: Array, X_new: Array, alpha: float) -> Any:
    mean, std = X_train.mean(axis=0), pd.DataFrame(X_train).std().to_numpy()
    return Ridge(alpha).fit((X_train - mean) / std, y_train).predict((X_new - mean) / std)


@exercise(
    "09-lab-ridge",
    cases=[
        (np.array([[1.0], [5.0]]), np.array([100.0, 140.0]), np.array([[3.0], [9.0]]), 2.0),
        (_X, _Y, _NEW, 0.5),
    ],
    generate=lambda rng, n: (*draw.two_samples(rng, n)[:3], draw.number(rng, 0.1, 30, 1)),
    real=lambda: (*_survey(with_products)[:3], 3.0),
    also=[_ridge(ddof=1)],
    hints=[
        "Take `mean` and `std` from `X_train`, with `axis=0`, and use them on both matrices. Add "
        "the ones only after that.",
        "The penalty is `alpha * np.eye(...)`, with its entry `[0, 0]` set to 0. Add it to the "
        "Gram matrix, and solve.",
    ],
    why="Standardised columns all pay the same price for a weight, and the intercept pays none.",
    mistakes=[
        (
            _ridge(fit=textbook_ridge),
            "The intercept is penalised too, which drags every prediction towards zero.",
        ),
        (
            _ridge(own_scale=True),
            "`X_new` was standardised by its own mean and spread. Use those of `X_train`.",
        ),
        (
            lambda X, y, new, alpha: fit_linear(X, y, alpha).predict(new),
            "This is ridge on the columns in their own units. Standardise them first.",
        ),
        (
            lambda X, y, new, alpha: fit_linear(X / X.std(), y, alpha).predict(new / X.std()),
            "Every column was scaled by one spread, that of the whole matrix. `axis=0` gives each "
            "column its own.",
        ),
        (
            lambda X, y, new, alpha: fit_linear(X, y).predict(new),
            "These are the predictions of plain least squares: the penalty had no effect.",
        ),
    ],
    others=[_other_ridge_predictions],
    still_right=[
        "mean, std = (X_train.mean(), X_train.std(axis=0))",
        "mean, std = (X_train.sum(axis=0), X_train.std(axis=0))",
        "mean, std = (y_train.mean(axis=0), X_train.std(axis=0))",
        "mean, std = (X_new.mean(axis=0), X_train.std(axis=0))",
        "A = np.column_stack([np.ones(len(y_train)), (X_train - mean) / std])",
    ],
)
def ridge_predictions(X_train: Array, y_train: Array, X_new: Array, alpha: float) -> Array:
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    A = np.column_stack([np.ones(len(X_train)), (X_train - mean) / std])
    A_new = np.column_stack([np.ones(len(X_new)), (X_new - mean) / std])
    penalty = alpha * np.eye(A.shape[1])
    penalty[0, 0] = 0
    w = np.linalg.solve(A.T @ A + penalty, A.T @ y_train)
    return A_new @ w


def _curves(ddof: int) -> Callable:
    def curves(X: Array, y: Array, X_val: Array, y_val: Array, alphas: list) -> tuple:
        return tuple(
            [rmse(truth, _ridge(ddof)(X, y, rows, alpha)) for alpha in alphas]
            for rows, truth in [(X, y), (X_val, y_val)]
        )

    return curves


@exercise(
    "09-lab-curve",
    cases=[(_X, _Y, _NEW, _Y_NEW, [0.1, 1, 10]), (_X[:4], _Y[:4], _NEW[:2], _Y_NEW[:2], [5, 2])],
    generate=lambda rng, n: (*draw.two_samples(rng, n), draw.penalties(rng)),
    real=lambda: (*_survey(with_products), [0.1, 3, 100]),
    also=[_curves(ddof=1)],
    hints=[
        "Start two empty lists, and add one RMSE to each for every alpha.",
        "Both predictions come from a fit on the training rows. Only the third argument of "
        "`ridge_predictions` differs.",
    ],
    why="The same fit is scored twice, and the gap between the scores is the overfitting.",
    mistakes=[
        (
            lambda *case: error_curves(*case)[::-1],
            "The two lists are the wrong way round. Return the training errors first.",
        ),
        (
            lambda *case: tuple(np.square(error_curves(*case))),
            "These are mean squared errors. The root is missing.",
        ),
        (
            lambda X, y, X_val, y_val, alphas: (
                error_curves(X, y, X, y, alphas)[0],
                error_curves(X_val, y_val, X_val, y_val, alphas)[0],
            ),
            "The second list comes from a fit on the validation rows. Fit on the training rows "
            "for both.",
        ),
    ],
    others=[
        lambda X, y, X_val, y_val, alphas: [
            np.array([rmse(truth, _other_ridge_predictions(X, y, rows, alpha)) for alpha in alphas])
            for rows, truth in [(X, y), (X_val, y_val)]
        ]
    ],
    still_right=[
        "validation, training = ([], [])",
        "training.append(np.sqrt(np.mean((on_train - y_train) ** 2)))",
        "validation.append(np.sqrt(np.mean((on_val - y_val) ** 2)))",
    ],
)
def error_curves(X_train: Array, y_train: Array, X_val: Array, y_val: Array, alphas: list) -> tuple:
    training, validation = [], []
    for alpha in alphas:
        on_train = ridge_predictions(X_train, y_train, X_train, alpha)
        on_val = ridge_predictions(X_train, y_train, X_val, alpha)
        training.append(np.sqrt(np.mean((y_train - on_train) ** 2)))
        validation.append(np.sqrt(np.mean((y_val - on_val) ** 2)))
    return training, validation


def _scored(rng: Generator, n: int) -> tuple:
    """The slack has an odd last digit, so that no error is on the limit to within rounding."""
    alphas = rng.permutation(np.arange(1, n + 1) ** 2 / 10).tolist()
    return alphas, draw.numbers(rng, n, 5, 9).tolist(), round(draw.number(rng, 0, 0.4) + 0.003, 3)


def _real_scores() -> tuple:
    alphas = np.logspace(-3, 4, 29).tolist()
    return alphas, error_curves(*_survey(with_products), alphas)[1], 0.01


@exercise(
    "09-lab-choose",
    cases=[
        ([0.1, 1, 10, 100], [100.5, 100.0, 101.0, 120.0], 0.02),
        ([1, 2, 3, 4, 5], [9.0, 8.0, 11.0, 10.0, 10.5], 0.25),
        ([1, 2, 3], [7.0, 6.0, 8.0], 0),
        ([100, 10, 1], [9.0, 5.2, 5.0], 0.1),
    ],
    generate=_scored,
    real=_real_scores,
    hints=[
        "The highest error that you will accept is `(1 + slack) * min(errors)`.",
        "Pair each alpha with its error using `zip`, keep those at or below that limit, and take "
        "the `max`.",
    ],
    why="Scores that close differ mostly by luck, so we may as well take the steadier model.",
    mistakes=[
        (
            lambda alphas, errors, slack: alphas[np.argmin(errors)],
            "This is the alpha with the very lowest error. A larger one is within the slack, which "
            "is a share of that error.",
        ),
        (
            lambda alphas, errors, slack: min(
                np.compress(np.array(errors) <= (1 + slack) * min(errors), alphas)
            ),
            "This is the smallest alpha within the slack. Take the largest.",
        ),
    ],
    others=[
        lambda alphas, errors, slack: max(
            a for a, e in zip(alphas, errors, strict=True) if e / min(errors) <= 1 + slack
        )
    ],
)
def cautious_alpha(alphas: list, errors: list, slack: float) -> float:
    limit = (1 + slack) * min(errors)
    good = np.array(errors) <= limit
    return np.array(alphas)[good].max()
