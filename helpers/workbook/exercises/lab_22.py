"""The recall question and the lab of lesson 22."""

import numpy as np

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise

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
)
def recall() -> str:
    return "a"


@exercise(
    "22-lab-loss",
    cases=[(np.array([1.0, 2, 4, 8]), _TINY[1], 3.0), (_WIDER[0][:, 0], _WIDER[1], 2.0)],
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


@exercise(
    "22-lab-split",
    cases=[
        _TINY,
        _WIDER,
        (np.array([[5.0, 1], [5, 2], [5, 3]]), np.array([0.0, 1, 9])),
        (np.array([[1.0, 10], [2, 20], [3, 30]]), np.array([9.0, 1, 0])),
    ],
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
        (_last_of_ties, "Of two equally good splits, this is the later one. Keep the first."),
        (lambda X, y: best_split(X, y)[::-1], "Both are right, but the column should come first."),
    ],
)
def best_split(X: Array, y: Array) -> tuple[int, float]:
    tried = []
    for column in range(X.shape[1]):
        values = np.unique(X[:, column])
        for threshold in (values[:-1] + values[1:]) / 2:
            tried.append((split_loss(X[:, column], y, threshold), column, threshold))
    return min(tried)[1:]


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
