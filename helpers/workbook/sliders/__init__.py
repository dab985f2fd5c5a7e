"""Figures that move. Each is a small drawing function, and a slider for each of its arguments."""

from helpers.workbook.sliders.first_model import (
    collinear,
    line_by_hand,
    log_transform,
    outlier,
    penalty,
    split_seed,
)

__all__ = ["collinear", "line_by_hand", "log_transform", "outlier", "penalty", "split_seed"]
