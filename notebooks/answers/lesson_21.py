"""The exercises and the lab of lesson 21."""

from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator
lazy import statsmodels.api as sm
lazy from sklearn.linear_model import LinearRegression
lazy from sklearn.metrics import mean_pinball_loss
lazy from statsmodels.datasets import stackloss

from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.method.textbook import add_ones

from . import draw


@exercise(
    "21-harm",
    hints=[
        "Try each of them with the slider.",
        "Influence needs two things: features far from the rest, and a target off the others' "
        "line.",
    ],
    why="Its area gives it great leverage, and its rent is far below what the line expects there.",
    mistakes=[
        (
            lambda: "a",
            "Its residual is large, but at the average area it lifts the line without tilting it.",
        ),
        (
            lambda: "b",
            "It has great leverage, but it agrees with the line, and so leaves it where it is.",
        ),
        (lambda: "d", "It has a little leverage and a small residual, so it does very little."),
    ],
    others=["C"],
)
def harm() -> str:
    return "c"


def _residuals(A: Array, y: Array) -> Array:
    return y - _hat(A) @ y


def _hat(A: Array) -> Array:
    return A @ np.linalg.pinv(A)


def _other_left_out_residuals(A: Array, y: Array) -> Any:
    fits = [np.linalg.lstsq(np.delete(A, i, 0), np.delete(y, i))[0] for i in range(len(y))]
    return y - np.sum(A * fits, axis=1)


@exercise(
    "21-loo",
    cases=[
        (add_ones([0, 1, 2]), np.array([0.0, 3, 0])),
        (add_ones([[1, 0], [2, 5], [3, 1], [4, 4], [9, 2]]), np.array([2.0, 1, 5, 4, 3])),
    ],
    generate=lambda rng, n: draw.design(rng, n + 1),
    hints=[
        "Build the hat matrix as in the lesson. Its product with `y` gives the predictions.",
        "The leverages are `np.diag(hat)`. Divide the residuals by one minus those.",
    ],
    why="This is cross-validation with a fold for every row, from a single fit. A row with high "
    "leverage can no longer hide.",
    mistakes=[
        (_residuals, "These are the ordinary residuals. Divide each by one minus its leverage."),
        (
            lambda A, y: _residuals(A, y) * (1 - np.diag(_hat(A))),
            "These are multiplied by 1 − h. A row that is left out is missed by more, not less.",
        ),
        (
            lambda A, y: _residuals(A, y) / np.diag(_hat(A)),
            "These are divided by h, and not by 1 − h.",
        ),
        (
            lambda A, y: _residuals(A, y) - np.diag(_hat(A)),
            "These are the residuals minus h, as `e / 1 - h` gives. Put `1 - h` in brackets.",
        ),
        (
            lambda A, y: -left_out_residuals(A, y),
            "Every sign is reversed. A residual is actual minus predicted.",
        ),
    ],
    others=[_other_left_out_residuals],
    still_right=["return (y - y @ hat) / (1 - np.diag(hat))"],
)
def left_out_residuals(A: Array, y: Array) -> Array:
    hat = A @ np.linalg.pinv(A)
    return (y - hat @ y) / (1 - np.diag(hat))


def _backwards(y: Array, y_pred: Array, q: float) -> float:
    e = y_pred - y
    return np.mean(np.where(e > 0, q, 1 - q) * np.abs(e))


@exercise(
    "21-pinball",
    cases=[
        (np.array([20.0, 9]), np.array([10.0, 10]), 0.9),
        (np.array([1.0, 5.5, 2, 7]), np.array([4.0, 5, 2.25, 1]), 0.25),
    ],
    generate=lambda rng, n: (
        rng.integers(0, 9, n) / 2,
        rng.integers(0, 9, n) / 2,
        draw.number(rng, 0.05, 0.95),
    ),
    starter=_backwards,
    hints=[
        "The baker made 10 loaves and could have sold 20. Should that cost 0.9 a loaf, or 0.1?",
        "A residual is actual minus predicted.",
    ],
    why="With RMSE or MAE the order of a subtraction makes no difference. With a lopsided loss, it "
    "turns the 0.9 quantile into the 0.1.",
    mistakes=[
        (_backwards, "This is still the loss for the quantile 1 − q: the two charges are swapped."),
        (
            lambda y, p, q: len(y) * pinball(y, p, q),
            "The charges are right, but this is their sum. Return the mean.",
        ),
        (
            lambda y, p, q: np.mean(np.where(y > p, q, 1 - q) * (y - p)),
            "Here a prediction that is too high earns a negative charge. Every miss should cost "
            "something.",
        ),
    ],
    others=[lambda y, y_pred, q: mean_pinball_loss(y, y_pred, alpha=q)],
    still_right=["return np.mean(np.where(e >= 0, q, 1 - q) * np.abs(e))"],
)
def pinball(y: Array, y_pred: Array, q: float) -> float:
    e = y - y_pred
    return np.mean(np.where(e > 0, q, 1 - q) * np.abs(e))


