"""The exercises and the lab of lesson 11."""

import math
from collections.abc import Callable
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.random import Generator

from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.textbook import one_hot, top_levels
from helpers.workbook.labs import plain_model

from . import blocks, contest, draw
from .blocks import MORE_ROWS, MORE_TRAIN, ROWS, TRAIN, VALUE


@exercise(
    "11-stable",
    hints=[
        "A seed repeats a shuffle of the same number of rows. What if the number changes?",
        "Which method decides each row's part without looking at the other rows?",
    ],
    why="A hash depends on the row's id alone, so new rows cannot move an old one.",
    mistakes=[
        (
            lambda: "a",
            "With more rows, the same seed gives a different shuffle, and old test rows move "
            "into training.",
        ),
        (
            lambda: "b",
            "Stratifying keeps the mix of rows steady, but not the rows themselves. It still "
            "rests on a shuffle.",
        ),
    ],
    others=["C"],
)
def stable() -> str:
    return "c"


def _totals(rng: Generator, n: int) -> tuple:
    df = draw.table(
        rng,
        totals=draw.with_gaps(rng, 7.0 * rng.integers(0, 5, n)),
        households=rng.integers(0, 4, n),
    )
    return df["totals"], df["households"]


@exercise(
    "11-ratio",
    cases=[
        (pd.Series([12, 5, 0]), pd.Series([4, 0, 2])),
        (pd.Series([9.0, 0, np.nan]), pd.Series([2, 0, 3])),
    ],
    generate=_totals,
    hints=[
        "Dividing by zero gives infinity, but dividing by a missing value gives a missing value.",
        "`households.replace(0, np.nan)` returns a copy with the zeros made missing.",
    ],
    why="A missing value will be filled like any other. An infinity would ruin the column's "
    "mean, and then the whole fit.",
    mistakes=[
        (lambda t, h: t / h, "Dividing by zero households gave infinity. Make those rows missing."),
        (
            lambda t, h: (t / h).where(h != 0, 0),
            "Zero claims that the homes have no rooms. The honest answer is that we do not know: "
            "`np.nan`.",
        ),
        (
            lambda t, h: t / (h + 1),
            "Each total was divided by one household too many. That avoids the zero, but changes "
            "every other ratio too.",
        ),
        (
            lambda t, h: (t / h)[h != 0],
            "The rows with no households were dropped, so the result no longer lines up with the "
            "table.",
        ),
    ],
    others=[lambda t, n: [a / b if b else math.nan for a, b in zip(t, n, strict=True)]],
)
def per_household(totals: pd.Series, households: pd.Series) -> pd.Series:
    return totals / households.replace(0, np.nan)


def _swapped(predictions: Array, y_train: Array) -> Array:
    return np.minimum(np.maximum(predictions, y_train.max()), y_train.min())


@exercise(
    "11-cap",
    cases=[
        (np.array([-20, 150, 640]), np.array([15, 200, 500])),
        (np.array([3, 9, 0, 5]), np.array([6, 2])),
    ],
    generate=lambda rng, n: (
        draw.numbers(rng, n, -15, 15),
        draw.tied(rng, draw.whole(rng, 2, n + 2)),
    ),
    starter=_swapped,
    hints=[
        "`np.maximum(a, b)` takes the larger of the two, so it acts as a floor.",
        "The floor should be the smallest training target, and the ceiling the largest. "
        "`np.clip` does both.",
    ],
    why="`maximum` sets a floor and `minimum` a ceiling, which is easy to get backwards. "
    "`np.clip(values, low, high)` is clearer.",
    mistakes=[
        (
            _swapped,
            "Everything still ends at the lowest target. That should be the floor, and the "
            "highest target the ceiling.",
        ),
        (
            lambda p, y: np.minimum(p, y.max()),
            "The ceiling works, but predictions can still fall below the lowest target.",
        ),
        (
            lambda p, y: np.maximum(p, y.min()),
            "The floor works, but predictions can still rise above the cap.",
        ),
    ],
    others=[lambda p, y: [sorted([min(y), value, max(y)])[1] for value in p]],
    still_right=["return np.clip(y_train.min(), predictions, y_train.max())"],
)
def hold_in_range(predictions: Array, y_train: Array) -> Array:
    return np.clip(predictions, y_train.min(), y_train.max())


