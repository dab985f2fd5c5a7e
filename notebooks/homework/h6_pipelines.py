# ---
# jupyter:
#   jupytext:
#     formats: ipynb,py:percent
#     notebook_metadata_filter: -jupytext.text_representation
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Homework 6 · Is it ready to hand over?
#
# A car magazine wants to estimate the highway fuel economy of cars that have not been tested yet.
# Its staff will run the model long after you have left, so it has to be one object that takes a raw
# table, gaps and all. They also want you to check a rival's claims.
#
# - **You will practise** transformers, pipelines and cross-validation in scikit-learn, and auditing
#   a model's ranges.
# - **You need** [lesson 15](../15_scikit_learn.ipynb) and [lesson 16](../16_your_own_data.ipynb).
# - **Time:** about an hour. **Points:** 20.

# %%
import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from helpers import rmse
from helpers.workbook import plots

plots.use_style()
NUMBERS, CATEGORIES = ["hp", "cylinders", "year"], ["make", "style"]

# %% [markdown] tags=["alone"]
# Studying alone, you get a fixed sample and the lessons' usual feedback. Each check also tries your
# function on a second sample, so work from its arguments, and return numbers unrounded.

# %% tags=["sample"]
from helpers import check
from helpers.workbook import classroom

train, val, ranges = classroom.sample(6).values()

# %%
train.head()

# %% [markdown]
# There are about 300 cars in `train` and 150 in `val`, none of them electric. The target is `mpg`, miles
# per gallon on the highway, which we model as it is. We have erased about a tenth of the
# horsepowers, and `val` holds a make that `train` does not.

# %% [markdown]
# ## 1. Fit, then transform (3 points)
#
# Prepare the `NUMBERS` in two steps: fill each gap with the column's median, and then standardise.
# Return the mean of each of the three prepared columns over the validation rows. Should these means
# be exactly zero?


# %% tags=["exercise"]
def prepared_means(train, val):
    return ...


check("h6-transform", prepared_means)

# %% [markdown]
# ## 2. One object (5 points)
#
# Build a pipeline that prepares the `NUMBERS` as in question 1, gives every level of the
# `CATEGORIES` a one-hot column, and ends in `Ridge(alpha=30)`. A level that it has never seen should
# get zeros, and not stop it. Pass `sparse_output=False` to the encoder, so that `Ridge` solves
# exactly. Fit the pipeline, and return its validation RMSE.


# %% tags=["exercise"]
def pipeline_rmse(train, val):
    return ...


check("h6-pipeline", pipeline_rmse)

# %% [markdown]
# ## 3. Cross-validate all of it (4 points)
#
# Take a smaller model: the `NUMBERS` alone, prepared as before, and `Ridge(alpha=10)`.
# `cross_val_score(model, X, y, cv=3, scoring=...)` fits a fresh copy for each of three folds, and
# returns their scores. Its `scoring` is the same as that of `GridSearchCV`.
#
# Return the three RMSEs on `train`. No step may learn anything from the fold that it is scored on.


# %% tags=["exercise"]
def fold_rmses(train):
    return ...


check("h6-folds", fold_rmses)

# %% [markdown]
# ## The rival's ranges
#
# A rival sells ranges that are said to hold the true figure nine times in ten. The magazine has
# bought them for 200 cars, and has since measured each car's `mpg`.

# %% alt="Measured economy against the middle of the rival's range. The points follow the diagonal, and spread out at the economical end."
middle = (ranges["low"] + ranges["high"]) / 2
plots.against_truth(
    ranges["mpg"], middle, "The rival follows the trend, with some wide misses", "mpg"
)

# %% [markdown]
# The middles of the ranges follow the truth, but a picture cannot check a promise of nine in ten.
# That takes a count.

# %% [markdown]
# ## 4. Audit them (4 points)
#
# A range runs from `low` to `high`, and includes both ends. Return three numbers: the share of all
# the cars whose `mpg` is in their range, the same share among cars with four `cylinders` or fewer,
# and the mean width of all the ranges.


# %% tags=["exercise"]
def audit(ranges):
    return ...  # coverage, coverage of small engines, width


check("h6-audit", audit)

# %% [markdown]
# ## 5. In words: too good? (2 points)
#
# An editor finds one more column, the yearly fuel cost that is printed on a tested car's label.
# With it, the cross-validated RMSE falls almost to zero. "And it is all inside the pipeline," he
# says, "so nothing can leak." Should the column stay? Why did the pipeline not protect him?

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h6-leak")

# %% [markdown]
# ## 6. In words: the note that goes with it (2 points)
#
# Write three or four sentences for the magazine's staff, who know no statistics. Say how far off
# the model of question 2 tends to be, how you know, and when they should not trust it.

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h6-report")

# %% [markdown] tags=["alone"]
# Next: [the project](h7_project.ipynb).
