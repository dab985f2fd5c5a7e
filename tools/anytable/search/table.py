"""A model for any table: search for it, then repeat the search without some rows to judge it."""

import logging
from collections.abc import Collection
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from anytable.model.errors import hold_out, judge
from anytable.model.folds import (
    BOTH,
    FAMILIAR,
    LATER,
    NEW_GROUP,
    Names,
    Novelty,
    as_names,
    enough,
    honest_folds,
    moments,
)
from anytable.model.model import Model
from anytable.model.remarks import listing
from anytable.model.training import MIN_ROWS, Training
from anytable.search import ideas
from anytable.search.choices import describe, unsteady, worth_a_note
from anytable.search.search import Search
from anytable.search.survey import Survey, survey
from helpers.method.features.categories import Category, Words
from helpers.method.inputs import Array, as_penalties, as_rows, require_columns
from helpers.method.notes import note
from helpers.method.splits import Fold, label_codes

Found = TypeVar("Found")

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 250_000, 500, 10_000_000
SKIPPABLE = ["logs", "words", "bends", "seasons", "codes", "products", "bumps"]
ENOUGH_ROWS = 600  # Once this many of a kind have been held out, no more folds are run.
LARGE = 2500  # From this many rows, a fit is slow enough to need care, and a progress bar.


def fit_table(
    train: pd.DataFrame,
    target: str,
    *,
    groups: Names = None,
    time: str | None = None,
    drop: Collection[str] = (),
    keep: Collection[str] = (),
    categories: Collection[str] = (),
    skip: Collection[str] = (),
    log: bool | None = None,
    alpha: float | None = None,
) -> Model:
    """Fit a tuned ridge model to any table. Print the model to see its error and each choice.

    Args:
        train: From 20 to 250,000 rows, at most 500 columns and at most 10 million cells.
        target: The name of the numeric column to predict.
        groups: The column, or columns, whose rows belong together, such as a customer. A new
            group gets an error and a range of its own. By default, a column that plainly is one.
        time: The column of dates or numbers that orders the rows. A later row gets an error and
            a range of its own. By default, a date or a year if there is one.
        drop: Columns to leave out, such as those not known at the time of prediction.
        keep: Columns to use even though they look like an id or a copy of the target.
        categories: Columns to treat as categories, whatever they look like.
        skip: Ideas not to try, among "logs", "bends", "seasons", "codes" and "words". Either of
            "products" and "bumps" leaves out the combinations of columns.
        log: Whether to fit the log of the target. By default, whichever does better.
        alpha: One penalty for every weight. By default, each feature's is set by the evidence.
    """
    from tqdm import tqdm  # Here, to keep these out of `import helpers`.

    from anytable.search.workers import workers

    training, search = set_up(train, target, groups, time, drop, keep, categories, skip, log, alpha)
    rows, y = training.rows, training.y
    options: dict[str, Any] = {"delay": 3, "leave": False, "miniters": 0, "desc": "Fitting"}
    if len(y) < LARGE or not logging.getLogger("helpers").isEnabledFor(logging.WARNING):
        options["disable"] = True
    bar = tqdm(total=2 * len(y), bar_format="{l_bar}{bar}| {elapsed}", **options)
    with bar, workers() as pool:
        search.progress = bar.update
        draft = require_found(search.begin(rows, y), training)
        novelty = Novelty(rows, groups or _plain_group(draft.trial), search.time)
        folds = _folds(rows, novelty, bool(groups), time is not None)
        bar.total = len(y) + sum(len(fit) for fit, _ in folds)
        completing = pool.submit(search.complete, draft)

        def predict(fit: Array, score: Array) -> Array:
            inner = search(rows.iloc[fit], y[fit])
            return inner.predict(rows.iloc[score]) if inner else np.full(len(score), y[fit].mean())

        held = hold_out(predict, rows, folds, novelty, pool.map).by_kind()
        outcome = completing.result()
    # The kind of row that was asked about comes first.
    asked = [FAMILIAR, NEW_GROUP, LATER, BOTH][bool(groups) + 2 * (time is not None)]
    fits = {
        kind: judge(
            outcome.linear, outcome.alpha, outcome.scale, held[kind], training, novelty, kind
        )
        for kind in sorted(held, key=lambda kind: kind != asked)
    }
    names = {term.feature.name for term in outcome.trial.terms} | set(search.found.groups)
    used = [name for name in rows.columns if name in names or str(name) in names]
    model = training.model(
        used, outcome.scale, outcome.encoder, outcome.column_means, novelty, fits
    )
    model.unused += [name for name in as_names(drop) if name not in rows.columns]
    first = held[next(iter(fits))]
    model.choices[:0] = unsteady(y[first.positions] - first.predictions)
    model.choices += describe(search, outcome, model, used, y)
    for sentence in worth_a_note(search, outcome, model, used, y):
        note(sentence)
    return model


