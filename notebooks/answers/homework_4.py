"""Homework 4 · How far will it go on a gallon?"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
lazy from sklearn.linear_model import Ridge
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import StandardScaler

from coursekit.checking.records import exercise
from coursekit.classroom.homework import Tables, Written
from helpers.method.datasets import load_cars
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.metrics import rmse
from helpers.method.textbook import add_ones

from . import samples

FEATURES = ["hp", "cylinders", "year", "doors", "popularity", "manual", "front", "suv", "large"]
ALPHAS = [0.01, 1, 3, 10, 100]


def load() -> pd.DataFrame:
    """Return the cars that burn fuel and have no gaps, with a few yes-or-no columns."""
    cars = load_cars().query("engine_fuel_type != 'electric'")
    flags = {
        "manual": cars["transmission_type"] == "manual",
        "front": cars["driven_wheels"] == "front_wheel_drive",
        "suv": cars["vehicle_style"].str.endswith("suv"),
        "large": cars["vehicle_size"] == "large",
    }
    names = {"engine_hp": "hp", "engine_cylinders": "cylinders", "number_of_doors": "doors"}
    cars = cars.rename(columns=names | {"city_mpg": "mpg"}).assign(**flags)
    return cars[[*FEATURES, "mpg"]].dropna().drop_duplicates().astype(int)


def draw(rng: np.random.RandomState, cars: pd.DataFrame) -> Tables:
    """Draw so few training rows that least squares overfits, but with no dependent columns."""
    while True:
        rows = cars.sample(320, random_state=rng)
        if np.linalg.matrix_rank(add_ones(rows[FEATURES][:20])) > len(FEATURES):
            return {"train": rows[:20], "val": rows[20:170], "test": rows[170:]}


def _scaled(rows: pd.DataFrame, by: pd.DataFrame | None, ddof: int = 0) -> Array:
    X = rows[FEATURES].to_numpy(float)
    if by is None:
        return X
    known = by[FEATURES].to_numpy(float)
    return (X - known.mean(axis=0)) / known.std(axis=0, ddof=ddof)


def _either(wrong: partial, diagnosis: str) -> list[tuple[partial, str]]:
    """Return a mistake with NumPy's standard deviation, and with that of pandas."""
    return [(partial(wrong, ddof=ddof), diagnosis) for ddof in (0, 1)]


def _first_row(train: pd.DataFrame, val: pd.DataFrame, by: str = "train", ddof: int = 0) -> Array:
    tables = {"train": train, "val": val, "both": pd.concat([train, val])}
    return _scaled(val, tables[by], ddof)[0]


OWN_SCALE = (
    "The validation rows were scaled by their own mean and spread, so the same car would get "
    "different numbers in the two tables. Use the training rows' for both."
)
UNSCALED = (
    "The features were not standardised, so the penalty falls hardest on the columns with small "
    "numbers, and hardly at all on `hp` or `popularity`."
)


def _other_scaled(rows: pd.DataFrame, by: pd.DataFrame) -> Any:
    return ((rows - by.mean()) / by.std()).drop(columns="mpg")


@exercise(
    "h4-scale",
    points=3,
    lesson="09",
    **samples.inputs("h4-scale"),
    also=[partial(_first_row, ddof=1)],
    hints=["Each column has its own mean and standard deviation, and both come from `train`."],
    why="Each value now says how many standard deviations it lies from the training mean.",
    mistakes=[
        *_either(partial(_first_row, by="val"), OWN_SCALE),
        *_either(
            partial(_first_row, by="both"),
            "The mean and spread were learned from both tables, which is a leak (lesson 04).",
        ),
        (
            lambda train, val: val[FEATURES].iloc[0] - train[FEATURES].mean(),
            "The columns are centred, but still in their own units. Divide by the spread too.",
        ),
    ],
    others=[lambda t, v: _other_scaled(v, t).iloc[0]],
    still_right=[
        "mean, spread = (train[FEATURES].mean(), train[FEATURES].std())",
        "mean, spread = (train[FEATURES].mean(), train[FEATURES].std(ddof=1))",
    ],
)
def first_scaled(train: pd.DataFrame, val: pd.DataFrame) -> pd.Series:
    mean, spread = train[FEATURES].mean(), train[FEATURES].std(ddof=0)
    return (val[FEATURES].iloc[0] - mean) / spread


