"""Features made from numbers. Each learns in `fit`, and replays that in `transform`."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.method.inputs import Array, Matrix, dense, require_columns


class Feature:
    """A way to turn some columns of a table into a block of columns of X.

    Attributes:
        columns: The table's columns that it reads.
        name: What it is called in an explanation. Features that share a name are added together.
        scale: A factor for the whole block. Ridge holds a smaller block back more firmly.
    """

    _call: str

    def __new__(cls, *args: Any, **options: Any) -> Self:
        feature = super().__new__(cls)
        # A feature prints as the call that made it, less its name.
        given = [*map(repr, args), *(f"{k}={v!r}" for k, v in options.items() if k != "name")]
        feature._call = f"{cls.__name__}({', '.join(given)})"
        return feature

    def __init__(self, *columns: str, name: str | None = None, scale: float = 1.0) -> None:
        self.columns = list(columns)
        self.name = " × ".join(map(str, dict.fromkeys(columns))) if name is None else name
        self.scale = scale

    def __repr__(self) -> str:
        return self._call

    def fit(self, train: pd.DataFrame) -> None:
        """Learn fills, scales or levels."""
        raise NotImplementedError

    def transform(self, rows: pd.DataFrame) -> Matrix:
        """Return the block for any rows."""
        raise NotImplementedError


def numbers(column: pd.Series) -> Array:
    """Return a column as floats, with NaN for gaps and infinities."""
    if column.dtype.kind in "mM":
        raise ValueError(f"{column.name!r} holds dates or durations. Turn them into numbers first.")
    try:
        values = column.to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{column.name!r} holds text where numbers are needed ({error}). "
            "Read the file with read_table, or use the column in a Category."
        ) from None
    return np.where(np.isfinite(values), values, np.nan)


def ratio(top: pd.Series, bottom: pd.Series) -> Array:
    """Divide one column by another. Division by zero gives a missing value, never infinity."""
    divisor = numbers(bottom)
    return numbers(top) / np.where(divisor == 0, np.nan, divisor)


def log_lift(values: Array) -> float:
    """Return what to add before a log. Like log1p's 1 it lets zeros through, but in any units."""
    if values.min() == 0 < values.max():
        return float(np.quantile(values[values > 0], 0.1))
    return 0.0


class Number(Feature):
    """A numeric column, standardised. Gaps get the training median and a flag of their own.

    A new value may lie outside the training range by half that range. Beyond that it is held
    back, because nothing says that the trend goes on.

    Args:
        column: The column's name.
        log: Take the logarithm first, for a column with a long tail.
        bends: Let the line bend at this many quantiles, by adding a hinge for each.
    """

    def __init__(self, column: str, *, log: bool = False, bends: int = 0, **options: Any) -> None:
        super().__init__(column, **options)
        self.log, self.bends = log, bends

    def fit(self, train: pd.DataFrame) -> None:
        values = numbers(train[self.columns[0]])
        known = values[~np.isnan(values)]
        self.has_gaps = len(known) < len(values)
        known = known if len(known) else np.zeros(1)
        self.fill, self.low, self.high = np.median(known), known.min(), known.max()
        if self.log and self.low < 0:
            raise ValueError(f"Cannot take the log of {self.columns[0]!r}: it has negative values.")
        self.lift = log_lift(known)
        known = self._bend(known)
        self.mean, self.spread = known.mean(), known.std() if self.low < self.high else np.inf
        z = (known - self.mean) / self.spread
        self.limits = z.min() - np.ptp(z) / 2, z.max() + np.ptp(z) / 2
        knots = np.unique(np.quantile(z, np.linspace(0, 1, self.bends + 2)[1:-1], method="lower"))
        self.knots = knots[(z.min() < knots) & (knots < z.max())]

    def _bend(self, values: Array) -> Array:
        return np.log(np.maximum(values + self.lift, 1e-300)) if self.log else values

    def z_scores(self, values: Array) -> Array:
        """Fill, bend and standardise some values, without holding any back."""
        return (self._bend(np.where(np.isnan(values), self.fill, values)) - self.mean) / self.spread

    def standardised(self, rows: pd.DataFrame) -> Array:
        """Return the column in standard deviations from its training mean."""
        return np.clip(self.z_scores(numbers(rows[self.columns[0]])), *self.limits)

    def transform(self, rows: pd.DataFrame) -> Matrix:
        return self.block(numbers(rows[self.columns[0]]))

    def block(self, values: Array) -> Array:
        """Return the block for some values of the column."""
        z = self.z_scores(values).clip(*self.limits)
        # Each hinge opens away from the middle, so the first column is the slope at the middle.
        hinges = [np.maximum(knot - z if knot < 0 else z - knot, 0) for knot in self.knots]
        flag = [np.isnan(values)] if self.has_gaps else []
        return np.column_stack([z, *hinges, *flag])


class Product(Feature):
    """An interaction: every column of one feature times every column of another."""

    def __init__(self, first: Feature, second: Feature, **options: Any) -> None:
        super().__init__(*first.columns, *second.columns, **options)
        self.parts = first, second

    def fit(self, train: pd.DataFrame) -> None:
        for part in self.parts:
            part.fit(train)

    def transform(self, rows: pd.DataFrame) -> Matrix:
        blocks = (part.transform(rows) for part in self.parts)
        narrow, wide = sorted(blocks, key=lambda block: block.shape[1])
        products = [wide * column[:, None] for column in dense(narrow).T]
        if not products:
            return narrow
        return sparse.hstack(products, "csr") if sparse.issparse(wide) else np.hstack(products)


class Bumps(Feature):
    """Radial basis features: how near a row is to each of some landmark training rows.

    Args:
        axes: The numbers along which distance is measured, each standardised and then
            multiplied by its own ``scale``.
        landmarks: How many training rows to draw as landmarks.
        width: The distance at which a bump has fallen to 61% of its height.
    """

    def __init__(self, axes: list[Number], *, landmarks: int, width: float, **options: Any) -> None:
        super().__init__(*(axis.columns[0] for axis in axes), **options)
        self.axes, self.landmarks, self.width = axes, landmarks, width

    def _points(self, rows: pd.DataFrame) -> Array:
        points = np.column_stack([axis.scale * axis.standardised(rows) for axis in self.axes])
        return points / self.width

    def fit(self, train: pd.DataFrame) -> None:
        for axis in self.axes:
            axis.fit(train)
        chosen = np.random.RandomState(0).permutation(len(train))[: self.landmarks]
        self.centres = self._points(train.iloc[chosen])

    def transform(self, rows: pd.DataFrame) -> Matrix:
        points = self._points(rows)
        # exp(-|a - b|² / 2), expanded so that one matrix product does the work.
        block = points @ self.centres.T
        block -= (points**2).sum(axis=1)[:, None] / 2
        block -= (self.centres**2).sum(axis=1) / 2
        return np.exp(block, out=block)


class HoldLatest:
    """A step that treats a later time as the latest in training, so that no trend runs on."""

    def __init__(self, column: str) -> None:
        self.column = column

    def fit(self, train: pd.DataFrame, y: Array) -> None:
        """Remember the latest time."""
        require_columns(train, [self.column])
        self.latest = float(np.nanmax(numbers(train[self.column])))

    def __call__(self, rows: pd.DataFrame) -> pd.DataFrame:
        require_columns(rows, [self.column])
        rows = rows.copy(deep=False)
        rows[self.column] = np.minimum(numbers(rows[self.column]), self.latest)
        return rows
