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
# # 02 · What is in the data?
#
# A model learns whatever is in its table, including the mistakes. **Exploratory data analysis**,
# or EDA, means looking before modelling: at each column alone, at how it relates to the target,
# and above all at whatever seems too strange to be true.
#
# - **You will learn** to summarise columns, find gaps, read relations from plots, and be
#   suspicious in useful ways.
# - **You need** [lesson 01](01_framing.ipynb).
# - **Time:** about 45 minutes, and 40 more for the lab.

# %%
import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns

from helpers import check, load_cars
from helpers.workbook import plots

plots.use_style()
cars = load_cars()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One column at a time
#
# A column that names a kind of thing is **categorical**, and its distinct values are its
# **levels**. The first thing to ask is how many levels there are.

# %% slideshow={"slide_type": "-"}
cars.select_dtypes(exclude="number").nunique()

# %% [markdown] slideshow={"slide_type": "notes"}
# There are 48 makes and 914 names of car models (a Camry, a Civic and so on), but only three sizes.
# That will matter later: it is easy to learn what three sizes are worth, and hard to learn about a
# car model that appears twice.

# %% [markdown] slideshow={"slide_type": "slide"}
# Did tidying the text change any count? Compare the raw file, and look at the car models that we
# now call `tc`.

# %% slideshow={"slide_type": "-"}
raw = load_cars(raw=True)
print("models before tidying:", raw["Model"].nunique())
raw[cars["model"] == "tc"][["Make", "Model"]].drop_duplicates()

# %% [markdown] slideshow={"slide_type": "-"}
# The raw file had 915 names. It is tempting to conclude that tidying mended a misspelling, but the
# rows say otherwise: lower case merged Chrysler's TC with Scion's tC, which are different cars.
# When a count changes, look at the rows. And since makers can share a name, identify a car model by
# its make *and* its name.

# %% [markdown] slideshow={"slide_type": "slide"}
# For numeric columns, `describe` gives a summary. The **mean** is the ordinary average. The
# **median**, labelled `50%`, is the middle value when they are sorted; `25%` and `75%` are the
# values a quarter and three quarters of the way along. The **standard deviation**, `std`, measures
# how far values typically lie from the mean. (`.T` swaps rows with columns, to fit the page.)

# %% slideshow={"slide_type": "-"}
cars.describe().T.round(1)

# %% [markdown] slideshow={"slide_type": "notes"}
# Read the `min` and `max` columns first, because errors hide at the extremes. A highway figure of
# 354 miles per gallon stands out, and so does a lowest price of exactly <span>\$</span>2,000. We
# will come back to both.

# %% [markdown] slideshow={"slide_type": "slide"}
# A **histogram** shows a column's whole **distribution**: it cuts the range into bins and counts
# the rows in each. We draw it with seaborn, a library that plots straight from a DataFrame.

# %% alt="Histogram of horsepower, with most cars between 100 and 350 and a thin tail reaching 1,000." slideshow={"slide_type": "-"} tags=["hide-input"]
sns.histplot(cars, x="engine_hp", bins=40)
plots.show("Most cars have modest engines, and a few have huge ones", "Horsepower", "Cars")

# %% [markdown] slideshow={"slide_type": "-"}
# The bars fall away slowly to the right. Such a **long tail** pulls the mean above the median.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What is missing?

# %% slideshow={"slide_type": "-"}
gaps = cars.isna().sum()
gaps[gaps > 0]

# %% [markdown] slideshow={"slide_type": "notes"}
# Fuel type is missing for 3 cars, horsepower for 69, cylinders for 30 and doors for 6. The market
# category is missing for 3,742, nearly a third of the table. Arithmetic cannot work with a gap, so
# we will have to fill them. First it is worth asking whether they fall at random. `value_counts`
# counts the rows of each level.

# %% slideshow={"slide_type": "slide"}
cars[cars["engine_hp"].isna()]["engine_fuel_type"].value_counts()


# %% [markdown] slideshow={"slide_type": "-"}
# The gaps are not random: 44 of the cars with no horsepower are electric. A gap can carry
# information, and a careless fill can mislead.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: the share that is missing
#
# Counts are hard to compare between tables of different sizes. Return, for each column in order,
# the *share* of its values that are missing, as a number from 0 to 1.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def missing_share(df):
    return ...


