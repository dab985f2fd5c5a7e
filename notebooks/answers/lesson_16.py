"""The exercises and the lab of lesson 16."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from anytable.search.table import fit_table
from coursekit.checking.records import exercise
from helpers.method.datasets import load_housing
from helpers.method.inputs import Array
from helpers.method.metrics import mae, rmse
from helpers.method.splits import split

from . import draw


@exercise(
    "16-leak",
    hints=[
        "Being closely related to the target is not a fault. That is what makes a feature useful.",
        "Which of the three is not yet known on the day of the advertisement?",
    ],
    why="The fee is worked out from the sale price, afterwards. It is not an exact copy, so only "
    "you can catch it.",
    mistakes=[
        (
            lambda: "a",
            "That is a price, but an old one, and it is known on the day. It is a fair feature.",
        ),
        (
            lambda: "c",
            "Last year's sales are already on record, like the neighbours' values in lesson 14.",
        ),
    ],
    others=["B"],
)
def leak() -> str:
    return "b"


def _keeps_commas(text: pd.Series) -> pd.Series:
    return pd.to_numeric(text.str.replace("$", ""), errors="coerce")


def _prices(rng: np.random.Generator, n: int) -> tuple:
    texts = [f"${10 ** rng.uniform(0, 7):,.{rng.choice([0, 2])}f}" for _ in range(n)]
    return (draw.series(rng, np.where(rng.random(n) < 0.2, rng.choice(["ask", "?"]), texts)),)


@exercise(
    "16-prices",
    generate=_prices,
    cases=[(pd.Series(["$950", "$12,500", "ask"]),), (pd.Series(["$1,200,000", "$7.50", "?"]),)],
    starter=_keeps_commas,
    hints=[
        '`errors="coerce"` turns whatever it cannot read into a gap. What is left in `"12,500"` '
        "that is not part of a number?",
        "Remove the commas too, with a second `.str.replace`.",
    ],
    why="Coercing hides failures, so always count the gaps that a conversion has made.",
    mistakes=[
        (
            _keeps_commas,
            "Prices with a comma still become gaps. Remove the commas with a `replace` that has "
            "its own `.str`, as in lesson 01.",
        ),
        (
            lambda t: _keeps_commas(t.str.replace(",", ".")),
            "The commas were read as decimal points, so 12,500 became twelve and a half. Here "
            "they separate thousands.",
        ),
        (
            lambda t: _keeps_commas(t.str.replace(",", "")).fillna(0),
            "An unreadable price has become a price of zero. Leave it missing.",
        ),
        (
            lambda t: _keeps_commas(t.str.replace(r"\D", "", regex=True)),
            "The decimal point was lost too, so 7.50 became 750. Remove only the dollar signs and "
            "the commas.",
        ),
    ],
    others=[lambda t: t.str.replace(",", "").str.extract(r"([\d.]+)")[0].astype(float).values],
)
def to_price(text: pd.Series) -> pd.Series:
    return pd.to_numeric(text.str.replace("$", "").str.replace(",", ""), errors="coerce")


def _ranges(rng: np.random.Generator, n: int) -> tuple:
    low = rng.integers(-3, 4, n)
    return rng.integers(-4, 8, n), low, low + rng.integers(6, size=n)


@exercise(
    "16-coverage",
    generate=_ranges,
    cases=[
        (np.array([5, 10, 20, 1]), np.array([4, 10, 0, 2]), np.array([6, 12, 15, 3])),
        (np.array([3, 3, 9]), np.array([1, 2, 1]), np.array([3, 4, 8])),
        (np.array([2, 7, 0, 1, 4]), np.array([2, 5, 1, 3, 0]), np.array([3, 7, 5, 4, 9])),
    ],
    hints=[
        "Make one mask for each end. With arrays, join masks with `&` and put each in brackets; "
        "`and` does not work.",
        "The mean of `(low <= y) & (y <= high)` is the share that is True.",
    ],
    why="Coverage is the check on a range, just as RMSE is the check on a prediction.",
    mistakes=[
        (
            lambda y, lo, hi: np.mean((lo < y) & (y < hi)),
            "A value exactly at an end was counted as outside. Use `<=` at both ends.",
        ),
        (lambda y, lo, hi: np.sum((lo <= y) & (y <= hi)), "That is the count. We want the share."),
        (
            lambda y, lo, hi: np.mean(y <= hi),
            "Only the upper end is checked. A value can also fall below its range.",
        ),
        (
            lambda y, lo, hi: 100 * np.mean((lo <= y) & (y <= hi)),
            "That is a percentage. We want a share from 0 to 1.",
        ),
    ],
    others=[lambda y, low, high: pd.Series(y).between(low, high).mean()],
)
def coverage(y: Array, low: Array, high: Array) -> float:
    inside = (low <= y) & (y <= high)
    return inside.mean()


TARGET = "median_house_value"


@exercise(
    "16-recall",
    hints=[
        "What will the model be asked about when it is in use?",
        "In a random split, would a test row's patient also have rows in training?",
    ],
    why="The test rows should be as new to the model as the real ones will be. Below, you say "
    "which column ties your own rows together.",
    mistakes=[
        (
            lambda: "a",
            "Most test patients would also be in training, so the score would be for patients "
            "that the model already knows.",
        ),
        (
            lambda: "b",
            "That tests the next visit of a known patient. We were asked about new patients.",
        ),
        (
            lambda: "d",
            "That tests on dearer visits than it trains on, and still shares patients between "
            "the two sides.",
        ),
    ],
    others=["(c)"],
)
def recall() -> str:
    return "c"


@cache
def _blocks() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the lab's two tables. The second still holds the values that it is judged by."""
    train, val, _ = split(load_housing(), seed=2)
    history, new = train.head(300), val.head(400)
    rates = np.random.RandomState(0).uniform(0.011, 0.013, len(history))
    return history.assign(tax=rates * history[TARGET]), new.assign(tax=np.nan)


