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
# # 18 · How complex should a model be?
#
# In lesson 07 our model was too simple, and more features helped. In lesson 09 it had too many
# features for 50 cars, and a penalty helped. The symptom was the same both times, a large
# validation error, and the cures were opposite. This lesson shows how to tell which illness a model
# has, before you spend a month collecting the wrong thing.
#
# - **You will learn** to fit curves with a linear model, to split its error into bias, variance and
#   noise, and to read a learning curve.
# - **You need** RMSE ([lesson 07](07_measuring_error.ipynb)), and overfitting and ridge
#   ([lesson 09](09_regularization.ipynb)).
# - **Time:** about 45 minutes, and 30 more for the lab.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from helpers import car_features, car_levels, check, fit_linear, load_cars, rmse, split
from helpers.workbook import plots, sliders

plots.use_style()
train, val, _ = split(load_cars(), seed=2)
y_train, y_val = np.log1p(train["msrp"]), np.log1p(val["msrp"])

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: recall overfitting
#
# From lesson 09, without looking back: which of these shows that a model is overfitting?
#
# - **a.** Its training error and its validation error are both large.
# - **b.** Its residuals on the training rows add up to zero.
# - **c.** Its validation error is a little below its training error.
# - **d.** Its validation error is far above its training error.

# %% tags=["exercise"]
answer = ...

check("18-recall", answer)


# %% [markdown] slideshow={"slide_type": "slide"}
# ## A dial for complexity
#
# With real data we never know the right answer, so we begin with a world of our own. Its **truth**
# is a smooth wave. Each target is the truth plus **noise**: a random amount that no feature can
# predict, here with a standard deviation of 0.3. We take twelve evenly spaced points to train on,
# and a thousand new ones to score on. (`normal` draws from a bell curve, and `uniform` draws
# evenly between two limits.)


# %% slideshow={"slide_type": "-"}
def truth(x):
    return np.sin(3 * x)


rng = np.random.RandomState(2)
x = np.linspace(-1, 1, 12)
y = truth(x) + rng.normal(0, 0.3, 12)
x_new = rng.uniform(-1, 1, 1000)
y_new = truth(x_new) + rng.normal(0, 0.3, 1000)


# %% [markdown] slideshow={"slide_type": "slide"}
# A straight line cannot follow a wave. But we are free to make new columns, so let us add the
# square of $x$, its cube, and so on. The result is a **polynomial**, and its highest power $d$ is
# its **degree**:
#
# $$
# \hat{y} = w_0 + w_1 x + w_2 x^2 + \dots + w_d x^d .
# $$
#
# This is still a linear model. "Linear" means that each weight multiplies a column and the results
# are added, and says nothing about how the columns were made.


# %% slideshow={"slide_type": "-"}
def powers(x, degree):
    return np.column_stack([x**k for k in range(1, degree + 1)])


powers(np.array([1, 2, 3]), degree=3)

# %% [markdown] slideshow={"slide_type": "notes"}
# Each row holds one value, its square and its cube. `fit_linear` takes such columns like any
# others.

# %% alt="Three fits to twelve points on a wave. The straight line misses the bends, the cubic follows the wave, and degree eleven passes through every point and swings far away near the ends." slideshow={"slide_type": "slide"} tags=["hide-input"]
grid = np.linspace(-1, 1, 201)
figure, axes = plt.subplots(1, 3, sharey=True, figsize=(7.2, 3))
for ax, degree in zip(axes, [1, 3, 11], strict=True):
    model = fit_linear(powers(x, degree), y)
    own = rmse(y, model.predict(powers(x, degree)))
    new = rmse(y_new, model.predict(powers(x_new, degree)))
    print(f"degree {degree:2}: training RMSE {own:.2f}, new points {new:.2f}")
    ax.plot(x, y, "o", grid, model.predict(powers(grid, degree)), "-", grid, truth(grid), "k:")
    plots.label(ax, f"Degree {degree}", "x", "y" if degree == 1 else "")
plt.ylim(-2.5, 2.5)
figure.suptitle("Too stiff, about right, and too supple")
plt.show()

