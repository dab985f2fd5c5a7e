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
# # 15 · How is this done in scikit-learn?
#
# You built everything by hand in order to understand it. At work you will mostly use
# **scikit-learn**, Python's standard library for this kind of modelling. In this lesson we rebuild
# Part I with it and get the same numbers, so that each of its names stands for something that you
# have already written.
#
# - **You will learn** the library's few conventions, how to chain steps in a pipeline, how to tune
#   one without leaking, and how to save it.
# - **You need** the model of [lesson 10](10_using_the_model.ipynb), and cross-validation from
#   [lesson 12](12_honest_scores.ipynb).
# - **Time:** about 45 minutes, and 35 more for the lab.

# %%
from functools import partial
from pathlib import Path

import joblib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from helpers import (
    car_features,
    car_levels,
    check,
    cv_ridge,
    fit_linear,
    load_cars,
    normalise,
    split,
)
from helpers.workbook import plots

plots.use_style()
train, val, test = split(load_cars(), seed=2)
y_train, y_val = np.log1p(train["msrp"]), np.log1p(val["msrp"])

# %% [markdown]
# ### Exercise: recall
#
# From lesson 09. A ridge model uses a flat's height above the street, and its columns are *not*
# standardised. You change that column from metres to millimetres, and refit with the same penalty.
# What happens?
#
# - **a.** Nothing, because the weight shrinks by exactly the same factor
# - **b.** The penalty holds that column back far more than it did
# - **c.** The intercept is now penalised along with the weights
# - **d.** The penalty hardly holds that column back at all

# %% tags=["exercise"]
answer = ...

