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
# # 05 · How does a linear model predict?
#
# A dealer pricing a car might start from a base figure, add something for each unit of horsepower,
# and adjust a little for fuel economy. A **linear model** does exactly that. In this lesson
# someone hands us the amounts, and we learn to predict with them. In the next, we find the amounts
# ourselves.
#
# - **You will learn** to write one prediction as a loop and as a dot product, and all predictions
#   at once as a matrix product.
# - **You need** the notation of [lesson 01](01_framing.ipynb) and the log price of
#   [lesson 03](03_log_target.ipynb).
# - **Time:** about 35 minutes, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import LinearModel, add_ones, check, show_source
from helpers.workbook import plots

plots.use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall lesson 04
#
# Some validation cars have no horsepower. Which mean should fill those gaps?
#
# - **a.** The mean of all the rows in the file
# - **b.** The mean of the validation rows
# - **c.** The mean of the test rows
# - **d.** The mean of the training rows

# %% tags=["exercise"]
answer = ...

check("05-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One feature: a straight line
#
# With a single feature $x$, the model is the straight line that you know from school:
#
# $$
# \hat{y} = w_0 + w_1 x .
# $$
#
# The **intercept** $w_0$ is the prediction when $x$ is 0. The **weight** $w_1$ is the slope: how
# much the prediction rises when $x$ rises by 1.

# %% alt="Three straight lines of log price against horsepower. Raising the intercept shifts the line up, and raising the weight makes it steeper." slideshow={"slide_type": "slide"} tags=["hide-input"]
hp = np.array([0, 500])
plt.plot(hp, 7 + 0.006 * hp, "-", label="intercept 7, weight 0.006")
plt.plot(hp, 8 + 0.006 * hp, "--", label="intercept 8, weight 0.006")
plt.plot(hp, 7 + 0.012 * hp, ":", label="intercept 7, weight 0.012")
plots.show(
    "The intercept lifts the line and the weight tilts it", "Horsepower", "Predicted log price"
)

# %% [markdown] slideshow={"slide_type": "-"}
# The dashed line runs parallel to the solid one, a constant distance above it. The dotted line
# starts at the same place and climbs twice as fast. Choosing a model means choosing these numbers.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Several features: a loop
#
# With $p$ features, each gets a weight of its own. We look at one car, and write a plain $x_j$ for
# its value of feature $j$. (The bold $\mathbf{x}_i$ of lesson 01 was a whole car.) Then
#
# $$
# \hat{y} = w_0 + w_1 x_1 + \dots + w_p x_p = w_0 + \sum_{j=1}^{p} w_j x_j .
# $$
#
# The sign $\sum$ means "add up, for each $j$ from 1 to $p$". It is a `for` loop in mathematical
# dress.

# %% [markdown] slideshow={"slide_type": "slide"}
# Take a car with 453 horsepower, 11 miles per gallon in the city and a popularity of 86, and some
# weights that were made up for the example. `zip` walks along two lists in step, and `strict=True`
# makes it complain if their lengths differ.

# %% slideshow={"slide_type": "-"}
names = ["horsepower", "city mpg", "popularity"]
car = np.array([453, 11, 86])
intercept = 7.17
weights = np.array([0.01, 0.04, 0.002])

# %% slideshow={"slide_type": "-"}
prediction = intercept
for value, weight in zip(car, weights, strict=True):
    prediction += weight * value
print(f"log price {prediction:.3f}, or ${np.expm1(prediction):,.0f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# The model predicts a log price of 12.312, which `expm1` turns into <span>\$</span>222,347. Because
# the prediction is a sum, we can see exactly where it came from. A weight times its feature's value
# is that feature's **contribution**.

# %% alt="Bar chart of the four parts of the prediction: intercept 7.17, horsepower 4.53, city mpg 0.44 and popularity 0.17." slideshow={"slide_type": "-"} tags=["hide-input"]
parts = pd.Series([intercept, *(weights * car)], index=["intercept", *names])
plots.bars(parts, "The prediction is the sum of these parts", "Contribution to log price", "{:.3f}")

# %% [markdown] slideshow={"slide_type": "notes"}
# City mpg has the largest *weight*, yet horsepower makes by far the largest contribution, because
# its values are so much bigger. A weight is "log price per unit", so weights of features in
# different units cannot be compared.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## What a weight means
#
# Add one horsepower and keep the other features fixed. The log price rises by the weight, 0.01,
# and we know from lesson 03 that adding to a log multiplies the price.

# %% slideshow={"slide_type": "-"}
print(f"one more horsepower multiplies the price by {np.exp(0.01):.3f}")

# %% [markdown] slideshow={"slide_type": "-"}
# That is about 1% more, for a cheap car and a dear one alike. A model that *adds* on the log scale
# *multiplies* in dollars, which is how people tend to think about prices anyway.

# %% [markdown] slideshow={"slide_type": "slide"}
# Two cautions apply. A weight describes the model's predictions with the other features held
# fixed; it does not promise that fitting a bigger engine would raise a real car's value by that
# much. And the intercept is the prediction for a car whose features are all zero. No such car
# exists, so the intercept only sets the overall level.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: read a weight
#
# Two cars are the same, except that one has 50 more horsepower. With a weight of 0.01 for
# horsepower, how many times as much does the model say that it costs? Give two decimals, or a
# calculation.

# %% tags=["exercise"]
answer = ...

check("05-weight", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The dot product
#
# "Multiply matching entries and add them up" is so common that it has a name. The **dot product**
# of two vectors $\mathbf{u}$ and $\mathbf{v}$ of the same length is the single number
#
# $$
# \mathbf{u} \cdot \mathbf{v} = \sum_j u_j v_j .
# $$
#
# NumPy writes it with the `@` sign, and our loop shrinks to one line.

# %% slideshow={"slide_type": "-"}
print(f"{intercept + car @ weights:.3f}")


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: write a dot product
#
# Write the dot product of two lists yourself, with a loop or with `sum`, to be sure of what `@`
# does.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def dot(u, v):
    return ...


check("05-dot", dot)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## A column of ones
#
# The intercept still stands apart from the rest. A trick removes the special case: pretend that
# every car has one more feature, whose value is always 1. Its weight then contributes
# $w_0 \times 1$ to every prediction, which is just what the intercept does. Define
#
# $$
# \mathbf{a} = (1, x_1, \dots, x_p), \qquad \mathbf{w} = (w_0, w_1, \dots, w_p) .
# $$
#
# The whole model is now one dot product, $\hat{y} = \mathbf{a} \cdot \mathbf{w}$.

# %% slideshow={"slide_type": "-"}
a = np.array([1, *car])
w = np.array([intercept, *weights])
print(f"{a @ w:.3f}")

# %% [markdown] slideshow={"slide_type": "notes"}
# The answer is the same again. (The `*` unpacks an array's entries into the new list.)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## All the cars at once
#
# Put several cars in the rows of $X$, and add the column of ones in front. The result, $A$, is
# called the **design matrix**. It has $n$ rows and $p + 1$ columns. `np.ones` makes the ones,
# and `np.column_stack` sets arrays or tables side by side.

# %% slideshow={"slide_type": "-"}
X = np.array([[453, 11, 86], [148, 24, 1385], [132, 25, 2031]])
A = np.column_stack([np.ones(len(X)), X])
A.astype(int)

# %% [markdown] slideshow={"slide_type": "slide"}
# The **matrix product** $A\mathbf{w}$ takes the dot product of each row of $A$ with $\mathbf{w}$,
# and so gives the vector of all $n$ predictions:
#
# $$
# \hat{\mathbf{y}} = A\mathbf{w} = \begin{pmatrix} \mathbf{a}_1 \cdot \mathbf{w} \\ \vdots \\ \mathbf{a}_n \cdot \mathbf{w} \end{pmatrix} .
# $$

# %% slideshow={"slide_type": "-"}
(A @ w).round(3)

# %% [markdown] slideshow={"slide_type": "notes"}
# The first entry is our car once more. The other two are absurdly high for such modest cars,
# because these weights are invented and give popularity far too much say. When a product fails,
# check the shapes: the matrix must have as many columns as the vector has entries, and the result
# has one entry for each row.
#
# This form is short to write, and NumPy computes it far faster than a Python loop. More important,
# it lets us treat all the predictions as one object, which is the key to finding the best weights.

# %% [markdown] slideshow={"slide_type": "slide"}
# The course keeps the column of ones in `add_ones`. A `LinearModel` holds an intercept and
# weights, and its `predict` method gives the same three numbers.

# %% slideshow={"slide_type": "-"}
show_source(add_ones)
LinearModel(intercept, weights).predict(X).round(3)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# Here `w` holds the intercept first and then the weights, and the function should return a
# prediction for each row of `X`. The shapes fit, so no error is raised, but the predictions are
# nonsense. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def predict_all(X, w):
    A = np.column_stack([X, np.ones(len(X))])
    return A @ w


check("05-ones", predict_all)

# %% [markdown] tags=["lab"]
# ## Lab: value a neighbourhood
#
# Here is a linear model for the California block groups, with weights that we made up. It predicts
# `median_house_value` in plain dollars, so each weight is in dollars per unit. You will predict
# with it, explain it, and then improve it by trial and error.

# %% tags=["lab"]
import numpy as np
import pandas as pd

from helpers import check, load_housing, solved, split
from helpers.workbook import labs, plots

plots.use_style()
blocks_train, blocks_val, _ = split(labs.working_rows(load_housing()), seed=1)
base_value = 50_000
made_up = {"inland": -20_000, "income": 2000, "age": 500, "rooms": 1000}
blocks_train.head(3)


# %% [markdown] tags=["lab"]
# ### Exercise: make the features
#
# Return a DataFrame with a row for each of `rows`, and four columns:
#
# - `income`, in thousands of dollars (`median_income` is in tens of thousands);
# - `age`, which is `housing_median_age`;
# - `rooms`, which is `total_rooms` divided by `households`;
# - `inland`, which is 1 where `ocean_proximity` is `"INLAND"`, and 0 elsewhere. Multiplying a mask
#   by 1 turns True and False into 1 and 0.


# %% tags=["lab", "exercise"]
def home_features(rows):
    return ...


check("05-lab-features", home_features)


# %% [markdown] tags=["lab"]
# ### Exercise: predict every row at once
#
# `X` is a table of features, and `weights` is a dictionary from its column names to their weights,
# not necessarily in the same order. Return a prediction for each row. Build the design matrix and
# the vector $\mathbf{w}$, and use a single matrix product.


# %% tags=["lab", "exercise"]
def predict_values(X, intercept, weights):
    return ...


check("05-lab-predict", predict_values)


# %% [markdown] tags=["lab"]
# ### Exercise: explain a difference
#
# Why does the model value one block group above another? `one` and `other` are two rows of
# features, in which `one["age"]` looks up a value. Return a dictionary from each feature's name to
# its contribution for `one` minus its contribution for `other`.


# %% tags=["lab", "exercise"]
def explain_gap(one, other, weights):
    return ...


check("05-lab-explain", explain_gap)


# %% [markdown] tags=["lab"]
# ### Exercise: search for a better weight
#
# Try each number in the list `candidates` as the weight of the feature `name`, with the other
# weights as they are. Return the candidate whose predictions miss the true values `y` by least,
# measured by the average size of the misses. Leave `weights` unchanged: `weights | {name: 3}`
# makes a copy with one entry replaced. `np.argmin` gives the position of a list's lowest value.


# %% tags=["lab", "exercise"]
def best_weight(X, y, intercept, weights, name, candidates):
    return ...


check("05-lab-search", best_weight)

# %% [markdown] tags=["lab"]
# Once all four are solved, this cell tunes each weight in turn on the training rows. Then it
# explains the gap between the validation rows with the highest and the lowest prediction.

# %% alt="Bars of each feature's part in the gap between two predictions. Income accounts for most of it." tags=["lab"]
if all(solved(f"05-lab-{step}") for step in ["features", "predict", "explain", "search"]):
    homes, new_homes = home_features(blocks_train), home_features(blocks_val)
    worth, tuned = blocks_train["median_house_value"].to_numpy(), dict(made_up)
    for name in ["income", "inland", "age", "rooms"]:
        tries = list(made_up[name] * np.linspace(-4, 4, 33))
        tuned[name] = best_weight(homes, worth, base_value, tuned, name, tries)
        guesses = np.array(predict_values(new_homes, base_value, tuned))
        miss = np.abs(blocks_val["median_house_value"] - guesses).mean()
        print(f"{name} weight {tuned[name]:,.0f}: average validation miss ${miss:,.0f}")
    gap = explain_gap(new_homes.iloc[guesses.argmax()], new_homes.iloc[guesses.argmin()], tuned)
    plots.bars(pd.Series(gap), "Income explains most of the gap", "Part of the gap ($)", "{:,.0f}")

# %% [markdown] tags=["lab"]
# The search helps, but each weight was tuned while the others were still wrong, and the intercept
# was never tuned at all. We need a way to find them all together.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - A linear model predicts an intercept plus a weighted sum of the features.
# - A column of ones turns the intercept into one more weight, so that
#   $\hat{\mathbf{y}} = A\mathbf{w}$.
# - With a log target, each unit of a feature multiplies the predicted price by $\exp(w_j)$.
#
# Next: [06 · Where do the weights come from?](06_normal_equation.ipynb)
