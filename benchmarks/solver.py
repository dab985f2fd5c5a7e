"""`fit_linear` and `cv_ridge` beside scikit-learn."""

import tracemalloc

import numpy as np
from sklearn.linear_model import LinearRegression, Ridge, RidgeCV

import helpers as h
from benchmarks.report import header, in_turns, ms, row, timed
from helpers.method.notes import rounded

ALPHAS = np.logspace(-3, 4, 30)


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
    return X, X @ rng.normal(size=X.shape[1]) + rng.normal(size=n)


def ratio(their_time, our_time, agree):
    return f"{rounded(their_time / our_time, 2)}× ({ms(our_time)})" + ("" if agree else " DIFFERS")


def versus(ours, theirs, agree):
    (our_time, mine), (their_time, peer) = timed(ours), timed(theirs)
    return ratio(their_time, our_time, agree(mine, peer))


def solver_row(n, p, kind):
    X, y = problem(n, p, kind)

    def same_fit(ours, theirs):
        return h.rmse(ours.predict(X), theirs.predict(X)) < 1e-6 * y.std()

    def same_score(ours, theirs):
        return np.isclose(ours.min(), -theirs.best_score_, rtol=1e-6)

    search = RidgeCV(ALPHAS, cv=5, scoring="neg_root_mean_squared_error")
    h.fit_linear(X, y, 1.0), h.cv_ridge(X, y, ALPHAS)  # So that no import is counted.
    tracemalloc.start()
    h.fit_linear(X, y, 1.0), h.cv_ridge(X, y, ALPHAS)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    ours, peer = lambda: h.fit_linear(X, y, 1.0), lambda: Ridge(1.0).fit(X, y)
    our_time, peer_time, bare_time = in_turns(ours, peer, lambda: X.T @ X)
    row(
        f"{n:,} × {p:,} {kind}",
        versus(lambda: h.fit_linear(X, y), lambda: LinearRegression().fit(X, y), same_fit),
        ratio(peer_time, our_time, same_fit(ours(), peer())),
        versus(lambda: h.cv_ridge(X, y, ALPHAS), lambda: search.fit(X, y), same_score),
        f"{our_time / bare_time:.2f}",
        f"{peak / (8 * n * p):.2f}",
    )


def run():
    header(
        "Shape",
        "Least squares",
        "One ridge fit",
        "30 penalties, 5 folds",
        "Ridge fit ÷ `X.T @ X`",
        "Memory ÷ X",
    )
    for shape in [(200, 10), (5000, 40), (100_000, 50), (1_000_000, 50), (20_000, 400)]:
        solver_row(*shape, "")
    for kind in ["offsets and scales", "correlated", "ill-conditioned", "dependent"]:
        solver_row(100_000, 50, kind)
    solver_row(300, 3000, "wide")