check("02-gaps", missing_share)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What goes with price?
#
# A **scatter plot** draws one dot per car. Prices vary so much that we use a logarithmic axis, on
# which each labelled step multiplies the price by ten. The next lesson explains why that suits
# prices.

# %% alt="Scatter plot of price against horsepower. Price rises with power, and a separate band of cheap cars lies along the bottom." slideshow={"slide_type": "-"} tags=["hide-input"]
sns.scatterplot(cars, x="engine_hp", y="msrp", s=10, alpha=0.3, linewidth=0)
plt.yscale("log")
plots.plain_ticks(plt.gca().yaxis)
plots.show("Price rises with power, but there are two clouds", "Horsepower", "Price ($, log scale)")

# %% [markdown] slideshow={"slide_type": "notes"}
# Power clearly tells us something about price. But a second cloud lies far below the first, with a
# flat bottom edge. Keep it in mind.

# %% [markdown] slideshow={"slide_type": "slide"}
# For a category, use a **box plot**. Each box spans the middle half of the prices, with a line at
# the median. The thin lines, or *whiskers*, cover most of the rest, and we hide the dearest cars.

# %% alt="Box plots of price for compact, midsize and large cars. The medians rise with size, but the boxes overlap." slideshow={"slide_type": "-"}
order = ["compact", "midsize", "large"]
sns.boxplot(cars, x="msrp", y="vehicle_size", order=order, showfliers=False, color=plots.SKY)
plots.show("Bigger cars cost more, with much overlap", "Price ($)", "Size")

# %% [markdown] slideshow={"slide_type": "notes"}
# Size shifts the typical price, yet many compact cars cost more than many large ones. No single
# feature will be enough.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Correlation** sums up a scatter plot in one number. It is 1 for dots on a rising straight line,
# −1 for a falling one, and near 0 when no straight line helps.

# %% slideshow={"slide_type": "-"}
cars.corr(numeric_only=True)["msrp"].drop("msrp").sort_values().round(2)

# %% [markdown] slideshow={"slide_type": "notes"}
# Horsepower is the strongest, at 0.66. Fuel economy is negative: thirsty cars cost more. That does
# not mean that wasting fuel raises a price. Powerful engines are both thirsty and expensive, and a
# correlation cannot tell cause from company.

# %% [markdown] slideshow={"slide_type": "slide"}
# Features go with each other, too. A **heatmap** colours the correlation of every pair.

# %% alt="Heatmap of the correlations between eight numeric columns. City and highway mpg are strongly related, as are horsepower and cylinders, and the two pairs are opposed." slideshow={"slide_type": "-"} tags=["hide-input"]
plt.figure(figsize=(7.2, 5))
sns.heatmap(cars.corr(numeric_only=True), vmin=-1, vmax=1, cmap="RdBu_r", annot=True, fmt=".2f")
plt.grid(False)
plots.show("Several features tell much the same story", "", "")

# %% [markdown] slideshow={"slide_type": "notes"}
# Red pairs rise together, and in blue pairs one falls as the other rises. City and highway mpg are
# nearly one feature twice, and horsepower goes closely with cylinders. Lesson 09 shows the trouble
# that such pairs can cause.

# %% [markdown] slideshow={"slide_type": "slide"}
# One number can hide a lot, so look at the dots as well. A **pair plot** draws a scatter plot for
# every pair of columns, with each column's histogram on the diagonal.

# %% alt="Pair plot of horsepower, city mpg and highway mpg. Economy falls along a curve as power rises. The two mpg columns lie on a line, apart from one dot far above it." slideshow={"slide_type": "-"} tags=["hide-input"]
shown = cars[["engine_hp", "city_mpg", "highway_mpg"]]
dots = {"s": 8, "linewidth": 0}
look = {"plot_kws": dots, "diag_kws": {"bins": 30}, "grid_kws": {"diag_sharey": False}}
sns.pairplot(shown, corner=True, height=1.9, aspect=1.25, **look)
plt.suptitle("The dots show a curve and a stray that a correlation hides", y=1.02)
plt.show()

# %% [markdown] slideshow={"slide_type": "notes"}
# Economy falls with power along a curve, which a correlation understates, since it measures only
# straight lines. The two mpg columns lie along a line, apart from one dot far above all the rest.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Build a summary of your own
#
# On a table, `.mean()`, `.median()`, `.min()` and `.max()` work down each column, and give a Series
# labelled by the columns' names. Start from an empty DataFrame, and you can set such Series side by
# side. Unlike `assign`, writing `summary["lowest"] = ...` changes the table itself.

