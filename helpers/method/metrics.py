"""Scores that say how far predictions are from the truth."""

from typing import Any

import numpy as np

from helpers.method.inputs import as_pair, cleaned_by


@cleaned_by(as_pair)
def rmse(y: Any, y_pred: Any) -> float:
    """Return the root mean squared error, pairing the values by position."""
    return float(np.sqrt(np.mean((y - y_pred) ** 2)))


@cleaned_by(as_pair)
def mae(y: Any, y_pred: Any) -> float:
    """Return the mean absolute error, pairing the values by position."""
    return float(np.mean(np.abs(y - y_pred)))


@cleaned_by(as_pair)
def r2(y: Any, y_pred: Any) -> float:
    """Return R²: the share of the squared error of always predicting the mean that is removed.

    1 is perfect, 0 is no better than the mean, and below 0 is worse. If y never varies, a perfect
    prediction scores 1 and any other 0, as in scikit-learn.
    """
    error = np.sum((y - y_pred) ** 2)
    if np.ptp(y) == 0:
        return float(error == 0)
    return float(1 - error / np.sum((y - y.mean()) ** 2))
