"""fit_linear and cv_ridge: the pitfalls, exact answers, and agreement with scikit-learn."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score

from helpers import cv_ridge, fit_linear, normal_equation, rmse, textbook_ridge
from helpers.method.solver import gram, iterative

seeds = st.integers(0, 10_000)


def problem(seed, n=60, p=4):
    rng = np.random.RandomState(seed)
    X = rng.normal(size=(n, p))
    return X, 3 + X @ rng.normal(size=p) + rng.normal(size=n)


def coefficients(model):
    return np.append(model.intercept, model.weights)


def exact_fit(X, y, alpha=0):
    """Solve the normal equation in fractions, with no rounding at all."""
    A = np.array([[Fraction(1), *map(Fraction, row)] for row in X.tolist()])
    system = A.T @ np.column_stack([A, [Fraction(value) for value in y.tolist()]])
    for i in range(1, len(system)):
        system[i, i] += Fraction(alpha)
    for i in range(len(system)):
        pivot = system[i] / system[i, i]
        system -= np.outer(system[:, i], pivot)
        system[i] = pivot
    return system[:, -1].astype(float)


def test_full_set_of_dummies():
    X = [[1, 0], [1, 0], [0, 1], [0, 1]]
    assert_allclose(fit_linear(X, [1, 3, 5, 7]).predict(X), [2, 2, 6, 6])


@pytest.mark.parametrize("offset", [0, 1e6, 1e9])
def test_dependence_hidden_by_rounding(offset):
    a, b = np.array([0.1, 0.2, 0.3, 0.7, 1.1]), np.array([0.3, 0.1, 0.9, 0.2, 0.6])
    X, y = np.column_stack([a, b, a + b]) + offset, 1 + 2 * a + 3 * b
    model = fit_linear(X, y)
    assert rmse(y, model.predict(X)) < 1e-14 * (1 + offset)
    assert_allclose(model.weights, [1 / 3, 4 / 3, 5 / 3], rtol=1e-5)


@pytest.mark.parametrize("seed", range(30))
def test_dependent_columns_with_offsets_on_wildly_different_scales(seed):
    B, y = problem(seed, n=30, p=3)
    X = np.column_stack([B, B[:, 0] + B[:, 1]]) + [1e8, 0, 0, 1e8]
    X *= [1e8, 1e3, 1e-8, 1e5]
    assert_allclose(fit_linear(X, y).predict(X), fit_linear(B, y).predict(B), atol=1e-5)


@given(seeds, st.integers(2, 12), st.integers(0, 3), st.booleans())
def test_redundant_columns_get_the_smallest_weights_without_a_qr(seed, levels, power, as_sparse):
    B, y = problem(seed, n=200, p=3)
    rng = np.random.RandomState(seed)
    dummies = [np.eye(levels)[rng.randint(levels, size=200)] for _ in range(2)]
    X = np.column_stack([B, 10**power * (B[:, 0] - B[:, 1]), *dummies, np.ones(200)])
    weights = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean(), rcond=1e-11)[0]
    intercept, found = gram.fit_tall(sparse.csr_array(X) if as_sparse else X, y, 0)
    assert_allclose(found, weights, atol=1e-9)
    assert intercept == pytest.approx(np.mean(y - X @ weights), abs=1e-9)


@given(seeds, st.integers(1, 10))
def test_a_nearly_redundant_column_beside_a_redundant_one_is_still_used(seed, closeness):
    X, y = problem(seed, n=20, p=3)
    X[:, 1] = X[:, 0] + 10.0**-closeness * X[:, 1]
    intercept, a, b, c = exact_fit(X, y)
    model = fit_linear(np.column_stack([X, X[:, 2]]), y)
    assert_allclose(coefficients(model)[:3], [intercept, a, b], rtol=1e-5)
    assert model.weights[2:].sum() == pytest.approx(c, rel=1e-5)


@pytest.mark.parametrize("constant", [0, 0.1, 1e9 / 3])
def test_constant_column(constant):
    model = fit_linear([[1, constant], [2, constant], [3, constant]], [2, 4, 6])
    assert_allclose(coefficients(model), [0, 2, 0], atol=1e-12)


def test_the_intercept_is_not_penalised():
    model = fit_linear([1, 2, 3], [101, 102, 103], alpha=1)
    assert_allclose(coefficients(model), [100 + 2 / 3, 2 / 3])
    assert textbook_ridge([1, 2, 3], [101, 102, 103], 1).weights == pytest.approx(25 + 5 / 6)


def test_very_different_scales():
    model = fit_linear([[1e7, 0], [2e7, 1], [3e7, 1], [4e7, 0]], [1, 7, 8, 4])
    assert_allclose(model.weights, [1e-7, 5])


@pytest.mark.parametrize("X", [[[1.0, 2.0]], [[0.1, 5]] * 3, np.empty((3, 0)), np.ones((2, 4))])
def test_with_nothing_to_learn_from_it_predicts_the_mean(X):
    y = np.arange(len(X)) + 1.0
    assert_allclose(fit_linear(X, y).predict(X), y.mean())


@pytest.mark.parametrize("noise", [0, 1e-3, 1e6])
@pytest.mark.parametrize(("low", "high", "degree"), [(0, 25, 5), (-8, -3, 10), (1900, 2000, 3)])
def test_ill_conditioned_polynomials_keep_seven_digits(low, high, degree, noise):
    rng = np.random.RandomState(degree)
    X = rng.uniform(low, high, (40, 1)) ** np.arange(1, degree + 1)
    y = 1 + X.sum(axis=1) + rng.normal(0, 1, 40) * noise
    if noise == 0:
        y = np.sin(X[:, 0])
    assert_allclose(coefficients(fit_linear(X, y)), exact_fit(X, y), rtol=1e-7)


@given(seeds, st.sampled_from([1e-9, 1e-3, 10]))
def test_ridge_on_an_ill_conditioned_polynomial_matches_exact_arithmetic(seed, alpha):
    x, y = problem(seed, n=20, p=1)
    X = (x + 6) ** np.arange(1, 8)
    assert_allclose(coefficients(fit_linear(X, y, alpha)), exact_fit(X, y, alpha), rtol=1e-6)


@given(seeds, st.integers(0, 10), st.integers(0, 9))
def test_nearly_collinear_columns_on_any_scale_match_exact_arithmetic(seed, closeness, offset):
    X, y = problem(seed, n=20, p=3)
    X[:, 1] = X[:, 0] + 10.0**-closeness * X[:, 1]
    X = X * [1e-6, 1, 1e6] + [0, 0, 10.0 ** (offset + 6)]
    assert_allclose(coefficients(fit_linear(X, y)), exact_fit(X, y), rtol=1e-7)


@given(seeds, st.integers(2, 40), st.integers(1, 30), st.sampled_from([0, 1e-3, 1, 100]))
def test_agrees_with_scikit_learn_on_tall_and_wide_tables(seed, n, p, alpha):
    X, y = problem(seed, n, p)
    X = np.column_stack([X, X[:, 0], np.ones(n)])
    peer = Ridge(alpha, solver="svd").fit(X, y).coef_ if alpha else None
    if peer is None:
        peer = np.linalg.lstsq(X - X.mean(axis=0), y - y.mean(), rcond=1e-11)[0]
    for form in (X, np.asfortranarray(X), sparse.csr_array(X)):
        assert_allclose(fit_linear(form, y, alpha).weights, peer, rtol=1e-6, atol=1e-7)


def test_textbook_formula_and_scikit_learn_agree_on_an_easy_problem():
    X, y = problem(0, n=20_000, p=12)
    peer = LinearRegression().fit(X, y)
    for fit in (fit_linear, normal_equation):
        assert_allclose(coefficients(fit(X, y)), [peer.intercept_, *peer.coef_])


@pytest.mark.parametrize("alpha", [0, 1e-8, 1])
def test_sparse_one_hot_columns_beside_a_large_offset(alpha):
    rng = np.random.RandomState(1)
    level, time = rng.randint(30, size=9000), rng.normal(size=9000)
    X, y = np.column_stack([np.eye(30)[level], 1.7e9 + time]), np.sqrt(level) + 2 * time
    model = fit_linear(sparse.csc_matrix(X), y, alpha)
    assert rmse(y, model.predict(sparse.csr_array(X))) < (0.01 if alpha == 1 else 1e-5)
    assert_allclose(model.weights, fit_linear(X, y, alpha).weights, atol=1e-6)


@given(seeds, st.sampled_from([1e-3, 1, 100]), st.sampled_from([30, 600]), st.booleans())
def test_sparse_ridge_needs_no_dense_matrix_and_agrees_with_one(seed, alpha, n, nested):
    rng = np.random.RandomState(seed)
    model = np.minimum(rng.zipf(1.3, n), 60) - 1
    make = model // 6 if nested else rng.randint(10, size=n)
    X = np.column_stack([np.eye(60)[model], np.eye(10)[make], rng.normal(1, 1, n), np.ones(n)])
    y = X @ rng.normal(size=72) + rng.normal(size=n)
    intercept, weights = iterative.fit(sparse.csr_array(X), y, alpha)
    peer = Ridge(alpha, solver="svd").fit(X, y)
    assert_allclose([intercept, *weights], [peer.intercept_, *peer.coef_], atol=1e-6)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_sparse_ridge_refuses_a_gap(value):
    with pytest.raises(ValueError, match="1 missing or infinite value"):
        fit_linear(sparse.csr_array([[1, 0], [0, value], [1, 1]]), [1, 2, 3], 1)


def test_columns_of_a_dataframe_are_matched_by_name():
    X = pd.DataFrame({"a": [1.0, 2, 3, 5], "b": [True, False, False, True]})
    model = fit_linear(X, [1, 5, 6, 3])
    assert_allclose(model.predict(X[["b", "a"]]), model.predict(X))
    with pytest.raises(ValueError, match="no column called 'b'"):
        model.predict(X[["a"]])


@pytest.mark.parametrize("solver", [fit_linear, normal_equation, lambda X, y: cv_ridge(X, y, 1, 2)])
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[1], [np.nan], [np.inf]], [1, 2, 3], "2 missing or infinite values.*row 1, column 0"),
        ([[1, 2, 3], [4, 5, np.nan]], [1, 2], "1 missing or infinite value.*row 1, column 2"),
        ([1, 2, 3], [1, None, 3], "y has 1 missing.*row 1"),
        ([1, 2, 3], [1, 2], "3 rows but y has 2"),
        (pd.DataFrame({"make": ["a", "b"]}), [1, 2], "only numbers"),
        ([[1, 2], [3]], [1, 2], "equal length"),
        (np.ones((2, 2, 2)), [1, 2], "rows and columns"),
        ([], [], "one number per row"),
    ],
)
def test_bad_input_is_explained(solver, X, y, message):
    with pytest.raises(ValueError, match=message):
        solver(X, y)


def test_bad_penalties_folds_and_predictions_are_explained():
    X, y = problem(0)
    with pytest.raises(ValueError, match="zero or more"):
        fit_linear(X, y, -1)
    with pytest.raises(ValueError, match="fitted on 4 columns, but X has 1"):
        fit_linear(X, y).predict(X[0])
    with pytest.raises(ValueError, match="row 0, column 3"):
        fit_linear(X, y).predict([[1, 2, 3, np.nan]])
    for folds in (1, 61, 2.5, [], [[0, 99]], np.zeros(60)):
        with pytest.raises(ValueError, match="folds"):
            cv_ridge(X, y, [1], folds)


def test_arguments_are_left_alone():
    X, y = problem(0)
    X = np.asfortranarray(np.column_stack([X + 100, X[:, 0]]))
    before = X.copy(), y.copy()
    fit_linear(X, y), cv_ridge(X, y, [0, 1])
    assert np.array_equal(X, before[0]) and np.array_equal(y, before[1])


@pytest.mark.parametrize("offset", [0, 1e6])
def test_the_fast_route_never_copies_the_whole_table(offset):
    X, y = problem(0, n=40_000, p=50)
    X += offset
    tracemalloc.start()
    fit_linear(X, y), cv_ridge(X, y, [0.1, 1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2


AWKWARD = {
    "plain": lambda X: X,
    "scaled": lambda X: X * np.logspace(-6, 6, X.shape[1]),
    "offset": lambda X: X + 1e7,
    "dependent": lambda X: np.column_stack([X, X.sum(axis=1), np.full(len(X), 0.1)]),
    "rare level": lambda X: np.column_stack([X, np.arange(len(X)) == 3]),
    "outlier": lambda X: X * np.where(np.arange(len(X)) == 5, 1e8, 1)[:, None] ** np.eye(1, 4),
    "wide": lambda X: np.cos(X @ np.arange(400).reshape(4, 100)),
    "sparse": lambda X: sparse.csr_array(np.eye(9)[(np.abs(X[:, 0]) * 10).astype(int) % 9]),
}


@given(seeds, st.sampled_from(sorted(AWKWARD)), st.integers(2, 6))
def test_cv_ridge_equals_refitting_each_fold(seed, kind, k):
    X, y = problem(seed)
    X, alphas = AWKWARD[kind](X), [0, 1e-6, 1e-3, 0.1, 1, 10, 1e4]
    refitted = [
        [rmse(y[score], fit_linear(X[fit], y[fit], alpha).predict(X[score])) for alpha in alphas]
        for fit, score in KFold(k).split(y)
    ]
    assert_allclose(cv_ridge(X, y, alphas, k), np.mean(refitted, axis=0), rtol=1e-6)


@pytest.mark.parametrize("splitter", [KFold(4, shuffle=True, random_state=0), TimeSeriesSplit(3)])
def test_cv_ridge_agrees_with_scikit_learn_on_explicit_folds(splitter):
    X, y = problem(3)
    peer = cross_val_score(Ridge(2), X, y, cv=splitter, scoring="neg_root_mean_squared_error")
    assert_allclose(cv_ridge(X, y, [2], splitter.split(X)), -peer.mean())


def test_folds_may_be_labels_or_positions():
    X, y = problem(3)
    for folds in (np.repeat(["a", "b", "c"], 20), np.arange(60).reshape(3, 20).tolist()):
        assert_allclose(cv_ridge(X, y, [2], folds), cv_ridge(X, y, [2], 3))


def test_a_long_table_fitted_in_two_halves_agrees_and_reports_a_gap_by_its_row():
    X, y = problem(0, n=100_001, p=40)
    X[:, 0] += 1e4
    assert_allclose(fit_linear(X, y, 1.0).weights, Ridge(1.0).fit(X, y).coef_, rtol=1e-9)
    X[70_000, 3] = np.nan
    with pytest.raises(ValueError, match="row 70000, column 3"):
        fit_linear(X, y)
