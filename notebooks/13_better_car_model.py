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
# - **Time:** about 55 minutes, and 35 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import (
    Encoder,
    add_era,
    car_features,
    car_ideas,
    car_levels,
    check,
    conformal_margin,
    cv_ridge,
    fit_cars,
    fit_linear,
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

# %% [markdown]
# ## A ladder of ideas
#
# We score each idea twice: on random folds, and on folds that hold out whole car models, which we
# label "unseen models". In each case we take the best of a few penalties.

# %%
folds = {
    "random folds": make_folds(full, 5, seed=0),
    "unseen models": make_folds(full, 5, seed=0, groups=["make", "model"]),
}


def score(X):
    return {name: cv_ridge(X, y, [0.03, 3], turns).min() for name, turns in folds.items()}


ladder = {"Part I": score(car_features(full, car_levels(full)))}
print(pd.Series(ladder["Part I"]).round(3).to_dict())

# %% [markdown]
# Those are the scores to beat. We set Part I's features aside and start again from nothing. An
# `Encoder` does what `car_features` did, from a list of features: it learns fills, scales and
# levels from the training rows, and builds $X$. `car_ideas` holds the list, grouped by idea.
# `climb` adds one idea to all those before it, and prints its features and the new scores.


# %%
def climb(idea):
    ideas = car_ideas()
    names = list(ideas)[: list(ideas).index(idea) + 1]
    X = Encoder([f for name in names for f in ideas[name]], [add_era]).fit_transform(full)
    ladder[idea] = score(X)
    print(*ideas[idea], sep="\n")
    print(f"→ {X.shape[1]:,} columns;", "; ".join(f"{k} {v:.3f}" for k, v in ladder[idea].items()))


# %% [markdown]
# ## Logs and bends
#
# Fifty more horsepower transforms a small car and is hardly felt in a supercar, so we take its
# log. To let the line curve further, add a **hinge**: the column $\max(0,\, x - \text{knot})$,
# which is zero up to a chosen value, the **knot**, and then rises. For a whole array, that is
# `np.maximum(0, x - knot)`. Its weight is the change of slope at the knot. Fuel economy shows the
# effect well.

# %% alt="Scatter plot of log price against city mpg for newer cars. A straight line misses the curve of the dots, and a line that bends at three knots follows it."
new = full.query("year > 2000 and city_mpg < 60").sort_values("city_mpg")
mpg, target = new["city_mpg"].to_numpy(), np.log1p(new["msrp"])
hinged = np.column_stack([mpg, *(np.maximum(0, mpg - knot) for knot in [14, 20, 30])])
plt.scatter(mpg, target, s=6, color=plots.GREY, alpha=0.2)
plt.plot(mpg, fit_linear(mpg, target).predict(mpg), "--", label="one column")
plt.plot(
    mpg, fit_linear(hinged, target).predict(hinged), color=plots.RED, label="plus three hinges"
)
plots.show("Hinges let a linear model bend", "City mpg (cars after 2000)", "Log price")

# %% [markdown]
# The solid line is still plain least squares, on four columns. A chain of joined pieces like this
# is called a **spline**. `Number` fills a column's gaps with the median and standardises it, with
# a log and hinges if we ask. Here horsepower gets four hinges, `bends=4`, and for fuel economy a
# log gives a similar curve.

# %%
climb("logs and bends")

# %% [markdown]
# With only four of the table's columns, we are not far behind Part I.

# %% [markdown]
# ### Exercise: write hinges
#
# Return a matrix with a row for each value in the array `x` and a hinge column for each knot.


# %% tags=["exercise"]
def hinges(x, knots):
    return ...


check("13-hinges", hinges)

# %% [markdown]
# ## Let the categories speak
#
# Lesson 08 showed that a slope cannot follow the step in 2001. One-hot encode the year, and every
# year gets its own weight.

# %%
climb("year as a category")

# %% [markdown]
# That one idea roughly halves the error. Next, we stop rationing levels. A market category such as
# `luxury,performance` is really a list of **tags**, so `Words` gives each tag a column (its
# `pattern` says that a tag runs up to the next comma), and what is learned about luxury is shared
# by all luxury cars.

# %%
climb("every kind and tag")
climb("every make")
climb("every model")

# %% [markdown]
# There are now over a thousand columns, some of them for a single car. Ridge is what makes that
# safe. A car model with many rows earns its own weight, while one with few is pulled towards zero,
# which leaves it priced by its make and specification. A `scale` below 1 shrinks a block of
# columns. They then need larger weights for the same effect, so the penalty holds them more
# firmly.
#
# Look at the two scores. Knowing the car model is a great help on random folds, and no help at all
# for those that we have never seen.

