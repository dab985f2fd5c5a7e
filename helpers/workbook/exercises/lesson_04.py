"""Exercises for lesson 04."""

import numpy as np
import pandas as pd

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise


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
)
def report() -> str:
    return "b"


def _cut(values: Array, cut: int) -> tuple:
    return values[:cut], values[cut:]


def _shuffled(values: Array, seed: int) -> Array:
    return np.random.RandomState(seed).permutation(values)


@exercise(
    "04-split",
    cases=[
        (np.array([10, 20, 30, 40, 50]), 0.4, 2),
        (np.arange(100, 111), 0.25, 7),
        (np.arange(1, 5), 0.2, 1),
        (np.arange(20, 26), 0.2, 3),
    ],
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
)
def fill_gaps(train: pd.Series, val: pd.Series) -> tuple:
    fill = train.mean()
    return train.fillna(fill), val.fillna(fill)
