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

# %% [markdown]
# # 02 · What is in the data?
#
# A model learns whatever is in its table, including the mistakes. **Exploratory data analysis**,
# or EDA, means looking before modelling: at each column alone, at how it relates to the target,
# and above all at whatever seems too strange to be true.
#
# - **You will learn** to summarise columns, find gaps, read relations from plots, and be
#   suspicious in useful ways.
# - **You need** [lesson 01](01_framing.ipynb).
# - **Time:** about 40 minutes.

# %%
import matplotlib.pyplot as plt
import seaborn as sns

from helpers import check, load_cars
from helpers.workbook import plots

plots.use_style()
cars = load_cars()

# %% [markdown]
# ## One column at a time
#
# A column that names a kind of thing is **categorical**, and its distinct values are its
# **levels**. The first thing to ask is how many levels there are.

# %%
cars.select_dtypes(exclude="number").nunique()

# %% [markdown]
# There are 48 makes and 914 car models (a Camry, a Civic and so on), but only three sizes. That
# will matter later: it is easy to learn what three sizes are worth, and hard to learn about a car
# model that appears twice.

# %%
print("models before tidying:", load_cars(raw=True)["Model"].nunique())

# %% [markdown]
# The raw file had 915, so one car model was spelled in two ways. Tidying the text has already paid
# off.
#
# For numeric columns, `describe` gives a summary. The **mean** is the ordinary average. The
# **median**, labelled `50%`, is the middle value when they are sorted; `25%` and `75%` are the
# values a quarter and three quarters of the way along. The **standard deviation**, `std`, measures
# how far values typically lie from the mean. (`.T` swaps rows with columns, to fit the page.)

# %%
cars.describe().T.round(1)

# %% [markdown]
# Read the `min` and `max` columns first, because errors hide at the extremes. A highway figure of
# 354 miles per gallon stands out, and so does a lowest price of exactly \$2,000. We will come back
# to both.
#
# A **histogram** shows a column's whole **distribution**: it cuts the range into bins and counts
# the rows in each. We draw it with seaborn, a library that plots straight from a DataFrame.

# %% alt="Histogram of horsepower, with most cars between 100 and 350 and a thin tail reaching 1,000."
sns.histplot(cars, x="engine_hp", bins=40)
plots.show("Most cars have modest engines, and a few have huge ones", "Horsepower", "Cars")

# %% [markdown]
# The bars fall away slowly to the right. Such a **long tail** pulls the mean above the median, as
# the table confirms.

# %% [markdown]
# ## What is missing?

# %%
gaps = cars.isna().sum()
gaps[gaps > 0]

# %% [markdown]
# Fuel type is missing for 3 cars, horsepower for 69, cylinders for 30 and doors for 6. The market
# category is missing for 3,742, nearly a third of the table. Arithmetic cannot work with a gap, so
# we will have to fill them. First it is worth asking whether they fall at random. `value_counts`
# counts the rows of each level.

# %%
cars[cars["engine_hp"].isna()]["engine_fuel_type"].value_counts()

# %% [markdown]
# They do not: 44 of the cars with no horsepower are electric. A gap can carry information, and a
# careless fill can mislead.

# %% [markdown]
# ### Exercise: the share that is missing
#
# Counts are hard to compare between tables of different sizes. Return, for each column in order,
# the *share* of its values that are missing, as a number from 0 to 1.


# %% tags=["exercise"]
def missing_share(df):
    return ...


check("02-gaps", missing_share)

# %% [markdown]
# ## What goes with price?
#
# A **scatter plot** draws one dot per car. Prices vary so much that we use a logarithmic axis, on
# which each labelled step multiplies the price by ten. The next lesson explains why that suits
# prices.

# %% alt="Scatter plot of price against horsepower. Price rises with power, and a separate band of cheap cars lies along the bottom."
sns.scatterplot(cars, x="engine_hp", y="msrp", s=10, alpha=0.3, linewidth=0)
plt.yscale("log")
plots.plain_ticks(plt.gca().yaxis)
plots.show("Price rises with power, but there are two clouds", "Horsepower", "Price ($, log scale)")

# %% [markdown]
# Power clearly tells us something about price. But a second cloud lies far below the first, with a
# flat bottom edge. Keep it in mind.
#
# For a category, use a **box plot**. Each box spans the middle half of the prices, with a line at
# the median. The whiskers reach out to cover most of the rest; we hide the dearest cars, which lie
# far beyond them.

