"""The course's plot style, and the few figures that several lessons draw."""

import warnings
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter
from numpy.typing import ArrayLike

from helpers.method import datasets
from helpers.method.notes import rounded

# Okabe and Ito's palette, whose colours stay distinct with any common colour-blindness.
BLUE, ORANGE, GREEN, RED, PINK, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
GREY = "#777777"

STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.formatter.limits": (-7, 15),
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.prop_cycle": plt.cycler(color=[BLUE, ORANGE, GREEN, RED, PINK, SKY]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.figsize": (7.2, 3.6),
    "figure.hooks": [f"{__name__}:stamp"],
    "figure.titlesize": 12,
    "figure.titleweight": "bold",
    "grid.color": "#E8E8E8",
    "legend.edgecolor": "white",
}


def use_style() -> None:
    """Give all later figures the course's look, and show up to 20 columns of a table."""
    plt.rcParams.update(STYLE)
    pd.set_option("display.max_columns", 20)
    pd.set_option("display.html.use_mathjax", False)  # A $ in a table is money, not maths.
    # seaborn's grids, such as the pair plot, swap our layout for their own, which does no harm.
    warnings.filterwarnings("ignore", "The figure layout has changed to tight")


def stamp(figure: Figure) -> None:
    """Write across the figure that practice data is in use, if it is."""
    if datasets.practice_data_loaded():
        text = "PRACTICE DATA\nThe cars and houses are simulated"
        look: dict[str, Any] = {"color": RED, "alpha": 0.3, "size": 20, "weight": "bold"}
        figure.text(0.5, 0.5, text, ha="center", va="center", rotation=12, in_layout=False, **look)


def label(ax: Axes, title: str, x: str, y: str) -> None:
    """Title a plot and its axes. The text appears as typed: a ``$`` never starts a formula."""
    ax.set_title(title, parse_math=False)
    ax.set_xlabel(x, parse_math=False)
    ax.set_ylabel(y, parse_math=False)


def show(title: str, x: str, y: str) -> None:
    """Label the current plot, add a legend if anything in it is named, and show it."""
    ax = plt.gca()
    label(ax, title, x, y)
    if ax.get_legend() is None and ax.get_legend_handles_labels()[0]:
        ax.legend()
    plt.show()


def plain_ticks(*axes: Any) -> None:
    """Write the ticks of an ``ax.xaxis`` or ``ax.yaxis`` in full: 100,000 and not 1e5."""
    for axis in axes:
        low, high = sorted(axis.get_view_interval())
        room = axis.get_tick_space()
        if axis.axis_name == "x":  # That estimate allows for five characters to a label.
            room = room * 5 // (max(len(f"{end:,.0f}") for end in (low, high)) + 2)
        if axis.get_scale() == "log":
            axis.set_minor_formatter(NullFormatter())
        if axis.get_scale() == "log" and high > 5 * low:
            subs = (1, 2, 5) if 3 * np.log10(high / low) < min(room, 7) else (1,)
            axis.set_major_locator(LogLocator(subs=subs, numticks=max(room, 3)))
        elif axis.get_scale() == "log" or room < len(axis.get_majorticklocs()) - 2:
            axis.set_major_locator(MaxNLocator(np.clip(room, 2, 6), steps=[1, 2, 5, 10]))
        axis.set_major_formatter("{x:,.15g}" if high - low > 10 else "{x:,.10g}")


