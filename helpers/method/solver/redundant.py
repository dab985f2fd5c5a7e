"""Find the columns that others add up to, such as the last of a full set of one-hot columns.

They make the normal equation singular, but they add nothing to a fit. So the fast route can
leave them out, and give them their share of the weight afterwards.
"""

from typing import NamedTuple

import numpy as np
lazy import scipy

from helpers.method.inputs import Array, Matrix
from helpers.method.solver.qr import noise_level


class Redundancy(NamedTuple):
    """The spare columns, a mix of columns that is constant for each, and its rounding error."""

    spare: Array
    mixes: Array
    errors: Array


def find(X: Matrix, gram: Array, means: Array, floor: float) -> Redundancy | None:
    """Return the redundancy in X, or None if some column is only nearly a mix of the others."""
    n, p = X.shape
    spread = np.sqrt(np.maximum(gram.diagonal(), 0))
    scale = np.where(spread > 0, spread, 1.0)
    # Cholesky's method takes the least explained column next, and stops when all are explained.
    T, order, rank, _ = scipy.linalg.lapack.dpstrf(gram / scale / scale[:, None], tol=floor)
    if rank in (0, p):
        return None
    kept, spare = order[:rank] - 1, order[rank:] - 1
    mixes = np.zeros((p, p - rank))
    mixes[kept] = scipy.linalg.solve_triangular(T[:rank, :rank], T[:rank, rank:])
    mixes[spare] = -np.eye(p - rank)
    mixes = np.where(np.abs(mixes) > floor, mixes, 0) / scale[:, None]

    # The Gram matrix cannot tell "exactly" from "nearly", so try the mixes on X itself.
    left = np.zeros(p - rank)
    for start in range(0, n, 4096):
        left += np.sum((X[start : start + 4096] @ mixes - means @ mixes) ** 2, axis=0)
    errors = noise_level(p) * np.hypot(spread, np.sqrt(n) * means) @ np.abs(mixes)
    return Redundancy(spare, mixes, errors) if np.all(np.sqrt(left) <= errors) else None


def smallest(weights: Array, redundancy: Redundancy, tolerance: float) -> Array | None:
    """Return the smallest weights that fit as well, or None if rounding could spoil them.

    Adding any amount of a mix to the weights only shifts every prediction by a constant.
    """
    _, mixes, errors = redundancy
    lengths = np.linalg.norm(mixes, axis=0)
    amounts, _, _, values = np.linalg.lstsq(mixes / lengths, weights)
    amounts /= lengths
    safe = values[-1] > 1e-3 and errors @ np.abs(amounts) <= tolerance
    return weights - mixes @ amounts if safe else None
