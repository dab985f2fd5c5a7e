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
# # Homework 3 · What do people here earn?
#
# People are slow to tell a surveyor their income, but their homes are in plain view. How well can
# an area's income be read from its housing? You will fit a model from the normal equation, find out
# whether it is any good, and ask its residuals what it lacks.
#
# - **You will practise** solving for weights, scoring against a baseline, reading residuals, and
#   one-hot encoding.
# - **You need** [lesson 06](../06_normal_equation.ipynb), [lesson 07](../07_measuring_error.ipynb)
#   and [lesson 08](../08_features.ipynb).
# - **Time:** about an hour. **Points:** 20.

# %%
import numpy as np
import pandas as pd
import seaborn as sns

from helpers import fit_linear, rmse
from helpers.workbook import plots

plots.use_style()
FEATURES = ["age", "rooms", "people"]

# %% [markdown] tags=["alone"]
# Studying alone, you get a fixed sample and the lessons' usual feedback. Each check also tries your
# function on a second sample, so work from its arguments, and return numbers unrounded.

# %% tags=["sample"]
from helpers import check
from helpers.workbook import classroom

train, val = classroom.sample(3).values()

# %%
train.head()

# %% [markdown]
# Each row is a small area of California's 1990 census. There are 300 rows in `train` and 200 in
# `val`, with no gaps.
#
# | Column | Meaning |
# |---|---|
# | `age` | The median home's age, in years |
# | `rooms`, `people` | Rooms and people per household |
# | `place` | Where the area lies, relative to the sea |
# | `income` | The target: median household income, in tens of thousands of dollars |
#
# We model `income` as it is, with no log. `FEATURES` lists the three numeric features.

# %% alt="Income rises with rooms per household, and inland areas mostly lie below the others."
inland = np.where(train["place"] == "inland", "inland", "elsewhere")
sns.scatterplot(train, x="rooms", y="income", hue=inland, style=inland, s=18)
plots.show(
    "Roomier homes go with higher incomes",
    "Rooms per household",
    "Median income (tens of thousands)",
)

# %% [markdown]
# A straight line looks like a fair start. Keep an eye on the inland areas, which do not quite
# follow the others.

# %% [markdown]
# ## 1. The normal equation (4 points)
#
# Let $A$ be the training rows' `FEATURES` with a column of ones in front, and $\mathbf{y}$ their
# incomes. The least-squares weights $\mathbf{w}$ solve
#
# $$
# A^\top A \, \mathbf{w} = A^\top \mathbf{y} .
# $$
#
# Solve this with NumPy, and return the four weights, the intercept first.


# %% tags=["exercise"]
def fit_weights(train):
    return ...


check("h3-fit", fit_weights)

# %% [markdown]
# ## 2. The score of knowing nothing (3 points)
#
# The simplest model ignores the features, and predicts one mean income for every area. Return its
# RMSE and its MAE on the validation rows. Use NumPy, and not the `rmse` helper.


# %% tags=["exercise"]
def baseline_scores(train, val):
    return ...  # RMSE, MAE


check("h3-baseline", baseline_scores)

# %% [markdown]
# ## 3. Score the model (3 points)
#
# From here on you may use the helpers, so that a slip in question 1 costs you nothing more.
# `fit_linear(X, y)` adds the intercept itself, and returns a model with a `predict` method.
#
# Fit `income` on `FEATURES`. Return the model's RMSE on the training rows, and then on the
# validation rows.


# %% tags=["exercise"]
def both_scores(train, val):
    return ...  # training RMSE, validation RMSE


check("h3-score", both_scores)

# %% [markdown]
# ## 4. Ask the residuals (3 points)
#
# That model has not been told where an area is. Return the mean of its residuals over the
# validation rows whose `place` is `inland`, and then over all the other validation rows. For which
# of the two does it guess lower than it should?


# %% tags=["exercise"]
def residuals_by_place(train, val):
    return ...  # inland, elsewhere


check("h3-residual", residuals_by_place)

# %% [markdown]
# ## 5. Tell it the place (3 points)
#
# Add a one-hot column for each value of `place` in the training rows, and fit again with
# `fit_linear`. Return the new validation RMSE. Take care that the two tables get the same columns
# in the same order.


# %% tags=["exercise"]
def score_with_place(train, val):
    return ...


check("h3-onehot", score_with_place)

# %% [markdown]
# ## 6. In words: the verdict (2 points)
#
# In three or four sentences, tell the surveyor how much better your model is than knowing nothing,
# in dollars. Did `place` earn its columns, and how sure are you? Quote your own results.

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h3-verdict")

# %% [markdown]
# ## 7. In words: why not the inverse? (2 points)
#
# A classmate answers question 5 by inverting the Gram matrix, with a column for every place. One
# run stops with an error, and on other rows the weights come out absurd. What is wrong with the
# columns, what does that mean for the weights, and how would you mend it?

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h3-singular")

# %% [markdown] tags=["alone"]
# Next: [lesson 09](../09_regularization.ipynb).
