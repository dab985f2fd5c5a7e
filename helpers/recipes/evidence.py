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


@dataclass
class Sums:
    """XᵀX, Xᵀy and yᵀy for centred columns, and the number of rows."""

    gram: Array
    right: Array
    total: float
    n: int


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
    each = np.repeat(penalties, widths)
    system = sums.gram.copy()
    system.flat[:: len(each) + 1] += each
    factor = scipy.linalg.cholesky(system.T, lower=True, overwrite_a=True, check_finite=False)
    weights = scipy.linalg.cho_solve((factor, True), sums.right, check_finite=False)
    flexibility = np.sum(np.log(factor.diagonal()) - np.log(each) / 2)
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
    # A round's cost grows with the cube of the columns, and the first brings most of the gain.
    for _ in range(int(np.clip(1500 // len(feature), 1, 6))):
        noise = _misfit(sums, ridge.weights) / (sums.n - 1)
        doubt = np.einsum("ij,ij->j", ridge.root, ridge.root) * ridge.penalties[feature]
        determined = np.bincount(feature, np.maximum(1 - doubt, 1e-12))
        size = np.bincount(feature, ridge.weights**2) / noise
        common = np.bincount(idea, size) / np.bincount(idea, determined)
        penalties = (determined + POOLING) / (size + POOLING * common[idea] + 1e-300)
        before = ridge.evidence
        ridge = solve(sums, widths, np.clip(penalties, 1e-8 * sums.n, 1e4 * sums.n))
        if ridge.evidence - before < 0.1 + sums.n / 1000:
            break
    return ridge
