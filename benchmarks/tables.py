"""`fit_table` on public tables."""

from functools import partial

import numpy as np

import helpers as h
from benchmarks.report import header, row, timed
from helpers.method.datasets import data_folder

# Each table's target, and the recorded RMSE of skrub 0.11's ridge pipeline on the same rows.
TABLES = {
    "student-mat.csv": ("G3", 1.943),
    "auto-mpg.csv": ("mpg", 3.288),
    "laptops.csv": ("Final Price", 338.3),
    "used_cars.csv": ("price", 40_820),
    "insurance.csv": ("charges", 6190),
    "kc_house_data.csv": ("price", 206_200),
    "Real estate valuation data set.xlsx": ("Y house price of unit area", 11.36),
}


def run():
    folder, ratios = data_folder().parent / "tables", []
    if not folder.is_dir():
        return print("Skipped: there is no tables folder beside the data folder.")
    header("Table", "Rows", "Sum of target", "RMSE ÷ skrub's", "Coverage", "`fit_table`")
    for name, (target, peer) in TABLES.items():
        table = h.read_table(folder / name)
        test = table[::5]
        seconds, model = timed(partial(h.fit_table, table.drop(test.index), target))
        ranges = model.predict_range(test)
        ratios.append(h.rmse(test[target], ranges["prediction"]) / peer)
        coverage = test[target].between(ranges["low"], ranges["high"]).mean()
        row(
            name,
            f"{len(table):,}",
            f"{table[target].sum():,.2f}",
            f"{ratios[-1]:.2f}",
            f"{coverage:.0%}",
            f"{seconds:.1f} s",
        )
    row("Geometric mean", "", "", f"{np.exp(np.log(ratios).mean()):.2f}", "", "")
