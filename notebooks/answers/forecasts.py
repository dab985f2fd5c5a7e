"""Score predictions of hidden targets, on a scale from guessing the mean to a careful solution."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from coursekit.classroom.homework import Score
from helpers.method.inputs import Array
from helpers.method.metrics import rmse

SLACK = 1.1  # An error within this factor of the careful solution's earns full marks.
COVERAGE, LEAST_COVERAGE = 0.9, 0.85


def as_logs(result: Any, shape: tuple[int, ...]) -> Array | None:
    """Return the logs of a result, if it is finite numbers in this shape. Below 0 counts as 0."""
    try:
        values = np.asarray(result, dtype=float)
    except TypeError, ValueError:
        return None
    if values.shape not in (shape, (*shape, 1)) or not np.isfinite(values).all():
        return None
    return np.log1p(np.maximum(values.reshape(shape), 0))


def skill(error: float, naive: float, careful: float) -> float:
    """Return 0 for the naive error and 1 for the careful one. Each halving earns the same."""
    if error <= SLACK * careful:
        return 1.0
    return 0.0 if error >= naive else float(np.log(naive / error) / np.log(naive / SLACK / careful))


def score_predictions(result: Any, truth: ArrayLike, past: ArrayLike, careful: Any) -> Score:
    """Score by the RMSE of the logs, given the hidden targets, the known ones and a solution."""
    y = np.log1p(np.asarray(truth))
    if (logs := as_logs(result, y.shape)) is None:
        return Score(0, f"The result should be {len(y)} numbers, with no gap or infinity.")
    guesses = logs, np.full(len(y), np.log1p(np.asarray(past)).mean()), np.log1p(careful)
    yours, naive, best = (rmse(y, guess) for guess in guesses)
    summary = (
        f"Your RMSE on the log scale is {yours:.3f}. Always guessing the mean scores {naive:.3f}, "
        f"and a careful solution {best:.3f}."
    )
    return Score(skill(yours, naive, best), summary)


def covered(ranges: Array, y: Array) -> Array:
    """Tell which values lie in their row's range, ends included."""
    return (ranges[:, 0] <= y) & (y <= ranges[:, 1])


def interval_score(ranges: Array, y: Array) -> float:
    """Return the mean width plus a charge for each miss, which honest ranges make smallest."""
    low, high = ranges.T
    outside = np.maximum(low - y, 0) + np.maximum(y - high, 0)
    return float(np.mean(high - low + 2 / (1 - COVERAGE) * outside))


def score_ranges(result: Any, truth: ArrayLike, past: ArrayLike, careful: Any) -> Score:
    """Score 90% ranges by the interval score of the logs, less any shortfall in coverage."""
    y = np.log1p(np.asarray(truth))
    if (logs := as_logs(result, (len(y), 2))) is None:
        return Score(0, f"The result should be {len(y)} rows of low and high, with no gap.")
    before: Array = np.log1p(np.asarray(past, dtype=float))
    usual = np.full((len(y), 2), np.quantile(before, [0.05, 0.95]))
    solution = np.log1p(np.asarray(careful))
    yours, naive, best = (interval_score(ranges, y) for ranges in (logs, usual, solution))
    coverage = covered(logs, y).mean()
    needed = min(LEAST_COVERAGE, covered(solution, y).mean())
    summary = (
        f"Your ranges hold {coverage:.0%} of the values, and their interval score is {yours:.2f}. "
        f"One range for every row scores {naive:.2f}, and a careful solution {best:.2f}."
    )
    return Score(skill(yours, naive, best) * min(1.0, coverage / needed), summary)