# %% [markdown] slideshow={"slide_type": "notes"}
# The dotted curve is the truth. The line underfits: it is poor even on its own points. Degree 11
# has twelve weights for twelve points, so it passes through every one, noise and all, and pays with
# wild swings between them. Its training error is perfect, and its error on new points is the worst
# of the three. Try the degrees in between.

# %% alt="A polynomial fitted to the twelve points, beside both errors at every degree. Training error only falls, while the error on new points makes a U. A slider sets the degree." slideshow={"slide_type": "slide"} tags=["hide-input"]
sliders.degree(x, y, x_new, y_new, truth)

# %% [markdown] slideshow={"slide_type": "-"}
# The training error can never rise with the degree, because a higher polynomial can always copy a
# lower one, by giving its extra column a weight of zero. The error on new points makes a U. To see
# why, we take that error apart.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Bias and variance
#
# Suppose that three people each collect their own training rows, fit the same kind of model, and
# predict at the same $x$. The truth there is 5, and they predict 4, 5 and 9. They can be wrong in
# two ways.
#
# - The **bias** is how far their *average* prediction lies from the truth. It is the error that
#   they share.
# - The **variance** is the mean squared distance of their predictions from that average. It is the
#   error that comes from the luck of the sample. (A variance is the square of a standard
#   deviation.)

# %% slideshow={"slide_type": "-"}
guesses = np.array([4, 5, 9])
bias, variance = guesses.mean() - 5, np.mean((guesses - guesses.mean()) ** 2)
print(f"bias² {bias**2:.2f} + variance {variance:.2f} = {bias**2 + variance:.2f}")
print(f"mean squared miss: {np.mean((guesses - 5) ** 2):.2f}")

# %% [markdown] slideshow={"slide_type": "slide"}
# Squared bias and variance add up exactly, and it is no accident. Write each miss as $b + u$, where
# $b$ is the bias and $u$ is that prediction's distance from the average. Its square is
# $b^2 + 2bu + u^2$. Distances from an average themselves average zero, so the middle term drops
# out, leaving $b^2$ and the variance.
#
# A real target also differs from the truth by its own noise, which averages zero and has nothing to
# do with the prediction. The same algebra adds its variance too. So the **mean squared error** on
# new points, the square of the RMSE, has three parts:
#
# $$
# \text{MSE} = \text{bias}^2 + \text{variance} + \text{variance of the noise} .
# $$

# %% [markdown] slideshow={"slide_type": "slide"}
# In our own world we can measure them all, by playing 300 people. Each gets the same twelve values
# of $x$ with fresh noise.

# %%
samples = truth(x) + np.random.RandomState(0).normal(0, 0.3, (300, 12))


def predictions(degree):  # A row for each sample, and a column for each point of the grid.
    X, X_grid = powers(x, degree), powers(grid, degree)
    return np.array([fit_linear(X, sample).predict(X_grid) for sample in samples])


fits = {degree: predictions(degree) for degree in range(1, 11)}

# %% alt="Thirty fits each at degrees one, three and ten. The lines agree with each other but not with the wave. The cubics hug it. The degree ten curves scatter widely around it." slideshow={"slide_type": "-"} tags=["hide-input"]
figure, axes = plt.subplots(1, 3, sharey=True, figsize=(7.2, 3))
for ax, degree in zip(axes, [1, 3, 10], strict=True):
    ax.plot(grid, fits[degree][:30].T, color=plots.ORANGE, linewidth=0.5)
    ax.plot(grid, truth(grid), "k:")
    plots.label(ax, f"Degree {degree}", "x", "Prediction" if degree == 1 else "")
plt.ylim(-2.5, 2.5)
figure.suptitle("Stiff fits are wrong together, and supple fits are wrong apart")
plt.show()

# %% [markdown] slideshow={"slide_type": "notes"}
# Each orange curve is one person's fit. The lines agree with each other and all miss the wave: high
# bias, low variance. The curves of degree 10 are right on average, but no single one can be
# trusted: low bias, high variance.

# %% [markdown] slideshow={"slide_type": "slide"}
# Now for the numbers, averaged along the grid. As a check, we also measure the MSE directly,
# against new noisy targets.

