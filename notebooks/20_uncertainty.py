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
# # 20 · How sure are we of a weight?
#
# Until now, a weight has been a means to a prediction. Often it is the answer itself: how much more
# do buyers pay for a hundred horsepower? But lesson 12 showed that scores depend on which rows we
# happened to draw, and so do weights. Saying how far a number from a sample can be trusted is
# called **inference**, and it is what statisticians mostly use regression for.
#
# - **You will learn** to put a standard error and an interval on a weight, to read a statsmodels
#   summary, and what a p-value is not.
# - **You need** least squares ([lesson 06](06_normal_equation.ipynb)), and twins and the bootstrap
#   ([lesson 12](12_honest_scores.ipynb)).
# - **Time:** about 45 minutes, then 5 of optional practice, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from helpers import add_ones, check, fit_linear, load_cars, show_source, split, standard_errors
from helpers.workbook import plots, sliders

plots.use_style()
train, _, _ = split(load_cars(), seed=2)

# %% [markdown]
# ### Exercise: recall the bootstrap
#
# From lesson 12, without looking back: how is one bootstrap sample made from a table of 100 rows?
#
# - **a.** Shuffle the 100 rows into a new order.
# - **b.** Draw 80 different rows, and hold out the other 20.
# - **c.** Draw 100 rows, allowing repeats.
# - **d.** Add a little random noise to each of the 100 targets.

# %% tags=["exercise"]
answer = ...

