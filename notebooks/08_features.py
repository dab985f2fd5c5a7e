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
# # 08 · Which features help?
#
# The baseline knows nothing about a car's age, make or shape. **Feature engineering** is the work
# of turning what we know into columns of numbers that a linear model can use. It is where a linear
# model gains most, and in this lesson it also breaks our formula.
#
# - **You will learn** to derive a feature, to encode categories, to test each idea on validation
#   rows, and to recognise dependent columns.
# - **You need** rank, from [lesson 06](06_normal_equation.ipynb), and the baseline, from
#   [lesson 07](07_measuring_error.ipynb).
# - **Time:** about 40 minutes, and 40 more for the lab.

# %%
import numpy as np
import pandas as pd

from helpers import (
    add_ones,
    car_features,
    car_levels,
    check,
    load_cars,
    normal_equation,
    one_hot,
    rmse,
    show_source,
    split,
    top_levels,
)
from helpers.workbook import plots

plots.use_style()
train, val, test = split(load_cars(), seed=2)
y_train, y_val = np.log1p(train["msrp"]), np.log1p(val["msrp"])

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall lesson 06
#
# Which pair of features leaves the Gram matrix with no inverse?
#
# - **a.** City mpg and highway mpg
# - **b.** Horsepower and horsepower squared
# - **c.** Mass in kilograms and in pounds
# - **d.** Horsepower and the log of horsepower

# %% tags=["exercise"]
answer = ...

check("08-recall", answer)


# %% [markdown] slideshow={"slide_type": "slide"}
# ## One test for every idea
#
# Each idea gets the same treatment: build the columns in the same way for both parts, fit on the
# training rows, and score on the validation rows. The training score cannot judge an idea. An
# extra column never makes it worse, even a column of random numbers, since least squares could
# always give that column a weight of zero.


# %% slideshow={"slide_type": "-"}
def score(X_train, X_val):
    return rmse(y_val, normal_equation(X_train, y_train).predict(X_val))


