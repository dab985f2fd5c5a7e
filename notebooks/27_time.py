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
# # 27 · What about next month?
#
# Sooner or later, someone will hand you a column of past sales and ask for the next twelve months.
# Those rows do not exist yet. They lie beyond everything that the model has seen, and each leans on
# the one before. Regression can still do the job, if we are strict about what is known when.
#
# - **You will learn** to make columns from time, to test forwards against a baseline, to forecast
#   future months with a range, and why time fools the usual intervals.
# - **You need** cross-validation ([lesson 12](12_honest_scores.ipynb)), scikit-learn
#   ([lesson 15](15_scikit_learn.ipynb)) and intervals ([lesson 20](20_uncertainty.ipynb)).
# - **Time:** about 45 minutes, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import check
from helpers.workbook import plots, sliders

plots.use_style()

# %% [markdown]
# ### Exercise: recall a fair test
#
# From lesson 12, without looking back: a model will price next year's cars. Which validation rows
# give the most honest score?
#
# - **a.** A random fifth of all the rows
# - **b.** The rows of a few makes, from every year
# - **c.** The rows with the highest prices
# - **d.** The rows of the latest year

# %% tags=["exercise"]
answer = ...

check("27-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A row for every month
#
# Since 1958, an observatory on Mauna Loa in Hawaii has measured the carbon dioxide in the air, in
# parts per million (ppm). Values in time order are a **time series**. `resample("MS")` makes one
# row for each month, dated at its start, even if that month has no readings.

# %% slideshow={"slide_type": "fragment"}
weekly = sm.datasets.co2.load_pandas().data["co2"]
monthly = weekly.resample("MS").mean()
print(f"{len(weekly):,} weeks, with {weekly.isna().sum()} gaps")
print("empty months:", monthly.index[monthly.isna()].strftime("%Y-%m").tolist())
co2 = monthly["1965":]
past = co2[:"1991"]

# %% [markdown] slideshow={"slide_type": "fragment"}
# We start after the last empty month. The years from 1992 to 2001 are our test set, so we choose a
# model on `past` alone.

# %% alt="Monthly carbon dioxide from 1965 to 1991. It climbs steadily, a little faster in later years, with a regular yearly wave on top." slideshow={"slide_type": "slide"} tags=["hide-input"]
plt.plot(past)
plots.show("A rising trend, with a wave every year", "Year", "Carbon dioxide (ppm)")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The slow climb is the **trend**. The wave that repeats is the **season**: northern plants take up
# carbon each summer, and give it back each winter.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The forecast to beat
#
# Take a shop with two seasons a year. It sold 10 and 20, then 12 and 22, then 14 and 24. What comes
# next?
#
# The **seasonal naive** forecast repeats the latest value from the same season: 14 and 24. It needs
# no fitting, and is often hard to beat. But it ignores the trend. For that, we make time into
# columns: a count of the periods, and a dummy for the season.

# %% slideshow={"slide_type": "fragment"}
shop = pd.DataFrame({"time": range(8), "summer": [0, 1] * 4})
model = LinearRegression().fit(shop[:6], [10, 20, 12, 22, 14, 24])
print(f"intercept {model.intercept_:.0f}, weights {model.coef_.round()}")
print("the next two:", model.predict(shop[6:]).round())

# %% [markdown] slideshow={"slide_type": "fragment"}
# Sales are 10, plus 1 for each period, plus 9 in summer. We can fill in both columns for any future
# date, and that is what makes a forecast possible.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Time as columns
#
# We make the same columns for our months. The trend bends, so we add the square of time. We also
# prepare for a third kind of column: a **lag** is the target's own value some rows earlier, and
# `shift` makes it.


# %% slideshow={"slide_type": "fragment"}
def columns(series, lags=()):
    years = np.arange(len(series)) / 12
    X = pd.DataFrame({"years": years, "years²": years**2}, index=series.index)
    for lag in lags:
        X[f"lag {lag}"] = series.shift(lag)
    return X.join(pd.get_dummies(series.index.month_name(), drop_first=True).set_index(X.index))


columns(past, lags=[1, 2]).iloc[:4, :6].assign(target=past).round(2)

# %% [markdown]
# Each lag is the target, moved down. Eleven months get a dummy, of which we show two.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Test forwards
#
# Shuffled folds would let the model see the months on both sides of each one that it predicts. A
# forecaster sees only one side. So we **backtest**: stand at some past date, fit to all that came
# before, forecast the next stretch, and move on. `TimeSeriesSplit` makes those folds.

# %% slideshow={"slide_type": "fragment"}
for before, after in TimeSeriesSplit(n_splits=3, test_size=2).split(range(10)):
    print("fit to", before, "and forecast", after)

# %% [markdown] slideshow={"slide_type": "slide"}
# `backtest` returns the error of every forecast. It drops any row that lacks a target or a lag, as
# the first rows do. It scales the columns, since beside a lag in the millions `LinearRegression`
# would silently ignore the trend and the dummies.


# %% slideshow={"slide_type": "fragment"}
def backtest(X, y, folds):
    X = X.loc[y.dropna().index].dropna()
    y, errors = y[X.index], []
    for before, after in folds.split(X):
        model = make_pipeline(StandardScaler(), LinearRegression())
        model.fit(X.iloc[before], y.iloc[before])
        errors.append(y.iloc[after] - model.predict(X.iloc[after]))
    return pd.concat(errors)


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


# %% [markdown] slideshow={"slide_type": "slide"}
# Our folds forecast each of the last fifteen years in turn. The baseline is scored on the same
# months.

# %% slideshow={"slide_type": "fragment"}
forwards, shuffled = TimeSeriesSplit(15, test_size=12), KFold(15, shuffle=True, random_state=0)
X = columns(past)
print(f"seasonal naive:         {rmse((past - past.shift(12)).tail(15 * 12)):.2f}")
print(f"straight trend, season: {rmse(backtest(X.drop(columns='years²'), past, forwards)):.2f}")
print(f"bent trend, season:     {rmse(backtest(X, past, forwards)):.2f}")
print(f"the same, but shuffled: {rmse(backtest(X, past, shuffled)):.2f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Both models beat the baseline, and the bend earns its place. Shuffled folds promise a smaller
# error than a forecaster would get.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Which lags are known?
#
# A month above the trend tends to be followed by another, so lags should help. Each model here has
# the trend and the season too.

# %% slideshow={"slide_type": "fragment"}
for lags in [[], [1], [3], [12]]:
    print(f"lags {lags!s:5} RMSE {rmse(backtest(columns(past, lags), past, forwards)):.3f}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Last month's value is by far the best. But suppose that it is December, and we must forecast all
# of next year. For next June, lag 1 is next May, which has not happened. The backtest did not
# object, because in an old table every lag is filled in.
#
# How far ahead we forecast is the **horizon**. **No lag may be shorter than the horizon.** So the
# score for lag 1 is honest for next month, and a leak for next year.

# %% [markdown]
# The same goes for every other column. Next June's holidays are known today, and so is a price that
# you will set yourself. Next June's weather is not. And if the figures reach you a month late,
# every lag must be a month longer.
#
# For a year ahead, lag 12 is allowed, but adds very little: a year is long enough for most of a
# departure from the trend to fade. It scores a shade better, so we keep it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: what is known?
#
# On Sunday night, with that day's sales counted, a baker forecasts each day of the coming week, up
# to next Sunday. One model serves all seven days. Which column can it use?
#
# - **a.** The sales seven days before the day
# - **b.** The sales on the day before the day
# - **c.** The mean of the sales in the seven days before the day
# - **d.** The number of customers on the day

# %% tags=["exercise"]
answer = ...

check("27-known", answer)

# %% [markdown]
# ### Exercise: find the bug
#
# This function should make a column for forecasting one step ahead: for each row of the Series
# `sales`, the mean of the `n` values before it. Rows with too few earlier values get a gap. With
# this column, a model backtests suspiciously well.


# %% tags=["exercise"]
def recent_mean(sales, n):
    return sales.rolling(n).mean()


check("27-rolling", recent_mean)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## How wide a range?
#
# The backtest's errors are the misses of real forecasts, so the obvious margin is the 90% quantile
# of their sizes. But errors come in runs, and a few years may not yet include a bad one. So we
# backtest the range too. `expanding` takes the quantile of all the errors so far, and `shift` keeps
# each month's margin to what was known a year before.


# %% slideshow={"slide_type": "fragment"}
def held(errors, level, horizon=12):  # Was each error inside the margin known at the time?
    margins = errors.abs().expanding(horizon).quantile(level).shift(horizon).dropna()
    return errors.abs()[margins.index] <= margins


errors = backtest(columns(past, [12]), past, forwards)
for level in [0.9, 0.95, 0.99]:
    print(f"the {level:.0%} quantile of earlier errors held {held(errors, level).mean():.0%}")

# %% [markdown] slideshow={"slide_type": "fragment"}
# The obvious margin falls short. We take the first level that held at least 90%, which is 0.99.

# %% [markdown] slideshow={"slide_type": "slide"}
# Our choices are made. Now we open the test years, once, and forecast each from the years before
# it.

# %% slideshow={"slide_type": "fragment"}
errors = backtest(columns(co2, [12]), co2, TimeSeriesSplit(25, test_size=12))
naive, inside = co2 - co2.shift(12), held(errors, 0.99)["1992":]
print(f"test RMSE {rmse(errors['1992':]):.2f}, seasonal naive {rmse(naive['1992':]):.2f}")
obvious = held(errors, 0.9)["1992":]
print(f"our range held {inside.mean():.0%}, and the obvious one {obvious.mean():.0%}")
print("months held, from 1992:", inside.groupby(inside.index.year).sum().tolist())

# %% [markdown] slideshow={"slide_type": "fragment"}
# The model still beats the baseline. The range held 85%, and every miss came in 1992 or 1993, when
# the climb slowed more than the backtest had ever seen. No range from past errors can promise to
# cover a new kind of surprise. Widening it now until it held 90% would be choosing on the test set,
# so we keep our rule, and report its record.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A real forecast
#
# Now for months that are not in the table. We add empty rows for them, and build the columns as
# before. Then we fit to the rows that have a target, and predict the rest. The margin comes from
# all 25 years of errors, so it includes the bad ones.

# %% slideshow={"slide_type": "fragment"}
horizon, margin = 12, errors.abs().quantile(0.99)
future = pd.date_range(co2.index[-1], periods=horizon + 1, freq=co2.index.freq)[1:]
X = columns(co2.reindex(co2.index.union(future)), lags=[12])
known = X.loc[co2.dropna().index].dropna()
model = make_pipeline(StandardScaler(), LinearRegression()).fit(known, co2[known.index])
forecast = pd.DataFrame({"forecast": model.predict(X.loc[future])}, index=future)
forecast["low"], forecast["high"] = forecast["forecast"] - margin, forecast["forecast"] + margin
forecast.head(3).round(1)

# %% [markdown] slideshow={"slide_type": "fragment"}
# A lag that was too short would leave gaps in the future rows, and `predict` would refuse them.

# %% alt="The last four years of measurements, and the forecast for 2002 with a band around it. The forecast continues both the climb and the yearly wave." slideshow={"slide_type": "slide"} tags=["hide-input"]
plt.plot(co2["1998":], label="measured")
plt.plot(forecast["forecast"], "--", color=plots.RED, label="forecast")
plt.fill_between(future, forecast["low"], forecast["high"], color=plots.RED, alpha=0.2, lw=0)
plots.show("The forecast carries on the climb and the wave", "Year", "Carbon dioxide (ppm)")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Hand it over with the truth about its band: "The range aims to hold nine months in ten. Over the
# last ten years, ranges made this way held 85%. When they miss, they miss for months on end."

# %% [markdown]
# `forecast.to_csv("forecast.csv")` writes the file. After the lab is a checklist for a series of
# your own.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Residuals that follow each other
#
# Time also troubles the questions of lessons 20 and 24. Their intervals assume independent noise.
# Here are the residuals of our model with only a trend and a season.

# %% alt="Residuals by month. They stay above zero for many months at a time, and then below it." slideshow={"slide_type": "fragment"} tags=["hide-input"]
residuals = past - LinearRegression().fit(columns(past), past).predict(columns(past))
plt.plot(residuals)
plt.axhline(0, color="black", linewidth=1)
print(f"correlation with the month before: {residuals.autocorr():.2f}")
plots.show("The residuals come in long runs", "Year", "Residual (ppm)")

# %% [markdown] slideshow={"slide_type": "fragment"}
# A month above the fit is usually followed by another.

# %% [markdown] slideshow={"slide_type": "slide"}
# A series' correlation with its own lag is its **autocorrelation**. To imitate it, let each month's
# noise keep a share of the last month's, and add a fresh shock. With a share of a half, shocks of
# 4, 0 and 1 give noise of 4, 2 and 2.


# %% slideshow={"slide_type": "fragment"}
def noise(share, seed=0):  # 400 series, each of 200 months.
    series = np.random.RandomState(seed).normal(size=(400, 200))
    for month in range(1, 200):
        series[:, month] += share * series[:, month - 1]
    return series


# %% alt="A series of noise that wanders in runs, beside a scatter of each month against the month before, which slopes upwards. A slider sets the share that is kept." slideshow={"slide_type": "slide"} tags=["hide-input"]
sliders.memory(noise)

# %% [markdown] slideshow={"slide_type": "fragment"}
# The larger the share, the longer the runs, and the less news each month brings.

# %% [markdown] slideshow={"slide_type": "slide"}
# Neighbouring months are now partial copies, like the rows of a group in lesson 26. We fit a trend
# to this noise, where the true trend is zero. **HAC** errors, also called Newey–West errors, allow
# for a link between rows up to `maxlags` apart.

# %% slideshow={"slide_type": "fragment"}
A = sm.add_constant(np.arange(200))
for share in [0, 0.8]:
    lines = [sm.OLS(series, A) for series in noise(share)]
    usual = np.mean([line.fit().pvalues[1] > 0.05 for line in lines])
    hac = [line.fit(cov_type="HAC", cov_kwds={"maxlags": 15}).pvalues[1] > 0.05 for line in lines]
    print(f"share {share:.1f}: usual intervals hold zero {usual:.0%}, HAC ones {np.mean(hac):.0%}")

# %% [markdown] given="95" slideshow={"slide_type": "fragment"}
# With runs in the noise, the usual 95% interval finds a trend that is not there in about half of
# the series. HAC errors repair much of the harm, but not all, and are a little too sure even when
# there are no runs.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Two series that explain each other
#
# With a share of 1, nothing is ever forgotten. That is a **random walk**, and many prices behave
# much like one. We make pairs of walks that have nothing to do with each other, and fit one from
# the other. Then we do the same with their changes from month to month.

# %% slideshow={"slide_type": "fragment"}
walks, others = noise(1, seed=1), noise(1, seed=2)
for name, xs, ys in [("levels", walks, others), ("changes", np.diff(walks), np.diff(others))]:
    fits = [sm.OLS(y, sm.add_constant(x)).fit() for x, y in zip(xs, ys, strict=True)]
    significant = [fit.pvalues[1] < 0.05 for fit in fits]
    print(f"{name:7} significant in {np.mean(significant):.0%} of pairs")

# %% [markdown] slideshow={"slide_type": "fragment"}
# Two series that drift will usually seem related. This is **spurious regression**. The changes are
# independent from month to month, so they give about the 5% of false alarms that we expect.

# %% alt="Two unrelated random walks that happen to drift together over 200 months." slideshow={"slide_type": "slide"} tags=["hide-input"]
correlations = [np.corrcoef(x, y)[0, 1] for x, y in zip(walks, others, strict=True)]
pair = np.argmax(correlations)
plt.plot(walks[pair], label="one walk")
plt.plot(others[pair], "--", label="an unrelated walk")
plots.show(
    f"The closest of our pairs has a correlation of {max(correlations):.2f}", "Month", "Level"
)

# %% [markdown] slideshow={"slide_type": "fragment"}
# Before you believe that one series drives another, see whether their *changes* go together.

# %% [markdown] tags=["lab"]
# ## Lab: forecast step by step
#
# There is a way to use lag 1 for a whole year: forecast one month, treat that forecast as if it had
# happened, and go on. This is a **recursive** forecast. Try it on the temperature of the Pacific
# off Peru, whose warm spells are called El Niño. In every step, `values` is an array in time order.

# %% tags=["lab"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression

from helpers import check, solved
from helpers.workbook import plots

plots.use_style()
sea = sm.datasets.elnino.load_pandas().data.drop(columns="YEAR").to_numpy().ravel()  # 1950 to 2010.

# %% [markdown] tags=["lab"]
# **Step 1.** Return the seasonal naive forecast of the next `horizon` values, for a season that is
# `period` values long. The horizon may be longer than a season, and `values` may end in the middle
# of one.


# %% tags=["lab", "exercise"]
def seasonal_naive(values, period, horizon):
    return ...


check("27-lab-naive", seasonal_naive)

# %% [markdown] tags=["lab"]
# **Step 2.** Return a matrix `X` and a target `y`, with a row for each value that has at least
# `n_lags` values before it. The columns are lag 1, lag 2 and so on, in that order.


# %% tags=["lab", "exercise"]
def lag_table(values, n_lags):
    return ...  # X, y


check("27-lab-lags", lag_table)

# %% [markdown] tags=["lab"]
# **Step 3.** Fit `LinearRegression` to that table, once. Return its next `horizon` forecasts, each
# of which becomes lag 1 for the one after.


# %% tags=["lab", "exercise"]
def recursive_forecast(values, n_lags, horizon):
    return ...


check("27-lab-recursive", recursive_forecast)

# %% [markdown] tags=["lab"]
# When all three steps pass, this cell backtests both methods from 48 starting points, seven months
# apart so that they fall in every season. Then it forecasts 2011.

# %% alt="The learner's backtest errors at each horizon. The recursive forecast is far better than the seasonal naive one for the first months, and its error then rises and levels off." tags=["lab"]
if solved("27-lab-naive") and solved("27-lab-recursive"):
    starts = len(sea) - 12 - 7 * np.arange(48)
    for method, n, style in [(seasonal_naive, 12, "s--"), (recursive_forecast, 24, "o-")]:
        misses = np.array([sea[at : at + 12] - method(sea[:at], n, 12) for at in starts])
        plt.plot(range(1, 13), np.sqrt(np.mean(misses**2, axis=0)), style, label=method.__name__)
    print("2011:", np.round(recursive_forecast(sea, 24, 12), 1))
    plt.ylim(bottom=0)
    plots.show("The near future is easier than the far", "Months ahead", "RMSE (°C)")

# %% [markdown] tags=["lab"]
# One margin would not suit all twelve months. Use `misses` to give each month of 2011 its own
# range.

# %% [markdown] given="52"
# ## A checklist for your own series
#
# Come back to this when you have a file. First get it into the shape of `co2`, with one value for
# each period, and plot it. Take the format from the file: `%d` is the day, and `%m` the month.
#
# ```python
# table = pd.read_csv("sales.csv")
# table["date"] = pd.to_datetime(table["date"], format="%d/%m/%Y")
# periods = table.set_index("date")["sales"].resample("W")
# print(periods.count().value_counts())  # How many rows went into each period?
# series = periods.sum(min_count=1)  # An empty period is a gap, and not a zero.
# ```
#
# | Periods | `resample` | In `columns`, dummies of | Seasonal lag |
# |---|---|---|---|
# | Months | `"MS"` | `month_name()` | 12 |
# | Weeks, each dated on its Sunday | `"W"` | nothing: leave out the `join` | 52 |
# | Days | `"D"` | `day_name()` | 7 |
#
# - **Compare like with like.** `sum` adds up all the rows of a period, from every shop. Weekly rows
#   make months of four weeks or five, and so a false wave: keep them as weeks. Drop a first or last
#   period that is incomplete. For a level, such as a price, take the `mean()`.
# - **Keep the gaps in place,** since `shift` counts rows. The zero of a day when the shop was shut
#   is a gap too: `series.where(series > 0)`. If a future row needs a lag from a gap, fill in a fair
#   guess.
# - **Put in your own horizon,** as `test_size`, as `horizon`, and in each call of `held`. Use only
#   lags at least that long. Set the last stretches aside as the test set.
# - **Start small.** Backtest the baseline, then the seasonal lag alone, and add the trend, its
#   square, dummies or holidays only if they help. The first fold should have two full seasons to
#   fit to before you try dummies. A square soon runs away beyond the data, and a tree cannot follow
#   a trend at all. If the waves grow with the level, model the log.
# - **If nothing beats the baseline,** hand over the baseline. Its forecast is the seasonal lag's
#   column of `X.loc[future]`, and its errors are `(series - series.shift(lag)).dropna()`.
# - **With fewer than five folds,** `held` has too little to go on. Take the largest error as the
#   margin, and say how few forecasts it rests on, and which seasons they left out. A test on one
#   stretch is just as rough.
# - **For each shop's own forecast,** do all this on that shop's rows.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Trend, season and lags are columns like any others. No lag may be shorter than the horizon.
# - Test forwards, against the seasonal naive forecast, and take the range from those errors.
#   Backtest the range too, and report how often it held.
# - To forecast, add empty rows for the future, build the same columns, and predict.
# - Runs in the noise make the usual intervals too short, and drifting series seem to explain each
#   other.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The end of the course
#
# You began with a table of cars and a straight line. Since then the line has learned to bend, to
# count, to pool and to look ahead, and it has stayed a weighted sum of columns throughout. The
# habits will outlast the methods.
#
# 1. Ask what the answer is for, and what will be known when it is needed.
# 2. Look at the data, and distrust it.
# 3. Hold out rows in the way that the model will be used, and learn nothing from them.
# 4. Start with a baseline, and make every complication earn its place.
# 5. Look at the residuals, and not only at the score.
# 6. Say how sure you are.

# %% [markdown]
# For more, *An Introduction to Statistical Learning*, by James and others, goes on to
# classification. *Regression and Other Stories*, by Gelman, Hill and Vehtari, goes deeper into
# questions and causes. *Forecasting: Principles and Practice*, by Hyndman and Athanasopoulos, takes
# up where this lesson stops. But first, find a table that you care about, and ask it something.
