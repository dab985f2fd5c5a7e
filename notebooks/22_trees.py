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

# %% [markdown] given="70,000" slideshow={"slide_type": "slide"}
# # 22 · When is a linear model not enough?
#
# Lesson 11's linear model missed house values by nearly <span>\$</span>70,000. It could not know
# that a place is dear only when its latitude *and* its longitude are right, unless we built a
# column to say so. Building such columns is skilled work. This lesson meets a family of models that
# find bends and combinations for themselves, and asks what they give up in return.
#
# - **You will learn** how a decision tree is grown, how forests and boosting combine many trees,
#   where trees fail, and what a blend adds.
# - **You need** the housing data ([lesson 11](11_housing.ipynb)), and bias and variance
#   ([lesson 18](18_complexity.ipynb)).
# - **Time:** about 45 minutes, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.tree import DecisionTreeRegressor, plot_tree
from threadpoolctl import threadpool_limits

from helpers import check, cut_losses, fit_linear, load_housing, one_hot, rmse, split, top_levels
from helpers.workbook import plots, sliders

threadpool_limits(1)  # Boosting's threads would wait for each other on a busy computer.
plots.use_style()
housing = load_housing()
band = pd.cut(housing["median_income"], [0, 1.5, 3, 4.5, 6, np.inf], labels=False)
full, _, _ = split(housing, seed=42, val=0, stratify=band)  # Lesson 11's split.
train, val, _ = split(full, seed=42, test=0)
y_train, y_val = train["median_house_value"], val["median_house_value"]

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall variance
#
# From lesson 18, without looking back: what does it mean to say that a model has high variance?
#
# - **a.** Other training rows would give a very different fit.
# - **b.** Its predictions are too high or too low on average, whatever the sample.
# - **c.** The targets are widely spread around their mean.
# - **d.** The targets hold a lot of noise that no feature explains.

# %% tags=["exercise"]
answer = ...

check("22-recall", answer)

# %% [markdown] given="2.5" slideshow={"slide_type": "slide"}
# ## One split by hand
#
# We will call the block groups districts, for short. Here are six invented ones, with income in
# tens of thousands of dollars and house value in hundreds of thousands. Instead of a line, we ask
# one question: is the income at most some **threshold**? That **splits** the rows in two, and each
# side predicts its own mean. (This has nothing to do with splitting off a test set.) Let us try a
# threshold of 2.5.

# %% slideshow={"slide_type": "-"}
x = np.array([1.0, 2, 3, 4, 5, 6])
y = np.array([1.0, 1.2, 1.4, 1.6, 3.8, 4.2])
print(f"no split: mean {y.mean():.1f}, loss {np.sum((y - 2.2) ** 2):.2f}")
print(f"left:     mean {y[:2].mean():.2f}, loss {np.sum((y[:2] - 1.1) ** 2):.2f}")
print(f"right:    mean {y[2:].mean():.2f}, loss {np.sum((y[2:] - 2.75) ** 2):.2f}")

# %% [markdown] slideshow={"slide_type": "-"}
# The loss is the usual sum of squared residuals. This split lowers it from 10.00 to the two sides'
# total, 0.02 plus 6.35.

# %% [markdown] slideshow={"slide_type": "slide"}
# Could another do better? All thresholds between the same two neighbours split the rows alike, so
# there are only five to try, and by custom we take the midpoints. `cut_losses` tries them all, and
# you will write that search in the lab.

# %% slideshow={"slide_type": "-"}
losses = cut_losses(x, y)
print(losses.round(2).to_dict())
stump = DecisionTreeRegressor(max_depth=1).fit(x.reshape(-1, 1), y)  # It wants a table.
print(f"ours: threshold {losses.idxmin()}, scikit-learn's: {stump.tree_.threshold[0]}")

# %% [markdown] slideshow={"slide_type": "-"}
# The best threshold is 4.5, and a tree from the scikit-learn library finds the same. A model with
# one split is called a **stump**. Notice that only the *order* of the incomes mattered.
# Standardising them or taking their logs would split the rows in the same way, and a wildly large
# income would be just the last in line.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Grow a tree
#
# With several columns, try every threshold of every column, and keep the best. Then treat each side
# as a new table, and split it again. The result is a **decision tree**. Its final groups are its
# **leaves**, and its **depth** is the most questions that any row is asked. The search is
# **greedy**: it takes the best split now, without looking ahead.
#
# We give it lesson 11's columns, with the gaps filled and the ocean's levels as zeros and ones.

