"""Score several methods on the same folds, and say whether their differences could be luck."""

from time import thread_time
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special
from threadpoolctl import ThreadpoolController
lazy from sklearn.ensemble import HistGradientBoostingRegressor

from anytable.model.folds import KINDS, Names, Novelty, honest_folds
from anytable.model.times import as_days
from anytable.search.table import nothing_left, set_up
from anytable.search.workers import workers
from helpers.method.features.encoder import stack
from helpers.method.inputs import Array, Matrix
from helpers.method.linear import fit_linear
from helpers.method.metrics import mae, r2, rmse
from helpers.method.notes import note
from helpers.method.splits import Fold

MOST_LEVELS = 250  # scikit-learn's boosting takes no more than 255.


def compare(
    train: pd.DataFrame, target: str, groups: Names = None, time: str | None = None, **options: Any
) -> pd.DataFrame:
    """Cross-validate five methods on the same folds, and return their scores, best first.

    They are the mean, least squares, `fit_table`, scikit-learn's untuned gradient boosting, and
    the blend: the average of the last two. All get the columns that `fit_table` may use, so none
    profits from an id or a copy of the target. The table is read once, alike for every fold.

    Args:
        train: The training rows, with the target.
        target: The name of the numeric column to predict.
        groups: As for `fit_table`. Each fold is scored on groups that it did not learn from.
        time: As for `fit_table`. Each fold is scored on rows later than those it learned from.
        options: Any other options of `fit_table`, such as ``drop``.

    Returns:
        A row for each method, with the ``RMSE``, ``MAE`` and ``R²`` of all its held-out
        predictions, and the ``seconds`` of processor time that they took. ``gap low`` to ``gap
        high`` is a 95% paired bootstrap interval for how much its RMSE exceeds the best. If that
        includes zero, the difference could be luck.
    """
    training, search = set_up(train, target, groups, time, **options)
    rows, y, records, usable = training.rows, training.y, training.records, search.found
    novelty = Novelty(rows, groups, time, None if time is None else search.month)
    folds = honest_folds(rows, groups, time, month=novelty.month, records=records)
    names = usable.numbers + usable.dates + usable.categories + usable.texts or usable.ids
    if not names:
        raise nothing_left(training, search)
    # A group's name says nothing of a new group, yet would take the credit from other columns.
    typed = rows[[name for name in names if [name] != usable.groups] or names]
    methods = {
        "mean": lambda fold: np.full(len(fold[1]), y[fold[0]].mean()),
        "fit_table": lambda fold: search.predict(rows, y, records, fold),
        "least squares": lambda fold: _least_squares(typed, y, fold),
        "gradient boosting": lambda fold: _boosting(typed, y, fold),
    }

    def timed(method: str, fold: Fold) -> tuple[Array, float]:
        start = thread_time()
        with openmp.limit(limits=1):  # Boosting's own threads would fight with the pool's.
            return methods[method](fold), thread_time() - start

    HistGradientBoostingRegressor()  # This loads OpenMP, so that it can be limited.
    openmp = ThreadpoolController().select(user_api="openmp")
    with workers("Comparing", len(y), many_jobs=True) as pool, openmp.limit(limits=1):
        search.progress, pool.bar.total = pool.progress, sum(len(fit) for fit, _ in folds)
        jobs = [(method, pool.submit(timed, method, fold)) for fold in folds for method in methods]
        results = {m: [job.result() for method, job in jobs if method == m] for m in methods}
    found = {method: [guess for guess, _ in parts] for method, parts in results.items()}
    seconds = {method: sum(taken for _, taken in parts) for method, parts in results.items()}

    scored = np.concatenate([score for _, score in folds])
    if len(scored) < len(rows) / 3:
        note(
            f"These scores rest on only {len(scored):,} of the {len(rows):,} rows, since few "
            "can be held out in the way that you asked."
        )
    guesses = pd.DataFrame({method: np.concatenate(parts) for method, parts in found.items()})
    guesses["blend"] = (guesses["fit_table"] + guesses["gradient boosting"]) / 2
    seconds["blend"] = seconds["fit_table"] + seconds["gradient boosting"]
    measures = {"RMSE": rmse, "MAE": mae, "R²": r2}
    table = pd.DataFrame(
        {
            name: [measure(y[scored], guesses[m]) for m in guesses]
            for name, measure in measures.items()
        },
        index=pd.Index(guesses.columns, name="method"),
    )
    table["seconds"] = pd.Series(seconds)
    units = training.related(scored, novelty, KINDS[bool(groups) + 2 * (time is not None)])
    table["gap low"], table["gap high"] = paired_gaps(guesses.to_numpy() - y[scored, None], units)
    return table.sort_values("RMSE", kind="stable")


