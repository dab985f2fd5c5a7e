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
# # 17 · What if the table is too big to solve?
#
# The normal equation finds the best weights in one go, but it needs the Gram matrix, which has an
# entry for every *pair* of columns. Give a column to each word in a million adverts, and that
# matrix no longer fits in the computer. In lesson 06 you fitted a line another way: you nudged a
# slider, saw whether the loss fell, and nudged again. Done systematically, that is **gradient
# descent**, the method that trains nearly every large model, neural networks included.
#
# - **You will learn** to compute a gradient, to choose a learning rate, why columns must be scaled
#   first, and what mini-batches and early stopping are for.
# - **You need** the bowl of [lesson 06](06_normal_equation.ipynb), and standardising, from
#   [lesson 09](09_regularization.ipynb). No calculus is assumed.
# - **Time:** about 45 minutes, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import (
    add_ones,
    car_features,
    car_levels,
    check,
    fit_linear,
    gradient_descent,
    load_cars,
    normal_equation,
    rmse,
    split,
)
from helpers.workbook import plots, sliders

plots.use_style()
train, val, _ = split(load_cars(), seed=2)
y_train, y_val = np.log1p(train["msrp"]), np.log1p(val["msrp"])
levels = car_levels(train)
X_train, X_val = car_features(train, levels), car_features(val, levels)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall the bottom of the bowl
#
# From lesson 06, without looking back: what is true of the residuals when the weights are the
# least-squares ones?
#
# - **a.** Every one of them is zero.
# - **b.** They all have the same size, whatever their signs.
# - **c.** Their dot product with each column is zero.
# - **d.** Their dot product with the vector of targets is zero.

# %% tags=["exercise"]
answer = ...

