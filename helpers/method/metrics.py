"""Scores that say how far predictions are from the truth."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.method.inputs import as_pair


def rmse(y: ArrayLike, y_pred: ArrayLike) -> float:
    """Return the root mean squared error, pairing the values by position."""
    y, y_pred = as_pair(y, y_pred)
    return float(np.sqrt(np.mean((y - y_pred) ** 2)))


def mae(y: ArrayLike, y_pred: ArrayLike) -> float:
    """Return the mean absolute error, pairing the values by position."""
    y, y_pred = as_pair(y, y_pred)
    return float(np.mean(np.abs(y - y_pred)))


def r2(y: ArrayLike, y_pred: ArrayLike) -> float:
    """Return R²: the share of the squared error of always predicting the mean that is removed.

    1 is perfect, 0 is no better than the mean, and below 0 is worse. If y never varies, a perfect
    prediction scores 1 and any other 0, as in scikit-learn.
    """
    y, y_pred = as_pair(y, y_pred)
    error = np.sum((y - y_pred) ** 2)
    if np.ptp(y) == 0:
        return float(error == 0)
    return float(1 - error / np.sum((y - y.mean()) ** 2))
