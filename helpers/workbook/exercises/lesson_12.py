"""Exercises for lesson 12."""

import numpy as np
import pandas as pd

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise


def _sides(scored: Array) -> tuple:
    return np.flatnonzero(~scored), np.flatnonzero(scored)


@exercise(
    "12-folds",
    cases=[(7, 3, 1), (6, 2, 0), (9, 4, 3)],
    also=[lambda n, k, f: tuple(map(set, _sides(np.arange(n) % k == f)))],
    hints=[
        "Position `i` belongs to fold `i % k`.",
        "With `positions = np.arange(n)`, the mask `positions % k == fold` picks the rows to "
        "score. `!=` picks the rest.",
    ],
    why="The two masks are opposites, so no row is on both sides, and over the k turns each is "
    "scored once.",
    mistakes=[
        (
            lambda n, k, f: _sides(np.arange(n) % k != f),
            "The two sides are swapped. The one fold is scored, and all the others are fitted on.",
        ),
        (
            lambda n, k, f: (np.arange(n), np.arange(f, n, k)),
            "The scored rows are among the fitted ones too, so the model would have seen its exam.",
        ),
        (
            lambda n, k, f: _sides(np.isin(np.arange(n), np.array_split(np.arange(n), k)[f])),
            "Those are blocks of neighbouring rows. Deal them out in turn instead, with `%`.",
        ),
        (
            lambda n, k, f: (np.arange(n) % k != f, np.arange(n) % k == f),
            "Those are the right masks. Use them to pick out the positions themselves.",
        ),
        (
            lambda n, k, f: _sides(np.arange(n) % k == f - 1),
            "The folds are numbered from 0 here, like the positions. Use `fold` as it is.",
        ),
    ],
)
def one_turn(n: int, k: int, fold: int) -> tuple:
    positions = np.arange(n)
    return positions[positions % k != fold], positions[positions % k == fold]


@exercise(
    "12-patients",
    hints=[
        "In real use, will the model have seen other samples from the same patient?",
        "The held-out rows should be new in the same way as the real ones will be.",
    ],
    why="Real patients will be strangers to the model, so the held-out patients must be "
    "strangers too.",
    mistakes=[
        (
            lambda: "a",
            "Nearly every held-out sample would have siblings in training, so a model could "
            "score well by recognising people.",
        ),
        (
            lambda: "c",
            "That guarantees that every scored patient is already known, which is the opposite "
            "of real use.",
        ),
    ],
)
def patients() -> str:
    return "b"


def _includes_itself(y: pd.Series, groups: pd.Series) -> pd.Series:
    total = y.groupby(groups).transform("sum")
    count = y.groupby(groups).transform("count")
    return total / count


@exercise(
    "12-others",
    cases=[
        (pd.Series([10, 20, 60, 1, 3]), pd.Series(["a", "a", "a", "b", "b"])),
        (pd.Series([5.0, 2, 9, 4]), pd.Series(["x", "y", "x", "y"])),
        (pd.Series([4, 4, 7, 2, 2]), pd.Series(["p", "p", "p", "q", "q"])),
    ],
    starter=_includes_itself,
    hints=[
        "`total` and `count` both include the row itself.",
        "Take the row's own `y` out of the total, and one out of the count.",
    ],
    why="Taking each row out of its own mean gives training rows the same kind of feature that a "
    "new row will get.",
    mistakes=[
        (_includes_itself, "Each row's own target is still part of its mean."),
        (
            lambda y, g: _includes_itself(y, g) - y / g.map(g.value_counts()),
            "The row is out of the total, but it is still counted. Divide by one fewer.",
        ),
        (
            lambda y, g: y.groupby(g).transform("sum") / (g.map(g.value_counts()) - 1),
            "The count is right, but the row's own target is still in the total.",
        ),
        (
            lambda y, g: (y.groupby(g).transform("sum") - y) / g.map(g.value_counts()) - 1,
            "This is 1 less than the others' total divided by the whole count. Division comes "
            "before subtraction, so `count - 1` needs brackets.",
        ),
        (
            lambda y, g: pd.concat((s.sum() - s) / (len(s) - 1) for _, s in y.groupby(g)),
            "The means are right, but they come group by group. Put them in the order of the rows, "
            "as `transform` does.",
        ),
        (
            lambda y, g: [y[(g == g[i]) & (y != y[i])].mean() for i in y.index],
            "Every row with the same target was left out, along with the row itself. Two rows can "
            "share a value: leave out just the one.",
        ),
    ],
)
def others_mean(y: pd.Series, groups: pd.Series) -> pd.Series:
    total = y.groupby(groups).transform("sum")
    count = y.groupby(groups).transform("count")
    return (total - y) / (count - 1)
