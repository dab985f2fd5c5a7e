"""The exercises and the lab of lesson 24."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
lazy import statsmodels.api as sm
lazy import statsmodels.formula.api as smf
lazy from scipy import stats

from coursekit.checking.records import exercise
from helpers.method.datasets import load_cars

from . import draw

_SIZES = (9, 12, 16, 25, 40)


@exercise(
    "24-recall",
    hints=[
        "Think of the picture with one interval from each of many samples.",
        "The true weight stays put. What changes from sample to sample?",
    ],
    why="The 95% belongs to the method. Any one interval either holds the truth or does not.",
    mistakes=[
        (lambda: "a", "The interval is for one weight, shared by all rows. Rows may differ more."),
        (lambda: "c", "That describes R². The 95% is a level that we chose before fitting."),
        (lambda: "d", "A range for new targets is a prediction interval. This is for a weight."),
    ],
    others=["B"],
)
def recall() -> str:
    return "b"


@exercise(
    "24-adjust",
    hints=[
        "Draw an arrow for each 'affects'. Which column has an arrow into the advertising?",
        "Adjust for what was settled before the advertising, and affects the sales too.",
    ],
    why="Large shops advertise more and would sell more anyway, so size is a confounder.",
    mistakes=[
        (lambda: "a", "Visitors are a mediator. Holding them fixed hides what advertising does."),
        (lambda: "b", "The bonus is a collider. Holding it fixed makes a false link."),
        (lambda: "c", "Mediators and colliders lower the error too, so a score cannot choose."),
    ],
    others=["D"],
)
def adjust() -> str:
    return "d"


@exercise(
    "24-percent",
    tolerance=0.012,
    hints=[
        "The weight multiplies the rent by `np.exp(-0.36)`.",
        "That factor is about 0.70. How far is it below 1?",
    ],
    why="The rent is multiplied by 0.70. The ground floor, in turn, is 43% dearer than a basement.",
    mistakes=[
        (lambda: 36, "That reads the weight straight off, which works only for small weights."),
        (lambda: 43, "That is how much dearer the ground floor is. Down is not the mirror of up."),
        (lambda: 70, "A basement costs 70% as much. By how much is that cheaper?"),
        (lambda: -30, "That is the change. Give how much cheaper it is, as a positive number."),
        (lambda: 0.3, "That is the right share. Give it in per cent."),
    ],
    others=[-100 * np.expm1(-0.36)],
)
def percent() -> float:
    return 30


def _ends(table: pd.DataFrame, income: float, kind: str, alpha: float = 0.05) -> np.ndarray:
    fit = sm.OLS(np.log(table["value"]), np.vander(np.log(table["income"]), 2)).fit()
    return fit.get_prediction([np.log(income), 1]).conf_int(obs=kind == "obs", alpha=alpha)[0]


def _typical_range(table: pd.DataFrame, income: float) -> tuple[float, float]:
    fit = smf.ols("np.log(value) ~ np.log(income)", table).fit()
    ends = fit.get_prediction(pd.DataFrame({"income": [income]})).summary_frame().iloc[0]
    return np.exp(ends["mean_ci_lower"]), np.exp(ends["mean_ci_upper"])


def _districts(rng: Generator, n: int) -> tuple[pd.DataFrame, float]:
    income = draw.distinct(rng, n, 1, 9)
    value = (60_000 * income**0.7 * rng.lognormal(0, 0.3, n)).round(-2)
    return draw.table(rng, value=value, income=income), draw.number(rng, 1, 9, 1)


@exercise(
    "24-range",
    cases=[(pd.DataFrame({"value": [9e4, 15e4, 13e4, 24e4], "income": [2, 3, 4, 6]}), 4)],
    generate=_districts,
    sizes=_SIZES,
    starter=_typical_range,
    hints=[
        "Would this range shrink to nothing with a million rows? Should it?",
        "`summary_frame` has two pairs of ends. One pair allows for a district's own noise.",
    ],
    why="One district has its own noise, which no number of rows can remove.",
    mistakes=[
        (_typical_range, "This is still the interval for the typical value of such districts."),
        (
            lambda table, income: _ends(table, income, "obs"),
            "That is the right range for the log of the value. Turn it into dollars.",
        ),
        (
            lambda table, income: np.exp(_ends(table, income, "obs", 0.1)),
            "That is a 90% range. `alpha` is the share that is left out.",
        ),
    ],
    others=[lambda table, income: np.exp(_ends(table, income, "obs"))],
    still_right=["ends = fit.get_prediction({'income': [income]}).summary_frame().iloc[0]"],
)
def value_range(table: pd.DataFrame, income: float) -> tuple[float, float]:
    fit = smf.ols("np.log(value) ~ np.log(income)", table).fit()
    ends = fit.get_prediction(pd.DataFrame({"income": [income]})).summary_frame().iloc[0]
    return np.exp(ends["obs_ci_lower"]), np.exp(ends["obs_ci_upper"])


@cache
def _models() -> pd.DataFrame:
    """Return the lab's table."""
    models = load_cars().sample(frac=1, random_state=0).drop_duplicates(["make", "model"])
    models = models.rename(columns={"engine_hp": "hp", "engine_cylinders": "cylinders"})
    drive = models["driven_wheels"].str.removesuffix("_wheel_drive")
    models["drive"] = pd.Categorical(drive, ["front", "all", "four", "rear"])
    return models[["msrp", "drive", "hp", "cylinders", "year"]]


