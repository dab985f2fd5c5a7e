"""What a model does with each of the table's own columns, found by changing one at a time.

Only predictions are used, so a column's bends, products and bumps all count as that column's.
Linked columns, such as rooms and bedrooms, are also changed together, since a row in which only
one of them has changed is like no real row. Their own effects are adjusted towards that joint one.
"""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy

from anytable.model.predictor import AVERAGE, Predictor
from helpers.method.inputs import Array, Rows, require_columns

TOGETHER = "(columns together)"
BATCH = 10_000  # Rows predicted at once: enough to be quick, and few enough to fit in memory.
LINKED = 0.85  # The rank correlation, of either sign, from which two columns are linked.
Swap = dict[str, Array]  # New values for one column, or for some linked ones.


def linked(model: Predictor) -> list[list[str]]:
    """Return each set of numbers or dates that rise and fall together in the training rows."""
    ranks = model.sample.select_dtypes(["number", "datetime"]).rank()
    ranks = (ranks - ranks.mean()).fillna(0)
    units = (ranks / np.sqrt((ranks**2).sum())).fillna(0).to_numpy(dtype=float)
    _, labels = scipy.sparse.csgraph.connected_components(np.abs(units.T @ units) >= LINKED)
    sets = [list(ranks.columns[labels == label]) for label in np.unique(labels)]
    return [names for names in sets if len(names) > 1]


def _swapped(model: Predictor, rows: pd.DataFrame, swaps: Sequence[Swap]) -> list[Array]:
    """For each swap, predict the rows with its values in its columns.

    The rows are repeated in turn until there is one for each value.
    """
    cells = {name: rows[name].to_numpy(c.to_numpy().dtype) for name, c in model.sample.items()}
    sizes = np.array([len(next(iter(swap.values()))) for swap in swaps])
    batches = np.cumsum(sizes) // BATCH
    found: list[Array] = []
    for batch in np.unique(batches):
        chosen = np.flatnonzero(batches == batch)
        order = np.concatenate([np.arange(size) % len(rows) for size in sizes[chosen]])
        changed = {name: column[order] for name, column in cells.items()}
        ends = np.cumsum(sizes[chosen])
        for position, end in zip(chosen.tolist(), ends, strict=True):
            for name, values in swaps[position].items():
                changed[name][end - len(values) : end] = values
        frame = pd.DataFrame({name: pd.Series(c, dtype=c.dtype) for name, c in changed.items()})
        found += np.split(model.predict_typed(frame), ends[:-1])
    return found


def _usual_values(column: pd.Series, most: int) -> tuple[Array, Array]:
    """Return at most this many of a column's values, and weights that make them stand for it."""
    codes, values = pd.factorize(column.to_numpy(), sort=True, use_na_sentinel=False)
    weights = np.bincount(codes)
    if len(values) <= most:
        return values, weights
    evenly = (np.arange(most) + 0.5) / most * len(column)
    chosen, weights = np.unique(np.searchsorted(weights.cumsum(), evenly), return_counts=True)
    return values[chosen], weights


def share_out(own: Array, total: float) -> Array:
    """Adjust each column's own effect so that they add up to the total, or come as near as may be.

    Where columns interact, their own effects overlap or fall short. The difference is shared in
    proportion to size, but changes none of them by more than half, so no sign can flip.
    """
    if not own.any():
        return own
    return own + np.abs(own) * np.clip((total - own.sum()) / np.abs(own).sum(), -0.5, 0.5)


