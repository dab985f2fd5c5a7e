"""Decide whether a trend in time should run on past the training rows, or stop at their end."""

from copy import copy

import numpy as np
import pandas as pd

from anytable.model.predictor import linear_predictor
from anytable.search.design import Design, Term
from anytable.search.evidence import Problem
from anytable.search.ideas import Trial
from helpers.method.features.encoder import Encoder
from helpers.method.features.numeric import HoldLatest
from helpers.method.inputs import Array
from helpers.method.linear import LinearModel
from helpers.method.metrics import rmse
from helpers.method.solver.gram import centre


def stop_trend(trial: Trial, column: str | None) -> HoldLatest | None:
    """Return a step that stops a column's trend, if that predicts the latest rows better."""
    if column is None or column not in trial.influence:
        return None
    rows, hold = trial.design.rows, HoldLatest(column)
    # The latest fifth of the rows may span too little time for a trend to show.
    first, middle, most, last = rows[column].quantile([0, 0.5, 0.8, 1])
    late = (rows[column] >= np.clip(last - (last - first) / 5, middle, most)).to_numpy()
    early, y = rows[~late], trial.y[~late]
    if late.sum() < 3 or len(y) < 5 or early[column].nunique() < 2:
        return None
    hold.fit(early, y)
    fit = _refit(trial, early, y)
    following, holding = (
        rmse(trial.y[late], linear_predictor(*fit, asked))
        for asked in (rows[late], hold(rows[late]))
    )
    # A near tie proves nothing. Nor does a narrow win if both miss a turn that came late.
    both_miss = holding > 2 * trial.residuals[late].std()
    return hold if holding < (0.8 if both_miss else 0.98) * following else None


def _refit(trial: Trial, rows: pd.DataFrame, y: Array) -> tuple[Encoder, Array, LinearModel]:
    """Fit a trial's features to other rows at the same penalties, for `linear_predictor`."""
    design = Design(rows, trial.design.progress)
    known = dict(zip((repr(t.feature) for t in trial.terms), trial.ridge.penalties, strict=True))
    terms: list[Term] = []
    for idea in dict.fromkeys(term.idea for term in trial.terms):
        terms += design.add(idea, [copy(t.feature) for t in trial.terms if t.idea == idea])
    design.aim(y - y.mean())
    gram = centre(design.products(terms))
    problem = Problem(gram, [len(term.positions) for term in terms])
    weights = problem.solve(np.array([known[repr(term.feature)] for term in terms])).weights
    linear = LinearModel(y.mean() - gram.x_means @ weights, weights)
    return Encoder([term.feature for term in terms]), gram.x_means, linear
