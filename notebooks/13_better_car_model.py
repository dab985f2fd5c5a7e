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
# # 13 · How good can a linear model get?
#
# Part I's model misses the typical car by about a quarter of its price. The usual advice at this
# point is to change to a fancier algorithm. We will keep ridge regression, and change only what we
# feed it. A model has to be linear in its *weights*; its columns can be anything that we can
# compute.
#
# - **You will learn** to give a linear model curves, steps and interactions, to check it on next
#   year's cars, to put a range around a prediction, and to explain one.
# - **You need** ridge ([lesson 09](09_regularization.ipynb)) and cross-validation
#   ([lesson 12](12_honest_scores.ipynb)).
# - **Time:** about 45 minutes, then 10 of optional practice, and 35 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import (
    Encoder,
    HoldLatest,
    add_era,
    car_features,
    car_ideas,
    car_levels,
    check,
    conformal_margin,
    cv_ridge,
    fit_linear,
    fit_model,
    load_cars,
    make_folds,
    rmse,
    show_source,
    split,
)
from helpers.workbook import plots, reports

plots.use_style()
cars = load_cars()
full, _, test = split(cars, seed=2, val=0)
y = np.log1p(full["msrp"])

# %% [markdown]
# ### Exercise: recall
#
# From lesson 12: you must price cars of models that have only just been launched. Which
# cross-validation tells you what error to expect?
#
# - **a.** Five random folds, so that every car is held out once
# - **b.** Leave-one-out, in which each row is a fold of its own
# - **c.** Random folds, repeated with many seeds and averaged
# - **d.** Folds that hold out whole car models

# %% tags=["exercise"]
answer = ...

check("13-recall", answer)

# %% [markdown]
# We keep the test rows that lesson 10 has already used, and we explored the whole table before
# that. They are no longer perfectly fresh. We will make every choice by cross-validation on the
# other rows, and score them again only at the end, but a purist would want new data.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A ladder of ideas
#
# We score each idea twice: on random folds, and on folds that hold out whole car models, which we
# label "unseen models". Those are priced better with a stronger penalty, so we use $\alpha = 3$
# there, and 0.03 on random folds.

# %% slideshow={"slide_type": "fragment"}
at_random = make_folds(full, 5, seed=0)
by_model = make_folds(full, 5, seed=0, groups=["make", "model"])
ladder = pd.DataFrame(columns=["columns", "random folds", "unseen models"], dtype=float)


def score(name, X):
    errors = cv_ridge(X, y, [0.03], at_random)[0], cv_ridge(X, y, [3], by_model)[0]
    ladder.loc[name] = [X.shape[1], *errors]
    return ladder.loc[:name].round(3).astype({"columns": int})


score("Part I", car_features(full, car_levels(full)))

# %% [markdown] slideshow={"slide_type": "slide"}
# To beat Part I, we start again from nothing, and try each idea by hand before we use it on every
# car. `car_ideas` lists the features for each idea, and an `Encoder` turns such a list into $X$, as
# `car_features` did. Its step `add_era` labels each car "old" (before 2001) or "new". `climb` adds
# one idea to all those before it.

# %% slideshow={"slide_type": "fragment"}
ideas = car_ideas()


def up_to(idea):
    names = list(ideas)[: list(ideas).index(idea) + 1]
    return Encoder([feature for name in names for feature in ideas[name]], [add_era])


def climb(idea):
    return score(idea, up_to(idea).fit_transform(full))


# %% [markdown] slideshow={"slide_type": "slide"}
# ## Logs and bends
#
# To let a line bend, add a **hinge**: the column $\max(0,\, x - \text{knot})$, which is zero up to
# a chosen value, the **knot**, and then rises. Its weight is the change of slope at the knot. These
# five points fall by 2 a step as far as $x = 3$, and then stay level.

# %% slideshow={"slide_type": "fragment"}
x, falling = np.array([1, 2, 3, 4, 5]), [9, 7, 5, 5, 5]
hinge = np.maximum(0, x - 3)
bent = fit_linear(np.column_stack([x, hinge]), falling)
print("hinge:", hinge, " weights:", bent.weights.round(2))