# %% slideshow={"slide_type": "-"} tags=["hide-input"]
targets = truth(grid) + np.random.RandomState(1).normal(0, 0.3, (300, len(grid)))
parts = pd.DataFrame(index=pd.Index(fits, name="degree"))
parts["noise"] = 0.3**2
parts["bias²"] = [np.mean((fit.mean(axis=0) - truth(grid)) ** 2) for fit in fits.values()]
parts["variance"] = [np.mean(fit.var(axis=0)) for fit in fits.values()]
measured = [np.mean((targets - fit) ** 2) for fit in fits.values()]
parts.assign(total=parts.sum(axis=1), measured=measured).loc[[1, 3, 5, 10]].round(3)

# %% alt="Stacked bars of noise, squared bias and variance at each degree. Bias vanishes after degree three while variance keeps growing. A dot for the measured error sits on top of each bar." slideshow={"slide_type": "slide"} tags=["hide-input"]
parts.plot.bar(stacked=True, rot=0, color=["lightgrey", plots.BLUE, plots.ORANGE])
plt.plot(measured, "ko", label="measured MSE")
plt.legend(loc="upper center", ncols=2)
plots.show("The three parts add up to the error on new points", "Degree", "MSE")

# %% [markdown] slideshow={"slide_type": "notes"}
# Every dot sits on top of its bar, as the formula promised. (The table's last two columns differ a
# little, because the noise that we drew is only a sample.) Complexity buys less bias with more
# variance, and the best model is the one with the smallest sum. This is lesson 09's bias–variance
# trade-off, measured. The grey floor is the same for all: no model that uses only $x$ can get
# below it.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: add up an error
#
# At one point the truth is 10. Across many training samples, a model's predictions there average
# 13, with a standard deviation of 2. The noise has a standard deviation of 4. What MSE should we
# expect on new targets at that point? Answer with the number.

# %% tags=["exercise"]
answer = ...

check("18-parts", answer)

# %% [markdown] slideshow={"slide_type": "slide"}
# ## The right degree depends on the rows
#
# Back to the cars, where price falls with age along a far from straight line. Powers of large
# numbers soon become enormous, so we first rescale the year to run from about −1 to 1.

# %% slideshow={"slide_type": "-"}
year, year_val = (train["year"].to_numpy() - 2004) / 14, (val["year"].to_numpy() - 2004) / 14
for n in [30, len(train)]:
    for degree in [1, 3, 10]:
        model = fit_linear(powers(year[:n], degree), y_train.iloc[:n])
        score = rmse(y_val, model.predict(powers(year_val, degree)))
        print(f"{n:5,} cars, degree {degree:2}: validation RMSE {score:.2f}")

# %% [markdown] slideshow={"slide_type": "notes"}
# With 30 cars, degree 10 is a disaster and the cubic is best. With all the cars, degree 10 is the
# best of the three. More rows shrink the variance, and so let us afford a model with less bias. No
# model is too complex in itself, only too complex for its data.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Learning curves
#
# On real data we cannot measure bias, because we do not know the truth. But we can watch the
# variance shrink. A **learning curve** fits the same model to more and more of the training rows.
# Each fit is scored twice: on the rows that it was fitted to, and on all the validation rows.
#
# We compare Part I's model, with five levels for each category, and a richer one with up to a
# hundred.

# %% [markdown] slideshow={"slide_type": "notes"}
# scikit-learn's `learning_curve` does the refitting, and `Ridge` is its `fit_linear`. It wants all
# the rows in one table, with the positions of the training and validation rows as `cv`, and it
# reports errors with a minus sign, so that higher is better.

# %% slideshow={"slide_type": "-"} tags=["hide-input"]
from sklearn.linear_model import Ridge
from sklearn.model_selection import learning_curve

both = pd.concat([train, val])
cv = [(np.arange(len(train)), np.arange(len(train), len(both)))]
sizes = [100, 200, 400, 800, 1600, 3200, len(train)]
settings = {"train_sizes": sizes, "cv": cv, "scoring": "neg_root_mean_squared_error"}
curves = {}
for n_levels in [5, 100]:
    X = car_features(both, car_levels(train, n_levels))
    _, own, new = learning_curve(Ridge(alpha=0.1), X, np.log1p(both["msrp"]), **settings)
    errors = {"training": -own[:, 0], "validation": -new[:, 0]}
    curves[f"{X.shape[1]} columns"] = pd.DataFrame(errors, index=sizes)
