"""The one kind of model that every recipe returns: a schema, an encoder, ridge, then a range."""

import os
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from anytable.model import explaining, predicting
from anytable.model.errors import Fit, Scale
from anytable.model.folds import FAMILIAR, NEW_GROUP, Novelty
from anytable.model.remarks import Caution, by_row, cautions, misspelt_keys
from anytable.model.spellings import Spellings, match_headers, respell
from anytable.model.unknowns import Unknowns
from anytable.reading.schema import Schema
from helpers.method.features.encoder import Encoder
from helpers.method.inputs import Array, Rows, as_rows
from helpers.method.notes import count, note, rounded

BATCH = 4096  # Rows to encode at a time, so that X is never held whole.


def centred_effects(
    encoder: Encoder, means: Array, weights: Array, prepared: pd.DataFrame
) -> Array:
    """Return what each feature adds to the average prediction, with a column for each row.

    A feature that knows nothing about a row adds nothing. ``means`` are those of the columns of X.
    """
    effects = np.empty((len(encoder.features), len(prepared), *weights.shape[1:]))
    for start in range(0, len(prepared), BATCH):
        rows, end = prepared.iloc[start : start + BATCH], 0
        for i, block in enumerate(encoder.blocks(rows)):
            own = slice(end, end := end + block.shape[1])
            effect = block @ weights[own] - means[own] @ weights[own]
            effect[encoder.features[i].unknown(rows)] = 0
            effects[i, start : start + BATCH] = effect
    return effects


