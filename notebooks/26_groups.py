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
# # 26 · What if the rows come in groups?
#
# Cars come in makes, pupils in schools, and sales in shops. Rows of one group are alike in ways
# that no column records. That raises three questions. What should we believe about a group that we
# have barely seen? Does a weight compare groups, or rows within a group? And how much evidence do
# we really have?
#
# - **You will learn** partial pooling and random intercepts, fixed effects, and clustered standard
#   errors.
# - **You need** ridge ([lesson 09](09_regularization.ipynb)), the standard error
#   ([lesson 20](20_uncertainty.ipynb)), and confounders ([lesson 24](24_questions.ipynb)).
# - **Time:** about 45 minutes, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import Ridge

from helpers import check, load_cars
from helpers.workbook import plots, sliders

plots.use_style()

# %% [markdown]
# ### Exercise: recall a confounder
#
# From lesson 24, without looking back: you want the effect of $x$ on $y$. Which kind of column must
# you adjust for?
#
# - **a.** One that is affected by both $x$ and $y$
# - **b.** One that affects both $x$ and $y$
# - **c.** One through which $x$ affects $y$
# - **d.** Any that is correlated with $y$

# %% tags=["exercise"]
answer = ...

check("26-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One mean for all, or one for each?
#
# A magazine has tested 100 car models, and wants to rank the makes by their miles per gallon on the
# highway. We keep the untested models, to see who was right.

# %% slideshow={"slide_type": "fragment"}
cars = load_cars().query("engine_fuel_type != 'electric' and highway_mpg < 100")
models = cars.sample(frac=1, random_state=0).drop_duplicates(["make", "model"])
tested, untested = models[:100], models[100:]
makes = tested.groupby("make")["highway_mpg"].agg(["size", "mean"])
makes["untested"] = untested.groupby("make")["highway_mpg"].mean()
makes.nlargest(4, "mean").round(1)

# %% [markdown] slideshow={"slide_type": "fragment"}
# The winners were judged on few cars, and their other models do worse. A mean of so few is partly
# luck, and the top of a ranking collects the lucky.

# %% [markdown] given="40" slideshow={"slide_type": "slide"}
# Giving each group its own mean is called **no pooling**, and it has high variance. Giving all
# groups the overall mean is **complete pooling**, and it is biased for any group that really
# differs. **Partial pooling** lies between. To a group's $n$ real rows, we add $\alpha$ imaginary
# ones at the overall mean:
#
# $$
# \text{estimate} = \frac{n \times \text{own mean} + \alpha \times \text{overall mean}}{n + \alpha} .
# $$
#
# Say that the overall mean is 25 and $\alpha = 2$. One car at 40 gives its make
# $(40 + 50) / 3 = 30$. Eight cars that average 40 give theirs $(320 + 50) / 10 = 37$. The more
# evidence a group has, the more of its own mean it keeps.

# %% slideshow={"slide_type": "slide"}
overall = tested["highway_mpg"].mean()


def pooled(alpha):
    return (makes["size"] * makes["mean"] + alpha * overall) / (makes["size"] + alpha)


for name, alpha in [("none", 0), ("partial", 2), ("complete", 1e9)]:
    print(f"{name:8} RMSE {np.sqrt(np.mean((pooled(alpha) - makes['untested']) ** 2)):.2f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Against each make's untested models, partial pooling beats both extremes.

# %% [markdown]
# Slide $\alpha$ from one extreme to the other.

# %% alt="Each make's own mean and its partly pooled estimate, against its number of cars. Makes with one car move furthest towards the middle. Beside it, the error makes a U as the pooling grows. A slider sets the pooling." slideshow={"slide_type": "slide"} tags=["hide-input"]
sliders.pooling(pooled, makes["size"], makes["untested"])

# %% [markdown] slideshow={"slide_type": "fragment"}
# The left panel has a pair of dots for each make. Every estimate moves towards the overall mean,
# and the makes with one car go the largest share of the way.

# %% [markdown] slideshow={"slide_type": "slide"}
# You have met this before. Give each group a dummy, and fit the distances from the overall mean by
# ridge. For a group whose rows add up to $S$ above that mean, ridge's equation is
# $(n + \alpha)\,w = S$, and that is our formula again.

# %% slideshow={"slide_type": "fragment"}
dummies = pd.get_dummies(tested["make"], dtype=float)
ridge = Ridge(alpha=2, fit_intercept=False).fit(dummies, tested["highway_mpg"] - overall)
print("the same estimates:", np.allclose(overall + ridge.coef_, pooled(2)))

# %% [markdown] slideshow={"slide_type": "fragment"}
# So the shrinkage of lesson 13, which gave every car model a dummy under ridge, was partial
# pooling.

# %% [markdown]
# ### Exercise: pool a rating
#
# A website's restaurants average 3.5 stars. A new one has two reviews, both of 5 stars. With
# $\alpha = 4$, what is its partly pooled rating? Answer with the number.

# %% tags=["exercise"]
answer = ...

check("26-rating", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Let the data choose the pooling
#
# Tell a story with two kinds of chance. Each group draws its own offset $u$, with a standard
# deviation of $\tau$, or "tau". Then each row adds noise $\varepsilon$, with a standard deviation
# of $\sigma$:
#
# $$
# y = w_0 + u_\text{group} + \varepsilon .
# $$
#
# The offset is a **random intercept**, and the whole is a **mixed model**. We have two clues to a
# group's true mean. Its own mean mixes $n$ noises by $1 / n$ each, so by lesson 20's rule it misses
# by a variance of $\sigma^2 / n$, and the overall mean misses by $\tau^2$. Trust each by one over
# its variance, and you get our formula, with
#
# $$
# \alpha = \sigma^2 / \tau^2 .
# $$
#
# Noisy rows call for more pooling, and groups that really differ call for less.

# %% [markdown] slideshow={"slide_type": "slide"}
# `mixedlm` estimates both variances from the tested cars alone. Its `scale` is $\sigma^2$, its
# `cov_re` is $\tau^2$, and its `random_effects` are the offsets.

# %% slideshow={"slide_type": "fragment"}
mixed = smf.mixedlm("highway_mpg ~ 1", tested, groups="make").fit()
alpha, centre = mixed.scale / mixed.cov_re.iloc[0, 0], mixed.params["Intercept"]
theirs = centre + pd.DataFrame(mixed.random_effects).iloc[0]
ours = (makes["size"] * makes["mean"] + alpha * centre) / (makes["size"] + alpha)
print(f"alpha {alpha:.1f}; our formula agrees: {np.allclose(ours, theirs)}")
print(f"RMSE {np.sqrt(np.mean((theirs - makes['untested']) ** 2)):.2f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# With so few cars, its $\alpha$ is rough, and pools more than was best. But it gets most of the
# gain, without seeing an untested car. Beware that `mixed.predict` leaves out the offsets, as if
# every make were new. Add them yourself, as we did.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Between groups, or within them?
#
# Now add a feature. Two shops each tried three prices. The fashionable shop charges more and sells
# more, but in each shop a higher price sells less. The shop is a confounder. To remove it, take
# each shop's own means off its prices and its sales.

# %% slideshow={"slide_type": "fragment"}
shops = pd.DataFrame({"shop": list("AAABBB"), "price": [1, 2, 3, 5, 6, 7]})
shops["sales"] = [12, 10, 8, 22, 20, 18]
within = shops[["price", "sales"]] - shops.groupby("shop").transform("mean")
print(within.to_dict("list"))
print(f"one line:  {smf.ols('sales ~ price', shops).fit().params['price']:.2f}")
print(f"within:   {smf.ols('sales ~ price', within).fit().params['price']:.2f}")
print(f"dummies:  {smf.ols('sales ~ price + C(shop)', shops).fit().params['price']:.2f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# One line through all six rows slopes up. Within the shops the weight is −2, and a dummy for each
# shop gives just the same. Such dummies are called **fixed effects**.

# %% [markdown]
# Fixed effects adjust for *everything* about a group that stays the same, whether or not anyone
# measured it. They have two limits. They do nothing about a confounder that changes within a group.
# And they leave nothing from which to learn the weight of a column that is constant in each group,
# such as a shop's town.

# %% [markdown] slideshow={"slide_type": "slide"}
# Yehuda Grunfeld followed large American firms for twenty years, to learn what drives investment.
# `value` is a firm's market value and `capital` is its plant, all in millions of dollars. We keep
# the ten firms that textbooks use.

# %% slideshow={"slide_type": "fragment"}
firms = sm.datasets.grunfeld.load_pandas().data.query("firm != 'American Steel'")
formula = "invest ~ value + capital"
fits = {
    "pooled": smf.ols(formula, firms).fit(),
    "fixed effects": smf.ols(formula + " + C(firm)", firms).fit(),
    "random intercept": smf.mixedlm(formula, firms, groups="firm").fit(),
}
pd.DataFrame({name: fit.params[["value", "capital"]] for name, fit in fits.items()}).round(4)

# %% [markdown] slideshow={"slide_type": "fragment"}
# Within a firm, a dollar more of plant goes with 0.31 dollars more investment. The pooled 0.23
# mixes that with the differences between firms.

# %% [markdown] slideshow={"slide_type": "slide"}
# The random intercept is partial pooling again, and with Grunfeld's twenty rows to a firm it hardly
# pools at all. With few rows it pools more, and lets some of the confounding back in, because its
# story says that the offsets are unrelated to the features. We can see that in a world with three
# rows to a group, where the offset raises both $x$ and $y$, and the true weight is 1.

# %% slideshow={"slide_type": "fragment"}
rng, group = np.random.RandomState(0), np.repeat(np.arange(150), 3)
offset = rng.normal(size=150)[group]
world = pd.DataFrame({"group": group, "x": offset + rng.normal(size=450)})
world["y"] = world["x"] + offset + rng.normal(size=450)
print(f"pooled:           {smf.ols('y ~ x', world).fit().params['x']:.1f}")
print(f"random intercept: {smf.mixedlm('y ~ x', world, groups='group').fit().params['x']:.1f}")
print(f"fixed effects:    {smf.ols('y ~ x + C(group)', world).fit().params['x']:.1f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Only the fixed effects find the truth. Use them when you want a weight and fear that the groups
# confound it. Use a random intercept when you want the groups' own levels.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: what can fixed effects answer?
#
# You have five years of yearly results for 200 schools, and give each school a dummy. Which weight
# can you no longer estimate?
#
# - **a.** That of the year's class size
# - **b.** That of the year's spending on each pupil
# - **c.** That of being in a city
# - **d.** That of having a new head teacher that year

# %% tags=["exercise"]
answer = ...

check("26-fixed", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How much evidence is there?
#
# Lesson 20 showed that copies of a row fool the standard error. Rows that share an offset are
# partial copies. To mend the formula, recall how it went. A weight is a mix of the targets, so its
# error is the same mix of their noises:
#
# $$
# \text{error} = m_1 \varepsilon_1 + m_2 \varepsilon_2 + \dots + m_n \varepsilon_n .
# $$
#
# We squared this, and dropped each product of two different noises, since those average zero.
# Within a group, they do not. So first add up the terms of each group, and call the total $T_g$.
# Different *groups* are independent, so products of their totals do drop out:
#
# $$
# \text{standard error} = \sqrt{T_1^2 + T_2^2 + \dots + T_G^2} .
# $$
#
# With residuals in place of the unknown noises, this is the **clustered standard error** for $G$
# groups.

# %% [markdown] slideshow={"slide_type": "slide"}
# Here it is for six rows in three groups. For one feature, $m_i$ is the centred $x_i$, divided by
# the sum of the squares of all of them.

# %% slideshow={"slide_type": "fragment"}
six = pd.DataFrame({"g": [0, 0, 1, 1, 2, 2], "x": [1, 1, 2, 2, 6, 6], "y": [3, 4, 2, 2, 7, 8]})
line, centred = smf.ols("y ~ x", six), six["x"] - six["x"].mean()
totals = (centred / np.sum(centred**2) * line.fit().resid).groupby(six["g"]).sum()
print("totals:", totals.round(3).tolist(), f" by hand: {np.sqrt(np.sum(totals**2)):.3f}")
options = {"groups": six["g"], "use_correction": False}
print(f"statsmodels: {line.fit(cov_type='cluster', cov_kwds=options).bse['x']:.3f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Residuals are a little smaller than the noise, so statsmodels normally enlarges the result. We
# turned that correction off to compare. Leave it on in real work.

# %% [markdown] slideshow={"slide_type": "slide"}
# Does it work? We simulate studies with ten rows to a group, in which a group shares much of its
# $x$ and of its noise. The true weight is 0. `use_t=True` takes Student's t with $G - 1$ degrees of
# freedom.

# %% slideshow={"slide_type": "fragment"}
rng = np.random.RandomState(0)
for G in [5, 50]:
    group, held = np.repeat(np.arange(G), 10), []
    for _ in range(400):
        x, y = rng.normal(size=(2, G))[:, group] + rng.normal(0, 0.5, (2, 10 * G))
        line = sm.OLS(y, sm.add_constant(x))
        both = line.fit(), line.fit(cov_type="cluster", cov_kwds={"groups": group}, use_t=True)
        held.append([low < 0 < high for low, high in (fit.conf_int()[1] for fit in both)])
    usual, clustered = np.mean(held, axis=0)
    print(f"{G:2} groups: usual intervals hold {usual:.0%}, clustered ones {clustered:.0%}")

# %% [markdown] given="95" slideshow={"slide_type": "fragment"}
# The usual 95% intervals miss nearly half the time, and more groups do not help. The clustered ones
# come close with 50 groups. With 5 they fall short: five totals are too few to measure a spread.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now the real cars, where each model appears in many versions. This is the whole job: number the
# groups, and pass the numbers to `fit`. Drop incomplete rows first, so that the numbers line up
# with the rows that are fitted.

# %% slideshow={"slide_type": "fragment"}
recent = cars.query("year > 2000").dropna(subset=["msrp", "engine_hp", "year"])
groups = recent.groupby(["make", "model"]).ngroup()
price = smf.ols("np.log(msrp) ~ np.log(engine_hp) + year", recent)
honest = price.fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
print(f"{len(recent):,} cars of {groups.nunique()} models")
for name, fit in [("usual", price.fit()), ("clustered", honest)]:
    weight, (low, high) = fit.params["np.log(engine_hp)"], fit.conf_int().loc["np.log(engine_hp)"]
    print(f"{name:9} elasticity of power {weight:.2f}, from {low:.2f} to {high:.2f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The weight is the same, and the honest interval is several times as wide. Nothing in the usual
# summary would have warned us.

# %% [markdown]
# Clustering changes the interval, and fixed effects change the weight, so neither replaces the
# other. Grunfeld's firms need both, because a firm's good years come in runs, which its dummy does
# not remove.

# %%
options = {"groups": firms.groupby("firm").ngroup()}
final = smf.ols(formula + " + C(firm)", firms).fit(cov_type="cluster", cov_kwds=options, use_t=True)
for name, fit in [("usual", fits["fixed effects"]), ("clustered", final)]:
    print(f"{name:9} interval for capital:", fit.conf_int().loc["capital"].round(2).tolist())

# %% [markdown]
# With only ten firms, treat even the wider interval as hopeful.
#
# Which groups? They must be independent of *each other*. Suppose that you ask what a holiday does
# to a chain's sales. All its shops share each holiday, and that week's luck, so clustering by shop
# leaves the interval far too short. Cluster by what your column is set for, which here is the date.
# If two groupings are plausible, try both, and report the wider interval.

# %% [markdown]
# ### Exercise: find the bug
#
# `table` has the columns `sales`, `price`, `shop` and `week`. The shops are independent of each
# other, but each shop's weeks are alike. This function should return the standard error of the
# price's weight, allowing for that. Its answers are too small.


# %% tags=["exercise"]
def price_error(table):
    groups = table.groupby(["shop", "week"]).ngroup()
    fit = smf.ols("sales ~ price", table).fit(cov_type="cluster", cov_kwds={"groups": groups})
    return fit.bse["price"]


check("26-cluster", price_error)

# %% [markdown] tags=["lab"]
# ## Lab: compare within groups
#
# Do richer districts have dearer homes, or do they just lie in dearer parts of the state? Compare
# each district only with its neighbours. The next cell cuts the map into squares, half a degree on
# each side. In every step, `groups` is an array with a whole number for each row, which names its
# group.

# %% tags=["lab"]
import numpy as np
import pandas as pd

from helpers import check, load_housing, solved

districts = load_housing()
squares = districts.groupby([districts["latitude"] // 0.5, districts["longitude"] // 0.5]).ngroup()
squares = squares.to_numpy()
incomes, values = np.log(districts[["median_income", "median_house_value"]].to_numpy()).T

# %% [markdown] tags=["lab"]
# **Step 1.** Return an array of the `values`, in the same order, each with its own group's mean
# taken off. pandas can help: start from `pd.Series(values).groupby(groups)`, and end with
# `.to_numpy()`.


# %% tags=["lab", "exercise"]
def demean(values, groups):
    return ...


check("26-lab-demean", demean)

# %% [markdown] tags=["lab"]
# **Step 2.** Return the weight of `x` in a model of `y` with a fixed effect for each group. Make no
# dummies. Once both arrays are demeaned, the weight is their dot product, divided by that of `x`
# with itself.


# %% tags=["lab", "exercise"]
def within_slope(x, y, groups):
    return ...


check("26-lab-within", within_slope)

# %% [markdown] tags=["lab"]
# **Step 3.** Return that weight's clustered standard error, with no correction. Use the demeaned
# arrays throughout, both for the $m_i$ and for the residuals.


# %% tags=["lab", "exercise"]
def within_error(x, y, groups):
    return ...


check("26-lab-error", within_error)

# %% [markdown] tags=["lab"]
# When all three steps pass, this cell gives the elasticity of value to income, across the state and
# within the squares. It also shows the standard error that we would get by treating every district
# as independent.

# %% tags=["lab"]
if solved("26-lab-within") and solved("26-lab-error"):
    print(f"across the state: {within_slope(incomes, values, np.zeros_like(squares)):.2f}")
    inside, error = within_slope(incomes, values, squares), within_error(incomes, values, squares)
    print(f"within {squares.max() + 1} squares: {inside:.2f}, with a standard error of {error:.3f}")
    across, up = np.asarray(demean(incomes, squares)), np.asarray(demean(values, squares))
    terms = across / (across @ across) * (up - inside * across)
    print(f"if the districts were independent: {np.sqrt(terms @ terms):.3f}")

# %% [markdown] tags=["lab"]
# How much of the state-wide weight came from location? Try squares of a tenth of a degree. What do
# they adjust for that the large ones do not?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# | You want | Use | In code |
# |---|---|---|
# | A level for each group, from few rows | Partial pooling | `smf.mixedlm(formula, table, groups="shop")` |
# | A weight that the groups do not confound | Fixed effects | `+ C(shop)` in the formula |
# | An honest interval, given many groups | Clustered errors | `.fit(cov_type="cluster", cov_kwds={"groups": ...})` |
# | An honest score on new groups | Lesson 12's grouped folds | scikit-learn's `GroupKFold` |

# %% [markdown]
# Next: [27 · What about next month?](27_time.ipynb)
