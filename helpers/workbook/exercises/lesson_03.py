"""Exercises for lesson 03."""

import numpy as np

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise


@exercise(
    "03-dollars",
    cases=[
        (np.log1p([100, 2000]), np.log1p([90, 2500])),
        (np.log1p([0, 5, 9.25]), np.log1p([1, 5, 3.5])),
    ],
    hints=[
        "Both arrays hold `log1p` of a price. Convert each one back before you do anything else.",
        "The prices are `np.expm1(y)`. The misses are those minus `np.expm1(y_pred)`.",
    ],
    why="Convert first and subtract afterwards. A difference of logs is a ratio, and no longer "
    "knows the car's price.",
    mistakes=[
        (
            lambda y, p: (np.exp(y), np.exp(y) - np.exp(p)),
            "Each price is one dollar too high. The logs were made by `log1p`, whose inverse is "
            "`expm1`: that is `exp`, minus 1.",
        ),
        (
            lambda y, p: (np.expm1(y), np.expm1(y - p)),
            "The misses are relative errors, which is what a difference of logs converts to. "
            "Convert each to dollars first, and then subtract.",
        ),
        (
            lambda y, p: (np.expm1(y), np.expm1(p) - np.expm1(y)),
            "The signs are reversed. A miss is true minus predicted.",
        ),
        (
            lambda y, p: (np.expm1(y), y - p),
            "The misses are still on the log scale. Convert the predictions to dollars too.",
        ),
        (
            lambda y, p: np.expm1(y) - np.expm1(p),
            "Those are the misses. Return the true prices first, then a comma, then the misses.",
        ),
        (
            lambda y, p: (np.expm1(y), np.expm1(p)),
            "The second part holds the predicted prices. Subtract them from the true ones.",
        ),
        (
            lambda y, p: (np.expm1(y), np.abs(np.expm1(y) - np.expm1(p))),
            "Keep the signs this time, so that a guess that is too high has a negative miss.",
        ),
    ],
)
def in_dollars(y: Array, y_pred: Array) -> tuple:
    prices = np.expm1(y)
    return prices, prices - np.expm1(y_pred)


@exercise(
    "03-ratio",
    tolerance=0.004,
    hints=["Adding to a log multiplies the price.", "The factor is `np.exp(0.4)`."],
    why="The factor is about 1.49, so the prediction is about $29,800: 49% too high, not 40%.",
    mistakes=[
        (
            lambda: 28_000,
            "That is 40% too high. Reading 0.4 as 40% is a shortcut for small errors only; the "
            "factor is `np.exp(0.4)`.",
        ),
        (
            lambda: 20_000 * np.exp(-0.4),
            "That is too low by 0.4. This prediction is too high, so multiply by the factor.",
        ),
        (
            lambda: 20_000 * np.expm1(0.4),
            "That is the size of the miss. Add the true price to get the prediction.",
        ),
        (
            lambda: 20_000.4,
            "That is about the true price. The 0.4 is on the log scale, where adding means "
            "multiplying the dollars.",
        ),
        (lambda: np.exp(0.4), "That is the factor. Multiply the true price by it."),
    ],
)
def too_high() -> float:
    return 20_000 * np.exp(0.4)


def _averages_first(prices: Array) -> float:
    return np.expm1(np.log1p(prices.mean()))


@exercise(
    "03-typical",
    cases=[(np.array([9, 9, 9999]),), (np.array([0, 3, 20, 500]),)],
    starter=_averages_first,
    hints=[
        "Read from the innermost brackets outwards. What happens first?",
        "The order should be log, then mean, then back. Move `.mean()`.",
    ],
    why="The average must be taken while the values are logs. Otherwise `expm1` simply undoes "
    "`log1p`.",
    mistakes=[
        (
            _averages_first,
            "This is still the ordinary mean. The average must be taken while the prices are logs.",
        ),
        (
            lambda p: np.exp(np.log1p(p).mean()),
            "One dollar too high: the inverse of `log1p` is `expm1`, not `exp`.",
        ),
        (lambda p: np.log1p(p).mean(), "That is the mean log price. Convert it back to dollars."),
        (
            lambda p: np.exp(np.log(p).mean()),
            "The order is right. Use `log1p` and `expm1`, so that a price of zero works too.",
        ),
    ],
)
def typical_price(prices: Array) -> float:
    return np.expm1(np.log1p(prices).mean())
