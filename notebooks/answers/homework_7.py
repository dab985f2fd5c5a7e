"""Project · What will these orders cost?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from coursekit.checking.records import exercise
from coursekit.classroom.alone import SAMPLE_SEED
from coursekit.classroom.homework import Score, Tables, Written
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear

from . import forecasts, samples

PAST, FUTURE, UNKNOWN_DISTANCE, DEPOSIT = 1000, 400, 999, 100


def draw(rng: np.random.RandomState) -> Tables:
    """Simulate a caterer's orders: two years with bills, and then half a year without."""
    n = PAST + FUTURE
    day = np.concatenate(
        [np.sort(rng.randint(730, size=PAST)), 730 + np.sort(rng.randint(180, size=FUTURE))]
    )
    customer = rng.randint(150, size=n)
    customer[PAST:] += 150 * (rng.rand(FUTURE) < 0.5)  # About half of the customers are new.
    guests = np.round(rng.lognormal(3.8, 0.55, n)).astype(int) + 4
    menu = rng.choice(3, n, p=[0.45, 0.35, 0.2])
    distance = np.round(rng.uniform(1, 60, n), 1)
    log_bill = rng.uniform(3, 3.8) + rng.uniform(0.75, 0.9) * np.log(guests)
    log_bill += rng.uniform(0.2, 0.35) * menu + rng.uniform(0.008, 0.011) * distance
    log_bill += rng.uniform(0.16, 0.22) * day / 365
    log_bill += rng.normal(0, 0.17, 300)[customer] + rng.normal(0, 0.07, n)
    hours = np.exp(log_bill + rng.normal(0, 0.05, n)) / 60
    cancelled = (np.arange(n) < PAST) & (rng.rand(n) < 0.08)
    orders = pd.DataFrame(
        {
            "date": (pd.Timestamp("2023-01-01") + pd.to_timedelta(day, "D")).strftime("%Y-%m-%d"),
            "customer": [f"C{number:03}" for number in rng.permutation(300)[customer]],
            "guests": guests,
            "menu": np.array(["buffet", "dinner", "banquet"])[menu],
            "distance_km": np.where(rng.rand(n) < 0.08, UNKNOWN_DISTANCE, distance),
            "staff_hours": np.where((np.arange(n) < PAST) & ~cancelled, hours.round(1), 0),
            "bill": np.where(cancelled, DEPOSIT, np.exp(log_bill).round(2)),
        }
    )
    upcoming = orders[PAST:]
    return {
        "history": orders[:PAST],
        "upcoming": upcoming.drop(columns="bill"),
        "bills": upcoming[["bill"]],
    }


FAR_TOO_LOW = (
    "The forecasts are under half of the bills, as a rule. Check that they are in dollars, and "
    "that no column which the model relies on is filled in only after the event (lesson 12)."
)
TOO_LOW = (
    "The forecasts are too low on the whole. Look at whether the smallest bills are bills at all "
    "(lesson 02), and at whether the model carries on the two years' change in prices."
)
BY_DEPOSIT = (
    "The forecasts are too low for customers who once paid exactly 100 dollars. Look at those "
    "rows: did the event take place (lesson 02)?"
)
BY_DISTANCE = (
    "The misses change with the distance, so its effect was not learned. Look at that column's "
    "largest values: are they distances (lesson 02)?"
)
BY_CUSTOMER = (
    "A returning customer's orders are all missed in the same direction, by and large. Their "
    "earlier bills say how dear their tastes are (lesson 13)."
)
FEW_COVERED = (
    "Well under 90% of the bills are in their range. Take the margin from rows that are held out "
    "as the upcoming ones are: later in time (lesson 13)."
)
NEW_LET_DOWN = (
    "The ranges hold for returning customers far more often than for new ones, whose bills are "
    "harder to predict. Hold out whole customers to measure their margin (lesson 12)."
)
TOO_WIDE = (
    "The ranges are more than half as wide again as they need be. A better forecast allows a "
    "narrower range (lesson 13)."
)


def _returning(tables: Tables) -> Array:
    upcoming, past = (np.array(tables[name]["customer"], str) for name in ("upcoming", "history"))
    return np.isin(upcoming, past)


