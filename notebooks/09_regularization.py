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
# # 09 · What does regularization fix?
#
# Our last model collapsed under enormous weights. **Regularization** means adding a preference for
# simple models, here for small weights. It cures two different troubles, unstable arithmetic and
# overfitting, and we will take care to see which one it is curing each time.
#
# - **You will learn** why similar columns make weights unstable, how ridge regression steadies
#   them, and how to choose its strength.
# - **You need** the normal equation ([lesson 06](06_normal_equation.ipynb)) and the broken model
#   of [lesson 08](08_features.ipynb).
# - **Time:** about 45 minutes, and 35 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import (
    LinearModel,
    add_ones,
    car_features,
    car_levels,
    check,
    fit_linear,
    load_cars,
    normal_equation,
    rmse,
    show_source,
    split,
    textbook_ridge,
)
from helpers.workbook import plots, sliders

plots.use_style()
train, val, test = split(load_cars(), seed=2)
y_train, y_val = np.log1p(train["msrp"]), np.log1p(val["msrp"])
levels = car_levels(train)
X_train, X_val = car_features(train, levels), car_features(val, levels)

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall lesson 07
#
# A model has an RMSE of 0.1 on its training rows, and 0.9 on validation rows. What is the
# likeliest reason?
#
# - **a.** It overfits.
# - **b.** It underfits.
# - **c.** It is excellent, as the 0.1 shows.
# - **d.** The target has leaked into its features.

# %% tags=["exercise"]
answer = ...

