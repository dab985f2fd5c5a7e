"""Homework 8 · Which model should make the prediction?"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
lazy from sklearn import config_context
lazy from sklearn.ensemble import GradientBoostingRegressor
lazy from sklearn.linear_model import Lasso, LinearRegression
lazy from sklearn.model_selection import cross_val_predict
lazy from sklearn.tree import DecisionTreeRegressor

from coursekit.checking.records import exercise
from coursekit.classroom.homework import Tables, Written
from helpers.method.datasets import load_cars
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.metrics import rmse
from helpers.method.textbook import add_ones
from helpers.method.toolbox import coordinate_descent, gradient_descent

from . import samples

FEATURES = ["cylinders", "year", "city_mpg", "highway_mpg", "doors"]


def load() -> pd.DataFrame:
    """Return the cars that burn fuel, without the one whose economy is mistyped."""
    cars = load_cars().query("engine_fuel_type != 'electric' and highway_mpg < 100")
    names = {"engine_hp": "hp", "engine_cylinders": "cylinders", "number_of_doors": "doors"}
    return cars.rename(columns=names)[[*FEATURES, "hp"]].dropna().drop_duplicates()


def draw(rng: np.random.RandomState, cars: pd.DataFrame) -> Tables:
    """Draw 350 cars, and draw again if boosting them would have more than one right result."""
    while True:
        rows = cars.sample(350, random_state=rng)
        if not _splits_tie(rows[:200]):
            return {"train": rows[:200], "val": rows[200:]}


def _splits_tie(train: pd.DataFrame) -> bool:
    """Say whether two splits share the best gain, in any of the eight rounds of `h8-boost`.

    Two columns can cut off the same training cars and different validation cars. Which of them a
    tree takes then depends on its seed, on the order of the columns and on rounding.
    """
    lefts = np.vstack([x <= np.unique(x)[:-1, None] for x in _features(train).T])
    sizes, residuals = lefts.sum(axis=1), (train["hp"] - train["hp"].mean()).to_numpy()
    for _ in range(8):
        # The residuals add up to zero, so the left side's sum settles a split's gain.
        gains = (lefts @ residuals) ** 2 / (sizes * (len(train) - sizes))
        if np.sum(gains >= (1 - 1e-9) * gains.max()) > 1:
            return True
        left = lefts[gains.argmax()]
        means = np.where(left, residuals[left].mean(), residuals[~left].mean())
        residuals = residuals - means / 2
    return False


def _features(rows: pd.DataFrame) -> Array:
    return np.column_stack([rows[name].to_numpy(float) for name in FEATURES])


def _standardised(train: pd.DataFrame, ddof: int = 0) -> Array:
    X = _features(train)
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=ddof)


def _descent(train: pd.DataFrame, rate: float = 0.1, steps: int = 10, ddof: int = 0) -> Array:
    return gradient_descent(_standardised(train, ddof), train["hp"], rate, steps)[-1]


@exercise(
    "h8-descent",
    points=3,
    lesson="17",
    **samples.inputs("h8-descent"),
    also=[partial(_descent, ddof=1)],  # The standard deviation of pandas divides by n - 1.
    others=[lambda train: _descent(train).tolist()],
    hints=[
        "The gradient of the mean squared error is `-2 * A.T @ (y - A @ w) / len(y)`.",
        "Each step subtracts the rate times the gradient, worked out afresh.",
    ],
    why="Ten steps are not enough: the intercept is still short of the mean, where it will end.",
    mistakes=[
        (
            partial(_descent, rate=0.05),
            "These steps are half as long as they should be. The gradient of a square has a 2.",
        ),
        (partial(_descent, steps=9), "These are the weights after nine steps."),
        (partial(_descent, steps=1), "These are the weights after a single step."),
        (
            lambda train: np.linalg.lstsq(add_ones(_standardised(train)), train["hp"])[0],
            "These are the weights at the bottom of the bowl. Ten steps do not get that far.",
        ),
    ],
    still_right=[
        "X, y = (train[FEATURES], train['hp'].to_numpy())",
        "X, y = (train[FEATURES].to_numpy(), train['hp'])",
    ],
)
def ten_steps(train: pd.DataFrame) -> Array:
    X, y = train[FEATURES].to_numpy(), train["hp"].to_numpy()
    A = add_ones((X - X.mean(axis=0)) / X.std(axis=0))
    w = np.zeros(6)
    for _ in range(10):
        w = w + 0.1 * 2 * A.T @ (y - A @ w) / len(y)
    return w


def _polynomials(
    train: pd.DataFrame, val: pd.DataFrame, own_scale: bool = False, refit: bool = False
) -> list[list[float]]:
    def powers(rows: pd.DataFrame, scale: pd.DataFrame) -> Array:
        x, known = rows["city_mpg"].to_numpy(), scale["city_mpg"].to_numpy()
        return np.vander((x - known.mean()) / known.std(), 6, increasing=True)

    def errors(learn: pd.DataFrame, rows: pd.DataFrame) -> list[float]:
        A, new = powers(learn, learn), powers(rows, rows if own_scale else learn)
        y, truth = learn["hp"].to_numpy(), rows["hp"].to_numpy()
        return [rmse(truth, new[:, :n] @ np.linalg.lstsq(A[:, :n], y)[0]) for n in range(2, 7)]

    return [errors(train, train), errors(val if refit else train, val)]


@exercise(
    "h8-degree",
    points=3,
    lesson="18",
    **samples.inputs("h8-degree"),
    tolerance=1e-6,
    others=[_polynomials],
    hints=[
        "`x.reshape(-1, 1) ** np.arange(1, degree + 1)` holds every power up to the degree.",
        "Fit once for each degree, and score that one model on both tables.",
    ],
    why="The training error can only fall with the degree, so only the other list can choose one.",
    mistakes=[
        (
            partial(_polynomials, own_scale=True),
            "The validation cars were standardised by their own mean and spread. Use those of "
            "`train` for both tables.",
        ),
        (
            partial(_polynomials, refit=True),
            "The second list comes from polynomials that were fitted to the validation rows.",
        ),
        (
            lambda train, val: _polynomials(train, val)[::-1],
            "The two lists are right, but the training errors should come first.",
        ),
    ],
    still_right=[
        "mpg = val['city_mpg']",
        "x, x_val = (((rows[['city_mpg']] - mpg.mean()) * np.std(mpg)).values for rows in "
        "(train, val))",
        "x, x_val = ((rows[['city_mpg']] - mpg.mean()).values for rows in (train, val))",
        "x, x_val = (((rows[['city_mpg']] + mpg.mean()) / np.std(mpg)).values for rows in "
        "(train, val))",
        "x, x_val = ((rows[['city_mpg']] / np.std(mpg)).values for rows in (train, val))",
        "x, x_val = (((mpg.mean() - rows[['city_mpg']]) / np.std(mpg)).values for rows in "
        "(train, val))",
        "x, x_val = (((rows[['city_mpg']] - mpg.median()) / np.std(mpg)).values for rows in "
        "(train, val))",
        "x, x_val = (((rows[['city_mpg']] - mpg.mean()) / np.var(mpg)).values for rows in "
        "(train, val))",
        "validation, training = ([], [])",
        "training.append(rmse(model.predict(x ** exponents), train['hp']))",
        "validation.append(rmse(model.predict(x_val ** exponents), val['hp']))",
    ],
)
def errors_by_degree(train: pd.DataFrame, val: pd.DataFrame) -> tuple[list, list]:
    mpg = train["city_mpg"]
    x, x_val = (((rows[["city_mpg"]] - mpg.mean()) / np.std(mpg)).values for rows in (train, val))
    training, validation = [], []
    for degree in range(1, 6):
        exponents = np.arange(1, degree + 1)
        model = fit_linear(x**exponents, train["hp"])
        training.append(rmse(train["hp"], model.predict(x**exponents)))
        validation.append(rmse(val["hp"], model.predict(x_val**exponents)))
    return training, validation


def _lasso(train: pd.DataFrame, power: int = -1, ddof: int = 0) -> Array:
    """Return the standardised weights, times a power of each column's spread."""
    with config_context(skip_parameter_validation=True):
        lasso = Lasso(alpha=5, tol=1e-10).fit(_standardised(train, ddof), train["hp"].to_numpy())
    return lasso.coef_ * _features(train).std(axis=0, ddof=ddof) ** power


