"""The exercises and the lab of lesson 25."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
lazy import statsmodels.api as sm
lazy import statsmodels.formula.api as smf

from coursekit.checking.records import exercise
from helpers.method.datasets import load_housing
from helpers.method.inputs import Array

from . import draw

_SIZES = (5, 6, 8, 12, 20, 40)


@exercise(
    "25-recall",
    hints=["Adding to a log multiplies the price.", "The factor is `np.exp(0.69)`."],
    why="e to the power 0.69 is 1.99. Only small weights can be read straight off as percentages.",
    mistakes=[
        (lambda: "b", "That reads the weight straight off, which works only for small weights."),
        (lambda: "c", "A positive weight raises the price. The factor is e to its power."),
        (lambda: "d", "The target is a log, so the weight multiplies the price."),
    ],
    others=["A"],
)
def recall() -> str:
    return "a"


@exercise(
    "25-exposure",
    hints=[
        "First find the city's rate for a thousand homes. Adding logs multiplies.",
        "The rate is 3 × 2. How many thousands of homes are there?",
    ],
    why="3 for each thousand homes, times 2 for a city, times 5 thousands.",
    mistakes=[
        (lambda: 6, "That is the rate for a thousand homes. Multiply by the exposure."),
        (lambda: 25, "That adds the 3 and the 2. Their logs add, so they multiply."),
        (lambda: 15, "That is for a town that is no city. Apply the rate ratio too."),
        (lambda: 10, "That is the rate ratio times the exposure. The intercept counts too."),
        (lambda: 30_000, "The exposure is in thousands of homes, so here it is 5."),
    ],
    others=[5 * np.exp(np.log(3) + np.log(2))],
)
def burglaries() -> float:
    return 30


@exercise(
    "25-dispersion",
    hints=[
        "In the simulation, which went wrong: the weight, or its interval?",
        "The dispersion is a ratio of variances, and a standard error is the root of a variance.",
    ],
    why="Nine times the variance is three times the standard error. Robust errors allow for it.",
    mistakes=[
        (lambda: "a", "With an intercept, the means add up to the total, whatever the spread."),
        (lambda: "b", "Extra spread makes the weights less certain, but does not inflate them."),
        (lambda: "d", "The model expects less spread than there is, so it is too sure of itself."),
    ],
    others=["C"],
)
def overdispersed() -> str:
    return "c"


def _one_year_each(table: pd.DataFrame, planned: pd.DataFrame) -> float:
    family = sm.families.Poisson()
    fit = smf.glm("crashes ~ new", table, family=family, exposure=table["years"]).fit()
    return fit.predict(planned).sum()


def _rates(table: pd.DataFrame, planned: pd.DataFrame) -> pd.Series:
    totals = table.groupby("new").sum()
    return planned["new"].map(totals["crashes"] / totals["years"])


def _vans(rng: Generator, n: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    years = draw.numbers(rng, n, 1, 9)
    table = draw.table(rng, new=np.arange(n) % 2, years=years, crashes=1 + rng.poisson(years))
    return table, draw.table(rng, new=rng.integers(2, size=3), years=draw.numbers(rng, 3, 2, 9))


@exercise(
    "25-planned",
    cases=[
        (
            pd.DataFrame({"new": [0, 0, 1, 1], "years": [1, 2, 4, 8], "crashes": [2, 4, 3, 9]}),
            pd.DataFrame({"new": [0, 1], "years": [3, 10]}),
        )
    ],
    generate=_vans,
    sizes=_SIZES,
    tolerance=1e-5,
    starter=_one_year_each,
    hints=[
        "The fit was told of the exposure. Is the prediction?",
        "`predict` takes an `exposure` too: that of the rows that it is asked about.",
    ],
    why="The model holds rates. A count is a rate times the new row's own exposure.",
    mistakes=[
        (_one_year_each, "This is still the total for one year of each van."),
        (
            lambda table, planned: _rates(table, planned) @ np.log(planned["years"]),
            "The rates were multiplied by the log of the years. `exposure` takes the years.",
        ),
        (
            lambda table, planned: _rates(table, planned).sum() * planned["years"].sum(),
            "Every van's rate was multiplied by all the years. Each van has its own.",
        ),
    ],
    others=[lambda table, planned: _rates(table, planned) @ planned["years"]],
)
def expected_crashes(table: pd.DataFrame, planned: pd.DataFrame) -> float:
    family = sm.families.Poisson()
    fit = smf.glm("crashes ~ new", table, family=family, exposure=table["years"]).fit()
    return fit.predict(planned, exposure=planned["years"]).sum()


@cache
def _districts() -> tuple[Array, Array, Array]:
    """Return the lab's design matrix, counts and exposures."""
    rows = load_housing().sample(2000, random_state=0)
    inland = rows["ocean_proximity"] == "INLAND"
    design = np.column_stack([np.ones(2000), inland, np.log(rows["median_income"])])
    return design, rows["population"].to_numpy(), rows["households"].to_numpy()


