"""The ridge solve that the recipes and the search share, and its leave-one-out shortcut."""

import numpy as np
import pytest
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from anytable.model import ridge
from anytable.model.ridge import Ridges
from helpers import fit_linear

seeds = st.integers(0, 10_000)


def problem(seed, n=60, p=4):
    rng = np.random.RandomState(seed)
    X = rng.normal(size=(n, p))
    return X, 3 + X @ rng.normal(size=p) + rng.normal(size=n)


def test_leave_one_out_equals_refitting_without_each_row():
    X, y = problem(5, n=15)
    refitted = [
        fit_linear(np.delete(X, i, axis=0), np.delete(y, i), 0.5).predict(X[[i]])[0]
        for i in range(15)
    ]
    assert_allclose(Ridges(X, y).leave_one_out(np.array([0.5]))[:, 0], refitted)


@pytest.mark.parametrize("size", [1, 7, 200])
def test_the_factor_and_its_inverse_are_numpys(size):
    X = np.random.RandomState(size).normal(size=(2 * size, size))
    L = ridge.cholesky(X.T @ X, 0.5, np.zeros((size, size)))
    assert_allclose(L, np.linalg.cholesky(X.T @ X + 0.5 * np.eye(size)), atol=1e-10)
    for precision in (np.float32, float):
        assert_allclose(ridge.invert_lower(L.astype(precision)), np.linalg.inv(L), atol=1e-5)
    with pytest.raises(np.linalg.LinAlgError):
        ridge.cholesky(-X.T @ X, 0.0, L)


def test_leave_one_out_leaves_out_every_copy_of_a_record():
    X, y = problem(0, n=12)
    records = np.array([*range(12), 0, 0, 5])
    X, y = X[records], y[records]
    refitted = [fit_linear(X[records != r], y[records != r], 0.5).predict(X[[r]]) for r in records]
    assert_allclose(Ridges(X, y).leave_one_out(np.array([0.5]), records), refitted)
