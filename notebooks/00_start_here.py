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

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Running cells
#
# A notebook is a column of **cells**. This one holds text, and the next holds code. Click the code
# cell and press **Shift+Enter**. Python runs it, and shows the value of its last line underneath.

# %% slideshow={"slide_type": "-"}
prices = [12_000, 18_500, 31_000]
sum(prices) / len(prices)

# %% [markdown] slideshow={"slide_type": "notes"}
# The underscores only make long numbers easier to read. Change a price and run the cell again: the
# output changes with it.

# %% [markdown] slideshow={"slide_type": "slide"}
# Behind the notebook sits a running Python, called the **kernel**. It remembers every variable
# from every cell that you have run, in the order in which you ran them. A lesson opens with its
# outputs already showing, but with a kernel that knows nothing yet. So start each lesson at the
# top and run every cell. A `NameError` nearly always means that a cell above was skipped. If
# things get muddled, choose **Kernel → Restart Kernel and Run All Cells**.

# %% [markdown] slideshow={"slide_type": "notes"}
# The notebooks in `my-work` are your own copies. Experiment freely: the **+** in the notebook's
# toolbar adds an empty cell, and **Ctrl+S** (**Cmd+S** on a Mac) saves. Each notebook has a kernel
# of its own, so what you define in one lesson is unknown in the next.
#
# Some figures have sliders, which appear when you run their cell. When you come back another day,
# the last picture is still there. Run the lesson down to that cell to get the sliders back.

# %% [markdown] slideshow={"slide_type": "slide"}
# Each lesson begins by importing its tools. `helpers` is this course's own small package.

# %% slideshow={"slide_type": "-"}
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import check, hint, solution
from helpers.workbook import plots

plots.use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ## NumPy: arithmetic on many numbers at once
#
# A NumPy **array** is like a list of numbers, except that arithmetic applies to every element.
# Here are three cars' real prices and someone's guesses. One subtraction gives all three misses.

# %% slideshow={"slide_type": "-"}
actual = np.array([12_000, 18_500, 31_000])
guessed = np.array([13_000, 18_000, 28_000])
actual - guessed

# %% [markdown] slideshow={"slide_type": "-"}
# The first guess was too high, so its miss is negative.

# %% [markdown] slideshow={"slide_type": "slide"}
# Functions such as `np.abs` and `np.sqrt` also work element by element, while `.sum()`, `.mean()`,
# `.min()` and `.max()` boil an array down to one number.

# %% slideshow={"slide_type": "-"}
print(np.abs(actual - guessed))
print(actual.mean())

# %% [markdown] slideshow={"slide_type": "slide"}
# A comparison gives an array of `True` and `False`, called a **mask**. Put a mask in square
# brackets to keep only the elements where it is true. Since `True` counts as 1, the sum of a mask
# is a count. A `~` in front of a mask swaps true with false.

# %% slideshow={"slide_type": "-"}
expensive = actual > 15_000
print(expensive, actual[expensive], expensive.sum())
print(actual[~expensive])

# %% [markdown] slideshow={"slide_type": "slide"}
# An array can also have rows and columns, and is then called a **matrix**. Its `.shape` gives the
# number of rows, then the number of columns. Counting starts at 0, and a lone `:` means "all of
# them".

# %% slideshow={"slide_type": "-"}
matrix = np.array([[130, 4], [200, 6], [310, 8]])
print("shape:       ", matrix.shape)
print("first row:   ", matrix[0])
print("first column:", matrix[:, 0])


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: the average miss
#
# Each exercise is a cell with a gap, marked `...`, and a call to `check`. Fill the gap and run the
# cell. If the answer is wrong, `check` tries to say which mistake you made. Nothing later depends
# on your answer, so you can always move on and come back.
#
# Complete `average_miss`, which takes two arrays and returns the average *size* of the misses,
# whichever way they point. For our three cars it should give 1500. Try a wrong answer too, such as
# `(actual - guessed).mean()`, to see what the feedback is like.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def average_miss(actual, guessed):
    return ...


check("00-miss", average_miss)

# %% [markdown] slideshow={"slide_type": "notes"}
# Click **Hint 1** in the feedback to unfold it. Each hint gives away more than the last, and the
# worked solution comes after them. Those folds are in every lesson. Wherever you import `hint` and
# `solution`, as we did above, you can also ask in code: remove the `#` from a line below and run
# the cell.

# %%
# hint("00-miss", 1)
# solution("00-miss")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## pandas: tables with named columns
#
# Real data mixes numbers with text, and has gaps. A pandas **DataFrame** is a table made for that.

# %% slideshow={"slide_type": "-"}
cars = pd.DataFrame(
    {
        "make": ["kia", "ford", "ford", "bmw", "bmw"],
        "horsepower": [130, 200, np.nan, 310, 250],
        "price": [12_000, 18_500, 21_000, 42_000, 31_000],
    }
)
cars

# %% [markdown] slideshow={"slide_type": "slide"}
# `NaN`, short for "not a number", marks a missing value. The bold numbers down the left are the
# **index**: labels that stay with their rows when the table is filtered or shuffled.
#
# One column, such as `cars["price"]`, is a **Series**. It behaves like an array with an index, so
# masks work here too.

