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
# # 19 · Which columns can we do without?
#
# Lesson 09's ridge tamed a model with too many columns by shrinking every weight. But it kept them
# all. Each column is something that somebody must measure, store and explain, and we would often
# prefer a short list. One small change to the penalty gives us that: it sets some weights to
# exactly zero.
#
# - **You will learn** why the lasso drops columns, how it is fitted, when to use the elastic net,
#   and how choosing columns can leak.
# - **You need** ridge and standardising ([lesson 09](09_regularization.ipynb)), and
#   cross-validation ([lesson 12](12_honest_scores.ipynb)).
# - **Time:** about 45 minutes, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import (
    check,
    coordinate_descent,
    fit_linear,
    make_folds,
    rmse,
    show_source,
    soft_threshold,
)
from helpers.workbook import plots, sliders

plots.use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall why we standardise
#
# From lesson 09, without looking back: why should columns be standardised before a penalty is
# applied?
#
# - **a.** Otherwise a column's penalty depends on its units.
# - **b.** Otherwise the Gram matrix has no inverse.
# - **c.** Otherwise the intercept is penalised along with the weights.
# - **d.** Otherwise the residuals do not add up to zero.

# %% tags=["exercise"]
answer = ...

check("19-recall", answer)


# %% [markdown] slideshow={"slide_type": "slide"}
# ## Charge for size, not for its square
#
# Ridge charges for $w^2$. Once a weight is small its square is tiny, and there is almost nothing to
# gain by shrinking it further. The **lasso** charges for the absolute value $|w|$, so the last step
# to zero saves as much as any other:
#
# $$
# L(\mathbf{w}) = \frac{1}{2n} \sum_{i=1}^{n} e_i^2 + \alpha \sum_{j=1}^{p} |w_j| .
# $$
#
# As before, $e_i$ are the residuals of the $n$ rows, there are $p$ columns, and the intercept goes
# free. Dividing by $2n$ is scikit-learn's convention, and will tidy the algebra. It also means
# that this $\alpha$ is not on the same scale as ridge's.

# %% [markdown] slideshow={"slide_type": "slide"}
# Start with one column: the horsepower of lesson 06's five cars. We standardise it, and take the
# mean off the target. The intercept is then zero, and we can forget it.


# %% slideshow={"slide_type": "-"}
def standardised(values):
    return (values - values.mean(axis=0)) / values.std(axis=0, ddof=0)  # ddof=0: divide by n.


power = standardised(np.array([1.0, 1.5, 2.0, 3.0, 4.5]))
y = np.array([9.6, 10.1, 10.0, 10.8, 11.3])
y = y - y.mean()

# %% alt="The lasso loss against one weight, at three penalties. With no penalty it is a smooth bowl. A penalty adds a corner at zero, and at the largest penalty the lowest point is that corner." slideshow={"slide_type": "slide"} tags=["hide-input"]
tried = np.linspace(-0.4, 1, 141)
for alpha, style in [(0, ":"), (0.3, "--"), (0.8, "-")]:
    loss = [np.mean((y - w * power) ** 2) / 2 + alpha * abs(w) for w in tried]
    plt.plot(tried, loss, style, label=f"α = {alpha}")
    plt.plot(tried[np.argmin(loss)], min(loss), "ko")
plots.show("The penalty puts a corner at zero, and the bottom falls into it", "Weight", "Loss")

# %% [markdown] slideshow={"slide_type": "-"}
# The dots mark the lowest points. As $\alpha$ grows, the bottom slides towards zero, and when it
# reaches the corner it stays there.

# %% [markdown] slideshow={"slide_type": "slide"}
# We can say exactly where the bottom is. Call the standardised column $\mathbf{z}$. Its squares
# average 1, so multiplying out $(y_i - w z_i)^2$ leaves
#
# $$
# L(w) = \text{a constant} + \tfrac{1}{2} w^2 - b\,w + \alpha |w| ,
# \qquad \text{where} \quad b = \frac{\mathbf{z} \cdot \mathbf{y}}{n} .
# $$
#
# A parabola $\tfrac{1}{2} w^2 - k w$ is lowest at $w = k$. So with no penalty the best weight is
# $b$, the least-squares one. With a penalty there are three cases.
#
# - For positive weights $|w| = w$, so $k = b - \alpha$. That is the answer if it is indeed
#   positive.
# - For negative weights $|w| = -w$, so $k = b + \alpha$. That is the answer if it is indeed
#   negative.
# - Otherwise $b$ lies between $-\alpha$ and $\alpha$, the loss rises on both sides of the corner,
#   and the answer is 0.

