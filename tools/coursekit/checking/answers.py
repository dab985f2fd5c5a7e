"""Compare an answer with the expected one, whatever container it comes in."""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.method.linear import LinearModel

ARRAYS = (np.ndarray, pd.Series, pd.DataFrame, pd.Index)
NEGLIGIBLE = 1e-9


class Difference(NamedTuple):
    """The first place at which two answers part, and what each holds there."""

    place: tuple[str, ...]
    got: Any
    expected: Any


def opened(value: Any) -> Any:
    """Turn the outermost container into a list, dict or set. Every kind of gap becomes NaN."""
    if value is pd.NA or value is pd.NaT:
        return math.nan
    if isinstance(value, LinearModel):
        return [value.intercept, *np.ravel(value.weights)]
    if isinstance(value, pd.DataFrame):
        return value.to_numpy(dtype=object).tolist()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return set(map(opened, value))
    if isinstance(value, Collection) and not isinstance(value, str | bytes):
        return list(value)
    return value


def plain(value: Any) -> Any:
    """Turn arrays, Series, tuples and the like into nested lists of Python values."""
    value = opened(value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


def numbers_in(value: Any) -> np.ndarray:
    """Return all the numbers in an answer, gaps included, as one flat array."""
    if _is_numeric(value):
        return np.asarray(value, dtype=float).ravel()
    if isinstance(value, pd.DataFrame):
        value = [column for _, column in value.items()]
    value = opened(value)
    if isinstance(value, dict):
        value = list(value.values())
    if not isinstance(value, list | set):
        return np.array([value] if isinstance(value, Real) else [], dtype=float)
    own = [item for item in value if isinstance(item, Real)]
    inner = [numbers_in(item) for item in value if not isinstance(item, Real | str)]
    return np.concatenate([np.array(own, dtype=float), *inner])


def same(got: Any, expected: Any, tolerance: float) -> bool:
    """Tell whether two answers agree. Where a set is expected, order does not matter."""
    return difference(got, expected, tolerance) is None


def difference(got: Any, expected: Any, tolerance: float) -> Difference | None:
    """Return the first difference between two answers, or None if they agree."""
    whole = Difference((), got, expected)
    if isinstance(expected, pd.DataFrame):
        if not isinstance(got, pd.DataFrame) or not _same_items(got.columns, expected.columns):
            return whole
        if not got.columns.equals(expected.columns):
            got = got[expected.columns]
        got, expected = got.reset_index(drop=True), expected.reset_index(drop=True)
        columns = zip(got.items(), expected.items(), strict=True)
        return _first(((f"column {name!r}", a, b) for (name, a), (_, b) in columns), tolerance)
    if _by_label(got, expected):
        got, expected = dict(got), dict(expected)
    if _is_numeric(got) and _is_numeric(expected) and got.shape == expected.shape:
        a, b = np.asarray(got, dtype=float), np.asarray(expected, dtype=float)
        apart = np.argwhere(~np.isclose(a, b, rtol=tolerance, atol=NEGLIGIBLE, equal_nan=True))
        if not len(apart):
            return None
        at = tuple(apart[0])
        return Difference(tuple(f"position {i}" for i in at), a[at], b[at])
    if isinstance(expected, pd.Series) and expected.equals(got):
        return None

    word, start = ("part", 1) if isinstance(expected, tuple) else ("position", 0)
    got, expected = opened(got), opened(expected)
    if isinstance(expected, list) and isinstance(got, list) and len(got) == len(expected):
        pairs = enumerate(zip(got, expected, strict=True), start)
        return _first(((f"{word} {i}", a, b) for i, (a, b) in pairs), tolerance)
    if isinstance(expected, dict) and isinstance(got, dict) and got.keys() == expected.keys():
        return _first(((f"key {key!r}", got[key], expected[key]) for key in expected), tolerance)
    return None if _equal(got, expected, tolerance) else whole


def _by_label(got: Any, expected: Any) -> bool:
    """Tell whether to pair two answers by label. Row numbers, which may be reset, do not count."""
    if not all(isinstance(one, Mapping | pd.Series) for one in (got, expected)):
        return False
    if isinstance(got, Mapping) or isinstance(expected, Mapping):
        return True
    named = expected.index.inferred_type == "string" and expected.index.is_unique
    return named and _same_items(got.index, expected.index)


def _first(parts: Iterable[tuple[str, Any, Any]], tolerance: float) -> Difference | None:
    for place, got, expected in parts:
        if type(got) in (float, int, str) and type(got) is type(expected) and got == expected:
            continue  # Long lists are mostly this.
        if found := difference(got, expected, tolerance):
            return found._replace(place=(place, *found.place))
    return None


def _equal(got: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(expected, set):
        return isinstance(got, list | set) and _same_items(plain(got), expected)
    if expected is None or (isinstance(expected, float) and math.isnan(expected)):
        return got is None or (isinstance(got, float) and math.isnan(got))
    if isinstance(expected, Real) and isinstance(got, Real):
        return math.isclose(got, expected, rel_tol=tolerance, abs_tol=NEGLIGIBLE)
    if isinstance(expected, list | dict) or type(got) is not type(expected):
        return False
    return got is expected or bool(got == expected)


def _same_items(first: Iterable, second: Iterable) -> bool:
    return sorted(first, key=str) == sorted(second, key=str)


def _is_numeric(value: Any) -> bool:
    return isinstance(value, ARRAYS) and np.asarray(value).dtype.kind in "biuf"
