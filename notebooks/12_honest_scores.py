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
# # 12 · Can we trust that score?
#
# Part I ended with a test RMSE given to four decimal places. How many of those digits mean
# anything? And a score for *which* cars? Before we try to improve the model, we need a way to know
# an improvement when we see one.
#
# - **You will learn** to measure the luck in a score, to cross-validate, to match the split to the
#   question, and to compare two models fairly.
# - **You need** the car model of [lesson 10](10_using_the_model.ipynb).
# - **Time:** about 45 minutes, and 40 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import (
    car_features,
    car_levels,
    check,
    cv_ridge,
    fit_linear,
    load_cars,
    make_folds,
    rmse,
    split,
    textbook_ridge,
)
from helpers.workbook import diagrams, plots

plots.use_style()
train, val, test = split(load_cars(), seed=2)
full = pd.concat([train, val])

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall lesson 04
#
# You try fifty seeds for the split, and keep the one with the best validation score. What has
# improved?
#
# - **a.** The score, and nothing else
# - **b.** The model's predictions for new cars
# - **c.** The accuracy of the score as an estimate
# - **d.** Nothing, since every seed gives the same score

# %% tags=["exercise"]
answer = ...

check("12-recall", answer)


# %% [markdown] slideshow={"slide_type": "slide"}
# ## The model on trial
#
# `full` holds every row outside the test set, and all the scores in this lesson come from it. Here
# is Part I's model as one function, which fits on some rows and returns its residuals on others.


# %% slideshow={"slide_type": "-"}
def residuals(fit_rows, new_rows, r=0.001, n_levels=5):
    levels = car_levels(fit_rows, n_levels)
    model = textbook_ridge(car_features(fit_rows, levels), np.log1p(fit_rows["msrp"]), r)
    return np.log1p(new_rows["msrp"]).to_numpy() - model.predict(car_features(new_rows, levels))


def size(errors):
    return np.sqrt(np.mean(errors**2))  # The RMSE, given the residuals.


# %% [markdown] slideshow={"slide_type": "slide"}
# ## How much of a score is luck?
#
# We keep the model exactly as it is, and change only the seed that picks the validation rows.

# %% alt="Histogram of the same model's validation RMSE under forty seeds, spread over several hundredths." slideshow={"slide_type": "-"} tags=["hide-input"]
parts = [split(full, seed=seed, val=0.25, test=0)[:2] for seed in range(40)]
scores = np.array([size(residuals(fit_rows, new_rows)) for fit_rows, new_rows in parts])
print(
    f"lowest {min(scores):.3f}, highest {max(scores):.3f}, standard deviation {np.std(scores):.3f}"
)
plt.hist(scores, bins=12, edgecolor="white")
plots.show("One model, forty different scores", "Validation RMSE", "Seeds")

# %% [markdown] slideshow={"slide_type": "notes"}
# The score has a standard deviation of 0.028 from luck alone. In lesson 09 we compared penalties in
# the fourth decimal place, and the seed moves the second. (Comparing on the same rows helps, as we
# will see.) Report this model as "a little under 0.5", and be wary of anyone's small gain measured
# on a different split.

# %% [markdown] slideshow={"slide_type": "slide"}
# The highest scores have a single cause.

# %% slideshow={"slide_type": "-"}
typo = full["highway_mpg"].idxmax()
held_out = np.array([typo in new_rows.index for _, new_rows in parts])
print(f"the {full['highway_mpg'].max()} mpg car in training: {scores[~held_out].mean():.2f}")
print(f"the same car in validation:  {scores[held_out].mean():.2f}")

# %% [markdown] slideshow={"slide_type": "-"}
# When lesson 02's mistyped car is held out, the model extrapolates wildly for it, and that one row
# lifts the average score from 0.46 to 0.53.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Cross-validation
#
# We can average much of that luck away. In **k-fold cross-validation** we deal the rows into $k$
# parts, called **folds**. Each fold takes one turn as the validation set, while a fresh model is
# fitted on the others.

