"""The exercises and the lab of lesson 26."""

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

_SIZES = (6, 7, 8, 10, 14, 25, 40)


@exercise(
    "26-recall",
    hints=[
        "Which kind of column makes x and y move together, even if x does nothing?",
        "It comes before both of them.",
    ],
    why="That is a confounder. Left out, its effect is credited to x.",
    mistakes=[
        (lambda: "a", "That is a collider. Adjusting for it makes a false link."),
        (lambda: "c", "That is a mediator. Adjusting for it hides part of the effect."),
        (lambda: "d", "Mediators and colliders are correlated with y too."),
    ],
    others=["B"],
)
def recall() -> str:
    return "b"


@exercise(
    "26-rating",
    hints=[
        "Add four imaginary reviews, each at the website's average.",
        "That makes six reviews: two of 5 stars, and four of 3.5.",
    ],
    why="(2 × 5 + 4 × 3.5) / 6 = 4. Two reviews earn it a third of the way from 3.5 to 5.",
    mistakes=[
        (lambda: 4.25, "That is halfway. There are two real reviews and four imaginary ones."),
        (lambda: 4.5, "That counts the real reviews four times, and the imaginary ones twice."),
        (lambda: 3.8, "That counts only one of the two real reviews."),
        (lambda: 5, "That is its own mean, with no pooling."),
    ],
    others=[np.mean([5, 5, 3.5, 3.5, 3.5, 3.5])],
)
def rating() -> float:
    return 4


@exercise(
    "26-fixed",
    hints=[
        "Fixed effects take each school's own mean off every column.",
        "Which column is then zero in every row?",
    ],
    why="It never changes within a school, so the schools' dummies already say all that it does.",
    mistakes=[
        (lambda: "a", "A school's class size changes from year to year, so years can be compared."),
        (lambda: "b", "Spending changes within a school, and that is all that is needed."),
        (lambda: "d", "Within a school, the years with a new head can be compared with the rest."),
    ],
    others=["C"],
)
def fixed() -> str:
    return "c"


def _each_row_alone(table: pd.DataFrame) -> float:
    groups = table.groupby(["shop", "week"]).ngroup()
    fit = smf.ols("sales ~ price", table).fit(cov_type="cluster", cov_kwds={"groups": groups})
    return fit.bse["price"]


def _clustered_by(table: pd.DataFrame, column: str, correct: bool = True) -> float:
    options = {"groups": pd.factorize(table[column])[0], "use_correction": correct}
    model = sm.OLS(table["sales"], sm.add_constant(table["price"]))
    return model.fit(cov_type="cluster", cov_kwds=options).bse["price"]


def _shops(rng: Generator, n: int) -> tuple[pd.DataFrame]:
    shop, week = np.divmod(np.arange(n + 4), 3)
    price = (draw.numbers(rng, n, 2, 8)[shop] + draw.numbers(rng, n + 4, 0, 1)).round(1)
    sales = (40 - 2 * price + draw.numbers(rng, n)[shop] + rng.normal(size=n + 4)).round()
    names = np.array([f"shop {number}" for number in shop])
    return (draw.table(rng, sales=sales, price=price, shop=names, week=week),)


@exercise(
    "26-cluster",
    cases=[
        (
            pd.DataFrame({"sales": [9, 8, 4, 4, 5, 3], "price": [1, 2, 3, 3, 5, 6]}).assign(
                shop=list("AABBCC"), week=[1, 2] * 3
            ),
        )
    ],
    generate=_shops,
    sizes=_SIZES,
    starter=_each_row_alone,
    hints=[
        "How many rows does each of these groups hold?",
        "A cluster must hold all the rows that are alike.",
    ],
    why="Rows may lean on each other only inside a cluster, so it must take in the whole shop.",
    mistakes=[
        (_each_row_alone, "Each row is still a cluster of its own, so all count as independent."),
        (
            lambda table: _clustered_by(table, "week"),
            "This clusters by week. The rows that are alike are those of one shop.",
        ),
        (
            lambda table: smf.ols("sales ~ price", table).fit().bse["price"],
            "That is the usual standard error, which takes every row as independent.",
        ),
        (
            lambda table: _clustered_by(table, "shop", correct=False),
            "The clusters are right. Leave statsmodels' correction on.",
        ),
    ],
    others=[lambda table: _clustered_by(table, "shop")],
)
def price_error(table: pd.DataFrame) -> float:
    groups = table.groupby("shop").ngroup()
    fit = smf.ols("sales ~ price", table).fit(cov_type="cluster", cov_kwds={"groups": groups})
    return fit.bse["price"]


