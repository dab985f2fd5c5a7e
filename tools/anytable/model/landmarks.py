"""One feature for every interaction at once: a Laplacian kernel between a row and some landmarks.

The landmarks are training rows. Using only some of them is the Nyström method.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from anytable.model.contributions import Columns, contribution
from helpers.method.features.numeric import Feature, numbers
from helpers.method.inputs import Array, Matrix

REACH = 2.0  # About the distance between two rows picked at random.


@dataclass(eq=False, repr=False)
class Place:
    """An axis along which rows lie by the rank of a number, so that a long tail stays near."""

    column: str
    knots: Array
    places: Array
    gap: float  # NaN, unless the training rows had gaps.

    @classmethod
    def learn(cls, column: pd.Series) -> Place:
        """Return the axis for a training column."""
        values = numbers(column)
        known = np.sort(values[~np.isnan(values)])
        percentiles = known[np.arange(101) * (len(known) - 1) // 100]
        knots, copies = np.unique(percentiles, return_counts=True)
        places = np.cumsum(copies) - copies / 2
        gap = np.interp(percentiles[50], knots, places) if len(known) < len(values) else np.nan
        return cls(column.name, knots, places, float(gap))

    def __call__(self, rows: pd.DataFrame) -> Array:
        values = numbers(rows[self.column])
        return np.where(np.isnan(values), self.gap, np.interp(values, self.knots, self.places))


@dataclass(eq=False, repr=False)
class Effect:
    """An axis along which rows lie by the fitted effect of their level, or of their words."""

    feature: Feature
    weights: Array

    @property
    def column(self) -> str:
        """The column that it reads."""
        return self.feature.columns[0]

    def __call__(self, rows: pd.DataFrame) -> Array:
        effect, unknown = contribution(self.feature, Columns(rows), self.weights)
        return np.where(unknown, np.nan, effect)


class Landmarks(Feature):
    """A column exp(-distance) for each landmark, where distances along the axes are added up.

    Args:
        axes: What places a row on each axis. NaN stands for anywhere that training rows lie.
        influence: How much each axis matters. It is stretched by the square root of this.
        most: How many training rows to draw as landmarks.
    """

    def __init__(
        self, axes: list[Place | Effect], influence: Array, most: int, **options: Any
    ) -> None:
        super().__init__(*dict.fromkeys(axis.column for axis in axes), **options)
        self.axes, self.influence, self.most = axes, influence, most
        self._call = f"Landmarks({self.columns})"

    def fit(self, train: pd.DataFrame) -> None:
        some = train.iloc[np.random.RandomState(0).permutation(len(train))[: 4 * self.most]]
        points = np.column_stack([axis(some) for axis in self.axes])
        points = points[~np.isnan(points).any(axis=1)]
        self.middle, spread = points.mean(axis=0), points.std(axis=0)
        share = np.sqrt(self.influence) / np.sqrt(self.influence).sum()
        self.stretch = REACH * share / np.where(spread > 1e-9 * abs(self.middle), spread, np.inf)
        points = ((points - self.middle) * self.stretch).astype(np.float32)
        distinct = {point.tobytes(): point for point in points + 0}  # Adding 0 turns -0 into 0.
        self.centres = np.array([*distinct.values()][: self.most])

    def transform(self, rows: pd.DataFrame) -> Matrix:
        return self.kernel(self.points(rows))

    def points(self, rows: pd.DataFrame) -> Array:
        """Return where the rows lie."""
        places = np.column_stack([axis(rows) for axis in self.axes])
        return ((places - self.middle) * self.stretch).astype(np.float32)

    def kernel(self, points: Array) -> Array:
        """Return exp(-distance) from each point to each landmark, in single precision."""
        block = np.empty((len(points), len(self.centres)), dtype=np.float32)
        for start, part in self.kernel_in_parts(points):
            block[start : start + len(part)] = part
        return block

    def kernel_in_parts(self, points: Array) -> Iterator[tuple[int, Array]]:
        """Yield the kernel for so few points at a time that it stays in the processor's cache.

        It uses |a - b| = a + b - 2 min(a, b), which leaves only the minimum to find for each pair.
        """
        centres, gaps = np.ascontiguousarray(self.centres.T), np.isnan(points)
        points, unknown = np.where(gaps, 0, points), np.flatnonzero(gaps.any(axis=0))
        # An unknown place is put at 0, then moved to the distance that gives the average kernel.
        moves = np.empty_like(centres[unknown])
        for move, along in zip(moves, centres[unknown], strict=True):
            move[:] = -np.log(np.exp(-abs(along[:400, None] - along)).mean(axis=0)) - abs(along)
        sums, step = centres.sum(axis=0), max(32, 2**19 // centres.size)
        twos = np.full(len(centres), 2, np.float32)
        pairs = np.empty((min(step, len(points)), *centres.shape), np.float32)
        for start in range(0, max(len(points), 1), step):
            some = points[start : start + step]
            smaller = pairs[: len(some)]
            smaller[:] = some[:, :, None]  # Copying first lets the minimum run much faster.
            total = twos @ np.minimum(smaller, centres, out=smaller)
            total -= some.sum(axis=1, keepdims=True) + sums
            if len(unknown):
                total -= gaps[start : start + step, unknown] @ moves
            yield start, np.exp(total, out=total)


@contribution.register
def _of_landmarks(feature: Landmarks, columns: Columns, weights: Array) -> tuple[Array, Array]:
    parts = [part @ weights for _, part in feature.kernel_in_parts(feature.points(columns.rows))]
    return np.concatenate(parts), np.zeros(len(columns.rows), dtype=bool)
