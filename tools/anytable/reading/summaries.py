"""Find the rows, such as totals and means, whose numbers describe the other rows."""

import re
from collections.abc import Collection
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from anytable.reading.columns import Cells, Hints
from anytable.reading.parsing import read_number, shape
from helpers.method.inputs import Array

TOTAL = r"tota(l[est]?|les|al|ux)|summ[ae]|gesamt|ergebnis|итого|合[计計]|\b(suma?|somm?[ae]|i alt)"
MEAN = r"average|avg|mean|mittel\w*|\w*s(ch)?nitt|moyenne|(pro)?m[eé]di[ao]|gemiddeld\w*|medel|ø"
COUNT = r"count|n|anzahl|nombre|a?antall?|recuento|conteggio|contagem"
STATISTICS: dict[str, Any] = {
    rf"\w*({TOTAL})|all\w?|tous|todos|tutti|overall": np.nansum,
    MEAN: np.nanmean,
    COUNT: lambda numbers, axis: np.isfinite(numbers).sum(axis),
    r"m[eé]dia+n\w?": np.nanmedian,
    r"m[aá]x\w*|massimo|highest|(höch|hoog|hög)st\w*": np.nanmax,
    r"m[ií]n(im\w+)?|lowest|(tief|niedrig|laag|läg)st\w*": np.nanmin,
    r"st\w*\.? ?d\w*|sd": partial(np.nanstd, ddof=1),
}


class Summaries:
    """Among ``rows``, those ``labelled`` as totals and those ``found`` to be summaries."""

    def __init__(self, body: pd.DataFrame, rows: Array, typed: Array) -> None:
        self.body, self.typed, self.labelled, self.found = body, typed, set[int](), set[int]()
        label = re.compile(rf"({TOTAL})\b")
        for j in body.columns[:3]:
            if body[j].dtype == object and (j == 0 or not typed[j]):
                named = [text for text in body[j].unique() if label.search(str(text).lower())]
                self.labelled.update(rows[body[j].isin(named).to_numpy()[rows]][-500:])
        # A total sums the rows before it or after it: as far as the next total, or all of them.
        edges = [-1, *sorted(self.labelled), len(body)]
        for last, i, following in zip(edges, edges[1:], edges[2:], strict=False):
            others = rows[~np.isin(rows, [*self.found, *(row for row in edges if row > i)])]
            spans = [(last, i), (-1, i), (i, following), (i, len(body))]
            parts = (others[(start < others) & (others < end)] for start, end in spans)
            if any(self.chance(i, part, [np.nansum]) < np.inf for part in parts):
                self.found.add(i)
        self.found.update(self.foot(rows))

    @cached_property
    def numbers(self) -> Array:
        """The cells as numbers, by decimal mark, row and column."""
        numbers = np.full((2, *self.body.shape), np.nan)
        for j in np.flatnonzero(self.typed):
            if self.body[j].dtype != object:
                numbers[:, :, j] = self.body[j]
                continue
            cells = Cells("", self.body[j], Hints())
            both = np.array(cells.read("number")[:2])
            numbers[:, :, j] = np.where(np.isnan(both), both[::-1], both)[:, cells.codes]
        return np.where(np.isinf(numbers), np.nan, numbers)

    def chance(self, i: int, others: Array, statistics: Collection) -> float:
        """Return roughly how often a row of data would match statistics of other rows this well.

        It is infinite unless most of the row's numbers match, but for rounding.
        """
        chance = np.inf
        for numbers in self.numbers if statistics else []:
            distances = abs(numbers[others] - numbers[i])
            telling = ((distances >= 0).sum(axis=0) > 1) & (distances > 0).any(axis=0)
            if not telling.any():
                continue
            own, rest = numbers[i, telling], numbers[others][:, telling]
            step = np.array([0.1 ** len(f"{n:.12g}".partition(".")[2]) for n in own])
            agree = np.any([abs(f(rest, axis=0) - own) <= 0.51 * step for f in statistics], axis=0)
            # A match says little if the column has few possible values, or often has this one.
            away = abs(rest - own)
            luck = np.maximum(step / np.nanmax(away, axis=0) / 2, (away < step).mean(axis=0))
            if agree.mean() > 0.5:
                chance = min(chance, np.where(agree, luck, 4).prod())
        return chance

    def foot(self, rows: Array) -> list[int]:
        """Return the summaries that end the table. Each has a new label, or a gap, or both."""
        tail, foot = self.body.iloc[rows[-40:]].to_numpy(object, na_value=""), list[int]()
        sizes = np.abs([[np.fmax(*read_number(c)[:2]) for c in row] for row in tail[:, self.typed]])
        for k, i in list(enumerate(rows[-40:]))[1:][-10:]:
            data, words = tail[: k - len(foot)], [c for c in tail[k] if shape(c) == "word"]
            label = " ".join(str(word) for word in words if word not in data).lower()
            gap = ((tail[k] == "") & (data != "").all(axis=0)).any()
            if not (label or gap) or i < max(self.found, default=0):
                foot = []
                continue
            above = rows[(rows < i) & ~np.isin(rows, [*self.found, *foot])]
            named = [f for name, f in STATISTICS.items() if re.search(rf"\b({name})\b", label)]
            if len(words) > 1:  # Max from Oslo is a person.
                named = [f for f in named if f is np.nansum]
            large = (sizes[k] > np.fmax.reduce(sizes[:k]) * (1 + len(above) // 1000)).any()
            if foot:
                summary = (label and gap) or self.chance(i, above, STATISTICS.values()) < np.inf
            elif large and gap and re.fullmatch(rf"(grand )?\w*({TOTAL})\W*", label):
                summary = True  # even if it is out of date
            else:  # A sum or a mean under any other label must match more closely.
                unnamed = [np.nansum if large else np.nanmean]
                summary = self.chance(i, above, named) < 0.2
                if not summary and (large or len(above) < 2000):
                    summary = self.chance(i, above, unnamed) < 0.005
            foot = [*foot, i] if summary else []
        return foot
