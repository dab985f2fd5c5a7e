"""The matrix X of a search, which grows by whole ideas and never computes a product twice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd
from scipy import sparse

from helpers.method.features.categories import Category
from helpers.method.features.numeric import Feature
from helpers.method.inputs import Array, Matrix, dense

BATCH = 4096
Progress = Callable[[int], object]  # Is told how many more rows have been worked through.


@dataclass(eq=False)
class Term:
    """A fitted feature, the idea that it comes from, its block of X, and where that lies in X."""

    feature: Feature
    idea: str
    block: Matrix
    positions: Array


class Design:
    """Every feature that a search has tried on some rows, and the products of their columns.

    Attributes:
        panels: X, in the pieces that were added together. The first holds the target and a column
            of ones.
        sums: XᵀX.
    """

    def __init__(self, rows: pd.DataFrame, progress: Progress) -> None:
        self.rows, self.progress = rows, progress
        self.terms: dict[str, Term | None] = {}  # None for a feature that never varies.
        self.panels: list[Matrix] = [np.tile([0.0, 1.0], (len(rows), 1))]
        self.sums = np.diag([0.0, len(rows)])

    def add(self, idea: str, features: Sequence[Feature]) -> list[Term]:
        """Return the terms of those features that vary, encoding any that are new."""
        end, blocks = len(self.sums), []
        for feature in features:
            if repr(feature) in self.terms:
                continue
            self.progress(0)
            feature.fit(self.rows)
            block = feature.transform(self.rows)
            if len(self.rows) * block.shape[1] < 20_000:  # Only a large matrix gains by sparseness.
                block = dense(block)
            self.terms[repr(feature)] = None
            if _varies(feature, block):
                positions = end + np.arange(block.shape[1])
                self.terms[repr(feature)] = Term(feature, idea, block, positions)
                blocks.append(block)
                end += block.shape[1]
        if blocks:
            self.panels.append(_join(blocks))
            self.sums = _extended(self.sums, self.panels)
        return [term for feature in features if (term := self.terms[repr(feature)])]

    def aim(self, y: Array) -> None:
        """Make y the target. Columns added later get their products with it at no extra cost."""
        target = self.panels[0][:, 0]
        if not np.array_equal(target, y):
            target[:] = y
            self.sums[0] = self.sums[:, 0] = np.concatenate([y @ panel for panel in self.panels])

    def products(self, terms: Sequence[Term]) -> Array:
        """Return AᵀA for A = [the terms' columns, the target, 1], as `gram.products` would."""
        order = np.append(_positions(terms), [0, 1])
        runs = np.split(order, np.flatnonzero(np.diff(order) != 1) + 1)
        spans = [slice(run[0], run[-1] + 1) for run in runs]  # Far quicker than picking one by one.
        return np.block([[self.sums[down, across] for across in spans] for down in spans])

    def means(self, terms: Sequence[Term]) -> Array:
        """Return the means of the terms' columns."""
        return self.sums[1, _positions(terms)] / len(self.rows)

    def times(self, terms: Sequence[Term], weights: Array, rows: slice = slice(None)) -> Array:
        """Return the terms' centred columns times a vector, or a matrix, of weights."""
        every = np.zeros((len(self.sums), *weights.shape[1:]), weights.dtype)
        every[_positions(terms)] = weights
        every[1] = -self.means(terms) @ weights  # The ones subtract the means.
        parts = np.split(every, np.cumsum([panel.shape[1] for panel in self.panels])[:-1])
        total = np.zeros((len(self.panels[0][rows]), *weights.shape[1:]), weights.dtype)
        for panel, part in zip(self.panels, parts, strict=True):
            if part.any():
                some = panel if rows == slice(None) else panel[rows]
                precision = np.float32 if np.float32 in (some.dtype, part.dtype) else float
                total += some.astype(precision, copy=False) @ part.astype(precision, copy=False)
        return total


def _varies(feature: Feature, block: Matrix) -> bool:
    if isinstance(feature, Category):
        return any(feature.seen[level] < block.shape[0] for level in feature.levels)
    return bool(np.any(block != block[0]))


def _join(blocks: Sequence[Matrix]) -> Matrix:
    """Put blocks side by side: sparse if any of them is."""
    if len(blocks) == 1:
        return blocks[0]
    if any(sparse.issparse(block) for block in blocks):
        return sparse.hstack([sparse.csr_array(block) for block in blocks], format="csr")
    return np.hstack(blocks)


def _extended(sums: Array, panels: Sequence[Matrix]) -> Array:
    """Return XᵀX for the panels side by side, given it for all but the last."""
    if len(panels) == 1:
        return _square(panels[0])
    side = _cross(panels[:-1], panels[-1])
    return np.block([[sums, side], [side.T, _square(panels[-1])]])


def _cross(panels: Sequence[Matrix], last: Matrix) -> Array:
    """Return Xᵀ last, where X is the panels side by side, each by its quickest route."""
    if last.dtype == np.float32:  # The kernel, which is too large to convert whole.
        runs = [list(run) for _, run in groupby(panels, sparse.issparse)]
        totals = [np.zeros((sum(p.shape[1] for p in run), last.shape[1])) for run in runs]
        for start in range(0, len(last), 512):
            rows = slice(start, start + 512)
            some = last[rows].astype(float)
            for total, run in zip(totals, runs, strict=True):
                total += _join([panel[rows] for panel in run]).T @ some
        return np.vstack(totals)
    turned = sparse.issparse(last)
    return np.vstack(
        [(last.T @ p).T if turned and not sparse.issparse(p) else dense(p.T @ last) for p in panels]
    )


def _square(X: Matrix) -> Array:
    """Return XᵀX. A long kernel is multiplied in single precision, which takes half the time.

    Centring first keeps the rounding errors small. The diagonal is then raised by more than they
    can take from any eigenvalue, which acts as a minute extra penalty.
    """
    if X.dtype != np.float32:
        return dense(X.T @ X)
    means, precision = X.mean(axis=0, dtype=float), np.float32 if len(X) > 2000 else float
    total = np.zeros((len(means), len(means)))
    for start in range(0, len(X), 2048):
        centred = np.subtract(X[start : start + 2048], means, dtype=precision)
        total += centred.T @ centred
    squares = total.diagonal() + total.diagonal().mean()
    total.flat[:: len(total) + 1] += 50 * np.finfo(precision).eps * squares
    total += np.outer(len(X) * means, means)
    return total


def _positions(terms: Sequence[Term]) -> Array:
    """Return the terms' columns of X, in order."""
    return np.concatenate([term.positions for term in terms])


def products_in_batches(
    features: Sequence[Feature], rows: pd.DataFrame, y: Array, progress: Progress
) -> Array:
    """Return what `Design.products` would for any number of rows, without holding all of X."""
    total = np.zeros(())
    for start in range(0, len(rows), BATCH):
        batch, own = rows.iloc[start : start + BATCH], y[start : start + BATCH]
        blocks = [feature.transform(batch) for feature in features]
        blocks.append(np.column_stack([own, np.ones(len(own))]))
        # Runs of like blocks are multiplied together, so each keeps its own quick route.
        runs = groupby(blocks, lambda block: (sparse.issparse(block), block.dtype))
        panels = [_join(list(run)) for _, run in runs]
        sums = np.zeros((0, 0))
        for i in range(len(panels)):
            sums = _extended(sums, panels[: i + 1])
        total = total + sums
        progress(len(own))
    return total
