"""Exercises for lesson 01."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from coursekit.checking.records import exercise

from . import draw


@exercise(
    "01-kind",
    hints=[
        "Are the past answers known? Is the answer a number or a label?",
        "Count the inputs, and then count the things that she predicts.",
    ],
    why="The target is one number with known past values, and it is predicted from several "
    "features.",
    mistakes=[
        (
            lambda: "a",
            "Classification predicts a label. Tonnes are a quantity, which can be slightly or "
            "badly wrong.",
        ),
        (
            lambda: "b",
            "Multivariate means several targets. She has several features, but predicts just one "
            "thing.",
        ),
        (
            lambda: "d",
            "Her records include the past harvests, so each example comes with its answer.",
        ),
    ],
    others=["C"],
)
def kind() -> str:
    return "c"


def _table_and_target(rng: Generator, n: int) -> tuple:
    names = rng.permutation(["rent", "rent_2020", "rooms", "floor"])[
        : draw.whole(rng, 1, 4)
    ].tolist()
    columns = {name: draw.numbers(rng, n) for name in names} | {"make": draw.labels(rng, n)}
    return draw.table(rng, **draw.shuffled(rng, columns)), names[0]


@exercise(
    "01-separate",
    cases=[
        (pd.DataFrame({"year": [2011, 2015], "price": [9, 20]}), "price"),
        (pd.DataFrame({"rent": [7, 9, 8], "rooms": [1, 3, 2], "floor": [4, 0, 1]}), "rent"),
    ],
    generate=_table_and_target,
    hints=[
        "`df[target]` is one of the two things. Note that `target` has no quotes: it is a "
        "variable.",
        "`df.drop(columns=target)` returns a new table. Return it first, then a comma, then the "
        "column.",
    ],
    why="`drop` builds a new table, so the caller's table keeps its target and the cell can be "
    "run again.",
    mistakes=[
        (
            lambda df, t: (df, df[t]),
            "The target is still among the features, where a model could read off the answer. "
            "Drop it.",
        ),
        (
            lambda df, t: (df[t], df.drop(columns=t)),
            "You have both parts, in the wrong order. The features come first.",
        ),
        (
            lambda df, t: (df.iloc[:, :-1], df.iloc[:, -1]),
            "The target is not always the last column. Use its name.",
        ),
        (
            lambda df, t: (df.drop(columns=t), df[[t]]),
            "Double brackets give a table with one column. Single brackets give the column itself.",
        ),
        (
            lambda df, t: df.drop(columns=t),
            "Those are the features. Return the target column too, after a comma.",
        ),
        (
            lambda df, t: (df.drop(columns=t), t),
            "The second thing is the column's name. `df[target]` is the column itself.",
        ),
    ],
    others=[lambda df, t: [df[[c for c in df if c != t][::-1]], df[t].to_numpy()]],
)
def features_and_target(df: pd.DataFrame, target: str) -> tuple:
    return df.drop(columns=target), df[target]


def _replaces_whole_values(column: pd.Series) -> pd.Series:
    return column.str.lower().replace(" ", "_")


def _phrases(rng: Generator, n: int) -> tuple:
    words = ["Land", "ROVER", "4dr", "cab", "Rolls-Royce", "GT"]
    phrases = [" ".join(rng.choice(words, draw.whole(rng, 1, 4))) for _ in range(n)]
    return (draw.series(rng, np.array(phrases)),)


@exercise(
    "01-tidy",
    cases=[(pd.Series(["BMW", "Land Rover"]),), (pd.Series(["Crew Cab Pickup", "4dr SUV"]),)],
    generate=_phrases,
    starter=_replaces_whole_values,
    hints=[
        "Compare Expected with Got. Which of the two steps did nothing?",
        "`.str.lower()` returns an ordinary Series. To reach inside its strings again, you need "
        "`.str` again.",
    ],
    why="Without `.str`, `replace` swaps whole values that equal a space, and there are none. It "
    "fails silently.",
    mistakes=[
        (
            _replaces_whole_values,
            "The capitals are gone, but the spaces are still there. To change a part of each "
            "value, the method is `.str.replace(old, new)`, with its own `.str`.",
        ),
        (
            lambda c: c.str.replace(" ", "_"),
            "The spaces are fixed, but now the capitals remain. Both steps are needed.",
        ),
        (
            lambda c: c.str.lower().str.replace(" ", ""),
            "The spaces have been removed. They should become underscores.",
        ),
    ],
    others=[lambda column: ["_".join(text.lower().split()) for text in column]],
)
def tidy_text(column: pd.Series) -> pd.Series:
    return column.str.lower().str.replace(" ", "_")
