"""From raw rows to predictions and ranges: a schema, an encoder, ridge, then held-out errors."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from anytable.model.contributions import Columns, contributions
from anytable.model.errors import Fit, Scale
from anytable.model.folds import BOTH, FAMILIAR, KINDS, LATER, NEW_GROUP, Novelty
from anytable.model.remarks import (
    by_row,
    in_full,
    misspelt_keys,
    on_kinds,
    on_predictions,
    on_values,
)
from anytable.model.spellings import Spellings, match_headers, respelled
from anytable.model.unknowns import Unknown, UnknownCosts, digests
from anytable.reading.schema import Schema
from helpers.method.features.categories import Category
from helpers.method.features.encoder import Encoder
from helpers.method.inputs import Array, Rows
from helpers.method.linear import LinearModel
from helpers.method.notes import Remark, note

AVERAGE = "(average row)"


def linear_predictor(
    encoder: Encoder, means: Array, linear: LinearModel, typed: pd.DataFrame
) -> Array:
    """Predict typed rows on the model's scale: the average row, plus what each feature adds."""
    added, _ = contributions(encoder, means, linear, Columns(encoder.prepare(typed)))
    return linear.intercept + means @ linear.weights + added.sum(axis=0)


class Prediction(NamedTuple):
    """Some rows' predictions, with the working that ranges and remarks also need.

    Attributes:
        kinds: A mask of the rows of each kind that occurs.
        average: The prediction for the average row, on the model's scale.
        added: What each feature adds to that.
        unknown: For each feature, a mask of the rows that it knows nothing about.
        values: The predictions, in the target's units.
    """

    typed: pd.DataFrame
    prepared: Columns
    kinds: dict[str, Array]
    average: Array
    added: Array
    unknown: Array
    values: Array