FLATS = pd.DataFrame({"area": [30, 50, 100], "floor": [4, 0, 2], "door": [7, 1, 5]}, [7, 3, 5])


def _rent(rows: pd.DataFrame) -> Array:
    return (10 * rows["area"] + rows["area"] * rows["floor"] ** 2).to_numpy()


def _value(rows: pd.DataFrame) -> Array:
    return (90_000 * np.sqrt(rows["median_income"]) + 40 * rows["households"]).to_numpy()


def _flats(rng: np.random.Generator, n: int) -> pd.DataFrame:
    columns = {"area": draw.numbers(rng, n, 20, 120), "floor": rng.integers(6, size=n)}
    rows = draw.table(rng, **columns, zone=draw.labels(rng, n, list("abc")))
    return rows[rng.permutation(rows.columns)]


def _to_shuffle(rng: np.random.Generator, n: int) -> tuple:
    rows = _flats(rng, n)
    return _rent, rows, (_rent(rows) + rng.normal(0, 90, n)).round(), rng.permutation(n)


def _blocks_to_shuffle() -> tuple:
    blocks = _blocks()[0]
    order = np.random.RandomState(0).permutation(len(blocks))
    return _value, blocks.drop(columns=TARGET), blocks[TARGET].to_numpy(), order


def _each_shuffled(score: Callable, restore: bool = True) -> Callable:
    """Make a `reliance` that scores by ``score(y, before, after)``."""

    def reliance(predict: Callable, rows: pd.DataFrame, y: Array, order: Array) -> pd.Series:
        rises, changed = {}, rows
        for name in rows.columns:
            start = rows if restore else changed
            changed = start.assign(**{name: rows[name].to_numpy()[order]})
            rises[name] = score(y, predict(rows), predict(changed))
        return pd.Series(rises)

    return reliance


def _rise(y: Array, before: Array, after: Array) -> float:
    return rmse(y, after) - rmse(y, before)


def _other_reliance(predict: Callable, rows: pd.DataFrame, y: Array, order: Array) -> Any:
    def error(table: Any) -> Any:
        return np.sqrt(np.mean((predict(table) - y) ** 2))

    mixed = rows.iloc[order].set_axis(rows.index)
    return {name: error(rows.assign(**{name: mixed[name]})) - error(rows) for name in rows}


@exercise(
    "16-lab-reliance",
    cases=[(_rent, FLATS, np.array([800, 450, 1400]), np.array([1, 2, 0]))],
    generate=_to_shuffle,
    real=_blocks_to_shuffle,
    hints=[
        "Score the untouched rows once. Then loop over `rows.columns`, with a fresh `rows.copy()` "
        "each time.",
        "The shuffled column is `rows[name].to_numpy()[order]`. Without `.to_numpy()`, pandas "
        "would match the row labels and put every value back.",
        "Collect the rises in a dictionary, and return `pd.Series` of it.",
    ],
    why="This is scikit-learn's `permutation_importance`. It needs only predictions, so it works "
    "for any model.",
    mistakes=[
        (
            _each_shuffled(lambda y, before, after: rmse(y, after)),
            "These are the RMSEs after shuffling. Subtract the RMSE of the untouched rows.",
        ),
        (
            _each_shuffled(lambda y, before, after: -_rise(y, before, after)),
            "The signs are reversed. The rise is the RMSE after shuffling, minus the one before.",
        ),
        (
            _each_shuffled(_rise, restore=False),
            "In these results, the earlier columns are still shuffled when the next is scored. "
            "Start from the untouched rows each time.",
        ),
        (
            _each_shuffled(lambda y, before, after: rmse(before, after)),
            "That is how far the predictions moved. Score each set of predictions against `y`.",
        ),
        (
            _each_shuffled(lambda y, before, after: mae(y, after) - mae(y, before)),
            "These are rises in the MAE. Use the RMSE.",
        ),
    ],
    others=[_other_reliance],
    still_right=[
        "before = rmse(predict(rows), y)",
        "rises[name] = rmse(predict(shuffled), y) - before",
        "return rises",
    ],
)
def reliance(predict: Callable, rows: pd.DataFrame, y: Array, order: Array) -> pd.Series:
    before = rmse(y, predict(rows))
    rises = {}
    for name in rows.columns:
        shuffled = rows.copy()
        shuffled[name] = rows[name].to_numpy()[order]
        rises[name] = rmse(y, predict(shuffled)) - before
    return pd.Series(rises)