check("15-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Estimators: fit, then predict
#
# In scikit-learn, anything that learns from data is an **estimator**. You create it with its
# hyperparameters, call `fit` to make it learn, and call `predict` to use it. What it has learned
# is stored in attributes whose names end with an underscore. Here are lesson 09's three points.

# %% slideshow={"slide_type": "fragment"}
X, y = [[1], [2], [3]], [101, 102, 103]
theirs, ours = Ridge(alpha=1).fit(X, y), fit_linear(X, y, alpha=1)
print(f"scikit-learn: {theirs.intercept_:.3f}", theirs.coef_.round(3))
print(f"ours:         {ours.intercept:.3f}", ours.weights.round(3))

# %% [markdown] slideshow={"slide_type": "fragment"}
# They agree. The library calls weights **coefficients**, adds the intercept for you, and does not
# penalise it. It insists that `X` has two dimensions, even for one feature, which is why each
# value has its own brackets.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Transformers: fit, then transform
#
# An estimator that changes the data instead of predicting is a **transformer**. It has the two
# stages that we kept apart in lesson 08: `fit` learns from training rows, and `transform` applies
# what was learned to any rows. Filling gaps is called **imputing**.

# %% slideshow={"slide_type": "fragment"}
imputer = SimpleImputer(strategy="mean").fit([[1], [3], [np.nan]])
imputer.transform([[100], [np.nan]])

# %% [markdown] slideshow={"slide_type": "fragment"}
# The new gap is filled with 2, the training mean, and the 100 beside it has no say. The shorthand
# `fit_transform` does both stages at once, and so belongs to training rows only.

# %% [markdown]
# ### Exercise: find the bug
#
# This function should return the validation rows, standardised for a model that was trained on
# standardised training rows. Fix it.


# %% tags=["exercise"]
def scale_validation(X_train, X_val):
    scaler = StandardScaler().fit(X_train)
    return scaler.fit_transform(X_val)


check("15-transform", scale_validation)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Part I as a pipeline
#
# Different columns need different treatment. A `ColumnTransformer` takes a list of (name,
# transformer, columns), and lays the results side by side. Columns that are not listed are
# dropped, which keeps the price out. This is our `car_features`.

# %% slideshow={"slide_type": "fragment"}
base = ["engine_hp", "engine_cylinders", "highway_mpg", "city_mpg", "popularity"]
levels = car_levels(train)
dummies = OneHotEncoder(
    categories=list(levels.values()), handle_unknown="ignore", sparse_output=False
)
zeros = SimpleImputer(strategy="constant", fill_value=0)
age = FunctionTransformer(partial(np.subtract, 2017), feature_names_out="one-to-one")
features = ColumnTransformer(
    [("numbers", zeros, base), ("age", age, ["year"]), ("categories", dummies, list(levels))]
)

# %% [markdown] slideshow={"slide_type": "notes"}
# `FunctionTransformer` wraps a function that has nothing to learn. `partial` fixes a function's
# first argument, so `partial(np.subtract, 2017)` turns a year into 2017 minus that year.
# `"one-to-one"` says that each column comes out under the name with which it went in.
#
# `handle_unknown="ignore"` gives any other level a row of zeros, as ours did; without it, a new
# make is an error. We pass in our own levels in order to match Part I exactly. Left alone, the
# encoder would learn every level in the training rows.

# %% [markdown] slideshow={"slide_type": "slide"}
# A `Pipeline` chains transformers and a final estimator into one object. Fitting it fits each step
# in turn, and predicting sends new rows through the same steps.

# %% slideshow={"slide_type": "fragment"}
pipeline = Pipeline([("features", features), ("ridge", Ridge(alpha=0.001))])
pipeline.fit(train, y_train)
print(
    "same matrix as ours:",
    np.allclose(pipeline["features"].transform(val), car_features(val, levels)),
)
print(f"validation RMSE: {root_mean_squared_error(y_val, pipeline.predict(val)):.4f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# There is lesson 09's 0.4608. `Ridge` leaves the intercept alone, unlike the textbook form, but at
# so small a penalty the difference does not show.

# %% [markdown] slideshow={"slide_type": "slide"}
# Each step can be reached by its name, and the transformer knows what to call its columns.

# %% slideshow={"slide_type": "fragment"}
names = pipeline["features"].get_feature_names_out()
pd.Series(pipeline["ridge"].coef_, index=names).head(6).round(4)

# %% [markdown] slideshow={"slide_type": "slide"}
# Now for lesson 10: refit on training and validation rows together, then score the test set and
# price the Sienna, which is test row 20. We are only repeating an old result here, and choosing
# nothing. `clone` makes an unfitted copy.

# %% slideshow={"slide_type": "fragment"}
full = pd.concat([train, val])
final = clone(pipeline).fit(full, np.log1p(full["msrp"]))
print(f"test RMSE: {root_mean_squared_error(np.log1p(test['msrp']), final.predict(test)):.4f}")
print(f"test row 20: ${round(np.expm1(final.predict(test.iloc[[20]]))[0], -1):,.0f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Again we get 0.4601 and <span>\$</span>41,460.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Is it the whole model?
#
# A colleague asks about the same Sienna, and types its fuel as a person would.

# %% slideshow={"slide_type": "fragment"}
typed = test.iloc[[20]].assign(engine_fuel_type="Regular Unleaded")
print(f"${round(np.expm1(final.predict(typed))[0], -2):,.0f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The price has nearly doubled, with no warning. `load_cars` tidied the text before the pipeline saw
# it, so the encoder knows only `regular_unleaded`. This spelling got a zero in every fuel column,
# and so was priced like the rare fuels that have no column, such as electricity.

# %% [markdown] slideshow={"slide_type": "slide"}
# Whatever was done to the training rows belongs in the pipeline. We put lesson 01's `normalise` in
# front. `TransformedTargetRegressor` takes the log of the target before fitting, and undoes it
# after predicting.

# %% slideshow={"slide_type": "fragment"}
tidy_first = make_pipeline(FunctionTransformer(normalise), clone(pipeline))
whole = TransformedTargetRegressor(tidy_first, func=np.log1p, inverse_func=np.expm1)
whole.fit(full.drop(columns="msrp"), full["msrp"])
print(f"${round(whole.predict(typed.drop(columns='msrp'))[0], -1):,.0f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Now it goes from a row as typed to a price in dollars. A true misspelling would still pass in silence.

# %% [markdown]
# ### Exercise: build a pipeline
#
# Use `make_pipeline`, which takes the steps in order and names them for you, as in
# `make_pipeline(SimpleImputer(), Ridge())`. Standardise the columns, fit `Ridge` with the given
# `alpha` to the training rows, and return the predictions for `X_new`.


# %% tags=["exercise"]
def scaled_ridge(X_train, y_train, X_new, alpha):
    return ...


check("15-pipeline", scaled_ridge)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Tuning
#
# `GridSearchCV` cross-validates every setting in a grid. It refits the *whole* pipeline in each
# fold, so each step learns only from that turn's training rows. (It cannot save you from a column
# that already gives the answer away.) A setting is addressed as the step's name, two underscores,
# and the hyperparameter.

# %% slideshow={"slide_type": "fragment"}
alphas = np.logspace(-3, 4, 8)
search = GridSearchCV(
    pipeline, {"ridge__alpha": alphas}, cv=KFold(5), scoring="neg_root_mean_squared_error"
)
search.fit(train, y_train)
their_scores = -search.cv_results_["mean_test_score"]
our_scores = cv_ridge(car_features(train, levels), y_train, alphas, folds=5)
print("best:", search.best_params_["ridge__alpha"])
print("same scores as cv_ridge:", np.allclose(their_scores, our_scores))

# %% [markdown] slideshow={"slide_type": "notes"}
# `best_params_` holds the winner, and `search.predict` uses it, refitted on all the rows that the
# search was given. The library always treats a higher score as better, so it reports the RMSE with
# a minus sign. What it calls a "test score" here is the score of a validation fold.

# %% alt="Cross-validated RMSE against the penalty. Circles from GridSearchCV lie exactly on the line from cv_ridge, dipping slightly near 10 and rising at large ones." slideshow={"slide_type": "slide"} tags=["hide-input"]
plt.semilogx(alphas, our_scores, label="cv_ridge")
plt.semilogx(alphas, their_scores, "o", label="GridSearchCV")
plots.show(
    "The library and our code agree at every penalty",
    "Penalty α (log scale)",
    "Cross-validated RMSE (log price)",
)

# %% [markdown] slideshow={"slide_type": "fragment"}
# The circles sit on the line. There is a shallow dip near 10, too small to matter in practice, and
# then large penalties underfit. Note that `KFold` cuts the rows in order unless you pass
# `shuffle=True`. That is safe here only because `split` has already shuffled them.

# %% [markdown]
# ### Exercise: read a search
#
# A search with this scoring reports mean scores of −0.52 for `alpha=100`, −0.47 for `alpha=1` and
# −0.49 for `alpha=0.01`. Which `alpha` does it choose? Answer with the number.

# %% tags=["exercise"]
answer = ...

check("15-search", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Keep it for tomorrow
#
# A fitted pipeline lives in the kernel's memory, and is gone when the kernel stops. **joblib**
# writes it to a file, with everything that it has learned, and reads it back.

# %% slideshow={"slide_type": "fragment"}
Path("results").mkdir(exist_ok=True)
joblib.dump(whole, "results/car_pipeline.joblib")
reloaded = joblib.load("results/car_pipeline.joblib")
asked = test.drop(columns="msrp")
print("same predictions:", np.array_equal(reloaded.predict(asked), whole.predict(asked)))

# %% [markdown]
# The `results` folder is beside this notebook, and the line with `joblib.load` works in any other
# notebook there.

# %% [markdown] slideshow={"slide_type": "slide"}
# Such a file is a **pickle**: a list of instructions for rebuilding the objects, in which each class
# and function appears only by name. Three things follow.
#
# - **Every function needs a name that can be imported.** A `lambda` has none, so a pipeline that
#   holds one cannot be saved. One that you `def` in a notebook is saved as a bare name, which the
#   next kernel does not know. Put your functions in a `.py` file, and send it with the model. Ours
#   needs `normalise`, so it loads only where this course is installed.
# - **The file belongs to one release** of scikit-learn, and of any other code that it names, this
#   course's too. Note the versions, and refit after an upgrade.
# - **Loading obeys the instructions,** whatever they are. Load a pickle only from someone whose
#   programs you would run.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Which name is which
#
# | In this course | In scikit-learn |
# |---|---|
# | `split` | `train_test_split`, called twice; `GroupShuffleSplit` for groups |
# | `make_folds` | `KFold`, `GroupKFold`; `TimeSeriesSplit` for time |
# | `rmse`, `mae`, `r2` | `root_mean_squared_error`, `mean_absolute_error`, `r2_score` |
# | `fit_linear` | `LinearRegression`, `Ridge` |
# | `cv_ridge`, `cross_predict` | `RidgeCV` or `GridSearchCV`, `cross_val_predict` |
# | `top_levels` and `one_hot` | `OneHotEncoder` |
# | `Number` | `SimpleImputer`, `StandardScaler`, `SplineTransformer` |
# | Interactions, bumps | `PolynomialFeatures`, `Nystroem` |
# | `Encoder`, `fit_model` | `ColumnTransformer`, `Pipeline` |

# %% [markdown] slideshow={"slide_type": "slide"}
# Two habits will save you trouble. Put a `StandardScaler` before a linear model, because `Ridge`
# does not standardise for you, and `LinearRegression` can lose columns whose scale is tiny beside
# the others. And name the metric that you want. A regressor's own `.score` method gives lesson
# 07's $R^2$, and so does a search with no `scoring`.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What else fits in the last slot
#
# Every regressor in the library has the same `fit` and `predict`, so any of them can take the
# place of `Ridge` in a pipeline. Part III opens up the main ones.
#
# | In scikit-learn | What changes | Lesson |
# |---|---|---|
# | `SGDRegressor` | The weights are found by many small steps | [17](17_gradient_descent.ipynb) |
# | `Lasso` | The penalty sets some weights exactly to zero | [19](19_lasso.ipynb) |
# | `HuberRegressor`, `QuantileRegressor` | The loss resists outliers | [21](21_outliers.ipynb) |
# | `HistGradientBoostingRegressor` | Trees find steps and interactions by themselves | [22](22_trees.ipynb) |
#
# For the uncertainty of a weight, the usual library is statsmodels, which you will meet in
# [lesson 20](20_uncertainty.ipynb). Whichever you choose, the split, the baseline and the look at
# the residuals stay the same.

# %% [markdown] tags=["lab"]
# ## Lab: a pipeline for house values
#
# Build a model of the housing table from the library's parts alone: assemble it, tune it, and then
# improve it. The next cell imports every part that you need. To keep the checks quick, we learn
# from 3,000 block groups.

# %% tags=["lab"]
import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    PolynomialFeatures,
    SplineTransformer,
    StandardScaler,
)

from helpers import check, load_housing, rmse, solved, split
from helpers.workbook import plots

plots.use_style()
blocks, blocks_val, _ = split(load_housing(), seed=2)
blocks = blocks.head(3000)
NUMBERS = list(blocks.columns.drop(["median_house_value", "ocean_proximity"]))
NUMBERS

# %% [markdown] tags=["lab"]
# ### Exercise: assemble it
#
# Write `build`, which returns a pipeline that has not been fitted. `numbers` and `labels` are
# lists of column names. The pipeline should:
#
# 1. fill gaps in the `numbers` with the training median, and then standardise them;
# 2. one-hot encode the `labels`, giving zeros to a level that it has never seen;
# 3. ignore every other column;
# 4. end in a step named `"ridge"`, which is `Ridge` with the given `alpha`.
#
# A pipeline is itself a transformer if all its steps are, so one can go inside a
# `ColumnTransformer`.


# %% tags=["lab", "exercise"]
def build(numbers, labels, alpha):
    return ...


check("15-lab-build", build)

# %% [markdown] tags=["lab"]
# ### Exercise: tune it
#
# Write `tune`. It should cross-validate your pipeline on `rows` and the targets `y`, once for each
# of the `alphas`, using `KFold(3)`. Return two things: the best penalty, and its mean RMSE over the
# folds as a positive number. After fitting, a search keeps the winner's score in `best_score_`.


# %% tags=["lab", "exercise"]
def tune(rows, y, numbers, labels, alphas):
    return ...


check("15-lab-tune", tune)

# %% [markdown] tags=["lab"]
# ### Exercise: beat it
#
# Tuning gains little here, because the model is too stiff and not too free. It needs better
# columns. Write `predict_values`, which learns from `train` and returns a value in dollars for each
# row of `new`. Only `train` has the column `median_house_value`. To pass, your RMSE on the
# validation rows must be **at least 8% below** that of the first step's pipeline.
#
# Any honest means will do. These parts can all go in a pipeline:
#
# - `FunctionTransformer(np.log1p)` tames long tails. It also lets a linear model form lesson 11's
#   ratios, since the log of a ratio is a difference of logs. Keep it from `longitude`, which is
#   negative.
# - `SplineTransformer(n_knots=20)` lets each column's line bend, as lesson 13's hinges did. Put
#   no scaler after it, or the penalty will lose its hold on the bends that few rows reach.
# - `PolynomialFeatures(2)` adds the product of every pair of columns.


# %% tags=["lab", "exercise"]
def predict_values(train, new):
    return ...


check("15-lab-beat", predict_values)

# %% [markdown] tags=["lab"]
# Once that passes, this cell draws your model's predictions. Look for the cap on values that
# lesson 11 found: does your model know about it?

# %% tags=["lab"]
if solved("15-lab-beat"):
    actual = blocks_val["median_house_value"]
    yours = predict_values(blocks, blocks_val.drop(columns="median_house_value"))
    title = f"Your pipeline's validation RMSE is ${rmse(actual, yours):,.0f}"
    plots.against_truth(actual, yours, title, "value ($)")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Estimators `fit` and `predict`. Transformers `fit` and `transform`.
# - A pipeline keeps every learned step together, so that cross-validation refits them all. Put the
#   tidying in it too.
# - joblib saves a fitted pipeline, if every function in it can be imported by name.
# - The library gives the same numbers as the code that you wrote.

# %% [markdown]
# One lesson of Part II remains, in which you do the whole job on a table of your own. After it,
# [lesson 23](23_on_your_own.ipynb) does that job with pandas and this library alone, and Part III
# looks inside the methods that this lesson only named.
#
# Next: [16 · Will it work on your own data?](16_your_own_data.ipynb)