@exercise(
    "h8-lasso",
    points=3,
    lesson="19",
    **samples.inputs("h8-lasso"),
    tolerance=1e-4,
    also=[partial(_lasso, ddof=1)],
    others=[
        lambda t: coordinate_descent(_standardised(t), t.hp, 5).weights / t[FEATURES].std(ddof=0)
    ],
    hints=[
        "The fitted weights are in `coef_`. Each is horsepower for one standard deviation.",
        "Divide each by its column's standard deviation.",
    ],
    why="Standardising makes the penalty fair, and undoing it makes the weights readable.",
    mistakes=[
        (
            partial(_lasso, power=0),
            "These weights are still for the standardised columns. Convert them (lesson 17).",
        ),
        (
            partial(_lasso, power=1),
            "These weights were multiplied by the standard deviations. Divide instead.",
        ),
        (
            lambda train: Lasso(alpha=5, tol=1e-10).fit(train[FEATURES], train["hp"]).coef_,
            "The columns were not standardised, so the penalty depends on their units.",
        ),
    ],
    still_right=[
        "X = train[FEATURES]",
        "lasso = Lasso(alpha=5, tol=1e-10).fit((X + X.mean(axis=0)) / spread, train['hp'])",
        "lasso = Lasso(alpha=5, tol=1e-10).fit(X / spread, train['hp'])",
        "lasso = Lasso(alpha=5, tol=1e-10).fit((X - X.mean()) / spread, train['hp'])",
        "lasso = Lasso(alpha=5, tol=1e-10).fit((X - X.sum(axis=0)) / spread, train['hp'])",
    ],
)
def lasso_weights(train: pd.DataFrame) -> Array:
    X = train[FEATURES].to_numpy()
    spread = X.std(axis=0)
    lasso = Lasso(alpha=5, tol=1e-10).fit((X - X.mean(axis=0)) / spread, train["hp"])
    return lasso.coef_ / spread


