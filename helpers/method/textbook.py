"""The short functions that Part I derives, as a textbook would write them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.method.inputs import (
    Array,
    Matrix,
    Rows,
    as_matrix,
    as_penalties,
    as_problem,
    as_rows,
    as_vector,
    cleaned_by,
    require_columns,
    require_finite,
)
from helpers.method.linear import LinearModel

Levels = Mapping[str, Sequence[Any]]

BASE_COLUMNS = ["engine_hp", "engine_cylinders", "highway_mpg", "city_mpg", "popularity"]
CATEGORY_COLUMNS = [
    "make",
    "model",
    "engine_fuel_type",
    "driven_wheels",
    "market_category",
    "vehicle_size",
    "vehicle_style",
]


def log_target(values: ArrayLike) -> Array:
    """Return log(1 + y), refusing targets for which that makes no sense."""
    y = as_vector(values, "The target")
    if y.min() < 0:
        raise ValueError(f"A log needs targets of 0 or more, but the smallest is {y.min():g}.")
    return np.log1p(y)


def _finite(X: Matrix) -> Matrix:
    X = as_matrix(X)
    require_finite(X, "X")
    return X


def _having(rows: Rows, columns: Iterable[str]) -> pd.DataFrame:
    rows = as_rows(rows)
    require_columns(rows, columns)
    return rows


@cleaned_by(lambda X: [_finite(X)])
def add_ones(X: Matrix) -> Array:
    """Return X with a column of ones in front, whose weight is the intercept."""
    return np.column_stack([np.ones(len(X)), X])


@cleaned_by(as_problem)
def normal_equation(X: Matrix, y: Any) -> LinearModel:
    """Fit by the textbook formula, which fails on dependent columns."""
    A = add_ones(X)
    w = np.linalg.inv(A.T @ A) @ A.T @ y
    return LinearModel(intercept=w[0], weights=w[1:])


@cleaned_by(lambda X, y, r: [*as_problem(X, y), as_penalties(r)])
def textbook_ridge(X: Matrix, y: Any, r: float) -> LinearModel:
    """Fit with r added to the whole diagonal, which penalises the intercept too."""
    A = add_ones(X)
    w = np.linalg.solve(A.T @ A + r * np.eye(A.shape[1]), A.T @ y)
    return LinearModel(intercept=w[0], weights=w[1:])


@cleaned_by(lambda train, columns, n: [_having(train, columns), columns, n])
def top_levels(train: pd.DataFrame, columns: Sequence[str], n: int = 5) -> dict[str, list[Any]]:
    """Learn each column's n commonest values. Ties go to the first seen."""
    levels = {}
    for name in columns:
        counts = train[name].value_counts(sort=False)
        counts = counts.sort_values(ascending=False, kind="stable")
        levels[name] = counts.index[:n].tolist()
    return levels


@cleaned_by(lambda df, levels: [_having(df, levels), levels])
def one_hot(df: pd.DataFrame, levels: Levels) -> pd.DataFrame:
    """Return a column of zeros and ones for each level that was learned."""
    pairs = [(name, level) for name in levels for level in levels[name]]
    flags = {f"{name}={level}": df[name] == level for name, level in pairs}
    return pd.DataFrame(flags, index=df.index).fillna(False).astype(float)


def car_levels(train: pd.DataFrame, n: int = 5) -> dict[str, list[Any]]:
    """Learn Part I's levels: the three door counts, and the n commonest of each category."""
    return {"number_of_doors": [2, 3, 4]} | top_levels(train, CATEGORY_COLUMNS, n)


@cleaned_by(lambda cars, levels: [_having(cars, [*BASE_COLUMNS, "year", *levels]), levels])
def car_features(cars: Any, levels: Levels) -> pd.DataFrame:
    """Build Part I's features: five numbers, age, and one-hot columns."""
    base = ["engine_hp", "engine_cylinders", "highway_mpg", "city_mpg", "popularity"]
    numbers = cars[base].astype(float).fillna(0).assign(age=2017 - cars["year"])
    return pd.concat([numbers, one_hot(cars, levels)], axis=1).astype(float)
