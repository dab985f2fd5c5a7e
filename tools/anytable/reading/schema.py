"""Decide once how each column is read, and read every later row in that way."""

import json
import os
import re
import unicodedata
from collections.abc import Collection
from dataclasses import asdict, dataclass, fields, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from anytable.reading import columns
from anytable.reading.columns import STYLES, Cells, Column, Hints, Remark, remark
from anytable.reading.parsing import as_text
from anytable.reading.reading import read_cells
from helpers.method.inputs import Array, Rows, as_rows, require_columns

KINDS = {"i": "number", "u": "number", "f": "number", "M": "date", "m": "duration"}


def spell(cell: Any) -> str:
    """Spell a level one way, so that 060 is 60.0 and "Land Rover" is "land_rover"."""
    text = "_".join(unicodedata.normalize("NFKC", as_text(cell)).casefold().split())
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", text.rstrip(".") or text)


@dataclass
class Schema:
    """How each column of a table is read, whether it comes from a file, a frame or a dict."""

    columns: dict[str, Column]

    @classmethod
    def learn(cls, rows: Rows, *, text: Collection[str] = ()) -> Schema:
        """Decide what each column holds. Those named in ``text`` are text whatever they hold."""
        rows, found = as_rows(rows), {}
        origin = _origin(rows.attrs)
        hints = Hints(rows.head(200).to_numpy().flat, rows.attrs.get("sep", ""))
        for name, cells in rows.items():
            labels = name in text or cells.dtype.kind == "b" or cells.dtype == "category"
            if labels or not (kind := KINDS.get(cells.dtype.kind)):
                column = columns.learn_column(Cells(name, cells, hints), labels)
            elif name in origin and origin[name].kind == kind:
                column = origin[name]
            else:
                column = Column(kind)
            if cells.dtype.kind == "M" and (zone := pd.DatetimeIndex(cells).tz):
                column.zone = "UTC" if "(" in str(zone) else str(zone)
            if column.kind == "number" and column.stand_in is None:
                column.stand_in = columns.find_stand_in(_typed(name, column, cells, hints)[0])
            found[name] = replace(column, unit="hours") if column.kind == "duration" else column
        return cls(found)

    def select(self, names: Collection[str]) -> Schema:
        """Return the schema of some of the columns."""
        return Schema({name: self.columns[name] for name in names})

    def apply(self, rows: Rows) -> tuple[pd.DataFrame, list[Remark]]:
        """Return the schema's columns as floats, naive dates and spelled text, with remarks."""
        given, index, attrs = _given(rows, self.columns)
        origin, typed, remarks = _origin(attrs), dict[str, Any](), []
        raw = [given[name] for name, column in self.columns.items() if column.kind != "text"]
        sample = [cell for cells in raw if cells.dtype.kind == "O" for cell in islice(cells, 200)]
        hints = Hints(sample, attrs.get("sep", ""))
        # Rows that keep to another convention throughout, and prove it, are read by their own.
        styles, habits = {column.style for column in self.columns.values()}, hints.habits
        pairs = [pair[::step] for pair in STYLES.values() for step in (1, -1)]
        swaps = {a: b for a, b in pairs if habits[b] > 1 and not habits[a] and b not in styles}
        hints.asked = {swaps.get(style, style) for style in styles}
        for name, column in self.columns.items():
            cells = given[name]
            if name in origin:
                cells = _undo_guesses(name, cells, origin[name], column)
            column = replace(column, style=swaps[column.style]) if column.style in swaps else column
            values, said = _typed(name, column, cells, hints)
            if column.stand_in is not None:
                fate = "taken for a stand-in for missing values, and left missing"
                said += remark(name, values == column.stand_in, fate, values)
                values = np.where(values == column.stand_in, np.nan, values)
            typed[name] = values
            if column.kind == "text":  # pandas 3 would otherwise choose another dtype than 2
                typed[name] = pd.Series(values, index, object, copy=False)
            remarks += said
        return pd.DataFrame(typed, index, copy=False), remarks

    def target(self, rows: Rows, name: str) -> tuple[Array, list[Remark]]:
        """Return a column as the numbers to predict, with NaN for gaps, or say why it is none."""
        cells = as_rows(rows)[name]
        column = Column("number") if cells.dtype.kind == "b" else self.columns[name]
        typed, remarks = Schema({name: column}).apply(rows)
        if column.mixed and (column.kind == "text" or typed[name].isna().any()):
            raise ValueError(
                f"The target {name!r} mixes units: {column.mixed}. Convert it to one unit, "
                "or leave out the rows that are in another."
            )
        if column.kind in ("text", "date"):
            raise ValueError(
                f"The target {name!r} holds values such as '{next(iter(cells.dropna()), '')}', not "
                "numbers. Regression predicts a number; predicting a label is classification."
            )
        return typed[name].to_numpy(), remarks

    def read(self, path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
        """Return a file's cells as written, for `apply`. Knowing the names finds the header."""
        return read_cells(path, expected=self.columns, **options)

    def to_data(self) -> list[dict[str, Any]]:
        """Return the schema as plain data, for JSON."""
        return [{"name": name, **asdict(column)} for name, column in self.columns.items()]

    @classmethod
    def from_data(cls, data: list[dict[str, Any]]) -> Schema:
        """Rebuild a schema from `to_data`."""
        known = [field.name for field in fields(Column)]
        return cls({c["name"]: Column(**{k: c[k] for k in known if k in c}) for c in data})


def _given(rows: Rows, names: Collection[str]) -> tuple[dict[str, Any], pd.Index, dict]:
    """Return the named columns, the index and the attributes of some rows."""
    if isinstance(rows, dict) and all(isinstance(rows.get(n), str | int | float) for n in names):
        kinds = {name: object if isinstance(rows[name], str) else None for name in names}
        return {n: np.array([rows[n]], kinds[n]) for n in names}, pd.RangeIndex(1), {}  # for speed
    require_columns(frame := as_rows(rows), names)
    return {name: frame[name] for name in names}, frame.index, frame.attrs


def _origin(attrs: dict) -> dict[str, Column]:
    """Return how `read_table` read these rows, if it did."""
    return Schema.from_data(json.loads(attrs.get("schema", "[]"))).columns


def _typed(name: str, column: Column, cells: Any, hints: Hints) -> tuple[Array, list[Remark]]:
    """Return a column's values. Only what is not yet of the right kind is parsed."""
    if column.kind in ("number", "duration") and cells.dtype.kind in "biuf":
        numbers = np.asarray(cells.astype(float))
        said = remark(name, np.isinf(numbers), "infinite, and left missing", numbers)
        return np.where(np.isinf(numbers), np.nan, numbers), said
    if column.kind == "duration" and cells.dtype.kind == "m":
        return pd.TimedeltaIndex(cells).to_numpy() / np.timedelta64(1, "h"), []
    if column.kind == "date" and cells.dtype.kind == "M":
        dates, said = pd.DatetimeIndex(cells).as_unit("us"), []
        if dates.tz and column.zone:
            dates = dates.tz_convert(column.zone)
        elif dates.tz:
            said = remark(name, dates.notna(), columns.LOCAL_CLOCK, dates)
        return dates.tz_localize(None).to_numpy(), said
    values, said = column.parse(distinct := Cells(name, cells, hints))
    if column.kind == "text":
        values[:] = [spell(text) if isinstance(text, str) else text for text in values]
    return values[distinct.codes], said


def _undo_guesses(name: str, cells: pd.Series, source: Column, column: Column) -> pd.Series:
    """Undo what `read_table` decided (``source``) without the training rows (``column``)."""
    if source.gap in column.levels:
        return cells.astype(object).where(cells.notna(), source.gap)
    if KINDS.get(cells.dtype.kind) != source.kind:
        return cells
    if source.zone and not pd.DatetimeIndex(cells).tz:
        return cells.dt.tz_localize(source.zone)
    other_unit = source.unit not in ("", column.unit) and (column.kind != "text" or column.mixed)
    if other_unit or (source.kind, column.kind) == ("number", "duration"):  # hours, or days?
        return cells.map(lambda number: f"{as_text(number)} {source.unit}", "ignore")
    if source.guessed and source.kind == column.kind and column.style not in ("", source.style):
        if not source.ratio:
            raise ValueError(
                f"read_table had to guess how {name!r} is written, and the training rows were "
                "written in another way. Pass it decimal= or dayfirst=, or use predict_file."
            )
        return cells * source.ratio
    return cells
