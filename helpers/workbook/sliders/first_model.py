"""The sliders of Part I."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.method.inputs import as_pair, as_vector
from helpers.method.linear import fit_linear
from helpers.method.metrics import mae, rmse
from helpers.method.splits import shuffle_and_cut
from helpers.workbook.plots import BLUE, GREY, ORANGE, RED, label, plain_ticks
from helpers.workbook.sliders.live import interact, log_slider, slider


def log_transform(prices: ArrayLike) -> None:
    """Slide from the prices as they are to their logarithm."""
    values = as_vector(prices, "prices") + 1

    def draw(ax: Axes, power: float) -> None:
        squeezed = values**power if power > 0 else np.log(values)
        ax.stairs(*np.histogram(squeezed, bins=60), fill=True)
        form = f"Price to the power {power:g}" if power > 0 else "The log of the price"
        title = f"{form}: skewness {pd.Series(squeezed).skew():.1f} (0 is symmetric)"
        label(ax, title, "Transformed price", "Cars")
        plain_ticks(ax.xaxis)

    interact(draw, slider("Power (0 is log)", 0.5, 0, 1, 0.05))


def split_seed(y: ArrayLike) -> None:
    """Slide the seed, and watch the validation rows' mean move."""
    values = as_vector(y, "y")
    parts = (shuffle_and_cut(len(values), seed, 0.2, 0.2) for seed in range(40))
    means = np.array([values[val].mean() for _, val, _ in parts])

    def draw(ax: Axes, seed: float) -> None:
        ax.axhline(values.mean(), color=GREY, linestyle="--", label="mean of all cars")
        ax.plot(means, "o", alpha=0.5, label="other seeds")
        ax.plot(seed, means[int(seed)], "D", color=RED, markersize=10, label="this seed")
        ax.legend(ncols=3, loc="upper center")
        ax.margins(y=0.25)
        title = (
            f"The seed is luck: with seed {seed:g} the validation mean is ${means[int(seed)]:,.0f}"
        )
        label(ax, title, "Seed", "Mean validation price ($)")
        plain_ticks(ax.yaxis)

    interact(draw, slider("Seed", 2, 0, 39, 1))


def line_by_hand(x: ArrayLike, y: ArrayLike) -> None:
    """Slide a line's intercept and weight, to fit log prices to hundreds of horsepower."""
    x, y = as_pair(x, y)
    best = np.sum((y - fit_linear(x, y).predict(x)) ** 2)

    def draw(ax: Axes, intercept: float, weight: float) -> None:
        predictions, ends = intercept + weight * x, np.array([0, x.max() + 0.5])
        ax.vlines(x, y, predictions, color=RED, linewidth=1, label="miss")
        ax.plot(ends, intercept + weight * ends, color="black", label="your line")
        ax.plot(x, y, "o", label="car")
        # The usual view, widened only when the line would leave it.
        heights = np.concatenate([y, intercept + weight * ends])
        ax.set(xlim=ends, ylim=(min(8.5, heights.min() - 0.2), max(13.5, heights.max() + 0.2)))
        ax.legend(loc="upper left")
        total = np.sum((y - predictions) ** 2)
        title = f"The squared misses add up to {total:.2f}; the best line reaches {best:.2f}"
        label(ax, title, "Horsepower (hundreds)", "Log price")

    interact(draw, slider("Intercept", 10, 8, 12, 0.02), slider("Weight", 0.1, -0.5, 1, 0.01))


def outlier() -> None:
    """Slide one residual away from nineteen others, and watch RMSE and MAE respond."""
    ordinary = np.random.RandomState(3).normal(0, 1, 19)

    def draw(left: Axes, right: Axes, size: float) -> None:
        errors = np.append(ordinary, size)
        left.bar(np.arange(1, 21), errors, color=[BLUE] * 19 + [RED])
        left.set(ylim=(-3, 21), xticks=[1, 10, 20])
        label(left, "One large miss…", "Row", "Residual")
        scores = [mae(errors, np.zeros(20)), rmse(errors, np.zeros(20))]
        right.bar_label(right.bar(["MAE", "RMSE"], scores, color=[BLUE, ORANGE]), fmt="%.2f")
        right.set_ylim(0, 5)
        label(right, "…moves RMSE more than MAE", "", "Score")

    interact(draw, slider("The last miss", 12, 0, 20, 0.5), panels=2)


def collinear() -> None:
    """Slide two columns together, and watch the fitted weights lose their footing."""
    rng = np.random.RandomState(0)
    first, other, noises = rng.normal(size=30), rng.normal(size=30), rng.normal(0, 0.3, (40, 30))

    def draw(left: Axes, right: Axes, difference: float) -> None:
        X = np.column_stack([first, np.sqrt(1 - difference**2) * first + difference * other])
        weights = np.array([fit_linear(X, X.sum(axis=1) + noise).weights for noise in noises])
        left.plot(*X.T, "o")
        left.set(xlim=(-3, 3), ylim=(-3, 3))
        label(left, "The more alike the columns…", "Column 1", "Column 2")
        right.plot(*weights.T, "o", color=ORANGE, alpha=0.7, label="40 fits")
        right.plot(1, 1, "k+", markersize=14, label="true weights")
        right.set(xlim=(-9, 11), ylim=(-9, 11))
        right.legend(loc="upper right")
        label(right, "…the wilder the weights", "Weight 1", "Weight 2")

    interact(draw, log_slider("Difference", 10**-1.75, -2, 0), panels=2)


def penalty(X: ArrayLike, y: ArrayLike, X_val: ArrayLike, y_val: ArrayLike) -> None:
    """Slide the ridge penalty, and watch the weights shrink and the errors respond."""
    reach = 1.1 * np.abs(fit_linear(X, y, 1e-3).weights).max()

    def draw(left: Axes, right: Axes, alpha: float) -> None:
        model = fit_linear(X, y, alpha)
        left.vlines(np.arange(len(model.weights)), 0, model.weights, linewidth=3)
        left.set_ylim(-reach, reach)
        label(left, "The penalty shrinks the weights…", "Column", "Weight")
        scores = [rmse(y, model.predict(X)), rmse(y_val, model.predict(X_val))]
        right.bar_label(
            right.bar(["Training", "Validation"], scores, color=[BLUE, ORANGE]), fmt="%.2f"
        )
        right.set_ylim(0, max(1.5, 1.1 * scores[1]))
        label(right, "…and moves both errors", "", "RMSE (log price)")

    interact(draw, log_slider("Penalty α", 1, -3, 4), panels=2)
