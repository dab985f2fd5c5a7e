"""Ridge with a penalty for each feature, set by the evidence in the training rows.

Ridge with penalty α acts as if each weight were drawn at random with variance σ²/α, where σ² is
the noise. The *evidence*, or marginal likelihood, is the probability of the targets under that
story. It rewards a close fit and charges for flexibility, so it compares models without holding
rows out. All that it needs is the Gram matrix.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from anytable.model.ridge import cholesky, invert_lower, lapack, solve_ridge
from helpers.method.inputs import Array
from helpers.method.solver.gram import Gram

POOLING = 2.0  # A feature's penalty is set as if it had two more weights, typical of its idea.
ROUNDS = 8
PROBES = 32  # Enough to find 100 degrees of freedom to within about 2.
ROUGH_FROM = 500  # From this many columns, penalties are steered in single precision, for speed.
SETTLED = 1e-3  # A rise in log evidence per row that is too small to be worth another solve.


@dataclass
class Ridge:
    """The solution at some penalties, one for each feature.

    Attributes:
        factor: The Cholesky factor L of XᵀX plus the penalties.
        loss: The squared residuals plus the penalty.
        evidence: The log of the evidence, less a constant.
    """

    weights: Array
    penalties: Array
    factor: Array
    loss: float
    evidence: float

    @cached_property
    def inverse_factor(self) -> Array:
        """L⁻¹, from which come the weights' variances and the rows' leverages."""
        return invert_lower(self.rough_factor())

    def rough_factor(self) -> Array:
        """Return a copy of L, in single precision if it is large."""
        return self.factor.astype(float if len(self.weights) < ROUGH_FROM else np.float32)


class Problem:
    """A Gram matrix whose columns belong to several features.

    Fresh memory for a large matrix costs as much as solving it. So each solve overwrites the
    factor of the one before, and the landmarks' corner of the Gram matrix.

    Args:
        widths: Each feature's number of columns.
        kernel: If the last feature is landmarks, the kernel K among them. Its penalty is then
            α wᵀKw, which favours a smooth surface.
    """

    def __init__(self, gram: Gram, widths: Sequence[int], kernel: Array | None = None) -> None:
        self.gram, self.widths, self.kernel = gram, np.array(widths), kernel
        self.factor, self.last = np.zeros(gram.matrix.shape), slice(-widths[-1], None)
        if kernel is not None:
            self.corner = gram.matrix[self.last, self.last].copy()
            self.kernel_factor = cholesky(kernel, 0.0, np.zeros(kernel.shape))
            # A matrix times random signs has about the same sum of squares (Hutchinson's trick).
            signs = np.random.RandomState(0).choice([-1.0, 1.0], (len(kernel), PROBES))
            probes = self.kernel_factor  # A narrow one can serve as it is.
            if len(kernel) > PROBES:
                probes = probes @ signs / np.sqrt(PROBES)
            self.probes = probes.astype(np.float32)

    def solve(self, penalties: Array) -> Ridge:
        """Solve ridge with one penalty for each feature."""
        gram, factor, each = self.gram, self.factor, np.repeat(penalties, self.widths)
        prior = np.log(each).sum() / 2
        if self.kernel is not None:
            corner = gram.matrix[self.last, self.last]
            np.add(self.corner, np.multiply(penalties[-1], self.kernel, out=corner), out=corner)
            prior += np.log(self.kernel_factor.diagonal()).sum()
            each[self.last] = 0
        weights = solve_ridge(gram.matrix, gram.right, each, factor)
        # Rounding could take the loss of a perfect fit to zero or below.
        loss = max(gram.total - weights @ gram.right, 1e-12 * gram.total, 1e-300)
        flexibility = np.log(factor.diagonal()).sum() - prior
        evidence = -(gram.n - 1) / 2 * np.log(loss) - flexibility
        return Ridge(weights, penalties, factor, loss, evidence)

    def tune(self, ideas: Sequence[str], start: Array, progress: Callable[[int], object]) -> Ridge:
        """Move the penalties from ``start`` towards the greatest evidence, and solve."""
        n, ridge = self.gram.n, self.solve(start)
        worth_a_solve = 0.05 + n * SETTLED * max(1, (self.widths.sum() / 500) ** 2)
        for _ in range(ROUNDS):
            progress(0)
            penalties, expected_gain = self._better_penalties(ridge, ideas)
            if expected_gain > worth_a_solve:
                ridge = self.solve(penalties)
            if expected_gain < 4 * worth_a_solve:  # Each round gains far less than the last.
                break
        return ridge

    def _better_penalties(self, ridge: Ridge, ideas: Sequence[str]) -> tuple[Array, float]:
        """Take one step of MacKay's rule, and estimate how much it will raise the log evidence.

        A feature's best penalty is σ² times its degrees of freedom, over the sum of its squared
        weights. Features of one idea are pulled a little towards a common penalty.
        """
        n, feature = self.gram.n, np.repeat(np.arange(len(self.widths)), self.widths)
        inverse = ridge.inverse_factor if self.kernel is None else self._probed_inverse(ridge)
        each = np.einsum("ij,ij->j", inverse, inverse)
        variances = np.bincount(feature[: len(each)], each)
        squares = np.bincount(feature, ridge.weights**2)
        if self.kernel is not None:  # The penalty is on the weights that K's factor whitens.
            squares[-1] = np.sum((ridge.weights[self.last] @ self.kernel_factor) ** 2)
        freedom = np.maximum(self.widths - ridge.penalties * variances, 1e-9)
        signal = squares * (n - 1) / ridge.loss
        idea = np.unique(ideas, return_inverse=True)[1]
        typical = np.bincount(idea, signal) / np.bincount(idea, freedom)
        penalties = (freedom + POOLING) / (signal + POOLING * typical[idea] + 1e-300)
        penalties = np.clip(penalties, 1e-8 * n, 1e4 * n)
        return penalties, freedom @ np.log(penalties / ridge.penalties) ** 2 / 4

    def _probed_inverse(self, ridge: Ridge) -> Array:
        """Return L⁻¹, with its few products with the probes in place of the landmarks' columns."""
        L, first, last = ridge.rough_factor(), slice(self.last.start), self.last
        top = invert_lower(L[first, first])
        right = np.hstack([-L[last, first] @ top, self.probes])
        bottom = scipy.linalg.solve_triangular(L[last, last], right, lower=True, check_finite=False)
        return np.block([[top, np.zeros((len(top), self.probes.shape[1]), L.dtype)], [bottom]])


