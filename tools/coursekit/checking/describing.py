"""Put answers into a few words: their form, their values and where they differ."""

from collections.abc import Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coursekit.checking.answers import ARRAYS, Difference, opened
from helpers.method.notes import count

MOST_ITEMS = 12


def shape(value: Any) -> str:
    """Describe an answer's form in words, so that answers of the same form read the same."""
    if len(size := getattr(value, "shape", ())) == 2:
        return _table(*size)
    items = opened(value)
    if isinstance(items, list):
        lengths = {len(row) if isinstance(row, list) else None for row in map(opened, items)}
        if lengths <= {None}:
            return f"a sequence of {count(len(items), 'value')}"
        if len(lengths) == 1 and not isinstance(value, tuple):
            return _table(len(items), *lengths)
        if len(items) == 1:
            return f"a {type(value).__name__} that holds just one thing, {shape(items[0])}"
        return f"{count(len(items), 'separate thing')} ({'; '.join(map(shape, items[:4]))})"
    if isinstance(items, set):
        return f"a set of {count(len(items), 'value')}, in no order"
    if isinstance(items, Real):
        return "a single number"
    if items is None or items is ...:
        return f"`{preview(items)}`"
    if isinstance(items, dict):
        return "a dictionary"
    return "text" if isinstance(items, str) else f"an object of type `{type(value).__name__}`"


def _table(rows: int, columns: Any) -> str:
    return f"a table of {count(rows, 'row')} and {count(columns, 'column')}"


def wrong_shape(got: Any, expected: Any, name: str = "The result") -> str:
    """Say how the form of an answer differs from the expected one, if it does."""
    if callable(got) and not callable(expected):
        return f"{name} is a function that has not been called. Add `()` after its name."
    if isinstance(expected, tuple):
        parts = opened(got)
        if isinstance(parts, list) and list(map(shape, parts)) == list(map(shape, expected)):
            got = parts  # An array does as well as a tuple.
        if not isinstance(got, tuple | list) or len(got) != len(expected):
            return (
                f"{name} should be {len(expected)} things with a comma between them, but yours is "
                f"{shape(got)}."
            )
        pairs = enumerate(zip(got, expected, strict=True), start=1)
        faults = (wrong_shape(*pair, f"Part {i} of the result") for i, pair in pairs)
        return next(filter(None, faults), "")
    if isinstance(expected, pd.DataFrame) and isinstance(got, pd.DataFrame):
        if fault := _wrong_labels(got.columns, expected.columns, name, "columns"):
            return fault
    elif isinstance(expected, pd.DataFrame):
        yours = "a NumPy array" if isinstance(got, np.ndarray) else shape(got)
        return f"{name} should be a DataFrame with named columns, but yours is {yours}."
    labelled = isinstance(got, Mapping | pd.Series) and isinstance(expected, Mapping | pd.Series)
    if labelled and (isinstance(got, Mapping) or isinstance(expected, Mapping)):
        return _wrong_labels(got.keys(), expected.keys(), name, "keys")
    if isinstance(expected, set) and isinstance(opened(got), list | set):
        return ""
    if shape(got) != shape(expected):
        return f"{name} should be {shape(expected)}, but yours is {shape(got)}."
    return ""


def wrong_type(got: Any, expected: Any, name: str = "the result") -> str:
    """Say how a result with the right values is stored, if that differs from the expected one."""
    if isinstance(expected, tuple) and isinstance(got, tuple | list | np.ndarray):
        pairs = enumerate(zip(got, expected, strict=True), start=1)
        faults = (wrong_type(*pair, f"part {i} of the result") for i, pair in pairs)
        return " ".join(filter(None, faults))
    yours, ours = _storage(got), _storage(expected)
    if yours != ours:
        return f"Make {name} {ours}. Yours is {yours}."
    if isinstance(expected, pd.Series | pd.DataFrame) and not got.index.equals(expected.index):
        return f"Label the rows `{preview(expected.index)}`. Yours are `{preview(got.index)}`."
    return ""


