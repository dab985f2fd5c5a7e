"""What each feature adds to a prediction, and which rows it learned nothing about.

X is never built whole. A feature that knows nothing about a row adds nothing to the average.
"""

from functools import singledispatch

import numpy as np
import pandas as pd

from helpers.method.features.categories import Category, Phrases, Words
from helpers.method.features.encoder import Encoder
from helpers.method.features.numeric import Feature, Number, numbers
from helpers.method.inputs import Array
from helpers.method.linear import LinearModel

BATCH_CELLS = 2**22  # How much of a block to make at a time.


def unseen(feature: Category, codes: Array, labels: list[str]) -> Array:
    """Mark the rows whose level was not in training, given the result of ``feature.labels_in``."""
    return ~np.fromiter(map(feature.seen.__contains__, labels), bool, len(labels))[codes]


@singledispatch
def contribution(feature: Feature, rows: pd.DataFrame, weights: Array) -> tuple[Array, Array]:
    """Return a feature's block of X times these weights, and a mask of the rows unknown to it."""
    unknown = np.zeros(len(rows), dtype=bool)
    if isinstance(feature, Number) and not feature.has_gaps:
        unknown = np.isnan(numbers(rows[feature.columns[0]]))
    size = BATCH_CELLS // (len(weights) + 1)
    starts = range(0, len(rows), size)
    batches = [rows.iloc[i : i + size] for i in starts] if len(starts) > 1 else [rows]
    products = [feature.transform(batch) @ weights for batch in batches]
    return feature.scale * np.concatenate(products), unknown


@contribution.register
def _of_levels(feature: Category, rows: pd.DataFrame, weights: Array) -> tuple[Array, Array]:
    unknown = np.zeros(len(rows), dtype=bool)
    if isinstance(feature, Words):
        return feature.scale * (feature.transform(rows) @ weights), unknown
    codes, labels = feature.labels_in(rows)
    # A new text, or a new mix of levels, is ordinary.
    if len(feature.columns) == 1 and not isinstance(feature, Phrases):
        unknown = unseen(feature, codes, labels)
    if type(feature).transform is not Category.transform:  # A subclass with a block of its own.
        return feature.scale * (feature.transform(rows) @ weights), unknown
    # A row has a single one, so the product is that level's weight, or 0 if it has none.
    padded = np.concatenate([feature.scale * weights, np.zeros((1, *weights.shape[1:]))])
    return padded[feature.positions(labels)][codes], unknown


def contributions(
    encoder: Encoder, means: Array, linear: LinearModel, prepared: pd.DataFrame
) -> tuple[Array, Array]:
    """Return what each feature adds to the average prediction, and which rows are unknown to it.

    Both have a line for each feature. ``means`` are those of the columns of X. The weights may
    have a column for each of several fits.
    """
    shape = len(encoder.features), len(prepared)
    added, unknown = np.empty(shape + linear.weights.shape[1:]), np.empty(shape, dtype=bool)
    for i, (feature, own) in enumerate(zip(encoder.features, encoder.spans(prepared), strict=True)):
        added[i], unknown[i] = contribution(feature, prepared, linear.weights[own])
        added[i] -= means[own] @ linear.weights[own]
    added[unknown] = 0
    return added, unknown
