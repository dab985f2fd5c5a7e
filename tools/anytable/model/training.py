"""A table made ready to learn from: typed rows, their targets, and what was left out."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from anytable.model.errors import (
    Fit,
    HeldOut,
    Scale,
    costly_gaps,
    rmse_interval,
    with_unsure_periods,
)
from anytable.model.folds import BOTH, LATER, NEW_GROUP, Novelty, record_codes
from anytable.model.model import Model
from anytable.model.remarks import listing
from anytable.model.spellings import Spellings, learn_spellings, respelled
from anytable.model.times import times
from anytable.model.unknowns import digests
from anytable.reading.schema import Schema
from helpers.method.features.categories import Category, Words
from helpers.method.features.encoder import Encoder
from helpers.method.features.numeric import log_lift
from helpers.method.inputs import Array, as_rows, require_columns
from helpers.method.linear import LinearModel
from helpers.method.notes import Remark, count, note
from helpers.method.splits import label_codes
from helpers.method.textbook import log_target

MIN_ROWS, SAMPLE_ROWS = 20, 1000
STRETCHES = 10  # Later rows are taken to err together within each tenth of their time.
Limits = tuple[float | None, float | None]


def read_target(
    schema: Schema, train: pd.DataFrame, target: str, fewest: int = MIN_ROWS
) -> tuple[Array, list[Remark]]:
    """Return the target with NaN for its gaps, and what to say about it."""
    y, said = schema.target(train, target)
    gaps = np.isnan(y)
    values = np.unique(y[~gaps])
    if (~gaps).sum() < fewest:
        raise ValueError(
            f"Only {count(int((~gaps).sum()), 'row')} with a value of {target!r} can be used. "
            f"At least {fewest} are needed to fit a model and judge it."
        )
    if len(values) == 1:
        raise ValueError(f"The target {target!r} is always {values[0]:g}: nothing to predict.")
    if gaps.any():
        left_out = f"Left out {count(int(gaps.sum()), 'row')} with no target {target!r}"
        labels = listing(train.index[gaps].tolist(), most=5)
        said.append(Remark("no target", f"{left_out}: {labels}.", target, brief=f"{left_out}."))
    if len(values) == 2:
        text = (
            f"The target {target!r} is only ever {values[0]:g} or {values[1]:g}, so this is "
            "classification. Regression gives a rough chance of each; logistic regression is the "
            "better tool."
        )
        said.append(Remark("classification", text, target))
    return y, said


def with_target(table: pd.DataFrame, target: str, fewest: int = MIN_ROWS) -> pd.DataFrame:
    """Return the rows that have a target, with that column as numbers."""
    table = as_rows(table)
    require_columns(table, [target])
    y, said = read_target(Schema.learn(table[[target]]), table, target, fewest)
    for remark in said:
        note(remark)
    rows = table[~np.isnan(y)]
    rows[target] = y[~np.isnan(y)]
    return rows


def pile_ups(y: Array) -> tuple[float, float]:
    """Return the floor and the cap that rows sit on, or infinities where there is none.

    Zero is a floor once a few rows are on it and none is below. Any other limit must hold far
    more rows than each of the ten values next to it, so a popular price or rating is no limit.
    """
    values, counts = np.unique(y, return_counts=True)
    if values.tolist() == [0, 1]:
        return 0.0, 1.0

    def piled(counts: Array) -> bool:
        return len(counts) > 10 and counts[0] >= 2 * counts[1:11].max() + 3

    floor = piled(counts) or (values[0] == 0 and counts[0] >= 3 and len(values) > 1)
    cap = piled(counts[::-1])
    return float(values[0]) if floor else -np.inf, float(values[-1]) if cap else np.inf


def scale_for(y: Array, log: bool, limits: Limits = (None, None)) -> Scale:
    """Return the scale of a model of these targets. A limit of None is left to `pile_ups`."""
    low, high = (
        found if given is None else given for given, found in zip(limits, pile_ups(y), strict=True)
    )
    if not log:
        return Scale(False, low, high)
    log_target(y)  # This refuses negative targets.
    return Scale(True, max(low, 0.0), high, log_lift(y))


def limits_in_words(scale: Scale, y: Array) -> list[str]:
    """Say where predictions stop, if anywhere."""
    said = []
    for limit, side in [(scale.low, "below"), (scale.high, "above")]:
        if there := int(np.sum(y == limit)):
            said.append(
                f"No prediction goes {side} {limit:,.10g}, the target of {count(there, 'row')}."
            )
        elif scale.log and limit == 0:
            if scale.lift:  # A pure log cannot reach 0, so it has no floor to speak of.
                said.append("No prediction goes below 0, since the target is logged.")
        elif np.isfinite(limit):
            said.append(f"No prediction goes {side} {limit:,.10g}.")
    return said


def level_caps(encoder: Encoder) -> list[str]:
    """Say where a cap left some levels or words without a weight."""
    said = []
    for feature in encoder.features:
        if isinstance(feature, Category):
            common = sum(n >= feature.min_rows for n in feature.seen.values())
            if len(feature.levels) < common:
                what = "words" if isinstance(feature, Words) else "levels"
                said.append(
                    f"Only the commonest {len(feature.levels):,} of the {common:,} recurring "
                    f"{what} of {feature.name!r} have a weight of their own."
                )
    return said


@dataclass
class Training:
    """Typed rows and their targets, with the schema that read them and its remarks."""

    target: str
    schema: Schema
    rows: pd.DataFrame
    y: Array
    remarks: list[Remark]
    spellings: Spellings
    choices: list[str] = field(default_factory=list)

    @classmethod
    def read(
        cls, train: pd.DataFrame, target: str, text: Collection[str] = (), fewest: int = MIN_ROWS
    ) -> Training:
        """Learn a schema, and read the rows and the target by it, once."""
        require_columns(train, [target])
        schema = Schema.learn(train, text=text)
        y, said = read_target(schema, train, target, fewest)
        said += schema.remarks
        for remark in said:
            note(remark)
        read = schema.select(list(train.columns.drop(target))).read_columns(train)
        spellings, known = learn_spellings(read, train), ~np.isnan(y)
        rows = respelled(read, spellings).frame()[known]
        return cls(target, schema, rows, y[known], said + read.remarks, spellings)

    @cached_property
    def records(self) -> Array:
        """A number for each row, which the copies of one record share."""
        return record_codes(self.rows, self.y)

    def related(self, positions: Array, novelty: Novelty, kind: str) -> Array:
        """Give the same number, from 0, to held-out rows whose errors may go the same way.

        They are the rows of one group or one stretch of time, or else the copies of one record.
        """
        rows = self.rows.iloc[positions].reset_index(drop=True)
        if kind in (NEW_GROUP, BOTH):
            return label_codes(rows, novelty.groups)
        if kind == LATER and novelty.time is not None:
            ranks = pd.Series(times(rows, novelty.time, novelty.month)).rank(method="min")
            return pd.factorize((ranks - 1) * STRETCHES // len(rows))[0]
        return pd.factorize(self.records[positions])[0]

    def assess(
        self, linear: LinearModel, alpha: float, scale: Scale, held: HeldOut, novelty: Novelty
    ) -> Fit:
        """Return a `Fit` with the errors of the held-out rows of one kind."""
        kind, positions, predictions = held
        rows, y = self.rows.iloc[positions], self.y[positions]
        cases = self.related(positions, novelty, kind)
        error, interval = rmse_interval(y - predictions, cases, len(self.y))
        misses = np.quantile(np.abs(y - predictions), [0.5, 0.9], method="higher")
        if scale.log:  # A held-out fit that took no log may have predicted less than nothing.
            predictions = np.where(predictions + scale.lift > 0, predictions, y.min())
        errors = scale.forward(y) - scale.forward(predictions) + scale.smearing
        if kind in (LATER, BOTH):
            errors = with_unsure_periods(errors, self.related(positions, novelty, LATER))
        unrelated = len(y) if kind == LATER else int(cases.max() + 1)
        gaps = costly_gaps(errors, rows, list(self.rows.columns[self.rows.isna().any()]))
        return Fit(linear, alpha, errors, error, interval, unrelated, tuple(misses.tolist()), gaps)

    def model(
        self,
        columns: Collection[str],
        scale: Scale,
        encoder: Encoder,
        column_means: Array,
        novelty: Novelty,
        fits: dict[str, Fit],
    ) -> Model:
        """Return the finished model, whose features read ``columns``.

        It also reads any groups and time, but keeps no values of a column that no feature reads.
        """
        needed = [name for name in self.rows.columns if name in {*columns, *novelty.columns}]
        chosen = np.random.RandomState(0).permutation(len(self.y))[:SAMPLE_ROWS]
        sample = self.rows.iloc[chosen][needed].reset_index(drop=True)
        if hashed := tuple(name for name in novelty.groups if name not in columns):
            rows = self.rows[novelty.columns]
            for name in hashed:
                rows[name] = digests(rows[name])
                sample[name] = pd.Series(rows[name].iloc[0], sample.index, object)
            novelty = Novelty(rows, novelty.groups, novelty.time, novelty.month)
        if novelty.time is not None and novelty.time not in columns:
            sample[novelty.time] = self.rows[novelty.time].min()
        for fit in fits.values():
            fit.gaps = {name: gap for name, gap in fit.gaps.items() if name in columns}
        said = [
            remark.brief if remark.kind == "no target" else remark.text
            for remark in self.remarks
            if remark.column in {self.target, *columns}
        ]
        target = self.schema.columns[self.target]
        return Model(
            self.target,
            self.schema.select(needed),
            scale,
            encoder,
            column_means,
            (float(self.y.min()), float(self.y.max())),
            novelty,
            fits,
            sample,
            [name for name in self.rows.columns if name not in needed],
            said + self.choices + limits_in_words(scale, self.y),
            {name: self.spellings[name] for name in columns if name in self.spellings},
            hashed,
            "duration" if target.kind == "duration" else target.unit,
        )