def _ridge(train: pd.DataFrame, penalty: Array, scale: bool = True, ddof: int = 0) -> Array:
    A = add_ones(_scaled(train, train if scale else None, ddof))
    return np.linalg.solve(A.T @ A + penalty, A.T @ np.log1p(train["mpg"]))


PENALTY = 10 * np.diag([0.0] + [1.0] * len(FEATURES))


def _other_ridge(train: pd.DataFrame, alpha: float) -> Any:
    model = make_pipeline(StandardScaler(), Ridge(alpha))
    return model.fit(train.drop(columns="mpg"), np.log1p(train.mpg))


@exercise(
    "h4-ridge",
    points=5,
    lesson="09",
    **samples.inputs("h4-ridge"),
    tolerance=1e-6,
    also=[partial(_ridge, penalty=PENALTY, ddof=1)],
    hints=[
        "Start from `10 * np.eye(10)`. Which of its entries belongs to the intercept?",
        "Set that entry to 0, add the matrix to `A.T @ A`, and solve.",
    ],
    why="With centred columns and no penalty on it, the intercept is just the mean of the target.",
    mistakes=[
        *_either(
            partial(_ridge, penalty=10 * np.eye(len(PENALTY))),
            "The intercept is penalised too, which drags every prediction towards zero. Leave its "
            "place on the diagonal alone.",
        ),
        *_either(
            partial(_ridge, penalty=0 * PENALTY),
            "These are the least-squares weights: the penalty did not reach the Gram matrix.",
        ),
        *_either(
            partial(_ridge, penalty=10 + 0 * PENALTY),
            "The penalty was added to every entry of the Gram matrix. It belongs on the diagonal.",
        ),
        (partial(_ridge, penalty=PENALTY, scale=False), UNSCALED),
    ],
    others=[lambda t: [_other_ridge(t, 10)[1].intercept_, *_other_ridge(t, 10)[1].coef_]],
    still_right=["X = train[FEATURES]"],
)
def ridge_weights(train: pd.DataFrame) -> Array:
    X = train[FEATURES].to_numpy()
    A = np.column_stack([np.ones(len(X)), (X - X.mean(axis=0)) / X.std(axis=0)])
    penalty = 10 * np.eye(A.shape[1])
    penalty[0, 0] = 0
    return np.linalg.solve(A.T @ A + penalty, A.T @ np.log1p(train["mpg"]))


def _curve(train: pd.DataFrame, val: pd.DataFrame, slip: str = "", ddof: int = 0) -> list[float]:
    scored = train if slip == "training rows" else val
    by = {"unscaled": (None, None), "own scale": (train, val)}.get(slip, (train, train))
    X, X_new = _scaled(train, by[0], ddof), _scaled(scored, by[1], ddof)
    y, y_new = np.log1p(train["mpg"].to_numpy()), np.log1p(scored["mpg"].to_numpy())
    return [rmse(y_new, fit_linear(X, y, alpha).predict(X_new)) for alpha in ALPHAS]


@exercise(
    "h4-tune",
    points=4,
    lesson="09",
    **samples.inputs("h4-tune"),
    tolerance=1e-6,
    also=[partial(_curve, ddof=1)],
    hints=["Standardise both tables once, by the training rows, and then loop over `ALPHAS`."],
    why="Too small a penalty overfits and too large a one underfits. Held-out rows show both.",
    mistakes=[
        *_either(
            partial(_curve, slip="training rows"),
            "These scores are on the training rows, where the smallest penalty always wins. Tune "
            "on the validation rows.",
        ),
        *_either(partial(_curve, slip="own scale"), OWN_SCALE),
        (partial(_curve, slip="unscaled"), UNSCALED),
    ],
    others=[
        lambda t, v: [
            rmse(
                np.log1p(v.mpg),
                Ridge(a).fit(_other_scaled(t, t), np.log1p(t.mpg)).predict(_other_scaled(v, t)),
            )
            for a in (0.01, 1, 3, 10, 100)
        ]
    ],
    still_right=[
        "X, X_val = (train[FEATURES].to_numpy(), val[FEATURES])",
        "mean, spread = (X.mean(), X.std(axis=0))",
        "mean, spread = (X.sum(axis=0), X.std(axis=0))",
        "return [rmse(model.predict((X_val - mean) / spread), y_val) for model in models]",
    ],
)
def validation_curve(train: pd.DataFrame, val: pd.DataFrame) -> list[float]:
    X, X_val = train[FEATURES].to_numpy(), val[FEATURES].to_numpy()
    mean, spread = X.mean(axis=0), X.std(axis=0)
    y, y_val = np.log1p(train["mpg"]), np.log1p(val["mpg"])
    models = [fit_linear((X - mean) / spread, y, alpha=alpha) for alpha in ALPHAS]
    return [rmse(y_val, model.predict((X_val - mean) / spread)) for model in models]


