"""`fit_table` beside CatBoost's defaults on public tables, and alone on tables at its limits."""

import time
import tracemalloc

import numpy as np
import pandas as pd

import helpers as h
from benchmarks.catboost_peer import fit_predict
from benchmarks.report import header, row
from helpers.method.datasets import data_folder

TARGETS = {
    "student-mat.csv": "G3",
    "auto-mpg.csv": "mpg",
    "laptops.csv": "Final Price",
    "used_cars.csv": "price",
    "insurance.csv": "charges",
    "kc_house_data.csv": "price",
    "Real estate valuation data set.xlsx": "Y house price of unit area",
    "seoul_bikes.csv": "Rented Bike Count",
    "energy.xlsx": "Y1",
    "concrete.xls": "Concrete compressive strength(MPa, megapascals)",
    "weekly_sales.csv": "Weekly_Sales",
    "flights.xlsx": "Price",
    "indian_cars.xlsx": "Price",
    "bengaluru.csv": "price",
}


def once(job, *args):
    start = time.perf_counter()
    result = job(*args)
    return time.perf_counter() - start, result


def for_catboost(rows):
    """Give text as it is, a date as days, month and weekday, and a duration as hours."""
    columns = {}
    for name, column in rows.items():
        if column.dtype.kind == "M":
            columns[f"{name} days"] = (column - column.min()).dt.days
            columns[f"{name} month"] = column.dt.month
            columns[f"{name} weekday"] = column.dt.day_of_week
        elif column.dtype.kind == "m":
            columns[name] = column / pd.Timedelta(hours=1)
        elif column.dtype.kind in "iuf":
            columns[name] = column
        else:
            columns[name] = column.astype(object).fillna("").map(str).astype(object)
    return pd.DataFrame(columns)


def public_tables():
    folder, results = data_folder().parent / "tables", []
    if not folder.is_dir():
        return print("Skipped: there is no tables folder beside the data folder.")
    h.fit_table(h.read_table(h.rentals_file(200)), "Rent")  # Neither side is timed on its imports.
    header("Table", "Rows", "RMSE", "÷ CatBoost's", "Coverage", "`fit_table`", "CatBoost")
    for name, target in TARGETS.items():
        table = h.read_table(folder / name).drop(columns="Y2", errors="ignore")  # A second target.
        test, y = np.arange(len(table)) % 5 == 0, table[target]
        ours, model = once(h.fit_table, table[~test], target)
        X = for_catboost(table.drop(columns=target))
        text = [column for column in X if X[column].dtype == object]
        guesses, theirs = fit_predict(X[~test], y[~test], X[test], text)
        ranges = model.predict_range(table[test])
        error = h.rmse(y[test], ranges["prediction"])
        ratio = error / h.rmse(y[test], guesses)
        coverage = y[test].between(ranges["low"], ranges["high"]).mean()
        results.append((ratio, ours, theirs))
        cells = f"{ratio:.2f}", f"{coverage:.0%}", f"{ours:.1f} s", f"{theirs:.1f} s"
        row(name, f"{len(table):,}", h.rounded(error, 4), *cells)
    ratios, ours, theirs = np.transpose(results)
    totals = f"{ours.sum():.1f} s ({ours.sum() / theirs.sum():.2f}×)", f"{theirs.sum():.1f} s"
    row("Geometric mean, or total", "", "", f"{np.exp(np.log(ratios).mean()):.3f}", "", *totals)


def tall(rng, n=250_000):
    X, store = rng.normal(size=(n, 8)), rng.randint(600, size=n)
    y = np.sin(X[:, 0]) + X[:, 1] * X[:, 2] + X[:, 3] + rng.normal(size=600)[store]
    names = np.array([f"s{i}" for i in range(600)], dtype=object)
    return pd.DataFrame(X).add_prefix("x").assign(store=names[store], y=y + rng.normal(size=n))


def wide(rng, n=20_000):
    X = rng.normal(size=(n, 499))
    y = X[:, :20] @ rng.normal(size=20) + X[:, 0] * X[:, 1] + rng.normal(size=n)
    return pd.DataFrame(X).add_prefix("x").assign(y=y)


def wordy(rng, n=250_000):
    words, worth = np.array([f"w{i}" for i in range(5000)]), rng.normal(size=5000)
    chosen = np.minimum(rng.zipf(1.3, size=(3, n, 8)), 5000) - 1
    texts = {f"text {i}": list(map(" ".join, words[c].tolist())) for i, c in enumerate(chosen)}
    return pd.DataFrame(texts).assign(y=worth[chosen[0]].sum(axis=1) + rng.normal(size=n))


def at_the_limits():
    header("Made-up table", "Shape", "`fit_table`", "Peak memory", "Predict every row")
    shapes = {"Tall, with a 600-level column": tall, "Wide": wide, "Three free texts": wordy}
    for name, make in shapes.items():
        table = make(np.random.RandomState(0))
        seconds, model = once(h.fit_table, table, "y")
        predicting, _ = once(model.predict, table)
        tracemalloc.start()
        h.fit_table(table, "y")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        cells = f"{seconds:.1f} s", f"{peak / 1e9:.2f} GB", f"{predicting:.1f} s"
        row(name, f"{len(table):,} × {table.shape[1]}", *cells)


def run():
    public_tables()
    at_the_limits()