def _boosted(train: pd.DataFrame, val: pd.DataFrame, rate: float = 0.5, start: float = 1) -> float:
    """Grow the solution's own trees, without input checks."""
    X = np.vstack([_features(train), _features(val)]).astype(np.float32)
    y, n = train["hp"].to_numpy(), len(train)
    tree = DecisionTreeRegressor(max_depth=1, random_state=0)
    guesses = np.full(len(X), start * y.mean())
    with config_context(skip_parameter_validation=True):
        for _ in range(8):
            tree.fit(X[:n], y - guesses[:n], check_input=False)
            guesses += rate * tree.predict(X, check_input=False)
    return rmse(val["hp"], guesses[n:])


def _other_boosted_rmse(train: pd.DataFrame, val: pd.DataFrame) -> float:
    settings = {"n_estimators": 8, "learning_rate": 0.5, "max_depth": 1, "random_state": 0}
    trees = GradientBoostingRegressor(**settings).fit(train[FEATURES], train["hp"])
    return rmse(val["hp"], trees.predict(val[FEATURES]))


@exercise(
    "h8-boost",
    points=3,
    lesson="22",
    **samples.inputs("h8-boost"),
    tolerance=1e-6,
    others=[_other_boosted_rmse],
    hints=[
        "Keep two arrays of predictions, one for each table, and add every tree to both.",
        "The residuals are the training targets minus the training predictions so far.",
    ],
    why="Each tree is fitted to what the others have left, so eight single cuts add up to curves.",
    mistakes=[
        (
            lambda train, val: _boosted(train, train),
            "This is the score on the training rows. Add each tree's predictions for `val` too.",
        ),
        (
            partial(_boosted, rate=1.0),
            "Each tree was added in full. Add half of what it predicts.",
        ),
        (
            partial(_boosted, start=0),
            "These predictions started from zero. Start from the training mean.",
        ),
    ],
    still_right=[
        "X, X_val, y = (train[FEATURES], val[FEATURES].to_numpy(), train['hp'].to_numpy())",
        "X, X_val, y = (train[FEATURES].to_numpy(), val[FEATURES], train['hp'].to_numpy())",
        "X, X_val, y = (train[FEATURES].to_numpy(), val[FEATURES].to_numpy(), train['hp'])",
        "tree = DecisionTreeRegressor(max_depth=1).fit(X, y - fitted)",
        "tree = DecisionTreeRegressor(max_depth=1, random_state=1).fit(X, y - fitted)",
        "return rmse(predicted, val['hp'])",
    ],
)
def boosted_rmse(train: pd.DataFrame, val: pd.DataFrame) -> float:
    X, X_val, y = train[FEATURES].to_numpy(), val[FEATURES].to_numpy(), train["hp"].to_numpy()
    fitted, predicted = np.full(len(X), y.mean()), np.full(len(X_val), y.mean())
    for _ in range(8):
        tree = DecisionTreeRegressor(max_depth=1, random_state=0).fit(X, y - fitted)
        fitted += tree.predict(X) / 2
        predicted += tree.predict(X_val) / 2
    return rmse(val["hp"], predicted)


