"""Exercises for lesson 02."""

import numpy as np
import pandas as pd

from helpers.workbook.exercises import exercise


@exercise(
    "02-gaps",
    cases=[
        (pd.DataFrame({"hp": [100, np.nan, 200, 150], "tag": ["a", None, None, None]}),),
        (pd.DataFrame({"a": [1, 2], "b": [np.nan, 3], "c": [0, 0]}),),
        (pd.DataFrame({"a": [1, np.nan, 3], "b": [np.nan, np.nan, 0]}),),
    ],
    hints=[
        "`df.isna()` is a table of True and False, and True counts as 1.",
        "The sum of a mask is a count. What is its mean?",
    ],
    why="The mean of zeros and ones is the share of ones, and `.mean()` works down each column.",
    mistakes=[
        (
            lambda df: df.isna().sum(),
            "Those are counts. Divide by the number of rows to get shares.",
        ),
        (lambda df: 100 * df.isna().mean(), "Those are percentages. We want shares from 0 to 1."),
        (
            lambda df: df.notna().mean(),
            "That is the share that is present, not the share that is missing.",
        ),
        (
            lambda df: df.isna().sum() / df.count(),
            "These are the gaps divided by the values that are present, which is what `count` "
            "counts. Divide by all the rows, `len(df)`.",
        ),
    ],
)
def missing_share(df: pd.DataFrame) -> pd.Series:
    return df.isna().mean()


@exercise(
    "02-typo",
    hints=[
        "Write the five prices in order, before and after the slip.",
        "The median is the third of the five. Has the third changed?",
    ],
    why="The mean goes from 14 to 46.4, while the middle value stays 14. The median resists "
    "outliers.",
    mistakes=[
        (
            lambda: "a",
            "The median depends only on which value is in the middle. Making the largest larger "
            "does not change that.",
        ),
        (
            lambda: "c",
            "The two are the other way round. The mean adds up every value, so it feels the "
            "whole slip.",
        ),
    ],
)
def typo() -> str:
    return "b"


def _counts_originals(df: pd.DataFrame) -> int:
    return df.duplicated(keep=False).sum()


@exercise(
    "02-repeats",
    cases=[
        (pd.DataFrame({"make": ["kia", "kia", "kia", "bmw"], "price": [9, 9, 9, 30]}),),
        (pd.DataFrame({"make": list("aabbbbac"), "price": [1, 1, 2, 2, 2, 5, 3, 3]}),),
        (pd.DataFrame({"make": list("abcde"), "price": [4, 4, 4, 6, 7]}),),
    ],
    starter=_counts_originals,
    hints=[
        "Three identical rows are one original and two repeats. How many does the function count?",
        "`keep` says which copy is not marked. With `keep=False`, none is spared.",
    ],
    why="By default `duplicated` spares the first copy, and marks only the later ones.",
    mistakes=[
        (
            _counts_originals,
            "The first copy of each repeated row is being counted too. It would be kept.",
        ),
        (
            lambda df: len(df.drop_duplicates()),
            "That is the number of rows that would stay. We want the number that would go.",
        ),
        (lambda df: df.duplicated(), "That marks the right rows. Now count them."),
    ],
)
def count_repeats(df: pd.DataFrame) -> int:
    return df.duplicated().sum()
