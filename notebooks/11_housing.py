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
# # 11 · Does it carry over to houses?
#
# A method is only learned once you have used it twice. Here we take the housing table of the labs
# from the first look to a tested model, and this time we do things in the right order: the test
# set goes away *before* we explore. The labs have not spoiled that. They only ever handed you four
# fifths of the table, and you are about to see how the other fifth was chosen.
#
# - **You will learn** four ways to set a test set aside, how to spot capped values, and how to
#   read data on a map.
# - **You need** the method summarised in [lesson 10](10_using_the_model.ipynb).
# - **Time:** about 45 minutes, and 40 more for the lab.

# %% [markdown] slideshow={"slide_type": "notes"}
# The lesson follows John Gentile's notes on the housing chapter of Aurélien Géron's *Hands-On
# Machine Learning*. The data is from the 1990 US census, by way of Pace and Barry (1997). Géron
# removed some values and added the `ocean_proximity` column.

# %%
from zlib import crc32

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import check, fit_linear, load_housing, mae, one_hot, rmse, split, top_levels
from helpers.workbook import labs, plots

plots.use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall lesson 08
#
# A model has one-hot columns for five makes. A new car is of a sixth make. What does it get?
#
# - **a.** A sixth column of its own
# - **b.** A 1 in the commonest make's column
# - **c.** A 0 in all five columns
# - **d.** A gap in each of the five columns

# %% tags=["exercise"]
answer = ...

