"""Compare an answer with the expected one, whatever container it comes in."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd


def plain(value: Any) -> Any:
    """Turn arrays, Series, tuples and the like into nested lists of Python values."""
    if isinstance(value, pd.DataFrame):
        return value.to_numpy(dtype=object).tolist()
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | set):
        return [plain(item) for item in value]
    return value


def same(got: Any, expected: Any, tolerance: float) -> bool:
    """Tell whether two answers agree. Where a set is expected, order does not matter."""
    if isinstance(expected, pd.DataFrame):
        if not isinstance(got, pd.DataFrame) or set(got.columns) != set(expected.columns):
            return False
        got = got[expected.columns]
    if isinstance(expected, Mapping) and isinstance(got, pd.Series):
        got = got.to_dict()
    if isinstance(expected, pd.Series) and isinstance(got, Mapping):
        expected = expected.to_dict()
    if not (isinstance(expected, tuple) and isinstance(got, tuple | list)):
        got, expected = plain(got), plain(expected)
    if isinstance(expected, set):
        return isinstance(got, list | set) and sorted(got, key=str) == sorted(expected, key=str)
    if isinstance(expected, dict):
        keys = isinstance(got, dict) and got.keys() == expected.keys()
        return keys and all(same(got[key], expected[key], tolerance) for key in expected)
    if isinstance(expected, list | tuple):
        length = isinstance(got, list | tuple) and len(got) == len(expected)
        return length and all(same(a, b, tolerance) for a, b in zip(got, expected, strict=True))
    if isinstance(expected, int | float) and isinstance(got, int | float):
        return bool(np.isclose(float(got), expected, rtol=tolerance, atol=1e-9, equal_nan=True))
    return type(got) is type(expected) and (got is expected or got == expected)


def shape(value: Any) -> str:
    """Describe an answer's form in words, so that answers of the same form read the same."""
    value = plain(value)
    if isinstance(value, list) and any(isinstance(item, list) for item in value):
        lengths = [len(item) if isinstance(item, list) else 1 for item in value]
        if len(set(lengths)) == 1:
            return f"a table of shape {np.array(value, dtype=object).shape}"
        return f"{len(value)} parts, of lengths {', '.join(map(str, lengths[:8]))}"
    if isinstance(value, list | set):
        return f"a sequence of length {len(value)}"
    if isinstance(value, int | float):
        return "a single number"
    return "text" if isinstance(value, str) else f"a {type(value).__name__}"


def wrong_shape(got: Any, expected: Any) -> str:
    """Say how the form of an answer differs from the expected one, if it does."""
    if callable(got):
        return "You returned a function without calling it. Add `()` after its name."
    pairs = {"The result": (got, expected)}
    if isinstance(expected, tuple):
        if not isinstance(got, tuple | list) or len(got) != len(expected):
            return f"Return {len(expected)} things, with a comma between them."
        parts = enumerate(zip(got, expected, strict=True), start=1)
        pairs = {f"Part {i} of the result": pair for i, pair in parts}
    for name, (mine, right) in pairs.items():
        if shape(mine) != shape(right):
            return f"{name} should be {shape(right)}, but yours is {shape(mine)}."
    return ""


def preview(value: Any) -> str:
    """Write a value briefly, with numbers rounded so that they read the same on any machine."""
    if isinstance(value, pd.DataFrame):
        if len(value) > 12:
            return f"a table of {len(value)} rows"
        return "\n" + value.to_string(max_cols=8, float_format="{:.8g}".format)
    if isinstance(value, tuple):
        return ", ".join(map(preview, value[:12])).replace(", \n", ",\n")
    if isinstance(value, pd.Series) and not value.index.equals(pd.RangeIndex(len(value))):
        return f"{preview(value.tolist())} with index {preview(value.index)}"
    value = plain(value)
    if isinstance(value, dict):
        return "{" + ", ".join(f"{k!r}: {preview(v)}" for k, v in list(value.items())[:12]) + "}"
    if isinstance(value, list | set):
        items = sorted(value, key=str) if isinstance(value, set) else value
        return "[" + ", ".join([*map(preview, items[:12]), *["…"] * (len(items) > 12)]) + "]"
    if isinstance(value, float):
        return f"{round(value, 10) + 0.0:.8g}"
    return getattr(value, "__name__", None) or repr(value)[:200]
