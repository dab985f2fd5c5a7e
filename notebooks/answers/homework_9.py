"""Homework 9 · Should the fleet go manual?"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
lazy import statsmodels.api as sm
lazy import statsmodels.formula.api as smf
lazy from scipy import special

from coursekit.checking.records import exercise
from coursekit.classroom.homework import Tables, Written
from helpers.method.datasets import load_cars
from helpers.method.inputs import Array

from . import samples
from .lesson_25 import dispersion, fit_poisson


def load() -> pd.DataFrame:
    """Return the recent cars that burn fuel, of the models that are sold with both gearboxes."""
    cars = load_cars().query("engine_fuel_type != 'electric' and year > 2000")
    cars = cars[cars["transmission_type"].isin(["manual", "automatic"])]
    cars = cars.rename(columns={"engine_hp": "hp", "city_mpg": "mpg"}).assign(
        name=cars["make"] + "_" + cars["model"],
        manual=(cars["transmission_type"] == "manual").astype(int),
    )
    cars = cars[["name", "manual", "hp", "year", "mpg"]].dropna().drop_duplicates()
    return cars[cars.groupby("name")["manual"].transform("nunique") == 2]


def draw(rng: np.random.RandomState, cars: pd.DataFrame) -> Tables:
    """Draw versions of 50 models, 40 other cars of which one is mistyped, and a repair book."""
    cars, names = cars.sample(frac=1, random_state=rng), rng.permutation(sorted(set(cars["name"])))
    versions = cars[cars["name"].isin(names[:50])].groupby(["name", "manual"]).head(3)
    trial = cars[cars["name"].isin(names[50:90])].drop_duplicates("name")
    trial.iloc[rng.randint(len(trial)), -1] *= 10
    return {"trial": trial, "cars": versions.sort_values("name"), "fleet": _repair_book(rng)}


def _repair_book(rng: np.random.RandomState, n: int = 300) -> pd.DataFrame:
    """Simulate manual cars that are older and go further, but need fewer repairs for each mile."""
    manual = rng.randint(2, size=n)
    age = rng.randint(1, 7, n) + manual
    distance = (rng.uniform(1, 6, n) * (1 + 0.6 * manual)).round(1)
    rate = np.exp(-0.5 + 0.12 * age - rng.uniform(0.1, 0.4) * manual) * rng.gamma(2, 0.5, n)
    repairs = rng.poisson(distance * rate)
    return pd.DataFrame({"manual": manual, "age": age, "distance": distance, "repairs": repairs})


def _design(table: pd.DataFrame, *columns: Any) -> Array:
    """Return the ones, `manual` and any other columns. Arrays keep a class's diagnoses quick."""
    return np.column_stack([np.ones(len(table)), table["manual"], *columns])


def _without_worst(trial: pd.DataFrame, by_leverage: bool = False) -> list[float]:
    A, y = _design(trial, trial["hp"]), trial["mpg"].to_numpy(float)
    M = np.linalg.pinv(A)
    h, e = np.diag(A @ M), y - A @ M @ y
    scores = h if by_leverage else e**2 * h / (3 * (e @ e / (len(y) - 3)) * (1 - h) ** 2)
    kept = np.arange(len(y)) != scores.argmax()
    return [scores.max(), M[1] @ y, np.linalg.lstsq(A[kept], y[kept])[0][1]]


@exercise(
    "h9-influence",
    points=3,
    lesson="21",
    **samples.inputs("h9-influence"),
    hints=[
        "`argmax` gives the position of the largest distance.",
        "`trial.drop(trial.index[position])` leaves out the row at a position.",
    ],
    why="One mistyped figure can rule a whole fit. Look at such a row before you trust a weight.",
    mistakes=[
        (
            partial(_without_worst, by_leverage=True),
            "This picks the row with the most leverage. Cook's distance also counts the residual.",
        ),
        (
            lambda trial: np.array(_without_worst(trial))[[0, 1, 1]],
            "Both weights come from all the rows. `drop` returns a new table: fit to that.",
        ),
        (
            lambda trial: np.array(_without_worst(trial))[[0, 2, 1]],
            "The two weights are right, but in the wrong order.",
        ),
    ],
    others=[_without_worst],
)
def one_row(trial: pd.DataFrame) -> tuple[float, float, float]:
    fit = smf.ols("mpg ~ manual + hp", trial).fit()
    distances = fit.get_influence().cooks_distance[0]
    rest = smf.ols("mpg ~ manual + hp", trial.drop(trial.index[distances.argmax()])).fit()
    return distances.max(), fit.params["manual"], rest.params["manual"]


def _weight(cars: pd.DataFrame, *columns: Any) -> float:
    return np.linalg.lstsq(_design(cars, *columns), np.log(cars["mpg"]))[0][1]