# %% [markdown] slideshow={"slide_type": "fragment"}
# The slope is −2 before the knot, and −2 + 2 = 0 after it.

# %% alt="Scatter plot of log price against city mpg for newer cars. A straight line misses the curve of the dots, and a line that bends at three knots follows it." slideshow={"slide_type": "slide"} tags=["hide-input"]
new = full.query("year > 2000 and city_mpg < 60").sort_values("city_mpg")
mpg, target = new["city_mpg"].to_numpy(), np.log1p(new["msrp"])
hinged = np.column_stack([mpg, *(np.maximum(0, mpg - knot) for knot in [14, 20, 30])])
plt.scatter(mpg, target, s=6, color=plots.GREY, alpha=0.2)
plt.plot(mpg, fit_linear(mpg, target).predict(mpg), "--", label="one column")
plt.plot(
    mpg, fit_linear(hinged, target).predict(hinged), color=plots.RED, label="plus three hinges"
)
plots.show("Hinges let a linear model bend", "City mpg (cars after 2000)", "Log price")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The solid line is still plain least squares, on four columns. A chain of joined pieces like this
# is called a **spline**.

# %% [markdown] slideshow={"slide_type": "slide"}
# Our first rung has the year, the logs of horsepower and of both fuel economies, and four hinges
# in horsepower. With only four of the table's columns, it is not far behind Part I.

# %% slideshow={"slide_type": "fragment"}
climb("logs and bends")

# %% [markdown]
# ### Exercise: write hinges
#
# Return a matrix with a row for each value in the array `x` and a hinge column for each knot.


# %% tags=["exercise"]
def hinges(x, knots):
    return ...


check("13-hinges", hinges)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Let the categories speak
#
# Lesson 08 showed that a slope cannot follow the step in 2001. One-hot encode the year, and every
# year gets its own weight. Then we give a column to every *kind* of fuel, body and so on, and not
# just to the commonest five. A market category such as `luxury,performance` is really a list of
# **tags**, so each tag gets a column too.

# %% slideshow={"slide_type": "fragment"}
climb("year as a category")
climb("every kind and tag")
climb("every make")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The year alone roughly halves the error.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A weight for every car model
#
# Some car models have a single row. Can we trust a weight learned from one car? Take eight cars, of
# three models, and the residuals $e$ that the other features have left. The models' dummies make
# a matrix, $D$.

# %% slideshow={"slide_type": "fragment"}
few = pd.DataFrame({"model": list("ABBBCCCC"), "e": [0.4, 0.3, 0.4, 0.5, -0.5, -0.6, -0.7, -0.7]})
D = pd.get_dummies(few["model"]).to_numpy(float)
print(D.T @ D, (D.T @ few["e"]).round(1), sep="\n")

# %% [markdown] slideshow={"slide_type": "fragment"}
# No car has two models, so the Gram matrix $D^\top D$ holds only each model's count, $n$. And
# $D^\top \mathbf{e}$ holds the sum of each model's residuals.

# %% [markdown] slideshow={"slide_type": "slide"}
# Ridge adds its penalty $\alpha$ to those counts. So the normal equation falls apart into one small
# equation for each model's weight, $(n + \alpha)\, w = \text{sum}$. The sum is $n$ times the mean,
# so
#
# $$
# w = \frac{n}{n + \alpha} \times \text{the model's mean residual} .
# $$

# %% slideshow={"slide_type": "fragment"}
shrunk = few.groupby("model")["e"].agg(n="size", mean="mean")
shrunk["by hand"] = shrunk["n"] / (shrunk["n"] + 1) * shrunk["mean"]
shrunk.assign(ridge=fit_linear(D, few["e"], alpha=1).weights).round(3)

# %% [markdown] slideshow={"slide_type": "fragment"}
# A and B both cost 0.4 more than predicted, on average. With $\alpha = 1$, A's one car is half
# believed, and B's three are three quarters believed. This is **shrinkage**: the less evidence, the
# nearer to zero.

# %% [markdown]
# (We chose residuals for which the intercept is zero. Otherwise it would be taken off each mean
# first.) A weight of zero leaves a car priced by its make and specification, which is just what we
# would want for a model that we know nothing about.

