"""The exercises and the lab of lesson 15."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
lazy from sklearn.base import clone
lazy from sklearn.compose import ColumnTransformer, make_column_transformer
lazy from sklearn.impute import SimpleImputer
lazy from sklearn.linear_model import Ridge
lazy from sklearn.model_selection import GridSearchCV, KFold, cross_validate
lazy from sklearn.pipeline import Pipeline, make_pipeline
lazy from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    PolynomialFeatures,
    SplineTransformer,
    StandardScaler,
    scale,
)

from coursekit.checking.records import exercise
from helpers.method.datasets import load_housing
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.metrics import rmse
from helpers.method.splits import split

from . import draw


def _refits(X_train: Array, X_val: Array) -> Array:
    scaler = StandardScaler().fit(X_train)
    return scaler.fit_transform(X_val)


def _scaled(train: pd.DataFrame, rows: pd.DataFrame) -> Any:
    return (rows - train.mean(0)) / train.std(0)


def _problem(rng: np.random.Generator, n: int) -> tuple:
    X, y = draw.regression(rng, n)
    return X, y, draw.rows_like(rng, X), draw.number(rng, 0.1, 9)


@exercise(
    "15-transform",
    generate=lambda rng, n: _problem(rng, n)[::2],
    cases=[
        (np.array([[0.0], [2]]), np.array([[10.0], [20], [30]])),
        (np.array([[1.0, 5], [2, 9], [6, 1]]), np.array([[0.0, 1], [4, 2]])),
    ],
    starter=_refits,
    hints=[
        "How many times is the scaler fitted?",
        "`fit_transform` forgets what was learned before. Which method only applies it?",
    ],
    why="`fit` is for training rows. Every other row only ever meets `transform` or `predict`.",
    mistakes=[
        (
            _refits,
            "The validation rows are still scaled by their own mean and spread. Fit on the "
            "training rows only, and then `transform`.",
        ),
        (lambda t, v: scale(t), "Those are the training rows. Transform the validation rows."),
        (
            lambda t, v: StandardScaler().fit(np.vstack([t, v])).transform(v),
            "Fitting on both parts lets the validation rows leak. Fit on `X_train` alone.",
        ),
    ],
    others=[lambda t, v: _scaled(t, v).tolist()],
)
def scale_validation(X_train: Array, X_val: Array) -> Array:
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_val)


@exercise(
    "15-pipeline",
    generate=_problem,
    cases=[
        (np.array([[100.0], [200], [300]]), np.array([1.0, 2, 3]), np.array([[400.0], [200]]), 3.0),
        (
            np.array([[1.0, 20], [2, 10], [3, 50], [4, 30]]),
            np.array([4.0, 7, 9, 15]),
            np.array([[0.0, 0], [5, 5]]),
            0.5,
        ),
    ],
    hints=[
        "The steps are `StandardScaler()` and `Ridge(alpha=alpha)`, each with its brackets.",
        "Call `.fit(X_train, y_train)` on the pipeline, and then `.predict(X_new)`.",
    ],
    why="The pipeline scales new rows with the training mean and spread, so there is no step to "
    "forget.",
    mistakes=[
        (
            lambda X, y, new, a: Ridge(a).fit(X, y).predict(new),
            "The columns were not standardised, so the penalty depends on their units.",
        ),
        (
            lambda X, y, new, a: make_pipeline(StandardScaler(), Ridge()).fit(X, y).predict(new),
            "This is the fit with a penalty of 1, which is `Ridge`'s default. Pass it `alpha`.",
        ),
        (
            lambda X, y, new, a: Ridge(a).fit(scale(X), y).predict(scale(new)),
            "The new rows were standardised by their own mean and spread. A pipeline would reuse "
            "the training ones.",
        ),
        (
            lambda X, y, new, a: Ridge(a).fit(scale(X), y).predict(new),
            "The model was trained on standardised rows, but the new rows reached it unscaled.",
        ),
    ],
    others=[lambda X, y, new, a: fit_linear(_scaled(X, X), y, a).predict(_scaled(X, new))],
)
def scaled_ridge(X_train: Array, y_train: Array, X_new: Array, alpha: float) -> Array:
    pipeline = make_pipeline(StandardScaler(), Ridge(alpha=alpha))
    return pipeline.fit(X_train, y_train).predict(X_new)


@exercise(
    "15-search",
    hints=[
        "Each score is an RMSE with a minus sign in front.",
        "Drop the signs. Which RMSE is the lowest?",
    ],
    why="The highest score, −0.47, is the lowest RMSE.",
    mistakes=[
        (
            lambda: 100,
            "−0.52 is the lowest score, but that makes it the largest RMSE. The search takes the "
            "highest score.",
        ),
        (
            lambda: 0.01,
            "The smallest penalty does not always win on held-out rows. Compare the scores.",
        ),
        (lambda: -0.47, "That is the best score. Answer with the `alpha` that earned it."),
    ],
    others=[np.float64(1)],
)
def search() -> float:
    return 1


TARGET = "median_house_value"
PLACE = ["longitude", "latitude"]
AMOUNTS = ["housing_median_age", "total_rooms", "total_bedrooms", "population", "households"]
NUMBERS = [*PLACE, *AMOUNTS, "median_income"]


@exercise(
    "15-recall",
    hints=[
        "In millimetres the numbers are a thousand times larger. What happens to the weight?",
        "The penalty charges for the square of each weight, whatever its column's units.",
    ],
    why="The weight that is needed is a thousand times smaller, so it costs a million times less. "
    "scikit-learn's `Ridge` does not standardise for you, so remember this below.",
    mistakes=[
        (
            lambda: "a",
            "That is true with no penalty. But ridge charges for a weight's size, and the size "
            "has changed.",
        ),
        (lambda: "b", "The numbers grow, so the weight that is needed gets smaller, and cheaper."),
        (lambda: "c", "A column's units have no say in whether the intercept is penalised."),
    ],
    others=["D"],
)
def recall() -> str:
    return "d"


@cache
def _blocks() -> tuple[pd.DataFrame, pd.DataFrame]:
    train, val, _ = split(load_housing(), seed=2)
    return train.head(3000), val


def _variant(
    numbers: list[str],
    labels: list[str],
    alpha: float,
    *,
    fill: str = "median",
    scale: bool = True,
    scale_first: bool = False,
    unknown: str = "ignore",
) -> Pipeline:
    """Return the first step's pipeline, or one that departs from it in a known way."""
    steps = [SimpleImputer(strategy=fill), StandardScaler(with_std=scale)]
    if scale_first:
        steps.reverse()
    parts = [
        ("numbers", make_pipeline(*steps), numbers),
        ("labels", OneHotEncoder(handle_unknown=unknown), labels),
    ]
    return Pipeline([("features", ColumnTransformer(parts)), ("ridge", Ridge(alpha=alpha))])


