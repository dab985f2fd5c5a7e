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
# # 04 · How will we know that it works?
#
# A student who has seen the exam paper can score full marks and know nothing. A model is the same:
# scoring it on the cars that it learned from says little about the next car. So before we build
# any model, we build the exam.
#
# - **You will learn** why the data is cut into three parts, how to cut it fairly and repeatably,
#   and how answers leak into a test.
# - **You need** the log price, from [lesson 03](03_log_target.ipynb).
# - **Time:** about 35 minutes, and 40 more for the lab.

# %%
import numpy as np
import pandas as pd

from helpers import check, load_cars, show_source, shuffle_and_cut, split
from helpers.workbook import diagrams, plots, sliders

plots.use_style()
cars = load_cars()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall lesson 03
#
# A predicted log price is too high by 0.1. How far off is the price in dollars?
#
# - **a.** About ten cents too high
# - **b.** About 0.1% too high
# - **c.** About 10% too high
# - **d.** About ten times too high

# %% tags=["exercise"]
answer = ...

check("04-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Three parts, three jobs
#
# We want a model to **generalise**, which means to do well on examples that it has never seen. A
# model that fits the accidents of its own examples, and so does worse on new ones, is said to
# **overfit**. The only way to catch that is to hold some examples back.

# %% alt="A bar cut into three: 60% training to fit models, 20% validation to choose among them, and 20% test to score the choice once." slideshow={"slide_type": "-"} tags=["hide-input"]
diagrams.three_parts()

# %% [markdown] given="60 20" slideshow={"slide_type": "slide"}
# The model learns from the **training set**. Each time we have an idea, we score it on the
# **validation set**, and keep it if the score improves.
#
# Why a third part? Every score has some luck in it. If we try fifty ideas and keep the best, we
# have picked partly for merit and partly for luck on those particular validation rows, so the
# winner's score flatters it. The **test set** takes no part in any choice. We open it once, at the
# end, for a score that we can report.
#
# The shares of 60%, 20% and 20% are a convention. More training rows give a better model, and more
# held-out rows give a steadier score.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: which score do you report?
#
# You try 200 models. The best has an error of 0.40 on the validation set. You then score that one
# model on the test set, and get 0.44. What error should you tell your client to expect?
#
# - **a.** 0.40, because it is the score on which the model was chosen
# - **b.** 0.44, the chosen model's test score
# - **c.** The lowest test error among all 200 models

# %% tags=["exercise"]
answer = ...

check("04-report", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Why shuffle?
#
# The easy way to cut is to take the first rows for training and the last for testing. But files
# are seldom in a random order. Look at the car's model name in every thousandth row.

# %% slideshow={"slide_type": "-"}
cars["model"].iloc[::1000].tolist()


# %% [markdown] slideshow={"slide_type": "-"}
# The file is nearly alphabetical.

# %% [markdown] slideshow={"slide_type": "slide"}
# Let us compare an in-order cut with a shuffled one, by asking what share of the later rows are of
# a car model that appears among the earlier rows.

# %% [markdown]
# `sample(frac=1)` shuffles a table, and `isin` gives a mask of the values that appear in a list.


# %% alt="Bar chart. Cut in file order, almost none of the held-out cars have a model seen in training. Shuffled, nearly all do." slideshow={"slide_type": "-"} tags=["hide-input"]
def share_of_known_models(table):
    cut = int(0.6 * len(table))
    return table["model"].iloc[cut:].isin(table["model"].iloc[:cut]).mean()


shuffled = cars.sample(frac=1, random_state=0)
shares = {"file order": share_of_known_models(cars), "shuffled": share_of_known_models(shuffled)}
title = "Without shuffling, the parts hold different cars"
plots.bars(
    pd.Series(shares), title, "Share of held-out cars whose model name is in training", "{:.2f}"
)

# %% [markdown] slideshow={"slide_type": "notes"}
# Cut in order, we would train on one end of the alphabet and test on the other, purely by
# accident. Shuffling makes each part a fair sample of the whole file. (Sometimes you do want a
# test made of unfamiliar car models. Lesson 12 builds one on purpose.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Shuffle and cut
#
# Take ten rows. Instead of moving the rows themselves, we shuffle their positions. A computer's
# random numbers come from a formula, and the **seed** is the number that starts it off. The same
# seed gives the same shuffle on every machine.

# %% slideshow={"slide_type": "-"}
order = np.random.RandomState(2).permutation(10)
letters = np.array(list("abcdefghij"))
print(order)
print(letters[order])

# %% [markdown] slideshow={"slide_type": "notes"}
# Indexing an array by a list of positions, as in `letters[order]`, picks its values out in that
# order. Run that cell again, and the order stays the same. Without a seed, every run would hold
# out different rows. You could not tell whether a score had changed because of your idea or
# because of the shuffle, and over many runs you would have trained on every test row.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now cut. We round the two smaller parts down and give training whatever remains, so that no row
# is lost. `np.split` cuts an array at the positions that it is given, and the `*` hands the
# pieces to `print` one by one.

# %% slideshow={"slide_type": "-"}
n_val = n_test = int(10 * 0.2)
print(*np.split(order, [10 - n_val - n_test, 10 - n_test]))

# %% [markdown] slideshow={"slide_type": "notes"}
# Each position appears exactly once. The course keeps those steps in a function, and it gives the
# same three parts.

# %% slideshow={"slide_type": "slide"}
show_source(shuffle_and_cut)
print(*shuffle_and_cut(10, seed=2, val=0.2, test=0.2))

# %% [markdown] slideshow={"slide_type": "notes"}
# `split` calls that function and picks out the rows with `.iloc`. All of Part I uses seed 2 for
# the cars.

# %% slideshow={"slide_type": "slide"}
train, val, test = split(cars, seed=2)
print("rows:", len(train), len(val), len(test))
print("training starts with rows", train.index[:3].tolist())


# %% [markdown] slideshow={"slide_type": "-"}
# We have 7,150 training rows, 2,382 for validation and 2,382 for testing. The rows keep their
# labels, so we can see that training starts with rows 2735, 6720 and 5878 of the file.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: write a split
#
# Write a two-way split. Shuffle the array `values` into the order given by
# `np.random.RandomState(seed).permutation`. Return the training part and then the test part, where
# the test part is the *last* `int(len(values) * share)` of the shuffled values.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def two_way_split(values, share, seed):
    return ...  # train, test


check("04-split", two_way_split)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The seed is luck
#
# There is nothing special about seed 2. Each dot below is the mean price of the validation set
# under one seed.

# %% [markdown] slideshow={"slide_type": "notes"}
# Drag the slider to pick out another.

# %% alt="The mean validation price for forty seeds, scattered a few thousand dollars around the mean of all cars. A slider picks one seed." slideshow={"slide_type": "-"} tags=["hide-input"]
sliders.split_seed(cars["msrp"])

# %% [markdown] slideshow={"slide_type": "notes"}
# The mean moves by thousands of dollars, depending largely on where the dearest cars land. Any
# score computed from these rows will wobble too. So fix a seed and leave it: hunting for the seed
# with the best score improves the number and not the model.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Take the target out
#
# Last, we separate each part's target from its features.

# %% slideshow={"slide_type": "-"}
y_train = np.log1p(train["msrp"]).to_numpy()
features_train = train.drop(columns="msrp")
print("msrp" in features_train.columns, y_train[:3].round(2))


# %% [markdown] slideshow={"slide_type": "-"}
# `drop` returns a new table, so the cell is safe to run twice.

# %% [markdown] slideshow={"slide_type": "slide"}
# If the price stayed among the features, a model could read off the answer. It would score
# perfectly, and be useless on a car whose price is unknown. That is the plainest case of
# **leakage**: information reaches the model that it would not have in real use. Quieter cases are
# more common. Anything that is *learned* from data, even a mean used to fill gaps, must be learned
# from the training rows alone, and then applied unchanged to the others.

# %% [markdown] slideshow={"slide_type": "notes"}
# We have already bent this rule. In lessons 02 and 03 we explored the whole table, test rows
# included, and chose the log because of what we saw. For so broad a choice the cost is slight,
# since any large sample of these cars would have shown the same tail. But each decision made while
# looking at test rows makes the final score a little more hopeful. In a project of your own, split
# first and explore the training rows, as we will in lesson 11.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function fills the gaps in two Series, one of training values and one of validation values,
# and returns both. It lets the validation rows leak. Fix it. (`pd.concat` joins Series or tables
# end to end.)


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def fill_gaps(train, val):
    fill = pd.concat([train, val]).mean()
    return train.fillna(fill), val.fillna(fill)


check("04-leak", fill_gaps)

# %% [markdown] tags=["lab"]
# ## Lab: set an exam, and sit it
#
# Back to the California block groups, where each row is a neighbourhood and the target is
# `median_house_value`. You will split them with your own code, and build a first model that is
# scored honestly. The checks also use small tables with fewer columns, so find the numeric columns
# with `select_dtypes`, and do not type their names.

# %% tags=["lab"]
import numpy as np
import pandas as pd

from helpers import check, load_housing, solved
from helpers.workbook import labs, plots

plots.use_style()
blocks = labs.working_rows(load_housing())


# %% [markdown] tags=["lab"]
# ### Exercise: cut three parts
#
# Without the `split` helper, shuffle the rows of `df` into the order of positions given by
# `np.random.RandomState(seed).permutation(len(df))`. Cut them into training, validation and test
# rows, in that order, and return the three tables. The validation part has
# `int(len(df) * val_share)` rows, the test part is sized likewise, and training has the rest.
# `df.iloc[positions]` picks rows by an array of positions, or by a slice such as `2:5`. (`np.split`
# is for arrays, and not for tables.)


# %% tags=["lab", "exercise"]
def three_parts(df, val_share, test_share, seed):
    return ...


check("04-lab-parts", three_parts)


# %% [markdown] tags=["lab"]
# ### Exercise: prepare without leaking
#
# Return the features and the target of `rows`. The features are a DataFrame of all the numeric
# columns except `median_house_value`, with each gap filled by that column's median in `train`. The
# target is the column `median_house_value`.
#
# Given a Series with an entry for each column, such as a table's `.median()`, `fillna` fills each
# column with its own entry.


# %% tags=["lab", "exercise"]
def prepare(train, rows):
    return ...


check("04-lab-prepare", prepare)


# %% [markdown] tags=["lab"]
# ### Exercise: a first model
#
# Guess a value for each row of `rows`: the median `median_house_value` of the *training* rows that
# have the same level of `column`. If no training row has that level, guess the median of all the
# training values. Return the guesses, in the order of `rows`. As in the last lab,
# `rows[column].map(medians)` looks up each row's level in a Series. It leaves a gap for a level
# that is not there.


# %% tags=["lab", "exercise"]
def guess_by_level(train, rows, column):
    return ...


check("04-lab-guess", guess_by_level)


# %% [markdown] tags=["lab"]
# ### Exercise: beat it
#
# Guessing by `ocean_proximity` is the model to beat. Return a guess for each row of `rows`, in
# order, so that the average size of your misses is at least 15% lower. Any honest means will do,
# such as making a better category and passing it to `guess_by_level`. Add columns with `assign`,
# which leaves the tables that were passed in as they were.
#
# Two moves make new categories. `.round()` turns a column of numbers into a few levels. And `+`
# joins two columns of text, so that each pair of levels becomes one; `.astype(str)` turns numbers
# into text first.
#
# The check passes you the real training rows, and the validation rows as `rows`. It also watches
# for leaks: learn everything from `train`, and never use the house values in `rows`.


# %% tags=["lab", "exercise"]
def my_guesses(train, rows):
    return ...


check("04-lab-beat", my_guesses)

# %% [markdown] tags=["lab"]
# Once all four are solved, this cell holds your own exam.

# %% alt="Bars of the average miss on validation rows. Guessing by ocean proximity beats one guess for all, and your own guesses are better still." tags=["lab"]
if all(solved(f"04-lab-{step}") for step in ["parts", "prepare", "guess", "beat"]):
    blocks_train, blocks_val, _ = three_parts(blocks, 0.2, 0.2, 1)
    _, worth = prepare(blocks_train, blocks_val)
    guesses = {
        "one guess for all": blocks_train["median_house_value"].median(),
        "by ocean proximity": guess_by_level(blocks_train, blocks_val, "ocean_proximity"),
        "yours": my_guesses(blocks_train, blocks_val),
    }
    misses = pd.Series({k: np.abs(worth - np.array(g)).mean() for k, g in guesses.items()})
    plots.bars(misses, "Better levels, smaller misses", "Average validation miss ($)", "{:,.0f}")

# %% [markdown] tags=["lab"]
# You may have tried several ideas and kept the best, so your bar is a little flattering. That is
# why the test rows stay shut, until the lab of lesson 10.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Fit on the training set, choose on the validation set, and score once on the test set.
# - Shuffle, so that the parts are alike. Use a seed, so that they stay the same.
# - Keep the target out of the features, and learn everything from training rows only.
#
# Next: [05 · How does a linear model predict?](05_linear_model.ipynb)
