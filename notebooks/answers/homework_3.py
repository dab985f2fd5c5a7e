"""Homework 3 · What do people here earn?"""

from typing import Any

import numpy as np
import pandas as pd
lazy from sklearn.linear_model import LinearRegression

from coursekit.checking.records import exercise
from coursekit.classroom.homework import Tables, Written
from helpers.method.datasets import load_housing, normalise
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.metrics import mae, rmse
from helpers.method.textbook import add_ones, normal_equation

from . import samples

FEATURES = ["age", "rooms", "people"]


def load() -> pd.DataFrame:
    """Describe each block group's typical home, and leave out resorts, prisons and islands."""
    housing = normalise(load_housing())
    homes = pd.DataFrame(
        {
            "age": housing["housing_median_age"],
            "rooms": (housing["total_rooms"] / housing["households"]).round(2),
            "people": (housing["population"] / housing["households"]).round(2),
            "place": housing["ocean_proximity"],
            "income": housing["median_income"],
        }
    )
    return homes.query("rooms < 12 and people < 8 and place != 'island'")


def draw(rng: np.random.RandomState, homes: pd.DataFrame) -> Tables:
    rows = homes.sample(500, random_state=rng)
    return {"train": rows[:300], "val": rows[300:]}


def _weights(A: Array, rows: pd.DataFrame) -> Array:
    return np.linalg.solve(A.T @ A, A.T @ rows["income"])


def _each_alone(train: pd.DataFrame) -> Array:
    A = add_ones(train[FEATURES])
    return A.T @ train["income"] / np.diag(A.T @ A)


_HOMES = ["age", "rooms", "people"]


@exercise(
    "h3-fit",
    points=4,
    lesson="06",
    **samples.inputs("h3-fit"),
    tolerance=1e-6,
    hints=["Put a column of ones in front of the features.", "Solve `A.T @ A` against `A.T @ y`."],
    why="These are the weights whose residuals are at right angles to every column of A.",
    mistakes=[
        (
            lambda train: _weights(train[FEATURES].to_numpy(), train),
            "This fit has no intercept, so it is forced through zero. Add a column of ones.",
        ),
        (
            lambda train: np.roll(_weights(add_ones(train[FEATURES]), train), -1),
            "The fit is right, but the intercept comes last. Put the column of ones first.",
        ),
        (
            _each_alone,
            "Each weight was found as if its column were the only one. The columns overlap, so the "
            "equations have to be solved together.",
        ),
        (
            lambda train: add_ones(train[FEATURES]).T @ train["income"],
            "This is only the right-hand side of the normal equation. It is still to be solved.",
        ),
    ],
    others=[lambda train: normal_equation(train[_HOMES], train.income)],
)
def fit_weights(train: pd.DataFrame) -> Array:
    A = np.column_stack([np.ones(len(train)), train[FEATURES]])
    return np.linalg.solve(A.T @ A, A.T @ train["income"])


def _guessing(learn: pd.DataFrame, score: pd.DataFrame) -> Array:
    guess = np.full(len(score), learn["income"].mean())
    return np.array([rmse(score["income"], guess), mae(score["income"], guess)])


NO_ROOT = "This is a mean squared error, in squared units. An RMSE ends with a square root."


@exercise(
    "h3-baseline",
    points=3,
    lesson="07",
    **samples.inputs("h3-baseline"),
    hints=["Even one guess is learned from `train`.", "Both scores start from the same residuals."],
    why="This is the score of knowing nothing. RMSE is the larger, as it stresses large misses.",
    mistakes=[
        (
            lambda train, val: _guessing(val, val),
            "The guess is the mean of the validation targets, so it has seen the answers. Learn it "
            "from the training rows.",
        ),
        (
            lambda train, val: _guessing(train, train),
            "These scores are on the training rows. A model is judged on rows it has not seen.",
        ),
        (lambda train, val: _guessing(train, val) ** [2, 1], NO_ROOT),
        (lambda train, val: _guessing(train, val)[::-1], "The two are swapped: RMSE comes first."),
    ],
    others=[
        lambda t, v: (
            rmse(v.income, [t.income.mean()] * 200),
            (v.income - t.income.mean()).abs().mean(),
        )
    ],
    still_right=["residuals = train['income'].mean() - val['income']"],
)
def baseline_scores(train: pd.DataFrame, val: pd.DataFrame) -> tuple[float, float]:
    residuals = val["income"] - train["income"].mean()
    return np.sqrt(np.mean(residuals**2)), np.mean(np.abs(residuals))


def _residuals(learn: pd.DataFrame, score: pd.DataFrame, columns: list[str] = FEATURES) -> Array:
    model = fit_linear(learn[columns], learn["income"])
    return score["income"].to_numpy() - model.predict(score[columns])


def _score(learn: pd.DataFrame, score: pd.DataFrame, columns: list[str] = FEATURES) -> float:
    return np.sqrt(np.mean(_residuals(learn, score, columns) ** 2))


REFITTED = (
    "This comes from a model that was fitted on the validation rows. Fit once, on the training "
    "rows, and only predict the others (lesson 04)."
)


def _income_misses(train: pd.DataFrame, rows: pd.DataFrame) -> Any:
    return rows.income - LinearRegression().fit(train[_HOMES], train.income).predict(rows[_HOMES])


