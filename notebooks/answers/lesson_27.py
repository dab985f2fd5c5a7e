"""The exercises and the lab of lesson 27."""

from functools import cache

import numpy as np
import pandas as pd
from numpy.random import Generator
lazy import statsmodels.api as sm
lazy from sklearn.linear_model import LinearRegression

from coursekit.checking.records import exercise
from helpers.method.inputs import Array

from . import draw


@exercise(
    "27-recall",
    hints=[
        "Validation should imitate the way in which the model will be used.",
        "In use, every training row will be older than the car that is priced.",
    ],
    why="Only then must the model reach into a year that it has not seen, as it will in use.",
    mistakes=[
        (lambda: "a", "Then the model has seen other cars of the same year. In use, it will not."),
        (lambda: "b", "That tests it on new makes, which is another question."),
        (lambda: "c", "Rows chosen by their target are like no rows that the model will meet."),
    ],
    others=["D"],
)
def recall() -> str:
    return "d"


@exercise(
    "27-known",
    hints=[
        "Take the furthest day, next Sunday. What is known about it tonight?",
        "The horizon is seven days, and no lag may be shorter.",
    ],
    why="Even for next Sunday, the sales of seven days before are tonight's, and are known.",
    mistakes=[
        (lambda: "b", "That is known for Monday alone. For Tuesday it is Monday's sales."),
        (lambda: "c", "That mean takes in lags 1 to 7, and only the last is always known."),
        (lambda: "d", "Nobody knows that until the day is over."),
    ],
    others=["A"],
)
def known() -> str:
    return "a"


def _with_today(sales: pd.Series, n: int) -> pd.Series:
    return sales.rolling(n).mean()


@exercise(
    "27-rolling",
    cases=[(pd.Series([10.0, 20, 60, 40, 50]), 2)],
    generate=lambda rng, n: (pd.Series(draw.numbers(rng, n + 3, 0, 99)), draw.whole(rng, 2, n)),
    starter=_with_today,
    hints=[
        "In the case shown, which two values went into the mean for the row that holds 60?",
        "A rolling window ends on its own row. `shift` moves a column down.",
    ],
    why="The window held the very value that was to be forecast. Shift first, and then roll.",
    mistakes=[
        (_with_today, "Each mean still includes its own row's value."),
        (
            lambda sales, n: sales.shift(-1).rolling(n).mean(),
            "These means reach a row into the future. A positive shift looks back.",
        ),
        (
            lambda sales, n: sales.shift(n).rolling(n).mean(),
            "These windows end `n` rows back. They should end on the row before.",
        ),
    ],
    others=[lambda sales, n: sales.rolling(n, closed="left").mean()],
)
def recent_mean(sales: pd.Series, n: int) -> pd.Series:
    return sales.shift(1).rolling(n).mean()


@cache
def _sea() -> Array:
    """Return the lab's monthly temperatures."""
    return sm.datasets.elnino.load_pandas().data.drop(columns="YEAR").to_numpy().ravel()


def _appending(values: Array, period: int, horizon: int) -> list[float]:
    history = list(values)
    for _ in range(horizon):
        history.append(history[-period])
    return history[len(values) :]


@exercise(
    "27-lab-naive",
    cases=[(np.array([10.0, 20, 12, 22, 14]), 2, 3)],
    generate=lambda rng, n: (draw.distinct(rng, n), draw.whole(rng, 2, n), draw.whole(rng, 1, 9)),
    real=lambda: (_sea(), 12, 18),
    hints=[
        "The last `period` values are one whole season, and the forecast starts with their first.",
        "`np.resize(array, length)` repeats an array until it has that length.",
    ],
    why="Each future value copies the latest one from the same point of the season.",
    mistakes=[
        (
            lambda values, period, horizon: np.resize(values[:period], horizon),
            "This repeats the first season. Use the latest one.",
        ),
        (
            lambda values, period, horizon: np.full(horizon, values[-1]),
            "This repeats the last value, whatever the season.",
        ),
        (
            lambda values, period, horizon: values[-period:][:horizon],
            "This stops after one season. For a longer horizon, go round again.",
        ),
    ],
    others=[_appending],
)
def seasonal_naive(values: Array, period: int, horizon: int) -> Array:
    return np.resize(values[-period:], horizon)


