"""A fitted model, shown in the table's own columns and the target's own units."""

import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib.dates
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from anytable.model.explaining import TOGETHER, linked
from anytable.model.model import Model
from helpers.method.inputs import Rows, as_rows
from helpers.method.notes import count, rounded
from helpers.workbook import plots

RANGE = ["low", "prediction", "high"]


def _precise(number: float, gap: float) -> str:
    """Write a number finely enough to show a gap of this size to three digits."""
    if not (np.isfinite(number) and 0 < abs(gap) < np.inf):
        return rounded(number, 6)
    decimals = 2 - int(np.floor(np.log10(abs(gap))))
    return f"{round(number, decimals) + 0.0:,.{max(decimals, 0)}f}"


def round_ranges(table: pd.DataFrame) -> pd.DataFrame:
    """Write ``low``, ``prediction`` and ``high`` for reading, as finely as each range needs."""
    widths = table["high"] - table["low"]
    return table.assign(
        **{name: list(map(_precise, table[name], widths, strict=True)) for name in RANGE}
    )


def _short(text: Any, most: int = 28) -> str:
    text = " ".join(str(text).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def _title(finding: str, source: str, width: int = 52) -> str:
    return textwrap.fill(f"{source} · {finding}" if source else finding, width)


def importance(model: Model, most: int = 10, source: str = "") -> None:
    """Show the largest of `Model.importance` as bars. ``source`` names the file, for the title."""
    found = model.importance().drop([*model.unused, *model.hashed]).head(most)
    title = _title(f"{found.index[0]} matters most", source)
    plots.bars(found.rename(_short), title, f"Average move in {_short(model.target, 40)}")


def effects(model: Model, columns: str | Sequence[str] | None = None, source: str = "") -> None:
    """Show `Model.effect` for each of some columns: by default, the six most important."""
    if columns is None:
        columns = list(model.importance().drop([*model.unused, *model.hashed]).index[:6])
    columns = [columns] if isinstance(columns, str) else list(columns)
    if not columns:
        raise ValueError("Name at least one column, or leave the argument out.")
    curves = [model.effect(name) for name in columns]
    tied = {name for names in linked(model) for name in names}
    across = min(len(curves), 3)
    down = -(-len(curves) // across)
    size = (max(3 * across, 6), 0.5 + 3 * down)
    figure, axes = plt.subplots(down, across, figsize=size, sharey=True, squeeze=False)
    for ax, name, curve in zip(axes.flat, columns, curves, strict=False):
        _draw_effect(ax, curve, joined=name not in model.novelty.groups)
        label = _short(name)
        if unit := model.schema.columns[name].unit:
            label += f" ({unit})"
        if name in tied:
            label += "\n(linked: seldom changes alone)"
        plots.label(ax, "", label, "")
    for ax in axes.flat[len(curves) :]:
        ax.remove()
    for ax in axes[:, 0]:
        ax.set_ylabel(f"Mean predicted\n{_short(model.target)}", parse_math=False)
    plots.plain_ticks(axes[0, 0].yaxis)
    title = _title(f"Each column's effect on {model.target}", source, 27 * max(across, 2))
    figure.suptitle(title, parse_math=False)
    plt.show()


def _draw_effect(ax: Axes, curve: pd.Series, joined: bool) -> None:
    kind = curve.index.dtype.kind
    if kind not in "fM":
        curve = curve.sort_values()
        names = [_short(level, 16) for level in curve.index]
        ax.plot(range(len(curve)), curve.to_numpy(), "o")
        ax.set_xticks(range(len(curve)), names, parse_math=False)
        ax.set_xlim(-0.5, len(curve) - 0.5)
        if len(names) * max(map(len, names), default=0) > 24:
            plt.setp(ax.get_xticklabels(), rotation=45, ha="right", rotation_mode="anchor")
        return
    ax.plot(curve.index, curve.to_numpy(), ".-" if joined else ".")
    if kind == "M":
        locator = matplotlib.dates.AutoDateLocator(minticks=2, maxticks=5)
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(matplotlib.dates.ConciseDateFormatter(locator))
        return
    ax.locator_params(axis="x", nbins=4, integer=bool((curve.index % 1 == 0).all()))
    if np.abs(curve.index).max() >= 10_000:  # Not for years.
        plots.plain_ticks(ax.xaxis)


def _value(cell: Any) -> str:
    if pd.isna(cell):
        return "missing"
    if isinstance(cell, pd.Timestamp):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, pd.Timedelta):
        return str(cell).removeprefix("0 days ")
    if isinstance(cell, float):
        return f"{cell:.10g}" if abs(cell) >= 1000 else f"{cell:.6g}"
    return str(cell)


def explanation(model: Model, row: Rows, most: int = 8, source: str = "") -> None:
    """Show `Model.explain` as bars in the target's units, which add up to the prediction."""
    table = model.explain(row)
    cells = {**model.read(row).iloc[0], **as_rows(row).iloc[0]}
    start, end = table["running total"].iloc[[0, -1]]
    parts = table["effect"].iloc[1:]
    own = parts.drop(TOGETHER, errors="ignore")
    tied = {name for names in linked(model) for name in names}

    def label(name: str) -> str:
        return f"{_short(name)} = {_short(_value(cells[name]), 20)}" + " (linked)" * (name in tied)

    bars = own.head(most).rename(label)
    if len(own) > most:
        bars[f"({count(len(own) - most, 'other column')})"] = own.iloc[most:].sum()
    if TOGETHER in parts:
        bars[TOGETHER] = parts[TOGETHER]
    size = parts.abs().max()
    title = f"From {_precise(start, size)} for an average row to {_precise(end, size)} for this one"
    bars = bars.map(lambda value: float(_precise(value, size).replace(",", "")))
    axis = f"Effect on {_short(model.target, 40)}"
    plots.bars(bars, _title(title, source, 44), axis, "{:+,.12g}")
