"""The housing tables on which the labs' steps are checked: written, generated and real."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.random import Generator

from helpers.method import practice
from helpers.method.datasets import load_housing
from helpers.method.splits import split
from helpers.workbook.labs import working_rows

from . import draw

VALUE = "median_house_value"

# Few enough rows to follow by hand. As after a shuffle, their labels are not their positions.
TRAIN = pd.DataFrame(
    {
        "total_bedrooms": [100, 200, np.nan, 300, 900, 400],
        "median_income": [2.0, 3.0, 4.0, 8.0, 5.0, 3.0],
        VALUE: [100_000.0, 120_000.0, 300_000.0, 500_000.0, 200_000.0, 260_000.0],
        "ocean_proximity": ["INLAND", "INLAND", "NEAR BAY", "NEAR BAY", "INLAND", "NEAR OCEAN"],
    },
    index=[4, 0, 5, 2, 1, 3],
)
ROWS = pd.DataFrame(
    {
        "total_bedrooms": [np.nan, 500, 700],
        "median_income": [4.0, 2.0, 6.0],
        VALUE: [280_000.0, 90_000.0, 450_000.0],
        "ocean_proximity": ["NEAR BAY", "INLAND", "ISLAND"],
    },
    index=[8, 6, 7],
)


def _with_every_column() -> tuple[pd.DataFrame, pd.DataFrame]:
    blocks = practice.housing(52)
    blocks.loc[::7, "total_bedrooms"] = np.nan
    blocks = blocks.sample(frac=1, random_state=0)
    return blocks.iloc[:38], blocks.iloc[38:]


MORE_TRAIN, MORE_ROWS = _with_every_column()
PAIRS = [(TRAIN, ROWS), (MORE_TRAIN, MORE_ROWS)]

PLACES = ["INLAND", "NEAR BAY", "NEAR OCEAN", "<1H OCEAN", "ISLAND"]
# The range of each feature, and its decimals.
RANGES = {
    "median_income": (1, 12, 1),
    "housing_median_age": (2, 52, 0),
    "total_rooms": (200, 4000, 0),
    "total_bedrooms": (50, 900, 0),
    "population": (100, 3000, 0),
    "households": (40, 800, 0),
}
FEW_SIZES = (3, 4, 5, 6, 7, 9, 12, 30)  # For steps that make many calls to pandas.


def table(rng: Generator, n: int, *needed: str, gaps: bool = True) -> pd.DataFrame:
    """Return block groups with the target, the place and a few features, in any order."""
    names = dict.fromkeys([*needed, *rng.choice(list(RANGES), draw.whole(rng, 1, 3)).tolist()])
    columns = {
        VALUE: 1000.0 * rng.integers(50, 500, n),
        "ocean_proximity": draw.labels(rng, n, PLACES),
    }
    for name in names:
        low, high, digits = RANGES[name]
        values = rng.uniform(low, high, n).round(digits)
        columns[name] = draw.with_gaps(rng, values) if gaps else values
    return draw.table(rng, **draw.shuffled(rng, columns))


def features_of(rows: pd.DataFrame) -> list[str]:
    return [name for name in rows.select_dtypes("number") if name != VALUE]


def filled(train: pd.DataFrame, rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return rows[columns].fillna({name: train[name].median() for name in columns})


def varies(train: pd.DataFrame) -> bool:
    return all(column.nunique() > 1 for _, column in train.items())


def pair(rng: Generator, n: int, *needed: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return n training rows, in which no column is constant, and some other rows."""
    while True:
        rows = table(rng, n + draw.whole(rng, 2, n), *needed)
        if varies(rows.iloc[:n]):
            return rows.iloc[:n], rows.iloc[n:]


def pair_to_fit(rng: Generator, n: int) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """Return training rows, other rows, and the names of some features that can be fitted."""
    train, rows = pair(rng, n + 3, "median_income", "total_bedrooms")
    return train, rows, rng.permutation(features_of(train))[: draw.whole(rng, 1, 3)].tolist()


@cache
def working() -> pd.DataFrame:
    """Return the rows that the labs load."""
    return working_rows(load_housing())


@cache
def three_parts() -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    return split(working(), seed=1)


def parts() -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the labs' training and validation rows."""
    return three_parts()[:2]
