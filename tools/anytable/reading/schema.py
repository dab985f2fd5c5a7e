"""Decide once how each column is read, and read every later row in that way."""

import json
import os
import re
import unicodedata
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, fields, replace
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from anytable.reading.cells import STYLES, Cells, Hints, distinct_cells, remark
from anytable.reading.columns import Column, learn_column
from anytable.reading.parsing import GAP, as_text
from anytable.reading.periods import find_period_of_numbers
from anytable.reading.reading import read_cells
from anytable.reading.stand_ins import find_stand_ins
from helpers.method.inputs import Array, Rows, as_rows, require_columns
from helpers.method.notes import Remark

KINDS = {"i": "number", "u": "number", "f": "number", "M": "date", "m": "duration"}
ONE_ROW = pd.RangeIndex(1)


def spell(cell: Any) -> str:
    """Spell a level one way, so that 060 is 60.0 and "Land Rover" is "land_rover"."""
    text = "_".join(unicodedata.normalize("NFKC", as_text(cell)).casefold().split())
    text = text.rstrip(".") or text
    return re.sub(r"^0*(\d+)(\.0)?$", r"\1", text) if text[:1].isdigit() else text


class Levels(NamedTuple):
    """A column of text. Row ``i`` holds ``spelled[codes[i]]``, which is NaN for a gap."""

    codes: Array
    spelled: list[Any]
    written: list[Any]


class Typed(NamedTuple):
    """Rows as a schema read them: arrays of floats or of dates with no zone, and `Levels`."""

    columns: dict[str, Any]
    index: pd.Index
    remarks: list[Remark]

    def frame(self) -> pd.DataFrame:
        """Return the columns as a DataFrame, with text as it is spelled."""
        columns = {}
        for name, read in self.columns.items():
            if isinstance(read, Levels):
                dtype = bool if set(map(type, read.spelled)) == {bool} else object
                cells = np.array(read.spelled, dtype)[read.codes]
                columns[name] = pd.Series(cells, self.index, dtype, copy=False)
            else:
                columns[name] = read.copy()  # It may be the caller's own, and a step may change it.
        return pd.DataFrame(columns, self.index, copy=False)


@dataclass
class Schema:
    """How each column of a table is read, whether it comes from a file, a frame or a dict."""

    columns: dict[str, Column]
    remarks: list[Remark] = field(default_factory=list, compare=False)  # made by `learn`

    @classmethod
    def learn(cls, rows: Rows, *, text: Collection[str] = ()) -> Schema:
        """Decide what each column holds. Those named in ``text`` are text whatever they hold."""
        rows, columns, numbers = as_rows(rows), dict[str, Column](), {}
        origin = _origin(rows.attrs.get("schema", "[]"))
        hints = Hints(rows.head(200).to_numpy().flat, rows.attrs.get("sep", ""))
        for name, cells in rows.items():
            kind = KINDS.get(cells.dtype.kind)
            labels = name in text or cells.dtype.kind == "b" or cells.dtype == "category"
            if labels or not kind:
                column = learn_column(Cells(name, cells, hints), labels)
            elif name in origin and origin[name][0].kind == kind:
                column = replace(origin[name][0])
            elif kind == "number" and (period := find_period_of_numbers(name, _floats(cells))):
                column = Column("date", period=period)
            else:
                column = Column(kind)
            if kind == "date" and (zone := pd.DatetimeIndex(cells).tz):
                column.zone = "UTC" if "(" in str(zone) else str(zone)
            if column.kind == "duration":
                column.unit = "hours"
            if column.kind == "number":
                numbers[name] = _typed(name, column, cells, hints)[0]
            columns[name] = column
        stand_ins, remarks = find_stand_ins(numbers)
        for name, number in stand_ins.items():
            columns[name].stand_in = number
        return cls(columns, [said for said in remarks if said.kind == "odd number"])

    def select(self, names: Collection[str]) -> Schema:
        """Return the schema of some of the columns."""
        return Schema({name: self.columns[name] for name in names})

    def apply(self, rows: Rows) -> tuple[pd.DataFrame, list[Remark]]:
        """Return the schema's columns as floats, naive dates and spelled text, with remarks."""
        typed = self.read_columns(rows)
        return typed.frame(), typed.remarks

    def read_columns(self, rows: Rows) -> Typed:
        """Do the work of `apply` without making a DataFrame. An array may be the caller's own."""
        given, index, attrs = _given(rows, self.columns)
        origin, typed = _origin(attrs.get("schema", "[]")), Typed({}, index, [])
        hints, swaps = self._styles(given, attrs.get("sep", ""))
        for name, column in self.columns.items():
            cells = given[name]
            if name in origin:
                cells = _undo_guesses(name, cells, *origin[name], column)
            if column.style in swaps:
                column = replace(column, style=swaps[column.style])
            values, said = _typed(name, column, cells, hints)
            if column.stand_in is not None:
                said += remark("stand-in", name, values == column.stand_in, values)
                values = np.where(values == column.stand_in, np.nan, values)
            typed.columns[name] = values
            typed.remarks.extend(said)
        return typed

    def _styles(self, given: dict[str, Any], sep: str) -> tuple[Hints, dict[str, str]]:
        """Return hints for some rows, and each style of training that they prove not to follow."""
        raw = [given[name] for name, column in self.columns.items() if column.kind != "text"]
        sample = [cell for cells in raw if cells.dtype.kind == "O" for cell in islice(cells, 200)]
        hints, styles = Hints(sample, sep), {column.style for column in self.columns.values()}
        swaps = {}
        for pair in STYLES.values() if len(sample) > 1 else ():
            for ours, other in pair, pair[::-1]:
                if other not in styles and hints.habits[other] > 1 and not hints.habits[ours]:
                    swaps[ours] = other
        hints.asked = {swaps.get(style, style) for style in styles}
        return hints, swaps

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
            raise ValueError(_not_a_number(name, column.kind, cells.dropna()))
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


