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
# # 16 · Will it work on your own data?
#
# This last lesson is a template. Give it a file and the name of a column, and it walks through the
# whole course on your table: read, suspect, split, set a baseline, fit, check and predict. The
# routine choices are made for you and reported. The judgement is still yours.
#
# - **You will learn** to take a real file to a sound model, and to review and override each
#   automatic choice.
# - **You need** Part I, and lessons [12](12_honest_scores.ipynb) to [14](14_location.ipynb). A
#   table of your own is optional.
# - **Time:** about 40 minutes.

# %%
import numpy as np
import pandas as pd
import seaborn as sns

from helpers import check, fit_table, mae, read_table, rmse, split
from helpers.method.notes import rounded
from helpers.method.practice import rentals_file
from helpers.recipes.fitting import separate_target
from helpers.workbook import plots

plots.use_style()

# %% [markdown]
# ## The one cell to edit
#
# As it stands, the lesson uses an invented file of flats to let, saved as untidily as a real
# spreadsheet. Run it that way first. Then drag your own CSV, TSV or Excel file into JupyterLab's
# file list, set `PATH = "my_file.csv"` and `TARGET` to the header of the column to predict, and
# choose **Run → Run All Cells**. If the score matters, stop the first time at "How wrong is it?",
# so that you settle your choices before you see it. Your table needs one example in each row, a
# numeric target, and at least a few dozen rows.
#
# Sentences that begin "In the example" describe the flats. The rest apply to any table.

# %%
PATH = rentals_file()
TARGET = "Rent"

READING = {}  # Only if a message asks for it, such as {"decimal": ","} or {"sheet": "Sales"}.
GROUPS = None  # A column whose rows must stay together, such as "Customer" (lesson 12).
LATEST = None  # To test on the latest rows instead of random ones, name the date column.
CHOICES = {}  # To override the model's choices, such as {"drop": ["Deposit"], "log": True}.

# %% [markdown]
# ## What was read?
#
# Files that people save are rarely clean. `read_table` works out the separator and the encoding,
# skips a title above the header, and turns text such as `£1,250` into numbers. It reports what it
# did in the tinted box. If the file could be read in two ways, it stops and names the argument to
# put in `READING`.

# %%
table = read_table(PATH, **READING)
print(f"{len(table):,} rows and {table.shape[1]} columns")
table.head()

# %% [markdown]
# Read every line of that report, and compare the number of rows with what you expect. A cell that
# could not be read has become a gap. A few of those are normal, but many of them mean that the
# column needs cleaning at its source.

# %% [markdown]
# ### Exercise: find the bug
#
# It is worth knowing what such a conversion involves. This function should turn a Series of text
# such as `"$12,500"` into numbers, with a gap for anything unreadable. It loses every price of a
# thousand or more, without a word. Fix it.


# %% tags=["exercise"]
def to_price(text):
    return pd.to_numeric(text.str.replace("$", ""), errors="coerce")


check("16-prices", to_price)

# %% [markdown]
# ## Split first
#
# We put the test rows away before looking any further (lesson 04). Rows with no target can neither
# teach nor test, so they are left out and counted; a target is never filled in. There is no
# separate validation set, since the model will cross-validate within the training rows.

# %%
rows, y = separate_target(table, TARGET)
rows[TARGET] = y
train, _, test = split(rows, seed=1, val=0, groups=GROUPS)
if LATEST:
    rows = rows.sort_values(LATEST, na_position="first")
    train, test = rows.iloc[: -len(test)], rows.iloc[-len(test) :]
print(f"{len(train):,} training rows and {len(test):,} test rows")

# %% [markdown]
# Stop here and ask lesson 12's question. If several rows belong to the same person, shop or
# building, and the model is meant for new ones, set `GROUPS`. If it is meant to predict the
# future, set `LATEST`. In both cases, trust the test score over the model's own leave-one-out
# figures, which treat the rows as unrelated. Its ranges may then be too narrow, so check their
# coverage below.

# %% [markdown]
# ## What looks suspicious?

# %%
kinds = {"f": "number", "i": "number", "M": "date"}
summary = train.dtypes.map(lambda dtype: kinds.get(dtype.kind, "text")).to_frame("type")
summary = summary.assign(distinct=train.nunique(), gaps=train.isna().sum())
extremes = train.select_dtypes("number").agg(["min", "median", "max"]).T.map(rounded, digits=6)
print("repeated rows:", train.duplicated().sum())
summary.join(extremes).fillna("")

# %% [markdown] given="999"
# Go down the table with lesson 02 in mind. Is each type what you expected? Are the extremes
# possible, or is a value such as −999 standing in for "unknown"? Does a column have a different
# value in every row, like an id? In the example, `Listing ID` does.

# %% alt="Histogram of the target in the training rows. In the example it has a tail to the right."
sns.histplot(train[TARGET].to_numpy(), bins=30)
plots.show(f"How {TARGET} is distributed", TARGET, "Training rows")

# %% [markdown]
# Look for a long tail, which suggests a log (lesson 03), and for a spike at either end, which
# suggests a floor or a cap (lesson 11).
#
# One question no program can answer for you: **would each column be known at the moment of
# prediction?** A column that is worked out from the target, or recorded after it, is a leak. Exact
# copies are caught automatically. Anything subtler must go in `CHOICES`, under `"drop"`.

