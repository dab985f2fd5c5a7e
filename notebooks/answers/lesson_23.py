"""The exercises and the lab of lesson 23."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy from sklearn.compose import ColumnTransformer
lazy from sklearn.impute import SimpleImputer
lazy from sklearn.linear_model import Ridge
lazy from sklearn.model_selection import KFold, cross_val_predict
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import OneHotEncoder, SplineTransformer

from coursekit.checking.records import exercise
from helpers.method.metrics import rmse
from helpers.method.practice import removals, removals_files


@exercise(
    "23-recall",
    others=["A"],
    hints=[
        "What does cross-validation do to the whole pipeline at each turn?",
        "A median is learned from rows. Which rows should have a say in it?",
    ],
    why="The held-out rows then have no say in the fill, just as future rows will have none.",
    mistakes=[
        (lambda: "b", "Filling first would let each held-out fold help to choose its own fill."),
        (
            lambda: "c",
            "A pipeline keeps rows apart. It cannot tell that a column gives the answer away.",
        ),
    ],
)
def recall() -> str:
    return "a"


def _euros(text: pd.Series, *swaps: tuple[str, str]) -> pd.Series:
    text = text.str.removesuffix(" €")
    for old, new in swaps:
        text = text.str.replace(old, new)
    return pd.to_numeric(text, errors="coerce")


def _dots_kept(text: pd.Series) -> pd.Series:
    return pd.to_numeric(text.str.removesuffix(" €").str.replace(",", "."), errors="coerce")


def _amounts(rng: np.random.Generator, n: int) -> tuple:
    amounts = 10 ** rng.uniform(0, 7, n) * rng.choice([1, 1, 1, -1], n)
    texts = [f"{amount:,.{rng.choice([0, 2])}f} €" for amount in amounts]
    swapped = pd.Series(texts).str.translate(str.maketrans(",.", ".,"))
    return (swapped.mask(rng.random(n) < 0.15, "cancelled"),)


@exercise(
    "23-euros",
    cases=[(pd.Series(["1.250,50 €", "2.000 €", "80,25 €", "cancelled"]),)],
    generate=_amounts,
    others=[lambda text: _euros(text.str.translate({ord("."): None, ord(","): "."})).tolist()],
    starter=_dots_kept,
    hints=[
        "What does `1.250,50` look like after the replacement? And how is `2.000` read?",
        "Remove the dots first, and only then turn the comma into a dot.",
    ],
    why="A dot means thousands in one country and decimals in another, so you must say which.",
    mistakes=[
        (_dots_kept, "The dots that mark thousands are still taken for decimal points."),
        (
            lambda text: _euros(text, (",", ""), (".", "")),
            "Amounts with cents are a hundred times too large, so their decimal mark was removed "
            "too. Remove the dots before the comma becomes one.",
        ),
        (
            lambda text: _euros(text, (".", "")),
            "Amounts with cents are lost. Their comma must become a dot.",
        ),
    ],
)
def to_euros(text: pd.Series) -> pd.Series:
    digits = text.str.removesuffix(" €").str.replace(".", "").str.replace(",", ".")
    return pd.to_numeric(digits, errors="coerce")


def _levels(rng: np.random.Generator, n: int) -> tuple:
    levels = pd.Series(rng.choice(list("dbca"), n, p=[0.5, 0.3, 0.1, 0.1]), rng.permutation(n))
    return levels, pd.Series(rng.integers(1, 20, n) * 50.0, levels.index), rng.choice([0.5, 2, 10])


def _shrunk(values: pd.Series, prior: float, m: float) -> float:
    return prior + (values.mean() - prior) * len(values) / (len(values) + m)


def _codes(levels: pd.Series, y: pd.Series, m: float, prior: float) -> pd.Series:
    return (y.groupby(levels).sum() + m * prior) / (y.groupby(levels).count() + m)


@exercise(
    "23-codes",
    cases=[(pd.Series(["Ashby"] * 3 + ["Belby"]), pd.Series([500, 600, 700, 1000]), 1)],
    generate=_levels,
    others=[lambda levels, y, m: y.groupby(levels).agg(lambda v: _shrunk(v, y.mean(), m))],
    hints=[
        "The top of the fraction is `y.groupby(levels).sum() + m * y.mean()`.",
        "Divide that by the counts plus `m`. pandas matches the two by level.",
    ],
    why="A level with many rows keeps nearly its own mean, and one with few is pulled in.",
    mistakes=[
        (
            lambda levels, y, m: y.groupby(levels).mean(),
            "These are the levels' own means, with no shrinking.",
        ),
        (
            lambda levels, y, m: _codes(levels, y, m, 0),
            "These are shrunk towards zero. The imaginary rows lie at the overall mean.",
        ),
        (
            lambda levels, y, m: _codes(levels, y, m, y.groupby(levels).mean().mean()),
            "These are shrunk towards the mean of the levels' means. Use the mean of all the rows.",
        ),
        (
            lambda levels, y, m: levels.map(level_codes(levels, y, m)),
            "These are the right codes, but one for each row. Return one for each level.",
        ),
    ],
)
def level_codes(levels: pd.Series, y: pd.Series, m: float) -> pd.Series:
    by_level = y.groupby(levels)
    return (by_level.sum() + m * y.mean()) / (by_level.count() + m)


@exercise(
    "23-additive",
    others=[1300 + 1050.0 - 900],
    hints=[
        "What do three floors add at 10 m³?",
        "In an additive model, they add just as much at 40 m³.",
    ],
    why="Three floors add 150 at every volume. Anything else in that corner is an interaction.",
    mistakes=[
        (lambda: 2350, "That counts the 900 twice. Add only what the three floors change."),
        (lambda: 1900, "That makes the floors cost four times as much, which is an interaction."),
    ],
)
def additive() -> int:
    return 1450


def _read_as_text(path: Path) -> pd.DataFrame:
    jobs = pd.read_csv(path, header=2, dtype=str, na_filter=False)
    for name in jobs.columns.difference(["Job", "Date", "Town", "Packing"]):
        jobs[name] = jobs[name].str.replace(",", "").str.extract(r"([\d.]+)")[0].astype(float)
    return jobs.assign(Date=pd.to_datetime(jobs["Date"], format="%m/%d/%y"))


def _misread(column: str, change: Callable) -> Callable:
    return lambda path: read_jobs(path).assign(**{column: lambda jobs: change(jobs[column])})


@exercise(
    "23-lab-read",
    cases=lambda: [(path,) for path in removals_files("new", 8)],
    generate=lambda rng, n: (removals_files("new", n)[n % 2],),
    sizes=(21, 150, 801),
    real=lambda: (removals_files("new")[0],),
    others=[_read_as_text],
    still_right=["jobs['Date'] = pd.to_datetime(jobs['Date'])"],
    hints=[
        "Count the lines above the header. The separator, decimal mark and encoding are now "
        "pandas' defaults, but `Job` and `None` need the same options as in the lesson.",
        'The unit is now " m3", and the € comes first, with a comma for thousands. Further down '
        'the file is the date 01/13/22, so the format is "%m/%d/%y".',
    ],
    why="Every choice is now written down, so next week's file is read in just the same way.",
    mistakes=[
        (
            _misread("Job", lambda job: job.astype(int)),
            'The job numbers have lost their zeros. Read them as text, with `dtype={"Job": str}`.',
        ),
        (
            _misread("Packing", lambda packing: packing.mask(packing == "None")),
            "The packing `None` has become a gap. See `keep_default_na` in the lesson.",
        ),
        (
            _misread("Volume", lambda volume: 10 * volume + 3),
            "Each volume has gained a last digit, the 3 of `m3`. Remove the whole unit.",
        ),
        (
            _misread("Date", lambda date: date.dt.strftime("%m/%d/%y")),
            "The dates are still text. Convert them with `pd.to_datetime`.",
        ),
    ],
)
def read_jobs(path: Path) -> pd.DataFrame:
    jobs = pd.read_csv(path, skiprows=2, dtype={"Job": str}, keep_default_na=False)
    jobs["Date"] = pd.to_datetime(jobs["Date"], format="%m/%d/%y")
    jobs["Volume"] = pd.to_numeric(jobs["Volume"].str.removesuffix(" m3"), errors="coerce")
    if "Cost" in jobs:
        digits = jobs["Cost"].str.removeprefix("€").str.replace(",", "")
        jobs["Cost"] = pd.to_numeric(digits, errors="coerce")
    return jobs


def _noisy_line(rng: np.random.Generator, n: int) -> tuple:
    X = pd.DataFrame({"x": rng.integers(20, size=n + 10)}, index=rng.permutation(n + 10))
    return (
        Ridge(),
        X,
        (2 * X["x"] + rng.normal(0, 3, n + 10)).round(1),
        rng.choice([0.5, 0.77, 0.9]),
    )


def _real_jobs() -> tuple:
    jobs = removals().head(3000).dropna()
    return Ridge(), jobs[["Volume", "Distance", "Floor"]], jobs["Cost"], 0.9


def _margin(
    model: Any, X: Any, y: Any, coverage: float, shift: int = 0, size: Callable = np.abs
) -> float:
    errors = y - cross_val_predict(model, X, y, cv=KFold(5, shuffle=True, random_state=0))
    rank = int(np.ceil(coverage * (len(y) + 1)))
    return np.sort(size(errors))[min(rank - 1 + shift, len(y) - 1)]


def _own_rows(model: Any, X: Any, y: Any, coverage: float) -> float:
    errors = np.abs(y - Ridge(model.alpha).fit(X, y).predict(X))
    return np.sort(errors)[int(np.ceil(coverage * (len(y) + 1))) - 1]


@exercise(
    "23-lab-margin",
    cases=lambda: [_noisy_line(np.random.default_rng(0), 2)],
    generate=_noisy_line,
    sizes=(1, 5, 9, 14, 40),
    real=_real_jobs,
    others=[_margin],
    still_right=["errors = cross_val_predict(model, X, y, cv=folds) - y"],
    hints=[
        "`cross_val_predict(model, X, y, cv=folds)` gives a held-out prediction for every row.",
        "Sort the absolute errors. The error ranked `rank` is at position `rank - 1`.",
    ],
    why="Each error comes from a model that never saw that row, so it is like a new row's.",
    mistakes=[
        (partial(_margin, shift=1), "This error is one rank too high. Positions count from 0."),
        (
            partial(_margin, size=np.asarray),
            "The errors were ranked with their signs. Rank their sizes, with `np.abs`.",
        ),
        (
            _own_rows,
            "This margin comes from rows that the model was fitted to, whose errors flatter it.",
        ),
    ],
)
def held_out_margin(model: Any, X: pd.DataFrame, y: pd.Series, coverage: float) -> float:
    folds = KFold(5, shuffle=True, random_state=0)
    errors = y - cross_val_predict(model, X, y, cv=folds)
    rank = int(np.ceil(coverage * (len(errors) + 1)))
    return np.sort(np.abs(errors))[rank - 1]


RANGE = ["low", "prediction", "high"]
GOAL = 105


def _assess_quotes(answer: Callable) -> tuple[bool, str]:
    past_path, booked_path = removals_files("new")
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "quotes.csv")
        answer(past_path, booked_path, out)
        if not out.exists():
            return False, "No file was written to `out_path`."
        quotes = pd.read_csv(out, dtype={"Job": str})
    if not {"Job", *RANGE} <= set(quotes):
        return False, (
            "The file needs the columns `Job`, `low`, `prediction` and `high`, parted by commas. "
            f"Yours has {list(quotes)}."
        )
    booked = removals().tail(1000)
    if quotes["Job"].tolist() != booked["Job"].tolist():
        return False, (
            f"The file needs all {len(booked):,} booked jobs, in order, each with its number as it "
            f"was written, such as 03000. Yours has {len(quotes):,} rows."
        )
    ranges = quotes[RANGE].apply(pd.to_numeric, errors="coerce").to_numpy(float)
    if not np.isfinite(ranges).all():
        return False, "Some of the predictions or ends in the file are not numbers."
    y = booked["Cost"].dropna()
    low, middle, high = ranges[booked["Cost"].notna()].T
    score, inside = rmse(y, middle), y.between(low, high).mean()
    found = f"Your RMSE is {score:,.1f} euros, and {inside:.1%} of the costs lie in their range."
    if score >= GOAL:
        return False, f"{found} The RMSE must be under {GOAL}: try another idea, or a hint."
    if not 0.87 <= inside <= 0.93:
        return False, f"{found} That must be between 87% and 93%."
    return True, found


def _spoilt(change: Callable) -> Callable:
    def answer(past_path: Path, booked_path: Path, out_path: Path) -> pd.DataFrame:
        quotes = change(write_quotes(past_path, booked_path, out_path))
        quotes.to_csv(out_path, index=False)
        return quotes

    return answer


@exercise(
    "23-lab-quotes",
    assess=_assess_quotes,
    others=[_spoilt(lambda quotes: quotes.round(-1).iloc[:, ::-1].assign(note=""))],
    hints=[
        "Read both files with `read_jobs`, and drop the past jobs that have no cost. Add the same "
        "new columns to both tables, and leave `Hours` out.",
        "The lesson found curves in the distance and the day of the year, a weight for each town "
        "and kind of packing, and an interaction: add the column `Volume * Floor`.",
        "Find the margin with `held_out_margin`, fit on all the past jobs, and end with "
        "`quotes.to_csv(out_path, index=False)`.",
    ],
    why="One column that you can explain does the work of all the bumps.",
    mistakes=[
        (_spoilt(lambda quotes: quotes.drop(columns="Job")), "needs the columns"),
        (_spoilt(lambda quotes: quotes.astype({"Job": int})), "as it was written"),
        (_spoilt(lambda quotes: quotes.assign(prediction=1400)), "RMSE must be under"),
        (_spoilt(lambda quotes: quotes.assign(low=0, high=9999)), "between 87% and 93%"),
    ],
)
def write_quotes(past_path: Path, booked_path: Path, out_path: Path) -> pd.DataFrame:
    past, booked = read_jobs(past_path).dropna(subset="Cost"), read_jobs(booked_path)
    for jobs in [past, booked]:
        jobs["Day"] = jobs["Date"].dt.day_of_year
        jobs["Stairs"] = jobs["Volume"] * jobs["Floor"]
    curves = make_pipeline(SimpleImputer(strategy="median"), SplineTransformer(n_knots=6))
    dummies = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    numbers, labels = ["Volume", "Distance", "Floor", "Day", "Stairs"], ["Town", "Packing"]
    columns = ColumnTransformer([("curves", curves, numbers), ("dummies", dummies, labels)])
    model = make_pipeline(columns, Ridge(alpha=0.1))
    X, y = past[numbers + labels], past["Cost"]
    margin = held_out_margin(model, X, y, 0.9)
    middle = model.fit(X, y).predict(booked[numbers + labels])
    quotes = booked[["Job"]].assign(low=middle - margin, prediction=middle, high=middle + margin)
    quotes.to_csv(out_path, index=False, float_format="%.0f")
    return quotes
