"""Find the rows, such as totals and means, whose numbers describe the other rows.

A row of data can equal a sum or a mean by chance or by design. So arithmetic needs support: a
label, a gap where all other rows have a value, or so many terms that nothing else explains it.
"""

import re
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from anytable.reading.cells import Cells, Hints
from anytable.reading.parsing import cell_kind
from helpers.method.inputs import Array

TOTAL = r"tota(l[est]?|les|al|ux)|summ[ae]|gesamt|ergebnis|итого|合[计計]|\b(suma?|somm?[ae]|i alt)"
GRAND_TOTAL = rf"(grand )?\w*({TOTAL})\W*"
MEAN = r"average|avg|mean|mittel\w*|\w*s(ch)?nitt|moyenne|(pro)?m[eé]di[ao]|gemiddeld\w*|medel|ø"
COUNT = r"count|n|rows|anzahl|nombre|a?antall?|recuento|conteggio|contagem"
STEMS = ["tota", "sum", "som", "gesamt", "ergebnis", "итого", "合", "i alt"]  # a quick first test
MANY_TERMS = 10
STATISTICS: dict[str, Any] = {
    rf"\w*({TOTAL})|all\w?|tous|todos|tutti|overall": np.nansum,
    MEAN: np.nanmean,
    COUNT: lambda numbers, axis: np.isfinite(numbers).sum(axis),
    r"m[eé]dia+n\w?": np.nanmedian,
    r"m[aá]x\w*|massimo|highest|(höch|hoog|hög)st\w*": np.nanmax,
    r"m[ií]n(im\w+)?|lowest|(tief|niedrig|laag|läg)st\w*": np.nanmin,
    r"st\w*\.? ?d\w*|sd": partial(np.nanstd, ddof=1),
}


class Table:
    """A table's cells, and whether a row's numbers are a statistic of other rows."""

    def __init__(self, body: pd.DataFrame, typed: Array) -> None:
        self.body, self.typed = body, typed

    @cached_property
    def numbers(self) -> Array:
        return self.read(self.body)

    def read(self, rows: pd.DataFrame) -> Array:
        """Return cells as numbers, by decimal mark, row and column."""
        numbers = np.full((2, *rows.shape), np.nan)
        for j in np.flatnonzero(self.typed):
            if rows[j].dtype != object:
                numbers[:, :, j] = rows[j]
                continue
            cells = Cells("", rows[j], Hints())
            both = np.array(cells.read("number")[:2])
            numbers[:, :, j] = np.where(np.isnan(both), both[::-1], both)[:, cells.codes]
        return np.where(np.isinf(numbers), np.nan, numbers)

    def terms(self, i: int, others: Array, statistic: Any) -> int:
        """Count the non-zero numbers that row ``i`` is the statistic of, but for rounding.

        It is 0 unless most of the row's numbers agree, and 1 for a multiple, such as a box of 12.
        """
        for numbers in self.numbers:
            distances = abs(numbers[others] - numbers[i])
            telling = (np.isfinite(distances).sum(axis=0) > 1) & (distances > 0).any(axis=0)
            if telling.any():
                own, rest = numbers[i, telling], numbers[others][:, telling]
                step = np.array([0.1 ** len(f"{n:.12g}".partition(".")[2]) for n in own])
                agree = abs(statistic(rest, axis=0) - own) <= 0.51 * step
                if agree.mean() > 0.5:
                    varied = np.nanmin(rest, axis=0) < np.nanmax(rest, axis=0)
                    return max(1, int((abs(rest[:, agree & varied]) > 0).sum()))
        return 0


