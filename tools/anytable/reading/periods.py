"""Read periods such as 2024Q1, 2019/20 and 202401, and tell them from codes that look alike."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from anytable.reading.parsing import as_text, full_year
from helpers.method.inputs import Array

PER_YEAR = {"half": 2, "quarter": 4, "month": 12, "week": 52}
# What marks each period in a cell, as the Q does in 2024Q1, or names it in a header.
WORDS = {
    "year": "fy ay sy fiscal year season saison seizoen temporada stagione jahr année año anno",
    "half": "h s hj half semester semestre halbjahr",
    "quarter": "q t k kv qtr quarter quartal trimestre kwartaal kvartal 季度",
    "month": "m p month ym yyyymm yearmonth yearmo monat mois mes mês mese maand månad 月 年月",
    "week": "w s v wk kw cw week yyyyww yearweek woche semaine semana settimana uke uge vecka",
    "day": "date day datum fecha data dato tag jour yyyymmdd",
}
ANY_PERIOD = {"period", "periode", "période", "periodo", "date", "datum", "fecha"}
FILLERS = {"fy", "of", "de", "st", "nd", "rd", "th", "er", "e", "年", "第"}
YEAR = re.compile(r"(19|20)\d\d")


def start_of(text: str, period: str) -> datetime | None:
    """Return when a period starts. A year such as 2019/20 counts from January of its first."""
    numbers, words = re.findall(r"\d+", text), _words(text) - FILLERS
    if not numbers or not text[0].isalnum() or not words <= set(WORDS[period].split()):
        return None
    with suppress(ValueError):
        if period == "day" and re.fullmatch(rf"{YEAR.pattern}(\d\d){{2,5}}", text):
            return datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}")
        if period == "year" and (len(numbers) > 1 or "fy" in text.lower()):
            return datetime(_first_year(numbers), 1, 1)
        if period == "week" and words and len(numbers) == 3:  # 2024-W05-3
            return datetime.fromisocalendar(*map(int, numbers))
        if period in PER_YEAR:
            year, number = _year_and_number(text, numbers, period, marked=bool(words))
            if period == "week":  # Some calendars have a week 0 or 53 where ISO's has none.
                monday = datetime.fromisocalendar(year, 1, 1) + timedelta(weeks=number - 1)
                return monday if number <= 53 else None
            return datetime(year, 1 + (number - 1) * 12 // PER_YEAR[period], 1)
    return None


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.lower()))


def _first_year(numbers: list[str]) -> int:
    """Return the first of one year or two in a row, or raise ValueError."""
    first, *rest = numbers
    if len(first) != 2 and not YEAR.fullmatch(first):
        raise ValueError
    following = str(full_year(first) + 1)
    if rest not in ([], [following], [following[2:]]):
        raise ValueError
    return full_year(first)


def _year_and_number(text: str, numbers: list[str], period: str, marked: bool) -> tuple[int, int]:
    """Return 2024 and 1 for 2024Q1, Q1-24 or 20241, or raise ValueError."""
    digits = len(str(PER_YEAR[period]))
    if re.fullmatch(r"\d{4}\.\d\d?", text):  # As a number, 2024.10 has lost its last digit.
        numbers = [text[:4], text[5:].ljust(digits, "0")]
    elif text.isdecimal() and len(text) == 4 + digits:
        numbers = [text[:4], text[4:]]
    number, year = sorted(numbers, key=len)
    short = len(year) == 2 and re.search("q|fy|[kc]w", text.lower())
    if not (YEAR.fullmatch(year) or short) or len(number) > (2 if marked else digits):
        raise ValueError
    return full_year(year), int(number)


def find_period(name: str, texts: Array) -> str:
    """Return the period that a column's distinct cells count in, or "" if they may be codes."""
    header = {word for word in _words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)) if len(word) > 1}
    named = [period for period in WORDS if header & set(WORDS[period].split())]
    for period in dict.fromkeys([*reversed(named), *WORDS]):
        if not any(start_of(text, period) for text in texts[:10]):
            continue
        starts = {text: start for text in texts if (start := start_of(text, period))}
        # Words, 0 and 999999 are gaps, but any other cell that does not fit points to codes.
        if len(starts) < 0.99 * sum(bool(re.search("[1-8]", text)) for text in texts):
            continue
        # A letter alone is no proof: M3 2019 and V8 2020 are cars. 36/37 is a shoe's size.
        spelled_out = all(re.search(r"(?i)[qw月]|[^\W\d]{2}", text) for text in starts)
        in_header = period in named or (header & ANY_PERIOD and period in ("month", "day"))
        full_years = period == "year" and all(map(YEAR.match, starts))
        if spelled_out or in_header or full_years or _follows_calendar(starts, period):
            return period
    return ""


def find_period_of_numbers(name: str, numbers: Array) -> str:
    """Do the same for a column that is stored as numbers."""
    sample = [as_text(n) for n in numbers[:: 1 + len(numbers) // 40].tolist() if np.isfinite(n)]
    if sum(len(text) > 4 and bool(YEAR.match(text)) for text in sample) <= len(sample) / 2:
        return ""
    distinct = np.unique(numbers[np.isfinite(numbers)]).tolist()
    return find_period(str(name), np.array(list(map(as_text, distinct)), dtype=object))


def _follows_calendar(starts: dict[str, datetime], period: str) -> bool:
    """Say whether periods step evenly into a new year, or run to the end of a year, month or day.

    Codes stop short and jump, as 200105 and 200201 do, or are scattered, as postcodes are.
    """
    times, marked = pd.DatetimeIndex(sorted(set(starts.values()))), all(map(_words, starts))
    if len(times) < (4 if marked else 6):
        return False
    steps = (times[1:] - times[:-1]).days
    new_year = (times[0] + timedelta(3)).year < times[-1].year  # Week 1 may start in December.
    if new_year and steps.max() <= 2.2 * steps.min() < 500:  # at most one in a row is left out
        return True
    if period == "week":
        return new_year and times.isocalendar().week.nunique() >= 48
    if period == "day" and (times.day.max() >= 28 or times.hour.max() >= 22):
        return True
    return times.month.nunique() == (PER_YEAR.get(period) if marked else 12)