# %% [markdown]
# ### Exercise: spot the leak
#
# You want to predict a house's sale price on the day that it is first advertised. Which column
# must you drop?
#
# - **a.** The price at which it last sold, eight years ago
# - **b.** The agent's fee, which is between 1% and 3% of the sale price
# - **c.** The mean sale price in its street last year

# %% tags=["exercise"]
answer = ...

check("16-leak", answer)

# %% [markdown]
# ## Fit, and read the choices
#
# `fit_table` starts with a straight line for each number and a column for each common level. It
# then climbs a ladder like those of lessons 13 and 14, keeping an idea only if it lowers the
# leave-one-out error. It does so both with and without a log of the target. Only the training rows
# are used.

# %%
model = fit_table(train, TARGET, **CHOICES)
model

# %% [markdown]
# Most lines name the lesson behind them. In the example, the deposit was left out because it is
# always a fixed multiple of the rent. If you disagree with a line, override it in `CHOICES` and
# run again.
#
# | To do this | Put this in `CHOICES` |
# |---|---|
# | Leave columns out | `"drop": ["Fee"]` |
# | Use a column that was taken for an id or a copy | `"keep": ["Serial"]` |
# | Treat numbers as labels | `"categories": ["Zone"]` |
# | Not try an idea: logs, words, bends, codes (numbers as labels), products (interactions) or bumps | `"skip": ["bumps"]` |
# | Decide on the log of the target | `"log": False` |
# | Fix the penalty | `"alpha": 10` |
#
# Settle these *before* you look at the next cell. Each change made afterwards uses up a little of
# the test set (lesson 10).

# %% [markdown]
# ## How wrong is it?
#
# Our baseline here is lesson 07's model with no features, which always predicts the training mean.
# Both errors are in the target's own units.

# %%
ranges, y_test = model.predict_range(test), test[TARGET]
guesses = {"baseline": np.full(len(test), train[TARGET].mean()), "model": ranges["prediction"]}
for name, guess in guesses.items():
    print(f"{name:<9} RMSE {rounded(rmse(y_test, guess)):<8} MAE {rounded(mae(y_test, guess))}")
inside = y_test.between(ranges["low"], ranges["high"])
print(f"inside the 90% range: {inside.sum():,} of {len(test):,} test rows")

# %% [markdown]
# If the model barely beats the baseline, the columns may simply not hold the answer, and that is a
# finding too. If it is nearly perfect, suspect a leak. With a small test set, expect these figures
# to move a good deal from one seed to another.

# %% alt="Actual against predicted target for the test rows. In the example the dots lie close to the diagonal."
plots.against_truth(y_test, ranges["prediction"], "Good predictions lie near the line", TARGET)

# %% [markdown]
# The closer the dots are to the line, the better. The residuals show the same misses from another
# angle.

# %% alt="Residuals against predictions for the test rows. In the example they scatter around zero, more widely for larger predictions."
errors = y_test - ranges["prediction"]
plots.residuals(
    ranges["prediction"],
    errors,
    "Look for curves, bands and fans",
    f"Predicted {TARGET}",
    TARGET,
)

# %% [markdown]
# A curve or separate bands mean that a feature is missing. A fan that widens to the right means
# that the errors grow with the target, which is natural when they are percentages. The largest
# misses are worth looking up in your file, since they often turn out to be errors in the data.

# %%
worst = errors.abs().nlargest(3).index
test.loc[worst].assign(predicted=ranges["prediction"].map(rounded))

# %% [markdown]
# In the example all three have no area, so the model had to assume an ordinary one. Finding those
# missing figures would do more good than any further modelling.

# %% [markdown]
# ### Exercise: measure coverage
#
# Given three arrays, return the share of true values, from 0 to 1, that lie in their own range. To
# require two conditions of an array, put each in brackets and join them with `&`. A value exactly
# at either end counts as inside.


# %% tags=["exercise"]
def coverage(y, low, high):
    return ...


check("16-coverage", coverage)

# %% [markdown]
# ## Predict a new row
#
# A new example is a dictionary with the table's column names. We borrow one from the test rows;
# change its values to ask about a case of your own. The model remarks on any level that it has not
# seen, and on any number far outside its experience.

# %% alt="Bar chart of the largest contributions to one prediction."
row = test.iloc[0].drop(TARGET).to_dict()
print(model.predict_range(row).iloc[0].map(rounded).to_dict())
parts = model.explain(row)["contribution"].iloc[1:9]
unit = f"log of {TARGET}" if model.scale.log else TARGET
plots.bars(parts, "What moves this row away from the average", f"Contribution ({unit})")

# %% [markdown]
# Bars to the right raise the prediction, and bars to the left lower it. Give the range whenever
# you give the number. Before you put the model to work, refit it on all your rows with
# `fit_table(rows, TARGET, **CHOICES)`, and keep quoting the test score that you measured here.

# %% [markdown]
# ## Recap
#
# - Check what was read, split, and only then explore.
# - Automation can try features and penalties. It cannot know what will be available at prediction
#   time, or which split imitates real use.
# - Report the error in the target's units, beside a baseline, with a range.
#
# That is the end of the course. You can derive a linear model, build one, tell when its score is
# flattering it, and say how far to trust its answer. For further reading, see the end of
# [lesson 15](15_scikit_learn.ipynb), or go back to the map in [lesson 00](00_start_here.ipynb).