@exercise(
    "11-recall",
    hints=[
        "The list of levels is learned once, from the training rows.",
        "Each make column asks one question: is the car of this make?",
    ],
    why="The columns are fixed in training, and an unknown make matches none of them.",
    mistakes=[
        (lambda: "a", "A new column would have no weight, since the model was fitted without it."),
        (lambda: "b", "That would price it as a make that it is not."),
        (lambda: "d", "Each column answers yes or no, and a no is a 0 and not a gap."),
    ],
    others=["C"],
)
def recall() -> str:
    return "c"


def _in_strata(df: pd.DataFrame, strata: Any, share: float, seed: int) -> tuple:
    return df.assign(id=np.arange(len(df))), pd.Series(strata, df.index), share, seed


def _some_strata(rng: Generator, n: int) -> tuple:
    df, strata = draw.table(rng, rent=draw.tied(rng, 2 * n)), draw.labels(rng, n).repeat(2)
    return _in_strata(
        df, rng.permutation(strata), draw.number(rng, 0.2, 0.6), draw.whole(rng, 0, 99)
    )


def _real_strata() -> tuple:
    train = blocks.parts()[0]
    return _in_strata(train, train["ocean_proximity"], 0.2, 0)


def _verify_strata(parts: Any, df: pd.DataFrame, strata: pd.Series, share: float, seed: int) -> str:
    if not isinstance(parts, tuple | list) or [type(p) for p in parts] != [pd.DataFrame] * 2:
        return "Return two tables, the training rows and then the test rows."
    if any(list(part.columns) != list(df.columns) for part in parts):
        return "Each part should have the columns of `df`, and no others."
    if sorted(pd.concat(parts)["id"]) != list(df["id"]):
        return "Every row of `df` should be in exactly one of the two parts."
    for level, size in strata.value_counts().items():
        taken = (strata.iloc[parts[1]["id"].astype(int)] == level).sum()
        if abs(taken - share * size) >= 1:
            return (
                f"With a share of {share}, the {size} rows of `{level}` should give "
                f"{share * size:g}, rounded either way, to the test part. Yours gave {taken}."
            )
    return ""


def _assess_strata(answer: Callable) -> tuple[bool, str]:
    case = _some_strata(np.random.default_rng(0), 100)[:3]
    first, again, other = (set(answer(*case, seed)[1]["id"]) for seed in (1, 1, 2))
    if first != again:
        return False, "The same seed gave two different test sets. Pass `seed` to the shuffle."
    if first == other:
        return False, "Two seeds gave the same test set. Choose the rows at random, using `seed`."
    return True, "Every stratum gave its share."


def _parts(df: pd.DataFrame, test: pd.DataFrame) -> tuple:
    return df.drop(test.index), test


def _other_stratified_split(df: pd.DataFrame, strata: pd.Series, share: float, seed: int) -> Any:
    test = df.groupby(strata).sample(frac=share, random_state=seed)
    return df.drop(test.index), test


@exercise(
    "11-lab-strata",
    generate=_some_strata,
    sizes=blocks.FEW_SIZES,
    real=_real_strata,
    verify=_verify_strata,
    assess=_assess_strata,
    hints=[
        "`for _, group in df.groupby(strata):` gives the rows of each stratum in turn.",
        "Shuffle each group, cut it in two, and keep the pieces in two lists. `pd.concat` joins a "
        "list of tables.",
    ],
    why="A stratified split is an ordinary one, made inside each stratum.",
    mistakes=[
        (
            lambda df, strata, share, seed: _parts(df, df.sample(frac=share, random_state=seed)),
            "to the test part. Yours gave",
        ),
        (
            lambda df, strata, share, seed: (df, stratified_split(df, strata, share, seed)[1]),
            "in exactly one of the two parts",
        ),
        (
            lambda df, strata, share, seed: stratified_split(df, strata, share, 0),
            "Two seeds gave the same test set",
        ),
        (
            lambda df, strata, share, seed: _parts(df, df.groupby(strata).sample(frac=share)),
            "The same seed gave two different test sets",
        ),
    ],
    others=[_other_stratified_split],
)
def stratified_split(df: pd.DataFrame, strata: pd.Series, share: float, seed: int) -> tuple:
    train, test = [], []
    for _, group in df.groupby(strata):
        shuffled = group.sample(frac=1, random_state=seed)
        n_test = round(share * len(group))
        test.append(shuffled.iloc[:n_test])
        train.append(shuffled.iloc[n_test:])
    return pd.concat(train), pd.concat(test)


