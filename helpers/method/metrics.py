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
