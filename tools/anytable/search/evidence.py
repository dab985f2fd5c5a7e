"""Ridge with a penalty for each feature, set by the evidence in the training rows.

Ridge with penalty α acts as if each weight were drawn at random with variance σ²/α, where σ² is
the noise. The *evidence* is the probability of the targets under that story. It rewards a close
fit and charges for flexibility, so it compares models without holding rows out. All that it needs
is the Gram matrix, which is computed once for each feature and then reused.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from helpers.method.inputs import Array

POOLING = 2.0  # How many weights' worth of say the other features of an idea have in a penalty.
ROUNDS = 8
ROUGH_FROM = 700  # From this many columns, penalties are steered in single precision, for speed.
SETTLED = 1e-3  # A rise in log evidence per row that is not worth a solve of 500 columns.


@dataclass
class Sums:
    """XᵀX, Xᵀy and yᵀy for centred columns, and the number of rows.

    Attributes:
        likeness: If the last feature is landmarks, their likeness K to one another. Its penalty is
            then α wᵀKw, which favours a smooth surface. That is plain ridge on whitened columns.
    """

    gram: Array
    right: Array
    total: float
    n: int
    likeness: Array | None = None

    @cached_property
    def likeness_factor(self) -> Array:
        """The Cholesky factor of K."""
        return scipy.linalg.cholesky(self.likeness.T, lower=True, check_finite=False)  # type: ignore[union-attr]


@dataclass
class Ridge:
    """A solution, with each feature's penalty.

    Attributes:
        factor: The Cholesky factor of XᵀX plus the penalties.
        evidence: The log of the evidence, less a constant.
    """

    weights: Array
    penalties: Array
    factor: Array
    evidence: float

    @cached_property
    def root(self) -> Array:
        """The factor's inverse, from which come the weights' variances and the rows' leverages."""
        return scipy.linalg.lapack.dtrtri(self.factor, lower=True)[0]


def solve(sums: Sums, widths: Array, penalties: Array) -> Ridge:
    """Solve ridge with one penalty for each feature, whose numbers of columns are ``widths``."""
    each, system = np.repeat(penalties, widths), sums.gram.copy()
    prior = np.log(each).sum() / 2
    if sums.likeness is not None:
        last = slice(-widths[-1], None)
        system[last, last] += penalties[-1] * sums.likeness
        prior += np.log(sums.likeness_factor.diagonal()).sum()
        each[last] = 0
    system.flat[:: len(each) + 1] += each
    factor = scipy.linalg.cholesky(system.T, lower=True, overwrite_a=True, check_finite=False)
    weights = scipy.linalg.cho_solve((factor, True), sums.right, check_finite=False)
    flexibility = np.log(factor.diagonal()).sum() - prior
    evidence = -(sums.n - 1) / 2 * np.log(_misfit(sums, weights)) - flexibility
    return Ridge(weights, penalties, factor, evidence)


def _misfit(sums: Sums, weights: Array) -> float:
    """Return the squared residuals plus the penalty, kept clear of rounding error."""
    return max(sums.total - weights @ sums.right, 1e-12 * sums.total, 1e-300)


def tune(sums: Sums, widths: Array, ideas: Sequence[str], penalties: Array) -> Ridge:
    """Move the penalties towards the greatest evidence, by MacKay's rule, and solve.

    A feature's best penalty is σ² times the number of its weights that the rows determine, over
    the sum of their squares. Features of one idea are pulled a little towards a common penalty.
    """
    feature = np.repeat(np.arange(len(widths)), widths)
    idea = np.unique(ideas, return_inverse=True)[1]
    ridge = solve(sums, widths, penalties)
    for _ in range(ROUNDS):
        if len(feature) < ROUGH_FROM:
            root = ridge.root
        else:
            root = scipy.linalg.lapack.strtri(ridge.factor, lower=True)[0]
        doubt = np.bincount(feature, np.einsum("ij,ij->j", root, root))
        size = np.bincount(feature, ridge.weights**2)
        if sums.likeness is not None:
            last, factor = slice(-widths[-1], None), sums.likeness_factor
            times = scipy.linalg.get_blas_funcs("trmm", [root])
            spread = times(1.0, root[last, last], factor, lower=True)
            doubt[-1] = np.einsum("ij,ij->j", spread, spread).sum(dtype=float)
            size[-1] = np.sum((ridge.weights[last] @ factor) ** 2)
        determined = np.maximum(widths - ridge.penalties * doubt, 1e-9)
        signal = size * (sums.n - 1) / _misfit(sums, ridge.weights)
        common = np.bincount(idea, signal) / np.bincount(idea, determined)
        penalties = (determined + POOLING) / (signal + POOLING * common[idea] + 1e-300)
        penalties = np.clip(penalties, 1e-8 * sums.n, 1e4 * sums.n)
        promised = determined @ np.log(penalties / ridge.penalties) ** 2 / 4
        if promised < 0.05 + sums.n * SETTLED * max(1, (len(feature) / 500) ** 2):
            break
        ridge = solve(sums, widths, penalties)
    return ridge
