"""The exercises and the lab of lesson 12."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.workbook.labs import plain_model

from . import blocks, draw
from .blocks import MORE_ROWS, TRAIN, VALUE


def _sides(scored: Array) -> tuple:
    return np.flatnonzero(~scored), np.flatnonzero(scored)


@exercise(
    "12-folds",
    cases=[(7, 3, 1), (6, 2, 0), (9, 4, 3)],
    generate=lambda rng, n: (n, k := draw.whole(rng, 2, min(n, 6)), draw.whole(rng, 0, k - 1)),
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
    others=[lambda n, k, f: ([i for i in range(n) if i % k != f], range(f, n, k))],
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
    others=["B"],
)
def patients() -> str:
    return "b"


def _includes_itself(y: pd.Series, groups: pd.Series) -> pd.Series:
    total = y.groupby(groups).transform("sum")
    count = y.groupby(groups).transform("count")
    return total / count


def _in_groups(rng: Generator, n: int) -> tuple:
    labels = draw.labels(rng, n)
    labels = rng.permutation(np.append(labels, np.unique(labels)))  # No row is alone.
    df = draw.table(rng, y=draw.tied(rng, len(labels)), groups=labels)
    return df["y"], df["groups"]


@exercise(
    "12-others",
    cases=[
        (pd.Series([10, 20, 60, 1, 3]), pd.Series(["a", "a", "a", "b", "b"])),
        (pd.Series([5.0, 2, 9, 4]), pd.Series(["x", "y", "x", "y"])),
        (pd.Series([4, 4, 7, 2, 2]), pd.Series(["p", "p", "p", "q", "q"])),
    ],
    generate=_in_groups,
    starter=_includes_itself,
    hints=[
        "`total` and `count` both include the row itself.",
        "Take the row's own `y` out of the total, and one out of the count.",
    ],
    why="No row's target is now in its own feature. It is still in the features of the rest of its "
    "group, and the lesson shows next that this can leak too.",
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
    others=[lambda y, g: [y[g == g[i]].drop(i).mean() for i in y.index]],
    still_right=["count = groups.groupby(groups).transform('count')"],
)
def others_mean(y: pd.Series, groups: pd.Series) -> pd.Series:
    total = y.groupby(groups).transform("sum")
    count = y.groupby(groups).transform("count")
    return (total - y) / (count - 1)


@exercise(
    "12-recall",
    hints=[
        "The seed only decides which rows are held out.",
        "Would the model price a new car any better afterwards?",
    ],
    why="The method is the same under every seed. You have only found the easiest exam.",
    mistakes=[
        (lambda: "b", "The features and the fit are unchanged, so new cars are priced no better."),
        (lambda: "c", "The best of fifty scores is further from the truth than a typical one."),
        (lambda: "d", "The seed decides where the awkward cars land, and that moves the score."),
    ],
    others=["A"],
)
def recall() -> str:
    return "a"


def _to_deal(rng: Generator, n: int) -> tuple:
    groups = draw.series(rng, draw.labels(rng, n) if n % 2 else 10 * draw.groups(rng, n, 20))
    return groups, draw.whole(rng, 2, groups.nunique()), draw.whole(rng, 0, 99)


def _squares(rows: pd.DataFrame, per_degree: int) -> pd.Series:
    corner = np.floor(per_degree * rows[["latitude", "longitude"]]).astype(int).astype(str)
    return corner["latitude"] + "," + corner["longitude"]


def _verify_folds(result: Any, groups: pd.Series, k: int, seed: int) -> str:
    fold = np.asarray(result)
    if fold.shape != groups.shape:
        return f"Return one fold number for each of the {len(groups)} rows."
    if set(fold.tolist()) != set(range(k)):
        return f"With k = {k}, the fold numbers should be all of 0 to {k - 1}."
    by_group = pd.Series(fold, index=groups.index).groupby(groups)
    if by_group.nunique().max() > 1:
        return "Some groups are spread over several folds. A group's rows should share one."
    sizes = by_group.first().value_counts()
    if sizes.max() - sizes.min() > 1:
        return (
            f"One fold has {sizes.max()} groups and another {sizes.min()}. Deal them in turn, "
            "like cards, so that the counts differ by one at most."
        )
    return ""


def _assess_folds(answer: Callable) -> tuple[bool, str]:
    groups = pd.Series([f"place {number % 23}" for number in range(60)])
    first, again, other = (np.asarray(answer(groups, 5, seed)) for seed in (1, 1, 2))
    if not np.array_equal(first, again):
        return False, "The same seed gave two different results. Pass `seed` to the shuffle."
    if np.array_equal(pd.factorize(first)[0], pd.factorize(other)[0]):
        return False, "Two seeds gave the same folds. Shuffle the groups first, using `seed`."
    return True, "Every group stays in one fold."


def _other_grouped_folds(groups: pd.Series, k: int, seed: int) -> Any:
    codes, labels = pd.factorize(groups)
    return list(np.random.default_rng(seed).permutation(len(labels))[codes] % k)


@exercise(
    "12-lab-folds",
    generate=_to_deal,
    real=lambda: (_squares(blocks.working(), 1), 5, 0),
    verify=_verify_folds,
    assess=_assess_folds,
    hints=[
        "`groups.unique()` lists each group once. Shuffle that list, and not the rows.",
        "The group at position `i` of the shuffled list goes to fold `i % k`. Keep that in a "
        "dictionary, and look up every row with `groups.map`.",
    ],
    why="If every row is a group of its own, the same function gives ordinary random folds.",
    mistakes=[
        (
            lambda groups, k, seed: np.random.RandomState(seed).permutation(len(groups)) % k,
            "spread over several folds",
        ),
        (lambda groups, k, seed: grouped_folds(groups, k, seed) + 1, "should be all of 0 to"),
        (lambda groups, k, seed: pd.factorize(groups)[0] % k, "Two seeds gave the same folds"),
        (lambda groups, k, seed: np.arange(groups.nunique()) % k, "one fold number for each"),
    ],
    others=[_other_grouped_folds],
)
def grouped_folds(groups: pd.Series, k: int, seed: int) -> Array:
    shuffled = np.random.RandomState(seed).permutation(list(groups.unique()))
    fold_of = {}
    for position, group in enumerate(shuffled):
        fold_of[group] = position % k
    return groups.map(fold_of).to_numpy()


def predict_the_mean(train: pd.DataFrame, rows: pd.DataFrame) -> Array:
    return np.full(len(rows), train[VALUE].mean())


def predict_by_income(train: pd.DataFrame, rows: pd.DataFrame) -> Array:
    return (rows["median_income"] * train[VALUE].sum() / train["median_income"].sum()).to_numpy()


def _other_cross_errors(predict: Callable, df: pd.DataFrame, fold: Array) -> Any:
    pieces = [rows[VALUE] - predict(df.drop(rows.index), rows) for _, rows in df.groupby(fold)]
    return pd.concat(pieces).loc[df.index]


@exercise(
    "12-lab-cross",
    cases=[
        (predict_the_mean, TRAIN[[VALUE]], np.array([0, 1, 2, 0, 1, 2])),
        (predict_by_income, MORE_ROWS, np.arange(len(MORE_ROWS)) * 3 % 7),
    ],
    generate=lambda rng, n: (
        predict_by_income,
        blocks.table(rng, n, "median_income", gaps=False),
        draw.groups(rng, n, 5),
    ),
    sizes=blocks.FEW_SIZES,
    real=lambda: (plain_model, blocks.working(), np.arange(len(blocks.working())) % 3),
    hints=[
        "Start from `errors = np.zeros(len(df))`, and loop over `np.unique(fold)`.",
        "The mask `held = fold == number` picks the rows to score, and `~held` those to fit on. "
        "`errors[held] = ...` puts their residuals in the right places.",
    ],
    why="Every row is predicted once, by a model that never saw it. Keeping the rows' order lets "
    "us pair two models' errors.",
    mistakes=[
        (
            lambda predict, df, fold: df[VALUE] - predict(df, df),
            "That is a leak: these residuals come from a fit on every row. Leave the fold out.",
        ),
        (
            lambda *case: cross_errors(*case)[np.argsort(case[2], kind="stable")],
            "The residuals are right, but listed fold by fold. Put each at its own row's position.",
        ),
        (
            lambda *case: cross_errors(*case) * (case[2] < case[2].max()),
            "The last fold's residuals are all zero. Give every fold number its turn.",
        ),
        (
            lambda *case: -cross_errors(*case),
            "The signs are the wrong way round. A residual is the true value minus the prediction.",
        ),
        (
            lambda *case: case[1][VALUE] - cross_errors(*case),
            "These are the predictions. Subtract them from the true values.",
        ),
    ],
    others=[_other_cross_errors],
    still_right=["for number in fold:"],
)
def cross_errors(predict: Callable, df: pd.DataFrame, fold: Array) -> Array:
    errors = np.zeros(len(df))
    for number in np.unique(fold):
        held = fold == number
        train, rows = df[~held], df[held]
        errors[held] = rows["median_house_value"] - predict(train, rows)
    return errors


_KNOWN = pd.DataFrame(
    {"square": ["a", "a", "b"], "guess": [100.0, 200.0, 300.0], VALUE: [130.0, 260.0, 275.0]}
)
_ASKED = pd.DataFrame(
    {"square": ["b", "c", "a"], "guess": [250.0, 400.0, 150.0], VALUE: [210.0, 440.0, 170.0]},
    index=[7, 5, 6],
)


def _other_correct_locally(train: pd.DataFrame, rows: pd.DataFrame, caution: float) -> Any:
    table = train.assign(e=train[VALUE] - train.guess).groupby("square").e.agg(["sum", "size"])
    shift = (table["sum"] / (table["size"] + caution)).reindex(rows.square, fill_value=0)
    return rows.guess.to_numpy() + shift.to_numpy()


def _guessed(rng: Generator, n: int) -> tuple:
    train, rows = (
        draw.table(
            rng,
            square=draw.labels(rng, size, list("abcd")),
            guess=draw.numbers(rng, size, 10, 90),
            **{VALUE: draw.tied(rng, size, 10, 90)},
        )
        for size in (n, draw.whole(rng, 2, n))
    )
    return train, rows, draw.whole(rng, 0, 8) / 2


def _with_guess(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(square=_squares(rows, 10), guess=predict_by_income(blocks.parts()[0], rows))


@exercise(
    "12-lab-local",
    cases=[(_KNOWN, _ASKED, 1), (_KNOWN, _ASKED, 3), (_ASKED, _KNOWN, 0)],
    generate=_guessed,
    real=lambda: (_with_guess(blocks.parts()[0]), _with_guess(blocks.parts()[1].head(300)), 1),
    hints=[
        'Group the training residuals by `train["square"]`. The groups have a `.sum()` and a '
        "`.count()`.",
        '`rows["square"].map(corrections)` looks up each row\'s correction, and leaves a gap for '
        "a square that `train` lacks.",
    ],
    why="This step uses the target, so it must be redone from the training rows of every fold.",
    mistakes=[
        (
            lambda train, rows, c: correct_locally(rows, rows, c),
            "That is a leak: these corrections come from the residuals of `rows`. Learn them from "
            "`train`.",
        ),
        (
            lambda train, rows, c: correct_locally(train, rows, 0),
            "These corrections are plain means. Add `caution` to each count before dividing.",
        ),
        (
            lambda train, rows, c: correct_locally(train, rows, c).where(
                rows["square"].isin(train["square"])
            ),
            "A square that `train` lacks is left with no prediction. Its correction should be 0.",
        ),
        (
            lambda train, rows, c: 2 * rows["guess"] - correct_locally(train, rows, c),
            "The corrections point the wrong way. A residual is the true value minus the guess.",
        ),
    ],
    others=[_other_correct_locally],
)
def correct_locally(train: pd.DataFrame, rows: pd.DataFrame, caution: float) -> pd.Series:
    residuals = train["median_house_value"] - train["guess"]
    by_square = residuals.groupby(train["square"])
    corrections = by_square.sum() / (by_square.count() + caution)
    return rows["guess"] + rows["square"].map(corrections).fillna(0)


def _interval(ends: list[float], power: float = 0.5, paired: bool = True) -> Callable:
    def interval(a: Array, b: Array, draws: int, seed: int) -> tuple:
        picks = np.random.RandomState(seed).randint(len(a), size=(draws, 2 - paired, len(a)))
        sizes = [np.mean(e**2, axis=1) ** power for e in (a[picks[:, 0]], b[picks[:, -1]])]
        return tuple(np.percentile(sizes[0] - sizes[1], ends))

    return interval


_A, _B = np.random.RandomState(0).normal(0, [[10], [7]], (2, 12)).round()


def _other_gain_interval(errors_a: Array, errors_b: Array, draws: int, seed: int) -> Any:
    rows = np.random.RandomState(seed).randint(0, len(errors_a), (draws, len(errors_a)))
    a, b = (np.sqrt((errors[rows] ** 2).mean(axis=1)) for errors in (errors_a, errors_b))
    return np.quantile(a - b, [0.025, 0.975])


def _real_errors() -> tuple:
    train, val = blocks.parts()
    a, b = (val[VALUE].to_numpy() - model(train, val) for model in (predict_by_income, plain_model))
    return a, b, 200, 0


@exercise(
    "12-lab-interval",
    cases=[
        (np.array([3.0, -4.0, 5.0, -9.0]), np.array([1.0, -3.0, 5.0, -2.0]), 20, 0),
        (_A, _B, 60, 3),
    ],
    generate=lambda rng, n: (
        draw.numbers(rng, n),
        draw.tied(rng, n),
        draw.whole(rng, 5, 60),
        draw.whole(rng, 0, 99),
    ),
    real=_real_errors,
    hints=[
        "Make the generator once, before the loop. In each turn, `rng.randint(n, size=n)` draws "
        "the positions.",
        "Index both arrays with those same positions, and keep the RMSE of A minus that of B.",
        "`np.percentile(gains, [2.5, 97.5])` gives the two ends.",
    ],
    why="Both models face the same draw, so the luck that they share cancels.",
    mistakes=[
        (
            _interval([2.5, 97.5], paired=False),
            "Each model got a draw of its own, so their luck does not cancel. Use one for both.",
        ),
        (
            lambda a, b, draws, seed: gain_interval(b, a, draws, seed),
            "This is the interval for B's RMSE minus A's. A gain is A's minus B's.",
        ),
        (
            _interval([0.025, 0.975]),
            "Both ends are among the very lowest gains. `np.percentile` counts from 0 to 100.",
        ),
        (_interval([5, 95]), "This is the middle 90%. Leave out 2.5% at each end."),
        (_interval([2.5, 97.5], power=1), "These are gains in mean squared error. Take the roots."),
        (
            lambda a, b, draws, seed: gain_interval(a, b, 1, seed),
            "Both ends are the gain of the first draw. Make the generator once, before the loop, "
            "so that each draw is new.",
        ),
    ],
    others=[_other_gain_interval],
    still_right=[
        "rows = rng.randint(len(errors_b), size=len(errors_a))",
        "rows = rng.randint(len(errors_a), size=len(errors_b))",
    ],
)
def gain_interval(errors_a: Array, errors_b: Array, draws: int, seed: int) -> tuple[float, float]:
    rng = np.random.RandomState(seed)
    gains = []
    for _ in range(draws):
        rows = rng.randint(len(errors_a), size=len(errors_a))
        rmse_a = np.sqrt(np.mean(errors_a[rows] ** 2))
        rmse_b = np.sqrt(np.mean(errors_b[rows] ** 2))
        gains.append(rmse_a - rmse_b)
    low, high = np.percentile(gains, [2.5, 97.5])
    return low, high