def explain(model: Predictor, row: Rows) -> pd.DataFrame:
    """Break one prediction down by the table's own columns, largest first.

    A column's own effect is how far the prediction lies from those that the row would get with
    the training rows' values in that column. What columns do only together is shared among
    them in proportion, changing none by more than half, so every sign is kept. Anything left
    over has a last line, "(columns together)". Columns that rise and fall together keep their
    own effects, which may pull apart, and are marked as linked.

    Returns:
        A line for the average training row, then one for each column. ``effect`` is in the
        target's units and sums to the prediction, as ``running total`` shows.
        ``contribution`` is the same on the model's scale, which may be a log. If the model has
        linked columns, ``linked`` is True for each of them.
    """
    typed = model.read(row)
    if len(typed) != 1:
        raise ValueError(f"explain takes one row, not {len(typed):,}. Try rows.iloc[0].")
    prediction = model.predict(row)[0]
    forward = model.scale.forward
    start, end = forward(model.predict_typed(model.sample)).mean(), forward(prediction)

    most = int(np.clip(BATCH // len(model.columns), 20, 200))
    usual = {name: _usual_values(model.sample[name], most) for name in model.columns}
    others = _swapped(model, typed, [{name: values} for name, (values, _) in usual.items()])
    own = [
        np.average(end - forward(predictions), weights=weights)
        for predictions, (_, weights) in zip(others, usual.values(), strict=True)
    ]
    parts = pd.Series(own, index=model.columns)
    sets = linked(model)
    for names in sets:
        swap = {name: model.sample[name].to_numpy() for name in names}
        joint = end - forward(_swapped(model, typed, [swap])[0]).mean()
        parts[names] = share_out(parts[names].to_numpy(), joint)
    parts[:] = share_out(parts.to_numpy(), end - start)
    parts = parts.sort_values(key=np.abs, ascending=False, kind="stable")
    if abs(rest := end - start - parts.sum()) > 1e-12 * (abs(start) + parts.abs().sum()):
        parts[TOGETHER] = rest

    # One rate of exchange for every column, so that no effect depends on the order of the lines.
    average = float(model.scale.back(start))
    rate = 1.0
    if model.scale.log:  # (e^end - e^start) / (end - start), even where the two are equal.
        rate = np.exp(start + model.scale.smearing) * scipy.special.exprel(end - start)
    table = pd.DataFrame(
        {"contribution": [start, *parts], "effect": [average, *(rate * parts)]},
        index=[AVERAGE, *parts.index],
    )
    table["running total"] = table["effect"].cumsum()
    if sets:
        table["linked"] = table.index.isin([name for names in sets for name in names])
    return table


def importance(model: Predictor) -> pd.Series:
    """Return how much each of the table's columns matters, largest first.

    That is how far a prediction moves on average, in the target's units, when the row is given
    another training row's value in that column. Columns that rise and fall together are changed
    together, and share the result.
    """
    rng, width = np.random.RandomState(0), len(model.columns)
    pairs = int(np.clip(5_000_000 // width**2, 100, 1000))  # The work grows with width squared.
    rows = model.sample.sample(frac=1, random_state=rng)
    mine = np.arange(pairs) % len(rows)
    theirs = (mine + rng.randint(1, len(rows), pairs)) % len(rows)
    before = model.predict_typed(rows)[mine]
    others = {name: rows[name].to_numpy()[theirs] for name in model.columns}
    sets = linked(model)
    swaps = [{name: values} for name, values in others.items()]
    swaps += [{name: others[name] for name in names} for names in sets]
    moves = [np.abs(after - before).mean() for after in _swapped(model, rows, swaps)]
    found = pd.Series(moves[:width], index=model.columns, name="importance")
    for names, joint in zip(sets, moves[width:], strict=True):
        if joint < found[names].sum():
            found[names] *= joint / found[names].sum()
    found = found.reindex([*model.columns, *model.unused], fill_value=0.0)
    return found.sort_values(ascending=False, kind="stable")


def effect(model: Predictor, column: str) -> pd.Series:
    """Return the mean prediction when training rows are all given each value of one column.

    The values span the middle 96% of a number or date, or are the ten commonest levels.
    """
    if column in (*model.unused, *model.hashed):
        raise ValueError(f"The model does not use {column!r}, so it has no effect.")
    require_columns(model.sample, [column])
    known = model.sample[column].dropna()
    if known.dtype.kind not in "fM":
        values = known.value_counts().sort_index().nlargest(10).index.to_numpy(dtype=object)
    elif known.nunique() <= 30:
        values = np.unique(known)
    else:
        places = np.linspace(0.02, 0.98, 25) * (len(known) - 1)
        values = np.unique(np.sort(known)[places.round().astype(int)])
    rows = model.sample.sample(min(len(model.sample), 300), random_state=0)
    swaps = [{column: np.repeat(values[i : i + 1], len(rows))} for i in range(len(values))]
    means = [predictions.mean() for predictions in _swapped(model, rows, swaps)]
    return pd.Series(means, index=pd.Index(values, name=column), name=model.target, dtype=float)
