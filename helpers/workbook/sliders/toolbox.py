"""The sliders of Part III."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.polynomial import Polynomial
from numpy.typing import ArrayLike
lazy from scipy import stats
lazy from sklearn.tree import DecisionTreeRegressor

from helpers.method.inputs import Array, as_pair
from helpers.method.linear import fit_linear
from helpers.method.metrics import rmse
from helpers.method.textbook import add_ones
from helpers.workbook.plots import BLUE, GREY, ORANGE, RED, label
from helpers.workbook.sliders.live import interact, log_slider, slider
lazy from helpers.method.toolbox import coordinate_descent, gradient_descent


def learning_rate(x: ArrayLike, y: ArrayLike, rate: float) -> None:
    """Slide the learning rate, and watch forty steps of gradient descent on one feature."""
    x, y = as_pair(x, y)
    A = add_ones(x)
    best = np.linalg.lstsq(A, y)[0]
    limit = 1 / np.linalg.eigvalsh(A.T @ A / len(y)).max()
    reach = np.linalg.norm(best) * np.linspace(-0.7, 0.7, 80)
    grid = np.stack(np.meshgrid(0.6 * best[0] + reach, best[1] + reach), axis=-1)

    def loss(weights: Array) -> Array:
        return np.mean((y - weights @ A.T) ** 2, axis=-1)

    lowest = float(loss(best))

    def draw(left: Axes, right: Axes, rate: float) -> None:
        path = gradient_descent(x, y, rate, 40)
        rings = lowest + loss(path[0]) * np.linspace(0.1, 2.1, 11) ** 2
        left.contour(grid[..., 0], grid[..., 1], loss(grid), rings, colors=GREY, linewidths=0.5)
        left.set(xlim=left.get_xlim(), ylim=left.get_ylim(), aspect=1)
        left.plot(*path.T, ".-", color=BLUE, linewidth=1, label="steps")
        left.plot(*best, "*", color=RED, markersize=11, label="bottom")
        left.legend(loc="lower left")
        left.grid(False)
        label(left, "Forty steps from (0, 0)…", "Intercept", "Weight")
        losses = loss(path)
        right.semilogy(losses)
        right.axhline(lowest, color=RED, linestyle="--", label="lowest possible")
        right.set_ylim(lowest / 3, 30 * losses[0])
        right.legend(loc="upper right")
        verb = "raise" if losses[-1] > losses[0] else "bring"
        label(right, f"…{verb} the MSE to {losses[-1]:,.3f}", "Step", "MSE (log scale)")

    interact(draw, slider("Learning rate", rate, 0.01, round(1.08 * limit, 2), 0.01), panels=2)


def degree(
    x: ArrayLike, y: ArrayLike, x_new: ArrayLike, y_new: ArrayLike, truth: Callable[[Array], Array]
) -> None:
    """Slide a polynomial's degree, and watch its errors on its own points and on new ones."""
    (x, y), (x_new, y_new) = as_pair(x, y), as_pair(x_new, y_new)
    curves = [Polynomial.fit(x, y, degree) for degree in range(len(x))]
    errors = np.array([[rmse(y, curve(x)), rmse(y_new, curve(x_new))] for curve in curves])
    grid = np.linspace(x.min(), x.max(), 300)

    def draw(left: Axes, right: Axes, degree: float) -> None:
        left.plot(grid, truth(grid), "--", color=GREY, label="truth")
        left.plot(grid, curves[int(degree)](grid), color=RED, label="fit")
        left.plot(x, y, "o")
        left.set_ylim(y.min() - np.ptp(y) / 2, y.max() + np.ptp(y) / 2)
        left.legend(loc="upper left", ncols=2)
        label(left, f"Degree {degree:g} misses new points…", "x", "y")
        right.plot(errors[:, 0], ".--", label="training")
        right.plot(errors[:, 1], ".-", label="new points")
        right.axvline(degree, color=RED, linewidth=1)
        right.set_ylim(0, 1.4 * errors[:, 1].max())
        right.set_xticks(range(0, len(x), 2))
        right.legend(loc="upper center")
        label(right, f"…by an RMSE of {errors[int(degree), 1]:.2f}", "Degree", "RMSE")

    interact(draw, slider("Degree", len(x) - 3, 0, len(x) - 1, 1), panels=2)


