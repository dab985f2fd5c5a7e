"""The recall question and the lab of lesson 04."""

import numpy as np
import pandas as pd

from helpers.method.metrics import mae
from helpers.workbook.exercises import contest, exercise
from helpers.workbook.exercises.blocks import MORE_ROWS, MORE_TRAIN, PAIRS, ROWS, TRAIN, VALUE


@exercise(
    "04-recall",
    hints=["A difference of logs stands for a ratio of prices.", "Work out `np.exp(0.1)`."],
    why="Adding 0.1 to a log multiplies the price by exp(0.1), which is about 1.1.",
    mistakes=[
        (lambda: "a", "A difference of logs is a ratio, and not a number of dollars."),
        (lambda: "b", "0.1 is a tenth, so it reads as 10 per cent and not as 0.1 per cent."),
        (lambda: "d", "Ten times the price would add about 2.3 to the log."),
    ],
)
def recall() -> str:
    return "c"


def _cut(df: pd.DataFrame, val_share: float, test_share: float) -> tuple:
    end = len(df) - int(len(df) * test_share)
    start = end - int(len(df) * val_share)
    return df.iloc[:start], df.iloc[start:end], df.iloc[end:]


def _by_label(df: pd.DataFrame, seed: int) -> pd.DataFrame:
    return df.loc[np.random.RandomState(seed).permutation(len(df))]


_LETTERS = pd.DataFrame({"name": list("abcdefg")}, index=[6, 5, 4, 3, 2, 1, 0])


@exercise(
    "04-lab-parts",
    cases=[(_LETTERS, 0.4, 0.2, 2), (TRAIN, 0.2, 0.45, 5), (_LETTERS, 0.25, 0.25, 0)],
    hints=[
        "`df.iloc[order]` puts the rows in a shuffled order of positions.",
        "Work out the two smaller sizes with `int`, and give training the rest.",
        "Cut the shuffled table with `.iloc[:n_train]`, `.iloc[n_train : n_train + n_val]` and "
        "`.iloc[n_train + n_val :]`.",
    ],
    why="Each cut ends where the next begins, so every row is in exactly one part.",
    mistakes=[
        (
            lambda df, v, t, seed: _cut(df, v, t),
            "The sizes are right, but the rows are still in the table's own order.",
        ),
        (
            lambda df, v, t, seed: _cut(_by_label(df, seed), v, t),
            "These rows were picked by label. The shuffle gives positions, so use `.iloc`.",
        ),
        (
            lambda df, v, t, seed: three_parts(df, t, v, seed),
            "The validation part has the test part's size, and the other way round.",
        ),
    ],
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
)
def prepare(train: pd.DataFrame, rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.Series]:
    features = train.select_dtypes("number").columns.drop("median_house_value")
    medians = train[features].median()
    X = rows[features].fillna(medians)
    y = rows["median_house_value"]
    return X, y


def _guesses(train: pd.DataFrame, rows: pd.DataFrame, column: str, how: str) -> pd.Series:
    return rows[column].map(train.groupby(column)[VALUE].agg(how))


@exercise(
    "04-lab-guess",
    cases=[
        (TRAIN, ROWS, "ocean_proximity"),
        (TRAIN, ROWS, "median_income"),
        (MORE_TRAIN, MORE_ROWS, "ocean_proximity"),
    ],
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
)
def guess_by_level(train: pd.DataFrame, rows: pd.DataFrame, column: str) -> pd.Series:
    medians = train.groupby(column)["median_house_value"].median()
    overall = train["median_house_value"].median()
    return rows[column].map(medians).fillna(overall)


def _by_ocean(train: pd.DataFrame, rows: pd.DataFrame) -> pd.Series:
    return guess_by_level(train, rows, "ocean_proximity")


def _with_own_bands(df: pd.DataFrame) -> pd.DataFrame:
    return df.assign(band=pd.cut(df["median_income"], 10, labels=False))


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
)
def my_guesses(train: pd.DataFrame, rows: pd.DataFrame) -> pd.Series:
    tables = []
    for part in [train, rows]:
        income = part["median_income"].round().astype(str)
        tables.append(part.assign(kind=part["ocean_proximity"] + income))
    return guess_by_level(tables[0], tables[1], "kind")