# %% alt="Box plots of price for compact, midsize and large cars. The medians rise with size, but the boxes overlap."
order = ["compact", "midsize", "large"]
sns.boxplot(cars, x="msrp", y="vehicle_size", order=order, showfliers=False, color=plots.SKY)
plots.show("Bigger cars cost more, with much overlap", "Price ($)", "Size")

# %% [markdown]
# Size shifts the typical price, yet many compact cars cost more than many large ones. No single
# feature will be enough.
#
# **Correlation** sums up a scatter plot in one number. It is 1 for dots on a rising straight line,
# −1 for a falling one, and near 0 when no straight line helps.

# %%
cars.corr(numeric_only=True)["msrp"].drop("msrp").sort_values().round(2)

# %% [markdown]
# Horsepower is the strongest, at 0.66. Fuel economy is negative: thirsty cars cost more. That does
# not mean that wasting fuel raises a price. Powerful engines are both thirsty and expensive, and a
# correlation cannot tell cause from company.

# %% [markdown]
# ## Be suspicious
#
# Now for the oddities. Are any rows repeated, and how common is that lowest price? `duplicated`
# gives a mask of the repeated rows. Its `keep` argument says which copy goes unmarked: `"first"`
# (the default), `"last"`, or `False` for none.

# %%
print("rows that repeat an earlier row:", cars.duplicated().sum())
print("cars at exactly $2,000:", (cars["msrp"] == 2000).sum())

# %% [markdown]
# 715 rows are exact copies of an earlier one. They may be versions of a car that differ in
# something the table does not record. And 1,036 cars cost exactly \$2,000, while none costs less.
# Markets do not behave like that; it looks like a **floor**, a lowest value imposed by whoever
# gathered the data. Which cars are the cheap ones?

# %% alt="Line plot of median price by year. It is flat near 2,000 dollars up to the year 2000, then jumps to over 22,000 in 2001."
by_year = cars.groupby("year")["msrp"].median()
print(by_year.loc[[2000, 2001]].round().to_dict())
by_year.plot(marker="o", label="_median")
plots.show("The median price jumps ninefold in one year", "Model year", "Median price ($)")

# %% [markdown]
# The median goes from \$2,526 for the year 2000 to \$22,768 for 2001. This is the second cloud.
# Perhaps the older cars carry second-hand values and the newer ones showroom prices, but the
# source does not say, and we should not pretend to know. What we can say is that `msrp` does not
# mean the same thing in every row.
#
# Next, the car that does 354 miles to the gallon. `nlargest` picks the rows with the highest
# values.

# %%
cars.nlargest(3, "highway_mpg")[["make", "model", "engine_fuel_type", "city_mpg", "highway_mpg"]]

# %% [markdown]
# The runners-up are electric, with city figures to match. The leader burns petrol and does 24 in
# the city, so its 354 is almost certainly a slip of the keyboard. A value far from all the others
# is an **outlier**, and comparing it with related columns is how you tell an error from a rarity.
#
# Last, a column may not mean what its name suggests. How many different values of `popularity`
# does any one make have?

# %%
print("most values within a make:", cars.groupby("make")["popularity"].nunique().max())

# %% [markdown]
# Just one. It describes the make and says nothing about the individual car.
#
# In Part I we leave all these oddities in, so that our scores can be compared with those in the
# Zoomcamp chapter. They will show up in the model's errors, and Part II deals with the ones that
# matter.

# %% [markdown]
# ### Exercise: mean or median?
#
# Five cars cost 10, 12, 14, 16 and 18 thousand dollars. A typing slip turns the 18 into 180. What
# happens?
#
# - **a.** The mean and the median both rise a lot.
# - **b.** The mean rises a lot, and the median does not move.
# - **c.** The median rises a lot, and the mean does not move.

# %% tags=["exercise"]
answer = ...

check("02-typo", answer)

# %% [markdown]
# ### Exercise: find the bug
#
# This function should count the rows that would go if we kept just one copy of each. On the cars
# it reports far more than 715. Fix it.


# %% tags=["exercise"]
def count_repeats(df):
    return df.duplicated(keep=False).sum()


check("02-repeats", count_repeats)

# %% [markdown]
# ## Recap
#
# - Count the levels of categories, and read the extremes and the shape of numbers.
# - Gaps are seldom random. Look at which rows have them.
# - This table has repeated rows, a price floor, a break after the year 2000 and at least one
#   typing error. None of them raised an error message: you find such things only by looking.
#
# Next: [03 · Why model the log of the price?](03_log_target.ipynb)