@dataclass(eq=False, repr=False)
class Predictor:
    """The part of a `Model` that predicts. Explaining, saving and files are built on it."""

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
    hashed: tuple[str, ...] = ()
    unit: str = ""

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

    def _fit_for(self, kind: str) -> Fit:
        """Return the fit for a kind of row or, if it was too rare to judge, the least sure one."""
        if kind in self.fits:
            return self.fits[kind]
        return max(self.fits.values(), key=lambda fit: fit.cv_rmse)

    @cached_property
    def _costs(self) -> UnknownCosts:
        return UnknownCosts(self.encoder, self.fit.linear, self.sample, self.scale.log)

    def read(self, rows: Rows) -> pd.DataFrame:
        """Return the model's columns, read as they were in training."""
        return self._read(rows)[0].rows

    def _read(self, rows: Rows) -> tuple[Columns, list[Remark]]:
        known = [*self.columns, *self.unused, self.target]
        rows = match_headers(rows, known)
        read = respelled(self.schema.read_columns(rows), self.spellings)
        typed = read.frame()
        for name in self.hashed:
            typed[name] = digests(typed[name])
            del read.columns[name]
        return Columns(typed, read.columns), misspelt_keys(rows, known, len(typed)) + read.remarks

    def _predict(self, columns: Columns) -> Prediction:
        typed = columns.rows
        prepared = Columns(self.encoder.prepare(typed)) if self.encoder.steps else columns
        kinds = {FAMILIAR: np.ones(len(typed), dtype=bool)}
        if self.novelty.columns:
            labels = self.novelty.kinds(typed)
            kinds = {kind: mask for kind in KINDS if (mask := labels == kind).any()}
        shape, means = (len(self.encoder.features), len(typed)), self.column_means
        average, added, unknown = np.empty(len(typed)), np.empty(shape), np.empty(shape, dtype=bool)
        for kind, mask in kinds.items():
            linear = self._fit_for(kind).linear
            average[mask] = linear.intercept + means @ linear.weights
            if len(kinds) == 1:
                added, unknown = contributions(self.encoder, means, linear, prepared)
            else:
                added[:, mask], unknown[:, mask] = contributions(
                    self.encoder, means, linear, Columns(prepared.rows[mask])
                )
        if self.scale.log:
            for value in self._unknown_values(kinds, unknown):
                # The mean of a new group allows for how groups differ. Its typical value does not.
                if not value.new_group or self.scale.smearing:
                    added[value.feature, value.rows] += self._costs.of(value).shift
        values = self.scale.back(average + added.sum(axis=0))
        return Prediction(typed, prepared, kinds, average, added, unknown, values)

    def _unknown_values(self, kinds: dict[str, Array], unknown: Array) -> list[Unknown]:
        """Sort out the unknown values, so that each counts once however many features read it."""
        none = np.zeros(unknown.shape[1], dtype=bool)
        new_group = kinds.get(NEW_GROUP, none) | kinds.get(BOTH, none)
        later = kinds.get(LATER, none) | kinds.get(BOTH, none)
        found, counted = [], dict[str, Array]()
        for i in np.flatnonzero(unknown.any(axis=1)).tolist():
            feature = self.encoder.features[i]
            column, level = feature.columns[0], isinstance(feature, Category)
            rows = unknown[i] & ~counted.get(column, none)
            if feature.name == self.novelty.time:  # The errors of later rows allow for this.
                rows &= ~later
            counted[column] = rows | counted.get(column, none)
            grouped = new_group if column in self.novelty.groups else none
            found.append(Unknown(i, column, level, rows & ~grouped, new_group=False))
            found.append(Unknown(i, column, level, rows & grouped, new_group=True))
        return [value for value in found if value.rows.any()]

    def _remarks(self, made: Prediction) -> list[Remark]:
        """Point out new kinds of row, values unlike those of training, and wild predictions."""
        said = on_kinds(self.novelty, self.fits, made.typed, made.kinds)
        later = made.kinds.get(LATER, False) | made.kinds.get(BOTH, False)
        for feature, unknown in zip(self.encoder.features, made.unknown, strict=True):
            expected = later if feature.name == self.novelty.time else False
            said += on_values(feature, made.typed, made.prepared, unknown, expected)
        said += on_predictions(made.values, *self.target_range)
        return list({remark.text: remark for remark in said if len(remark.rows)}.values())

    def predict_typed(self, typed: pd.DataFrame) -> Array:
        """Predict rows that `read` has returned, without remarks."""
        return self._predict(Columns(typed)).values

    def predict(self, rows: Rows, *, quiet: bool = False) -> Array:
        """Return a prediction for each row, in the target's own units.

        Unseen levels and wild values are remarked on below the cell, unless ``quiet``.
        """
        typed, said = self._read(rows)
        made = self._predict(typed)
        if not quiet:
            for remark in said + self._remarks(made):
                note(in_full(remark, made.prepared.rows))
        return made.values

    def predict_range(
        self, rows: Rows, coverage: float = 0.9, *, quiet: bool = False, remarks: bool = False
    ) -> pd.DataFrame:
        """Return ``low``, ``prediction`` and ``high``: a range meant to hold the true target.

        Args:
            rows: The rows to predict.
            coverage: The share of targets to hold, among rows of the same kind taken together.
                A new group, a later time, an unknown value or a gap gets a range of its own width.
            quiet: Make no remarks below the cell.
            remarks: Add a ``remark`` column, which is empty for an ordinary row.
        """
        if not isinstance(coverage, float) or not 0 < coverage < 1:
            raise ValueError(f"coverage is a share between 0 and 1, such as 0.9, not {coverage!r}.")
        typed, said = self._read(rows)
        made = self._predict(typed)
        reach = self._reach(made, coverage)
        said += self._remarks(made)
        if np.isinf(reach).any():
            endless = f"There were too few training rows to bound a {100 * coverage:g}% range."
            said.append(Remark("no bound", endless, rows=np.flatnonzero(np.isinf(reach[1]))))
        if not quiet:
            for remark in said:
                note(in_full(remark, made.prepared.rows))
        low, high = (self.scale.back(self.scale.forward(made.values) + end) for end in reach)
        ranges = pd.DataFrame(
            {"low": low, "prediction": made.values, "high": high}, made.typed.index
        )
        if remarks:
            ranges["remark"] = by_row(said, len(ranges))
        return ranges

    def _reach(self, made: Prediction, coverage: float) -> Array:
        """Return what to add to each prediction, on the model's scale, for its range's ends."""
        reach = np.empty((len(made.values), 2))
        unknowns = self._unknown_values(made.kinds, made.unknown)
        for kind, of_kind in made.kinds.items():
            fit = self._fit_for(kind)
            gaps = {name: made.typed[name].isna().to_numpy() for name in fit.gaps}
            # Rows that lack the same things have the same reach.
            patterns = pd.DataFrame(
                np.transpose([of_kind, *gaps.values(), *(u.rows for u in unknowns)])
            )
            for rows in patterns.groupby(list(patterns)).indices.values():
                if of_kind[rows[0]]:
                    lacking = [name for name in gaps if gaps[name][rows[0]]]
                    unknown = [value for value in unknowns if value.rows[rows[0]]]
                    reach[rows] = self._reach_of_row(fit, lacking, unknown, coverage)
        return reach.T

    def _reach_of_row(
        self, fit: Fit, gaps: list[str], unknown: list[Unknown], coverage: float
    ) -> tuple[float, float]:
        """Start from the held-out errors of like rows, and add the cost of all else unknown."""
        measured = [name for name in gaps if fit.has_measured(name)]
        extra = [self._costs.of_gap(name) for name in gaps if name not in measured]
        extra += [self._costs.of(value).errors for value in unknown if not value.new_group]
        low, high = fit.reach(coverage, np.sum(extra, axis=0) if extra else None, measured)
        # The range lies about the typical value, which under a log is less than the mean.
        above = self.scale.smearing
        if above:
            above += sum(self._costs.of(value).shift for value in unknown if value.new_group)
        return min(low - above, 0), max(high - above, 0)

    def contributions(self, rows: Rows) -> pd.DataFrame:
        """Return what each feature adds to the average prediction, on the model's scale."""
        made = self._predict(self._read(rows)[0])
        names = [AVERAGE, *(feature.name for feature in self.encoder.features)]
        table = pd.DataFrame(np.vstack([made.average, made.added]), names, made.typed.index)
        return table.groupby(level=0, sort=False).sum().T