def find_summaries(
    body: pd.DataFrame, rows: Array, typed: Array, labelled_only: bool
) -> tuple[set[int], set[int]]:
    """Among ``rows``, return those that are surely summaries, and those that only may be."""
    table, labelled, found = Table(body, typed), _labelled_totals(body, rows, typed), set[int]()
    # A total sums the rows before it or after it: as far as the next total, or all of them.
    edges = [-1, *sorted(labelled), len(body)]
    for last, i, following in zip(edges, edges[1:], edges[2:], strict=False):
        others = rows[~np.isin(rows, [*found, *(row for row in edges if row > i)])]
        spans = [(last, i), (-1, i), (i, following), (i, len(body))]
        if any(table.terms(i, others[(a < others) & (others < b)], np.nansum) for a, b in spans):
            found.add(i)
    foot, doubtful = _foot(table, rows, found, labelled_only)
    return found | foot, (labelled | doubtful) - found - foot


def _labelled_totals(body: pd.DataFrame, rows: Array, typed: Array) -> set[int]:
    labelled, label = set[int](), re.compile(rf"({TOTAL})\b")
    for j in body.columns[:3]:
        if body[j].dtype == object and (j == 0 or not typed[j]):
            joined = "\n".join(map(str, body[j].tolist())).lower()
            if any(stem in joined for stem in STEMS):
                named = [text for text in body[j].unique() if label.search(str(text).lower())]
                labelled.update(rows[body[j].isin(named).to_numpy()[rows]][-500:].tolist())
    return labelled


def _foot(
    table: Table, rows: Array, totals: set[int], labelled_only: bool
) -> tuple[set[int], set[int]]:
    """Return the unbroken run of summaries that ends the table, and rows that may be summaries."""
    foot, doubtful = set[int](), set[int]()
    tail = table.body.iloc[rows[-40:]]
    cells, sizes = tail.to_numpy(object, na_value=""), abs(table.read(tail)).max(axis=0)
    for i in tail.index[1:][-10:].tolist():
        if i < max(totals, default=0):  # A total has counted it as data.
            continue
        above = rows[(rows < i) & ~np.isin(rows, [*totals, *foot])]
        near = tail.index.isin([*above[-40:], i])
        label, gap, growth = _contrast(cells[near], sizes[near])
        named = [f for name, f in STATISTICS.items() if re.search(rf"\b({name})\b", label)]
        terms = max((table.terms(i, above, statistic) for statistic in named), default=0)
        # A sum may have any label. It is larger than its terms, which rules most rows out quickly.
        large = (label or gap) and growth > 1 + len(above) // 1000
        summed = table.terms(i, above, np.nansum) if large else 0

        if i in totals:  # A grand total starts the foot, but a subtotal does not.
            sure = summed > 0
        elif foot:
            sure = terms > 0 or summed > 0 or (gap and label != "")
        elif np.nanmax in named or np.nanmin in named:  # Alone, Max or Min may be a person.
            sure = gap and terms >= (MANY_TERMS if i == rows[-1] else 1)
        elif gap:  # A plain `Total` counts even if it is out of date.
            sure = terms > 0 or (growth > 2 and bool(re.fullmatch(GRAND_TOTAL, label)))
        else:  # `Average` may be a grade, but hardly one that is the mean of many rows.
            telling = np.nansum in named or (np.nanmean in named and not labelled_only)
            sure = telling and terms >= MANY_TERMS
        if not labelled_only and summed >= (MANY_TERMS / 2 if gap else MANY_TERMS):
            sure = True

        foot = foot | {i} if sure else set()
        if sure or (i == rows[-1] and (terms or summed)):
            doubtful.add(i)
    return foot, doubtful


def _contrast(cells: Array, sizes: Array) -> tuple[str, bool, float]:
    """Return the last row's new words, whether it has a new gap, and how far it outgrows others."""
    words = [str(c) for c in cells[-1] if cell_kind(c) == "word" and c not in cells[:-1]]
    gap = ((cells[-1] == "") & (cells[:-1] != "").all(axis=0)).any()
    largest = np.fmax.reduce(sizes[:-1], initial=1e-100)
    return " ".join(words).lower(), bool(gap), np.fmax.reduce(sizes[-1] / largest, initial=0)