# %% alt="A tree of depth two. It first splits on median income, then on being inland for the poorer districts and on income again for the richer ones." slideshow={"slide_type": "slide"} tags=["hide-input"]
numeric = housing.columns.drop(["median_house_value", "ocean_proximity"])
levels = top_levels(train, ["ocean_proximity"])


def features(rows):
    return rows[numeric].fillna(train[numeric].median()).join(one_hot(rows, levels))


X_train, X_val = features(train), features(val)
small = DecisionTreeRegressor(max_depth=2, random_state=0).fit(X_train, y_train / 1000)
plot_tree(small, feature_names=X_train.columns, impurity=False, precision=1, fontsize=9)
plots.show("Two questions each lead to one of four values (thousands of $)", "", "")

# %% [markdown] slideshow={"slide_type": "notes"}
# Start at the top, and go left when the answer is true. (For a column of zeros and ones, "at most
# 0.5" means "no".) `samples` counts the training rows in a box, and `value` is their mean. This
# tree asks about being inland only for the poorer districts. A linear model would need to be given
# that combination as a column, and the tree found it alone.

# %% [markdown] slideshow={"slide_type": "slide"}
# How deep should a tree go? Here is a tree on income alone, fitted to 300 districts so that we can
# see them.

# %% alt="House value against income for 300 districts, with a tree's prediction as a staircase of four steps. A slider sets the depth." slideshow={"slide_type": "-"} tags=["hide-input"]
sliders.tree_depth(
    train["median_income"].iloc[:300], y_train.iloc[:300], val["median_income"], y_val
)


# %% [markdown] slideshow={"slide_type": "notes"}
# A tree's prediction is a staircase, and each extra level can double the steps. Depth is its dial
# for complexity, as degree was in lesson 18. Slide to the right, and the stairs chase single
# districts.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now try three depths, with all the rows and columns.


# %% slideshow={"slide_type": "-"}
def dollars(y, y_pred):
    return f"${round(rmse(y, y_pred), -3):,.0f}"  # The RMSE, to the nearest thousand.


guesses = {"linear": fit_linear(X_train, y_train).predict(X_val)}
print(f"linear model: validation {dollars(y_val, guesses['linear'])}")
for depth in [2, 9, None]:
    tree = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(X_train, y_train)
    own, new = dollars(y_train, tree.predict(X_train)), dollars(y_val, tree.predict(X_val))
    print(f"depth {depth}: {tree.get_n_leaves():,} leaves, training {own}, validation {new}")

# %% [markdown] slideshow={"slide_type": "notes"}
# At depth 2 the tree underfits. At depth 9 it beats the linear model. With no limit it has a leaf
# for nearly every district, a training error of zero, and a worse validation error: little bias,
# and a great deal of variance.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: be the tree
#
# A stump was fitted to incomes of 1, 2, 3, 7 and 8, with values of 10, 20, 60, 200 and 240. Its
# threshold is 5. What does it predict for an income of 4? Answer with the number.

# %% tags=["exercise"]
answer = ...

