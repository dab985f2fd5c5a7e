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

# %% [markdown] given="354" slideshow={"slide_type": "slide"}
# # 21 · Can one row ruin a model?
#
# Lesson 02 found a petrol car that claims 354 miles to the gallon. It is an **outlier**, but only
# one row among the thousands in our training set. Surely the others outvote it? Least squares is
# not a democracy: some rows get far more votes than others. We will find out which, and then meet
# two losses that share the votes differently.
#
# - **You will learn** to measure a row's leverage and influence, to read a Q-Q plot, to fit with
#   Huber's loss, and to predict a range with quantile regression.
# - **You need** residuals and MAE ([lesson 07](07_measuring_error.ipynb)), and the noise story and
#   statsmodels ([lesson 20](20_uncertainty.ipynb)).
# - **Time:** about 45 minutes, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

from helpers import add_ones, check, fit_linear, load_cars, split
from helpers.workbook import plots, sliders

plots.use_style()
train, _, _ = split(load_cars(), seed=2)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall the two averages
#
# From lesson 07, without looking back: one of twenty similar residuals becomes ten times larger.
# What happens to RMSE and MAE?
#
# - **a.** Both rise, by the same factor.
# - **b.** MAE rises, and RMSE stays as it was.
# - **c.** Both rise, and MAE rises by the larger factor.
# - **d.** Both rise, and RMSE rises more.

# %% tags=["exercise"]
answer = ...

