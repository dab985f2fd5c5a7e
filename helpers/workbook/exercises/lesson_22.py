"""Exercises for lesson 22."""

from collections.abc import Callable

import numpy as np

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise
from helpers.workbook.exercises.deferred import Deferred

DecisionTreeRegressor = Deferred("sklearn.tree:DecisionTreeRegressor")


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


@exercise(
    "22-boost",
    cases=[
        (np.array([[1.0], [2]]), np.array([0.0, 8]), 0.5, 2),
        (np.array([[1.0], [2], [3], [4], [5]]), np.array([1.0, 4, 2, 9, 15]), 0.3, 4),
    ],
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
)
def future() -> str:
    return "d"
