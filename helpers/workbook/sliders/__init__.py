"""Figures that move. Each is a small drawing function, and a slider for each of its arguments."""

lazy from helpers.workbook.sliders.first_model import (
    collinear,
    line_by_hand,
    log_transform,
    outlier,
    penalty,
    split_seed,
)
lazy from helpers.workbook.sliders.on_your_own import inflation, memory, poisson, pooling
lazy from helpers.workbook.sliders.toolbox import (
    degree,
    drag_point,
    intervals,
    lasso_penalty,
    learning_rate,
    tree_depth,
)

__all__ = [
    "collinear",
    "degree",
    "drag_point",
    "inflation",
    "intervals",
    "lasso_penalty",
    "learning_rate",
    "line_by_hand",
    "log_transform",
    "memory",
    "outlier",
    "penalty",
    "poisson",
    "pooling",
    "split_seed",
    "tree_depth",
]