check("22-leaf", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Average many trees
#
# Lesson 18's supple curves were each wrong, but right on average. If we had many training sets, we
# could grow a deep tree on each and average the variance away. We have one, but we can imitate
# more by drawing its rows with replacement, as lesson 12's bootstrap does. Averaging models fitted
# to such samples is called **bagging**.
#
# A **random forest** also lets each split choose from only a random share of the columns, here a
# half. Each tree is then quicker to grow, and the trees make more varied mistakes, which sometimes
# helps the average.

# %% alt="Validation RMSE against the number of trees averaged. Single trees all score poorly. Their running average improves quickly and then levels off, well below the linear model." slideshow={"slide_type": "slide"} tags=["hide-input"]
forest = RandomForestRegressor(30, max_features=0.5, random_state=0).fit(X_train, y_train)
each = np.array([tree.predict(X_val.to_numpy()) for tree in forest.estimators_])
guesses["forest"] = forest.predict(X_val)
print("validation RMSE:", dollars(y_val, guesses["forest"]))
counts = np.arange(1, 31)
plt.plot(counts, [rmse(y_val, guess) for guess in each], "o", label="each tree alone")
plt.plot(counts, [rmse(y_val, each[:k].mean(axis=0)) for k in counts], label="the average so far")
plt.axhline(rmse(y_val, guesses["linear"]), color="black", linestyle="--", label="linear model")
plots.plain_ticks(plt.gca().yaxis)
plots.show("Thirty poor trees make one good forest", "Trees", "Validation RMSE ($)")

# %% [markdown] slideshow={"slide_type": "-"}
# Every tree alone is worse than the linear model, and their average is far better. The curve levels
# off, and does not turn up again: more trees cost time, but do not make a forest overfit.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Correct one tree with the next
#
# **Boosting** attacks bias instead. Start by predicting the mean. Fit a *small* tree to the
# residuals, add a fraction of its predictions to the model, and repeat with the new residuals. Here
# it is on the six districts, with stumps and a fraction of a half.

# %% alt="The six points, with the boosted prediction after one, three and twenty stumps. It starts as one low step and becomes a staircase through every point." slideshow={"slide_type": "-"} tags=["hide-input"]
grid = np.linspace(0, 9, 451).reshape(-1, 1)
at_points, on_grid = np.full(6, y.mean()), np.full(len(grid), y.mean())
for count in range(1, 21):
    stump = DecisionTreeRegressor(max_depth=1).fit(x.reshape(-1, 1), y - at_points)
    at_points = at_points + 0.5 * stump.predict(x.reshape(-1, 1))
    on_grid = on_grid + 0.5 * stump.predict(grid)
    if count in (1, 3, 20):
        print(f"after {count:2}: loss {np.sum((y - at_points) ** 2):.2f}")
        plt.plot(grid, on_grid, {1: ":", 3: "--", 20: "-"}[count], label=f"after {count}")
plt.plot(x, y, "ko")
plots.show("Each stump repairs part of what the others left", "Income", "Value")

# %% [markdown] slideshow={"slide_type": "slide"}
# The loss falls with every stump. If you have read lesson 17, you have seen this before. The
# residuals point downhill on the squared loss, so each tree is a step of gradient descent, and the
# fraction is its learning rate. Hence the full name, **gradient boosting**. Unlike a forest, it
# goes on to fit the noise if it is left to run, so the number of trees must be chosen on validation
# rows.

# %% [markdown] slideshow={"slide_type": "slide"}
# scikit-learn's fast version first sorts each column into a few hundred bins, so that there are
# fewer thresholds to try. `max_iter` is its number of trees, each of a few dozen leaves. To save
# time we fix it at 150, without a search. To see where its gain comes from, we also fit it without
# longitude and latitude.

# %% slideshow={"slide_type": "-"}
boosted = HistGradientBoostingRegressor(max_iter=150, learning_rate=0.2, early_stopping=False)
guesses["boosting"] = boosted.fit(X_train, y_train).predict(X_val)
print("validation RMSE:", dollars(y_val, guesses["boosting"]))

place = ["longitude", "latitude"]
blind = boosted.fit(X_train.drop(columns=place), y_train).predict(X_val.drop(columns=place))
print("without the map:", dollars(y_val, blind))


# %% [markdown] slideshow={"slide_type": "-"}
# Boosting removes a third of the linear model's error, from the same columns. Take away the map,
# and more than half of that gain is lost. By splitting on latitude and longitude in turn, the trees
# draw boxes around dear and cheap regions, which one weight for each cannot do.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function should boost stumps on a matrix `X`, and return the final predictions for its rows.
# With many rounds they grow without limit. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def boost(X, y, rate, rounds):
    predictions = np.full(len(y), y.mean())
    for _ in range(rounds):
        stump = DecisionTreeRegressor(max_depth=1).fit(X, y)
        predictions = predictions + rate * stump.predict(X)
    return predictions


check("22-boost", boost)

# %% [markdown] given="40,000" slideshow={"slide_type": "slide"}
# ## Where trees fail
#
# Beyond the last district, every staircase is flat. A tree has no slope to carry on with. To see
# what that costs, we train only on districts with incomes below <span>\$</span>40,000, and ask
# about richer ones.

# %% alt="House value against income. Both models follow the data up to the edge of their training range. Beyond it, the line keeps rising with the data while boosting stays flat." slideshow={"slide_type": "-"} tags=["hide-input"]
poorer, richer = train[train["median_income"] < 4], val[val["median_income"].between(4, 9)]
incomes = pd.DataFrame({"median_income": np.linspace(0.5, 9, 171)})
line = fit_linear(poorer[incomes.columns], poorer["median_house_value"])
trees = HistGradientBoostingRegressor(max_iter=50, max_depth=2, early_stopping=False)
trees.fit(poorer[incomes.columns], poorer["median_house_value"])
plt.plot(val["median_income"], y_val, ".", color="lightgrey", markersize=3)
for name, model, style in [("line", line, "--"), ("boosting", trees, "-")]:
    guess = model.predict(richer[incomes.columns])
    print(f"{name}, on the richer districts: RMSE {dollars(richer['median_house_value'], guess)}")
    plt.plot(incomes, model.predict(incomes), style, linewidth=2, label=name)
plt.axvline(4, color="black", linewidth=1, label="edge of the training rows")
plt.xlim(0, 9)
plots.plain_ticks(plt.gca().yaxis)
plots.show("Trees do not extrapolate", "Median income (tens of thousands of $)", "Value ($)")

# %% [markdown] slideshow={"slide_type": "notes"}
# On the richer districts the line is far better. The trees treat them all like the richest that
# they have seen. The same happens with time: to a tree, next year is just this year again. A line's
# extrapolation can be badly wrong too, as lesson 12's mistyped car showed, but where a trend does
# continue, only the line follows it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: next year's sales
#
# A shop's yearly sales rose steadily from 100 to 200 over ten years. A random forest is fitted with
# the year as its only feature. What does it predict for five years later?
#
# - **a.** About 150, the mean of all ten years
# - **b.** About 250, carrying on the trend
# - **c.** Nothing, because it raises an error for an unseen year
# - **d.** A little under 200

# %% tags=["exercise"]
answer = ...

check("22-future", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Give the line its due, and blend
#
# So far the contest has been unfair, since we gave the linear model raw columns. Let us spend a few
# lines on it. We take logs of income and of the four counts. And we add 300 **bumps**: each is a
# column that is 1 at one training district, and fades with the distance from it, at a speed set by
# `gamma`.

# %% slideshow={"slide_type": "-"}
from sklearn.metrics.pairwise import rbf_kernel


def crafted(X):
    counts = ["total_rooms", "total_bedrooms", "population", "households"]
    logs = np.log(X[[*counts, "median_income"]])
    bumps = rbf_kernel(X[place], X_train[place].iloc[:300], gamma=30)
    return np.column_stack([X.drop(columns=counts), logs, bumps])


ridge = fit_linear(crafted(X_train), y_train, alpha=0.01)
guesses["crafted linear"] = ridge.predict(crafted(X_val))

# %% [markdown] slideshow={"slide_type": "slide"}
# We also need not choose. A **blend** is an average of different models' predictions, and works for
# the same reason as a forest: mistakes that differ partly cancel. We blend the crafted linear model
# with the forest, and compare all five.

# %% alt="Bars of validation RMSE. The raw linear model is worst by far. Then come the crafted linear model, the forest, the average of those two, and boosting." slideshow={"slide_type": "-"} tags=["hide-input"]
guesses["crafted linear and forest"] = (guesses["crafted linear"] + guesses["forest"]) / 2
scores = pd.Series({name: rmse(y_val, guess) / 1000 for name, guess in guesses.items()})
title = "Better columns close most of the gap"
plots.bars(scores.sort_values(ascending=False), title, "Validation RMSE (thousands of $)", "{:.1f}")

# %% [markdown] slideshow={"slide_type": "notes"}
# "Linear" was never the main limit. The columns were, and [lesson 14](14_location.ipynb) takes them
# further still. The blend beats both of its parts, though not boosting.

# %% [markdown] slideshow={"slide_type": "slide"}
# As a guide:
#
# | Prefer a linear model when | Prefer trees when |
# |---|---|
# | There are few rows | There are thousands of rows |
# | You must predict beyond the training range | New rows resemble the old ones |
# | You need weights, with intervals | You need only predictions |
# | You know the shape of the relation | There are steps and combinations that you cannot name |
#
# When in doubt, fit both, on the same split. If boosting wins by far, your linear model is probably
# missing a column.

# %% [markdown] tags=["lab"]
# ## Lab: write the best split
#
# Write the search at the heart of every tree, forest and booster, and then grow a tree of your own.
# The next cell takes 500 districts to train on, as NumPy arrays.

# %% tags=["lab"]
import numpy as np
from sklearn.tree import DecisionTreeRegressor

from helpers import check, load_housing, solved, split
from helpers.workbook import labs

known, held_out, _ = split(labs.working_rows(load_housing()), seed=1)
columns = ["median_income", "housing_median_age", "longitude", "latitude"]
X_few, y_few = known[columns].to_numpy()[:500], known["median_house_value"].to_numpy()[:500]
X_held, y_held = held_out[columns].to_numpy(), held_out["median_house_value"].to_numpy()


# %% [markdown] tags=["lab"]
# **Step 1.** Rows whose `x` is at most `threshold` go left, and the rest go right. Each side
# predicts its own mean. Return the sum of the squared residuals on both sides. You may assume that
# neither is empty.


# %% tags=["lab", "exercise"]
def split_loss(x, y, threshold):
    return ...


check("22-lab-loss", split_loss)


# %% [markdown] tags=["lab"]
# **Step 2.** Try every column of the matrix `X`, at each midpoint between its neighbouring distinct
# values. `np.unique` returns those values in order. Return the column's position and the threshold
# with the lowest loss, and in a tie, the first that you found. You may assume that some column has
# two distinct values.


# %% tags=["lab", "exercise"]
def best_split(X, y):
    return ...  # column, threshold


check("22-lab-split", best_split)


# %% [markdown] tags=["lab"]
# **Step 3.** Return a tree's prediction for one new `row`, an array with a value for each column.
# You need not build the whole tree, only the row's way down it. Up to `depth` times, find the best
# split, and keep only the training rows on the same side as `row`. Stop sooner if the rows that are
# left all have the same features. Return the mean of their targets.


# %% tags=["lab", "exercise"]
def tree_predict(X, y, row, depth):
    return ...


check("22-lab-tree", tree_predict)

# %% [markdown] tags=["lab"]
# When all three steps pass, this cell compares your tree with scikit-learn's.

# %% tags=["lab"]
if solved("22-lab-split") and solved("22-lab-tree"):
    column, threshold = best_split(X_few, y_few)
    print(f"your first question: is {columns[column]} at most {threshold:.2f}?")
    theirs = DecisionTreeRegressor(max_depth=3, random_state=0).fit(X_few, y_few)
    for row, actual in zip(X_held[:5], y_held[:5], strict=True):
        yours, library = tree_predict(X_few, y_few, row, 3), theirs.predict([row])[0]
        print(f"yours ${yours:,.0f}, scikit-learn's ${library:,.0f}, actual ${actual:,.0f}")

# %% [markdown] tags=["lab"]
# The two should agree to the dollar. The library is quicker because it grows the tree once, and
# sorts each column so that running totals give the loss at every threshold in one pass.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - A tree splits the rows greedily, one threshold at a time, and predicts the mean of each leaf.
# - A forest averages deep trees to cut variance. Boosting adds up small trees, each fitted to the
#   residuals, to cut bias.
# - Trees find bends and combinations unaided, and need no scaling, but they cannot continue a
#   trend.
# - Models that make different mistakes can be blended.
#
# That completes Part III. In Part IV you put our helpers down, and work with the tools of the job.
#
# Next: [23 · Can you do it without our helpers?](23_on_your_own.ipynb)
