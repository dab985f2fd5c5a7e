"""Exercises for lesson 15."""

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from helpers.method.inputs import Array
from helpers.workbook.exercises import exercise


def _refits(X_train: Array, X_val: Array) -> Array:
    scaler = StandardScaler().fit(X_train)
    return scaler.fit_transform(X_val)


@exercise(
    "15-transform",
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
)
def scale_validation(X_train: Array, X_val: Array) -> Array:
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_val)


@exercise(
    "15-pipeline",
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
)
def search() -> float:
    return 1