@exercise(
    "h3-score",
    points=3,
    lesson="07",
    **samples.inputs("h3-score"),
    tolerance=1e-6,
    hints=["There is one fit, and there are two calls of `predict`."],
    why="Four weights can hardly overfit 300 rows, so any gap between the two is mostly luck.",
    mistakes=[
        (lambda train, val: (_score(train, train), _score(val, val)), REFITTED),
        (
            lambda train, val: [_score(pd.concat([train, val]), rows) for rows in (train, val)],
            "The model was fitted on both tables together, so its validation rows are not new to "
            "it (lesson 04).",
        ),
        (lambda train, val: (_score(train, train) ** 2, _score(train, val) ** 2), NO_ROOT),
        (
            lambda train, val: (_score(train, val), _score(train, train)),
            "The two are swapped: the training score comes first.",
        ),
    ],
    others=[lambda t, v: tuple((_income_misses(t, rows) ** 2).mean() ** 0.5 for rows in (t, v))],
    still_right=[
        "return [rmse(model.predict(rows[FEATURES]), rows['income']) for rows in (train, val)]"
    ],
)
def both_scores(train: pd.DataFrame, val: pd.DataFrame) -> list[float]:
    model = fit_linear(train[FEATURES], train["income"])
    return [rmse(rows["income"], model.predict(rows[FEATURES])) for rows in (train, val)]


def _by_place(residuals: Array, rows: pd.DataFrame) -> tuple[float, float]:
    inland = (rows["place"] == "inland").to_numpy()
    return residuals[inland].mean(), residuals[~inland].mean()


@exercise(
    "h3-residual",
    points=3,
    lesson="07",
    **samples.inputs("h3-residual"),
    tolerance=1e-6,
    hints=["A residual is actual minus predicted.", "`~` turns a mask into its opposite."],
    why="A group whose residuals lean one way holds something that the model has not been told.",
    mistakes=[
        (
            lambda train, val: _by_place(-_residuals(train, val), val),
            "The signs are reversed. A residual is actual minus predicted, so it is positive where "
            "the model guesses too low.",
        ),
        (
            lambda train, val: _by_place(np.abs(_residuals(train, val)), val),
            "These are the sizes of the misses. To see which way a group leans, keep the signs.",
        ),
        (
            lambda train, val: _by_place(_residuals(train, train), train),
            "These are the training rows' residuals. The question is about the validation rows.",
        ),
        (lambda train, val: _by_place(_residuals(val, val), val), REFITTED),
    ],
    others=[lambda t, v: _income_misses(t, v).groupby(v.place != "inland").mean()],
)
def residuals_by_place(train: pd.DataFrame, val: pd.DataFrame) -> tuple[float, float]:
    model = fit_linear(train[FEATURES], train["income"])
    residuals = val["income"] - model.predict(val[FEATURES])
    inland = val["place"] == "inland"
    return residuals[inland].mean(), residuals[~inland].mean()


def _numbered(train: pd.DataFrame, val: pd.DataFrame, levels: list[str]) -> float:
    numbers = {level: i for i, level in enumerate(levels)}
    train, val = (rows.assign(place=rows["place"].map(numbers)) for rows in (train, val))
    return _score(train, val, [*FEATURES, "place"])


NUMBERED = (
    "The places were numbered in a single column, which gives them an order and equal steps that "
    "they do not have. Give each its own column of zeros and ones."
)


def _other_score_with_place(train: pd.DataFrame, val: pd.DataFrame) -> Any:
    X = pd.get_dummies(pd.concat([train, val]).drop(columns="income"), drop_first=True, dtype=float)
    return rmse(val.income, normal_equation(X[:300], train.income).predict(X[300:]))


@exercise(
    "h3-onehot",
    points=3,
    lesson="08",
    **samples.inputs("h3-onehot"),
    tolerance=1e-6,
    hints=[
        "Learn the list of places from `train`, and use that one list for both tables.",
        '`rows["place"] == level` is a one-hot column.',
    ],
    why="Each place gets an offset of its own. Only the validation rows can say if that helps.",
    mistakes=[
        (_score, "This is the score without the places. Their columns did not reach the fit."),
        (lambda train, val: _numbered(train, val, sorted(set(train["place"]))), NUMBERED),
        (lambda train, val: _numbered(train, val, list(train["place"].unique())), NUMBERED),
        (
            lambda train, val: score_with_place(train, train),
            "This is the training score, which a new column can only lower. It cannot say whether "
            "the column helps.",
        ),
        (lambda train, val: score_with_place(val, val), REFITTED),
    ],
    others=[_other_score_with_place],
    still_right=[
        "levels = train['place']",
        "X_train, X_val = (np.column_stack([*(rows['place'] == level for level in levels), "
        "rows[FEATURES]]) for rows in (train, val))",
        "X_train, X_val = (np.column_stack([rows[FEATURES], *(rows['place'] != level for level "
        "in levels)]) for rows in (train, val))",
        "return rmse(fit_linear(X_train, train['income']).predict(X_val), val['income'])",
        "levels = val['place'].unique()",
    ],
)
def score_with_place(train: pd.DataFrame, val: pd.DataFrame) -> float:
    levels = train["place"].unique()
    X_train, X_val = (
        np.column_stack([rows[FEATURES], *(rows["place"] == level for level in levels)])
        for rows in (train, val)
    )
    return rmse(val["income"], fit_linear(X_train, train["income"]).predict(X_val))


WRITTEN = [
    Written(
        "h3-verdict",
        2,
        [
            "1 point: quotes the baseline's and the model's validation RMSE, converted to dollars "
            "(one unit is 10,000), and compares them.",
            "1 point: judges `place` by the change in validation RMSE, and says that 200 rows "
            "leave some luck in that figure.",
        ],
    ),
    Written(
        "h3-singular",
        2,
        [
            "1 point: the one-hot columns add up to the column of ones, so the columns are "
            "dependent and the Gram matrix has no inverse.",
            "1 point: many sets of weights then give the same predictions. Leave one place out, or "
            "use a solver such as `lstsq` that picks one of them.",
        ],
    ),
]
