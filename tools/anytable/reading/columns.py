"""Decide what a column holds, and read its cells accordingly."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from anytable.reading import parsing
from anytable.reading.parsing import (
    FAMILIAR,
    Reading,
    as_text,
    read_date,
    read_duration,
    read_number,
)
from helpers.method.inputs import Array
from helpers.method.notes import count

STYLES = {"number": (".", ","), "date": ("day", "month"), "duration": ("h:mm", "m:ss")}
LOCAL_CLOCK = "read by the local clock, since the training dates had no time zone"
FOOTNOTE = r"(?<![mM])[¹²³⁰-⁹*†‡]$|\[\w+\]$"


class Remark(NamedTuple):
    """A sentence about a column, the positions of the rows concerned, and its gist for one row."""

    column: str
    text: str
    rows: Array
    reason: str


def remark(name: str, marked: Array, fate: str, cells: Any) -> list[Remark]:
    """Say what became of the marked cells, if there are any."""
    if not (rows := marked.nonzero()[0]).size:
        return []
    text = f"{name!r}: {count(rows.size, 'cell')} {fate}, such as {as_text(cells[rows[0]])[:40]!r}."
    return [Remark(name, text, rows, f"{name!r}: {fate}.")]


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
        amounts = (a for a in map(read_number, texts) if FAMILIAR.fullmatch(a.unit))
        return _proofs("number", _gather(amounts)) + _proofs("date", _gather(map(read_date, texts)))


def _gather(readings: Iterable[Reading]) -> Reading:
    """Turn readings into one `Reading` of arrays."""
    table = np.fromiter(readings, "f8,f8,O,f8,?")
    return Reading(*(table[name] for name in table.dtype.names or ()))


def _proofs(kind: str, readings: Reading) -> Counter[str]:
    """Count the readings that have a value, other than zero, in one style only."""
    (one, two), (first, second) = STYLES[kind], np.abs(readings[:2]) > 0
    return Counter({one: np.sum(first & ~second), two: np.sum(second & ~first)})


class Cells:
    """A column as its distinct cells, so that each is parsed once however often it occurs."""

    def __init__(self, name: str, column: Any, hints: Hints) -> None:
        cells = np.asarray(column, dtype=object).copy()
        if pd.api.types.infer_dtype(cells, skipna=False) != "string":
            if any(map(pd.api.types.is_list_like, cells)):
                raise ValueError(f"{name!r} holds lists. Give each item a column, or leave it out.")
            cells[pd.isna(cells)] = ""
            cells[:] = [c if pd.api.types.is_float(c) else str(c) for c in cells]
        self.name, self.hints, self.written = name, hints, cells
        self.codes, self.distinct = pd.factorize(cells)
        self.texts = np.array([as_text(cell) for cell in self.distinct], dtype=object)
        self.given = np.array([not parsing.NO_VALUE.fullmatch(t) for t in self.texts], dtype=bool)
        self.gaps = ~self.given
        self.gaps[self.gaps] = [bool(parsing.GAP.fullmatch(t)) for t in self.texts[self.gaps]]
        self.sizes, self.readings = np.bincount(self.codes), dict[str, Reading]()

    @cached_property
    def plain(self) -> Array | None:
        """The cells as floats, if all are bare numbers that mean the same in any country."""
        dotted = [c for c in self.distinct if isinstance(c, str) and "." in c]
        doubtful = dotted and all(re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3} *", c) for c in dotted)
        if not doubtful and not re.search(r"[^-+.eE\d ]|[eE]\+?\d{3}", " ".join(self.texts)):
            with suppress(ValueError):
                return np.where(self.texts == "", np.nan, self.texts).astype(float)
        return None

    def read(self, kind: str, letters: bool = False) -> Reading:
        """Read the distinct cells as one kind."""
        if kind not in self.readings:
            number = partial(read_number, letters=letters)
            read: Any = {"number": number, "date": read_date, "duration": read_duration}[kind]
            self.readings[kind] = _gather(map(read, self.distinct))
        return self.readings[kind]

    def remark(self, marked: Array, fate: str) -> list[Remark]:
        return remark(self.name, marked[self.codes], fate, self.written)


@dataclass
class Column:
    """How one column is read."""

    kind: str  # "number", "date", "duration" or "text"
    style: str = ""  # one of the kind's STYLES, if any cell needed one
    guessed: bool = False  # whether the style is only the usual one for such a file
    ratio: float = 0.0  # what the other style would multiply every value by, if that is one number
    unit: str = ""  # a cell in any other unit is a gap
    letters: bool = False  # whether B is a billion
    mixed: str = ""  # the units found, if there was more than one
    zone: str = ""
    stand_in: float | None = None  # a number such as -999 that means no value
    levels: list[str] = field(default_factory=list)  # which of NA and - are not gaps
    gap: str = ""  # how a text column's gaps were written, if all alike

    def parse(self, cells: Cells) -> tuple[Array, list[Remark]]:
        """Return each distinct cell as text, a number, a date or hours, and count the gaps."""
        if self.kind == "text":
            gaps = cells.gaps & ~np.isin(cells.texts, self.levels)
            said = cells.remark(gaps & (cells.texts != ""), "taken as missing")
            return np.where(gaps, np.nan, cells.texts), said
        if self.kind == "number" and self.style != "," and cells.plain is not None:
            return cells.plain, []
        first, second, _, offset, _ = readings = cells.read(self.kind, self.letters)
        style = _proven_style(self.kind, readings) or self.style
        style = style or _choose_style(self.kind, cells, readings)[0]
        if style == STYLES[self.kind][1]:
            first, second = second, first
        found = np.where(np.isnan(first), second, first)
        found = np.where(self.fits(cells, readings) & np.isfinite(found), found, np.nan)
        noun = f"numbers in {self.unit}" if self.kind == "number" and self.unit else f"{self.kind}s"
        unread = cells.given & np.isnan(found)
        said = cells.remark(unread, f"could not be read as {noun} and left missing")
        said += cells.remark(~cells.given & (cells.texts != ""), "taken as missing")
        if not style:
            found[doubtful := readings.doubtful] = np.nan
            advice = "write 2024-01-31" if self.kind == "date" else "write 1234 or 1.2340"
            said += cells.remark(doubtful, f"could be read in two ways ({advice}) and left missing")
        if self.kind != "date":
            return found, said
        dates, utc = np.round(1e6 * np.array([found, found - offset])).astype("datetime64[us]")
        if (zoned := ~np.isnan(offset)).any() and self.zone:
            moments = pd.DatetimeIndex(utc[zoned], tz="UTC")
            dates[zoned] = moments.tz_convert(self.zone).tz_localize(None)
            return dates, said
        return dates, said + cells.remark(zoned, LOCAL_CLOCK)

    def fits(self, cells: Cells, readings: Reading) -> Array:
        """Mark the cells that have a value, and no unit but the column's."""
        allowed = [self.unit, ""]
        if not self.unit:  # A currency sign, or the unit in the header, adds nothing new.
            allowed += re.findall(r"[^\W_]{2,}", str(cells.name).lower())
            allowed += [unit for unit in dict.fromkeys(readings.unit) if is_money(unit)][:1]
        fits = readings.found & np.isin(readings.unit, allowed)
        if self.unit == "%" and "%" in readings.unit:  # A bare 15 could be 15% or 1500%.
            fits &= (readings.unit == "%") | (readings.first == 0) | (cells.distinct != cells.texts)
        return fits


