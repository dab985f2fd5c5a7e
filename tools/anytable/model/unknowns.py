"""What it costs a model not to know a value, measured by hiding that column of its sample."""

from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import pandas as pd

from anytable.model.contributions import Columns, contribution
from anytable.reading.schema import spell
from helpers.method.features.categories import Words, distinct_labels
from helpers.method.features.encoder import Encoder
from helpers.method.inputs import Array
from helpers.method.linear import LinearModel


def digests(column: pd.Series) -> pd.Series:
    """Replace each label by its hash, which tells a known label from a new one but not its name."""
    codes, labels = distinct_labels(column)
    hashes = [blake2b(spell(label).encode(), digest_size=8).hexdigest() for label in labels]
    return pd.Series(np.array(hashes, dtype=object)[codes], column.index, object)


class Unknown(NamedTuple):
    """One column's unknown values in some rows: unseen levels, or gaps where training had none.

    Attributes:
        feature: The position of the first feature that reads the column.
        level: Whether that feature takes the column as levels, and not as numbers.
        rows: A mask of the rows.
        new_group: Whether the values name new groups, whose held-out errors include their cost.
    """

    feature: int
    column: str
    level: bool
    rows: Array
    new_group: bool


class Cost(NamedTuple):
    """What to add to a prediction on the model's scale, and a sample of the errors that remain."""

    shift: float
    errors: Array


class UnknownCosts:
    """Measures each column's cost when it is first asked for, and remembers it."""

    def __init__(
        self, encoder: Encoder, linear: LinearModel, sample: pd.DataFrame, log: bool
    ) -> None:
        self.encoder, self.linear, self.sample, self.log = encoder, linear, sample, log
        self.prepared, self.fitted = encoder.prepare(sample), self._fitted(sample)
        self.costs: dict[tuple[str, bool], Cost] = {}
        self.gap_errors: dict[str, Array] = {}

    def _fitted(self, rows: pd.DataFrame) -> Array:
        return self.linear.predict(self.encoder.transform(rows))

    def of(self, unknown: Unknown) -> Cost:
        """Return the cost of a value that the model treats as average."""
        key = unknown.column, unknown.level
        if key not in self.costs:
            self.costs[key] = self._measure(*key)
        return self.costs[key]

    def of_gap(self, column: str) -> Array:
        """Return a sample of the errors that a gap adds, in a column that had gaps in training."""
        if column not in self.gap_errors:
            values = self.sample[column]
            hidden = self.sample.copy()
            hidden[column] = values.where(np.zeros(len(values), dtype=bool))
            lost = (self.fitted - self._fitted(hidden))[values.notna()]
            self.gap_errors[column] = np.resize(lost, len(values))
        return self.gap_errors[column]

    def _measure(self, column: str, level: bool) -> Cost:
        rows = self.prepared
        hidden = rows.copy(deep=False)
        if not level:
            hidden[column] = np.nan
        elif rows[column].dtype.kind == "f":  # A code never seen, yet at its place on the line.
            hidden[column] = rows[column] * (1 + 1e-9) + 1e-200
        else:
            hidden[column] = "(hidden)"
        lost = np.zeros(len(rows))
        for feature, own in zip(self.encoder.features, self.encoder.spans(rows), strict=True):
            # A new mix of known tags or words hides nothing from the feature that reads them.
            if column in feature.columns and not isinstance(feature, Words):
                before, _ = contribution(feature, Columns(rows), self.linear.weights[own])
                after, unknown = contribution(feature, Columns(hidden), self.linear.weights[own])
                lost += before - np.where(unknown, before.mean(), after)
        # The average of logs is less than the log of the average, which is what is wanted.
        shift = 0.0
        if self.log:
            shift = np.logaddexp.reduce(self.fitted) - np.logaddexp.reduce(self.fitted - lost)
        return Cost(float(shift), lost - shift)