# %% slideshow={"slide_type": "-"}
numbers = cars[["year", "city_mpg", "msrp"]]
summary = pd.DataFrame()
summary["lowest"] = numbers.min()
summary["at_lowest"] = (numbers == numbers.min()).sum()
summary

# %% [markdown] slideshow={"slide_type": "notes"}
# The comparison matched each column with its own lowest value, and the sum counted the matches.
# `sort_values` orders a table by one column, rising unless you say otherwise. The labels travel
# with their rows, and `.index` holds them.

# %% slideshow={"slide_type": "-"}
ranked = summary.sort_values("at_lowest", ascending=False)
ranked.index.tolist()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Be suspicious
#
# Now for the oddities. Are any rows repeated, and how common is that lowest price? `duplicated`
# gives a mask of the repeated rows. Its `keep` argument says which copy goes unmarked: `"first"`
# (the default), `"last"`, or `False` for none.

# %% slideshow={"slide_type": "-"}
print("rows that repeat an earlier row:", cars.duplicated().sum())
print("cars at exactly $2,000:", (cars["msrp"] == 2000).sum())

# %% [markdown] slideshow={"slide_type": "-"}
# 715 rows are exact copies of an earlier one. They may be versions of a car that differ in
# something the table does not record. And 1,036 cars cost exactly <span>\$</span>2,000, while none
# costs less. Markets do not behave like that; it looks like a **floor**, a lowest value imposed by
# whoever gathered the data. Which cars are the cheap ones?

# %% alt="Line plot of median price by year. It is flat near 2,000 dollars up to the year 2000, then jumps to over 22,000 in 2001." slideshow={"slide_type": "slide"} tags=["hide-input"]
by_year = cars.groupby("year")["msrp"].median()
print(by_year.loc[[2000, 2001]].round().to_dict())
by_year.plot(marker="o", label="_median")
plots.show("The median price jumps ninefold in one year", "Model year", "Median price ($)")

# %% [markdown] slideshow={"slide_type": "notes"}
# The median goes from <span>\$</span>2,526 for the year 2000 to <span>\$</span>22,768 for 2001.
# This is the second cloud. Perhaps the older cars carry second-hand values and the newer ones
# showroom prices, but the source does not say, and we should not pretend to know. What we can say
# is that `msrp` does not mean the same thing in every row.

# %% [markdown] slideshow={"slide_type": "slide"}
# Next, the car that does 354 miles to the gallon. `nlargest` picks the rows with the highest
# values.

# %% slideshow={"slide_type": "-"}
cars.nlargest(3, "highway_mpg")[["make", "model", "engine_fuel_type", "city_mpg", "highway_mpg"]]

# %% [markdown] slideshow={"slide_type": "-"}
# The runners-up are electric, with city figures to match. The leader burns petrol and does 24 in
# the city, so its 354 is almost certainly a slip of the keyboard. A value far from all the others
# is an **outlier**, and comparing it with related columns is how you tell an error from a rarity.

# %% [markdown] slideshow={"slide_type": "slide"}
# Last, a column may not mean what its name suggests. How many different values of `popularity`
# does any one make have?

# %% slideshow={"slide_type": "-"}
print("most values within a make:", cars.groupby("make")["popularity"].nunique().max())

# %% [markdown] slideshow={"slide_type": "-"}
# Just one: `popularity` describes the make and says nothing about the individual car.
#
# In Part I we leave all these oddities in, so that our scores can be compared with those in the
# Zoomcamp chapter. They will show up in the model's errors, and Part II deals with the ones that
# matter.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: mean or median?
#
# Five cars cost 10, 12, 14, 16 and 18 thousand dollars. A typing slip turns the 18 into 180. What
# happens?
#
# - **a.** The mean and the median both rise by a large amount.
# - **b.** The mean rises a lot, and the median does not move.
# - **c.** The median rises a lot, and the mean stays where it was.

# %% tags=["exercise"]
answer = ...

check("02-typo", answer)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function should count the rows that would go if we kept just one copy of each. On the cars
# it reports far more than 715. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def count_repeats(df):
    return df.duplicated(keep=False).sum()