# %% slideshow={"slide_type": "-"}
cars[cars["price"] > 20_000]

# %% [markdown] slideshow={"slide_type": "notes"}
# The three rows kept their labels. `.loc` picks rows by *label* and `.iloc` by *position*, so the
# first row of any table is `.iloc[0]`, whatever its label. A list of names, as in
# `cars[["make", "price"]]`, picks several columns.

# %% [markdown] slideshow={"slide_type": "slide"}
# `groupby` gathers the rows that share a value, and summarises each group.

# %% slideshow={"slide_type": "-"}
cars.groupby("make")["price"].mean()

# %% [markdown] slideshow={"slide_type": "notes"}
# The BMWs cost most on average.

# %% [markdown] slideshow={"slide_type": "slide"}
# Finally, `isna` gives a mask of the gaps, `fillna` fills them, and `assign` adds or replaces a
# column. Like most pandas methods, they return a *new* table or Series and leave the old one alone,
# so give the result a name if you want to keep it.

# %% slideshow={"slide_type": "-"}
filled = cars.assign(horsepower=cars["horsepower"].fillna(0))
print("gaps before:", cars["horsepower"].isna().sum())
print("gaps after: ", filled["horsepower"].isna().sum())

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A first picture
#
# matplotlib draws the figures. `plots.show` adds a title and the two axis labels.

# %% alt="Scatter plot of four cars, whose price rises almost in a straight line with horsepower." slideshow={"slide_type": "-"}
plt.scatter(cars["horsepower"], cars["price"])
plots.show("More powerful cars cost more", "Horsepower", "Price ($)")

# %% [markdown] slideshow={"slide_type": "notes"}
# Each dot is a car; the one with no horsepower figure cannot be drawn. You could lay a ruler along
# these dots and read off a price for it, if you knew its power. Most of this course is about where
# exactly the ruler should go, and how far to trust what you read from it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The road ahead
#
# Take Part I in order. After that, choose by what each lesson needs.
#
# | Lesson | What you do | Needs |
# |---|---|---|
# | **Part I** | **From a table to a price** | |
# | 00 to 04 | State the problem, explore real car prices, and set up a fair test | the lessons before |
# | 05 to 07 | Build linear regression from scratch, and measure its error | the lessons before |
# | 08 to 10 | Add information, repair the model when it breaks, and price a car | the lessons before |
# | 11 | Do it all again on California house values | 10 |
# | **Part II** | **From a price to a good one** | |
# | 12 | Question the scores, and cross-validate | 10 |
# | 13 | Make the car model far better | 12 |
# | 14 | Make the house model far better | 11, 13 |
# | 15 | Move to the scikit-learn library | 10, 12 |
# | 16 | Model a table of your own | 11 to 14 |

# %% [markdown] given="20 21 22 23 24 25 26 27" slideshow={"slide_type": "slide"}
# Parts III and IV add more tools, and then take our helpers away.
#
# | Lesson | What you do | Needs |
# |---|---|---|
# | **Part III** | **The rest of the toolbox** | |
# | 17 | Fit by gradient descent | 06, 09 |
# | 18 | Choose a model's complexity, with learning curves | 07, 09 |
# | 19 | Drop columns with the lasso | 09, 12 |
# | 20 | Say how sure you are of a weight | 06, 12 |
# | 21 | Deal with outliers, and predict quantiles | 07, 20 |
# | 22 | Grow trees and forests | 11, 18 |
# | **Part IV** | **On your own** | |
# | 23 | Go from an untidy file to predictions, without our helpers | 15, 16 |
# | 24 | Answer a question with a regression | 08, 20 |
# | 25 | Model counts and amounts | 20, 24 |
# | 26 | Model rows that come in groups | 09, 20, 24 |
# | 27 | Forecast next month | 12, 15, 20 |

# %% [markdown] given="20 21 22 23 24 26 27" slideshow={"slide_type": "slide"}
# After Part I, a path towards **prediction** is Part II, 17 to 19, 22 and 23, and then 20 and 27. A
# path towards **explanation** is 12, 20, 21 and 24 to 26. If you came with **data of your own**, go
# on in order as far as 16, and then straight to 23.
#
# From lesson 02, each lesson ends with a **lab**, in which you write a few functions from blank
# cells and see your own results on real data. The labs are where the method becomes yours, and
# they make a good second sitting. If you are in a class, your teacher may also hand out
# **homeworks**: notebooks like the labs, with different rows for each student.

# %% [markdown]
# The real data is downloaded the first time that a lesson needs it. With no connection, you will
# see a notice saying **PRACTICE DATA**: the lesson then runs on simulated rows, and your numbers
# will differ from those in the text.
#
# Two commands are useful in a terminal, in the course's folder. Save your notebooks first. (If you
# installed with conda or pip, leave out `python run.py`.)
#
# - `python run.py workbook progress` shows which exercises you have solved.
# - `python run.py workbook update` brings your copies up to date after you get a newer version of
#   the course. It carries your answers over, and keeps the old files in a folder that it names.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Run cells from the top with Shift+Enter, and restart the kernel when in doubt.
# - Arrays do arithmetic element by element, and masks select from them.
# - A DataFrame has named columns and labelled rows. Its methods return new objects.
#
# Next: [01 · What are we predicting?](01_framing.ipynb)
