"""Exercises for lesson 05."""

import numpy as np

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise


@exercise(
    "05-weight",
    tolerance=0.006,
    hints=[
        "First find how much the log price rises: the weight is 0.01 for each horsepower.",
        "Then turn that rise into a factor with `np.exp`.",
    ],
    why="The log price rises by 50 × 0.01 = 0.5, which multiplies the price by about 1.65.",
    mistakes=[
        (lambda: 0.5, "That is the rise in the log price. Turn it into a factor on the price."),
        (
            lambda: 1.5,
            "Fifty rises of 1% compound, like interest, so they come to more than 50%. Use "
            "`np.exp`.",
        ),
        (
            lambda: np.expm1(0.5),
            "That is the increase as a share of the price. The factor is 1 more: use `exp` for "
            "ratios.",
        ),
        (
            lambda: 50 * np.exp(0.01),
            "Fifty factors are multiplied together, not added: that is the power 50.",
        ),
    ],
)
def factor() -> float:
    return np.exp(50 * 0.01)


@exercise(
    "05-dot",
    cases=[([1, 2, 3], [4, 5, 6]), ([2.5, -1], [2, 7]), ([3, 0, 1, 2], [1, 9, -2, 5])],
    hints=[
        "Keep a running total, starting at 0. Add one product to it for each position.",
        "`for a, b in zip(u, v):` visits the matching pairs. Return the total after the loop has "
        "ended.",
    ],
    why="Multiply matching entries, then add. Two vectors go in and one number comes out.",
    mistakes=[
        (np.multiply, "Those are the products. The dot product adds them up into one number."),
        (
            lambda u, v: sum(u) * sum(v),
            "This is the total of `u` times the total of `v`, so every entry has met every other. "
            "Multiply only the entries in matching positions, and add those products.",
        ),
        (
            lambda u, v: u[0] * v[0],
            "Only the first pair was counted. With a loop, `return` belongs after it, not inside "
            "it.",
        ),
        (
            lambda u, v: u[-1] * v[-1],
            "Only the last pair was counted. In a loop, `+=` adds to the total, while a plain `=` "
            "replaces it.",
        ),
        (
            lambda u, v: np.dot(u[1:], v[1:]),
            "The first pair was skipped. Maths counts from 1, but Python counts from 0.",
        ),
    ],
)
def dot(u: list, v: list) -> float:
    total = 0
    for a, b in zip(u, v, strict=True):
        total += a * b
    return total


def _ones_last(X: Array, w: Array) -> Array:
    A = np.column_stack([X, np.ones(len(X))])
    return A @ w


@exercise(
    "05-ones",
    cases=[
        (np.array([[1, 2], [3, 4], [0, 0]]), np.array([100, 10, 1])),
        (np.array([[2.0], [5.0]]), np.array([1, -3])),
        (np.array([[2.0], [5.0], [-1.5], [0.5]]), np.array([0.5, 2])),
    ],
    starter=_ones_last,
    hints=[
        "A row of zeros should be predicted as the intercept. What does it get?",
        "Entry 0 of `w` multiplies column 0 of `A`. Which column should that be?",
    ],
    why="A matrix product pairs columns with weights by position, so the ones must be where the "
    "intercept is.",
    mistakes=[
        (
            _ones_last,
            "The ones are still in the last column, in effect, but the intercept is first in `w`. "
            "Every weight meets the wrong column.",
        ),
        (lambda X, w: X @ w[1:], "The weights now line up, but the intercept is never added."),
        (
            lambda X, w: np.column_stack([np.ones(len(X)), X]) * w,
            "These are the separate products, as `*` gives them. `@` also adds along each row.",
        ),
    ],
)
def predict_all(X: Array, w: Array) -> Array:
    A = np.column_stack([np.ones(len(X)), X])
    return A @ w
