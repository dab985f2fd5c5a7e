"""The exercises and the lab of lesson 17."""

from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from coursekit.checking.records import exercise
from helpers.method.datasets import load_cars
from helpers.method.inputs import Array
from helpers.method.splits import split
from helpers.method.textbook import add_ones, car_features, car_levels
from helpers.method.toolbox import gradient_descent

from . import draw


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
    others=[2 + 0.1 * 6],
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
    others=["A"],
)
def losses() -> str:
    return "a"


def _other_original_units(w: Array, means: Array, stds: Array) -> Any:
    intercept = w[0] - sum(w[1:] * means / stds)
    return [intercept, *(w[1:] / stds)]


@exercise(
    "17-units",
    cases=[
        (np.array([10.0, 6]), np.array([4.0]), np.array([2.0])),
        (np.array([1.0, 2, -3]), np.array([5.0, -1]), np.array([4.0, 0.5])),
    ],
    generate=lambda rng, n: (
        draw.numbers(rng, n - 1),
        draw.numbers(rng, n - 2),
        draw.numbers(rng, n - 2, 0.5, 9),
    ),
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
    others=[_other_original_units],
    still_right=["return np.append(w[0] - means @ weights, weights)"],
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
    generate=lambda rng, n: (
        draw.numbers(rng, (n, draw.whole(rng, 2, 4))),
        np.sort(draw.distinct(rng, n, 1, 9))[::-1],
        draw.distinct(rng, n, 1, 9),
    ),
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
    others=[lambda path, own, new: path[list(new).index(min(new))]],
)
def stop_early(path: Array, training_errors: Array, validation_errors: Array) -> Array:
    return path[np.argmin(validation_errors)]


_TINY = add_ones([1, 2, 3]), np.array([2.0, 3, 7])
_WIDER = add_ones([[1, 0], [-1, 2], [0, -1], [2, 1], [-2, 1]]), np.array([3.0, -1, 2, 8, 0.5])


@exercise(
    "17-recall",
    hints=[
        "At the bottom, no small nudge to any one weight lowers the loss.",
        "The 'normal' in 'normal equation' means at right angles. At right angles to what?",
    ],
    why="If a column's dot product with the residuals were not zero, nudging its weight would "
    "lower the loss. This lesson turns that into a method.",
    mistakes=[
        (lambda: "a", "That needs a line through every point, which the best line seldom is."),
        (lambda: "b", "The best line passes close to some points and further from others."),
        (lambda: "d", "They are at right angles to the predictions, but not to the targets."),
    ],
    others=["C"],
)
def recall() -> str:
    return "c"


@cache
def _cars() -> tuple[Array, Array]:
    """Return the lab's design matrix and targets."""
    train = split(load_cars(), seed=2)[0]
    X = car_features(train, car_levels(train))
    return add_ones((X - X.mean()) / X.std()), np.log1p(train["msrp"].to_numpy())


@exercise(
    "17-lab-gradient",
    cases=[(*_TINY, np.array([1.0, 1])), (*_WIDER, np.array([0.5, -1, 2]))],
    generate=draw.design_and_weights,
    real=lambda: (*_cars(), np.linspace(-1, 1, _cars()[0].shape[1])),
    hints=[
        "First find the residuals: the targets minus the predictions `A @ w`.",
        "`A.T @ residuals` holds each column's dot product with them. Multiply it by −2 / n.",
    ],
    why="One product gives the residuals, and a second gives every slope.",
    mistakes=[
        (
            lambda A, y, w: 2 * A.T @ (y - A @ w) / len(y),
            "Every sign is reversed. The gradient points uphill; it is the step that goes down.",
        ),
        (
            lambda A, y, w: -2 * A.T @ (y - A @ w),
            "These are the slopes of the sum of squares. For the mean, divide by the number of "
            "rows.",
        ),
        (
            lambda A, y, w: -A.T @ (y - A @ w) / len(y),
            "Each slope is half of what it should be. Multiplying out the square gave a 2.",
        ),
        (
            lambda A, y, w: -2 * A.T @ (y - A @ w) / len(w),
            "These are averaged over the number of weights. n is the number of rows.",
        ),
    ],
    others=[lambda A, y, w: np.array([2 * np.mean(c * (A @ w - y)) for c in A.T])],
    still_right=["return -2 * (A.T @ residuals) / len(A)"],
)
def gradient(A: Array, y: Array, w: Array) -> Array:
    residuals = y - A @ w
    return -2 * (A.T @ residuals) / len(y)


