"""The careful route to a fit: rotate the problem into a triangle, never forming XᵀX.

A QR decomposition writes X = QR, where Q only rotates and R is triangular. A rotation keeps
lengths, so the w that makes |Xw - y| smallest also solves Rw = Qᵀy.
"""

from collections.abc import Callable, Iterator

import numpy as np
lazy import scipy

from helpers.method.inputs import Array, Matrix, dense, require_finite
from helpers.method.solver.polish import polish

EPSILON = np.finfo(float).eps


def noise_level(columns: int) -> float:
    """Return the share of a column's size that rounding alone can leave unexplained."""
    return 16 * EPSILON * np.sqrt(columns)


def triangle(A: Array) -> Array:
    """Return the R of A = QR, overwriting A."""
    size = min(A.shape)
    return np.triu(scipy.linalg.lapack.dgeqrt(min(32, size), A, overwrite_a=True)[0][:size])


def fit(X: Matrix, y: Array, alpha: float) -> tuple[float, Array]:
    """Return the intercept and weights, however awkward X is."""
    intercept, weights, solve = next(fit_path(X, y, np.array([alpha])))
    return polish(X, y, alpha, (intercept, weights), solve)


def fit_path(X: Matrix, y: Array, alphas: Array) -> Iterator[tuple[float, Array, Callable]]:
    """Yield, for each penalty, the intercept, the weights and a solver for `polish`.

    When several sets of weights fit equally well, these are the smallest.
    """
    require_finite(X, "X")
    n, p = X.shape
    means = np.append(X.mean(axis=0), y.mean())
    R = np.empty((0, p + 2))
    step = max(4096, 8 * p)
    for start in range(0, n, step):
        # Stack [1, X, y] for the next rows under the triangle that sums up the earlier ones.
        block = dense(X[start : start + step])
        stack = np.ones((len(R) + len(block), p + 2), order="F")
        stack[: len(R)] = R
        stack[len(R) :, 1:-1] = block - means[:-1]
        stack[len(R) :, -1] = y[start : start + step] - means[-1]
        R = triangle(stack)
    # The first row belongs to the column of ones. It holds whatever rounding left of the means.
    means += R[0, 1:] / R[0, 0]
    size = np.hypot(np.linalg.norm(R[1:, 1:-1], axis=0), np.sqrt(n) * means[:-1])
    R, right, order = _independent_part(R[1:, 1:-1], R[1:, -1], size)

    smallest = _row_space(R, right)
    for alpha in alphas:
        weights, solve = _ridge(*smallest, alpha)
        # Sharing weight among dependent columns of wildly different sizes can magnify their
        # rounding errors. Then it is safer to give the redundant columns no weight.
        if alpha == 0 and EPSILON * np.abs(weights) @ size > 1e-6 * np.linalg.norm(right):
            weights, solve = _ridge(R[:, order], right, np.eye(p)[:, order], alpha)
        yield means[-1] - means[:-1] @ weights, weights, solve


def _ridge(R: Array, right: Array, directions: Array, alpha: float) -> tuple[Array, Callable]:
    """Solve the square system Rz = right with a penalty, for the weights w = directions @ z."""
    # Ridge is least squares with an extra row for each weight, asking that weight to be 0.
    penalty = np.sqrt(alpha) * np.eye(len(right) + 1)
    T = triangle(np.vstack([np.column_stack([R, right]), penalty]))

    def solve(other: Array) -> Array:
        return directions @ scipy.linalg.cho_solve((T[:-1, :-1], False), other @ directions)

    return directions @ scipy.linalg.solve_triangular(T[:-1, :-1], T[:-1, -1]), solve


def _independent_part(R: Array, right: Array, size: Array) -> tuple[Array, Array, Array]:
    """Drop the equations of Rw = right that hold only noise, and list the independent columns.

    A column is dependent when the others explain it down to its own rounding errors. Those are
    in proportion to its ``size`` before centring, so the test does not depend on units.
    """
    size = np.where(size > 0, size, 1.0)
    Q, T, order = scipy.linalg.qr(R / size, mode="economic", pivoting=True)
    noise = noise_level(len(size))
    rank = int(np.sum(np.abs(T.diagonal()) > noise))
    cleaned = T[:rank] if rank == len(size) else np.where(np.abs(T) > noise, T, 0)[:rank]
    return cleaned[:, np.argsort(order)] * size, (right @ Q)[:rank], order[:rank]


def _row_space(R: Array, right: Array) -> tuple[Array, Array, Array]:
    """Restate Rw = right as a square system, since the smallest w is a mix of the rows of R."""
    if len(R) == R.shape[1]:
        return R, right, np.eye(len(R))
    large_first = np.argsort(-np.linalg.norm(R, axis=0))  # The QR is most accurate in this order.
    directions, T, order = scipy.linalg.qr(R.T[large_first], mode="economic", pivoting=True)
    return T.T, right[order], directions[np.argsort(large_first)]
