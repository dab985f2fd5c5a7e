"""The exercises and the lab of lesson 18."""

from typing import Any

import numpy as np
from numpy.random import Generator
lazy from sklearn.linear_model import Ridge
lazy from sklearn.metrics import root_mean_squared_error

from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.metrics import rmse

from . import blocks, draw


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
    others=[(13 - 10) ** 2 + 4 + 16],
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
    others=["C"],
)
def budget() -> str:
    return "c"


def _own_scales(x: Array, y: Array, x_new: Array, degree: int) -> Array:
    exponents = np.arange(1, degree + 1)
    X = (x / np.abs(x).max()).reshape(-1, 1) ** exponents
    X_new = (x_new / np.abs(x_new).max()).reshape(-1, 1) ** exponents
    return fit_linear(X, y).predict(X_new)


def _points(rng: Generator, n: int) -> tuple:
    x, new = rng.permutation(2 * n)[:n] - n / 2, draw.numbers(rng, draw.whole(rng, 1, 5), -n, 2 * n)
    return x, draw.numbers(rng, n), new, draw.whole(rng, 1, min(n - 1, 3))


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
    generate=_points,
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
    others=[lambda x, y, new, degree: np.polyval(np.polyfit(x, y, degree), new)],
    still_right=[
        "X = (x / np.abs(x).max()).reshape(-2, 1) ** exponents",
        "X_new = (x_new / np.abs(x).max()).reshape(-2, 1) ** exponents",
    ],
)
def predict_curve(x: Array, y: Array, x_new: Array, degree: int) -> Array:
    exponents = np.arange(1, degree + 1)
    X = (x / np.abs(x).max()).reshape(-1, 1) ** exponents
    X_new = (x_new / np.abs(x).max()).reshape(-1, 1) ** exponents
    return fit_linear(X, y).predict(X_new)


_rng = np.random.RandomState(0)
_TINY = (
    np.array([[0.0], [1], [2], [3]]),
    np.array([0.0, 1, 5, 4]),
    np.array([[1.0], [4], [5]]),
    np.array([2.0, 6, 5]),
)
_WIDER = (
    _rng.normal(size=(12, 2)),
    _rng.normal(size=12),
    _rng.normal(size=(7, 2)),
    _rng.normal(size=7),
)


@exercise(
    "18-recall",
    hints=[
        "An overfitted model has learned the accidents of its own rows.",
        "Would those accidents help it on other rows?",
    ],
    why="It does well on the rows that it has seen, and that success does not carry over.",
    mistakes=[
        (lambda: "a", "A model that is poor even on its own rows is underfitting."),
        (lambda: "b", "That is true of every least-squares fit with an intercept, good or bad."),
        (lambda: "c", "That is just the luck of the split. Overfitting favours the training rows."),
    ],
    others=["D"],
)
def recall() -> str:
    return "d"


def _error(X: Array, y: Array, alpha: float, size: int, rows: Array, targets: Array) -> float:
    return rmse(targets, fit_linear(X[:size], y[:size], alpha).predict(rows))


def _other_errors_at(
    X: Array, y: Array, X_val: Array, y_val: Array, alpha: float, size: int
) -> Any:
    model = Ridge(alpha).fit(X[:size], y[:size])
    pairs = [(X[:size], y[:size]), (X_val, y_val)]
    return [root_mean_squared_error(target, model.predict(rows)) for rows, target in pairs]


def _districts() -> tuple[Array, Array, Array, Array]:
    """Return the lab's three features and its targets, and then those of the held-out rows."""
    known, held = (
        rows[["median_income", "longitude", "latitude", blocks.VALUE]].to_numpy()
        for rows in blocks.parts()
    )
    middle, reach = np.median(known[:, :3], axis=0), np.ptp(known[:, :3], axis=0) / 2
    X, X_held = ((rows[:, :3] - middle) / reach for rows in (known, held))
    return X, known[:, 3], X_held, held[:, 3]


_BUDGETS = [50, 100, 200, 500, 1000, 2000, 5000]


@exercise(
    "18-lab-errors",
    cases=[(*_TINY, 0.0, 2), (*_WIDER, 1.5, 5)],
    generate=lambda rng, n: (
        *draw.two_samples(rng, n),
        draw.number(rng, 0.1, 9, 1),
        draw.whole(rng, 2, n),
    ),
    real=lambda: (*_districts(), 0.001, 500),
    hints=[
        "`X[:size]` and `y[:size]` are the rows to fit on. Give them names, since you need them "
        "twice.",
        "After `model = fit_linear(rows, targets, alpha)`, one score is `rmse(targets, "
        "model.predict(rows))`.",
    ],
    why="The validation rows stay the same at every size, so only the training rows make the "
    "difference.",
    mistakes=[
        (
            lambda X, y, V, v, a, n: (_error(X, y, a, n, X, y), _error(X, y, a, n, V, v)),
            "The first error is over all of `X`, including rows that this fit never saw.",
        ),
        (
            lambda X, y, V, v, a, n: errors_at(X, y, V[:n], v[:n], a, n),
            "The second error is over only the first `size` validation rows. Use them all.",
        ),
        (
            lambda X, y, V, v, a, n: errors_at(X, y, V, v, a, len(y)),
            "These are the errors of a fit to all the rows. Fit only the first `size`.",
        ),
        (
            lambda X, y, V, v, a, n: errors_at(X, y, V, v, 0, n),
            "These are the errors with no penalty. Pass `alpha` to `fit_linear`.",
        ),
        (
            lambda *given: errors_at(*given)[::-1],
            "The two errors are right, but in the wrong order.",
        ),
    ],
    others=[_other_errors_at],
    still_right=[
        "return (rmse(model.predict(rows), targets), rmse(y_val, model.predict(X_val)))",
        "return (rmse(targets, model.predict(rows)), rmse(model.predict(X_val), y_val))",
    ],
)
def errors_at(
    X: Array, y: Array, X_val: Array, y_val: Array, alpha: float, size: int
) -> tuple[float, float]:
    rows, targets = X[:size], y[:size]
    model = fit_linear(rows, targets, alpha)
    return rmse(targets, model.predict(rows)), rmse(y_val, model.predict(X_val))