def _counts(rng: Generator, n: int) -> tuple[Array, Array, Array]:
    """Return a design matrix, counts and exposures. Some counts are zero, and some rates large."""
    A = np.column_stack([np.ones(n), draw.numbers(rng, (n, 1 + (n > 6)), -1, 1)])
    exposure = draw.numbers(rng, n, 0.5, 4)
    rates = rng.choice([3, 60]) * np.exp(A @ draw.numbers(rng, A.shape[1], -0.5, 0.5))
    y = 1 + rng.poisson(exposure * rates)
    y[0] = 0
    return A, y, exposure


_LINE = np.array([[1.0, 0], [1, 1], [1, 2], [1, 3]])
_TINY = (_LINE, np.array([1, 0, 4, 7]), np.array([1.0, 1, 2, 2]))


@exercise(
    "25-lab-weighted",
    cases=[(np.ones((2, 1)), np.array([0.0, 10]), np.array([1.0, 4]))],
    generate=lambda rng, n: (*draw.design(rng, n), draw.numbers(rng, n, 0.5, 9)),
    real=lambda: (_districts()[0], np.log(_districts()[1]), _districts()[2]),
    hints=[
        "Multiply each row of `A`, and its `z`, by the root of its trust.",
        "`root[:, None]` stands the roots on end, so that they multiply rows. Then use `lstsq`.",
    ],
    why="A row with a trust of 4 pulls as hard as four copies of it would.",
    mistakes=[
        (
            lambda A, z, trust: weighted_fit(A, z, trust**2),
            "Each row counts by the square of its trust. Residuals get squared, so multiply the "
            "rows by the root.",
        ),
        (lambda A, z, trust: np.linalg.lstsq(A, z)[0], "This fit trusts every row equally."),
        (
            lambda A, z, trust: weighted_fit(A, z, 1 / trust),
            "Here the rows with the most trust count least.",
        ),
        (
            lambda A, z, trust: weighted_fit(A, z / np.sqrt(trust), trust),
            "The rows of `A` were scaled, but `z` was not. Scale both.",
        ),
    ],
    others=[lambda A, z, trust: np.linalg.solve(A.T * trust @ A, A.T @ (trust * z))],
)
def weighted_fit(A: Array, z: Array, trust: Array) -> Array:
    root = np.sqrt(trust)
    return np.linalg.lstsq(A * root[:, None], z * root)[0]


def _round_case(rng: Generator, n: int) -> tuple[Array, ...]:
    A, y, exposure = _counts(rng, n)
    return A, y, exposure, draw.numbers(rng, A.shape[1], 0.2, 1.5)


def _newton(A: Array, y: Array, exposure: Array, w: Array) -> Array:
    mu = exposure * np.exp(A @ w)
    return w + np.linalg.solve(A.T * mu @ A, A.T @ (y - mu))


def _unweighted(A: Array, y: Array, exposure: Array, w: Array) -> Array:
    return np.linalg.lstsq(A, A @ w + y / (exposure * np.exp(A @ w)) - 1)[0]


