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
# # Homework 1 · What is in this table?
#
# A colleague has sent you part of California's 1990 census, and wants to predict house values from
# it. Before anyone fits a model, someone has to find out what the table holds and what is wrong
# with it. This copy has been through careless hands: we added the repeats and the odd spellings
# ourselves.
#
# - **You will practise** arithmetic on columns, tidying text, counting gaps, and being suspicious.
# - **You need** [lesson 00](../00_start_here.ipynb), [lesson 01](../01_framing.ipynb) and
#   [lesson 02](../02_exploring.ipynb).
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

blocks = classroom.sample(1)["blocks"]

# %%
blocks.head()

# %% [markdown]
# A row is a **block group**, a small area of the census that is home to a thousand people or so.
# Columns that begin with `total`, and also `population` and `households`, count the whole area.
# Those with `median` in their name describe its middle household or home. `median_house_value` is
# in dollars, but `median_income` is in *tens of thousands* of dollars a year.
#
# Each question asks for a function of this table. Try your ideas in new cells first, and then put
# the working lines into the function. Use every row unless a question says otherwise.

# %% [markdown]
# ## 1. People per household (3 points)
#
# Take all the people in the table and all its households together. How many people are there to a
# household? Return one number.


# %% tags=["exercise"]
def household_size(blocks):
    return ...


check("h1-people", household_size)

# %% [markdown]
# ## 2. A rule of thumb (3 points)
#
# An old rule says that a home costs five years' income. Use it to guess each row's
# `median_house_value` from its `median_income`. Return the average size of the miss in dollars,
# whichever way each guess is wrong.


# %% tags=["exercise"]
def average_miss(blocks):
    return ...


check("h1-miss", average_miss)

# %% [markdown]
# ## One place, several names
#
# Counting a text column's values is the quickest way to see whether it can be trusted.

# %%
blocks["ocean_proximity"].value_counts().to_dict()

# %% [markdown]
# ## 3. Near the bay (3 points)
#
# The same few places appear in several spellings. Make a copy of `ocean_proximity` in lower case,
# with underscores for spaces. Then return the mean of `median_house_value` over the rows where that
# copy is `near_bay`.


# %% tags=["exercise"]
def bay_value(blocks):
    return ...


check("h1-tidy", bay_value)

# %% [markdown]
# ## 4. The gaps (3 points)
#
# Some rows have no `total_bedrooms`. Return two numbers: the share of rows in which it is missing,
# from 0 to 1, and its mean over the rows in which it is known.


# %% tags=["exercise"]
def bedroom_gaps(blocks):
    return ...  # share, mean


check("h1-gaps", bedroom_gaps)

# %% [markdown]
# ## A line that should not be there
#
# Income ought to say a good deal about house values, so plot one against the other.

# %% alt="House value rises with income, in a wide band that ends in a flat row of points at half a million dollars."
sns.scatterplot(blocks, x="median_income", y="median_house_value", s=14)
plots.show(
    "Values rise with income, until they meet a ceiling",
    "Median income (tens of thousands of dollars)",
    "Median house value (dollars)",
)

# %% [markdown]
# The flat row at the top is no fact about houses. The census wrote every value above half a million
# dollars as 500,001. Such a limit is called a **cap**.

# %% [markdown]
# ## 5. The rows that you trust (4 points)
#
# Keep only one copy of any row that is repeated exactly, and leave out the rows whose value is at
# the cap. Return the number of rows that remain, and the correlation of `median_income` with
# `median_house_value` among them.


# %% tags=["exercise"]
def trusted_rows(blocks):
    return ...  # rows, correlation


check("h1-suspect", trusted_rows)

# %% [markdown]
# ## 6. In words: frame the problem (2 points)
#
# Your colleague plans to train a model on this table, and use it to tell a friend what her house is
# worth. In three or four sentences, say what kind of learning problem the table poses and why, what
# one example is, and whether the plan will work.

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h1-frame")

# %% [markdown]
# ## 7. In words: keep them or drop them? (2 points)
#
# Suppose that a model is trained with the capped rows, and another without them. What will each get
# wrong about the most expensive areas? Say which you would use, and what you would tell its users.

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h1-cap")

# %% [markdown] tags=["alone"]
# Next: [lesson 03](../03_log_target.ipynb).