FLATS = pd.DataFrame(
    {
        "area": [30, 45, np.nan, 50, 120, 60],
        "floor": [0, 3, 1, 2, 5, 1],
        "zone": ["a", "b", "a", "c", "b", "a"],
        "rent": [500, 800, 650, 700, 1900, 850],
    }
)
NEW_FLATS = pd.DataFrame({"area": [np.nan, 80, 40], "floor": [2, 0, 4], "zone": ["a", "b", "z"]})
DEPARTURES: list[tuple[dict[str, Any], str]] = [
    ({"fill": "mean"}, 'a pipeline that fills gaps with the mean. Ask for `strategy="median"`.'),
    ({"scale": False}, "a pipeline that does not standardise the numbers."),
    ({"scale_first": True}, "a pipeline that standardises before it fills. Fill first."),
    ({"alpha": 1.0}, "`Ridge` with its default penalty of 1. Pass it `alpha`."),
    ({"labels": []}, "a pipeline that leaves out the `labels`."),
]


def _assess_build(answer: Callable) -> tuple[bool, str]:
    """Fit the learner's pipeline and ours to six flats, and compare what they predict."""
    for numbers, alpha in [(["area", "floor"], 3.0), (["area"], 0.2)]:
        asked: dict[str, Any] = {"numbers": numbers, "labels": ["zone"], "alpha": alpha}
        pipeline = answer(*asked.values())
        if not isinstance(pipeline, Pipeline):
            return False, f"Return a `Pipeline`. Yours is of type `{type(pipeline).__name__}`."
        if pipeline.steps[-1][0] != "ridge":
            return False, f'The last step is named "{pipeline.steps[-1][0]}". Name it "ridge".'
        try:
            got = _predict_flats(pipeline)
        except (ValueError, TypeError, KeyError) as error:
            return False, (
                f"We fitted your pipeline to six flats, with `numbers={numbers}` and "
                "`labels=['zone']`, and asked about three more. Both tables have a gap, one "
                "new zone is unseen, and only the first has a `rent` column. "
                f"It stopped with: {str(error).strip().splitlines()[0][:300]}"
            )
        if np.allclose(got, _predict_flats(_variant(**asked))):
            continue
        for change, description in DEPARTURES:
            if np.allclose(got, _predict_flats(_variant(**asked | change))):
                return False, f"Its predictions are those of {description}"
        return False, "It runs, but its predictions differ from ours. Go through the four points."
    return True, "It predicts as ours does, for a gap and an unseen level too."


