"""From typed rows to the matrix X: learn once from the training rows, then replay."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from itertools import accumulate, pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.method.features.numeric import Feature
from helpers.method.inputs import (
    Array,
    Function,
    Matrix,
    Rows,
    as_rows,
    cleaned_by,
    dense,
    require_columns,
)

Step = Callable[[pd.DataFrame], pd.DataFrame]


def requires(*columns: str) -> Callable[[Function], Function]:
    """Make a step refuse rows that lack one of these columns, naming it."""

    def checked(rows: pd.DataFrame) -> list[pd.DataFrame]:
        require_columns(rows, columns)
        return [rows]

    return cleaned_by(checked)


class Encoder:
    """Turns rows into X, using only what it learned from the training rows.

    It takes values as they are: numbers must be numbers, and "BMW" is not "bmw". A `Model` tidies
    its rows before its encoder sees them.

    Args:
        features: The blocks of X, in order. Fitting copies them, so they can be used again.
        steps: Functions that add columns to the rows before the features read them. A step
            with a ``fit`` method, such as `Neighbours`, first learns from the rows and ``y``.
    """

    _spans: Sequence[slice] = ()

    def __init__(self, features: Sequence[Feature], steps: Sequence[Step] = ()) -> None:
        self.features, self.steps = list(features), list(steps)
        if not self.features:
            raise ValueError("There are no features to learn from.")

    def fit_transform(self, train: pd.DataFrame, y: Array | None = None) -> Matrix:
        """Learn from the training rows, and from their targets if a step needs them. Return X."""
        self.features, self.steps = deepcopy(self.features), deepcopy(self.steps)
        self._spans = ()
        for step in self.steps:
            if hasattr(step, "fit"):
                step.fit(train, y)
            train = step(train)
        self._require_columns(train)
        for feature in self.features:
            feature.fit(train)
        return stack(self.blocks(train))

    def _require_columns(self, rows: pd.DataFrame) -> None:
        require_columns(rows, (name for feature in self.features for name in feature.columns))

    def prepare(self, rows: Rows) -> pd.DataFrame:
        """Return the rows with the columns that the steps add."""
        rows = as_rows(rows)
        for step in self.steps:
            rows = step(rows)
        self._require_columns(rows)
        return rows

    def blocks(self, prepared: pd.DataFrame) -> list[Matrix]:
        """Return each feature's block of columns, for prepared rows."""
        blocks = ((feature.transform(prepared), feature.scale) for feature in self.features)
        return [block if scale == 1 else block * scale for block, scale in blocks]

    def spans(self, prepared: pd.DataFrame) -> Sequence[slice]:
        """Return where each feature's block lies in X. Any prepared rows will show that."""
        if not self._spans:
            widths = [block.shape[1] for block in self.blocks(prepared.iloc[:1])]
            self._spans = [slice(*ends) for ends in pairwise(accumulate(widths, initial=0))]
        return self._spans

    def transform(self, rows: Rows) -> Matrix:
        """Return X for any rows, with the same columns as in training."""
        return stack(self.blocks(self.prepare(rows)))


def stack(blocks: list[Matrix]) -> Matrix:
    """Join blocks side by side, as a sparse matrix if nearly all the entries are zero."""
    stored = sum(block.size for block in blocks)
    if stored < 0.08 * sum(block.shape[0] * block.shape[1] for block in blocks):
        return sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
    return np.hstack([dense(block) for block in blocks])
