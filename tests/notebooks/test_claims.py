"""What Part III says about statistics, checked by simulation."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from coursekit.answers.lesson_20 import bootstrap_slopes, grouped_slopes, interval, middle, slope
from scipy import stats
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Lasso

from coursekit.checking.judging import judge
from coursekit.checking.records import exercises
from helpers import add_ones, fit_linear, gradient_descent, load_cars, rmse, split, standard_errors


@pytest.fixture
def rng():
    return np.random.RandomState(0)


def coverage(intervals, truth=0.5):
    low, high = np.transpose(intervals)
    return np.mean((low <= truth) & (truth <= high))


def by_formula(x, y):
    return interval(slope(x, y), standard_errors(x, y)[1], len(y), 1)


def by_statsmodels(x, y, **options):
    return sm.OLS(y, add_ones(x)).fit(use_t=True, **options).conf_int()[1]


def test_five_rows_need_students_t(rng):
    x = np.array([1.0, 1.5, 2, 3, 4.5])
    samples = 0.5 * x + rng.normal(size=(1500, 5))
    assert coverage([by_formula(x, y) for y in samples]) == pytest.approx(0.95, abs=0.015)
    two = [slope(x, y) + np.array([-2, 2]) * standard_errors(x, y)[1] for y in samples]
    assert coverage(two) == pytest.approx(0.86, abs=0.025)


def test_many_rows_make_up_for_noise_that_is_no_bell_curve(rng):
    x = rng.normal(size=200)
    samples = 0.5 * x + rng.exponential(size=(800, 200))
    assert coverage([by_formula(x, y) for y in samples]) == pytest.approx(0.95, abs=0.02)


def test_unequal_spread_fools_the_formula_but_not_hc3_or_the_bootstrap(rng):
    xs = rng.normal(size=(200, 150))
    samples = list(zip(xs, 0.5 * xs + xs * rng.normal(size=xs.shape), strict=True))
    assert coverage([by_formula(x, y) for x, y in samples]) < 0.82
    assert coverage([by_statsmodels(x, y, cov_type="HC3") for x, y in samples]) > 0.9
    assert coverage([middle(bootstrap_slopes(x, y, 150, 0), 0.95) for x, y in samples]) > 0.88


def test_twins_fool_the_formula_and_the_row_bootstrap_but_not_their_grouped_forms(rng):
    groups = np.repeat(np.arange(60), 6)
    xs = rng.normal(size=(150, 60))[:, groups]
    ys = 0.5 * xs + rng.normal(size=(150, 60))[:, groups] + rng.normal(0, 0.2, xs.shape)
    samples, options = list(zip(xs, ys, strict=True)), {"cov_kwds": {"groups": groups}}
    assert coverage([by_formula(x, y) for x, y in samples]) < 0.7
    assert coverage([middle(bootstrap_slopes(x, y, 100, 0), 0.95) for x, y in samples]) < 0.7
    assert (
        coverage([by_statsmodels(x, y, cov_type="cluster", **options) for x, y in samples]) > 0.88
    )
    assert coverage([middle(grouped_slopes(x, y, groups, 100, 0), 0.95) for x, y in samples]) > 0.87


def test_no_interval_protects_against_a_confounder(rng):
    hidden = rng.normal(size=(100, 200))
    xs = hidden + rng.normal(size=hidden.shape)
    ys = 0.5 * xs - 2 * hidden + rng.normal(size=hidden.shape)
    assert max(by_formula(x, y)[1] for x, y in zip(xs, ys, strict=True)) < 0


@pytest.mark.parametrize("name", ["20-lab-rows", "20-lab-groups"])
def test_a_right_bootstrap_passes_whatever_its_random_numbers(name):
    step = exercises("20")[name]
    for shift in range(0, 40, 10):
        verdict = judge(step, lambda *given, k=shift: step.solution(*given[:-1], given[-1] + k))
        assert verdict.status == "correct"


def test_a_bootstrap_that_favours_large_groups_fails_whatever_its_random_numbers():
    def by_rows_labels(x, y, groups, draws, seed):
        rng, members = np.random.RandomState(seed), [np.flatnonzero(groups == g) for g in range(99)]
        drawn = (rng.choice(groups, size=groups.max() + 1) for _ in range(draws))
        samples = (np.concatenate([members[group] for group in sample]) for sample in drawn)
        return [slope(x[rows], y[rows]) for rows in samples]

    step = exercises("20")["20-lab-groups"]
    for shift in range(3):
        verdict = judge(step, lambda *given, k=shift: by_rows_labels(*given[:-1], given[-1] + k))
        assert "Every group needs the same chance" in verdict.message


@pytest.mark.real_data("cars.csv")
def test_one_rolls_royce_explains_the_larger_errors_of_hc3_and_the_bootstrap():
    cars = split(load_cars(), seed=2)[0].dropna(subset=["engine_hp", "engine_cylinders"])
    hundred = cars[cars["year"] > 2000].drop_duplicates(["make", "model"]).head(100)
    formula = "np.log1p(msrp) ~ engine_hp + engine_cylinders + year"
    fit = smf.ols(formula, hundred).fit()
    distances, worst = fit.get_influence().cooks_distance[0], fit.resid.abs().argmax()
    assert hundred["make"].iloc[worst] == "rolls-royce"
    assert distances[worst] == pytest.approx(0.9, abs=0.01)
    rest = smf.ols(formula, hundred.drop(hundred.index[worst])).fit()
    for found, low, high in [(fit, 1.35, 2.2), (rest, 0.85, 1.25)]:
        A, y = found.model.exog, found.model.endog
        samples = np.random.RandomState(0).randint(len(y), size=(500, len(y)))
        bootstrap = np.std([np.linalg.lstsq(A[rows], y[rows])[0] for rows in samples], axis=0)
        ratios = (np.array([found.HC3_se, bootstrap]) / found.bse.to_numpy())[:, 1:3]
        assert low < ratios.min() and ratios.max() < high


def test_each_fitted_number_uses_up_one_rows_worth_of_noise(rng):
    noise = rng.normal(size=(8, 5000))
    for fitted in (1, 2, 5):
        losses = np.linalg.lstsq(rng.normal(size=(8, fitted)), noise)[1]
        assert losses.mean() == pytest.approx(8 - fitted, rel=0.03)


def test_a_weight_is_bell_shaped_although_its_noises_are_not(rng):
    x, noise = np.linspace(0, 1, 200) ** 2, rng.exponential(size=(200, 4000))
    assert stats.skew(noise.ravel()) > 1.9
    assert abs(stats.skew(slope(x, noise))) < 0.2


def test_choosing_columns_outside_the_fold_flatters_pure_noise(rng):
    def score(X, y, rows):
        kept = Lasso(0.2).fit(X[rows], y[rows]).coef_ != 0
        guess = fit_linear(X[:48, kept], y[:48]).predict(X[48:, kept])
        return rmse(y[48:], guess) / rmse(y[48:], np.full(12, y[:48].mean()))

    tables = [(rng.normal(size=(60, 1000)), rng.normal(size=60)) for _ in range(15)]
    assert np.mean([score(X, y, slice(60)) for X, y in tables]) < 0.8
    assert np.mean([score(X, y, slice(48)) for X, y in tables]) > 1


def test_huber_resists_a_wild_target_but_not_a_wild_feature(rng):
    x = rng.normal(size=30)
    y = 0.5 * x + rng.normal(0, 0.1, 30)
    wild = 100 * (x == x.max())
    assert sm.RLM(y + wild, add_ones(x)).fit().params[1] == pytest.approx(0.5, abs=0.06)
    assert slope(x, y + wild) > 2
    assert sm.RLM(y, add_ones(x + wild)).fit().params[1] < 0.1


def test_quantile_lines_keep_their_coverage_on_new_rows_where_the_noise_fans_out(rng):
    x = rng.uniform(1, 10, 6000)
    y, A = x + x * rng.normal(0, 0.3, 6000), add_ones(x)
    low, high = (sm.QuantReg(y[:2000], A[:2000]).fit(q).predict(A) for q in (0.1, 0.9))
    misses = np.abs(y - fit_linear(x[:2000], y[:2000]).predict(x))
    constant, new = misses <= np.quantile(misses[:2000], 0.8), np.arange(6000) >= 2000
    for part in (new & (x < 4), new & (x > 7)):
        assert np.mean(((low <= y) & (y <= high))[part]) == pytest.approx(0.8, abs=0.04)
        assert abs(constant[part].mean() - 0.8) > 0.15


def test_thirty_epochs_come_close_on_a_table_a_third_as_wide_as_it_is_long(rng):
    wide = rng.normal(size=(900, 300))
    weights = gradient_descent(wide, wide.sum(axis=1), 0.35, 30)[-1, 1:]
    assert rmse(weights, np.ones(300)) < 0.01


def test_a_forest_predicts_a_little_under_the_last_year():
    forest = RandomForestRegressor(random_state=0).fit(
        np.arange(10)[:, None], np.linspace(100, 200, 10)
    )
    assert 185 < forest.predict([[14]])[0] < 200
