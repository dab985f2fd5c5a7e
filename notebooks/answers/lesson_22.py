"""The exercises and the lab of lesson 22."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator
lazy from sklearn.ensemble import GradientBoostingRegressor
lazy from sklearn.tree import DecisionTreeRegressor

from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.method.toolbox import cut_losses

from . import blocks, draw


@exercise(
    "22-leaf",
    hints=[
        "Which training rows are on the same side of the threshold as 4?",
        "A leaf predicts the mean of its rows' targets.",
    ],
    why="The left leaf holds 10, 20 and 60, and gives their mean to every income up to 5.",
    mistakes=[
        (lambda: 20, "That is the leaf's median. Squared loss is lowest at the mean."),
        (lambda: 60, "That is the nearest district's value. The whole leaf shares one prediction."),
        (lambda: 220, "That is the right-hand leaf. An income of 4 is below the threshold."),
        (lambda: 106, "That is the mean of all five, which is the prediction before any split."),
        (
            lambda: 95,
            "That lies on a line between the two neighbours. A tree is flat within a leaf.",
        ),
    ],
    others=[np.mean([10, 20, 60])],
)
def leaf() -> float:
    return 30


def _fits_targets(X: Array, y: Array, rate: float, rounds: int) -> Array:
    predictions = np.full(len(y), y.mean())
    for _ in range(rounds):
        stump = DecisionTreeRegressor(max_depth=1).fit(X, y)
        predictions = predictions + rate * stump.predict(X)
    return predictions


def _fitting(aim: Callable[[Array, Array], Array]) -> Callable:
    """Return a booster whose stumps are fitted to ``aim(targets, predictions)``."""

    def boosted(X: Array, y: Array, rate: float, rounds: int) -> Array:
        predictions = np.full(len(y), y.mean())
        for _ in range(rounds):
            stump = DecisionTreeRegressor(max_depth=1).fit(X, aim(y, predictions))
            predictions += rate * stump.predict(X)
        return predictions

    return boosted


def _other_boost(X: Array, y: Array, rate: float, rounds: int) -> Any:
    model = GradientBoostingRegressor(learning_rate=rate, n_estimators=rounds, max_depth=1)
    return model.fit(X, y).predict(X)


def _to_boost(rng: Generator, n: int) -> tuple:
    X = draw.tied(rng, n).reshape(-1, 1)
    return X, draw.distinct(rng, n), draw.number(rng, 0.1, 1, 1), draw.whole(rng, 1, 5)


@exercise(
    "22-boost",
    cases=[
        (np.array([[1.0], [2]]), np.array([0.0, 8]), 0.5, 2),
        (np.array([[1.0], [2], [3], [4], [5]]), np.array([1.0, 4, 2, 9, 15]), 0.3, 4),
    ],
    generate=_to_boost,
    sizes=(3, 4, 5, 7, 10, 30),
    starter=_fits_targets,
    hints=[
        "Every round fits the very same stump. What should change between rounds?",
        "Each stump should predict what the model still gets wrong.",
    ],
    why="As the residuals shrink, so do the corrections, and the predictions settle.",
    mistakes=[
        (_fits_targets, "These predictions still add a stump of the whole target in every round."),
        (
            _fitting(lambda y, now: now - y),
            "Each round has moved these away from the targets. A residual is actual minus "
            "predicted.",
        ),
        (
            _fitting(lambda y, now: y - y.mean()),
            "These repeat the first round's correction. The residuals must be found afresh each "
            "time.",
        ),
    ],
    others=[_other_boost],
    still_right=["predictions = np.full(len(X), y.mean())"],
)
def boost(X: Array, y: Array, rate: float, rounds: int) -> Array:
    predictions = np.full(len(y), y.mean())
    for _ in range(rounds):
        stump = DecisionTreeRegressor(max_depth=1).fit(X, y - predictions)
        predictions = predictions + rate * stump.predict(X)
    return predictions


@exercise(
    "22-future",
    hints=[
        "In each tree, which leaf does a year beyond every threshold fall into?",
        "A leaf predicts a mean of training targets. Can that exceed the largest of them?",
    ],
    why="Each tree gives the sales of the latest year in its sample. That is usually the last "
    "year, and sometimes an earlier one.",
    mistakes=[
        (
            lambda: "a",
            "A late year goes right at every split, into the leaf of the latest years alone.",
        ),
        (
            lambda: "b",
            "A forest averages training targets, so it can never predict above the largest.",
        ),
        (
            lambda: "c",
            "Any number is on one side of a threshold or the other. It answers, with no warning.",
        ),
    ],
    others=["D"],
)
def future() -> str:
    return "d"


_TINY = np.array([[1.0], [2], [4], [8]]), np.array([1.0, 3, 10, 14])
_WIDER = (
    np.array([[3.0, 1], [1, 7], [2, 2], [6, 9], [5, 4], [1, 8], [4, 2]]),
    np.array([2.0, 20, 1, 31, 7, 22, 4]),
)


@exercise(
    "22-recall",
    hints=[
        "Picture the thirty orange curves of degree 10.",
        "What differed between the people who fitted them?",
    ],
    why="It follows the luck of its sample. This lesson shows a way to average that luck out.",
    mistakes=[
        (lambda: "b", "An error that every sample shares is bias."),
        (
            lambda: "c",
            "That is the variance of the target. A model's variance is that of its predictions, "
            "from sample to sample.",
        ),
        (
            lambda: "d",
            "That is the noise, the third part of the error, which is the same for every model.",
        ),
    ],
    others=["A"],
)
def recall() -> str:
    return "a"


def _districts(rows: int = 500) -> tuple[Array, Array]:
    known = blocks.parts()[0].iloc[:rows]
    columns = ["median_income", "housing_median_age", "longitude", "latitude"]
    return known[columns].to_numpy(), known[blocks.VALUE].to_numpy()


def _with_threshold(rng: Generator, n: int) -> tuple:
    x = draw.tied(rng, n)
    return x, draw.numbers(rng, n), float(rng.choice(x[x < x.max()]))


@exercise(
    "22-lab-loss",
    cases=[(np.array([1.0, 2, 4, 8]), _TINY[1], 3.0), (_WIDER[0][:, 0], _WIDER[1], 2.0)],
    generate=_with_threshold,
    real=lambda: (_districts()[0][:, 1], _districts()[1], 30.0),
    hints=[
        "`y[x <= threshold]` holds the targets on the left.",
        "For each side, take off its own mean, square, and sum. Then add the two sides.",
    ],
    why="Sums, unlike means, let a large side count for more than a small one.",
    mistakes=[
        (
            lambda x, y, t: y[x <= t].var() + y[x > t].var(),
            "This adds the two sides' mean squares, so a side of one row counts as much as a side "
            "of hundreds. Use sums.",
        ),
        (
            lambda x, y, t: split_loss(x, y, t - 1e-9),
            "A row that is exactly on the threshold has gone right. 'At most' sends it left.",
        ),
        (
            lambda x, y, t: np.sum((y - y.mean()) ** 2),
            "This is the loss around the overall mean. Each side has a mean of its own.",
        ),
        (
            lambda x, y, t: split_loss(x, y, t) / len(y),
            "That is the mean of the squares. Return their sum.",
        ),
    ],
    others=[lambda x, y, t: sum(m.sum() * y[m].var() for m in (x <= t, x > t))],
    still_right=[
        "right, left = (y[x <= threshold], y[x > threshold])",
        "left, right = (y[x > threshold], y[x <= threshold])",
        "return np.sum((left.mean() - left) ** 2) + np.sum((right - right.mean()) ** 2)",
        "return np.sum((left - left.mean()) ** 2) + np.sum((right.mean() - right) ** 2)",
    ],
)
def split_loss(x: Array, y: Array, threshold: float) -> float:
    left, right = y[x <= threshold], y[x > threshold]
    return np.sum((left - left.mean()) ** 2) + np.sum((right - right.mean()) ** 2)


def _lower_neighbour(X: Array, y: Array) -> tuple[int, float]:
    column, threshold = best_split(X, y)
    return column, X[X[:, column] <= threshold, column].max()


def _last_of_ties(X: Array, y: Array) -> tuple[int, float]:
    column, threshold = best_split(-X[:, ::-1], y)
    return X.shape[1] - 1 - column, -threshold


def _other_best_split(X: Array, y: Array) -> Any:
    losses = [cut_losses(column, y) for column in X.T]
    column = np.nanargmin([loss.min() for loss in losses])
    return column, losses[column].idxmin()


def _with_repeats(rng: Generator, n: int) -> tuple[Array, Array]:
    """Return columns with repeated values, some of them constant, and targets that all differ."""
    spans = rng.choice([1, 2, 3, 5, 9], draw.whole(rng, 2, 4))
    return rng.integers(spans, size=(n, len(spans))).astype(float), draw.distinct(rng, n, 0, 90)


def _to_split(rng: Generator, n: int) -> tuple | None:
    """Ties are left to the written cases, where rounding cannot break them."""
    X, y = _with_repeats(rng, n)
    clear = np.ptp(X, axis=0).any() and best_split(X, y)[0] == _last_of_ties(X, y)[0]
    return (X, y) if clear else None


def _best_of_last_column(X: Array, y: Array) -> tuple[int, float]:
    column = int(np.flatnonzero(np.ptp(X, axis=0))[-1])
    return column, best_split(X[:, [column]], y)[1]


@exercise(
    "22-lab-split",
    cases=[
        _TINY,
        _WIDER,
        (np.array([[5.0, 1], [5, 2], [5, 3]]), np.array([0.0, 1, 9])),
        (np.array([[1.0, 10], [2, 20], [3, 30]]), np.array([9.0, 1, 0])),
    ],
    generate=_to_split,
    real=_districts,
    hints=[
        "For one column, with `values = np.unique(X[:, column])`, the midpoints are `(values[:-1] "
        "+ values[1:]) / 2`.",
        "Use a loop inside a loop. Keep the lowest loss so far, starting from `np.inf`, with the "
        "column and threshold that gave it.",
    ],
    why="There is no formula and no gradient here, only a search of every possibility.",
    mistakes=[
        (
            _lower_neighbour,
            "This splits the rows correctly, but the threshold is a training value. Take the "
            "midpoint to the next one.",
        ),
        (
            _best_of_last_column,
            "A better split was missed, in an earlier column: this is the best of the last column "
            "that varies. The lowest loss so far must carry over from one column to the next.",
        ),
        (_last_of_ties, "Of two equally good splits, this is the later one. Keep the first."),
        (lambda X, y: best_split(X, y)[::-1], "Both are right, but the column should come first."),
    ],
    others=[_other_best_split],
)
def best_split(X: Array, y: Array) -> tuple[int, float]:
    tried = []
    for column in range(X.shape[1]):
        values = np.unique(X[:, column])
        for threshold in (values[:-1] + values[1:]) / 2:
            tried.append((split_loss(X[:, column], y, threshold), column, threshold))
    return min(tried)[1:]


def _other_tree_predict(X: Array, y: Array, row: Array, depth: int) -> Any:
    return DecisionTreeRegressor(max_depth=depth, random_state=0).fit(X, y).predict([row])[0]


def _to_descend(rng: Generator, n: int) -> tuple | None:
    """Keep a draw only if it does not matter which column wins a tie."""
    X, y = _with_repeats(rng, n)
    row, depth = draw.numbers(rng, X.shape[1], 0, 12).round() / 2, draw.whole(rng, 1, 4)
    orders = [np.roll(np.arange(len(row)), shift) for shift in range(len(row))]
    results = {tree_predict(X[:, order], y, row[order], depth) for order in orders}
    return (X, y, row, depth) if len(results) == 1 else None


@exercise(
    "22-lab-tree",
    cases=[
        (*_TINY, np.array([5.0]), 1),
        (*_TINY, np.array([3.0]), 2),
        (*_TINY, np.array([9.0]), 5),
        (*_WIDER, np.array([2.0, 9]), 2),
        (*_WIDER, np.array([9.0, 1]), 1),
        (np.array([[1.0, 5], [1, 5], [1, 5], [2, 5]]), np.array([1.0, 2, 9, 20]), np.zeros(2), 3),
    ],
    generate=_to_descend,
    real=lambda: (*_districts(), _districts(501)[0][-1], 3),
    hints=[
        "Loop `depth` times, and `break` if `np.unique(X, axis=0)`, the distinct rows, has only "
        "one. Otherwise call `best_split`.",
        "`left = X[:, column] <= threshold` is a mask. Keep `left` or `~left`, as `row[column]` "
        "decides, in both `X` and `y`.",
    ],
    why="A whole tree is the same steps, taken on both sides of each split and remembered.",
    mistakes=[
        (
            lambda X, y, row, depth: tree_predict(X, y, row, 1),
            "These are a stump's predictions. Go on splitting the rows that are left.",
        ),
        (
            lambda X, y, row, depth: tree_predict(X, y, row + 1e-9, depth),
            "A new row that is exactly on a threshold has gone right. 'At most' sends it left.",
        ),
        (
            lambda X, y, row, depth: tree_predict(X, y, row, depth + 1),
            "These predictions come from one split too many.",
        ),
        (
            lambda X, y, row, depth: tree_predict(X, y, X.min(axis=0), depth),
            "This goes left at every split. Keep the side that `row` is on.",
        ),
    ],
    others=[_other_tree_predict],
    still_right=["left = X[:, column] < threshold"],
)
def tree_predict(X: Array, y: Array, row: Array, depth: int) -> float:
    for _ in range(depth):
        if len(np.unique(X, axis=0)) == 1:
            break
        column, threshold = best_split(X, y)
        left = X[:, column] <= threshold
        kept = left if row[column] <= threshold else ~left
        X, y = X[kept], y[kept]
    return y.mean()
