"""The sliders of Part IV. They only draw: the lessons do their own modelling."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
lazy from scipy import stats

from helpers.method.inputs import Array
from helpers.workbook.plots import BLUE, GREY, ORANGE, RED, label
from helpers.workbook.sliders.live import interact, log_slider, slider


def inflation() -> None:
    """Slide the correlation of two columns, and watch their weights vary from sample to sample."""
    rows, samples = 50, 400

    def draw(ax: Axes, correlation: float) -> None:
        # With standardised columns and noise of 1, the weights vary as the Gram matrix's inverse.
        gram = rows * np.array([[1, correlation], [correlation, 1]])
        chance = np.random.RandomState(0).normal(size=(2, samples))
        first, second = 1 + np.linalg.cholesky(np.linalg.inv(gram)) @ chance
        ax.plot(first, second, ".", alpha=0.5, label="one sample's fit")
        ax.plot(1, 1, "*", color=RED, markersize=12, label="true weights")
        ax.set(xlim=(-2, 4), ylim=(-2, 4))
        ax.legend(loc="upper right")
        vif = 1 / (1 - correlation**2)
        title = f"A VIF of {vif:.1f} makes each standard error {np.sqrt(vif):.1f} times as large"
        label(ax, title, "Weight of the first column", "Weight of the second")

    interact(draw, slider("Correlation", 0.95, 0, 0.99, 0.01))


def poisson() -> None:
    """Slide the mean of a Poisson distribution, and watch its shape and its spread."""
    counts = np.arange(36)

    def draw(ax: Axes, mean: float) -> None:
        ax.bar(counts, stats.poisson.pmf(counts, mean))
        title = f"With a mean of {mean:g}, the standard deviation is {np.sqrt(mean):.1f}"
        label(ax, title, "Count", "Chance")

    interact(draw, slider("Mean", 3, 0.5, 20, 0.5))


def pooling(estimate: Callable[[float], pd.Series], sizes: pd.Series, truth: pd.Series) -> None:
    """Slide the penalty in ``estimate``, which gives each make's mpg from ``sizes`` cars of it."""
    own, penalties = estimate(0), np.geomspace(0.01, 100, 33)
    places = sizes + np.random.RandomState(0).uniform(-0.3, 0.3, len(sizes))

    def error(alpha: float) -> float:
        return float(np.sqrt(np.mean((estimate(alpha) - truth) ** 2)))

    errors = [error(alpha) for alpha in penalties]

    def draw(left: Axes, right: Axes, alpha: float) -> None:
        left.vlines(places, own, estimate(alpha), color=GREY, linewidth=0.8)
        left.plot(places, own, "o", color=ORANGE, fillstyle="none", label="own mean")
        left.plot(places, estimate(alpha), ".", color=BLUE, label="estimate")
        left.legend(loc="upper right")
        left.locator_params(axis="x", integer=True)
        label(left, "Small groups move most…", "Cars in the sample", "Miles per gallon")
        right.semilogx(penalties, errors)
        right.plot(alpha, error(alpha), "o", color=RED)
        right.xaxis.set_major_formatter("{x:g}")
        label(right, f"…for an RMSE of {error(alpha):.2f}", "α (log scale)", "RMSE (mpg)")

    interact(draw, log_slider("Pooling α", 1, -2, 2), panels=2)


def memory(noise: Callable[[float], Array]) -> None:
    """Slide the share of its last value that ``noise`` keeps. It returns a series in each row."""

    def draw(left: Axes, right: Axes, share: float) -> None:
        series = noise(share)[0]
        left.plot(series, linewidth=1)
        left.axhline(0, color="black", linewidth=1)
        label(left, f"Noise that keeps {share:.0%}…", "Month", "Noise")
        right.plot(series[:-1], series[1:], ".")
        correlation = np.corrcoef(series[:-1], series[1:])[0, 1]
        label(right, f"…has a correlation of {correlation:.2f}", "Last month", "This month")

    interact(draw, slider("Share kept", 0.8, 0, 1, 0.05), panels=2)
