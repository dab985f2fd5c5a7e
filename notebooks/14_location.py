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
# # 14 · What is a location worth?
#
# Lesson 11 gave longitude and latitude one weight each, which can only tilt a flat sheet over
# California. But value rises and falls from one district to the next. An estate agent deals with
# that by asking what the homes nearby sold for. We will teach ridge to do the same.
#
# - **You will learn** to build features from neighbouring rows without leaking, to use radial
#   basis features, and to test whether a model travels.
# - **You need** the housing data ([lesson 11](11_housing.ipynb)), and hinges and ranges
#   ([lesson 13](13_better_car_model.ipynb)).
# - **Time:** about 45 minutes, and 35 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import train_test_split

from helpers import (
    Bumps,
    Neighbours,
    Number,
    add_ratios,
    check,
    cross_predict,
    fit_linear,
    fit_model,
    housing_ideas,
    housing_steps,
    load_housing,
    make_folds,
    ratio,
    rmse,
    show_source,
)
from helpers.workbook import plots

plots.use_style()
housing = load_housing()

# %% [markdown]
# ### Exercise: recall
#
# From lesson 13: a model gives $x$ the weight 3, and the hinge $\max(0,\, x - 10)$ the weight
# $-2$. What is its slope where $x$ is above 10?
#
# - **a.** $-2$
# - **b.** $3$
# - **c.** $1$
# - **d.** $5$

# %% tags=["exercise"]
answer = ...

check("14-recall", answer)

# %% [markdown] given="47,730" slideshow={"slide_type": "slide"}
# ## A score to beat
#
# In the second edition of his book, Géron reaches a test RMSE of <span>\$</span>47,730
# with a tuned **random forest**, an average of many decision trees. To compare fairly, we take
# exactly his split, which is stratified by income with scikit-learn. It differs from lesson 11's,
# so most of these test rows were working rows there, where we got some of our ideas. No score
# below uses them until the end, but they are not perfectly fresh.

# %%
band = pd.cut(housing["median_income"], [0, 1.5, 3, 4.5, 6, np.inf], labels=False)
train, test = train_test_split(housing, test_size=0.2, random_state=42, stratify=band)
y = train["median_house_value"]
folds = make_folds(train, 3, seed=0)

# %% [markdown] slideshow={"slide_type": "slide"}
# We climb a ladder again. This time some features will be built from the target, so, as lesson 12
# warned, everything must be relearned in every fold. `fit_model` runs the `steps` that add columns,
# encodes the `features`, and fits a tuned ridge model. `cross_predict` does that for each of three
# folds, and gathers the held-out predictions.

# %% slideshow={"slide_type": "fragment"}
ideas, ladder = housing_ideas(), {}


def climb(name, features, steps):
    def recipe(rows):
        return fit_model(rows, "median_house_value", features, steps=steps)

    ladder[name] = cross_predict(recipe, train, folds)
    print(f"{name}: ${round(rmse(y, ladder[name]), -2):,.0f}")
    return recipe


# %% [markdown] slideshow={"slide_type": "slide"}
# ## Describe the homes, not the block
#
# The totals mostly say how large a block group is. Ratios say what its homes are like. They have
# long tails, so we take logs, and we let every number bend.

# %% slideshow={"slide_type": "fragment"}
show_source(add_ratios)
homes = ideas["ratios, logs and bends"]
first_rung = climb("ratios, logs and bends", homes, [add_ratios])

# %% [markdown] slideshow={"slide_type": "slide"} given="68,620"
# That is a good step down from lesson 11's <span>\$</span>68,620. Where are the remaining errors?
# We zoom in on the San Francisco Bay.

# %% alt="Map of residuals around the San Francisco Bay, with red patches on the peninsula and blue ones in the east." slideshow={"slide_type": "fragment"} tags=["hide-input"]
bay = train[train["latitude"].between(37.2, 38.1) & train["longitude"].between(-122.7, -121.7)]
before = (y - ladder["ratios, logs and bends"]).loc[bay.index]
plots.california(bay, {"": before}, "The errors come in patches", "Residual ($)", limit=150_000)