def _predict_flats(pipeline: Pipeline) -> Array:
    return clone(pipeline).fit(FLATS, FLATS["rent"]).predict(NEW_FLATS)


def _other_build(numbers: list[str], labels: list[str], alpha: float) -> Any:
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), labels),
        (Pipeline([("a", SimpleImputer(strategy="median")), ("b", StandardScaler())]), numbers),
    )
    return make_pipeline(columns, Ridge(alpha))


@exercise(
    "15-lab-build",
    assess=_assess_build,
    hints=[
        'For the numbers, use `make_pipeline(SimpleImputer(strategy="median"), StandardScaler())`.',
        "Give `ColumnTransformer` a list of two (name, transformer, columns). The encoder needs "
        '`handle_unknown="ignore"`.',
        'Return `Pipeline([("features", features), ("ridge", Ridge(alpha=alpha))])`.',
    ],
    why="Nothing has been learned yet, so a search can fit a fresh copy in every fold.",
    mistakes=[
        (lambda n, c, a: _variant(n, c, a, fill="mean"), "fills gaps with the mean"),
        (lambda n, c, a: _variant(n, c, a, scale=False), "does not standardise"),
        (lambda n, c, a: _variant(n, c, a, scale_first=True), "standardises before it fills"),
        (lambda n, c, a: _variant(n, c, a, unknown="error"), "unknown categories"),
        (lambda n, c, a: _variant(n, c, 1.0), "default penalty"),
        (lambda n, c, a: _variant(n, [], a), "leaves out the `labels`"),
    ],
    others=[_other_build],
)
def build(numbers: list[str], labels: list[str], alpha: float) -> Pipeline:
    tidy = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    dummies = OneHotEncoder(handle_unknown="ignore")
    features = ColumnTransformer([("numbers", tidy, numbers), ("labels", dummies, labels)])
    return Pipeline([("features", features), ("ridge", Ridge(alpha=alpha))])


def _flats(rng: np.random.Generator, n: int) -> tuple:
    area, floor = draw.numbers(rng, n, 20, 120), rng.integers(6, size=n)
    rows = draw.table(rng, area=area, floor=floor, zone=draw.labels(rng, n, list("abc")))
    rent = (12 * rows["area"] + rng.normal(0, 250, n)).round()
    rows.iloc[draw.whole(rng, 0, n - 1), 0] = np.nan
    return rows, rent, ["area", "floor"], ["zone"], rng.permutation([0.1, 3, 200])[:2].tolist()


def _some_blocks() -> tuple:
    rows = _blocks()[0].head(300)
    return rows.drop(columns=TARGET), rows[TARGET], NUMBERS, ["ocean_proximity"], [1000, 3]


_SEARCHES: dict[tuple, GridSearchCV] = {}


def _search(rows: pd.DataFrame, y: pd.Series, *settings: list) -> GridSearchCV:
    """Search once for each input, by every score that a learner might have used."""
    numbers, labels, alphas = settings
    key = (*y, *alphas)
    if key not in _SEARCHES:
        scores = ["neg_root_mean_squared_error", "neg_mean_squared_error", "r2"]
        grid = {"ridge__alpha": alphas}
        search = GridSearchCV(build(numbers, labels, 1), grid, cv=3, scoring=scores, refit=False)
        _SEARCHES[key] = search.fit(rows, y)
    return _SEARCHES[key]


def _scored_by(scoring: str, sign: int) -> Callable:
    def tune(*case: Any) -> tuple[float, float]:
        scores = _search(*case).cv_results_[f"mean_test_{scoring}"]
        return case[-1][scores.argmax()], sign * scores.max()

    return tune


def _other_tune(
    rows: pd.DataFrame, y: pd.Series, numbers: list[str], labels: list[str], alphas: list[float]
) -> Any:
    def score(alpha: Any) -> Any:
        model = _other_build(numbers, labels, alpha)
        folds = cross_validate(model, rows, y, cv=3, scoring="neg_mean_squared_error")
        return np.sqrt(-folds["test_score"]).mean()

    return list(min(((alpha, score(alpha)) for alpha in alphas), key=lambda pair: pair[1]))


