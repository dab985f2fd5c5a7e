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
# # Homework 4 · How far will it go on a gallon?
#
# Measuring a car's fuel economy takes a day in a laboratory, and your laboratory has measured only
# 20 cars. With nine features and so few rows, least squares can fit the noise as readily as the
# pattern. You will rein it in with a penalty, choose that penalty fairly, and carry the model
# through to a final test.
#
# - **You will practise** standardising, ridge regression, tuning on validation rows, and reporting
#   a test score.
# - **You need** [lesson 09](../09_regularization.ipynb) and
#   [lesson 10](../10_using_the_model.ipynb). Like [lesson 11](../11_housing.ipynb), this takes the
#   whole method to a new target.
# - **Time:** about an hour. **Points:** 20.

# %%
import numpy as np
import pandas as pd

from helpers import fit_linear, rmse
from helpers.workbook import plots

plots.use_style()
FEATURES = ["hp", "cylinders", "year", "doors", "popularity", "manual", "front", "suv", "large"]
ALPHAS = [0.01, 1, 3, 10, 100]

# %% [markdown] tags=["alone"]
# Studying alone, you get a fixed sample and the lessons' usual feedback. Each check also tries your
# function on a second sample, so work from its arguments, and return numbers unrounded.

# %% tags=["sample"]
from helpers import check
from helpers.workbook import classroom

train, val, test = classroom.sample(4).values()

# %%
train.head()

# %% [markdown]
# The target is `mpg`, miles per gallon in the city, and we model its log, `np.log1p(mpg)`. The last
# four features are 1 for a manual gearbox, front-wheel drive, an SUV and a large car. So that you
# can see what the penalty does, we have lent you 150 more cars in `val` and another 150 in `test`.

# %% alt="Bars of the nine features' standard deviations. Popularity's is far the longest, and most are too short to see."
spreads = train[FEATURES].std().sort_values(ascending=False)
plots.bars(spreads, "The features are on very different scales", "Standard deviation (own units)")

# %% [markdown]
# A penalty charges every weight at the same rate, so columns as unlike as these must first be put
# on one scale. To **standardise** a column, subtract its mean and divide by its standard deviation.
# NumPy's standard deviation divides by $n$ and that of pandas by $n - 1$. Either is accepted here.

# %% [markdown]
# ## 1. One scale (3 points)
#
# Standardise the validation rows' `FEATURES`, ready for a model that is fitted on `train`. Return
# the nine values of the first validation row.


# %% tags=["exercise"]
def first_scaled(train, val):
    return ...


check("h4-scale", first_scaled)

# %% [markdown]
# ## 2. Ridge by hand (5 points)
#
# Let $A$ be the standardised training features with a column of ones in front, and $\mathbf{y}$ the
# log of `mpg`. Ridge regression solves
#
# $$
# (A^\top A + P) \, \mathbf{w} = A^\top \mathbf{y} ,
# $$
#
# where the matrix $P$ holds the penalty. Build the $P$ that puts a penalty of 10 on each feature's
# weight and none on the intercept. Solve with NumPy, and return the ten weights, the intercept
# first.


# %% tags=["exercise"]
def ridge_weights(train):
    return ...


check("h4-ridge", ridge_weights)

# %% [markdown]
# ## 3. Choose the penalty (4 points)
#
# From here on you may use `fit_linear(X, y, alpha=...)`, which leaves the intercept unpenalised but
# does not standardise. For each penalty in `ALPHAS`, fit on the standardised training rows. Return
# the five scores by which you would choose among them, as RMSEs on the log scale. Plot them too,
# for question 5.


# %% tags=["exercise"]
def validation_curve(train, val):
    return ...


check("h4-tune", validation_curve)

# %% [markdown]
# ## 4. The final test (4 points)
#
# Suppose that the laboratory settles on a penalty of 10. Build the final model from every row that
# it may now learn from, standardising included. Return its RMSE on the test rows, in miles per
# gallon.


# %% tags=["exercise"]
def final_score(train, val, test):
    return ...


check("h4-test", final_score)

# %% [markdown]
# ## 5. In words: read your curve (2 points)
#
# Which penalty did best in question 3? Explain what can go wrong at each end of the list, and say
# whether your own scores show it. Would the choice matter more or less with 2,000 training cars,
# and why?

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h4-curve")

# %% [markdown]
# ## 6. In words: one more try? (2 points)
#
# Your manager does not like the test score, and asks you to try all five penalties on the test rows
# and report the best. What would be wrong with that number, and what would you offer in its place?

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h4-again")

# %% [markdown] tags=["alone"]
# Next: [lesson 12](../12_honest_scores.ipynb).