@cache
def _districts() -> tuple[Array, Array, Array]:
    """Return the lab's log incomes, log values and squares."""
    rows = load_housing()
    squares = rows.groupby([rows["latitude"] // 0.5, rows["longitude"] // 0.5]).ngroup()
    incomes, values = np.log(rows[["median_income", "median_house_value"]].to_numpy()).T
    return incomes, values, squares.to_numpy()


def _grouped(rng: Generator, n: int) -> tuple[Array, Array, Array] | None:
    """Return x, y and uneven groups, whose numbers have gaps. Two groups at least have a slope."""
    groups = draw.groups(rng, n, n // 2)
    if np.sum(np.bincount(groups) > 1) < 2:
        return None
    x = draw.distinct(rng, n)
    return x, (x + 3 * groups + draw.numbers(rng, n)).round(1), 2 * groups + 1


_TINY = (np.array([1.0, 3, 5, 6, 7]), np.array([12.0, 8, 22, 20, 21]), np.array([0, 0, 1, 1, 1]))


def _by_masks(values: Array, groups: Array) -> Array:
    result = values.astype(float)
    for group in set(groups):
        result[groups == group] -= values[groups == group].mean()
    return result


@exercise(
    "26-lab-demean",
    cases=[(np.array([1.0, 10, 3, 20, 60]), np.array([0, 1, 0, 1, 1]))],
    generate=lambda rng, n: (draw.numbers(rng, n), 2 * draw.groups(rng, n) + 1),
    real=lambda: _districts()[1:],
    hints=[
        '`transform("mean")` gives each row the mean of its own group.',
        "Take those means off `values`, and return an array.",
    ],
    why="Whatever is the same throughout a group has now gone.",
    mistakes=[
        (
            lambda values, groups: values - values.mean(),
            "This takes off the overall mean. Each group has its own.",
        ),
        (
            lambda values, groups: values - demean(values, groups),
            "These are the groups' means. Take them off the values.",
        ),
        (
            lambda values, groups: demean(values, groups)[np.argsort(groups, kind="stable")],
            "The values are right, but sorted by group. Keep each in its own row.",
        ),
    ],
    others=[_by_masks],
    still_right=["return values - means"],
)
def demean(values: Array, groups: Array) -> Array:
    means = pd.Series(values).groupby(groups).transform("mean")
    return values - means.to_numpy()


def _with_dummies(x: Array, y: Array, groups: Array) -> Any:
    return sm.OLS(y, np.column_stack([x, groups[:, None] == np.unique(groups)]))


@exercise(
    "26-lab-within",
    cases=[_TINY],
    generate=_grouped,
    sizes=_SIZES,
    real=_districts,
    hints=[
        "Use step 1 on `x`, and again on `y`.",
        "With `across` and `up` for the results, the weight is `across @ up / (across @ across)`.",
    ],
    why="This is the weight that a dummy for each group would give, however many groups there are.",
    mistakes=[
        (
            lambda x, y, groups: np.polyfit(x, y, 1)[0],
            "That is the slope of one line through all the rows. Demean within the groups.",
        ),
        (
            lambda x, y, groups: demean(x, groups) @ y / (x @ x),
            "The top is right, but this divides by `x @ x` from before the demeaning.",
        ),
        (
            lambda x, y, groups: within_slope(y, x, groups),
            "That is the slope for predicting `x` from `y`.",
        ),
    ],
    others=[lambda *given: _with_dummies(*given).fit().params[0]],
    still_right=["across, up = (demean(x, groups), y)", "return up @ across / (across @ across)"],
)
def within_slope(x: Array, y: Array, groups: Array) -> float:
    across, up = demean(x, groups), demean(y, groups)
    return across @ up / (across @ across)


def _terms(x: Array, y: Array, groups: Array) -> Array:
    across = demean(x, groups)
    return across / (across @ across) * (demean(y, groups) - within_slope(x, y, groups) * across)


def _by_statsmodels(x: Array, y: Array, groups: Array) -> float:
    options = {"groups": groups, "use_correction": False}
    fit = _with_dummies(x, y, groups).fit(cov_type="cluster", cov_kwds=options)
    return np.sqrt(fit.cov_params()[0, 0])


@exercise(
    "26-lab-error",
    cases=[_TINY],
    generate=_grouped,
    sizes=_SIZES,
    real=_districts,
    hints=[
        "A residual is the demeaned `y`, minus step 2's weight times the demeaned `x`.",
        "Multiply each residual by its m, add those up within each group, and only then square.",
    ],
    why="Each group gives one total, so it counts as one piece of evidence.",
    mistakes=[
        (
            lambda *given: np.linalg.norm(_terms(*given)),
            "This squares each row's term, as for independent rows. Add up each group first.",
        ),
        (
            lambda *given: within_error(*given) ** 2,
            "That is the variance. The standard error is its root.",
        ),
        (
            lambda x, y, groups: within_error(x, y, groups) * np.sum(demean(x, groups) ** 2),
            "Each m must be divided by the sum of the squares of the demeaned `x`.",
        ),
    ],
    others=[_by_statsmodels],
    still_right=[
        "across, up = (demean(x, groups), y)",
        "residuals = within_slope(x, y, groups) * across - up",
    ],
)
def within_error(x: Array, y: Array, groups: Array) -> float:
    across, up = demean(x, groups), demean(y, groups)
    residuals = up - within_slope(x, y, groups) * across
    totals = pd.Series(across / (across @ across) * residuals).groupby(groups).sum()
    return np.sqrt(np.sum(totals**2))
