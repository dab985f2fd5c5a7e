"""Exercises for lesson 18."""

import numpy as np

from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.workbook.exercises import exercise


@exercise(
    "18-parts",
    hints=[
        "The bias is the average prediction minus the truth.",
        "All three parts are squares: of the bias, and of each standard deviation.",
    ],
    why="3² + 2² + 4² = 29. Even a perfect model would keep the last 16.",
    mistakes=[
        (
            lambda: 9,
            "That is the squared bias alone, or the three sizes added unsquared. Add their "
            "squares.",
        ),
        (lambda: 13, "The model's own two parts come to 13. New targets bring noise as well."),
        (lambda: 23, "That is what you get with the bias unsquared. All three parts are squares."),
        (lambda: 15, "That is what you get with standard deviations in place of variances."),
        (lambda: 25, "That is the squared bias and the noise. Add the predictions' own variance."),
        (lambda: 20, "That is the two variances. The predictions also miss by 3 on average."),
        (lambda: 81, "That is the square of the sum. Square each part, and then add."),
    ],
)
def parts() -> float:
    return 29


@exercise(
    "18-budget",
    hints=[
        "How wide is the gap between the two errors?",
        "The curves have met, so little variance is left to remove. What else is error made of?",
    ],
    why="With no gap, what is left is bias and noise. Only a model that knows more, or can bend "
    "more, has a chance of reducing it.",
    mistakes=[
        (
            lambda: "a",
            "The last 48,000 rows changed nothing. More rows cure variance, and little is left.",
        ),
        (
            lambda: "b",
            "A penalty trades variance for bias, and there is almost no variance to trade.",
        ),
        (lambda: "d", "Fewer columns can close a gap, but this gap is only 0.2 minutes wide."),
    ],
)
def budget() -> str:
    return "c"


def _own_scales(x: Array, y: Array, x_new: Array, degree: int) -> Array:
    exponents = np.arange(1, degree + 1)
    X = (x / np.abs(x).max()).reshape(-1, 1) ** exponents
    X_new = (x_new / np.abs(x_new).max()).reshape(-1, 1) ** exponents
    return fit_linear(X, y).predict(X_new)


@exercise(
    "18-curve",
    cases=[
        (np.array([0.0, 1, 2, 4]), np.array([0.0, 1, 4, 16]), np.array([1.0, 3]), 2),
        (
            np.array([-5.0, -1, 0, 2, 3, 4]),
            np.array([2.0, 0, 1, 5, 3, 4]),
            np.array([-2.0, 1, 7]),
            3,
        ),
    ],
    starter=_own_scales,
    hints=[
        "In the case shown, y is x². What does the scaling turn the new point 3 into, and which "
        "training point became the same number?",
        "A scale is learned from the training rows, and then used for all rows.",
    ],
    why="The weights belong to columns on the training scale, so new points must be put on that "
    "same scale.",
    mistakes=[
        (
            _own_scales,
            "These predictions still treat the largest new point as if it were the largest "
            "training point.",
        ),
        (
            lambda x, y, new, degree: np.polyval(np.polyfit(x / np.abs(x).max(), y, degree), new),
            "These predictions come from a fit to scaled points, asked about unscaled ones.",
        ),
        (
            lambda x, y, new, degree: np.polyval(np.polyfit(x, y, degree), x),
            "Those are the predictions for the training points. Predict at `x_new`.",
        ),
    ],
)
def predict_curve(x: Array, y: Array, x_new: Array, degree: int) -> Array:
    exponents = np.arange(1, degree + 1)
    X = (x / np.abs(x).max()).reshape(-1, 1) ** exponents
    X_new = (x_new / np.abs(x).max()).reshape(-1, 1) ** exponents
    return fit_linear(X, y).predict(X_new)