def is_money(unit: str) -> bool:
    return bool(re.fullmatch(parsing.MONEY, unit, re.IGNORECASE))


def learn_column(cells: Cells, text: bool = False) -> Column:
    """Decide how a column is read, or raise ValueError if nothing settles a doubtful cell."""
    sample = list(cells.texts[cells.given][:: 1 + cells.given.sum() // 200])
    column = Column("text" if text else _choose_kind(cells, sample))
    if column.kind == "number" and cells.plain is not None:
        return Column("number", "." if "." in "".join(cells.texts) else "")
    if column.kind == "number":
        column.letters = any(read_number(text).scaled for text in sample)
        _learn_unit(column, cells, cells.read("number", column.letters))
    if column.kind != "text":
        read = column.fits(cells, readings := cells.read(column.kind))
        # A few strays become gaps, but many are levels, as in 1, 2, 3+.
        strays = cells.given & ~read
        strays[strays] = [not re.search(FOOTNOTE, text) for text in cells.texts[strays]]
        good, bad = cells.sizes[read].sum(), cells.sizes[strays].sum()
        varied = read.sum() > 10 and (bad <= good / 9 or (strays.sum() <= 3 and not column.mixed))
        if good > bad and (bad <= max(1, good / 100) or varied):
            return _learn_style(column, cells, readings)
    column, gaps = Column("text", mixed=column.mixed), cells.texts[cells.gaps]
    if sample and all(re.fullmatch(r"[A-Z]{2}|EMEA|APAC|LATAM|\+", text) for text in sample):
        column.levels = [text for text in ("NA", "-") if text in gaps]  # as beside EU, or +
    column.gap = gaps[0] if len(gaps) == 1 else ""
    return column


def _choose_kind(cells: Cells, sample: list[str]) -> str:
    """Say what a sample of the distinct cells looks like."""
    digits = "\n".join(filter(str.isdecimal, cells.texts))
    padded = sum(bool(re.fullmatch(r"0\d+", text)) for text in cells.texts[cells.codes[:200]])
    even = re.search(r"(?m)^0\d", digits) and len(set(map(len, digits.split()))) == 1
    if not sample or even or padded > cells.codes[:200].size / 20 or re.search(r"\d{16}", digits):
        return "text"  # codes, such as 01234
    amounts = dict.fromkeys(sample, "")
    if cells.plain is None:
        amounts = {text: a.unit for text in sample if (a := read_number(text)).found}
    if "dr" in amounts.values():
        return "text"  # a ledger, in which Cr is a credit and not a crore
    # Five digits could be a price, so they need a plain name: `SaleDate`, not `sales to date`.
    words = {w.lower() for w in re.findall("[A-Z]?[a-z]+|[A-Z]+", str(cells.name))} - {"of", "de"}
    serial = len(words) <= 2 and words & {"date", "datum", "fecha"}
    named = re.search("dat[eu]|day|fecha", str(cells.name).lower())
    bare = {text for text in sample if amounts.get(text) == "" and text[0] != "0"}
    dated = [t for t in sample if t not in bare or serial or (named and len(t) == 8)]
    if sum(read_date(text).found for text in dated) > len(sample) / 2:
        return "text" if _false_years(sample) else "date"
    spans = [amounts.get(t, "") for t in sample if read_duration(t).found and amounts.get(t) != ""]
    if len(spans) > len(sample) / 2 and not (len(set(spans)) == 1 and spans[0].isalpha()):
        return "duration"  # unless all are in one unit, as in 5 min
    return "number" if len(amounts) > len(sample) / 3 else "text"


def _false_years(dates: list[str]) -> bool:
    """Say whether the last digits are no year, as in `Mar 15`, `24-03-15` and version 1.2.10."""
    if all(re.fullmatch(r"\d\.\d\d?\.[01]?\d", text) for text in dates):
        return True
    form = r"(?m)^([^\W\d]+ |(?:1\d|2[0-7])(?=-\d\d-)).*(?<!\d)(0[1-9]|[12]\d|3[01])$"
    pairs = re.findall(form, "\n".join(text for text in dates if text.count(" ") < 2))
    starts, ends = {start for start, _ in pairs}, {int(end) for _, end in pairs}
    return len(pairs) == len(dates) and max(ends) - min(ends) + 1 >= 2 * len(starts)


def _learn_unit(column: Column, cells: Cells, readings: Reading) -> None:
    """Find a numeric column's unit, and list the units if they are mixed."""
    by_unit = pd.Series(cells.sizes)[readings.found].groupby(readings.unit[readings.found])
    sizes = by_unit.sum().sort_values(ascending=False, kind="stable")
    # An unfamiliar word is a unit only if the numbers vary and nearly all have it: not `3 Series`.
    steady = (by_unit.size() > 12) & (by_unit.sum() > 0.98 * sizes.sum())
    units = [str(unit) for unit in sizes.index if FAMILIAR.fullmatch(unit) or steady[unit]]
    named = [u for u in units if sizes[u] > sizes.get("", 0) or is_money(u)]
    column.unit = named[0] if named else ""
    if not column.fits(cells, readings)[readings.found & np.isin(readings.unit, units)].all():
        column.mixed = ", ".join(f"{u or 'none'} in {count(sizes[u], 'cell')}" for u in units[:4])


def _learn_style(column: Column, cells: Cells, readings: Reading) -> Column:
    """Add the column's style, and what follows from it."""
    column.style, column.guessed = _choose_style(column.kind, cells, readings)
    first, second = readings[:2]
    if not column.style and readings.doubtful.any():
        i = readings.doubtful.argmax()
        ways = f'be {first[i]:.15g} or {second[i]:.15g}. Pass decimal="." or decimal=","'
        if column.kind == "date":
            ways = "have the day or the month first. Pass dayfirst=True or dayfirst=False"
        raise ValueError(
            f"In column {cells.name!r}, {cells.texts[i]!r} could {ways} to read_table."
        )
    if column.guessed and column.kind != "date":
        own, other = (first, second) if column.style == STYLES[column.kind][0] else (second, first)
        ratios = set(np.round(other[abs(own) > 0] / own[abs(own) > 0], 12))
        column.ratio = float(ratios.pop()) if len(ratios) == 1 else 0.0
    column.zone = "" if np.isnan(readings.offset).all() else "UTC"
    return column


def _proven_style(kind: str, readings: Reading) -> str:
    """Return the style that a column's own cells call for. One odd cell in many is no proof."""
    (best, votes), (_, against) = _proofs(kind, readings).most_common()
    return best if votes > 9 * against and 20 * votes >= readings.doubtful.sum() else ""


def _choose_style(kind: str, cells: Cells, readings: Reading) -> tuple[str, bool]:
    """Return a column's style, or "" if that is open, and whether it is only a guess."""
    if proven := _proven_style(kind, readings):
        return proven, False
    asked = [style for style in STYLES[kind] if style in cells.hints.asked]
    if len(asked) == 1:
        return asked[0], False
    if not readings.doubtful.any():
        return "", False
    usual = _usual_style(kind, cells, readings)
    return usual, not cells.hints.habits[usual]


def _usual_style(kind: str, cells: Cells, readings: Reading) -> str:
    """Settle doubtful cells by their look and by the rest of the table, or return ""."""
    text, unit = " ".join(cells.texts[readings.doubtful]), readings.unit[readings.doubtful][0]
    sure = np.abs(readings.first[readings.first == readings.second])
    if kind == "duration":  # Beside 1:02:10, 59:30 is minutes and seconds.
        mixed = any(cell.count(":") == 2 for cell in cells.texts)
        return "m:ss" if mixed and sure.min(initial=3) < 3 and sure.max() < 10 else "h:mm"
    shown = [style for style in STYLES[kind] if cells.hints.habits[style]]
    if kind == "date" and re.match(r"\d+\.", text):
        return "day"
    if unit in ("$", "£", "₹") and "," in text:
        return "."
    if kind == "number" and re.search(r"\.\d", text):
        # Points may well separate thousands in 12.500 €, or in 12.500 beside 900.
        beside = 0 < sure.max(initial=0) < 1000 and (sure.max() >= 100 or re.search(r"0\b", text))
        thousands = beside or unit == "km" or (is_money(unit) and unit not in ("$", "£"))
        if (
            cells.hints.sep == ";"
            and not shown
            and (thousands or not re.search(r"\.(?!000)", text))
        ):
            return ","
        if thousands and shown != [","]:
            return ""
    if len(shown) == 1:
        return shown[0]
    if kind == "number" and cells.hints.sep != ";" and not shown:
        return "."
    (best, votes), (_, against) = _proofs(kind, readings).most_common()
    return best if votes > against else ""


def find_stand_in(numbers: Array) -> float | None:
    """Find a round, repeated number such as -200 or 9999 that lies far from all the others."""
    numbers = numbers[np.isfinite(numbers)]
    for end in (numbers.min(), numbers.max()) if numbers.size else ():
        if re.fullmatch(r"-\d0*|-?99+(\.9+)?", f"{end:.15g}"):
            rest = numbers[numbers != end]
            if numbers.size - rest.size >= max(2, numbers.size / 200) and len(set(rest[:999])) > 4:
                far = np.abs(rest - end).min() > max(np.ptp(rest), 4 * rest.std())
                if far or end <= -99 < 0 <= rest.min():
                    return float(end)
    return None
