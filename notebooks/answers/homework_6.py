"""Homework 6 · Is it ready to hand over?"""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.sparse import csr_matrix
lazy from sklearn.compose import ColumnTransformer, make_column_transformer
lazy from sklearn.impute import SimpleImputer
lazy from sklearn.linear_model import Ridge
lazy from sklearn.model_selection import cross_val_score
lazy from sklearn.pipeline import make_pipeline
lazy from sklearn.preprocessing import OneHotEncoder, StandardScaler

from coursekit.checking.records import exercise
from coursekit.classroom.homework import Tables, Written
from helpers.method.datasets import load_cars
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.metrics import r2, rmse

from . import samples

NUMBERS, CATEGORIES = ["hp", "cylinders", "year"], ["make", "style"]


def load() -> pd.DataFrame:
    """Return the cars that burn fuel, without the one whose economy is mistyped."""
    cars = load_cars().query("engine_fuel_type != 'electric' and highway_mpg < 100")
    names = {"engine_hp": "hp", "engine_cylinders": "cylinders", "vehicle_style": "style"}
    cars = cars.rename(columns=names | {"highway_mpg": "mpg"})
    return cars[[*NUMBERS, *CATEGORIES, "mpg"]].dropna().drop_duplicates()


def draw(rng: np.random.RandomState, cars: pd.DataFrame) -> Tables:
    """Draw cars with some horsepowers erased, and a plain model's ranges for 200 others.

    At least one make of the validation rows is kept out of the training rows.
    """
    rows = cars.sample(650, random_state=rng)
    model = fit_linear(rows[NUMBERS][:300], rows["mpg"][:300])
    guess = model.predict(rows[NUMBERS][450:])
    margin = 0.9 * rmse(rows["mpg"][:300], model.predict(rows[NUMBERS][:300]))  # Too narrow.
    ranges = rows[450:][["cylinders", "mpg"]].assign(
        low=np.round(guess - margin), high=np.round(guess + margin)
    )
    rows = rows.assign(hp=rows["hp"].mask(rng.rand(len(rows)) < 0.1))
    train, val = rows[:300], rows[300:450]
    rarest = train["make"].value_counts().reindex(val["make"].unique(), fill_value=0).idxmin()
    return {"train": train[train["make"] != rarest], "val": val, "ranges": ranges}


def _numbers(rows: pd.DataFrame) -> Array:
    return np.column_stack([rows[name].to_numpy(float) for name in NUMBERS])


def _scaled(known: Array, X: Array, fill: Any = np.nanmedian, scale: bool = True) -> Array:
    """Fill and scale as the two transformers would. NumPy keeps a class's diagnoses quick."""
    fills = [fill(column) for column in known.T]
    known, X = (np.where(np.isnan(part), fills, part) for part in (known, X))
    return (X - known.mean(axis=0)) / known.std(axis=0) if scale else X


def _prepared(learn: pd.DataFrame, rows: pd.DataFrame, **slip: Any) -> Array:
    return _scaled(_numbers(learn), _numbers(rows), **slip)


_ENGINES = ["hp", "cylinders", "year"]


def _other_prepared_means(train: pd.DataFrame, val: pd.DataFrame) -> Any:
    known, new = (rows[_ENGINES].fillna(train[_ENGINES].median()) for rows in (train, val))
    return (new.mean() - known.mean()) / known.std(ddof=0)


@exercise(
    "h6-transform",
    points=3,
    lesson="15",
    **samples.inputs("h6-transform"),
    # The standard deviation of pandas divides by n - 1.
    also=[lambda train, val: _prepared(train, val).mean(axis=0) * np.sqrt(1 - 1 / len(train))],
    hints=[
        "Join the two steps with `make_pipeline`.",
        "`fit` on one table, `transform` the other.",
    ],
    why="New rows are measured by the training rows' yardstick, so their means are only near zero.",
    mistakes=[
        (
            lambda train, val: _prepared(val, val).mean(axis=0),
            "These means are all zero, as they are when a scaler is fitted on the rows that it "
            "transforms. Fit on the training rows, and only `transform` the validation rows.",
        ),
        (
            lambda train, val: _prepared(pd.concat([train, val]), val).mean(axis=0),
            "The steps were fitted on both tables, so the validation rows leaked into them.",
        ),
        (
            lambda train, val: _prepared(train, val, fill=np.nanmean).mean(axis=0),
            "The gaps got the mean, which is `SimpleImputer`'s default. Ask for the median.",
        ),
    ],
    others=[_other_prepared_means],
)
def prepared_means(train: pd.DataFrame, val: pd.DataFrame) -> Array:
    steps = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    return steps.fit(train[NUMBERS]).transform(val[NUMBERS]).mean(axis=0)