def lasso_penalty(Z: pd.DataFrame, y: ArrayLike) -> None:
    """Slide the penalty on standardised columns, and compare the lasso's weights with ridge's."""
    reach = 1.1 * np.abs(fit_linear(Z, y).weights).max()

    def draw(left: Axes, right: Axes, alpha: float) -> None:
        lasso, ridge = coordinate_descent(Z, y, alpha), fit_linear(Z, y, len(Z) * alpha)
        for ax, name, model, colour in [
            (left, "The lasso", lasso, BLUE),
            (right, "Ridge", ridge, ORANGE),
        ]:
            ax.barh(Z.columns, model.weights, color=colour)
            ax.axvline(0, color="black", linewidth=0.8)
            ax.set_xlim(-reach, reach)
            ax.invert_yaxis()
            kept = np.count_nonzero(model.weights)
            label(ax, f"{name} keeps {kept} of {Z.shape[1]} columns", "Weight", "")

    interact(draw, log_slider("Penalty α", 10**0.75, -1, 1.75), panels=2)


def intervals() -> None:
    """Slide the size of a sample and the copies of each row, and count the intervals that hold."""

    def draw(ax: Axes, rows: float, copies: float) -> None:
        rng, n = np.random.RandomState(1), int(rows * copies)
        x = np.linspace(1, 4.5, int(rows))
        y = 0.5 * x + rng.normal(0, 0.2, (2000, len(x)))
        # Fit every sample at once. Copies leave a fit as it is, and multiply each of its sums.
        x, y = x - x.mean(), y - y.mean(axis=1, keepdims=True)
        weights = y @ x / (x @ x)
        loss = copies * np.sum((y - np.outer(weights, x)) ** 2, axis=1)
        margins = stats.t.ppf(0.975, n - 2) * np.sqrt(loss / (n - 2) / (copies * x @ x))
        holds = np.abs(weights - 0.5) <= margins
        for name, wanted, colour, marker in [
            ("holds", True, BLUE, "."),
            ("misses", False, RED, "x"),
        ]:
            shown = np.flatnonzero(holds[:60] == wanted)
            style = {"color": colour, "marker": marker, "linestyle": "", "elinewidth": 1}
            ax.errorbar(shown + 1, weights[shown], margins[shown], label=name, **style)  # type: ignore[arg-type]
        ax.axhline(0.5, color="black", linewidth=1, label="true weight")
        ax.set(xlim=(0, 61), ylim=(0, 1.1))
        ax.legend(ncols=3, loc="upper center")
        title = f"Of 2,000 intervals, {holds.mean():.0%} hold the true weight"
        label(ax, title, "Sample (the first 60)", "Weight, with its 95% interval")

    interact(draw, slider("Cars in a sample", 10, 5, 100, 5), slider("Copies of each", 1, 1, 10, 1))


def drag_point(x: ArrayLike, y: ArrayLike) -> None:
    """Slide one more car around the others, and watch the least-squares line follow it."""
    x, y = as_pair(x, y)
    without, ends = fit_linear(x, y), np.array([0.0, 12.5])

    def draw(ax: Axes, across: float, up: float) -> None:
        xs, ys = np.append(x, across), np.append(y, up)
        model = fit_linear(xs, ys)
        leverage = 1 / len(xs) + (across - xs.mean()) ** 2 / np.sum((xs - xs.mean()) ** 2)
        ax.plot(ends, without.predict(ends), "--", color=GREY, label="line without it")
        ax.plot(ends, model.predict(ends), color="black", label="line with it")
        ax.plot(x, y, "o")
        ax.plot(across, up, "D", color=RED, markersize=9, label="your car")
        ax.set(xlim=ends, ylim=(7.5, 18))
        ax.legend(loc="upper center", ncols=3)  # Above the highest that the car can go.
        change = f"from {without.weights[0]:.2f} to {model.weights[0]:.2f}"
        title = f"With leverage {leverage:.2f}, one car takes the slope {change}"
        label(ax, title, "Horsepower (hundreds)", "Log price")

    interact(
        draw, slider("Its horsepower", 10, 0.5, 12, 0.1), slider("Its log price", 10, 8, 16, 0.1)
    )


def tree_depth(x: ArrayLike, y: ArrayLike, x_val: ArrayLike, y_val: ArrayLike) -> None:
    """Slide the depth of a tree that predicts house values from income."""
    (x, y), (x_val, y_val) = as_pair(x, y), as_pair(x_val, y_val)
    grid = np.linspace(0, 1.05 * x.max(), 1500)

    def draw(ax: Axes, depth: float) -> None:
        tree = DecisionTreeRegressor(max_depth=int(depth), random_state=0).fit(x[:, None], y)
        ax.plot(x, y / 1000, ".", alpha=0.5)
        ax.plot(grid, tree.predict(grid[:, None]) / 1000, color=RED, linewidth=1.3)
        own, new = rmse(y, tree.predict(x[:, None])), rmse(y_val, tree.predict(x_val[:, None]))
        title = (
            f"{tree.get_n_leaves()} leaves: RMSE ${own:,.0f} in training, ${new:,.0f} in validation"
        )
        label(ax, title, "Median income (tens of thousands of $)", "House value (thousands of $)")

    interact(draw, slider("Depth", 2, 1, 14, 1))
