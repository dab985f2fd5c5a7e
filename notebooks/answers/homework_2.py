"""Homework 2 · How many people live here?"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from coursekit.checking.records import exercise
from coursekit.classroom.homework import Tables, Written
from helpers.method.datasets import load_housing
from helpers.method.inputs import Array

from . import samples

COLUMNS = ["latitude", "housing_median_age", "median_income", "households", "total_bedrooms"]

load = load_housing


def draw(rng: np.random.RandomState, housing: pd.DataFrame) -> Tables:
    """Draw 300 block groups, 36 of them with a gap, and sort them from south to north."""
    gap = housing["total_bedrooms"].isna()
    parts = [housing[~gap].sample(264, random_state=rng), housing[gap].sample(36, random_state=rng)]
    blocks = pd.concat(parts).sort_values("latitude", kind="stable")
    return {"blocks": blocks[[*COLUMNS, "population"]]}


def _logs(blocks: pd.DataFrame) -> pd.Series:
    return np.log1p(blocks["population"])


@exercise(
    "h2-typical",
    points=3,
    lesson="03",
    **samples.inputs("h2-typical"),
    hints=["There are three steps: log, mean, and back.", "`np.expm1` undoes `np.log1p`."],
    why="On the log scale the few huge block groups lose their pull, so this is below the mean.",
    mistakes=[
        (lambda b: _logs(b).mean(), "This is still on the log scale. Convert it back to people."),
        (
            lambda b: np.exp(_logs(b).mean()),
            "This is one person too many. `exp` undoes `log`, and `expm1` undoes `log1p`.",
        ),
        (
            lambda b: b["population"].mean(),
            "This is the ordinary mean. The mean must be taken while the values are logs: after "
            "`log1p` and before `expm1`.",
        ),
        (
            lambda b: np.exp(np.log(b["population"]).mean()),
            "This uses the plain log. The course's is `log1p`, which also copes with a zero.",
        ),
    ],
    others=[lambda b: np.exp(np.mean(np.log(b.population + 1))) - 1],
)
def typical_population(blocks: pd.DataFrame) -> float:
    return np.expm1(np.log1p(blocks["population"]).mean())


def _error(blocks: pd.DataFrame) -> float:
    return (np.log1p(4 * blocks["households"]) - _logs(blocks)).mean()


def _other_too_high(blocks: pd.DataFrame) -> Any:
    factor = np.prod(((4 * blocks.households + 1) / (blocks.population + 1)) ** (1 / 300))
    return np.log(factor), (factor - 1) * 100


@exercise(
    "h2-percent",
    points=3,
    lesson="03",
    **samples.inputs("h2-percent"),
    hints=[
        "A difference of logs is the log of a ratio, so `np.exp` turns it into a factor.",
        "A factor of 1.25 means 25 per cent too high.",
    ],
    why="A log error of d is a factor of exp(d). Only a small d can be read directly as a share.",
    mistakes=[
        (
            lambda b: (_error(b), 100 * _error(b)),
            "The log error was read as if it were a share. That is close only for small errors: "
            "turn it into a factor with `np.exp` first.",
        ),
        (
            lambda b: (_error(b), 100 * np.exp(_error(b))),
            "This is the guess as a percentage of the truth. Take away 100 to say how much too "
            "high it is.",
        ),
        (
            lambda b: (_error(b), np.expm1(_error(b))),
            "The second number is a share. Multiply it by 100 for a percentage.",
        ),
        (
            lambda b: (-_error(b), 100 * np.expm1(-_error(b))),
            "This compares the truth with the guess, the other way round. 50% too high one way is "
            "33% too low the other.",
        ),
    ],
    others=[_other_too_high],
)
def too_high(blocks: pd.DataFrame) -> tuple[float, float]:
    error = (np.log1p(4 * blocks["households"]) - np.log1p(blocks["population"])).mean()
    return error, 100 * np.expm1(error)


def _means(parts: list[Array], blocks: pd.DataFrame) -> list[float]:
    return [blocks["population"].to_numpy()[part].mean() for part in parts]


ORDER = np.random.RandomState(7).permutation(300)


def _other_part_means(blocks: pd.DataFrame) -> Any:
    shuffled = blocks.population.to_numpy()[np.random.RandomState(7).permutation(300)]
    return tuple(map(np.mean, np.split(shuffled, [180, 240])))


@exercise(
    "h2-split",
    points=4,
    lesson="04",
    **samples.inputs("h2-split"),
    hints=[
        "Shuffle once, and take three slices of the shuffled positions.",
        "Each slice starts where the last one stopped. `.iloc` picks rows by position.",
    ],
    why="One shuffle and two cuts put every row in exactly one part.",
    mistakes=[
        (
            partial(_means, np.split(np.arange(300), [180, 240])),
            "These parts are in the file's order, so the test rows are all in the north. Cut the "
            "shuffled positions, and not the table as it came.",
        ),
        (
            partial(_means, [ORDER[:180], ORDER[:60], ORDER[:60]]),
            "All three parts start at the first position, so the held-out rows are training rows "
            "too. Start each part where the last one stopped.",
        ),
        (
            partial(_means, [ORDER[:180], ORDER[180:240], ORDER[180:]]),
            "The test part includes the validation rows. Start it where those stop.",
        ),
        (
            partial(_means, np.split(np.random.default_rng(7).permutation(300), [180, 240])),
            "This shuffle is from `default_rng`. The same seed gives other rows in another "
            "generator, so use `RandomState` as asked.",
        ),
    ],
    others=[_other_part_means],
)
def part_means(blocks: pd.DataFrame) -> list[float]:
    order = np.random.RandomState(7).permutation(len(blocks))
    parts = [order[:180], order[180:240], order[240:]]
    return [blocks["population"].iloc[part].mean() for part in parts]


def _filled(blocks: pd.DataFrame, learn_from: slice) -> float:
    bedrooms = blocks["total_bedrooms"]
    return bedrooms.iloc[200:].fillna(bedrooms.iloc[learn_from].mean()).mean()


@exercise(
    "h2-fill",
    points=3,
    lesson="04",
    **samples.inputs("h2-fill"),
    hints=["The fill is learned, like a weight. Which rows may it be learned from?"],
    why="Whatever is learned, even a single mean, is learned from the training rows alone.",
    mistakes=[
        (
            partial(_filled, learn_from=slice(None)),
            "The fill is the mean of all the rows, so the validation rows helped to choose it. "
            "That is a leak: learn it from the training rows alone.",
        ),
        (
            partial(_filled, learn_from=slice(200, None)),
            "This is the validation rows' own mean, which is what comes of leaving their gaps or "
            "of filling them from those same rows. Fill them with the training mean.",
        ),
        (
            lambda blocks: blocks["total_bedrooms"].iloc[200:].fillna(0).mean(),
            "The gaps count as zero here. Fill them with the training mean.",
        ),
    ],
    others=[lambda b: b.total_bedrooms.fillna(b.total_bedrooms[:200].mean())[200:].mean()],
)
def filled_mean(blocks: pd.DataFrame) -> float:
    train, val = blocks.iloc[:200], blocks.iloc[200:]
    return val["total_bedrooms"].fillna(train["total_bedrooms"].mean()).mean()


def _weighted(blocks: pd.DataFrame) -> Array:
    rows = blocks.head(5)
    parts = 0.97 * np.log1p(rows["households"]) - 0.002 * rows["housing_median_age"]
    return (parts - 0.01 * rows["median_income"]).to_numpy()


def _other_first_five(b: pd.DataFrame) -> Any:
    logs = 1.3 + 0.97 * np.log(1 + b.households) - b.housing_median_age / 500
    return np.exp(logs - b.median_income / 100)[:5] - 1


@exercise(
    "h2-predict",
    points=3,
    lesson="05",
    **samples.inputs("h2-predict"),
    hints=[
        "`np.column_stack` builds the matrix. Put the ones first, as the intercept is first.",
        "`A @ w` gives log populations, which still have to be converted.",
    ],
    why="With a column of ones, one matrix product makes every prediction, intercept and all.",
    mistakes=[
        (
            lambda b: np.expm1(_weighted(b)),
            "The intercept is missing. It needs a column of ones to be multiplied by.",
        ),
        (
            lambda b: 1.3 + _weighted(b),
            "These are log populations. A model predicts on the scale that it was trained on, so "
            "convert back (lesson 03).",
        ),
        (
            lambda b: np.exp(1.3 + _weighted(b)),
            "Each is one person too many. `expm1` is what undoes `log1p` (lesson 03).",
        ),
        (
            lambda b: 1.3 + np.expm1(_weighted(b)),
            "The intercept was added after converting back. It belongs on the log scale, with the "
            "other terms.",
        ),
    ],
    others=[_other_first_five],
    still_right=["return np.expm1(A @ [1.3, 0.97, -0.002, -0.01])"],
)
def first_five(blocks: pd.DataFrame) -> Array:
    rows = blocks.head(5)
    features = [np.log1p(rows["households"]), rows["housing_median_age"], rows["median_income"]]
    A = np.column_stack([np.ones(5), *features])
    return np.expm1(A @ np.array([1.3, 0.97, -0.002, -0.01]))


WRITTEN = [
    Written(
        "h2-scale",
        2,
        [
            "1 point: on the log scale a miss is judged as a ratio, so 100 people too many matters "
            "more in a small block group than in a large one.",
            "1 point: the water company pays by the person wherever they live, so its errors are "
            "in people. It should score on the plain scale, or at least check the totals there.",
        ],
    ),
    Written(
        "h2-weights",
        2,
        [
            "1 point: a weight's size depends on its feature's unit and range. Age spans about 50 "
            "years and income about 15 units, so the two move the prediction by similar amounts.",
            "1 point: a weight compares block groups that differ in that feature. It does not say "
            "what would happen if the feature were changed.",
        ],
    ),
]