# %% alt="A five by five grid. In each row a different fold is marked score and the other four are marked fit." slideshow={"slide_type": "-"} tags=["hide-input"]
diagrams.folds()


# %% [markdown] slideshow={"slide_type": "notes"}
# The diagonal shows every row being scored exactly once.

# %% [markdown] slideshow={"slide_type": "slide"}
# `make_folds` returns, for each turn, the positions to fit on and the positions to score.


# %% slideshow={"slide_type": "-"}
def fold_scores(folds):
    return np.array([size(residuals(full.iloc[fit], full.iloc[score])) for fit, score in folds])


random_folds = make_folds(full, 5, seed=0)
by_fold = fold_scores(random_folds)
print(by_fold.round(3), f"mean {by_fold.mean():.3f}")


# %% [markdown] slideshow={"slide_type": "-"}
# The folds disagree, as the seeds did, but their mean rests on all the rows and is much steadier.
# The price is five fits instead of one.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: write the folds
#
# Deal the positions 0 to `n - 1` into `k` folds like playing cards, with no shuffle: position 0 to
# fold 0, position 1 to fold 1, and round again after `k`. Return the positions to fit on, then the
# positions to score, for the turn of fold number `fold`. `np.arange(n)` lists the positions, and the
# remainder operator `%` will help.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def one_turn(n, k, fold):
    return ...  # fit, score


check("12-folds", one_turn)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A score for which cars?
#
# Lesson 02 found repeated rows. How many test cars have a **twin** in `full`, on which the final
# model was trained? A twin is identical in every feature. (This uses no test prices.)

# %% slideshow={"slide_type": "-"}
# A left merge looks up each test row in the other table, and marks those that it finds "both".
features = list(test.columns.drop("msrp"))
has_twin = (
    test.merge(full[features].drop_duplicates(), how="left", indicator=True)["_merge"] == "both"
)
print(f"{has_twin.mean():.0%}")


# %% [markdown] slideshow={"slide_type": "-"}
# For 63% of them, the model has already been shown an identical description. That is far more than
# the repeats of lesson 02, which had to match in price too. So a random split mostly measures how
# well we price *another version of a known car*. That may be just what the website needs, but it
# is not the only question.

# %% [markdown] slideshow={"slide_type": "slide"}
# | Split | Held out | The question that it answers |
# |---|---|---|
# | Random | any rows | How well do we price more cars like these? |
# | **Grouped** | whole car models | How well do we price a car model that we have never seen? |
# | **By time** | the latest year | How well do we price next year's cars? |

# %% [markdown] slideshow={"slide_type": "slide"}
# Let us put all three splits to Part I's model, and to a rival that simply memorises: it predicts
# the mean log price of the training cars with the same make and model name. `join` looks up each
# new row's mean by those two columns.


# %% slideshow={"slide_type": "-"}
def memoriser(fit_rows, new_rows):
    known = np.log1p(fit_rows["msrp"])
    means = known.groupby([fit_rows["make"], fit_rows["model"]]).mean().rename("guess")
    guess = new_rows.join(means, on=["make", "model"])["guess"].fillna(known.mean())
    return (np.log1p(new_rows["msrp"]) - guess).to_numpy()


# %% alt="Grouped bars. The memoriser beats Part I's model on random and by-year splits, and is far worse when whole models are held out." slideshow={"slide_type": "slide"} tags=["hide-input"]
# np.flatnonzero turns a mask into the positions where it is True.
splits = {
    "random": random_folds,
    "grouped": make_folds(full, 5, seed=0, groups=["make", "model"]),
    "by time": [(np.flatnonzero(full["year"] < 2017), np.flatnonzero(full["year"] == 2017))],
}
table = pd.DataFrame(index=list(splits))
for name, method in {"Part I's model": residuals, "memoriser": memoriser}.items():
    table[name] = [
        np.mean([size(method(full.iloc[a], full.iloc[b])) for a, b in s]) for s in splits.values()
    ]
