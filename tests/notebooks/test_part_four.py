"""Lessons 24 to 27: their published figures, and their explanations checked by simulation."""

import ast
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from coursekit.answers.lesson_25 import dispersion, fit_poisson, weighted_fit
from coursekit.answers.lesson_26 import within_slope
from coursekit.answers.lesson_27 import recursive_forecast
from scipy.signal import lfilter
from scipy.special import expit, logit

from coursekit.commands.copies import lessons
from helpers import add_ones, load_cars, load_housing, rmse

PUBLISHED = {
    "25": ["20,190 rows", "Intercept 0.7004", "lncoins -0.0525", "physlm 0.2717", "hand: 6.28"],
    "26": ["value 0.1156 0.1101", "capital 0.2307 0.3101"],
    "27": ["2,284 weeks, with 59 gaps"],
}


@pytest.fixture
def rng():
    return np.random.RandomState(0)


def code_cells(number):
    [path] = [path for path in lessons() if path.name.startswith(number)]
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def ols(y, *columns):
    return sm.OLS(y, np.column_stack([np.ones(len(y)), *columns])).fit()


@pytest.mark.parametrize("number", PUBLISHED)
def test_the_lesson_prints_its_published_figures(number):
    outputs = [output for cell in code_cells(number) for output in cell.outputs]
    text = " ".join(" ".join(o.get("text") or o["data"]["text/plain"] for o in outputs).split())
    assert [figure for figure in PUBLISHED[number] if figure not in text] == []


@pytest.mark.parametrize("number", ["24", "25", "26", "27"])
def test_the_lesson_takes_only_checks_and_data_from_helpers(number):
    lines = [line for cell in code_cells(number) for line in cell.source.splitlines()]
    imports = [line.split(" import ")[1] for line in lines if line.startswith("from helpers")]
    allowed = {"check", "solved", "load_cars", "load_housing", "plots", "sliders"}
    assert imports and set(", ".join(imports).split(", ")) <= allowed


def test_no_score_can_choose_what_to_adjust_for(rng):
    a, b, c = rng.normal(size=(3, 4000))
    confounder, mediator = (a + b, 3 * a + b + c, a), (a, a + b + c, a + b)
    collider = (a, a + b, 2 * a + b + c)
    for (x, y, z), alone, beside in [(confounder, 2, 1), (mediator, 1, 0), (collider, 1, 0)]:
        without, adjusted = ols(y, x), ols(y, x, z)
        assert [without.params[1], adjusted.params[1]] == pytest.approx([alone, beside], abs=0.08)
        assert adjusted.aic < without.aic - 1000


def test_a_useless_column_lowers_the_loss_by_the_noises_variance_and_gives_f_near_one(rng):
    x, junk = rng.normal(size=60), rng.normal(size=(60, 3))
    pairs = [(ols(y, x), ols(y, x, junk)) for y in x + rng.normal(0, 2, (600, 60))]
    assert np.mean([small.ssr - big.ssr for small, big in pairs]) == pytest.approx(3 * 4, rel=0.1)
    F, p, _ = np.transpose([big.compare_f_test(small) for small, big in pairs])
    assert F.mean() == pytest.approx(1, abs=0.12)
    assert np.mean(p < 0.05) == pytest.approx(0.05, abs=0.025)


def test_aic_and_bic_are_the_loss_plus_their_charges(rng):
    X, y, n = rng.normal(size=(50, 3)), rng.normal(size=50), 50
    constants = [
        np.array([fit.aic, fit.bic]) - n * np.log(fit.ssr / n) - np.array([2, np.log(n)]) * (p + 1)
        for p in (1, 3)
        for fit in [ols(y, X[:, :p])]
    ]
    assert np.ptp(constants) < 1e-9


def test_a_vif_of_four_doubles_its_own_standard_error_and_no_other(rng):
    a, b, c = np.linalg.qr(add_ones(rng.normal(size=(80, 3))))[0].T[1:]
    noise, alike = rng.normal(size=(80, 4000)), np.sqrt(0.75) * a + 0.5 * b
    apart, together = (np.linalg.lstsq(np.c_[a, second, c], noise)[0] for second in (b, alike))
    assert together.std(axis=1) / apart.std(axis=1) == pytest.approx([2, 2, 1], rel=0.05)


