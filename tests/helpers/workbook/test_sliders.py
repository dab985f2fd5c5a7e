"""The numbers behind Part I's sliders, and how any slider is shown."""

import base64
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import Ridge

from helpers import split
from helpers.workbook import sliders
from helpers.workbook.sliders import first_model, live

X = np.random.RandomState(0).normal(size=(40, 5))
Y, PRICES = X[:, 0] + X[:, 1] ** 2, np.exp(X[:, 0] + 9)
SLIDERS = {
    "log": lambda: sliders.log_transform(PRICES),
    "seed": lambda: sliders.split_seed(PRICES),
    "line": lambda: sliders.line_by_hand([1, 2, 5], [10.1, 10.2, 11.5]),
    "outlier": sliders.outlier,
    "collinear": sliders.collinear,
    "penalty": lambda: sliders.penalty(X[:20], Y[:20], X[20:], Y[20:]),
}


@pytest.mark.parametrize("name", SLIDERS)
def test_the_picture_is_an_output_of_its_own_and_is_redrawn_at_both_ends(name, monkeypatch):
    outputs, controls = [], []

    def display(bundle, **options):
        outputs.append(bundle)
        return SimpleNamespace(update=display)

    def interact(draw, *given, **options):
        controls.extend(given)
        live.interact(draw, *given, **options)

    monkeypatch.setattr(live, "display", display)
    monkeypatch.setattr(first_model, "interact", interact)
    SLIDERS[name]()
    widget, picture = outputs
    assert live.WIDGET in widget and live.WIDGET not in picture
    assert base64.b64decode(picture["image/png"]).startswith(b"\x89PNG")
    for control in controls:
        for end in (control.min, control.max):
            before = outputs[-1]
            control.value = 10**end if hasattr(control, "base") else end
            assert outputs[-1]["image/png"] != before["image/png"]


@pytest.fixture
def drawn(monkeypatch):
    """Return a function that draws a slider's figure at given values, and returns its axes."""

    def draw_at(name, *values):
        figure = Figure()

        def interact(draw, *controls, panels=1):
            draw(*figure.subplots(1, panels, squeeze=False)[0], *values)

        monkeypatch.setattr(first_model, "interact", interact)
        SLIDERS[name]()
        return figure.axes

    return draw_at


def named_bars(ax):
    names = [tick.get_text() for tick in ax.get_xticklabels()]
    return dict(zip(names, [bar.get_height() for bar in ax.patches], strict=True))


@pytest.mark.parametrize(("power", "values"), [(0, np.log1p(PRICES)), (0.5, np.sqrt(PRICES + 1))])
def test_the_histogram_is_of_the_transformed_prices(drawn, power, values):
    (ax,) = drawn("log", power)
    counts, edges, _ = ax.patches[0].get_data()
    assert [edges[0], edges[-1]] == pytest.approx([values.min(), values.max()])
    assert counts.tolist() == np.histogram(values, 60)[0].tolist()
    assert f"skewness {pd.Series(values).skew():.1f}" in ax.get_title()


def test_the_marked_mean_is_that_of_the_validation_rows(drawn):
    (ax,) = drawn("seed", 7)
    mean = split(pd.DataFrame({"price": PRICES}), seed=7)[1]["price"].mean()
    overall, others, marked = ax.lines
    assert overall.get_ydata()[0] == pytest.approx(PRICES.mean())
    assert marked.get_xydata()[0] == pytest.approx([7, mean])
    assert others.get_ydata()[7] == pytest.approx(mean) and f"${mean:,.0f}" in ax.get_title()


def test_the_misses_run_from_each_car_to_the_line(drawn):
    (ax,) = drawn("line", 10, 0.1)
    assert ax.collections[0].get_segments()[2].tolist() == [[5, 11.5], [5, 10.5]]
    line, cars = ax.lines
    assert line.get_ydata() == pytest.approx(10 + 0.1 * line.get_xdata())
    best = np.polyfit(*cars.get_xydata().T, 1, full=True)[1][0]
    assert f"add up to 1.00; the best line reaches {best:.2f}" in ax.get_title()


@pytest.mark.parametrize("corner", [(8, -0.5), (8, 1), (12, -0.5), (12, 1)])
def test_the_line_never_leaves_its_plot(drawn, corner):
    (ax,) = drawn("line", *corner)
    low, high = ax.get_ylim()
    assert all(low < y < high for line in ax.lines for y in line.get_ydata())


def test_the_outlier_moves_the_two_scores(drawn):
    left, right = drawn("outlier", 20)
    errors = np.array([bar.get_height() for bar in left.patches])
    assert errors[-1] == 20
    scores = {"MAE": np.abs(errors).mean(), "RMSE": np.sqrt(np.mean(errors**2))}
    assert named_bars(right) == pytest.approx(scores)


def test_alike_columns_trade_weight_around_the_truth(drawn):
    (_, apart), (columns, alike) = drawn("collinear", 1), drawn("collinear", 0.01)
    assert np.corrcoef(columns.lines[0].get_xydata().T)[0, 1] > 0.999
    steady, wild = apart.lines[0].get_xydata(), alike.lines[0].get_xydata()
    assert steady.mean(axis=0) == pytest.approx([1, 1], abs=0.05)
    assert wild.std() > 20 * steady.std() and wild.sum(axis=1) == pytest.approx(2, abs=0.2)


def test_the_penalty_shows_the_weights_and_each_error_under_its_own_name(drawn):
    left, right = drawn("penalty", 3)
    peer = Ridge(3).fit(X[:20], Y[:20])
    assert [top[1] for _, top in left.collections[0].get_segments()] == pytest.approx(peer.coef_)
    squares = (Y - peer.predict(X)) ** 2
    scores = {"Training": squares[:20].mean() ** 0.5, "Validation": squares[20:].mean() ** 0.5}
    assert named_bars(right) == pytest.approx(scores)
