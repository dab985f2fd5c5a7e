"""The exercises and the lab of lesson 04."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.method.metrics import mae

from . import blocks, contest, draw
from .blocks import MORE_ROWS, MORE_TRAIN, PAIRS, ROWS, TRAIN, VALUE


@exercise(
    "04-report",
    hints=[
        "Which rows played no part in picking the winner?",
        "The best of 200 scores on any set of rows is partly good luck on those rows.",
    ],
    why="The test rows had no part in the choice, so theirs is the only score that was not "
    "selected for being low.",
    mistakes=[
        (
            lambda: "a",
            "That score won a contest of 200, so it includes the winner's luck. New rows will "
            "not repeat the luck.",
        ),
        (
            lambda: "c",
            "Choosing by the test score turns the test set into a second validation set, with "
            "the same flattery.",
        ),
    ],
    others=["(b)"],
)
def report() -> str:
    return "b"


def _cut(values: Array, cut: int) -> tuple:
    return values[:cut], values[cut:]


def _shuffled(values: Array, seed: int) -> Array:
    return np.random.RandomState(seed).permutation(values)


def _other_two_way_split(values: Array, share: float, seed: int) -> Any:
    items = list(values)
    np.random.RandomState(seed).shuffle(items)
    return np.split(np.array(items), [len(values) - math.floor(len(values) * share)])


@exercise(
    "04-split",
    cases=[
        (np.array([10, 20, 30, 40, 50]), 0.4, 2),
        (np.arange(100, 111), 0.25, 7),
        (np.arange(1, 5), 0.2, 1),
        (np.arange(20, 26), 0.2, 3),
    ],
    generate=lambda rng, n: (draw.tied(rng, n), draw.number(rng, 0.1, 0.6), draw.whole(rng, 0, 99)),
    hints=[
        "`order = np.random.RandomState(seed).permutation(len(values))` gives positions, and "
        "`values[order]` the shuffled values.",
        "Work out how many values are left for training, say `cut`. The two parts are "
        "`shuffled[:cut]` and `shuffled[cut:]`.",
    ],
    why="Cutting one shuffled array at one place puts every value in exactly one part.",
    mistakes=[
        (
            lambda v, s, seed: _cut(v, len(v) - int(len(v) * s)),
            "The sizes are right, but nothing was shuffled, so the test part is just the end of "
            "the file.",
        ),
        (
            lambda v, s, seed: _cut(_shuffled(np.arange(len(v)), seed), len(v) - int(len(v) * s)),
            "Those are the shuffled positions. Use them to pick out the values: `values[order]`.",
        ),
        (
            lambda v, s, seed: _cut(_shuffled(v, seed), int(len(v) * s)),
            "The training part got the test's share. Cut at the length minus the size of the "
            "test part.",
        ),
        (
            lambda v, s, seed: _cut(_shuffled(v, seed), int(len(v) * s))[::-1],
            "You took the test part from the start of the shuffle. That is just as fair, but "
            "here we agreed on the end.",
        ),
        (
            lambda v, s, seed: _cut(_shuffled(v, seed), int(len(v) * (1 - s))),
            "The training size has been rounded down. Round the test size down, and give training "
            "the rest.",
        ),
        (
            lambda v, s, seed: _cut(_shuffled(v, seed), -int(len(v) * s)),
            "When the test size is 0, training gets nothing. Beware that `[:-0]` means `[:0]`: "
            "count the cut from the start.",
        ),
        (
            lambda v, s, seed: _cut(_shuffled(v, 2), len(v) - int(len(v) * s)),
            "This is the shuffle for seed 2, whatever the seed. Use the function's `seed` "
            "argument.",
        ),
        (
            lambda v, s, seed: _cut(
                np.random.default_rng(seed).permutation(v), len(v) - int(len(v) * s)
            ),
            "`default_rng` is a fine generator, but it gives a different shuffle from "
            "`RandomState`, which the course uses.",
        ),
        (
            lambda v, s, seed: _cut(_shuffled(np.arange(len(v)), seed), -int(len(v) * s)),
            "Those are positions, so pick out `values[order]` first. Also, training gets nothing "
            "when the test size is 0: count the cut from the start.",
        ),
    ],
    others=[_other_two_way_split],
)
def two_way_split(values: Array, share: float, seed: int) -> tuple:
    shuffled = values[np.random.RandomState(seed).permutation(len(values))]
    cut = len(values) - int(len(values) * share)
    return shuffled[:cut], shuffled[cut:]


def _learns_from_both(train: pd.Series, val: pd.Series) -> tuple:
    fill = pd.concat([train, val]).mean()
    return train.fillna(fill), val.fillna(fill)


@exercise(
    "04-leak",
    cases=[
        (pd.Series([1, 3, np.nan]), pd.Series([100, np.nan])),
        (pd.Series([2, np.nan, 4, 13]), pd.Series([np.nan, 7, 9])),
    ],
    generate=lambda rng, n: tuple(
        draw.series(rng, draw.with_gaps(rng, draw.numbers(rng, size)))
        for size in (n, draw.whole(rng, 3, n + 2))
    ),
    starter=_learns_from_both,
    hints=[
        "Which rows are used to work out `fill`?",
        "Learn one mean from `train` alone, and use that same number for both.",
    ],
    why="The fill is part of the model. It is learned from training rows, and applied unchanged "
    "to any others.",
    mistakes=[
        (
            _learns_from_both,
            "The fill is still learned partly from validation rows, so they have leaked into "
            "training.",
        ),
        (
            lambda t, v: (t.fillna(t.mean()), v.fillna(v.mean())),
            "The validation gaps got a fill learned from validation rows. A single new car has "
            "no mean of its own: use the training mean for both.",
        ),
        (
            lambda t, v: (t.fillna(v.mean()), v.fillna(v.mean())),
            "Now the fill comes entirely from validation rows. It should come from the training "
            "rows.",
        ),
        (
            lambda t, v: (t.fillna(t.median()), v.fillna(t.median())),
            "The leak is gone, and a median is a sound fill. This function is meant to use the "
            "mean, though.",
        ),
        (
            lambda t, v: (t, v),
            "Both Series came back as they were, and the gaps are still there. `fillna(number)` "
            "fills them in a new Series, which is the thing to return. The number must not be NaN.",
        ),
    ],
    others=[lambda t, v: [np.where(s.isna(), np.nanmean(t), s) for s in (t, v)]],
)
def fill_gaps(train: pd.Series, val: pd.Series) -> tuple:
    fill = train.mean()
    return train.fillna(fill), val.fillna(fill)


@exercise(
    "04-recall",
    hints=["A difference of logs stands for a ratio of prices.", "Work out `np.exp(0.1)`."],
    why="Adding 0.1 to a log multiplies the price by exp(0.1), which is about 1.1.",
    mistakes=[
        (lambda: "a", "A difference of logs is a ratio, and not a number of dollars."),
        (lambda: "b", "0.1 is a tenth, so it reads as 10 per cent and not as 0.1 per cent."),
        (lambda: "d", "Ten times the price would add about 2.3 to the log."),
    ],
    others=["C"],
)
def recall() -> str:
    return "c"


def _lab_cut(df: pd.DataFrame, val_share: float, test_share: float) -> tuple:
    end = len(df) - int(len(df) * test_share)
    start = end - int(len(df) * val_share)
    return df.iloc[:start], df.iloc[start:end], df.iloc[end:]


def _by_label(df: pd.DataFrame, seed: int) -> pd.DataFrame:
    return df.loc[np.random.RandomState(seed).permutation(len(df))]


_LETTERS = pd.DataFrame({"name": list("abcdefg")}, index=[6, 5, 4, 3, 2, 1, 0])


def _other_three_parts(df: pd.DataFrame, val_share: float, test_share: float, seed: int) -> Any:
    df = df.sample(frac=1, random_state=seed).reset_index(drop=True)
    test = df.tail(int(len(df) * test_share))
    val = df.drop(test.index).tail(int(len(df) * val_share))
    return [df.drop(test.index).drop(val.index), val, test]


def _to_cut(rng: Generator, n: int) -> tuple:
    shares = draw.number(rng, 0.1, 0.45), draw.number(rng, 0.1, 0.45)
    return (
        draw.table(rng, name=draw.labels(rng, n), rent=draw.tied(rng, n)),
        *shares,
        draw.whole(rng, 0, 99),
    )


@exercise(
    "04-lab-parts",
    cases=[(_LETTERS, 0.4, 0.2, 2), (TRAIN, 0.2, 0.45, 5), (_LETTERS, 0.25, 0.25, 0)],
    generate=_to_cut,
    real=lambda: (blocks.working(), 0.2, 0.2, 1),
    hints=[
        "`df.iloc[order]` puts the rows in a shuffled order of positions.",
        "Work out the two smaller sizes with `int`, and give training the rest.",
        "Cut the shuffled table with `.iloc[:n_train]`, `.iloc[n_train : n_train + n_val]` and "
        "`.iloc[n_train + n_val :]`.",
    ],
    why="Each cut ends where the next begins, so every row is in exactly one part.",
    mistakes=[
        (
            lambda df, v, t, seed: _lab_cut(df, v, t),
            "The sizes are right, but the rows are still in the table's own order.",
        ),
        (
            lambda df, v, t, seed: _lab_cut(_by_label(df, seed), v, t),
            "These rows were picked by label. The shuffle gives positions, so use `.iloc`.",
        ),
        (
            lambda df, v, t, seed: three_parts(df, t, v, seed),
            "The validation part has the test part's size, and the other way round.",
        ),
    ],
    others=[_other_three_parts],
)
def three_parts(df: pd.DataFrame, val_share: float, test_share: float, seed: int) -> tuple:
    order = np.random.RandomState(seed).permutation(len(df))
    shuffled = df.iloc[order]
    n_val = int(len(df) * val_share)
    n_test = int(len(df) * test_share)
    n_train = len(df) - n_val - n_test
    train = shuffled.iloc[:n_train]
    val = shuffled.iloc[n_train : n_train + n_val]
    test = shuffled.iloc[n_train + n_val :]
    return train, val, test


def _filled(rows: pd.DataFrame, fill: pd.Series | float) -> tuple:
    return rows.select_dtypes("number").drop(columns=VALUE).fillna(fill), rows[VALUE]


@exercise(
    "04-lab-prepare",
    cases=PAIRS,
    generate=blocks.pair,
    sizes=blocks.FEW_SIZES,
    real=blocks.parts,
    hints=[
        '`train.select_dtypes("number").columns.drop("median_house_value")` names the features.',
        "`train[features].median()` is a Series with a fill for each column, and `fillna` accepts "
        "it as it is.",
    ],
    why="Taking `train` beside `rows` lets one function treat every part alike, with no leak.",
    mistakes=[
        (
            lambda train, rows: prepare(rows, rows),
            "The gaps hold the medians of `rows`. A fill is learned, so it must come from `train`.",
        ),
        (
            lambda train, rows: prepare(pd.concat([train, rows]), rows),
            "The gaps hold the medians of both tables together. Learn them from `train` alone.",
        ),
        (
            lambda train, rows: _filled(rows, train.mean(numeric_only=True)),
            "The gaps hold the training means. This step asks for the medians.",
        ),
        (
            lambda train, rows: _filled(rows, np.nan),
            "The gaps are still there. `fillna` returns a new table, which is the one to return.",
        ),
        (
            lambda train, rows: (prepare(train, rows)[0].join(rows[VALUE]), rows[VALUE]),
            "The target is still among the features, where a model could read it off.",
        ),
    ],
    others=[
        lambda train, rows: (
            blocks.filled(train, rows, blocks.features_of(rows)),
            rows[VALUE].to_numpy(),
        )
    ],
    still_right=["features = rows.select_dtypes('number').columns.drop('median_house_value')"],
)
def prepare(train: pd.DataFrame, rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    features = train.select_dtypes("number").columns.drop("median_house_value")
    medians = train[features].median()
    X = rows[features].fillna(medians)
    y = rows["median_house_value"]
    return X, y


def _guesses(train: pd.DataFrame, rows: pd.DataFrame, column: str, how: str) -> pd.Series:
    return rows[column].map(train.groupby(column)[VALUE].agg(how))


def _other_guess_by_level(train: pd.DataFrame, rows: pd.DataFrame, column: str) -> Any:
    known = {level: group[VALUE].median() for level, group in train.groupby(column)}
    overall = train[VALUE].median()
    return [known.get(level, overall) for level in rows[column]]


@exercise(
    "04-lab-guess",
    cases=[
        (TRAIN, ROWS, "ocean_proximity"),
        (TRAIN, ROWS, "median_income"),
        (MORE_TRAIN, MORE_ROWS, "ocean_proximity"),
    ],
    generate=lambda rng, n: (*blocks.pair(rng, n), "ocean_proximity"),
    real=lambda: (blocks.parts()[0], blocks.parts()[1].head(300), "ocean_proximity"),
    hints=[
        '`train.groupby(column)["median_house_value"].median()` is all that this model learns.',
        "`rows[column].map(...)` of that looks up each row's level. A level that is not there "
        "gives a gap, which `fillna` can fill.",
    ],
    why="This is a real model, if a crude one: it learns from `train`, and answers for any rows.",
    mistakes=[
        (
            lambda train, rows, c: guess_by_level(rows, rows, c),
            "These medians come from `rows`, so each guess has seen its own answer. Learn them "
            "from `train`.",
        ),
        (
            lambda train, rows, c: _guesses(train, rows, c, "median"),
            "A level that `train` lacks is left with no guess. Give it the median of all the "
            "training values.",
        ),
        (
            lambda train, rows, c: _guesses(train, rows, c, "median").fillna(rows[VALUE].median()),
            "An unseen level gets the median value of `rows`, which is a leak. Use that of "
            "`train`.",
        ),
        (
            lambda train, rows, c: _guesses(train, rows, c, "median").fillna(
                train.groupby(c)[VALUE].median().median()
            ),
            "An unseen level gets the median of the levels' medians. Give it the median of all "
            "the training values.",
        ),
        (
            lambda train, rows, c: _guesses(train, rows, c, "mean").fillna(train[VALUE].mean()),
            "These are the training means. This step asks for the medians.",
        ),
    ],
    others=[_other_guess_by_level],
)
def guess_by_level(train: pd.DataFrame, rows: pd.DataFrame, column: str) -> pd.Series:
    medians = train.groupby(column)["median_house_value"].median()
    overall = train["median_house_value"].median()
    return rows[column].map(medians).fillna(overall)


def _by_ocean(train: pd.DataFrame, rows: pd.DataFrame) -> pd.Series:
    return guess_by_level(train, rows, "ocean_proximity")


def _with_own_bands(df: pd.DataFrame) -> pd.DataFrame:
    return df.assign(band=pd.cut(df["median_income"], 10, labels=False))


def _other_my_guesses(train: pd.DataFrame, rows: pd.DataFrame) -> Any:
    train, rows = (p.assign(band=p.median_income // 0.5) for p in (train, rows))
    return _other_guess_by_level(train, rows, "band")


@exercise(
    "04-lab-beat",
    assess=contest.beat(_by_ocean, by=0.15, metric=mae),
    hints=[
        "Which column went most strongly with the value in the lab of lesson 02? It was income.",
        "Incomes are nearly all different, but rounded incomes make a handful of levels. Add such "
        "a column to both tables with `assign`, and pass them to `guess_by_level`.",
        'Two columns can make one level: `rows["ocean_proximity"] + '
        'rows["median_income"].round().astype(str)`.',
    ],
    why="Finer levels fit better, until each has too few training rows to learn from.",
    mistakes=[
        (_by_ocean, "The goal is"),
        (lambda train, rows: my_guesses(rows, rows), contest.READS_THE_ANSWER),
        (lambda train, rows: my_guesses(pd.concat([train, rows]), rows), contest.READS_THE_ANSWER),
        (
            lambda train, rows: guess_by_level(*map(_with_own_bands, [train, rows]), "band"),
            contest.LEARNS_FROM_ROWS,
        ),
        (lambda train, rows: my_guesses(pd.concat(contest.parts()), rows), contest.KNOWS_TOO_MUCH),
        (lambda train, rows: my_guesses(train, rows).sort_index(), contest.OUT_OF_ORDER),
        (lambda train, rows: my_guesses(train, train), "one prediction for each"),
        (lambda train, rows: _guesses(train, rows, "median_income", "mean"), "missing or infinite"),
    ],
    others=[_other_my_guesses],
)
def my_guesses(train: pd.DataFrame, rows: pd.DataFrame) -> pd.Series:
    tables = []
    for part in [train, rows]:
        income = part["median_income"].round().astype(str)
        tables.append(part.assign(kind=part["ocean_proximity"] + income))
    return guess_by_level(tables[0], tables[1], "kind")
