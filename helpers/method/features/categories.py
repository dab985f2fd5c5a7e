"""Features that give each level, code or word a column of zeros and ones."""

import re
from collections import Counter
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.method.features.numeric import AVERAGED, Feature, Finding
from helpers.method.inputs import Array, Matrix

MISSING = "(missing)"


def distinct_labels(column: pd.Series) -> tuple[Array, list[str]]:
    """Return each row's position in a list of the column's distinct values, and that list."""
    codes, values = np.zeros(1, dtype=int), np.asarray(column.array)
    if len(values) != 1 or pd.isna(values[0]):  # One value needs no search, which takes longer.
        codes, values = pd.factorize(values)
    # Written in this way, 2015.0 is 2015.
    names = [f"{v:.15g}" if isinstance(v, float) else str(v) for v in values.tolist()]
    if codes.min(initial=0) < 0:
        return codes % (len(names) + 1), [*names, MISSING]
    return codes, names


class Category(Feature):
    """A column of zeros and ones for each level of a column, or each combination of several.

    A missing value is a level. A level with fewer than ``min_rows`` training rows gets zeros
    throughout. So does an unseen level, and a `Model` then gives it the training rows' average.

    Args:
        min_rows: How many training rows a level needs to get a column.
        max_levels: The most columns to make. The commonest levels come first.
    """

    def __init__(
        self, *columns: str, min_rows: int = 1, max_levels: int = 2000, **options: Any
    ) -> None:
        super().__init__(*columns, **options)
        self.min_rows, self.max_levels = min_rows, max_levels

    def _kinds(self, rows: pd.DataFrame) -> tuple[Array, list[list[str]]]:
        """Return each row's kind, and each kind's levels. Working by kind is what makes it fast."""
        kinds, names = distinct_labels(rows[self.columns[0]])
        for column in self.columns[1:]:
            codes, more = distinct_labels(rows[column])
            kinds, pairs = pd.factorize(kinds * len(more) + codes)
            names = [f"{names[pair // len(more)]} × {more[pair % len(more)]}" for pair in pairs]
        return kinds, [[name] for name in names]

    def fit(self, train: pd.DataFrame) -> None:
        kinds, levels = self._kinds(train)
        seen: Counter[str] = Counter()
        for keys, n in zip(levels, np.bincount(kinds).tolist(), strict=False):
            for key in keys:
                seen[key] += n
        self.seen = dict(seen.most_common())
        common = [key for key, n in self.seen.items() if n >= self.min_rows]
        self.levels = {key: position for position, key in enumerate(common[: self.max_levels])}

    def _block(self, levels: list[list[str]]) -> Matrix:
        """Return a row of X for each kind."""
        found, ends, known = [], [0], self.levels
        for keys in levels:
            found += [known[key] for key in keys if key in known]
            ends.append(len(found))
        if len(levels) == 1:  # Building a sparse matrix would take longer than all the rest.
            return np.bincount(found, minlength=len(known))[None].astype(float)
        return sparse.csr_array((np.ones(len(found)), found, ends), (len(levels), len(known)))

    def transform(self, rows: pd.DataFrame) -> Matrix:
        kinds, levels = self._kinds(rows)
        block = self._block(levels)
        return block if len(rows) == 1 else sparse.csr_array(block)[kinds]

    def contribution(self, rows: pd.DataFrame, weights: Array) -> tuple[Array, Array]:
        if type(self).transform is not Category.transform:  # A subclass with a block of its own.
            return super().contribution(rows, weights)
        kinds, levels = self._kinds(rows)
        return (self._block(levels) @ (self.scale * weights))[kinds], self._unknown(levels)[kinds]

    def unseen(self, rows: pd.DataFrame) -> Array:
        """Mark the rows whose level was not in the training rows."""
        kinds, levels = self._kinds(rows)
        return np.array([keys[0] not in self.seen for keys in levels], dtype=bool)[kinds]

    def _unknown(self, levels: list[list[str]]) -> Array:
        single = len(self.columns) == 1  # A new combination of known levels is no surprise.
        return np.array([single and keys[0] not in self.seen for keys in levels], dtype=bool)

    def unknown(self, rows: pd.DataFrame) -> Array:
        kinds, levels = self._kinds(rows)
        return self._unknown(levels)[kinds]

    def findings(self, rows: pd.DataFrame, unknown: Array) -> list[Finding]:
        if not unknown.any():
            return []
        blank = rows[self.columns[0]].isna().to_numpy()
        unseen = "has a level unseen in training, treated as average"
        return [("gap", unknown & blank, AVERAGED), ("unseen level", unknown & ~blank, unseen)]


class Codes(Category):
    """A category written as a number, such as a postcode, to go beside its `Number`."""

    def findings(self, rows: pd.DataFrame, unknown: Array) -> list[Finding]:
        new = unknown & rows[self.columns[0]].notna().to_numpy()
        return [("unseen level", new, "has a value unseen in training, so it is less sure")]


class Phrases(Category):
    """The whole texts that recur in a column of free text, where a new one is the rule."""

    def fit(self, train: pd.DataFrame) -> None:
        super().fit(train)
        self.seen = {key: n for key, n in self.seen.items() if n >= self.min_rows}

    def _unknown(self, levels: list[list[str]]) -> Array:
        return np.zeros(len(levels), dtype=bool)


class Words(Phrases):
    """A column of zeros and ones for each word, or tag, found in a text column.

    Args:
        pattern: A regular expression for one word. For comma-separated tags, use ``[^,]+``.
    """

    def __init__(self, column: str, *, pattern: str = r"[^\W_]+(?:\.\d+)?", **options: Any) -> None:
        super().__init__(column, **options)
        self.pattern = pattern

    def _kinds(self, rows: pd.DataFrame) -> tuple[Array, list[list[str]]]:
        kinds, texts = distinct_labels(rows[self.columns[0]])
        return kinds, [_words(self.pattern, text) for text in texts]


@lru_cache(maxsize=2**15)  # A search meets the same texts many times.
def _words(pattern: str, text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(pattern, text.lower().replace(" ", "_"))))
