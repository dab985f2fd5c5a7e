"""Columns that describe a row by the training rows around it on the map."""

from functools import cached_property

import numpy as np
import pandas as pd
import scipy

from helpers.method.features.numeric import Number
from helpers.method.inputs import Array, require_columns


class Neighbours:
    """A step that adds the mean of some columns over each row's nearest training rows.

    The new columns are called ``near_5_income`` and so on. The target's are ``near_5_target``,
    and ``near_5_distance`` is the mean distance to those five rows.

    A row is never its own neighbour, or its target would leak into its features. It is known by
    its values: a training row with the same place and the same ``columns`` is left out.

    Args:
        place: The columns that hold the coordinates.
        columns: The numbers to average, besides the target.
        sizes: The numbers of neighbours to average over.
        likeness: Add this many units of distance for each standard deviation by which two rows
            differ in one of ``columns``, so that similar neighbours are preferred.
        prefix: The first word of the new columns' names.
    """

    def __init__(
        self,
        place: list[str],
        columns: list[Number],
        sizes: list[int],
        likeness: float = 0.0,
        prefix: str = "near",
    ) -> None:
        self.place = [Number(name) for name in place]
        self.columns, self.sizes, self.likeness, self.prefix = columns, sizes, likeness, prefix

    def _describe(self, rows: pd.DataFrame) -> tuple[Array, Array]:
        """Return each row's position in the search, and its standardised values."""
        numbers = self.place + self.columns
        require_columns(rows, [number.columns[0] for number in numbers])
        values = np.column_stack([number.standardised(rows) for number in numbers])
        stretch = [np.nan_to_num(axis.spread, posinf=0) for axis in self.place]
        stretch += [self.likeness * column.scale for column in self.columns]
        return (values * stretch)[:, np.flatnonzero(np.array(stretch) > 0)], values

    def fit(self, train: pd.DataFrame, y: Array) -> None:
        """Remember where the training rows are, and their targets."""
        for number in self.place + self.columns:
            require_columns(train, number.columns)
            number.fit(train)
        self.points, values = self._describe(train)
        self.values = values.round(9)
        self.copies = int(np.unique(self.values, axis=0, return_counts=True)[1].max())
        self.known = np.column_stack([y, values[:, len(self.place) :]])
        vars(self).pop("tree", None)

    @cached_property
    def tree(self) -> scipy.spatial.KDTree:
        """The index that finds a point's nearest training rows."""
        # Many rows share a place. A minute, seeded nudge breaks the ties alike on every machine.
        nudge = np.random.RandomState(0).normal(0, 1e-7 * self.points.std(), self.points.shape)
        return scipy.spatial.KDTree(self.points + nudge)

    def __call__(self, rows: pd.DataFrame) -> pd.DataFrame:
        points, values = self._describe(rows)
        k = min(max(self.sizes), len(self.known) - self.copies)
        found = self.tree.query(
            points, np.arange(1, k + self.copies + 1), workers=-1 if len(rows) > 999 else 1
        )[1]
        itself = np.ones(found.shape, dtype=bool)
        for theirs, own in zip(self.values.T, values.round(9).T, strict=True):
            itself &= theirs[found] == own[:, None]
        others_first = np.argsort(itself, axis=1, kind="stable")
        found = np.take_along_axis(found, others_first, axis=1)[:, :k]
        distance = np.linalg.norm(self.points[found] - points[:, None], axis=2)

        added: dict[str, Array] = {}
        names = ["target", *(number.columns[0] for number in self.columns)]
        for size in self.sizes:
            means = self.known[found[:, :size]].mean(axis=1).T
            added |= {f"{self.prefix}_{size}_{n}": m for n, m in zip(names, means, strict=True)}
            added[f"{self.prefix}_{size}_distance"] = distance[:, :size].mean(axis=1)
        rows = rows.drop(columns=rows.columns.intersection(list(added)))
        return pd.concat([rows, pd.DataFrame(added, index=rows.index)], axis=1)