print(table.round(2))
table.plot.bar(rot=0)
plots.show("Which model is better depends on the question", "Split", "RMSE (log price)")

# %% [markdown] slideshow={"slide_type": "notes"}
# On a random split, the memoriser beats everything that we built in Part I. On car models that it
# has never seen, it is no better than guessing the mean, while the linear model gets only a little
# worse. By time, the memoriser wins again, since most of next year's cars are new versions of known
# ones. (The mistyped car is from that last year, and it alone spoils the linear model's score
# there.)

# %% [markdown] slideshow={"slide_type": "-"}
# None of these scores is the true one. **Choose the split that imitates how the model will be
# used**, and say which you chose.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: match the split to the use
#
# A hospital has twenty blood samples from each of its past patients, and wants a model to use on
# *new* patients. How should it split the samples?
#
# - **a.** At random, sample by sample
# - **b.** Grouped by patient
# - **c.** Stratified by patient, so that each is in both parts

# %% tags=["exercise"]
answer = ...

check("12-patients", answer)


# %% [markdown] slideshow={"slide_type": "slide"}
# ## Is B really better than A?
#
# If scores wobble so much, can we ever detect a small gain? Yes, if both models are scored on the
# *same* rows. An awkward car then hurts them both, and much of the luck cancels in the difference.
#
# The **bootstrap** measures the luck that remains. It imitates drawing a new validation set by
# drawing from the one that we have, **with replacement**, so that some rows come up twice and
# others not at all. In a **paired** bootstrap we score both models on each draw, and keep the
# difference.


# %% [markdown] slideshow={"slide_type": "slide"}
# We hold two contests: our penalty $r$ against a stronger one, and ten levels for each category
# against our five. A *gain* is model A's RMSE minus model B's, on one of a thousand draws.


# %% slideshow={"slide_type": "-"}
def gains(errors_a, errors_b):
    draws = np.random.RandomState(0).randint(len(errors_a), size=(1000, len(errors_a)))
    return np.array([size(errors_a[rows]) - size(errors_b[rows]) for rows in draws])


ours = residuals(train, val)
contests = {
    "r = 0.001 against r = 1": gains(residuals(train, val, r=1), ours),
    "ten levels against five": gains(ours, residuals(train, val, n_levels=10)),
}

# %% alt="Two histograms of bootstrap gains. The gain from the smaller penalty is barely above zero. The gain from ten levels lies well above zero." slideshow={"slide_type": "slide"} tags=["hide-input"]
for (name, gain), colour in zip(contests.items(), [plots.BLUE, plots.ORANGE], strict=True):
    print(f"{name}: 95% of gains lie in {np.percentile(gain, [2.5, 97.5]).round(4)}")
    plt.hist(gain, bins=25, color=colour, label=name)
plt.axvline(0, color="black")
plt.margins(y=0.3)
plots.show("One gain is trivial, and the other is clear", "Fall in RMSE", "Bootstrap draws")

# %% [markdown] slideshow={"slide_type": "slide"}
# The middle 95% of the draws is a **confidence interval** for the gain. If it includes zero, the
# gain could well be luck. The interval covers only the luck of the validation rows, and treats them
# as independent. Versions of one car model share their luck, so it is somewhat too narrow: draw
# whole car models instead, and the interval for the penalty takes in zero.

# %% [markdown] slideshow={"slide_type": "notes"}
# Ask two questions of any gain: could it be luck, and is it big enough to matter? The penalty's
# interval barely clears zero, so that gain is doubtful as well as tiny. The gain from ten levels
# is both clear and worth having.

# %% [markdown] given="20 30 60" slideshow={"slide_type": "slide"}
# ## Leakage beats every safeguard
#
# None of this helps if the answer has already leaked into a feature. Here is a tempting one: the
# mean log price of cars with the same model, year and horsepower. Where `groupby(...).mean()` gives
# one value per group, `groupby(...).transform("mean")` hands each row its group's value: targets of
# 10, 20 and 60 in one group become 30, 30 and 30. We compute this on all the rows, and then
# cross-validate with care. `cv_ridge` does that for a finished $X$, at each penalty in a list.