check("02-repeats", count_repeats)

# %% [markdown] tags=["lab"]
# ## Lab: explore a second table
#
# In a lab you do the work, from blank cells and on different data. Our second table describes
# housing in California at the 1990 census (Pace and Barry, 1997, in Aurélien Géron's version).
# Each row is a **block group**, a neighbourhood of a thousand or so people. The target,
# `median_house_value`, is the value of its middle home in dollars. Rooms, bedrooms, population and
# households are totals for the block group, and income is in tens of thousands of dollars.
#
# `labs.working_rows` keeps a fifth of the table back for an exam in lesson 11. You will write four
# tools for looking at the rest. The checks try them on small invented tables, so use each
# function's arguments, and not `blocks`. Leave those arguments as they were.
#
# Work in small steps. Add a cell, try one line on `blocks`, and look at what it gives. Move it into
# the function once it does what you want.

# %% tags=["lab"]
import numpy as np
import pandas as pd

from helpers import check, load_housing, solved
from helpers.workbook import labs, plots

plots.use_style()
blocks = labs.working_rows(load_housing())
blocks.head(3)


# %% [markdown] tags=["lab"]
# ### Exercise: report on every column
#
# Return a DataFrame with a row for each numeric column of `df`, in order, labelled by that
# column's name. Give it five unrounded columns: `missing` (the number of gaps), `mean`, `median`,
# `largest`, and `at_largest` (how many rows hold that largest value). As in lesson 01,
# `select_dtypes` finds the numeric columns.


# %% tags=["lab", "exercise"]
def column_report(df):
    return ...


check("02-lab-report", column_report)


# %% [markdown] tags=["lab"]
# ### Exercise: compare the levels
#
# `column` names a category, and `target` a numeric column. Return a DataFrame with a row for each
# level, labelled by the level, and two columns: `rows`, the number of rows of that level, and
# `median`, their median target. Put the highest median first.


# %% tags=["lab", "exercise"]
def compare_levels(df, column, target):
    return ...


check("02-lab-levels", compare_levels)


# %% [markdown] tags=["lab"]
# ### Exercise: find the strongest relations
#
# Return a list of the names of the `n` numeric columns that are most strongly correlated with the
# column `target`, strongest first. A falling line counts as much as a rising one. Leave out the
# target itself.


# %% tags=["lab", "exercise"]
def strongest(df, target, n):
    return ...


check("02-lab-strongest", strongest)


# %% [markdown] tags=["lab"]
# ### Exercise: hunt for odd rows
#
# Work out each row's people per household, from `population` and `households`. Keep the rows where
# that is more than `factor` times its median. Return them, most crowded first, as a DataFrame of
# three columns: `population`, `households` and `per_household`.


# %% tags=["lab", "exercise"]
def crowded(df, factor):
    return ...


check("02-lab-crowded", crowded)

# %% [markdown] tags=["lab"]
# Now turn your tools on the real block groups. Each part of this cell runs once its exercise is
# solved.

# %% alt="House value against the column that goes most strongly with it, with a flat line of block groups at the highest value." tags=["lab"]
if solved("02-lab-report"):
    print(column_report(blocks).round(1), end="\n\n")
if solved("02-lab-levels"):
    print(compare_levels(blocks, "ocean_proximity", "median_house_value"), end="\n\n")
if solved("02-lab-crowded"):
    print(crowded(blocks, 2).head().round(1))
if solved("02-lab-strongest"):
    leader = list(strongest(blocks, "median_house_value", 1))[0]
    blocks.plot.scatter(leader, "median_house_value", s=6, alpha=0.2, linewidth=0)
    plots.show(f"Value goes most strongly with {leader}", leader, "Median house value ($)")

# %% [markdown] tags=["lab"]
# Read your results with suspicion. Which two columns have hundreds of rows at their very largest
# value, and can you see one of them in the figure? Which level has too few rows to trust? And what
# kind of place has hundreds of people to a household?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Count the levels of categories, and read the extremes and the shape of numbers.
# - A heatmap shows which columns go together, and a pair plot shows how.
# - Gaps are seldom random. Look at which rows have them.
# - This table has repeated rows, a price floor, a break after the year 2000 and at least one
#   typing error. None of them raised an error message: you find such things only by looking.
#
# Next: [03 · Why model the log of the price?](03_log_target.ipynb)