# %% [markdown] slideshow={"slide_type": "fragment"}
# Red places are worth more than predicted, and blue places less. The colours come in patches: if
# the model is too low for one block group, it is too low next door as well. Something local,
# perhaps schools or views, is missing from our columns. We cannot name it, but the neighbours'
# values carry its trace.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Ask the neighbours
#
# The new feature is the mean value of the $k$ nearest *training* rows. Try it on five places along
# a street, with $k = 2$. The place at 3 is nearest to those at 1 and 0, so its feature is
# $(120 + 100) / 2 = 110$. To do that for every place, first measure every gap.

# %% slideshow={"slide_type": "fragment"}
places, values = np.array([0, 1, 3, 7, 8]), np.array([100, 120, 200, 400, 440])
distance = np.abs(places[:, None] - places)  # [:, None] makes a column, so this is every pair.
nearest = np.argsort(distance, axis=1)
print(distance, nearest, sep="\n\n")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Each row of `distance` holds one place's gap to every place. The same row of `nearest` lists
# their positions from nearest to furthest.

# %% [markdown] slideshow={"slide_type": "slide"}
# We take two columns of `nearest`, look up those places' values, and average along each row.

# %% slideshow={"slide_type": "fragment"}
street = pd.DataFrame({"place": places, "value": values})
street.assign(
    with_itself=values[nearest[:, :2]].mean(axis=1),
    without=values[nearest[:, 1:3]].mean(axis=1),
)

# %% [markdown] slideshow={"slide_type": "fragment"}
# There is a trap here: **a training row's nearest neighbour is itself**. In `with_itself`, half of
# the feature is the row's own target. The model would learn to lean on it, and new rows have no
# such help. So a row must be left out of its own neighbourhood, as in the last column.

# %% [markdown] slideshow={"slide_type": "slide"}
# The `Neighbours` step leaves each row out, and agrees with our sums.

# %% slideshow={"slide_type": "fragment"}
step = Neighbours(place=["place"], columns=[], sizes=[2])  # No columns to average but the target.
step.fit(street, values)
step(street)["near_2_target"].tolist()

# %% [markdown] slideshow={"slide_type": "fragment"}
# For California we use the nearest three, ten and thirty, and let ridge weigh
# the close view against the steadier wide one.

# %% slideshow={"slide_type": "fragment"}
steps = housing_steps()[:2]  # add_ratios, and then Neighbours.
nearby = homes + ideas["neighbours' values"]
recipe = climb("neighbours' values", nearby, steps)

# %% [markdown] slideshow={"slide_type": "fragment"}
# That takes a quarter off the error.

# %% [markdown]
# ### Exercise: find the bug
#
# Given arrays of places along a street and their values, this function should return, for each
# place, the mean value of its `k` nearest *other* places. No two places are the same. Fix the
# leak.


# %% tags=["exercise"]
def neighbour_mean(places, values, k):
    distance = np.abs(places[:, None] - places)
    nearest = np.argsort(distance, axis=1)[:, :k]
    return values[nearest].mean(axis=1)


check("14-neighbours", neighbour_mean)

# %% [markdown] given="230 350 30 50 40" slideshow={"slide_type": "slide"}
# ## The neighbours' residuals
#
# Dear neighbours may be dear only because they are richer or roomier than we are. Say that each
# room is worth 50, and that our two neighbours have 4 and 6 rooms, and values of 230 and 350. Their
# residuals are $230 - 200 = 30$ and $350 - 300 = 50$, so the *place* adds about 40. We get the same
# from their means:
#
# $$
# \underbrace{290}_{\text{mean value}} - 50 \times \underbrace{5}_{\text{mean rooms}} = 40 .
# $$
#
# That is a weighted sum of two columns, so we need not compute any residuals. We add the
# neighbours' mean income, crowding, rooms, bedrooms and age, and ridge can do the subtraction
# itself. We also add how far away they are.

