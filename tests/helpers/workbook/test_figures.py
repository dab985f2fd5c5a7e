"""The numbers behind the plots, which nbval does not compare."""

import warnings

import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import seaborn as sns

from helpers.method import datasets
from helpers.workbook import plots

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def keep_figures_open(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    with plt.rc_context(plots.STYLE):
        yield
    plt.close("all")


def test_bars_go_from_the_top_down_with_their_own_names_and_values():
    plots.bars(pd.Series({"a": -2.5, "b": 4000}), "title", "x", mark=90)
    ax = plt.gca()
    assert [bar.get_width() for bar in ax.patches] == [-2.5, 4000]
    assert [bar.get_center()[1] for bar in ax.patches] == pytest.approx(ax.get_yticks())
    assert [text.get_text() for text in ax.get_yticklabels()] == ["a", "b"]
    assert [text.get_text() for text in ax.texts] == ["-2.5", "4,000"]
    assert ax.yaxis_inverted() and ax.lines[0].get_xdata() == [90, 90]


@pytest.mark.parametrize("values", [[-270_000, 836_000], [-2e9, -1], [3e9, 0.5]])
def test_a_long_label_stays_inside_the_plot(values):
    plots.bars(pd.Series(values, ["a rather long name for a row = 12,345", "b"]), "title", "x")
    ax = plt.gca()
    plt.gcf().canvas.draw()
    for text in ax.texts:
        assert ax.bbox.x0 < text.get_window_extent().x0 < text.get_window_extent().x1 < ax.bbox.x1


def test_labels_appear_as_typed():
    name = r"Cost $ <b> per $\unit"
    plots.bars(pd.Series({name: -2.5, "b": 4}), name, name)
    ax = plt.gca()
    plt.gcf().canvas.draw()  # As maths, this text would be a syntax error.
    for text in [ax.xaxis.label, ax.get_yticklabels()[0]]:
        assert text.get_text() == name and not text.get_parse_math()


def test_actual_values_go_up_and_predictions_across():
    plots.against_truth([1, 2], [10, 20], "title", "price")
    ax = plt.gca()
    assert ax.collections[0].get_offsets().tolist() == [[10, 1], [20, 2]]
    assert ax.lines[0].get_xydata().tolist() == [[1, 1], [2, 2]]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Predicted price", "Actual price")


def test_residuals_keep_their_sign_and_go_up():
    plots.residuals([10, 20], [3, -1], "title", "Size", "m")
    ax = plt.gca()
    assert ax.collections[0].get_offsets().tolist() == [[10, 3], [20, -1]]
    assert ax.lines[0].get_ydata() == [0, 0]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Size", "Residual (m)")


BLOCKS = pd.DataFrame({"latitude": [34.0, 38], "longitude": [-118.0, -122]})


@pytest.mark.parametrize(("limit", "scale"), [(0, (-1, 8)), (5, (-5, 5))])
def test_maps_have_north_up_and_share_their_colour_bar(limit, scale):
    panels = {"first": [1, 2], "second": [-1, 8]}
    plots.california(BLOCKS, panels, "title", "unit", limit)
    for ax, (name, values) in zip(plt.gcf().axes, panels.items(), strict=False):
        (dots,) = ax.collections
        assert dots.get_offsets().tolist() == [[-118, 34], [-122, 38]]
        assert dots.get_array().tolist() == values and ax.get_title("left") == name
        assert dots.get_clim() == scale


def test_a_place_worth_more_than_predicted_is_red():
    plots.california(BLOCKS, {"": [4, -4]}, "title", "Residual", limit=5)
    (red, _, blue, _) = plt.gcf().axes[0].collections[0].to_rgba(4)
    assert red > blue


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize(
    "ends", [(1010, 1015), (2e3, 2e6), (5e4, 7.7e6), (1e8, 4e9), (2e9, 9e12), (1e-4, 3e-4)]
)
def test_ticks_are_written_in_full_and_do_not_overlap(ends, log):
    plots.against_truth(ends, ends, "title", "price", log=log)
    ax = plt.gca()
    plt.gcf().canvas.draw()
    low, high = ax.get_xlim()
    ticks = [t for t in ax.get_xticklabels() if low <= t.get_position()[0] <= high]
    assert len(ticks) >= 2 and not ax.xaxis.get_offset_text().get_text()
    for tick in ticks:
        value = float(tick.get_text().replace(",", "").replace("−", "-"))
        assert "e" not in tick.get_text() and value == pytest.approx(tick.get_position()[0])
    boxes = [tick.get_window_extent() for tick in ticks]
    assert np.all([a.x1 + 3 < b.x0 for a, b in zip(boxes, boxes[1:], strict=False)])


@pytest.mark.parametrize("simulated", [False, True])
def test_any_figure_is_stamped_on_practice_data_only(simulated, monkeypatch):
    monkeypatch.setattr(datasets, "practice_data_loaded", lambda: simulated)
    pd.Series([1, 2]).plot.hist()
    assert ["simulated" in text.get_text() for text in plt.gcf().texts] == [True] * simulated


def test_a_learners_own_pair_plot_does_not_warn():
    table = pd.DataFrame({"a": [1, 2, 4, 3], "b": [2, 1, 5, 7], "kind": list("xxyy")})
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        plots.use_style()
        sns.pairplot(table, hue="kind").figure.canvas.draw()
    assert [str(w.message) for w in caught if w.category is UserWarning] == []
