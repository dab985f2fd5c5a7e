"""The functions that the lessons share.

- ``method`` is what the lessons derive: data sets, splits, metrics, features and linear models.
- ``recipes`` holds the car and housing models that they build.
- ``workbook`` is what they draw: ``from helpers.workbook import plots, sliders``.

The names from ``anytable`` and ``coursekit`` are tools that the course uses but does not teach.
Every import here is lazy, so a lesson loads only what it asks for.
"""

# ruff: noqa: F401
lazy from anytable.model.errors import conformal_margin
lazy from anytable.model.fitting import fit_model
lazy from anytable.model.model import Model
lazy from anytable.model.pickles import load_old_pickle
lazy from anytable.model.splitting import split_table
lazy from anytable.reading.reading import read_table
lazy from anytable.search.comparing import compare
lazy from anytable.search.estimator import TableRegressor
lazy from anytable.search.table import fit_table
lazy from coursekit.checking.feedback import check, hint, solution, solved
lazy from coursekit.source import show_source
lazy from helpers.method.cross_validation import cv_ridge
lazy from helpers.method.datasets import load_cars, load_housing, normalise
lazy from helpers.method.features.categories import Category, Words
lazy from helpers.method.features.encoder import Encoder
lazy from helpers.method.features.neighbours import Neighbours
lazy from helpers.method.features.numeric import Bumps, HoldLatest, Number, Product, ratio
lazy from helpers.method.linear import LinearModel, fit_linear
lazy from helpers.method.metrics import mae, r2, rmse
lazy from helpers.method.notes import rounded
lazy from helpers.method.practice import new_rentals_file, removals_files, rentals_file
lazy from helpers.method.splits import make_folds, shuffle_and_cut, split
lazy from helpers.method.textbook import (
    add_ones,
    car_features,
    car_levels,
    log_target,
    normal_equation,
    one_hot,
    textbook_ridge,
    top_levels,
)
lazy from helpers.method.toolbox import (
    coordinate_descent,
    cut_losses,
    gradient_descent,
    soft_threshold,
    standard_errors,
)
lazy from helpers.recipes.cars import add_era, car_ideas, fit_cars
lazy from helpers.recipes.fitting import cross_predict, separate_target
lazy from helpers.recipes.housing import add_ratios, fit_housing, housing_ideas, housing_steps
lazy from helpers.recipes.loading import load_model

__all__ = [name for name in dir() if not name.startswith("_")]
