"""Turn cells as people type them into numbers, dates, text and missing values."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.method.notes import count

# MISSING holds in any column. NO_VALUE holds only among numbers or dates: `None` can be a category.
MARKERS = r"? - -- --- – — . NA N/A n/a N.A. n.a. NaN nan NaT NULL null <NA> \N"
SHEET_ERRORS = "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL!"
MISSING = {"", *MARKERS.split(), *SHEET_ERRORS.split()}
NO_VALUE = {word.lower() for word in MISSING} | {"none", "nil", "missing", "unknown", ".."}
UNIT = re.compile(
    r'[%"]|°[cf]?|[mck]?m[23]?|(?:sq)?(?:m|ft|yd)|ft2|in|inch(?:es)?|mi|ha|[mk]?g|t|oz|m?l|cc|gal'
    r"|h|mph|km/h|kph|m/s|mpg|kmpl|km/l|km/kg|l/100km|b?hp|ps|k?wh?|mah|nm|rpm|[mg]?hz|[kmgt]b|kcal"
    r"|(km|kg|lb|mile|acre|sec|min|minute|hr|hour|day|week|month|yr|year|lakh|crore)s?"
)
SCALES = {"k": 1e3, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9}
MONEY_SCALES = SCALES | {"m": 1e6, "b": 1e9, "bn": 1e9}
MONEY = r"[A-Z]{0,2}[$¢£¥₠-₿]|USD|EUR|GBP|CHF|CAD|AUD|INR|JPY|CNY|SEK|PLN|Rs\.?|Rp|kr\.?|zł|Kč"
NUMBER = re.compile(
    rf"(?P<sign>[-+(]?) ?(?P<money>{MONEY})? *(?P<inner>[-+(]?)"
    r"(?P<digits>[1-9]\d{0,2}(?:[ '’]\d{3})+(?:[.,]\d+)?|[.,]?\d[\d.,]*)(?P<power>[eE][-+]?\d+)?"
    rf"(?P<after>[-)]?)(?P<unit> *(?:{MONEY}|[%\"]|(?:sq\.? )?(?:°|[^\W\d_])[\w/.]*))?(?P<end>\)?)"
)
ACCOUNTING_ZERO = re.compile(r"[$£€] *-|- *€")
TIME = r"(?:(?:T|,? )\d\d?:\d\d.*)?"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d\d?(?:st|nd|rd|th)?"
YEAR_LAST = re.compile(rf"(?!\d\.\d\d?\.\d\d$)(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d)({TIME})")
DATE = re.compile(
    rf"{YEAR_LAST.pattern}|\d{{4}}[-/.]\d\d?[-/.]\d\d?{TIME}|\d{{8}}T\d{{4}}.*|(?:19|20)\d\d-[01]\d"
    rf"|(?:[a-z]+,? )?(?:{DAY}[- /]{MONTH}|{MONTH} {DAY}),?[- /]\d\d(?:\d\d)?{TIME}"
    rf"|{MONTH}[- ]\d{{4}}",
    re.IGNORECASE,
)
SERIAL = re.compile(r"[1-6]\d{4}(?:[.,]\d+)?")  # a spreadsheet's count of days: 1927 to 2091
SHAPE = str.maketrans("23456789", "11111111")

NUMERIC = (int, float, Decimal, np.integer, np.floating)

Clues = Callable[[], set[str]]


class Amount(NamedTuple):
    """A cell's value if the decimal mark is a point, its value if it is a comma, and its unit."""

    point: float = np.nan
    comma: float = np.nan
    unit: str = ""
    familiar: bool = True

    @property
    def read(self) -> bool:
        """Whether the cell has a value under either mark."""
        return math.isfinite(self.point) or math.isfinite(self.comma)