pd.concat(curves, axis=1).round(2)

# %% alt="Two learning curves. With 41 columns the training and validation errors meet early, at a high level. With 258 columns they start far apart and meet later, at a lower level." slideshow={"slide_type": "slide"} tags=["hide-input"]
figure, axes = plt.subplots(1, 2, sharey=True)
for ax, (name, curve) in zip(axes, curves.items(), strict=True):
    curve.plot(ax=ax, logx=True, style=["o--", "s-"], ylim=(0, 0.75))
    ax.set_xticks([100, 1000, 5000], ["100", "1,000", "5,000"])
    plots.label(ax, name, "Training cars (log scale)", "RMSE (log price)")
figure.suptitle("Under a weak penalty, the richer model needs more cars")
plt.show()

# %% [markdown] slideshow={"slide_type": "notes"}
# The training error *rises* with more rows, since a few cars are easy to fit and many are not. The
# validation error falls. The two close in on a level that is set by bias and noise, and the gap
# between them is the sign of variance.

# %% [markdown] slideshow={"slide_type": "slide"}
# So, would more cars help Part I's model? No. Its curves have all but met by 800 cars, and nine
# times as many only take it from 0.47 to 0.46. More features do help: the richer model reaches
# 0.37. With only 100 cars it looks the worse choice, but we held the penalty at a weak 0.1. Is that
# the fault of the columns, or of the penalty?

# %% slideshow={"slide_type": "-"} tags=["hide-input"]
for n_levels in [5, 100]:
    levels = car_levels(train, n_levels)
    X, X_val = car_features(train.iloc[:100], levels), car_features(val, levels)
    weak, strong = (
        rmse(y_val, fit_linear(X, y_train.iloc[:100], a).predict(X_val)) for a in [0.1, 10]
    )
    print(f"{X.shape[1]:3} columns, 100 cars: {weak:.2f} at α = 0.1, {strong:.2f} at α = 10")

# %% [markdown] slideshow={"slide_type": "-"}
# Of the penalty. At α = 10 the richer model is slightly the better one, even on 100 cars.
# Complexity depends on the columns *and* the penalty, so tune each model before you compare them.

# %% [markdown] slideshow={"slide_type": "slide"}
# | What you see | The trouble | What helps | What does not |
# |---|---|---|---|
# | A wide gap, with validation error still falling | Variance | More rows, fewer columns, a stronger penalty | More complexity |
# | The curves have met, at too high an error | Bias, or noise | New features, more complexity, a weaker penalty | More rows |
#
# The curves alone cannot tell bias from noise. To find out, try a richer model, as we just did. And
# the curves inherit the split's limits: many of our validation cars have a near twin in training,
# which favours the richer model, as [lesson 12](12_honest_scores.ipynb) explains.

# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: spend the budget
#
# A model of delivery times has a training RMSE of 11.8 minutes and a validation RMSE of 12.0, and
# both have been level since 2,000 of its 50,000 rows. You need 8 minutes. What is most worth
# trying?
#
# - **a.** Collecting another 50,000 rows of the same kind
# - **b.** Making the ridge penalty stronger
# - **c.** Adding features, such as the traffic
# - **d.** Dropping the least useful half of the columns

# %% tags=["exercise"]
answer = ...

check("18-budget", answer)


# %% [markdown] slideshow={"slide_type": "slide"}
# ### Exercise: find the bug
#
# This function should fit a polynomial to `x` and `y`, and predict at `x_new`. It scales `x` before
# it takes powers, which is wise. But its prediction for a point depends on which other points it is
# asked about. Fix it.


# %% tags=["exercise"] slideshow={"slide_type": "-"}
def predict_curve(x, y, x_new, degree):
    exponents = np.arange(1, degree + 1)
    X = (x / np.abs(x).max()).reshape(-1, 1) ** exponents
    X_new = (x_new / np.abs(x_new).max()).reshape(-1, 1) ** exponents
    return fit_linear(X, y).predict(X_new)


check("18-curve", predict_curve)

