"""A model for any table: try the course's ideas in turn, and keep those that lower the error."""

from collections.abc import Callable, Collection
from functools import partial

import numpy as np
import pandas as pd

from helpers.method.features.numeric import Feature
from helpers.method.inputs import Array, as_rows, require_columns
from helpers.method.metrics import rmse
from helpers.method.notes import count, rounded
from helpers.recipes.fitting import PENALTIES, fit_model, separate_target
from helpers.recipes.ideas import IDEAS, plain_features
from helpers.recipes.model import Model
from helpers.recipes.survey import DateParts, Survey, listing, survey

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 250_000, 500, 10_000_000
TRIAL_ROWS = 6000  # Ideas are tried on a sample of this size. The final fit uses every row.


def fit_table(
    train: pd.DataFrame,
    target: str,
    *,
    drop: Collection[str] = (),
    keep: Collection[str] = (),
    categories: Collection[str] = (),
    skip: Collection[str] = (),
    log: bool | None = None,
    alpha: float | None = None,
) -> Model:
    """Fit a tuned ridge model to any table. Print the model to see each choice in words.

    Args:
        train: From 20 to 250,000 rows, at most 500 columns and at most 10 million cells.
        target: The name of the numeric column to predict.
        drop: Columns to leave out, such as those not known at the time of prediction.
        keep: Columns to use even though they look like an id or a copy of the target.
        categories: Columns to treat as categories, whatever they look like.
        skip: Ideas not to try, among "logs", "bends", "codes", "words", "products" and "bumps".
        log: Whether to fit the log of the target. By default, the one with the lower error.
        alpha: The penalty. By default, the one with the lowest leave-one-out error.
    """
    train = as_rows(train)
    if len(train) > MAX_ROWS or train.shape[1] > MAX_COLUMNS or train.size > MAX_CELLS:
        raise ValueError(
            f"The table is {len(train):,} × {train.shape[1]:,}, and the limits are {MAX_ROWS:,} "
            f"rows, {MAX_COLUMNS} columns and {MAX_CELLS:,} cells. Use a sample of it."
        )
    drop, keep, categories, skip = (
        [names] if isinstance(names, str) else list(names)
        for names in (drop, keep, categories, skip)
    )
    if unknown := [name for name in skip if name not in IDEAS]:
        raise ValueError(f"skip takes {listing(IDEAS)}, not {listing(unknown)}.")
    rows, y = separate_target(train, target)
    require_columns(rows, [*drop, *keep, *categories])
    found = survey(rows.drop(columns=[*drop, *categories]), y, keep)
    found.categories += [name for name in categories if name not in drop]
    start, encoded = plain_features(found)
    choices = [f"Left out {count(len(train) - len(y), 'row')} with no target."] * (
        len(y) < len(train)
    )
    choices += [f"Left out {listing(drop)}, as you asked."] * bool(drop) + found.choices
    if not start:
        raise ValueError(" ".join([f"No column is left to predict {target!r} from.", *choices]))

    rows[target] = y
    sample = rows.sample(min(len(rows), TRIAL_ROWS), random_state=0)
    sample = sample if sample[target].nunique() > 1 else rows
    fit = partial(
        fit_model,
        steps=[DateParts(name) for name in found.dates],
        alphas=PENALTIES if alpha is None else alpha,
        limits=(0 if y.min() >= 0 else -np.inf, np.inf),
    )
    options = [log] if log is not None else [False, True] if y.min() >= 0 else [False]
    trials = [
        _climb(partial(fit, sample, target, log=logged), start, sample, found, skip)
        for logged in options
    ]
    scores = [_natural_rmse(trial, sample[target].to_numpy()) for trial in trials]
    model = best = trials[int(np.argmin(scores))]
    if len(sample) < len(rows):
        model = fit(rows, target, best.encoder.features, log=best.scale.log)

    form = "the log of the target" if model.scale.log else "the target as it is"
    why = "as you asked" if log is not None else "since it has negative values"
    if len(scores) == 2:
        why = f"since the leave-one-out RMSE was {rounded(scores[1])} with a log and "
        why += f"{rounded(scores[0])} without"
    how = "the lowest leave-one-out error" if alpha is None else "your choice"
    model.choices = [*choices, *encoded, *best.choices, f"Fitted {form}, {why} (lesson 03)."]
    model.choices.append(f"Set the penalty to {rounded(model.fit.alpha)}: {how} (lesson 09).")
    if min(scores) < 0.02 * y.std():
        leader = model.contributions(sample).std().idxmax()
        model.choices.append(
            f"The fit is almost perfect. Check that {leader!r} does not give the target away."
        )
    return model


def _natural_rmse(model: Model, y: Array) -> float:
    """Return the leave-one-out RMSE in the target's own units."""
    return rmse(y, model.scale.back(model.scale.forward(y) - model.fit.errors))


def _climb(
    fit: Callable[[list[Feature]], Model],
    start: list[Feature],
    sample: pd.DataFrame,
    found: Survey,
    skip: Collection[str],
) -> Model:
    """Add each idea in turn, keeping it if it lowers the leave-one-out error by 0.3% or more."""
    model, tried, kept = fit(start), [], {}
    rows = model.encoder.prepare(sample)
    for name in (name for name in IDEAS if name not in skip):
        for sentence, features in IDEAS[name](model, rows, found):
            trial = fit(features)
            tried.append(name)
            if trial.fit.cv_rmse < 0.997 * model.fit.cv_rmse:
                model, kept[name] = trial, sentence
    useless = ", ".join(name for name in dict.fromkeys(tried) if name not in kept)
    model.choices = [*kept.values(), *[f"Tried without gain: {useless}."] * bool(useless)]
    return model