def tidy_column(
    column: pd.Series,
    *,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    clues: Clues = lambda: {"."},
) -> tuple[pd.Series, list[str]]:
    """Convert a column to numbers, dates or trimmed text, whichever its cells hold.

    Args:
        column: Any column. One that is neither text nor ``object`` is returned as it is.
        decimal: ``"."`` or ``","``, for numbers such as ``1,234`` that the column leaves open.
        dayfirst: Whether ``01/02/2024`` is in February, if the column leaves that open.
        clues: Returns the `habits` of the rest of the file. It is the last thing consulted.

    Returns:
        The column, and remarks on what was converted or could not be read.

    Raises:
        ValueError: If a value can be read in two ways and nothing says which is meant.
    """
    if column.dtype != object and not isinstance(column.dtype, pd.StringDtype):
        return column, []
    codes, cells = _distinct(column)
    name, values = column.name, plain_numbers(column.name, cells)
    remarks: list[str] = []
    if values is None:
        sizes = np.bincount(codes, minlength=len(cells))
        values, remarks = _convert(cells, sizes, name, decimal, dayfirst, clues)
    typed = pd.array(values, dtype="str") if values.dtype == object else whole_if_possible(values)
    return pd.Series(typed.take(codes), column.index, name=name), [
        f"{name!r}: {r}" for r in remarks
    ]


def to_numbers(column: pd.Series) -> pd.Series:
    """Read every cell as a float, or as missing if it is no number. ``51,000`` is 51000."""
    if pd.api.types.is_numeric_dtype(column):
        return column.astype("float64")
    codes, cells = _distinct(column.map(lambda c: int(c) if isinstance(c, bool) else c))
    values = _numbers(cells, [_amount(cell) for cell in cells], column.name, ".", set)
    return pd.Series(values[codes], column.index, name=column.name)


def to_dates(column: pd.Series, *, dayfirst: bool | None = None) -> pd.Series:
    """Read every cell as a date, or as missing if it is no date.

    Raises:
        ValueError: If a date such as ``01/02/2024`` can be read in two ways.
    """
    if pd.api.types.is_datetime64_any_dtype(column):
        return column
    codes, cells = _distinct(column)
    values = _dates(cells, column.name, dayfirst, set)
    return pd.Series(values[codes], column.index, name=column.name)


def as_text(cell: Any) -> str:
    """Write a cell as trimmed text, with whole numbers as a spreadsheet shows them."""
    text = str(cell).removesuffix(".0") if isinstance(cell, NUMERIC) else str(cell)
    return unicodedata.normalize("NFC", text).strip(" \t\r\n\xa0\u200b\ufeff").strip()


def is_value(cell: Any) -> bool:
    """Say whether a cell looks like a number or a date, rather than a word."""
    if str(cell).removeprefix("-").replace(".", "", 1).isdecimal():
        return True
    amount = _amount(cell)
    return amount.familiar and amount.read or bool(DATE.fullmatch(str(cell)))


def habits(cells: Iterable[Any]) -> set[str]:
    """Find which of ``"."``, ``","``, ``"day"`` and ``"month"`` (first) some cell proves."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    return _marks(a for a in map(_amount, texts) if a.familiar) | _orders(texts)


def plain_numbers(name: Any, cells: list[Any]) -> np.ndarray | None:
    """Convert at speed if there is nothing to explain: no unit, marker, code or doubt."""
    text = "\n" + "\n".join(map(str, cells)) + "\n"
    if text.strip("\n.-+eE0123456789") or re.search(r"\n(?:0\d|\d{16,}\n)", text):
        return None
    with suppress(ValueError, OverflowError):
        values = np.array([np.nan if cell == "" else cell for cell in cells], dtype=float)
        if not (np.isinf(values).any() or _ambiguous_point(cells) or _numbered_dates(name, cells)):
            return values
    return None


def whole_if_possible(values: np.ndarray) -> np.ndarray:
    """Turn floats into integers if every one is whole."""
    exact = values.dtype == float and (np.abs(values) < 2**53).all()
    return values.astype("int64") if exact and (values == values.round()).all() else values


def _distinct(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """Return the distinct cells (text or numbers) and each row's position among them."""
    cells = column.to_numpy(dtype=object)
    if pd.api.types.infer_dtype(cells, skipna=False) != "string":
        cells = np.where(pd.isna(cells), "", cells)
        cells[:] = [c if isinstance(c, NUMERIC) and type(c) is not bool else str(c) for c in cells]
    codes, distinct = pd.factorize(cells)
    return codes, distinct.tolist()