def _final(
    train: pd.DataFrame, val: pd.DataFrame, test: pd.DataFrame, slip: str = "", ddof: int = 0
) -> float:
    parts = {"no refit": [train], "test too": [train, val, test]}.get(slip, [train, val])
    full = pd.concat(parts)
    model = fit_linear(_scaled(full, full, ddof), np.log1p(full["mpg"]), 10)
    logs = model.predict(_scaled(test, full, ddof))
    log_rmse = rmse(np.log1p(test["mpg"]), logs)
    slips = {"logs": log_rmse, "converted late": np.expm1(log_rmse)}
    return slips.get(slip, rmse(test["mpg"], np.expm1(logs)))


def _other_final_score(train: pd.DataFrame, val: pd.DataFrame, test: pd.DataFrame) -> Any:
    model = _other_ridge(pd.concat([train, val]), 10)
    return rmse(test.mpg, np.exp(model.predict(test.drop(columns="mpg"))) - 1)


@exercise(
    "h4-test",
    points=4,
    lesson="10",
    **samples.inputs("h4-test"),
    tolerance=1e-6,
    also=[partial(_final, ddof=1)],
    hints=[
        "`pd.concat` joins the two tables. Learn the mean and spread again, from the joined one.",
        "Convert the predictions to miles per gallon, and then score them.",
    ],
    why="Once the choices are made, the validation rows are more use as training rows.",
    mistakes=[
        *_either(
            partial(_final, slip="no refit"),
            "This model learned from the training rows alone. Refit it with the validation rows.",
        ),
        *_either(
            partial(_final, slip="logs"),
            "This RMSE is on the log scale. Convert the predictions back before scoring them.",
        ),
        *_either(
            partial(_final, slip="converted late"),
            "The score was converted back, and not the predictions. That gives a ratio, and not "
            "miles per gallon (lesson 07).",
        ),
        *_either(
            partial(_final, slip="test too"),
            "The model was fitted on the test rows too, so they no longer test it (lesson 04).",
        ),
    ],
    others=[_other_final_score],
    still_right=[
        "full = pd.concat([val, train])",
        "X, X_test = (full[FEATURES].to_numpy(), test[FEATURES])",
        "mean, spread = (X.mean(), X.std(axis=0))",
        "mean, spread = (X.sum(axis=0), X.std(axis=0))",
        "return rmse(np.expm1(model.predict((X_test - mean) / spread)), test['mpg'])",
    ],
)
def final_score(train: pd.DataFrame, val: pd.DataFrame, test: pd.DataFrame) -> float:
    full = pd.concat([train, val])
    X, X_test = full[FEATURES].to_numpy(), test[FEATURES].to_numpy()
    mean, spread = X.mean(axis=0), X.std(axis=0)
    model = fit_linear((X - mean) / spread, np.log1p(full["mpg"]), alpha=10)
    return rmse(test["mpg"], np.expm1(model.predict((X_test - mean) / spread)))


WRITTEN = [
    Written(
        "h4-curve",
        2,
        [
            "1 point: names the penalty with the lowest validation RMSE in their own results, and "
            "explains the two ends: weights that follow the noise, and weights shrunk to zero.",
            "1 point: expects the penalty to matter less with 2,000 cars, since more rows leave "
            "less room to overfit.",
        ],
    ),
    Written(
        "h4-again",
        2,
        [
            "1 point: choosing by the test score makes the test rows validation rows, and the best "
            "of several scores is partly luck, so it flatters the model.",
            "1 point: choose on the validation rows and report the one test score, or else find "
            "new rows to test on.",
        ],
    ),
]