# %% slideshow={"slide_type": "slide"}
y = np.log1p(full["msrp"])
keys = ["model", "year", "engine_hp"]
leaky = y.groupby([full[key] for key in keys], dropna=False).transform("mean")
print(f"cross-validated: {cv_ridge(leaky, y, [0], random_folds)[0]:.2f}")

means = y.loc[train.index].groupby([train[key] for key in keys], dropna=False).mean().rename("mean")
honest = val.join(means, on=keys)["mean"].fillna(y.loc[train.index].mean())
model = fit_linear(train.join(means, on=keys)["mean"], y.loc[train.index])
print(
    f"with the means learned from training rows: {rmse(y.loc[val.index], model.predict(honest)):.2f}"
)


# %% [markdown] slideshow={"slide_type": "-"}
# Each row's own price went into its feature. For a car with no look-alike, the feature simply *is*
# the answer. So cross-validation promises 0.08, and the same idea applied honestly delivers 0.60.
# It still works for cars with a look-alike in training; the leak hid how badly it fails for the
# rest.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# For each row, this function should give the mean target of the *other* rows in its group. Both
# arguments are Series, and every group has at least two rows. At present the row's own target is in
# it too. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def others_mean(y, groups):
    total = y.groupby(groups).transform("sum")
    count = y.groupby(groups).transform("count")
    return total / count


check("12-others", others_mean)

# %% [markdown] slideshow={"slide_type": "slide"}
# Does leaving each row out mend the leak? Try it where there is nothing to find: twenty groups of
# ten rows, with a target of pure noise. We compute the others' mean on all the rows, and set it
# beside a dummy for each group.

# %% slideshow={"slide_type": "-"}
group = np.repeat(np.arange(20), 10)
noise = pd.Series(np.random.RandomState(0).normal(size=200))
others = (noise.groupby(group).transform("sum") - noise) / 9
columns = pd.get_dummies(group, dtype=float).assign(others=others)
cross_validated = cv_ridge(columns, noise, [0.01], make_folds(columns, 5, seed=0))[0]
print(f"guessing the mean: {noise.std():.2f}")
print(f"cross-validated:   {cross_validated:.2f}")

# %% [markdown] slideshow={"slide_type": "-"}
# It still leaks. A row's target is its group's total minus nine times the others' mean. The dummies
# learn each total, and the totals include the held-out rows. There is only one safe rule: **any
# step that uses the target must be repeated inside each fold**, from that fold's training rows
# alone. And when a score looks too good to be true, hunt for the leak before you celebrate.

# %% [markdown] tags=["lab"]
# ## Lab: is the gain real, and for whom?
#
# Neighbouring block groups in California are much alike, as twin cars are. Here you will test an
# idea that relies on that: correct each prediction by how wrong the model was nearby. First build
# the tools to judge it, without `make_folds`.
#
# Each row gets a `square` of the map, a tenth of a degree wide, and a `region`, a whole degree
# wide. The target is `median_house_value`, and `labs.plain_model(train, rows)` is the model of
# lesson 11.

# %% tags=["lab"]
import numpy as np
import pandas as pd

from helpers import check, load_housing, solved
from helpers.workbook import labs, plots

plots.use_style()
blocks = labs.working_rows(load_housing())
for area, per_degree in {"square": 10, "region": 1}.items():
    corner = np.floor(per_degree * blocks[["latitude", "longitude"]]).astype(int).astype(str)
    blocks[area] = corner["latitude"] + "," + corner["longitude"]


# %% [markdown] tags=["lab"]
# ### Exercise: deal whole groups
#
# `groups` is a Series with a label for each row. Shuffle the distinct labels, using `seed`, and
# deal them into `k` folds like playing cards. Return an array with each row's fold number, from 0
# to `k - 1`.
#
# `np.random.RandomState(seed).permutation` also shuffles a list, such as `list(groups.unique())`,
# and `groups.map` can look labels up in a dictionary.


