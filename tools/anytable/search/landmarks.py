"""One feature for every interaction at once: how like a row is to each of some landmark rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from helpers.method.features.numeric import Feature, numbers
from helpers.method.inputs import Array, Matrix

REACH = 2.0  # About the distance between two rows picked at random.


@dataclass(eq=False)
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
        known = values[~np.isnan(values)]
        quantiles = np.quantile(known, np.linspace(0, 1, 101), method="lower")
        knots, copies = np.unique(quantiles, return_counts=True)
        places = np.cumsum(copies) - copies / 2
        gap = np.interp(np.median(known), knots, places) if len(known) < len(values) else np.nan
        return cls(column.name, knots, places, float(gap))

    def __call__(self, rows: pd.DataFrame) -> Array:
        values = numbers(rows[self.column])
        return np.where(np.isnan(values), self.gap, np.interp(values, self.knots, self.places))


@dataclass(eq=False)
class Effect:
    """An axis along which rows lie by the fitted effect of their level, or of their words."""

    feature: Feature
    weights: Array

    @property
    def column(self) -> str:
        """The column that it reads."""
        return self.feature.columns[0]

    def __call__(self, rows: pd.DataFrame) -> Array:
        effect = self.feature.transform(rows) @ self.weights
        return np.where(self.feature.unknown(rows), np.nan, effect)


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
        self.stretch = REACH * share / np.where(spread > 0, spread, np.inf)
        points = ((points - self.middle) * self.stretch).astype(np.float32)
        self.centres = pd.DataFrame(points).drop_duplicates().to_numpy()[: self.most]

    def transform(self, rows: pd.DataFrame) -> Matrix:
        return self.likeness(self.points(rows))

    def points(self, rows: pd.DataFrame) -> Array:
        """Return where the rows lie."""
        places = np.column_stack([axis(rows) for axis in self.axes])
        return ((places - self.middle) * self.stretch).astype(np.float32)

    def likeness(self, points: Array) -> Array:
        """Return exp(-distance) from each point to each landmark."""
        centres, gaps = np.ascontiguousarray(self.centres.T), np.isnan(points)
        # Where a place is unknown, use the distance that gives the average likeness on that axis.
        typical = {
            j: -np.log(np.exp(-np.abs(centres[j, :400, None] - centres[j])).mean(axis=0))
            for j in np.flatnonzero(gaps.any(axis=0)).tolist()
        }
        block = np.empty((len(points), len(self.centres)))
        step = 2**16 // len(self.centres)  # So few rows stay in the processor's cache.
        for start in range(0, len(points), step):
            rows = slice(start, start + step)
            total = np.zeros(block[rows].shape, dtype=np.float32)
            apart = np.empty_like(total)
            for j, along in enumerate(centres):
                np.abs(np.subtract(points[rows, j, None], along, out=apart), out=apart)
                if j in typical:
                    apart[gaps[rows, j]] = typical[j]
                total -= apart
            block[rows] = np.exp(total, out=total)
        return block


def stretches(points: Array, residuals: Array) -> Array:
    """Return a factor for each axis that makes likeness explain these residuals better.

    A column's own effect says little about its part in interactions. So take a few steps up the
    evidence of a small model that has every point as a landmark, from factors of 1.
    """
    n, y = len(points), residuals / residuals.std()
    apart = np.abs(points.T[:, :, None] - points.T[:, None, :]).reshape(-1, n * n)

    def loss(logs: Array) -> tuple[float, Array]:
        """Return minus the log evidence and its gradient, given log factors and log penalty."""
        factors, penalty = np.exp(logs[:-1]).astype(np.float32), np.exp(logs[-1])
        likeness = np.exp(-factors @ apart).reshape(n, n).astype(float)
        factor = scipy.linalg.cholesky(likeness + penalty * np.eye(n), check_finite=False)
        inverse = scipy.linalg.lapack.dpotri(factor)[0]
        inverse += np.triu(inverse, 1).T
        weights = inverse @ y
        slope = (inverse - np.outer(weights, weights) * n / (y @ weights)) / 2
        by_axis = -factors * (apart @ (slope * likeness).astype(np.float32).ravel())
        value = n / 2 * np.log(y @ weights) + np.log(factor.diagonal()).sum()
        # The squared logs hold each factor near 1 unless the rows say otherwise.
        gradient = np.append(by_axis + logs[:-1], penalty * slope.trace())
        return value + logs[:-1] @ logs[:-1] / 2, gradient

    start, bounds = np.append(np.zeros(len(apart)), -1), [*[(-4, 3)] * len(apart), (-7, 4)]
    best = scipy.optimize.minimize(loss, start, jac=True, bounds=bounds, options={"maxfun": 8})
    return np.exp(best.x[:-1])
