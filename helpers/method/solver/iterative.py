"""The route for ridge on a sparse table: conjugate gradients, which never builds a dense matrix.

Each step multiplies a vector by the Gram matrix, and a few dozen steps usually settle the weights.
"""

from itertools import count

import numpy as np
lazy import scipy

from helpers.method.inputs import Array, Matrix

MIN_STEPS, MAX_STEPS = 300, 20_000


def fit(X: Matrix, y: Array, alpha: float) -> tuple[float, Array] | None:
    """Return the intercept and weights, or None if they may have fewer than seven right digits."""
    n, p = X.shape
    Xt = X.T
    with np.errstate(all="ignore"):
        means, size = Xt @ np.ones(n) / n, np.bincount(X.indices, X.data**2, p)
        diagonal = size - n * means**2 + alpha
    # Scaling the equations to a unit diagonal saves most of the steps when some levels are rare.
    # No eigenvalue is then below `smallest`, which limits how far a residual can hide an error.
    smallest = alpha / (size.max() + alpha)
    if not smallest > 1e-7:
        return None
    if diagonal.max() < 4 * diagonal.min():  # With no rare levels, uneven scaling only adds steps.
        diagonal[:] = diagonal.mean()
    scale, steps, gram = 1 / np.sqrt(diagonal), count(), None

    def times_system(z: Array) -> Array:
        nonlocal gram
        # Many steps mean columns that go together, whose sparse Gram matrix is smaller than X.
        if next(steps) == 20 + 4 * X.nnz // n and (product := Xt.tocsr() @ X).nnz < 2 * X.nnz:
            gram = product
        w = scale * z
        uncentred = Xt @ (X @ w) if gram is None else gram @ w
        return scale * (uncentred - n * (means @ w) * means + alpha * w)

    system = scipy.sparse.linalg.LinearOperator((p, p), times_system, dtype=float)
    right = scale * (Xt @ (y - y.mean()))
    tolerance = min(1e-10, 1e-7 * smallest)
    # Give up after about as long as factorising a dense matrix would take.
    most = int(np.clip(p**3 / (10 * X.nnz + 1), MIN_STEPS, MAX_STEPS))
    z, unsettled = scipy.sparse.linalg.cg(system, right, rtol=tolerance, maxiter=most)
    if unsettled:
        return None
    return y.mean() - means @ (scale * z), scale * z
