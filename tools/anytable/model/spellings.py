"""Give headers and text the spelling that they had in training, however they are written now."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from anytable.reading.schema import spell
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


def _written(spelled: pd.Series, given: pd.Series) -> tuple[np.ndarray, dict[str, str | bool]]:
    """Return each row's position among the levels, and how each level is first written."""
    codes, levels = pd.factorize(spelled.to_numpy())
    found, first = np.unique(codes, return_index=True)
    written: dict[str, str | bool] = {}
    for level, cell in zip(levels, given.array.take(first[found >= 0]).tolist(), strict=True):
        if isinstance(cell, bool | np.bool_):
            written[level] = bool(cell)
        elif isinstance(cell, str):
            written[level] = cell
        else:
            written[level] = level
    return codes, written


def learn_spellings(typed: pd.DataFrame, given: pd.DataFrame) -> Spellings:
    """Return how the training rows write each level of each text column."""
    spellings = {}
    for name in typed.columns[typed.dtypes == np.dtype(object)]:
        codes, written = _written(typed[name], given[name])
        if len(written) > max(1000, len(typed) / 2):  # Of free text, remember only what recurs.
            recurs = np.bincount(codes[codes >= 0]) > 1
            written = dict(pair for pair, keep in zip(written.items(), recurs, strict=True) if keep)
        if any(isinstance(cell, bool) for cell in written.values()):
            written = {"1": True, "0": False} | written
        spellings[name] = written
    return spellings


def respell(typed: pd.DataFrame, given: pd.DataFrame, spellings: Spellings) -> pd.DataFrame:
    """Write known levels as in training, and leave new ones as they were given."""
    typed = typed.copy(deep=False)
    for name in spellings.keys() & set(typed.columns):
        known, levels = spellings[name], typed[name].tolist()
        cells = list(map(known.get, levels))
        if None in cells:
            codes, written = _written(typed[name], given[name])
            distinct = [known.get(level, cell) for level, cell in written.items()]
            values = np.array([*distinct, np.nan], dtype=object)[codes]
        elif cells and all(isinstance(cell, bool) for cell in cells):
            values = np.array(cells)
        elif cells == levels:
            continue
        else:
            values = np.array(cells, dtype=object)
        typed[name] = pd.Series(values, typed.index, values.dtype, copy=False)
    return typed
