"""The exercises and the lab of lesson 20."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
lazy from scipy import stats

from coursekit.checking.records import exercise
from helpers.method.datasets import load_cars
from helpers.method.inputs import Array
from helpers.method.splits import split

from . import draw


@exercise(
    "20-rows",
    hints=[
        "In the formula for one feature, the sum under the root has a term for each car.",
        "Four times as many cars halve the standard error. Here it must be halved twice.",
    ],
    why="A standard error four times smaller takes 4² = 16 times the rows. Precision is expensive.",
    mistakes=[
        (lambda: 200, "Four times the cars only halves it, to 0.04, because of the square root."),
        (lambda: 100, "Twice the cars divides it by √2, to about 0.057."),
        (lambda: 400, "Eight times the cars divides it by √8, to about 0.028."),
        (lambda: 750, "That is how many more are needed. How many does that make in all?"),
        (lambda: 16, "That is the right factor. How many cars does it come to?"),
    ],
    others=[50 * (0.08 / 0.02) ** 2],
)
def rows() -> float:
    return 800


def _too_narrow(weight: float, standard_error: float, n: int, p: int) -> tuple[float, float]:
    multiple = stats.t.ppf(0.95, df=n)
    return weight - multiple * standard_error, weight + multiple * standard_error


def _ends(weight: float, standard_error: float, share: float, df: int) -> tuple[float, float]:
    margin = stats.t.ppf(share, df) * standard_error
    return weight - margin, weight + margin


@exercise(
    "20-interval",
    cases=[(0.0, 1.0, 5, 1), (2.5, 0.4, 12, 4)],
    generate=lambda rng, n: (
        draw.number(rng, -9, 9),
        draw.number(rng, 0.1, 3),
        n + 2,
        draw.whole(rng, 1, n),
    ),
    starter=_too_narrow,
    hints=[
        "How much of the distribution should lie beyond each end? And how many numbers were "
        "fitted?",
        "Each tail gets 2.5%. The fitted numbers are the `p` weights and the intercept.",
    ],
    why="The missing 5% is shared between two tails, and each fitted number uses up one degree of "
    "freedom.",
    mistakes=[
        (
            _too_narrow,
            "This still leaves 5% in each tail, and counts every row as a degree of freedom.",
        ),
        (
            lambda w, se, n, p: _ends(w, se, 0.975, n),
            "The tails are right now. The degrees of freedom are fewer than the rows.",
        ),
        (
            lambda w, se, n, p: _ends(w, se, 0.95, n - p - 1),
            "The degrees of freedom are right now. But 5% in each tail makes a 90% interval.",
        ),
        (
            lambda w, se, n, p: _ends(w, se, 0.975, n - p),
            "This has one degree of freedom too many. The intercept was fitted too.",
        ),
        (
            lambda w, se, n, p: _ends(w, se, 0.975, n - 2),
            "That is right for one feature. Each further feature uses up a degree of freedom.",
        ),
        (
            lambda w, se, n, p: _ends(w, se, 0.975, n - 1),
            "This allows for one fitted number. There are `p` weights and an intercept.",
        ),
        (
            lambda w, se, n, p: (w - 1.96 * se, w + 1.96 * se),
            "1.96 is the multiple for a very large sample. A small one needs Student's t.",
        ),
    ],
    others=[lambda w, se, n, p: stats.t.interval(0.95, n - (p + 1), w, se)],
)
def interval(weight: float, standard_error: float, n: int, p: int) -> tuple[float, float]:
    multiple = stats.t.ppf(0.975, df=n - p - 1)
    return weight - multiple * standard_error, weight + multiple * standard_error


@exercise(
    "20-pvalue",
    hints=[
        "Which values does the interval hold?",
        "A p-value starts by supposing that there is no effect. It cannot also say how likely that "
        "is.",
    ],
    why="The interval holds both zero and gains that a shop would care about. Twelve shops are too "
    "few to tell.",
    mistakes=[
        (
            lambda: "b",
            "That turns it round. If music did nothing, 15% of such studies would find this much, "
            "up or down.",
        ),
        (
            lambda: "c",
            "A gain of 200 dollars is inside the interval too. Failing to show an effect is not "
            "showing that there is none.",
        ),
        (
            lambda: "d",
            "The interval is for the average effect. Single shops may differ from it by much more.",
        ),
    ],
    others=["A"],
)
def pvalue() -> str:
    return "a"


_DRAWS = 1000


def _table(sizes: Array) -> tuple[Array, Array, Array]:
    """Return x, y and groups for a steep line whose rows are repeated so many times each."""
    rng = np.random.RandomState(0)
    x = rng.uniform(1, 5, len(sizes))
    y = 3 + 2 * x + rng.normal(0, 0.5, len(sizes))
    groups = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    return x[groups], y[groups], groups


def _uneven_table(seed: int) -> tuple[Array, Array, Array]:
    """Return x, y and groups, of which a few are large and follow a flatter line than the rest."""
    rng = np.random.RandomState(seed)
    sizes = rng.permutation(np.append(rng.randint(8, 13, 20), rng.randint(1, 3, 60)))
    groups = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    x = rng.uniform(-2, 2, len(groups))
    return x, np.where(sizes[groups] > 2, 2, 4) * x + rng.normal(0, 0.5, len(x)), groups


def _unused_rows(answer: Callable, x: Array, y: Array, groups: Array) -> list[int]:
    """Return the positions of the rows whose targets have no effect on any of many samples."""
    slopes = answer(x, y, groups, 25, 0)
    nudged = (answer(x, y + nudge, groups, 25, 0) for nudge in np.eye(len(y)))
    return [row for row, after in enumerate(nudged) if np.array_equal(slopes, after)]


def _assess(answer: Callable, sizes: Array) -> tuple[bool, str]:
    """Judge random draws by their spread, since any way of drawing them is as good as ours."""
    table = _table(sizes)
    got = np.asarray(answer(*table, _DRAWS, 0), dtype=float)
    if got.shape != (_DRAWS,) or not np.isfinite(got).all():
        return False, f"With draws = {_DRAWS}, return {_DRAWS} finite slopes, one for each sample."
    right = np.array(grouped_slopes(*table, 2 * _DRAWS, 0))
    if got.std() < 1e-9:
        return False, (
            "Every slope is the same. A shuffle without replacement changes nothing, and a "
            "generator that is made inside the loop repeats its first sample."
        )
    if abs(got.mean() - right.mean()) > right.std():
        return False, (
            f"Your slopes average {got.mean():.2f}, but the table's own slope is "
            f"{slope(*table[:2]):.2f}. Does each x keep its own y?"
        )
    spread = f"Your slopes have a standard deviation of {got.std():.3f} on our table"
    if not 0.88 < got.std() / right.std() < 1.12:
        return False, (
            f"{spread}, where about {right.std():.3f} is right. Check what each sample draws, "
            "how many it draws, and that repeats are kept."
        )
    first, again, other = (np.asarray(answer(*table, 5, seed)) for seed in (1, 1, 2))
    if first.shape != (5,):
        return False, "The number of slopes should follow `draws`."
    if not np.array_equal(first, again) or np.array_equal(first, other):
        return False, "The same seed should give the same slopes, and another seed different ones."
    if unused := _unused_rows(answer, *_table(sizes[:10])):
        return False, (
            f"In a table of {sizes[:10].sum()} rows, none of your samples used the row at position "
            f"{unused[0]}. Every row needs its chance: check the range that you draw from, and "
            "which rows each drawn number stands for."
        )
    return True, f"{spread}, as they should."


def _assess_groups(answer: Callable) -> tuple[bool, str]:
    """Also try very uneven groups, where a draw that favours the large ones moves the slope."""
    passed, message = _assess(answer, np.tile([3, 5], 20))
    for table in map(_uneven_table, range(2) if passed else []):
        got, right = (np.asarray(f(*table, 200, 0)) for f in (answer, grouped_slopes))
        if abs(got.mean() - right.mean()) > 0.6 * right.std():
            return False, (
                f"On a table with groups of very different sizes, your slopes average "
                f"{got.mean():.2f}, where about {right.mean():.2f} is right. Every group needs the "
                "same chance of being drawn, whatever its size, and then gives all of its rows."
            )
    return passed, message


@cache
def _cars() -> tuple[Array, Array]:
    """Return the lab's horsepowers and log prices."""
    train = split(load_cars(), seed=2)[0]
    newer = train[train["year"] > 2000].dropna(subset="engine_hp")
    return newer["engine_hp"].to_numpy() / 100, np.log1p(newer["msrp"].to_numpy())