_TINY = add_ones([0, 1, 2, 3, 4]), np.array([0.0, 1, 12, 3.5, 4])
_WIDER = (
    add_ones([[1, 0], [2, 5], [3, 1], [4, 4], [5, 2], [6, 6], [7, 1], [8, 3]]),
    np.array([2.0, 8, 4, -20, 7, 13, 9, 11]),
)


@exercise(
    "21-recall",
    hints=[
        "One of the two squares the residuals before it averages them.",
        "Ten times the miss is a hundred times the square.",
    ],
    why="Squaring lets one large miss outweigh many small ones. Least squares minimises RMSE, so "
    "it will go a long way to please one row.",
    mistakes=[
        (lambda: "a", "That happens only if every residual grows by the same factor."),
        (lambda: "b", "Every residual counts in both scores, so both must rise."),
        (
            lambda: "c",
            "MAE counts the miss ten times over. What does squaring make of a factor of ten?",
        ),
    ],
    others=["D"],
)
def recall() -> str:
    return "d"


@cache
def _plant() -> tuple[Array, Array]:
    """Return the lab's design matrix and target."""
    plant = stackloss.load_pandas().data
    return add_ones(plant[["AIRFLOW", "WATERTEMP", "ACIDCONC"]]), plant["STACKLOSS"].to_numpy()


@exercise(
    "21-lab-cutoff",
    cases=[(np.array([-1.0, 2, -30]),), (np.array([0.5, -4, 3, 1, -0.25, 90]),)],
    generate=lambda rng, n: (draw.numbers(rng, n),),
    real=lambda: (_residuals(*_plant()),),
    tolerance=1e-4,  # The exact quantile of the bell curve is as good as 0.6745.
    hints=[
        "Drop the signs first, with `np.abs`, and then take `np.median`.",
        "Divide that by 0.6745, and multiply by 1.345.",
    ],
    why="The largest residuals could be a thousand times larger, and the cutoff would not move.",
    mistakes=[
        (
            lambda e: 1.345 * np.mean(np.abs(e)) / 0.6745,
            "This comes from the mean size, which one outlier can swell. Use the median.",
        ),
        (
            lambda e: 1.345 * abs(np.median(e)) / 0.6745,
            "This is from the size of the median. Take the median of the sizes.",
        ),
        (
            lambda e: np.median(np.abs(e)) / 0.6745,
            "That is the estimate of the noise. The cutoff is 1.345 times as large.",
        ),
        (
            lambda e: 1.345 * np.median(np.abs(e)),
            "This is 1.345 times the median size. Divide by 0.6745 too.",
        ),
    ],
    others=[lambda e: 1.345 * sm.robust.mad(e, center=0)],
)
def cutoff(residuals: Array) -> float:
    return 1.345 * np.median(np.abs(residuals)) / 0.6745


@exercise(
    "21-lab-trust",
    cases=[(np.array([1.0, -2, 4, -20]), 2.0), (np.array([0.25, -0.75, 3]), 0.5)],
    generate=lambda rng, n: (rng.integers(-8, 9, n) / 2, draw.whole(rng, 1, 6) / 2),
    real=lambda: (_residuals(*_plant()), 3.0),
    hints=[
        "`c / np.abs(residuals)` is right for the large residuals, and above 1 for the small ones.",
        "`np.minimum(1, ...)` caps it. Or divide `c` by `np.maximum(np.abs(residuals), c)`, which "
        "never divides by zero.",
    ],
    why="Trust times the size of the residual is the row's pull, and that can now never exceed c.",
    mistakes=[
        (lambda e, c: c / np.abs(e), "Rows with small residuals have a trust above 1. Cap it."),
        (
            lambda e, c: np.where(e > c, c / e, 1),
            "Large negative residuals are trusted in full. It is the size that counts.",
        ),
        (
            lambda e, c: np.where(np.abs(e) > c, c / e, 1),
            "Some trusts are negative. Divide by the residual's size.",
        ),
        (
            lambda e, c: 1.0 * (np.abs(e) <= c),
            "This deletes the rows beyond the cutoff. Huber's loss keeps a fraction of each.",
        ),
    ],
    others=[lambda e, c: sm.robust.norms.HuberT(c).weights(e)],
    still_right=["return c / np.maximum(c, np.abs(residuals))"],
)
def trusts(residuals: Array, c: float) -> Array:
    return c / np.maximum(np.abs(residuals), c)


