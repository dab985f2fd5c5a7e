"""The linear model, and the way to fit one that can be relied on."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
lazy from scipy import sparse

from helpers.method.inputs import (
    Array,
    Matrix,
    as_matrix,
    as_penalties,
    as_problem,
    require_columns,
    require_finite,
)
from helpers.method.notes import count
from helpers.method.solver import gram, iterative, qr


@dataclass(eq=False)
class LinearModel:
    """An intercept, and a weight for each column."""

    intercept: float
    weights: Array
    columns: pd.Index | None = field(default=None, repr=False)

    def predict(self, X: Matrix) -> Array:
        """Return a prediction for each row of X.

        If the model was fitted on a DataFrame and X is one too, columns are matched by name.
        """
        named = isinstance(X, pd.DataFrame) and self.columns is not None
        if named and not X.columns.equals(self.columns):
            require_columns(X, self.columns)  # type: ignore[arg-type]
            X = X[self.columns]
        X = as_matrix(X)
        if X.shape[1] != len(self.weights):
            raise ValueError(
                f"The model was fitted on {count(len(self.weights), 'column')}, but X has "
                f"{X.shape[1]}. Build X as for training; write a single row as [[a, b, ...]]."
            )
        with np.errstate(invalid="ignore"):
            predictions = self.intercept + X @ self.weights
        if not np.isfinite(predictions).all():
            require_finite(X, "X")
        return predictions


def fit_linear(X: Matrix, y: ArrayLike, alpha: float = 0.0) -> LinearModel:
    """Find the intercept and weights that minimise Σ(y - ŷ)² + alpha Σw².

    Columns may be dependent, constant or on any scale. The normal equation is used when it is
    safe, and a QR decomposition otherwise. Of several equally good fits, the one with the
    smallest weights is returned, unless rounding would spoil its predictions.

    Args:
        X: A row for each example: an array, a DataFrame or a SciPy sparse matrix. A flat array
            is one column. Do not add a column of ones.
        y: A target for each row.
        alpha: The ridge penalty, as in scikit-learn's ``Ridge``. The intercept is not penalised.
    """
    columns = getattr(X, "columns", None)
    X, y = as_problem(X, y)
    alphas = as_penalties(alpha)
    if len(alphas) > 1:
        raise ValueError("alpha must be a single number. To compare several, use cv_ridge.")
    intercept, weights = _solve(X, y, alphas[0])
    return LinearModel(float(intercept), weights, columns)


def _solve(X: Matrix, y: Array, alpha: float) -> tuple[float, Array]:
    """Take the quickest route whose answer can be trusted. The others give None."""
    n, p = X.shape
    fit = None
    if sparse.issparse(X) and alpha > 0 and p > 0:
        fit = iterative.fit(X, y, alpha)
    if fit is None:
        fit = gram.fit_tall(X, y, alpha) if n > p else gram.fit_wide(X, y, alpha)
    if fit is None:
        fit = qr.fit(X, y, alpha)
    return fit
