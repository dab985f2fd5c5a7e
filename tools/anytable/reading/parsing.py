"""Read one cell as a number, a date or a duration, but only if all of it is accounted for."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import lru_cache
from math import nan
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

# A GAP is missing in any column, but NO_VALUE only among quantities: `None` can be a category.
GAP = re.compile(r"|[?.–—]|-+|N/?A|n/a|N\.A\.|n\.a\.|Na[NT]|nan|NULL|null|<NA>|\\N|#N/A|#\S+[!?]")
INITIALS = r"[nks][./] ?[a-z](\.[a-z])?\.?|#N/?[A-Z]"  # k.A., n.v.t., s/d, #NV
NO_VALUE = re.compile(rf"{GAP.pattern}|{INITIALS}|none|nil|missing|unknown|\.\.", re.IGNORECASE)

MONEY = r"[A-Z]{0,2}[$¢£¥₠-₿円元]|(?i:usd|euros?|eur)|GBP|CHF|[CA][AU]D|INR|JPY|CNY|[SND][EOK]K|PLN"
MONEY += r"|(?:Rs|[Kk]r|Fr)\.?|Rp|zł|Kč"
UNITS = r"|%|°[cf]?|[mck]?m[23]?|sq(ft|yd|meter|yard)|in|ft|yd|mi|ha|acre|[mk]?g|t|oz|lb|m?l|cc|gal"
UNITS += r"|[hs]|sec|min|day|week|month|year|mph|km/(h|l|kg)|kph|m/s|mpg|kmpl|l/100km|b?hp|ps|k?wh?"
FAMILIAR = re.compile(rf"{UNITS}|mah|nm|rpm|[mg]?hz|[kmgt]b|kcal|{MONEY}", re.IGNORECASE)
SAME_UNIT = {"usd": "$", "eur": "€", "euro": "€", "gbp": "£", "inr": "₹", "rs": "₹", "sqm": "m2"}
SAME_UNIT |= {"mile": "mi", "hr": "h", "hour": "h", "minute": "min", "yr": "year", "ft2": "sqft"}
SAME_UNIT |= {'"': "in", "inch": "in", "inche": "in", "fr": "chf", "qm": "m2", "mq": "m2"}
SCALES = {3: "k thousand tsd tausend duizend mila tusen tys тыс", 4: "万", 5: "lakh lac"}
SCALES |= {6: "million mn mio mln millionen millioner miljoen miljoner milione milioni млн"}
SCALES[6] += " mill millón millone milhão milhõe"
SCALES |= {7: "cr crore", 8: "億 亿", 9: "billion bn md mrd mld milliard milliarden miljard млрд"}
POWERS = {word: power for power, words in SCALES.items() for word in words.split()}
LETTERS = {"K": 3, "L": 5, "m": 6, "M": 6, "CR": 7, "b": 9, "B": 9}  # scale words, or else units

KEYBOARD = str.maketrans("−–—\xa0\u202f\u2009’，．％", "---   ',.%")
DIGITS = r"[1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d+)?|(?:(?<!\w)[.,])?\d[\d.,]*"
NUMBER = re.compile(rf"(\D*?)({DIGITS})(?:[eE]([-+]?\d\d?))?(.*)")
WITH_POINT = re.compile(r"(\d*|[1-9]\d{0,2}(,\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?")
WITH_COMMA = re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?")

MONTHS = """january januar janvier enero gennaio janeiro januari jänner, february februar février
    febrero febbraio fevereiro februari, march märz mrz mars marzo março maart mrt marts, april
    avril abril aprile, may mai mayo maggio maio mei maj, june juni juin junio giugno junho, july
    juli juillet julio luglio julho, august août agosto augustus augusti, september septembre
    septiembre settembre setembro, october oktober octobre octubre ottobre outubro, november
    novembre noviembre novembro, december dezember décembre diciembre dicembre dezembro desember"""
FULL_NAMES = {name: i for i, names in enumerate(MONTHS.split(","), 1) for name in names.split()}
MONTH = {name[:length]: i for name, i in FULL_NAMES.items() for length in range(3, 11)}
DAY, NAME = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?", r"(?P<month>[^\W\d]{3,})\.?"
YEAR, FULL_YEAR = r"(?:de )?(?P<year>\d{4}|\d\d)", r"(?P<year>(?:19|20)\d\d)"
DATE_FORMS = [
    r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?",
    rf"(?P<day>\d\d?)(?P<either>[-/.] ?)(?P<month>\d\d?)(?P=either){YEAR}",
    rf"(?:[^\W\d]+\.?,? )?{DAY}[- /]?(?:de |of )?{NAME},?[- /]?{YEAR}",
    rf"(?:[^\W\d]+,? )?{NAME}[- ]{DAY},?[- /]{YEAR}",
    rf"{FULL_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"{NAME}[- /']+{YEAR}",
    rf"{NAME}{FULL_YEAR}",
    rf"{FULL_YEAR} ?{NAME}",
    rf"{FULL_YEAR}[-/m](?P<month>\d\d|[^\W\d]+)",
    rf"(?P<month>\d\d?)[-/.]{FULL_YEAR}",
]
ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
ZONES |= {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
OFFSET = rf"({'|'.join(ZONES)})? ?(?:([-+]\d\d?):?(\d\d)?)?"
TIME = re.compile(rf"[T ](\d\d?[:h]\d\d[^-+]*?|\d\d?\.\d\d|(?<=T)\d{{6}}){OFFSET}$")
SERIAL = re.compile(r"[1-6]\d{4}(?:[.,]\d+)?")  # a spreadsheet's count of days: 1927 to 2091
CLOCK = re.compile(r"(?:(-?\d+) days?,? \+?)?(\d+):([0-5]\d)(?::([0-5]\d))?(\.\d+)? ?([ap]m|h)?")
SPANS = {86400: "d day tag tage j jour día dia dag dagen dagar dage dager giorno giorni"}
SPANS |= {3600: "h hr hour std stunde stunden heure hora ora ore u uur t tim timmar timer"}
SPANS |= {60: "m mn min minute minuten minuto minuti minuter minutter"}
SPANS |= {1: "s sec second sek sekunden seconde segundo"}
SPANS |= {604800: "week wk woche wochen semaine semana"}
SECONDS = {w + s: size for size, words in SPANS.items() for w in words.split() for s in ("", "s")}
SPAN = re.compile(r"(\d+(?:\.(?!\d{3} ?h)\d+)?) ?(?!ms)([^\W\d]+)\.?,? ?(?:(?:and|und|et|en?|y) )?")


class Reading(NamedTuple):
    """A cell's value in each of two styles, or NaN in a style that it does not fit.

    The styles are a decimal point or comma, the day or the month first, and h:mm or m:ss.
    Durations count hours. Dates count seconds by a clock that is ``offset`` ahead of UTC.
    """

    first: Any = nan
    second: Any = nan
    unit: Any = ""
    offset: Any = nan
    scaled: Any = False  # whether it has a scale word, as 45k has

    @property
    def found(self) -> Any:
        return ~(np.isnan(self.first) & np.isnan(self.second))

    @property
    def doubtful(self) -> Any:
        return (self.first < self.second) | (self.first > self.second)  # NaN is neither.


def as_text(cell: Any) -> str:
    """Write a cell as trimmed text, with whole numbers as a spreadsheet shows them."""
    text = cell if isinstance(cell, str) else str(cell).removesuffix(".0")
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).strip(" \t\r\n\xa0\u200b\ufeff")
    return text.strip()


def read_number(cell: Any, letters: bool = False) -> Reading:
    """Read sign, currency, digits, scale word and unit. With ``letters``, ``B`` is a billion."""
    if not isinstance(cell, str) and isinstance(cell, Number):
        return Reading(float(cell), float(cell))  # type: ignore[arg-type]
    if not (text := as_text(cell)).isascii():
        text = text.translate(KEYBOARD)
    if "-" in text or "=" in text:
        # 21.300,- and 500/- have no cents, and $ - is an accountant's zero.
        text = re.sub(r"(?<=\d[.,])[-=]-?(?!\d)|(?<=^[$£€]) *-$|^-(?= *€$)", "00", text)
        text = re.sub(r"(?<=\d)[:/]-$", "", text)
    match = NUMBER.fullmatch(text)
    if not match or not (affixes := _read_affixes(match[1], match[4], letters)):
        return Reading()
    (sign, power, unit), digits = affixes, match[2].replace(" ", "").replace("'", "")
    point, comma, exponent = nan, nan, f"e{int(match[3] or 0) + power}"
    if WITH_POINT.fullmatch(digits):
        point = sign * float(digits.replace(",", "") + exponent)
    if WITH_COMMA.fullmatch(digits):
        comma = sign * float(digits.replace(".", "").replace(",", ".") + exponent)
    return Reading(point, comma, unit, nan, power > 0)


@lru_cache(maxsize=1000)
def _read_affixes(before: str, after: str, letters: bool) -> tuple[int, int, str] | None:
    """Return the sign, the power of ten and the unit that stand around a number's digits."""
    start = re.fullmatch(rf"([-+(]?) ?({MONEY})? *([-+(]?)", before)
    end = re.fullmatch(r"([-)]?) *([^()]*)(\)?)", unicodedata.normalize("NFKC", after))
    if not start or not end:
        return None
    signs, money, unit, power = start[1] + start[3] + end[1] + end[3], start[2] or "", end[2], 0
    if scale := re.fullmatch(rf"([^\W\d]+?)\.?(?: ?({MONEY})| (.+))?", unit):
        if scale[1] not in LETTERS:
            power = POWERS.get(scale[1].lower()) or POWERS.get(scale[1].lower().rstrip("s"), 0)
        elif money or scale[2] or after in ("K", "M") or (letters and after != " m"):
            power = LETTERS[scale[1]]
        unit = (scale[2] or scale[3] or "") if power else unit
    one_word = rf'(?:{MONEY})?(?:[%"]|(?i:sq\.? )?(?:°|/?[^\W\d_])[\w/.]*)?'
    if signs not in ("", "+", "-", "()") or not re.fullmatch(one_word, unit):
        return None
    unit = re.sub(r"[ .]|(?<=\w\w)s$", "", (money + unit).lower())
    sign = -1 if signs in ("-", "()") else 1
    return sign, power - 2 if unit == "%" else power, SAME_UNIT.get(unit, unit)