# %% [markdown] slideshow={"slide_type": "slide"}
# So ridge lets us give every real car model its own dummy, however few its rows.

# %% slideshow={"slide_type": "fragment"}
climb("every model")

# %% [markdown] slideshow={"slide_type": "fragment"}
# That brings us past a thousand columns. It is a great help on random
# folds, and no help at all for car models that we have never seen, whose dummies are all zero.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Interactions
#
# So far a feature has the same effect on every car. But take these six, with horsepower $x$ in
# hundreds, and $d = 1$ for a car from before 2001. Each hundred adds 0.5 to the log price of the
# new cars, and only 0.1 to that of the old.

# %% slideshow={"slide_type": "fragment"}
x, d = np.array([1, 2, 3, 1, 2, 3]), np.array([0, 0, 0, 1, 1, 1])
log_price = np.array([9.5, 10.0, 10.5, 7.6, 7.7, 7.8])
print("weights of x and d:", fit_linear(np.column_stack([x, d]), log_price).weights.round(2))

# %% [markdown] slideshow={"slide_type": "fragment"}
# The dummy can lower the old cars' line, but it cannot tilt it. The one slope of 0.3 suits neither.

# %% [markdown] slideshow={"slide_type": "slide"}
# An **interaction** is the product of two columns. Add $d \times x$, and collect the terms in $x$:
#
# $$
# w_1 x + w_2 d + w_3 (d \times x) = (w_1 + w_3 d)\, x + w_2 d .
# $$
#
# New cars now have the slope $w_1$, and old cars the slope $w_1 + w_3$.

# %% slideshow={"slide_type": "fragment"}
crossed = np.column_stack([x, d, d * x])
print("d × x:", d * x, " weights:", fit_linear(crossed, log_price).weights.round(2))

# %% [markdown] slideshow={"slide_type": "fragment"}
# The slopes are 0.5, and 0.5 − 0.4 = 0.1, and all six cars are fitted exactly.

# %% [markdown]
# ### Exercise: a slope for each level
#
# `x` is an array of numbers, and `labels` an array of text of the same length. Return a matrix with
# a column for each of the list `levels`: that level's dummy, times `x`.


# %% tags=["exercise"]
def slopes_by_level(x, labels, levels):
    return ...


check("13-interaction", slopes_by_level)

# %% [markdown] slideshow={"slide_type": "slide"}
# In the real table, too, the old cars are priced on another footing. We multiply each era's dummy
# by log horsepower, and by the dummies for make, style, cylinders, wheels and transmission.

# %% slideshow={"slide_type": "fragment"}
climb("each era its own weights")

# %% [markdown] slideshow={"slide_type": "fragment"}
# This time the gain is mostly for unseen models.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How much is left?
#
# Here is the whole ladder. On random folds, the last step is small.

# %% alt="Pairs of bars for each idea. Both shorten sharply when year becomes a category. Only the random-folds bar shortens again for every model." slideshow={"slide_type": "fragment"} tags=["hide-input"]
ladder.iloc[::-1, 1:].plot.barh(figsize=(7.2, 4), width=0.8, legend="reverse")
plots.show("Year, kinds and car model bring the big gains", "Cross-validated RMSE (log price)", "")

# %% [markdown] slideshow={"slide_type": "slide"}
# Cars with identical features must get the same prediction, so the
# scatter of their prices is an error that no model can remove. We measure it around each group's
# own mean. Fitting that mean uses up one row of the group, so we divide by the rows that are left.

