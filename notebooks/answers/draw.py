"""Pieces for the exercises' generated inputs. Values are short, so that a failure can be traced."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from helpers.method.inputs import Array

NAMES = ["ford", "audi", "kia", "bmw", "fiat", "saab", "mini"]


def whole(rng: Generator, low: int, high: int) -> int:
    """Return a whole number from `low` to `high`, both included."""
    return int(rng.integers(low, high + 1))


def number(rng: Generator, low: float, high: float, digits: int = 2) -> float:
    return round(float(rng.uniform(low, high)), digits)


def numbers(rng: Generator, size: int | tuple[int, int], low: float = -9, high: float = 9) -> Array:
    """Return numbers with one decimal. Now and then two are equal."""
    return rng.uniform(low, high, size).round(1)


def distinct(rng: Generator, n: int, low: float = -9, high: float = 9) -> Array:
    """Return numbers with two decimals, no two of which are equal."""
    return rng.choice(np.arange(round(100 * low), round(100 * high)), n, replace=False) / 100


def groups(rng: Generator, n: int, most: int = len(NAMES)) -> Array:
    """Return group numbers from 0 up. There are two groups or more, of uneven size, in no order."""
    count = whole(rng, 2, max(2, min(most, n - 1)))
    rest = rng.choice(count, n - count, p=rng.dirichlet(np.ones(count)))
    return rng.permutation(np.append(np.arange(count), rest))


def tied(rng: Generator, n: int, low: float = -9, high: float = 9) -> Array:
    """Return numbers of which several are equal, but not all."""
    return distinct(rng, len(NAMES), low, high)[groups(rng, n)]


def labels(rng: Generator, n: int, names: list[str] = NAMES) -> np.ndarray:
    return rng.permutation(names)[groups(rng, n, len(names))]


def with_gaps(rng: Generator, values: Array) -> Array:
    """Turn some of the values into NaN. At least two stay."""
    gaps = rng.permutation(len(values)) < whole(rng, 0, (len(values) - 1) // 2)
    return np.where(gaps, np.nan, values)


def ranked_labels(rng: Generator, n: int, names: list[str] = NAMES) -> np.ndarray:
    """Return about n labels, no two of which are equally common."""
    levels = whole(rng, 2, min(len(names), 2 + n // 5))
    counts = 1 + rng.choice(max(levels + 1, 2 * n // levels), levels, replace=False)
    return rng.permutation(np.repeat(rng.permutation(names)[:levels], counts))


def shuffled[T](rng: Generator, named: dict[str, T]) -> dict[str, T]:
    return {name: named[name] for name in rng.permutation(list(named)).tolist()}


def penalties(rng: Generator, most: int = 4) -> list[float]:
    """Return a few different penalties, in no order."""
    return rng.permutation([0.01, 0.3, 1, 4, 20, 300])[: whole(rng, 2, most)].tolist()


def series(rng: Generator, values: np.ndarray) -> pd.Series:
    """Return a Series whose labels are not its positions, as after a shuffle."""
    return pd.Series(values, index=rng.permutation(2 * len(values))[: len(values)])


def table(rng: Generator, **columns: np.ndarray) -> pd.DataFrame:
    """Return a DataFrame whose labels are not its positions, as after a shuffle."""
    rows = pd.DataFrame(columns)
    return rows.set_axis(rng.permutation(2 * len(rows))[: len(rows)])


def regression(rng: Generator, n: int, most: int = 4) -> tuple[Array, Array]:
    """Return X and y. The columns are independent, and too few to fit y exactly."""
    while True:
        X = numbers(rng, (n, whole(rng, 1, max(1, min(most, n - 2)))))
        if np.linalg.cond(np.column_stack([np.ones(n), X])) < 50:
            return X, (X @ numbers(rng, X.shape[1], -2, 2) + numbers(rng, n, -3, 9)).round(2)


def design(rng: Generator, n: int) -> tuple[Array, Array]:
    """Return a design matrix, with its column of ones, and y."""
    X, y = regression(rng, n)
    return np.column_stack([np.ones(n), X]), y


def design_and_weights(rng: Generator, n: int) -> tuple[Array, Array, Array]:
    A, y = design(rng, n)
    return A, y, numbers(rng, A.shape[1], -3, 3)


def two_samples(rng: Generator, n: int) -> tuple[Array, Array, Array, Array]:
    """Return X and y for n training rows, and then for some validation rows."""
    X, y = regression(rng, n)
    new = rows_like(rng, X)
    return X, y, new, numbers(rng, len(new))


def rows_like(rng: Generator, X: Array) -> Array:
    """Return a few new rows with the columns of X, some of them outside its range."""
    return numbers(rng, (whole(rng, 2, len(X) + 2), X.shape[1]), -12, 12)