check("20-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A story about the data
#
# To say how far a weight is from the truth, we must suppose that there is a truth. The usual story
# is that each target is a true line plus some **noise**, $\varepsilon_i$ or "epsilon":
#
# $$
# y_i = w_0 + w_1 x_i + \varepsilon_i .
# $$
#
# The story makes four assumptions, and everything in this lesson leans on them.
#
# 1. The truth is a straight line, so the noise averages zero at every $x$.
# 2. The rows are **independent**: one row's noise says nothing about another's.
# 3. The noise has the same standard deviation, $\sigma$ or "sigma", in every row.
# 4. The noise follows the **normal distribution**. This is the bell curve, whose height at $e$ is
#    proportional to $\exp(-e^2 / (2\sigma^2))$, where $\exp$ undoes the log. About 95% of its
#    values lie within $2\sigma$ of the middle. (The name has nothing to do with the normal
#    equation.)

# %% [markdown] slideshow={"slide_type": "slide"}
# Here are lesson 06's five cars, with horsepower in hundreds and the log price. If a line is the
# true one, its residuals are the noise. So we can ask how believable they are as noise, here with
# $\sigma = 0.2$.

# %% alt="A bell curve, with the five residuals of two lines marked under it. The least-squares line's residuals sit near the peak. Some of the other line's sit far out in the tails." slideshow={"slide_type": "fragment"} tags=["hide-input"]
x = np.array([1.0, 1.5, 2.0, 3.0, 4.5])
y = np.array([9.6, 10.1, 10.0, 10.8, 11.3])
bell, grid = stats.norm(0, 0.2).pdf, np.linspace(-0.7, 0.7, 141)
plt.plot(grid, bell(grid), color=plots.GREY)
best, flatter = 9.213 + 0.478 * x, 9.7 + 0.25 * x
for name, line, marker in [("least squares", best, "o"), ("a flatter line", flatter, "s")]:
    e = y - line
    print(f"{name}: loss {np.sum(e**2):.2f}, product of heights {bell(e).prod():.3f}")
    plt.plot(e, bell(e), marker, label=name)
plots.show("The best line needs the least surprising noise", "Residual", "Height of the bell curve")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The higher a dot, the more ordinary that residual would be.

# %% [markdown] slideshow={"slide_type": "slide"}
# The chances of independent events multiply, so we multiply the bell curve's heights at a line's
# five residuals. The product is the line's **likelihood**. It is not itself a chance, and means
# something only beside another line's. Choosing the weights that make it largest is the method of
# **maximum likelihood**. Multiplying exponentials adds their exponents, so
#
# $$
# \text{likelihood} = \text{a constant} \times \exp\left( -\frac{e_1^2 + \dots + e_n^2}{2\sigma^2} \right) .
# $$
#
# Whatever $\sigma$ is, this is largest when the sum of squares is smallest. **Under normal noise,
# least squares is maximum likelihood.** That is the deeper reason for squaring.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The standard error
#
# Now let us play at knowing the truth. We take an intercept of 9.2, a weight of 0.5 and
# $\sigma = 0.2$, give the same five cars fresh noise 2,000 times, and fit each sample.

# %% alt="Histogram of 2,000 fitted weights: a bell shape centred on the true weight of 0.5, running from about 0.3 to 0.7." slideshow={"slide_type": "fragment"} tags=["hide-input"]
samples = 9.2 + 0.5 * x + np.random.RandomState(0).normal(0, 0.2, (2000, 5))
slopes = np.array([fit_linear(x, sample).weights[0] for sample in samples])
print(f"mean {slopes.mean():.2f}, standard deviation {slopes.std():.3f}")
plt.hist(slopes, bins=40, edgecolor="white")
plt.axvline(0.5, color="black", label="true weight")
plots.show("The fitted weight is right on average, and off every time", "Fitted weight", "Samples")

# %% [markdown] slideshow={"slide_type": "fragment"}
# This is the weight's **sampling distribution**, and its standard deviation is the weight's
# **standard error**: the typical distance between the fitted weight and the true one.

# %% [markdown] given="2.4" slideshow={"slide_type": "slide"}
# ## A formula for it
#
# In life we get one sample, and not 2,000. But three small steps of algebra can stand in for the
# rest.
#
# **First: the weight is a mix of the targets.** For one feature, the normal equation comes down to
#
# $$
# w_1 = m_1 y_1 + \dots + m_n y_n , \qquad \text{where} \qquad m_i = \frac{x_i - \bar{x}}{\sum_j (x_j - \bar{x})^2} ,
# $$
#
# and $\bar{x}$ is the feature's mean. Here that is 2.4, so the first car has
# $x_1 - \bar{x} = -1.4$.

# %% slideshow={"slide_type": "fragment"}
centred = x - x.mean()
m = centred / np.sum(centred**2)
print("centred:", centred.round(1), " m:", m.round(2))
print(f"the mix: {m @ y:.3f}, and least squares: {fit_linear(x, y).weights[0]:.3f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The mix counts the powerful cars' prices positively, and the weak cars' negatively. Targets with
# no noise would give exactly the true weight. But each target's noise comes along, multiplied by
# its $m_i$, so the weight's error is $m_1 \varepsilon_1 + \dots + m_n \varepsilon_n$.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Second: independent noises add by their squares.** Toss two coins. One wins or loses you 3, and
# the other wins or loses you 4. The four equally likely totals are 7, 1, −1 and −7.

# %% slideshow={"slide_type": "fragment"}
totals = np.array([3 + 4, -3 + 4, 3 - 4, -3 - 4])
print(f"mean square {np.mean(totals**2):.0f}, standard deviation {totals.std():.0f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The typical total is not $3 + 4$, because half of the time the coins work against each other. It
# is $\sqrt{3^2 + 4^2}$. To see why, multiply out $(a + b)^2 = a^2 + 2ab + b^2$. Whatever $a$ is, an
# independent $b$ averages zero, so the middle term averages zero too. Only the squares survive,
# however many noises we add.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Third: put the two together.** The term $m_i \varepsilon_i$ has a standard deviation of $\sigma$
# times the size of $m_i$. Add their squares, and take the root:
#
# $$
# \text{standard error} = \sigma \sqrt{m_1^2 + \dots + m_n^2} = \frac{\sigma}{\sqrt{\sum_i (x_i - \bar{x})^2}} .
# $$
#
# In the second form, call the sum under the root $S$. Each $m_i$ is a centred value over $S$, so
# their squares add up to $S / S^2 = 1 / S$.

# %% slideshow={"slide_type": "fragment"}
print(f"from the mix:    {0.2 * np.sqrt(np.sum(m**2)):.3f}")
print(f"the second form: {0.2 / np.sqrt(np.sum(centred**2)):.3f}")
print(f"the simulation:  {slopes.std():.3f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# All three agree. From the second form, you can read off what pins a weight down: little noise,
# many rows, and widely spread values. Four times the rows halve the standard error.

# %% [markdown] slideshow={"slide_type": "slide"}
# One unknown is left: $\sigma$. We estimate it from the residuals, and call the estimate $s$. But
# residuals are smaller than the real noise, because the fit has bent towards them. A line through
# two points has no residuals at all. In our samples, $\sigma^2$ is 0.04.

# %% slideshow={"slide_type": "fragment"}
residuals = samples - samples.mean(axis=1, keepdims=True) - np.outer(slopes, centred)
loss = np.sum(residuals**2, axis=1).mean()
print(f"sum of squares, on average: {loss:.2f}; over 5: {loss / 5:.3f}; over 3: {loss / 3:.3f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Dividing by the five rows gives too little. Each fitted number uses up one row's worth of noise,
# so we divide by the rows minus the fitted numbers. That count is the **degrees of freedom**, here
# $5 - 2 = 3$.

# %% [markdown] slideshow={"slide_type": "slide"}
# With more features, only the mix changes. The normal equation says that
# $\mathbf{w} = M\mathbf{y}$, where $A$ is the design matrix and $M = (A^\top A)^{-1} A^\top$. NumPy
# calls $M$ the **pseudo-inverse** of $A$. Each of its rows is one weight's mix.

# %% slideshow={"slide_type": "fragment"}
show_source(standard_errors)
print("intercept and weight:", standard_errors(x, y).round(3))

# %% [markdown] slideshow={"slide_type": "fragment"}
# From five cars alone, we can report a weight of 0.478 with a standard error of 0.064.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: how many more cars?
#
# With 50 cars, a weight has a standard error of 0.08. About how many cars of the same kind, in all,
# would bring it down to 0.02? Answer with the number.

# %% tags=["exercise"]
answer = ...

check("20-rows", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## An interval
#
# A bell curve keeps 95% of its values within two standard deviations. So "the weight, give or take
# two standard errors" should catch the true weight in 95% of samples. We can check.

# %% slideshow={"slide_type": "fragment"}
errors = np.array([standard_errors(x, sample)[1] for sample in samples])
multiple = stats.t.ppf(0.975, df=3)
for k in [2, multiple]:
    print(f"within {k:.2f} standard errors: {np.mean(np.abs(slopes - 0.5) <= k * errors):.0%}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# It fails. With so few cars, $s$ is itself a rough guess, and is sometimes far too small. The right
# multiple comes from **Student's t distribution**, a bell with wider tails that allows for this.
# `ppf(0.975)` is the value with 97.5% of the distribution below it, which leaves 2.5% in each tail.
# It is 3.18 for three degrees of freedom, and close to 2 beyond thirty or so.

# %% [markdown] slideshow={"slide_type": "slide"}
# The weight, give or take that many standard errors, is its 95% **confidence interval**. Each bar
# is the interval from one sample.

# %% [markdown]
# Slide the number of cars, and leave the copies at 1 for now.

# %% alt="Sixty confidence intervals from sixty samples. Nearly all cross the line of the true weight, and a few miss. Sliders set the number of cars and the copies of each." slideshow={"slide_type": "fragment"} tags=["hide-input"]
sliders.intervals()

# %% [markdown] slideshow={"slide_type": "fragment"}
# More cars make the intervals shorter, but about one in twenty still misses. The 95% describes the
# method: nothing about a sample tells you that it is the unlucky one.

# %% [markdown]
# Do not confuse this with a range for one car's price, such as
# [lesson 13](13_better_car_model.ipynb) builds. That range, a **prediction interval**, must cover
# the car's own noise, so it stays wide however many rows we have. A weight's interval shrinks
# towards nothing.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Read a summary
#
# For real work, use **statsmodels**. We take the cars from 2001 onwards, since older ones are
# priced on another footing. To keep the rows nearly independent, we use just one car from each of
# 100 car models. The formula `"y ~ a + b"` means "fit y from a and b, with an intercept", and `ols`
# stands for ordinary least squares.

# %% slideshow={"slide_type": "fragment"}
cars = train.dropna(subset=["engine_hp", "engine_cylinders"])
cars = cars.assign(
    log_price=np.log1p(cars["msrp"]), power=cars["engine_hp"] / 100, age=2017 - cars["year"]
)
recent = cars[cars["year"] > 2000]
hundred = recent.drop_duplicates(["make", "model"]).head(100)

# %% slideshow={"slide_type": "slide"}
fit = smf.ols("log_price ~ power + age + engine_cylinders", hundred).fit()
print(fit.summary(slim=True))

# %% [markdown] slideshow={"slide_type": "notes"}
# At the top, `R-squared` is $R^2$, the share of the target's variance that the fit accounts
# for on its own rows. Even a useless column nudges it up, so the adjusted version charges for each.
# The `F-statistic` and its `Prob` test all the features together, against a model with none.
# `nonrobust`, and the note at the foot, remind us that the standard errors trust our story.

# %% [markdown] slideshow={"slide_type": "slide"}
# The table of weights is what we came for. Take the row for `power`.

# %% slideshow={"slide_type": "fragment"} tags=["hide-input"]
print(fit.summary().tables[1])

# %% [markdown] given="1.5" slideshow={"slide_type": "fragment"}
# - `coef` is the weight. Of two cars with the same age and cylinders, the one with a hundred more
#   horsepower has a log price higher by about 0.38 on average, and so costs about
#   $\exp(0.38) \approx 1.5$ times as much.
# - `std err` is its standard error, and the last two columns are the ends of its 95% interval.
# - `t` is the weight divided by its standard error: how many standard errors it lies from zero.
# - `P>|t|` is the **p-value**. *If* the true weight were zero, this is the chance of getting a `t`
#   at least so far from zero. It is below 0.05 exactly when the 95% interval leaves out zero, and
#   the weight is then called **statistically significant**. A printed 0.000 only means "very
#   small".

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Check the errors
#
# We can check the errors in two ways: against our own function, and by the bootstrap, which refits to
# redrawn rows and needs neither equal spread nor a bell curve.

# %% slideshow={"slide_type": "fragment"}
columns = ["power", "age", "engine_cylinders"]
redrawn = [hundred.sample(frac=1, replace=True, random_state=seed) for seed in range(500)]
refits = [fit_linear(rows[columns], rows["log_price"]).weights for rows in redrawn]
ours = standard_errors(hundred[columns], hundred["log_price"])[1:]
table = pd.DataFrame({"statsmodels": fit.bse[columns], "ours": ours})
table.assign(bootstrap=np.std(refits, axis=0), HC3=fit.HC3_se[columns]).round(3)

# %% [markdown] slideshow={"slide_type": "fragment"}
# Our formula is the one that statsmodels uses. `HC3` is another formula, which takes each row's
# spread from its own residual. Ask for it with `.fit(cov_type="HC3")`. It and the bootstrap both
# find the weights of power and cylinders much less certain than we did.

# %% [markdown] slideshow={"slide_type": "slide"}
# One car explains why HC3 disagrees. We leave out the row with the largest residual, and refit.

# %% slideshow={"slide_type": "fragment"}
worst = fit.resid.abs().idxmax()
print(*hundred.loc[worst, ["make", "model"]])
rest = smf.ols("log_price ~ power + age + engine_cylinders", hundred.drop(worst)).fit()
pd.DataFrame({"weight": rest.params, "usual": rest.bse, "HC3": rest.HC3_se}).loc[columns].round(3)

# %% [markdown] slideshow={"slide_type": "fragment"}
# Without that Rolls-Royce, the two formulas nearly agree, and the weight of cylinders falls from
# 0.099 to 0.036. The bootstrap and HC3 had noticed how much hung on one row. When they disagree
# with the usual formula, report theirs, and look for the reason. Do not just delete the row: this
# price is real. Lesson 21 shows how to find such rows, and what to do.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What a p-value is not
#
# Let us test a column that we know to be useless. We add random numbers to the model, note their
# p-value, and repeat.

# %% alt="Histogram of the p-values of 400 useless columns. It is roughly flat from 0 to 1, and the first bar, below 0.05, is highlighted." slideshow={"slide_type": "fragment"} tags=["hide-input"]
A, target = add_ones(hundred[columns]), hundred["log_price"].to_numpy()
useless = np.random.RandomState(0).normal(size=(400, len(A)))
p_values = np.array(
    [sm.OLS(target, np.column_stack([A, junk])).fit().pvalues[-1] for junk in useless]
)
print(f"significant: {np.sum(p_values < 0.05)} of 400")
_, _, bars = plt.hist(p_values, bins=np.linspace(0, 1, 21), edgecolor="white")
bars[0].set_facecolor(plots.RED)
plots.show("About one useless column in twenty is significant", "p-value", "Useless columns")

# %% [markdown]
# (`sm.OLS` is the same fit, given the target and the design matrix instead of a formula.)

# %% [markdown] slideshow={"slide_type": "slide"}
# When the true weight is zero, every p-value is as likely as any other. Keep four things in mind.
#
# - **It is not the chance that the weight is zero.** Our significant columns were random numbers, so
#   their true weight is zero, for certain.
# - **It does not survive a search.** Try twenty useless columns, and on average one will be
#   significant by luck. Nor can you trust the p-values of columns that were chosen, by the lasso
#   or by eye, on the same rows.
# - **A large one does not show that there is no effect.** The interval may hold zero and important
#   values too.
# - **A small one does not show that the effect matters.** With enough rows, a trivial weight is
#   significant.
#
# The interval says more than the p-value does, and says it in the target's units. Report the
# interval.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Which assumptions matter?
#
# | If this fails | Then | What to do |
# |---|---|---|
# | The truth is a straight line | The weight describes only the best straight line | Plot the residuals, and add a bend |
# | The rows are independent | Intervals are usually too short | Count groups, and not rows |
# | The spread is the same everywhere | Intervals may be too short or too long | Use HC3 or the bootstrap |
# | The noise is a bell curve | With many rows, little harm is done | Usually nothing |
#
# The bell curve matters least, because a mix of many noises is bell-shaped even when each one is
# not.

# %% [markdown]
# Independence matters most. Go back to the slider, and raise the copies. Copying a row adds no
# knowledge, but the formula counts it as fresh evidence. With ten cars and four copies, the
# intervals are less than half as long, and only about three in five hold the truth. That is why we
# took one car of each model. The lab finds a way to use them all, and [lesson 26](26_groups.ipynb)
# gives the formula.
#
# Last, an interval covers only the luck of the sample. It does not say that *changing* a feature
# would change the target. [Lesson 24](24_questions.ipynb) takes up that question.

# %% [markdown]
# ## More practice
#
# These two exercises are optional. The lab does not depend on them.

# %% [markdown]
# ### Exercise: find the bug
#
# This function should return the two ends of a 95% interval for a weight, from a fit to `n` rows
# with `p` features and an intercept. On small samples its intervals hold the truth too seldom. It
# has two faults.


# %% tags=["exercise"]
def interval(weight, standard_error, n, p):
    multiple = stats.t.ppf(0.95, df=n)
    return weight - multiple * standard_error, weight + multiple * standard_error


check("20-interval", interval)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: read a p-value
#
# A study of twelve shops finds that music raises daily takings by 90 dollars, with a 95% interval
# from −40 to 220 and a p-value of 0.15. Which statement is right?
#
# - **a.** Both no effect and a large one fit the data.
# - **b.** There is a 15% chance that music has no effect.
# - **c.** The study shows that music has no effect on takings.
# - **d.** In 95% of shops, the effect is between −40 and 220 dollars.

# %% tags=["exercise"]
answer = ...

check("20-pvalue", answer)

# %% [markdown] tags=["lab"]
# ## Lab: write a bootstrap interval
#
# How much does a hundred horsepower add to a recent car's log price? Build the interval with no
# formula for the standard error, first trusting every row, and then allowing for the twins. In the
# next cell, `groups` numbers each car's model, from 0 upwards with no gaps.

# %% tags=["lab"]
import matplotlib.pyplot as plt
import numpy as np

from helpers import check, load_cars, solved, split
from helpers.workbook import plots

plots.use_style()
train, _, _ = split(load_cars(), seed=2)
newer = train[train["year"] > 2000].dropna(subset="engine_hp")
horsepower, log_prices = newer["engine_hp"].to_numpy() / 100, np.log1p(newer["msrp"].to_numpy())
groups = newer.groupby(["make", "model"]).ngroup().to_numpy()

# %% [markdown] tags=["lab"]
# **Step 1.** Return the weight of the least-squares line through the arrays `x` and `y`. For one
# feature there is a quick way: take the mean off `x`, and divide its dot product with `y` by its
# dot product with itself.


# %% tags=["lab", "exercise"]
def slope(x, y):
    return ...


check("20-lab-slope", slope)

# %% [markdown] tags=["lab"]
# **Step 2.** Return the slopes of `draws` bootstrap samples of the rows, as a list or array. Make
# one generator, `rng = np.random.RandomState(seed)`. Then `rng.randint(n, size=n)` draws `n`
# positions below `n`, with replacement.


# %% tags=["lab", "exercise"]
def bootstrap_slopes(x, y, draws, seed):
    return ...


check("20-lab-rows", bootstrap_slopes)

# %% [markdown] tags=["lab"]
# **Step 3.** Return the two ends of the interval that holds the middle share `coverage` of some
# values, leaving out as many below as above. For bootstrap slopes, this is called a **percentile
# interval**. A coverage of 0.95 means 95%. `np.quantile(values, 0.25)` is the value with a quarter
# of them below it.


# %% tags=["lab", "exercise"]
def middle(values, coverage):
    return ...  # low, high


check("20-lab-middle", middle)

# %% [markdown] tags=["lab"]
# **Step 4.** Repeat step 2, but draw whole groups. Each sample draws as many groups as there are,
# with replacement, and takes every row of each. A group that is drawn twice gives its rows twice.
# `np.flatnonzero` turns a mask into positions, and `np.concatenate` joins a list of arrays.


# %% tags=["lab", "exercise"]
def grouped_slopes(x, y, groups, draws, seed):
    return ...


check("20-lab-groups", grouped_slopes)

# %% [markdown] tags=["lab"]
# When all four steps pass, this cell compares your two intervals.

# %% alt="Two histograms of the learner's bootstrap slopes. Drawing rows gives a narrow peak, and drawing car models gives a much wider one." tags=["lab"]
if solved("20-lab-rows") and solved("20-lab-middle") and solved("20-lab-groups"):
    found = {
        "rows": bootstrap_slopes(horsepower, log_prices, 1000, 0),
        "car models": grouped_slopes(horsepower, log_prices, groups, 1000, 0),
    }
    bins = np.linspace(min(found["car models"]), max(found["car models"]), 60)
    for name, values in found.items():
        low, high = middle(values, 0.95)
        print(f"drawing {name}: from {low:.3f} to {high:.3f}")
        plt.hist(values, bins, alpha=0.7, label=name)
    plots.show("Twins hide much of the uncertainty", "Weight of 100 horsepower", "Bootstrap draws")

# %% [markdown] tags=["lab"]
# The wider interval is the one to report. Cars of one make resemble each other too: group by
# `"make"` alone, and see what happens to it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - With normal noise, least squares is maximum likelihood.
# - A standard error is a weight's spread across samples. It shrinks with the square root of the
#   number of independent rows.
# - A 95% interval is the weight, give or take about two standard errors, or more with few rows. A
#   p-value is the chance of so extreme a result if the weight were zero, and nothing more.
# - The usual formula trusts its story. Check it against HC3 or the bootstrap, and never count copies
#   of a row as fresh evidence.

# %% [markdown]
# Next: [21 · Can one row ruin a model?](21_outliers.ipynb)