# %% tags=["lab", "exercise"]
def grouped_folds(groups, k, seed):
    return ...


check("12-lab-folds", grouped_folds)


# %% [markdown] tags=["lab"]
# ### Exercise: cross-validate any model
#
# `predict(train, rows)` is a function that fits a model on `train` and returns an array of
# predictions for `rows`. `fold` is an array with a fold number for each row of `df`. Predict each
# fold's rows from all the other folds. Return one array of residuals, in the order of the rows of
# `df`.
#
# `np.unique(fold)` lists the fold numbers. Start from `errors = np.zeros(len(df))`, and
# `errors[mask] = values` will put some values in the places where the mask is true.


# %% tags=["lab", "exercise"]
def cross_errors(predict, df, fold):
    return ...


check("12-lab-cross", cross_errors)


# %% [markdown] tags=["lab"]
# ### Exercise: correct by the neighbours
#
# Both tables have a `square` column, and a `guess` column that holds a model's predictions. A
# square's correction is the sum of its *training* residuals, divided by their number plus
# `caution`, so that a square with few rows is trusted less. Return the guess for each row of
# `rows` plus its square's correction, which is 0 for a square with no training rows. Groups
# have a `.sum()` and a `.count()`, as they have a `.mean()`.


# %% tags=["lab", "exercise"]
def correct_locally(train, rows, caution):
    return ...


check("12-lab-local", correct_locally)


# %% [markdown] tags=["lab"]
# ### Exercise: put an interval on the gain
#
# You have two models' residuals on the same `n` rows, as arrays. Make one generator,
# `rng = np.random.RandomState(seed)`. For each of `draws` turns, draw positions with
# `rng.randint(n, size=n)`, and work out A's RMSE minus B's on those rows. Return the two ends of
# the middle 95% of these gains, the lower first, using `np.percentile`.


# %% tags=["lab", "exercise"]
def gain_interval(errors_a, errors_b, draws, seed):
    return ...


check("12-lab-interval", gain_interval)


# %% [markdown] tags=["lab"]
# Once all four are solved, this cell puts the idea to both kinds of split.


# %% alt="Bars of cross-validated RMSE. The local correction helps a great deal on random folds, and not at all when whole regions are held out." tags=["lab"]
def corrected(train, rows):
    both = pd.concat([train, rows])
    both["guess"] = labs.plain_model(train, both)
    return np.array(correct_locally(both.iloc[: len(train)], both.iloc[len(train) :], 1))


if all(solved(f"12-lab-{step}") for step in ["folds", "cross", "local", "interval"]):
    found = {}
    for kind, labels in {"random": blocks.index.to_series(), "by region": blocks["region"]}.items():
        dealt = np.array(grouped_folds(labels, 5, 0))
        a, b = (np.array(cross_errors(m, blocks, dealt)) for m in [labs.plain_model, corrected])
        print("{}: a gain of ${:,.0f} to ${:,.0f}".format(kind, *gain_interval(a, b, 200, 0)))
        found[f"{kind}, plain"], found[f"{kind}, corrected"] = np.sqrt(
            np.mean([a**2, b**2], axis=1)
        )
    plots.bars(pd.Series(found), "Neighbours help only where there are some", "RMSE ($)", "{:,.0f}")

# %% [markdown] tags=["lab"]
# The gain is large and clear for a new block group among known ones, and exactly nothing in a
# region with no training rows. Both statements are true. Which would you put in a report to
# someone who is about to buy in another state?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - One split's score carries luck. Cross-validation averages much of it away.
# - Random, grouped and by-time splits answer different questions.
# - Compare models on the same rows, and put an interval on the difference.
# - Features built from the target leak unless they are rebuilt in every fold. Leaving each row out
#   of its own feature is not enough.
#
# Next: [13 · How good can a linear model get?](13_better_car_model.ipynb)
