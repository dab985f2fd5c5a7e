"""The matrix X of a search, which grows by whole ideas and never computes a product twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd
from scipy import sparse

from anytable.search.evidence import Sums
from helpers.method.features.categories import Category
from helpers.method.features.numeric import Feature
from helpers.method.inputs import Array, Matrix, dense

BATCH = 4096


@dataclass(eq=False)
class Term:
    """A fitted feature, the idea that it comes from, and its columns of X."""

    feature: Feature
    idea: str
    block: Matrix
    positions: Array


def join(blocks: Sequence[Matrix]) -> Matrix:
    """Put blocks side by side: sparse if any of them is."""
    if len(blocks) == 1:
        return blocks[0]
    if any(sparse.issparse(block) for block in blocks):
        return sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
    return np.hstack(blocks)


def cross(first: Matrix, second: Matrix) -> Array:
    """Return firstᵀ second, by the quick route for any mix of sparse and dense."""
    if sparse.issparse(second) and not sparse.issparse(first):
        return (second.T @ first).T
    return dense(first.T @ second)


class Design:
    """Every feature that a search has tried on some rows, and their centred Gram matrix."""

    def __init__(self, rows: pd.DataFrame) -> None:
        self.rows = rows
        self.terms: dict[str, Term | None] = {}
        self.panels: list[Matrix] = []
        self.gram, self.means = np.zeros((0, 0)), np.zeros(0)

    def add(self, idea: str, features: Sequence[Feature]) -> list[Term]:
        """Return the terms of those features that vary, encoding any that are new."""
        n, start, blocks = len(self.rows), len(self.means), []
        for feature in features:
            if repr(feature) in self.terms:
                continue
            feature.fit(self.rows)
            block = feature.transform(self.rows)
            if n * block.shape[1] < 20_000:  # Sparse matrices only pay when they are large.
                block = dense(block)
            self.terms[repr(feature)] = None
            if _varies(feature, block):
                positions = np.arange(start, start := start + block.shape[1])
                self.terms[repr(feature)] = Term(feature, idea, block, positions)
                blocks.append(block)
        if blocks:
            self._extend(join(blocks))
        return [term for feature in features if (term := self.terms[repr(feature)])]

    def _extend(self, panel: Matrix) -> None:
        old, means = len(self.means), panel.mean(axis=0)
        self.panels.append(panel)
        self.means = np.concatenate([self.means, means])
        side = np.vstack([cross(other, panel) for other in self.panels])
        side -= len(self.rows) * np.outer(self.means, means)
        self.gram = np.block([[self.gram, side[:old]], [side.T]])

    def sums(self, terms: Sequence[Term], y: Array) -> Sums:
        """Return what ridge needs in order to fit y with these terms."""
        used, y = positions_of(terms), y - y.mean()
        right = np.concatenate([y @ panel for panel in self.panels])
        return Sums(self.gram.take(used, 0).take(used, 1), right[used], y @ y, len(y))

    def times(self, terms: Sequence[Term], weights: Array, rows: slice = slice(None)) -> Array:
        """Return the terms' centred columns times a vector, or a matrix, of weights."""
        spread = np.zeros((len(self.means), *weights.shape[1:]))
        spread[positions_of(terms)] = weights
        parts = np.split(spread, np.cumsum([panel.shape[1] for panel in self.panels])[:-1])
        total = -self.means @ spread
        for panel, part in zip(self.panels, parts, strict=True):
            total = total + (panel if rows == slice(None) else panel[rows]) @ part
        return total


def _varies(feature: Feature, block: Matrix) -> bool:
    if isinstance(feature, Category):
        return any(feature.seen[level] < block.shape[0] for level in feature.levels)
    return bool(np.any(block != block[0]))


def positions_of(terms: Sequence[Term]) -> Array:
    """Return the terms' columns of X, in order."""
    return np.concatenate([term.positions for term in terms])


def widths_of(terms: Sequence[Term]) -> Array:
    """Return each term's number of columns."""
    return np.array([len(term.positions) for term in terms])


def sums_in_batches(
    features: Sequence[Feature], rows: pd.DataFrame, y: Array, progress: Callable[[int], object]
) -> tuple[Sums, Array]:
    """Return the sums and the column means for any number of rows, without holding all of X."""
    p, y = sum(feature.transform(rows.iloc[:1]).shape[1] for feature in features), y - y.mean()
    gram, right, means = np.zeros((p, p)), np.zeros(p), np.zeros(p)
    for start in range(0, len(rows), BATCH):
        batch = slice(start, start + BATCH)
        blocks = [feature.transform(rows.iloc[batch]) for feature in features]
        # Runs of like blocks are multiplied together, so each keeps its own quick route.
        runs = [join(list(run)) for _, run in groupby(blocks[:-1], sparse.issparse)]
        runs.append(blocks[-1])  # The landmarks come last, and are too large to copy.
        edges = np.cumsum([0, *(run.shape[1] for run in runs)])
        for i, run in enumerate(runs):
            own = slice(edges[i], edges[i + 1])
            right[own] += y[batch] @ run
            means[own] += run.sum(axis=0) / len(y)
            for j in range(i + 1):
                other, product = slice(edges[j], edges[j + 1]), cross(runs[j], run)
                gram[other, own] += product
                if j < i:
                    gram[own, other] += product.T
        progress(len(y[batch]))
    gram -= np.outer(len(y) * means, means)
    return Sums(gram, right, y @ y, len(y)), means