def _weights(cars: pd.DataFrame, power: Any = np.log) -> Array:
    return np.array([_weight(cars), _weight(cars, power(cars["hp"]), cars["year"])])


@exercise(
    "h9-percent",
    points=3,
    lesson="24",
    **samples.inputs("h9-percent"),
    tolerance=1e-6,
    hints=[
        "The second formula is `np.log(mpg) ~ manual + np.log(hp) + year`.",
        "A weight w is a change of `100 * np.expm1(w)` per cent.",
    ],
    why="The first figure includes whatever differs between the cars, such as their power.",
    mistakes=[
        (_weights, "These are the weights, on the log scale. Turn each into per cent."),
        (
            lambda cars: 100 * _weights(cars),
            "These are the weights times 100, which is only close. Undo the log first.",
        ),
        (lambda cars: np.expm1(_weights(cars)), "These are shares. Give them in per cent."),
        (
            lambda cars: 100 * np.expm1(_weights(cars, np.asarray)),
            "The second figure is adjusted for `hp` itself. Use its log.",
        ),
    ],
    others=[lambda cars: 100 * np.exp(_weights(cars)) - 100],
)
def manual_gain(cars: pd.DataFrame) -> tuple[float, float]:
    alone = smf.ols("np.log(mpg) ~ manual", cars).fit()
    adjusted = smf.ols("np.log(mpg) ~ manual + np.log(hp) + year", cars).fit()
    return 100 * np.expm1(alone.params["manual"]), 100 * np.expm1(adjusted.params["manual"])


def _ends(cars: pd.DataFrame, errors: str = "cluster", use_t: bool = True) -> Array:
    A, y = _design(cars, np.log(cars["hp"]), cars["year"]), np.log(cars["mpg"].to_numpy())
    M, groups = np.linalg.pinv(A), pd.factorize(cars["name"])[0]
    m, e, (n, k), G = M[1], y - A @ (M @ y), A.shape, groups.max() + 1
    correction = G / (G - 1) * (n - 1) / (n - k)
    variance, freedom = {
        "usual": (e @ e / (n - k) * (m @ m), n - k),
        "HC3": (np.sum((m * e / (1 - np.sum(A * M.T, axis=1))) ** 2), n - k),
        "cluster": (correction * np.sum(np.bincount(groups, m * e) ** 2), G - 1),
    }[errors]
    multiple = special.stdtrit(freedom, 0.975) if use_t else special.ndtri(0.975)
    return 100 * np.expm1(m @ y + np.array([-1, 1]) * multiple * np.sqrt(variance))


@exercise(
    "h9-interval",
    points=3,
    lesson="26",
    **samples.inputs("h9-interval"),
    tolerance=1e-6,
    hints=[
        'Number the models with `cars.groupby("name").ngroup()`.',
        'Fit with `cov_type="cluster"`, those numbers as the groups, and `use_t=True`.',
    ],
    why="There are 50 independent pieces of evidence here, however many rows they fill.",
    mistakes=[
        (
            partial(_ends, errors="usual"),
            "This is the usual interval, which takes every row as independent. Cluster by model.",
        ),
        (
            partial(_ends, errors="HC3"),
            "HC3 allows for unequal spread, but still takes the rows as independent.",
        ),
        (partial(_ends, use_t=False), "The clusters are right. Pass `use_t=True` as well."),
        (
            lambda cars: np.log1p(_ends(cars) / 100),
            "These ends are on the log scale. Turn each into per cent (lesson 24).",
        ),
        (
            lambda cars: 100 * np.log1p(_ends(cars) / 100),
            "These are the weight's ends times 100, which is only close. Undo the log (lesson 24).",
        ),
    ],
    others=[_ends],
)
def gain_interval(cars: pd.DataFrame) -> tuple[float, float]:
    model = smf.ols("np.log(mpg) ~ manual + np.log(hp) + year", cars)
    options = {"groups": cars.groupby("name").ngroup()}
    low, high = model.fit(cov_type="cluster", cov_kwds=options, use_t=True).conf_int().loc["manual"]
    return 100 * np.expm1(low), 100 * np.expm1(high)


def _within(cars: pd.DataFrame, *adjusted_for: str) -> float:
    logs = cars.assign(mpg=np.log(cars["mpg"]), hp=np.log(cars["hp"])).set_index("name")
    logs -= logs.groupby("name").transform("mean")
    return np.linalg.lstsq(logs[["manual", *adjusted_for]], logs["mpg"])[0][0]


