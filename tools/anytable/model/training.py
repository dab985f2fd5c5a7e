"""A table made ready to learn from: typed rows, their targets, and what was left out."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from anytable.model.errors import Fit, HeldOut, Scale, costly_gaps, related, rmse_interval
from anytable.model.folds import LATER, Novelty
from anytable.model.model import Model
from anytable.model.remarks import listing
from anytable.model.spellings import Spellings, learn_spellings, respell
from anytable.reading.schema import Schema
from helpers.method.features.categories import Category, Words
from helpers.method.features.encoder import Encoder
from helpers.method.features.numeric import log_lift
from helpers.method.inputs import Array, as_rows, require_columns
from helpers.method.linear import LinearModel
from helpers.method.notes import count, note
from helpers.method.textbook import log_target

MIN_ROWS, SAMPLE_ROWS = 20, 1000
Limits = tuple[float | None, float | None]


def read_target(
    schema: Schema, train: pd.DataFrame, target: str, fewest: int = MIN_ROWS
) -> tuple[Array, list[str]]:
    """Return the target with NaN for its gaps, and what to say about it."""
    y, remarks = schema.target(train, target)
    said, gaps = [remark.text for remark in remarks], np.isnan(y)
    values = np.unique(y[~gaps])
    if (~gaps).sum() < fewest:
        raise ValueError(
            f"Only {count((~gaps).sum(), 'row')} with a value of {target!r} can be used. "
            f"At least {fewest} are needed to fit a model and judge it."
        )
    if len(values) == 1:
        raise ValueError(f"The target {target!r} is always {values[0]:g}: nothing to predict.")
    if gaps.any():
        labels = listing(train.index[gaps].tolist(), most=5)
        said.append(f"Left out {count(gaps.sum(), 'row')} with no target {target!r}: {labels}.")
    if len(values) == 2:
        said.append(
            f"The target {target!r} is only ever {values[0]:g} or {values[1]:g}, so this is "
            "classification. Regression gives a rough chance of each; logistic regression is the "
            "better tool."
        )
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
    """Return the floor and the cap that rows sit on, or infinities where they merely thin out."""
    values, counts = np.unique(y, return_counts=True)
    low, high = -np.inf, np.inf
    if len(values) > 1:
        if counts[0] >= 3 and (values[0] == 0 or counts[0] >= 2 * counts[1] + 3):
            low = float(values[0])
        if counts[-1] >= 2 * counts[-2] + 3:
            high = float(values[-1])
    if values.tolist() == [0, 1]:
        return 0.0, 1.0
    return low, high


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
    choices: list[str]
    spellings: Spellings

    @classmethod
    def read(
        cls, train: pd.DataFrame, target: str, text: Collection[str] = (), fewest: int = MIN_ROWS
    ) -> Training:
        """Learn a schema, and read the rows and the target by it, once."""
        require_columns(train, [target])
        schema = Schema.learn(train, text=text)
        y, said = read_target(schema, train, target, fewest)
        for sentence in said:
            note(sentence)
        rows, remarks = schema.select(list(train.columns.drop(target))).apply(train)
        known = ~np.isnan(y)
        said += [remark.text for remark in remarks]
        spellings = learn_spellings(rows, train)
        rows = respell(rows, train, spellings)
        return cls(target, schema, rows[known], y[known], said, spellings)

    def typed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Read other rows as the training rows were read."""
        return respell(self.schema.select(list(self.rows)).apply(rows)[0], rows, self.spellings)

    def assess(
        self,
        linear: LinearModel,
        alpha: float,
        scale: Scale,
        held: HeldOut,
        novelty: Novelty,
        kind: str,
    ) -> Fit:
        """Return a `Fit` with the errors of the held-out rows of one kind."""
        rows, y = self.rows.iloc[held.positions], self.y[held.positions]
        predictions, cases = held.predictions, related(rows, novelty, kind)
        error, interval = rmse_interval(y - predictions, cases, len(self.y))
        misses = np.quantile(np.abs(y - predictions), [0.5, 0.9], method="higher")
        if scale.log:  # A held-out fit that took no log may have predicted less than nothing.
            predictions = np.where(predictions + scale.lift > 0, predictions, y.min())
        errors = scale.forward(y) - scale.forward(predictions) + scale.smearing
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
        """Return the finished model, which reads ``columns`` and any groups and time."""
        needed = {*columns, *novelty.groups, novelty.time}
        used = [name for name in self.rows.columns if name in needed]
        for fit in fits.values():
            fit.gaps = {name: gap for name, gap in fit.gaps.items() if name in columns}
        chosen = np.random.RandomState(0).permutation(len(self.y))[:SAMPLE_ROWS]
        return Model(
            self.target,
            self.schema.select(used),
            scale,
            encoder,
            column_means,
            (float(self.y.min()), float(self.y.max())),
            novelty,
            fits,
            self.rows.iloc[chosen][used].reset_index(drop=True),
            [name for name in self.rows.columns if name not in needed],
            self.choices + limits_in_words(scale, self.y),
            {name: self.spellings[name] for name in used if name in self.spellings},
        )
