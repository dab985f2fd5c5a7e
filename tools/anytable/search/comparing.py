"""Score several methods on the same folds, and say whether their differences could be luck."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse, special

from anytable.model.folds import Names, as_days, as_names, honest_folds, moments
from anytable.model.splitting import with_target
from anytable.search.table import LARGE, require_found, set_up
from helpers.method.features.encoder import stack
from helpers.method.inputs import Array, Matrix
from helpers.method.linear import fit_linear
from helpers.method.metrics import mae, r2, rmse
from helpers.method.notes import note
from helpers.method.splits import label_codes

MOST_LEVELS = 250  # scikit-learn's boosting takes no more than 255.


def compare(
    train: pd.DataFrame, target: str, groups: Names = None, time: str | None = None, **options: Any
) -> pd.DataFrame:
    """Cross-validate five methods on the same folds, and return their scores, best first.

    They are the mean, least squares, `fit_table`, scikit-learn's untuned gradient boosting, and
    the blend: the average of the last two. All get the columns that `fit_table` may use, so none
    profits from an id or a copy of the target.

    Args:
        train: The training rows, with the target.
        target: The name of the numeric column to predict.
        groups: As for `fit_table`. Each fold is scored on groups that it did not learn from.
        time: As for `fit_table`. Each fold is scored on rows later than those it learned from.
        options: Any other options of `fit_table`, such as ``drop``.

    Returns:
        A row for each method, with the ``RMSE``, ``MAE`` and ``R²`` of all its held-out
        predictions, and the ``seconds`` that they took. ``gap low`` to ``gap high`` is a 95% paired
        bootstrap interval for how much its RMSE exceeds the best. If that includes zero, the
        difference could be luck.
    """
    from sklearn.ensemble import HistGradientBoostingRegressor
    from tqdm import tqdm

    from anytable.search.workers import workers

    rows = with_target(train, target)
    y = rows[target].to_numpy()
    folds = honest_folds(rows, groups, time)
    seconds: dict[str, float] = {}
    found: dict[str, list[Array]] = {}

    def record(method: str, predictions: Array, start: float) -> None:
        seconds[method] = seconds.get(method, 0) + perf_counter() - start
        found.setdefault(method, []).append(predictions)

    silent = len(rows) < LARGE or not logging.getLogger("helpers").isEnabledFor(logging.WARNING)
    for fit, score in tqdm(folds, "Comparing", leave=False, unit="fold", disable=silent):
        start = perf_counter()
        record("mean", np.full(len(score), y[fit].mean()), start)

        start = perf_counter()
        with _no_remarks():  # They were made once already, about the whole table.
            training, search = set_up(rows.iloc[fit], target, groups, time, fewest=2, **options)
        with workers():
            outcome = require_found(search(training.rows, training.y), training)
        typed = training.typed(rows)
        record("fit_table", outcome.predict(typed.iloc[score]), start)
        usable = search.found
        names = usable.numbers + usable.dates + usable.categories + usable.texts
        # A group's name says nothing of a new group, yet would take the credit from other columns.
        typed = typed[[name for name in names if [name] != usable.groups] or names]

        start = perf_counter()
        X = _straight_lines(typed, fit)
        record("least squares", fit_linear(X[fit], y[fit]).predict(X[score]), start)

        start = perf_counter()
        X, levelled = _for_trees(typed, fit)
        leaf = int(np.clip(len(fit) // 10, 2, 20))  # The default, 20, splits nothing under 40 rows.
        trees = HistGradientBoostingRegressor(
            categorical_features=levelled, min_samples_leaf=leaf, random_state=0
        )
        record("gradient boosting", trees.fit(X[fit], y[fit]).predict(X[score]), start)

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
    units = _units(rows.iloc[scored], as_names(groups), time)
    table["gap low"], table["gap high"] = paired_gaps(guesses.to_numpy() - y[scored, None], units)
    return table.sort_values("RMSE", kind="stable")


@contextmanager
def _no_remarks() -> Iterator[None]:
    def refuse(record: logging.LogRecord) -> bool:
        return False

    logging.getLogger("helpers").addFilter(refuse)
    try:
        yield
    finally:
        logging.getLogger("helpers").removeFilter(refuse)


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


def _units(rows: pd.DataFrame, groups: list[str], time: str | None) -> Array:
    """Label the rows that the bootstrap must draw together, because their errors are related."""
    if groups:
        return label_codes(rows, groups)
    if time is not None:
        return np.ceil(20 * pd.Series(moments(rows, time)).rank(pct=True)).to_numpy()
    return np.arange(len(rows))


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
