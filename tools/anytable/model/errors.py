"""How far a model missed on held-out rows, and what that says about its next miss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from anytable.model.folds import BOTH, KINDS, LATER, NEW_GROUP, Novelty, as_days
from helpers.method.inputs import Array
from helpers.method.linear import LinearModel
from helpers.method.splits import Fold, label_codes

if TYPE_CHECKING:
    from anytable.model.training import Training

MIN_ERRORS = 9  # The fewest that can give a 90% range.


@dataclass(frozen=True)
class Scale:
    """How the target's own units relate to the scale on which the model is linear.

    Attributes:
        log: Whether the model's scale is log(target + lift).
        low: The lowest prediction to give.
        high: The highest.
        lift: What is added before the log, in the target's units.
    """

    log: bool
    low: float = -np.inf
    high: float = np.inf
    lift: float = 0.0

    def forward(self, values: ArrayLike) -> Array:
        """Go from the target's units to the model's scale."""
        if self.log:
            return np.log(np.maximum(np.add(values, self.lift), 1e-300))
        return np.asarray(values, dtype=float)

    def back(self, values: Array) -> Array:
        """Go from the model's scale to the target's units, within the target's limits."""
        natural = np.exp(np.minimum(values, 700)) - self.lift if self.log else values
        return np.clip(natural, self.low, self.high)


def conformal_margin(errors: Array, coverage: float = 0.9) -> float:
    """Return the margin that a new error stays within, with at least this probability."""
    sizes = np.sort(np.abs(errors))
    rank = int(np.ceil(coverage * (len(sizes) + 1)))
    return float(sizes[rank - 1]) if rank <= len(sizes) else np.inf


@dataclass(eq=False)
class Fit:
    """The weights for one kind of row, and how far the recipe missed on such rows.

    Attributes:
        linear: The intercept and weights.
        alpha: The ridge penalty.
        errors: The residuals of held-out rows, on the model's scale.
        rmse: Their RMSE in the target's units.
        interval: A 95% interval for that RMSE.
        cases: How many unrelated cases the errors come from: groups, or else rows.
    """

    linear: LinearModel
    alpha: float
    errors: Array
    rmse: float
    interval: tuple[float, float]
    cases: int

    @property
    def cv_rmse(self) -> float:
        """The held-out RMSE, on the model's scale."""
        return float(np.sqrt(np.mean(self.errors**2)))

    @property
    def margin(self) -> float:
        """Half the width of the 90% range, on the model's scale."""
        return self.reach(0.9)[1]

    def reach(self, coverage: float, extra: Array | None = None) -> tuple[float, float]:
        """Return what to add to a prediction for each end of its range, on the model's scale.

        ``extra`` is a sample of further errors to allow for, which may be lopsided.
        """
        n = len(self.errors)
        if self.cases < n and coverage <= n / (n + 1):
            # A group's errors rise and fall together, so the allowance for luck counts groups.
            coverage = min(coverage * (1 + 1 / self.cases), 1 - 0.5 / n) * n / (n + 1)
        margin = conformal_margin(self.errors, coverage)
        if extra is None or np.isinf(margin):
            return -margin, margin
        size = max(n, len(extra))
        errors = np.resize(self.errors, size) + np.resize(extra, size)
        low, high = np.quantile(errors, [(1 - coverage) / 2, (1 + coverage) / 2], method="weibull")
        return min(low, -margin), max(high, margin)


@dataclass
class HeldOut:
    """Predictions of training rows by fits that never saw them.

    Attributes:
        positions: The rows that were predicted.
        kinds: What kind of row each was to the fit that predicted it.
        predictions: In the target's units, with a column for each candidate penalty.
    """

    positions: Array
    kinds: Array
    predictions: Array

    def by_kind(self) -> dict[str, HeldOut]:
        """Return the part for each kind of row that there is enough of to judge."""
        masks = {kind: self.kinds == kind for kind in KINDS}
        return {
            kind: HeldOut(*(values[mask] for values in vars(self).values()))
            for kind, mask in masks.items()
            if mask.sum() >= MIN_ERRORS
        }


def hold_out(
    predict: Callable[[Array, Array], Array],
    rows: pd.DataFrame,
    folds: Sequence[Fold],
    novelty: Novelty,
    each: Callable = map,
) -> HeldOut:
    """Call ``predict(fit, score)`` for each fold, and note the kind of each scored row.

    ``each`` does the calls, as `map` or a pool of threads would.
    """
    parts = []
    predicted = each(lambda fold: predict(*fold), folds)
    for (fit, score), predictions in zip(folds, predicted, strict=True):
        kinds = Novelty(rows.iloc[fit], novelty.groups, novelty.time).kinds(rows.iloc[score])
        parts.append((score, kinds, predictions))
    return HeldOut(*map(np.concatenate, zip(*parts, strict=True)))


def related(rows: pd.DataFrame, novelty: Novelty, kind: str) -> Array:
    """Give the same number to rows whose errors are likely to go the same way."""
    if kind in (NEW_GROUP, BOTH):
        return label_codes(rows[novelty.groups].reset_index(drop=True), novelty.groups)
    if kind == LATER:
        ranks = pd.Series(as_days(rows[novelty.time])).rank(method="min").to_numpy()
        return pd.factorize((ranks - 1) * 10 // len(rows))[0]
    return np.arange(len(rows))


def rmse_interval(misses: Array, cases: Array, n: int) -> tuple[float, tuple[float, float]]:
    """Return the RMSE and a 95% interval, from how much the squared misses vary between cases.

    With few training rows, n, the held-out fits share their luck and differ from the final one,
    which this variation does not show. The factor 1 + 20 / n was set by simulation to allow for it.
    """
    if cases.max() == 0:
        cases = np.arange(len(misses))
    error, size = float(np.sqrt(np.mean(misses**2))), cases.max() + 1
    if error == 0:
        return 0.0, (0.0, 0.0)
    surplus = np.bincount(cases, (misses / error) ** 2 - 1) / len(misses)
    doubt = np.sqrt(np.sum(surplus**2) * size / (size - 1))
    doubt = max(doubt, np.sqrt(2 / len(misses))) * (1 + 20 / n)
    factor = float(np.exp(scipy.special.stdtrit(size - 1, 0.975) * doubt / 2))
    return error, (error / factor, error * factor)


def judge(
    linear: LinearModel,
    alpha: float,
    scale: Scale,
    held: HeldOut,
    training: Training,
    novelty: Novelty,
    kind: str,
) -> Fit:
    """Return a `Fit` with the errors of the held-out rows of one kind."""
    y, predictions = training.y[held.positions], held.predictions
    cases = related(training.rows.iloc[held.positions], novelty, kind)
    error, interval = rmse_interval(y - predictions, cases, len(training.y))
    if scale.log:  # A held-out fit that took no log may have predicted less than nothing.
        predictions = np.where(predictions + scale.lift > 0, predictions, y.min())
    errors = scale.forward(y) - scale.forward(predictions)
    unrelated = len(y) if kind == LATER else int(cases.max() + 1)
    return Fit(linear, alpha, errors, error, interval, unrelated)
