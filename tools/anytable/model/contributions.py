"""What each feature adds to a prediction, and which rows it learned nothing about.

X is never built whole. A feature that knows nothing about a row adds nothing to the average.
"""

from collections.abc import Mapping
from functools import singledispatch

import numpy as np
import pandas as pd

from anytable.reading.schema import Levels
from helpers.method.features.categories import MISSING, Category, Codes, Phrases, Words
from helpers.method.features.encoder import Encoder
from helpers.method.features.numeric import Feature, Number, numbers
from helpers.method.inputs import Array
from helpers.method.linear import LinearModel

BATCH_CELLS = 2**22  # How much of a block to make at a time.
PLAIN = Number, Category, Codes, Phrases  # These take shortcuts. A subclass may work otherwise.


class Columns:
    """Prepared rows, and any of their columns as the reader left them, which are quicker to use."""

    def __init__(
        self, rows: pd.DataFrame, read: Mapping[str, Array | Levels] = frozendict()
    ) -> None:
        self.rows, self.read = rows, dict(read)

    def numbers(self, name: str) -> Array:
        """Return a column as floats, converting it once however many features read it."""
        values = self.read.get(name)
        if not isinstance(values, np.ndarray) or values.dtype != float:
            values = self.read[name] = numbers(self.rows[name])
        return values

    def labels(self, feature: Category) -> tuple[Array, list[str]]:
        """Return what ``feature.labels_in`` would, except that a label may be listed twice."""
        levels = self.read.get(feature.columns[0])
        if type(feature) not in PLAIN or len(feature.columns) > 1 or not isinstance(levels, Levels):
            return feature.labels_in(self.rows)
        return levels.codes, [MISSING if cell is np.nan else str(cell) for cell in levels.spelled]


def unseen(feature: Category, codes: Array, labels: list[str]) -> Array:
    """Mark the rows whose level was not in training, given the result of ``feature.labels_in``."""
    return ~np.fromiter(map(feature.seen.__contains__, labels), bool, len(labels))[codes]


@singledispatch
def contribution(feature: Feature, columns: Columns, weights: Array) -> tuple[Array, Array]:
    """Return a feature's block of X times these weights, and a mask of the rows unknown to it."""
    return _in_batches(feature, columns.rows, weights), np.zeros(len(columns.rows), dtype=bool)


def _in_batches(feature: Feature, rows: pd.DataFrame, weights: Array) -> Array:
    size = BATCH_CELLS // (len(weights) + 1)
    starts = range(0, len(rows), size)
    batches = [rows.iloc[i : i + size] for i in starts] if len(starts) > 1 else [rows]
    return feature.scale * np.concatenate([feature.transform(some) @ weights for some in batches])


@contribution.register
def _of_numbers(feature: Number, columns: Columns, weights: Array) -> tuple[Array, Array]:
    values = columns.numbers(feature.columns[0])
    unknown = np.isnan(values) & (not feature.has_gaps)
    if type(feature) not in PLAIN:
        return _in_batches(feature, columns.rows, weights), unknown
    return feature.scale * (feature.block(values) @ weights), unknown


@contribution.register
def _of_levels(feature: Category, columns: Columns, weights: Array) -> tuple[Array, Array]:
    unknown = np.zeros(len(columns.rows), dtype=bool)
    if isinstance(feature, Words):
        return feature.scale * (feature.transform(columns.rows) @ weights), unknown
    codes, labels = columns.labels(feature)
    # A new text, or a new mix of levels, is ordinary.
    if len(feature.columns) == 1 and not isinstance(feature, Phrases):
        unknown = unseen(feature, codes, labels)
    if type(feature) not in PLAIN:
        return feature.scale * (feature.transform(columns.rows) @ weights), unknown
    # A row has a single one, so the product is that level's weight, or 0 if it has none.
    padded = np.concatenate([feature.scale * weights, np.zeros((1, *weights.shape[1:]))])
    return padded[feature.positions(labels)][codes], unknown


def contributions(
    encoder: Encoder, means: Array, linear: LinearModel, prepared: Columns
) -> tuple[Array, Array]:
    """Return what each feature adds to the average prediction, and which rows are unknown to it.

    Both have a line for each feature. ``means`` are those of the columns of X. The weights may
    have a column for each of several fits.
    """
    shape = len(encoder.features), len(prepared.rows)
    added, unknown = np.empty(shape + linear.weights.shape[1:]), np.empty(shape, dtype=bool)
    spans = encoder.spans(prepared.rows)
    for i, (feature, own) in enumerate(zip(encoder.features, spans, strict=True)):
        added[i], unknown[i] = contribution(feature, prepared, linear.weights[own])
        added[i] -= means[own] @ linear.weights[own]
    added[unknown] = 0
    return added, unknown
