"""Win back the digits that rounding cost a fit, by fitting its residuals.

At the best fit the residuals e satisfy Xᵀe = alpha w. What is left of that equation says how to
correct the weights, but it is a tiny difference of large sums, which ordinary arithmetic gets
wrong. So each number is cut into a coarse part, short enough for sums of products to be exact,
and a small remainder, whose rounding errors hardly matter.
"""

from collections.abc import Callable

import numpy as np

from helpers.method.inputs import Array, Matrix, dense


def polish(
    X: Matrix, y: Array, alpha: float, fit: tuple[float, Array], solve: Callable[[Array], Array]
) -> tuple[float, Array]:
    """Improve a fit, given a way to ``solve`` its centred normal equation for any right side."""
    intercept, weights = fit
    n, p = X.shape
    bits = (52 - max(n, p + 1).bit_length()) // 2
    step = max(64, 2**15 // (p + 1))
    starts = range(0, n, step)
    # Dividing by powers of two is exact, and brings every column between -1 and 1.
    largest = np.max([np.abs(dense(X[i : i + step])).max(axis=0) for i in starts], axis=0)
    scale = _power_of_two(np.append(largest, 1))
    w = _cut(np.append(weights, intercept) * scale, bits)
    e_limit = np.abs(y - intercept - X @ weights).max()

    exact, rest, totals = np.zeros((3, p + 1))
    for i in starts:
        block = np.column_stack([dense(X[i : i + step]), np.ones(min(step, n - i))]) / scale
        coarse, fine = _cut(block, bits, limit=0.5)
        residuals = (y[i : i + step] - coarse @ w[0]) - (coarse @ w[1] + fine @ (w[0] + w[1]))
        e = _cut(residuals, bits, limit=e_limit)
        exact += e[0] @ coarse
        rest += e[1] @ coarse + residuals @ fine
        totals += np.ones(len(block)) @ block
    left, means = (exact + rest) * scale, (totals * scale)[:-1] / n
    change = solve(left[:-1] - left[-1] * means - alpha * weights)
    return intercept + (left[-1] / n - means @ change), weights + change


def _power_of_two(values: Array | float) -> Array:
    """Return the next power of two above each value."""
    return np.ldexp(1.0, np.frexp(values)[1])


def _cut(values: Array, bits: int, limit: float | None = None) -> tuple[Array, Array]:
    """Cut values into multiples of a common step, 2⁻ᵇⁱᵗˢ of their limit, and what remains."""
    step = _power_of_two(np.abs(values).max() if limit is None else limit) / 2**bits
    coarse = np.rint(values / step) * step
    return coarse, values - coarse
