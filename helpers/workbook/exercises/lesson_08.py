"""Exercises for lesson 08."""

import numpy as np
import pandas as pd

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise


@exercise(
    "08-year",
    hints=[
        "Substitute age = 2017 − year into `intercept + weight * age`, and multiply out.",
        "The result is another straight line in year. Can least squares find that line?",
    ],
    why="The weight changes sign and the intercept absorbs the 2017, so every prediction is the "
    "same. Age is only easier to read.",
    mistakes=[
        (
            lambda: "a",
            "The intercept can absorb any constant that is added to a column, so large values do "
            "least squares no harm.",
        ),
        (
            lambda: "c",
            "Age loses nothing: you can get the year back from it. The two columns hold the same "
            "information.",
        ),
    ],
)
def year() -> str:
    return "b"


def _flags(values: list, levels: list) -> Array:
    return np.array([[value == level for level in levels] for value in values], dtype=float)


@exercise(
    "08-encode",
    cases=[
        (["kia", "ford", "kia"], ["kia", "ford"]),
        (["bmw", "audi", "fiat", "bmw"], ["kia", "bmw", "audi"]),
        (["b"], ["a", "b", "c"]),
        (["4dr_suv", "suv"], ["suv", "van"]),
    ],
    hints=[
        "Start with one value. Its row is `[value == level for level in levels]`.",
        "Build such a row for each value. True and False will do for 1 and 0.",
    ],
    why="The columns come from `levels` alone, so one car is encoded just as it would be among "
    "thousands.",
    mistakes=[
        (
            lambda v, levels: _flags(v, levels).T,
            "Rows and columns are swapped. There should be a row for each value.",
        ),
        (
            lambda v, levels: _flags(v, sorted(set(v))),
            "The columns come from the values that happen to be present, as with "
            "`pd.get_dummies`. They must come from `levels`.",
        ),
        (
            lambda v, levels: _flags(v, sorted(levels)),
            "The levels were sorted. Keep their order, or the weights will meet the wrong columns.",
        ),
        (
            lambda v, levels: _flags(v, levels).ravel(),
            "The entries are right, but they are all in one list. Start a new row for each value.",
        ),
        (
            lambda v, levels: [[False] * len(levels)],
            "There is just one row, and it is all zeros. Each value needs its own row. Note that "
            "`==` between a plain list and a level gives a single False.",
        ),
    ],
)
def encode(values: list, levels: list) -> list:
    return [[int(value == level) for level in levels] for value in values]


def _relearns(train_values: pd.Series, val_values: pd.Series, n: int) -> Array:
    levels = val_values.value_counts().index[:n]
    return np.column_stack([val_values == level for level in levels]) * 1


@exercise(
    "08-levels",
    cases=[
        (
            pd.Series(["ford", "ford", "ford", "kia", "kia", "bmw"]),
            pd.Series(["kia", "kia", "ford"]),
            2,
        ),
        (pd.Series(list("cbbbaa")), pd.Series(list("aaaacc")), 2),
        (pd.Series(list("dccbbbaaaa")), pd.Series(list("ddddcccbba")), 3),
    ],
    starter=_relearns,
    hints=[
        "The model's first weight belongs to the commonest training level. Whose is the first "
        "column here?",
        "Learn the levels from `train_values`, and apply them to `val_values`.",
    ],
    why="Levels are learned once, from training rows. Relearning them gives a matrix of the "
    "right shape and the wrong meaning.",
    mistakes=[
        (
            _relearns,
            "The levels are still learned from the validation rows, so the columns need not "
            "match the model's weights.",
        ),
        (
            lambda t, v, n: _relearns(t, t, n),
            "The levels are right, but you encoded the training values. Encode the validation "
            "values.",
        ),
        (
            lambda t, v, n: _flags(v, pd.concat([t, v]).value_counts().index[:n]),
            "The validation rows still have a say in the levels. Use the training rows alone.",
        ),
        (
            lambda t, v, n: _flags(v, t.unique()[:n]),
            "Those are the first levels to appear in training. The model used the commonest.",
        ),
    ],
)
def validation_columns(train_values: pd.Series, val_values: pd.Series, n: int) -> Array:
    levels = train_values.value_counts().index[:n]
    return np.column_stack([val_values == level for level in levels]) * 1