def _walk(A: Array, y: Array, rate: float, batches: list[slice]) -> Array:
    w = np.zeros(A.shape[1])
    for rows in batches:
        w = w - rate * gradient(A[rows], y[rows], w)
    return w


def _batches(stop: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, stop, size)]


@exercise(
    "17-lab-descend",
    cases=[(*_TINY, 0.1, 1), (*_TINY, 0.1, 2), (*_WIDER, 0.05, 12)],
    generate=lambda rng, n: (
        *draw.design(rng, n),
        draw.number(rng, 0.001, 0.01, 3),
        draw.whole(rng, 1, 30),
    ),
    real=lambda: (*_cars(), 0.1, 30),
    hints=[
        "`np.zeros(A.shape[1])` has a zero for each column. Then loop `steps` times.",
        "Inside the loop, replace `w` by `w` minus the rate times the gradient at `w`.",
    ],
    why="That loop, with other gradients, trains most of the large models in use.",
    mistakes=[
        (
            lambda A, y, rate, steps: _walk(A, y, -rate, [slice(None)] * steps),
            "These weights have climbed the bowl. Step against the gradient.",
        ),
        (
            lambda A, y, rate, steps: steps * _walk(A, y, rate, [slice(None)]),
            "This is the first step, repeated. The gradient must be found afresh at each new `w`.",
        ),
        (
            lambda A, y, rate, steps: _walk(A, y, rate, [slice(None)]),
            "These are the weights after only one step. Is `return` inside the loop?",
        ),
        (
            lambda A, y, rate, steps: _walk(A, y, rate, [slice(None)] * (steps - 1)),
            "These are the weights one step before the end.",
        ),
    ],
    others=[lambda A, y, rate, steps: gradient_descent(A[:, 1:], y, rate, steps)[-1]],
)
def descend(A: Array, y: Array, rate: float, steps: int) -> Array:
    w = np.zeros(A.shape[1])
    for _ in range(steps):
        w = w - rate * gradient(A, y, w)
    return w


def _in_batches(rng: Generator, n: int) -> tuple:
    rate, epochs = draw.number(rng, 0.001, 0.005, 3), draw.whole(rng, 1, 4)
    return *draw.design(rng, n), rate, epochs, draw.whole(rng, 1, n + 1)


@exercise(
    "17-lab-batches",
    cases=[(*_TINY, 0.1, 1, 2), (*_WIDER, 0.05, 3, 2), (*_WIDER, 0.02, 2, 1), (*_WIDER, 0.1, 2, 3)],
    generate=_in_batches,
    real=lambda: (*_cars(), 0.01, 3, 100),
    hints=[
        "Use a loop inside a loop. `range(0, len(y), size)` gives the first row of each batch.",
        "A batch is `A[start : start + size]`, with the same slice of `y`. A slice that runs past "
        "the end just stops there.",
    ],
    why="Each step needs only one batch, so the rest of the table could stay on disk.",
    mistakes=[
        (
            lambda A, y, rate, epochs, size: descend(A, y, rate, epochs),
            "This is one step an epoch, on all the rows. Take a step after each batch.",
        ),
        (
            lambda A, y, rate, epochs, size: descend(
                A, y, rate, epochs * len(_batches(len(y), size))
            ),
            "This takes a step for each batch, but each with the gradient of all the rows.",
        ),
        (
            lambda A, y, rate, epochs, size: _walk(A, y, rate, _batches(len(y), size)),
            "This is the result of one epoch. Carry the weights on through all of them.",
        ),
        (
            lambda A, y, rate, epochs, size: _walk(
                A, y, rate, _batches(len(y) - size + 1, size) * epochs
            ),
            "The rows left over after the last full batch have had no step.",
        ),
    ],
    others=[lambda A, y, *settings: gradient_descent(A[:, 1:], y, *settings)[-1]],
    still_right=["for start in range(0, len(A), size):"],
)
def descend_in_batches(A: Array, y: Array, rate: float, epochs: int, size: int) -> Array:
    w = np.zeros(A.shape[1])
    for _ in range(epochs):
        for start in range(0, len(y), size):
            rows = slice(start, start + size)
            w = w - rate * gradient(A[rows], y[rows], w)
    return w
