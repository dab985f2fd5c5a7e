"""Cross-validation for ridge, without the cost of refitting for every fold and penalty."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.method.inputs import Array, Matrix, as_penalties, as_problem, require_finite
from helpers.method.linear import LinearModel, fit_linear
from helpers.method.solver import gram, qr
from helpers.method.solver.ridge import left_out_residuals, solve_ridge
from helpers.method.splits import Positions, as_folds


def cv_ridge(X: Matrix, y: ArrayLike, alphas: ArrayLike, folds: int | Iterable[Any] = 5) -> Array:
    """Return, for each penalty, the mean of the folds' RMSEs.

    The result is that of calling `fit_linear` for every fold and penalty. It comes sooner
    because a fold's Gram matrix is the whole table's minus that of the rows left out, and one
    decomposition of it serves all the penalties.

    Args:
        X: The features, as for `fit_linear`.
        y: A target for each row.
        alphas: The penalties to try.
        folds: A number of contiguous blocks, as in scikit-learn's ``KFold`` (so shuffle sorted
            rows first); a fold label for each row; or a list holding, for each fold, the
            positions to score or a (fit, score) pair such as `make_folds` returns.
    """
    X, y = as_problem(X, y)
    errors = fold_errors(X, y, as_penalties(alphas), folds)
    return np.mean([np.sqrt(np.mean(fold**2, axis=0)) for fold in errors], axis=0)


def fold_errors(X: Matrix, y: Array, alphas: Array, folds: int | Iterable[Any]) -> Iterable[Array]:
    """Yield each fold's residuals, with a row per scored row and a column per penalty."""
    n, p = X.shape
    y = y - np.median(y)
    shift = gram.choose_shift(X)
    total = gram.products(X, y, shift) if p < n else None
    if total is None:
        require_finite(X, "X")
    for fit, score in as_folds(folds, n):
        X_score = _take(X, score)
        if total is not None:
            uses = np.bincount(fit, minlength=n)
            if uses.max() == 1 and 2 * len(fit) >= n:
                rest = np.flatnonzero(uses == 0)
                before, sums = total, total - gram.products(_take(X, rest), y[rest], shift)
            else:
                before = sums = gram.products(_take(X, fit), y[fit], shift)
            size = before.diagonal()[:-2].copy()
            matrix, right, _, _, x_mean, y_mean = gram.centre(sums)
            weights = gram.solve_path(matrix, right, alphas, size, gram.USABLE)
            intercepts = y_mean - (shift + x_mean) @ weights
        else:
            intercepts, weights = gram.wide_path(X[fit], y[fit], alphas)
        if len(unsafe := np.flatnonzero(np.isnan(weights).any(axis=0))):
            for j, found in zip(unsafe, qr.fit_path(X[fit], y[fit], alphas[unsafe]), strict=True):
                intercepts[j], weights[:, j] = found[:2]
        yield y[score, None] - intercepts - X_score @ weights


class Ridges:
    """Ridge at any positive penalty from one Gram matrix, for columns on a common scale."""

    def __init__(self, X: Matrix, y: Array) -> None:
        self.X, self.y = X, y
        sums = gram.products(X, y - y.mean(), np.zeros(X.shape[1]))
        self.matrix, self.right, _, _, self.means, _ = gram.centre(sums)

    def at(self, alpha: float) -> LinearModel:
        """Return the fit at one penalty."""
        try:
            weights = solve_ridge(self.matrix, self.right, alpha, np.zeros(self.matrix.shape))
        except np.linalg.LinAlgError:  # The penalty is so small that it was lost in rounding.
            return fit_linear(self.X, self.y, alpha)
        return LinearModel(float(self.y.mean() - self.means @ weights), weights)

    def leave_one_out(self, alphas: Array, records: Array | None = None) -> Array:
        """Predict each row from all the others, with a column of predictions for each penalty.

        Rows with the same number in ``records`` are copies, and are left out together.
        """
        n, y = len(self.y), self.y[:, None]
        values, vectors = np.linalg.eigh(self.matrix)
        shrink = 1 / (np.maximum(values, 0)[:, None] + alphas)
        weights = vectors @ ((self.right @ vectors)[:, None] * shrink)
        residuals = y - y.mean() - (self.X @ weights - self.means @ weights)
        # Leverages take most of the time, and need few digits unless a penalty is minute.
        precision = np.float32 if self.X.size > 100_000 and alphas.min() >= 1e-3 else float
        middle = (self.means @ vectors).astype(precision)
        vectors, shrink = vectors.astype(precision, order="C"), shrink.astype(precision)
        leverage = np.empty_like(residuals)
        for rows in np.array_split(np.arange(n), n // 1024 + 1):
            rotated = _take(self.X, rows).astype(precision) @ vectors
            rotated -= middle
            leverage[rows] = 1 / n + np.square(rotated, out=rotated) @ shrink
        copies = 1 if records is None else np.bincount(records)[records, None]
        return y - left_out_residuals(residuals, leverage, copies)


def _take(X: Matrix, rows: Positions) -> Matrix:
    """Select rows, without copying them if they are consecutive."""
    return X[rows[0] : rows[-1] + 1] if len(rows) and np.all(np.diff(rows) == 1) else X[rows]
