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
# # 06 · Where do the weights come from?
#
# So far the weights were handed to us. Now we find the best ones. This is the most mathematical
# lesson of the course, and it ends in a single line of NumPy.
#
# - **You will learn** what "best" means, how to derive the normal equation, how to picture it, what
#   it says about correlation, and when it breaks.
# - **You need** dot products and the design matrix, from [lesson 05](05_linear_model.ipynb). No
#   calculus is assumed.
# - **Time:** about 45 minutes, and 30 more for the lab.

# %%
import numpy as np

from helpers import LinearModel, add_ones, check, fit_linear, normal_equation, show_source
from helpers.workbook import diagrams, plots, sliders

plots.use_style()

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall lesson 05
#
# There are 100 cars and 3 features. What is the shape of the design matrix?
#
# - **a.** 100 rows and 4 columns
# - **b.** 100 rows and 3 columns
# - **c.** 101 rows and 3 columns
# - **d.** 4 rows and 100 columns

# %% tags=["exercise"]
answer = ...

check("06-recall", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Fit a line by hand
#
# Five invented cars are enough. Their one feature is horsepower, in hundreds, and the target is
# the log price.

# %% slideshow={"slide_type": "-"}
x = np.array([1.0, 1.5, 2.0, 3.0, 4.5])
y = np.array([9.6, 10.1, 10.0, 10.8, 11.3])

# %% [markdown] slideshow={"slide_type": "slide"}
# No line passes through all five. The amount by which a line misses car $i$ is its **residual**,
#
# $$
# e_i = y_i - \hat{y}_i ,
# $$
#
# which is positive when the car costs more than predicted. (This $e$ stands for "error", and has
# nothing to do with the constant of lesson 03.) To compare lines we need one number for all the
# misses together, called a **loss**. Adding the residuals will not do, since misses in opposite
# directions would cancel. So we add their squares:
#
# $$
# L(\mathbf{w}) = \sum_{i=1}^{n} e_i^2 .
# $$
#
# Choosing the weights that make $L$ smallest is the method of **least squares**.

# %% [markdown] slideshow={"slide_type": "notes"}
# Try it by hand first. How low can you get the loss?

# %% alt="Five points and a poorly fitting line, with a vertical segment marking each miss. Sliders set the line's intercept and weight." slideshow={"slide_type": "slide"} tags=["hide-input"]
sliders.line_by_hand(x, y)

# %% [markdown] slideshow={"slide_type": "notes"}
# You probably found that each slider spoils the other's work: tilt the line, and its height needs
# fixing again. With forty weights, this would be hopeless.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The loss is a bowl
#
# Let us compute the loss for a whole grid of intercepts and weights, and draw it like a map. Each
# *point* of the map is one choice of intercept and weight, and each ring joins choices with the
# same loss.

# %% alt="Contour map of the loss over intercept and weight: nested, tilted ellipses around a single lowest point." slideshow={"slide_type": "-"} tags=["hide-input"]
diagrams.bowl(x, y)

# %% [markdown] slideshow={"slide_type": "notes"}
# The rings close in on a single point. The valley runs at a slant, which is why the sliders
# interfered. Squared error always makes a bowl, with no false dips, so if we find a place where no
# small step goes downhill, we have found the best weights.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Finding the bottom
#
# **Step 1: nudge one weight.** Write $\mathbf{c}$ for any one column of the design matrix $A$, and
# add a small amount $t$ to that column's weight. Each prediction rises by $t c_i$, so each
# residual falls by the same amount. Multiplying out the square, the loss becomes
#
# $$
# \sum_i (e_i - t c_i)^2 = \sum_i e_i^2 \;-\; 2t \sum_i c_i e_i \;+\; t^2 \sum_i c_i^2 .
# $$
#
# **Step 2: ask when no nudge helps.** The first term is the old loss. When $t$ is tiny, $t^2$ is
# far tinier, so the middle term decides whether the loss rises or falls. Unless $\sum_i c_i e_i$
# is zero, we could give $t$ the same sign as that sum and go downhill. At the bottom, therefore,
#
# $$
# \mathbf{c} \cdot \mathbf{e} = 0 \quad \text{for every column } \mathbf{c} \text{ of } A .
# $$

# %% slideshow={"slide_type": "slide"}
A = add_ones(x)
e = y - A @ [10, 0.1]  # The residuals of a poor line: intercept 10, weight 0.1.
print(A)
print("x · e:", (x @ e).round(2))
print("loss now:", (e**2).sum().round(2))
print("loss after adding 0.01 to the weight:", ((e - 0.01 * x) ** 2).sum().round(2))

# %% [markdown] slideshow={"slide_type": "-"}
# For this line, the dot product of the horsepower column with the residuals is positive, so nudging
# that weight up lowers the loss. We are not yet at the bottom.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 3: say it for all columns at once.** The **transpose** $A^\top$, written `A.T` in NumPy,
# is $A$ with its columns turned into rows. So the product $A^\top \mathbf{e}$ lists each column's
# dot product with $\mathbf{e}$, and all of them must be zero. Since
# $\mathbf{e} = \mathbf{y} - A\mathbf{w}$,
#
# $$
# A^\top (\mathbf{y} - A\mathbf{w}) = \mathbf{0} .
# $$
#
# **Step 4: rearrange.** Multiply out the bracket to get
# $A^\top \mathbf{y} - A^\top A \mathbf{w} = \mathbf{0}$, and move one term across. This is the
# **normal equation**:
#
# $$
# A^\top A \, \mathbf{w} = A^\top \mathbf{y} .
# $$
#
# Here $A^\top A$ is a product of two matrices: its entry in row $j$ and column $k$ is the dot
# product of columns $j$ and $k$ of $A$. It is called the **Gram matrix**. However many cars there
# are, it has just one row and one column for each weight.

# %% [markdown] slideshow={"slide_type": "slide"}
# **Step 5: solve.** With ordinary numbers we would divide. The matrix version of dividing is
# multiplying by the **inverse**, written with a power of $-1$, which undoes a matrix's effect:
#
# $$
# \mathbf{w} = (A^\top A)^{-1} A^\top \mathbf{y} .
# $$

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Why "normal"?
#
# This section is optional. A list of two numbers can be drawn as an arrow on a page, and a list of
# three as an arrow in a room. So imagine just three cars, with one axis for each. Their targets are
# then one arrow, $\mathbf{y}$, and so is each column of $A$.
#
# The predictions are $w_0$ times the ones column plus $w_1$ times the feature column. Going any
# distance along each of two arrows reaches every point of a flat plane, and nothing off it. In
# geometry, *normal* means "at right angles", and two arrows are at right angles when their dot
# product is zero.

# %% alt="An arrow y rises out of a plane spanned by two column arrows. Its shadow on the plane is the prediction, and the residual joins them at a right angle." slideshow={"slide_type": "slide"} tags=["hide-input"]
diagrams.projection()

# %% [markdown] slideshow={"slide_type": "-"}
# The loss is the squared length of the residual arrow. It is shortest when it drops straight down
# to the plane, at right angles to every column, just as step 2 found. The predictions are the
# shadow, or **projection**, of $\mathbf{y}$ on the plane.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: a free fact about residuals
#
# One column of $A$ is all ones. What does step 2 then say about the residuals of any least-squares
# fit with an intercept, on its own training rows?
#
# - **a.** They are all zero.
# - **b.** They add up to zero.
# - **c.** Exactly half of them are positive.

# %% tags=["exercise"]
answer = ...

check("06-residuals", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## In NumPy
#
# Back to the five cars, and their design matrix `A`.

# %% slideshow={"slide_type": "-"}
gram = A.T @ A
print(A.T)
gram

# %% [markdown] slideshow={"slide_type": "-"}
# First comes the transpose, and then the Gram matrix. Its top left entry is the ones column dotted
# with itself, which counts the cars. Beside it is the sum of $x$, and at the bottom right the sum
# of $x^2$.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now for step 5, which gives the weights.

# %% slideshow={"slide_type": "-"}
w = np.linalg.inv(gram) @ A.T @ y
residuals = y - A @ w
print("intercept and weight:", w.round(3))
print("loss:", (residuals**2).sum().round(3))
print("at right angles to every column:", np.allclose(A.T @ residuals, 0))

# %% [markdown] slideshow={"slide_type": "notes"}
# The best intercept is 9.213 and the best weight 0.478. Set the sliders near those values to see
# the line.

# %% [markdown] slideshow={"slide_type": "slide"}
# The course's `normal_equation` is the formula of step 5, after a line that adds the ones. It works
# for any number of features.

# %% slideshow={"slide_type": "-"}
show_source(normal_equation)
model = normal_equation(x, y)
print(model.intercept.round(3), model.weights.round(3))

# %% [markdown] slideshow={"slide_type": "slide"}
# ## One feature: covariance over variance
#
# With a single feature, step 2 can be solved by hand. Write $\bar{x}$ and $\bar{y}$ for the two
# means. The ones column makes the residuals average zero, so $\bar{y} - w_0 - w_1 \bar{x} = 0$, or
# $w_0 = \bar{y} - w_1 \bar{x}$. Each residual is then $(y_i - \bar{y}) - w_1 (x_i - \bar{x})$.
#
# The residuals have a dot product of zero with $x$ and with the ones, and so with $x - \bar{x}$
# too. Written out, that is
#
# $$
# \sum_i (x_i - \bar{x})(y_i - \bar{y}) \;-\; w_1 \sum_i (x_i - \bar{x})^2 = 0 .
# $$

# %% [markdown] slideshow={"slide_type": "slide"}
# Divide both sums by $n$, which makes them means, and solve for the slope:
#
# $$
# w_1 = \frac{\text{mean of } (x_i - \bar{x})(y_i - \bar{y})}{\text{mean of } (x_i - \bar{x})^2} = \frac{\text{covariance of } x \text{ and } y}{\text{variance of } x} .
# $$
#
# The **covariance** is positive when $x$ and $y$ tend to lie on the same side of their means. The
# **variance** is the square of the standard deviation.

# %% slideshow={"slide_type": "slide"}
covariance = np.mean((x - x.mean()) * (y - y.mean()))
slope = covariance / x.var()
print(f"slope {slope:.3f}, intercept {y.mean() - slope * x.mean():.3f}")

# %% [markdown] slideshow={"slide_type": "-"}
# That is the same line again. Now divide the covariance by both standard deviations, $s_x$ and
# $s_y$, and the units cancel. What remains is lesson 02's **correlation**, $r$. So
#
# $$
# w_1 = r \, \frac{s_y}{s_x} .
# $$

# %% slideshow={"slide_type": "-"}
r = covariance / (x.std() * y.std())
print(f"correlation {r:.3f}, NumPy's {np.corrcoef(x, y)[0, 1]:.3f}")
print(f"slope {r * y.std() / x.std():.3f}")

# %% [markdown] slideshow={"slide_type": "-"}
# A correlation is a slope, with both columns measured in standard deviations. A car one standard
# deviation above the mean in power is predicted to be only $r$ of them above it in log price, and
# $r$ is never more than 1. That pull towards the mean is what gave *regression* its name.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## When it breaks
#
# Suppose that you add the column of ones yourself, forgetting that `normal_equation` adds another.
# There are then two intercepts, and only their sum matters: 9 and 0 predict the same as 4 and 5.
# The bowl has become a trough with a level floor, and no single point is lowest.
#
# Columns are **dependent** when one can be built from multiples of the others. The **rank** of a
# matrix counts the columns that remain once the redundant ones are removed.

# %% slideshow={"slide_type": "-"}
twice = add_ones(A)
print("columns:", twice.shape[1], " rank:", np.linalg.matrix_rank(twice))

# %% [markdown] slideshow={"slide_type": "slide"}
# Three columns have a rank of only two. Let us try `normal_equation(A, y)` all the same.

# %% tags=["hide-input", "nbval-ignore-output"] slideshow={"slide_type": "-"}
# This output is not compared in tests: whether NumPy notices depends on the machine's rounding.
try:
    print(normal_equation(A, y))
except np.linalg.LinAlgError as error:
    print("NumPy refuses:", error)

# %% [markdown] slideshow={"slide_type": "-"}
# The Gram matrix of dependent columns is **singular**, which means that it has no inverse, just as
# zero has no reciprocal. An error is the lucky outcome. Computers round to about 16 digits, and
# rounding can make a singular matrix look barely invertible. You then get enormous, meaningless
# weights and no warning.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Better than the inverse
#
# The inverse is the way to *write* the solution, but not the way to compute it.
# `np.linalg.solve(M, b)` finds the `w` for which `M @ w` equals `b`, with less work and less
# rounding. `np.linalg.lstsq` goes further: it works on $A$ itself, and so avoids the rounding that
# comes with the Gram matrix. When many sets of weights fit equally well, it takes the set nearest
# to zero. It returns several things, of which `[0]` is the weights.

# %% slideshow={"slide_type": "-"}
print("solve:             ", np.linalg.solve(gram, A.T @ y).round(3))
print("lstsq:             ", np.linalg.lstsq(A, y)[0].round(3))
print("lstsq, ones twice: ", np.linalg.lstsq(twice, y)[0].round(3))
print("fit_linear:        ", fit_linear(A, y).predict(A).round(3))
print("normal equation:   ", (A @ w).round(3))


# %% [markdown] slideshow={"slide_type": "notes"}
# With the ones in twice, `lstsq` shares the intercept between them and still finds the right
# slope. The last two lines compare predictions. `fit_linear` is the course's dependable fitter: it
# solves the normal equation when that is safe, and works like `lstsq` when it is not. We will stay
# with the textbook formula a little longer, to see it fail on real data.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: a fit with no intercept
#
# Sometimes a line must pass through zero: no hours worked, no pay. Return the least-squares
# weights for the columns of the matrix `X` alone, with no intercept. Use `np.linalg.solve` on the
# normal equation.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def fit_through_zero(X, y):
    return ...


check("06-fit", fit_through_zero)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function should return the loss $L$ for a design matrix `A`, targets `y` and weights `w`. It
# gives some terrible lines a loss of zero. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def squared_loss(A, y, w):
    residuals = y - A @ w
    return residuals.sum() ** 2


check("06-loss", squared_loss)

# %% [markdown] tags=["lab"]
# ## Lab: fit the houses
#
# In the last lab you searched for weights one at a time. Now find the best ones for the California
# block groups in one go, with NumPy and pandas alone. The target is `median_house_value`, in
# dollars.

# %% tags=["lab"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import check, load_housing, solved, split
from helpers.workbook import labs, plots

plots.use_style()
blocks_train, blocks_val, _ = split(labs.working_rows(load_housing()), seed=1)


# %% [markdown] tags=["lab"]
# ### Exercise: build the design matrix
#
# `train` and `rows` are tables, and `columns` is a list of names. Return the design matrix of
# `rows` as a NumPy array: a column of ones, and then those columns in the order given. Fill each
# gap with that column's median in `train`.


# %% tags=["lab", "exercise"]
def design_matrix(train, rows, columns):
    return ...


check("06-lab-design", design_matrix)


# %% [markdown] tags=["lab"]
# ### Exercise: solve the normal equation
#
# Return the least-squares weights for predicting `median_house_value` from those columns of
# `train`, as one array with the intercept first. Use your `design_matrix`.


# %% tags=["lab", "exercise"]
def least_squares(train, columns):
    return ...


check("06-lab-fit", least_squares)


# %% [markdown] tags=["lab"]
# ### Exercise: test the bottom of the bowl
#
# `A` is a design matrix, and `y` and `w` are arrays of targets and weights. For each number in
# `nudges`, work out the loss $L$ with that number added to `w[j]` alone. Return the losses as a
# list. Start from the original weights each time, and leave `w` unchanged. `w.copy()` makes an
# array that you can change freely, where `v = w` would only give the same array a second name.


# %% tags=["lab", "exercise"]
def nudged_losses(A, y, w, j, nudges):
    return ...


check("06-lab-bowl", nudged_losses)


# %% [markdown] tags=["lab"]
# ### Exercise: weed out dependent columns
#
# Go through `columns` in order. Keep a name only if the design matrix of the names kept so far,
# together with this one, has a rank equal to its number of columns. Return the list of the names
# that you kept.


# %% tags=["lab", "exercise"]
def independent_columns(train, columns):
    return ...


check("06-lab-rank", independent_columns)

# %% [markdown] tags=["lab"]
# Once all four are solved, this cell offers your functions five columns, of which one is
# redundant.

# %% alt="The loss against a nudge to the income weight: a parabola with its lowest point at no nudge." tags=["lab"]
if all(solved(f"06-lab-{step}") for step in ["design", "fit", "bowl", "rank"]):
    homes = blocks_train.assign(year_built=1990 - blocks_train["housing_median_age"])
    offered = ["median_income", "housing_median_age", "year_built", "total_bedrooms", "population"]
    kept = list(independent_columns(homes, offered))
    fitted = np.array(least_squares(homes, kept))
    print(pd.Series(fitted, index=["intercept", *kept]).round().to_string())
    design, worth = design_matrix(homes, homes, kept), homes["median_house_value"].to_numpy()
    nudges = np.linspace(-10_000, 10_000, 41)
    losses = np.array(nudged_losses(np.array(design), worth, fitted, 1, nudges))
    plt.plot(nudges, losses / losses.min())
    plots.show(
        "No nudge improves on your weight", "Nudge to the income weight", "Loss ÷ lowest loss"
    )

# %% [markdown] tags=["lab"]
# The year of building went, because it is a multiple of the ones minus the age. Read the weights
# that remain: how much does the model add for ten thousand dollars more of income, which is one
# unit of `median_income`?

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Least squares chooses the weights with the smallest sum of squared residuals.
# - At that point the residuals are at right angles to every column, which gives
#   $A^\top A \mathbf{w} = A^\top \mathbf{y}$.
# - With one feature, the slope is the covariance over the variance, or the correlation times
#   $s_y / s_x$.
# - Dependent columns leave the Gram matrix with no inverse. Prefer `solve` to `inv`, and `lstsq`
#   or `fit_linear` to both.
#
# Next: [07 · How wrong is it?](07_measuring_error.ipynb)
