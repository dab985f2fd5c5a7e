"""The one kind of model that every recipe returns: an encoder, then ridge, then a range."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.method.features.categories import Category
from helpers.method.features.encoder import Encoder
from helpers.method.inputs import Array, Rows
from helpers.method.linear import LinearModel
from helpers.method.metrics import rmse
from helpers.method.notes import count, note

AVERAGE = "(average row)"


@dataclass(frozen=True)
class Scale:
    """How the target's own units relate to the scale on which the model is linear."""

    log: bool
    low: float = -np.inf
    high: float = np.inf

    def forward(self, values: ArrayLike) -> Array:
        """Go from the target's units to the model's scale."""
        return np.log1p(values) if self.log else np.asarray(values, dtype=float)

    def back(self, values: Array) -> Array:
        """Go from the model's scale to the target's units, within the target's limits."""
        natural = np.expm1(np.minimum(values, 700)) if self.log else values
        return np.clip(natural, self.low, self.high)


def conformal_margin(errors: Array, coverage: float = 0.9) -> float:
    """Return the margin that a new error stays within, with at least this probability."""
    sizes = np.sort(np.abs(errors))
    rank = int(np.ceil(coverage * (len(sizes) + 1)))
    return float(sizes[rank - 1]) if rank <= len(sizes) else np.inf


@dataclass(eq=False)
class Fit:
    """Ridge at the penalty that cross-validation chose, and how far it then missed.

    Attributes:
        errors: Each training row's residual when it was held out, on the model's scale.
        margin: Half the width of the 90% range, on the model's scale.
    """

    linear: LinearModel
    alpha: float
    errors: Array
    margin: float

    @property
    def cv_rmse(self) -> float:
        """The cross-validated RMSE, on the model's scale."""
        return rmse(self.errors, np.zeros(len(self.errors)))


@dataclass(eq=False, repr=False)
class Model:
    """A fitted recipe. Its methods take raw rows: a DataFrame, or a dict for one row.

    Attributes:
        target: The name of the column that it predicts.
        scale: Whether the target is logged, and the limits of a prediction.
        fit: The weights, penalty and errors for rows like the training rows.
        new_group_fit: The same for rows of an unseen group, if the recipe names groups.
        choices: What was decided during fitting, in words. Printing the model shows them.
    """

    target: str
    scale: Scale
    encoder: Encoder
    column_means: Array
    target_range: tuple[float, float]
    fit: Fit
    groups: Category | None = None
    new_group_fit: Fit | None = None
    choices: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        lines = [f"Ridge model of {self.target!r} with {count(len(self.column_means), 'weight')}"]
        return "\n- ".join(lines + self.choices)

    def _parts(self, prepared: pd.DataFrame) -> tuple[Array, Array]:
        """Return the contributions (the average row's, then each feature's), and the margins."""
        blocks = self.encoder.blocks(prepared)
        cuts = np.cumsum([block.shape[1] for block in blocks])[:-1]
        means = np.split(self.column_means, cuts)

        def contributions(fit: Fit) -> Array:
            average = fit.linear.intercept + self.column_means @ fit.linear.weights
            weights = np.split(fit.linear.weights, cuts)
            effects = [b @ w - m @ w for b, w, m in zip(blocks, weights, means, strict=True)]
            return np.array([np.full(len(prepared), average), *effects])

        parts, margins = contributions(self.fit), np.full(len(prepared), self.fit.margin)
        if self.groups and self.new_group_fit and (new := self.groups.unseen(prepared)).any():
            parts[:, new] = contributions(self.new_group_fit)[:, new]
            margins[new] = self.new_group_fit.margin
        return parts, margins

    def _finish(self, prepared: pd.DataFrame, parts: Array, quiet: bool) -> Array:
        predictions = self.scale.back(parts.sum(axis=0))
        if not quiet:
            for remark in self._remarks(prepared, predictions):
                note(remark)
        return predictions

    def _remarks(self, prepared: pd.DataFrame, predictions: Array) -> Sequence[str]:
        found = [remark for f in self.encoder.features for remark in f.remarks(prepared)]
        low, high = self.target_range
        if len(odd := predictions[np.abs(predictions - (low + high) / 2) > high - low]):
            found.append(
                f"A prediction of {odd[0]:,.6g} is far outside the training targets, "
                f"{low:,.6g} to {high:,.6g}: do not trust it."
            )
        return list(dict.fromkeys(found))

    def predict(self, rows: Rows, *, quiet: bool = False) -> Array:
        """Return a prediction for each row, in the target's own units.

        Unseen levels and wild values are remarked on below the cell, unless ``quiet``.
        """
        prepared = self.encoder.prepare(rows)
        return self._finish(prepared, self._parts(prepared)[0], quiet)

    def predict_range(self, rows: Rows, *, quiet: bool = False) -> pd.DataFrame:
        """Return ``low``, ``prediction`` and ``high``: a range that holds about 90% of targets.

        The promise is about rows like the training rows, taken together.
        """
        prepared = self.encoder.prepare(rows)
        parts, margin = self._parts(prepared)
        middle = self._finish(prepared, parts, quiet)
        low, high = (self.scale.back(self.scale.forward(middle) + m) for m in (-margin, margin))
        return pd.DataFrame({"low": low, "prediction": middle, "high": high}, index=prepared.index)

    def contributions(self, rows: Rows) -> pd.DataFrame:
        """Return what each feature adds to the average prediction, on the model's scale."""
        prepared = self.encoder.prepare(rows)
        names = [AVERAGE, *(feature.name for feature in self.encoder.features)]
        parts = pd.DataFrame(self._parts(prepared)[0], index=names, columns=prepared.index)
        return parts.groupby(level=0, sort=False).sum().T

    def explain(self, row: Rows) -> pd.DataFrame:
        """Break one prediction into its features' contributions, largest first.

        Returns:
            A line for the average training row, then one for each feature. ``contribution`` is on
            the model's scale and sums to the prediction there. ``running total`` is in the
            target's units and ends at the prediction.
        """
        table = self.contributions(row)
        if len(table) != 1:
            raise ValueError(f"explain takes one row, not {len(table):,}. Try rows.iloc[0].")
        parts = table.iloc[0]
        parts = pd.concat([parts.iloc[:1], parts.iloc[1:].sort_values(key=np.abs, ascending=False)])
        held = self.scale.forward(self.predict(row))[0] - parts.sum()
        if abs(held) > 1e-9 * parts.abs().sum():
            parts["(held at the target's limit)"] = held
        total = Scale(self.scale.log).back(parts.cumsum())
        return pd.DataFrame({"contribution": parts, "running total": total})
