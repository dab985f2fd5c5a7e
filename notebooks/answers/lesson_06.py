"""The exercises and the lab of lesson 06."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.textbook import add_ones

from . import blocks, draw, table_rules
from .blocks import MORE_ROWS, MORE_TRAIN, ROWS, TRAIN, VALUE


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
    others=["B"],
)
def residuals() -> str:
    return "b"


@exercise(
    "06-fit",
    cases=[
        (np.array([[1.0], [2.0], [3.0]]), np.array([3.0, 4.0, 5.0])),
        (np.array([[1.0, 2], [2, 1], [3, 5], [4, 3]]), np.array([4.0, 7, 9, 15])),
    ],
    generate=draw.regression,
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
    others=[lambda X, y: pd.Series(np.linalg.pinv(X) @ y)],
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
    generate=draw.design_and_weights,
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
    others=[lambda A, y, w: np.linalg.norm(A @ w - y) ** 2],
    still_right=["residuals = A @ w - y"],
)
def squared_loss(A: Array, y: Array, w: Array) -> float:
    residuals = y - A @ w
    return (residuals**2).sum()


@exercise(
    "06-recall",
    hints=["Each car is a row.", "The intercept needs a column of its own."],
    why="There is a row for each car, and a column for each feature and for the ones.",
    mistakes=[
        (lambda: "b", "That is the shape of X. The design matrix also has a column of ones."),
        (lambda: "c", "The ones are an extra feature, so they add a column and not a row."),
        (lambda: "d", "Each car is a row, and each weight has a column."),
    ],
    others=["A"],
)
def recall() -> str:
    return "a"


_BOTH = ["median_income", "total_bedrooms"]
_THREE = ["housing_median_age", "total_bedrooms", "median_income"]


@exercise(
    "06-lab-design",
    cases=[(TRAIN, ROWS, _BOTH), (MORE_TRAIN, MORE_ROWS, _THREE)],
    generate=blocks.pair_to_fit,
    sizes=blocks.FEW_SIZES,
    real=lambda: (*blocks.parts(), _THREE),
    assess=table_rules.lined_up(TRAIN, ROWS, _BOTH),
    hints=[
        "`rows[columns].fillna(train[columns].median())` is the filled table.",
        "`np.column_stack` accepts a list that holds an array of ones and a whole table.",
    ],
    why="The same function makes the matrix for fitting and for predicting, so the two agree.",
    mistakes=[
        (
            lambda train, rows, c: design_matrix(rows, rows, c),
            "The gaps hold the medians of `rows`. Learn the fill from `train`.",
        ),
        (
            lambda train, rows, c: design_matrix(train, rows, c)[:, 1:],
            "The column of ones is missing, so the model would have no intercept.",
        ),
        (
            lambda train, rows, c: np.roll(design_matrix(train, rows, c), -1, axis=1),
            "The ones come last. Put them first, so that the intercept is `w[0]`.",
        ),
        (
            lambda train, rows, c: design_matrix(train, train, c),
            "This is the matrix of `train`. Only the medians come from there, and the rows come "
            "from `rows`.",
        ),
    ],
    others=[lambda train, rows, c: np.insert(blocks.filled(train, rows, c).values, 0, 1, axis=1)],
)
def design_matrix(train: pd.DataFrame, rows: pd.DataFrame, columns: list[str]) -> Array:
    medians = train[columns].median()
    filled = rows[columns].fillna(medians)
    return np.column_stack([np.ones(len(rows)), filled])


_LINE = pd.DataFrame({"median_income": [1.0, 2.0, 3.0], VALUE: [30.0, 50.0, 70.0]})


def _other_least_squares(train: pd.DataFrame, columns: list[str]) -> Any:
    model = fit_linear(blocks.filled(train, train, columns), train[VALUE])
    return [model.intercept, *model.weights]


@exercise(
    "06-lab-fit",
    cases=[(_LINE, ["median_income"]), (TRAIN, _BOTH), (MORE_TRAIN, _THREE)],
    generate=lambda rng, n: blocks.pair_to_fit(rng, n)[::2],
    sizes=blocks.FEW_SIZES,
    real=lambda: (blocks.parts()[0], _THREE),
    tolerance=1e-6,
    hints=[
        "`design_matrix(train, train, columns)` is A, and the target column is y.",
        "`np.linalg.solve(M, b)` wants the Gram matrix `A.T @ A` as M, and `A.T @ y` as b.",
    ],
    why="However many block groups there are, the equation has just one row for each weight.",
    mistakes=[
        (
            lambda train, c: np.linalg.lstsq(design_matrix(train, train, c)[:, 1:], train[VALUE])[
                0
            ],
            "These are the weights of a fit with no intercept. Keep the column of ones.",
        ),
        (
            lambda train, c: np.linalg.lstsq(design_matrix(train, train, c), train[VALUE]),
            "This is everything that `lstsq` returns. The weights are its `[0]`.",
        ),
        (
            lambda train, c: least_squares(train, c)[1:],
            "The weights are right, but the intercept should come in front of them.",
        ),
        (
            lambda train, c: least_squares(train.assign(**{VALUE: np.log1p(train[VALUE])}), c),
            "This is a fit to the log of the value. The labs predict dollars.",
        ),
    ],
    others=[_other_least_squares],
    still_right=["y = train['median_house_value']"],
)
def least_squares(train: pd.DataFrame, columns: list[str]) -> Array:
    A = design_matrix(train, train, columns)
    y = train["median_house_value"].to_numpy()
    gram = A.T @ A
    return np.linalg.solve(gram, A.T @ y)


_A = np.array([[1.0, 1.0], [1.0, 2.0], [1.0, 3.0]])


def _to_nudge(rng: Generator, n: int) -> tuple:
    A, y, w = draw.design_and_weights(rng, n)
    return (
        A,
        y,
        w,
        draw.whole(rng, 0, len(w) - 1),
        draw.numbers(rng, draw.whole(rng, 1, 5)).tolist(),
    )


def _real_bowl() -> tuple:
    train = blocks.parts()[0]
    A, w = design_matrix(train, train, _THREE), least_squares(train, _THREE)
    return A, train[VALUE].to_numpy(), w, 3, [-10_000.0, 0.0, 5000.0]


@exercise(
    "06-lab-bowl",
    cases=[
        (_A, np.array([3.0, 5.0, 7.0]), np.array([1.0, 2.0]), 1, [-1.0, 0.0, 2.0]),
        (_A, np.array([2.0, 9.0, 4.0]), np.array([0.5, 1.5]), 0, [0.5, 1.0]),
    ],
    generate=_to_nudge,
    real=_real_bowl,
    hints=[
        "Inside a loop over the nudges, take a fresh `w.copy()` and add the nudge to entry `j`.",
        "The residuals are `y - A @ nudged`. Add the sum of their squares to a list.",
    ],
    why="Each nudge starts afresh from `w`, so the losses trace one slice through the bowl.",
    mistakes=[
        (
            lambda A, y, w, j, t: nudged_losses(A, y, w, j, np.cumsum(t)),
            "The nudges pile up, each on top of the last. Start from a fresh copy of `w` each "
            "time.",
        ),
        (
            lambda A, y, w, j, t: np.array(nudged_losses(A, y, w, j, t)) / len(y),
            "These are means of the squared residuals. The loss is their sum.",
        ),
        (
            lambda A, y, w, j, t: [np.sum((y - A @ (w + nudge)) ** 2) for nudge in t],
            "These are the losses with every weight nudged. Move only `w[j]`.",
        ),
        (
            lambda A, y, w, j, t: nudged_losses(A, y, w, j, np.array(t) - w[j]),
            "These are the losses with the weight set to each nudge. Add the nudge to it instead.",
        ),
    ],
    others=[
        lambda A, y, w, j, nudges: (((y - A @ w)[:, None] - np.outer(A[:, j], nudges)) ** 2).sum(
            axis=0
        )
    ],
    still_right=["residuals = A @ nudged - y"],
)
def nudged_losses(A: Array, y: Array, w: Array, j: int, nudges: list[float]) -> list[float]:
    losses = []
    for nudge in nudges:
        nudged = w.copy()
        nudged[j] += nudge
        residuals = y - A @ nudged
        losses.append((residuals**2).sum())
    return losses


_REPEATS = pd.DataFrame(
    {
        "age": [10, 20, 40, 30, 5],
        "built": [1980, 1970, 1950, 1960, 1985],
        "rooms": [4, 6, 5, 9, 3],
        "state": [6, 6, 6, 6, 6],
        "both": [14, 26, 45, 39, 8],
        "people": [2, np.nan, 3, 2, 5],
    }
)


def _kept(train: pd.DataFrame, columns: list[str], first: int) -> list[str]:
    """Keep the columns that raise the rank of the design matrix, read from column `first` on."""
    A = design_matrix(train, train, columns)
    ranks = [np.linalg.matrix_rank(A[:, first : j + 2]) for j in range(len(columns))]
    return [n for n, rise in zip(columns, np.diff([1 - first, *ranks]), strict=True) if rise]


def _other_independent_columns(train: pd.DataFrame, columns: list[str]) -> Any:
    kept: list[str] = []
    for name in columns:
        X = blocks.filled(train, train, [*kept, name])
        if np.linalg.matrix_rank(X - X.mean()) > len(kept):
            kept.append(name)
    return tuple(kept)


def _with_redundancy(rng: Generator, n: int) -> tuple:
    age, rooms, people = rng.integers(1, 50, (3, n + 2)).astype(float)
    columns = {"age": age, "rooms": rooms, "people": draw.with_gaps(rng, people)}
    columns |= {"built": 90 - age, "both": age + rooms, "months": 12 * age, "state": 0 * age + 6}
    names = list(draw.shuffled(rng, columns))[: draw.whole(rng, 3, 7)]
    return draw.table(rng, **columns), names


def _real_redundancy() -> tuple:
    train = blocks.parts()[0]
    built = 1990 - train["housing_median_age"]
    return train.assign(year_built=built), ["year_built", *_THREE, "population"]


def _against_names(train: pd.DataFrame, columns: list[str], keeps: Callable) -> list[str]:
    """Compare the rank with the number of names, which leaves the ones out of the count."""
    kept: list[str] = []
    for name in columns:
        rank = np.linalg.matrix_rank(design_matrix(train, train, [*kept, name]))
        if keeps(rank, len(kept) + 1):
            kept.append(name)
    return kept


_ONES_UNCOUNTED = (
    "These are the names that stay when the rank is compared with the number of names. The design "
    "matrix has one column more than that: the ones."
)


@exercise(
    "06-lab-rank",
    cases=[
        (_REPEATS, ["age", "built", "rooms"]),
        (_REPEATS, ["state", "rooms", "both", "age", "people"]),
    ],
    generate=_with_redundancy,
    sizes=blocks.FEW_SIZES,
    real=_real_redundancy,
    hints=[
        "Keep a list, `kept`. Add each name to it on trial, and build the design matrix.",
        "Its columns are independent when `np.linalg.matrix_rank(A)` equals `A.shape[1]`. If it "
        "is lower, take the name out again.",
    ],
    why="A column that does not raise the rank can be built from the others, so nothing is lost.",
    mistakes=[
        (
            lambda train, c: _kept(train, c, 1),
            "You kept columns that are dependent only together with the column of ones. Take the "
            "rank of the design matrix, ones included.",
        ),
        (
            lambda train, c: [name for name in c if name not in _kept(train, c, 0)],
            "These are the redundant columns. Return the others.",
        ),
        (lambda train, c: _against_names(train, c, operator.eq), _ONES_UNCOUNTED),
        (lambda train, c: _against_names(train, c, operator.ge), _ONES_UNCOUNTED),
        (
            lambda train, c: [name for name in c if _kept(train, [name], 0)],
            "These are the columns that pass when each is tried alone. Try each one together with "
            "the names kept so far.",
        ),
    ],
    others=[_other_independent_columns],
)
def independent_columns(train: pd.DataFrame, columns: list[str]) -> list[str]:
    kept = []
    for name in columns:
        kept.append(name)
        A = design_matrix(train, train, kept)
        if np.linalg.matrix_rank(A) < A.shape[1]:
            kept.remove(name)
    return kept
