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
# # 25 · What if the target is a count?
#
# A health insurer must plan for its members' visits to the doctor. Many never go, many go once or
# twice a year, and a few go every week. A long tail has always sent us to the log. This time the
# log would leave the clinics badly short of doctors.
#
# - **You will learn** why undoing a log misses the total, how Poisson regression works and how to
#   read it, and how the same idea fits amounts and yes-or-no targets.
# - **You need** intervals ([lesson 20](20_uncertainty.ipynb)), and formulas and percentages
#   ([lesson 24](24_questions.ipynb)).
# - **Time:** about 45 minutes, then 5 of optional practice, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from helpers import check
from helpers.workbook import plots, sliders

plots.use_style()

# %% [markdown]
# ### Exercise: recall a percentage
#
# From lesson 24, without looking back: in a model of a log price, a dummy has a weight of 0.69. How
# do its rows compare with those of the reference level?
#
# - **a.** They cost about twice as much.
# - **b.** They cost about 69% more.
# - **c.** They cost about 69% as much.
# - **d.** They cost about 0.69 dollars more.

# %% tags=["exercise"]
answer = ...

check("25-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The log loses visits
#
# The RAND Health Insurance Experiment gave American families insurance plans at random, in the
# 1970s. Each row is one person's year, and `mdvis` counts their visits. We fit its log from the
# nine other columns, undo the log, and add up.

# %% slideshow={"slide_type": "fragment"}
health = sm.datasets.randhie.load_pandas().data
features = " + ".join(health.columns.drop("mdvis"))
logged = smf.ols("np.log1p(mdvis) ~ " + features, health).fit()
total, guess = health["mdvis"].sum(), np.expm1(logged.predict()).sum()
print(f"{len(health):,} rows, {total:,} visits; predicted {guess:,.0f}, or {guess / total:.0%}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The model finds only 60% of the visits, on the very rows that it was fitted to.

# %% [markdown] slideshow={"slide_type": "slide"}
# Four people show why. They make 0, 1, 2 and 9 visits, which is 3 each on average. With no
# features, least squares predicts the mean of the logs.

# %% slideshow={"slide_type": "fragment"}
visits = np.array([0, 1, 2, 9])
print("logs:", np.log1p(visits).round(2))
print(f"their mean, undone: {np.expm1(np.log1p(visits).mean()):.2f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The log pulls the 9 in much further than the others, and undoing the *mean* does not push it back
# out. The result is a typical value, and always lies below the mean unless all the values are
# equal. That suited the price of one car. But a total is a number of people times a mean.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Take the log of the mean
#
# The cure is to leave the counts alone, and put the log on their mean, $\mu$ or "mu":
#
# $$
# \log \mu = w_0 + w_1 x , \qquad \text{so} \qquad \mu = e^{w_0 + w_1 x} .
# $$
#
# The mean is never negative, weights still read as percentages, and a count of zero is no trouble,
# since we never take its log.
#
# We also need a story for the noise. If events come independently at a steady rate, their count
# follows the **Poisson distribution**, in which the chance of $k$ events is
# $e^{-\mu} \mu^k / (1 \times 2 \times \dots \times k)$.

# %% alt="Bars for the chance of each count under a Poisson distribution. With a mean of three it is lopsided, with a tail to the right. A slider sets the mean." slideshow={"slide_type": "slide"} tags=["hide-input"]
sliders.poisson()

# %% [markdown] slideshow={"slide_type": "fragment"}
# A small mean gives a lopsided heap against zero, and a large one gives a wide bell. One fact
# matters most: **the variance equals the mean**. A miss of 5 is routine where we expect 25, and
# astonishing where we expect 1.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Fit it by hand
#
# No formula gives these weights at one go. But we can improve a guess, by least squares. Suppose
# that a row's present mean is $\mu = 4$, and its count is $y = 5$.
#
# 1. **Where should its log move?** Adding a small $d$ to a log multiplies the mean by about
#    $1 + d$. We want a quarter more, so we aim at $\log 4 + 0.25$. In general, the **working
#    target** is $z = \log \mu + (y - \mu) / \mu$.
# 2. **How far can we trust that?** The count has a variance of $\mu$. Dividing it by $\mu$ divides
#    its variance by $\mu^2$, which leaves $1 / \mu$. A row with half the variance is worth two
#    rows, so its trust is $\mu$.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Weighted least squares** multiplies each squared residual by its row's trust. That is the same
# as multiplying the whole row by the root of its trust, and fitting as usual. Here are four people,
# with `x` illnesses and `y` visits. Our first guess is the overall mean for all.

# %% slideshow={"slide_type": "fragment"}
x, y = np.array([0, 1, 2, 3]), np.array([1, 0, 4, 7])
A, w = sm.add_constant(x), np.array([np.log(y.mean()), 0])  # A is x after a column of ones.
for step in range(1, 6):
    mu = np.exp(A @ w)
    z, root = np.log(mu) + (y - mu) / mu, np.sqrt(mu)
    w = np.linalg.lstsq(A * root[:, None], z * root)[0]
    print(f"round {step}: weights {w.round(4)}, total {np.exp(A @ w).sum():.3f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Each round gives new means, and so new targets and trusts. The weights soon settle.

# %% [markdown] slideshow={"slide_type": "slide"}
# This is **Poisson regression**, and the weights are those of maximum likelihood. In statsmodels it
# is a **generalised linear model**, or `glm`, whose `family` names the story for the noise.

# %% slideshow={"slide_type": "fragment"}
four = pd.DataFrame({"x": x, "y": y})
tiny = smf.glm("y ~ x", four, family=sm.families.Poisson()).fit()
print("weights:", tiny.params.round(4).tolist())
print("means:", tiny.predict().round(2), "add up to", tiny.predict().sum().round(3))

# %% [markdown] slideshow={"slide_type": "fragment"}
# The library agrees, and the means add up to the 12 visits. That is no luck. Least squares with an
# intercept makes the residuals, times their trusts, add up to zero. Once the weights have settled,
# each of those is $\mu \times (y - \mu) / \mu$, which is just $y - \mu$.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The real visits
#
# `lncoins` is the log of 1 plus the percentage of each bill that the patient pays. `physlm` marks a
# physical limitation. The other columns describe the plan and the person's health. A weight's
# **rate ratio**, $e^w$, is what one more unit multiplies the mean by.

# %% slideshow={"slide_type": "fragment"}
poisson = smf.glm("mdvis ~ " + features, health, family=sm.families.Poisson()).fit()
print(f"predicted visits: {poisson.predict().sum():,.0f}")
weights = pd.DataFrame({"weight": poisson.params, "rate ratio": np.exp(poisson.params)})
weights.loc[["Intercept", "lncoins", "physlm"]].round(4)

# %% [markdown] slideshow={"slide_type": "fragment"}
# The total is right. Other things equal, people with a limitation make 1.31 times as many visits,
# and people who pay more of the bill make fewer. `predict` gives counts, with no log to undo.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Counts over unequal times
#
# Every row of the health table was one year. Often the rows differ in their **exposure**: the time,
# distance or number of people over which events were counted. Which of these vans are safer?

# %% slideshow={"slide_type": "fragment"}
vans = pd.DataFrame({"new": [0, 0, 1, 1], "years": [1, 2, 4, 8], "crashes": [2, 4, 3, 9]})
plain = smf.glm("crashes ~ new", vans, family=sm.families.Poisson()).fit()
fair = smf.glm("crashes ~ new", vans, family=sm.families.Poisson(), exposure=vans["years"]).fit()
print(f"rate ratio without exposure: {np.exp(plain.params['new']):.1f}")
print(f"rate ratio with exposure:    {np.exp(fair.params['new']):.1f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The new kind had twice the crashes, but in four times the years. By hand, the old rate is
# $6 / 3 = 2$ a year, and the new is $12 / 12 = 1$. With `exposure`, the mean is the years times
# $e^{w_0 + w_1 x}$, so the weights describe a rate.

# %% [markdown]
# To predict for new rows, pass theirs too: `fair.predict(rows, exposure=rows["years"])`. If you
# leave it out, you get the rate for one year.

# %% [markdown]
# ### Exercise: from a rate to a count
#
# A Poisson model of a town's burglaries has its thousands of homes as the exposure. The intercept
# is $\log 3$, and the weight of `city` is $\log 2$. How many burglaries does it expect in a city
# with 5,000 homes? Answer with the number.

# %% tags=["exercise"]
answer = ...

check("25-exposure", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## More spread than the story allows
#
# The standard errors lean on the variance being equal to the mean. Is it? Here are the real counts,
# beside the counts that our model would produce.

# %% alt="The share of people with each number of visits, as bars, and the Poisson model's shares, as a line. The real counts have far more zeros and a longer tail." slideshow={"slide_type": "fragment"} tags=["hide-input"]
counts = np.arange(16)
expected = [stats.poisson.pmf(count, poisson.predict()).mean() for count in counts]
plt.bar(counts, [np.mean(health["mdvis"] == count) for count in counts], label="real")
plt.plot(counts, expected, "o-", color=plots.ORANGE, label="Poisson model")
plots.show("Real people differ more than the model allows", "Visits in a year", "Share of rows")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Far more people never go than the model expects, and more go very often.

# %% [markdown] slideshow={"slide_type": "slide"}
# People differ in ways that our columns miss, and one visit leads to another. To measure the
# excess, divide each squared residual by the variance that the story promises, and average over the
# degrees of freedom. This is **Pearson's dispersion**, and it should be near 1:
#
# $$
# \text{dispersion} = \frac{1}{\text{degrees of freedom}} \sum_i \frac{(y_i - \mu_i)^2}{\mu_i} .
# $$

# %% slideshow={"slide_type": "fragment"}
mu = poisson.predict()
print(f"by hand:     {np.sum((health['mdvis'] - mu) ** 2 / mu) / poisson.df_resid:.2f}")
print(f"statsmodels: {poisson.pearson_chi2 / poisson.df_resid:.2f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The variance is over six times what the story allows. That is **overdispersion**, and real counts
# often have it.

# %% [markdown] slideshow={"slide_type": "slide"}
# What harm does it do? We simulate 200 studies with a true weight of 0.3, in which each person's
# mean is multiplied by a hidden factor that averages 1. `cov_type="HC0"` asks for **robust**
# errors. Like lesson 20's HC3, they take the spread from the residuals and not from the story. With
# this many rows, a 95% interval is 1.96 standard errors each way.

# %% slideshow={"slide_type": "fragment"}
rng, found = np.random.RandomState(0), []
for _ in range(200):
    feature, hidden = rng.normal(size=500), rng.exponential(size=500)
    seen = rng.poisson(hidden * np.exp(1.5 + 0.3 * feature))
    model = sm.GLM(seen, sm.add_constant(feature), family=sm.families.Poisson())
    usual, robust = model.fit(), model.fit(cov_type="HC0")
    found.append([usual.params[1], usual.bse[1], robust.bse[1]])
estimates, *errors = np.transpose(found)
print(f"mean weight: {estimates.mean():.2f}")
for name, error in zip(["usual", "robust"], errors, strict=True):
    print(f"{name} intervals hold the truth: {np.mean(np.abs(estimates - 0.3) < 1.96 * error):.0%}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The weight is still right on average. Only its interval is wrong, and robust errors very nearly
# mend that.

# %% [markdown] slideshow={"slide_type": "slide"}
# So for counts, make robust errors your habit. This is the whole job, from a table to a rate ratio
# with its interval.

# %% slideshow={"slide_type": "fragment"}
model = smf.glm("mdvis ~ " + features, health, family=sm.families.Poisson())
robust = model.fit(cov_type="HC0")
for name, fit in [("usual", poisson), ("robust", robust)]:
    low, high = np.exp(fit.conf_int().loc["physlm"])
    print(f"{name:6} rate ratio {np.exp(fit.params['physlm']):.2f}, from {low:.2f} to {high:.2f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The estimate is the same, and the robust interval is nearly three times as wide.

# %% [markdown]
# Even that interval is somewhat short, since each person gave several years and this table does not
# say whose they are. Lesson 26 takes up such groups. And if you need the chance of each count, and
# not just the mean, use a story with more spread: `smf.negativebinomial` fits the usual one.

# %% [markdown]
# ### Exercise: read a dispersion
#
# A Poisson model of daily orders has a dispersion of 9. What should you expect?
#
# - **a.** Its predictions add up to a ninth of the true total.
# - **b.** Its weights are about three times too large.
# - **c.** Its usual intervals are about a third as wide as they should be.
# - **d.** Its usual intervals are about nine times as wide as they should be.

# %% tags=["exercise"]
answer = ...

check("25-dispersion", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Amounts
#
# Bills and insurance claims are not counts, but undoing their log misses the total in just the same
# way. Their spread is usually a *percentage* of their mean, so the variance grows as $\mu^2$. The
# **Gamma** family tells that story. Here are 5,000 invented bills, with a true weight of 0.5. We
# must ask for the log, which is called the model's **link**.

# %% slideshow={"slide_type": "fragment"}
rng = np.random.RandomState(0)
bills = pd.DataFrame({"nights": rng.randint(5, size=5000)})
bills["amount"] = np.exp(6 + 0.5 * bills["nights"] + rng.normal(size=5000))
by_log = smf.ols("np.log(amount) ~ nights", bills).fit()
family = sm.families.Gamma(link=sm.families.links.Log())
gamma = smf.glm("amount ~ nights", bills, family=family).fit(cov_type="HC0")
total = bills["amount"].sum()
print(f"weights: log {by_log.params['nights']:.2f}, Gamma {gamma.params['nights']:.2f}")
print(f"log:   {np.exp(by_log.predict()).sum() / total:.0%} of the total")
print(f"Gamma: {gamma.predict().sum() / total:.0%} of the total")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Both find the weight, but only Gamma finds the total.

# %% [markdown]
# Gamma's total is close, and not exact as Poisson's is. It also needs every amount to be above
# zero. If some are zero, use the Poisson family with robust errors: nothing in our loop needed
# whole numbers. For prediction in a pipeline, scikit-learn has `PoissonRegressor` and
# `GammaRegressor`, which add a ridge penalty unless you set `alpha=0`.

# %% [markdown] given="0.75" slideshow={"slide_type": "slide"}
# ## Yes or no
#
# Did a person see a doctor at all? The mean of a column of zeros and ones is a chance, and must
# stay between 0 and 1. So we put the log on the **odds**, $\mu / (1 - \mu)$: a chance of 0.75 is
# odds of 3 to 1. Adding a small $d$ to the log of the odds adds about $d \, \mu (1 - \mu)$ to the
# chance, and the variance is $\mu (1 - \mu)$ too. So our two steps give that in place of $\mu$, as
# the working target's divisor and as the trust. This is **logistic regression**.

# %% slideshow={"slide_type": "fragment"}
health["went"] = (health["mdvis"] > 0).astype(int)
A, w = sm.add_constant(health[["lncoins", "physlm"]].to_numpy()), np.zeros(3)
for _ in range(5):
    mu = 1 / (1 + np.exp(-A @ w))  # From the log of the odds to the chance.
    variance = mu * (1 - mu)
    z, root = A @ w + (health["went"].to_numpy() - mu) / variance, np.sqrt(variance)
    w = np.linalg.lstsq(A * root[:, None], z * root)[0]
logistic = smf.glm("went ~ lncoins + physlm", health, family=sm.families.Binomial()).fit()
print("by hand:", w.round(3), " statsmodels:", logistic.params.to_numpy().round(3))

# %% [markdown] slideshow={"slide_type": "slide"}
# Here $e^w$ multiplies the odds, and not the chance. That is easy to misread, so report some
# chances too. Take two people whose `lncoins` is 0, without a limitation and with one.

# %% slideshow={"slide_type": "fragment"}
chances = logistic.predict(pd.DataFrame({"lncoins": [0, 0], "physlm": [0, 1]}))
print(f"odds ratio {np.exp(logistic.params['physlm']):.2f}; chances {chances.round(2).tolist()}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The odds are 1.62 times as high, but the chance rises only from 0.71 to 0.80.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One idea, three targets
#
# | Target | Family | Link | Variance grows as | $e^w$ multiplies |
# |---|---|---|---|---|
# | A count | `Poisson` | $\log \mu$ | $\mu$ | the mean |
# | An amount | `Gamma` | $\log \mu$ | $\mu^2$ | the mean |
# | Yes or no | `Binomial` | $\log (\mu / (1 - \mu))$ | $\mu (1 - \mu)$ | the odds |
#
# Least squares belongs in that table too, with no link and a constant variance. Its working target
# is then $y$ itself, which is why it needs only one round.

# %% [markdown]
# ## More practice
#
# This exercise is optional. The lab does not depend on it.

# %% [markdown]
# ### Exercise: find the bug
#
# `table` has the columns `crashes`, `new` and `years`, and `planned` has `new` and `years`. This
# function should return the total of the crashes to expect in the planned vans. It gives the same
# total however long they are to be driven.


# %% tags=["exercise"]
def expected_crashes(table, planned):
    family = sm.families.Poisson()
    fit = smf.glm("crashes ~ new", table, family=family, exposure=table["years"]).fit()
    return fit.predict(planned).sum()


check("25-planned", expected_crashes)

# %% [markdown] tags=["lab"]
# ## Lab: write Poisson regression
#
# How many people live in a district? That is a count, and its exposure is the number of households.
# Write a Poisson regression that takes an exposure, and find out whether inland households are
# larger. The first column of `design` is the ones.

# %% tags=["lab"]
import numpy as np
import statsmodels.api as sm

from helpers import check, load_housing, solved

districts = load_housing().sample(2000, random_state=0)
inland = districts["ocean_proximity"] == "INLAND"
design = np.column_stack([np.ones(2000), inland, np.log(districts["median_income"])])
people, households = districts["population"].to_numpy(), districts["households"].to_numpy()

# %% [markdown] tags=["lab"]
# **Step 1.** Return the weights of the weighted least-squares fit of the array `z` from the design
# matrix `A`. Each row's squared residual counts `trust` times.


# %% tags=["lab", "exercise"]
def weighted_fit(A, z, trust):
    return ...


check("25-lab-weighted", weighted_fit)

# %% [markdown] tags=["lab"]
# **Step 2.** Do one round: from the weights `w`, return better ones. The means are now
# `exposure * np.exp(A @ w)`. The working target is `A @ w`, which leaves out the exposure, plus
# $(y - \mu) / \mu$.


# %% tags=["lab", "exercise"]
def improve(A, y, exposure, w):
    return ...


check("25-lab-round", improve)

# %% [markdown] tags=["lab"]
# **Step 3.** Return the settled weights. Start with the log of the overall rate as the intercept,
# and zero for the other weights. Then do 25 rounds.


# %% tags=["lab", "exercise"]
def fit_poisson(A, y, exposure):
    return ...


check("25-lab-fit", fit_poisson)

# %% [markdown] tags=["lab"]
# **Step 4.** Return Pearson's dispersion for the counts `y` and their fitted means `mu`. The fit
# had `k` weights, counting the intercept.


# %% tags=["lab", "exercise"]
def dispersion(y, mu, k):
    return ...


check("25-lab-dispersion", dispersion)

# %% [markdown] tags=["lab"]
# When all four steps pass, this cell sets your fit beside the library's.

# %% tags=["lab"]
if solved("25-lab-fit") and solved("25-lab-dispersion"):
    yours = fit_poisson(design, people, households)
    theirs = sm.GLM(people, design, family=sm.families.Poisson(), exposure=households)
    print("yours:", np.round(yours, 4), " statsmodels:", theirs.fit().params.round(4))
    print(f"dispersion: {dispersion(people, households * np.exp(design @ yours), 3):.0f}")
    for errors in ["nonrobust", "HC0"]:
        low, high = np.exp(theirs.fit(cov_type=errors).conf_int()[1])
        print(f"inland rate ratio, {errors}: from {low:.3f} to {high:.3f}")

# %% [markdown] tags=["lab"]
# Which interval would you report, and what does it say about inland households? The dispersion is
# enormous. Find the district that adds most to it, and decide whether it belongs in a study of
# households.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Undoing a log gives a typical value, and misses the total. A generalised linear model puts the
#   log on the mean.
# - Poisson regression is weighted least squares, repeated. Its means add up to the total, and $e^w$
#   is a rate ratio. Give it the exposure when rows differ in time or size.
# - Counts are often overdispersed, so use robust errors.
# - Gamma for amounts and logistic regression for yes or no are the same idea, with another variance
#   or link.

# %% [markdown]
# Next: [26 · What if the rows come in groups?](26_groups.ipynb)
