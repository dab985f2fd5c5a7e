"""Differently written right answers for the labs of lessons 13 and 14."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

import helpers as h

VALUE = "median_house_value"


def curves(train, rows, columns, n_knots):
    table = {}
    for name in columns:
        table[name] = rows[name]
        for i in range(n_knots):
            table[name, i] = (rows[name] - train[name].quantile((i + 1) / (n_knots + 1))).clip(0)
    return pd.concat(table.values(), axis=1)


def value_range(fitting, measuring, rows, columns):
    A, B, C = (h.add_ones(curves(fitting, t, columns, 4)) for t in (fitting, measuring, rows))
    w = np.linalg.lstsq(A, np.log(1 + fitting[VALUE]))[0]
    margin = h.conformal_margin(B @ w - np.log(1 + measuring[VALUE]))
    return [np.exp(C @ w + side * margin) - 1 for side in (-1, 1)]


def narrow_range(train, rows):
    def squares(blocks):
        return blocks.assign(
            square=(2 * blocks.latitude).round() * 1000 + (2 * blocks.longitude).round(),
            crowding=np.log(blocks.population / blocks.households),
        )

    def X(blocks):
        bent = curves(fitting, blocks, ["median_income", "crowding"], 3)
        return np.hstack([bent, h.one_hot(blocks, h.top_levels(fitting, ["square"], 100))])

    fitting, measuring, _ = h.split(squares(train), seed=0, test=0)
    model = h.fit_linear(X(fitting), np.log(fitting[VALUE]), 1)
    margin = h.conformal_margin(np.log(measuring[VALUE]) - model.predict(X(measuring)))
    return np.exp(model.predict(X(squares(rows))) + np.array([[-margin], [margin]]))


def likeness(X, X_new, width):
    return np.exp(-0.5 * (cdist(X_new, X, "seuclidean", V=X.var(axis=0, ddof=1)) / width) ** 2)


def comparable_price(X, y, X_new, width):
    def going_rate(weights):
        return np.average([*y, np.mean(y)], weights=[*weights, 1])

    others = likeness(X, X, width) * (1 - np.eye(len(X)))
    return [list(map(going_rate, table)) for table in (others, likeness(X, X_new, width))]


def predict_log_price(train, rows):
    def X(cars):
        bent = curves(train, cars, ["engine_hp", "city_mpg"], 3)
        return np.hstack([bent, h.one_hot(cars, h.top_levels(train, ["year", "make"], 50))])

    return h.fit_linear(X(train), np.log1p(train.msrp), 1).predict(X(rows))


ANSWERS = {
    "13-recall": "D",
    "14-recall": "(c)",
    "13-lab-curves": curves,
    "13-lab-range": value_range,
    "13-lab-narrow": narrow_range,
    "14-lab-likeness": likeness,
    "14-lab-comparable": comparable_price,
    "14-lab-price": predict_log_price,
}
STILL_RIGHT = {
    "13-lab-curves": ["parts.append(np.maximum(rows[name] - knot, 0))"],
    "13-lab-range": [
        "margin = conformal_margin(held_out - np.log1p(measuring['median_house_value']))"
    ],
    "14-lab-likeness": [
        "for j in range(X_new.shape[1]):",
        "squared += (known[:, j] - new[:, j][:, None]) ** 2",
    ],
}