def read_date(cell: Any) -> Reading:
    """Read a day or a month, perhaps with a time and its offset from UTC."""
    if SERIAL.fullmatch(text := as_text(cell)):
        moment = round(86400 * (float(text.replace(",", ".")) - 25569))
        return Reading(moment, moment)
    cut = start_of_time(text)
    first, second = _read_day(text[:cut].rstrip(", "))
    seconds, offset = read_time(text[cut:])
    return Reading(first + seconds, second + seconds, "", offset)


def start_of_time(text: str) -> int:
    """Return where the time of day starts in a date, or its length if it has none."""
    return time.start() if (time := TIME.search(text)) else len(text)


def read_time(text: str) -> tuple[float, float]:
    """Return the seconds since midnight, and the offset from UTC or NaN, of a date's end."""
    if not (time := TIME.match(text)):
        return 0, nan
    clock, zone, hours, minutes = time.groups("")
    if ":" not in clock:  # 143000, 14.30 or 14h30
        clock = ":".join(re.findall(r"\d\d?", clock))
    offset = 3600.0 * ZONES[zone] if zone else nan
    if hours:
        offset = 3600 * int(hours) + 60 * int(hours[0] + (minutes or "0"))
    return 3600 * read_duration(clock).first, offset


def full_year(digits: str) -> int:
    """Read a year. Two digits are the latest such year that is at most ten years from now."""
    year = int(digits)
    return year + (date.today().year + 10 - year) // 100 * 100 if len(digits) == 2 else year


