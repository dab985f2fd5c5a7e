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
# # Homework 9 · Should the fleet go manual?
#
# The manager of a fleet of cars has heard that manual gearboxes save fuel and need fewer repairs.
# Before she orders two hundred of them, she wants to know whether it is true, by how much, and how
# sure you are.
#
# - **You will practise** finding a row that rules a fit, adjusting for confounders, clustered
#   errors, fixed effects and Poisson regression, and writing the answer.
# - **You need** [lesson 20](../20_uncertainty.ipynb), [lesson 21](../21_outliers.ipynb),
#   [lesson 24](../24_questions.ipynb), [lesson 25](../25_counts.ipynb) and
#   [lesson 26](../26_groups.ipynb).
# - **Time:** about an hour. **Points:** 20.

# %%
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

from helpers.workbook import plots

plots.use_style()

# %% [markdown] tags=["alone"]
# Studying alone, you get a fixed sample and the lessons' usual feedback. Each check also tries your
# function on a second sample, so work from its arguments, and return numbers unrounded.

# %% tags=["sample"]
from helpers import check
from helpers.workbook import classroom

trial, cars, fleet = classroom.sample(9).values()

# %%
cars.head()

# %% [markdown]
# `cars` holds up to six versions each of 50 car models, all of which are sold with both kinds of
# gearbox. `name` is the model, `manual` is 1 or 0, `hp` is the horsepower, and `mpg` is the miles
# per gallon in town. `trial` has the same columns, for one car each of 40 other models. It was
# typed in by hand.

# %% [markdown]
# ## 1. One row (3 points)
#
# Fit `mpg ~ manual + hp` to `trial`. Return three numbers: the largest Cook's distance, the weight
# of `manual`, and that weight once the row with the largest distance is left out. A fit's distances
# are `fit.get_influence().cooks_distance[0]`, an array in the order of the rows.


# %% tags=["exercise"]
def one_row(trial):
    return ...  # distance, weight with the row, weight without it


check("h9-influence", one_row)

# %% [markdown]
# ## 2. Alone, and adjusted (3 points)
#
# In questions 2 to 4, use `cars`, with `np.log(mpg)` as the target. By how many per cent does a
# manual car's `mpg` differ from an automatic's? (A gain of a tenth is 10.) Return that with no
# other column in the model, and then adjusted for `np.log(hp)` and `year`. Give `year` one slope,
# and not dummies.


# %% tags=["exercise"]
def manual_gain(cars):
    return ...  # alone, adjusted


check("h9-percent", manual_gain)

# %% [markdown]
# ## 3. How sure? (3 points)
#
# Versions of one model are alike. Return the two ends of a 95% interval for the adjusted figure of
# question 2, in per cent, that allows for this. Use Student's t, and leave statsmodels' correction
# on.


# %% tags=["exercise"]
def gain_interval(cars):
    return ...  # low, high


check("h9-interval", gain_interval)

# %% [markdown]
# ## 4. Like with like (3 points)
#
# Models also differ in weight and shape, which we have not measured. Return the adjusted figure
# again, in per cent, but now comparing only versions of the same model.


# %% tags=["exercise"]
def gain_within(cars):
    return ...


check("h9-within", gain_within)

# %% [markdown]
# ## The repair book
#
# `fleet` is an invented record of the manager's own 300 cars. It has each car's `repairs`, its
# `age` in years, and the `distance` over which the repairs were counted, in tens of thousands of
# miles.

# %%
fleet.groupby("manual").mean().round(1)

# %% [markdown]
# ## 5. Repairs for each mile (4 points)
#
# Fit a Poisson model of the rate of repairs over distance, from `manual` and `age`. Return four
# numbers: the rate ratio for `manual`, the two ends of its 95% interval with `cov_type="HC0"`, and
# Pearson's dispersion.


# %% tags=["exercise"]
def repair_ratio(fleet):
    return ...  # ratio, low, high, dispersion


check("h9-repairs", repair_ratio)

# %% [markdown]
# ## 6. In words: one more column? (2 points)
#
# The manager can add two columns to the repair book. One says whether a car was ordered by the city
# couriers, who mostly choose manual cars and are hard on any car. The other says whether its clutch
# was found to be worn. She wants the whole effect of the gearbox on repairs. Should you adjust for
# each, and why?

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h9-adjust")

# %% [markdown]
# ## 7. In words: the answer (2 points)
#
# Write a paragraph for the manager, who knows no statistics. Do manual gearboxes save fuel? Use
# your results from questions 2 and 3.

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h9-report")
