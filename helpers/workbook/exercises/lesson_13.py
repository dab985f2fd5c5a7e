"""Exercises for lesson 13."""

import numpy as np

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise


@exercise(
    "13-hinges",
    cases=[(np.array([1, 3, 6]), [2, 5]), (np.array([-2.0, 0.5, 4, 9]), [-1, 4, 7])],
    hints=[
        "For one knot, the column is `np.maximum(0, x - knot)`.",
        "Make a list with one such column for each knot, and join them with `np.column_stack`.",
    ],
    why="Each column starts from zero at its knot, so the line changes slope there without a jump.",
    mistakes=[
        (
            lambda x, k: x[:, None] - k,
            "Before its knot a hinge must be 0. Without that, it is just the same straight line "
            "again.",
        ),
        (
            lambda x, k: x[:, None] > k,
            "Those are steps, which jump from 0 to 1. A hinge keeps rising after its knot.",
        ),
        (
            lambda x, k: x[:, None] * (x[:, None] > k),
            "These columns jump at the knot. Subtract the knot, so that they start from zero.",
        ),
        (
            lambda x, k: np.maximum(x[:, None], k),
            "These stay at the knot's value before it. They should stay at zero: subtract the "
            "knot first.",
        ),
        (
            lambda x, k: np.maximum(0, x[:, None] - k).T,
            "You have a row for each knot. `np.column_stack` makes them columns.",
        ),
        (
            lambda x, k: np.column_stack([x, np.maximum(0, x[:, None] - k)]),
            "The hinges are right. Leave out the column for `x` itself this time.",
        ),
    ],
)
def hinges(x: Array, knots: list) -> Array:
    return np.column_stack([np.maximum(0, x - knot) for knot in knots])


def _margin_in_dollars(log_price: float, margin: float) -> tuple:
    return np.expm1(log_price) - margin, np.expm1(log_price) + margin


@exercise(
    "13-range",
    also=[lambda p, m: np.expm1(p) * np.exp([-m, m])],
    cases=[(10.0, 0.2), (3.0, 0.5)],
    starter=_margin_in_dollars,
    hints=[
        "The margin was measured on log prices. In what units is it used here?",
        "Subtract and add the margin first, and convert each end afterwards.",
    ],
    why="A margin on the log scale is a ratio, so the range reaches a little further above the "
    "prediction than below.",
    mistakes=[
        (
            _margin_in_dollars,
            "The margin is still treated as dollars, though it is on the log scale.",
        ),
        (
            lambda p, m: np.expm1(p) + np.expm1(m) * np.array([-1, 1]),
            "A margin cannot be converted by itself: what it is worth depends on the price. "
            "Convert the two ends.",
        ),
        (
            lambda p, m: np.expm1(p) * np.array([1 - m, 1 + m]),
            "Reading the margin as a percentage is only a rough shortcut. Apply it on the log "
            "scale.",
        ),
        (
            lambda p, m: np.exp([p - m, p + m]),
            "Both ends are a dollar too high. The inverse of `log1p` is `expm1`.",
        ),
        (
            lambda p, m: (p - m, p + m),
            "Those are the right ends, but they are still logs. Convert each to dollars.",
        ),
    ],
)
def price_range(log_price: float, margin: float) -> tuple:
    return np.expm1(log_price - margin), np.expm1(log_price + margin)


@exercise(
    "13-promise",
    hints=[
        "Over which cars is the 90% an average?",
        "Find her cars in the chart of coverage by segment.",
    ],
    why="The margin suits the whole mix of cars. Hers are easier than average, so a margin "
    "measured on cars like hers would be narrower.",
    mistakes=[
        (
            lambda: "a",
            "The promise is an average over all cars like the training cars. Easy segments make "
            "up for hard ones.",
        ),
        (
            lambda: "c",
            "Her ranges are narrow in dollars, but the margin is a percentage, and her cars have "
            "smaller percentage errors than most.",
        ),
    ],
)
def promise() -> str:
    return "b"