def bars(values: pd.Series, title: str, x: str, form: str = "", mark: float | None = None) -> None:
    """Show a Series as horizontal bars from the top down, each labelled with its value.

    ``form`` is a format for those labels, and ``mark`` a value at which to draw a dashed line.
    """
    ax = plt.subplots(figsize=(7.2, 1.1 + 0.3 * len(values)))[1]
    places = np.arange(len(values))
    drawn = ax.barh(places, values, color=np.where(values < 0, ORANGE, BLUE))
    texts = [form.format(value) or rounded(value) for value in values]
    if mark is None:
        ax.bar_label(drawn, texts, padding=3)
    else:
        ax.bar_label(drawn, texts, label_type="center", color="white")
        ax.axvline(mark, color="black", linestyle="--", linewidth=1)
    ax.set_yticks(places, map(str, values.index), parse_math=False)
    ax.invert_yaxis()
    ax.grid(axis="y", visible=False)
    if mark is None and len(values):
        _make_room_for_labels(ax, both_ends=values.min() < 0 < values.max())
    plain_ticks(ax.xaxis)
    show(title, x, "")


def _make_room_for_labels(ax: Axes, both_ends: bool) -> None:
    """Widen the margins until the longest label fits beyond its bar."""
    figure: Any = ax.figure
    names = max(text.get_window_extent().width for text in ax.get_yticklabels())
    room = max(text.get_window_extent().width for text in ax.texts) + 10
    for_bars = figure.bbox.width - names - 70 - room * (2 if both_ends else 1)
    ax.margins(x=room / max(for_bars, room))


def against_truth(
    y: ArrayLike, y_pred: ArrayLike, title: str, unit: str, log: bool = False
) -> None:
    """Show actual values against predicted ones, with the line where they are equal."""
    ax = plt.subplots(figsize=(7.2, 4.4))[1]
    ax.scatter(y_pred, y, s=9, alpha=0.35 if np.size(y) > 500 else 0.8, linewidths=0)
    ends = np.percentile(np.asarray(y), [0, 100])
    ax.plot(ends, ends, "--", color="black", linewidth=1, label="perfect prediction")
    if log:
        ax.set(xscale="log", yscale="log")
    plain_ticks(ax.xaxis, ax.yaxis)
    show(title, f"Predicted {unit}", f"Actual {unit}")


def residuals(x: ArrayLike, errors: ArrayLike, title: str, xlabel: str, unit: str) -> None:
    """Show residuals against any quantity, with the line where they are zero."""
    ax = plt.subplots()[1]
    ax.scatter(x, errors, s=9, alpha=0.35 if np.size(x) > 500 else 0.8, linewidths=0)
    ax.axhline(0, color="black", linewidth=1)
    plain_ticks(ax.yaxis)
    values = np.asarray(x)
    if values.dtype.kind in "iuf" and np.nanmax(np.abs(values)) >= 10_000:  # Not for years.
        plain_ticks(ax.xaxis)
    show(title, xlabel, f"Residual ({unit})")


def california(
    blocks: pd.DataFrame, panels: dict[str, ArrayLike], title: str, unit: str, limit: float = 0
) -> None:
    """Show one map of the block groups for each panel. With a ``limit``, zero is mid-scale."""
    size = (3 + 3.2 * len(panels), 5.2 if len(panels) == 1 else 4.6)
    figure, axes = plt.subplots(1, len(panels), figsize=size, sharey=True, squeeze=False)
    everything = pd.Series(np.concatenate(list(panels.values())))
    colours: dict[str, Any] = {"vmin": everything.min(), "vmax": everything.max()}
    if limit:
        colours = {"cmap": "RdBu_r", "vmin": -limit, "vmax": limit}
    for ax, (name, values) in zip(axes[0], panels.items(), strict=True):
        dots = ax.scatter(
            blocks["longitude"], blocks["latitude"], 14 if limit else 5, values, lw=0, **colours
        )
        ax.set(aspect=1.25, facecolor="#D9D9D9" if limit else "white")
        ax.grid(False)
        ax.locator_params(axis="x", nbins=5)
        label(ax, name, "Longitude (degrees)", "Latitude (degrees)" if ax is axes[0, 0] else "")
    bar = figure.colorbar(dots, ax=axes, shrink=0.8, format="{x:,.0f}")
    bar.set_label(unit, parse_math=False)
    figure.suptitle(title, parse_math=False)
    plt.show()
