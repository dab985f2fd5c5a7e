"""How far a model missed on held-out rows, and what that says about its next miss."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from anytable.model.folds import KINDS, MIN_ERRORS, Novelty
from helpers.method.inputs import Array
from helpers.method.linear import LinearModel
from helpers.method.splits import Fold

MIN_GAP_ERRORS = 40  # The fewest from which rows with a gap get a steady range of their own.


@dataclass(frozen=True)
class Scale:
    """How the target's own units relate to the scale on which the model is linear.

    Attributes:
        log: Whether the model's scale is log(target + lift) - smearing.
        low: The lowest prediction to give.
        high: The highest.
        lift: What is added before the log, in the target's units.
        smearing: The log of the factor by which the mean exceeds the typical value. With 0, a
            model of the log predicts the typical value.
    """

    log: bool
    low: float = -np.inf
    high: float = np.inf
    lift: float = 0.0
    smearing: float = 0.0

    def forward(self, values: ArrayLike) -> Array:
        """Go from the target's units to the model's scale."""
        if self.log:
            return np.log(np.maximum(np.add(values, self.lift), 1e-300)) - self.smearing
        return np.asarray(values, dtype=float)

    def back(self, values: Array) -> Array:
        """Go from the model's scale to the target's units, within the target's limits."""
        if self.log:
            values = np.exp(np.minimum(values + self.smearing, 700)) - self.lift
        return np.clip(values, self.low, self.high)

    def smeared(self, y: Array, fitted: Array) -> Scale:
        """Return the scale on which these fitted values come back with the same total as ``y``.

        Undoing a log gives a typical value, which is less than the mean. The ratio of the totals
        corrects that. Duan's mean of exp(residual) overshoots where small targets scatter most.
        A lost decimal point must not raise every prediction, so a row or two that lie far beyond
        the third highest count as it does. The more the others scatter, the further that is.
        """
        if not self.log:
            return self
        above = np.log(y + self.lift) - fitted
        third = np.sort(above[y > 0])[-3:].min(initial=np.inf)
        far = np.log(5) + np.ptp(np.quantile(above, [0.25, 0.75]))
        capped = fitted + np.where(above > third + far, third, above)
        total, ceiling = np.logaddexp.reduce(capped), np.log(self.high + self.lift)
        smearing = total - np.logaddexp.reduce(fitted)
        for _ in range(8 if np.isfinite(ceiling) else 0):  # Make up what a cap takes off the total.
            smearing += total - np.logaddexp.reduce(np.minimum(fitted + smearing, ceiling))
        return replace(self, smearing=float(smearing))


def conformal_margin(errors: Array, coverage: float = 0.9) -> float:
    """Return a margin that holds at least this share of new errors."""
    sizes = np.sort(np.abs(errors))
    rank = int(np.ceil(coverage * (len(sizes) + 1)))
    return float(sizes[rank - 1]) if rank <= len(sizes) else np.inf