# %% [markdown] tags=["lab"]
# ## Lab: write a learning curve
#
# A surveyor wants to predict house values in Californian districts (census block groups) from their
# income and position, and must pay for every district surveyed. How many are enough? The next cell
# builds two sets of columns: the three features alone, and all their powers and products up to
# degree 6. scikit-learn's `PolynomialFeatures` makes those, and `include_bias=False` leaves out the
# column of ones. The rows are already shuffled.

# %% tags=["lab"]
import matplotlib.pyplot as plt
import numpy as np
from sklearn.preprocessing import PolynomialFeatures

from helpers import check, fit_linear, load_housing, rmse, solved, split
from helpers.workbook import labs, plots

plots.use_style()
surveyed, held_out, _ = split(labs.working_rows(load_housing()), seed=1)
values = surveyed["median_house_value"].to_numpy()
values_held = held_out["median_house_value"].to_numpy()
features = surveyed[["median_income", "longitude", "latitude"]]
middle, reach = features.median(), (features.max() - features.min()) / 2
designs = {}
for degree in [1, 6]:
    expand = PolynomialFeatures(degree, include_bias=False).fit_transform
    designs[degree] = [
        expand((rows[features.columns] - middle) / reach) for rows in (surveyed, held_out)
    ]


# %% [markdown] tags=["lab"]
# **Step 1.** Fit `fit_linear`, with the penalty `alpha`, to the first `size` rows of the arrays `X`
# and `y`. Return its RMSE on those same rows, and then its RMSE on all the validation rows.


# %% tags=["lab", "exercise"]
def errors_at(X, y, X_val, y_val, alpha, size):
    return ...  # training, validation


check("18-lab-errors", errors_at)


# %% [markdown] tags=["lab"]
# **Step 2.** Do that for each number in the list `sizes`. Return two lists or arrays: all the
# training errors, and then all the validation errors.


# %% tags=["lab", "exercise"]
def errors_by_size(X, y, X_val, y_val, alpha, sizes):
    return ...  # training, validation


check("18-lab-curve", errors_by_size)


# %% [markdown] tags=["lab"]
# **Step 3.** Call an error *good enough* if it is at most `1 + slack` times the last one, which had
# the most rows. Return the smallest size from which every error onwards is good enough. A small
# sample can be lucky, so one good score followed by a bad one does not count.


# %% tags=["lab", "exercise"]
def rows_needed(sizes, errors, slack):
    return ...


check("18-lab-enough", rows_needed)

# %% [markdown] tags=["lab"]
# When all three steps pass, this cell draws your curves, and finds how many districts bring each
# model within 3% of its final error.

# %% alt="The learner's learning curves for degrees one and six. Degree one levels off early. Degree six starts worse and ends better." tags=["lab"]
if solved("18-lab-curve") and solved("18-lab-enough"):
    budgets = np.geomspace(50, len(values), 14).round().astype(int).tolist()
    for degree, colour in [(1, plots.BLUE), (6, plots.ORANGE)]:
        X, X_held = designs[degree]
        own, new = errors_by_size(X, values, X_held, values_held, 0.001, budgets)
        enough = rows_needed(budgets, new, 0.03)
        print(f"degree {degree}: final RMSE ${new[-1]:,.0f}, and {enough:,} rows will do")
        plt.semilogx(budgets, own, "--", color=colour, label=f"degree {degree}, training")
        plt.semilogx(budgets, new, "o-", color=colour, label=f"degree {degree}, validation")
    plt.ylim(0, 150_000)
    plots.plain_ticks(plt.gca().xaxis, plt.gca().yaxis)
    plots.show("Which model is better depends on the budget", "Districts (log scale)", "RMSE ($)")

# %% [markdown] tags=["lab"]
# Which model would you give a surveyor who can afford 100 districts, and which to one who can
# afford 5,000? Change the penalty from 0.001 to 1, and see which end of the curves it helps.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# - Powers of a feature let a linear model bend. Training error never rises with the degree, so
#   choose the degree on validation rows.
# - The MSE on new rows is squared bias, plus variance, plus noise. Complexity trades the first for
#   the second.
# - In a learning curve, a gap calls for more rows or a stronger penalty. Curves that have met call
#   for better features.
#
# Next: [19 · Which columns can we do without?](19_lasso.ipynb)