check("11-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Frame the task
#
# Each row is a **block group**, a census area of typically a thousand or so people in California.
# The target is the median value of its homes. So we are predicting for neighbourhoods, and not for
# single houses. As before, this is supervised, multiple regression in a batch. Suppose that the
# predictions will guide an investor, to whom a dollar of error is the same anywhere. We will then
# score by RMSE in dollars, with no log.

# %% [markdown] slideshow={"slide_type": "notes"}
# `load_housing` downloads the file once and verifies its **checksum**, a fingerprint computed from
# every byte. If the fingerprint matches the recorded one, you have exactly the file that this text
# describes, and not half a download or a reordered copy.

# %%
housing = load_housing()
print(housing.shape)
gaps = housing.isna().sum()
print("missing:", gaps[gaps > 0].to_dict())
print(f"mean value: ${housing['median_house_value'].mean():,.2f}")
housing.head(3)

# %% [markdown]
# There are 20,640 rows and 10 columns, with 207 bedroom counts missing, and the mean value is
# <span>\$</span>206,855.82. Rooms, bedrooms and population are totals for the whole block group.
# Income is in tens of thousands of dollars. Such totals confirm that we have the right file, and
# steer no choice. Anything more must wait until after the split.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Set the test set aside
#
# **Unseeded.** A plain shuffle picks new test rows on every run, so that in time you would see
# them all.
#
# **Seeded.** A seed fixes the choice, but only while the table stays the same. Watch what happens
# when the file gains some rows: we split it without its last hundred, and then whole. With `val=0`
# there is no validation part, and `_` is the customary name for a result that we do not need.

# %% slideshow={"slide_type": "-"}
_, _, old_test = split(housing.iloc[:-100], seed=42, val=0)
new_train, _, random_test = split(housing, seed=42, val=0)
print("old test rows that are now in training:", old_test.index.isin(new_train.index).sum())


# %% [markdown] slideshow={"slide_type": "notes"}
# Hundreds of the old test rows have moved into training, where the next model will learn from
# them.

# %% [markdown] slideshow={"slide_type": "slide"}
# **By a stable hash.** A **hash** function turns any text into a number that looks random but is
# always the same for that text. Hash each row's permanent id, and call it a test row if the number
# falls in the lowest fifth of the possible range. A row's fate then depends on nothing but its own
# id.


# %% slideshow={"slide_type": "-"}
def in_test(row_id):
    number = crc32(str(row_id).encode())  # A hash of the id's bytes, from 0 up to 2**32.
    return number < 0.2 * 2**32


old_ids = {row_id for row_id in housing.index[:-100] if in_test(row_id)}
new_ids = {row_id for row_id in housing.index if in_test(row_id)}
print(f"share in the test set: {len(new_ids) / len(housing):.3f}")
print("old test rows that are now in training:", len(old_ids - new_ids))

# %% [markdown] slideshow={"slide_type": "notes"}
# The share is close to a fifth, and no row has moved. We used the row number as the id, which is
# safe only if new rows are always added at the end.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Stratified.** Suppose that experts tell us that income matters most. We can then make sure that
# the test set has the same mix of incomes as the whole. `pd.cut` sorts income into bands, called
# **strata**, and we take a fifth of each. (The column counts tens of thousands of dollars, and our
# labels count thousands.)

# %% slideshow={"slide_type": "-"}
names = ["under 15", "15 to 30", "30 to 45", "45 to 60", "over 60"]
band = pd.cut(housing["median_income"], [0, 1.5, 3, 4.5, 6, np.inf], labels=names)
full, _, test = split(housing, seed=42, val=0, stratify=band)
print("rows:", len(full), len(test))


# %% [markdown] slideshow={"slide_type": "slide"}
# Did stratifying work? For each band, we compare the number of test rows with an exact fifth of
# that band.


# %% alt="Grouped bars of each income band's error in the test set. The random split is off by several per cent, and the stratified split by almost nothing." slideshow={"slide_type": "-"} tags=["hide-input"]
def excess(rows):
    fair = band.value_counts(sort=False) / 5
    return 100 * (band.loc[rows.index].value_counts(sort=False) / fair - 1)


pd.DataFrame({"random": excess(random_test), "stratified": excess(test)}).plot.bar(rot=0)
plots.show(
    "Stratifying gives each band its fair share", "Income ($ thousands)", "Too many test rows (%)"
)

# %% [markdown] slideshow={"slide_type": "notes"}
# The random test set has a few per cent too many or too few of some bands, while the stratified
# bars can hardly be seen. We keep this split, with 16,512 rows to work on and 4,128 locked away.

# %%
seen_in_labs = labs.working_rows(housing).index
print("rows that the labs used:", len(seen_in_labs))
print("test rows among them:", test.index.isin(seen_in_labs).sum())

# %% [markdown]
# The labs began with this very split, and cut their own three parts out of the working rows. So
# whatever you learned there, you learned without these test rows.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: choose a split
#
# Your table gains new customers every week, each with a permanent id, and you retrain every week.
# Which method keeps every past test row out of training?
#
# - **a.** A shuffle with a fixed seed
# - **b.** A stratified split with a fixed seed
# - **c.** A hash of the id

# %% tags=["exercise"]
answer = ...

check("11-stable", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Explore the training rows

# %% slideshow={"slide_type": "-"}
full.describe().T.round(1)

# %% alt="A grid of nine histograms. Age and house value have spikes at their maximum, and the four totals have long right tails." slideshow={"slide_type": "slide"} tags=["hide-input"]
for ax in full.hist(bins=52, figsize=(9, 6.5), layout=(3, 3)).flat:
    plots.label(ax, "", ax.get_title(loc="left"), "Block groups")
    ax.locator_params(axis="x", nbins=4)
plt.suptitle("Different scales, long tails, and spikes at two caps")
plt.show()

# %% [markdown] slideshow={"slide_type": "slide"}
# Four things stand out.
#
# - **Income is not in dollars.** It is in tens of thousands, and has been clipped to run from
#   about 0.5 to 15.
# - **Age and value end in spikes.** Each has a **cap**: anything higher was recorded as the cap
#   itself.
# - **The scales differ wildly**, from single digits to tens of thousands, so a penalty would need
#   standardised columns.
# - **The totals have long tails**, and mostly measure how large the block group is. Lesson 14 will
#   take ratios and logs of them.

# %% [markdown] slideshow={"slide_type": "slide"}
# We found the caps in the working rows. For the record, here is how many rows of the whole file
# they affect.

# %% slideshow={"slide_type": "-"}
for column in ["housing_median_age", "median_house_value"]:
    cap = housing[column].max()
    print(f"{column}: capped at {cap:,.0f} in {(housing[column] == cap).sum():,} rows")

# %% [markdown] slideshow={"slide_type": "-"}
# Age stops at 52, and 965 block groups have the value <span>\$</span>500,001, which really means
# "more than half a million". No model can learn from this table what such places are truly worth.

# %% [markdown] slideshow={"slide_type": "slide"}
# Longitude and latitude mean little as histograms. Plot one against the other, and they draw a
# map.

# %% alt="Map of California's block groups coloured by value. The highest values are on the coast around San Francisco and Los Angeles." slideshow={"slide_type": "-"} tags=["hide-input"]
title = "Homes cost most near the coast and the big cities"
plots.california(full, {"": full["median_house_value"]}, title, "Median house value ($)")


# %% [markdown] slideshow={"slide_type": "notes"}
# The bright patches are the San Francisco Bay and the coast around Los Angeles; the inland valley
# is dark. Location matters a great deal, and not in a straight line.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: a safe ratio
#
# Rooms *per household* says more about the homes than total rooms does. Given two Series, return
# their ratio. Where there are no households, the answer should be missing (`np.nan`), never
# infinite. `series.replace(old, new)` swaps one value for another.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def per_household(totals, households):
    return ...


check("11-ratio", per_household)


# %% [markdown] slideshow={"slide_type": "slide"}
# ## A linear model
#
# We carve a validation set out of the working rows. The fill and the levels are learned from
# whichever rows we fit on, and then applied to the rows that we score.


# %% slideshow={"slide_type": "-"}
def fit_and_predict(fit_rows, new_rows, columns):
    medians = fit_rows[columns].median()
    levels = top_levels(fit_rows, ["ocean_proximity"])

    def features(rows):
        return rows[columns].fillna(medians).join(one_hot(rows, levels))  # Side by side.

    model = fit_linear(features(fit_rows), fit_rows["median_house_value"])
    return model.predict(features(new_rows))


# %% [markdown] slideshow={"slide_type": "notes"}
# All five levels of `ocean_proximity` get a column. That is the dummy variable trap again, but
# `fit_linear` copes with it.

# %% slideshow={"slide_type": "slide"}
train, val, _ = split(full, seed=42, test=0)
y_val = val["median_house_value"]
numeric = housing.columns.drop(["median_house_value", "ocean_proximity"])
print(
    f"always the mean:  ${rmse(y_val, np.full(len(val), train['median_house_value'].mean())):,.0f}"
)
print(f"income and ocean: ${rmse(y_val, fit_and_predict(train, val, ['median_income'])):,.0f}")
print(f"every column:     ${rmse(y_val, fit_and_predict(train, val, numeric)):,.0f}")

# %% [markdown] slideshow={"slide_type": "-"}
# Income and closeness to the ocean do most of the work, and the other columns add a little. We
# choose the full model, refit it on all the working rows, and open the test set.

# %% alt="Actual against predicted house value for the test rows: a wide cloud around the diagonal, with a flat line of capped values at the top." slideshow={"slide_type": "slide"} tags=["hide-input"]
y_test, y_pred = test["median_house_value"], fit_and_predict(full, test, numeric)
print(f"test RMSE ${rmse(y_test, y_pred):,.0f}, MAE ${mae(y_test, y_pred):,.0f}")
plots.against_truth(y_test, y_pred, "The trend is right, but the spread is wide", "value ($)")

# %% [markdown] slideshow={"slide_type": "notes"}
# The cap shows as a line along the top. The model knows nothing of it, and predicts well beyond it
# for some places and below zero for others. The test RMSE, <span>\$</span>71,664, is also worse
# than the <span>\$</span>68,620 that validation led us to expect, and the lone dot on the far left
# suggests why.

# %% slideshow={"slide_type": "slide"}
others = y_pred > y_pred.min()
print(f"lowest prediction: {y_pred.min():,.0f}")
print(test.loc[~others, ["population", "households"]].to_string(index=False))
print(f"RMSE of all the other rows: ${rmse(y_test[others], y_pred[others]):,.0f}")


# %% [markdown] slideshow={"slide_type": "-"}
# One block group is enormous, and has over seven people to a household. The model subtracts for
# each person and adds for each household and bedroom. In ordinary rows those large terms nearly
# cancel, but here they do not, and the model extrapolates to an absurd value. That row explains
# nearly half of the gap between the two scores.

# %% [markdown] slideshow={"slide_type": "notes"}
# We may look, in order to understand, but the score that we report keeps it in: real use will bring
# such rows too. The method has carried over, with an error of a third of the mean value. Making it
# *good* is the business of Part II.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# A prediction above the cap cannot be right, and one below every training value is very unlikely
# to be. This function should hold each prediction within that range, and leave the others alone.
# It flattens them all. Fix it. (`np.maximum` and `np.minimum` compare element by element.)


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def hold_in_range(predictions, y_train):
    return np.minimum(np.maximum(predictions, y_train.max()), y_train.min())


check("11-cap", hold_in_range)

# %% [markdown] tags=["lab"]
# ## Lab: better splits, and a better model
#
# Write two of this lesson's splits yourself, and then improve on its model. We use only the
# working rows. The test set has been opened, and any idea that it gave us has to prove itself
# elsewhere.

# %% tags=["lab"]
from zlib import crc32

import numpy as np
import pandas as pd

from helpers import check, fit_linear, load_housing, one_hot, rmse, solved, split, top_levels
from helpers.workbook import labs, plots

plots.use_style()
blocks_train, blocks_val, _ = split(labs.working_rows(load_housing()), seed=1)


# %% [markdown] tags=["lab"]
# ### Exercise: stratify by hand
#
# `strata` is a Series with a label for each row of `df`. Without the `split` helper, return two
# tables: the training rows, and then the test rows. The test rows are a random `share` of each
# stratum, rounded either way, and the same `seed` must give the same rows.
# `table.sample(frac=1, random_state=seed)` shuffles a table, and `pd.concat` joins a list of
# tables.


# %% tags=["lab", "exercise"]
def stratified_split(df, strata, share, seed):
    return ...


check("11-lab-strata", stratified_split)


# %% [markdown] tags=["lab"]
# ### Exercise: hash a permanent id
#
# A row number changes when a file is sorted, but a place does not. Let a row's id be its
# `longitude` and `latitude`, each with two decimals and with only a comma between them, as in
# `-118.30,34.10`. It is a test row if the `crc32` of that id's bytes is below `share * 2**32`.
# Return the training rows and then the test rows, each in the table's order and with no added
# columns.
#
# `f"{number:.2f}"` writes a number with two decimals, and `.encode()` gives a text's bytes. A list
# of `True` and `False` becomes a mask with `np.array`.


# %% tags=["lab", "exercise"]
def split_by_place(df, share):
    return ...


check("11-lab-hash", split_by_place)


# %% [markdown] tags=["lab"]
# ### Exercise: guard against extrapolation
#
# One enormous block group got an absurd prediction. Given two tables with the same numeric
# columns, return `X_new` with each column held between two limits: that column's quantiles `tail`
# and `1 - tail` in `X_train`. (`.quantile(0.01)` is the value that 1% of a column lies below.) A
# value beyond a limit becomes the limit, and a gap stays a gap. `series.clip(low, high)` does that
# for one column.


# %% tags=["lab", "exercise"]
def tame(X_train, X_new, tail):
    return ...


check("11-lab-tame", tame)


# %% [markdown] tags=["lab"]
# ### Exercise: beat the lesson's model
#
# `labs.plain_model(train, rows)` is this lesson's model. Return a prediction of
# `median_house_value` for each row of `rows`, in order, with an RMSE at least 7% lower, by any
# honest means. You may use the helpers. Think of what we saw while exploring: the totals, the cap
# and the map.
#
# The check passes you the real training rows, and the validation rows as `rows`. It also watches
# for leaks: learn everything from `train`, and never use the house values in `rows`.


# %% tags=["lab", "exercise"]
def better_predictions(train, rows):
    return ...


check("11-lab-beat", better_predictions)

# %% [markdown] tags=["lab"]
# Each part of this cell runs once its exercise is solved.

# %% alt="Two maps of the validation residuals, for the lesson's model and for yours. Both have red patches of undervalued homes on the coast." tags=["lab"]
if solved("11-lab-strata") and solved("11-lab-hash"):
    coast = blocks_train["ocean_proximity"]
    _, by_strata = stratified_split(blocks_train, coast, 0.2, 0)
    _, by_place = split_by_place(blocks_train, 0.2)
    for name, part in {"all": blocks_train, "stratified": by_strata, "hashed": by_place}.items():
        print(f"{name}: {(part['ocean_proximity'] == 'INLAND').mean():.1%} inland")
if solved("11-lab-beat"):
    worth, maps = blocks_val["median_house_value"], {}
    for name, method in {"The lesson's": labs.plain_model, "Yours": better_predictions}.items():
        guesses = np.array(method(blocks_train, blocks_val))
        maps[f"{name}: RMSE ${rmse(worth, guesses):,.0f}"] = worth - guesses
    plots.california(blocks_val, maps, "Your model misses by less", "Residual ($)", 150_000)

# %% [markdown] tags=["lab"]
# Red places are worth more than predicted, and blue places less. Wherever a colour still comes in
# patches, location has more to give, and lesson 14 goes after it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Put the test set aside before exploring. A seed makes a split repeatable, a hash keeps it
#   stable as data grows, and strata keep it representative.
# - Look for units, caps and tails before you model.
# - The same few functions took a second table to a tested model. That completes Part I.
#
# Next: [12 · Can we trust that score?](12_honest_scores.ipynb)
