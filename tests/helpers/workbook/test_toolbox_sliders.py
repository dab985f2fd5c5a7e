"""The numbers behind Part III's sliders."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from matplotlib.figure import Figure
from sklearn.linear_model import Lasso, Ridge

from helpers import add_ones, cut_losses, rmse
from helpers.workbook import sliders
from helpers.workbook.sliders import toolbox

X, Y = np.array([1.0, 1.5, 2, 3, 4.5]), np.array([9.6, 10.1, 10, 10.8, 11.3])
Z = pd.DataFrame(np.random.RandomState(0).normal(size=(40, 3)), columns=["a", "b", "c"])
TARGET = 10 * Z["a"] - 4 * Z["b"] + np.sin(np.arange(40))
SLIDERS = {
    "rate": lambda: sliders.learning_rate(X, Y, 0.1),
    "round bowl": lambda: sliders.learning_rate((X - X.mean()) / X.std(), Y, 0.1),
    "degree": lambda: sliders.degree(X, Y, X + 0.2, Y, np.sqrt),
    "lasso": lambda: sliders.lasso_penalty(Z, TARGET),
    "intervals": sliders.intervals,
    "drag": lambda: sliders.drag_point(X, Y),
    "tree": lambda: sliders.tree_depth(X, 10_000 * Y, X + 0.6, 10_000 * Y),
}


@pytest.fixture
def drawn(monkeypatch):
    """Return a function that draws a figure at given values, or at one end of its sliders."""

    def draw_at(name, *values, end="min"):
        figure = Figure()

        def interact(draw, *controls, panels=1):
            ends = [
                10 ** getattr(c, end) if hasattr(c, "base") else getattr(c, end) for c in controls
            ]
            draw(*figure.subplots(1, panels, squeeze=False)[0], *(values or ends))

        monkeypatch.setattr(toolbox, "interact", interact)
        SLIDERS[name]()
        return figure.axes

    return draw_at


@pytest.mark.parametrize("name", SLIDERS)
def test_the_two_ends_of_a_slider_tell_different_stories(name, drawn):
    low, high = ([ax.get_title() for ax in drawn(name, end=end)] for end in ("min", "max"))
    assert low != high


def test_the_path_and_its_losses(drawn):
    left, right = drawn("rate", 0.1)
    path, bottom = (line.get_xydata() for line in left.lines)
    assert path[1] == pytest.approx([2.072, 5.12])
    assert bottom[0] == pytest.approx(np.polyfit(X, Y, 1)[::-1])
    assert right.lines[0].get_ydata() == pytest.approx([rmse(Y, a + b * X) ** 2 for a, b in path])


def test_the_rates_that_the_lesson_suggests(drawn):
    assert "bring" in drawn("rate", 0.12)[1].get_title()
    assert "raise" in drawn("rate", end="max")[1].get_title()
    path, bottom = (line.get_xydata() for line in drawn("round bowl", 0.5)[0].lines)
    assert path[1] == pytest.approx(bottom[0])


def test_the_polynomial_and_its_two_errors(drawn):
    left, right = drawn("degree", 2)
    grid, curve = left.lines[1].get_data()
    fit = np.poly1d(np.polyfit(X, Y, 2))
    own, new = (line.get_ydata() for line in right.lines[:2])
    assert curve == pytest.approx(fit(grid))
    assert [own[2], new[2]] == pytest.approx([rmse(Y, fit(X)), rmse(Y, fit(X + 0.2))])
    assert right.get_title().endswith(f"{new[2]:.2f}") and np.all(np.diff(own) < 0)


def test_the_lasso_and_ridge_bars(drawn):
    axes = drawn("lasso", 2)
    for ax, model in zip(axes, [Lasso(2, tol=1e-12), Ridge(2 * 40)], strict=True):
        assert [bar.get_width() for bar in ax.patches] == pytest.approx(model.fit(Z, TARGET).coef_)
    assert [ax.get_title() for ax in axes] == [
        "The lasso keeps 2 of 3 columns",
        "Ridge keeps 3 of 3 columns",
    ]


@pytest.mark.parametrize(("rows", "copies", "share"), [(5, 1, 95), (100, 1, 95), (10, 4, 60)])
def test_the_intervals_are_those_of_statsmodels_and_copies_spoil_them(rows, copies, share, drawn):
    (ax,) = drawn("intervals", rows, copies)
    assert int(ax.get_title().split()[3].rstrip("%")) == pytest.approx(share, abs=2)
    holds, misses = (np.array(bars.get_segments()).reshape(-1, 2, 2) for bars in ax.collections)
    assert all(low <= 0.5 <= high for low, high in holds[:, :, 1])
    assert not any(low <= 0.5 <= high for low, high in misses[:, :, 1])
    x = np.linspace(1, 4.5, rows)
    y = 0.5 * x + np.random.RandomState(1).normal(0, 0.2, rows)
    expected = sm.OLS(y.repeat(copies), add_ones(x.repeat(copies))).fit().conf_int()[1]
    (first,) = (bar for bar in [*holds, *misses] if bar[0, 0] == 1)
    assert first[:, 1] == pytest.approx(expected)


def test_the_dragged_car_has_its_leverage_and_tilts_the_line(drawn):
    (ax,) = drawn("drag", 8, 9)
    fit = sm.OLS(np.append(Y, 9), add_ones(np.append(X, 8))).fit()
    ends, heights = ax.lines[1].get_data()
    assert heights == pytest.approx(fit.predict(add_ones(ends)))
    assert f"leverage {fit.get_influence().hat_matrix_diag[-1]:.2f}" in ax.get_title()
    assert "from 0.48 to 0.48" in drawn("drag", 2.4, 16)[0].get_title()


@pytest.mark.parametrize("across", [0.5, 6, 12])
def test_the_dragged_car_never_hides_under_the_legend(drawn, across):
    (ax,) = drawn("drag", across, 16)
    ax.figure.set_size_inches(7.2, 3.4)
    ax.figure.draw_without_rendering()
    assert ax.get_legend().get_window_extent().y0 > ax.transData.transform((across, 16))[1] + 6


def test_a_tree_of_depth_one_steps_at_the_best_cut(drawn):
    (ax,) = drawn("tree", 1)
    cut = cut_losses(X, Y).idxmin()

    def stump(x):
        return 10_000 * np.where(x <= cut, Y[cut >= X].mean(), Y[cut < X].mean())

    grid, heights = ax.lines[1].get_data()
    assert 1000 * heights == pytest.approx(stump(grid))
    own, new = rmse(10_000 * Y, stump(X)), rmse(10_000 * Y, stump(X + 0.6))
    assert ax.get_title() == f"2 leaves: RMSE ${own:,.0f} in training, ${new:,.0f} in validation"
