"""`fit_cars` and `fit_housing` on several splits."""

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

import helpers as h
from benchmarks.report import header, row
from helpers.method.notes import rounded


def run():
    cars, housing = h.load_cars(), h.load_housing()
    band = pd.cut(housing["median_income"], [0, 1.5, 3, 4.5, 6, np.inf], labels=False)
    header("Seed", "Cars", "Cars, unseen car models", "Housing")
    for seed in [0, 1, 2, 3, 42]:
        splits = [
            (h.fit_cars, h.split(cars, seed=seed, val=0)[::2]),
            (h.fit_cars, h.split(cars, seed=seed, val=0, groups=["make", "model"])[::2]),
            (
                h.fit_housing,
                train_test_split(housing, test_size=0.2, random_state=seed, stratify=band),
            ),
        ]
        cells = []
        for fit, (train, test) in splits:
            model = fit(train)
            ranges, y = model.predict_range(test), test[model.target]
            error = h.rmse(model.scale.forward(y), model.scale.forward(ranges["prediction"]))
            cells.append(
                f"{rounded(error)} ({y.between(ranges['low'], ranges['high']).mean():.1%})"
            )
        row(seed, *cells)
    next_year(cars)
    new_regions(train_test_split(housing, test_size=0.2, random_state=42, stratify=band)[0])


def new_regions(train):
    square = train["latitude"].floordiv(1).astype(str) + train["longitude"].floordiv(1).astype(str)
    guesses = h.cross_predict(h.fit_housing, train, h.make_folds(train, 5, seed=0, groups=square))
    misses = np.abs(train["median_house_value"] - guesses)
    header("Housing, whole one-degree squares held out", "Within the usual margin")
    within = np.mean(misses <= h.fit_housing(train).fit.margin)
    row(rounded(np.sqrt(np.mean(misses**2))), f"{within:.0%}")


def next_year(cars):
    past, coming = cars[cars["year"] < 2017], cars[cars["year"] == 2017]
    ranges, y = h.fit_cars(past).predict_range(coming), coming["msrp"]
    header("Cars of 2017, from earlier years", "Median predicted ÷ listed", "Coverage")
    row(
        f"{h.rmse(np.log(y), np.log(ranges['prediction'])):.3f}",
        f"{(ranges['prediction'] / y).median():.3f}",
        f"{y.between(ranges['low'], ranges['high']).mean():.0%}",
    )