check("17-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Which way is down?
#
# Here again are lesson 06's five cars, with horsepower in hundreds and the log price. This time the
# loss is the **mean squared error**, or MSE: the sum of the squared residuals, divided by the
# number of rows $n$. Its bowl has the same bottom as before, but does not get steeper when we add
# rows. We start knowing nothing, with both weights at zero.

# %% slideshow={"slide_type": "-"}
x = np.array([1.0, 1.5, 2.0, 3.0, 4.5])
y = np.array([9.6, 10.1, 10.0, 10.8, 11.3])


def mse(intercept, weight):
    return np.mean((y - intercept - weight * x) ** 2)


print(f"MSE at the start: {mse(0, 0):.1f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Imagine standing on the side of the bowl in thick fog. You cannot see the bottom, but you can feel
# how the ground tilts. The **slope** in one direction is the change in the loss divided by the
# length of a tiny step that way.

# %% slideshow={"slide_type": "-"}
t = 0.000001
print(f"slope along the intercept: {(mse(t, 0) - mse(0, 0)) / t:.2f}")
print(f"slope along the weight:    {(mse(0, t) - mse(0, 0)) / t:.2f}")

# %% [markdown] slideshow={"slide_type": "-"}
# Both slopes are negative, so raising either number lowers the loss, and raising the weight lowers
# it faster. The list of slopes, one for each weight, is the **gradient**, $\mathbf{g}$.

# %% [markdown] slideshow={"slide_type": "slide"}
# We need not feel for them one at a time. Lesson 06 showed that adding a tiny $t$ to the weight of
# column $\mathbf{c}$ changes the sum of squares by about $-2t\,\mathbf{c} \cdot \mathbf{e}$, where
# $\mathbf{e}$ holds the residuals. Divide by $n$ for the mean, and by $t$ for the slope:
#
# $$
# \text{slope} = -\frac{2}{n}\,\mathbf{c} \cdot \mathbf{e} ,
# \qquad \text{or for all the columns of } A \text{ at once,} \qquad
# \mathbf{g} = -\frac{2}{n} A^\top \mathbf{e} .
# $$

# %% slideshow={"slide_type": "-"}
e = y - 0 - 0 * x  # With both weights at zero, the residuals are the targets.
slopes = np.array([-2 / 5 * e.sum(), -2 / 5 * (x @ e)])
print(slopes.round(2))

# %% [markdown] slideshow={"slide_type": "notes"}
# Two dot products give the same slopes. (The intercept's column is all ones, so its dot product is
# a plain sum.) The normal equation asked where these slopes are zero. Gradient descent simply walks
# there.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Take a step
#
# A positive slope means that the loss rises with that weight, so we move each weight *against* its
# slope. The arrow below means "is replaced by":
#
# $$
# \mathbf{w} \leftarrow \mathbf{w} - \eta\,\mathbf{g} .
# $$
#
# The number $\eta$, "eta", is the **learning rate**. It is a hyperparameter, and sets how long the
# steps are.

# %% slideshow={"slide_type": "-"}
intercept, weight = 0 - 0.1 * slopes[0], 0 - 0.1 * slopes[1]
print(f"intercept {intercept:.3f}, weight {weight:.3f}, MSE {mse(intercept, weight):.1f}")

# %% [markdown] slideshow={"slide_type": "notes"}
# One step at a rate of 0.1 has cut the loss from 107.7 to 49.2. The ground tilts differently here,
# so we must work out new residuals and a new gradient before the next step.

# %% [markdown] slideshow={"slide_type": "slide"}
# `gradient_descent` repeats this, and returns the weights after every step, which we call the
# **path**. We will not show its code, because you will write your own in the lab. Each of its steps
# uses every row once, and one such pass through the rows is called an **epoch**.

# %% slideshow={"slide_type": "-"}
path = gradient_descent(x, y, rate=0.1, epochs=300)
steps = pd.DataFrame(path, columns=["intercept", "weight"]).rename_axis("step")
steps["MSE"] = [mse(*w) for w in path]
steps.loc[[0, 1, 2, 3, 10, 100, 300]].round(3)

# %% [markdown] slideshow={"slide_type": "notes"}
# Step 1 is the one that we took by hand. The weight swings to and fro, the intercept creeps up, and
# by step 300 they have **converged**, or stopped changing, at 9.213 and 0.478. Those are lesson
# 06's weights, found with no inverse and no Gram matrix. We never had to slow down, because the
# slopes themselves shrink as the ground levels out.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: one step by hand
#
# A weight stands at 2, the slope of the loss along it is −6, and the learning rate is 0.1. Where
# does the weight stand after one step? Answer with the number.

# %% tags=["exercise"]
answer = ...

check("17-step", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How long a step?
#
# Three hundred steps is a lot for five cars. Why not take longer ones?

# %% [markdown] slideshow={"slide_type": "notes"}
# Try rates of 0.01, 0.12 and 0.13.

# %% alt="A path zigzags across a narrow valley of the loss and then crawls along it. Beside it, the loss falls quickly and then slowly. A slider sets the learning rate." slideshow={"slide_type": "-"} tags=["hide-input"]
sliders.learning_rate(x, y, rate=0.1)

# %% [markdown] slideshow={"slide_type": "notes"}
# On the left, each ring joins weights with the same loss. The path always sets off at right angles
# to its ring, which is the steepest way down but not the way to the bottom. It bounces between the
# valley's walls, and then crawls along the floor.

# %% [markdown] slideshow={"slide_type": "slide"}
# Here are four rates side by side.

# %% alt="Loss against step for four learning rates. It falls slowly at 0.01, faster at 0.1, more slowly again at 0.122, and climbs off the chart at 0.13." slideshow={"slide_type": "-"} tags=["hide-input"]
for rate, style in [(0.01, ":"), (0.1, "-"), (0.122, "-."), (0.13, "--")]:
    losses = [mse(*w) for w in gradient_descent(x, y, rate, epochs=200)]
    plt.semilogy(losses, style, label=f"rate {rate}")
plt.ylim(0.005, 100_000)
plots.show("Too small a rate crawls, and too large a rate explodes", "Step", "MSE (log scale)")

# %% [markdown] slideshow={"slide_type": "notes"}
# At 0.01 the loss falls safely but slowly. At 0.122 each step leaps right across the valley, and
# lands only a little lower.

# %% [markdown] slideshow={"slide_type": "-"}
# At 0.13 it lands *higher* up the far wall, where the slope is steeper, so the next leap is longer
# still. The descent **diverges**: more steps only make it worse.

# %% [markdown] slideshow={"slide_type": "notes"}
# In practice, try rates a factor of three or ten apart, plot the loss, and keep the one that brings
# it down fastest.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: read the losses
#
# Over its first steps, a friend's MSE goes 4, 9, 29, 109, 429. Their gradient is correct. What
# should they do?
#
# - **a.** Lower the learning rate.
# - **b.** Raise the learning rate, to get there sooner.
# - **c.** Keep going, since the loss must come down in the end.
# - **d.** Start from other weights, to escape a false dip in the bowl.

# %% tags=["exercise"]
answer = ...

check("17-losses", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Make the bowl round
#
# The trouble is the valley's shape. Its steep walls forbid a long step, and its gentle floor needs
# one. But the shape comes from the columns, and we can change those. Standardise the horsepower,
# by subtracting its mean and dividing by its standard deviation, and look again.

# %% alt="With the feature standardised, the rings of the loss are circles, and the path runs straight to the bottom. A slider sets the learning rate." slideshow={"slide_type": "-"} tags=["hide-input"]
z = (x - x.mean()) / x.std()
sliders.learning_rate(z, y, rate=0.1)

# %% [markdown] slideshow={"slide_type": "notes"}
# The rings are now circles, so the steepest way down points straight at the bottom. At a rate of
# 0.5, a single step gets there. The bottom has moved, because the weight is now per standard
# deviation of horsepower, but it stands for the same line and has the same loss.

# %% [markdown] slideshow={"slide_type": "slide"}
# On real columns, scaling decides whether the method works at all. Take lesson 08's six numbers,
# among them cylinders, which are counted in ones, and popularity, which runs into thousands.

# %% slideshow={"slide_type": "-"}
six = X_train.iloc[:, :6]
for rate, epochs in [(0.000001, 5), (0.0000001, 300)]:
    w = gradient_descent(six, y_train, rate, epochs)[-1]
    print(f"rate {rate:.7f}, {epochs:3} steps: RMSE {rmse(y_train, add_ones(six) @ w):,.1f}")

# %% [markdown] slideshow={"slide_type": "-"}
# Even a rate of one millionth diverges. A tenth of that is safe for popularity's weight, but so
# slow for the others that after 300 steps we are still far worse off than by guessing the mean.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now we standardise, and use a rate a million times larger.

# %% slideshow={"slide_type": "-"}
Z = (six - six.mean()) / six.std()
w = gradient_descent(Z, y_train, rate=0.1, epochs=300)[-1]
exact = normal_equation(Z, y_train)
weights = {"descent": w, "normal equation": [exact.intercept, *exact.weights]}
pd.DataFrame(weights, index=["intercept", *Z.columns]).round(3)


# %% [markdown] slideshow={"slide_type": "notes"}
# After the same 300 steps, the two methods agree. With several columns the bowl is not perfectly
# round, since correlated columns still make a valley, but it is round enough.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: back to the original units
#
# A model was fitted on standardised columns, $z_j = (x_j - m_j) / s_j$. The array `w` holds its
# intercept and then its weights, and `means` and `stds` hold each $m_j$ and $s_j$. Return the
# array, intercept first, that makes the same predictions from the original columns. Put the
# formula for $z_j$ into the model, and multiply out. (`np.append(a, b)` joins a number and an
# array.)


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def original_units(w, means, stds):
    return ...


check("17-units", original_units)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A few rows at a time
#
# Each step so far has read every row. But the gradient is an average over the rows, and as an
# opinion poll shows, a random sample gives a fair idea of an average. So we can shuffle the rows,
# cut them into small **mini-batches**, and take a step after each one. This is **stochastic
# gradient descent**, where "stochastic" means random. Our rows were shuffled by `split`. To be
# fair, we give each method a rate that suits it.

# %% alt="Training RMSE against epochs. With batches of 25 it reaches the lowest possible value within one epoch and then jitters. With all the rows in each step it takes five." slideshow={"slide_type": "slide"} tags=["hide-input"]
A = add_ones(Z)
for batch, rate, style in [(len(Z), 0.3, "o--"), (25, 0.05, "-")]:
    path = gradient_descent(Z, y_train, rate, epochs=5, batch=batch)
    errors = [rmse(y_train, A @ w) for w in path]
    plt.semilogy(np.linspace(0, 5, len(path)), errors, style, label=f"{batch:,} rows a step")
plt.axhline(rmse(y_train, exact.predict(Z)), color="black", linewidth=0.8, label="lowest possible")
plots.plain_ticks(plt.gca().yaxis)
plots.show("Mini-batches get there within one epoch", "Epochs", "Training RMSE (log scale)")

# %% [markdown] slideshow={"slide_type": "-"}
# For the same amount of reading, many rough steps beat a few exact ones. And only one batch need be
# in memory at a time, so the table can be of any size.
#
# The price is that the path never settles, since each batch pulls its own way. Libraries calm the
# jitter by reshuffling for each epoch and lowering the rate as they go.

# %% [markdown] slideshow={"slide_type": "slide"}
# Here is `SGDRegressor`, which steps after every single row. It comes from **scikit-learn**, the
# standard library for this work ([lesson 15](15_scikit_learn.ipynb)), where you make a model from
# its settings, `fit` it to the training rows, and then ask it to `predict`. Its `eta0` is the
# starting rate, `max_iter` counts epochs, and the two `None` settings turn off a penalty and a
# rule for stopping sooner.

# %% slideshow={"slide_type": "-"}
from sklearn.linear_model import SGDRegressor

sgd = SGDRegressor(eta0=0.002, max_iter=50, penalty=None, tol=None, random_state=0).fit(Z, y_train)
Z_val = (X_val[six.columns] - six.mean()) / six.std()
print(f"SGDRegressor:    validation RMSE {rmse(y_val, sgd.predict(Z_val)):.3f}")
print(f"normal equation: validation RMSE {rmse(y_val, exact.predict(Z_val)):.3f}")

# %% [markdown] slideshow={"slide_type": "notes"}
# Both reach lesson 08's score for these six columns.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Solve or descend?
#
# With $n$ rows and $p$ columns, building the Gram matrix takes about $np^2$ multiplications, and
# solving with it about $p^3$ more. An epoch of descent takes only about $2np$: once through the
# table for the residuals, and once for the slopes. So ten times the columns make an epoch ten times
# the work, and solving at least a hundred times. Solve when you can, since there is no rate to
# tune. Descend when the table is too wide for that, or when the loss is one that no formula solves.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Stop before the bottom
#
# The bottom of the *training* bowl is not always where we want to be. Lesson 09 fitted dozens of
# columns to only 50 cars, and overfitted badly. Let us watch that happen, step by step.

# %% alt="Training and validation RMSE against the step, on a log scale. Training error keeps falling. Validation error reaches a minimum early and then climbs." slideshow={"slide_type": "-"} tags=["hide-input"]
few, y_few = X_train.iloc[:50], y_train.iloc[:50]
few = few.loc[:, few.std() > 0]
Z_few, Z_new = (few - few.mean()) / few.std(), (X_val[few.columns] - few.mean()) / few.std()
# With the mean taken off the target, the intercept is right from the start.
path = gradient_descent(Z_few, y_few - y_few.mean(), rate=0.02, epochs=20_000)
curve = pd.DataFrame(index=np.unique(np.geomspace(1, 20_000, 60).round().astype(int)))
for name, rows, target in [("training", Z_few, y_few), ("validation", Z_new, y_val)]:
    curve[name] = [rmse(target, y_few.mean() + add_ones(rows) @ path[i]) for i in curve.index]
curve.plot(logx=True, style=["--", "-"])
plots.plain_ticks(plt.gca().xaxis)
plots.show(
    "New cars are predicted best long before the end", "Step (log scale)", "RMSE (log price)"
)

# %% slideshow={"slide_type": "slide"} tags=["hide-input"]
print(f"best step: {curve['validation'].idxmin()}, RMSE {curve['validation'].min():.2f}")
print(f"last step: RMSE {curve['validation'].iloc[-1]:.2f}")
ridge = min(rmse(y_val, fit_linear(Z_few, y_few, a).predict(Z_new)) for a in np.logspace(-3, 4, 29))
print(f"lesson 09's best ridge: RMSE {ridge:.2f}")


# %% [markdown] slideshow={"slide_type": "-"}
# The first steps learn the strong patterns, and the later ones chase the accidents of these 50
# cars. Keeping the weights with the lowest validation error is called **early stopping**. The
# weights start at zero and have had little time to grow, so it acts much like a ridge penalty, and
# here it scores about the same. As with any tuning, the winning validation score is a little
# flattering.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function should carry out early stopping. It is given a path, and the two errors at each of
# its steps. It always returns the weights of the last step. Fix it. (`np.argmin` gives the position
# of the smallest value.)


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def stop_early(path, training_errors, validation_errors):
    return path[np.argmin(training_errors)]


check("17-stop", stop_early)

# %% [markdown] tags=["lab"]
# ## Lab: write gradient descent
#
# In lesson 08, the textbook inverse blew up on the full set of car features, because some columns
# are dependent. Descent inverts nothing, so it should not mind. Write it, and find out. The next
# cell builds the design matrix, standardised and with its column of ones.

# %% tags=["lab"]
import matplotlib.pyplot as plt
import numpy as np

from helpers import add_ones, car_features, car_levels, check, load_cars, rmse, solved, split
from helpers.workbook import plots

plots.use_style()
train, val, _ = split(load_cars(), seed=2)
X, X_held = car_features(train, car_levels(train)), car_features(val, car_levels(train))
A_fit, A_held = add_ones((X - X.mean()) / X.std()), add_ones((X_held - X.mean()) / X.std())
y_fit, y_held = np.log1p(train["msrp"].to_numpy()), np.log1p(val["msrp"].to_numpy())


# %% [markdown] tags=["lab"]
# **Step 1.** Return the gradient of the MSE at the weights `w`, as an array with a slope for each
# column of `A`. All three arguments are NumPy arrays.


# %% tags=["lab", "exercise"]
def gradient(A, y, w):
    return ...


check("17-lab-gradient", gradient)


# %% [markdown] tags=["lab"]
# **Step 2.** Start with every weight at zero, take `steps` steps at the learning rate `rate`, and
# return the final weights. Use your `gradient`.


# %% tags=["lab", "exercise"]
def descend(A, y, rate, steps):
    return ...


check("17-lab-descend", descend)


# %% [markdown] tags=["lab"]
# **Step 3.** Now use mini-batches. Start at zero again. In each of the `epochs`, go through the
# rows in order, `size` at a time, and take one step with the gradient of each batch. If some rows
# are left over, they make a last, smaller batch. Return the final weights.


# %% tags=["lab", "exercise"]
def descend_in_batches(A, y, rate, epochs, size):
    return ...


check("17-lab-batches", descend_in_batches)

# %% [markdown] tags=["lab"]
# When all three steps pass, this cell compares your two functions on the cars.

# %% alt="Validation RMSE against epochs for the learner's two functions. Mini-batches approach the score of least squares in far fewer epochs." tags=["lab"]
if solved("17-lab-descend") and solved("17-lab-batches"):
    epochs = [1, 3, 10, 30, 100, 300]
    whole = [rmse(y_held, A_held @ descend(A_fit, y_fit, 0.1, k)) for k in epochs]
    batched = [
        rmse(y_held, A_held @ descend_in_batches(A_fit, y_fit, 0.01, k, 100)) for k in epochs
    ]
    by_lstsq = rmse(y_held, A_held @ np.linalg.lstsq(A_fit, y_fit)[0])
    print(f"all rows {whole[-1]:.3f}, mini-batches {batched[-1]:.3f}, lstsq {by_lstsq:.3f}")
    plt.loglog(epochs, whole, "o--", label="all rows, rate 0.1")
    plt.loglog(epochs, batched, "s-", label="100 rows, rate 0.01")
    plots.plain_ticks(plt.gca().xaxis, plt.gca().yaxis)
    plots.show("Your descent copes with dependent columns", "Epochs", "Validation RMSE")

# %% [markdown] tags=["lab"]
# Both should end close to `lstsq`. Dependent columns turn the bowl into a trough, and descent just
# stops where it meets the level floor. How high can you raise each rate before it diverges?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - The gradient lists the loss's slope along each weight. For the MSE it is
#   $-\frac{2}{n} A^\top \mathbf{e}$, and descent steps against it.
# - Too small a learning rate crawls, and too large a one diverges. Standardise first, and plot the
#   loss.
# - Descent finds the same fit as the normal equation. Mini-batches let it handle tables of any
#   length.
# - Stopping early is a kind of regularization.
#
# Next: [18 · How complex should a model be?](18_complexity.ipynb)