# %% [markdown]
# ## Interactions
#
# So far a feature has the same effect on every car. But many pre-2001 cars sit at the price floor
# whatever their engine. An **interaction** is the product of two columns. If $d$ is 1 for an old
# car and 0 otherwise, then
#
# $$
# w_1 x + w_2 (d \times x) = (w_1 + w_2 d)\, x ,
# $$
#
# so new cars have the slope $w_1$, and old cars the slope $w_1 + w_2$. `add_era` marks each car as
# old or new. A `Category` of two columns has a level for each pairing, which is the same as
# multiplying their dummies. A `Product` of a category and horsepower gives each level its own
# slope. We do that for each era, then for each make, and for each car model with enough rows
# (`min_rows`).

# %%
climb("each era its own weights")
climb("each make its own slope")

# %% alt="Pairs of bars for each idea. Both shorten sharply when year becomes a category. Only the random-folds bar shortens again for every model."
pd.DataFrame(ladder).T[::-1].plot.barh(figsize=(7.2, 4.4), width=0.8, legend="reverse")
plots.show("Year, kinds and car model bring the big gains", "Cross-validated RMSE (log price)", "")

# %% [markdown]
# The last steps are small. How much is left to gain? Cars with identical features must get the
# same prediction, so the scatter of their prices is an error that no model can remove. We measure
# it around each group's own mean. Each of those means was fitted to the group, which uses up one
# row, so we divide by the rows that are left.

# %%
twins = y.groupby([full[column] for column in full.columns.drop("msrp")], dropna=False)
scatter = np.sqrt(((y - twins.transform("mean")) ** 2).sum() / (len(y) - twins.ngroups))
print(f"scatter among identical cars: {scatter:.3f}")

# %% [markdown]
# Twins scatter by 0.087, against our 0.097. If the other cars are like them, that is nearly all of
# our remaining error, and going much further would need new information, such as which optional
# extras a car has.

# %% [markdown]
# ## Next year's cars
#
# The ladder has a blind spot. In both kinds of fold, every held-out car comes from a year that the
# model has seen. Yet a price model is mostly used on cars newer than any in its table. So let us
# pretend that it is 2016: we fit on the earlier years, and price the cars of 2017.

# %%
past, coming = full[full["year"] < 2017], full[full["year"] == 2017]
encoder = Encoder([f for idea in car_ideas().values() for f in idea], [add_era])
so_far = fit_linear(encoder.fit_transform(past), np.log1p(past["msrp"]), 0.03)


def price(rows):
    return np.expm1(so_far.predict(encoder.transform(rows)))


print(f"predicted ÷ listed, for the median car: {np.median(price(coming) / coming['msrp']):.2f}")

# %% [markdown]
# Our best model overprices next year's cars by almost half. To see why, take one car and change
# nothing but its year.

# %% alt="One car's predicted price for each year. It creeps up to 2016 and then leaps, unless later years are priced as 2016."
years = np.arange(2005, 2020)
one_car = coming.iloc[[0] * len(years)]
plt.plot(years, price(one_car.assign(year=years)), "o--", color=plots.RED, label="as it stands")
plt.plot(years, price(one_car.assign(year=np.minimum(years, 2016))), "o-", label="held at 2016")
plt.axvspan(2016.5, 2019.4, color=plots.GREY, alpha=0.15, label="years never seen")
plots.plain_ticks(plt.gca().yaxis)
plots.show("The price leaps as soon as the years run out", "Model year", "Predicted price ($)")

# %% [markdown]
# The year enters twice: as a slope, and as a dummy for each year. The slope is steep, because it
# also spans the step in 2001. Recent prices have hardly risen, so each recent year's dummy has a
# negative weight that takes most of the slope back. But 2017 has no dummy. It gets the slope and
# no correction. Nothing in the table says what 2017 is worth, and the safest guess is that it will
# be like the latest year that we know.

# %%
for name, rows in {"as it stands": coming, "held at 2016": coming.assign(year=2016)}.items():
    print(f"{name}: RMSE {rmse(np.log1p(coming['msrp']), np.log1p(price(rows))):.2f}")

# %% [markdown]
# That cures it. No error was raised and no random fold could have warned us, so if a model will be
# asked about the future, test it on the future.

# %% [markdown]
# ## The finished model
#
# `fit_cars` uses all these features. It chooses its penalty by **leave-one-out** cross-validation,
# in which every row is its own fold; for ridge, a formula gives that without refitting. Unseen car
# models are priced better with a stronger penalty, so it keeps a second set of weights for them.
# It prices any later year as the latest that it knows, and never predicts below the price floor.
#
# For comparison we fit **gradient boosting**, which adds up hundreds of small decision trees, each
# a chain of yes-or-no questions about the features. It is the usual first choice for tables. We
# give it sensible settings, without a search.

# %%
from sklearn.ensemble import HistGradientBoostingRegressor