def _matrix(
    train: pd.DataFrame, rows: pd.DataFrame, categories: list[str] = CATEGORIES, scale: bool = True
) -> Array:
    flags = [
        np.array(rows[c], str)[:, None] == np.array(train[c].unique(), str) for c in categories
    ]
    return np.hstack([_prepared(train, rows, scale=scale), *flags])


def _by_hand(train: pd.DataFrame, val: pd.DataFrame, **slip: Any) -> float:
    X, X_val = (_matrix(train, rows, **slip) for rows in (train, val))
    return rmse(val["mpg"], fit_linear(X, train["mpg"], 30).predict(X_val))


def _sparse(train: pd.DataFrame, val: pd.DataFrame) -> float:
    """On sparse one-hot columns, `Ridge` stops a little short of the exact answer."""
    X, X_val = (csr_matrix(_matrix(train, rows)) for rows in (train, val))
    return rmse(val["mpg"], Ridge(alpha=30).fit(X, train["mpg"]).predict(X_val))


def _scaled_first(train: pd.DataFrame, val: pd.DataFrame) -> float:
    mean, spread = np.nanmean(_numbers(train), axis=0), np.nanstd(_numbers(train), axis=0)
    train, val = train.copy(), val.copy()
    for rows in (train, val):
        rows[NUMBERS] = (_numbers(rows) - mean) / spread
    return _by_hand(train, val, scale=False)


def _steps(*last: Any) -> Any:
    return make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), *last)


def _other_pipeline_rmse(train: pd.DataFrame, val: pd.DataFrame) -> Any:
    dummies = OneHotEncoder(handle_unknown="ignore"), ["style", "make"]
    model = make_pipeline(make_column_transformer(dummies, (_steps(), _ENGINES)), Ridge(30))
    return rmse(val.mpg, model.fit(train, train.mpg).predict(val))


@exercise(
    "h6-pipeline",
    points=5,
    lesson="15",
    **samples.inputs("h6-pipeline"),
    tolerance=1e-6,
    also=[_sparse],
    hints=[
        "A `ColumnTransformer` takes a list of (name, transformer, columns).",
        'A make that the training rows lack needs `handle_unknown="ignore"`.',
    ],
    why="One object now holds every learned step, so none can be forgotten or fitted on new rows.",
    mistakes=[
        (
            lambda train, val: _by_hand(train, train),
            "This is the score on the training rows. Predict the validation rows (lesson 07).",
        ),
        (
            partial(_by_hand, categories=[]),
            "This is the score without the categories. A `ColumnTransformer` drops any column that "
            "it is not told about.",
        ),
        (
            partial(_by_hand, scale=False),
            "The numbers were not standardised, so the penalty treats them unequally (lesson 09).",
        ),
        (
            _scaled_first,
            "The numbers were standardised before their gaps were filled. Fill them first.",
        ),
        (
            lambda train, val: _by_hand(val, val),
            "The pipeline was fitted on the validation rows. They should only go to `predict`.",
        ),
        (
            lambda train, val: _by_hand(train, val) ** 2,
            "This is the mean squared error. An RMSE ends with a square root (lesson 07).",
        ),
    ],
    others=[_other_pipeline_rmse],
    still_right=[
        "dummies = OneHotEncoder(handle_unknown='ignore')",
        "features = ColumnTransformer([('dummies', dummies, CATEGORIES), ('numbers', numbers, "
        "NUMBERS)])",
        "return rmse(pipeline.predict(val), val['mpg'])",
    ],
)
def pipeline_rmse(train: pd.DataFrame, val: pd.DataFrame) -> float:
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    dummies = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    features = ColumnTransformer([("numbers", numbers, NUMBERS), ("dummies", dummies, CATEGORIES)])
    pipeline = make_pipeline(features, Ridge(alpha=30)).fit(train, train["mpg"])
    return rmse(val["mpg"], pipeline.predict(val))


def _folds(train: pd.DataFrame, metric: Any = rmse, leak: bool = False) -> Array:
    numbers, y, scores = _numbers(train), train["mpg"].to_numpy(), []
    for score in np.array_split(np.arange(len(y)), 3):
        fit = np.delete(np.arange(len(y)), score)
        X = _scaled(numbers if leak else numbers[fit], numbers)
        scores.append(metric(y[score], fit_linear(X[fit], y[fit], 10).predict(X[score])))
    return np.array(scores)


_RMSE = "neg_root_mean_squared_error"