@lru_cache(maxsize=10_000)
def _read_day(text: str) -> tuple[float, float]:
    """Return the start of a day, if the day comes first and if the month does."""
    starts, matches = [nan, nan], (re.fullmatch(form, text.lower()) for form in DATE_FORMS)
    if parts := next((match.groupdict() for match in matches if match), None):
        year, day = full_year(parts["year"]), int(parts.get("day", 1))
        month = int(parts["month"]) if parts["month"].isdecimal() else MONTH.get(parts["month"], 0)
        with suppress(ValueError):
            starts[0] = datetime(year, month, day, tzinfo=UTC).timestamp()
        if "either" in parts:
            month, day = day, month
        with suppress(ValueError):
            starts[1] = datetime(year, month, day, tzinfo=UTC).timestamp()
    return starts[0], starts[1]


@lru_cache(maxsize=10_000)
def read_duration(cell: Any) -> Reading:
    """Read ``26:05:00``, ``26h 5m`` or a time of day."""
    text = as_text(cell).lower().replace("\u202f", " ").replace(".m.", "m").replace("uhr", "h")
    text = re.sub(r"(?<=\d),(?=\d\d?(?!\d))", ".", text) if "," in text else text
    if re.fullmatch(r"[-−]\d+(:[\d:.]+| ?h.*)", text):
        first, second = read_duration(text[1:])[:2]
        return Reading(-first, -second)
    if clock := CLOCK.fullmatch(text):
        days, hours, minutes, seconds, part = (float(group or 0) for group in clock.groups()[:5])
        if clock[6] in ("am", "pm"):
            hours = hours % 12 + 12 * (clock[6] == "pm")
        long = 24 * days + hours + minutes / 60 + (seconds + part) / 3600
        short = long if clock[4] or clock[6] else hours / 60 + (minutes + part) / 3600
        return Reading(short if clock[5] else long, short)
    text = re.sub(r"^pt(?=\d)", "", re.sub(r"(\d ?h ?\d\d)$", r"\1m", text))  # PT2H5M, 2h05
    if not text or SPAN.sub("", text):
        return Reading()
    total = sum(float(n) * SECONDS.get(w, nan) for n, w in SPAN.findall(text))
    return Reading(total / 3600, total / 3600)


@lru_cache(maxsize=10_000)
def is_value(cell: Any) -> bool:
    """Say whether a cell looks like a number, a date or a duration, rather than a word."""
    readings = (read(cell) for read in (read_number, read_date, read_duration))
    return any(reading.found and FAMILIAR.fullmatch(reading.unit) for reading in readings)


def cell_kind(cell: Any) -> str:
    """Say whether a cell is a "gap", a "word", a "year", a "date" or another "value"."""
    if plain := re.fullmatch(r"((?:19|20)\d\d)|-?\d+(?:\.\d+)?", as_text(cell)):
        return "year" if plain[1] else "value"
    if not is_value(cell):
        return "gap" if NO_VALUE.fullmatch(as_text(cell)) else "word"
    return "value" if read_number(cell).found else "date"