# %% [markdown] slideshow={"slide_type": "slide"}
# In short, move $b$ towards zero by $\alpha$, and stop if you get there. This is called
# **soft-thresholding**. (`np.clip` holds a value between two limits.)

# %% slideshow={"slide_type": "-"}
show_source(soft_threshold)
b = power @ y / 5
print(f"b = {b:.3f}")
for alpha in [0, 0.3, 0.8]:
    print(f"α = {alpha:.1f}: best weight {soft_threshold(b, alpha):.3f}")

# %% [markdown] slideshow={"slide_type": "notes"}
# Those are the three dots.

# %% [markdown] slideshow={"slide_type": "slide"}
# Compare ridge. With a penalty of $\tfrac{1}{2}\alpha w^2$ in place of $\alpha |w|$, the same
# algebra gives $w = b / (1 + \alpha)$.

# %% alt="Penalised weight against least-squares weight. Ridge is a flatter straight line through zero. The lasso is flat at zero in the middle, and parallel to the diagonal outside." slideshow={"slide_type": "-"} tags=["hide-input"]
unpenalised = np.linspace(-2, 2, 81)
plt.plot(unpenalised, unpenalised, ":", color=plots.GREY, label="no penalty")
plt.plot(unpenalised, soft_threshold(unpenalised, 0.8), label="lasso, α = 0.8")
plt.plot(unpenalised, unpenalised / (1 + 0.8), "--", label="ridge, α = 0.8")
plots.show("Ridge divides, and the lasso subtracts", "Least-squares weight b", "Penalised weight")


# %% [markdown] slideshow={"slide_type": "-"}
# Dividing never turns a number into zero, but subtracting does. Any column whose $b$ falls in the
# flat stretch is dropped. A model with many zero weights is called **sparse**.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: the penalty that drops everything
#
# With every weight at zero, a column stays out of the model as long as soft-thresholding its $b$
# gives zero. The array `Z` holds standardised columns, and `y` has a mean of zero. Return the
# smallest $\alpha$ at which *all* the columns stay out. Libraries start their search for $\alpha$
# there.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def largest_useful_alpha(Z, y):
    return ...


check("19-alpha", largest_useful_alpha)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One weight at a time
#
# With several columns, the corners leave us with no formula like the normal equation. But we can
# solve the problem for *one* weight. So hold the others still, and take what they predict off the
# target. What remains is the **partial residual**, the part of the target that is left for this
# column to explain. Soft-threshold against that, and move on to the next column.
#
# This is **coordinate descent**, and one visit to every column is a **sweep**.

# %% [markdown] slideshow={"slide_type": "slide"}
# Let us give our five cars a second column, their cylinders, and do two sweeps by hand with
# $\alpha = 0.1$.