@exercise(
    "15-lab-tune",
    cases=[(FLATS.drop(columns="rent"), FLATS["rent"], ["area", "floor"], ["zone"], [100, 0.1])],
    generate=_flats,
    sizes=(14,),
    real=_some_blocks,
    hints=[
        'The grid is `{"ridge__alpha": alphas}`, so the `alpha` that you give `build` is replaced.',
        'Pass `cv=KFold(3)` and `scoring="neg_root_mean_squared_error"`, and fit the search.',
        'Return `search.best_params_["ridge__alpha"]` and `-search.best_score_`.',
    ],
    why="Each fold learned its own medians, spreads and levels, so nothing leaked into the score.",
    mistakes=[
        (
            _scored_by("neg_root_mean_squared_error", 1),
            "The penalty is right, but the RMSE still has the library's minus sign.",
        ),
        (
            _scored_by("r2", 1),
            "That score is R², which a search uses unless `scoring` names another.",
        ),
        (
            _scored_by("r2", -1),
            "That score is minus R². A search uses R² unless `scoring` names another.",
        ),
        (
            _scored_by("neg_mean_squared_error", -1),
            "That is the mean squared error, with no root. Score by "
            '`"neg_root_mean_squared_error"`.',
        ),
    ],
    others=[_other_tune],
    still_right=[
        "search = GridSearchCV(build(numbers, labels, alpha=2), {'ridge__alpha': alphas}, "
        "cv=KFold(3), scoring='neg_root_mean_squared_error')",
        "search = GridSearchCV(build(numbers, labels, alpha=1), {'ridge__alpha': alphas}, "
        "cv=3, scoring='neg_root_mean_squared_error')",
    ],
)
def tune(
    rows: pd.DataFrame, y: pd.Series, numbers: list[str], labels: list[str], alphas: list[float]
) -> tuple[float, float]:
    search = GridSearchCV(
        build(numbers, labels, alpha=1),
        {"ridge__alpha": alphas},
        cv=KFold(3),
        scoring="neg_root_mean_squared_error",
    )
    search.fit(rows, y)
    return search.best_params_["ridge__alpha"], -search.best_score_


def _plain(train: pd.DataFrame, new: pd.DataFrame) -> Array:
    return build(NUMBERS, ["ocean_proximity"], 1).fit(train, train[TARGET]).predict(new)


def _assess_values(answer: Callable) -> tuple[bool, str]:
    train, val = _blocks()
    new = val.drop(columns=TARGET)
    got = np.asarray(answer(train, new), dtype=float).ravel()
    if len(got) != len(new) or not np.isfinite(got).all():
        return False, f"Return one number for each of the {len(new):,} rows of `new`, with no gaps."
    if np.median(got) < 100:
        return False, (
            f"Your typical prediction is {np.median(got):.1f}, which is not in dollars. If you "
            "fitted the log of the value, undo it."
        )
    score, bar = rmse(val[TARGET], got), 0.92 * rmse(val[TARGET], _plain(train, new))
    verdict = f"Your validation RMSE is ${score:,.0f}, and the score to beat is ${bar:,.0f}."
    if score < 0.3 * bar:
        return False, f"{verdict} That is too good to be true. Learn from `train` alone."
    return score <= bar, verdict


def _other_predict_values(train: pd.DataFrame, new: pd.DataFrame) -> Any:
    def columns(rows: Any) -> Any:
        counts = rows[["total_rooms", "population", "households", "median_income"]]
        return np.log(counts).join(rows[["housing_median_age", "longitude", "latitude"]])

    parts = make_column_transformer(
        (SplineTransformer(n_knots=30), ["longitude", "latitude"]),
        remainder=SplineTransformer(n_knots=4),
    )
    model = make_pipeline(parts, Ridge(0.01)).fit(columns(train), train["median_house_value"])
    return model.predict(columns(new)).clip(0, 500_001).tolist()


@exercise(
    "15-lab-beat",
    assess=_assess_values,
    hints=[
        "Start from the body of `build`, and give different columns different pipelines.",
        "Take logs of the counts and the income, after filling their gaps. Longitude is negative, "
        "so it cannot be logged.",
        "Give `longitude` and `latitude` a `SplineTransformer(n_knots=20)` of their own.",
    ],
    why="The estimator is the same. The gain came from the columns, as in lessons 13 and 14.",
    mistakes=[
        (_plain, "the score to beat"),
        (lambda train, new: np.log1p(np.abs(_plain(train, new))), "not in dollars"),
        (lambda train, new: _plain(train, train), "one number for each"),
    ],
    others=[_other_predict_values],
)
def predict_values(train: pd.DataFrame, new: pd.DataFrame) -> Array:
    place = ["longitude", "latitude"]
    amounts = list(new.columns.drop([*place, "ocean_proximity"]))
    logs = make_pipeline(
        SimpleImputer(strategy="median"),
        FunctionTransformer(np.log1p),
        StandardScaler(),
        PolynomialFeatures(2),
    )
    features = ColumnTransformer(
        [
            ("amounts", logs, amounts),
            ("place", SplineTransformer(n_knots=20), place),
            ("coast", OneHotEncoder(handle_unknown="ignore"), ["ocean_proximity"]),
        ]
    )
    pipeline = make_pipeline(features, Ridge(alpha=0.1))
    return pipeline.fit(train, train["median_house_value"]).predict(new)
