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
# # 01 · What are we predicting?
#
# A website that lists cars for sale would like to suggest a price as soon as a seller has
# described the car. Before any maths, we should say exactly what goes in, what comes out, and what
# we have to learn from.
#
# - **You will learn** to frame a prediction problem, to read the course's notation, and to load
#   and tidy a real table.
# - **You need** the pandas moves from [lesson 00](00_start_here.ipynb).
# - **Time:** about 30 minutes.

# %% [markdown] slideshow={"slide_type": "notes"}
# Lessons 01 to 10 follow the plan of the car-price chapter in Alexey Grigorev's *Machine Learning
# Zoomcamp*. The data is "Car Features and MSRP", published on Kaggle by CooperUnion.

# %%
import pandas as pd

from helpers import check, load_cars, normalise, show_source
from helpers.workbook import diagrams, plots

plots.use_style()

# %% [markdown]
# ## Meet the data
#
# `load_cars` returns the table. With `raw=True` we get it exactly as it was published. `.head(3)`
# shows its first three rows.

# %%
raw = load_cars(raw=True)
print(raw.shape)
raw.head(3)

# %% [markdown]
# That is a wide table. A list of names picks out a few of its columns.

# %% slideshow={"slide_type": "slide"}
raw[["Make", "Model", "Year", "Engine HP", "city mpg", "MSRP"]].head(3)

# %% [markdown] slideshow={"slide_type": "-"}
# There are 11,914 rows and 16 columns. Each row is an **example**: one version of one car. The
# last column, MSRP, stands for "manufacturer's suggested retail price", in US dollars. It is the
# **target**, the thing that we want to predict. The facts that we predict it from, such as the
# year, the horsepower (HP) and the miles per gallon (MPG), are the **features**. A **model** is a
# rule that turns features into a prediction. (The table also has a column called Model. We will
# say "car model" for that.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What kind of problem is this?
#
# Four questions place a problem, and the answers decide which tools apply.
#
# **Do the examples come with answers?** Every car here has its price, so we can compare a
# prediction with the truth and adjust the model. That is **supervised** learning. Sorting the cars
# into natural families, with no right answer given, would be unsupervised.
#
# **Is the answer a number or a label?** A price is a quantity, and a prediction can be slightly or
# badly wrong. That makes this **regression**. Predicting a label, such as "sedan" or "coupe", is
# classification.

# %% [markdown] slideshow={"slide_type": "slide"}
# **How many inputs and outputs?** Using several features makes this **multiple** regression. It
# would be **multivariate** if we predicted several targets at once, such as price and running
# cost. The words are easily confused: multiple counts what goes in, and multivariate counts what
# comes out.
#
# **Does the data keep arriving?** Ours is a fixed file that fits in memory, so we learn from all
# of it in one go. That is **batch** learning. A model that updates itself with each new sale would
# be learning **online**.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: name the problem
#
# A farmer has ten years of records for each field: rainfall, fertiliser, hours of sun, and the
# tonnes harvested. She wants to predict this year's tonnes. What kind of problem is it?
#
# - **a.** Supervised classification
# - **b.** Multivariate regression
# - **c.** Multiple regression
# - **d.** Unsupervised learning
#
# Answer with the letter in quotes, like `answer = "a"`.

# %% tags=["exercise"]
answer = ...