@exercise(
    "20-recall",
    hints=[
        "The bootstrap imitates collecting a new table of the same size.",
        "It draws with replacement. What does that allow?",
    ],
    why="Some rows come up twice and others not at all, so each sample differs as a fresh one "
    "might.",
    mistakes=[
        (lambda: "a", "The same rows in another order give exactly the same fit."),
        (lambda: "b", "That is a validation split. A bootstrap sample is as large as the table."),
        (lambda: "d", "The bootstrap invents no values. It only reuses the rows that we have."),
    ],
    others=["C"],
)
def recall() -> str:
    return "c"


@exercise(
    "20-lab-slope",
    cases=[
        (np.array([1.0, 2, 3]), np.array([5.0, 9, 9])),
        (np.array([0.0, 1, 1, 6]), np.array([7.0, 2, 4, 1])),
    ],
    generate=lambda rng, n: (draw.tied(rng, n), draw.numbers(rng, n)),
    real=_cars,
    hints=[
        "Begin with `centred = x - x.mean()`.",
        "The two dot products are `centred @ y` and `centred @ centred`.",
    ],
    why="`centred / (centred @ centred)` is the lesson's mix, m.",
    mistakes=[
        (
            lambda x, y: x @ y / (x @ x),
            "That is the slope of a line through zero. Take the mean off `x` first.",
        ),
        (
            lambda x, y: (x - x.mean()) @ y / (x @ x),
            "The top is right, but this divides by the uncentred `x @ x`.",
        ),
        (lambda x, y: slope(y, x), "That is the slope for predicting `x` from `y`."),
    ],
    others=[lambda x, y: np.polyfit(x, y, 1)[0]],
    still_right=["return y @ centred / (centred @ centred)"],
)
def slope(x: Array, y: Array) -> float:
    centred = x - x.mean()
    return centred @ y / (centred @ centred)


