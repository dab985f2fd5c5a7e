"""The search's shortcuts agree with the plain sums that they stand for."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize

import helpers as h
from anytable.model.landmarks import Landmarks, Place
from anytable.search.design import Design
from anytable.search.evidence import Problem
from helpers.method.inputs import dense
from helpers.method.solver.gram import centre


def designed(n, landmarks):
    rng = np.random.RandomState(n)
    rows = pd.DataFrame({"a": rng.rand(n), "b": rng.rand(n), "c": rng.randint(40, size=n)})
    y = np.sin(9 * rows["a"] * rows["b"]).to_numpy() + rng.normal(0, 0.2, n)
    design = Design(rows, lambda rows: None)
    design.aim(rng.normal(size=n))  # An earlier target must leave no trace.
    terms = design.add("lines", [h.Number("a"), h.Number("b")])
    terms += design.add("levels", [h.Category("c")])
    design.aim(y)
    axes = [Place.learn(rows[name]) for name in "ab"]
    return design, terms + design.add("kernel", [Landmarks(axes, np.ones(2), landmarks)]), y


@pytest.mark.parametrize("n", [30, 1300])
def test_the_design_has_the_products_of_whichever_target_it_aims_at(n):
    design, terms, first = designed(n, 20)
    for y in [first, first**2]:
        design.aim(y)
        A = np.column_stack([*(dense(term.block) for term in terms), y, np.ones(n)])
        assert_allclose(design.products(terms), A.T @ A, rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("landmarks", [20, 200, 600])
def test_probes_steer_the_kernels_penalty_to_the_greatest_evidence(landmarks):
    design, terms, _ = designed(900, landmarks)
    kernel = terms[-1].feature.kernel(terms[-1].feature.centres) + 1e-4 * np.eye(landmarks)
    widths = [len(term.positions) for term in terms]
    problem, penalties = Problem(centre(design.products(terms)), widths, kernel), np.ones(4)
    for _ in range(5):
        penalties = problem.tune([t.idea for t in terms], penalties, lambda rows: None).penalties

    def loss(log):
        return -problem.solve(np.append(penalties[:-1], np.exp(log))).evidence

    best = optimize.minimize_scalar(loss, bounds=(-8, 3))
    assert loss(0) - best.fun > 10
    assert loss(np.log(penalties[-1])) - best.fun < 2