def _by_shifting(values: Array, n_lags: int) -> tuple[Array, Array]:
    table = pd.concat([pd.Series(values).shift(lag) for lag in range(n_lags + 1)], axis=1)
    rows = table.dropna().to_numpy()
    return rows[:, 1:], rows[:, 0]


@exercise(
    "27-lab-lags",
    cases=[(np.array([1.0, 2, 4, 8, 16]), 2)],
    generate=lambda rng, n: (draw.distinct(rng, n + 1), draw.whole(rng, 1, min(5, n - 1))),
    real=lambda: (_sea(), 24),
    hints=[
        "The targets are `values[n_lags:]`.",
        "The column for one lag is that same slice, moved back: `values[n_lags - lag : -lag]`.",
    ],
    why="A series has become an ordinary table. A model of it is called an autoregression.",
    mistakes=[
        (
            lambda values, n: (lag_table(values, n)[0][:, ::-1], values[n:]),
            "The columns are in the wrong order. Lag 1, the latest value, comes first.",
        ),
        (
            lambda values, n: (
                np.column_stack([values[n:], lag_table(values, n)[0][:, :-1]]),
                values[n:],
            ),
            "The first column is the target itself. Lags start at 1.",
        ),
        (
            lambda values, n: (lag_table(values, n)[0], values[:-n]),
            "`X` is right, but these targets start at the first value, which has no lags.",
        ),
    ],
    others=[_by_shifting],
)
def lag_table(values: Array, n_lags: int) -> tuple[Array, Array]:
    columns = [values[n_lags - lag : -lag] for lag in range(1, n_lags + 1)]
    return np.column_stack(columns), values[n_lags:]


def _series(rng: Generator, n: int) -> tuple[Array, int, int]:
    values = (np.cumsum(rng.normal(size=n)) + draw.numbers(rng, n, 10, 14)).round(1)
    return values, draw.whole(rng, 1, 3), draw.whole(rng, 2, 6)


def _by_hand(values: Array, n_lags: int, horizon: int, order: int = -1) -> Array:
    X, y = lag_table(values, n_lags)
    w = np.linalg.lstsq(np.column_stack([np.ones(len(y)), X]), y)[0]
    for _ in range(horizon):
        values = np.append(values, w[0] + w[1:] @ values[-n_lags:][::order])
    return values[-horizon:]


@exercise(
    "27-lab-recursive",
    cases=[(np.array([1.0, 2, 4, 8, 16]), 1, 3)],
    generate=_series,
    sizes=(10, 11, 12, 15, 20, 40),
    real=lambda: (_sea(), 24, 12),
    hints=[
        "Keep a list of the values so far, and append each forecast to it.",
        "The next row is the last `n_lags` items of that list, latest first. `predict` wants a "
        "table, so pass `[row]`.",
    ],
    why="Later forecasts stand on earlier ones, so their errors build up with the horizon.",
    mistakes=[
        (
            lambda values, n_lags, horizon: _by_hand(values, n_lags, horizon, order=1),
            "The lags went to the model oldest first. It was fitted with the latest first.",
        ),
        (
            lambda values, n_lags, horizon: np.repeat(_by_hand(values, n_lags, 1), horizon),
            "Every forecast equals the first. Feed each one back in as the latest value.",
        ),
        (
            lambda values, *rest: np.append(values, _by_hand(values, *rest)),
            "This is the whole history with the forecasts after it. Return only the forecasts.",
        ),
    ],
    others=[_by_hand],
    still_right=["return history[-horizon:]"],
)
def recursive_forecast(values: Array, n_lags: int, horizon: int) -> Array:
    model = LinearRegression().fit(*lag_table(values, n_lags))
    history = list(values)
    for _ in range(horizon):
        latest_first = history[::-1][:n_lags]
        history.append(model.predict([latest_first])[0])
    return np.array(history[-horizon:])