def _ranked(errors: Array, shift: int = 0) -> float:
    return np.sort(errors)[int(np.ceil(0.9 * (len(errors) + 1))) - 1 + shift]


def _range(
    train: pd.DataFrame,
    val: pd.DataFrame,
    rule: Callable = lambda errors: _ranked(np.abs(errors)),
    held_out: bool = True,
) -> list[float]:
    X, y = _features(train), train["hp"].to_numpy()
    model = fit_linear(X, y)
    guesses = model.predict(X)
    for fold in np.array_split(np.arange(len(y)), 5) if held_out else []:
        guesses[fold] = fit_linear(np.delete(X, fold, 0), np.delete(y, fold)).predict(X[fold])
    margin = rule(y - guesses)
    return [margin, np.mean(np.abs(val["hp"].to_numpy() - model.predict(_features(val))) <= margin)]


@exercise(
    "h8-range",
    points=4,
    lesson="23",
    **samples.inputs("h8-range"),
    tolerance=1e-6,
    others=[_range],
    hints=[
        "Of n sorted sizes, take the one ranked 0.9 (n + 1), rounded up. Positions count from 0.",
        "The coverage is the mean of `np.abs(errors on val) <= margin`.",
    ],
    why="The margin comes from held-out errors, and the validation rows then test its promise.",
    mistakes=[
        (
            partial(_range, held_out=False),
            "This margin comes from rows that the model was fitted to, whose errors flatter it.",
        ),
        (
            partial(_range, rule=_ranked),
            "The errors were ranked with their signs. Rank their sizes.",
        ),
        (
            partial(_range, rule=lambda errors: _ranked(np.abs(errors), shift=1)),
            "This margin is one rank too high. Positions count from 0.",
        ),
        (
            partial(_range, rule=lambda errors: np.quantile(np.abs(errors), 0.9)),
            "This is the plain 90% quantile, which falls a little short. Use the rank rule.",
        ),
    ],
    still_right=[
        "X, y = (train[FEATURES], train['hp'].to_numpy())",
        "X, y = (train[FEATURES].to_numpy(), train['hp'])",
        "sizes = np.sort(np.abs(cross_val_predict(LinearRegression(), X, y, cv=5) - y))",
        "sizes = np.sort(np.abs(y - cross_val_predict(LinearRegression(), X, y)))",
        "guesses = LinearRegression().fit(X, y).predict(val[FEATURES])",
        "return (margin, np.mean(np.abs(val['hp'] - guesses) < margin))",
        "return (margin, np.mean(np.abs(guesses - val['hp']) <= margin))",
    ],
)
def margin_and_coverage(train: pd.DataFrame, val: pd.DataFrame) -> tuple[float, float]:
    X, y = train[FEATURES].to_numpy(), train["hp"].to_numpy()
    sizes = np.sort(np.abs(y - cross_val_predict(LinearRegression(), X, y, cv=5)))
    margin = sizes[int(np.ceil(0.9 * (len(sizes) + 1))) - 1]
    guesses = LinearRegression().fit(X, y).predict(val[FEATURES].to_numpy())
    return margin, np.mean(np.abs(val["hp"] - guesses) <= margin)


# Grading a class uses these, which give the same results sooner.
QUICK = {"h8-degree": _polynomials, "h8-lasso": _lasso, "h8-boost": _boosted, "h8-range": _range}

WRITTEN = [
    Written(
        "h8-choice",
        2,
        [
            "1 point: chooses by their own validation RMSEs, quoting them. The lowest is right, "
            "and so is a smaller degree that comes close to it.",
            "1 point: training error never rises with the degree, so it cannot choose one. A "
            "higher degree has less bias and more variance, and only held-out rows show the sum.",
        ],
    ),
    Written(
        "h8-future",
        2,
        [
            "1 point: the trees treat any later year as the latest that they know. The linear "
            "model carries its slope on, whether or not engines keep growing.",
            "1 point: no. The promise is for cars drawn like the training cars, and these are "
            "not. To learn the error, test on the latest years, or on new cars as they come.",
        ],
    ),
]
