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
# # 23 · Can you do it without our helpers?
#
# In lesson 16, `read_table` and `fit_table` did the heavy work. You will not have them at your
# next job. So here is the whole job again, from an untidy file to a file of predictions, in pandas
# and scikit-learn alone.
#
# - **You will learn** to read a real CSV, to fit smooth curves and a column of many levels, to look
#   inside a model, and to deliver predictions with ranges.
# - **You need** ranges ([lesson 13](13_better_car_model.ipynb)), bumps
#   ([lesson 14](14_location.ipynb)), pipelines ([lesson 15](15_scikit_learn.ipynb)) and
#   [lesson 16](16_your_own_data.ipynb). You need nothing from Part III.
# - **Time:** about 45 minutes, then 5 of optional practice, and 40 more for the lab.

# %%
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    cross_val_predict,
    cross_val_score,
    train_test_split,
)
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer, StandardScaler, TargetEncoder

from helpers import check, removals_files
from helpers.workbook import plots

plots.use_style()

# %% [markdown]
# ### Exercise: recall
#
# From lesson 15. Why does an imputer belong *inside* the pipeline that you cross-validate?
#
# - **a.** So that each fold learns its fill from that turn's training rows
# - **b.** So that the gaps are filled once and for all, before the folds are cut
# - **c.** So that a column which gives the answer away is found and dropped

# %% tags=["exercise"]
answer = ...

