"""Exercises for lesson 00."""

import numpy as np

from coursekit.checking.records import exercise
from helpers.method.inputs import Array


@exercise(
    "00-miss",
    cases=[
        (np.array([12_000, 18_500, 31_000]), np.array([13_000, 18_000, 28_000])),
        (np.array([5, 5, 5, 5]), np.array([9, 4, 5, 7])),
    ],
    generate=lambda rng, n: (rng.integers(1, 100, n), rng.integers(1, 100, n)),
    hints=[
        "There are three steps: find the misses, drop their signs, and average them.",
        "`np.abs(actual - guessed)` gives the size of each miss. An array has a `.mean()` method.",
    ],
    why="Dropping the signs first stops a high guess and a low guess from cancelling.",
    mistakes=[
        (
            lambda a, g: (a - g).mean(),
            "High and low guesses cancelled. Take `np.abs` of each miss before you average.",
        ),
        (
            lambda a, g: (g - a).mean(),
            "Misses in opposite directions cancelled. Take `np.abs` of each before you average.",
        ),
        (
            lambda a, g: abs((a - g).mean()),
            "This is the size of the average miss, in which high and low guesses have already "
            "cancelled. Drop the signs before you average.",
        ),
        (
            lambda a, g: np.abs(a - g).sum(),
            "That is the total of the misses. We want their average.",
        ),
        (
            lambda a, g: np.abs(a - g),
            "Those are the sizes of the separate misses. One step remains: average them.",
        ),
    ],
    others=[lambda a, g: sum(abs(x - y) for x, y in zip(a, g, strict=True)) / len(a)],
    still_right=["return np.abs(guessed - actual).mean()"],
)
def average_miss(actual: Array, guessed: Array) -> float:
    return np.abs(actual - guessed).mean()