@dataclass(eq=False, repr=False)
class Model:
    """A fitted recipe. Its methods take raw rows: a DataFrame, or a dict for one row.

    Attributes:
        target: The name of the column that it predicts.
        schema: How each column that it uses is read.
        scale: Whether the target is logged, and the limits of a prediction.
        fits: The weights, penalty and errors for each kind of row that could be judged:
            "familiar", "new group", "later" and "new group, later".
        spellings: How the training rows wrote each level.
        sample: Up to 1,000 of the training rows, typed, without the target.
        choices: What was decided during fitting, in words. Printing the model shows them.
    """

    target: str
    schema: Schema
    scale: Scale
    encoder: Encoder
    column_means: Array
    target_range: tuple[float, float]
    novelty: Novelty
    fits: dict[str, Fit]
    sample: pd.DataFrame
    unused: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    spellings: Spellings = field(default_factory=dict)

    def __repr__(self) -> str:
        lines = [f"Ridge model of {self.target!r} with {count(len(self.column_means), 'weight')}"]
        for kind, fit in self.fits.items():
            low, high = map(rounded, fit.interval)
            lines.append(
                f"RMSE for {self.novelty.describe(kind)}: {rounded(fit.rmse)} (95% interval {low} "
                f"to {high}), measured on {count(len(fit.errors), 'held-out row')}."
            )
        return "\n- ".join(lines + self.choices)

    @property
    def columns(self) -> list[str]:
        """The columns that a row must have."""
        return list(self.schema.columns)

    @property
    def fit(self) -> Fit:
        """The weights, penalty and errors for rows like the training rows."""
        return self._fit_for(FAMILIAR)

    @property
    def new_group_fit(self) -> Fit | None:
        """The same for rows of an unseen group, if the model has groups."""
        return self.fits.get(NEW_GROUP)

    @cached_property
    def _unknowns(self) -> Unknowns:
        return Unknowns(self)

    def _fit_for(self, kind: str) -> Fit:
        """Return the fit for a kind of row or, if it was too rare to judge, the least sure one."""
        if kind in self.fits:
            return self.fits[kind]
        return max(self.fits.values(), key=lambda fit: fit.cv_rmse)

    def read(self, rows: Rows) -> pd.DataFrame:
        """Return the model's columns, read as they were in training."""
        return self._read(rows)[0]

    def _read(self, rows: Rows) -> tuple[pd.DataFrame, list[Caution]]:
        known = [*self.columns, *self.unused, self.target]
        rows = match_headers(rows, known)
        typed, unread = self.schema.apply(rows)
        found = misspelt_keys(rows, known, len(typed))
        found += [Caution(remark.reason, remark.rows) for remark in unread]
        return respell(typed, as_rows(rows), self.spellings), found

    def _parts(self, prepared: pd.DataFrame, kinds: Array) -> Array:
        """Return the contributions: the average row's, then each feature's."""
        parts, means = np.empty((1 + len(self.encoder.features), len(prepared))), self.column_means
        for kind in np.unique(kinds):
            chosen, linear = kinds == kind, self._fit_for(kind).linear
            rows = prepared if chosen.all() else prepared[chosen]
            parts[0, chosen] = linear.intercept + means @ linear.weights
            parts[1:, chosen] = centred_effects(self.encoder, means, linear.weights, rows)
        if self.scale.log:
            for unknown in self._unknowns.among(prepared, kinds):
                parts[1 + unknown.feature, unknown.rows] += unknown.cost()[0]
        return parts

    def predict_typed(self, typed: pd.DataFrame) -> Array:
        """Predict rows that `read` has returned, without remarks."""
        parts = self._parts(self.encoder.prepare(typed), self.novelty.kinds(typed))
        return self.scale.back(parts.sum(axis=0))

    def _predict(self, rows: Rows) -> tuple[pd.DataFrame, Array, Array, list[Caution]]:
        """Return the prepared rows, their kinds and predictions, and what to say about them."""
        typed, found = self._read(rows)
        prepared, kinds = self.encoder.prepare(typed), self.novelty.kinds(typed)
        predictions = self.scale.back(self._parts(prepared, kinds).sum(axis=0))
        return (
            prepared,
            kinds,
            predictions,
            found + cautions(self, typed, prepared, kinds, predictions),
        )

    def predict(self, rows: Rows, *, quiet: bool = False) -> Array:
        """Return a prediction for each row, in the target's own units.

        Unseen levels and wild values are remarked on below the cell, unless ``quiet``.
        """
        if quiet:
            return self.predict_typed(self.read(rows))
        prepared, _, predictions, found = self._predict(rows)
        for caution in found:
            note(caution.in_full(prepared))
        return predictions

    def predict_range(
        self, rows: Rows, coverage: float = 0.9, *, quiet: bool = False, remarks: bool = False
    ) -> pd.DataFrame:
        """Return ``low``, ``prediction`` and ``high``: a range meant to hold the true target.

        Args:
            rows: The rows to predict.
            coverage: The share of targets to hold, among rows of the same kind taken together.
                A new group, a later time or an unknown value gets a range of its own width.
            quiet: Make no remarks below the cell.
            remarks: Add a ``remark`` column, which is empty for an ordinary row.
        """
        if not isinstance(coverage, float) or not 0 < coverage < 1:
            raise ValueError(f"coverage is a share between 0 and 1, such as 0.9, not {coverage!r}.")
        prepared, kinds, middle, found = self._predict(rows)
        reach = self._reach(prepared, kinds, coverage)
        if np.isinf(reach).any():
            endless = f"There were too few training rows to bound a {100 * coverage:g}% range."
            found.append(Caution(endless, np.flatnonzero(np.isinf(reach[0]))))
        if not quiet:
            for caution in found:
                note(caution.in_full(prepared))
        low, high = (self.scale.back(self.scale.forward(middle) + end) for end in reach)
        ranges = pd.DataFrame({"low": low, "prediction": middle, "high": high}, prepared.index)
        if remarks:
            ranges["remark"] = by_row(found, len(ranges))
        return ranges

    def _reach(self, prepared: pd.DataFrame, kinds: Array, coverage: float) -> Array:
        """Return how far each row's range reaches: as for its kind, and more for unknown values."""
        unknowns, reach = self._unknowns.among(prepared, kinds), np.empty((len(prepared), 2))
        patterns = pd.DataFrame(dict(enumerate([kinds, *(unknown.rows for unknown in unknowns)])))
        for rows in patterns.groupby(list(patterns)).indices.values():
            extra = [unknown.cost()[1] for unknown in unknowns if unknown.rows[rows[0]]]
            fit = self._fit_for(kinds[rows[0]])
            reach[rows] = fit.reach(coverage, np.sum(extra, axis=0) if extra else None)
        return reach.T

    def contributions(self, rows: Rows) -> pd.DataFrame:
        """Return what each feature adds to the average prediction, on the model's scale."""
        typed = self.read(rows)
        parts = self._parts(self.encoder.prepare(typed), self.novelty.kinds(typed))
        names = [explaining.AVERAGE, *(feature.name for feature in self.encoder.features)]
        table = pd.DataFrame(parts, index=names, columns=typed.index)
        return table.groupby(level=0, sort=False).sum().T

    def explain(self, row: Rows) -> pd.DataFrame:
        """Break one prediction down by the table's own columns, largest first.

        A column's own effect is how far the prediction lies from those that the row would get with
        the training rows' values in that column. What columns do only together is shared among
        them in proportion, changing none by more than half, so every sign is kept. Anything left
        over has a last line, "(columns together)". Columns that rise and fall together are changed
        together, and share the result.

        Returns:
            A line for the average training row, then one for each column. ``effect`` is in the
            target's units and sums to the prediction, as ``running total`` shows.
            ``contribution`` is the same on the model's scale, which may be a log.
        """
        return explaining.explain(self, row)

    def importance(self) -> pd.Series:
        """Return how much each of the table's columns matters, largest first.

        That is how far a prediction moves on average, in the target's units, when the row is given
        another training row's value in that column. Columns that rise and fall together are changed
        together, and share the result.
        """
        return explaining.importance(self)

    def effect(self, column: str) -> pd.Series:
        """Return the mean prediction when training rows are all given each value of one column.

        The values span the middle 96% of a number or date, or are the ten commonest levels.
        """
        return explaining.effect(self, column)

    def predict_file(
        self,
        path: str | os.PathLike[str],
        out: str | os.PathLike[str] | None = None,
        *,
        coverage: float = 0.9,
        **reading: Any,
    ) -> pd.DataFrame:
        """Predict every row of a file, reading its columns as they were read in training.

        Args:
            path: A CSV, TSV or Excel file with the model's columns, and any others.
            out: A .csv, .tsv or .xlsx file to write the result to. It cannot be ``path``.
            coverage: The share of true values that the ranges should hold.
            reading: Any of ``sheet``, ``sep``, ``encoding``, ``header_row`` and ``names``, as for
                `read_table`.

        Returns:
            The file's own columns as written, then ``low``, ``prediction``, ``high`` and
            ``remark``, which is empty unless something about that row calls for care.
        """
        return predicting.predict_file(self, path, out, coverage, reading)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file for `load_model`. The file includes ``sample``."""
        from anytable.model.saving import save  # Here, since that module imports every recipe.

        save(self, path)
