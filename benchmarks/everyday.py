"""The calls that the lessons make most often."""

import contextlib
import io
import subprocess
import sys
from functools import partial

import numpy as np
from sklearn.model_selection import train_test_split

import helpers as h
from benchmarks.predicting import every_column
from benchmarks.report import header, ms, row, timed
from coursekit.checking.records import exercises
from helpers.workbook import sliders


def run():
    cars, housing = h.load_cars(), h.load_housing()
    train, _, test = h.split(cars, seed=2, val=0)
    levels, y, car = h.car_levels(train), np.log1p(train["msrp"]), test.dropna().iloc[0].to_dict()
    features, columns = every_column(cars)
    best = h.fit_cars(train)
    houses = h.fit_housing(housing[1:])

    def python(code):
        return partial(subprocess.check_call, [sys.executable, "-c", code])

    def check():
        with contextlib.redirect_stdout(io.StringIO()):
            h.check("09-ridge", exercises("09")["09-ridge"].mistakes[-1][0])

    jobs = {
        "Start Python, and import four names for Part I": (
            python("from helpers import check, fit_linear, load_cars, split"),
            python("import pandas, sklearn.linear_model"),
        ),
        "`load_cars`": (h.load_cars, None),
        "`split`": (
            lambda: h.split(cars, seed=2),
            lambda: train_test_split(train_test_split(cars, test_size=0.2)[0]),
        ),
        "`car_features`": (lambda: h.car_features(train, levels), None),
        "Encode every car column": (
            lambda: h.Encoder(features).fit_transform(train),
            lambda: columns.fit_transform(train),
        ),
        "`fit_cars`": (lambda: h.fit_cars(train), None),
        "Predict one dict with it": (lambda: best.predict(car), None),
        "`fit_housing`": (lambda: h.fit_housing(housing), None),
        "Predict one row with it": (lambda: houses.predict(housing.iloc[0]), None),
        "`check`": (check, None),
    }
    header("Job", "Time", "Speed beside scikit-learn")
    for name, (ours, theirs) in jobs.items():
        seconds = timed(ours)[0]
        row(name, ms(seconds), f"{timed(theirs)[0] / seconds:.1f}×" if theirs else "")
    few = h.car_features(train, levels)
    with contextlib.redirect_stdout(io.StringIO()):
        slowest = max(
            timed(slider)[0]
            for slider in [
                lambda: sliders.log_transform(cars["msrp"]),
                lambda: sliders.split_seed(cars["msrp"]),
                lambda: sliders.line_by_hand([1, 2, 3], [10, 10, 11]),
                sliders.outlier,
                sliders.collinear,
                lambda: sliders.penalty(few[:50], y[:50], few[-2400:], y[-2400:]),
            ]
        )
    row("Draw the slowest slider", ms(slowest), "")
