"""Give headers and text the spelling that they had in training, however they are written now."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from anytable.reading.schema import Levels, Typed, spell
from helpers.method.inputs import Rows

Spellings = dict[str, dict[str, str | bool]]  # By column, then by the schema's spelling.


def match_headers(rows: Rows, names: list[str]) -> Any:
    """Rename columns that differ from one of ``names`` only in letter case or spaces."""
    if isinstance(rows, list):
        return [match_headers(row, names) for row in rows]
    if not isinstance(rows, pd.DataFrame | pd.Series | Mapping):
        return rows
    given = set(rows.keys())
    if not (strangers := given.difference(names)):
        return rows
    absent = {spell(name): name for name in names if name not in given}
    renamed = {key: absent[spell(key)] for key in strangers if spell(key) in absent}
    if not renamed:
        return rows
    if isinstance(rows, pd.DataFrame):
        return rows.rename(columns=renamed)
    return {renamed.get(key, key): value for key, value in rows.items()}


def learn_spellings(typed: Typed, given: pd.DataFrame) -> Spellings:
    """Return how the training rows first write each level of each text column."""
    spellings: Spellings = {}
    for name, levels in typed.columns.items():
        if not isinstance(levels, Levels):
            continue
        if pd.api.types.infer_dtype(given[name]) == "boolean":
            spellings[name] = {"1": True, "0": False, "true": True, "false": False}
            continue
        cells = pd.DataFrame({"written": _written(levels), "rows": np.bincount(levels.codes)})
        found = cells.groupby(np.array(levels.spelled, dtype=object), sort=False)
        written = found["written"].first()
        if len(written) > max(1000, len(given) / 2):  # Of free text, remember only what recurs.
            written = written[found["rows"].sum() > 1]
        spellings[name] = written.to_dict()
    return spellings


def _written(levels: Levels) -> list[Any]:
    """Return each distinct cell as it was given, unless it was a number or a gap."""
    return [
        cell if isinstance(cell, str) and isinstance(level, str) else level
        for cell, level in zip(levels.written, levels.spelled, strict=True)
    ]


def respelled(typed: Typed, spellings: Spellings) -> Typed:
    """Return the rows with known levels written as in training, and new ones as they were given."""
    columns = dict(typed.columns)
    for name, levels in columns.items():
        if isinstance(levels, Levels):
            known = spellings.get(name, {})
            cells = map(known.get, levels.spelled, _written(levels), strict=True)
            columns[name] = levels._replace(spelled=list(cells))
    return typed._replace(columns=columns)
