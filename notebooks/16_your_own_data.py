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

# %% [markdown] slideshow={"slide_type": "slide"}
# # 16 · Will it work on your own data?
#
# So far the tables were ours, and the work ended with a score. A real job starts with somebody's
# spreadsheet, and ends when you hand back predictions that they can use and an account that they
# can follow. This lesson does that whole job on any file: read, split, compare, fit, explain, save,
# and predict a second file. The routine choices are made for you. The judgement is still yours.
#
# - **You will learn** to take a real file to a sound model, to see whether another method would do
#   better, to explain what the model does, and to put it to work.
# - **You need** Part I, and lessons [12](12_honest_scores.ipynb) to [14](14_location.ipynb). A
#   table of your own is optional.
# - **Time:** about 45 minutes, then 10 of optional practice, and 30 more for the lab.

# %%
from pathlib import Path

import numpy as np
import pandas as pd
import seaborn as sns
from IPython.display import display

from helpers import (
    check,
    compare,
    fit_linear,
    fit_table,
    load_model,
    mae,
    new_rentals_file,
    r2,
    read_table,
    rentals_file,
    rmse,
    rounded,
    split_table,
)
from helpers.workbook import forgetting, plots, reports

plots.use_style()
pd.set_option("display.max_rows", 600, "display.max_colwidth", 200)
# New settings wipe the old results, so that one file's score cannot pass for another's.
forgetting.forget_on_change("PATH", "NAME SAVED table train test scores model ranges final results")

# %% [markdown]
# ### Exercise: recall
#
# From lesson 12. A table has a row for each visit to a clinic, and most patients come many times.
# The model will estimate the cost of visits by patients who are new to the clinic. Which rows make
# a fair test set?
#
# - **a.** A fifth of the visits, drawn at random from the whole table
# - **b.** The most recent visit of every patient
# - **c.** All the visits of a fifth of the patients
# - **d.** The fifth of the visits that cost the most

# %% tags=["exercise"]
answer = ...

