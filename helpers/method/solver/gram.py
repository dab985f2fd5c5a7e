"""The fast route to a fit: the normal equation, with a test of when it can be trusted.

Forming XᵀX squares the condition number, so rounding can swamp the answer. Every solver here
returns None when that may have happened, and its caller turns to `helpers.method.solver.qr`.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
lazy from scipy import sparse

from helpers.method.inputs import Array, Matrix, dense, require_finite
from helpers.method.solver import redundant
from helpers.method.solver.polish import polish

# Floors for the smallest eigenvalue of a Gram matrix scaled to a unit diagonal. Rounding moves
# the weights by about 1e-16 divided by that eigenvalue.
ACCURATE = 1e-3
ACCURATE_RIDGE = 1e-7  # Ridge bends the weights on purpose, so their last digits matter less.
USABLE = 1e-9


def choose_shift(X: Matrix, spreads: float = 3) -> Array:
    """Return what to subtract from the columns so that large offsets do not swamp their spread.

    The shift only needs to be near the mean, so the median of a few rows will do. It also turns
    a constant column into exact zeros. A column within a few ``spreads`` of zero needs none.
    """
    sample = dense(X[:: max(1, X.shape[0] // 64)])
    middle = np.sort(sample, axis=0)[len(sample) // 2]
    with np.errstate(all="ignore"):  # `products` reports missing and infinite values.
        far = np.abs(middle) > spreads * np.abs(sample - middle).mean(axis=0)
    return np.where(far, middle, 0.0)


def blocks(X: Matrix, shift: Array) -> Iterator[tuple[slice, Matrix]]:
    """Yield X minus the shift a few rows at a time, so that X is never copied whole."""
    n, p = X.shape
    if sparse.issparse(X):
        if shift.any():
            X = X - sparse.csr_array(np.ones((n, 1))) @ sparse.csr_array(shift[None])
        yield slice(n), X
        return
    step = max(8192, 4 * p)
    buffer = np.empty_like(X[:step]) if shift.any() else None
    for start in range(0, n, step):
        block = X[start : start + step]
        if buffer is not None:
            block = np.subtract(block, shift, out=buffer[: len(block)])
        yield slice(start, start + step), block


def products(X: Matrix, y: Array, shift: Array) -> Array:
    """Return AᵀA for A = [X - shift, y, 1]: every sum that a fit needs, in one pass over X.

    The products of two sets of rows add up to the products of both together.
    """
    n, p = X.shape
    if sparse.issparse(X) or n * p < 4_000_000 or p > 60:
        sums = _products(X, y, shift)
    else:  # BLAS gains little from more cores on so few columns, so each half gets a thread.
        with ThreadPoolExecutor(1) as pool:
            first = pool.submit(_products, X[: n // 2], y[: n // 2], shift)
            sums = _products(X[n // 2 :], y[n // 2 :], shift) + first.result()
    if not np.isfinite(sums.diagonal()).all():
        require_finite(X, "X")
        raise ValueError("Some values are too large to square (over 1e150). Use larger units.")
    return sums


def _products(X: Matrix, y: Array, shift: Array) -> Array:
    p = X.shape[1]
    sums = np.zeros((p + 2, p + 2))
    with np.errstate(all="ignore"):
        for rows, block in blocks(X, shift):
            sums[:p, :p] += dense(block.T @ block)
            sums[p:, :p] += np.vstack([y[rows], np.ones(block.shape[0])]) @ block
        sums[-2, -2], sums[-1, -1] = y @ y, len(y)
        sums[-1, -2] = sums[-2, -1] = y.sum()
    sums[:p, p:] = sums[p:, :p].T
    return sums


class Gram(NamedTuple):
    """All that ridge needs to know about n rows: XᵀX, Xᵀy and yᵀy for centred X and y."""

    matrix: Array
    right: Array
    total: float
    n: float
    x_means: Array
    y_mean: float


def centre(sums: Array) -> Gram:
    """Turn `products` into those of centred columns, in place: Σ(a - ā)(b - b̄) = Σab - n ā b̄."""
    n, totals, centred = sums[-1, -1], sums[-1, :-1], sums[:-1, :-1]
    means = totals / n
    for start in range(0, len(means), 128):  # A few rows at a time need no second large matrix.
        centred[start : start + 128] -= np.outer(totals[start : start + 128], means)
    return Gram(centred[:-1, :-1], centred[-1, :-1], centred[-1, -1], n, means[:-1], means[-1])


def checked_solve(gram: Array, right: Array, alpha: float, size: Array, floor: float) -> Any:
    """Solve (gram + alpha I) w = right, unless the scaled matrix has an eigenvalue below floor.

    ``size`` is each column's sum of squares before anything was subtracted from it, which sets
    the size of its rounding errors.
    """
    scale = np.sqrt(size + alpha)
    empty = scale == 0  # A constant column gets the equation 1 × w = 0.
    scale[empty] = 1
    system = gram / scale / scale[:, None]
    diagonal = system.diagonal() + alpha / scale**2 + empty
    if np.any(alpha < 2 * floor * scale**2):  # A larger penalty lifts every eigenvalue by itself.
        try:
            # Cholesky's method succeeds only if every eigenvalue is positive.
            np.fill_diagonal(system, diagonal - floor)
            np.linalg.cholesky(system)
        except np.linalg.LinAlgError:
            return None
    np.fill_diagonal(system, diagonal)
    return np.linalg.solve(system, right / scale) / scale


def solve_path(gram: Array, right: Array, alphas: Array, size: Array, floor: float) -> Array:
    """Return a column of weights for each penalty, with NaN where they cannot be trusted.

    If gram = V diag(d) Vᵀ, then w = V diag(1 / (d + alpha)) Vᵀ right. So one decomposition,
    which costs about five solves, serves every penalty.
    """
    weights = np.full((len(right), len(alphas)), np.nan)
    safe = np.zeros(len(alphas), dtype=bool)
    if len(alphas) > 5 and len(right) > 0:
        values, vectors = np.linalg.eigh(gram)
        safe = values[0] + alphas > floor * max(values[-1], size.max())
        weights[:, safe] = vectors @ ((right @ vectors)[:, None] / (values[:, None] + alphas[safe]))
    for j in np.flatnonzero(~safe):
        weights[:, j] = checked_solve(gram, right, alphas[j], size, floor)
    return weights


def fit_tall(X: Matrix, y: Array, alpha: float) -> tuple[float, Array] | None:
    """Return the intercept and weights from the Gram matrix of the columns."""
    # Shifting takes time, and ridge can spare the four digits that 100 spreads would cost.
    shift, offset = choose_shift(X, 100 if alpha else 3), y.mean()
    sums = products(X, y - offset, shift)
    size = sums.diagonal()[:-2].copy()
    gram, right, total, _, x_mean, y_mean = centre(sums)
    means = shift + x_mean

    def attempt(used: Any) -> tuple[float, Array] | None:
        weights = checked_solve(
            gram, used * right, alpha, size, ACCURATE_RIDGE if alpha else ACCURATE
        )
        rough = weights is None
        if rough:
            weights = checked_solve(gram, used * right, alpha, size, USABLE)
        if weights is None:
            return None
        fit = offset + y_mean - means @ weights, weights
        if rough:
            return polish(X, y, alpha, fit, lambda r: checked_solve(gram, used * r, alpha, size, 0))
        return fit

    fit = attempt(True)
    if fit is not None or alpha > 0:
        return fit
    found = redundant.find(X, gram, means, USABLE)
    if found is None:
        return None
    gram[found.spare] = gram[:, found.spare] = size[found.spare] = 0  # as if they were constant
    fit = attempt(size > 0)
    if fit is None:
        return None
    weights = redundant.smallest(fit[1], found, tolerance=1e-9 * np.sqrt(abs(total)))
    return None if weights is None else (fit[0] + means @ (fit[1] - weights), weights)


def fit_wide(X: Matrix, y: Array, alpha: float) -> tuple[float, Array] | None:
    """Return the intercept and weights when X has no more rows than columns."""
    intercepts, weights = wide_path(X, y, np.array([alpha]))
    return None if np.isnan(intercepts[0]) else (intercepts[0], weights[:, 0])


def wide_path(X: Matrix, y: Array, alphas: Array) -> tuple[Array, Array]:
    """Return each penalty's intercept and weights, or NaN, from the Gram matrix of the rows.

    The best weights are a combination of the centred rows, w = Xᵀc, where (XXᵀ + alpha I) c = y.
    """
    require_finite(X, "X")
    shift = choose_shift(X) if sparse.issparse(X) else X.mean(axis=0)
    X = next(blocks(X, shift))[1] if sparse.issparse(X) else X - shift
    gram = dense(X @ X.T)
    size = np.full(len(y), gram.diagonal().max())
    means = gram.mean(axis=0)
    # Centred rows sum to zero, which makes the matrix singular. Adding a constant to every entry
    # cures that and changes nothing else, since c sums to zero too.
    gram = gram - means - means[:, None] + means.mean() + size[0] / len(y)
    c = solve_path(gram, y - y.mean(), alphas, size, ACCURATE_RIDGE)
    weights = X.T @ c
    return y.mean() - shift @ weights - means @ c, weights
