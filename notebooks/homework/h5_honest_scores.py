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
# # Homework 5 · How powerful is it, and how sure are we?
#
# An insurer wants to estimate a car's horsepower when the form leaves it blank. Fitting a model is
# by now the easy part. The hard part is to say how good it is, because the table lists each car
# model several times, and a score can mean very different things.
#
# - **You will practise** cross-validation by row and by group, hinges, a feature made from other
#   rows' targets, and a range.
# - **You need** [lesson 12](../12_honest_scores.ipynb), [lesson 13](../13_better_car_model.ipynb)
#   and [lesson 14](../14_location.ipynb).
# - **Time:** about an hour. **Points:** 20.

# %%
import numpy as np
import pandas as pd
import seaborn as sns

from helpers import fit_linear, rmse
from helpers.workbook import plots

plots.use_style()
FEATURES = ["cylinders", "mpg", "year"]

# %% [markdown] tags=["alone"]
# Studying alone, you get a fixed sample and the lessons' usual feedback. Each check also tries your
# function on a second sample, so work from its arguments, and return numbers unrounded.

# %% tags=["sample"]
from helpers import check
from helpers.workbook import classroom

cars = classroom.sample(5)["cars"]

# %%
cars.head(7)

# %% [markdown]
# There are five listings for each of 60 car models, sorted by `name`. The target, `power`, is
# already the log of the horsepower, so use it as it is. `mpg` is miles per gallon in the city. *The
# linear model* below means `fit_linear` of `power` on `FEATURES`, with no penalty.

# %% [markdown]
# ## 1. Five folds (3 points)
#
# Deal the rows into five folds like playing cards, with no shuffle: row 0 to fold 0, row 1 to fold
# 1, and round again at row 5. Cross-validate the linear model, and return the five RMSEs in the
# order of the folds.


# %% tags=["exercise"]
def row_folds(cars):
    return ...


check("h5-folds", row_folds)

# %% [markdown]
# ## 2. Five folds of strangers (3 points)
#
# Now deal out the *names*, in the order in which they appear: every listing of the first name to
# fold 0, of the second to fold 1, and so on. Return the five RMSEs again. Compare both their mean
# and their spread with those of question 1.


# %% tags=["exercise"]
def name_folds(cars):
    return ...


check("h5-groups", name_folds)

# %% [markdown]
# ## A line that bends
#
# Thirsty engines are powerful, but is each mile per gallon worth the same?

# %% alt="Log horsepower against city miles per gallon: a falling cloud that is steep on the left and flatter on the right."
sns.scatterplot(cars, x="mpg", y="power", s=18)
plots.show("Power falls as economy rises", "City miles per gallon", "Log horsepower")

# %% [markdown]
# Look at whether the cloud falls as steeply on the right as on the left. Hinges let a linear model
# find out.

# %% [markdown]
# ## 3. Three slopes (3 points)
#
# Fit `power` on three columns, using all the rows: `mpg`, and its hinges at the knots 16 and 22.
# The fitted line has three straight stretches. Return their slopes: below 16, from 16 to 22, and
# above 22.


# %% tags=["exercise"]
def three_slopes(cars):
    return ...


check("h5-hinge", three_slopes)

# %% [markdown]
# ## 4. Ask the others (3 points)
#
# A house's neighbours say much about its price, and a car's other listings say much about its
# power. Predict each row by the mean `power` of the *other* rows with the same name. Return the
# RMSE of these predictions.


# %% tags=["exercise"]
def others_rmse(cars):
    return ...


check("h5-others", others_rmse)

# %% [markdown]
# ## 5. A margin for a range (4 points)
#
# Fit the linear model on the first 150 rows, and hold out the last 150. Return its RMSE on the
# held-out rows, and then the split conformal margin for 90% coverage: the amount to add to a
# prediction and take from it. With $n$ held-out misses, the margin is the size that has rank
# $0.9 (n + 1)$, rounded up, counting from the smallest. Write this yourself, without
# `conformal_margin`.


# %% tags=["exercise"]
def range_margin(cars):
    return ...  # RMSE, margin


check("h5-margin", range_margin)

# %% [markdown]
# ## 6. In words: next year's launch (2 points)
#
# The insurer mostly meets blank forms for car models that have just been launched. A colleague
# wants to advertise the score from question 4. What is wrong with that? Quote the score that you
# would give, from your own results, and say why.

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h5-launch")

# %% [markdown]
# ## 7. In words: what the range promises (2 points)
#
# A broker who insures only sports cars reads "90% range", and expects nine in ten of her cars to
# fall inside theirs. What does the margin of question 5 really promise? How would you find out
# whether it holds for her, and what would you do if not?

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h5-promise")

# %% [markdown] tags=["alone"]
# Next: [lesson 15](../15_scikit_learn.ipynb).
