"""Set a recipe's target apart, and judge the whole recipe on folds."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from anytable.model.model import Model
from anytable.model.training import with_target
from helpers.method.inputs import Array
from helpers.method.splits import Fold


def separate_target(train: pd.DataFrame, target: str) -> tuple[pd.DataFrame, Array]:
    """Return the rows without the target, and the target. Rows that lack one are left out."""
    rows = with_target(train, target)
    return rows.drop(columns=target), rows[target].to_numpy(copy=True)


def cross_predict(
    recipe: Callable[[pd.DataFrame], Model], train: pd.DataFrame, folds: Sequence[Fold]
) -> Array:
    """Predict each row with a model that the whole recipe fitted without that row's fold."""
    predictions = np.full(len(train), np.nan)
    for fit, score in folds:
        predictions[score] = recipe(train.iloc[fit]).predict(train.iloc[score], quiet=True)
    return predictions