def _cars(rng: Generator, n: int) -> pd.DataFrame:
    drive = rng.permutation(np.resize(["all", "front", "rear"], n))
    power = draw.distinct(rng, n, 1, 5)
    price = np.exp(2 + 0.4 * power + 0.3 * (drive == "rear") + rng.normal(0, 0.2, n)).round(1)
    return draw.table(rng, price=price, drive=drive, power=power)


_SIX = pd.DataFrame(
    {"price": [10.0, 12, 11, 20, 26, 21], "drive": ["front"] * 3 + ["rear"] * 3}
).assign(power=[1, 2, 3, 2, 5, 3])


def _logs(table: pd.DataFrame, formula: str, term: str, **options: Any) -> np.ndarray:
    fit = smf.ols(formula, table).fit(**({"cov_type": "HC3", "use_t": True} | options))
    return np.array([fit.params[term], *fit.conf_int().loc[term]])


def _other_percent_effect(table: pd.DataFrame, formula: str, term: str) -> list[float]:
    fit = smf.ols(formula, table).fit()
    margin = stats.t.ppf(0.975, fit.df_resid) * fit.HC3_se[term]
    return [100 * np.exp(fit.params[term] + side * margin) - 100 for side in (0, -1, 1)]


@exercise(
    "24-lab-percent",
    cases=[(_SIX, "np.log(price) ~ drive", "drive[T.rear]")],
    generate=lambda rng, n: (
        _cars(rng, n),
        "np.log(price) ~ drive + power",
        str(rng.choice(["drive[T.front]", "drive[T.rear]", "power"])),
    ),
    sizes=_SIZES,
    real=lambda: (_models().dropna(), "np.log(msrp) ~ drive + np.log(hp)", "drive[T.all]"),
    hints=[
        "`fit.params[term]` is the weight, and `fit.conf_int().loc[term]` holds its two ends.",
        "Turn each of the three into a percentage by `100 * np.expm1(...)`.",
    ],
    why="Convert the ends, and not the standard error. The result is rightly lopsided.",
    mistakes=[
        (_logs, "These are still on the log scale. Turn each into a change in per cent."),
        (
            lambda *given: 100 * _logs(*given),
            "These are the logs times 100, which is close only for small weights.",
        ),
        (lambda *given: np.expm1(_logs(*given)), "These are shares. Give them in per cent."),
        (
            lambda *given: 100 * np.exp(_logs(*given)),
            "Each is 100 too high. No change should come out as 0.",
        ),
        (
            lambda *given: 100 * np.expm1(_logs(*given, cov_type="nonrobust")),
            'The estimate is right, but the interval is the usual one. Pass `cov_type="HC3"`.',
        ),
        (
            lambda *given: 100 * np.expm1(_logs(*given, use_t=False)),
            "The interval is a little short, as it is without Student's t. Pass `use_t=True`.",
        ),
    ],
    others=[_other_percent_effect],
)
def percent_effect(table: pd.DataFrame, formula: str, term: str) -> tuple[float, float, float]:
    fit = smf.ols(formula, table).fit(cov_type="HC3", use_t=True)
    low, high = fit.conf_int().loc[term]
    return 100 * np.expm1(fit.params[term]), 100 * np.expm1(low), 100 * np.expm1(high)