def _to_trace(rng: np.random.Generator, n: int) -> tuple:
    values = draw.distinct(rng, draw.whole(rng, 1, 4), 1, 9).tolist()
    return _rent, _flats(rng, n), ["area", "floor"][n % 2], values


def _curve(average: Callable, choose: Callable = lambda rows: rows) -> Callable:
    return lambda predict, rows, name, values: [
        average(predict(choose(rows).assign(**{name: value}))) for value in values
    ]


def _other_effect_curve(predict: Callable, rows: pd.DataFrame, name: str, values: list) -> Any:
    return np.array([predict(rows.assign(**{name: value})) for value in values]).mean(axis=1)


@exercise(
    "16-lab-curve",
    cases=[(_rent, FLATS, "area", [30, 60])],
    generate=_to_trace,
    real=lambda: (_value, _blocks()[0].drop(columns=TARGET), "median_income", [8, 2, 4]),
    hints=[
        "For each value, make a copy of the rows and set the whole column to that one value.",
        "Predict the copy, and append the mean of those predictions to a list.",
    ],
    why="This is scikit-learn's `partial_dependence`, and what the lesson's effect plots draw.",
    mistakes=[
        (_curve(np.sum), "These are totals over the rows. We want their means."),
        (_curve(np.median), "These are the median predictions. We want the means."),
        (
            _curve(np.mean, lambda rows: rows.mean().to_frame().T),
            "These are predictions for one average row. Predict every row, and then average: "
            "the two differ when the model is curved.",
        ),
        (
            lambda predict, rows, name, values: [predict(rows).mean() for _ in values],
            "Each result is the mean prediction for the untouched rows. Predict the changed copy. "
            '`assign(name=...)` sets a column called "name"; `changed[name] = ...` works.',
        ),
    ],
    others=[_other_effect_curve],
)
def effect_curve(predict: Callable, rows: pd.DataFrame, name: str, values: list) -> list[float]:
    means = []
    for value in values:
        changed = rows.copy()
        changed[name] = value
        means.append(predict(changed).mean())
    return means


def _assess_delivery(answer: Callable) -> tuple[bool, str]:
    history, new = (t.rename(columns={"tax": "levy"}) for t in _blocks())  # Found, not typed.
    y, new = new[TARGET].to_numpy(), new.drop(columns=TARGET)
    got = answer(history, new.mask(np.eye(*new.shape) == 1))  # A gap is no empty column.
    wanted = ["low", "prediction", "high"]
    if not isinstance(got, pd.DataFrame) or not set(wanted) <= set(got.columns):
        return False, "Return a DataFrame with the columns `low`, `prediction` and `high`."
    low, middle, high = got[wanted].to_numpy(dtype=float).T
    if len(got) != len(new) or not np.isfinite([low, middle, high]).all():
        return False, f"Return a row for each of the {len(new)} rows of `new`, with no gaps."
    score, bar = rmse(y, middle), 0.8 * rmse(y, np.full(len(y), history[TARGET].mean()))
    inside = np.mean((low <= y) & (y <= high))
    found = f"On the new rows your RMSE is ${score:,.0f}, and {inside:.0%} lie in their range."
    if score > bar:
        return False, (
            f"{found} The RMSE must be under ${bar:,.0f}. Does your model rely on a column that "
            "the new rows lack?"
        )
    if not 0.35 <= inside <= 0.68:
        return False, f"{found} A 50% range should hold about half of them."
    return True, found


def _other_deliver(history: pd.DataFrame, new: pd.DataFrame) -> Any:
    known = [*new.dropna(axis=1, how="all"), "median_house_value"]
    return new.join(fit_table(history[known], known[-1], log=True).predict_range(new, 0.5))


@exercise(
    "16-lab-deliver",
    assess=_assess_delivery,
    hints=[
        "`new.isna().all()` marks the columns that are empty in every new row.",
        "Pass their names to `fit_table` as `drop`, and ask `predict_range` for `coverage=0.5`.",
    ],
    why="That is far worse than the score that your colleague claimed, and it is the true one.",
    mistakes=[
        (lambda history, new: fit_table(history, TARGET).predict_range(new), "new rows lack"),
        (lambda history, new: deliver(history, new)["prediction"], "Return a DataFrame"),
        (lambda history, new: deliver(history, new).assign(low=0, high=1e7), "A 50% range"),
    ],
    others=[_other_deliver],
)
def deliver(history: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    unknown = [name for name in new.columns if new[name].isna().all()]
    model = fit_table(history, "median_house_value", drop=unknown)
    return model.predict_range(new, coverage=0.5)