def _ambiguous_point(cells: list[Any]) -> bool:
    """Say whether every point in these plain numbers could be a thousands separator."""
    dotted = (cell for cell in cells if isinstance(cell, str) and "." in cell)
    first = next(dotted, "")
    pattern = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
    return bool(pattern.fullmatch(first)) and all(map(pattern.fullmatch, dotted))


def _numbered_dates(name: Any, cells: Iterable[Any]) -> bool:
    """Say whether a column named like a date holds only numbers such as 20141013, or 41925."""
    if not re.search(r"(?i)dat[eu]|day|fecha", str(name)):
        return False
    # Five digits could be a price, so they need a plainer name: `SaleDate`, not `sales to date`.
    words = {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", str(name))} - {"of", "de"}
    serial = len(words) <= 2 and bool(words & {"date", "datum", "fecha"})
    return all(
        re.fullmatch(r"((19|20)\d\d(0[1-9]|1[012])[0-3]\d)?", text)
        or (serial and SERIAL.fullmatch(text))
        for text in map(as_text, cells)
    )


def _convert(
    cells: list[Any],
    sizes: np.ndarray,
    name: Any,
    decimal: str | None,
    dayfirst: bool | None,
    clues: Clues,
) -> tuple[np.ndarray, list[str]]:
    """Decide what the distinct cells are. ``sizes`` says how many rows hold each."""
    texts = np.array([as_text(cell) for cell in cells], dtype=object)
    given = np.array([text.lower() not in NO_VALUE for text in texts], dtype=bool)
    sample = texts[given][:: 1 + given.sum() // 200]
    dated = (
        _numbered_dates(name, sample)
        or sum(bool(DATE.fullmatch(t)) for t in sample) > sample.size / 2
    )
    values, remarks = None, []
    if sample.size and dated:
        values, kind = _dates(texts, name, dayfirst, clues), "dates"
        odd = (i for i in np.flatnonzero(~pd.isna(values)) if texts[i][4:5] != "-")
        remarks = [f"read as dates, {texts[i]!r} as {str(values[i])[:10]}." for i in [*odd][:1]]
    elif sum(_amount(t).read for t in sample) > sample.size / 3 and not any(
        re.fullmatch(r"0\d+|\d{16,}", cell.strip()) for cell in cells if isinstance(cell, str)
    ):
        amounts, remarks = _one_unit([_amount(cell) for cell in cells], sizes)
        kind = "numbers"
        if _enough(np.array([amount.read for amount in amounts]), given, sizes):
            values = _numbers(cells, amounts, name, decimal, clues)
            odd = (i for i in np.flatnonzero(~np.isnan(values)) if _dressed(texts[i], values[i]))
            if (i := next(odd, None)) is not None:
                remarks.insert(0, f"read as numbers, {texts[i]!r} as {values[i]:.15g}.")
    if values is not None and _enough(~pd.isna(values), given, sizes):
        unread = given & pd.isna(values)
        remarks += _tally(texts, sizes, unread, f"could not be read as {kind} and left missing")
        return values, remarks + _tally(texts, sizes, ~given & (texts != ""), "taken as missing")
    absent = np.array([text in MISSING for text in texts], dtype=bool)
    if sample.size and all(re.fullmatch(r"[A-Z]{2}|\+", text) for text in sample):
        absent &= (texts != "NA") & (texts != "-")  # NA beside EU, or - beside +, is a category
    remarks = [r for r in remarks if values is None] + _tally(
        texts, sizes, absent & (texts != ""), "taken as missing"
    )
    return np.where(absent, np.nan, texts) if not absent.all() else absent * np.nan, remarks


def _enough(read: np.ndarray, given: np.ndarray, sizes: np.ndarray) -> bool:
    """Say whether the unread cells are strays, rather than levels as in ``1, 2, 3+``."""
    good, bad = sizes[read].sum(), sizes[given & ~read].sum()
    varied = read.sum() > 10 and (bad <= good / 9 or (given & ~read).sum() <= 3)
    return bool(good > bad and (bad <= max(1, good / 100) or varied))


def _tally(texts: np.ndarray, sizes: np.ndarray, which: np.ndarray, fate: str) -> list[str]:
    """Say how many cells met a fate, with an example."""
    total = int(sizes[which].sum())
    return [f"{count(total, 'cell')} {fate}, such as {texts[which][0][:40]!r}."] if total else []


def _dressed(text: str, value: float) -> bool:
    """Say whether reading this number took more than Python's ``float``."""
    with suppress(ValueError):
        return float(text) != value
    return True


def _plain(text: str) -> str:
    """Replace typographic digits, spaces and minus signs with the keyboard's."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip()


@cache
def _valid(shape: str, decimal: str) -> bool:
    """Say whether digits are grouped as they are in a country that uses this decimal mark."""
    from babel.numbers import parse_decimal

    whole, _, fraction = shape.partition(decimal)
    for locale in ["en_US", "en_IN"] if decimal == "." else ["de_DE"]:
        with suppress(ValueError, ArithmeticError):
            parse_decimal(whole or "0", locale, strict=True)
            return fraction.isdigit() or not fraction
    return False


def _amount(cell: Any) -> Amount:
    """Take one cell apart into sign, currency, digits and unit."""
    if isinstance(cell, NUMERIC):
        return Amount(float(cell), float(cell)) if np.isfinite(float(cell)) else Amount()
    text = _plain(str(cell))
    match = NUMBER.fullmatch(text.replace("-", "0") if ACCOUNTING_ZERO.fullmatch(text) else text)
    if not match:
        return Amount()
    sign, money, inner, digits, power, after, suffix, end = match.groups("")
    signs = sign + inner + after + end
    if signs not in ("", "+", "-", "()"):
        return Amount()
    unit = re.sub(r"[ .]", "", suffix.lower())
    if known := UNIT.fullmatch(unit):
        unit = known[1] or unit  # miles and mile are one unit
    scale = 1.0
    if unit in (MONEY_SCALES if money else SCALES) and (money or suffix.strip() != "K"):
        scale, unit = MONEY_SCALES[unit], ""
    familiar = not unit or bool(known or re.fullmatch(MONEY, suffix.strip()))
    scale *= -1 if signs in ("-", "()") else 1
    digits = re.sub("[ '’]", "", digits)
    shape = digits.translate(SHAPE)
    shape = shape[0] + shape[1:].replace("0", "1")
    point, comma = (
        float(digits.replace(group, "").replace(mark, ".") + power) * scale if _valid(shape, mark)
        else np.nan
        for mark, group in (".,", ",.")
    )  # fmt: skip
    per = 100 if unit == "%" else 1
    amount = Amount(point / per, comma / per, money.lower().rstrip(".") + unit, familiar)
    return amount if amount.read and (familiar or suffix[0] == " ") else Amount()


def _one_unit(amounts: list[Amount], sizes: np.ndarray) -> tuple[list[Amount], list[str]]:
    """Blank the amounts that are descriptions (``1 Series``) or not in the column's unit."""
    units: Counter[str] = Counter()
    for amount, size in zip(amounts, sizes, strict=True):
        units[amount.unit] += size * amount.read
    bare = units.pop("", 0)
    strange = {amount.unit for amount in amounts if not amount.familiar}
    if len(units) > 1 or sum(not amount.familiar for amount in amounts) <= 12:
        amounts = [amount if amount.familiar else Amount() for amount in amounts]
        units = Counter({unit: size for unit, size in units.items() if unit not in strange})
    if "%" in units and bare:
        units[""], bare = bare, 0
    if len(units) < 2:
        return amounts, []
    (usual, most), *_ = ranked = units.most_common(4)
    mixed = "mixes units: " + ", ".join(f"{u or 'none'} in {count(n, 'cell')}" for u, n in ranked)
    if bare > most:
        return amounts, [f"{mixed}. The numbers are as written: convert them to one unit."]
    if most >= 0.9 * units.total():
        kept = [a if a.unit == usual or a.unit not in units else Amount() for a in amounts]
        return kept, [f"{mixed}. Only the first was read."]
    return [Amount()] * len(amounts), [f"{mixed}. It stays text until it is all in one unit."]


def _marks(amounts: Iterable[Amount]) -> set[str]:
    """Return the decimal marks that some amount cannot do without."""
    failed = {(math.isnan(a.point), math.isnan(a.comma)) for a in amounts}
    return {"," if point else "." for point, comma in failed if point != comma}


def _numbers(
    cells: list[Any], amounts: list[Amount], name: Any, decimal: str | None, clues: Clues
) -> np.ndarray:
    """Pick each amount's value, by the decimal mark that the column uses."""
    point, comma = np.array([a[:2] for a in amounts], dtype=float).reshape(-1, 2).T
    if (doubtful := np.flatnonzero(np.abs(point - comma) > 0)).size:
        i = doubtful[0]
        marks = _marks(amounts)
        if len(marks) != 1 and decimal:
            marks = {decimal}
        elif not marks and re.search("[$£]", amounts[i].unit) and "," in cells[i]:
            marks = {"."}
        elif not marks:
            marks = clues() & {".", ","}
            if "." in cells[i] and amounts[i].unit in ("€", "eur", "km", "rp", "r$"):
                marks.add(",")  # 12.500 € is seldom twelve and a half
        if len(marks) != 1:
            raise ValueError(
                f"In column {name!r}, {cells[i]!r} could be {point[i]:.15g} or {comma[i]:.15g}. "
                'Pass decimal="." to read_table for the first, or decimal="," for the second.'
            )
        if marks == {","}:
            point, comma = comma, point
    return np.asarray(np.where(np.isnan(point), comma, point))


def _orders(texts: Iterable[str]) -> set[str]:
    """Return the orders, ``"day"`` or ``"month"`` first, that some date cannot do without."""
    pairs = {(int(m[1]), int(m[3])) for m in map(YEAR_LAST.fullmatch, texts) if m}
    return {"day" if a > b else "month" for a, b in pairs if min(a, b) <= 12 < max(a, b) <= 31}


def _dates(cells: Iterable[Any], name: Any, dayfirst: bool | None, clues: Clues) -> np.ndarray:
    """Parse dates, with one order of day and month for the whole column."""
    texts = [_plain(as_text(cell)) for cell in cells]
    orders = _orders(texts)
    if len(orders) != 1 and dayfirst is not None:
        orders = {"day" if dayfirst else "month"}
    for i, text in enumerate(texts):
        if match := YEAR_LAST.fullmatch(text):
            first, mark, second, year, time = match.groups()
            a, b = int(first), int(second)
            if a != b and max(a, b) <= 12:
                orders = orders or ({"day"} if mark == "." else clues() & {"day", "month"})
                if len(orders) != 1:
                    raise ValueError(
                        f"In column {name!r}, {text!r} could have the day or the month first. Pass "
                        "dayfirst=True or dayfirst=False to read_table, or write year-month-day."
                    )
            day, month = (a, b) if a > 12 or (b <= 12 and "day" in orders) else (b, a)
            century = "" if len(year) == 4 else "19" if year >= "69" else "20"
            texts[i] = f"{century}{year}-{month:02}-{day:02}{time}" if month <= 12 else ""
        elif SERIAL.fullmatch(text):
            days = pd.Timedelta(days=float(text.replace(",", "."))).round("s")
            texts[i] = str(pd.Timestamp("1899-12-30") + days)
        elif not (DATE.fullmatch(text) or re.fullmatch(r"\d{8}", text)):
            texts[i] = ""
    dates = pd.to_datetime(texts, format="mixed", errors="coerce", utc=True)
    return dates.tz_localize(None).as_unit("us").to_numpy()