def _nested_case(rng: Generator, n: int) -> tuple[pd.DataFrame, str, str]:
    table = _cars(rng, n + 3)
    table.iloc[: draw.whole(rng, 1, 2), 2] = np.nan
    small = str(rng.choice(["price ~ 1", "price ~ drive", "price ~ power"]))
    return table, small, "price ~ drive + power"


def _test(table: pd.DataFrame, small: str, big: str) -> pd.Series:
    return sm.stats.anova_lm(smf.ols(small, table).fit(), smf.ols(big, table).fit()).iloc[1]


@exercise(
    "24-lab-nested",
    cases=[(_SIX[["price", "drive"]], "price ~ 1", "price ~ drive")],
    generate=_nested_case,
    sizes=_SIZES,
    real=lambda: (_models(), "np.log(msrp) ~ year", "np.log(msrp) ~ year + drive + hp + cylinders"),
    hints=[
        "Begin with `table.dropna()`, and fit both formulas to that.",
        "A fit has its `ssr` and `df_resid`. Or take `F` from the last row of `anova_lm`.",
    ],
    why="With the same rows in both fits, the whole drop in the loss is due to the added weights.",
    mistakes=[
        (
            lambda *given: _test(*given)["F"],
            "Here the small model was fitted to rows that the big one had to drop. Drop the "
            "incomplete rows before either fit.",
        ),
        (
            lambda table, *formulas: _test(table.dropna(), *formulas)["Pr(>F)"],
            "That is the test's p-value. Return F itself.",
        ),
        (
            lambda table, *formulas: _test(table.dropna(), *formulas)[["F", "df_diff"]].prod(),
            "This is the whole drop in the loss, over s². Divide by the number of added weights.",
        ),
        (
            lambda table, small, big: smf.ols(big, table).fit().fvalue,
            "That F compares the big model with an intercept alone. Compare it with `small`.",
        ),
    ],
    others=[lambda table, *formulas: _test(table.dropna(), *formulas)["F"]],
)
def nested_f(table: pd.DataFrame, small: str, big: str) -> float:
    complete = table.dropna()
    without, full = smf.ols(small, complete).fit(), smf.ols(big, complete).fit()
    added = without.df_resid - full.df_resid
    return (without.ssr - full.ssr) / added / (full.ssr / full.df_resid)


def _features(rng: Generator, n: int) -> tuple[pd.DataFrame, str]:
    shared = draw.numbers(rng, n, 0, 9)
    names = ["power", "mass", "length", "width"][: draw.whole(rng, 2, 4)]
    columns = {name: (shared + draw.numbers(rng, n, 0, 6)).round(1) for name in names}
    return draw.table(rng, **columns), str(rng.choice(names))


def _without_ones(table: pd.DataFrame, column: str) -> float:
    return 1 / (1 - sm.OLS(table[column], table.drop(columns=column)).fit().rsquared)


@exercise(
    "24-lab-vif",
    cases=[(pd.DataFrame({"power": [1, 2, 3, 4], "mass": [1, 3, 2, 4]}), "power")],
    generate=_features,
    sizes=_SIZES,
    real=lambda: (_models().dropna()[["hp", "cylinders", "year"]], "cylinders"),
    hints=[
        "`table.columns.drop(column)` lists the others.",
        'The formula is `column + " ~ " + " + ".join(others)`. The VIF is 1 / (1 − R²).',
    ],
    why="The target plays no part. A VIF is a fact about the features alone.",
    mistakes=[
        (lambda *given: 1 - 1 / vif(*given), "That is R². The VIF is 1 / (1 − R²)."),
        (
            lambda *given: np.sqrt(vif(*given)),
            "That is the factor on the standard error. The VIF is its square.",
        ),
        (_without_ones, "This comes from a fit with no intercept. Add one, or use a formula."),
        (
            lambda *given: 1 / (1 - (1 - 1 / vif(*given)) ** 2),
            "R² has been squared again. `rsquared` is already the square.",
        ),
    ],
    others=[lambda table, column: np.diag(np.linalg.inv(table.corr()))[list(table).index(column)]],
)
def vif(table: pd.DataFrame, column: str) -> float:
    others = " + ".join(table.columns.drop(column))
    return 1 / (1 - smf.ols(f"{column} ~ {others}", table).fit().rsquared)