check("01-kind", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Notation
#
# A little notation saves many words. Take four cars, three features and the target.

# %% [markdown]
# (`.to_numpy()` turns a table into a plain array, and `.tolist()`, further down, gives a plain
# list.)

# %% alt="A grid of four cars by three features, labelled X, beside a column of prices labelled y. The second row is highlighted as a feature vector." slideshow={"slide_type": "-"} tags=["hide-input"]
few = raw.iloc[[0, 1000, 2000, 3000]]
names = ["Year", "Engine HP", "city mpg"]
diagrams.notation(few[names].to_numpy(), few["MSRP"].to_numpy(), names, "MSRP")


# %% [markdown] slideshow={"slide_type": "notes"}
# Reading across a row gives one car, and reading down a column gives one feature.

# %% [markdown] slideshow={"slide_type": "slide"}
# A **vector** is simply an ordered list of numbers, and is printed in bold.
#
# | Symbol | Meaning | In the picture |
# |---|---|---|
# | $n$ | the number of examples | 4 |
# | $p$ | the number of features | 3 |
# | $\mathbf{x}_i$ | the **feature vector** of example $i$ | one row of features |
# | $X$ | the **feature matrix**, with $n$ rows and $p$ columns | all four rows |
# | $y_i$ | the target of example $i$ | one price |
# | $\mathbf{y}$ | the vector of all $n$ targets | the last column |
#
# Maths counts from 1 and Python from 0, so $\mathbf{x}_2$ is `X[1]` in code.

# %% [markdown] slideshow={"slide_type": "slide"}
# The model is a function $h$, traditionally called the **hypothesis**. Its prediction for example
# $i$ is written $\hat{y}_i$ and read "y hat". We want
#
# $$
# \hat{y}_i = h(\mathbf{x}_i) \approx y_i ,
# $$
#
# where $\approx$ means "is close to". **Training** a model, or **fitting** it, means using the
# examples to choose $h$. The hard part is that $h$ must work for cars that are *not* in the table,
# since we already know the prices of those that are.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: separate X from y
#
# `df` is the customary name for a DataFrame. Complete the function so that it returns two things:
# the table `df` without the column named by `target`, and that column. The table that is passed in
# must stay as it was. `df.drop(columns=target)` will be useful.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def features_and_target(df, target):
    return ...  # two things, with a comma between them


check("01-separate", features_and_target)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Read the types
#
# pandas gives each column a type, its **dtype**. Always look: a column of numbers that was read as
# text is a sign of something odd in the file.

# %% slideshow={"slide_type": "-"}
raw.select_dtypes("number").dtypes

# %% [markdown] slideshow={"slide_type": "notes"}
# These are the numeric columns: `int64` holds whole numbers, and `float64` holds decimals. (The
# last line describes this listing itself, and not a column. A plain `raw.dtypes` lists the text
# columns too.) Why would the number of doors be a decimal? Because `NaN` is stored as a decimal, a
# single gap turns a whole column into `float64`. We will count the gaps in the next lesson.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Tidy the names and the text
#
# The headers follow no rule: `Engine HP`, `Driven_Wheels`, `city mpg`. Nor does the text, which
# has `MANUAL` beside `Compact`. To Python, two spellings are two different values. We will put
# everything in lower case, with underscores for spaces. The `.str` methods apply a string
# operation to every entry.

# %% slideshow={"slide_type": "-"}
raw.columns.str.lower().str.replace(" ", "_")[:6].tolist()

# %% [markdown] slideshow={"slide_type": "notes"}
# That deals with the headers.

# %% [markdown] slideshow={"slide_type": "slide"}
# To tidy the contents, we need to know which columns hold text. Many older tutorials find them like
# this:

# %% slideshow={"slide_type": "-"}
raw.columns[raw.dtypes == "object"].tolist()

# %% [markdown] slideshow={"slide_type": "-"}
# The list is empty, because since pandas 3 text has a dtype of its own, `str`. A clean-up loop over
# an empty list would do nothing, and raise no error. The habit to take from this is to **look at
# the result of every cleaning step**. Ask instead for the columns that are not numbers.

# %% slideshow={"slide_type": "-"}
raw.select_dtypes(exclude="number").columns.tolist()

# %% [markdown] slideshow={"slide_type": "notes"}
# Those are the eight text columns.
#
# The course keeps the whole clean-up in one function, and `show_source` displays its code, which
# you can copy into a cell and change. It takes the step above once for the headers, and once for
# each text column. `infer_dtype` looks at a column's values to see whether they are text, which is
# stricter than "not a number": it would leave a column of dates alone.

# %% slideshow={"slide_type": "slide"}
show_source(normalise)

# %% slideshow={"slide_type": "slide"}
cars = normalise(raw)
cars[["make", "model", "transmission_type", "driven_wheels", "msrp"]].head(3)


# %% [markdown] slideshow={"slide_type": "-"}
# Names and text now follow one rule. From here on, a plain `load_cars()` returns this tidy table.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function should return a Series of text in our style, so that `"Land Rover"` becomes
# `"land_rover"`. It runs without an error, but does only half of the job. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def tidy_text(column):
    return column.str.lower().replace(" ", "_")


check("01-tidy", tidy_text)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Our problem is supervised, multiple regression, learned in a batch.
# - The features form a matrix $X$ with a row per example, and the targets form a vector
#   $\mathbf{y}$. Training chooses a function $h$ with $h(\mathbf{x}_i) \approx y_i$.
# - Check a table's types, give its text one spelling, and confirm that each cleaning step did
#   something.
#
# Next: [02 · What is in the data?](02_exploring.ipynb)
