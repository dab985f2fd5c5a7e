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
# # 07 · How wrong is it?
#
# We can now fit a model to real cars. To improve it, we need one number that says how wrong it is,
# something to compare that number with, and pictures that show what the number leaves out.
#
# - **You will learn** to compute RMSE, MAE and R², set a baseline, read a residual plot, and state
#   an error in dollars.
# - **You need** the split of [lesson 04](04_validation.ipynb) and the fit of
#   [lesson 06](06_normal_equation.ipynb).
# - **Time:** about 45 minutes, and 30 more for the lab.

# %%
import numpy as np
import seaborn as sns

from helpers import check, load_cars, mae, normal_equation, r2, rmse, show_source, split
from helpers.workbook import plots, sliders

plots.use_style()
train, val, test = split(load_cars(), seed=2)
y_train, y_val = np.log1p(train["msrp"]), np.log1p(val["msrp"])

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall lesson 06
#
# What does least squares make as small as it can?
#
# - **a.** The sum of the residuals, signs and all
# - **b.** The largest of the residuals
# - **c.** The sum of the squared weights
# - **d.** The sum of the squared residuals

# %% tags=["exercise"]
answer = ...

check("07-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two ways to average a miss
#
# The sum of squared residuals grows with the number of rows, and is in squared units. Taking the
# mean cures the first problem and a square root cures the second. The result is the **root mean
# squared error**:
#
# $$
# \text{RMSE} = \sqrt{\frac{1}{n} \sum_{i=1}^{n} (y_i - \hat{y}_i)^2} .
# $$
#
# Read the name backwards for the recipe: error, square, mean, root. The **mean absolute error**
# simply drops the signs, which is what the two upright lines mean:
#
# $$
# \text{MAE} = \frac{1}{n} \sum_{i=1}^{n} \lvert y_i - \hat{y}_i \rvert .
# $$
#
# A score of this kind is called a **metric**. Both are in the target's units, and for both, lower
# is better.

# %% slideshow={"slide_type": "slide"}
truth, guess = np.array([10, 10, 10, 10]), np.array([9, 11, 10, 6])
e = truth - guess
print("residuals:", e)
print(f"by hand: RMSE {np.sqrt(np.mean(e**2)):.2f}, MAE {np.mean(np.abs(e)):.2f}")
print(f"helpers: RMSE {rmse(truth, guess):.2f}, MAE {mae(truth, guess):.2f}")
show_source(rmse)

# %% [markdown] slideshow={"slide_type": "notes"}
# RMSE is the larger of the two scores here, because squaring gives the one big miss more say. Drag
# that kind of miss further out, and compare how the scores react.

# %% alt="Twenty residuals, one of them very large, beside bars in which RMSE is about twice MAE. A slider sets the large residual." slideshow={"slide_type": "slide"} tags=["hide-input"]
sliders.outlier()


# %% [markdown] slideshow={"slide_type": "-"}
# MAE creeps up, while RMSE soon reflects little but the outlier. Choose RMSE when one large miss
# is worse than several small ones, and MAE when all that matters is the total. We will mainly use
# RMSE, since least squares is the method that minimises it on the training rows.

# %% [markdown] slideshow={"slide_type": "slide"}
# The two scores belong to one family. A **norm** measures the length of a vector, and the $\ell_k$
# norm of the residuals $\mathbf{e}$ is
#
# $$
# \lVert \mathbf{e} \rVert_k = \Big( \sum_i \lvert e_i \rvert^k \Big)^{1/k} .
# $$
#
# MAE is the $\ell_1$ norm divided by $n$. RMSE is the $\ell_2$ norm, the ordinary straight-line
# length, divided by $\sqrt{n}$. The higher the $k$, the more the outliers count.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: write a metric
#
# Write the RMSE *of log prices*, given two arrays of prices in dollars. Use the course's log
# price, and NumPy instead of the `rmse` helper.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def log_rmse(prices, predicted_prices):
    return ...


check("07-metric", log_rmse)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## First, a model with no features
#
# A score means nothing alone. The simplest possible model ignores the car and always predicts the
# training mean. Anything worth having must beat it. (`np.full` repeats one value.)

# %% slideshow={"slide_type": "-"}
always_mean = np.full(len(val), y_train.mean())
print(f"validation RMSE: {rmse(y_val, always_mean):.4f}")

# %% [markdown] slideshow={"slide_type": "-"}
# So 1.0801 is the score of knowing nothing.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The baseline
#
# A **baseline** is a first, plain model for later ones to beat. Ours uses five numeric columns,
# with their gaps set to 0.

# %% slideshow={"slide_type": "-"}
base = ["engine_hp", "engine_cylinders", "highway_mpg", "city_mpg", "popularity"]
X_train, X_val = train[base].fillna(0), val[base].fillna(0)
model = normal_equation(X_train, y_train)
y_pred = model.predict(X_val)
print(f"intercept: {model.intercept:.4f}")
print(f"RMSE on training rows:   {rmse(y_train, model.predict(X_train)):.4f}")
print(f"RMSE on validation rows: {rmse(y_val, y_pred):.4f}")

# %% [markdown] slideshow={"slide_type": "-"}
# The intercept is 7.9273, and the RMSE is 0.7554 on training rows and 0.7617 on validation rows.
# That is a clear gain on knowing nothing. The two scores are close, so the model is not
# overfitting. Its trouble is the opposite, **underfitting**: it is too simple to do well even on
# the rows that it learned from.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## R²: the gain as a share
#
# An RMSE has units, so it cannot be compared between cars and houses. **R²**, or **R-squared**,
# puts the comparison with knowing nothing into the score itself. Write $\bar{y}$ for the mean of
# the targets that are being scored. Then
#
# $$
# R^2 = 1 - \frac{\sum_i (y_i - \hat{y}_i)^2}{\sum_i (y_i - \bar{y})^2} .
# $$
#
# The fraction is the model's squared error, over the squared error of always predicting that mean.
# So R² is the share of that error which the model removes.

# %% slideshow={"slide_type": "slide"}
remaining = np.sum((y_val - y_pred) ** 2) / np.sum((y_val - y_val.mean()) ** 2)
print(f"by hand: {1 - remaining:.2f}, helper: {r2(y_val, y_pred):.2f}")
print(f"the same predictions, given to the wrong cars: {r2(y_val, y_pred[::-1]):.2f}")

# %% [markdown] slideshow={"slide_type": "-"}
# The baseline removes half of the squared error, or as people often say, it "explains" half of the
# variation in log price. A perfect model scores 1, and the mean scores 0. Despite its name, R² can
# be negative, as the last line shows: that model is worse than no model.

# %% [markdown] slideshow={"slide_type": "notes"}
# R² also depends on how varied the rows are: the same misses would score far lower among cars of
# similar price. And it does not say whether the misses are small enough to be useful, so report an
# error in real units beside it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Look at the errors
#
# A popular check is to lay the histogram of predictions over that of the targets.

# %% alt="Overlaid histograms. Actual log prices have a main hump and a spike at 7.6. Predictions form a single hump and miss the spike." slideshow={"slide_type": "-"} tags=["hide-input"]
bins = np.linspace(7, 15, 50)
sns.histplot(y_val, bins=bins, label="actual")
sns.histplot(y_pred, bins=bins, element="step", fill=False, color=plots.RED, label="predicted")
plots.show("The predictions miss the spike of cheap cars", "Log price", "Validation cars")

# %% [markdown] slideshow={"slide_type": "notes"}
# The predictions miss the spike on the left, and their peak is too low in price. But this picture
# cannot say *which* cars are wrong. Shuffle the predictions among the cars and it would look
# exactly the same.

# %% [markdown] slideshow={"slide_type": "slide"}
# A **residual plot** keeps each car paired with its own prediction.

# %% alt="Residuals against predicted log price, in two separate bands: most cars slightly above zero, and a second band far below." slideshow={"slide_type": "-"} tags=["hide-input"]
residuals = y_val - y_pred
plots.residuals(
    y_pred, residuals, "The residuals fall into two bands", "Predicted log price", "log price"
)

# %% [markdown] slideshow={"slide_type": "notes"}
# A model that had used all the information would leave a shapeless band around zero. Here most
# cars cost somewhat more than predicted, and a separate group costs far less. The straight lower
# edge is the price floor: with the actual price stuck there, a higher prediction just means a
# lower residual. A pattern in the residuals often points to something that the model has yet to
# learn, so plot them against a column that it has not seen.

# %% alt="Residuals against model year: strongly negative up to 2000 and mostly positive from 2001." slideshow={"slide_type": "slide"} tags=["hide-input"]
title = "Old cars are overpriced by the model, and newer ones underpriced"
plots.residuals(val["year"], residuals, title, "Model year", "log price")

# %% [markdown] slideshow={"slide_type": "-"}
# There is the break from lesson 02. The histograms hid the fact that the model steers between two
# groups and suits neither. The year is the obvious feature to add next.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: read a residual
#
# A car has a residual of −1.5 on the log scale. What does that say?
#
# - **a.** The model's price is about 4.5 times the real one.
# - **b.** The real price is about 4.5 times the model's price.
# - **c.** The model's price is <span>\$</span>1.50 too high.

# %% tags=["exercise"]
answer = ...

check("07-residual", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## In dollars and per cent
#
# Nobody outside this notebook thinks in log prices. Convert back before you report.

# %% slideshow={"slide_type": "-"}
dollars = np.expm1(y_pred)
print(f"MAE:  ${mae(val['msrp'], dollars):,.0f}")
print(f"RMSE: ${rmse(val['msrp'], dollars):,.0f}")
print(f"median miss: {np.median(np.abs(dollars / val['msrp'] - 1)):.0%} of the price")

# %% [markdown] slideshow={"slide_type": "-"}
# The last line is the easiest to explain: half of the predictions are off by more than 33% of the
# price. But why is the RMSE several times the MAE? It is ruled by a few huge misses. You might
# expect those to be the supercars. Look.

# %% slideshow={"slide_type": "slide"}
shown = val[["make", "model", "engine_hp", "msrp"]].assign(predicted=dollars.round(-3))
shown["miss"] = np.abs(shown["msrp"] - shown["predicted"])
shown.nlargest(3, "miss")

# %% [markdown] slideshow={"slide_type": "-"}
# They are muscle cars, with a supercar's power at a fraction of its price. The model is a straight
# line in the *log* price, so in dollars a large overshoot becomes an enormous one.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Was zero a good fill?
#
# Setting a gap to 0 tells the model that the car has no engine power at all. The training mean is
# a more natural guess.

# %% slideshow={"slide_type": "-"}
cars = load_cars()
electric = cars[cars["engine_fuel_type"] == "electric"]
print("electric cars given zero horsepower:", electric["engine_hp"].isna().sum())
print("validation rows with a gap:", val[base].isna().any(axis=1).sum())

means = train[base].mean()
refit = normal_equation(train[base].fillna(means), y_train)
print(f"validation RMSE with the mean: {rmse(y_val, refit.predict(val[base].fillna(means))):.4f}")


# %% [markdown] slideshow={"slide_type": "notes"}
# The zero fill leaves 44 electric cars in the file powerless, and some petrol cars too. The
# *training* mean scores better, by a fair amount for only 23 validation rows with a gap. We keep
# the zeros for the rest of Part I, so that our figures match those of the Zoomcamp chapter that we
# follow; in your own work, prefer the mean or the median.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function should return the validation RMSE of the model with no features. Its score is
# always a little too good. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def no_feature_rmse(y_train, y_val):
    guess = y_val.mean()
    return np.sqrt(np.mean((y_val - guess) ** 2))


check("07-baseline", no_feature_rmse)

# %% [markdown] tags=["lab"]
# ## Lab: a report card for house models
#
# How good is a linear model of the California block groups, and where does it fail? Find out with
# NumPy and pandas alone. The target is `median_house_value`, in dollars. This notebook does not know
# your functions from the last lab, so write what you need afresh.

# %% tags=["lab"]
import numpy as np
import pandas as pd

from helpers import check, load_housing, solved, split
from helpers.workbook import labs, plots

plots.use_style()
blocks_train, blocks_val, _ = split(labs.working_rows(load_housing()), seed=1)


# %% [markdown] tags=["lab"]
# ### Exercise: write the report card
#
# Given arrays of true values and of predictions, return a dictionary with four entries: `"rmse"`,
# `"mae"`, `"r2"` and `"median_miss"`. For the last, divide the size of each miss by its true
# value, and take `np.median` of those. Leave it as a share, such as 0.25.


# %% tags=["lab", "exercise"]
def report_card(y, y_pred):
    return ...


check("07-lab-card", report_card)


# %% [markdown] tags=["lab"]
# ### Exercise: fit and predict
#
# Fit least squares, with an intercept, to predict `median_house_value` from the listed `columns`
# of `train`. Return its predictions for `rows`, as an array. Fill the gaps in both tables with the
# training medians.


# %% tags=["lab", "exercise"]
def linear_predictions(train, rows, columns):
    return ...


check("07-lab-predict", linear_predictions)


# %% [markdown] tags=["lab"]
# ### Exercise: rank the candidates
#
# `candidates` is a dictionary from a model's name to its list of columns. Fit each model on
# `train`, and make its report card on `val`. Return a DataFrame with a row for each model,
# labelled by its name, and the card's four entries as columns. Put the lowest RMSE first.
#
# Given a dictionary of dictionaries, `pd.DataFrame` makes each inner one a column, and `.T` then
# swaps the rows with the columns.


# %% tags=["lab", "exercise"]
def league_table(train, val, candidates):
    return ...


check("07-lab-league", league_table)


# %% [markdown] tags=["lab"]
# ### Exercise: find where it fails
#
# `y_pred` is an array of predictions for `rows`. Return a DataFrame with a row for each level of
# `column`, labelled by the level and in the sorted order that `groupby` gives. It has two columns:
# `mean`, that level's mean residual, and `rmse`, its RMSE. As in the lab of lesson 03, one Series
# can be grouped by another: `values.groupby(levels)`.


# %% tags=["lab", "exercise"]
def residuals_by(rows, y_pred, column):
    return ...


check("07-lab-where", residuals_by)

# %% [markdown] tags=["lab"]
# Each part of this cell runs once its exercises are solved.

# %% alt="Bars of the mean residual for each level of ocean proximity. It is negative inland, and positive for most levels on the coast." tags=["lab"]
if solved("07-lab-league"):
    numeric = list(blocks_train.columns.drop(["median_house_value", "ocean_proximity"]))
    entrants = {"age": ["housing_median_age"], "income": ["median_income"], "all": numeric}
    print(league_table(blocks_train, blocks_val, entrants).astype(float).round(2))
if solved("07-lab-predict") and solved("07-lab-where"):
    guesses = np.array(linear_predictions(blocks_train, blocks_val, ["median_income"]))
    lean = residuals_by(blocks_val, guesses, "ocean_proximity")["mean"]
    plots.bars(lean, "Income alone overvalues inland homes", "Mean residual ($)", "{:,.0f}")

# %% [markdown] tags=["lab"]
# Age alone explains almost nothing, and income a good deal. The bars point to the next feature:
# the model needs to know about the ocean. That column is text, and the next lesson turns text into
# numbers.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - RMSE stresses large misses, and MAE counts all misses in proportion.
# - R² is the share of the mean's squared error that a model removes.
# - Compare every score with a simpler model's. Our baseline's validation RMSE is 0.7617.
# - A pattern in the residuals points to the next feature.
#
# Next: [08 · Which features help?](08_features.ipynb)
