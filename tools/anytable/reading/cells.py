"""Read a whole column quickly: each distinct cell once, and each distinct layout of digits once."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from anytable.reading import parsing
from anytable.reading.parsing import Reading, as_text, read_date, read_duration, read_number
from anytable.reading.periods import start_of
from helpers.method.inputs import Array
from helpers.method.notes import Remark, count

STYLES = {"number": (".", ","), "date": ("day", "month"), "duration": ("h:mm", "m:ss")}
FATES = {
    "gap": "taken as missing",
    "infinite": "infinite, and left missing",
    "local clock": "read by the local clock, since the training dates had no time zone",
    "stand-in": "taken for a stand-in for missing values, and left missing",
    "sure stand-in": "kept, but a model will take it for a stand-in for missing values",
    "odd number": "far from the rest, and kept (if it is a stand-in for no value, make it a gap)",
}
NOT_DIGITS = bytes(set(range(256)) - set(b"0123456789\0"))
MANY = 100  # distinct numbers from which it pays to read them by layout


def remark(kind: str, name: str, marked: Array, cells: Any, fate: str = "") -> list[Remark]:
    """Say what became of the marked cells, if there are any."""
    if not (rows := marked.nonzero()[0]).size:
        return []
    fate = fate or FATES[kind]
    text = f"{name!r}: {count(rows.size, 'cell')} {fate}, such as {as_text(cells[rows[0]])[:40]!r}."
    return [Remark(kind, text, name, rows, f"{name!r}: {fate}.")]


@dataclass
class Hints:
    """What a sample of the table's cells, its separator and the caller say about style."""

    sample: Iterable[Any] = ()
    sep: str = ""
    asked: Collection[str | None] = ()

    @cached_property
    def habits(self) -> Counter[str]:
        """How many of the sample's cells prove each style."""
        texts = {text for text in self.sample if isinstance(text, str)}
        amounts = (a for a in map(read_number, texts) if parsing.FAMILIAR.fullmatch(a.unit))
        return proofs("number", _gather(amounts)) + proofs("date", _gather(map(read_date, texts)))


def proofs(kind: str, readings: Reading) -> Counter[str]:
    """Count the readings that have a value, other than zero, in one style only."""
    (one, two), (first, second) = STYLES[kind], np.abs(readings[:2]) > 0
    return Counter({one: np.sum(first & ~second), two: np.sum(second & ~first)})


def distinct_cells(name: str, column: Any) -> tuple[Array, list[Any]]:
    """Return each row's position among the distinct cells, and those cells as text or floats."""
    array = column
    if isinstance(column, pd.Series):  # Its own factorize would build an Index, which is slow.
        array = column.to_numpy() if column.dtype == object else column.array
    try:
        codes, distinct = pd.factorize(array) if len(array) != 1 else (np.zeros(1, int), array)
        cells = [cell if isinstance(cell, str) else _plain(cell) for cell in distinct.tolist()]
    except TypeError:
        raise ValueError(
            f"{name!r} holds lists. Give each item a column, or leave it out."
        ) from None
    if codes.min(initial=0) < 0:
        return np.where(codes < 0, len(cells), codes), [*cells, ""]
    return codes, cells


def _plain(cell: Any) -> str | float:
    if pd.api.types.is_list_like(cell):
        raise TypeError
    if pd.isna(cell):
        return ""
    if isinstance(cell, pd.Period):
        return str(cell.start_time)
    return cell if pd.api.types.is_float(cell) else str(cell)