class _Careful:
    """The results of the two solutions below, in NumPy, which grades a class twice as fast."""

    def __init__(self, tables: Tables) -> None:
        history, upcoming = tables["history"], tables["upcoming"]
        held = history["bill"].to_numpy() != DEPOSIT

        def column(name: str, kind: Any = float) -> Array:
            return np.concatenate([np.array(history[name], kind)[held], upcoming[name].tolist()])

        distance, menu = column("distance_km"), column("menu", str)
        known = distance != UNKNOWN_DISTANCE
        days = column("date", str).astype("datetime64[D]") - np.datetime64("2023-01-01")
        main = [np.log(column("guests")), distance * known, ~known, days.astype(float) / 365]
        main += [menu == "dinner", menu == "banquet"]
        self.past = history["bill"].to_numpy()[held]
        self.customers = np.unique(column("customer", str), return_inverse=True)[1]
        flags = self.customers[:, None] == np.unique(self.customers[: len(self.past)])
        self.X, self.y = np.hstack([100 * np.column_stack(main), flags]), np.log1p(self.past)
        self.logs = self._fitted(slice(len(self.y)))[len(self.y) :]

    def _fitted(self, rows: Any) -> Array:
        return fit_linear(self.X[rows], self.y[rows], alpha=0.3).predict(self.X)

    def ranges(self) -> Array:
        early, late, upcoming = np.split(self.customers, [660, len(self.y)])
        kept = pd.unique(early)[::2]
        logs = self._fitted(np.flatnonzero(np.isin(early, kept)))
        misses, known = np.abs(self.y - logs[: len(self.y)])[660:], np.isin(late, kept)
        margins = np.quantile(misses[known], 0.9), np.quantile(misses[~known], 0.9)
        margin = np.where(np.isin(upcoming, [*early, *late]), *margins)
        return np.expm1(np.column_stack([self.logs - margin, self.logs + margin]))


def score_forecast(result: Any, tables: Tables) -> Score:
    history, upcoming, bills = tables["history"], tables["upcoming"], tables["bills"]["bill"]
    careful = _Careful(tables)
    score = forecasts.score_predictions(result, bills, careful.past, np.expm1(careful.logs))
    if score.share == 1 or (logs := forecasts.as_logs(result, (len(bills),))) is None:
        return score
    misses = np.log1p(bills) - logs
    known, back = upcoming["distance_km"] != UNKNOWN_DISTANCE, _returning(tables)
    within = misses[back] - misses[back].groupby(upcoming["customer"][back]).transform("mean")
    pooled = (within**2).sum() / (back.sum() - upcoming["customer"][back].nunique())
    cancelled = upcoming["customer"].isin(history["customer"][history["bill"] == DEPOSIT])
    by_deposit = misses[cancelled].mean() - misses[back & ~cancelled].mean() > 0.15
    signs = {
        BY_DEPOSIT: by_deposit,
        TOO_LOW: misses[~cancelled].mean() > 0.08,
        BY_DISTANCE: abs(misses[known].corr(upcoming["distance_km"][known])) > 0.3,
        BY_CUSTOMER: pooled < 0.6 * misses[back].var() and not by_deposit,
    }
    if misses.median() > np.log(2):
        signs = {FAR_TOO_LOW: True}
    return Score(score.share, score.summary, [sign for sign, seen in signs.items() if seen])


def score_ranges(result: Any, tables: Tables) -> Score:
    solution, bills = _Careful(tables), tables["bills"]["bill"]
    careful = solution.ranges()
    if isinstance(result, pd.DataFrame) and {"low", "high"} <= set(result.columns):
        result = result[["low", "high"]]
    score = forecasts.score_ranges(result, bills, solution.past, careful)
    if (logs := forecasts.as_logs(result, careful.shape)) is None:
        return score
    inside, back = forecasts.covered(logs, np.log1p(bills.to_numpy())), _returning(tables)
    summary = (
        f"{score.summary} Your coverage is {inside[back].mean():.0%} for returning customers and "
        f"{inside[~back].mean():.0%} for new ones."
    )
    signs = {
        FEW_COVERED: inside.mean() < 0.8,
        NEW_LET_DOWN: inside[~back].mean() < min(0.82, inside[back].mean() - 0.15),
        TOO_WIDE: np.diff(logs).mean() > 1.5 * np.diff(np.log1p(careful)).mean(),
    }
    return Score(score.share, summary, [s for s, seen in signs.items() if seen and score.share < 1])


SCORED = {"h7-forecast": score_forecast, "h7-ranges": score_ranges}


def _assess(scorer: Callable[[Any, Tables], Score], answer: Callable) -> tuple[bool, str]:
    tables = samples.drawn(7, SAMPLE_SEED)
    score = scorer(answer(tables["history"], tables["upcoming"]), tables)
    earned = f"That earns {np.floor(100 * score.share):.0f}% of the points."
    return score.share == 1, " ".join([score.summary, earned, *score.diagnoses])


def _log_bills(history: pd.DataFrame, upcoming: pd.DataFrame) -> Any:
    """Fit the plain columns, and then add each customer's mean residual."""

    def features(orders: Any) -> Any:
        distance = orders.distance_km.replace(999, 30)
        days = [day.toordinal() - 738_000 for day in pd.to_datetime(orders.date)]
        menus = [orders.menu == "dinner", orders.menu == "buffet"]
        return np.column_stack([np.log(orders.guests), distance, days, *menus])

    history = history[history.staff_hours > 0]
    y = np.log(history.bill)
    model = fit_linear(features(history), y)
    tastes = (y - model.predict(features(history))).groupby(history.customer).mean()
    return model.predict(features(upcoming)) + upcoming.customer.map(tastes).fillna(0)


