"""Cross-validation for ridge, without the cost of refitting for every fold and penalty."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.method.inputs import Array, Matrix, as_penalties, as_problem, require_finite
from helpers.method.solver import gram, qr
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


def _take(X: Matrix, rows: Positions) -> Matrix:
    """Select rows, without copying them if they are consecutive."""
    return X[rows[0] : rows[-1] + 1] if len(rows) and np.all(np.diff(rows) == 1) else X[rows]