# %% slideshow={"slide_type": "fragment"}
compared = nearby + ideas["neighbours' residuals"]
recipe = climb("neighbours' residuals", compared, steps)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One bump
#
# Hinges bend one column at a time. To capture *combinations*, such as high income in an old
# district, we use a **radial basis feature**. Pick a point, called a **landmark**, and give each
# row a number that says how near it is:
#
# $$
# \phi = \exp\left( -\frac{d^2}{2 s^2} \right) .
# $$
#
# Here $d$ is the row's distance from the landmark, and $d^2$ is the sum of the squared differences
# over the columns: from (1, 1) to (4, 5) it is $3^2 + 4^2 = 25$. This function, "phi", is a bump.
# It is 1 at the landmark and fades to 0, over a distance set by the **width** $s$.

# %% [markdown] slideshow={"slide_type": "slide"}
# Take four places, with income and age each coded as 0 or 2. Only the rich *and* old one is dear.
# Put a landmark on it, with a width of 1.

# %% slideshow={"slide_type": "fragment"}
four = pd.DataFrame({"income": [0, 2, 0, 2], "age": [0, 0, 2, 2], "value": [100, 100, 100, 300]})
four["d²"] = (four["income"] - 2) ** 2 + (four["age"] - 2) ** 2
four["bump"] = np.exp(-four["d²"] / 2)
for name, used in {"without": ["income", "age"], "with": ["income", "age", "bump"]}.items():
    four[f"fit {name}"] = fit_linear(four[used], four["value"]).predict(four[used])
four.round(2)

# %% [markdown] slideshow={"slide_type": "fragment"}
# Without the bump, a weight for income must raise both rich places, and every value is missed by
# 50. The bump raises one corner, and leaves the rest almost alone. (With four weights for four
# places, the fit is exact.)

# %% [markdown]
# scikit-learn calls the bump `rbf_kernel`, and asks for $1 / (2 s^2)$ under the name `gamma`.

# %%
rbf_kernel(four[["income", "age"]].to_numpy(), [[2, 2]], gamma=0.5).ravel().round(2)

# %% [markdown]
# ### Exercise: write a bump
#
# Return $\phi$ for each row of the matrix `X`, given one landmark (an array with an entry for each
# column) and a width.


# %% tags=["exercise"]
def bump(X, landmark, width):
    return ...


check("14-bump", bump)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Many bumps
#
# We seldom know where the dear corner is. So we scatter many landmarks, each with its own column,
# and let ridge choose their heights. Here are eight, on invented data.

# %% alt="Noisy points along a wavy curve. Eight bell-shaped bumps lie below, and their weighted sum follows the points." slideshow={"slide_type": "fragment"} tags=["hide-input"]
x = np.linspace(0, 10, 120)
wavy = 3 + np.sin(x) + x / 5 + np.random.RandomState(0).normal(0, 0.2, len(x))
bumps = np.exp(-((x[:, None] - np.linspace(0, 10, 8)) ** 2) / (2 * 1.2**2))
plt.scatter(x, wavy, s=8, color=plots.GREY, label="data")
plt.plot(x, bumps, color=plots.SKY, linewidth=1, label=["the eight bumps"] + ["_"] * 7)
plt.plot(
    x, fit_linear(bumps, wavy, 0.001).predict(bumps), color=plots.RED, label="ridge on the bumps"
)
plots.show("A weighted sum of bumps can follow a smooth curve", "Feature", "Target")

# %% [markdown] slideshow={"slide_type": "slide"}
# Each weight raises or lowers the curve near its own landmark. For the houses, `Bumps` draws
# training rows as landmarks, and measures distance over columns that `Number` has standardised.
# `near_10_target` is the mean value of the ten nearest, and its `scale` doubles its differences.
# The bumps' own `scale` makes them taller, which eases their penalty.

