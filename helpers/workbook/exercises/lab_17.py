"""The recall question and the lab of lesson 17."""

import numpy as np

from helpers.method.inputs import Array
from helpers.method.textbook import add_ones
from helpers.workbook.exercises import exercise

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
)
def recall() -> str:
    return "c"


@exercise(
    "17-lab-gradient",
    cases=[(*_TINY, np.array([1.0, 1])), (*_WIDER, np.array([0.5, -1, 2]))],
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
)
def descend(A: Array, y: Array, rate: float, steps: int) -> Array:
    w = np.zeros(A.shape[1])
    for _ in range(steps):
        w = w - rate * gradient(A, y, w)
    return w


@exercise(
    "17-lab-batches",
    cases=[(*_TINY, 0.1, 1, 2), (*_WIDER, 0.05, 3, 2), (*_WIDER, 0.02, 2, 1), (*_WIDER, 0.1, 2, 3)],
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
)
def descend_in_batches(A: Array, y: Array, rate: float, epochs: int, size: int) -> Array:
    w = np.zeros(A.shape[1])
    for _ in range(epochs):
        for start in range(0, len(y), size):
            rows = slice(start, start + size)
            w = w - rate * gradient(A[rows], y[rows], w)
    return w
