"""`fit_table` as a scikit-learn estimator. Importing this module imports scikit-learn."""

from collections.abc import Collection
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from anytable.search.table import fit_table
from helpers.method.inputs import Array
from helpers.method.notes import note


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
        return tags

    def fit(self, X: pd.DataFrame, y: ArrayLike) -> Self:
        """Run `fit_table` on the rows of X, paired by position with the targets y."""
        if y is None:
            raise ValueError("TableRegressor requires y to be passed, but the target y is None.")
        check_consistent_length(X, y)
        rows, values = _named(X), np.asarray(y)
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
        for choice in self.model_.choices:  # Inside scikit-learn's tools, nobody prints the model.
            if choice.startswith("Left out") and "a leak" in choice:
                note(f"{choice} To use it, pass keep=.")
        self.n_features_in_ = rows.shape[1]
        self.feature_names_in_ = np.asarray(rows.columns, dtype=object)
        return self

    def predict(self, X: pd.DataFrame) -> Array:
        """Return a prediction for each row. For remarks on odd rows, call ``model_.predict``."""
        check_is_fitted(self)
        if not hasattr(X, "columns") and np.ndim(X) == 2:
            if (width := np.shape(X)[1]) != self.n_features_in_:
                raise ValueError(
                    f"X has {width} features, but TableRegressor is expecting "
                    f"{self.n_features_in_} features as input."
                )
            X = pd.DataFrame(X, columns=self.feature_names_in_)
        return self.model_.predict(_named(X), quiet=True)


def _named(X: Any) -> pd.DataFrame:
    """Return a DataFrame whose columns' names are text: x0, x1 and so on for an array."""
    if not isinstance(X, pd.DataFrame):
        if np.ndim(X) != 2:
            raise ValueError("X must be a DataFrame, or an array of rows and columns.")
        X = pd.DataFrame(X)
    return X.rename(columns=lambda name: name if isinstance(name, str) else f"x{name}")