def _other_errors_by_size(
    X: Array, y: Array, X_val: Array, y_val: Array, alpha: float, sizes: list[int]
) -> Any:
    errors = np.array([_other_errors_at(X, y, X_val, y_val, alpha, size) for size in sizes])
    return errors[:, 0], errors[:, 1]


def _with_sizes(rng: Generator, n: int) -> tuple:
    sizes = np.unique(rng.integers(2, n + 1, draw.whole(rng, 1, 5))).tolist()
    return *draw.two_samples(rng, n), draw.number(rng, 0.1, 9, 1), sizes


@exercise(
    "18-lab-curve",
    cases=[(*_TINY, 0.0, [2, 3, 4]), (*_WIDER, 1.5, [3, 5, 8, 12])],
    generate=_with_sizes,
    real=lambda: (*_districts(), 0.001, _BUDGETS),
    hints=[
        "Start two empty lists, and loop over `sizes`.",
        "`own, new = errors_at(...)` unpacks one pair. Append each to its list.",
    ],
    why="That is all that scikit-learn's `learning_curve` does, once for each fold.",
    mistakes=[
        (
            lambda *given: errors_by_size(*given)[::-1],
            "The two lists are right, but in the wrong order.",
        ),
        (
            lambda *given: list(zip(*errors_by_size(*given), strict=True)),
            "This is a pair for each size. Return one list of training errors, and one of "
            "validation errors.",
        ),
    ],
    others=[_other_errors_by_size],
    still_right=["validation, training = ([], [])"],
)
def errors_by_size(
    X: Array, y: Array, X_val: Array, y_val: Array, alpha: float, sizes: list[int]
) -> tuple[list[float], list[float]]:
    training, validation = [], []
    for size in sizes:
        own, new = errors_at(X, y, X_val, y_val, alpha, size)
        training.append(own)
        validation.append(new)
    return training, validation


def _first_within(sizes: list[int], errors: list[float], limit: float) -> int:
    return sizes[np.argmax(np.array(errors) <= limit)]


def _other_rows_needed(sizes: list[int], errors: list[float], slack: float) -> Any:
    i = len(sizes) - 1
    while i > 0 and errors[i - 1] <= errors[-1] * (1 + slack):
        i -= 1
    return sizes[i]


def _errors(rng: Generator, n: int) -> tuple:
    """The slack has an odd last digit, so that no error is on the limit to within rounding."""
    errors = draw.numbers(rng, n, 5, 8) + np.linspace(3, 0, n)
    sizes = np.cumsum(rng.integers(5, 50, n))
    return sizes.tolist(), errors.round(1).tolist(), round(draw.number(rng, 0, 0.5) + 0.003, 3)


@exercise(
    "18-lab-enough",
    cases=[
        ([10, 20, 40, 80], [20.0, 12, 10.5, 10], 0.1),
        ([10, 20, 40, 80, 160], [4.1, 9, 5, 4.5, 4], 0.25),
        ([5, 50, 500], [3.0, 2, 4], 0.5),
        ([5, 50, 500], [9.0, 8, 4], 0.5),
        ([5, 50, 500], [900.0, 420, 400], 0.1),
    ],
    generate=_errors,
    real=lambda: (_BUDGETS, errors_by_size(*_districts(), 0.001, _BUDGETS)[1], 0.03),
    hints=[
        "Work out the limit first. Then walk backwards from the largest size.",
        "Keep the latest size whose error is within the limit, and stop at the first that is not.",
    ],
    why="Beyond that size, the money is better spent on new features than on new rows.",
    mistakes=[
        (
            lambda sizes, errors, slack: _first_within(sizes, errors, (1 + slack) * errors[-1]),
            "This is the first size that is good enough, even when a later one is not.",
        ),
        (
            lambda sizes, errors, slack: rows_needed(sizes, errors, slack - 1e-9),
            "An error that is exactly on the limit has been rejected. 'At most' includes it.",
        ),
        (
            lambda sizes, errors, slack: rows_needed(sizes, errors, slack / errors[-1]),
            "This limit is the last error plus `slack`. It should be `1 + slack` times that error.",
        ),
        (
            lambda sizes, errors, slack: sizes.index(rows_needed(sizes, errors, slack)),
            "That is the right position in the list. Return the size that stands there.",
        ),
    ],
    others=[_other_rows_needed],
)
def rows_needed(sizes: list[int], errors: list[float], slack: float) -> int:
    limit = (1 + slack) * errors[-1]
    return min(size for i, size in enumerate(sizes) if max(errors[i:]) <= limit)
