"""Fit a `Model` from a list of features, choosing its penalty by cross-validation."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from anytable.model.errors import Fit, HeldOut, held_out_by_kind
from anytable.model.folds import (
    FAMILIAR,
    LATER,
    NEW_GROUP,
    Names,
    Novelty,
    as_names,
    enough_for_groups,
    fold_plan,
)
from anytable.model.model import Model
from anytable.model.predictor import linear_predictor
from anytable.model.ridge import Ridges
from anytable.model.times import follow_further, month_beside
from anytable.model.training import Limits, Training, level_caps, scale_for
from helpers.method.features.encoder import Encoder, Step
from helpers.method.features.numeric import Feature
from helpers.method.inputs import Array, as_penalties, as_rows, require_columns
from helpers.method.linear import LinearModel

PENALTIES = np.logspace(-3, 4, 22)
NEW_KIND_PENALTIES = np.array([0.3, 3, 30])  # Few, because each takes a fit for every fold.


def fit_model(
    train: pd.DataFrame,
    target: str,
    features: Sequence[Feature],
    *,
    steps: Sequence[Step] = (),
    log: bool = False,
    alphas: ArrayLike = PENALTIES,
    limits: Limits = (-np.inf, np.inf),
    groups: Names = None,
    time: str | None = None,
) -> Model:
    """Encode the rows, choose a penalty by leave-one-out error, and fit ridge.

    Args:
        train: The training rows, with the target.
        target: The name of the column to predict.
        features: The features, as for `Encoder`.
        steps: Functions that add columns first, as for `Encoder`. They get typed rows, with each
            level written as it was in training.
        log: Fit the log of the target. Predictions still come back in the target's units.
        alphas: The penalties to choose from.
        limits: The lowest and highest prediction to give. None stands for any floor or cap that
            training rows sit on.
        groups: Columns that name a group of related rows. Rows from an unseen group get their
            own penalty and their own range, both found by holding whole groups out.
        time: A column of dates or numbers. Rows later than any in training get their own penalty
            and range, found by fitting on earlier rows and scoring later ones. A year goes with
            any column of months that a feature reads.
    """
    alphas = as_penalties(alphas)
    if alphas.min() == 0:
        raise ValueError("A recipe's penalty must be above zero.")
    training = Training.read(as_rows(train), target)
    rows, scale = training.rows, scale_for(training.y, log, limits)
    require_columns(rows, [*as_names(groups), *as_names(time)])
    y, encoder = scale.forward(training.y), Encoder(features, steps)
    ridge = Ridges(encoder.fit_transform(rows, y), y)
    inputs = _inputs(encoder, rows)
    month = month_beside(rows[[name for name in rows if name in (*inputs, time)]], time)
    novelty = Novelty(rows, groups, time, month)

    def choose(held: HeldOut, penalties: Array) -> Fit:
        """Fit with the best penalty, but judge each row at the best for rows unrelated to it."""
        squares = (y[held.positions, None] - scale.forward(held.predictions)) ** 2
        cases = training.related(held.positions, novelty, held.kind)
        if cases.max() == 0:  # With one period or one group, only other rows are left to ask.
            cases = np.arange(len(cases))
        own = pd.DataFrame(squares).groupby(cases).transform("sum").to_numpy()
        fair = np.argmin(squares.sum(axis=0) - own, axis=1)
        held = held._replace(predictions=held.predictions[np.arange(len(fair)), fair])
        alpha = float(penalties[np.argmin(squares.sum(axis=0))])
        return training.assess(ridge.at(alpha), alpha, scale, held, novelty)

    def predict(fit: Array, score: Array) -> Array:
        """Predict some rows from others, with a column for each penalty."""
        inner = Encoder(features, steps)
        ridges = Ridges(inner.fit_transform(rows.iloc[fit], y[fit]), y[fit])
        follow_further(inner.features, time)
        linears = [ridges.at(alpha) for alpha in NEW_KIND_PENALTIES]
        weights = np.column_stack([linear.weights for linear in linears])
        each = LinearModel(np.array([linear.intercept for linear in linears]), weights)  # type: ignore[arg-type]
        return scale.back(linear_predictor(inner, ridges.means, each, rows.iloc[score]))

    alone = scale.back(ridge.leave_one_out(alphas, training.records))
    fits, folds = {FAMILIAR: choose(HeldOut(FAMILIAR, np.arange(len(y)), alone), alphas)}, []
    if novelty.groups and len(novelty.members.seen) > 1:
        enough = enough_for_groups(rows, novelty.groups, 4000)
        folds += fold_plan(rows, novelty, NEW_GROUP, training.records, enough)
    if time is not None and rows[time].nunique() > 1:
        folds += fold_plan(rows, novelty, LATER, training.records)
    if folds:
        for held in held_out_by_kind(rows, novelty, folds, [predict(*fold) for fold in folds]):
            if held.kind != FAMILIAR:
                fits[held.kind] = choose(held, NEW_KIND_PENALTIES)
    training.choices += level_caps(encoder)
    return training.model(inputs, scale, encoder, ridge.means, novelty, fits)


def _inputs(encoder: Encoder, rows: pd.DataFrame) -> list[str]:
    """Return the columns that the features read, directly or through a step."""
    read = list(dict.fromkeys(name for feature in encoder.features for name in feature.columns))
    few = rows.iloc[:20]
    expected = encoder.prepare(few)[read]

    def matters(name: str) -> bool:
        try:
            return not encoder.prepare(few.drop(columns=name))[read].equals(expected)
        except KeyError, ValueError, AttributeError:
            return True

    return [name for name in rows.columns if name in read or matters(name)]