def test_an_interactions_dummy_is_the_gap_where_the_other_column_is_zero(rng):
    table = pd.DataFrame({"coast": np.arange(40) % 2, "income": rng.uniform(1, 9, 40)})
    table["y"] = rng.normal(size=40)
    for term, income in [("np.log(income)", 1), ("np.log(income / 4)", 4)]:
        fit = smf.ols(f"y ~ coast * {term}", table).fit()
        inland, coast = fit.predict(pd.DataFrame({"coast": [0, 1], "income": income}))
        assert fit.params["coast"] == pytest.approx(coast - inland)


@pytest.mark.real_data("housing.csv")
def test_a_surveys_interval_holds_the_states_gap_and_a_cap_shrinks_that_gap(rng):
    state = load_housing().query("ocean_proximity != 'ISLAND'")
    dummies = pd.get_dummies(state["ocean_proximity"], dtype=float).drop(columns="INLAND")
    X, y = np.c_[dummies, np.log(state["median_income"])], np.log(state["median_house_value"])
    y = y.to_numpy()
    truth, held = ols(y, X).params[1:4], []
    for _ in range(300):
        rows = rng.choice(len(y), 500, replace=False)
        low, high = ols(y[rows], X[rows]).get_robustcov_results("HC3").conf_int()[1:4].T
        held.append((low < truth) & (truth < high))
    assert np.mean(held) == pytest.approx(0.95, abs=0.025)
    assert (ols(np.minimum(y, np.log(400_000)), X).params[1:4] < truth).all()


@pytest.mark.real_data("housing.csv")
def test_the_surveys_bend_is_real_and_leaves_the_gaps_alone():
    survey = load_housing().query("ocean_proximity != 'ISLAND'").sample(500, random_state=0)
    dummies = pd.get_dummies(survey["ocean_proximity"], dtype=float).drop(columns="INLAND")
    y, income = np.log(survey[["median_house_value", "median_income"]].to_numpy()).T
    straight, bent = ols(y, dummies, income), ols(y, dummies, income, income**2)
    assert bent.params[-1] > 2 * bent.HC3_se[-1]
    assert bent.params[1:4] == pytest.approx(straight.params[1:4], abs=0.015)


def test_the_labs_loop_gives_the_published_fit_to_the_rand_data():
    health = sm.datasets.randhie.load_pandas()
    A, y = add_ones(health.exog), health.endog.to_numpy()
    w = fit_poisson(A, y, np.ones(len(y)))
    assert w[[0, 1, 5]] == pytest.approx([0.7004, -0.0525, 0.2717], abs=5e-5)
    assert dispersion(y, np.exp(A @ w), 10) == pytest.approx(6.28, abs=0.005)


def test_poisson_finds_the_total_of_amounts_with_zeros_where_a_log_misses_it(rng):
    x = rng.normal(size=3000)
    y = np.exp(3 + 0.5 * x + rng.normal(size=3000)) * (rng.rand(3000) < 0.7)
    fit = sm.GLM(y, add_ones(x), family=sm.families.Poisson()).fit()
    assert fit.predict().sum() == pytest.approx(y.sum())
    assert fit.params[1] == pytest.approx(0.5, abs=0.1)
    assert np.expm1(ols(np.log1p(y), x).predict()).sum() < 0.5 * y.sum()


def test_a_working_target_has_a_variance_of_one_over_the_mean_and_trust_counts_as_copies(rng):
    for mu in (0.5, 4, 25):
        assert np.var((rng.poisson(mu, 20_000) - mu) / mu) == pytest.approx(1 / mu, rel=0.05)
    A, z, trust = add_ones(rng.normal(size=6)), rng.normal(size=6), rng.randint(1, 5, 6)
    copied = np.linalg.lstsq(A.repeat(trust, axis=0), z.repeat(trust))[0]
    assert weighted_fit(A, z, trust) == pytest.approx(copied)


@pytest.mark.parametrize("mu", [0.1, 0.5, 0.75])
def test_a_step_in_the_log_odds_moves_a_chance_by_its_variance(rng, mu):
    variance, d = mu * (1 - mu), 1e-4
    assert expit(logit(mu) + d) - mu == pytest.approx(d * variance, rel=1e-3)
    working = ((rng.rand(50_000) < mu) - mu) / variance
    assert 1 / working.var() == pytest.approx(variance, rel=0.05)


