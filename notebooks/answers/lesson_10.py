"""The exercises and the lab of lesson 10."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
lazy from sklearn.linear_model import Ridge
lazy from sklearn.preprocessing import StandardScaler

from coursekit.checking.records import exercise
from helpers.method import practice
from helpers.method.datasets import normalise
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.metrics import rmse
from helpers.method.splits import split
from helpers.method.textbook import Levels, car_features, car_levels, log_target, textbook_ridge

from . import blocks, draw, table_rules
from .blocks import MORE_ROWS, MORE_TRAIN, PAIRS, ROWS, TRAIN, VALUE


@exercise(
    "10-peek",
    hints=[
        "Fitting is not the only way to learn from rows. What did you use the test rows for?",
        "Some ideas helped on those particular rows by luck, and you kept them.",
    ],
    why="Choosing by the test score makes it a validation score, which flatters the winner. Try "
    "new ideas on other rows.",
    mistakes=[
        (
            lambda: "a",
            "The weights never saw those rows, but your choices did. Keeping what helps there is "
            "a slow way of fitting to them.",
        ),
        (
            lambda: "c",
            "You kept only the changes that lowered the score, lucky ones included. That pushes "
            "it down, not up.",
        ),
    ],
    others=["B"],
)
def peek() -> str:
    return "b"


def _by_position(car: dict, intercept: float, weights: dict) -> float:
    log_price = intercept + np.dot(list(car.values()), list(weights.values()))
    return np.expm1(log_price)


def _log_price(car: dict, weights: dict) -> float:
    return sum(weights[name] * car[name] for name in weights)


def _form(rng: Generator, n: int) -> tuple:
    names = ["age", "hp", "doors", "mpg", "seats"][: draw.whole(rng, 2, 5)]
    car = {name: draw.whole(rng, 0, 9) for name in names}
    weights = {name: draw.number(rng, -0.3, 0.3) for name in names}
    return draw.shuffled(rng, car), draw.number(rng, 5, 10, 1), draw.shuffled(rng, weights)


@exercise(
    "10-quote",
    cases=[
        ({"age": 5, "hp": 200}, 9.0, {"hp": 0.005, "age": -0.1}),
        ({"doors": 4, "hp": 90, "age": 1}, 2.0, {"hp": 0.01, "age": -0.2, "doors": 0.1}),
    ],
    generate=_form,
    starter=_by_position,
    hints=[
        "Look at the order of the keys in the two dictionaries.",
        "Loop over the names in `weights`, and look each one up in `car`.",
    ],
    why="A form's fields can arrive in any order. Matching by name keeps each value with its own "
    "weight.",
    mistakes=[
        (
            _by_position,
            "Values and weights are still paired by position, so the age can meet the weight of "
            "horsepower.",
        ),
        (
            lambda c, i, w: np.exp(i + _log_price(c, w)),
            "The pairing is fixed, but the price is a dollar too high. The inverse of `log1p` is "
            "`expm1`.",
        ),
        (lambda c, i, w: i + _log_price(c, w), "That is the log price. Convert it to dollars."),
        (
            lambda c, i, w: np.expm1(_log_price(c, w)),
            "The pairing is fixed, but the intercept has gone missing.",
        ),
    ],
    others=[lambda car, w0, w: math.exp(w0 + pd.Series(car) @ pd.Series(w)) - 1],
    still_right=["log_price = intercept + sum((weights[name] * car[name] for name in car))"],
)
def quote(car: dict, intercept: float, weights: dict) -> float:
    log_price = intercept + sum(weights[name] * car[name] for name in weights)
    return np.expm1(log_price)


def _score(
    fit: pd.DataFrame,
    scored: pd.DataFrame,
    levels: Levels,
    target: Callable = np.log1p,
    fitter: Callable = textbook_ridge,
) -> float:
    model = fitter(car_features(fit, levels), target(fit["msrp"]), 0.001)
    return rmse(target(scored["msrp"]), model.predict(car_features(scored, levels)))


def _against_dollars(train: pd.DataFrame, val: pd.DataFrame, n: int, back: Callable) -> float:
    levels = car_levels(train, n)
    model = textbook_ridge(car_features(train, levels), np.log1p(train["msrp"]), 0.001)
    return rmse(val["msrp"], back(model.predict(car_features(val, levels))))


_TRAIN, _VAL, _ = split(normalise(practice.cars(500)), seed=0, test=0)


def _other_validation_rmse(train: pd.DataFrame, val: pd.DataFrame, n: int) -> Any:
    levels = car_levels(train, n=n)
    model = fit_linear(car_features(train, levels), log_target(train.msrp), 0.001)
    return rmse(model.predict(car_features(val, levels)), np.log(1 + val.msrp))


@exercise(
    "10-levels",
    cases=[(_TRAIN, _VAL, 10), (_TRAIN.iloc[:300], _VAL, 3)],
    generate=lambda rng, n: (_TRAIN.sample(n, random_state=rng), _VAL, draw.whole(rng, 1, 8)),
    sizes=(320, 360),
    also=[lambda t, v, n: _score(t, v, car_levels(t, n), fitter=fit_linear)],
    tolerance=1e-5,
    hints=[
        "The steps are those at the top of this lesson: learn the levels, build the features, "
        "fit, predict and score. The check uses simulated cars.",
        'Fit on `car_features(train, levels)` and `np.log1p(train["msrp"])`. Build the '
        "validation features with the same `levels`.",
    ],
    why="On the real cars, more levels keep helping. Five was a convenience, and lesson 13 gives "
    "every level a column.",
    mistakes=[
        (
            lambda t, v, n: _score(t, v, car_levels(t)),
            "This is the score with five levels, whatever `n` is. Pass `n` to `car_levels`.",
        ),
        (
            lambda t, v, n: _score(t, t, car_levels(t, n)),
            "That is the training score, which more columns always improve. Score on `val`.",
        ),
        (
            lambda t, v, n: _score(pd.concat([t, v]), v, car_levels(t, n)),
            "The model was fitted on the validation rows too. That is only for after the "
            "choosing is done.",
        ),
        (
            lambda t, v, n: _score(t, v, car_levels(v, n)),
            "The levels were learned from the validation rows. Learn them from `train`.",
        ),
        (
            lambda t, v, n: _score(t, v, car_levels(t, n), target=np.asarray),
            "The model was fitted and scored in dollars. Use `np.log1p` of the price for both.",
        ),
        (
            lambda t, v, n: _against_dollars(t, v, n, np.asarray),
            "Prices in dollars were compared with predicted log prices. Take the log of the "
            "validation prices too.",
        ),
        (
            lambda t, v, n: _against_dollars(t, v, n, np.expm1),
            "That is the RMSE in dollars. To compare with our other scores, stay with log prices.",
        ),
    ],
    others=[_other_validation_rmse],
    still_right=["return rmse(model.predict(car_features(val, levels)), np.log1p(val['msrp']))"],
)
def validation_rmse(train: pd.DataFrame, val: pd.DataFrame, n: int) -> float:
    levels = car_levels(train, n)
    model = textbook_ridge(car_features(train, levels), np.log1p(train["msrp"]), r=0.001)
    return rmse(np.log1p(val["msrp"]), model.predict(car_features(val, levels)))


@exercise(
    "10-recall",
    hints=[
        "What does ridge charge for?",
        "A column in grams needs a weight a thousand times smaller than in kilograms.",
    ],
    why="The penalty is on the weights, and the size of a weight depends on its column's units.",
    mistakes=[
        (lambda: "a", "Standardising shifts and stretches a column. Its shape and tail remain."),
        (lambda: "b", "Dependent columns are still dependent once they are standardised."),
        (lambda: "c", "A gap minus a mean is still a gap. Filling is a separate step."),
    ],
    others=["D"],
)
def recall() -> str:
    return "d"


def _encoded(train: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    medians = train.drop(columns=VALUE).median(numeric_only=True)
    flags = {level: rows["ocean_proximity"] == level for level in train["ocean_proximity"].unique()}
    return rows[medians.index].fillna(medians).assign(**flags).astype(float)


def _features(train: pd.DataFrame, rows: pd.DataFrame, ddof: int = 1) -> pd.DataFrame:
    known = _encoded(train, train)
    return (_encoded(train, rows) - known.mean()) / known.std(ddof=ddof)


def _both_spreads(wrong: Callable, diagnosis: str) -> list[tuple[Callable, str]]:
    """pandas and NumPy differ over the standard deviation, and a mistake can come with either."""
    return [(partial(wrong, ddof=ddof), diagnosis) for ddof in (0, 1)]


def _other_make_features(train: pd.DataFrame, rows: pd.DataFrame) -> Any:
    levels = sorted(set(train.ocean_proximity))
    known, asked = (
        blocks.filled(train, p, blocks.features_of(train)).join(
            pd.get_dummies(p.ocean_proximity).reindex(columns=levels, fill_value=0)
        )
        for p in (train, rows)
    )
    return StandardScaler().set_output(transform="pandas").fit(known).transform(asked)


@exercise(
    "10-lab-features",
    cases=PAIRS,
    generate=blocks.pair,
    sizes=(3, 4, 5, 7, 10, 30),
    real=blocks.parts,
    also=[partial(_features, ddof=0)],
    hints=[
        "The means and spreads are those of the finished training columns, dummies included. So "
        "fill and encode both tables in the same way, with a loop or a small function.",
        'Loop over `train["ocean_proximity"].unique()`, and add '
        '`X[level] = (part["ocean_proximity"] == level) * 1`.',
        "Finish with `(X_rows - X_train.mean()) / X_train.std()`.",
    ],
    why="Four things are learned here, and all from `train`: medians, levels, means and spreads.",
    mistakes=[
        (_encoded, "The columns are filled and encoded, but not standardised."),
        *_both_spreads(
            lambda train, rows, ddof: _encoded(train, rows).pipe(
                lambda X: (X - X.mean()) / X.std(ddof=ddof)
            ),
            "`rows` was standardised by its own means and spreads. Use those of the training "
            "columns.",
        ),
        *_both_spreads(
            lambda train, rows, ddof: _features(
                train, rows.fillna(rows.median(numeric_only=True)), ddof
            ),
            "The gaps in `rows` were filled with its own medians. Use those of `train`.",
        ),
        *_both_spreads(
            lambda train, rows, ddof: _features(train, rows, ddof).assign(
                **_encoded(train, rows)[train["ocean_proximity"].unique()]
            ),
            "The dummies are still zeros and ones. Standardise them with the other columns.",
        ),
    ],
    others=[_other_make_features],
    still_right=[
        "for level in train['ocean_proximity']:",
        "X[level] = (part['ocean_proximity'] == level) / 1",
        "X[level] = (part['ocean_proximity'] == level) + 1",
        "X[level] = part['ocean_proximity'] == level",
        "X[level] = (part['ocean_proximity'] == level) * 2",
    ],
)
def make_features(train: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    medians = train.median(numeric_only=True).drop("median_house_value")
    tables = []
    for part in [train, rows]:
        X = part[medians.index].fillna(medians)
        for level in train["ocean_proximity"].unique():
            X[level] = (part["ocean_proximity"] == level) * 1
        tables.append(X)
    X_train, X_rows = tables
    return (X_rows - X_train.mean()) / X_train.std()


def _fitted(
    train: pd.DataFrame, rows: pd.DataFrame, alphas: list, ddof: int, fit: Callable = fit_linear
) -> list[Array]:
    """Return the predictions for each penalty, building the features only once."""
    known, asked = np.split(_encoded(train, pd.concat([train, rows])).to_numpy(), [len(train)])
    mean, std = known.mean(axis=0), known.std(axis=0, ddof=ddof)
    y = train[VALUE].to_numpy()
    return [fit((known - mean) / std, y, alpha).predict((asked - mean) / std) for alpha in alphas]


def _values(
    train: pd.DataFrame, rows: pd.DataFrame, alpha: float, ddof: int, fit: Callable = fit_linear
) -> Array:
    return _fitted(train, rows, [alpha], ddof, fit)[0]


def _other_value_blocks(train: pd.DataFrame, rows: pd.DataFrame, alpha: float) -> Any:
    return (
        Ridge(alpha)
        .fit(_other_make_features(train, train), train[VALUE])
        .predict(_other_make_features(train, rows))
    )


@exercise(
    "10-lab-fit",
    cases=[(TRAIN, ROWS, 1.0), (MORE_TRAIN, MORE_ROWS, 10.0)],
    generate=lambda rng, n: (*blocks.pair(rng, n), draw.number(rng, 0.1, 30, 1)),
    sizes=(4, 6, 10, 30),
    real=lambda: (*blocks.parts(), 100.0),
    assess=table_rules.lined_up(TRAIN, ROWS, 1.0),
    also=[partial(_values, ddof=0)],
    tolerance=1e-6,
    hints=[
        "Call `make_features` twice, both times with `train` first, and put ones in front of each.",
        "Add `alpha * np.eye(...)`, with its entry `[0, 0]` set to 0, to the Gram matrix. Solve, "
        "and multiply the other matrix by the weights.",
    ],
    why="Every level has a dummy, and the penalty is what keeps that from breaking the equation.",
    mistakes=[
        *_both_spreads(
            partial(_values, fit=textbook_ridge),
            "The intercept is penalised too, which drags every prediction towards zero.",
        ),
        *_both_spreads(
            lambda train, rows, alpha, ddof: _values(train, train, alpha, ddof),
            "These are the predictions for the training rows. Predict for `rows`.",
        ),
    ],
    others=[_other_value_blocks],
    still_right=["w = np.linalg.solve(A.T @ A + penalty, A.T @ train['median_house_value'])"],
)
def value_blocks(train: pd.DataFrame, rows: pd.DataFrame, alpha: float) -> Array:
    A = np.column_stack([np.ones(len(train)), make_features(train, train)])
    A_rows = np.column_stack([np.ones(len(rows)), make_features(train, rows)])
    penalty = alpha * np.eye(A.shape[1])
    penalty[0, 0] = 0
    w = np.linalg.solve(A.T @ A + penalty, A.T @ train["median_house_value"].to_numpy())
    return A_rows @ w


def _errors(train: pd.DataFrame, val: pd.DataFrame, alphas: list, ddof: int = 1) -> list[float]:
    return [rmse(val[VALUE], guesses) for guesses in _fitted(train, val, alphas, ddof)]


_ALPHAS = [0.1, 1000, 10]
_FEW = MORE_TRAIN[[*TRAIN.columns, "population"]]


def _other_pick_alpha(train: pd.DataFrame, val: pd.DataFrame, alphas: list) -> Any:
    return min(alphas, key=lambda alpha: rmse(val[VALUE], _other_value_blocks(train, val, alpha)))


@exercise(
    "10-lab-tune",
    cases=[(TRAIN, ROWS, [100, 0.1, 10]), (_FEW.iloc[:8], MORE_ROWS[_FEW.columns], _ALPHAS)],
    generate=lambda rng, n: (*blocks.pair(rng, n), draw.penalties(rng, 3)),
    sizes=(5, 12),
    real=lambda: (*blocks.parts(), [10_000, 10]),
    also=[lambda train, val, alphas: alphas[np.argmin(_errors(train, val, alphas, ddof=0))]],
    hints=[
        "For each alpha, predict for `val` with `value_blocks`, and add the RMSE to a list.",
        "`np.argmin` gives the position of the lowest error. Return the alpha at that position.",
    ],
    why="The weights come from the training rows, and the choice of penalty from the others.",
    mistakes=[
        (
            lambda train, val, alphas: min(alphas),
            "In every case this is the smallest alpha. Scoring on the rows that were fitted gives "
            "that, and so can a wrong formula for the error. Check both.",
        ),
        (
            lambda train, val, alphas: np.argmin(_errors(train, val, alphas)),
            "This is the best alpha's position in the list. Return the alpha itself.",
        ),
        *_both_spreads(
            lambda train, val, alphas, ddof: min(_errors(train, val, alphas, ddof)),
            "This is the lowest RMSE. Return the alpha that gave it.",
        ),
    ],
    others=[_other_pick_alpha],
    still_right=[
        "residuals = value_blocks(train, val, alpha) - val['median_house_value']",
        "errors.append(np.mean(residuals ** 2))",
        "errors.append(np.sqrt(np.sum(residuals ** 2)))",
    ],
)
def pick_alpha(train: pd.DataFrame, val: pd.DataFrame, alphas: list) -> float:
    errors = []
    for alpha in alphas:
        residuals = val["median_house_value"] - value_blocks(train, val, alpha)
        errors.append(np.sqrt(np.mean(residuals**2)))
    return alphas[np.argmin(errors)]


def _project(tune_on: str = "val", fit_on: str = "both", score_on: str = "test") -> Callable:
    def project(df: pd.DataFrame, seed: int, alphas: list, ddof: int) -> tuple:
        train, val, test = split(df, seed=seed)
        part = {
            "train": train,
            "val": val,
            "test": test,
            "both": pd.concat([train, val]),
            "all": df,
        }
        alpha = alphas[np.argmin(_errors(train, part[tune_on], alphas, ddof))]
        return alpha, _errors(part[fit_on], part[score_on], [alpha], ddof)[0]

    return project


def _other_whole_project(df: pd.DataFrame, seed: int, alphas: list) -> Any:
    train, val, test = split(df, seed=seed)
    alpha = _other_pick_alpha(train, val, alphas)
    return [alpha, rmse(test[VALUE], _other_value_blocks(df.drop(test.index), test, alpha))]


def _to_finish(rng: Generator, n: int) -> tuple | None:
    df, seed = blocks.table(rng, n), draw.whole(rng, 0, 99)
    return (df, seed, draw.penalties(rng, 3)) if blocks.varies(split(df, seed=seed)[0]) else None


@exercise(
    "10-lab-test",
    cases=[(_FEW.iloc[:20], 1, _ALPHAS)],
    generate=_to_finish,
    sizes=(11, 19),
    real=lambda: (blocks.working(), 1, [10_000, 10]),
    also=[partial(_project(), ddof=0)],
    tolerance=1e-6,
    hints=[
        "Shuffle with `df.iloc[np.random.RandomState(seed).permutation(len(df))]`. With "
        "`n = int(0.2 * len(df))`, the test rows are `.iloc[-n:]` of that.",
        "The validation rows are `.iloc[-2 * n : -n]`, and the training rows are all before them.",
        "After `pick_alpha`, fit on `.iloc[:-n]`, which is both parts together, and score on the "
        "test rows.",
    ],
    why="The test rows appear once, in the last step, when there is nothing left to choose.",
    mistakes=[
        *_both_spreads(
            _project(fit_on="train"),
            "This is the score of a model fitted on the training rows alone. Once alpha is "
            "chosen, refit on the training and validation rows together.",
        ),
        *_both_spreads(
            _project(fit_on="all"),
            "That is a leak: this is the score of a model fitted on every row, test rows included.",
        ),
        *_both_spreads(
            _project(tune_on="test"),
            "That is a leak: this alpha is the best on the test rows. Choose it on the validation "
            "rows.",
        ),
        *_both_spreads(
            _project(fit_on="train", score_on="val"),
            "This is the validation score, which helped to choose alpha. Report the test score.",
        ),
    ],
    others=[_other_whole_project],
    still_right=[
        "predictions = value_blocks(pd.concat([val, train]), test, alpha)",
        "residuals = predictions - test['median_house_value']",
    ],
)
def whole_project(df: pd.DataFrame, seed: int, alphas: list) -> tuple[float, float]:
    shuffled = df.iloc[np.random.RandomState(seed).permutation(len(df))]
    n = int(0.2 * len(df))
    train, val, test = shuffled.iloc[: -2 * n], shuffled.iloc[-2 * n : -n], shuffled.iloc[-n:]
    alpha = pick_alpha(train, val, alphas)
    predictions = value_blocks(pd.concat([train, val]), test, alpha)
    residuals = test["median_house_value"] - predictions
    return alpha, np.sqrt(np.mean(residuals**2))
