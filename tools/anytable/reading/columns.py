"""Decide what a column holds, and read its cells accordingly."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from anytable.reading.cells import STYLES, Cells, proofs
from anytable.reading.parsing import FAMILIAR, MONEY, Reading, read_date, read_duration, read_number
from anytable.reading.periods import find_period
from helpers.method.inputs import Array
from helpers.method.notes import Remark, count

FOOTNOTE = r"(?<![mM])[¹²³⁰-⁹*†‡]$|\[\w+\]$"
SIZE = re.compile(r"\d+[A-Z]")
MAX_HOURS = 1e9  # A longer duration would overflow a timedelta.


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
    period: str = ""  # what dates such as 202405 count: "month", "week" and so on

    def parse(self, cells: Cells) -> tuple[Array, list[Remark]]:
        """Return each distinct cell as text, a number, a date or hours, and count the gaps."""
        if self.kind == "text":
            gaps = cells.gaps.copy()
            gaps[gaps] = [text not in self.levels for text in cells.texts[gaps]]
            said = cells.remark("gap", gaps & (cells.texts != ""))
            return np.where(gaps, np.nan, cells.texts), said
        if self.kind == "number" and self.style != "," and cells.plain is not None:
            return cells.plain, []
        first, second, _, offset, _ = readings = cells.read(self.kind, self.letters, self.period)
        style = _proven_style(self.kind, readings) or self.style
        style = style or _choose_style(self.kind, cells, readings)[0]
        if style == STYLES[self.kind][1]:
            first, second = second, first
        found = np.where(np.isnan(first), second, first)
        limit = MAX_HOURS if self.kind == "duration" else np.inf
        found = np.where(self.fits(cells, readings) & (abs(found) < limit), found, np.nan)
        noun = f"numbers in {self.unit}" if self.kind == "number" and self.unit else f"{self.kind}s"
        fate = f"could not be read as {noun} and left missing"
        said = cells.remark("unread", cells.given & np.isnan(found), fate)
        said += cells.remark("gap", ~cells.given & (cells.texts != ""))
        if not style:
            found[readings.doubtful] = np.nan
            advice = "write 2024-01-31" if self.kind == "date" else "write 1234 or 1.2340"
            fate = f"could be read in two ways ({advice}) and left missing"
            said += cells.remark("doubtful", readings.doubtful, fate)
        if self.kind != "date":
            return found, said
        dates, utc = np.round(1e6 * np.array([found, found - offset])).astype("datetime64[us]")
        zoned = ~np.isnan(offset)
        if zoned.any() and self.zone:
            moments = pd.DatetimeIndex(utc[zoned], tz="UTC")
            dates[zoned] = moments.tz_convert(self.zone).tz_localize(None)
            return dates, said
        return dates, said + cells.remark("local clock", zoned)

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
    return bool(re.fullmatch(MONEY, unit, re.IGNORECASE))


def learn_column(cells: Cells, text: bool = False) -> Column:
    """Decide how a column is read, or raise ValueError if nothing settles a doubtful cell."""
    given = cells.texts[cells.given]
    sample = list(given[:: 1 + len(given) // 200])
    if text or not sample:
        column = Column("text")
    elif period := find_period(str(cells.name), given):
        column = Column("date", period=period)
    else:
        column = Column(_choose_kind(cells, sample))
    if column.kind == "number" and cells.plain is not None:
        return Column("number", "." if "." in "".join(cells.texts) else "")
    if column.kind == "number":
        column.letters = any(read_number(text).scaled for text in sample)
        _learn_unit(column, cells, cells.read("number", column.letters))
    if column.kind != "text":
        readings = cells.read(column.kind, column.letters, column.period)
        if _strays_are_gaps(column, cells, column.fits(cells, readings)):
            return _learn_style(column, cells, readings)
    column, gaps = Column("text", mixed=column.mixed), set(cells.texts[cells.gaps])
    if sample and all(re.fullmatch(r"[A-Z]{2}|EMEA|APAC|LATAM|\+", text) for text in sample):
        column.levels = [text for text in ("NA", "-") if text in gaps]  # as beside EU, or +
    column.gap = gaps.pop() if len(gaps) == 1 else ""
    return column


def _strays_are_gaps(column: Column, cells: Cells, read: Array) -> bool:
    """Say whether the cells that were not read are gaps in a quantity, and not levels as `3+` is.

    A quantity has many values. Words such as `sold` may then be common, but not other things
    with digits, which make the column one of codes or of several units.
    """
    strays = cells.given & ~read
    strays[strays] = [not re.search(FOOTNOTE, text) for text in cells.texts[strays]]
    coded = strays.copy()
    coded[strays] = [bool(re.search(r"\d", text)) for text in cells.texts[strays]]
    good, bad = cells.sizes[read].sum(), cells.sizes[strays].sum()
    few_levels = column.kind == "number" and read.sum() <= min(10, good / 3)
    if few_levels and coded.any() and not column.mixed:  # 1, 2, 3 and 5more, however rare it is
        return False
    if good > bad and bad <= max(1, good / 100):
        return True
    few_codes = coded.sum() <= 3 and good > bad and not column.mixed
    rare = few_codes or cells.sizes[coded].sum() <= good / 9
    return bool(rare and read.sum() > max(10, 3 * strays.sum()))


def _choose_kind(cells: Cells, sample: list[str]) -> str:
    """Say what a sample of the distinct cells looks like."""
    if _are_codes(cells) or _are_sizes(sample):
        return "text"
    units = dict.fromkeys(sample, "")  # of the cells that are numbers
    if cells.plain is None:
        units = {text: number.unit for text in sample if (number := read_number(text)).found}
    if "dr" in units.values():
        return "text"  # a ledger, in which Cr is a credit and not a crore
    # A spreadsheet's 45322 could be a price, so it needs a name: `SaleDate`, not `sales to date`.
    words = {w.lower() for w in re.findall("[A-Z]?[a-z]+|[A-Z]+", str(cells.name))} - {"of", "de"}
    serial = len(words) <= 2 and words & {"date", "datum", "fecha"}
    dated = [text for text in sample if units.get(text) != "" or text[0] == "0" or serial]
    if sum(read_date(text).found for text in dated) > len(sample) / 2:
        return "text" if _false_years(sample) else "date"
    spans = [units.get(t, "") for t in sample if read_duration(t).found and units.get(t) != ""]
    one_unit = len(set(spans)) == 1 and spans[0].isalpha()  # as in 5 min, 20 min
    if len(spans) > len(sample) / 2 and not one_unit:
        return "duration"
    return "number" if len(units) > len(sample) / 3 else "text"


def _are_codes(cells: Cells) -> bool:
    """Say whether digits are codes: they are padded with zeros, or too long to be a float."""
    digits = list(filter(str.isdecimal, cells.texts))
    lengths = set(map(len, digits))
    padded = {text for text in digits if text[0] == "0" and len(text) > 1}
    first_rows = cells.texts[cells.codes[:200]]
    often = sum(text in padded for text in first_rows) > len(first_rows) / 20
    return often or (bool(padded) and len(lengths) == 1) or max(lengths, default=0) > 15


def _are_sizes(sample: list[str]) -> bool:
    """Say whether a capital after digits is no unit, as in 4G and 34D, but not 45K or 60W."""
    letters = {text[-1] for text in sample}
    labels = len(letters) > 1 or len(sample) <= 12
    return labels and not letters <= set("KMBLW") and all(map(SIZE.fullmatch, sample))


def _false_years(dates: list[str]) -> bool:
    """Say whether the last digits are no year, as in `Mar 15`, `24-03-15` and version 1.2.10."""
    if all(re.fullmatch(r"\d\.\d\d?\.[01]?\d", text) for text in dates):
        return True
    # A table spans few years but many days, so the part that varies far more is the day.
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
    (best, votes), (_, against) = proofs(kind, readings).most_common()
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
    sure = np.abs(readings.first[readings.first == readings.second])  # values with one reading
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
        all_round = not re.search(r"\.(?!000)", text)
        if cells.hints.sep == ";" and not shown and (thousands or all_round):
            return ","
        if thousands and shown != [","]:
            return ""
    if len(shown) == 1:
        return shown[0]
    if kind == "number" and cells.hints.sep != ";" and not shown:
        return "."
    (best, votes), (_, against) = proofs(kind, readings).most_common()
    return best if votes > against else ""
