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
# # 10 · What is this car worth?
#
# We have chosen our features and our penalty. What remains is to train the final model, give it
# its one honest exam, and put it to the use that we built it for: pricing a car that someone has
# just described.
#
# - **You will learn** to refit and test a final model, to predict from a plain dictionary, and to
#   say what the predicted price does and does not mean.
# - **You need** the features of [lesson 08](08_features.ipynb) and the ridge fit of
#   [lesson 09](09_regularization.ipynb).
# - **Time:** about 35 minutes, and 45 more for the lab.

# %%
import numpy as np
import pandas as pd

from helpers import (
    car_features,
    car_levels,
    check,
    load_cars,
    normalise,
    rmse,
    split,
    textbook_ridge,
)
from helpers.workbook import plots

plots.use_style()
train, val, test = split(load_cars(), seed=2)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall lesson 09
#
# Why do we standardise the columns before fitting ridge?
#
# - **a.** To take the long tails out of the columns
# - **b.** To make dependent columns independent
# - **c.** To fill the gaps with the training mean
# - **d.** So that units do not sway the penalty

# %% tags=["exercise"]
answer = ...

check("10-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Refit on everything but the test set
#
# The validation rows have done their job, which was to help us choose. Now that the choices are
# fixed, they can serve as extra training data. We keep the very same columns that we validated, so
# the levels are still those of the training rows. We also keep the textbook form of ridge; at so
# small a penalty, neither its pull on the intercept nor the columns' units make any difference
# that we could see.

# %% slideshow={"slide_type": "-"}
levels = car_levels(train)
full = pd.concat([train, val])
model = textbook_ridge(car_features(full, levels), np.log1p(full["msrp"]), r=0.001)
print(f"{len(full):,} rows, {len(model.weights)} weights and an intercept")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Open the test set
#
# No fit and no comparison of models has used these rows. Whatever number comes out is the one that
# we report.

# %% slideshow={"slide_type": "-"}
y_test = np.log1p(test["msrp"])
y_pred = model.predict(car_features(test, levels))
print(f"test RMSE: {rmse(y_test, y_pred):.4f}")

# %% [markdown] slideshow={"slide_type": "-"}
# The test RMSE is 0.4601, very near the validation score of the last lesson. That is what we hoped
# for. A much worse score would have suggested that our choices were tailored to the validation
# rows. That it is a hair better means nothing: a different set of cars gives a slightly different
# score.

# %% alt="Actual against predicted price for the test cars, on log axes. Most lie near the diagonal, with a flat row of cars at 2,000 dollars and the dearest cars above the line." slideshow={"slide_type": "slide"} tags=["hide-input"]
predicted = np.expm1(y_pred)
miss = np.abs(predicted / test["msrp"] - 1)
print(f"median miss: {miss.median():.0%}; cars priced within 10%: {(miss < 0.1).mean():.0%}")
title = "The model follows the market, loosely"
plots.against_truth(test["msrp"], predicted, title, "price ($)", log=True)

# %% [markdown] slideshow={"slide_type": "notes"}
# A perfect model would put every car on the dashed line. Ours has the trend right, but the typical
# car is missed by 26%. The row of dots along the bottom is the price floor, and most of the
# dearest cars lie above the line, which means that the model guesses too low for them, as
# imperfect models tend to do at the extremes.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: one more idea
#
# Having seen the test score, you think of a new feature. You try it, the test RMSE falls, and you
# keep it. You do the same with twenty more ideas, keeping those that help. What is true of your
# final test RMSE?
#
# - **a.** It is still a fair estimate, since the model was never fitted on test rows.
# - **b.** It is probably lower than the error on truly new cars will be.
# - **c.** It is probably higher than the error on truly new cars will be.

# %% tags=["exercise"]
answer = ...

check("10-peek", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Price one car
#
# On the website, a seller fills in a form, and our code receives a dictionary. Let us borrow a car
# from the test set to play that part, and hide its price.

# %% slideshow={"slide_type": "-"}
listing = test.iloc[20]
car = listing.drop("msrp").to_dict()
car


# %% [markdown] slideshow={"slide_type": "notes"}
# It is a Toyota Sienna, a minivan, and its market category is missing.

# %% [markdown] slideshow={"slide_type": "slide"}
# The dictionary must pass through *exactly* the steps that the training rows did: the same tidying
# of text, the same fills, the same levels, the same order of columns. Skip the tidying, and a
# seller's "Regular Unleaded" would silently count as an unknown fuel. The model gives a log price,
# which we turn back into dollars.


# %% slideshow={"slide_type": "-"}
def price(car):
    row = normalise(pd.DataFrame([car]))
    return np.expm1(model.predict(car_features(row, levels)))[0]


print(f"predicted ${round(price(car), -1):,.0f}, listed at ${listing['msrp']:,}")


# %% [markdown] slideshow={"slide_type": "notes"}
# The model suggests about <span>\$</span>41,460 for a car listed at <span>\$</span>35,000. That is
# a little better than its typical miss.

# %% [markdown] slideshow={"slide_type": "-"}
# Notice how much the finished product consists of: the weights, but also the tidying, the levels,
# the fill, the reference year and the log. If you save a model for later, you must save all of
# them.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# Here `weights` is a dictionary from feature names to weights, and `car` is a dictionary from
# feature names to values. The function should return the price in dollars. It works for some
# sellers' forms and gives wild prices for others. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def quote(car, intercept, weights):
    log_price = intercept + np.dot(list(car.values()), list(weights.values()))
    return np.expm1(log_price)


check("10-quote", quote)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Cars that it has never seen
#
# What if the seller's make is not in our data at all?

# %% slideshow={"slide_type": "-"}
for make in ["toyota", "a_brand_new_make", "kia", "ferrari"]:
    print(f"{make:<17} ${round(price(car | {'make': make}), -1):,.0f}")

# %% [markdown] slideshow={"slide_type": "-"}
# The `|` makes a copy of the dictionary with one entry changed. An unknown make gets zeros in all
# five make columns, so the model still answers. But so does every make outside the commonest five:
# as far as its make goes, this model cannot tell a Kia from a Ferrari. There is plainly room to
# improve.

# %% [markdown] slideshow={"slide_type": "slide"}
# A blank value gets the same fill as in training, which for horsepower is our poor choice of zero.
# A field that is absent altogether suggests a broken form, so the right response is a clear error.

# %% slideshow={"slide_type": "-"}
try:
    price({name: value for name, value in car.items() if name != "year"})
except ValueError as error:
    print(str(error).split(".")[0])

# %% [markdown] slideshow={"slide_type": "-"}
# A linear model will also answer for a car with ten thousand horsepower, by extending its straight
# line far beyond anything that it has seen. This is **extrapolation**, and the test score says
# nothing about it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A typical price, not a mean
#
# The model aims at the mean of the *log* price. Converting that back does not give the mean price.
# Take two cars that look alike to the model, one at <span>\$</span>10,000 and one at
# <span>\$</span>40,000.

# %% slideshow={"slide_type": "-"}
pair = np.array([10_000, 40_000])
print(f"mean price: ${pair.mean():,.0f}")
print(f"mean log price, converted back: ${np.expm1(np.log1p(pair).mean()):,.0f}")

# %% [markdown] slideshow={"slide_type": "-"}
# The second figure is the middle in terms of ratios: double the one price and half the other. It
# is never above the ordinary mean. For one seller, that typical price is a sensible suggestion.
# But add up many of them, and the total tends to fall short.

# %% slideshow={"slide_type": "slide"}
print(f"predicted total against actual total: {predicted.sum() / test['msrp'].sum() - 1:.0%}")


# %% [markdown] slideshow={"slide_type": "-"}
# A dealer who valued the whole test set in this way would come out about 7% low. The exact figure
# depends on how many supercars the rows happen to hold. If you need totals, measure that shortfall
# on validation rows and correct for it, or model the dollars directly.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: ten levels instead of five
#
# We kept five levels per category without ever testing that choice. Write a function that learns
# `n` levels per category with `car_levels(train, n)`, fits `textbook_ridge` at `r=0.001` to the
# log price, and returns the RMSE on the validation rows.

# %% [markdown]
# The check uses a small table of simulated cars. When it passes, run
# `validation_rmse(train, val, 10)` in a new cell, and compare it with 5. Does it keep improving at
# 20?


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def validation_rmse(train, val, n):
    return ...


check("10-levels", validation_rmse)

# %% [markdown] tags=["lab"]
# ## Lab: the whole method, by yourself
#
# You explored the California block groups in the lab of lesson 02. Now take them the rest of the
# way, with NumPy and pandas and no helpers: split, fill, encode, fit, tune and test. The target is
# `median_house_value`, in dollars. Try not to look back at the earlier labs. The checks also use
# tables with fewer numeric columns, so find those with `select_dtypes`.

# %% tags=["lab"]
import numpy as np
import pandas as pd

from helpers import check, load_housing, solved, split
from helpers.workbook import labs, plots

plots.use_style()
blocks = labs.working_rows(load_housing())


# %% [markdown] tags=["lab"]
# ### Exercise: fill, encode and standardise
#
# Return a DataFrame of features for `rows`, with everything learned from `train`.
#
# 1. Take every numeric column except the target, and fill its gaps with the training median.
# 2. Add a dummy for every level of `ocean_proximity` in `train`, named by the level alone, as in
#    `NEAR BAY`. A column's `.unique()` lists its levels.
# 3. Standardise all of these columns, dummies included. Use the means and standard deviations that
#    they have for the training rows, after filling.


# %% tags=["lab", "exercise"]
def make_features(train, rows):
    return ...


check("10-lab-features", make_features)


# %% [markdown] tags=["lab"]
# ### Exercise: fit and predict
#
# Fit ridge to the features of `train`, with the penalty `alpha` and an unpenalised intercept.
# Return its predictions for `rows`, as an array.


# %% tags=["lab", "exercise"]
def value_blocks(train, rows, alpha):
    return ...


check("10-lab-fit", value_blocks)


# %% [markdown] tags=["lab"]
# ### Exercise: tune
#
# Return the penalty from the list `alphas` that gives the lowest RMSE on `val`, when the model is
# fitted on `train`.


# %% tags=["lab", "exercise"]
def pick_alpha(train, val, alphas):
    return ...


check("10-lab-tune", pick_alpha)


# %% [markdown] tags=["lab"]
# ### Exercise: split, refit and test
#
# Shuffle the rows of `df` into the order of positions given by
# `np.random.RandomState(seed).permutation(len(df))`. With `n = int(0.2 * len(df))`, the last `n`
# rows are the test set, the `n` before them are for validation, and the rest are for training.
# Pick the penalty, and refit on the training and validation rows together, which `pd.concat` can
# join. Return the penalty, and then the RMSE on the test rows.


# %% tags=["lab", "exercise"]
def whole_project(df, seed, alphas):
    return ...


check("10-lab-test", whole_project)

# %% [markdown] tags=["lab"]
# Once your project passes, this cell runs it on the real block groups. With this seed, the test
# rows are the ones that the labs have kept shut since lesson 04.

# %% alt="Actual against predicted house value for the test rows, with your test RMSE in the title: a wide cloud around the diagonal." tags=["lab"]
if solved("10-lab-fit") and solved("10-lab-test"):
    choice, final_score = whole_project(blocks, 1, [0.01, 1, 10, 100, 1000])
    *fitted_on, exam = split(blocks, seed=1)
    guesses = value_blocks(pd.concat(fitted_on), exam, choice)
    verdict = f"Your model, with α = {choice:g}, has a test RMSE of ${final_score:,.0f}"
    plots.against_truth(exam["median_house_value"], guesses, verdict, "value ($)")

# %% [markdown] tags=["lab"]
# Every step from the table to that score is code that you wrote. With another target's name and
# another category, the same four functions would serve for a table of your own.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap: the whole method
#
# 1. **Frame** the problem, then tidy and **explore** the table (lessons 01 and 02).
# 2. Choose the **scale** on which errors matter (03).
# 3. **Split** the rows, and put the test set away (04).
# 4. **Fit** a baseline by least squares, and study its residuals (05 to 07).
# 5. Add **features** and tune the **penalty**, judging by validation rows (08 and 09).
# 6. Refit, **test** once, and predict through the same steps as in training (10).

# %% [markdown] slideshow={"slide_type": "notes"}
# The method sticks when you use it on something else. Good next projects are the Auto MPG and
# Student Performance tables in the UCI Machine Learning Repository, or the rents in your own town.
# First, we will look at the houses of the labs with more care.
#
# Next: [11 · Does it carry over to houses?](11_housing.ipynb)