def boosting(fit_rows, new_rows):
    table = pd.concat([fit_rows, new_rows]).drop(columns="msrp")
    for column in table.select_dtypes(exclude="number"):
        table[column] = pd.factorize(table[column], sort=True)[0]
    trees = HistGradientBoostingRegressor(max_iter=800, min_samples_leaf=5, early_stopping=False)
    trees.fit(table.iloc[: len(fit_rows)], np.log1p(fit_rows["msrp"]))
    return trees.predict(table.iloc[len(fit_rows) :])


# %%
model = fit_cars(full)
predicted = model.predict(test, quiet=True)  # quiet: no remarks about unseen levels.
known, _, unseen = split(cars, seed=2, val=0, groups=["make", "model"])
y_test, y_unseen = np.log1p(test["msrp"]), np.log1p(unseen["msrp"])
print(f"ridge, test rows:     {rmse(y_test, np.log1p(predicted)):.3f}")
print(
    f"ridge, unseen models: {rmse(y_unseen, np.log1p(fit_cars(known).predict(unseen, quiet=True))):.3f}"
)
print(f"median miss on test rows: {np.median(np.abs(predicted / test['msrp'] - 1)):.0%}")

# %% tags=["nbval-ignore-output"]
# This output is not compared in tests: the trees differ a little between scikit-learn versions.
print(f"boosting, test rows:     {rmse(y_test, boosting(full, test)):.2f}")
print(f"boosting, unseen models: {rmse(y_unseen, boosting(known, unseen)):.2f}")

# %% alt="Actual against predicted price for the test cars, now in a thin band along the diagonal."
plots.against_truth(test["msrp"], predicted, "The cloud has become a line", "price ($)", log=True)

# %% [markdown]
# The test RMSE is 0.091, a fifth of Part I's, and level with boosting. The typical miss is down to
# 5%. On car models left out of the fit, the RMSE is 0.158. That is a little hopeful, since it is
# one split, and most of those cars helped us to choose the features; the ladder's five folds gave
# 0.171. Always quote a score for unseen car models beside the headline one.

# %% [markdown]
# ## A range, not just a number
#
# A seller wants to know how sure we are. **Split conformal prediction** answers with almost no
# theory. Fit on some rows, and measure the size of the errors on $m$ others. Sort them from the
# smallest. Nine errors make ten slots, counting both ends, and if a new row is drawn in the same
# way, its error is equally likely to land in any slot. So nine times in ten it is no larger than
# the ninth. In general we take the error ranked $0.9\,(m + 1)$, rounded up, and call it the
# **margin**.

# %%
show_source(conformal_margin)
fitting, held_out, _ = split(full, seed=0, test=0)
errors = np.log1p(held_out["msrp"]) - np.log1p(fit_cars(fitting).predict(held_out, quiet=True))
print(f"margin from held-out rows: {conformal_margin(errors):.2f}")
print(f"the model's own margin:    {model.fit.margin:.2f}")

# %% [markdown]
# The model applies the same rule to its leave-one-out errors, which spares it from giving up rows,
# at the price of making the promise approximate. It gets nearly the same margin. The range is the
# log prediction plus or minus that margin, converted to dollars. Its **coverage** is the share of
# true prices that fall inside.

# %% alt="Bar chart of coverage by segment. It is about 90% overall, higher for the cheapest cars and a little lower for dearer ones."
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

# %% [markdown]
# Coverage is 89.6%, as near to the promise as a test set of this size can tell. But the promise is
# an average over cars like the training cars. The cheapest cars, many of them exactly at the
# floor, are covered more often, and the dearer ones less often.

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
# ## Why that price?
#
# A buyer will ask why. Here is lesson 10's Sienna again. For each of the table's columns, we swap
# in the other training cars' values, and see how much the car's own value raises or lowers the
# prediction. `model.explain(car)` returns those effects, adjusted so that they add up exactly from
# the average car to this one, and `reports.explanation` draws them.

# %% alt="Bar chart of each column's effect on the Sienna's price in dollars, led by its year."
car = test.iloc[20].drop("msrp").to_dict()
print(model.predict_range(car).round(-2).astype(int).iloc[0].to_dict())
reports.explanation(model, car)

# %% [markdown]
# The model now says \$36,100, with a range of \$31,500 to \$41,200 that contains the listed price.
# Being recent raises it most, and having no luxury or performance tag lowers it. Related columns,
# such as make and car model, share the credit in a way that the penalty decides. So read this as an
# account of the model's arithmetic, and not of causes.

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
# Build the matrix for the table `rows`. For each name in `columns`, in order, it holds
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

# %% [markdown]
# ## Recap
#
# - Logs, hinges, categories and interactions let a linear model take almost any shape, and ridge
#   keeps the many columns in check.
# - Better features cut the error to a fifth, not far above the scatter among identical cars.
# - A score describes only the kind of row that was held out. Check new groups and later dates too.
# - Held-out errors give a range with a known overall coverage.
#
# Next: [14 · What is a location worth?](14_location.ipynb)