def test_a_dispersion_of_nine_makes_the_usual_errors_a_third_of_the_truth(rng):
    A, family = add_ones(rng.normal(size=200)), sm.families.Poisson()
    samples = 9 * rng.poisson(np.exp(A @ [1, 0.3]), (250, 200))
    fits = [sm.GLM(y, A, family=family).fit(cov_type="HC0") for y in samples]
    weights, robust = np.transpose([(fit.params[1], fit.bse[1]) for fit in fits])
    usual = sm.GLM(samples[0], A, family=family).fit()
    assert usual.pearson_chi2 / usual.df_resid == pytest.approx(9, rel=0.25)
    assert weights.mean() == pytest.approx(0.3, abs=0.01)
    assert weights.std() / usual.bse[1] == pytest.approx(3, rel=0.15)
    assert np.mean(np.abs(weights - 0.3) < 1.96 * robust) > 0.91


def test_the_best_pooling_is_the_ratio_of_the_variances_and_winners_were_lucky(rng):
    sizes, truth = rng.randint(1, 9, 50_000), rng.normal(0, 1, 50_000)
    own = truth + rng.normal(0, 2 / np.sqrt(sizes))
    errors = {alpha: rmse(truth, sizes * own / (sizes + alpha)) for alpha in (0, 2, 3, 4, 5, 8, 99)}
    assert min(errors, key=errors.get) == 2**2 / 1**2
    winners = np.argsort(own)[-500:]
    assert own[winners].mean() > 2 * truth[winners].mean()
    assert sizes[winners].mean() < 0.5 * sizes.mean()


@pytest.mark.real_data("cars.csv")
def test_partial_pooling_wins_on_most_samples_of_cars_and_not_only_the_lessons():
    cars = load_cars().query("engine_fuel_type != 'electric' and highway_mpg < 100")
    wins = []
    for seed in range(30):
        models = cars.sample(frac=1, random_state=seed).drop_duplicates(["make", "model"])
        mpg = models.set_index("make")["highway_mpg"]
        tested, truth = mpg.iloc[:100].groupby("make"), mpg.iloc[100:].groupby("make").mean()
        overall = mpg.iloc[:100].mean()
        none, partial, complete = (
            (((tested.sum() + alpha * overall) / (tested.size() + alpha) - truth) ** 2).mean()
            for alpha in (0, 2, 1e9)
        )
        wins.append(partial < min(none, complete))
    assert np.mean(wins) > 0.6


def test_a_random_intercept_lets_in_more_confounding_with_fewer_rows_to_a_group(rng):
    biases = []
    for rows in (3, 30):
        groups = np.arange(80).repeat(rows)
        offset = rng.normal(size=80)[groups]
        x = offset + rng.normal(size=len(groups))
        y = x + offset + rng.normal(size=len(groups))
        biases.append(sm.MixedLM(y, add_ones(x), groups).fit().params[1] - 1)
        assert within_slope(x, y, groups) == pytest.approx(1, abs=0.15)
    assert biases[0] > 0.25 and abs(biases[1]) < 0.1


