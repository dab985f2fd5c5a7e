"""Whether printed errors, ranges and totals hold on new splits of the public tables."""

import numpy as np
import pandas as pd

import helpers as h
from benchmarks.report import header, row
from benchmarks.tables import TARGETS
from helpers.method.datasets import data_folder

SPLITS = 3


def scores(table, target, seed):
    train, test = h.split_table(table, target, seed=seed)
    model, y = h.fit_table(train, target), test[target]
    ranges = model.predict_range(test)
    # The printed line is about one kind of row, so it is tried on the test rows of that kind.
    familiar = model.novelty.kinds(model.read(test)) == "familiar"
    misses = np.abs(y - ranges["prediction"])[familiar]
    half, most = model.fit.misses
    return {
        "Within the printed median miss": np.mean(misses <= half),
        "Within the printed nine in ten": np.mean(misses <= most),
        "Within the 90% range": y.between(ranges["low"], ranges["high"]).mean(),
        "Test RMSE ÷ printed": np.sqrt(np.mean(misses**2)) / model.fit.rmse,
        "Predicted total ÷ true": ranges["prediction"].sum() / y.sum(),
    }


def run():
    folder, means = data_folder().parent / "tables", {}
    if not folder.is_dir():
        return print("Skipped: there is no tables folder beside the data folder.")
    for name, target in TARGETS.items():
        table = h.read_table(folder / name).drop(columns="Y2", errors="ignore")  # A second target.
        means[name] = pd.DataFrame(scores(table, target, seed) for seed in range(SPLITS)).mean()
        if len(means) == 1:
            header(f"Mean of {SPLITS} splits", *means[name].index)
        row(name, *means[name].map("{:.2f}".format))
    row("Mean", *pd.DataFrame(means).mean(axis=1).map("{:.2f}".format))