check("16-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The one cell to edit
#
# As it stands, the lesson uses an invented file of flats to let, saved as untidily as a real
# spreadsheet.

# %% [markdown]
# Run it that way first. Then drag your own CSV, TSV or Excel file into JupyterLab's file list, set
# `PATH = "my_file.csv"` and `TARGET` to the header of the column to predict, and choose **Run → Run
# All Cells**. A Windows path needs an `r` before its quotes, as in `r"C:\Users\me\sales.csv"`.
#
# Your table needs one example in each row, a numeric target, and at least a few dozen rows. If the
# score matters, stop the first time at "How wrong is it?", so that you settle your choices before
# you see it. Sentences that begin "In the example" describe the flats. The rest apply to any table.
# If a cell cannot go on, it says why in a sentence. Mend that, and run all the cells again.

# %% slideshow={"slide_type": "fragment"}
PATH = rentals_file()
TARGET = "Rent"
NEW_PATH = None  # A second file, whose rows you want predicted, such as "next_month.csv".

READING = {}  # Only if a message asks for it, such as {"decimal": ","} or {"sheet": "Sales"}.
NEW_READING = {}  # Likewise for the second file, such as {"sheet": "June"}.
GROUPS = None  # A column whose rows must stay together, such as "Customer" (lesson 12).
LATEST = None  # To test on the latest rows instead of random ones, name the date column.
CHOICES = {}  # To override the model's choices, such as {"drop": ["Deposit"], "log": True}.

NAME = Path(PATH).name
SAVED = forgetting.result_path(TARGET, PATH, suffix=".model")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What was read?
#
# Files that people save are rarely clean. `read_table` works out the separator and the encoding,
# skips a title above the header, and turns text such as `£1,250` into numbers. It reports what it
# did in the tinted box. If the file could be read in two ways, it stops and names the argument to
# put in `READING`.

# %% slideshow={"slide_type": "fragment"} tags=["hide-input"]
table = read_table(PATH, **READING)
print(f"{NAME}: {len(table):,} rows and {table.shape[1]} columns")
table.head()

# %% [markdown]
# Read every line of that report, and compare the number of rows with what you expect. A cell that
# could not be read has become a gap, and many of those mean that the column needs cleaning at its
# source.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Split first
#
# We put a fifth of the rows away before looking any further (lesson 04). Which fifth depends on
# how the model will be used, because the test should be a rehearsal of that use.
#
# | The model will be asked about | Set | The test rows are then |
# |---|---|---|
# | More rows like these | nothing | drawn at random |
# | New people, shops or buildings, each with several rows | `GROUPS` | whole groups |
# | The future | `LATEST` | the latest |
# | New groups, in the future | both | the latest, of groups kept out of training |
#
# Rows with no target can neither teach nor test, so they are left out and counted. There is no
# separate validation set, since we will cross-validate within the training rows.

# %% slideshow={"slide_type": "fragment"}
train, test = split_table(table, TARGET, groups=GROUPS, time=LATEST)
print(f"{NAME}: {len(train):,} training rows and {len(test):,} test rows")

# %% [markdown]
# ## What looks suspicious?

# %% slideshow={"slide_type": "slide"} tags=["hide-input"]
kinds = {"f": "number", "i": "number", "M": "date", "m": "duration"}
summary = train.dtypes.map(lambda dtype: kinds.get(dtype.kind, "text")).to_frame("type")
summary = summary.assign(distinct=train.nunique(), gaps=train.isna().sum())
numbers = train.loc[:, summary["type"] == "number"]
extremes = numbers.agg(["min", "median", "max"]).T.map(rounded, digits=8)
print(f"repeated rows in {NAME}:", train.duplicated().sum())
summary.join(extremes).fillna("")

# %% [markdown] given="999" slideshow={"slide_type": "fragment"}
# Go down the table with lesson 02 in mind. Is each type what you expected? Are the extremes
# possible, or is a value such as −999 standing in for "unknown"? Does a column have a different
# value in every row, like an id? In the example, `Listing ID` does.

# %% alt="Histogram of the target in the training rows. In the example it has a tail to the right." slideshow={"slide_type": "slide"} tags=["hide-input"]
ax = sns.histplot(train[TARGET].to_numpy(), bins=30)
plots.plain_ticks(ax.xaxis)
plots.show(f"{NAME} · How the target is distributed", TARGET, "Training rows")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Look for a long tail, which suggests a log (lesson 03), and for a spike at either end, which
# suggests a floor or a cap (lesson 11).

# %% [markdown] slideshow={"slide_type": "slide"}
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

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Would another method do better?
#
# A score means little until it has rivals. `compare` cross-validates five methods on the same
# folds of the training rows, and each of them answers a question.
#
# | Method | What it is | What it tells you |
# |---|---|---|
# | mean | Lesson 07's model with no features | How large the errors are with no columns at all |
# | least squares | A straight line for each number, and a weight for each level | How far Part I gets you |
# | `fit_table` | Ridge, with the logs, bends and bumps of lessons 13 and 14 | What better features add |
# | gradient boosting | Many small decision trees ([lesson 22](22_trees.ipynb)) | Whether a quite different method finds more |
# | blend | The average of the last two predictions | Whether those two make different mistakes |

# %% [markdown]
# The next is the slowest cell, since it fits everything five times.

# %% tags=["hide-input", "nbval-ignore-output"] slideshow={"slide_type": "slide"}
# This output is not compared in tests: boosting differs a little between scikit-learn's versions.
scores = compare(train, TARGET, groups=GROUPS, time=LATEST, **CHOICES)
scores.drop(columns="seconds").map(rounded).rename_axis(NAME)

# %% [markdown] slideshow={"slide_type": "fragment"}
# The best method is on top. The last two columns are lesson 12's paired interval for how far each
# method's RMSE lies above the best. Where that interval includes zero, the order could be luck, so
# take the method that is easier to explain.
#
# In the example, `fit_table` is clearly ahead of least squares, so straight lines miss something.
# We will find out what. If boosting or the blend is clearly ahead on your table, lesson 22 is your
# next stop. If nothing beats the mean by much, the columns may simply not hold the answer.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Fit, and check the choices
#
# `fit_table` climbs a ladder of ideas like those of lessons 13 and 14, and keeps an idea only if
# the training rows clearly support it. It says what it decided, so that you can disagree.

# %% slideshow={"slide_type": "fragment"}
model = fit_table(train, TARGET, groups=GROUPS, time=LATEST, **CHOICES)
print(f"fitted {TARGET} in {NAME}")

# %% [markdown]
# Here is its full account. A *kernel* is lesson 14's bumps, with a landmark on each training row.

# %%
print(f"{NAME}: {model}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Spend your attention on which columns were left out, and which were not. A wrong bend costs a
# little accuracy, but a wrong column can make the whole model useless. In the example, the deposit
# went because it is always a fixed multiple of the rent. Had landlords asked anything from one to
# three months' rent, it would have stayed, and flattered a model that is meant for flats with no
# deposit yet.

# %% [markdown] slideshow={"slide_type": "slide"}
# | To do this | Put this in `CHOICES` |
# |---|---|
# | Leave columns out | `"drop": ["Fee"]` |
# | Use a column that was taken for an id or a copy | `"keep": ["Serial"]` |
# | Treat numbers as labels | `"categories": ["Zone"]` |
# | Decide on the log of the target | `"log": False` |

# %% [markdown]
# `help(fit_table)` has the rest. Settle these *before* you look at the next cell. Each change made
# afterwards uses up a little of the test set (lesson 10).

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How wrong is it?
#
# Now we open the test rows, once. Both errors are in the target's own units, and the baseline
# always predicts the training mean.

# %% slideshow={"slide_type": "fragment"}
ranges, y_test = model.predict_range(test), test[TARGET]
guesses = {"baseline": np.full(len(test), train[TARGET].mean()), "model": ranges["prediction"]}
print(f"{TARGET} in {NAME}")
for name, guess in guesses.items():
    sizes = f"RMSE {rounded(rmse(y_test, guess)):<8} MAE {rounded(mae(y_test, guess)):<8}"
    print(f"{name:<9} {sizes} R² {r2(y_test, guess):z.2f}")
inside = y_test.between(ranges["low"], ranges["high"])
print(f"inside the 90% range: {inside.sum():,} of {len(test):,} test rows")

# %% [markdown] slideshow={"slide_type": "fragment"}
# This is the score to quote. Set it beside the cross-validated one. If the two RMSEs are far apart,
# the test set may be small, or a few extreme rows may rule the squares; the MAE is steadier. If the
# score is nearly perfect, suspect a leak.

# %% alt="Residuals against predictions for the test rows. In the example they scatter around zero, more widely for larger predictions." slideshow={"slide_type": "slide"} tags=["hide-input"]
errors = test[TARGET] - ranges["prediction"]
title = f"{NAME} · Look for curves, bands and fans"
plots.residuals(ranges["prediction"], errors, title, f"Predicted {TARGET}", TARGET)

# %% [markdown] slideshow={"slide_type": "fragment"}
# A curve or separate bands mean that a feature is missing. A fan that widens to the right means
# that the errors grow with the target, which is natural when they are percentages. The largest
# misses are worth looking up in your file, since they often turn out to be errors in the data.

# %%
worst = errors.abs().nlargest(3).index
pd.concat([test.loc[worst], reports.round_ranges(ranges.loc[worst])], axis=1).T.rename_axis(NAME)

# %% [markdown]
# In the example, the worst misses have no area, so the model had to assume an ordinary one. No
# amount of modelling would mend that, but a telephone call might.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What drives the predictions?
#
# Whoever asked for the model will want to know what it goes by. Its weights will not tell them:
# one column may be spread over a line, several bends and many bumps. So leave the model closed, and
# experiment on it. **Change one column, keep the others as they are, and watch the prediction.**

# %% [markdown] slideshow={"slide_type": "slide"}
# Here is that experiment on a rule simple enough to follow by hand. Rent is 10 for each square
# metre, and each floor adds 50 if there is a lift, but takes 50 off if there is none.

# %% slideshow={"slide_type": "fragment"}
flats = pd.DataFrame({"area": [40, 60, 80], "floor": [0, 2, 4], "lift": [1, 1, 0]})


def rent(flats):
    return 10 * flats["area"] + flats["floor"] * np.where(flats["lift"], 50, -50)


pd.DataFrame({f"all on floor {floor}": rent(flats.assign(floor=floor)) for floor in [0, 2, 4]})

# %% [markdown] given="600 633 667" slideshow={"slide_type": "fragment"}
# Two flats gain as we carry them upstairs, and the one with no lift loses. The three columns have
# means of 600, 633 and 667. Those means trace the floor's **partial dependence**, or *effect*:
# what it does to the prediction, on average, when nothing else changes.

# %% [markdown] slideshow={"slide_type": "slide"}
# To rank the columns we want one number for each. Shuffle, or *permute*, one column, so that each
# row gets another row's value, and measure the harm. That is **permutation importance**. Its usual
# form, which you will write in the lab, measures the rise in the error. `model.importance()`
# measures how far the prediction moves, in the target's units.

# %% alt="Bar chart of each column's importance. In the example the area comes first, and the district second." slideshow={"slide_type": "fragment"} tags=["hide-input"]
reports.importance(model, source=NAME)

# %% [markdown] slideshow={"slide_type": "fragment"}
# In the example, giving a flat another's area moves its rent most, and the district comes next.

# %% [markdown] slideshow={"slide_type": "slide"}
# Importance gives no direction. For that, draw each column's partial dependence, on one scale.

# %% alt="The mean prediction against each of the six most important columns. In the example it rises steeply with area and steps up by district, and is nearly flat across floors." slideshow={"slide_type": "fragment"} tags=["hide-input"]
reports.effects(model, source=NAME)

# %% [markdown] slideshow={"slide_type": "notes"}
# In the example, rent climbs steeply with area, and creeps up with the date. The floor looks
# harmless, yet it has some importance. That is our three flats again: height helps with a lift and
# hurts without one, and the average hides both.

# %% [markdown] slideshow={"slide_type": "notes"}
# These pictures describe the *model*, and not causes. And where columns rise and fall together,
# changing one alone makes rows unlike any real one, so such a panel is marked "linked".

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A model that you can read
#
# An automatic model is a good scout. In the example, it has told us to take logs, and hinted that
# the floor acts together with another column. The lift is the obvious partner. Give least squares
# just that, with lesson 13's interaction column.


# %% slideshow={"slide_type": "fragment"}
def readable(rows):
    lift = rows["Lift"] == "yes"
    columns = {
        "log area": np.log(rows["Area"].fillna(train["Area"].median())),
        "years": (rows["Listed"] - train["Listed"].min()).dt.days / 365,
        "floor": rows["Floor"],
        "lift": lift,
        "lift × floor": lift * rows["Floor"],
    }
    for name in ["District", "Parking"]:  # The first level of each is left to the intercept.
        columns |= {level: rows[name] == level for level in sorted(set(train[name]))[1:]}
    return pd.DataFrame(columns).astype(float)


# %% slideshow={"slide_type": "slide"}
if rentals_file() == PATH and TARGET == "Rent":  # This cell is only for the example.
    print(f"test RMSE in {NAME}\nfit_table: {rmse(y_test, ranges['prediction']):.0f}")
    for name, unused in {"without lift × floor": ["lift × floor"], "with it": []}.items():
        X, X_test = readable(train).drop(columns=unused), readable(test).drop(columns=unused)
        small = fit_linear(X, np.log(train[TARGET]))
        print(f"least squares, {name}: {rmse(y_test, np.exp(small.predict(X_test))):.0f}")
    print(pd.Series(small.weights, X.columns).head().round(2).to_string())

# %% [markdown] slideshow={"slide_type": "fragment"}
# In the example, twelve weights edge out the automatic model, by a gap that could be luck, while
# logs alone fall far behind. And you can read them (five are shown): each floor takes about 4% off
# the rent without a lift, and with one adds $0.07 - 0.04$, or about 3%.

# %% [markdown]
# The flats were invented by just such a rule, so your table may not be so obliging. But always try.
# When a small model does as well, it is the better one to hand over. We go on with the automatic
# one, which works for any table.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Why this prediction?
#
# A single new example is a dictionary with the table's column names. We borrow one from the test
# rows; change its values to ask about a case of your own. The same experiment explains it: compare
# its prediction with those that it would get with other rows' values in one column.

# %% alt="Bar chart of how far each column moves one prediction from the average, in the target's units." slideshow={"slide_type": "fragment"} tags=["hide-input"]
row = test.iloc[0].drop(TARGET).to_dict()
print(reports.round_ranges(model.predict_range(row)).iloc[0].to_dict())
reports.explanation(model, row, source=NAME)

# %% [markdown] slideshow={"slide_type": "notes"}
# A bar to the right means that this row's value raises its prediction, compared with the column's
# usual values. The bars add up to the whole distance from the average row.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Refit and save
#
# The test rows have done their job, and can now teach. We refit on every row, with the same
# choices, and keep quoting the score measured above. Then we save the model, so that using it
# tomorrow needs neither the training file nor another fit.

# %% slideshow={"slide_type": "fragment"} tags=["hide-output"]
final = fit_table(table, TARGET, groups=GROUPS, time=LATEST, **CHOICES)
SAVED.parent.mkdir(exist_ok=True)
final.save(SAVED)
print(f"saved the model of {TARGET} in {NAME} as {SAVED.as_posix()}")

# %% [markdown] given="1,000" slideshow={"slide_type": "fragment"}
# Unlike lesson 15's pickle, this file holds only data, so loading it runs no code. It remembers how
# each column was read, and so reads the next file in the same way. It also holds up to 1,000 of
# your rows, for its explanations: share it only with people who may see the table.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Predict a second file
#
# Set `NEW_PATH` to a file with the same columns. It needs no target. The example comes with
# eight new flats.

# %% [markdown]
# This part uses only the saved file. To prove it, restart the kernel, run the lesson's first code
# cell and the settings, and come straight here.

# %% slideshow={"slide_type": "fragment"} tags=["hide-input"]
source = NEW_PATH or (new_rentals_file() if rentals_file() == PATH else None)
if source:
    out = forgetting.result_path(TARGET, PATH, source, suffix=".csv")  # Or .xlsx, for Excel.
    final = load_model(SAVED)
    results = final.predict_file(source, out, **NEW_READING)
    print(f"{SAVED.name} predicted {final.target} for {len(results):,} rows, into {out.as_posix()}")
    display(reports.round_ranges(results.iloc[:8, [0, -4, -3, -2, -1]]))

# %% [markdown] slideshow={"slide_type": "notes"}
# That is a glimpse of the new file, which is in the `results` folder beside this notebook. It has a
# row for each row that went in, with all its columns as they were written, then the range, and a
# remark where the model was out of its depth. Read every remark before you send it on. In the
# example, one flat is in a district that the model has never seen, and another has an area that
# must be a typing slip.

# %% [markdown] slideshow={"slide_type": "slide"}
# Hand over three things together: the file of predictions, the test score beside its baseline, and
# the picture of what drives them. When the true values come in, score the model again. The world
# drifts, and a model does not notice.

# %% [markdown]
# ## More practice
#
# These two exercises are optional. They prepare you for lesson 23.

# %% [markdown]
# ### Exercise: find the bug
#
# `read_table` turned prices into numbers for you. This function should turn a Series of text
# such as `"$12,500"` into numbers, with a gap for anything unreadable. It loses every price of a
# thousand or more, without a word. Fix it.


# %% tags=["exercise"]
def to_price(text):
    return pd.to_numeric(text.str.replace("$", ""), errors="coerce")


check("16-prices", to_price)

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

# %% [markdown] tags=["lab"]
# ## Lab: audit a colleague's model
#
# A colleague has a model of house values with an astonishing score, and wants to use it on new
# block groups. You will write the two tools that look inside any model, and then deliver honest
# predictions. The next cell sets the scene, by adding an invented column to the housing table: a
# property tax, which is assessed only once the value is known.

# %% tags=["lab"]
from functools import partial

import numpy as np
import pandas as pd

from helpers import check, fit_table, load_housing, rmse, solved, split
from helpers.workbook import plots

plots.use_style()
blocks, later_blocks, _ = split(load_housing(), seed=2)
history = blocks.head(300).copy()
history["tax"] = np.random.RandomState(0).uniform(0.011, 0.013, 300) * history["median_house_value"]
new = later_blocks.head(400).drop(columns="median_house_value").assign(tax=np.nan)

theirs = fit_table(history.head(200), "median_house_value")
held = history.tail(100)
print(
    f"their RMSE: ${round(rmse(held['median_house_value'], theirs.predict(held, quiet=True)), -3):,.0f}"
)

# %% [markdown] tags=["lab"]
# ### Exercise: what does it rely on?
#
# If a model relies on a column, scrambling that column will spoil its score. Write `reliance`.
# `predict` is a function from a DataFrame to predictions, `y` holds the true targets of `rows`, and
# `order` is a shuffled array of the positions 0, 1, 2 and so on.
#
# For each column in turn, put that column's values in the given `order`, leave the other columns
# alone, and find how much the RMSE rises. With an `order` of `[1, 2, 0]`, the values 30, 50, 100
# become 50, 100, 30. Return a Series of the rises, labelled by column and in the columns' order.


# %% tags=["lab", "exercise"]
def reliance(predict, rows, y, order):
    return ...


check("16-lab-reliance", reliance)

# %% [markdown] tags=["lab"]
# ### Exercise: trace an effect
#
# Write `effect_curve`, which does for any model what we did for the three flats. For each of the
# `values`, give every row that value in the column `name`, and take the mean of the predictions.
# Return those means as a list. Leave `rows` itself unchanged, by working on a `.copy()`.


# %% tags=["lab", "exercise"]
def effect_curve(predict, rows, name, values):
    return ...


check("16-lab-curve", effect_curve)

# %% [markdown] tags=["lab"]
# Once both pass, this cell turns them on your colleague's model. Income was the best predictor in
# lesson 11. What has become of it?

# %% tags=["lab"]
if solved("16-lab-reliance") and solved("16-lab-curve"):
    columns, values = held.drop(columns="median_house_value"), held["median_house_value"]
    order = np.random.RandomState(0).permutation(len(held))
    ask = partial(theirs.predict, quiet=True)
    rises = pd.Series(reliance(ask, columns, values.to_numpy(), order), index=columns.columns)
    plots.bars(rises.sort_values(ascending=False), "What their model relies on", "Rise in RMSE ($)")
    curve = effect_curve(ask, columns, "median_income", [2, 4, 8])
    print("mean prediction at incomes of 2, 4 and 8:", np.round(curve, -3))

# %% [markdown] tags=["lab"]
# ### Exercise: deliver
#
# The rows of `new` have no tax yet, so that model is of no use for them. Write `deliver`. Find the
# columns that are empty in every row of `new`, and fit a model of `median_house_value` to `history`
# without them: `fit_table` takes a list to `drop`. Return a DataFrame of `low`, `prediction` and
# `high` for the rows of `new`, with a range that should hold **half** of the true values:
# `predict_range` takes a `coverage`. The check knows those values, and will tell you your score.
# Its tables name the tax column differently, so find it by its gaps.


# %% tags=["lab", "exercise"]
def deliver(history, new):
    return ...


check("16-lab-deliver", deliver)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Check what was read, split as the model will be used, and only then explore.
# - Automation can try features and methods. It cannot know what will be available at prediction
#   time, or which split imitates real use.
# - To explain any model, change one column and watch the prediction: that gives partial dependence
#   and permutation importance. Then see whether a small model can do the same.
# - Refit on every row, save, and deliver each prediction with a range, and the score with a baseline.

# %% [markdown]
# That is the end of Part II. You can derive a linear model, build one, tell when its score is
# flattering it, and put it to work. To do this lesson's job with pandas and scikit-learn alone, as
# you will at work, go straight to [lesson 23](23_on_your_own.ipynb).
#
# Part III takes up what we have stepped around: how to fit a
# model that has no formula, how complex a model should be, how sure we can be of a weight, and what
# to do about outliers. It ends with the trees that we raced against here. The map in
# [lesson 00](00_start_here.ipynb) says what each lesson needs, so you can choose your path.
#
# Next: [17 · What if the table is too big to solve?](17_gradient_descent.ipynb)
