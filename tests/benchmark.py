"""Time the helpers beside scikit-learn, and measure their accuracy. This is not a test.

    python run.py python tests/benchmark.py [solver] [everyday] [lessons] [recipes] [nist] [tables]

With no argument, every part runs. `nist` and `tables` read other people's files from folders of
those names beside the data folder, and say so if they are absent.
"""

import contextlib
import io
import logging
import re
import subprocess
import sys
import time
import tracemalloc
import warnings
from functools import partial

import nbformat
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import helpers as h
from helpers.method.datasets import data_folder
from helpers.method.notes import rounded
from helpers.workbook import sliders
from helpers.workbook.authoring import execute
from helpers.workbook.copies import lessons as lesson_files
from helpers.workbook.exercises import exercises

ALPHAS = np.logspace(-3, 4, 30)


def timed(job):
    """Return the best time of the calls that fit in about a second, and the result."""
    time.sleep(0.2)  # Let the previous job's BLAS threads stop spinning.
    times = []
    while sum(times) < 1 and len(times) < 200:
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def ms(seconds):
    return f"{1000 * seconds:,.0f} ms" if seconds > 0.01 else f"{1000 * seconds:.2f} ms"


def problem(n, p, kind):
    rng = np.random.default_rng(n + p)
    X = rng.normal(size=(n, p))
    if kind == "offsets and scales":
        X = (X + rng.uniform(-50, 50, p)) * np.logspace(-1, 2, p)
    elif kind == "correlated":
        X = X[:, :1] + 0.01 * X
    elif kind == "ill-conditioned":
        X[:, 1] = X[:, 0] + 1e-5 * X[:, 1]
    elif kind == "dependent":
        X[:, 1] = X[:, 0] + X[:, 2]
    elif kind == "sparse one-hot":
        X = sparse.csr_array(OneHotEncoder().fit_transform(rng.integers(p // 5, size=(n, 5))))
    return X, X @ rng.normal(size=X.shape[1]) + rng.normal(size=n)


def versus(ours, theirs, agree):
    (our_time, mine), (their_time, peer) = timed(ours), timed(theirs)
    return f"{rounded(their_time / our_time, 2)}× ({ms(our_time)})" + (
        "" if agree(mine, peer) else " DIFFERS"
    )


def solver_row(n, p, kind):
    X, y = problem(n, p, kind)

    def same_fit(ours, theirs):
        # scikit-learn solves sparse problems iteratively, to a loose tolerance.
        tolerance = 1e-2 if sparse.issparse(X) else 1e-6
        return h.rmse(ours.predict(X), theirs.predict(X)) < tolerance * y.std()

    def same_score(ours, theirs):
        return np.isclose(
            ours.min(), -theirs.best_score_, rtol=1e-2 if sparse.issparse(X) else 1e-6
        )

    search = RidgeCV(ALPHAS, cv=5, scoring="neg_root_mean_squared_error")
    tracemalloc.start()
    h.fit_linear(X, y, 1.0), h.cv_ridge(X, y, ALPHAS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(
        f"{n:,} × {p:,} {kind}",
        versus(lambda: h.fit_linear(X, y), lambda: LinearRegression().fit(X, y), same_fit),
        versus(lambda: h.fit_linear(X, y, 1.0), lambda: Ridge(1.0).fit(X, y), same_fit),
        versus(lambda: h.cv_ridge(X, y, ALPHAS), lambda: search.fit(X, y), same_score),
        ms(timed(lambda: X.T @ X)[0]),
        f"{peak / (8 * n * p):.2f}",
    )


def solver():
    header(
        "Shape",
        "Least squares",
        "One ridge fit",
        "30 penalties, 5 folds",
        "`X.T @ X`",
        "Memory ÷ X",
    )
    for shape in [(200, 10), (5000, 40), (100_000, 50), (1_000_000, 50), (20_000, 400)]:
        solver_row(*shape, "")
    for kind in ["offsets and scales", "correlated", "ill-conditioned", "dependent"]:
        solver_row(100_000, 50, kind)
    solver_row(300, 3000, "wide")
    solver_row(20_000, 1000, "sparse one-hot")


def everyday():
    cars, housing = h.load_cars(), h.load_housing()
    train, _, test = h.split(cars, seed=2, val=0)
    levels, y, car = h.car_levels(train), np.log1p(train["msrp"]), test.dropna().iloc[0].to_dict()
    numbers = [name for name in cars.select_dtypes("number") if name != "msrp"]
    texts = list(cars.select_dtypes(exclude="number"))
    features = [*map(h.Number, numbers), *map(h.Category, texts)]
    columns = ColumnTransformer(
        [
            ("numbers", make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), numbers),
            ("texts", OneHotEncoder(handle_unknown="ignore"), texts),
        ]
    )
    pipeline = make_pipeline(columns, Ridge()).fit(train, y)
    plain, best = h.fit_model(train, "msrp", features, log=True), h.fit_cars(train)
    houses = h.fit_housing(housing[1:])

    def python(code):
        return partial(subprocess.check_call, [sys.executable, "-c", code])

    def check():
        with contextlib.redirect_stdout(io.StringIO()):
            h.check("09-ridge", exercises("09")["09-ridge"].mistakes[-1][0])

    jobs = {
        "Start Python and `import helpers`": (
            python("import helpers"),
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
        "Predict one dict from those columns": (
            lambda: plain.predict(car),
            lambda: pipeline.predict(pd.DataFrame([car])),
        ),
        "Predict the test rows from those columns": (
            lambda: plain.predict(test),
            lambda: pipeline.predict(test),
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


def lessons():
    header("Lesson", "Seconds, with a new kernel")
    total = 0
    for path in lesson_files():
        start = time.perf_counter()
        execute(nbformat.read(path, 4), path.parent)
        total += (seconds := time.perf_counter() - start)
        row(path.stem, f"{seconds:.1f}")
    row("All", f"{total:.0f}")


def recipes():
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


def nist():
    header("NIST StRD problem", "Correct digits in the worst coefficient", "`LinearRegression`")
    paths = sorted((data_folder().parent / "nist").glob("*.dat"))
    for path in paths:
        lines = path.read_text().splitlines()
        truth = [float(line.split()[1]) for line in lines[30:60] if re.match(r"\s*B\d", line)]
        data = np.loadtxt(lines[60:])
        X = data[:, 1:] if data.shape[1] > 2 else data[:, 1:] ** np.arange(1, len(truth))
        ours, peer = h.fit_linear(X, data[:, 0]), LinearRegression().fit(X, data[:, 0])
        fits = np.array([[ours.intercept, *ours.weights], [peer.intercept_, *peer.coef_]])
        errors = np.abs(fits / truth - 1).max(axis=1).clip(1e-15, 1)
        row(path.stem, *np.log10(1 / errors).round(1))
    if not paths:
        print("Skipped: there is no nist folder beside the data folder.")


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


def tables():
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


if __name__ == "__main__":
    logging.getLogger("helpers").setLevel("ERROR")
    warnings.simplefilter("ignore")
    parts = {part.__name__: part for part in (solver, everyday, lessons, recipes, nist, tables)}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    for name in sys.argv[1:] or parts:
        parts[name]()