class Cells:
    """A column as its distinct cells. Row ``i`` holds ``distinct[codes[i]]``."""

    def __init__(self, name: str, column: Any, hints: Hints) -> None:
        self.name, self.hints, self.readings = name, hints, dict[str, Reading]()
        self.codes, distinct = distinct_cells(name, column)
        self.distinct, self.sizes = np.array(distinct, dtype=object), np.bincount(self.codes)
        texts = [c.strip() if isinstance(c, str) and c.isascii() else as_text(c) for c in distinct]
        self.texts, self.given = np.array(texts, dtype=object), np.ones(len(texts), dtype=bool)
        short = [i for i, text in enumerate(texts) if len(text) < 8 or text[0] in "#-"]
        self.given[short] = [not parsing.NO_VALUE.fullmatch(texts[i]) for i in short]
        self.gaps = ~self.given
        self.gaps[self.gaps] = [bool(parsing.GAP.fullmatch(t)) for t in self.texts[self.gaps]]

    @cached_property
    def plain(self) -> Array | None:
        """The cells as floats, if all are bare numbers that mean the same in any country."""
        if re.search(r"[^-+.eE\d ]|[eE]\+?\d{3}|\d{200}", " ".join(self.texts)):
            return None
        dotted = [c for c in self.distinct if isinstance(c, str) and "." in c]
        if not dotted or not all(re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3} *", c) for c in dotted):
            with suppress(ValueError):
                return np.where(self.texts == "", np.nan, self.texts).astype(float)
        return None

    def read(self, kind: str, letters: bool = False, period: str = "") -> Reading:
        """Read the distinct cells as one kind, giving a `Reading` of arrays."""
        if kind not in self.readings:
            if period:
                self.readings[kind] = _gather(_read_period(text, period) for text in self.texts)
            elif kind == "number":
                self.readings[kind] = self._numbers(letters)
            elif kind == "date":
                self.readings[kind] = self._dates()
            else:
                self.readings[kind] = _gather(map(read_duration, self.distinct))
        return self.readings[kind]

    def remark(self, kind: str, marked: Array, fate: str = "") -> list[Remark]:
        """Say what became of the rows that hold the marked distinct cells."""
        if not marked.any():
            return []
        return remark(kind, self.name, marked[self.codes], self.texts[self.codes], fate)

    def _layouts(self) -> tuple[Array, Array, bytes]:
        """Group cells by layout, as `$11.11` for `$25.90`. Also return them joined by a NUL."""
        joined = "\0".join(text.replace("\0", "?") for text in self.texts).encode(errors="replace")
        ones = joined.translate(bytes.maketrans(b"023456789", b"1" * 9)).decode().split("\0")
        codes, layouts = pd.factorize(np.array(ones[: len(self.texts)], dtype=object))
        return codes, layouts, joined

    def _numbers(self, letters: bool) -> Reading:
        """Read each layout, which gives the sign and the place of the point for all its cells.

        `$11.11` is 1111 times ten to the power -2, so `$25.90` is 2590 times the same.
        """
        if len(self.texts) < MANY:
            return _gather(read_number(cell, letters) for cell in self.distinct)
        codes, layouts, joined = self._layouts()
        simple = np.array([bool(re.fullmatch(r"[^1]*(1[.,' ]?){1,15}[^1]*", t)) for t in layouts])
        lengths = np.array([min(text.count("1"), 16) for text in layouts])
        readings = _gather(read_number(text, letters) for text in layouts)
        sizes = np.abs(readings[:2]).clip(min=1e-300)
        powers = np.round(np.log10(sizes) - (lengths - 1))[:, codes]
        digits = joined.translate(None, NOT_DIGITS).split(b"\0")
        whole = np.array([float(text[:16] or "nan") for text in digits])
        values = whole * 10 ** powers.clip(min=0) / 10 ** -powers.clip(max=0)
        values *= np.sign(readings[:2])[:, codes]
        readings = Reading(*values, *(field[codes] for field in readings[2:]))
        # The rest are read one by one. A leading zero matters: 0,125 is never 125.
        stored = np.array([not isinstance(cell, str) for cell in self.distinct])
        others = stored | ~simple[codes] | (whole < 10.0 ** (lengths[codes] - 1))
        singly = _gather(read_number(cell, letters) for cell in self.distinct[others])
        for field, part in zip(readings, singly, strict=True):
            field[others] = part
        return readings

    def _dates(self) -> Reading:
        """Read the days and the times apart, since each recurs far more often than the whole."""
        codes, layouts, _ = self._layouts()
        cuts = np.array([parsing.start_of_time(text) for text in layouts], dtype=int)[codes]
        day, days = pd.factorize(np.frompyfunc(lambda text, i: text[:i], 2, 1)(self.texts, cuts))
        time, times = pd.factorize(np.frompyfunc(lambda text, i: text[i:], 2, 1)(self.texts, cuts))
        first, second, unit, _, scaled = (field[day] for field in _gather(map(read_date, days)))
        seconds, offset = np.reshape(list(map(parsing.read_time, times)), (-1, 2))[time].T
        return Reading(first + seconds, second + seconds, unit, offset, scaled)


def _gather(readings: Iterable[Reading]) -> Reading:
    """Turn readings into one `Reading` of arrays."""
    table = np.fromiter(readings, "f8,f8,O,f8,?")
    return Reading(*(table[name] for name in table.dtype.names or ()))


def _read_period(text: str, period: str) -> Reading:
    if start := start_of(text, period):
        seconds = (start - datetime(1970, 1, 1)).total_seconds()
        return Reading(seconds, seconds)
    return Reading() if text.isdecimal() else read_date(text)
