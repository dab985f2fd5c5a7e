"""The short functions that Part III derives. For real work, use scikit-learn or statsmodels."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.method.inputs import (
    Array,
    Matrix,
    as_floats,
    as_matrix,
    as_penalties,
    as_problem,
    cleaned_by,
    dense,
    require_finite,
)
from helpers.method.linear import LinearModel
from helpers.method.textbook import add_ones


def _dense_problem(X: Matrix, y: ArrayLike) -> tuple[Array, Array]:
    X, y = as_problem(X, y)
    require_finite(X, "X")
    return dense(X), y


def gradient_descent(
    X: Matrix, y: ArrayLike, rate: float, epochs: int, batch: int | None = None
) -> Array:
    """Walk down the mean squared error from all zeros, and return the weights along the way.

    Args:
        X: The features, best standardised, and shuffled if ``batch`` is given.
        y: A target for each row.
        rate: The learning rate.
        epochs: The number of passes through the rows.
        batch: How many rows each step uses, taken in order. The default is all of them.

    Returns:
        A row for the start and one for each step, each holding the intercept and then the weights.
        At too high a rate the path runs away, so look at the loss along it before using its end.
    """
    X, y = _dense_problem(X, y)
    A, size = add_ones(X), len(y) if batch is None else batch
    if not (rate > 0 and epochs >= 0 and size >= 1):
        raise ValueError("rate and batch must be above zero, and epochs cannot be negative.")
    path = [np.zeros(A.shape[1])]
    with np.errstate(over="ignore", invalid="ignore"):
        for start in list(range(0, len(y), size)) * epochs:
            rows, targets = A[start : start + size], y[start : start + size]
            gradient = -2 * (rows.T @ (targets - rows @ path[-1])) / len(rows)
            path.append(path[-1] - rate * gradient)
    if not np.isfinite(path[-1]).all():
        raise ValueError("The weights overflowed. Standardise the columns, or lower the rate.")
    return np.array(path)


def _one_penalty(alpha: float) -> float:
    if len(alphas := as_penalties(alpha)) > 1:
        raise ValueError("alpha must be a single number.")
    return alphas[0]


@cleaned_by(lambda value, alpha: [as_floats(value, "value"), _one_penalty(alpha)])
def soft_threshold(value: Any, alpha: float) -> Any:
    """Move a value towards zero by alpha, and stop at zero."""
    return value - np.clip(value, -alpha, alpha)


def coordinate_descent(X: Matrix, y: ArrayLike, alpha: float, sweeps: int = 10_000) -> LinearModel:
    """Fit the lasso, which minimises Σ(y - ŷ)² / 2n + alpha Σ|w|, one weight at a time.

    It stops once a sweep through the weights changes nothing, and raises an error if that takes
    more than ``sweeps`` of them. The intercept is not penalised.
    """
    columns = getattr(X, "columns", None)
    X, y = _dense_problem(X, y)
    alpha, centred = _one_penalty(alpha), X - X.mean(axis=0)
    squares = np.mean(centred**2, axis=0)
    w, residuals = np.zeros(X.shape[1]), y - y.mean()
    for _ in range(sweeps):
        before = w.copy()
        for j in np.flatnonzero(np.ptp(X, axis=0)):
            partial = residuals + w[j] * centred[:, j]
            pull = centred[:, j] @ partial / len(y)
            w[j] = (pull - min(max(pull, -alpha), alpha)) / squares[j]
            residuals = partial - w[j] * centred[:, j]
        if np.all(np.abs(w - before) * np.sqrt(squares) <= 1e-9 * y.std()):
            return LinearModel(float(y.mean() - X.mean(axis=0) @ w), w, columns)
    raise ValueError(
        f"The weights were still moving after {sweeps:,} sweeps, as happens when columns are "
        "nearly dependent. Drop one of those, standardise, or raise alpha or sweeps."
    )


def _determined(X: Matrix, y: ArrayLike) -> tuple[Array, Array]:
    X, y = _dense_problem(X, y)
    if len(y) <= X.shape[1] + 1:
        raise ValueError("Standard errors need more rows than weights, counting the intercept.")
    if np.linalg.matrix_rank(add_ones(X)) <= X.shape[1]:
        raise ValueError(
            "The columns are dependent, or on scales too far apart to tell, so the weights have "
            "no standard errors. Drop a redundant or constant column, or standardise."
        )
    return X, y


@cleaned_by(_determined)
def standard_errors(X: Matrix, y: Any) -> Array:
    """Return the standard errors, intercept first, for independent rows."""
    A = add_ones(X)
    M = np.linalg.pinv(A)  # The weights are M @ y.
    residuals = y - A @ (M @ y)
    s = np.sqrt(np.sum(residuals**2) / (A.shape[0] - A.shape[1]))
    return s * np.sqrt(np.sum(M**2, axis=1))


def cut_losses(x: ArrayLike, y: ArrayLike) -> pd.Series:
    """Return the squared loss of predicting each side's mean, for every way to cut one feature.

    The index holds the thresholds, which lie midway between neighbouring values of x.
    """
    if as_matrix(x).shape[1] != 1:
        raise ValueError("x must be a single feature. Try the columns one at a time.")
    X, y = _dense_problem(x, y)
    order = np.argsort(X[:, 0], kind="stable")
    values, centred = X[order, 0], y[order] - y.mean()
    # With the mean taken off, the two sides' sums are equal and opposite.
    sums, left = np.cumsum(centred)[:-1], np.arange(1, len(y))
    losses = np.sum(centred**2) - sums**2 / left - sums**2 / (len(y) - left)
    thresholds = pd.Index((values[:-1] + values[1:]) / 2, name="threshold")
    return pd.Series(np.maximum(losses, 0), thresholds, name="loss")[values[:-1] < values[1:]]