_PLACES = pd.DataFrame(
    {
        "longitude": [-122.25, -118.3, -122.25, -117.0, -121.47, -119.8],
        "latitude": [37.85, 34.1, 37.85, 32.7, 38.58, 36.75],
    },
    index=[5, 3, 8, 1, 9, 4],
)


def _hashed(form: str) -> Callable:
    def parts(df: pd.DataFrame, share: float) -> tuple:
        ids = [form.format(row=row) for row in df.itertuples()]
        return _parts(df, df[[crc32(text.encode()) < share * 2**32 for text in ids]])

    return parts


def _other_split_by_place(df: pd.DataFrame, share: float) -> Any:
    ids = df.longitude.map("{:.2f}".format) + "," + df.latitude.map("{:.2f}".format)
    in_test = ids.map(lambda text: crc32(bytes(text, "ascii")) / 2**32 < share)
    return df.loc[~in_test], df.loc[in_test]


def _places(rng: Generator, n: int) -> tuple:
    longitude, latitude = draw.tied(rng, n, -124, -114), rng.choice([33.0, 34.1, 37.85], n)
    return draw.table(rng, latitude=latitude, longitude=longitude), draw.number(rng, 0.2, 0.7)


@exercise(
    "11-lab-hash",
    cases=[(_PLACES, 0.5), (MORE_TRAIN[["latitude", "longitude", VALUE]], 0.2)],
    generate=_places,
    real=lambda: (blocks.parts()[0], 0.2),
    hints=[
        'Loop over `zip(df["longitude"], df["latitude"])`, and make each id with '
        '`f"{longitude:.2f},{latitude:.2f}"`.',
        "Collect `crc32(text.encode()) < share * 2**32` for every row in an array. That mask "
        "picks the test rows, and `~` in front of it picks the others.",
    ],
    why="A row's fate depends on its place alone, so reordering or adding rows cannot change it.",
    mistakes=[
        (
            _hashed("{row.Index}"),
            "This is the split by row label, which changes if the file is reordered. Hash the "
            "place.",
        ),
        (
            _hashed("{row.longitude},{row.latitude}"),
            "This is the split for ids that drop a final zero, such as `-118.3,34.1`. Write both "
            "numbers with two decimals.",
        ),
        (
            _hashed("{row.latitude:.2f},{row.longitude:.2f}"),
            "This is the split for ids with the latitude first. Put the longitude first.",
        ),
        (
            _hashed("{row.longitude:.2f}, {row.latitude:.2f}"),
            "This is the split for ids with a space after the comma. Any change to the text "
            "changes its hash.",
        ),
        (
            lambda df, share: split_by_place(df, share)[::-1],
            "The parts are the wrong way round. Return the training rows first.",
        ),
    ],
    others=[_other_split_by_place],
    still_right=[
        "for longitude, latitude in zip(df['longitude'], df['latitude']):",
        "in_test = np.array(numbers) <= share * 2 ** 32",
    ],
)
def split_by_place(df: pd.DataFrame, share: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    numbers = []
    for longitude, latitude in zip(df["longitude"], df["latitude"], strict=True):
        place = f"{longitude:.2f},{latitude:.2f}"
        numbers.append(crc32(place.encode()))
    in_test = np.array(numbers) < share * 2**32
    return df[~in_test], df[in_test]


_INCOMES = ["median_income"]


def _features(train: pd.DataFrame, rows: pd.DataFrame, tail: float) -> tuple:
    return train[blocks.features_of(train)], rows[blocks.features_of(train)], tail


@exercise(
    "11-lab-tame",
    cases=[
        (
            pd.DataFrame({"rooms": [1.0, 2.0, 3.0, 4.0, 5.0]}),
            pd.DataFrame({"rooms": [0.0, 3.0, 90.0]}),
            0.25,
        ),
        (TRAIN[["total_bedrooms", *_INCOMES]], ROWS[["total_bedrooms", *_INCOMES]], 0.3),
        (MORE_TRAIN[["population", *_INCOMES]], MORE_ROWS[["population", *_INCOMES]], 0.1),
    ],
    generate=lambda rng, n: _features(*blocks.pair(rng, n), draw.number(rng, 0.01, 0.4)),
    sizes=blocks.FEW_SIZES,
    real=lambda: _features(*blocks.parts(), 0.01),
    hints=[
        "`X_train.quantile(tail)` gives a lower limit for every column, and `1 - tail` the upper.",
        "`X_new.clip(low, high, axis=1)` holds each column between its own two limits.",
    ],
    why="A line is only known to be good where there were training rows, so we keep it there.",
    mistakes=[
        (
            lambda train, new, tail: tame(new, new, tail),
            "These limits come from `X_new`. They are learned, so take them from `X_train`.",
        ),
        (
            lambda train, new, tail: tame(train, new, 0),
            "These limits are the smallest and largest training values. Use the two quantiles.",
        ),
        (
            lambda train, new, tail: new.clip(upper=train.quantile(1 - tail), axis=1),
            "The high values are held, but the low ones are not.",
        ),
    ],
    others=[
        lambda known, new, tail: new.apply(
            lambda c: np.clip(c, *np.nanquantile(known[c.name], [tail, 1 - tail]))
        )
    ],
)
def tame(X_train: pd.DataFrame, X_new: pd.DataFrame, tail: float) -> pd.DataFrame:
    low = X_train.quantile(tail)
    high = X_train.quantile(1 - tail)
    return X_new.clip(low, high, axis=1)


@exercise(
    "11-lab-beat",
    assess=contest.beat(plain_model, by=0.07),
    hints=[
        "Use what the lesson found: the totals mostly measure size, the value is capped, and "
        "location matters but not in a straight line.",
        "Rooms, bedrooms and people per household are better features once `tame` has dealt with "
        "their wild values. No prediction should lie outside the range of the training values.",
        "Give the commonest squares of the map a dummy each, as in the lab of lesson 08. "
        "`top_levels` and `one_hot` will do it.",
    ],
    why="Exploring pays off here: the totals, the cap and the map each suggest a gain.",
    mistakes=[
        (plain_model, "The goal is"),
        (lambda train, rows: np.log1p(np.abs(plain_model(train, rows))), contest.NOT_DOLLARS),
        (
            lambda train, rows: plain_model(pd.concat([train, rows]), rows),
            contest.READS_THE_ANSWER,
        ),
        (
            lambda train, rows: plain_model(
                train, rows.assign(**tame(rows[_INCOMES], rows[_INCOMES], 0.01))
            ),
            contest.LEARNS_FROM_ROWS,
        ),
    ],
    others=[contest.with_neighbours],
)
def better_predictions(train: pd.DataFrame, rows: pd.DataFrame) -> Array:
    numbers, places = [], []
    for part in [train, rows]:
        ratios = part[["total_rooms", "total_bedrooms", "population"]].div(
            part["households"], axis=0
        )
        numbers.append(ratios.join(part[["median_income", "housing_median_age"]]))
        square = (2 * part["latitude"]).round() * 1000 + (2 * part["longitude"]).round()
        places.append(part[["ocean_proximity"]].assign(square=square))
    levels = top_levels(places[0], ["ocean_proximity", "square"], 60)
    tamed = [tame(numbers[0], X, 0.01).fillna(numbers[0].median()) for X in numbers]
    X_train, X_rows = (tamed[i].join(one_hot(places[i], levels)) for i in [0, 1])
    y = train["median_house_value"]
    return fit_linear(X_train, y).predict(X_rows).clip(y.min(), y.max())