# %% slideshow={"slide_type": "-"}
cylinders = standardised(np.array([4.0, 4, 6, 6, 8]))
w_cylinders = soft_threshold(cylinders @ y / 5, 0.1)  # Power's weight is still zero.
w_power = soft_threshold(power @ (y - w_cylinders * cylinders) / 5, 0.1)
print(f"sweep 1: cylinders {w_cylinders:.3f}, power {w_power:.3f}")
w_cylinders = soft_threshold(cylinders @ (y - w_power * power) / 5, 0.1)
w_power = soft_threshold(power @ (y - w_cylinders * cylinders) / 5, 0.1)
print(f"sweep 2: cylinders {w_cylinders:.3f}, power {w_power:.3f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Cylinders went first and took most of the credit, but power is winning it back. No update can
# raise the loss, and there is no learning rate to choose. `coordinate_descent` keeps sweeping
# until nothing changes. You will write your own in the lab, so here we only compare it with
# `Lasso`, from the scikit-learn library, which uses the same method and keeps its weights in
# `coef_`.

# %% slideshow={"slide_type": "-"}
from sklearn.linear_model import ElasticNet, Lasso

both = np.column_stack([cylinders, power])
print("ours:        ", coordinate_descent(both, y, alpha=0.1).weights.round(3))
print("scikit-learn:", Lasso(alpha=0.1).fit(both, y).coef_.round(3))

# %% [markdown] slideshow={"slide_type": "-"}
# In the end, cylinders get exactly zero. They do go with price, but they add too little once power
# is known. **A dropped column is not necessarily unrelated to the target.**

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The lasso's path
#
# Now for real data, from the paper that made these paths famous (Efron, Hastie, Johnstone and
# Tibshirani, 2004). It comes with scikit-learn. For each diabetes patient we have age, sex, body
# mass index (`bmi`), blood pressure (`bp`) and six blood tests, `s1` to `s6`. The target measures
# how far the disease had advanced a year later. Which measurements could a clinic skip?

# %% slideshow={"slide_type": "-"}
from sklearn.datasets import load_diabetes

patients, progress = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
Z = standardised(patients)
print("rows and columns:", Z.shape)

# %% [markdown] slideshow={"slide_type": "notes"}
# As in lesson 09, the weight paths show every penalty at once. `lasso_path` finds them quickly, by
# starting each fit from the one before. (`tol` says how still the weights must be before it stops.)
# We multiply ridge's penalty by the number of rows, because `fit_linear` does not divide its loss
# by $n$.

# %%
from sklearn.linear_model import lasso_path

alphas = np.geomspace(60, 0.15, 200)  # From 60 down to 0.15, in equal ratios.
found = lasso_path(Z, progress - progress.mean(), alphas=alphas, tol=1e-8, max_iter=10_000)[1]
lasso = pd.DataFrame(found.T, alphas, Z.columns)
found = [fit_linear(Z, progress, len(Z) * alpha).weights for alpha in alphas]
ridge = pd.DataFrame(found, alphas, Z.columns)

# %% alt="Weight paths for the lasso and for ridge. As the penalty grows, the lasso's weights hit zero one after another, while ridge's all fade together and never reach it." slideshow={"slide_type": "slide"} tags=["hide-input"]
figure, axes = plt.subplots(1, 2, sharey=True)
for ax, name, path in zip(axes, ["Lasso", "Ridge"], [lasso, ridge], strict=True):
    path.plot(ax=ax, logx=True, style=["-"] * 6 + ["--"] * 4, legend=False)
    plots.plain_ticks(ax.xaxis)
    plots.label(ax, name, "Penalty α (log scale)", "Weight")
figure.legend(ax.lines, Z.columns, loc="outside right center")
figure.suptitle("The lasso drops columns one by one, and ridge drops none")
plt.show()

# %% [markdown] slideshow={"slide_type": "-"}
# Read the lasso's panel from right to left. Under a heavy penalty the model is empty, and as the
# penalty eases, the columns enter one at a time.

# %% [markdown]
# `idxmax` finds the largest penalty at which each weight is not zero.

# %% slideshow={"slide_type": "-"} tags=["hide-input"]
entry = (lasso != 0).idxmax().sort_values(ascending=False)
print(", ".join(entry.index))

# %% [markdown] slideshow={"slide_type": "notes"}
# That is the order that the paper reports. Body mass index comes first, and age last. (A column
# can also leave again: `s3` is heading back to zero at the left edge, as related blood tests take
# over its work.) Move the penalty yourself, and count the bars.

# %% alt="Bars for the ten weights under the lasso and under ridge. The lasso has several at exactly zero, and ridge has none. A slider sets the penalty." slideshow={"slide_type": "slide"} tags=["hide-input"]
sliders.lasso_penalty(Z, progress)

# %% [markdown] slideshow={"slide_type": "notes"}
# The lasso leaves a few large weights, where ridge spreads the credit around.

# %% [markdown] slideshow={"slide_type": "slide"}
# To choose the penalty, we cross-validate as usual. `LassoCV` records the mean squared error of
# each penalty on each fold. (Strictly, each fold should standardise for itself. That step never
# looks at the target, so the shortcut matters little here.)

# %% slideshow={"slide_type": "-"} tags=["hide-input"]
from sklearn.linear_model import LassoCV

folds = make_folds(patients, 10, seed=0)
search = LassoCV(alphas=[50, 20, 10, 3, 1, 0.01], cv=folds, max_iter=10_000).fit(Z, progress)
table = pd.DataFrame(index=pd.Index(search.alphas_, name="α"))
table["columns"] = [
    np.count_nonzero(coordinate_descent(Z, progress, a).weights) for a in table.index
]
table["RMSE"] = np.sqrt(search.mse_path_).mean(axis=1)
table.rename(index="{:g}".format).round(1)

# %% [markdown] slideshow={"slide_type": "notes"}
# With no columns, the error is 77.0. With four it is already down to 57.1, and the best score is
# 54.6. Here there are plenty of rows for ten columns, so the lasso hardly improves on keeping them
# all. What it offers is a price list: the clinic can see what each shorter form would cost. In the
# lab you will meet a case where it also predicts better than ridge.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When it breaks
#
# Take two nearly identical columns that matter equally, each with a true weight of 1. The lasso
# charges the same for weights of 2 and 0 as for 1 and 1, so noise decides between them. Ridge's
# squares prefer an even share, since $1^2 + 1^2$ is less than $2^2 + 0^2$.
#
# The **elastic net** charges for both. Its `l1_ratio`, $\rho$ or "rho", sets the mix, from ridge at
# 0 to the lasso at 1:
#
# $$
# \text{penalty} = \alpha \sum_{j=1}^{p} \left( \rho\,|w_j| + \tfrac{1}{2} (1 - \rho)\,w_j^2 \right) .
# $$

# %% [markdown] slideshow={"slide_type": "slide"}
# We fit each to forty targets that differ only in their noise.

# %% alt="Fitted pairs of weights for two near-identical columns. The lasso's spread along a line and pile up at its ends, where one weight is zero. The elastic net's cluster near equal weights." slideshow={"slide_type": "-"} tags=["hide-input"]
rng = np.random.RandomState(0)
pair = standardised(rng.normal(size=(50, 1)) + rng.normal(0, 0.05, (50, 2)))
targets = pair.sum(axis=1) + rng.normal(0, 0.7, (40, 50))
for name, mix, marker in [("lasso", 1, "o"), ("elastic net", 0.5, "x")]:
    net = ElasticNet(alpha=0.1, l1_ratio=mix, max_iter=100_000)
    weights = np.array([net.fit(pair, target).coef_.copy() for target in targets])
    print(f"{name}: drops a column in {(weights == 0).any(axis=1).sum()} fits of 40")
    plt.plot(*weights.T, marker, alpha=0.7, label=name)
plots.show("Luck sets the lasso's shares, and the elastic net keeps both", "Weight 1", "Weight 2")

# %% [markdown] slideshow={"slide_type": "notes"}
# The lasso often drops one of the pair, and which one changes from sample to sample. Its
# predictions are fine, but its list of columns is not a finding about the world. The elastic net
# can still drop useless columns, and tends to keep or drop similar ones together.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: read a zero
#
# A lasso model of house prices gives the number of rooms a weight of zero, and floor area a large
# weight. What can you conclude?
#
# - **a.** Houses with more rooms cost no more than houses with fewer.
# - **b.** Building an extra room would not change a house's price.
# - **c.** The number of rooms would be dropped from any other sample too.
# - **d.** At this penalty, rooms add too little to the columns kept.

# %% tags=["exercise"]
answer = ...

check("19-zero", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Choosing columns is fitting
#
# Here is a tempting plan. Let the lasso choose the columns, and then cross-validate a plain model
# on those alone. We try it on a table with nothing to find: 60 rows, 1,000 columns of random
# numbers, and a random target. No honest method can expect to beat guessing the mean.

# %% slideshow={"slide_type": "-"}
rng = np.random.RandomState(0)
junk, target = rng.normal(size=(60, 1000)), rng.normal(size=60)


def choose(rows):
    return Lasso(alpha=0.2).fit(junk[rows], target[rows]).coef_ != 0


chosen_once = choose(np.arange(60))
print("columns chosen:", chosen_once.sum())

# %% [markdown] slideshow={"slide_type": "slide"}
# Among a thousand columns, some match the target by chance, and the lasso finds them. We now
# cross-validate twice: with those columns, and with columns chosen afresh from each fold's own
# training rows.

# %% alt="Three bars of cross-validated error. Columns chosen on all the rows seem to beat guessing the mean by far. Columns chosen inside each fold do worse than guessing." slideshow={"slide_type": "-"} tags=["hide-input"]
guesses = pd.DataFrame(0.0, range(60), ["the mean", "chosen on all rows", "chosen in each fold"])
for fit, score in make_folds(guesses, 5, seed=0):
    guesses.loc[score, "the mean"] = target[fit].mean()
    for name, kept in [("chosen on all rows", chosen_once), ("chosen in each fold", choose(fit))]:
        model = fit_linear(junk[fit][:, kept], target[fit])
        guesses.loc[score, name] = model.predict(junk[score][:, kept])
scores = guesses.apply(lambda guess: rmse(target, guess))
plots.bars(scores, "A leak finds a pattern in pure noise", "Cross-validated RMSE", "{:.2f}")


# %% [markdown] slideshow={"slide_type": "notes"}
# The first plan seems to beat the mean handsomely. But its columns were chosen for matching *all*
# the targets, including those that each fold held out. It is lesson 12's leak in a new place.
# Chosen inside the folds, the columns do worse than nothing, which is the truth. The same goes for
# picking columns by their correlation with the target, or by eye.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function scores one fold. It keeps the single column with the largest dot product with the
# target, in size, and returns its predictions for the rows at the positions `score`, from a fit to
# those at `fit`. It does suspiciously well on noise. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def predict_fold(Z, y, fit, score):
    best = np.argmax(np.abs(Z.T @ y))
    model = fit_linear(Z[fit, best], y[fit])
    return model.predict(Z[score, best])


check("19-leak", predict_fold)

# %% [markdown] tags=["lab"]
# ## Lab: write coordinate descent
#
# In lesson 09, ridge rescued a model of only 50 cars. Most of its columns were dummies, many of
# which mark only a handful of those cars. Would it be better to drop them? The next cell
# standardises the columns, and takes the mean off the target. All three steps may assume that `Z`
# and `y` are arrays prepared like these.

# %% tags=["lab"]
import numpy as np
import pandas as pd

from helpers import (
    car_features,
    car_levels,
    check,
    fit_linear,
    load_cars,
    rmse,
    soft_threshold,
    solved,
    split,
)
from helpers.workbook import plots

plots.use_style()
train, val, _ = split(load_cars(), seed=2)
few, X_val = car_features(train.iloc[:50], car_levels(train)), car_features(val, car_levels(train))
few = few.loc[:, few.std() > 0]
Z_few = ((few - few.mean()) / few.std(ddof=0)).to_numpy()
Z_val = ((X_val[few.columns] - few.mean()) / few.std(ddof=0)).to_numpy()
prices = np.log1p(train["msrp"].to_numpy()[:50])
y_few, y_val = prices - prices.mean(), np.log1p(val["msrp"].to_numpy()) - prices.mean()


# %% [markdown] tags=["lab"]
# **Step 1.** Return the best value for weight number `j`, with the other entries of `w` held still.
# Its partial residual is the target minus what all the *other* columns predict. You may use
# `soft_threshold`. Leave `w` unchanged.


# %% tags=["lab", "exercise"]
def best_weight(Z, y, w, j, alpha):
    return ...


check("19-lab-weight", best_weight)


# %% [markdown] tags=["lab"]
# **Step 2.** Return the weights after one sweep, from the first column to the last. Each update
# must see the ones before it. Work on a copy of `w`.


# %% tags=["lab", "exercise"]
def sweep(Z, y, w, alpha):
    return ...


check("19-lab-sweep", sweep)


# %% [markdown] tags=["lab"]
# **Step 3.** Write the whole path. Start with every weight at zero, from `np.zeros`. (An array of
# whole numbers would cut off the decimals of all that you put in it.) For each penalty in
# `alphas`, in order, do `sweeps` sweeps and record the weights. Begin each penalty from where the
# last one ended, which is called a **warm start**. Return a list or array with a row of weights
# for each penalty.


# %% tags=["lab", "exercise"]
def weight_path(Z, y, alphas, sweeps):
    return ...


check("19-lab-path", weight_path)

# %% [markdown] tags=["lab"]
# When all three steps pass, this cell scores your path on the validation cars, and shows the
# columns that the best penalty keeps.

# %% alt="Bars for the few weights that the learner's lasso keeps, led by age, cylinders and horsepower." tags=["lab"]
if solved("19-lab-path"):
    path = np.array(weight_path(Z_few, y_few, np.geomspace(1, 0.01, 21), 30))
    w = min(path, key=lambda w: rmse(y_val, Z_val @ w))
    by_ridge = min(
        rmse(y_val, fit_linear(Z_few, y_few, a).predict(Z_val)) for a in np.logspace(-3, 4, 29)
    )
    print(f"your lasso: {rmse(y_val, Z_val @ w):.2f}, with {np.sum(w != 0)} of {len(w)} columns")
    print(f"the best ridge: {by_ridge:.2f}")
    survivors = pd.Series(w, few.columns)[w != 0]
    plots.bars(survivors, "The columns that your lasso keeps", "Weight", "{:.2f}")

# %% [markdown] tags=["lab"]
# The lasso tends to beat ridge when a few columns carry most of the signal, as age and the engine
# do here. Ridge tends to win when many columns each carry a little. Try another 50 cars, by
# changing both `:50` slices to `50:100`, and so on. Which columns are kept every time?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - The lasso charges for the absolute size of the weights, which sets some to exactly zero.
#   Standardise first.
# - For one weight, the answer is a soft threshold. Coordinate descent applies it to each weight in
#   turn.
# - Among similar columns the lasso chooses by luck. The elastic net is steadier.
# - Choosing columns uses the target, so it belongs inside each fold.
#
# Next: [20 · How sure are we of a weight?](20_uncertainty.ipynb)