check("09-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Nearly the same column twice
#
# Here are two columns that differ in a single entry, and a target that is their sum. We fit it,
# nudge one target by 0.1, and fit again.

# %% slideshow={"slide_type": "-"}
X = np.array([[1, 1], [2, 2], [3, 3.001], [4, 4]])
y = X.sum(axis=1)
nudged = y + [0, 0, 0.1, 0]
print("weights:      ", normal_equation(X, y).weights.round(1))
print("after a nudge:", normal_equation(X, nudged).weights.round(1))

# %% [markdown] slideshow={"slide_type": "-"}
# The weights leap from 1 and 1 to −99 and 101. The data fixes their *sum*, but says almost nothing
# about how to share it, so the fit uses a huge difference between them to chase a tiny change in
# the target. Columns that are nearly dependent are called **collinear**.

# %% [markdown] slideshow={"slide_type": "slide"}
# Below, each orange dot is a fit to the same columns with fresh random noise in the target.

# %% alt="Two nearly identical columns, and forty fitted pairs of weights spread along a long falling line. A slider sets how different the columns are." slideshow={"slide_type": "-"} tags=["hide-input"]
sliders.collinear()

# %% [markdown] slideshow={"slide_type": "notes"}
# With different columns, the fits huddle around the truth. As the columns merge, the fits spread
# along the line where the weights add up to 2.

# %% [markdown] slideshow={"slide_type": "slide"}
# The **condition number** of a matrix measures this sensitivity: when we solve an equation with
# that matrix, a tiny percentage error in the numbers going in can come out this many times larger.

# %% slideshow={"slide_type": "-"}
gram = add_ones(X).T @ add_ones(X)
print(f"{np.linalg.cond(gram):.0e}")

# %% [markdown] slideshow={"slide_type": "-"}
# That is Python's way to write a 2 followed by eight zeros, so rounding can spoil eight of the
# computer's 16 digits. For a singular matrix, the condition number is infinite.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Charge for large weights
#
# To break the near-tie, add a **penalty** to the loss, with a strength $r$ that we choose (no
# relation to a correlation):
#
# $$
# L(\mathbf{w}) = \sum_{i=1}^{n} e_i^2 + r \sum_{j=0}^{p} w_j^2 .
# $$
#
# Large weights must now earn their keep. This is **ridge regression**.

# %% [markdown] slideshow={"slide_type": "slide"}
# To find its weights, repeat the argument of lesson 06, and nudge $w_j$ by a tiny $t$.
#
# - The squared residuals change by about $-2t\,\mathbf{c} \cdot \mathbf{e}$, where $\mathbf{c}$ is
#   that weight's column.
#
# - Its penalty becomes $r(w_j + t)^2 = r w_j^2 + 2t\,r w_j + r t^2$, a change of about
#   $2t\,r w_j$.
#
# - At the bottom the two changes cancel, so $\mathbf{c} \cdot \mathbf{e} = r w_j$. For all the
#   columns at once, $A^\top(\mathbf{y} - A\mathbf{w}) = r\mathbf{w}$.
#
# To gather the terms in $\mathbf{w}$ we need the **identity matrix** $I$, the matrix version of
# the number 1, for which $I\mathbf{w} = \mathbf{w}$. Then
#
# $$
# (A^\top A + r I)\,\mathbf{w} = A^\top \mathbf{y} .
# $$
#
# $I$ is `np.eye` in NumPy, and has ones on the diagonal from top left to bottom right and zeros
# elsewhere. So all that ridge does is add $r$ to the Gram matrix's diagonal.

# %% slideshow={"slide_type": "slide"}
print(np.eye(3))
steadied = gram + 0.01 * np.eye(3)
print(f"condition number: {np.linalg.cond(steadied):.0e}")
print("by hand:", np.linalg.solve(steadied, add_ones(X).T @ nudged)[1:].round(2))
print("helper: ", textbook_ridge(X, nudged, r=0.01).weights.round(2))
show_source(textbook_ridge)

# %% [markdown] slideshow={"slide_type": "notes"}
# The condition number has collapsed, and the nudged weights are back near 1 and 1.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Repair the car model
#
# A setting such as $r$, which we choose instead of fitting, is a **hyperparameter**. **Tuning** it
# means trying values, usually in steps of a factor of ten, and comparing validation scores. At
# $r = 0$ we have the broken fit again:

# %% tags=["nbval-ignore-output", "hide-input"] slideshow={"slide_type": "-"}
# This output is not compared in tests: it is made of rounding errors, which differ by machine.
try:
    print(f"r = 0: {rmse(y_val, normal_equation(X_train, y_train).predict(X_val)):,.1f}")
except np.linalg.LinAlgError as error:
    print("r = 0:", error)

# %% slideshow={"slide_type": "-"}
for r in [0.00001, 0.0001, 0.001, 0.1, 1, 10]:
    model = textbook_ridge(X_train, y_train, r)
    print(
        f"r = {r:<8.5f} intercept {model.intercept:.2f}  RMSE {rmse(y_val, model.predict(X_val)):.4f}"
    )

# %% [markdown] slideshow={"slide_type": "notes"}
# Even the smallest penalty repairs the fit. Over a wide range the score is 0.4608, our best so far,
# and we take $r = 0.001$ from the middle of it. Stronger penalties do harm: 0.4616 at 1, and 0.4726
# at 10. Most of that harm comes from squeezing the intercept, which we will put right shortly.

# %% [markdown] slideshow={"slide_type": "slide"}
# Be clear about what has happened. With thousands of rows and some forty columns, this model was
# never overfitting. Ridge only repaired the arithmetic, and `lstsq`, with no penalty at all,
# scores the same.

# %% slideshow={"slide_type": "-"}
w = np.linalg.lstsq(add_ones(X_train), y_train)[0]
print(f"lstsq: {rmse(y_val, add_ones(X_val) @ w):.4f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Leave the intercept alone
#
# In the sweep, the intercept shrank as $r$ grew. That is a flaw of the textbook form. The
# intercept only sets the overall level, and there is no reason to prefer a level near zero. Three
# points on a line of slope 1 show the damage.

# %% slideshow={"slide_type": "-"}
x, high = [1, 2, 3], [101, 102, 103]
textbook, ours = textbook_ridge(x, high, r=1), fit_linear(x, high, alpha=1)
print(f"textbook:   intercept {textbook.intercept:7.3f}, slope {textbook.weights[0]:6.3f}")
print(f"fit_linear: intercept {ours.intercept:7.3f}, slope {ours.weights[0]:6.3f}")


# %% [markdown] slideshow={"slide_type": "-"}
# To avoid paying for a large intercept, the textbook form makes the slope 25.8. `fit_linear`
# starts the penalty's sum at $j = 1$, so it shrinks the slope to 0.667, as a penalty should. We
# call the strength of this better penalty $\alpha$, "alpha", as most libraries do.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: write ridge
#
# Write ridge with an unpenalised intercept. Return one array, with the intercept first and then
# the weights. Start from the source of `textbook_ridge`. Each entry on the diagonal of $I$
# penalises one weight, and you can change an entry of a matrix with `M[row, column] = 0`.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def ridge(X, y, alpha):
    return ...


check("09-ridge", ridge)


# %% [markdown] slideshow={"slide_type": "slide"}
# ## Scale matters
#
# Record a car's mass in grams instead of kilograms, and the values become a thousand times larger.
# The same predictions then need a weight a thousand times smaller, which all but escapes the
# penalty. Least squares does not care about units, but ridge does. To treat columns evenly,
# **standardise** them: subtract the training mean, and divide by the training standard deviation.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function should standardise the validation columns for a model that was fitted on
# standardised training columns. Fix it. (`axis=0` means "down each column".)


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def standardise(X_train, X_val):
    return (X_val - X_val.mean(axis=0)) / X_val.std(axis=0)


check("09-scale", standardise)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When ridge cures overfitting
#
# Now let us give ridge a real job. Suppose that we had only 50 training cars. We keep the columns
# that vary among them, and standardise.

# %% slideshow={"slide_type": "-"}
few, y_few = X_train.iloc[:50], y_train.iloc[:50]
few = few.loc[:, few.std() > 0]
Z_few = (few - few.mean()) / few.std()
Z_val = (X_val[few.columns] - few.mean()) / few.std()
print("rows and columns:", Z_few.shape)

# %% [markdown] slideshow={"slide_type": "slide"}
# With 36 weights for 50 cars, the model can fit the accidents of this sample. A **validation
# curve** shows both errors across a range of penalties.

# %% alt="Training and validation RMSE against the penalty. Training error only rises. Validation error falls to a minimum and then rises." slideshow={"slide_type": "-"} tags=["hide-input"]
alphas = np.logspace(-3, 4, 29)  # From 0.001 to 10,000, in equal ratios.
fits = [fit_linear(Z_few, y_few, alpha) for alpha in alphas]
curve = pd.DataFrame(index=alphas)
curve["training"] = [rmse(y_few, fit.predict(Z_few)) for fit in fits]
curve["validation"] = [rmse(y_val, fit.predict(Z_val)) for fit in fits]
curve.plot(logx=True, style=["--", "-"])
plots.show("A moderate penalty predicts new cars best", "Penalty α (log scale)", "RMSE (log price)")

# %% slideshow={"slide_type": "-"} tags=["hide-input"]
best = curve["validation"].idxmin()
curve.loc[[alphas[0], best]].rename(index="α = {:.3g}".format).round(2)

# %% [markdown] slideshow={"slide_type": "notes"}
# On the left, the model is excellent on its own cars and poor on new ones: it overfits. On the far
# right, it is held so tightly that it predicts little more than the mean: it underfits. In between,
# giving up some fit to the training rows buys a real gain on validation rows.

# %% [markdown] slideshow={"slide_type": "slide"}
# The **weight paths** show what the penalty does to the model.

# %% alt="One line for each weight against the penalty. The weights are spread widely at small penalties and all shrink towards zero at large ones." slideshow={"slide_type": "-"} tags=["hide-input"]
plt.semilogx(alphas, [fit.weights for fit in fits], color=plots.BLUE, linewidth=0.6)
plt.axvline(best, color="black", linestyle="--", label="best on validation")
plots.show("The penalty pulls the weights towards zero", "Penalty α (log scale)", "Weight")

# %% [markdown] slideshow={"slide_type": "notes"}
# Each line is one column's weight. At the best penalty the extremes have been reined in, but the
# weights are not yet crushed. Move the penalty yourself, and watch both effects together.

# %% alt="The weights at one penalty, beside bars for training and validation error. A slider sets the penalty." slideshow={"slide_type": "slide"} tags=["hide-input"]
sliders.penalty(Z_few, y_few, Z_val, y_val)

# %% [markdown] slideshow={"slide_type": "-"}
# The training error only ever grows with the penalty, while the validation error dips first.
# Statisticians call this the **bias–variance trade-off**. The penalty pulls the weights
# systematically towards zero (bias), and in return they depend less on which cars we happened to
# draw (variance).

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: tune on the wrong rows
#
# A friend chooses $\alpha$ from 0, 0.1, 1, 10 and 100 by taking the lowest *training* RMSE. Which
# value will they get? Answer with the number.

# %% tags=["exercise"]
answer = ...

check("09-tune", answer)

# %% [markdown] tags=["lab"]
# ## Lab: many columns, few houses
#
# Suppose that a survey could afford to visit only 60 of the California block groups. You will give
# a model plenty of columns to overfit with, and then rescue it with a ridge of your own, in NumPy
# alone. Every `X` and `y` in this lab is an array with no gaps.

# %% tags=["lab"]
import matplotlib.pyplot as plt
import numpy as np

from helpers import check, load_housing, solved, split
from helpers.workbook import labs, plots

plots.use_style()
blocks_train, blocks_val, _ = split(labs.working_rows(load_housing()), seed=1)
survey = blocks_train.iloc[:60]
asked = ["longitude", "latitude", "housing_median_age", "median_income", "households", "population"]


# %% [markdown] tags=["lab"]
# ### Exercise: multiply the columns
#
# The product of two features lets the effect of one depend on the other. Return a matrix with the
# columns of `X`, followed by the product of every pair of its columns, including each with itself.
# For columns $a$, $b$ and $c$, the order is $a, b, c, aa, ab, ac, bb, bc, cc$. You can gather the
# columns in a list, and hand that to `np.column_stack`.


# %% tags=["lab", "exercise"]
def with_products(X):
    return ...


check("09-lab-products", with_products)


# %% [markdown] tags=["lab"]
# ### Exercise: ridge, done properly
#
# Standardise both matrices by the training columns' means and standard deviations. (No column is
# constant.) Fit ridge with the penalty `alpha` and an unpenalised intercept, and return its
# predictions for `X_new`.


# %% tags=["lab", "exercise"]
def ridge_predictions(X_train, y_train, X_new, alpha):
    return ...


check("09-lab-ridge", ridge_predictions)


# %% [markdown] tags=["lab"]
# ### Exercise: trace the validation curve
#
# For each penalty in `alphas`, fit your ridge on the training rows. Return two lists: the RMSEs on
# the training rows, and then the RMSEs on the validation rows.


# %% tags=["lab", "exercise"]
def error_curves(X_train, y_train, X_val, y_val, alphas):
    return ...


check("09-lab-curve", error_curves)


# %% [markdown] tags=["lab"]
# ### Exercise: choose with caution
#
# The bottom of a validation curve is flat, and its exact lowest point is partly luck. Among scores
# that are nearly as good, prefer the strongest penalty. `errors` lists the validation RMSE of each
# penalty in the list `alphas`, which may be in any order. Return the largest penalty whose error is
# at most `1 + slack` times the lowest error.


# %% tags=["lab", "exercise"]
def cautious_alpha(alphas, errors, slack):
    return ...


check("09-lab-choose", cautious_alpha)

# %% [markdown] tags=["lab"]
# Once all four are solved, this cell tunes your model on the survey.

# %% alt="Training and validation RMSE against the penalty. Validation error falls to a minimum and rises again, and a dotted line marks the chosen penalty." tags=["lab"]
if all(solved(f"09-lab-{step}") for step in ["products", "ridge", "curve", "choose"]):
    wide, wide_val = (np.array(with_products(p[asked].to_numpy())) for p in [survey, blocks_val])
    worth, worth_val = (p["median_house_value"].to_numpy() for p in [survey, blocks_val])
    strengths = list(np.logspace(-3, 4, 29))
    on_survey, on_val = map(list, error_curves(wide, worth, wide_val, worth_val, strengths))
    choice = cautious_alpha(strengths, on_val, 0.01)
    print(f"validation RMSE with almost no penalty: ${on_val[0]:,.0f}")
    print(f"with your penalty of {choice:.3g}: ${on_val[strengths.index(choice)]:,.0f}")
    plt.semilogx(strengths, on_survey, "--", label="training")
    plt.semilogx(strengths, on_val, label="validation")
    plt.axvline(choice, color="black", linestyle=":", label="your choice")
    plots.show("Your choice lies near the bottom of the curve", "Penalty α (log scale)", "RMSE ($)")

# %% [markdown] tags=["lab"]
# Now change the size of the survey to several thousand rows, and run both cells again. How much is
# the penalty worth then?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Collinear columns make weights unstable. Ridge adds a constant to the Gram matrix's diagonal,
#   which steadies them.
# - On the full car data it only repairs the arithmetic, for a score of 0.4608. With few rows and
#   many columns, it also cures overfitting.
# - Do not penalise the intercept, standardise first, and tune on validation rows.
#
# Next: [10 · What is this car worth?](10_using_the_model.ipynb)