def _storage(value: Any) -> str:
    if isinstance(value, Real):
        return "an `int`" if isinstance(value, Integral) else "a `float`"
    if not isinstance(value, ARRAYS):
        return f"a `{type(value).__name__}`"
    kind = "a NumPy array" if isinstance(value, np.ndarray) else f"a pandas {type(value).__name__}"
    holds = {"f": "floats", "i": "integers", "b": "True and False"}
    return f"{kind} of {holds.get(np.asarray(value).dtype.kind, 'text or mixed types')}"


def _wrong_labels(got: Any, expected: Any, name: str, noun: str) -> str:
    odd = {
        "lacks": [label for label in expected if label not in got],
        "should not have": [label for label in got if label not in expected],
    }
    faults = [f"{verb} these {noun}: `{preview(labels)}`" for verb, labels in odd.items() if labels]
    return f"{name} {', and '.join(faults)}." if faults else ""


def wrong_row_labels(got: Any, expected: Any) -> str:
    """Say if right values stand under the wrong names. Row numbers may have been reset."""
    if not all(isinstance(one, pd.Series | pd.DataFrame) for one in (got, expected)):
        return ""
    arranged = sorted if isinstance(expected, pd.Series) else list  # A Series is paired by label.
    yours, ours = (arranged(map(str, one.index)) for one in (got, expected))
    if expected.index.inferred_type != "string" or yours == ours:
        return ""
    return (
        f"The numbers are right, but the rows are labelled `{preview(got.index)}`, and should be "
        f"labelled `{preview(expected.index)}`. Setting the result's `.index` changes them."
    )


def preview(value: Any) -> str:
    """Write a value briefly, with numbers rounded so that they read the same on any machine."""
    size: Any = getattr(value, "shape", ())
    if len(size) == 2 and not (0 < size[0] <= MOST_ITEMS and size[1] <= 9):
        return shape(value)
    if isinstance(value, Path) and value.is_file():
        lines = value.read_text(encoding="utf-8", errors="replace").splitlines()
        return "\n".join(["a file that starts", *lines[:MOST_ITEMS]])
    if isinstance(value, pd.DataFrame):
        return "\n" + value.to_string(float_format="{:.8g}".format, max_colwidth=30)
    if isinstance(value, tuple):
        text = _listed(list(value))
        if "\n" in text:  # Each table needs lines of its own.
            return "\n" + "\nand\n".join(preview(part).lstrip("\n") for part in value[:4])
        return text
    labelled = isinstance(value, pd.Series) and len(value) <= MOST_ITEMS
    if labelled and not value.index.equals(pd.RangeIndex(len(value))):
        return f"{preview(value.tolist())} with index {preview(value.index)}"
    value = opened(value)
    if isinstance(value, dict):
        pairs = [f"{key!r}: {preview(item)}" for key, item in list(value.items())[:MOST_ITEMS]]
        return "{" + ", ".join(pairs) + (", …}" if len(value) > MOST_ITEMS else "}")
    if isinstance(value, set):
        return "{" + _listed(sorted(value, key=str)) + "}"
    if isinstance(value, list):
        return f"[{_listed([opened(item) if isinstance(item, tuple) else item for item in value])}]"
    if isinstance(value, float):
        return f"{round(value, 10) + 0.0:.8g}"
    if value is ...:
        return "..."
    return getattr(value, "__name__", None) or repr(value)[:200]


def _listed(items: list) -> str:
    if len(items) > MOST_ITEMS:
        return f"{_listed(items[:4])}, … ({len(items):,} in all)"
    return ", ".join(map(preview, items))


def comparison(got: Any, expected: Any, found: Difference | None) -> list[str]:
    """Set two answers side by side, and point to the difference if they are long or tables."""
    lines = [f"Expected: {preview(expected)}", f"Got:      {preview(got)}"]
    if found and found.place and any(sign in lines[0] for sign in ["…", "a table of", "\n"]):
        lines.append(
            f"They first differ at {', '.join(found.place)}: "
            f"expected {preview(found.expected)}, got {preview(found.got)}"
        )
    return lines
