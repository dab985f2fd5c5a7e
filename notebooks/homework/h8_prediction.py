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
# # Homework 8 · Which model should make the prediction?
#
# An insurer sets its premiums partly by horsepower, which customers often leave blank. It wants to
# estimate that from what they do fill in. You will try the tools of Part III on the problem, and
# give the estimate an honest range.
#
# - **You will practise** gradient descent, choosing a model's complexity, the lasso, boosting, and
#   ranges from cross-validation.
# - **You need** lessons [17](../17_gradient_descent.ipynb), [18](../18_complexity.ipynb),
#   [19](../19_lasso.ipynb), [22](../22_trees.ipynb) and [23](../23_on_your_own.ipynb).
# - **Time:** about an hour. **Points:** 20.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import Lasso, LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.tree import DecisionTreeRegressor

from helpers import add_ones, fit_linear, rmse
from helpers.workbook import plots

plots.use_style()
FEATURES = ["cylinders", "year", "city_mpg", "highway_mpg", "doors"]

# %% [markdown] tags=["alone"]
# Studying alone, you get a fixed sample and the lessons' usual feedback. Each check also tries your
# function on other samples, so work from its arguments, and return numbers unrounded.

# %% tags=["sample"]
from helpers import check
from helpers.workbook import classroom

train, val = classroom.sample(8).values()

# %%
train.head()

# %% [markdown]
# There are 200 cars in `train` and 150 in `val`, none of them electric, and no gaps. The target is
# `hp`, which we model as it is. To **standardise** a column below, subtract its mean in `train`, and
# divide by its standard deviation in `train`, as `np.std` gives it.

# %% alt="Horsepower against city fuel economy for the training cars. It falls steeply at first, and then levels off."
plt.scatter(train["city_mpg"], train["hp"], s=12)
plots.show("Power falls with economy, but not in a straight line", "City mpg", "Horsepower")

# %% [markdown]
# The thirstiest cars are the most powerful, and the few very economical ones lie far from the rest.

# %% [markdown]
# ## 1. Ten steps downhill (3 points)
#
# Standardise the `FEATURES`, and put a column of ones in front. Start with every weight at zero, and
# take ten steps of gradient descent on the *mean* squared error, with a learning rate of 0.1 and
# all the rows in each step. Return the six weights, with the intercept first.


# %% tags=["exercise"]
def ten_steps(train):
    return ...


check("h8-descent", ten_steps)

# %% [markdown]
# ## 2. How much bend? (3 points)
#
# Use `city_mpg` alone, standardised. Fit a polynomial of each degree from 1 to 5 to the training
# rows, by least squares. Return two lists of five RMSEs: those on `train`, and then those on `val`.


# %% tags=["exercise"]
def errors_by_degree(train, val):
    return ...  # training, validation


check("h8-degree", errors_by_degree)

# %% [markdown]
# ## 3. A shorter form (3 points)
#
# The insurer would like to ask fewer questions. Fit `Lasso(alpha=5, tol=1e-10)` to the standardised
# `FEATURES`. (The small `tol` makes it run until the weights have settled.) Return the five weights
# in the columns' *own* units, such as horsepower for each cylinder, with zero for a dropped column.


# %% tags=["exercise"]
def lasso_weights(train):
    return ...


check("h8-lasso", lasso_weights)

# %% [markdown]
# ## 4. Boost by hand (3 points)
#
# Start by predicting the training mean for every car. Then, eight times, fit a
# `DecisionTreeRegressor(max_depth=1, random_state=0)` to the training residuals, using the
# `FEATURES` as they are, and add half of what it predicts. Return the final RMSE on `val`.


# %% tags=["exercise"]
def boosted_rmse(train, val):
    return ...


check("h8-boost", boosted_rmse)

# %% [markdown]
# ## 5. An honest range (4 points)
#
# Take `LinearRegression` on the `FEATURES`. Get a held-out error for each training row from
# `cross_val_predict` with `cv=5`, and turn the errors into a margin for a 90% range, by the rank
# rule of lesson 23. Then fit to all of `train`. Return the margin, and the share of the cars in
# `val` whose horsepower is within that margin of its prediction.


# %% tags=["exercise"]
def margin_and_coverage(train, val):
    return ...  # margin, coverage


check("h8-range", margin_and_coverage)

# %% [markdown]
# ## 6. In words: which degree? (2 points)
#
# Quote your own numbers from question 2. Which degree would you use, and why? A colleague prefers
# degree 5, "because it fits the training cars best". Answer him, using the words *bias* and
# *variance*.

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h8-choice")

# %% [markdown]
# ## 7. In words: ten years on (2 points)
#
# Engines have grown stronger over the years. The insurer plans to use one of your models, unchanged,
# on cars built ten years after the newest in `train`. What will the boosted trees do with such a
# year, and what will the linear model do? Does the range of question 5 still promise 90%?

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h8-future")
