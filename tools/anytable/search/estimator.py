"""`fit_table` as a scikit-learn estimator. Importing this module imports scikit-learn."""

import warnings
from collections.abc import Collection
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from anytable.search.table import MAX_COLUMNS, fit_table
from helpers.method.inputs import Array
from helpers.method.notes import collect_remarks

UNREAD = {"unread", "unread cell", "doubtful"}  # The kinds of remark that say a value was lost.


class TableRegressor(RegressorMixin, BaseEstimator):
    """`fit_table` for scikit-learn's tools, such as ``cross_val_score`` and ``VotingRegressor``.

    X is a DataFrame of raw columns, with any text, dates and gaps left in. The options are those
    of `fit_table`, so ``groups`` and ``time`` name columns of X.

    Attributes:
        model_: The fitted `Model`, with its ranges, explanations and choices.
    """

    def __init__(
        self,
        *,
        groups: str | list[str] | None = None,
        time: str | None = None,
        drop: Collection[str] = (),
        keep: Collection[str] = (),
        categories: Collection[str] = (),
        skip: Collection[str] = (),
        log: bool | None = None,
        alpha: float | None = None,
    ) -> None:
        self.groups, self.time = groups, time
        self.drop, self.keep, self.categories, self.skip = drop, keep, categories, skip
        self.log, self.alpha = log, alpha

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.categorical = True
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        """Run `fit_table` on the rows of X, paired by position with the targets y."""
        if y is None:
            raise ValueError("TableRegressor requires y to be passed, but the target y is None.")
        check_consistent_length(X, y)
        rows, values = _frame(X), np.asarray(y)
        validate_data(self, rows, skip_check_array=True)
        rows = rows.set_axis(self._names(), axis=1)
        if values.size != len(rows):
            raise ValueError(f"y must hold one target for each row, but has shape {values.shape}.")
        target = getattr(y, "name", None)
        if not isinstance(target, str):
            target = "target"
        while target in rows.columns:
            target += " (y)"
        self.model_ = fit_table(
            rows.assign(**{target: values.ravel()}), target, **self.get_params()
        )
        return self

    def predict(self, X: pd.DataFrame) -> Array:
        """Return a prediction for each row, and warn of cells that could not be read.

        For remarks on other odd rows, call ``model_.predict``.
        """
        check_is_fitted(self)
        rows = _frame(X)
        if not (_has_names(rows) and hasattr(self, "feature_names_in_")):  # Go by position.
            validate_data(self, rows, reset=False, skip_check_array=True)
            rows = rows.set_axis(self._names(), axis=1)
        with collect_remarks() as remarks:
            predictions = self.model_.predict(rows)
        for remark in remarks:
            if remark.kind in UNREAD:
                warnings.warn(remark.text, stacklevel=2)
        return predictions

    def _names(self) -> list[str]:
        unnamed = [f"x{i}" for i in range(self.n_features_in_)]
        return list(getattr(self, "feature_names_in_", unnamed))


def _has_names(rows: pd.DataFrame) -> bool:
    return any(isinstance(name, str) for name in rows.columns)


def _frame(X: Any) -> pd.DataFrame:
    """Return a DataFrame whose columns all have names that are text, or else have none."""
    if sparse.issparse(X):
        if X.shape[1] >= MAX_COLUMNS:
            raise ValueError(
                f"X has {X.shape[1]:,} columns, which is too many. TableRegressor encodes text "
                "itself, so give it the raw columns."
            )
        X = X.toarray()
    if np.ndim(X) != 2:
        raise ValueError("X must be a DataFrame, or an array of rows and columns.")
    rows = X if isinstance(X, pd.DataFrame) else pd.DataFrame(X)
    if _has_names(rows):
        return rows.rename(columns=lambda name: name if isinstance(name, str) else f"x{name}")
    return rows
