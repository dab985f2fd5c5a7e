"""Features that give each level, code or word a column of zeros and ones."""

import re
from collections import Counter
from functools import cache, lru_cache
from itertools import repeat
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.method.features.numeric import Feature
from helpers.method.inputs import Array, Matrix

MISSING = "(missing)"
WORD = r"[^\W_]+(?:\.\d+)?"


def distinct_labels(column: pd.Series) -> tuple[Array, list[str]]:
    """Return each row's position in a list of the column's distinct values, and that list."""
    codes, values = np.zeros(1, dtype=int), np.asarray(column.array)
    if len(values) != 1 or pd.isna(values[0]):  # One value needs no search, which takes longer.
        codes, values = pd.factorize(values)
    names = values.tolist()
    if pd.api.types.infer_dtype(values) != "string":  # Written in this way, 2015.0 is 2015.
        names = [f"{name:.15g}" if isinstance(name, float) else str(name) for name in names]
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

    def labels_in(self, rows: pd.DataFrame) -> tuple[Array, list[str]]:
        """Return each row's position among the distinct labels, and those labels."""
        codes, labels = distinct_labels(rows[self.columns[0]])
        for column in self.columns[1:]:
            others, more = distinct_labels(rows[column])
            codes, pairs = pd.factorize(codes * len(more) + others)
            labels = [f"{labels[pair // len(more)]} × {more[pair % len(more)]}" for pair in pairs]
        return codes, labels

    def _count(self, labels: list[str], sizes: Array) -> Counter[str]:
        """Return how many rows have each level, given how many have each label."""
        counts: Counter[str] = Counter()
        for label, size in zip(labels, sizes.tolist(), strict=True):
            counts[label] += size  # Two values, such as 1 and "1", may have one label.
        return counts

    def fit(self, train: pd.DataFrame) -> None:
        codes, labels = self.labels_in(train)
        self.seen = dict(self._count(labels, np.bincount(codes)).most_common())
        common = [level for level, n in self.seen.items() if n >= self.min_rows]
        self.levels = {level: position for position, level in enumerate(common[: self.max_levels])}

    def positions(self, labels: list[str]) -> Array:
        """Return each label's column in the block, or -1 if it has none."""
        return np.fromiter(map(self.levels.get, labels, repeat(-1)), int, len(labels))

    def _one_hot(self, positions: Array) -> Matrix:
        if len(positions) == 1:  # Building a sparse matrix would take longer than all the rest.
            return (positions[:, None] == np.arange(len(self.levels))).astype(float)
        ones, ends = positions[positions >= 0], np.append(0, np.cumsum(positions >= 0))
        return sparse.csr_array(
            (np.ones(len(ones)), ones, ends), (len(positions), len(self.levels))
        )

    def transform(self, rows: pd.DataFrame) -> Matrix:
        codes, labels = self.labels_in(rows)
        return self._one_hot(self.positions(labels)[codes])


class Codes(Category):
    """A category written as a number, such as a postcode, to go beside its `Number`."""


class Phrases(Category):
    """The whole texts that recur in a column of free text, where a new one is the rule."""

    def fit(self, train: pd.DataFrame) -> None:
        super().fit(train)
        self.seen = {key: n for key, n in self.seen.items() if n >= self.min_rows}


class Words(Phrases):
    """A column of zeros and ones for each word, or tag, found in a text column.

    Args:
        pattern: A regular expression for one word. For comma-separated tags, use ``[^,]+``.
    """

    def __init__(self, column: str, *, pattern: str = WORD, **options: Any) -> None:
        super().__init__(column, **options)
        self.pattern = pattern

    def _count(self, labels: list[str], sizes: Array) -> Counter[str]:
        has, words = _find_words(self.pattern, tuple(labels))
        return super()._count(words, sizes @ has)

    def transform(self, rows: pd.DataFrame) -> Matrix:
        codes, texts = self.labels_in(rows)
        has, words = _find_words(self.pattern, tuple(texts))
        return sparse.csr_array(has @ self._one_hot(self.positions(words)))[codes]


@lru_cache(maxsize=8)  # Several features may read the same texts.
def _find_words(pattern: str, texts: tuple[str, ...]) -> tuple[Matrix, list[str]]:
    """Return a matrix that marks the words of each text, and those words."""
    words: dict[str, int] = {}

    @cache
    def words_in(piece: str) -> list[int]:
        matches = re.findall(pattern, piece.lower().replace(" ", "_"))
        return [words.setdefault(word, len(words)) for word in matches]

    found, ends = [], [0]
    for text in texts:
        # An ordinary word has no space in it, and the pieces between spaces often recur.
        for piece in text.split() if pattern == WORD else [text]:
            found += words_in(piece)
        ends.append(len(found))
    has = sparse.csr_array((np.ones(len(found), bool), found, ends), (len(texts), len(words)))
    has.sum_duplicates()
    return has, list(words)