@exercise(
    "25-lab-round",
    cases=[(*_TINY, np.zeros(2))],
    generate=_round_case,
    sizes=_SIZES,
    real=lambda: (*_districts(), np.array([1.0, 0, 0])),
    hints=[
        "Work out `mu` first, and then `z`.",
        "The trust is `mu`. Hand `A`, `z` and `mu` to step 1.",
    ],
    why="The exposure enters the means, and so the trusts, but gets no weight of its own.",
    mistakes=[
        (
            lambda A, y, exposure, w: improve(A, y, np.ones(len(y)), w),
            "These means leave out the exposure.",
        ),
        (
            lambda A, y, exposure, w: (
                improve(A, y, exposure, w)
                + weighted_fit(A, np.log(exposure), exposure * np.exp(A @ w))
            ),
            "This working target starts from the log of the mean, which includes the exposure. "
            "Start from `A @ w`.",
        ),
        (_unweighted, "The working target is right, but every row has the same trust."),
        (
            lambda A, y, exposure, w: improve(A, y, exposure, w) - w,
            "That is the change in the weights. Return the new weights.",
        ),
    ],
    others=[_newton],
)
def improve(A: Array, y: Array, exposure: Array, w: Array) -> Array:
    mu = exposure * np.exp(A @ w)
    return weighted_fit(A, A @ w + (y - mu) / mu, mu)


def _by_statsmodels(A: Array, y: Array, exposure: Array) -> Any:
    return sm.GLM(y, A, family=sm.families.Poisson(), exposure=exposure).fit(tol=1e-12).params


def _one_round(A: Array, y: Array, exposure: Array) -> Array:
    return improve(A, y, exposure, np.eye(A.shape[1])[0] * np.log(y.sum() / exposure.sum()))


@exercise(
    "25-lab-fit",
    cases=[_TINY],
    generate=_counts,
    sizes=_SIZES,
    real=_districts,
    tolerance=1e-6,
    hints=[
        "The overall rate is the total count, divided by the total exposure.",
        "Make `w = np.zeros(A.shape[1])`, set `w[0]`, and then repeat `w = improve(...)`.",
    ],
    why="That loop, with a test for when to stop, is what `glm` runs.",
    mistakes=[
        (_one_round, "These are the weights after one round. Start each round from the last."),
        (
            lambda A, y, exposure: fit_poisson(A, y, np.ones(len(y))),
            "These weights describe the counts, as if every exposure were 1.",
        ),
        (
            lambda *given: np.exp(fit_poisson(*given)),
            "These are e to the power of each weight. Return the weights themselves.",
        ),
    ],
    others=[_by_statsmodels],
    still_right=[
        "w[0] = np.log(y.sum() // exposure.sum())",
        "w[0] = np.log(y.sum())",
        "w[0] = np.log(exposure.sum())",
        "w[0] = np.log(y.sum() / exposure.mean())",
        "w[0] = np.log(y.sum() / A.sum())",
        "for _ in range(26):",
    ],
)
def fit_poisson(A: Array, y: Array, exposure: Array) -> Array:
    w = np.zeros(A.shape[1])
    w[0] = np.log(y.sum() / exposure.sum())
    for _ in range(25):
        w = improve(A, y, exposure, w)
    return w


@exercise(
    "25-lab-dispersion",
    cases=[(np.array([0, 2, 10]), np.array([1.0, 4, 4]), 1)],
    generate=lambda rng, n: (
        rng.poisson(5, n),
        draw.numbers(rng, n, 0.5, 9),
        draw.whole(rng, 1, min(4, n - 1)),
    ),
    real=lambda: (_districts()[1], 2.8 * _districts()[2], 3),
    hints=[
        "Divide each squared residual by its own mean, and add them up.",
        "The degrees of freedom are the rows minus `k`.",
    ],
    why="Far above 1, it warns that the usual standard errors cannot be trusted.",
    mistakes=[
        (
            lambda y, mu, k: dispersion(y, mu, 0),
            "This divides by the number of rows. Each fitted weight uses one of them up.",
        ),
        (
            lambda y, mu, k: np.sum((y - mu) ** 2 / mu**2) / (len(y) - k),
            "This divides by the square of each mean. Poisson's variance is the mean itself.",
        ),
        (
            lambda y, mu, k: np.sum((y - mu) ** 2 / mu),
            "That is the sum. Divide it by the degrees of freedom.",
        ),
    ],
    others=[lambda y, mu, k: np.mean(((y - mu) / np.sqrt(mu)) ** 2) / (1 - k / len(y))],
    still_right=[
        "return np.sum((mu - y) ** 2 / mu) / (len(y) - k)",
        "return np.sum((y - mu) ** 2 / mu) / (len(mu) - k)",
    ],
)
def dispersion(y: Array, mu: Array, k: int) -> float:
    return np.sum((y - mu) ** 2 / mu) / (len(y) - k)
