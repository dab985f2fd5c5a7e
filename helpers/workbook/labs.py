"""The housing rows that the labs work on, and the plain model that they try to beat."""

import numpy as np
import pandas as pd

from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.splits import split
from helpers.method.textbook import one_hot, top_levels


def working_rows(housing: pd.DataFrame) -> pd.DataFrame:
    """Return the block groups in file order, without the test set of lesson 11."""
    band = pd.cut(housing["median_income"], [0, 1.5, 3, 4.5, 6, np.inf])
    return split(housing, seed=42, val=0, stratify=band)[0].sort_index()


def plain_model(train: pd.DataFrame, rows: pd.DataFrame) -> Array:
    """Fit lesson 11's linear model on `train`, and return its predictions for `rows`."""
    medians = train.drop(columns="median_house_value").median(numeric_only=True)
    levels = top_levels(train, ["ocean_proximity"])

    def features(part: pd.DataFrame) -> Array:
        return np.column_stack([part[medians.index].fillna(medians), one_hot(part, levels)])

    return fit_linear(features(train), train["median_house_value"]).predict(features(rows))