@exercise(
    "h9-within",
    points=3,
    lesson="26",
    **samples.inputs("h9-within"),
    tolerance=1e-6,
    hints=["Give each model a fixed effect, and keep the other columns."],
    why="A dummy for each model adjusts for all that its versions share, measured or not.",
    mistakes=[
        (
            lambda cars: 100 * np.expm1(_weights(cars)[1]),
            "This is question 2's figure. Clustering changes the interval, and not the weight: "
            "comparing within models takes fixed effects.",
        ),
        (
            lambda cars: 100 * np.expm1(_within(cars)),
            "This compares within models, but leaves out power and year. They vary within a model.",
        ),
        (
            lambda cars: _within(cars, "hp", "year"),
            "This is the weight, on the log scale. Turn it into per cent (lesson 24).",
        ),
        (
            lambda cars: 100 * _within(cars, "hp", "year"),
            "This is the weight times 100, which is only close. Undo the log (lesson 24).",
        ),
    ],
    others=[lambda cars: 100 * np.expm1(_within(cars, "hp", "year"))],
)
def gain_within(cars: pd.DataFrame) -> float:
    within = smf.ols("np.log(mpg) ~ manual + np.log(hp) + year + C(name)", cars).fit()
    return 100 * np.expm1(within.params["manual"])


def _rates(
    fleet: pd.DataFrame, robust: bool = True, undo: Any = np.exp, use_t: bool = False
) -> list[float]:
    A, (y, exposure) = _design(fleet, fleet["age"]), fleet[["repairs", "distance"]].to_numpy().T
    w = fit_poisson(A, y, exposure)
    mu = exposure * np.exp(A @ w)
    m = np.linalg.solve(A.T * mu @ A, A.T)[1]
    multiple = special.stdtrit(len(y) - 3, 0.975) if use_t else special.ndtri(0.975)
    margin = multiple * np.sqrt(m**2 @ ((y - mu) ** 2 if robust else mu))
    return [*undo([w[1], w[1] - margin, w[1] + margin]), dispersion(y, mu, 3)]


@exercise(
    "h9-repairs",
    points=4,
    lesson="25",
    **samples.inputs("h9-repairs"),
    tolerance=1e-5,
    also=[partial(_rates, use_t=True)],  # Question 3 asks for Student's t, and this one is silent.
    hints=[
        "The distance is the exposure, and not a column of the formula.",
        "`np.exp` turns the weight and its ends into ratios. Divide `pearson_chi2` by `df_resid`.",
    ],
    why="The manual cars are older and go further, so their raw counts say little of the gearbox.",
    mistakes=[
        (
            lambda fleet: _rates(fleet.assign(distance=1)),
            "This compares repairs for each car. The manual cars go further: pass the exposure.",
        ),
        (
            partial(_rates, robust=False),
            "This is the usual interval, which is too short when counts are overdispersed.",
        ),
        (
            partial(_rates, undo=np.asarray),
            "The first three numbers are on the log scale. A rate ratio is e to the weight.",
        ),
        (
            partial(_rates, undo=lambda logs: [np.exp(logs[0]), *logs[1:]]),
            "The ratio is right, but its two ends are still on the log scale. Undo their logs too.",
        ),
    ],
    others=[_rates],
)
def repair_ratio(fleet: pd.DataFrame) -> tuple[float, float, float, float]:
    family = sm.families.Poisson()
    model = smf.glm("repairs ~ manual + age", fleet, family=family, exposure=fleet["distance"])
    fit = model.fit(cov_type="HC0")
    low, high = np.exp(fit.conf_int().loc["manual"])
    return np.exp(fit.params["manual"]), low, high, fit.pearson_chi2 / fit.df_resid


# The solutions' results without statsmodels' formulas, which are too slow for grading a class.
QUICK = {
    "h9-influence": _without_worst,
    "h9-percent": lambda cars: 100 * np.expm1(_weights(cars)),
    "h9-interval": _ends,
    "h9-within": lambda cars: 100 * np.expm1(_within(cars, "hp", "year")),
    "h9-repairs": _rates,
}

WRITTEN = [
    Written(
        "h9-adjust",
        2,
        [
            "1 point: adjust for the couriers. Who orders a car affects both its gearbox and "
            "its repairs, so it is a confounder.",
            "1 point: do not adjust for the clutch. Its wear comes after the gearbox and leads to "
            "repairs, so it is a mediator, and holding it fixed would hide part of the effect.",
        ],
    ),
    Written(
        "h9-report",
        2,
        [
            "1 point: gives their own adjusted figure in per cent with its interval, says that it "
            "compares cars of the same power and year, and uses no jargon. An interval that holds "
            "zero is called no clear difference, and not no difference.",
            "1 point: says what the data are, and names a limit, such as columns that were not "
            "measured, or listed figures that may differ from the fleet's own driving.",
        ],
    ),
]
