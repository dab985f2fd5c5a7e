"""Fit a `Model` from a list of features, choosing its penalty by cross-validation."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.method.cross_validation import fold_errors, leave_one_out
from helpers.method.features.categories import Category
from helpers.method.features.encoder import Encoder, Step
from helpers.method.features.numeric import Feature, numbers
from helpers.method.inputs import Array, as_penalties, as_rows, require_columns
from helpers.method.linear import fit_linear
from helpers.method.notes import count, note
from helpers.method.splits import Fold, make_folds
from helpers.method.textbook import log_target
from helpers.recipes.model import Fit, Model, Scale, conformal_margin

PENALTIES = np.logspace(-3, 4, 22)
GROUP_PENALTIES = np.array([0.3, 3, 30])  # Few, because each takes five more fits.
MIN_ROWS = 20


def separate_target(train: pd.DataFrame, target: str) -> tuple[pd.DataFrame, Array]:
    """Return the rows without the target, and the target. Rows that lack one are left out."""
    train = as_rows(train)
    require_columns(train, [target])
    y = numbers(train[target])
    known = ~np.isnan(y)
    if train[target].dtype.kind in "mM" or known.sum() < train[target].count() / 2:
        raise ValueError(
            f"The target {target!r} holds values such as '{train[target].dropna().iloc[0]}', not "
            "numbers. Regression predicts a number; predicting a label is classification."
        )
    if known.sum() < MIN_ROWS:
        raise ValueError(
            f"Only {count(known.sum(), 'row')} with a value of {target!r} can be used. "
            f"At least {MIN_ROWS} are needed to fit a model and judge it."
        )
    if np.ptp(y[known]) == 0:
        raise ValueError(f"The target {target!r} is always {y[known][0]:g}: nothing to predict.")
    if not known.all():
        note(f"Left out {count((~known).sum(), 'row')} with no number for {target!r}.")
    return train[known].drop(columns=target), y[known]


def fit_model(
    train: pd.DataFrame,
    target: str,
    features: Sequence[Feature],
    *,
    steps: Sequence[Step] = (),
    log: bool = False,
    alphas: ArrayLike = PENALTIES,
    limits: tuple[float, float] = (-np.inf, np.inf),
    groups: Sequence[str] = (),
) -> Model:
    """Encode the rows, choose a penalty by leave-one-out error, and fit ridge.

    Args:
        train: The training rows, with the target.
        target: The name of the column to predict.
        features: The features, as for `Encoder`.
        steps: Functions that add columns first, as for `Encoder`.
        log: Fit log(1 + target). Predictions still come back in the target's units.
        alphas: The penalties to choose from.
        limits: The lowest and highest prediction to give.
        groups: Columns that name a group of related rows. Rows from an unseen group get their
            own penalty and their own range, both found by holding whole groups out.
    """
    rows, natural = separate_target(train, target)
    scale, alphas = Scale(log, *limits), as_penalties(alphas)
    if alphas.min() == 0:
        raise ValueError("A recipe's penalty must be above zero.")
    y = log_target(natural) if log else natural
    encoder = Encoder(features, steps)
    X = encoder.fit_transform(rows, y)

    def choose(held_out: Array, penalties: Array) -> Fit:
        errors = y[:, None] - scale.forward(scale.back(held_out))
        best = np.argmin(np.mean(errors**2, axis=0))
        alpha, errors = float(penalties[best]), errors[:, best].copy()
        return Fit(fit_linear(X, y, alpha), alpha, errors, conformal_margin(errors))

    fit = choose(leave_one_out(X, y, alphas), alphas)
    model = Model(target, scale, encoder, X.mean(axis=0), (natural.min(), natural.max()), fit)
    if groups and len(rows[list(groups)].drop_duplicates()) >= 5:
        folds = make_folds(rows, 5, seed=0, groups=list(groups))
        held_out = np.empty((len(y), len(GROUP_PENALTIES)))
        for (_, score), errors in zip(
            folds, fold_errors(X, y, GROUP_PENALTIES, folds), strict=True
        ):
            held_out[score] = y[score, None] - errors
        model.groups, model.new_group_fit = Category(*groups), choose(held_out, GROUP_PENALTIES)
        model.groups.fit(rows)
    return model


def cross_predict(
    recipe: Callable[[pd.DataFrame], Model], train: pd.DataFrame, folds: Sequence[Fold]
) -> Array:
    """Predict each row with a model that the whole recipe fitted without that row's fold."""
    predictions = np.full(len(train), np.nan)
    for fit, score in folds:
        predictions[score] = recipe(train.iloc[fit]).predict(train.iloc[score], quiet=True)
    return predictions