def _not_a_number(name: str, kind: str, cells: pd.Series) -> str:
    """Say why a target cannot be predicted, and what to do instead."""
    if cells.empty:
        return f"The target {name!r} is empty. Choose a column that has values."
    start = f"The target {name!r} holds values such as '{cells.iloc[0]}', not numbers."
    if kind == "date":
        return f"{start} To predict a date, subtract a starting date and predict the difference."
    return (
        f"{start} Regression predicts a number; predicting a label is classification, for which "
        "scikit-learn has LogisticRegression. For a rough chance of one label, predict "
        f"table[{name!r}] == {cells.head(1).tolist()[0]!r}."
    )


def _given(rows: Rows, names: Collection[str]) -> tuple[dict[str, Any], pd.Index, dict]:
    """Return the named columns, the index and the attributes of some rows."""
    if isinstance(rows, dict) and all(isinstance(rows.get(n), str | int | float) for n in names):
        kinds = {name: object if isinstance(rows[name], str) else None for name in names}
        return {n: np.array([rows[n]], kinds[n]) for n in names}, ONE_ROW, {}  # for speed
    require_columns(frame := as_rows(rows), names)
    return {name: frame[name] for name in names}, frame.index, frame.attrs


@lru_cache(maxsize=8)
def _origin(stored: str) -> dict[str, tuple[Column, dict[str, str]]]:
    """Return how `read_table` read each column, and how any periods in it were written."""
    data = json.loads(stored)
    columns = Schema.from_data(data).columns
    return {entry["name"]: (columns[entry["name"]], entry.get("written", {})) for entry in data}


def _floats(cells: Any) -> Array:
    return cells.to_numpy(float) if isinstance(cells, pd.Series) else cells.astype(float)


def _typed(name: str, column: Column, cells: Any, hints: Hints) -> tuple[Any, list[Remark]]:
    """Return a column's values. Only what is not yet of the right kind is parsed."""
    if column.kind == "text":
        return _levels(name, column, cells)
    if column.kind != "date" and cells.dtype.kind in "biuf":
        numbers = _floats(cells)
        if cells.dtype.kind != "f" or not (infinite := np.isinf(numbers)).any():
            return numbers, []
        return np.where(infinite, np.nan, numbers), remark("infinite", name, infinite, numbers)
    if column.kind == "duration" and cells.dtype.kind == "m":
        return pd.TimedeltaIndex(cells).to_numpy() / np.timedelta64(1, "h"), []
    if column.kind == "date" and cells.dtype.kind == "M":
        if isinstance(cells.dtype, np.dtype):
            return cells.to_numpy().astype("datetime64[us]", copy=False), []
        dates, said = pd.DatetimeIndex(cells).as_unit("us"), []
        if dates.tz and column.zone:
            dates = dates.tz_convert(column.zone)
        elif dates.tz:
            said = remark("local clock", name, dates.notna(), dates)
        return dates.tz_localize(None).to_numpy(), said
    values, said = column.parse(distinct := Cells(name, cells, hints))
    return values[distinct.codes], said


@lru_cache(maxsize=10_000, typed=True)
def _level(cell: Any) -> str | None:
    """Return a cell's spelling, or None if it is written as a gap is."""
    return None if GAP.fullmatch(as_text(cell)) else spell(cell)


def _levels(name: str, column: Column, cells: Any) -> tuple[Levels, list[Remark]]:
    codes, written = distinct_cells(name, cells)
    spelled: list[Any] = list(map(_level, written))
    lost, said = [], []
    for i in [i for i, level in enumerate(spelled) if level is None]:
        text = as_text(written[i])
        spelled[i] = spell(text) if text in column.levels else np.nan
        if text not in ("", *column.levels):
            lost.append(i)
    if lost:
        said = remark("gap", name, np.isin(codes, lost), np.array(written, dtype=object)[codes])
    return Levels(codes, spelled, written), said


def _undo_guesses(
    name: str, cells: pd.Series, source: Column, written: dict[str, str], column: Column
) -> pd.Series:
    """Undo what `read_table` decided (``source``) without the training rows (``column``)."""
    if source.gap in column.levels:
        return cells.astype(object).where(cells.notna(), source.gap)
    if KINDS.get(cells.dtype.kind) != source.kind:
        return cells
    # Any period will do for ordinary dates, but for 2011/12, which among them is a month.
    agreed = column.period == source.period or not (column.period or source.period == "year")
    if source.period and (column.kind != "date" or not agreed):
        moments = cells.dt.strftime("%Y-%m-%dT%H:%M:%S")
        return moments.map(written).fillna(moments)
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