def stretches(points: Array, residuals: Array) -> tuple[Array, float]:
    """Return a factor for each axis, and a penalty, with which the kernel explains these residuals.

    A column's own effect says little about its part in interactions. So take a few steps up the
    evidence of a small model that has every point as a landmark, from factors of 1.
    """
    n, y = len(points), (residuals / residuals.std()).astype(np.float32)
    below = np.tri(n, k=-1, dtype=bool)  # Every matrix here is symmetric, so half of it will do.
    apart = np.array([abs(axis[:, None] - axis)[below] for axis in points.T])

    def loss(logs: Array) -> tuple[float, Array]:
        """Return minus the log evidence and its gradient, given log factors and log penalty."""
        factors, penalty = np.exp(logs[:-1]).astype(np.float32), float(np.exp(logs[-1]))
        kernel, L = np.exp(-factors @ apart), np.eye(n, dtype=np.float32) * (1 + penalty)
        L[below] = kernel
        weights = scipy.linalg.cho_solve((lapack("potrf", L).T, False), y, check_finite=False)
        fit = float(y @ weights)
        value = n / 2 * np.log(fit) + np.log(L.diagonal(), dtype=float).sum()
        slope = lapack("potri", L)  # The inverse.
        slope -= np.outer(n / fit * weights, weights)
        by_axis = -factors * (apart @ (slope[below] * kernel))
        # The squared logs hold each factor near 1 unless the rows say otherwise.
        gradient = np.append(by_axis + logs[:-1], penalty * slope.trace() / 2)
        return value + logs[:-1] @ logs[:-1] / 2, gradient

    start, bounds = np.append(np.zeros(len(apart)), -1), [*[(-4, 3)] * len(apart), (-7, 4)]
    best = scipy.optimize.minimize(loss, start, jac=True, bounds=bounds, options={"maxfun": 8})
    return np.exp(best.x[:-1]), float(np.exp(best.x[-1]))