# %% slideshow={"slide_type": "fragment"}
twins = y.groupby([full[column] for column in full.columns.drop("msrp")], dropna=False)
scatter = np.sqrt(((y - twins.transform("mean")) ** 2).sum() / (len(y) - twins.ngroups))
print(f"scatter among identical cars: {scatter:.3f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Twins scatter by 0.087, against our 0.098. If the other cars are like them, that is nearly all of
# our remaining error, and going much further would need new information, such as which optional
# extras a car has.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Next year's cars
#
# The ladder has a blind spot. In both kinds of fold, every held-out car comes from a year that the
# model has seen. Yet a price model is mostly used on cars newer than any in its table. So let us
# pretend that it is 2016: we fit on the earlier years, and price the cars of 2017.

# %% slideshow={"slide_type": "fragment"}
past, coming = full[full["year"] < 2017], full[full["year"] == 2017]
encoder = up_to("each era its own weights")
so_far = fit_linear(encoder.fit_transform(past), np.log1p(past["msrp"]), 0.03)


def price(rows):
    return np.expm1(so_far.predict(encoder.transform(rows)))


print(f"predicted ÷ listed, for the median car: {np.median(price(coming) / coming['msrp']):.2f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Our best model overprices next year's cars by about half. To see why, take one car and change
# nothing but its year.

# %% alt="One car's predicted price for each year. It creeps up to 2016 and then leaps, unless later years are priced as 2016." slideshow={"slide_type": "fragment"} tags=["hide-input"]
years = np.arange(2005, 2020)
one_car = coming.iloc[[0] * len(years)]
plt.plot(years, price(one_car.assign(year=years)), "o--", color=plots.RED, label="as it stands")
plt.plot(years, price(one_car.assign(year=np.minimum(years, 2016))), "o-", label="held at 2016")
plt.axvspan(2016.5, 2019.4, color=plots.GREY, alpha=0.15, label="years never seen")
plots.plain_ticks(plt.gca().yaxis)
plots.show("The price leaps as soon as the years run out", "Model year", "Predicted price ($)")

# %% [markdown] slideshow={"slide_type": "slide"}
# The year enters twice: as a slope, and as a dummy for each year. The slope is steep, because it
# also spans the step in 2001. Since then prices have hardly risen, so each year's dummy is lower
# than the last, and 2016's is well below zero. But 2017 has no dummy. It gets the slope and no
# correction. Nothing in the table says what 2017 is worth, and the safest guess is that it will be
# like the latest year that we know.

# %% slideshow={"slide_type": "fragment"}
for name, rows in {"as it stands": coming, "held at 2016": coming.assign(year=2016)}.items():
    print(f"{name}: RMSE {rmse(np.log1p(coming['msrp']), np.log1p(price(rows))):.2f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# That cures it. No error was raised and no random fold could have warned us, so if a model will be
# asked about the future, test it on the future.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The finished model
#
# `fit_model` packs features, steps and ridge into one model. `HoldLatest` prices any later year as
# the latest, and the `limits` keep prices above the table's own floor (`None` finds it), with no
# cap. The penalty is chosen by **leave-one-out** cross-validation, in which every row is its own
# fold.

# %% slideshow={"slide_type": "fragment"}
steps = [add_era, HoldLatest("year")]
model = fit_model(full, "msrp", encoder.features, steps=steps, log=True, limits=(None, np.inf))
predicted, y_test = model.predict(test, quiet=True), np.log1p(test["msrp"])  # quiet: no remarks.
print(f"test RMSE: {rmse(y_test, np.log1p(predicted)):.3f}")
print(f"median miss: {np.median(np.abs(predicted / test['msrp'] - 1)):.0%}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# That is a fifth of Part I's RMSE. Always quote the score for unseen car models beside it, which on
# the ladder was 0.171.

# %% [markdown]
# The course's `fit_cars` is much the same recipe, ready made.

# %% [markdown] slideshow={"slide_type": "slide"}
# Would a fancier algorithm do better? **Gradient boosting** adds up hundreds of small decision trees,
# each a chain of yes-or-no questions. It is the usual first choice for tables.

# %% tags=["hide-input", "nbval-ignore-output"] slideshow={"slide_type": "fragment"}
# This output is not compared in tests: the trees differ a little between scikit-learn versions.
from sklearn.ensemble import HistGradientBoostingRegressor
from threadpoolctl import threadpool_limits

coded = cars.drop(columns="msrp").rank(method="dense")  # Text becomes 1, 2, 3 and so on.
trees = HistGradientBoostingRegressor(max_iter=400, learning_rate=0.2, min_samples_leaf=5)
with threadpool_limits(1):  # Its threads would wait for each other on a busy computer.
    boosted = trees.fit(coded.loc[full.index], y).predict(coded.loc[test.index])
print(f"boosting's test RMSE: {rmse(y_test, boosted):.2f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# With sensible settings and no search, it is about level with our ridge.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A range, not just a number
#
# A seller wants to know how sure we are. **Split conformal prediction** answers with almost no
# theory. Fit on some rows, and measure the size of the errors on $m$ others. Sort them from the
# smallest. Nine errors make ten slots, counting both ends, and if a new row is drawn in the same
# way, its error is equally likely to land in any slot. So nine times in ten it is no larger than
# the ninth. For a 90% range, we take the error ranked $0.9\,(m + 1)$, rounded up, and call it the
# **margin**.

# %% slideshow={"slide_type": "fragment"}
errors = np.array([0.02, -0.11, 0.05, 0.2, -0.01, 0.07, -0.04, 0.13, -0.08])
print("sizes:", np.sort(np.abs(errors)), " margin:", conformal_margin(errors))
print(f"the model's own margin: {model.fit.margin:.2f}")

# %%
show_source(conformal_margin)

# %% [markdown] slideshow={"slide_type": "slide"}
# The model applies that rule to its leave-one-out errors, which spares it from giving up rows, at
# the price of making the promise approximate. The range is the log prediction plus or minus the
# margin, converted to dollars. Its **coverage** is the share of true prices that fall inside.

# %% alt="Bar chart of coverage by segment. It is about 90% overall, higher for the cheapest cars and a little lower for dearer ones." slideshow={"slide_type": "fragment"} tags=["hide-input"]
ranges = model.predict_range(test, quiet=True)
inside = test["msrp"].between(ranges["low"], ranges["high"])
bands = ["under $10,000", "$10,000 to $30,000", "$30,000 to $80,000", "over $80,000"]
segment = pd.cut(ranges["prediction"], [0, 10_000, 30_000, 80_000, np.inf], labels=bands)
by_segment = inside.groupby(segment, observed=True).mean()
coverage = pd.concat([pd.Series({"all test cars": inside.mean()}), by_segment])
print(f"coverage: {inside.mean():.1%}")
plots.bars(
    100 * coverage,
    "The promise holds overall, but not in every segment",
    "Coverage (%), by predicted price",
    "{:.0f}%",
    mark=90,
)

# %% [markdown] slideshow={"slide_type": "notes"}
# Coverage is as near to the promise as a test set of this size can tell. But the promise is
# an average over cars like the training cars. The cheapest cars are covered more often, and the
# dearer ones a little less often.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Why that price?
#
# Here is lesson 10's Sienna again. For each column, we swap in the other training cars' values, and
# see how much the car's own value raises or lowers the prediction. Lesson 16 looks at this closely.

# %% alt="Bar chart of each column's effect on the Sienna's price in dollars, led by its year." slideshow={"slide_type": "fragment"} tags=["hide-input"]
car = test.iloc[20].drop("msrp").to_dict()
print(model.predict_range(car).round(-2).astype(int).iloc[0].to_dict())
print("listed at", test["msrp"].iloc[20])
reports.explanation(model, car)

# %% [markdown] slideshow={"slide_type": "notes"}
# The range contains the listed price. Being recent raises the prediction most, and having no market
# category, such as luxury, lowers it. Related columns, such as make and car model, share the credit
# in a way that the penalty decides. So read this as an account of the model's arithmetic, and not
# of causes.

# %% [markdown]
# ## More practice
#
# These three exercises are optional. The lab does not depend on them.

# %% [markdown]
# ### Exercise: shrink a weight
#
# A car model has two rows, with residuals of 0.5 and 0.7. What weight does it get when the penalty
# is 4? Answer with the number.

# %% tags=["exercise"]
answer = ...

check("13-shrink", answer)

# %% [markdown]
# ### Exercise: find the bug
#
# This function should turn a predicted log price and a margin into the lowest and highest price in
# dollars. Its ranges are absurdly narrow. Fix it.


# %% tags=["exercise"]
def price_range(log_price, margin):
    return np.expm1(log_price) - margin, np.expm1(log_price) + margin


check("13-range", price_range)

# %% [markdown]
# ### Exercise: read the promise
#
# A dealer sells only the very cheapest cars. What share of her prices should she expect inside our
# 90% ranges?
#
# - **a.** 90%, because that is guaranteed for every car
# - **b.** Probably more than 90%
# - **c.** Fewer than 90%, because her ranges are so narrow in dollars

# %% tags=["exercise"]
answer = ...

check("13-promise", answer)

# %% [markdown] tags=["lab"]
# ## Lab: honest ranges for the houses
#
# Give lesson 11's block groups curves and a 90% range, and then make that range as narrow as you
# honestly can. The target is `median_house_value`, in dollars. The next cell loads the training
# and validation rows of the earlier labs. The four columns that it lists have no gaps.

# %% tags=["lab"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import check, conformal_margin, fit_linear, load_housing, solved, split
from helpers.workbook import labs, plots

plots.use_style()
blocks_train, blocks_val, _ = split(labs.working_rows(load_housing()), seed=1)
columns = ["median_income", "housing_median_age", "latitude", "longitude"]

# %% [markdown] tags=["lab"]
# ### Exercise: curves from the training rows
#
# Return a NumPy matrix for the table `rows`. For each name in `columns`, in order, it holds
# that column as it is, followed by `n_knots` hinges, lowest knot first. Put the knots at evenly
# spaced **quantiles** of the column in `train`: three knots go at the values that a quarter, a half
# and three quarters of the rows lie below. `np.quantile(values, [0.25, 0.5, 0.75])` finds those.


# %% tags=["lab", "exercise"]
def curves(train, rows, columns, n_knots):
    return ...


check("13-lab-curves", curves)

# %% [markdown] tags=["lab"]
# ### Exercise: a range for each house
#
# Fit `np.log1p` of the target on the table `fitting`, with `fit_linear`, no penalty, and
# four knots for each column. Measure the log errors on the table `measuring`, and turn them into a
# margin with `conformal_margin`. Return two arrays, `low, high`: the ends of the range for each of
# `rows`, in dollars. As in real use, `rows` has no target.


# %% tags=["lab", "exercise"]
def value_range(fitting, measuring, rows, columns):
    return ...


check("13-lab-range", value_range)

# %% [markdown] tags=["lab"]
# ### Exercise: narrow the ranges
#
# With those four columns the ranges are honest, but wide. Return `low, high` for `rows`
# again, now by any means that learns only from `train`; cutting it into fitting and measuring rows
# is up to you. The check uses the validation rows. At least 88% of their values must be inside,
# and the ranges must be 8% narrower on average than those of the four columns. Think about what a block
# group's totals say of its typical home.


# %% tags=["lab", "exercise"]
def narrow_range(train, rows):
    return ...


check("13-lab-narrow", narrow_range)

# %% [markdown] tags=["lab"]
# When that passes, the next cell draws sixty of your ranges. About six of the dots should fall
# outside. If none did, the ranges would be wider than they need to be.

# %% tags=["lab"]
if solved("13-lab-narrow"):
    low, high = np.asarray(
        narrow_range(blocks_train, blocks_val.drop(columns="median_house_value"))
    )[:, :60]
    order = np.argsort(low + high)
    plt.vlines(range(60), low[order], high[order], label="your range")
    plt.plot(
        blocks_val["median_house_value"].to_numpy()[order], "o", color=plots.RED, label="true value"
    )
    plt.legend(loc="upper left")
    plots.plain_ticks(plt.gca().yaxis)
    plots.show("Most values fall inside their range", "Block group, by its range", "Value ($)")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Logs, hinges, categories and interactions let a linear model take almost any shape.
# - Ridge shrinks each level's weight towards zero, and most where the rows are fewest.
# - Better features cut the error to a fifth, not far above the scatter among identical cars.
# - A score describes only the kind of row that was held out. Check new groups and later dates too.
# - Held-out errors give a range with a known overall coverage.

# %% [markdown]
# Next: [14 · What is a location worth?](14_location.ipynb)