def test_fixed_effects_leave_in_a_confounder_that_changes_within_groups(rng):
    hidden, own, noise = rng.normal(size=(3, 3000))
    x = hidden + own
    assert within_slope(x, x + hidden + noise, np.arange(3000) // 10) > 1.4


def test_a_column_that_is_set_by_date_needs_clusters_of_dates_and_not_of_shops(rng):
    shop, date = np.divmod(np.arange(30 * 60), 60)
    A, held = add_ones(date % 3 == 0), []
    for _ in range(150):
        line = sm.OLS(rng.normal(size=60)[date] + rng.normal(size=len(date)), A)
        fits = [line.fit(cov_type="cluster", cov_kwds={"groups": by}) for by in (shop, date)]
        held.append([fit.pvalues[1] > 0.05 for fit in fits])
    by_shop, by_date = np.mean(held, axis=0)
    assert by_shop < 0.45 and by_date > 0.89


def test_a_mixed_models_predict_leaves_out_the_offsets(rng):
    table = pd.DataFrame({"shop": np.arange(60) // 6})
    table["y"] = table["shop"] + rng.normal(size=60)
    mixed = smf.mixedlm("y ~ 1", table, groups="shop").fit()
    assert np.allclose(mixed.predict(table), mixed.params["Intercept"])


def test_grunfelds_firms_have_runs_that_their_dummies_do_not_remove():
    firms = sm.datasets.grunfeld.load_pandas().data.query("firm != 'American Steel'")
    residuals = smf.ols("invest ~ value + capital + C(firm)", firms).fit().resid
    assert residuals.corr(residuals.groupby(firms["firm"]).shift()) > 0.5


def test_a_departure_from_the_co2_trend_has_mostly_faded_after_a_year():
    past = sm.datasets.co2.load_pandas().data["co2"].resample("MS").mean()["1965":"1991"]
    years, months = np.arange(len(past)) / 12, pd.get_dummies(past.index.month, drop_first=True)
    residuals = ols(past, years, years**2, months).resid
    assert residuals.autocorr(1) > 0.7 and abs(residuals.autocorr(12)) < 0.3


@pytest.mark.parametrize(("later_shocks", "low", "high"), [(1, 0.86, 0.93), (2, 0.5, 0.7)])
def test_a_backtests_range_holds_if_the_future_is_like_the_past(rng, later_shocks, low, high):
    shocks, time = rng.normal(size=(420, 300)), np.arange(420)
    shocks[360:] *= later_shocks
    series, A = 0.1 * time[:, None] + lfilter([1], [1, -0.7], shocks, axis=0), add_ones(time)
    misses = [
        series[at : at + 12] - A[at : at + 12] @ np.linalg.lstsq(A[:at], series[:at])[0]
        for at in range(180, 420, 12)
    ]
    backtest, future = np.split(np.abs(np.vstack(misses)), [180])
    assert low < np.mean(future <= np.quantile(backtest, 0.9, axis=0)) < high


@pytest.fixture(scope="module")
def lesson_27():
    """Return the imports of lesson 27 and the functions that it defines."""
    names = {}
    for cell in code_cells("27"):
        tree = ast.parse(cell.source)
        tree.body = [
            n for n in tree.body if type(n) in (ast.Import, ast.ImportFrom, ast.FunctionDef)
        ]
        exec(compile(tree, "lesson 27", "exec"), names)
    return SimpleNamespace(**names)


def test_the_backtest_gives_the_same_errors_in_any_unit(rng, lesson_27):
    months = pd.date_range("2000", periods=96, freq="MS")
    sales = pd.Series(np.arange(96) + 9 * (months.month == 12) + rng.normal(size=96), months)
    folds = lesson_27.TimeSeriesSplit(3, test_size=12)
    small, large = (
        lesson_27.backtest(lesson_27.columns(sales * unit, [12]), sales * unit, folds) / unit
        for unit in (1, 1e7)
    )
    assert np.allclose(small, large)


def test_a_months_margin_comes_only_from_errors_a_horizon_old(lesson_27):
    errors = pd.Series([1, -2, 9, -8, 3, 10.0])
    assert lesson_27.held(errors, 1, horizon=2).to_dict() == {3: False, 4: True, 5: False}


def test_runs_make_the_obvious_margin_fall_short_and_a_backtested_level_mends_it(rng, lesson_27):
    held = lesson_27.held

    def later_coverage(errors):
        levels = (level for level in (0.9, 0.95) if held(errors[:180], level).mean() >= 0.9)
        return [held(errors, level)[-120:].mean() for level in (0.9, next(levels, 0.99))]

    shocks = rng.normal(size=(150, 400))
    runs = [pd.Series(row[100:]) for row in lfilter([1], [1, -0.95], shocks)]
    assert np.mean([held(pd.Series(row[:180]), 0.9).mean() for row in shocks]) > 0.87
    assert np.mean([held(errors[:180], 0.9).mean() for errors in runs]) < 0.85
    obvious, backtested = np.mean([later_coverage(errors) for errors in runs], axis=0)
    assert obvious < 0.89 and 0.9 < backtested < 0.96


def test_a_recursive_forecasts_errors_build_up_with_the_horizon(rng):
    series = lfilter([1], [1, -0.8], rng.normal(size=(120, 206)))
    misses = np.array([row[200:] - recursive_forecast(row[:200], 1, 6) for row in series])
    assert misses[:, -1].std() > 1.3 * misses[:, 0].std()
