"""Ridge from a Gram matrix of columns on a common scale, and its leave-one-out shortcut.

The recipes and `fit_table` both solve through this module.
"""

import ctypes

import numpy as np
lazy from scipy.linalg import cho_solve, cython_lapack

from helpers.method.inputs import Array, Matrix
from helpers.method.linear import LinearModel, fit_linear
from helpers.method.solver import gram


def solve_ridge(matrix: Array, right: Array, penalties: Array | float, factor: Array) -> Array:
    """Solve (matrix + diag(penalties)) w = right, for one penalty or one for each column.

    The system's Cholesky factor is written into ``factor``, which must be zero above its diagonal.
    """
    cholesky(matrix, penalties, factor)
    return cho_solve((factor.T, False), right, check_finite=False)


def cholesky(matrix: Array, diagonal: Array | float, L: Array) -> Array:
    """Fill in and return the lower triangular L for which L Lᵀ = matrix + diag(diagonal)."""
    np.copyto(L, matrix, where=np.tri(len(L), dtype=bool))
    L.flat[:: len(L) + 1] += diagonal
    return lapack("potrf", L)


def invert_lower(L: Array) -> Array:
    """Invert a lower triangular matrix in place, and return it."""
    return lapack("trtri", L, b"N")


def lapack(name: str, L: Array, *options: bytes) -> Array:
    """Run a LAPACK routine on a lower triangle, in place.

    SciPy's Python wrappers stop every other thread while they run, and NumPy's copy the matrix
    twice. So this calls the routine that SciPy exports for compiled code, as Numba does.
    """
    L = np.ascontiguousarray(L)
    capsule = cython_lapack.__pyx_capi__[{"float32": "s", "float64": "d"}[L.dtype.name] + name]
    api, pointer, anything = ctypes.pythonapi, ctypes.c_void_p, ctypes.py_object
    label = ctypes.PYFUNCTYPE(pointer, anything)(("PyCapsule_GetName", api))(capsule)
    address = ctypes.PYFUNCTYPE(pointer, anything, pointer)(("PyCapsule_GetPointer", api))
    size, failed = np.array([len(L)]), np.array([0])
    # Fortran reads the rows as columns, so our lower triangle is its upper.
    arguments = b"U", *options, size.ctypes, L.ctypes, size.ctypes, failed.ctypes
    routine = ctypes.CFUNCTYPE(None, *[pointer] * len(arguments))(address(capsule, label))
    if len(L):
        routine(*arguments)
    if failed[0]:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    return L


def left_out_residuals(residuals: Array, leverage: Array, copies: Array | int = 1) -> Array:
    """Return each row's residual from a fit without that row, with no refitting.

    A row's leverage h is the share of its fitted value that comes from its own target. Leaving it
    out turns its residual e into e / (1 - h), and leaving out all m copies of it into e / (1 - mh).
    """
    return residuals / np.maximum(1 - copies * leverage, 1e-12)


class Ridges:
    """Ridge at any positive penalty from one Gram matrix, for columns on a common scale."""

    def __init__(self, X: Matrix, y: Array) -> None:
        self.X, self.y = X, y
        sums = gram.products(X, y - y.mean(), np.zeros(X.shape[1]))
        self.matrix, self.right, _, _, self.means, _ = gram.centre(sums)

    def at(self, alpha: float) -> LinearModel:
        """Return the fit at one penalty."""
        try:
            weights = solve_ridge(self.matrix, self.right, alpha, np.zeros(self.matrix.shape))
        except np.linalg.LinAlgError:  # The penalty is so small that it was lost in rounding.
            return fit_linear(self.X, self.y, alpha)
        return LinearModel(float(self.y.mean() - self.means @ weights), weights)

    def leave_one_out(self, alphas: Array, records: Array | None = None) -> Array:
        """Predict each row from all the others, with a column of predictions for each penalty.

        Rows with the same number in ``records`` are copies, and are left out together.
        """
        n, y = len(self.y), self.y[:, None]
        values, vectors = np.linalg.eigh(self.matrix)
        shrink = 1 / (np.maximum(values, 0)[:, None] + alphas)
        weights = vectors @ ((self.right @ vectors)[:, None] * shrink)
        residuals = y - y.mean() - (self.X @ weights - self.means @ weights)
        # Leverages take most of the time, and need few digits unless a penalty is minute.
        precision = np.float32 if self.X.size > 100_000 and alphas.min() >= 1e-3 else float
        middle = (self.means @ vectors).astype(precision)
        vectors, shrink = vectors.astype(precision, order="C"), shrink.astype(precision)
        leverage = np.empty_like(residuals)
        for start in range(0, n, 1024):
            rows = slice(start, start + 1024)
            rotated = self.X[rows].astype(precision) @ vectors
            rotated -= middle
            leverage[rows] = 1 / n + np.square(rotated, out=rotated) @ shrink
        copies = 1 if records is None else np.bincount(records)[records, None]
        return y - left_out_residuals(residuals, leverage, copies)
