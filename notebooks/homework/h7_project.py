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
# # Project · What will these orders cost?
#
# A caterer has two years of orders with their final bills, and a diary of orders for the next six
# months. The owner wants a forecast of each bill, and a range that she can quote to the customer.
# You will not see those bills: your forecasts are scored against them.
#
# The firm is simulated, but its table has the kinds of trouble that real ones have, and that you
# have met in this course. Nobody will point them out. One call of `fit_table` on the table as it
# stands will run without an error, and will not do well.
#
# - **You will practise** the whole method, with no steps laid out for you.
# - **You need** Parts I and II, above all [lesson 02](../02_exploring.ipynb),
#   [lesson 12](../12_honest_scores.ipynb), [lesson 13](../13_better_car_model.ipynb) and
#   [lesson 16](../16_your_own_data.ipynb).
# - **Time:** about four hours. **Points:** 30.

# %%
import numpy as np
import pandas as pd
import seaborn as sns

from helpers import fit_linear, fit_table, rmse
from helpers.workbook import plots

plots.use_style()

# %% [markdown] tags=["alone"]
# Studying alone, you get a fixed sample and the lessons' usual feedback. Each check also tries your
# function on a second sample, so work from its arguments, and return numbers unrounded.

# %% tags=["sample"]
from helpers import check
from helpers.workbook import classroom

history, upcoming = classroom.sample(7).values()

# %%
history.head()

# %% [markdown]
# `history` has 1,000 orders in order of date. `upcoming` has the next 400, with the same columns
# apart from the bill. Forecast each of those on the understanding that the event goes ahead. This
# is how the owner describes the columns.
#
# | Column | Meaning |
# |---|---|
# | `date` | The day of the event |
# | `customer` | The customer's account |
# | `guests` | The number of guests booked |
# | `menu` | Buffet, dinner or banquet |
# | `distance_km` | From the kitchen to the venue, as typed in by the office |
# | `staff_hours` | The hours on the staff's time sheets for this order |
# | `bill` | The target: what the customer paid in the end, in dollars |

# %% alt="Bills against guests on log scales: a rising straight band, with banquets above dinners and dinners above buffets, and a flat row of points below it."
ax = sns.scatterplot(history, x="guests", y="bill", hue="menu", style="menu", s=14)
ax.set(xscale="log", yscale="log")
plots.plain_ticks(ax.xaxis, ax.yaxis)
plots.show(
    "Bills grow with the number of guests", "Guests (log scale)", "Bill in dollars (log scale)"
)

# %% [markdown]
# The main band is straight when both axes are logs, which is a start. The rest of the exploring is
# yours.
#
# ## A way to begin
#
# - Look at every column, in *both* tables. Ask of each whether it means the same in the two.
# - Hold out rows of `history` that differ from the rest in the ways that `upcoming` does.
# - Score a baseline on them. Then change one thing at a time, and look at the residuals.
#
# Add as many cells as you like, and use any method or library. Do your exploring above question 1.

# %%
# Explore here.

# %% [markdown]
# ## 1. The forecast (12 points)
#
# Return a bill in dollars for each row of `upcoming`, in its order.
#
# The score is the RMSE of the log bills. Always guessing the mean log bill earns nothing, and
# coming within 10% of a careful solution's RMSE earns every point. Between the two, each halving of
# the error earns the same.


# %% tags=["exercise"]
def forecast(history, upcoming):
    return ...


check("h7-forecast", forecast)

# %% [markdown]
# ## 2. The ranges (8 points)
#
# Return a DataFrame with just the columns `low` and `high`, in dollars, and a row for each row of
# `upcoming`. The ranges should hold 90% of the bills, and be no wider than that takes.
#
# They are judged on the log scale by the **interval score**, in which lower is better. For one
# order, with $d$ the distance by which the bill falls outside its range, or 0 if it is inside, that
# is
#
# $$
# (\text{high} - \text{low}) + 20 \, d .
# $$
#
# So a range pays for its width, and pays much more for a miss. The points run from one range for
# every order to a careful solution, as in question 1. They are cut in proportion if under 85% of
# the bills are covered.


# %% tags=["exercise"]
def bill_ranges(history, upcoming):
    return ...


check("h7-ranges", bill_ranges)

# %% [markdown]
# ## 3. In words: what you found (6 points)
#
# List what you found in the tables that would have misled a model, or that a model could use. For
# each, give the evidence from your own data and say what you did about it. Write no more than 300
# words.

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h7-findings")

# %% [markdown]
# ## 4. In words: what the owner can expect (4 points)
#
# Tell the owner, in a paragraph, how far off your forecasts are likely to be and how that compares
# with a simple rule. Say how you measured it, why that is a fair rehearsal for the next six months,
# and when she should trust the forecasts less.

# %% [markdown] tags=["answer"]
# *Write your answer here.*

# %% tags=["alone"]
classroom.rubric("h7-claim")
