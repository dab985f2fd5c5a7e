"""A model for any table: search for it, then repeat the search without some rows to judge it."""

from collections.abc import Collection
from concurrent.futures import Future
from typing import Any

import numpy as np
import pandas as pd

from anytable.model.errors import held_out_by_kind
from anytable.model.folds import (
    BOTH,
    FAMILIAR,
    KINDS,
    LATER,
    NEW_GROUP,
    Names,
    Novelty,
    as_names,
    enough_for_groups,
    fold_plan,
    honest_folds,
)
from anytable.model.model import Model
from anytable.model.remarks import listing
from anytable.model.times import month_beside, times
from anytable.model.training import Training, limits_in_words
from anytable.search import ideas
from anytable.search.choices import describe, stray_times, unsteady, worth_a_note
from anytable.search.search import CLEAR_GAIN, Search
from anytable.search.survey import Survey, survey
from anytable.search.workers import LARGE, workers
from helpers.method.features.categories import Category, Words
from helpers.method.inputs import Array, as_penalties, as_rows, require_columns
from helpers.method.notes import Remark, note
from helpers.method.splits import Fold

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 250_000, 500, 10_000_000
SKIPPABLE = ["logs", "words", "bends", "seasons", "codes", "products", "bumps"]
ENOUGH_ROWS = 600  # Once this many of a kind have been held out, no more folds are run.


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
    training, search = set_up(train, target, groups, time, drop, keep, categories, skip, log, alpha)
    rows, y, records = training.rows, training.y, training.records
    jobs: list[tuple[Fold, Future[Array]]] = []
    with workers("Fitting", len(y)) as pool:
        search.progress = pool.progress

        def start(folds: list[Fold]) -> None:
            for fold in folds:
                if len(fold[0]) >= 5:
                    jobs.append((fold, pool.submit(search.predict, rows, y, records, fold)))

        # Folds in time can start at once. The others wait to learn whether rows come in groups.
        start(_later_folds(training, search, groups, asked=time is not None))
        draft = search.begin(rows, y, records)
        if draft is None:
            raise nothing_left(training, search)
        if search.time is None:  # A running number that the target drifts along tells the time.
            search.time = next((n for n in search.found.ids if n in draft.trial.influence), None)
            start(_later_folds(training, search, groups, asked=False))
        completing = pool.submit(search.complete, draft)
        novelty = Novelty(
            rows, groups or _plain_group(draft.trial, search.month), search.time, search.month
        )
        start(_present_folds(training, novelty, asked=bool(groups)))
        pool.bar.total = len(y) + sum(len(fit) for (fit, _), _ in jobs)
        predicted, outcome = [job.result() for _, job in jobs], completing.result()
    held = held_out_by_kind(rows, novelty, [fold for fold, _ in jobs], predicted)
    asked = KINDS[bool(groups) + 2 * (time is not None)]
    held.sort(key=lambda part: part.kind != asked)  # That kind of row comes first.
    fits = {
        part.kind: training.assess(outcome.linear, outcome.alpha, outcome.scale, part, novelty)
        for part in held
    }
    names = {name for t in outcome.trial.terms for name in (t.feature.name, *t.feature.columns)}
    if search.time in names and search.month is not None:
        names.add(search.month)
    used = [name for name in rows.columns if name in names or str(name) in names]
    model = training.model(
        used, outcome.scale, outcome.encoder, outcome.column_means, novelty, fits
    )
    model.unused += [name for name in as_names(drop) if name not in rows.columns]
    model.choices[:0] = unsteady(y[held[0].positions] - held[0].predictions)
    remarks = worth_a_note(search, outcome, used, model.fit.rmse / y.std())
    remarks += stray_times(search, rows) if search.time in used else []
    model.choices += describe(search, outcome, training, used)
    model.choices += [remark.brief or remark.text for remark in remarks]
    for remark in remarks + [Remark("limit", text) for text in limits_in_words(model.scale, y)]:
        note(remark)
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
    training = Training.read(wanted, target, [c for c in categories if c in wanted])
    if drop:
        training.choices.append(f"Left out {listing(drop)}, as you asked.")
    month = month_beside(training.rows, time)
    if roles:  # Refuse unusable columns before fitting.
        honest_folds(training.rows, groups, time, 2, month)
    once = np.unique(training.records, return_index=True)[1]
    rows = training.rows.drop(columns=drop, errors="ignore")
    found = survey(rows.iloc[once], training.y[once], [*keep, *roles], categories)
    found.groups = [name for name in groups if name in rows.columns]
    if len(groups) == 1 and groups[0] in found.numbers:
        found.move(groups[0], found.categories)
    if time is None:
        time, month = _plain_time(rows, found)
    if month is not None and time in found.numbers:
        found.move(time, found.dates)
    search = Search(found, skip, log, alpha, time, month)
    _require_other_predictors(training, search)
    return training, search