@dataclass(eq=False)
class Fit:
    """The weights for one kind of row, and how far the recipe missed on such rows.

    Attributes:
        linear: The intercept and weights.
        alpha: The ridge penalty.
        errors: The residuals of held-out rows, on the model's scale. For later rows, the part
            that each period shares is enlarged, since the range is made from these.
        rmse: The held-out RMSE in the target's units, with nothing enlarged.
        interval: A 95% confidence interval for the long-run RMSE. A test set's varies more.
        cases: How many unrelated cases the errors come from: groups, or else rows.
        misses: The median miss and the 90th percentile, in the target's units.
        gaps: For each column whose gaps may widen a range, a mask of the errors of rows with one.
    """

    linear: LinearModel
    alpha: float
    errors: Array
    rmse: float
    interval: tuple[float, float]
    cases: int
    misses: tuple[float, ...] = ()
    gaps: Mapping[str, Array] = frozendict()

    @property
    def cv_rmse(self) -> float:
        """The held-out RMSE, on the model's scale."""
        return float(np.sqrt(np.mean(self.errors**2)))

    @property
    def margin(self) -> float:
        """Half the width of the 90% range, on the model's scale."""
        return self.reach(0.9)[1]

    def has_measured(self, gap: str) -> bool:
        """Tell whether enough held-out rows lacked this column to give a range of their own."""
        return bool(self.gaps[gap].sum() >= MIN_GAP_ERRORS)

    def _errors_with(self, gaps: Sequence[str]) -> Array:
        """Return the errors of the rows that had the costliest of these gaps, or that had none."""
        if gaps:
            return max((self.errors[self.gaps[name]] for name in gaps), key=conformal_margin)
        whole = np.ones(len(self.errors), dtype=bool)
        for name in filter(self.has_measured, self.gaps):
            whole &= ~self.gaps[name]
        return self.errors[whole] if whole.sum() >= MIN_GAP_ERRORS else self.errors

    def reach(
        self, coverage: float, extra: Array | None = None, gaps: Sequence[str] = ()
    ) -> tuple[float, float]:
        """Return what to add to a typical value for each end of its range, on the model's scale.

        Args:
            coverage: The share of targets to hold.
            extra: A sample of further errors to allow for, which may be lopsided.
            gaps: The columns that the row lacks, among those that were measured.
        """
        errors = self._errors_with(gaps)
        n = len(errors)
        if self.cases < n and coverage <= n / (n + 1):
            # A group's errors rise and fall together, so the allowance for luck counts groups.
            coverage = min(coverage * (1 + 1 / self.cases), 1 - 0.5 / n) * n / (n + 1)
        margin = conformal_margin(errors, coverage)
        if extra is None or np.isinf(margin):
            return -margin, margin
        size = max(n, len(extra))
        errors = np.resize(errors, size) + np.resize(extra, size)
        low, high = np.quantile(errors, [(1 - coverage) / 2, (1 + coverage) / 2], method="weibull")
        return min(low, -margin), max(high, margin)


class HeldOut(NamedTuple):
    """Predictions, in the target's units, of some training rows by fits that never saw them."""

    kind: str  # What the rows were to those fits.
    positions: Array
    predictions: Array


def held_out_by_kind(
    rows: pd.DataFrame, novelty: Novelty, folds: Sequence[Fold], predicted: Sequence[Array]
) -> list[HeldOut]:
    """Join what was predicted for each fold, for each kind of row that has enough errors."""
    kinds = np.concatenate([novelty.kinds_in(rows, fold) for fold in folds])
    positions, predictions = np.concatenate([s for _, s in folds]), np.concatenate(predicted)
    return [
        HeldOut(kind, positions[mask], predictions[mask])
        for kind in KINDS
        if (mask := kinds == kind).sum() >= MIN_ERRORS
    ]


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
    spread = np.sqrt(np.sum(surplus**2) * size / (size - 1))
    spread = max(spread, np.sqrt(2 / len(misses))) * (1 + 20 / n)
    factor = float(np.exp(scipy.special.stdtrit(size - 1, 0.975) * spread / 2))
    return error, (error / factor, error * factor)


def with_unsure_periods(errors: Array, periods: Array) -> Array:
    """Enlarge what the errors of each period share, as Student's t would for so few periods.

    A good or a bad year moves all of its rows, and two or three years say little about the next.
    """
    shared = (np.bincount(periods, errors) / np.bincount(periods))[periods]
    widen = scipy.special.stdtrit(max(periods.max() + 1, 2), 0.95) / scipy.special.ndtri(0.95)
    return errors + (widen - 1) * shared


def costly_gaps(errors: Array, held_out: pd.DataFrame, columns: Sequence[str]) -> dict[str, Array]:
    """Mark the held-out rows with each gap, unless they prove that the usual range will serve."""
    found = {}
    for name in columns:
        gap = held_out[name].isna().to_numpy()
        usual = conformal_margin(errors[~gap])
        if gap.sum() < MIN_GAP_ERRORS or np.mean(np.abs(errors[gap]) <= usual) < 0.85:
            found[name] = gap
    return found