def _least_squares(typed: pd.DataFrame, y: Array, fold: Fold) -> Array:
    fit, score = fold
    X = _straight_lines(typed, fit)
    return fit_linear(X[fit], y[fit]).predict(X[score])


def _boosting(typed: pd.DataFrame, y: Array, fold: Fold) -> Array:
    fit, score = fold
    X, levelled = _for_trees(typed, fit)
    leaf = int(np.clip(len(fit) // 10, 2, 20))  # The default, 20, splits nothing under 40 rows.
    trees = HistGradientBoostingRegressor(
        categorical_features=levelled, min_samples_leaf=leaf, random_state=0
    )
    return trees.fit(X[fit], y[fit]).predict(X[score])


def _level_codes(column: pd.Series, fit: Array) -> Array:
    """Number the commonest levels of the fitting rows from 0. Any other level gets -1."""
    codes = pd.factorize(column, use_na_sentinel=False)[0]
    sizes = np.bincount(codes[fit], minlength=codes.max() + 1)
    common = np.argsort(-sizes, kind="stable")[: min(MOST_LEVELS, (sizes > 1).sum())]
    return pd.Index(common).get_indexer(codes)


def _straight_lines(typed: pd.DataFrame, fit: Array) -> Matrix:
    """Return X with a column for each number or date, filled by its median, and for each level."""
    blocks = []
    for _, column in typed.items():
        if column.dtype.kind in "fM":
            values = as_days(column)
            fill = np.nan_to_num(pd.Series(values[fit]).median())
            blocks.append(sparse.csr_array(np.where(np.isnan(values), fill, values)[:, None]))
        else:
            codes = _level_codes(column, fit)
            known = np.flatnonzero(codes >= 0)
            shape = len(codes), codes.max() + 1
            blocks.append(sparse.csr_array((np.ones(len(known)), (known, codes[known])), shape))
    return stack(blocks)


def _for_trees(typed: pd.DataFrame, fit: Array) -> tuple[Array, Array]:
    """Return X with gaps left in and dates taken apart, and a mark on each column of levels."""
    columns = []
    for _, column in typed.items():
        if column.dtype.kind == "M":
            parts = [as_days(column), column.dt.month, column.dt.day_of_week, column.dt.hour]
            columns += [(part, False) for part in parts]
        elif column.dtype.kind == "f":
            columns.append((column, False))
        else:
            codes = _level_codes(column, fit)
            columns.append((np.where(codes < 0, MOST_LEVELS, codes), True))
    X = np.column_stack([values for values, _ in columns]).astype(float)
    return X, np.array([levelled for _, levelled in columns])


def paired_gaps(errors: Array, units: Array) -> Array:
    """Return the ends of a 95% interval for each column's RMSE, less that of the best column.

    This is lesson 12's paired bootstrap, drawing whole units of rows. Over 2,000 units are first
    dealt into 2,000 bundles, which gives the same interval much sooner. A few units look more
    alike than they are, so the interval is widened as Student's t would widen it.
    """
    rng, codes = np.random.RandomState(0), pd.factorize(units)[0]
    bundles = rng.permutation(codes.max() + 1)[codes] % 2000
    sizes = np.bincount(bundles)
    squares = np.column_stack([np.bincount(bundles, column**2) for column in errors.T])
    draws = rng.randint(len(sizes), size=(1000, len(sizes)))
    times = np.array([np.bincount(draw, minlength=len(sizes)) for draw in draws], dtype=float)
    scores = np.sqrt(times @ squares / (times @ sizes)[:, None])
    overall, n = np.sqrt(squares.sum(axis=0) / sizes.sum()), len(sizes)
    gaps = overall - overall.min()
    if n == 1:
        return np.where(gaps > 0, [[-np.inf], [np.inf]], 0.0)
    ends = np.percentile(scores - scores[:, [overall.argmin()]], [2.5, 97.5], axis=0)
    widen = special.stdtrit(n - 1, 0.975) / special.ndtri(0.975) * np.sqrt(n / (n - 1))
    return gaps + widen * (ends - gaps)
