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
# # Homework 2 · How many people live here?
#
# Counting homes is easy, and counting people is slow. A planner would like to estimate an area's
# population from its housing alone. You will not fit that model yet. You will make the choices that
# come first: the scale to work on, and the rows to hold back. Then you will run a model that
# someone else has fitted.
#
# - **You will practise** taking and undoing logs, splitting without a leak, and predicting with a
#   matrix product.
# - **You need** [lesson 03](../03_log_target.ipynb), [lesson 04](../04_validation.ipynb) and
#   [lesson 05](../05_linear_model.ipynb).
# - **Time:** about an hour. **Points:** 20.

# %%
import numpy as np
import pandas as pd
import seaborn as sns

from helpers.workbook import plots

plots.use_style()

# %% [markdown] tags=["alone"]
# Studying alone, you get a fixed sample and the lessons' usual feedback. Each check also tries your
# function on a second sample, so work from its arguments, and return numbers unrounded.

# %% tags=["sample"]
from helpers import check
from helpers.workbook import classroom

blocks = classroom.sample(2)["blocks"]

# %%
blocks.head()

# %% [markdown]
# The 300 rows are **block groups**, small areas of California's 1990 census, sorted from south to
# north. The target is `population`. `median_income` is in tens of thousands of dollars, and
# `total_bedrooms` has gaps.

# %% alt="A histogram of populations, with a hump near a thousand people and a long tail to the right."
sns.histplot(blocks["population"], bins=40)
plots.show("Population has a long tail", "People in the block group", "Block groups")

# %% [markdown]
# This is the shape that car prices had, so a log is worth trying. As in the lessons, *log* means
# `np.log1p` throughout.

# %% [markdown]
# ## 1. A typical population (3 points)
#
# A model with no features, trained on the log scale, predicts the mean of the log populations.
# Return that prediction as a number of people. Before you run it, decide whether it will be above
# or below the ordinary mean.


# %% tags=["exercise"]
def typical_population(blocks):
    return ...


check("h2-typical", typical_population)

# %% [markdown]
# ## 2. From a log error to per cent (3 points)
#
# The planner now guesses four people to a household. For each row, take the log of that guess minus
# the log of the real population. Return two numbers: the mean of these log errors, and the
# percentage by which a guess with that log error is too high. Give 25 for 25%.


# %% tags=["exercise"]
def too_high(blocks):
    return ...  # log error, per cent


check("h2-percent", too_high)

# %% [markdown]
# ## 3. Shuffle and cut (4 points)
#
# Shuffle the row positions with `np.random.RandomState(7).permutation`. The first 180 of them are
# for training, the next 60 for validation and the last 60 for testing. Return the mean population
# of each part, in that order. Write the split yourself, without the `split` helper.
#
# The three means will differ, although nothing but luck tells the parts apart.


# %% tags=["exercise"]
def part_means(blocks):
    return ...  # train, validation, test


check("h2-split", part_means)

# %% [markdown]
# ## 4. Fill without peeking (3 points)
#
# The planner has surveyed the south, and wants to know how a model would do further north. So for
# this question, do not shuffle: the first 200 rows are for training, and the other 100 for
# validation.
#
# Fill the validation rows' gaps in `total_bedrooms` with a mean, chosen so that nothing leaks.
# Return the mean of that column over the validation rows, once it is filled.


# %% tags=["exercise"]
def filled_mean(blocks):
    return ...


check("h2-fill", filled_mean)

# %% [markdown]
# ## 5. Run a model (3 points)
#
# Here is a linear model of the log population.
#
# | Feature | Weight |
# |---|---|
# | the intercept | 1.3 |
# | the log of `households` | 0.97 |
# | `housing_median_age` | −0.002 |
# | `median_income` | −0.01 |
#
# Build the matrix for the table's first five rows, with a column of ones, and predict them all with
# one matrix product. Return the five predictions as numbers of people.


# %% tags=["exercise"]
def first_five(blocks):
    return ...


check("h2-predict", first_five)

# %% [markdown]
# ## 6. In words: whose errors? (2 points)
#
# A water company will use the predictions, and must supply the same amount for every person. What
# does training on the log scale treat as a large miss? Does that suit the company, and on which
# scale would you score the model for them?

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h2-scale")

# %% [markdown]
# ## 7. In words: read the weights (2 points)
#
# A councillor looks at the weights in question 5 and says: "Income matters five times as much as
# age. If we raise incomes, fewer people will live here." Give one reason to doubt each sentence.
# `blocks.describe()` will help with the first.

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h2-weights")

# %% [markdown] tags=["alone"]
# Next: [lesson 06](../06_normal_equation.ipynb).