@exercise(
    "h7-forecast",
    points=12,
    lesson="16",
    assess=partial(_assess, score_forecast),
    hints=[
        "Put `history.describe()` beside `upcoming.describe()`. Which columns differ, and why?",
        "Plot the log of the bill against each column, and the residuals against the date.",
        "Drop `staff_hours` and the bills of 100 dollars, and treat a distance of 999 as a gap. "
        "Give the model the date as a number, the log of the guests, and a lightly penalised "
        "column for each customer.",
    ],
    why="The table held a leak (`staff_hours`), a stand-in for missing (999 km), cancelled "
    "orders that paid only a deposit, rising prices and customers who come back.",
    mistakes=[(lambda *tables: 0.8 * forecast(*tables), TOO_LOW)],
    others=[lambda history, upcoming: np.exp(_log_bills(history, upcoming))],
)
def forecast(history: pd.DataFrame, upcoming: pd.DataFrame) -> Array:
    history = history[history["bill"] != 100]
    orders = pd.concat([history, upcoming])
    unknown = orders["distance_km"] == 999
    years = (pd.to_datetime(orders["date"]) - pd.Timestamp("2023-01-01")).dt.days / 365
    menus = [orders["menu"] == menu for menu in ["dinner", "banquet"]]
    main = [np.log(orders["guests"]), orders["distance_km"].mask(unknown, 0), unknown, years]
    customers = pd.get_dummies(orders["customer"]).to_numpy()
    # Scaling a column up frees it from the penalty, which is meant for the customers.
    X = np.hstack([100 * np.column_stack([*main, *menus]), customers])
    model = fit_linear(X[: len(history)], np.log1p(history["bill"]), alpha=0.3)
    return np.expm1(model.predict(X[len(history) :]))


def _other_bill_ranges(history: pd.DataFrame, upcoming: pd.DataFrame) -> Any:
    half = np.where(upcoming.customer.isin(history.customer), 0.15, 0.31)
    logs = _log_bills(history, upcoming)
    return pd.DataFrame({"high": np.exp(logs + half), "low": np.exp(logs - half)})


@exercise(
    "h7-ranges",
    points=8,
    lesson="13",
    assess=partial(_assess, score_ranges),
    hints=[
        "Rehearse: forecast the last orders of `history` from earlier ones, and see the misses.",
        "Hide half of the customers from that rehearsal, and find one margin for the orders of "
        "known customers and another for the rest.",
    ],
    why="A margin holds only for rows like those that it was measured on, so the rehearsal has to "
    "look ahead in time and to meet new customers.",
    mistakes=[(lambda *tables: bill_ranges(*tables) * [0.5, 2], TOO_WIDE)],
    others=[_other_bill_ranges],
)
def bill_ranges(history: pd.DataFrame, upcoming: pd.DataFrame) -> pd.DataFrame:
    history = history[history["bill"] != 100]
    early, late = history.iloc[:660], history.iloc[660:]
    early = early[early["customer"].isin(early["customer"].unique()[::2])]
    misses = np.abs(np.log1p(late["bill"]) - np.log1p(forecast(early, late)))
    known = late["customer"].isin(early["customer"])
    margin = np.where(
        upcoming["customer"].isin(history["customer"]),
        misses[known].quantile(0.9),
        misses[~known].quantile(0.9),
    )
    logs = np.log1p(forecast(history, upcoming))
    return pd.DataFrame({"low": np.expm1(logs - margin), "high": np.expm1(logs + margin)})


WRITTEN = [
    Written(
        "h7-findings",
        6,
        [
            "1 point: `staff_hours` is filled in after the event and is 0 for every upcoming "
            "order, so it is a leak and was left out.",
            "1 point: bills of exactly 100 dollars are cancelled orders, and were left out.",
            "1 point: a distance of 999 stands for unknown, and was treated as a gap.",
            "1 point: prices rise over time, and the model carries that on.",
            "1 point: customers come back and differ, which the model uses.",
            "1 point: each finding rests on a figure or a number from their own table.",
        ],
    ),
    Written(
        "h7-claim",
        4,
        [
            "2 points: the expected error comes from held-out rows that are later in time and "
            "include new customers, and the split is described.",
            "1 point: it is given in words that the owner can use, such as a typical miss in per "
            "cent, beside that of a simple rule.",
            "1 point: names a limit, such as new customers or a change in how fast prices rise.",
        ],
    ),
]
