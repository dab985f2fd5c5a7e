"""The functions that the lessons share.

There are four layers, and each imports only from those below it:

- ``workbook``: the command, exercises, plots and sliders;
- ``recipes``: the finished models for cars, housing and any table;
- ``tables``: from a person's file or frame to typed columns;
- ``method``: data, splits, metrics, features and linear models.

Plots load matplotlib, so they are only imported when asked for:
``from helpers.workbook import plots, sliders``.
"""

from typing import TYPE_CHECKING, Any

from anytable.model.errors import conformal_margin
from anytable.model.model import Model
from anytable.model.saving import load_model
from anytable.model.splitting import split_table
from anytable.reading.reading import read_table
from anytable.search.comparing import compare
from anytable.search.table import fit_table
from coursekit.checking.feedback import check, hint, solution, solved
from coursekit.source import show_source
from helpers.method.cross_validation import cv_ridge
from helpers.method.datasets import load_cars, load_housing, normalise
from helpers.method.features.categories import Category, Words
from helpers.method.features.encoder import Encoder
from helpers.method.features.neighbours import Neighbours
from helpers.method.features.numeric import Bumps, HoldLatest, Number, Product, ratio
from helpers.method.linear import LinearModel, fit_linear
from helpers.method.metrics import mae, r2, rmse
from helpers.method.notes import rounded
from helpers.method.practice import new_rentals_file, rentals_file
from helpers.method.splits import make_folds, shuffle_and_cut, split
from helpers.method.textbook import (
    add_ones,
    car_features,
    car_levels,
    log_target,
    normal_equation,
    one_hot,
    textbook_ridge,
    top_levels,
)
from helpers.method.toolbox import (
    coordinate_descent,
    cut_losses,
    gradient_descent,
    soft_threshold,
    standard_errors,
)
from helpers.recipes.cars import add_era, car_ideas, fit_cars
from helpers.recipes.fitting import cross_predict, fit_model, separate_target
from helpers.recipes.housing import add_ratios, fit_housing, housing_ideas, housing_steps

if TYPE_CHECKING:
    from anytable.search.estimator import TableRegressor

__all__ = [
    "Bumps",
    "Category",
    "Encoder",
    "HoldLatest",
    "LinearModel",
    "Model",
    "Neighbours",
    "Number",
    "Product",
    "TableRegressor",
    "Words",
    "add_era",
    "add_ones",
    "add_ratios",
    "car_features",
    "car_ideas",
    "car_levels",
    "check",
    "compare",
    "conformal_margin",
    "coordinate_descent",
    "cross_predict",
    "cut_losses",
    "cv_ridge",
    "fit_cars",
    "fit_housing",
    "fit_linear",
    "fit_model",
    "fit_table",
    "gradient_descent",
    "hint",
    "housing_ideas",
    "housing_steps",
    "load_cars",
    "load_housing",
    "load_model",
    "log_target",
    "mae",
    "make_folds",
    "new_rentals_file",
    "normal_equation",
    "normalise",
    "one_hot",
    "r2",
    "ratio",
    "read_table",
    "rentals_file",
    "rmse",
    "rounded",
    "separate_target",
    "show_source",
    "shuffle_and_cut",
    "soft_threshold",
    "solution",
    "solved",
    "split",
    "split_table",
    "standard_errors",
    "textbook_ridge",
    "top_levels",
]


def __getattr__(name: str) -> Any:
    """Import `TableRegressor` only when it is asked for, since it loads scikit-learn."""
    if name == "TableRegressor":
        from anytable.search.estimator import TableRegressor

        return TableRegressor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
