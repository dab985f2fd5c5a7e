"""Other right answers to the recall questions and labs of lessons 15 and 16."""

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_validate
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer, StandardScaler

from helpers import fit_table


def build(numbers, labels, alpha):
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), labels),
        (Pipeline([("a", SimpleImputer(strategy="median")), ("b", StandardScaler())]), numbers),
    )
    return make_pipeline(columns, Ridge(alpha))


def tune(rows, y, numbers, labels, alphas):
    def score(alpha):
        model = build(numbers, labels, alpha)
        folds = cross_validate(model, rows, y, cv=3, scoring="neg_mean_squared_error")
        return np.sqrt(-folds["test_score"]).mean()

    return list(min(((alpha, score(alpha)) for alpha in alphas), key=lambda pair: pair[1]))


def predict_values(train, new):
    def columns(rows):
        counts = rows[["total_rooms", "population", "households", "median_income"]]
        return np.log(counts).join(rows[["housing_median_age", "longitude", "latitude"]])

    parts = make_column_transformer(
        (SplineTransformer(n_knots=30), ["longitude", "latitude"]),
        remainder=SplineTransformer(n_knots=4),
    )
    model = make_pipeline(parts, Ridge(0.01)).fit(columns(train), train["median_house_value"])
    return model.predict(columns(new)).clip(0, 500_001).tolist()


def reliance(predict, rows, y, order):
    def error(table):
        return np.sqrt(np.mean((predict(table) - y) ** 2))

    mixed = rows.iloc[order].set_axis(rows.index)
    return {name: error(rows.assign(**{name: mixed[name]})) - error(rows) for name in rows}


def effect_curve(predict, rows, name, values):
    return np.array([predict(rows.assign(**{name: value})) for value in values]).mean(axis=1)


def deliver(history, new):
    known = [*new.dropna(axis=1, how="all"), "median_house_value"]
    return new.join(fit_table(history[known], known[-1], log=True).predict_range(new, 0.5))


ANSWERS = {
    "15-recall": "D",
    "15-lab-build": build,
    "15-lab-tune": tune,
    "15-lab-beat": predict_values,
    "16-recall": "(c)",
    "16-lab-reliance": reliance,
    "16-lab-curve": effect_curve,
    "16-lab-deliver": deliver,
}
SEARCH = (
    "search = GridSearchCV(build(numbers, labels, alpha=%d), {'ridge__alpha': alphas}, cv=%s, "
    "scoring='neg_root_mean_squared_error')"
)
STILL_RIGHT = {
    "15-lab-tune": [SEARCH % (2, "KFold(3)"), SEARCH % (1, "3")],
    "16-lab-reliance": [
        "before = rmse(predict(rows), y)",
        "rises[name] = rmse(predict(shuffled), y) - before",
        "return rises",
    ],
}