@exercise(
    "21-lab-weighted",
    cases=[(*_TINY, np.array([1, 1, 0.25, 1, 1])), (*_WIDER, np.linspace(0.1, 1, 8))],
    generate=lambda rng, n: (*draw.design(rng, n), draw.numbers(rng, n, 0.1, 1)),
    real=lambda: (*_plant(), trusts(_residuals(*_plant()), 3.0)),
    hints=[
        "With `root = np.sqrt(trust)`, the new targets are `root * y`.",
        "The new matrix is `root.reshape(-1, 1) * A`. Pass both to `np.linalg.lstsq`, and take "
        "`[0]`.",
    ],
    why="This is weighted least squares. It is also the way to fit rows that are known to differ "
    "in precision.",
    mistakes=[
        (
            lambda A, y, t: weighted_fit(A, y, t**2),
            "Here each squared residual counts by the square of its trust. Scale the rows by the "
            "root.",
        ),
        (
            lambda A, y, t: np.linalg.lstsq(A, np.sqrt(t) * y)[0],
            "This is the fit with only the targets scaled. Scale the rows of `A` too.",
        ),
        (
            lambda A, y, t: np.linalg.lstsq(np.sqrt(t)[:, None] * A, y)[0],
            "This is the fit with only `A` scaled. Scale the targets too.",
        ),
        (
            lambda A, y, t: np.linalg.lstsq(A, y)[0],
            "This is ordinary least squares: the trusts have had no effect.",
        ),
    ],
    others=[lambda A, y, t: LinearRegression(fit_intercept=False).fit(A, y, t).coef_],
    still_right=["return np.linalg.lstsq(root.reshape(-2, 1) * A, root * y)[0]"],
)
def weighted_fit(A: Array, y: Array, trust: Array) -> Array:
    root = np.sqrt(trust)
    return np.linalg.lstsq(root.reshape(-1, 1) * A, root * y)[0]


def _first_cutoff_kept(A: Array, y: Array, rounds: int) -> Array:
    w = np.linalg.lstsq(A, y)[0]
    c = cutoff(y - A @ w)
    for _ in range(rounds):
        w = weighted_fit(A, y, trusts(y - A @ w, c))
    return w


def _other_huber_fit(A: Array, y: Array, rounds: int) -> Any:
    if rounds == 0:
        return sm.OLS(y, A).fit().params
    return sm.RLM(y, A).fit(maxiter=rounds + 1, tol=0).params


def _with_outlier(rng: Generator, n: int) -> tuple:
    A, y = draw.design(rng, n + 5)
    y[rng.integers(len(y))] += rng.choice([-60, 60])
    return A, y, draw.whole(rng, 0, 6)


@exercise(
    "21-lab-huber",
    cases=[(*_TINY, 1), (*_TINY, 0), (*_WIDER, 3)],
    generate=_with_outlier,
    real=lambda: (*_plant(), 3),
    also=[_other_huber_fit],  # Step 1 also accepts 0.6745 unrounded, as the library has it.
    tolerance=1e-4,
    hints=[
        "`np.linalg.lstsq(A, y)[0]` gives the start. Then loop `rounds` times.",
        "In the loop: `residuals = y - A @ w`, and then your three functions, each feeding the "
        "next.",
    ],
    why="With another formula for the trust, the same loop fits quantile regression.",
    mistakes=[
        (
            _first_cutoff_kept,
            "These weights come from keeping the first cutoff. It should shrink as the fit "
            "improves.",
        ),
        (
            lambda A, y, rounds: huber_fit(A, y, min(rounds, 1)),
            "These weights have not moved since round 1. Find the residuals afresh in each round.",
        ),
        (
            lambda A, y, rounds: huber_fit(A, y, max(rounds - 1, 0)),
            "These are the weights of one round earlier. The opening fit does not count as a "
            "round.",
        ),
    ],
    others=[_other_huber_fit],
    still_right=["residuals = A @ w - y"],
)
def huber_fit(A: Array, y: Array, rounds: int) -> Array:
    w = np.linalg.lstsq(A, y)[0]
    for _ in range(rounds):
        residuals = y - A @ w
        w = weighted_fit(A, y, trusts(residuals, cutoff(residuals)))
    return w
