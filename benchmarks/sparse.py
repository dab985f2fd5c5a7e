"""Ridge on sparse one-hot tables, beside scikit-learn's at equal accuracy."""

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.preprocessing import OneHotEncoder

import helpers as h
from benchmarks.report import header, ms, row, timed


def problems():
    """Yield a name, a table of labels and a target."""
    cars, rng = h.load_cars(), np.random.default_rng(0)
    yield "The cars' text columns", cars.select_dtypes(exclude="number"), np.log1p(cars["msrp"])
    for name, n, columns, levels, skew in [
        ("Some levels rare", 20_000, 5, 200, 1),
        ("Some levels rare", 200_000, 8, 300, 1),
        ("Some levels rare", 50_000, 3, 3000, 1),
        ("All levels equally common", 20_000, 5, 200, 0),
    ]:
        shares = 1 / np.arange(1, levels + 1) ** skew
        labels = rng.choice(levels, (n, columns), p=shares / shares.sum())
        yield name, labels, rng.normal(size=levels)[labels].sum(axis=1) + rng.normal(size=n)


def compare(name, labels, y):
    X = OneHotEncoder().fit_transform(labels)
    our_time, ours = timed(lambda: h.fit_linear(X, y, 1.0))
    their_time, theirs = timed(lambda: Ridge(1.0, tol=1e-10).fit(X, y))
    gap = np.abs(ours.weights - theirs.coef_).max()
    shape = f"{X.shape[0]:,} × {X.shape[1]:,}"
    row(name, shape, f"{their_time / our_time:.1f}× ({ms(our_time)})", f"{gap:.0e}")


def run():
    header("Table", "Shape", "Speed beside `Ridge(tol=1e-10)`", "Largest difference in a weight")
    for problem in problems():
        compare(*problem)