def _require_other_predictors(training: Training, search: Search) -> None:
    """Refuse to take a column for a sorted file's row number, if nothing else tells the target.

    A dose against a rising curve, or a count against a running total, looks just the same. A
    column that only marks stretches of the count, as a quarter does, would tell either target.
    """
    for name in (name for name, why in search.found.left_out.items() if why == "sorted"):
        rows, order = training.rows.copy(deep=False), np.argsort(training.rows[name].to_numpy())
        for other, column in training.rows.items():
            labels = pd.factorize(column.iloc[order], use_na_sentinel=False)[0]
            if labels.max() < len(rows) / 5 and np.all(np.diff(labels) >= 0):
                rows[other] = column.array[np.zeros(len(rows), dtype=int)]
        draft = search.begin(rows, training.y, training.records)
        if draft is None or draft.trial.gain < CLEAR_GAIN:
            raise ValueError(
                f"{training.target!r} is in order along {name!r}, and the other columns do "
                f"not show why. If {name!r} is a rank, or numbers the rows of a sorted file, "
                f"pass drop=[{name!r}]. If it measures something, pass keep=[{name!r}]."
            )


def nothing_left(training: Training, search: Search) -> ValueError:
    """Say why a search found nothing to learn from."""
    reasons = [*training.choices, *(remark.text for remark in search.found.unused([]))]
    return ValueError(
        " ".join([f"No column is left to predict {training.target!r} from.", *reasons])
    )


def _plain_time(rows: pd.DataFrame, found: Survey) -> tuple[str | None, str | None]:
    """Return the date or else the year that runs latest, such as a sale's, and any month of it."""
    dates = [name for name in found.dates if rows[name].nunique() > 3]
    if names := [name for name in dates or found.clocks or found.dates if name not in found.groups]:
        time = max(names, key=lambda name: np.nanquantile(times(rows, name), 0.95))
        month = month_beside(rows, time)
        if month is not None or rows[time].nunique() > 2:
            return time, month
    return None, None


def _plain_group(trial: ideas.Trial, month: str | None) -> str | None:
    """Return the column with most levels, among those whose rows have a great deal in common."""
    sizes = {}
    noise = trial.residuals.std()
    for term, weights in trial.weights.items():
        feature = term.feature
        if not isinstance(feature, Category) or isinstance(feature, Words) or feature.name == month:
            continue
        recurring = sum(n for n in feature.seen.values() if n > 1) / len(trial.y)
        if feature.name == str(feature.columns[0]) and recurring > 0.9:
            fewest, least = ideas.FEWEST_GROUPS, noise / 2
            if term.idea == "more_codes":  # It may be a quantity, so it takes more.
                fewest, least = 30, noise
            if len(feature.levels) >= fewest and (term.block @ weights).std() > least:
                sizes[feature.columns[0]] = len(feature.levels)
    return max(sizes, key=lambda name: sizes[name], default=None)


def _later_folds(training: Training, search: Search, groups: Names, asked: bool) -> list[Fold]:
    """Return folds of later rows. If the user ``asked`` about time, there are more of them."""
    if search.time is None:
        return []
    rows, records = training.rows, training.records
    novelty = Novelty(rows, groups, search.time, search.month)
    folds = fold_plan(rows, novelty, LATER, records, np.inf if asked else ENOUGH_ROWS)
    return folds + (fold_plan(rows, novelty, BOTH, records) if groups and asked else [])


def _present_folds(training: Training, novelty: Novelty, asked: bool) -> list[Fold]:
    """Return folds of familiar rows and of new groups, with more groups if the user ``asked``."""
    rows, records = training.rows, training.records
    folds = fold_plan(rows, novelty, FAMILIAR, records, ENOUGH_ROWS)
    if not novelty.groups:
        return folds
    if asked or len(rows) < LARGE:
        enough = enough_for_groups(rows, novelty.groups, ENOUGH_ROWS) if asked else ENOUGH_ROWS
        return folds + fold_plan(rows, novelty, NEW_GROUP, records, enough)
    # On a large table one search serves both kinds, by holding out some rows of each.
    by_group = [score for _, score in fold_plan(rows, novelty, NEW_GROUP, records)]
    whole = min(by_group, key=lambda score: abs(len(score) - len(rows) / 5))
    others = np.random.RandomState(1).permutation(np.unique(np.delete(records, whole)))
    some = others[: max((records.max() + 1) // 8, min(ENOUGH_ROWS, len(others) // 3))]
    score = np.union1d(whole, np.flatnonzero(np.isin(records, some)))
    return [(np.delete(np.arange(len(rows)), score), score)]