check("21-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One row against six thousand
#
# We fit the log price to highway economy, for fuel-burning cars from 2001 onwards, with and without
# that one row.

# %% alt="Log price against highway economy. One car lies far to the right of all the others, and the line fitted with it is clearly flatter than the line fitted without it." slideshow={"slide_type": "-"} tags=["hide-input"]
cars = train[(train["year"] > 2000) & (train["engine_fuel_type"] != "electric")]
cars = cars.assign(log_price=np.log1p(cars["msrp"]))
typo = cars["highway_mpg"].idxmax()
plt.plot(cars["highway_mpg"], cars["log_price"], ".", alpha=0.2)
plt.plot(*cars.loc[typo, ["highway_mpg", "log_price"]], "D", color=plots.RED)
for name, rows, style in [("with it", cars, "k-"), ("without it", cars.drop(typo), "k--")]:
    line = fit_linear(rows["highway_mpg"], rows["log_price"])
    print(f"{name}: {len(rows):,} cars, slope {line.weights[0]:.3f}")
    plt.plot([10, 110], line.predict([10, 110]), style, label=name)
plots.show("One car tilts the line of thousands", "Highway miles per gallon", "Log price")

# %% [markdown] slideshow={"slide_type": "notes"}
# A single slip of the keyboard (the red diamond) takes the slope from −0.042 to −0.029, and so
# removes nearly a third of it.

# %% [markdown] slideshow={"slide_type": "slide"}
# To see how one row can do that, go back to lesson 06's five cars, and add a sixth that you
# control.

# %% [markdown] given="2.4" slideshow={"slide_type": "notes"}
# First put it in the middle, at a horsepower of 2.4, and move it up and down. Then do the same far
# out on the right.

# %% alt="Five cars near a rising line, and a sixth far to the right and low down. The line fitted with it is almost flat. Sliders move the sixth car." slideshow={"slide_type": "-"} tags=["hide-input"]
x = np.array([1.0, 1.5, 2.0, 3.0, 4.5])
y = np.array([9.6, 10.1, 10.0, 10.8, 11.3])
sliders.drag_point(x, y)

# %% [markdown] slideshow={"slide_type": "notes"}
# In the middle, the car can lift the line a little, but cannot tilt it. Far out, it has the line on
# the end of a long lever.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Leverage
#
# A row's **leverage**, $h_i$, is how far its own prediction rises when its target rises by 1. We
# can measure that directly, with the sixth car far out on the right.

# %% slideshow={"slide_type": "-"}
x6, y6 = np.append(x, 10), np.append(y, 10)
fitted = fit_linear(x6, y6).predict(x6)
raised = fit_linear(x6, y6 + [0, 0, 0, 0, 0, 1]).predict(x6)
print(f"the sixth prediction rises by {raised[5] - fitted[5]:.2f}")

# %% [markdown] slideshow={"slide_type": "notes"}
# The line follows this car almost all the way.

# %% [markdown] slideshow={"slide_type": "slide"}
# We can get every row's leverage without refitting. In lesson 20 the weights were $M\mathbf{y}$,
# with $M$ the pseudo-inverse of the design matrix $A$. So the predictions are $AM\mathbf{y}$. The
# matrix $AM$ is called the **hat matrix**, because it turns $\mathbf{y}$ into $\hat{\mathbf{y}}$.
# Its diagonal, which `np.diag` picks out, says how much each target counts in its own prediction.

# %% slideshow={"slide_type": "-"}
A = add_ones(x6)
leverage = np.diag(A @ np.linalg.pinv(A))
print(f"the leverages add up to {leverage.sum():.2f}")
pd.DataFrame({"x": x6, "leverage": leverage, "residual": y6 - fitted}).round(2)

# %% [markdown] slideshow={"slide_type": "slide"}
# Leverage lies between 0 and 1, and depends only on the features: it is high for a row that is far
# from the others. The leverages add up to the number of fitted weights, $k$, counting the
# intercept. So the average is $k/n$, and a row with several times that deserves a look.
#
# The sixth car, which wrecked the fit, does *not* have the largest residual. It has pulled the line
# towards itself, and left an innocent car looking worse. **You cannot find the harmful rows by
# their residuals alone.**

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Influence
#
# Leverage is only the power to do harm. A far-off car that lies on the others' line does not move
# it. A row's **influence** is what it actually does, and **Cook's distance** measures it: leave the
# row out, refit, and add up the squared changes in all the predictions. To remove the units, divide
# by $k s^2$, where $s^2$ is lesson 20's estimate of the noise's variance. Some algebra, which we
# skip, gives the same number from the residual $e_i$, with no refitting:
#
# $$
# D_i = \frac{e_i^2}{k s^2} \times \frac{h_i}{(1 - h_i)^2} .
# $$

# %% slideshow={"slide_type": "slide"}
e = y6 - fitted
scale = 2 * np.sum(e**2) / (6 - 2)  # k times s squared.
without = [fit_linear(np.delete(x6, i), np.delete(y6, i)).predict(x6) for i in range(6)]
cook = pd.DataFrame({"by refitting": np.sum((without - fitted) ** 2, axis=1) / scale})
cook["by formula"] = e**2 / scale * leverage / (1 - leverage) ** 2
cook.round(2)

# %% [markdown] slideshow={"slide_type": "-"}
# The two agree, and now the culprit is plain. The formula shows that influence takes both a
# residual and leverage. A distance above 1 is commonly called large, but any that stands far above
# the rest is worth a look.

# %% [markdown] slideshow={"slide_type": "slide"}
# statsmodels works out both measures for the real cars.

# %% slideshow={"slide_type": "-"}
influence = smf.ols("log_price ~ highway_mpg", cars).fit().get_influence()
report = cars[["make", "model", "highway_mpg"]].assign(
    leverage=influence.hat_matrix_diag, cook=influence.cooks_distance[0]
)
report.nlargest(3, "cook").round(3)

# %% [markdown] slideshow={"slide_type": "notes"}
# Cook's distance finds the typo without being told what to look for, and would do so among forty
# columns, where no scatter plot could. It also picks out lesson 20's Rolls-Royce, at 0.9.

# %% [markdown] slideshow={"slide_type": "-"}
# Finding a row is not a licence to delete it. If it is an error, as here, correct it or leave it
# out, and say so. If it is real, as the runners-up are, report the fit with it and without it. And
# never drop validation or test rows for being badly predicted.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: which row does the harm?
#
# A line predicts rent from floor area, for 200 flats of 30 to 120 square metres. Which one extra
# row would change its slope most?
#
# - **a.** A flat of average area, at three times the usual rent
# - **b.** A flat of 900 square metres, whose rent is exactly on the line
# - **c.** A flat of 900 square metres, at an average rent
# - **d.** A flat of 30 square metres, at a little under the usual rent

# %% tags=["exercise"]
answer = ...

check("21-harm", answer)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: leave one out, for free
#
# If row $i$ is left out of the fit, the new line misses it by exactly $e_i / (1 - h_i)$. Use that
# to return the **leave-one-out** residual of every row, with no loop. `A` is a design matrix, which
# already has its column of ones.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def left_out_residuals(A, y):
    return ...


check("21-loo", left_out_residuals)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Is the noise a bell curve?
#
# Lesson 20 assumed normal noise, in which a miss of four standard deviations turns up once in many
# thousands of rows. A histogram is a poor way to check, because its tails are too low to see. A
# **Q-Q plot** does better. The Q stands for **quantile**: the 0.9 quantile is the value with 90% of
# the others below it, and the 0.5 quantile is the median.
#
# It sorts the residuals, in units of their standard deviation, and plots each against the value
# that a bell curve would put at the same rank. If the noise is normal, the dots follow the
# diagonal.

# %% alt="A Q-Q plot. The cars' residuals follow the diagonal in the middle, and bend far above it at the upper end." slideshow={"slide_type": "slide"} tags=["hide-input"]
residuals = smf.ols("log_price ~ highway_mpg", cars.drop(typo)).fit().resid
sm.qqplot(residuals / residuals.std(), markersize=3)
plt.axline((0, 0), slope=1, color="black", linestyle="--", label="normal noise")
title = "Even without the typo, the cars have a heavy upper tail"
plots.show(title, "Expected under a bell curve", "Residual (standard deviations)")


# %% [markdown] slideshow={"slide_type": "-"}
# The dots bend away at the top, where some cars cost far more than a bell curve would ever allow.
# This is a **heavy tail**. (At the bottom, dots above the diagonal mean a *short* one.) Those
# supercars are not errors, so we cannot clean them away. We need a loss that is less impressed by a
# large miss.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Huber's loss
#
# Think of a row's **pull** as how fast its loss falls when the line moves towards it. Under squared
# loss, that is in proportion to its residual: ten times the miss, ten times the pull. Under
# absolute loss, every row pulls equally, which resists outliers but wastes information when the
# noise is well behaved. **Huber's loss** is a square for residuals $e$ up to a cutoff $c$, and
# carries on in a straight line beyond it:
#
# $$
# \text{loss}(e) = \begin{cases} \tfrac{1}{2} e^2 & \text{if } |e| \le c , \\ c\,|e| - \tfrac{1}{2} c^2 & \text{otherwise.} \end{cases}
# $$

# %% [markdown]
# (`np.where(test, a, b)` takes `a` wherever the test is true, and `b` elsewhere.)


# %% alt="Squared loss and Huber's loss, which agree near zero before Huber's turns into straight lines." slideshow={"slide_type": "slide"} tags=["hide-input"]
def huber(e, c=1.5):
    return np.where(np.abs(e) <= c, e**2 / 2, c * np.abs(e) - c**2 / 2)


misses = np.linspace(-5, 5, 101)
plt.plot(misses, misses**2 / 2, "--", label="squared")
plt.plot(misses, huber(misses), label="Huber, with a cutoff of 1.5")
plots.show("Beyond the cutoff, Huber's loss grows in a straight line", "Residual", "Loss")

# %% [markdown] slideshow={"slide_type": "slide"}
# The two agree on small misses, and part company on large ones. Now take the simplest model of all,
# a single number, and five values of which one is wild.

# %% slideshow={"slide_type": "-"}
values, guesses = np.array([1, 2, 3, 4, 30]), np.linspace(0, 12, 121)
for name, loss in [("squared", np.square), ("Huber", huber)]:
    totals = [loss(values - guess).sum() for guess in guesses]
    print(f"{name}: best guess {guesses[np.argmin(totals)]:.1f}")

# %% [markdown] slideshow={"slide_type": "-"}
# Squared loss gives the mean, 8.0, which is far from every value. Huber's gives 3.0, and would give
# the same if the 30 were a million, since beyond the cutoff a row's pull stops growing. A method
# that resists outliers is called **robust**.

# %% [markdown] slideshow={"slide_type": "slide"}
# A row beyond the cutoff pulls with strength $c$ instead of $|e|$, so it is as if least squares
# counted only the fraction $c / |e|$ of that row. We will call this the row's **trust**. (Books say
# "weight", but that word is taken.) The trusts depend on the fit and the fit on the trusts, so
# libraries work out each in turn until they settle. That is **iteratively reweighted least
# squares**, which you will write in the lab.

# %% [markdown] slideshow={"slide_type": "slide"}
# The classic test is Brownlee's stack-loss data, which comes with statsmodels: 21 days at a
# chemical plant, with the ammonia lost up the chimney as the target. `rlm` means robust linear
# model. It sets the cutoff from the size of the typical residual.

# %% slideshow={"slide_type": "-"}
plant = sm.datasets.stackloss.load_pandas().data
formula = "STACKLOSS ~ AIRFLOW + WATERTEMP + ACIDCONC"
plain, robust = smf.ols(formula, plant).fit(), smf.rlm(formula, plant).fit()
print("days with a trust below 1:", (plant.index[robust.weights < 1] + 1).tolist())
pd.DataFrame({"least squares": plain.params, "Huber": robust.params}).round(3)

# %% [markdown] slideshow={"slide_type": "notes"}
# Days 3, 4 and 21 count for less than the rest, and nobody had to pick them out. That takes the
# weight of the water temperature from 1.295 to 0.926.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now give our five cars a sixth, with a horsepower of 3.5 and a log price of 10.9. We mistype first
# its *target*, and then its *feature*, and print the slopes.

# %% slideshow={"slide_type": "-"}
for name, across, up in [("wild target", 3.5, 16), ("wild feature", 35, 10.9)]:
    problem = np.append(y, up), add_ones(np.append(x, across))  # statsmodels takes y first.
    ordinary, resistant = sm.OLS(*problem).fit().params[1], sm.RLM(*problem).fit().params[1]
    print(f"{name:12}: least squares {ordinary:.2f}, Huber {resistant:.2f}")
print(f"five cars alone: {fit_linear(x, y).weights[0]:.2f}")

# %% [markdown] slideshow={"slide_type": "-"}
# Huber's loss shrugs off the wild target, and is helpless against the wild feature. That car has so
# much leverage that the line goes to meet it, its residual is small, and it is trusted in full. A
# robust loss does not excuse you from looking at leverage.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Predict a quantile
#
# Lesson 20 also assumed that the noise has the same spread everywhere. Often it fans out, which is
# called **heteroscedasticity**. A range of one width for all rows is then too wide for some and too
# narrow for others. It would be better to fit one line for the low end of the range, and another
# for the high end.

# %% [markdown] slideshow={"slide_type": "slide"}
# The trick is a lopsided loss. To aim at the 0.9 quantile, charge 0.9 for each unit by which the
# target is *above* the prediction, and only 0.1 for each unit below. For the quantile $q$, this
# **pinball loss** is
#
# $$
# \text{loss}(e) = \begin{cases} q\,|e| & \text{if } e > 0 , \\ (1 - q)\,|e| & \text{otherwise.} \end{cases}
# $$
#
# Why does it work? Raise the prediction a little. You save $q$ for each row above it, and pay
# $1 - q$ for each row below. The two balance when the share of rows below is $q$. At $q = 0.5$ the
# loss is half the absolute error, so minimising MAE gives the median.

# %% [markdown] given="235 1857" slideshow={"slide_type": "slide"}
# Fitting a line with the pinball loss is **quantile regression**. Its classic data also comes with
# statsmodels: the incomes and food bills of 235 Belgian households, which Ernst Engel published in
# 1857.

# %% alt="Food spending against income, with lines for the 0.1, 0.5 and 0.9 quantiles. The lines fan out as income rises, as the points do." slideshow={"slide_type": "-"} tags=["hide-input"]
homes = sm.datasets.engel.load_pandas().data.sort_values("income")
lines = {q: smf.quantreg("foodexp ~ income", homes).fit(q) for q in [0.9, 0.5, 0.1]}
plt.plot(homes["income"], homes["foodexp"], ".", color=plots.GREY)
for (q, line), style in zip(lines.items(), ["--", "-", ":"], strict=True):
    print(f"q = {q}: {line.params['Intercept']:.2f} + {line.params['income']:.4f} × income")
    plt.plot(homes["income"], line.fittedvalues, style, label=f"quantile {q}")
plots.show("Richer households differ more in what they spend", "Income (francs)", "Food (francs)")


# %% [markdown] given="80" slideshow={"slide_type": "notes"}
# At any income, the median food bill is about 81.48 francs plus 0.5602 times that income. The outer
# lines hold about 80% of the households between them, in a range that widens with income. Check
# that share on held-out rows before you promise it to anyone.
#
# In scikit-learn, this lesson's two methods are `HuberRegressor` and `QuantileRegressor`. Give the
# second `alpha=0`, because by default it adds a lasso penalty that can flatten the line.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function should return the mean pinball loss. A baker tuned a model with it at `q = 0.9`, to
# have enough bread on nine days in ten, and ran out on nine days in ten. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def pinball(y, y_pred, q):
    e = y_pred - y
    return np.mean(np.where(e > 0, q, 1 - q) * np.abs(e))


check("21-pinball", pinball)

# %% [markdown] tags=["lab"]
# ## Lab: write reweighted least squares
#
# Reproduce statsmodels' robust fit to the chemical plant, with nothing but NumPy. The next cell
# loads its design matrix and its target.

# %% tags=["lab"]
import numpy as np
import pandas as pd
import statsmodels.api as sm

from helpers import add_ones, check, solved

plant = sm.datasets.stackloss.load_pandas().data
A_plant = add_ones(plant[["AIRFLOW", "WATERTEMP", "ACIDCONC"]])
y_plant = plant["STACKLOSS"].to_numpy()


# %% [markdown] given="0.6745 1.345" tags=["lab"]
# **Step 1.** The cutoff must follow the size of the noise, but a standard deviation would be
# swollen by the very outliers that we want to resist. So take the median of the absolute residuals,
# and divide it by 0.6745, which for normal noise gives the standard deviation. Return 1.345 times
# that. (This customary multiple costs little precision when the noise is normal after all.)


# %% tags=["lab", "exercise"]
def cutoff(residuals):
    return ...


check("21-lab-cutoff", cutoff)


# %% [markdown] tags=["lab"]
# **Step 2.** Return an array with each row's trust: 1 if its residual is within `c` of zero, and
# $c / |e|$ otherwise.


# %% tags=["lab", "exercise"]
def trusts(residuals, c):
    return ...


check("21-lab-trust", trusts)


# %% [markdown] tags=["lab"]
# **Step 3.** Return the weights that minimise $\sum_i t_i e_i^2$, where $t_i$ is a row's trust.
# Since $t e^2 = (\sqrt{t}\,e)^2$, this is ordinary least squares after each row of `A`, and its
# target, is multiplied by the square root of its trust. `values.reshape(-1, 1)` stands an array on
# end, so that it multiplies a matrix row by row. `np.linalg.lstsq(A, y)[0]` gives least-squares
# weights.


# %% tags=["lab", "exercise"]
def weighted_fit(A, y, trust):
    return ...


check("21-lab-weighted", weighted_fit)


# %% [markdown] tags=["lab"]
# **Step 4.** Start from the ordinary least-squares weights. Then, `rounds` times over, find the
# residuals, their cutoff and their trusts, and refit. Return the final weights.


# %% tags=["lab", "exercise"]
def huber_fit(A, y, rounds):
    return ...


check("21-lab-huber", huber_fit)

# %% [markdown] tags=["lab"]
# When all four steps pass, this cell shows your weights settling, beside the library's.

# %% tags=["lab"]
if solved("21-lab-huber"):
    found = {f"round {rounds}": huber_fit(A_plant, y_plant, rounds) for rounds in [0, 1, 3, 30]}
    found["statsmodels"] = sm.RLM(y_plant, A_plant).fit().params
    print(pd.DataFrame(found, ["intercept", "air flow", "temperature", "acid"]).round(3))

# %% [markdown] tags=["lab"]
# Round 0 is least squares, and by round 30 you should match statsmodels. Now spoil one day, with
# `y_plant = np.append(y_plant[:-1], 1500)`. How far does each of those two fits move?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Leverage comes from unusual features. With a residual as well it becomes influence, which Cook's
#   distance measures. Investigate such rows before you drop them.
# - A Q-Q plot shows whether the residuals have heavier tails than a bell curve.
# - Huber's loss limits the pull of a wild target, but not that of a wild feature.
# - The pinball loss fits a quantile, and two quantiles make a range that widens where it should.
#
# Next: [22 · When is a linear model not enough?](22_trees.ipynb)