# %% slideshow={"slide_type": "fragment"}
axes = [Number(name, log=True) for name in ["median_income", "people_per_home", "rooms_per_home"]]
axes += [Number(name) for name in ["latitude", "longitude", "housing_median_age"]]
axes += [Number("near_10_median_income"), Number("near_10_target", scale=2)]
recipe = climb("bumps", [*compared, Bumps(axes, landmarks=200, width=2.5, scale=3)], steps)

# %% alt="Bar chart of cross-validated RMSE for each rung of the ladder, with the biggest drop at neighbours' values." slideshow={"slide_type": "slide"} tags=["hide-input"]
scores = pd.Series({idea: round(rmse(y, guess), -2) for idea, guess in ladder.items()})
plots.bars(scores, "The neighbours bring the largest gain", "Cross-validated RMSE ($)")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Every rung helps, and none as much as simply asking the neighbours.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Does it travel?
#
# In a random split, nearly every held-out row has training rows next door. What if we had to value
# a region with no data at all? We cut the map into squares of one degree, roughly a hundred
# kilometres across, and hold out whole squares.

# %% slideshow={"slide_type": "fragment"}
square = train["latitude"].floordiv(1).astype(str) + train["longitude"].floordiv(1).astype(str)
regions = make_folds(train, 3, seed=0, groups=square)
plain, far = cross_predict(first_rung, train, regions), cross_predict(recipe, train, regions)
print(f"regions held out, first rung: ${round(rmse(y, plain), -2):,.0f}")
print(f"regions held out, top rung:   ${round(rmse(y, far), -2):,.0f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The ladder has turned upside down. The model has learned to trust the nearest rows, and now they
# are far away. For a new region, it does better with no neighbours at all.

# %% alt="Two residual maps of the Bay. With random folds the map is mostly pale. With regions held out, strong patches of colour return." slideshow={"slide_type": "slide"} tags=["hide-input"]
panels = {"Random folds": y - ladder["bumps"], "Regions held out": y - far}
panels = {name: errors.loc[bay.index] for name, errors in panels.items()}
title = "The patches fade only where there are neighbours"
plots.california(bay, panels, title, "Residual ($)", limit=150_000)

# %% [markdown] slideshow={"slide_type": "fragment"}
# On the left the patches have gone, and what remains is speckle. On the right they are back.

# %% [markdown] slideshow={"slide_type": "notes"}
# The model has learned what each *known* location is worth. It has not learned why, so that
# knowledge does not transfer. To choose a model for new regions, climb the ladder again on these
# folds.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The test
#
# All the choices are made, so we open the test set.

# %% slideshow={"slide_type": "fragment"}
model = recipe(train)
ranges, y_test = model.predict_range(test, quiet=True), test["median_house_value"]
print(f"test RMSE: ${round(rmse(y_test, ranges['prediction']), -2):,.0f}")
print(f"coverage of the 90% range: {y_test.between(ranges['low'], ranges['high']).mean():.0%}")
print(f"the same margin, regions held out: {((y - far).abs() <= model.fit.margin).mean():.0%}")

# %% [markdown] given="47,730" slideshow={"slide_type": "fragment"}
# Where there are neighbours, we are well below the forest's <span>\$</span>47,730. For a new region, the error
# is far larger, and the range far too narrow.

# %% [markdown] given="37,600"
# The test score is also below our cross-validated one, partly because the final model has half as
# many rows again to use as neighbours. The course's `fit_housing` takes the same ideas further,
# with more landmarks and more kinds of neighbour, and reaches <span>\$</span>37,600.
#
# Be fair to the forest: it was not given our neighbour features, and would gain from them too. The
# lesson is that knowing what to tell a model can matter more than which model you tell.

# %% [markdown]
# ### Exercise: which score do you quote?
#
# A client wants to use this model in a county from which we have no rows. Which error should you
# tell them to expect?
#
# - **a.** The test RMSE, because it comes from rows that were never used
# - **b.** About the RMSE with regions held out
# - **c.** The average of the two

# %% tags=["exercise"]
answer = ...

check("14-county", answer)

# %% [markdown] tags=["lab"]
# ## Lab: what do comparable cars cost?
#
# A car has no place on a map, but it has neighbours all the same: cars of about its year, power
# and fuel economy. Join this lesson's two ideas, and price a car from those around it, using a bump
# to say how much each one counts. We take a sample, because we will compare every pair of cars.

# %% tags=["lab"]
import numpy as np
import pandas as pd

from helpers import check, fit_linear, load_cars, solved, split
from helpers.workbook import plots

plots.use_style()
columns = ["year", "engine_hp", "city_mpg"]
cars_train, cars_val, _ = split(load_cars(), seed=2)
cars_train = cars_train.dropna(subset=columns)[:1500]
cars_val = cars_val.dropna(subset=columns)[:1000]

# %% [markdown] tags=["lab"]
# ### Exercise: how alike are two cars?
#
# `X` and `X_new` are NumPy matrices with the same columns. Divide the columns of both by
# their standard deviations in `X`. Then return a NumPy matrix with a row for each row of `X_new` and a
# column for each row of `X`, holding the bump $\exp(-d^2 / (2s^2))$. Here $d$ is the distance
# between the two rows, and $s$ is the `width`.


# %% tags=["lab", "exercise"]
def likeness(X, X_new, width):
    return ...


check("14-lab-likeness", likeness)

# %% [markdown] tags=["lab"]
# ### Exercise: the comparable price
#
# A car's *comparable price* is a weighted mean of the training targets `y`, in which
# training car $i$ counts by its likeness $\phi_i$ to that car. An odd car may be like no other, so
# we add one imaginary neighbour, whose target is the mean of all of `y`, written $\bar{y}$:
#
# $$
# \text{comparable price} = \frac{\bar{y} + \sum_i \phi_i \, y_i}{1 + \sum_i \phi_i} .
# $$
#
# Return two arrays: the comparable prices for the training cars `X`, and then those for `X_new`.
# Mind the trap that we met on the street: which neighbour must a training car leave out of its sums?


# %% tags=["lab", "exercise"]
def comparable_price(X, y, X_new, width):
    return ...


check("14-lab-comparable", comparable_price)

# %% [markdown] tags=["lab"]
# ### Exercise: beat the straight line
#
# Return the predicted log price, `np.log1p` of `msrp`, for each car in the table `rows`,
# learning only from the table `train`. The check uses the validation rows. Score a quarter below
# least squares on the three columns, by any honest means; giving `fit_linear` the comparable price
# as one more column is a good start.


# %% tags=["lab", "exercise"]
def predict_log_price(train, rows):
    return ...


check("14-lab-price", predict_log_price)

# %% [markdown] tags=["lab"]
# When that passes, the next cell draws your predictions. Look for the cars that you miss most. What
# do they have that the three columns cannot see?

# %% tags=["lab"]
if solved("14-lab-price"):
    guesses = np.expm1(predict_log_price(cars_train, cars_val.drop(columns="msrp")))
    plots.against_truth(
        cars_val["msrp"], guesses, "Your prices for the validation cars", "price ($)", log=True
    )

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Patterns in a map of residuals mean that nearby rows hold information.
# - Neighbour features use the target, so leave each row out of its own, and rebuild them in every
#   fold.
# - Bumps let ridge fit smooth combinations of features.
# - A model that leans on its neighbours must be quoted with its score for new regions too,
#   where it may do worse than a plain one.

# %% [markdown]
# Next: [15 · How is this done in scikit-learn?](15_scikit_learn.ipynb)
