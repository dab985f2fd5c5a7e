"""Ridge from a Gram matrix of columns on a common scale, and its leave-one-out shortcut.

The recipes and `fit_table` both solve through this module. SciPy's LAPACK stops every other thread
while it runs, and NumPy's copies its input twice. So a large matrix is factorised and inverted by
blocks here, which leaves nearly all of the work to matrix products.
"""

import numpy as np
lazy import scipy

from helpers.method.inputs import Array

BLOCK = 64


def solve_ridge(matrix: Array, right: Array, penalties: Array | float, factor: Array) -> Array:
    """Solve (matrix + diag(penalties)) w = right, for one penalty or one for each column.

    The system's Cholesky factor is written into ``factor``, which must be zero above its diagonal.
    """
    cholesky(matrix, penalties, factor)
    return scipy.linalg.cho_solve((factor.T, False), right, check_finite=False)


def cholesky(matrix: Array, diagonal: Array | float, L: Array) -> Array:
    """Fill in and return the lower triangular L for which L Lᵀ = matrix + diag(diagonal)."""
    diagonal = np.broadcast_to(diagonal, len(matrix))
    for start in range(0, len(L), BLOCK):
        done, own, below = slice(start), slice(start, start + BLOCK), slice(start + BLOCK, None)
        rest = matrix[start:, own] - L[start:, done] @ L[own, done].T
        L[own, own] = np.linalg.cholesky(rest[:BLOCK] + np.diag(diagonal[own]))
        if len(rest) > BLOCK:
            L[below, own] = rest[BLOCK:] @ invert_lower(L[own, own].copy()).T
    return L


def invert_lower(L: Array) -> Array:
    """Invert a lower triangular matrix in place, and return it."""
    if len(L) <= BLOCK:
        L[:] = scipy.linalg.get_lapack_funcs("trtri", [L])(L, lower=True)[0]
        return L
    half = len(L) // 2
    first, second = invert_lower(L[:half, :half]), invert_lower(L[half:, half:])
    corner = L[half:, :half] @ first
    np.matmul(second, np.negative(corner, out=corner), out=L[half:, :half])
    return L


def left_out_residuals(residuals: Array, leverage: Array, copies: Array | int = 1) -> Array:
    """Return each row's residual from a fit without that row, with no refitting.

    A row's leverage h is the share of its fitted value that comes from its own target. Leaving it
    out turns its residual e into e / (1 - h), and leaving out all m copies of it into e / (1 - mh).
    """
    return residuals / np.maximum(1 - copies * leverage, 1e-12)
