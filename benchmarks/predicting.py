"""Predicting, beside a scikit-learn pipeline on the same features and beside the first release."""

import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import helpers as h
from benchmarks.report import header, ms, row, timed
from benchmarks.tables import wordy

ROOT, RELEASE = Path(__file__).parents[1], "aa3cbac"
PREDICT_TEXTS = """
import logging, sys, time, pandas, helpers
logging.disable()
table = pandas.read_csv(sys.argv[1])
model = helpers.fit_table(table[:5000], "y")
start = time.perf_counter()
model.predict(table)
print(time.perf_counter() - start)
"""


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


def beside_a_pipeline():
    train, _, test = h.split(h.load_cars(), seed=2, val=0)
    features, columns = every_column(train)
    model = h.fit_model(train, "msrp", features, log=True)
    pipeline = make_pipeline(columns, Ridge()).fit(train, np.log(train["msrp"]))
    header("Cars to predict", "Time", "scikit-learn's", "Speed beside it")
    for size in [1, 2000, 100_000]:
        rows = test.sample(size, replace=True, random_state=0)
        ours, theirs = (timed(partial(fitted.predict, rows))[0] for fitted in (model, pipeline))
        row(f"{size:,}", ms(ours), ms(theirs), f"{theirs / ours:.1f}×")


def beside_the_release():
    archive = subprocess.run(["git", "archive", RELEASE, "helpers"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        return print(f"Skipped: this clone does not have commit {RELEASE}.")
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=BytesIO(archive.stdout)) as release:
            release.extractall(folder)
        wordy(np.random.RandomState(0)).to_csv(texts := Path(folder) / "texts.csv", index=False)
        command = [sys.executable, "-c", PREDICT_TEXTS, texts]
        ours, theirs = (
            float(subprocess.check_output(command, cwd=tree)) for tree in (ROOT, folder)
        )
    header("Job", "Time", "The release's", "Ours ÷ the release's")
    row(
        "250,000 rows of three free texts",
        f"{ours:.1f} s",
        f"{theirs:.1f} s",
        f"{ours / theirs:.2f}",
    )


def run():
    beside_a_pipeline()
    beside_the_release()
