"""Predicting, beside a scikit-learn pipeline on the same features."""

from functools import partial

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import helpers as h
from benchmarks.report import header, in_turns, ms, row


def every_column(cars):
    """Return our features for each car column, and scikit-learn's."""
    numbers = [name for name in cars.select_dtypes("number") if name != "msrp"]
    texts = list(cars.select_dtypes(exclude="number"))
    theirs = ColumnTransformer(
        [
            ("numbers", make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
            ("texts", OneHotEncoder(handle_unknown="ignore"), texts),
        ]
    )
    return [*map(h.Number, numbers), *map(h.Category, texts)], theirs


def run():
    train, _, test = h.split(h.load_cars(), seed=2, val=0)
    features, columns = every_column(train)
    model = h.fit_model(train, "msrp", features, log=True)
    pipeline = make_pipeline(columns, Ridge()).fit(train, np.log(train["msrp"]))
    header("Cars to predict", "Time", "scikit-learn's", "Speed beside it")
    for size in [1, 2000, 100_000]:
        rows = test.sample(size, replace=True, random_state=0)
        ours, theirs = in_turns(*(partial(fitted.predict, rows) for fitted in (model, pipeline)))
        row(f"{size:,}", ms(ours), ms(theirs), f"{theirs / ours:.1f}×")
