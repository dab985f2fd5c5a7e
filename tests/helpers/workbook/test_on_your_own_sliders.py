"""The numbers behind Part IV's sliders."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from helpers.workbook import sliders
from helpers.workbook.sliders import on_your_own


def title(ax):
    return ax.get_title("left") or ax.get_title()


@pytest.fixture
def drawn(monkeypatch):
    """Return a function that draws a slider's figure at both ends, and then at a given value."""

    def draw_at(value, slider, *arguments):
        figures = []

        def interact(draw, control, panels=1):
            ends = [control.min, control.max]
            for at in [*(10.0**end if hasattr(control, "base") else end for end in ends), value]:
                figures.append(Figure())
                draw(*figures[-1].subplots(1, panels, squeeze=False)[0], at)

        monkeypatch.setattr(on_your_own, "interact", interact)
        slider(*arguments)
        return figures[-1].axes

    return draw_at


def test_the_cloud_of_weights_spreads_by_the_root_of_the_vif(drawn):
    [apart], [alike] = (drawn(value, sliders.inflation) for value in (0, np.sqrt(0.75)))
    assert "VIF of 4.0 makes each standard error 2.0 times" in title(alike)
    before, after = (ax.lines[0].get_xydata() for ax in (apart, alike))
    assert after.std(axis=0) / before.std(axis=0) == pytest.approx([2, 2], rel=0.1)
    assert after.sum(axis=1).std() < before.sum(axis=1).std()


def test_the_poisson_bars_have_a_variance_equal_to_their_mean(drawn):
    [ax] = drawn(9, sliders.poisson)
    chances = np.array([bar.get_height() for bar in ax.patches])
    counts = np.arange(len(chances))
    assert [chances @ counts, chances @ (counts - 9) ** 2] == pytest.approx([9, 9])


def test_pooling_shows_the_lessons_estimates_and_skips_a_group_with_no_truth(drawn):
    sizes, means, truth = pd.Series([1, 8, 2]), pd.Series([40, 40, 25]), pd.Series([33, 34, np.nan])

    def pooled(alpha):
        return (sizes * means + alpha * 25) / (sizes + alpha)

    left, right = drawn(2, sliders.pooling, pooled, sizes, truth)
    assert list(left.lines[1].get_ydata()) == [30, 37, 25]
    assert right.lines[1].get_ydata() == pytest.approx([3])


def test_memory_plots_each_month_against_the_one_before(drawn):
    _, right = drawn(0.5, sliders.memory, lambda share: np.array([[4, share, 2, 1]]))
    assert right.lines[0].get_xydata().tolist() == [[4, 0.5], [0.5, 2], [2, 1]]
