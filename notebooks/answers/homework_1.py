"""Homework 1 · What is in this table?"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from coursekit.checking.records import exercise
from coursekit.classroom.homework import Tables, Written
from helpers.method.datasets import load_housing, normalise

from . import samples

VALUE = "median_house_value"

load = load_housing


def draw(rng: np.random.RandomState, housing: pd.DataFrame) -> Tables:
    """Draw about 400 block groups, with more gaps than usual, three spellings and some repeats."""
    gap = housing["total_bedrooms"].isna()
    parts = [(housing[~gap], 360), (housing[gap], rng.randint(12, 40))]
    blocks = pd.concat([rows.sample(size, random_state=rng) for rows, size in parts])
    place, spelling = blocks["ocean_proximity"], rng.randint(3, size=len(blocks))
    others = [place.str.title(), place.str.lower().str.replace(" ", "_")]
    blocks["ocean_proximity"] = np.select([spelling == 0, spelling == 1], others, place)
    blocks = pd.concat([blocks, blocks.sample(rng.randint(10, 30), random_state=rng)])
    return {"blocks": blocks.sample(frac=1, random_state=rng)}


@exercise(
    "h1-people",
    points=3,
    lesson="00",
    **samples.inputs("h1-people"),
    hints=["How many people are there in all, and how many households?", "Divide two sums."],
    why="Adding up first gives every household the same say, whatever the size of its block group.",
    mistakes=[
        (
            lambda blocks: (blocks["population"] / blocks["households"]).mean(),
            "This is the mean of the rows' own ratios, in which a small block group counts as much "
            "as a large one. Add up the people and the households first, and then divide.",
        ),
        (
            lambda blocks: blocks["households"].sum() / blocks["population"].sum(),
            "This is households per person, so the division is upside down.",
        ),
        (
            lambda blocks: blocks["population"].mean(),
            "This is people per row, and a row is a block group and not a household.",
        ),
    ],
    others=[lambda b: b.population.mean() / b.households.mean()],
)
def household_size(blocks: pd.DataFrame) -> float:
    return blocks["population"].sum() / blocks["households"].sum()


def _misses(blocks: pd.DataFrame) -> pd.Series:
    return blocks[VALUE] - 50_000 * blocks["median_income"]


CANCELLED = (
    "This is the mean of the signed misses, in which guesses that are too high cancel those that "
    "are too low. Drop each miss's sign before you take the mean."
)


@exercise(
    "h1-miss",
    points=3,
    lesson="00",
    **samples.inputs("h1-miss"),
    hints=["Work out a guess for every row, and subtract.", "`np.abs` comes before the mean."],
    why="A miss in either direction is a miss, so the signs go before the mean is taken.",
    mistakes=[
        (lambda blocks: _misses(blocks).mean(), CANCELLED),
        (lambda blocks: -_misses(blocks).mean(), CANCELLED),
        (
            lambda blocks: _misses(blocks).abs().sum(),
            "This is the total of the misses, which grows with the number of rows. Take the mean.",
        ),
        (
            lambda blocks: (blocks[VALUE] - 5 * blocks["median_income"]).abs().mean(),
            "These guesses are five times the column as it stands, but that column counts tens of "
            "thousands of dollars. Check a column's unit before you use it (lesson 02).",
        ),
    ],
    others=[lambda b: sum(abs(b.median_income * 50000 - b.median_house_value)) / len(b)],
    still_right=["return np.abs(guess - blocks['median_house_value']).mean()"],
)
def average_miss(blocks: pd.DataFrame) -> float:
    guess = 5 * 10_000 * blocks["median_income"]
    return np.abs(blocks["median_house_value"] - guess).mean()


def _mean_where(spellings: list[str], blocks: pd.DataFrame) -> float:
    return blocks.loc[blocks["ocean_proximity"].isin(spellings), VALUE].mean()


PARTLY_TIDY = (
    "This mean leaves out some spellings of the same place. Change both the letter case and the "
    "spaces, keep the result, and only then compare."
)


@exercise(
    "h1-tidy",
    points=3,
    lesson="01",
    **samples.inputs("h1-tidy"),
    hints=[
        "`.str.lower()` and `.str.replace` each return a new column, and change nothing.",
        "Compare the tidy column with `==` to get a mask, and use that to pick the values.",
    ],
    why="To pandas, three spellings are three places. Nothing warns you that rows were left out.",
    mistakes=[
        *(
            (partial(_mean_where, spellings), PARTLY_TIDY)
            for spellings in (["near_bay"], ["NEAR BAY"], ["NEAR BAY", "Near Bay"])
        ),
        (
            lambda blocks: blocks[VALUE].mean(),
            "This is the mean of every row. Keep only those that are near the bay.",
        ),
    ],
    others=[
        lambda b: normalise(b).groupby("ocean_proximity").median_house_value.mean()["near_bay"]
    ],
)
def bay_value(blocks: pd.DataFrame) -> float:
    place = blocks["ocean_proximity"].str.lower().str.replace(" ", "_")
    return blocks.loc[place == "near_bay", "median_house_value"].mean()


def _gaps(blocks: pd.DataFrame) -> pd.Series:
    return blocks["total_bedrooms"].isna()


@exercise(
    "h1-gaps",
    points=3,
    lesson="02",
    **samples.inputs("h1-gaps"),
    hints=["`.isna()` gives True for a gap.", "The mean of True and False values is a share."],
    why="pandas skips the gaps when it takes a mean. That is fair only if they fall at random.",
    mistakes=[
        (
            lambda b: (_gaps(b).sum(), b["total_bedrooms"].mean()),
            "The first number is a count of the gaps. A share divides that by the number of rows.",
        ),
        (
            lambda b: (100 * _gaps(b).mean(), b["total_bedrooms"].mean()),
            "The first number is a percentage. A share runs from 0 to 1.",
        ),
        (
            lambda b: (_gaps(b).sum() / b["total_bedrooms"].count(), b["total_bedrooms"].mean()),
            "The gaps are divided by the number of known values, which is what `count` gives. "
            "Divide by the number of rows.",
        ),
        (
            lambda b: (_gaps(b).mean(), b["total_bedrooms"].fillna(0).mean()),
            "This mean treats each gap as no bedrooms at all. A gap is unknown, and not zero.",
        ),
    ],
    others=[lambda b: [1 - b.total_bedrooms.count() / len(b), np.nanmean(b.total_bedrooms)]],
)
def bedroom_gaps(blocks: pd.DataFrame) -> tuple[float, float]:
    bedrooms = blocks["total_bedrooms"]
    return bedrooms.isna().mean(), bedrooms.mean()


def _summary(rows: pd.DataFrame, cap: float = 500_001) -> tuple[int, float]:
    rows = rows[rows[VALUE] < cap]
    return len(rows), rows["median_income"].corr(rows[VALUE])


def _other_trusted_rows(blocks: pd.DataFrame) -> Any:
    rows = blocks[~blocks.duplicated() & (blocks.median_house_value != 500001)]
    return [rows.shape[0], np.corrcoef(rows.median_income, rows.median_house_value)[0, 1]]


@exercise(
    "h1-suspect",
    points=4,
    lesson="02",
    **samples.inputs("h1-suspect"),
    also=[lambda blocks: _summary(blocks.drop_duplicates(), cap=500_000)],
    hints=[
        "`drop_duplicates` returns a table with one of each row.",
        "Then use a mask for the values below the cap. `a.corr(b)` correlates two columns.",
    ],
    why="A repeat is no new evidence, and a capped value is a limit and not a measurement.",
    mistakes=[
        (
            _summary,
            "The repeated rows are still in. `drop_duplicates` returns a new table: keep it.",
        ),
        (
            lambda blocks: _summary(blocks.drop_duplicates(keep=False)),
            "Every copy of a repeated row is gone, the first included. One of each should stay.",
        ),
        (
            lambda blocks: _summary(blocks.drop_duplicates(), cap=np.inf),
            "The capped rows are still in. They sit exactly on the cap, so none is above it.",
        ),
    ],
    others=[_other_trusted_rows],
)
def trusted_rows(blocks: pd.DataFrame) -> tuple[int, float]:
    rows = blocks.drop_duplicates()
    rows = rows[rows["median_house_value"] < 500_001]
    return len(rows), rows["median_income"].corr(rows["median_house_value"])


WRITTEN = [
    Written(
        "h1-frame",
        2,
        [
            "1 point: it is supervised, since the examples carry the answer, and regression, since "
            "the target `median_house_value` is a number. One row is a block group.",
            "1 point: the model gives the median of an area in 1990, so it cannot price one house, "
            "or say what anything costs today.",
        ],
    ),
    Written(
        "h1-cap",
        2,
        [
            "1 point: with the capped rows kept, the model learns that no area is worth more than "
            "the cap, and guesses too low for the dearest.",
            "1 point: with them removed, it never sees a dear area and is still too low there, "
            "while its score looks better. Either choice is sound if that limit is stated.",
        ],
    ),
]