def _unpaired(x: Array, y: Array, draws: int, seed: int) -> list[float]:
    rng = np.random.RandomState(seed)
    return [slope(rng.choice(x, len(x)), rng.choice(y, len(y))) for _ in range(draws)]


def _other_bootstrap_slopes(x: Array, y: Array, draws: int, seed: int) -> Any:
    samples = np.random.default_rng(seed).integers(len(x), size=(draws, len(x)))
    return np.array([np.polyfit(x[rows], y[rows], 1)[0] for rows in samples])


@exercise(
    "20-lab-rows",
    assess=lambda answer: _assess(lambda x, y, _, *rest: answer(x, y, *rest), np.ones(60, int)),
    hints=[
        "Make the generator before the loop. Inside it, draw one array of positions.",
        "Use the same positions for both arrays: `slope(x[rows], y[rows])`.",
    ],
    why="That spread is the bootstrap's standard error.",
    mistakes=[
        (_unpaired, "Does each x keep its own y?"),
        (lambda x, y, draws, seed: [slope(x, y)] * draws, "Every slope is the same."),
        (lambda x, y, draws, seed: bootstrap_slopes(x, y, draws, 0), "another seed different ones"),
        (lambda x, y, *rest: bootstrap_slopes(x[:-1], y[:-1], *rest), "Every row needs its chance"),
    ],
    others=[_other_bootstrap_slopes],
)
def bootstrap_slopes(x: Array, y: Array, draws: int, seed: int) -> list[float]:
    rng = np.random.RandomState(seed)
    slopes = []
    for _ in range(draws):
        rows = rng.randint(len(x), size=len(x))
        slopes.append(slope(x[rows], y[rows]))
    return slopes


