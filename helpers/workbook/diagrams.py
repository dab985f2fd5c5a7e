"""Drawings that explain an idea, where the drawing code is not part of the lesson."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Polygon, Rectangle

from helpers.workbook.plots import BLUE, GREEN, GREY, ORANGE, RED, label, show


def _canvas(title: str, height: float) -> Axes:
    ax = plt.subplots(figsize=(7.2, height))[1]
    label(ax, title, "", "")
    ax.set_axis_off()
    return ax


def _box(ax: Axes, x: float, y: float, width: float, text: str, colour: str) -> None:
    ax.add_patch(Rectangle((x, y), width, 0.9, facecolor=colour + "55", edgecolor="white", lw=2))
    ax.text(x + width / 2, y + 0.45, text, ha="center", va="center")
    ax.autoscale_view()


def notation(X: np.ndarray, y: np.ndarray, names: Sequence[str], target: str) -> None:
    """Show a small matrix and its target, with one row's feature vector picked out."""
    ax = _canvas("Each row of X describes one car, and y holds its price", 2.6)
    for i, row in enumerate(np.column_stack([X, y])):
        for j, value in enumerate(row):
            colour = GREEN if j == len(names) else ORANGE if i == 1 else BLUE
            _box(ax, j + 0.3 * (j == len(names)), -i, 1, f"{value:.0f}", colour)
    for j, name in enumerate([*names, target]):
        ax.text(j + 0.5 + 0.3 * (j == len(names)), 1.1, name, ha="center")
    ax.text(-0.05, -0.55, r"feature vector $\mathbf{x}_2$ →", ha="right", va="center")
    ax.text(len(names) + 1.35, -0.55, "← $y_2$", va="center")
    ax.text(len(names) / 2, 0.4 - len(X), "feature matrix $X$", ha="center")
    ax.text(len(names) + 0.8, 0.4 - len(X), r"target vector $\mathbf{y}$", ha="center")
    ax.set(ylim=(0.2 - len(X), 1.7), xlim=(-1.3, len(names) + 1.8))
    plt.show()


def three_parts() -> None:
    """Show the jobs of the training, validation and test rows."""
    ax = _canvas("Each part of the data has one job", 1.9)
    parts = [("Training, 60%", "fit each candidate model", BLUE, 0, 6)]
    parts += [("Validation, 20%", "choose among\nthe candidates", ORANGE, 6, 2)]
    parts += [("Test, 20%", "score the choice,\nonce", GREEN, 8, 2)]
    for name, job, colour, start, width in parts:
        _box(ax, start, 0, width, name, colour)
        ax.text(start + width / 2, -0.1, job, ha="center", va="top")
    ax.set(ylim=(-0.8, 1), xlim=(0, 10))
    plt.show()


def folds(k: int = 5) -> None:
    """Show how each fold takes a turn at being scored."""
    ax = _canvas("Every row is scored once, by a model that did not see it", 2.5)
    for turn in range(k):
        ax.text(-0.05, 0.45 - turn, f"Turn {turn}", ha="right", va="center")
        ax.text(turn + 0.5, 1.1, f"Fold {turn}", ha="center")
        for fold in range(k):
            _box(ax, fold, -turn, 1, *(("SCORE", ORANGE) if fold == turn else ("fit", BLUE)))
    ax.set(ylim=(1 - k, 1.8), xlim=(-0.6, k))
    plt.show()


def bowl(x: np.ndarray, y: np.ndarray) -> None:
    """Show the squared loss of lines through the points, as a contour map."""
    w0, w1 = np.meshgrid(np.linspace(8, 10.4, 200), np.linspace(0, 1, 200))
    loss = sum((target - (w0 + w1 * value)) ** 2 for value, target in zip(x, y, strict=True))
    ax = plt.subplots()[1]
    ax.clabel(ax.contour(w0, w1, loss, levels=[0.2, 0.5, 1, 2, 4, 8], colors=BLUE))
    lowest = w0.flat[np.argmin(loss)], w1.flat[np.argmin(loss)]
    ax.plot(*lowest, "k*", markersize=12, label="lowest loss")
    ax.legend(loc="lower left", edgecolor="black")
    show("The loss is a bowl with one lowest point", "Intercept", "Weight")


def projection() -> None:
    """Show the fitted values as the shadow of y on the plane that the columns span."""
    ax = _canvas("The best prediction is the point of the plane directly below y", 3.4)
    ax.add_patch(Polygon([(-1, -0.7), (5.6, -0.7), (7.8, 1.5), (1.2, 1.5)], color=BLUE, alpha=0.12))
    arrows = [
        ((0, 0), (2.2, -0.4), GREY, "column of ones", (2.3, -0.5)),
        ((0, 0), (1.5, 1.25), GREY, "", (0, 0)),
        ((0, 0), (4.5, 2.9), "black", r"targets $\mathbf{y}$", (2.2, 2.15)),
        ((0, 0), (4.5, 0.4), BLUE, r"predictions $A\mathbf{w}$", (4.4, 0.05)),
        ((4.5, 0.4), (4.5, 2.9), RED, r"residuals $\mathbf{e}$", (4.6, 2)),
    ]
    for start, end, colour, text, place in arrows:
        style = {"arrowstyle": "-|>", "color": colour, "lw": 2, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", end, start, arrowprops=style)
        ax.annotate(text, place, color=colour)
    ax.text(1.45, 1.3, "feature column", ha="right", color=GREY)
    ax.plot([4.25, 4.25, 4.5], [0.38, 0.63, 0.65], color=RED, linewidth=1)
    ax.text(5.1, 0.9, "all that the\nmodel can predict", color=BLUE, style="italic")
    ax.set(xlim=(-1, 7.9), ylim=(-0.8, 3.1))
    plt.show()