def set_up(
    train: pd.DataFrame,
    target: str,
    groups: Names,
    time: str | None,
    drop: Any = (),
    keep: Any = (),
    categories: Any = (),
    skip: Any = (),
    log: bool | None = None,
    alpha: float | None = None,
    fewest: int = MIN_ROWS,
) -> tuple[Training, Search]:
    """Check the arguments, read the table and survey its columns."""
    train = as_rows(train)
    if len(train) > MAX_ROWS or train.shape[1] > MAX_COLUMNS or train.size > MAX_CELLS:
        raise ValueError(
            f"The table is {len(train):,} × {train.shape[1]:,}, and the limits are {MAX_ROWS:,} "
            f"rows, {MAX_COLUMNS} columns and {MAX_CELLS:,} cells. Use a sample of it."
        )
    groups, drop, keep, categories, skip = map(as_names, (groups, drop, keep, categories, skip))
    if unknown := [name for name in skip if name not in SKIPPABLE]:
        raise ValueError(f"skip takes {listing(SKIPPABLE)}, not {listing(unknown)}.")
    if alpha is not None and as_penalties(alpha).min() == 0:
        raise ValueError("A recipe's penalty must be above zero.")
    if pd.api.types.is_list_like(time):
        raise ValueError("time takes the name of one column.")
    roles = [*groups, *as_names(time)]
    require_columns(train, [target])
    require_columns(train.drop(columns=target), [*drop, *keep, *categories, *roles])
    wanted = train.drop(columns=[name for name in drop if name not in roles])
    training = Training.read(wanted, target, [c for c in categories if c in wanted], fewest)
    if drop:
        training.choices.append(f"Left out {listing(drop)}, as you asked.")
    if roles:
        honest_folds(training.rows, groups, time, k=2)  # Refuse unusable columns before fitting.
    rows = training.rows.drop(columns=drop, errors="ignore")
    found = survey(rows, training.y, [*keep, *roles], categories)
    found.groups = [name for name in groups if name in rows.columns]
    if len(groups) == 1 and groups[0] in found.numbers:
        found.numbers.remove(groups[0])
        found.categories.append(groups[0])
        found.long_tailed = [name for name in found.long_tailed if name not in groups]
    training.choices += found.left_out + found.choices
    if time is None:
        time = _plain_time(rows, found)
    return training, Search(found, lambda _: None, skip, log, alpha, time)


def require_found[Found](found: Found | None, training: Training) -> Found:
    """Return what a search found, or say why it found nothing."""
    if found is None:
        problem = f"No column is left to predict {training.target!r} from."
        raise ValueError(" ".join([problem, *training.choices]))
    return found


def _plain_time(rows: pd.DataFrame, found: Survey) -> str | None:
    """Return the date that runs latest, such as a sale rather than a birth, or else a year."""
    for names in (found.dates, found.clocks):
        if names := [n for n in names if rows[n].nunique() > 3 and n not in found.groups]:
            return max(names, key=lambda name: np.nanmax(moments(rows, name)))
    return None


def _plain_group(trial: ideas.Trial) -> str | None:
    """Return the column with most levels, among those whose rows have a great deal in common."""
    sizes = {}
    noise = trial.residuals.std()
    for term, weights in zip(trial.terms, trial.weights, strict=True):
        feature = term.feature
        if not isinstance(feature, Category) or isinstance(feature, Words):
            continue
        recurring = sum(n for n in feature.seen.values() if n > 1) / len(trial.y)
        if feature.name == str(feature.columns[0]) and recurring > 0.9:
            fewest, least = ideas.FEWEST_GROUPS, noise / 2
            if term.idea == "more_codes":  # It may be a quantity, so it takes more.
                fewest, least = 30, noise
            if len(feature.levels) >= fewest and (term.block @ weights).std() > least:
                sizes[feature.columns[0]] = len(feature.levels)
    return max(sizes, key=lambda name: sizes[name], default=None)


def _folds(rows: pd.DataFrame, novelty: Novelty, of_groups: bool, of_time: bool) -> list[Fold]:
    """Return folds for each kind of row. A kind that the user asked about gets more of them."""
    n, groups, time = len(rows), novelty.groups, novelty.time

    each = np.arange(n)
    folds = enough(honest_folds(rows, k=10 if n < 100 else 5), ENOUGH_ROWS)
    if of_groups:
        folds += enough(honest_folds(rows, groups), ENOUGH_ROWS, label_codes(rows, groups))
    elif groups and n < LARGE:
        folds += enough(honest_folds(rows, groups), ENOUGH_ROWS)
    elif groups:  # One search serves both kinds, by holding out some rows of each.
        whole = min(
            (score for _, score in honest_folds(rows, groups)), key=lambda s: abs(len(s) - n / 5)
        )
        some = np.random.RandomState(1).permutation(np.delete(each, whole))[
            : max(n // 8, ENOUGH_ROWS)
        ]
        score = np.union1d(whole, some)
        folds = [(np.delete(each, score), score)]
    if time is not None:
        forward = honest_folds(rows, time=time, k=3)[::-1]
        folds += forward if of_time else enough(forward, ENOUGH_ROWS)
    if of_groups and of_time:
        folds += honest_folds(rows, groups, time)
    return [(fit, score) for fit, score in folds if len(fit) >= 5]
