"""Features that give each level, code or word a column of zeros and ones."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.method.features.numeric import Feature, numbers
from helpers.method.inputs import Array, Matrix
from helpers.method.notes import count

MISSING = "(missing)"
Kinds = tuple[Array, list[list[str]]]


def distinct_labels(column: pd.Series) -> tuple[Array, list[str]]:
    """Return each row's position in a list of the column's distinct values, and that list.

    Each value is spelled one way, so that 2015 is 2015.0 and "Land Rover" is "land_rover".
    """

    def spell(value: Any) -> str:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return str(value).strip().casefold().replace(" ", "_") or MISSING

    codes, values = pd.factorize(np.asarray(column.array))
    return codes % (len(values) + 1), [*map(spell, values.tolist()), MISSING]


def labels(column: pd.Series) -> list[str]:
    """Return each row's value, spelled as by `distinct_labels`."""
    codes, names = distinct_labels(column)
    return [names[code] for code in codes]


class Category(Feature):
    """A column of zeros and ones for each level of a column, or each combination of several.

    A missing value is a level. A level that is unseen, or has fewer than ``min_rows`` training
    rows, gets zeros throughout, which ridge makes the average level.

    Args:
        min_rows: How many training rows a level needs to get a column.
        max_levels: The most columns to make. The commonest levels come first.
    """

    def __init__(
        self, *columns: str, min_rows: int = 1, max_levels: int = 2000, **options: Any
    ) -> None:
        super().__init__(*columns, **options)
        self.min_rows, self.max_levels = min_rows, max_levels

    def _kinds(self, rows: pd.DataFrame) -> Kinds:
        """Return each row's kind, and each kind's levels. Working by kind is what makes it fast."""
        kinds, names = distinct_labels(rows[self.columns[0]])
        for column in self.columns[1:]:
            codes, more = distinct_labels(rows[column])
            kinds, pairs = pd.factorize(kinds * len(more) + codes)
            names = [f"{names[pair // len(more)]} × {more[pair % len(more)]}" for pair in pairs]
        return kinds, [[name] for name in names]

    def fit(self, train: pd.DataFrame) -> None:
        kinds, levels = self._kinds(train)
        self.seen: Counter[str] = Counter()
        for keys, n in zip(levels, np.bincount(kinds).tolist(), strict=False):
            for key in keys:
                self.seen[key] += n
        common = [key for key, n in self.seen.most_common(self.max_levels) if n >= self.min_rows]
        self.levels = {key: position for position, key in enumerate(common)}

    def transform(self, rows: pd.DataFrame) -> Matrix:
        kinds, levels = self._kinds(rows)
        found, ends = [], [0]
        for keys in levels:
            found += [self.levels[key] for key in keys if key in self.levels]
            ends.append(len(found))
        if len(rows) == 1:  # Building a sparse matrix would take longer than all the rest.
            ones = found[ends[kinds[0]] : ends[kinds[0] + 1]]
            return np.bincount(ones, minlength=len(self.levels))[None].astype(float)
        shape = len(levels), len(self.levels)
        return sparse.csr_array((np.ones(len(found)), found, ends), shape)[kinds]

    def unseen(self, rows: pd.DataFrame) -> Array:
        """Mark the rows whose level was not in the training rows."""
        kinds, levels = self._kinds(rows)
        return np.array([keys[0] not in self.seen for keys in levels], dtype=bool)[kinds]

    def remarks(self, rows: pd.DataFrame) -> list[str]:
        if len(self.columns) > 1 or not self.levels or not (new := self.unseen(rows)).any():
            return []
        examples = list(dict.fromkeys(labels(rows[self.columns[0]][new])))[:3]
        return [
            f"{self.columns[0]!r} has a value unseen in training in {count(new.sum(), 'row')} "
            f"(such as {', '.join(map(repr, examples))}). It was treated as average."
        ]


class Codes(Category):
    """A category written as a number, such as a postcode, to go beside its `Number`."""

    def _kinds(self, rows: pd.DataFrame) -> Kinds:
        return super()._kinds(pd.DataFrame({self.columns[0]: numbers(rows[self.columns[0]])}))

    def remarks(self, rows: pd.DataFrame) -> list[str]:
        return []  # For a new value, the `Number` takes over.


class Words(Category):
    """A column of zeros and ones for each word, or tag, found in a text column.

    Args:
        pattern: A regular expression for one word. For comma-separated tags, use ``[^,]+``.
    """

    def __init__(self, column: str, *, pattern: str = r"[^\W_]+(?:\.\d+)?", **options: Any) -> None:
        super().__init__(column, **options)
        self.pattern = re.compile(pattern)

    def _kinds(self, rows: pd.DataFrame) -> Kinds:
        kinds, texts = distinct_labels(rows[self.columns[0]])
        return kinds, [sorted(set(self.pattern.findall(text))) for text in texts]

    def remarks(self, rows: pd.DataFrame) -> list[str]:
        return []  # New words are the rule in free text.