base = ["engine_hp", "engine_cylinders", "highway_mpg", "city_mpg", "popularity"]
X_train, X_val = train[base].fillna(0), val[base].fillna(0)
print(f"baseline: {score(X_train, X_val):.4f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Age
#
# The residuals pointed to the year. The newest cars in the file are from 2017, so we count age
# from then.

# %% slideshow={"slide_type": "-"}
aged_train = X_train.assign(age=2017 - train["year"])
aged_val = X_val.assign(age=2017 - val["year"])
print(f"with age: {score(aged_train, aged_val):.4f}")

# %% [markdown] slideshow={"slide_type": "-"}
# One column takes the RMSE from 0.7617 to 0.5172. Let us see what it has left behind.

# %% alt="Residuals against model year after adding age. They form a saw-tooth, dropping to a low in 2000 and jumping to a high in 2001." slideshow={"slide_type": "slide"} tags=["hide-input"]
model = normal_equation(aged_train, y_train)
print(f"weight of age: {model.weights[-1]:.3f}")
title = "A straight line in age cannot follow a step"
plots.residuals(val["year"], y_val - model.predict(aged_val), title, "Model year", "log price")

# %% [markdown] slideshow={"slide_type": "-"}
# The residuals are much nearer zero, but they now form a saw-tooth. The weight says that each year
# takes roughly 9% off the price. In truth, prices drift gently and drop off a cliff between 2001
# and 2000, and the model has laid a ramp over the cliff. Lesson 13 will do better.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: age or year?
#
# Suppose that we had added `year` itself instead of `2017 - year`. What would happen to the
# validation RMSE?
#
# - **a.** It would be worse, because the years are such large numbers.
# - **b.** It would be the same, because the weights adapt.
# - **c.** It would be better, because no information is lost.

# %% tags=["exercise"]
answer = ...

check("08-year", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Categories
#
# How do you multiply a weight by "ford"? Numbering the makes 1, 2, 3 would claim that they have an
# order, and that the second lies exactly halfway between its neighbours. Instead, we give each
# level a column that holds 1 for the cars of that level and 0 for the rest. This is **one-hot
# encoding**, and the columns are often called **dummies**.

# %% slideshow={"slide_type": "-"}
tiny = pd.DataFrame({"make": ["ford", "kia", "ford", "bmw"]})
tiny.assign(is_ford=(tiny["make"] == "ford") * 1, is_kia=(tiny["make"] == "kia") * 1)

# %% [markdown] slideshow={"slide_type": "notes"}
# Multiplying a mask by 1 turns True and False into 1 and 0. The weight of `is_ford` is added to
# the prediction for Fords only, so each level gets its own shift up or down. The BMW has zeros in
# both columns. Levels with no column share the intercept, and the other weights are measured
# against them.

# %% [markdown] slideshow={"slide_type": "slide"}
# Encoding has two stages, and it pays to keep them apart. First *learn* which levels get a column,
# from the training rows. With hundreds of models, we keep only the commonest few.

# %% slideshow={"slide_type": "-"}
show_source(top_levels)
makes = top_levels(train, ["make"])
makes

# %% [markdown] slideshow={"slide_type": "slide"}
# Then *apply* the list of levels to any rows. Because the list is fixed, validation rows and single
# new cars get the same columns in the same order, whichever levels they happen to contain.

# %% slideshow={"slide_type": "-"}
show_source(one_hot)
one_hot(tiny, {"make": ["ford", "kia"]})


# %% [markdown] slideshow={"slide_type": "notes"}
# These are the two columns that we made by hand.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: write a one-hot encoder
#
# Given a list of values and a list of levels, return a matrix of zeros and ones with a row for
# each value and a column for each level, in the order given. A value that is not among the levels
# gets a row of zeros. A list of lists is fine.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def encode(values, levels):
    return ...


check("08-encode", encode)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Add the categories
#
# A number can be a category too. Four doors are not "twice as much" as two, so we give 2, 3 and 4
# doors a column each. `car_levels` returns those three levels, and up to five of the commonest
# training values for each of seven text columns. (Like the chapter that we follow, it leaves the
# transmission out for now.)

# %% slideshow={"slide_type": "-"}
levels = car_levels(train)
{column: len(values) for column, values in levels.items()}

# %% [markdown] slideshow={"slide_type": "-"}
# Driven wheels has only four levels and size only three, so for those two, *every* level gets a
# column. Remember that.

# %% [markdown] slideshow={"slide_type": "slide"}
# `car_features` gathers all our steps in one place, so that every set of rows is treated alike.

# %% slideshow={"slide_type": "-"}
show_source(car_features)

# %% [markdown] slideshow={"slide_type": "slide"}
# We add the categories one at a time, leaving driven wheels and size until last.

# %% alt="Bar chart of validation RMSE as features are added: a large drop from the baseline for age, then small drops for each category." slideshow={"slide_type": "-"} tags=["hide-input"]
scores = {"baseline": score(X_train, X_val), "+ age": score(aged_train, aged_val)}
used = {}
for name in [
    "number_of_doors",
    "make",
    "model",
    "engine_fuel_type",
    "market_category",
    "vehicle_style",
]:
    used[name] = levels[name]
    scores["+ " + name] = score(car_features(train, used), car_features(val, used))
plots.bars(
    pd.Series(scores), "Age helps most, and categories add a little", "Validation RMSE", "{:.4f}"
)

# %% [markdown] slideshow={"slide_type": "notes"}
# Each bar includes all the features above it. No category comes near age, but together they make a
# useful gain.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now for the last two, driven wheels and size.

# %% tags=["hide-input", "nbval-ignore-output"] slideshow={"slide_type": "-"}
# This output is not compared in tests: it is made of rounding errors, which differ by machine.
all_train, all_val = car_features(train, levels), car_features(val, levels)
try:
    print(f"validation RMSE: {score(all_train, all_val):,.1f}")
    print(f"intercept: {normal_equation(all_train, y_train).intercept:.3g}")
except np.linalg.LinAlgError as error:
    print("NumPy refuses:", error)

# %% [markdown] slideshow={"slide_type": "-"}
# Your output may differ from a friend's. Most machines give a score far worse than guessing the
# mean, with an absurd intercept (`e+14` means "followed by fourteen zeros"); some refuse outright.
# More information cannot do that to a correct fit. The arithmetic has failed.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What went wrong?
#
# In lesson 06, dependent columns left the Gram matrix with no inverse. Check the rank.

# %% slideshow={"slide_type": "-"}
A = add_ones(all_train)
print("columns:", A.shape[1], " rank:", np.linalg.matrix_rank(A))

# %% [markdown] slideshow={"slide_type": "-"}
# The design matrix has 42 columns but a rank of 40, so two are redundant.

# %% [markdown] slideshow={"slide_type": "slide"}
# Every car has exactly one size. What do the size columns add up to?

# %% slideshow={"slide_type": "-"}
for column in ["vehicle_size", "driven_wheels", "number_of_doors"]:
    totals = one_hot(train, {column: levels[column]}).sum(axis=1)
    print(f"{column}: rows that sum to 1: {(totals == 1).sum():,} of {len(totals):,}")


# %% [markdown] slideshow={"slide_type": "-"}
# The size columns add up to 1 in every row, which makes their sum a copy of the column of ones. So
# do the columns for driven wheels. We have added the intercept three times. The doors escape only
# because a few cars have no door count.
#
# This is known as the **dummy variable trap**. One way out is to drop a level from each complete
# set. But dependence can also arise by accident, or be only nearly exact, and we would like a cure
# that needs no detective work. That is the next lesson.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function should return the one-hot columns of the validation values, ready for a model that
# was fitted on the `n` commonest training levels. Its columns sometimes mean the wrong thing. Fix
# it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def validation_columns(train_values, val_values, n):
    levels = val_values.value_counts().index[:n]
    return np.column_stack([val_values == level for level in levels]) * 1


check("08-levels", validation_columns)

# %% [markdown] tags=["lab"]
# ## Lab: engineer the houses
#
# Build an encoder and a fitter for the California block groups in NumPy and pandas alone, and then
# invent features of your own. The target is `median_house_value`, in dollars. The checks also use
# tables with other columns, so find the numbers and the text with `select_dtypes`.

# %% tags=["lab"]
import numpy as np
import pandas as pd

from helpers import check, load_housing, rmse, solved, split
from helpers.workbook import labs, plots

plots.use_style()
blocks_train, blocks_val, _ = split(labs.working_rows(load_housing()), seed=1)
blocks_train.head(3)


# %% [markdown] tags=["lab"]
# ### Exercise: learn the levels
#
# Given a Series of training values, return a list of the levels that occur at least `minimum`
# times, from the commonest down. Leave out the very commonest, to stay clear of the dummy variable
# trap. `value_counts` puts the commonest first, with the levels as its `.index`.


# %% tags=["lab", "exercise"]
def levels_to_keep(values, minimum):
    return ...


check("08-lab-levels", levels_to_keep)


# %% [markdown] tags=["lab"]
# ### Exercise: build the features
#
# Return a DataFrame of features for `rows`. It has every numeric column except
# `median_house_value`, with gaps filled by the training medians. For every text column, it also
# has a dummy of ones and zeros for each level that `levels_to_keep` picks from `train`. Name a
# dummy by its column and its level, as in `ocean_proximity=NEAR BAY`.


# %% tags=["lab", "exercise"]
def block_features(train, rows, minimum):
    return ...


check("08-lab-features", block_features)


# %% [markdown] tags=["lab"]
# ### Exercise: fit without breaking
#
# Fit least squares, with an intercept, to the table `X_train` and the targets `y_train`. Return
# its predictions for the table `X_new`. It must work even when columns are dependent, so use
# `np.linalg.lstsq`, from lesson 06.


# %% tags=["lab", "exercise"]
def fit_predict(X_train, y_train, X_new):
    return ...


check("08-lab-fit", fit_predict)


# %% [markdown] tags=["lab"]
# ### Exercise: beat it
#
# The model to beat is your last two functions, with a `minimum` of 50. Return a prediction for
# each row of `rows`, in order, with an RMSE at least 3% lower, by any honest means. Ratios, logs
# and new categories are all worth a try. A new numeric or text column, added to both tables with
# `assign`, will be picked up by `block_features`. (It makes dummies of text only, so finish a
# category of rounded numbers with `.astype(str)`.)
#
# The check passes you the real training rows, and the validation rows as `rows`. It also watches
# for leaks: learn everything from `train`, and never use the house values in `rows`.


# %% tags=["lab", "exercise"]
def my_predictions(train, rows):
    return ...


check("08-lab-beat", my_predictions)

# %% [markdown] tags=["lab"]
# Once you have beaten it, this cell draws your model's predictions.

# %% alt="Actual against predicted house value for the validation rows: a cloud around the diagonal, with a flat line of capped values at the top." tags=["lab"]
if solved("08-lab-beat"):
    worth = blocks_val["median_house_value"]
    guesses = np.array(my_predictions(blocks_train, blocks_val))
    verdict = f"Your features give a validation RMSE of ${rmse(worth, guesses):,.0f}"
    plots.against_truth(worth, guesses, verdict, "value ($)")

# %% [markdown] tags=["lab"]
# Look along the top of the cloud, and at both of its ends. Does your model predict values that the
# table never holds? What could you do about that?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Judge each new feature by the validation score. Age took ours to 0.5172.
# - One-hot encoding gives each level its own weight. Learn the levels from training rows, and
#   apply them everywhere.
# - A complete set of dummies adds up to the column of ones, and breaks the textbook inverse.
#
# Next: [09 · What does regularization fix?](09_regularization.ipynb)
