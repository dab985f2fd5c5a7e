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
# # 00 · How does this workbook work?
#
# Someone wants to sell a car and asks you what it is worth. You have a table of other cars and
# their prices. **Regression** is the craft of turning such a table into a rule that predicts a
# number. In this course you build that rule yourself, from arithmetic, and learn to tell whether
# it can be trusted.
#
# - **You will learn** to run cells, to do a checked exercise, and the few NumPy and pandas moves
#   that the course relies on.
# - **You need** basic Python (variables, lists, loops, functions) and school algebra.
# - **Time:** about 30 minutes.

# %% [markdown]
# ## Running cells
#
# A notebook is a column of **cells**. This one holds text, and the next holds code. Click the code
# cell and press **Shift+Enter**. Python runs it, and shows the value of its last line underneath.

# %%
prices = [12_000, 18_500, 31_000]
sum(prices) / len(prices)

# %% [markdown]
# The underscores only make long numbers easier to read. Change a price and run the cell again: the
# output changes with it.
#
# Behind the notebook sits a running Python, called the **kernel**. It remembers every variable
# from every cell that you have run, in the order in which you ran them. A lesson opens with its
# outputs already showing, but with a kernel that knows nothing yet. So start each lesson at the
# top and run every cell. A `NameError` nearly always means that a cell above was skipped. If
# things get muddled, choose **Kernel → Restart Kernel and Run All Cells**.
#
# The notebooks in `my-work` are your own copies. Experiment freely, and save with **Ctrl+S**
# (**Cmd+S** on a Mac). Updating the course never overwrites them.
#
# Each lesson begins by importing its tools. `helpers` is this course's own small package.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import check, hint, solution
from helpers.workbook import plots

plots.use_style()

# %% [markdown]
# ## NumPy: arithmetic on many numbers at once
#
# A NumPy **array** is like a list of numbers, except that arithmetic applies to every element.
# Here are three cars' real prices and someone's guesses. One subtraction gives all three misses.

# %%
actual = np.array([12_000, 18_500, 31_000])
guessed = np.array([13_000, 18_000, 28_000])
actual - guessed

# %% [markdown]
# The first guess was too high, so its miss is negative. Functions such as `np.abs` and `np.sqrt`
# also work element by element, while `.sum()` and `.mean()` boil an array down to one number.

# %%
print(np.abs(actual - guessed))
print(actual.mean())

# %% [markdown]
# A comparison gives an array of `True` and `False`, called a **mask**. Put a mask in square
# brackets to keep only the elements where it is true. Since `True` counts as 1, the sum of a mask
# is a count.

# %%
expensive = actual > 15_000
print(expensive, actual[expensive], expensive.sum())

# %% [markdown]
# An array can also have rows and columns, and is then called a **matrix**. Its `.shape` gives the
# number of rows, then the number of columns. Counting starts at 0, and a lone `:` means "all of
# them".

# %%
matrix = np.array([[130, 4], [200, 6], [310, 8]])
print("shape:       ", matrix.shape)
print("first row:   ", matrix[0])
print("first column:", matrix[:, 0])

# %% [markdown]
# ### Exercise: the average miss
#
# Each exercise is a cell with a gap, marked `...`, and a call to `check`. Fill the gap and run the
# cell. If the answer is wrong, `check` tries to say which mistake you made. Nothing later depends
# on your answer, so you can always move on and come back.
#
# Complete `average_miss`, which takes two arrays and returns the average *size* of the misses,
# whichever way they point. For the three cars above it should give 1500. Try a wrong answer too,
# such as `(actual - guessed).mean()`, to see what the feedback is like.


# %% tags=["exercise"]
def average_miss(actual, guessed):
    return ...


check("00-miss", average_miss)

# %% [markdown]
# Click **Hint 1** in the feedback to unfold it. Each hint gives away more than the last, and the
# worked solution comes after them. Those folds are in every lesson. Wherever you import `hint` and
# `solution`, as we did above, you can also ask in code: remove the `#` from a line below and run
# the cell.

# %%
# hint("00-miss", 1)
# solution("00-miss")

# %% [markdown]
# ## pandas: tables with named columns
#
# Real data mixes numbers with text, and has gaps. A pandas **DataFrame** is a table made for that.

# %%
cars = pd.DataFrame(
    {
        "make": ["kia", "ford", "ford", "bmw", "bmw"],
        "horsepower": [130, 200, np.nan, 310, 250],
        "price": [12_000, 18_500, 21_000, 42_000, 31_000],
    }
)
cars

# %% [markdown]
# `NaN`, short for "not a number", marks a missing value. The bold numbers down the left are the
# **index**: labels that stay with their rows when the table is filtered or shuffled.
#
# One column, such as `cars["price"]`, is a **Series**. It behaves like an array with an index, so
# masks work here too.

# %%
cars[cars["price"] > 20_000]

# %% [markdown]
# The three rows kept their labels. `.loc` picks rows by *label* and `.iloc` by *position*, so the
# first row of any table is `.iloc[0]`, whatever its label. A list of names, as in
# `cars[["make", "price"]]`, picks several columns.
#
# `groupby` gathers the rows that share a value, and summarises each group.

# %%
cars.groupby("make")["price"].mean()

# %% [markdown]
# The BMWs cost most on average. Finally, `isna` gives a mask of the gaps, `fillna` fills them, and
# `assign` adds or replaces a column. Like most pandas methods, they return a *new* table or Series
# and leave the old one alone, so give the result a name if you want to keep it.

# %%
filled = cars.assign(horsepower=cars["horsepower"].fillna(0))
print("gaps before:", cars["horsepower"].isna().sum())
print("gaps after: ", filled["horsepower"].isna().sum())

# %% [markdown]
# ## A first picture
#
# matplotlib draws the figures. `plots.show` adds a title and the two axis labels.

# %% alt="Scatter plot of four cars, whose price rises almost in a straight line with horsepower."
plt.scatter(cars["horsepower"], cars["price"])
plots.show("More powerful cars cost more", "Horsepower", "Price ($)")

# %% [markdown]
# Each dot is a car; the one with no horsepower figure cannot be drawn. You could lay a ruler along
# these dots and read off a price for it, if you knew its power. Most of this course is about where
# exactly the ruler should go, and how far to trust what you read from it.

# %% [markdown]
# ## The road ahead
#
# | Lessons | What you do |
# |---|---|
# | 01 to 04 | State the problem, explore real car prices, and set up a fair test |
# | 05 to 07 | Build linear regression from scratch, and measure its error |
# | 08 to 10 | Add information, repair the model when it breaks, and price a car |
# | 11 | Do it all again on California house values |
# | 12 to 14 | Question the scores, then make both models far better |
# | 15 and 16 | Move to the scikit-learn library, and to a table of your own |
#
# Lessons 00 to 11 are Part I, and the rest are Part II. The real data is downloaded the first time
# that a lesson needs it. With no connection, you will see a notice saying **PRACTICE DATA**: the
# lesson then runs on simulated rows, and your numbers will differ from those in the text.
#
# To see which exercises you have solved, save your notebooks and run
# `python run.py workbook progress` in a terminal, in the course's folder. (If you installed with
# conda or pip, leave out `python run.py`.)

# %% [markdown]
# ## Recap
#
# - Run cells from the top with Shift+Enter, and restart the kernel when in doubt.
# - Arrays do arithmetic element by element, and masks select from them.
# - A DataFrame has named columns and labelled rows. Its methods return new objects.
#
# Next: [01 · What are we predicting?](01_framing.ipynb)