@exercise(
    "h6-folds",
    points=4,
    lesson="15",
    **samples.inputs("h6-folds"),
    tolerance=1e-6,
    hints=[
        "Give `cross_val_score` the whole pipeline, and the table with its gaps.",
        'With `scoring="neg_root_mean_squared_error"`, the results need a minus sign.',
    ],
    why="Because the steps are inside the pipeline, each fold learns its own median and scale.",
    mistakes=[
        (
            lambda train: -_folds(train),
            "An RMSE is never negative. scikit-learn turns the sign so that higher is better, so "
            "turn it back.",
        ),
        (
            partial(_folds, metric=r2),
            "These are R² scores, which a regressor gives when `scoring` is left out.",
        ),
        (
            partial(_folds, leak=True),
            "The table was filled and scaled before it was cut into folds, so each fold helped to "
            "prepare itself. Put those steps inside the pipeline.",
        ),
    ],
    others=[
        lambda t: abs(cross_val_score(_steps(Ridge(10)), t[_ENGINES], t.mpg, cv=3, scoring=_RMSE))
    ],
    still_right=[
        "X, y = (train[NUMBERS], train['mpg'].to_numpy())",
        "X, y = (train[NUMBERS].to_numpy(), train['mpg'])",
    ],
)
def fold_rmses(train: pd.DataFrame) -> Array:
    pipeline = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), Ridge(alpha=10))
    X, y = train[NUMBERS].to_numpy(), train["mpg"].to_numpy()
    return -cross_val_score(pipeline, X, y, cv=3, scoring="neg_root_mean_squared_error")


def _audit(ranges: pd.DataFrame, inside: pd.Series, half: bool = False) -> list[float]:
    width = (ranges["high"] - ranges["low"]).mean()
    return [inside.mean(), inside[ranges["cylinders"] <= 4].mean(), width / 2 if half else width]


def _inside(ranges: pd.DataFrame, ends: Any = "both") -> pd.Series:
    return ranges["mpg"].between(ranges["low"], ranges["high"], ends)


def _other_audit(ranges: pd.DataFrame) -> Any:
    inside = ranges.mpg.between(ranges.low, ranges.high)
    small = ranges.cylinders < 5
    return [sum(inside) / 200, sum(inside & small) / sum(small), np.mean(ranges.high - ranges.low)]


@exercise(
    "h6-audit",
    points=4,
    lesson="16",
    **samples.inputs("h6-audit"),
    hints=["Make one mask for being inside the range, and take its mean over two sets of rows."],
    why="Coverage means little without the width, and an average can hide a neglected group.",
    mistakes=[
        (
            lambda r: _audit(r, _inside(r, "neither")),
            "A value that is exactly on an end of its range was counted as outside.",
        ),
        (
            lambda r: _audit(r, r["mpg"] <= r["high"]),
            "Only the top of each range was checked. A car can also fall below it.",
        ),
        (
            lambda r: np.multiply(_audit(r, _inside(r)), [1, (r["cylinders"] <= 4).mean(), 1]),
            "The small engines that are covered were divided by all the rows. A group's coverage "
            "is a share of that group.",
        ),
        (
            lambda r: _audit(r, _inside(r), half=True),
            "The last number is the margin, which is half of the width.",
        ),
    ],
    others=[_other_audit],
)
def audit(ranges: pd.DataFrame) -> tuple[float, float, float]:
    inside = (ranges["low"] <= ranges["mpg"]) & (ranges["mpg"] <= ranges["high"])
    small = ranges["cylinders"] <= 4
    return inside.mean(), inside[small].mean(), (ranges["high"] - ranges["low"]).mean()


WRITTEN = [
    Written(
        "h6-leak",
        2,
        [
            "1 point: the fuel cost is worked out from the measured economy, so it is not known "
            "when the prediction is needed. It is a leak, and should go.",
            "1 point: a pipeline and its folds only keep rows apart. The leak is in every row, the "
            "held-out ones too, so no score can reveal it.",
        ],
    ),
    Written(
        "h6-report",
        2,
        [
            "1 point: gives their own validation RMSE in miles per gallon, says that it was "
            "measured on cars that the model had not seen, and uses no jargon.",
            "1 point: names a kind of car for which it should not be trusted, such as electric "
            "cars, later years or makes that are not in the training rows.",
        ],
    ),
]


# The same results without scikit-learn, which is slow to call once for each student of a class.
QUICK = {
    "h6-transform": lambda train, val: _prepared(train, val).mean(axis=0),
    "h6-pipeline": _by_hand,
    "h6-folds": _folds,
}