@exercise(
    "20-lab-middle",
    cases=[(np.arange(11.0), 0.8), (np.array([9.0, 1, 4, 0, 25, 16, 49, 36, 64]), 0.5)],
    generate=lambda rng, n: (draw.numbers(rng, n), draw.number(rng, 0.5, 0.99)),
    real=lambda: (_cars()[1], 0.95),
    hints=[
        "The share left out is `1 - coverage`. Half of it lies in each tail.",
        "With `tail` for that half, the ends are the quantiles at `tail` and `1 - tail`.",
    ],
    why="This is the percentile interval. It needs no bell curve, and need not be symmetric.",
    mistakes=[
        (
            lambda v, c: np.quantile(v, [1 - c, c]),
            "This leaves out the whole of `1 - coverage` at each end. Share it between them.",
        ),
        (
            lambda v, c: np.percentile(v, [(1 - c) / 2, (1 + c) / 2]),
            "Both ends are among the very lowest values. `np.percentile` counts to 100, and "
            "`np.quantile` to 1.",
        ),
        (
            lambda v, c: np.quantile(v, [0.025, 0.975]),
            "That is the middle 95%, whatever `coverage` is.",
        ),
    ],
    others=[lambda values, c: np.percentile(values, [50 - 50 * c, 50 + 50 * c])],
)
def middle(values: Array, coverage: float) -> tuple[float, float]:
    tail = (1 - coverage) / 2
    return np.quantile(values, tail), np.quantile(values, 1 - tail)


def _repeats_lost(x: Array, y: Array, groups: Array, draws: int, seed: int) -> list[float]:
    rng, n = np.random.RandomState(seed), groups.max() + 1
    masks = (np.isin(groups, rng.randint(n, size=n)) for _ in range(draws))
    return [slope(x[mask], y[mask]) for mask in masks]


def _large_favoured(x: Array, y: Array, groups: Array, draws: int, seed: int) -> list[float]:
    rng, n = np.random.RandomState(seed), groups.max() + 1
    counts = (np.bincount(rng.choice(groups, size=n), minlength=n) for _ in range(draws))
    return [slope(x.repeat(count[groups]), y.repeat(count[groups])) for count in counts]


def _other_grouped_slopes(x: Array, y: Array, groups: Array, draws: int, seed: int) -> Any:
    n = groups.max() + 1
    counts = np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), size=draws)
    return [np.polyfit(x, y, 1, w=np.sqrt(count[groups]))[0] for count in counts]


@exercise(
    "20-lab-groups",
    assess=_assess_groups,
    hints=[
        "Before the loop, list the positions of each group's rows: `np.flatnonzero(groups == g)` "
        "for each `g`.",
        "Draw group numbers as you drew positions in step 2, and join those groups' lists of rows.",
    ],
    why="Each group now counts as one piece of evidence, as with lesson 26's clustered errors.",
    mistakes=[
        (
            lambda x, y, groups, draws, seed: bootstrap_slopes(x, y, draws, seed),
            "Check what each sample draws",
        ),
        (_large_favoured, "Every group needs the same chance"),
        (_repeats_lost, "that repeats are kept"),
        (  # The drawn group numbers are used as positions of rows.
            lambda x, y, groups, *rest: bootstrap_slopes(
                x[: groups.max() + 1], y[: groups.max() + 1], *rest
            ),
            "Every row needs its chance",
        ),
    ],
    others=[_other_grouped_slopes],
)
def grouped_slopes(x: Array, y: Array, groups: Array, draws: int, seed: int) -> list[float]:
    rng = np.random.RandomState(seed)
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    slopes = []
    for _ in range(draws):
        drawn = rng.randint(len(members), size=len(members))
        rows = np.concatenate([members[group] for group in drawn])
        slopes.append(slope(x[rows], y[rows]))
    return slopes
