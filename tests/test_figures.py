"""The numbers behind plots and sliders, which nbval does not compare."""

import ipywidgets
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from helpers.workbook import plots, sliders

matplotlib.use("agg")
X = np.random.RandomState(0).normal(size=(40, 5))
SLIDERS = {
    "log": lambda: sliders.log_transform(np.exp(X[:, 0] + 9)),
    "seed": lambda: sliders.split_seed(X[:, 0]),
    "line": lambda: sliders.line_by_hand([1, 2, 3], [10.1, 10.2, 11.3]),
    "outlier": sliders.outlier,
    "collinear": sliders.collinear,
    "penalty": lambda: sliders.penalty(X[:20], X[:20, 0], X[20:], X[20:, 0]),
}


@pytest.fixture(autouse=True)
def keep_figures_open(monkeypatch):
    monkeypatch.setattr(plt, "show", lambda: None)
    yield
    plt.close("all")


@pytest.mark.parametrize("name", SLIDERS)
def test_each_slider_has_a_static_figure_and_redraws_at_both_ends(name, monkeypatch):
    bundles, boxes, real = [], [], ipywidgets.VBox
    monkeypatch.setattr(sliders, "show", bundles.append)
    monkeypatch.setattr(ipywidgets, "VBox", lambda parts: boxes.append(real(parts)) or boxes[0])
    SLIDERS[name]()
    *controls, image = boxes[0].children
    assert bundles[0]["image/png"].startswith(b"\x89PNG")
    for control in controls:
        for end in (-1e9, 1e9):
            before = image.value
            control.value = end if not hasattr(control, "base") else 10 ** (end / 1e8)
            assert image.value != before


def drawn(name, monkeypatch, *values):
    def draw_once(draw, *controls, panels=1):
        draw(*plt.subplots(1, panels, squeeze=False)[1][0], *values)

    monkeypatch.setattr(sliders, "_interact", draw_once)
    SLIDERS[name]()
    return plt.gcf().axes


def test_sliders_draw_the_right_numbers(monkeypatch):
    assert "add up to 1.00" in drawn("line", monkeypatch, 10, 0.1)[0].get_title()
    errors, scores = (
        [bar.get_height() for bar in ax.patches] for ax in drawn("outlier", monkeypatch, 20)
    )
    assert errors[-1] == 20
    assert scores == pytest.approx([np.mean(np.abs(errors)), np.sqrt(np.mean(np.square(errors)))])
    far, near = (
        np.std(drawn("collinear", monkeypatch, d)[1].lines[0].get_xdata()) for d in (1, 0.01)
    )
    assert near > 20 * far


def test_labels_appear_as_typed():
    name = r"Cost $ <b> per $\unit"
    plots.bars(pd.Series({name: -2.5, "b": 4}), name, name)
    ax = plt.gca()
    plt.gcf().canvas.draw()  # As maths, this text would be a syntax error.
    assert [bar.get_width() for bar in ax.patches] == [-2.5, 4]
    for text in [ax.xaxis.label, ax.get_yticklabels()[0]]:
        assert text.get_text() == name and not text.get_parse_math()


def test_actual_values_go_up_and_predictions_across():
    plots.against_truth([1, 2], [10, 20], "title", "price")
    assert plt.gca().collections[0].get_offsets().tolist() == [[10, 1], [20, 2]]
