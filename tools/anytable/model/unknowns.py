"""What it costs a model not to know a value: an unseen level, or a gap where training had none."""

from collections.abc import Callable
from functools import cached_property, partial
from operator import matmul
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from anytable.model.folds import BOTH, LATER, NEW_GROUP
from helpers.method.features.categories import Category, Words
from helpers.method.inputs import Array

if TYPE_CHECKING:
    from anytable.model.model import Model


class Unknown(NamedTuple):
    """One column's unknown values in some rows.

    Attributes:
        feature: The position of the first feature that reads the column.
        rows: A mask of the rows.
        cost: Returns what to add to their predictions, and a sample of the errors that remain.
    """

    feature: int
    rows: Array
    cost: Callable[[], tuple[float, Array]]


class Unknowns:
    """Measures those costs by hiding a column of the model's sample, once for each column."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.costs: dict[tuple[str, bool], tuple[float, Array]] = {}

    def among(self, prepared: pd.DataFrame, kinds: Array) -> list[Unknown]:
        """Return the unknown values of some rows, column by column."""
        novelty, found = self.model.novelty, []
        counted: dict[str, Array] = {}
        for i, feature in enumerate(self.model.encoder.features):
            column, mask = feature.columns[0], feature.unknown(prepared)
            # What is unknown because of a row's kind is already in the errors of that kind.
            if column in novelty.groups:
                mask = mask & (kinds != NEW_GROUP) & (kinds != BOTH)
            if feature.name == novelty.time:
                mask = mask & (kinds != LATER) & (kinds != BOTH)
            if column in counted:
                mask = mask & ~counted[column]
            if mask.any():
                counted[column] = mask | counted.get(column, False)
                found.append(
                    Unknown(i, mask, partial(self._cost, column, isinstance(feature, Category)))
                )
        return found

    @cached_property
    def _sample(self) -> tuple[pd.DataFrame, list[Array], Array]:
        """The prepared sample, each feature's weights, and the predictions on the model's scale."""
        encoder, linear = self.model.encoder, self.model.fit.linear
        rows = encoder.prepare(self.model.sample)
        blocks = encoder.blocks(rows)
        weights = np.split(linear.weights, np.cumsum([block.shape[1] for block in blocks])[:-1])
        return (
            rows,
            weights,
            linear.intercept + np.sum(list(map(matmul, blocks, weights, strict=True)), axis=0),
        )

    def _cost(self, column: str, level: bool) -> tuple[float, Array]:
        if (column, level) in self.costs:
            return self.costs[column, level]
        rows, weights, known = self._sample
        hidden = rows.copy(deep=False)
        if not level:
            hidden[column] = np.nan
        elif rows[column].dtype.kind == "f":  # A code never seen, yet at its place on the line.
            hidden[column] = rows[column] * (1 + 1e-9) + 1e-200
        else:
            hidden[column] = "(hidden)"
        shift = np.zeros(len(rows))
        for feature, own in zip(self.model.encoder.features, weights, strict=True):
            # A new mix of known tags or words hides nothing from the feature that reads them.
            if column in feature.columns and not isinstance(feature, Words):
                before, after = (
                    feature.scale * (feature.transform(r) @ own) for r in (rows, hidden)
                )
                shift += before - np.where(feature.unknown(hidden), before.mean(), after)
        # The average of logs is less than the log of the average, which is what is wanted.
        extra = 0.0
        if self.model.scale.log:
            extra = float(np.logaddexp.reduce(known) - np.logaddexp.reduce(known - shift))
        self.costs[column, level] = extra, shift - extra
        return self.costs[column, level]
