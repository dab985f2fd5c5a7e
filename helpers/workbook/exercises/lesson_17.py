"""Exercises for lesson 17."""

import numpy as np

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise


@exercise(
    "17-step",
    hints=[
        "The slope is negative, so the loss falls as the weight rises.",
        "The new weight is the old one, minus the rate times the slope.",
    ],
    why="2 − 0.1 × (−6) = 2.6. Subtracting a negative slope moves the weight up, which is "
    "downhill.",
    mistakes=[
        (lambda: 1.4, "That is a step of the right length, but uphill. Move against the slope."),
        (lambda: 8, "The direction is right, but that step is the whole slope. Use the rate."),
        (lambda: 0.6, "That is the length of the step. Where does it take a weight of 2?"),
        (lambda: -4, "That is a step uphill, as long as the whole slope. Check the sign and rate."),
    ],
)
def step() -> float:
    return 2.6


@exercise(
    "17-losses",
    hints=[
        "Which of the four curves in the last figure do these numbers resemble?",
        "Each step sets off downhill. How can it end up higher than it began?",
    ],
    why="Each step overshoots the valley and lands higher on the far wall. Shorter steps cure "
    "that.",
    mistakes=[
        (lambda: "b", "The steps already overshoot the valley. Longer ones overshoot it further."),
        (lambda: "c", "Each overshoot lands on steeper ground, so the next one is longer still."),
        (lambda: "d", "Squared error has no false dips, and a loss that is stuck would not grow."),
    ],
)
def losses() -> str:
    return "a"


@exercise(
    "17-units",
    cases=[
        (np.array([10.0, 6]), np.array([4.0]), np.array([2.0])),
        (np.array([1.0, 2, -3]), np.array([5.0, -1]), np.array([4.0, 0.5])),
    ],
    hints=[
        "One term of the model is w × (x − m) / s. Split it into a part with x and a part without.",
        "The new weights are `w[1:] / stds`. The parts without x all join the intercept.",
    ],
    why="Standardising changes how a line is written down, and not which line it is.",
    mistakes=[
        (
            lambda w, m, s: np.r_[w[0], w[1:] / s],
            "The weights are right, but the intercept is unchanged. Taking off the means moved it.",
        ),
        (
            lambda w, m, s: np.r_[w[0] + w[1:] / s @ m, w[1:] / s],
            "The weights are right, but the intercept has moved the wrong way.",
        ),
        (
            lambda w, m, s: np.r_[w[0] - w[1:] @ m, w[1:] / s],
            "The intercept has moved by the means times the old weights. It needs the new ones.",
        ),
        (
            lambda w, m, s: np.r_[w[0] - w[1:] * s @ m, w[1:] * s],
            "These weights are the old ones times the standard deviations. The formula divides.",
        ),
        (lambda w, m, s: w[1:] / s, "The weights are right. Put the new intercept in front."),
    ],
)
def original_units(w: Array, means: Array, stds: Array) -> Array:
    weights = w[1:] / stds
    return np.append(w[0] - weights @ means, weights)


def _by_training(path: Array, training_errors: Array, validation_errors: Array) -> Array:
    return path[np.argmin(training_errors)]


@exercise(
    "17-stop",
    cases=[
        (np.arange(8.0).reshape(4, 2), np.array([9.0, 5, 2, 1]), np.array([9.0, 7, 6, 8])),
        (np.arange(10.0).reshape(5, 2), np.array([7.0, 4, 3, 2, 1]), np.array([8.0, 5, 6, 7, 9])),
    ],
    starter=_by_training,
    hints=[
        "At which step is the dashed training curve lowest?",
        "Only rows that the descent never saw can show when it starts to overfit.",
    ],
    why="At a safe rate, every step lowers the training error, so it can never say when to stop.",
    mistakes=[
        (_by_training, "These are still the last weights, where the training error is lowest."),
        (lambda p, t, v: np.argmin(v), "That is the right step. Return its weights."),
        (lambda p, t, v: np.min(v), "That is the lowest error. Return the weights that reach it."),
        (lambda p, t, v: p[np.argmax(v)], "These weights have the highest validation error."),
    ],
)
def stop_early(path: Array, training_errors: Array, validation_errors: Array) -> Array:
    return path[np.argmin(validation_errors)]
