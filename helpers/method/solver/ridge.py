"""Ridge from a Gram matrix of columns on a common scale, and its leave-one-out shortcut.

The recipes and `fit_table` both solve through this module.
"""

import numpy as np
import scipy

from helpers.method.inputs import Array


def solve_ridge(matrix: Array, right: Array, penalties: Array | float) -> tuple[Array, Array]:
    """Solve (matrix + diag(penalties)) w = right, for one penalty or one for each column.

    Returns:
        The weights, and the system's lower Cholesky factor.
    """
    system = matrix.copy()
    system.flat[:: len(system) + 1] += penalties
    factor = np.linalg.cholesky(system.T)  # Unlike SciPy's, this lets other threads run.
    return scipy.linalg.cho_solve((factor.T, False), right, check_finite=False), factor


def invert_lower(L: Array) -> Array:
    """Invert a lower triangular matrix in place, by halves, and return it.

    LAPACK could do it whole, but SciPy stops every other thread while it does.
    """
    if len(L) <= 128:
        L[:] = scipy.linalg.get_lapack_funcs("trtri", [L])(L, lower=True)[0]
        return L
    half = len(L) // 2
    first, second = invert_lower(L[:half, :half]), invert_lower(L[half:, half:])
    L[half:, :half] = -(second @ (L[half:, :half] @ first))
    return L


def left_out_residuals(residuals: Array, leverage: Array, copies: Array | int = 1) -> Array:
    """Return each row's residual from a fit without that row, with no refitting.

    A row's leverage h is the share of its fitted value that comes from its own target. Leaving it
    out turns its residual e into e / (1 - h), and leaving out all m copies of it into e / (1 - mh).
    """
    return residuals / np.maximum(1 - copies * leverage, 1e-12)