check("23-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Look before you read
#
# A removal firm sends two files (of invented data): its past jobs, and the jobs that are booked.
# It wants to know what each booked job will cost. Look at a new file as plain text first.

# %% slideshow={"slide_type": "fragment"}
past_path, booked_path = removals_files()
for path in [past_path, booked_path]:
    print(*path.read_text(encoding="utf-8", errors="replace").splitlines()[:4], "", sep="\n")

# %% [markdown] slideshow={"slide_type": "fragment"}
# There is a title above the header, semicolons part the cells, and `40,8` has a decimal comma.
# Each � is a character that is not UTF-8, the usual **encoding** of letters as bytes. Excel on a
# Western European or American Windows saves in `cp1252`.

# %% [markdown] slideshow={"slide_type": "slide"}
# `pd.read_csv` has options for the title, separator, decimal mark and encoding. It raises no error,
# but see what it has made of the columns.

# %% slideshow={"slide_type": "fragment"}
options = {"skiprows": 1, "sep": ";", "decimal": ",", "encoding": "cp1252"}
first_try = pd.read_csv(past_path, **options)
pd.DataFrame({"type": first_try.dtypes, "gaps": first_try.isna().sum(), "row 0": first_try.iloc[0]})

# %% [markdown] slideshow={"slide_type": "fragment"}
# Job `00000` has become the number 0. Half of `Packing` is gone, because pandas takes the word
# `None` for a gap. And the date, the volume and the cost are still text.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Text into numbers and dates
#
# `pd.to_numeric` converts text, and `errors="coerce"` turns what it cannot read into a gap. Remove
# the unit first. In this file a dot marks the thousands, so it must go too, or `1.561 €` would be
# read as a euro and a half. For dates, always state the format: `%d` is the day, `%m` the month,
# and `%Y` the year in four digits (`%y` in two). The new options of `read_csv` keep `Job` as text, and
# make an empty cell the only kind of gap.


# %% slideshow={"slide_type": "fragment"}
def read(path):
    jobs = pd.read_csv(path, **options, dtype={"Job": str}, keep_default_na=False, na_values=[""])
    jobs["Volume"] = pd.to_numeric(jobs["Volume"].str.removesuffix(" m³"), errors="coerce")
    if "Cost" in jobs:
        digits = jobs["Cost"].str.removesuffix(" €").str.replace(".", "")
        jobs["Cost"] = pd.to_numeric(digits, errors="coerce")
    jobs["Date"] = pd.to_datetime(jobs["Date"], format="%d/%m/%Y")
    jobs["Day"] = jobs["Date"].dt.day_of_year  # From 1 to 366, for the seasons.
    return jobs


# %% [markdown] slideshow={"slide_type": "slide"}
# One function reads both files, so they cannot be read differently. Since `coerce` is silent,
# always list what it threw away, and check that the extremes are possible.

# %% slideshow={"slide_type": "fragment"}
past = read(past_path)
for name in ["Volume", "Cost"]:
    print(name, "lost:", first_try.loc[past[name].isna(), name].value_counts().to_dict())
past.select_dtypes("number").agg(["min", "median", "max"])

# %% [markdown] slideshow={"slide_type": "fragment"}
# Only words were lost. A missing volume can be filled. A cancelled job has no cost to learn from.

# %% [markdown]
# ### Exercise: find the bug
#
# This function should turn a Series of text such as `"1.250,50 €"` into numbers, here 1250.5, with
# a gap for anything unreadable. It loses some amounts, and shrinks others a thousandfold. Fix it.


# %% tags=["exercise"]
def to_euros(text):
    return pd.to_numeric(text.str.removesuffix(" €").str.replace(",", "."), errors="coerce")


check("23-euros", to_euros)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A first model that you can read
#
# The booked jobs have no `Hours`, which are known only afterwards, so that column is a leak. The
# firm's rates have not changed, and we split at random. (If yours drift, hold out the latest rows.)

# %% slideshow={"slide_type": "fragment"}
NUMBERS = ["Volume", "Distance", "Floor", "Day"]
FEATURES = [*NUMBERS, "Packing", "Town"]
known = past.dropna(subset="Cost")
X, X_test, y, y_test = train_test_split(known[FEATURES], known["Cost"], random_state=0)
folds = KFold(5, shuffle=True, random_state=0)


def score(model):
    return -cross_val_score(model, X, y, cv=folds, scoring="neg_root_mean_squared_error").mean()


# %% [markdown] slideshow={"slide_type": "slide"}
# Start with straight lines. `get_feature_names_out` says which coefficient belongs to which column.

# %% slideshow={"slide_type": "fragment"}
fill = SimpleImputer(strategy="median")
packing = ("packing", OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["Packing"])
columns = ColumnTransformer([("numbers", fill, NUMBERS), packing])
lines = make_pipeline(columns, Ridge(alpha=0.001)).fit(X, y)
print(f"RMSE of the mean: {y.std():.0f}   of straight lines: {score(lines):.0f}")
pd.Series(lines[-1].coef_, index=lines[:-1].get_feature_names_out()).round(1)

# %% [markdown] slideshow={"slide_type": "fragment"}
# We did not scale, so these are in euros: about 22 for a cubic metre. Of the packing weights, only
# the differences mean anything.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Smooth curves
#
# Lesson 13's hinge, $\max(0,\, x - \text{knot})$, puts a corner in a line. *Cube* the hinge, and it
# leaves zero so gently that the join cannot be seen. A **cubic spline** is a weighted sum of $x$,
# $x^2$, $x^3$ and one cubed hinge for each inner knot. Here are seven points, with a knot at 3.

# %% slideshow={"slide_type": "fragment"}
x, heights = np.arange(7.0).reshape(-1, 1), [0, 3, 4, 4, 5, 8, 9]
by_hand = np.hstack([x, x**2, x**3, np.maximum(0, x - 3) ** 3])
library = SplineTransformer(n_knots=3).fit_transform(x)  # Knots at 0, 3 and 6.
print("cubed hinge:", by_hand[:, 3])
for design in [by_hand, library]:
    print(LinearRegression().fit(design, heights).predict(design).round(2))

# %% [markdown] slideshow={"slide_type": "fragment"}
# The two fits are the same. `SplineTransformer` counts the ends as knots too, and builds other
# columns that make the same curves. Its columns all lie between 0 and 1, which suits ridge.

# %% [markdown] slideshow={"slide_type": "slide"}
# Give every number its own spline, and the prediction is a sum of curves, one for each feature:
#
# $$
# \hat{y} = w_0 + f_1(\text{volume}) + f_2(\text{distance}) + f_3(\text{floor}) + \dots
# $$
#
# This is an **additive model**. Each curve $f$ can have any smooth shape, but no feature can change
# another's curve.

# %% slideshow={"slide_type": "fragment"}
curves = ("curves", make_pipeline(fill, SplineTransformer(n_knots=6)), NUMBERS)


def ridge_on(*parts):
    return Pipeline([("columns", ColumnTransformer(list(parts))), ("ridge", Ridge(alpha=0.1))])


print(f"RMSE with curves: {score(ridge_on(curves, packing)):.0f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A column of many levels
#
# There are eighty towns. Instead of a dummy for each, **target encoding** makes one column, which
# holds the mean target of the row's level. A mean of few rows is mostly luck, so we shrink it, as
# in lesson 13, by adding $m$ imaginary rows at the overall mean $\bar{y}$:
#
# $$
# \text{code} = \frac{\text{sum of the level's targets} + m \, \bar{y}}{\text{rows of the level} + m} .
# $$
#
# Ashby's jobs cost 500, 600 and 700, and Belby's one job 1,000, so $\bar{y} = 700$. With $m = 1$,
# Ashby gets $(1800 + 700) / 4 = 625$, and Belby $(1000 + 700) / 2 = 850$.

# %% slideshow={"slide_type": "fragment"}
encoder = TargetEncoder(smooth=1, target_type="continuous")
encoder.fit([["Ashby"], ["Ashby"], ["Ashby"], ["Belby"]], [500, 600, 700, 1000])
encoder.transform([["Ashby"], ["Belby"], ["Nowhere"]]).ravel()

# %% [markdown] slideshow={"slide_type": "slide"}
# A town that was never seen gets the overall mean. Always give `target_type`, or a target of whole
# numbers is taken for a list of classes.
#
# A row's code contains its own cost, which is lesson 12's leak. So in a pipeline, the encoder
# cuts the training rows into folds, and codes each fold from the others.

# %% slideshow={"slide_type": "fragment"}
coded = ("towns", TargetEncoder(target_type="continuous", cv=folds), ["Town"])
towns = ("towns", OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["Town"])
print(f"RMSE with one column of codes: {score(ridge_on(curves, packing, coded)):.0f}")
print(f"RMSE with eighty dummies:      {score(ridge_on(curves, packing, towns)):.0f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The codes help, but the dummies help more: a town's mean cost also carries the luck of how large
# its jobs were. We keep the dummies. Codes are for when the levels run into thousands.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Search inside cross-validation
#
# Is the cost really a *sum* of curves? To find out, add lesson 14's bumps, which can follow
# combinations. `Nystroem` draws the landmarks, and its `gamma` is $1 / (2 s^2)$ for a width $s$.
# The search refits every step in every fold, so no setting is judged on rows that it has seen.

# %% slideshow={"slide_type": "fragment"}
landmarks = Nystroem(n_components=100, random_state=0)
bumps = ("bumps", make_pipeline(fill, StandardScaler(), landmarks), NUMBERS)
grid = {"columns__bumps__nystroem__gamma": [0.03, 0.3], "ridge__alpha": [0.01, 1]}
whole = ridge_on(curves, packing, towns, bumps)
search = GridSearchCV(whole, grid, cv=folds, scoring="neg_root_mean_squared_error").fit(X, y)
model = search.best_estimator_
print(search.best_params_, f"RMSE with bumps: {-search.best_score_:.0f}", sep="\n")

# %% [markdown] slideshow={"slide_type": "fragment"}
# That is a large gain, which suggests that some features act together. Which?

# %% [markdown]
# A setting's name is the path to it, with two underscores between the steps, and
# `whole.get_params()` lists them all. The winner lies at the edge of our small grid. With more
# patience, you would widen the grid on that side.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Look inside
#
# Lesson 16's two experiments are in the library. **Permutation importance** shuffles one column,
# and measures how much the error rises. Our choices are made, so we may use the test rows.

# %% alt="Bar chart of the rise in RMSE when each column is shuffled. Volume leads, then floor and distance." slideshow={"slide_type": "fragment"}
found = permutation_importance(
    model, X_test, y_test, scoring="neg_root_mean_squared_error", n_repeats=3, random_state=0
)
rises = pd.Series(found.importances_mean, index=FEATURES).sort_values(ascending=False)
rises[::-1].plot.barh(figsize=(7.2, 2.6))
plots.show("The model leans most on the volume and the floor", "Rise in RMSE (€)", "")

# %% [markdown] slideshow={"slide_type": "slide"}
# **Partial dependence** gives every row the same value in one column, and averages the predictions.
# `partial_dependence(model, rows, [name])` returns the values that it tried, and those averages.

# %% alt="Two curves. The mean predicted cost rises steeply over the first kilometres and then more slowly, and it peaks in midsummer." slideshow={"slide_type": "fragment"} tags=["hide-input"]
some = X.head(200).astype({"Floor": float, "Day": float})  # It refuses whole-number columns.
figure, axes = plt.subplots(1, 2, sharey=True, figsize=(7.2, 2.8))
for ax, name, unit in zip(axes, ["Distance", "Day"], ["km", "of the year"], strict=True):
    found = partial_dependence(model, some, [name], grid_resolution=12)
    ax.plot(found["grid_values"][0], found["average"][0])
    ax.set_xlabel(f"{name} ({unit})")
axes[0].set_ylabel("Mean predicted cost (€)")
figure.suptitle("The first kilometres cost most, and summer is dear")
plt.show()

# %% [markdown] slideshow={"slide_type": "fragment"}
# No straight line could follow the season, which rises and falls again.

# %% [markdown] slideshow={"slide_type": "slide"}
# To find an interaction, set *two* columns at once. In an additive model the lines would be
# parallel, since a floor would add the same amount at every volume.

# %% alt="Mean predicted cost against volume, with a line for floors 0, 2 and 5. The lines start close together and fan out." slideshow={"slide_type": "fragment"} tags=["hide-input"]
values = {"Volume": np.array([5.0, 20, 40, 60]), "Floor": np.array([0.0, 2, 5])}
found = partial_dependence(model, some, list(values), custom_values=values)
pair = pd.DataFrame(found["average"][0], index=values["Volume"], columns=["0", "2", "5"])
pair.rename_axis(columns="Floor").plot(style=["o-", "s--", "^:"], figsize=(7.2, 2.8))
plots.show("Each floor makes each cubic metre dearer", "Volume (m³)", "Mean predicted cost (€)")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The lines fan out: every box has to go up every stair. One column, volume times floor, could say
# that more plainly than a hundred bumps. You can try it in the lab.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A range
#
# Lesson 13's rule needs no helper. Sort the sizes of $n$ held-out errors, and take the one ranked
# $0.9\,(n + 1)$, rounded up. With 19 errors, that is the 18th. Does it keep its promise? We try it
# many times on lopsided errors, each time against one new error.


# %% slideshow={"slide_type": "fragment"}
def margin_of(errors):
    rank = int(np.ceil(0.9 * (len(errors) + 1)))
    return np.sort(np.abs(errors))[rank - 1]  # Positions count from 0.


trials = np.random.RandomState(0).exponential(size=(10_000, 20)) - 1
ours = [abs(errors[19]) <= margin_of(errors[:19]) for errors in trials]
plain = np.abs(trials[:, 19]) <= np.quantile(np.abs(trials[:, :19]), 0.9, axis=1)
print(f"covered by the rule: {np.mean(ours):.0%}   by the plain 90% quantile: {plain.mean():.0%}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# It does, and the plain quantile falls short with so few errors.

# %% [markdown] slideshow={"slide_type": "slide"}
# `cross_val_predict` predicts each training row from the other folds, which gives us held-out
# errors without giving up rows. The promise is then approximate, so we check it on the test rows.

# %% slideshow={"slide_type": "fragment"}
margin = margin_of(y - cross_val_predict(model, X, y, cv=folds))
guesses = model.predict(X_test)
print(f"margin: {margin:.0f}   test RMSE: {root_mean_squared_error(y_test, guesses):.0f}")
inside = np.abs(y_test - guesses) <= margin
thirds = pd.qcut(guesses, 3, labels=["cheap", "middling", "dear"])  # Three groups of equal size.
print(f"inside their range: {inside.mean():.0%}", inside.groupby(thirds).mean().round(2).to_dict())

# %% [markdown] slideshow={"slide_type": "fragment"}
# One margin suits cheap and dear jobs about equally. With prices it seldom does: it can hold 90% in
# all, and yet fail the dear rows and go below zero for the cheap. Then fit `np.log1p(y)`, find the
# margin on that scale, and put the prediction and both ends through `np.expm1`.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Deliver
#
# Refit on every job that has a cost. Write one row for each booked job, with its number, in the
# form that the firm's spreadsheet reads. `index=False` leaves out pandas' own row labels.

# %% slideshow={"slide_type": "fragment"}
booked = read(booked_path)
middle = model.fit(known[FEATURES], known["Cost"]).predict(booked[FEATURES])
quotes = booked[["Job"]].assign(low=middle - margin, prediction=middle, high=middle + margin)
Path("results").mkdir(exist_ok=True)
quotes.to_csv("results/quotes.csv", sep=";", index=False, float_format="%.0f")
print(*Path("results/quotes.csv").read_text().splitlines()[:4], sep="\n")
print("jobs with no volume:", booked.loc[booked["Volume"].isna(), "Job"].tolist())

# %% [markdown] slideshow={"slide_type": "fragment"}
# Nothing here warns you when the model is out of its depth. The jobs with no volume were given the
# median, and their ranges are far too narrow. Say so when you send the file.

# %% [markdown]
# ## More practice
#
# These two exercises are optional. The lab does not depend on them.

# %% [markdown]
# ### Exercise: code the levels
#
# `levels` is a Series of text, and `y` a Series of targets with the same index. Without
# scikit-learn, return each level's code by the formula for target encoding, as a Series labelled by
# level, in alphabetical order. `y.groupby(levels)` has a `.sum()` and a `.count()`.


# %% tags=["exercise"]
def level_codes(levels, y, m):
    return ...


check("23-codes", level_codes)

# %% [markdown]
# ### Exercise: read four averages
#
# A partial dependence gives 900 for 10 m³ on the ground floor, 1,300 for 40 m³ on the ground floor,
# and 1,050 for 10 m³ on the third floor. If the model is additive, what must it give for 40 m³ on
# the third floor? Answer with the number.

# %% tags=["exercise"]
answer = ...

check("23-additive", answer)

# %% [markdown] tags=["lab"]
# ## Lab: a script of your own
#
# The firm has changed its booking system. The jobs are the same, but the files are written
# differently. It wants a script that it can run each week, on a computer that has never heard of
# this course. Write three functions that use only each other and the imports below, and nothing
# from the lesson's cells.

# %% tags=["lab"]
import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer, StandardScaler, TargetEncoder

from helpers import check, removals_files, solved

new_past, new_booked = removals_files("new")
for file in [new_past, new_booked]:
    print(*file.read_text(encoding="utf-8").splitlines()[:6], "", sep="\n")

# %% [markdown] tags=["lab"]
# ### Exercise: read the new files
#
# Return the table in either file, with all its rows and columns, and no others. `Job` stays text,
# and `None` stays a kind of packing. `Date` holds dates: find out whether the day or the month comes
# first. `Volume` holds numbers, with a gap for a word, and so does `Cost` if the file has it.


# %% tags=["lab", "exercise"]
def read_jobs(path):
    return ...


check("23-lab-read", read_jobs)

# %% [markdown] tags=["lab"]
# ### Exercise: a margin for any model
#
# `model` is any scikit-learn regressor, and `coverage` a share such as 0.9. Predict every row of `X`
# by cross-validation, with `KFold(5, shuffle=True, random_state=0)`. Of the sizes of the $n$ errors,
# return the one ranked `coverage` $\times\,(n + 1)$ from the smallest, rounded up.


# %% tags=["lab", "exercise"]
def held_out_margin(model, X, y, coverage):
    return ...


check("23-lab-margin", held_out_margin)

# %% [markdown] tags=["lab"]
# ### Exercise: from file to file
#
# Learn from the past jobs, and write a CSV with commas to `out_path`. It needs the columns `Job`,
# `low`, `prediction` and `high`, and a row for each booked job, in order. Return the table that you
# wrote. The check knows what those jobs went on to cost. Your RMSE must be under 105 euros, and
# your range must hold between 87% and 93% of the costs. Use what the lesson found out.


# %% tags=["lab", "exercise"]
def write_quotes(past_path, booked_path, out_path):
    return ...


check("23-lab-quotes", write_quotes)

# %% [markdown] tags=["lab"]
# A **script** is a text file of Python: the imports, your functions, and a line that calls them.
# `sys.argv` lists the words typed after `python`. Once all three steps pass, this cell writes your
# script, and runs it in a fresh Python. If that ends in a `NameError`, add the missing import to
# `IMPORTS`, or the missing function to `FUNCTIONS`.

# %% tags=["lab"]
IMPORTS = """import sys

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer, StandardScaler, TargetEncoder
"""
FUNCTIONS = [read_jobs, held_out_margin, write_quotes]
CALL = "write_quotes(sys.argv[1], sys.argv[2], sys.argv[3])\n"

if all(solved(f"23-lab-{step}") for step in ["read", "margin", "quotes"]):
    script, out = Path("results/make_quotes.py"), Path("results/my_quotes.csv")
    script.parent.mkdir(exist_ok=True)
    script.write_text("\n\n".join([IMPORTS, *map(inspect.getsource, FUNCTIONS), CALL]), "utf-8")
    command = [sys.executable, script, new_past, new_booked, out]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    print(run.stderr if run.returncode else pd.read_csv(out, dtype={"Job": str}).head().round())

# %% [markdown] tags=["lab"]
# Open `results/make_quotes.py`: it is yours to keep, and the cell above writes over it, so edit a
# copy. Anyone with pandas and scikit-learn can run it, as
# `python make_quotes.py past.csv booked.csv quotes.csv`. To see what you can now do alone, change a
# copy to predict the rents of lesson 16, or a table of your own.

# %% [markdown] given="1250"
# ## A checklist for your own file
#
# Come back to this when you adapt the script. Every choice in it was made for the firm's files, and
# most of them go wrong on another file without an error.
#
# | If | Then |
# |---|---|
# | The file is an Excel workbook | Use `pd.read_excel`. |
# | You get a `UnicodeDecodeError` | Try `encoding="cp1252"`. The odd letter may lie far below the lines that you looked at. |
# | A column of numbers is read as text | Some cell holds a unit, a `?` or an `NA`. Use `pd.to_numeric`, and list what it loses. |
# | The numbers have decimals | Remove only the mark for thousands. Taking the dot out of `12.50` makes 1250. |
# | The dates could be read either way | Find one with a day above 12, and set the format by it. |
# | A category is stored as 1, 2, 3 | List it with the dummies, and not with the numbers. |
# | The target is small, such as a rate | Leave out `float_format="%.0f"`, which rounds to whole numbers. |
# | One customer or shop gives many rows, and you must predict new ones | Shuffled folds make the margin too small. Give `cross_val_predict` the options `cv=GroupKFold()` and `groups=table["shop"]`. |
# | You must predict later dates, and the target drifts | Test forwards, as in [lesson 27](27_time.ipynb). |
# | You have only a few dozen rows | Keep to straight lines in a few columns, and call the range rough. A 90% margin needs at least nine errors. |
#
# Before you send anything, hold some rows out, run the script on them, and compare its file with
# the truth: the error, and the share inside the ranges.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Look at a file as text, state its separator, encoding and date format, and list what you lose.
# - Splines make an additive model, and target encoding turns many levels into one column.
# - Keep every learned step in the pipeline, so that a search refits them all.
# - Permutation importance ranks the columns. Partial dependence shows their shapes, and in two
#   columns their interactions.
# - Cross-validated errors give a range. Check its coverage on the test rows.

# %% [markdown]
# Next: [24 · Does the region matter?](24_questions.ipynb)
