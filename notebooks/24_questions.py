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
# # 24 · Does the region matter?
#
# A lender is about to expand from inland California to the coast, and asks you a question: are
# homes dearer there, or do richer people simply live there? Nobody wants predictions. They want a
# few sentences, with a number that they can rely on. This lesson goes from the table to those
# sentences.
#
# - **You will learn** to put categories and logs in a formula and read their weights, to choose
#   which columns to adjust for, to test several weights at once, and to write the answer.
# - **You need** dummies ([lesson 08](08_features.ipynb)), and standard errors and intervals
#   ([lesson 20](20_uncertainty.ipynb)).
# - **Time:** about 45 minutes, then 15 of optional practice, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

from helpers import check, load_housing
from helpers.workbook import plots, sliders

plots.use_style()

# %% [markdown]
# ### Exercise: recall an interval
#
# From lesson 20, without looking back: a weight's 95% interval runs from 0.1 to 0.5. What does the
# 95% describe?
#
# - **a.** The share of the rows whose own effect lies between 0.1 and 0.5
# - **b.** How often intervals made this way hold the true weight
# - **c.** The share of the target's variance that the column explains
# - **d.** The share of new targets that the model will get right

# %% tags=["exercise"]
answer = ...

check("24-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The survey
#
# Suppose that we could afford to survey 500 of lesson 11's districts, drawn at random. `value` is a
# district's median house value in dollars, and `income` is its median income in tens of thousands.
# We leave out the five districts on islands.

# %% slideshow={"slide_type": "fragment"}
names = {"median_house_value": "value", "median_income": "income", "total_rooms": "rooms"}
regions = {"INLAND": "inland", "<1H OCEAN": "hour", "NEAR BAY": "bay", "NEAR OCEAN": "ocean"}
state = load_housing().rename(columns=names).query("ocean_proximity != 'ISLAND'")
state["region"] = state["ocean_proximity"].map(regions)
survey = state.sample(500, random_state=0)
survey.groupby("region")[["value", "income"]].mean().round(1)

# %% [markdown] slideshow={"slide_type": "fragment"}
# (`hour` is within an hour of the ocean.) Inland homes are much the cheapest, but inland incomes
# are the lowest too. A table of means cannot tell the two apart.

# %% [markdown] given="250" slideshow={"slide_type": "slide"}
# ## A category in a formula
#
# Start with six invented districts, valued in thousands. The regions' means are 310 for the bay,
# 120 inland and 250 by the ocean. Given a column of text, a formula makes the dummies for us.

# %% slideshow={"slide_type": "fragment"}
six = pd.DataFrame({"region": ["bay", "bay", "inland", "inland", "ocean", "ocean"]})
six["value"] = [290, 330, 100, 140, 240, 260]
smf.ols("value ~ region", six).fit().params.round()

# %% [markdown] slideshow={"slide_type": "fragment"}
# There is no weight for the bay. One level must go without a dummy, or the dummies would add up to
# the column of ones. It is the **reference level**. The intercept is its mean, and each weight is a
# *difference* from it: $120 - 310$ and $250 - 310$.

# %% [markdown] slideshow={"slide_type": "slide"}
# The reference is the first level in alphabetical order, unless we give an order of our own. Our
# lender is inland, so that is the natural place to compare with.

# %% slideshow={"slide_type": "fragment"}
six["region"] = pd.Categorical(six["region"], ["inland", "bay", "ocean"])
survey["region"] = pd.Categorical(survey["region"], ["inland", "hour", "bay", "ocean"])
smf.ols("value ~ region", six).fit().params.round()

# %% [markdown] slideshow={"slide_type": "fragment"}
# Every number has changed, and no prediction has: the bay still gets $120 + 190 = 310$. So never
# report a category's weight without saying what it is compared with.

# %% [markdown]
# If a category is stored as numbers, such as a shop's code, write `C(shop)` in the formula.
# Otherwise it gets a single slope, as if shop 4 were twice shop 2.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Logs are percentages
#
# Adding $w$ to a log multiplies the value by $e^w$. So when the target is a log, a weight $w$ means
# a change of $100\,(e^w - 1)$ per cent. `np.expm1` works out $e^w - 1$.

# %% slideshow={"slide_type": "fragment"}
w = np.array([0.02, 0.1, 0.5, -0.5])
pd.DataFrame({"weight": w, "per cent": 100 * np.expm1(w)}).round(2)

# %% [markdown] slideshow={"slide_type": "fragment"}
# A small weight can be read straight off: 0.02 is 2%. A large one cannot, and up is not the mirror
# of down.

# %% [markdown] slideshow={"slide_type": "slide"}
# If the feature is a log too, then multiplying it by $k$ multiplies the value by $k^w$. So 1% more
# of the feature goes with about $w$ per cent more value, and $w$ is called an **elasticity**. A
# formula can take the logs itself.

# %% slideshow={"slide_type": "fragment"}
alone = smf.ols("np.log(value) ~ region", survey).fit()
adjusted = smf.ols("np.log(value) ~ region + np.log(income)", survey).fit()
for name, fit in [("alone", alone), ("beside income", adjusted)]:
    weight = fit.params["region[T.ocean]"]
    print(f"ocean, {name}: weight {weight:.2f}, or {np.expm1(weight):+.0%}")
print(f"elasticity of income: {adjusted.params['np.log(income)']:.2f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Undoing a log gives a *typical* value, and not quite a mean. A typical district by the ocean is
# worth 78% more than one inland. Between districts *with the same income*, the gap is 54%. We say
# that the second figure is **adjusted** for income.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Which columns to adjust for
#
# Adding a column changed the answer, and it can even change the sign. So should we adjust for
# everything that we have? Suppose that we want the effect of $x$ on $y$: what would happen to $y$
# if we *changed* $x$. A third column $z$ can play three parts, where an arrow means "affects".
#
# | $z$ is a | Arrows | For $x$ = a training course and $y$ = pay |
# |---|---|---|
# | **confounder** | $x \leftarrow z \rightarrow y$ | Ambition leads people to the course, and raises pay anyway. |
# | **mediator** | $x \rightarrow z \rightarrow y$ | The course gives a skill, and the skill raises pay. |
# | **collider** | $x \rightarrow z \leftarrow y$ | A magazine profiles people for their courses or their pay. |

# %% [markdown] slideshow={"slide_type": "slide"}
# We build a world of each kind. In all three, raising $x$ by 1 truly raises $y$ by 1.

# %% slideshow={"slide_type": "fragment"}
a, b, c = np.random.RandomState(0).normal(size=(3, 5000))  # Three unrelated sources of chance.
worlds = {
    "confounder": {"z": a, "x": a + b, "y": (a + b) + 2 * a + c},  # y = x + 2z + noise
    "mediator": {"x": a, "z": a + b, "y": (a + b) + c},  # y = z + noise
    "collider": {"x": a, "y": a + b, "z": a + (a + b) + c},  # z = x + y + noise
}
for name, world in worlds.items():
    without, beside = (smf.ols(f, pd.DataFrame(world)).fit() for f in ["y ~ x", "y ~ x + z"])
    print(f"{name:10}  x alone: {without.params['x']:.1f}   beside z: {beside.params['x']:z.1f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# - **Adjust for a confounder.** Left out, its effect is credited to $x$.
# - **Do not adjust for a mediator,** if you want the whole effect. Holding the skill fixed hides
#   what the course does through it.
# - **Never adjust for a collider.** Among the people in the magazine, those with no course must
#   have got there by their pay. That link is false, and here it cancels the true one.

# %% [markdown]
# In every world the model with $z$ predicts better, so no score can make this choice. It takes
# knowledge of how the data arose. A useful first rule is to adjust for what was settled before $x$
# and could affect both, and for nothing that came after $x$.
#
# What of our income? If well-paid people seek out the coast, and bid up prices wherever they live,
# then it carries part of the region's effect. The lender asked us to set that part aside, so we
# adjust. But we will say "districts with the same income", and not "because of the sea". A claim
# about cause needs an experiment that sets $x$ at random, or a good argument that no confounder is
# missing.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: choose the columns
#
# A chain of shops wants the whole effect of a month's advertising on that month's sales. Which
# column should it adjust for?
#
# - **a.** The month's visitors, whom the advertising brings in
# - **b.** The manager's bonus, which rewards both advertising and sales
# - **c.** Every column that lowers the validation error
# - **d.** The shop's size, which sets its advertising budget

# %% tags=["exercise"]
answer = ...

check("24-adjust", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One test for several weights
#
# The region has three weights, and their p-values depend on the reference. To ask whether the
# region matters *at all*, we fit with it and without it. Such models are **nested**: the small one
# is the big one with some weights held at zero.
#
# The big model never has the larger sum of squared residuals, $L$. Even a useless column lowers
# $L$, on average by the noise's variance, which we estimate by
# $s^2 = L_\text{big} / \text{degrees of freedom}$. So we compare the drop for each added weight
# with that:
#
# $$
# F = \frac{(L_\text{small} - L_\text{big}) \,/\, \text{added weights}}{s^2} .
# $$
#
# Useless columns give an $F$ near 1. This is the **F-test**.

# %% [markdown] slideshow={"slide_type": "slide"}
# Our six districts were worth 290 and 330, 100 and 140, and 240 and 260. Their residuals from the
# three regions' means are ±20, ±20 and ±10. So $L_\text{big} = 1800$, on $6 - 3$ degrees of
# freedom. The small model, `value ~ 1`, has one mean for all. `anova_lm` takes the small fit, and
# then the big one.

# %% slideshow={"slide_type": "fragment"}
small_loss = np.sum((six["value"] - six["value"].mean()) ** 2)
print(f"by hand: F = {((small_loss - 1800) / 2) / (1800 / 3):.2f}")
sm.stats.anova_lm(smf.ols("value ~ 1", six).fit(), smf.ols("value ~ region", six).fit()).round(2)

# %% [markdown] slideshow={"slide_type": "fragment"}
# `ssr` is $L$, and the last column is the p-value: if the regions were alike, only about 1% of
# samples would give so large an $F$.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Is the gap the same everywhere?
#
# Perhaps the coast adds more to poor districts than to rich ones. That is an **interaction**.
# `region * np.log(income)` adds each dummy times log income, and so gives every region its own
# slope.

# %% alt="Value against income for the 500 districts, on log scales, with a fitted line for each region. The inland line lies well below the other three, and all four are nearly parallel." slideshow={"slide_type": "fragment"} tags=["hide-input"]
slopes = smf.ols("np.log(value) ~ region * np.log(income)", survey).fit()
for (region, rows), marker in zip(survey.groupby("region"), "os^D", strict=True):
    rows = rows.sort_values("income")
    dots = plt.loglog(rows["income"], rows["value"], marker, markersize=3, alpha=0.4, label=region)
    plt.plot(rows["income"], np.exp(slopes.predict(rows)), color=dots[0].get_color())
plots.plain_ticks(plt.gca().xaxis, plt.gca().yaxis)
plots.show("Inland is cheaper at every income", "Income (tens of thousands of $)", "Value ($)")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The lines are roughly parallel. Is the difference more than luck? If so, there is no single gap to
# report.

# %% [markdown] slideshow={"slide_type": "slide"}
# We now have three nested models: income, then the region, then a slope for each region. Each row
# tests what it adds to the row above, with $s^2$ from the biggest model.

# %% slideshow={"slide_type": "fragment"}
fits = [smf.ols("np.log(value) ~ np.log(income)", survey).fit(), adjusted, slopes]
tests = sm.stats.anova_lm(*fits)[["df_diff", "F", "Pr(>F)"]]
tests = tests.assign(AIC=[fit.aic for fit in fits], BIC=[fit.bic for fit in fits])
tests.set_axis(["income", "+ region", "+ slopes"]).round(2)

# %% [markdown] slideshow={"slide_type": "fragment"}
# The region matters, with an $F$ of 62. The survey gives no clear sign that the slopes differ.
#
# **AIC** and **BIC** are scores in which lower is better. Both are $n \log(L / n)$, plus a
# constant, plus a charge for each weight: 2 in AIC, and $\log n$ in BIC. Both choose the middle
# model.

# %% [markdown]
# AIC aims at the model that would predict best, and BIC leans towards fewer weights. Unlike the
# F-test, they can compare models that are not nested. But all three need the *same rows and the
# same target* in each fit. A formula silently drops any row with a gap in one of its columns, so
# drop those rows yourself first.

# %% [markdown] given="0.75" slideshow={"slide_type": "slide"}
# ## Columns that say the same thing
#
# Should we also adjust for a district's size? We have three measures of it, and they rise and fall
# together. A weight is learned only from the part of its column that the *other* columns cannot
# predict. If they predict it with an $R^2$ of 0.75, a quarter of its variance is left, and its
# standard error doubles. In general, the squared standard error is multiplied by the **variance
# inflation factor**,
#
# $$
# \text{VIF} = \frac{1}{1 - R^2} .
# $$

# %% alt="Two fitted weights from each of 400 samples. With strongly correlated columns they form a long thin cloud, in which one weight is high when the other is low. A slider sets the correlation." slideshow={"slide_type": "slide"} tags=["hide-input"]
sliders.inflation()

# %% [markdown] slideshow={"slide_type": "fragment"}
# We fit two correlated columns to many samples, and each dot is one sample's pair of weights. As
# the columns grow alike, the fit still knows the sum of the weights, but not how to share it out.

# %% slideshow={"slide_type": "slide"}
from statsmodels.stats.outliers_influence import variance_inflation_factor

sizes = " + np.log(households) + np.log(rooms) + np.log(population)"
crowded = smf.ols("np.log(value) ~ region + np.log(income)" + sizes, survey).fit()
A = crowded.model.exog  # The design matrix, with the ones first.
vifs = [variance_inflation_factor(A, column) for column in range(1, A.shape[1])]
pd.DataFrame({"weight": crowded.params, "error": crowded.bse}).iloc[1:].assign(VIF=vifs).round(2)

# %% [markdown] slideshow={"slide_type": "fragment"}
# Households have a VIF of 18, so their standard error is about four times what it would be if the
# column were unrelated to the others. The region's VIFs are small. A large VIF matters only for a
# weight that you mean to report.

# %% [markdown]
# The ocean's weight did move, from 0.43 to 0.38, since it now compares districts of the same size
# too. The lender asked only about income, so we leave the sizes out.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A typical district, or this district?
#
# What is an inland district with an income of 4 worth? That is two questions. The *mean* log value
# of all such districts is uncertain only because the weights are. *One* district also has its own
# noise, and needs the wider **prediction interval**. `get_prediction` gives both, and `np.exp`
# turns them into dollars.

# %% slideshow={"slide_type": "fragment"}
new = pd.DataFrame({"region": ["inland", "ocean"], "income": [4, 4]}, index=["inland", "ocean"])
ranges = adjusted.get_prediction(new).summary_frame(alpha=0.05).set_axis(new.index)
np.exp(ranges.drop(columns="mean_se")).round(-3)

# %% [markdown] slideshow={"slide_type": "fragment"}
# `mean_ci` is for the typical district, and `obs_ci` for a single one. The regions' typical values
# are far apart, and yet their single districts overlap widely.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The whole job
#
# Choose the question and the columns to adjust for *before* you look at any p-value. Then drop the
# incomplete rows, count each level, set the reference, and fit. Lesson 20's HC3 errors allow for
# unequal spread, and `use_t=True` keeps Student's t.

# %% slideshow={"slide_type": "fragment"}
table = survey  # With a file of your own, this is pd.read_csv("survey.csv").
table = table.dropna(subset=["value", "region", "income"])
table["region"] = pd.Categorical(table["region"], ["inland", "hour", "bay", "ocean"])
print(len(table), "rows:", table["region"].value_counts().to_dict())
final = smf.ols("np.log(value) ~ region + np.log(income)", table).fit(cov_type="HC3", use_t=True)

# %% [markdown]
# After the lab is a checklist for a table of your own. Whatever the table, look at the residuals
# before you believe any number.

# %% alt="Residuals against fitted log values. The cloud is roughly level but lifts a little at both ends, with a straight slanting edge at the upper right where values are capped." slideshow={"slide_type": "slide"} tags=["hide-input"]
plt.plot(final.fittedvalues, final.resid, ".", alpha=0.5)
plt.axhline(0, color="black", linewidth=1)
print(f"at the cap: {np.mean(table['value'] > 500_000):.0%}")
plots.show("A slight bend, and a straight edge from the cap", "Fitted log value", "Residual")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The slanting edge is the census's cap on values. The cloud also lifts a little at both ends. Such
# a bend calls for a refit with a square, which here leaves the region's weights almost as they are.

# %% [markdown] slideshow={"slide_type": "slide"}
# Last come the test of the region as a whole, and each gap with its interval. `wald_test_terms` is
# the F-test of each term, made with the HC3 errors, which `anova_lm` would ignore.

# %% slideshow={"slide_type": "fragment"}
print(final.wald_test_terms(scalar=True).table.loc[["region"]].round(3))
gaps = final.conf_int().set_axis(["low", "high"], axis=1).assign(estimate=final.params)
(100 * np.expm1(gaps.filter(like="region", axis=0))).round()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The answer
#
# > Yes, the region matters. Among districts with the same median income, homes near the ocean are
# > typically worth 54% more than homes inland (95% interval: 38% to 72%). The gap is 56% within an
# > hour of the ocean, and 79% near the bay. This comes from a regression of log house value on
# > region and log income, in a random sample of 500 Californian districts from 1990. Single
# > districts vary widely around these figures. Values were capped in 3% of the districts, which
# > probably makes the gaps look a little smaller than they are. We did not adjust for jobs or for
# > the homes themselves, so this does not show that the sea is the cause.
#
# It gives the answer first, then its size, what is compared with what, the interval, the data, and
# the limits. It has no logs to undo, and no p-value.

# %% [markdown]
# Had an interval included zero, we would not write "the region does not matter". We would write "we
# found no clear difference", and give the interval, so that the reader can see how large a gap
# might have been missed.

# %% [markdown]
# ## More practice
#
# Here are an example, two checks on our work, and two exercises. They are optional, and the lab
# does not depend on them.

# %% [markdown]
# **How can adjusting change a weight's sign?** Here are six invented cars, three powerful and three
# small.

# %% alt="Six cars in two groups, by fuel economy and log price. Within each group the line rises. The single line through all six falls."
cars = pd.DataFrame({"mpg": [16, 18, 20, 30, 32, 34], "kind": ["powerful"] * 3 + ["small"] * 3})
cars["log_price"] = [10.9, 11.0, 11.1, 9.9, 10.0, 10.1]
for (kind, rows), style in zip(cars.groupby("kind"), ["o-", "s-"], strict=True):
    plt.plot(rows["mpg"], rows["log_price"], style, label=f"{kind} cars")
plt.plot(cars["mpg"], smf.ols("log_price ~ mpg", cars).fit().predict(), "k--", label="all six")
plots.show("Each group slopes up, and the whole slopes down", "Miles per gallon", "Log price")

# %% [markdown]
# Alone, economy gets a negative weight, because it stands in for being small. Adjusted for the kind
# of car, its weight is positive.

# %% [markdown]
# **Do the intervals for a typical district and a single one keep their promises?** We happen to
# have the whole state, so we can check. We run 200 surveys. For each, we ask whether its narrow
# interval holds the whole state's fitted value, and how many of the state's districts lie in their
# wide intervals.

# %%
whole = smf.ols("np.log(value) ~ region + np.log(income)", state).fit()
A, y, rng = whole.model.exog, whole.model.endog, np.random.RandomState(0)
typical, single = [], []
for _ in range(200):
    rows, others = rng.choice(len(y), (2, 500), replace=False)
    made = sm.OLS(y[rows], A[rows]).fit().get_prediction(A[others])
    (low, high), (lower, higher) = made.conf_int().T, made.conf_int(obs=True).T
    truth = A[others] @ whole.params.to_numpy()
    typical.append((low <= truth) & (truth <= high))
    single.append((lower <= y[others]) & (y[others] <= higher))
print(f"typical values held: {np.mean(typical):.0%}, single districts: {np.mean(single):.0%}")

# %% [markdown]
# Both keep their promise, or nearly.

# %% [markdown]
# **Does the bend in the residuals change our answer?** We allow for it with a square, which a
# formula needs inside `I(...)`.

# %%
bent = smf.ols("np.log(value) ~ region + np.log(income) + I(np.log(income) ** 2)", table).fit()
pd.DataFrame({"straight": final.params, "bent": bent.params}).filter(like="region", axis=0).round(2)

# %% [markdown]
# The region's weights hardly move, so we keep the model that we planned.

# %% [markdown]
# ### Exercise: read a weight
#
# In a model of `np.log(rent)`, the weight of `floor[T.basement]` is −0.36, and the reference level
# is the ground floor. By how many per cent is a basement cheaper? Answer with a positive whole
# number.

# %% tags=["exercise"]
answer = ...

check("24-percent", answer)

# %% [markdown]
# ### Exercise: find the bug
#
# `table` has the columns `value` and `income`. This function should return a 95% range, in dollars,
# for the value of *one* district with a given income. Its ranges hold far too few districts.


# %% tags=["exercise"]
def value_range(table, income):
    fit = smf.ols("np.log(value) ~ np.log(income)", table).fit()
    ends = fit.get_prediction(pd.DataFrame({"income": [income]})).summary_frame().iloc[0]
    return np.exp(ends["mean_ci_lower"]), np.exp(ends["mean_ci_upper"])


check("24-range", value_range)

# %% [markdown] tags=["lab"]
# ## Lab: answer a question about cars
#
# Does all-wheel drive cost more than front-wheel drive? And what is a cylinder worth? Write three
# tools that work on any table, and then use them. To keep the rows nearly independent, we take one
# car of each model.

# %% tags=["lab"]
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

from helpers import check, load_cars, solved

models = load_cars().sample(frac=1, random_state=0).drop_duplicates(["make", "model"])
models = models.rename(columns={"engine_hp": "hp", "engine_cylinders": "cylinders"})
models["drive"] = models["driven_wheels"].str.removesuffix("_wheel_drive")
models["drive"] = pd.Categorical(models["drive"], ["front", "all", "four", "rear"])
models = models[["msrp", "drive", "hp", "cylinders", "year"]]

# %% [markdown] tags=["lab"]
# **Step 1.** The target of `formula` is a log. Fit it to `table`, with
# `cov_type="HC3", use_t=True`. Return the weight named `term` as a change in per cent, and then the
# two ends of its 95% interval, also in per cent.


# %% tags=["lab", "exercise"]
def percent_effect(table, formula, term):
    return ...  # estimate, low, high


check("24-lab-percent", percent_effect)

# %% [markdown] tags=["lab"]
# **Step 2.** Return the ordinary $F$ that compares two nested formulas, `small` and `big`. Every
# column of `table` is used by `big`, and some may have gaps. Both fits must use the same rows.


# %% tags=["lab", "exercise"]
def nested_f(table, small, big):
    return ...


check("24-lab-nested", nested_f)

# %% [markdown] tags=["lab"]
# **Step 3.** `table` holds numeric features, with no gaps. Return the VIF of the one named
# `column`, by fitting it from all the others and an intercept. A fit's $R^2$ is its `rsquared`, and
# `" + ".join(names)` helps to write a formula.


# %% tags=["lab", "exercise"]
def vif(table, column):
    return ...


check("24-lab-vif", vif)

# %% [markdown] tags=["lab"]
# When all three steps pass, this cell gathers your evidence.

# %% tags=["lab"]
if solved("24-lab-percent") and solved("24-lab-nested") and solved("24-lab-vif"):
    complete, base = models.dropna(), "np.log(msrp) ~ "
    for column, term in [("drive", "drive[T.all]"), ("cylinders", "cylinders")]:
        for others in ["", " + np.log(hp)", " + np.log(hp) + C(year)"]:
            effect, low, high = percent_effect(complete, base + column + others, term)
            print(f"{column + others:33} {effect:+4.0f}%, from {low:+.0f}% to {high:+.0f}%")
    small = base + "np.log(hp) + cylinders + C(year)"
    print(f"F for the drive: {nested_f(models, small, small + ' + drive'):.1f}")
    print(f"VIF of cylinders: {vif(complete[['hp', 'cylinders', 'year']], 'cylinders'):.1f}")

# %% [markdown] tags=["lab"]
# A cylinder gets three different answers, and none is a mistake: each is the answer to another
# question. Is the year a confounder or a mediator? And the horsepower? Then write the paragraph on
# all-wheel drive, for a buyer who has already settled on the year and the power.

# %% [markdown]
# ## A checklist for your own table
#
# Come back to this when you have a file. Most of these slips give a result, and no error. So after
# any fit, see that `final.nobs` is the number of rows that you expect, and that `final.params` has
# the weights that you expect.
#
# | If | Then | What to do |
# |---|---|---|
# | A name has a space, a dot or a bracket | The formula fails | `table.rename(columns=...)` |
# | One cell of a numeric column says `?` | Every value gets a dummy | `pd.to_numeric(column, errors="coerce")`, before `dropna` |
# | A category is stored as 1, 2, 3 | It gets one slope | `map` the codes to names, as we did for `region` |
# | Your list of levels misspells one, or leaves it out | Its rows are dropped | Copy the levels from `value_counts()` |
# | A level has only a row or two | Its interval means little, and HC3 may give `inf` | Merge it with a similar level, or leave it out and say so |
# | The target can be zero or less | Its log gives `nan` weights | Leave out `np.log` and `100 * np.expm1`: the weights are then in the target's units. For counts, see lesson 25 |
# | The formula has `region * np.log(income)` | `region[T.ocean]` is only the gap where log income is zero, at an income of 1 | Write `np.log(income / 4)` for the gap at 4. Report it at a low, a middle and a high income |
# | One shop, person or date gives many rows | The intervals are usually too short | See lesson 26 |

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - A category's weights are differences from its reference level. With a log target, a weight $w$
#   is a change of $100\,(e^w - 1)$ per cent.
# - Adjust for confounders, and not for mediators or colliders. The data cannot say which is which.
# - The F-test, AIC and BIC compare models on the same rows. A large VIF widens the interval of its
#   own weight.
# - An interval for a mean is narrow, and one for a single row is wide.
# - An answer gives a size, a comparison, an interval, the data and the limits.

# %% [markdown]
# Next: [25 · What if the target is a count?](25_counts.ipynb)
