"""Exercises for lesson 14."""

import numpy as np

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise


def _own_neighbour(places: Array, values: Array, k: int) -> Array:
    distance = np.abs(places[:, None] - places)
    nearest = np.argsort(distance, axis=1)[:, :k]
    return values[nearest].mean(axis=1)


def _ranks(places: Array, values: Array, start: int, stop: int) -> Array:
    return values[np.argsort(np.abs(places[:, None] - places))[:, start:stop]].mean(axis=1)


@exercise(
    "14-neighbours",
    cases=[
        (np.array([0.0, 1, 3, 7]), np.array([10.0, 20, 40, 80]), 2),
        (np.array([9.0, 0, 4, 1, 20]), np.array([5.0, 1, 7, 2, 30]), 3),
    ],
    starter=_own_neighbour,
    hints=[
        "Which place is always in column 0 of the sorted positions?",
        "Start the slice at 1, and make sure that it still holds `k` columns.",
    ],
    why="Column 0 is the row itself, at distance zero. Columns 1 to k are its real neighbours.",
    mistakes=[
        (
            _own_neighbour,
            "Each place is still its own nearest neighbour, so its value leaks into its feature.",
        ),
        (
            lambda p, v, k: _ranks(p, v, 1, k),
            "The leak is gone, but only k − 1 neighbours are averaged. A slice stops before its "
            "end.",
        ),
        (
            lambda p, v, k: _ranks(p, v, 0, k + 1),
            "There are k other places now, but the place itself is still among them.",
        ),
        (
            lambda p, v, k: _ranks(p, v, 1, 3),
            "That works only for two neighbours. Use `k` in the slice.",
        ),
    ],
)
def neighbour_mean(places: Array, values: Array, k: int) -> Array:
    distance = np.abs(places[:, None] - places)
    nearest = np.argsort(distance, axis=1)[:, 1 : k + 1]
    return values[nearest].mean(axis=1)


@exercise(
    "14-bump",
    cases=[
        (np.array([[1.0, 1], [4, 5], [2, 1]]), np.array([1.0, 1]), 5.0),
        (np.array([[0.0, 1, 2], [2, 0, 1]]), np.array([1.0, 1, 0]), 1.5),
    ],
    hints=[
        "`X - landmark` subtracts the landmark from every row. Square that, and sum along each "
        "row with `axis=1`.",
        "Divide those squared distances by `2 * width**2`, change the sign, and take `np.exp`.",
    ],
    why="A row at the landmark gets 1, and a row one width away gets about 0.61.",
    mistakes=[
        (
            lambda X, c, s: np.exp(((X - c) ** 2).sum(axis=1) / (2 * s**2)),
            "The minus sign is missing, so the feature grows with distance instead of fading.",
        ),
        (
            lambda X, c, s: np.exp(-np.linalg.norm(X - c, axis=1) / (2 * s**2)),
            "This is the bump for the plain distance. The formula uses its square.",
        ),
        (
            lambda X, c, s: np.exp(-((X - c) ** 2).sum(axis=1) / 2 * s**2),
            "The squared distance was multiplied by the squared width, not divided by it. Divide "
            "by `(2 * width**2)`, brackets included.",
        ),
        (
            lambda X, c, s: np.exp(-((X - c) ** 2).sum(axis=1) / (2 * s)),
            "The width should be squared too.",
        ),
        (
            lambda X, c, s: np.exp(-((X - c) ** 2) / (2 * s**2)),
            "That is a bump for each column. Add up each row's squares first, with `.sum(axis=1)`.",
        ),
        (
            lambda X, c, s: np.exp(-((X - c) ** 2).sum() / (2 * s**2)),
            "All the rows were added together. `.sum(axis=1)` adds along each row separately.",
        ),
        (
            lambda X, c, s: np.exp(-((X - c) ** 2).sum(axis=0) / (2 * s**2)),
            "There is a bump for each column, from adding down it. A distance adds along a row: "
            "`axis=1`.",
        ),
    ],
)
def bump(X: Array, landmark: Array, width: float) -> Array:
    squared_distance = ((X - landmark) ** 2).sum(axis=1)
    return np.exp(-squared_distance / (2 * width**2))


@exercise(
    "14-county",
    hints=[
        "Will the client's block groups have training rows next door?",
        "Choose the split that imitates the use.",
    ],
    why="Only the by-region split asked the model to value places with no neighbours in training.",
    mistakes=[
        (
            lambda: "a",
            "The test rows were unused, but they had training rows next door. The client's rows "
            "will have none.",
        ),
        (
            lambda: "c",
            "The two scores answer different questions, and their average answers neither.",
        ),
    ],
)
def county() -> str:
    return "b"
