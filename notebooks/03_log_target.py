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

# %% [markdown] given="5,000 10,000 500,000" slideshow={"slide_type": "slide"}
# # 03 · Why model the log of the price?
#
# Missing by <span>\$</span>5,000 is a disaster on a <span>\$</span>10,000 car and a triumph on a
# <span>\$</span>500,000 one. A model trained on dollars cannot tell the two apart. One small change
# to the target fixes that.
#
# - **You will learn** what a logarithm does to a long tail, how to undo it, what an error means
#   afterwards, and when not to use it.
# - **You need** histograms, from [lesson 02](02_exploring.ipynb). Logarithms are explained here.
# - **Time:** about 30 minutes, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns

from helpers import check, load_cars, log_target
from helpers.workbook import plots, sliders

plots.use_style()
cars = load_cars()
price = cars["msrp"]

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall lesson 02
#
# A column's mean is far above its median. What does that suggest?
#
# - **a.** A long tail of large values
# - **b.** A long tail of small values
# - **c.** Many gaps, which drag the median down
# - **d.** That most of its values lie above the mean

# %% tags=["exercise"]
answer = ...

check("03-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The long tail
#
# Here are the prices twice: all of them, and then only those under <span>\$</span>100,000.

# %% alt="Two histograms of price. On the full range nearly all cars are in the first bars. Zoomed in, there is a hump near 28,000 dollars and a spike at 2,000." slideshow={"slide_type": "-"} tags=["hide-input"]
figure, (whole, zoomed) = plt.subplots(1, 2)
sns.histplot(price / 1000, bins=40, ax=whole)
sns.histplot(price[price < 100_000] / 1000, bins=40, ax=zoomed)
plots.label(whole, "A few cars stretch the axis", "Price ($ thousands)", "Cars")
plots.show("Most are in a narrow band", "Price ($ thousands)", "Cars")

# %% [markdown] slideshow={"slide_type": "notes"}
# On the left, nearly every car is squeezed into the first few bars, and the rest of the axis
# serves cars too rare to see. On the right is the ordinary market, with the spike at the price
# floor.

# %% [markdown] slideshow={"slide_type": "slide"}
# Why should that trouble a model? We will train ours by making the *squares* of its misses small.
# Suppose that it begins by guessing the mean for every car. How much of the total squared miss
# would come from the dearest 1% of cars?

# %% slideshow={"slide_type": "-"}
dearest = price > price.quantile(0.99)  # A mask: dearer than 99% of the cars.


def share_from_dearest(values):
    squared_miss = (values - values.mean()) ** 2
    return squared_miss[dearest].sum() / squared_miss.sum()


print(f"{share_from_dearest(price):.0%}")

# %% [markdown] slideshow={"slide_type": "-"}
# One car in a hundred accounts for 65% of the squared miss. A model trained on dollars would bend
# itself to please a few supercars, at the expense of the cars that most people buy.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What a logarithm does
#
# The **natural logarithm** of a number, $\log v$, is the power to which the constant
# $e \approx 2.718$ must be raised to give $v$. Its opposite is the **exponential**,
# $\exp(z) = e^z$. You need only one property:
#
# $$
# \log(a \times b) = \log a + \log b .
# $$
#
# A logarithm turns multiplying into adding. It follows that it turns dividing into subtracting,
# and that $\exp$ turns adding back into multiplying: $\exp(a + b) = \exp(a) \times \exp(b)$. Watch
# what happens to prices that are each ten times the last.

# %% slideshow={"slide_type": "-"}
np.log([1_000, 10_000, 100_000, 1_000_000]).round(2)

# %% [markdown] slideshow={"slide_type": "-"}
# Each step adds the same amount, about 2.3. Equal *ratios* have become equal *distances*, so the
# huge gaps among dear cars shrink, and the small gaps among cheap ones grow.

# %% [markdown] slideshow={"slide_type": "slide"}
# The logarithm is the end of a family of ever stronger squeezes. Raising prices to the power 1
# leaves them alone, the power 0.5 is the square root, and as the power shrinks towards 0, the
# *shape* of the histogram approaches that of the log. So at 0 the slider shows the log itself.

# %% [markdown] slideshow={"slide_type": "-"}
# **Skewness** measures lopsidedness: it is positive for a tail on the right and negative for a tail
# on the left.

# %% [markdown] slideshow={"slide_type": "notes"}
# Run the cell, drag the slider up to 1, and then slowly down to 0.

# %% alt="Histogram of the square root of price, which still has a tail to the right. A slider changes the power." slideshow={"slide_type": "-"} tags=["hide-input"]
sliders.log_transform(price)

# %% [markdown] slideshow={"slide_type": "notes"}
# The tail draws in, and the crowd on the left opens out until you can see its structure. At 0 the
# skewness has turned negative, because the cheap old cars now stand well apart on the left.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## `log1p` and its inverse
#
# Zero has no logarithm, since no power of $e$ gives 0. No car here is free, but many targets, such
# as sales or rainfall, can be zero. So the custom is to add 1 first. NumPy calls this `log1p`, for
# "log of 1 plus".

# %% slideshow={"slide_type": "-"}
values = np.array([0, 1, 10, 1_000, 100_000])
with np.errstate(divide="ignore"):  # NumPy would warn about log(0).
    table = pd.DataFrame({"value": values, "log": np.log(values), "log1p": np.log1p(values)})
table.round(3)

# %% [markdown] slideshow={"slide_type": "notes"}
# `log1p` sends 0 to 0, where `log` gives minus infinity. For numbers the size of a price, the two
# hardly differ.

# %% [markdown] slideshow={"slide_type": "slide"}
# From now on our target is
#
# $$
# y = \log(1 + \text{price}) ,
# $$
#
# which we will call the **log price**.

# %% alt="Histogram of log price: a roughly symmetric hump near 10.3, and a separate spike at 7.6." slideshow={"slide_type": "-"} tags=["hide-input"]
y = np.log1p(price)
print(f"share of the squared miss from the dearest 1%: {share_from_dearest(y):.0%}")
sns.histplot(y, bins=50)
plots.show("On the log scale the long tail is tamed", "Log price", "Cars")

# %% [markdown] slideshow={"slide_type": "notes"}
# The dearest cars now account for 6% of the squared miss, so they no longer rule the model. The
# spike on the left is the price floor, and the cheap old cars now supply most of the squared miss
# in their place. A logarithm changes the scale; it does not repair the data.

# %% [markdown] slideshow={"slide_type": "slide"}
# A model trained on $y$ predicts log prices, and a customer wants dollars. Undo the two steps in
# reverse order, first the log and then the added 1:
#
# $$
# \text{price} = \exp(y) - 1 .
# $$
#
# NumPy calls this `expm1`, for "exp minus 1". `np.allclose` confirms that the round trip is exact,
# apart from the computer's tiny rounding errors.

# %% slideshow={"slide_type": "-"}
np.allclose(np.expm1(y), price)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: a miss in dollars
#
# You are given an array of true log prices and an array of predicted ones. Return the true prices
# in dollars, and each car's miss in dollars (true minus predicted).


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def in_dollars(y, y_pred):
    return ...  # the true prices, then the misses


check("03-dollars", in_dollars)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Errors become ratios
#
# Subtracting logs is dividing prices. Ignoring the added 1, which is tiny beside a price, the
# amount by which a prediction $\hat{y}$ overshoots is
#
# $$
# \hat{y} - y \approx \log \frac{\text{predicted price}}{\text{true price}} .
# $$
#
# So a prediction that is too high by $d$ on the log scale is too high by a *factor* of $\exp(d)$
# in dollars, whatever the car costs. (We subtract this way round only here, so that positive means
# too high. A miss is otherwise true minus predicted.)

# %% slideshow={"slide_type": "slide"}
d = np.array([-0.7, -0.1, 0.01, 0.1, 0.7])
pd.DataFrame({"log error": d, "factor": np.exp(d), "per cent": 100 * np.expm1(d)}).round(2)

# %% [markdown] slideshow={"slide_type": "-"}
# Small log errors read directly as percentages: 0.1 is about 10%. Large ones do not, and they are
# not symmetric: 0.7 means double, while −0.7 means half. This is the notion of error that we
# wanted at the start, in which a miss is judged against the price of the car.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: read a log error
#
# A car's true price is <span>\$</span>20,000, and the predicted log price is too high by 0.4. What
# is the predicted price, to the nearest hundred dollars? You may write a calculation in place of
# the `...`.

# %% tags=["exercise"]
answer = ...

check("03-ratio", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When a log does not help
#
# A log is a tool for targets that are never negative and that vary by factors. It is not a step to
# apply by habit.
#
# - **Negative values** have no logarithm. A profit or a temperature change must stay as it is.
# - **With no tail on the right**, there is nothing to squeeze. The log of a symmetric column gains
#   a tail on the left.
# - **If every dollar counts the same**, as when forecasting total revenue, then errors in dollars
#   are the ones to make small.
# - **With values far below 1**, the added 1 swamps them, and `log1p` changes almost nothing.

# %% [markdown] slideshow={"slide_type": "slide"}
# NumPy answers the log of a negative number with `NaN` and carries on. The course's `log_target`
# is `log1p` with a check in front, and stops instead.

# %% slideshow={"slide_type": "-"}
try:
    log_target([-5, -1, 0])
except ValueError as error:
    print(error)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# Averaging on the log scale and then converting back gives a *typical* price, one that a few
# supercars cannot drag upwards. This function is meant to do that, but it always returns the
# ordinary mean. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def typical_price(prices):
    return np.expm1(np.log1p(prices.mean()))


check("03-typical", typical_price)

# %% [markdown] tags=["lab"]
# ## Lab: does a log suit house values?
#
# A log is not a step to apply by habit, so test it on the California block groups from the lab of
# lesson 02. Each row is a neighbourhood, and the target is `median_house_value`, in dollars.

# %% tags=["lab"]
import numpy as np
import pandas as pd

from helpers import check, load_housing, solved
from helpers.workbook import labs, plots

plots.use_style()
blocks = labs.working_rows(load_housing())


# %% [markdown] tags=["lab"]
# ### Exercise: measure a tail
#
# Return the skewness of a Series, ignoring any gaps. Let $d$ be each value minus the mean. The
# spread is $s = \sqrt{\text{mean of } d^2}$, and the skewness is the mean of $d^3$, divided by
# $s^3$. For 1, 1, 1 and 5 it is about 1.15.


# %% tags=["lab", "exercise"]
def skewness(values):
    return ...


check("03-lab-skew", skewness)


# %% [markdown] tags=["lab"]
# ### Exercise: choose the columns to log
#
# Return a list of the names of the numeric columns of `df` whose skewness is closer to zero after
# `np.log1p` than before, in the table's order. Skip any column that holds a negative value. Use
# your `skewness`, in a loop over the names in `.columns`.


# %% tags=["lab", "exercise"]
def worth_logging(df):
    return ...


check("03-lab-which", worth_logging)


# %% [markdown] tags=["lab"]
# ### Exercise: guess in two ways
#
# `values` holds each row's house value, and `levels` its category. Both are Series. Guess each
# row's value from all the rows of its level, itself included, in two ways: by their ordinary mean,
# and by their typical value, which is their mean on the `log1p` scale turned back into dollars.
# Return the two Series in that order, each with one guess for every row.
#
# `values.groupby(levels)` gathers the rows by level. If `means` is a Series with one entry for
# each level, `levels.map(means)` looks up every row's entry.


# %% tags=["lab", "exercise"]
def two_guesses(values, levels):
    return ...


check("03-lab-guesses", two_guesses)


# %% [markdown] tags=["lab"]
# ### Exercise: judge in two ways
#
# To find the size of some misses, square them, take the mean, and then take the square root. Given
# two Series in dollars, return two numbers: the size of the misses in dollars, and the *factor* by
# which the guesses are off, which is $\exp$ of the size of the misses on the `log1p` scale.


# %% tags=["lab", "exercise"]
def two_misses(actual, guessed):
    return ...


check("03-lab-misses", two_misses)

# %% [markdown] tags=["lab"]
# Each part of this cell runs once its exercises are solved.

# %% alt="Bars of the skewness of each column that a log makes less lopsided. The four totals have the longest tails." tags=["lab"]
if solved("03-lab-guesses") and solved("03-lab-misses"):
    worth = blocks["median_house_value"]
    both = two_guesses(worth, blocks["ocean_proximity"])
    for kind, guess in zip(["ordinary mean", "typical value"], both, strict=True):
        dollars, factor = two_misses(worth, pd.Series(list(guess), index=worth.index))
        print(f"{kind}: off by ${dollars:,.0f}, or a factor of {factor:.3f}")
if solved("03-lab-skew") and solved("03-lab-which"):
    tails = pd.Series({name: skewness(blocks[name]) for name in worth_logging(blocks)})
    plots.bars(tails.sort_values()[::-1], "The totals have the longest tails", "Skewness", "{:.1f}")

# %% [markdown] tags=["lab"]
# Each guess wins on its own scale, so choosing a scale means choosing which misses you mind. The
# tail of the house values is mild, and the later labs predict them in plain dollars. Remember the
# totals, though: features can be logged too.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - With a long-tailed target, a few large values dominate the squared misses.
# - We train on `np.log1p(price)`, and return to dollars with `np.expm1`.
# - A difference of logs is a ratio of prices, so the model will be judged on relative errors.
#
# Next: [04 · How will we know that it works?](04_validation.ipynb)
