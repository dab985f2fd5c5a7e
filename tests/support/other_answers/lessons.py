"""A differently written correct answer to each exercise, often in a different container."""

import math

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

import helpers as h


def split_with_a_shuffle(values, share, seed):
    values = list(values)
    np.random.RandomState(seed).shuffle(values)
    return np.split(np.array(values), [len(values) - math.floor(len(values) * share)])


def ridge_by_centring(X, y, alpha):
    model = Ridge(alpha).fit(X, y)
    return [model.intercept_, *model.coef_]


def levels_with_fit_linear(train, val, n):
    levels = h.car_levels(train, n=n)
    model = h.fit_linear(h.car_features(train, levels), h.log_target(train.msrp), 0.001)
    return h.rmse(model.predict(h.car_features(val, levels)), np.log(1 + val.msrp))


def neighbours_by_sorting(places, values, k):
    ranked = [sorted(zip(abs(places - place), values, strict=True)) for place in places]
    return [sum(value for _, value in row[1 : k + 1]) / k for row in ranked]


def scaled(train, rows):
    return (rows - train.mean(0)) / train.std(0)


ANSWERS = {
    "00-miss": lambda a, g: sum(abs(x - y) for x, y in zip(a, g, strict=True)) / len(a),
    "01-kind": "C",
    "01-separate": lambda df, t: [df[[c for c in df if c != t][::-1]], df[t].to_numpy()],
    "01-tidy": lambda column: ["_".join(text.lower().split()) for text in column],
    "02-gaps": lambda df: [1 - df[name].count() / len(df) for name in df],
    "02-typo": " b. ",
    "02-repeats": lambda df: len(df) - len(df.drop_duplicates()),
    "03-dollars": lambda y, p: (pd.Series(np.exp(y) - 1), list(np.exp(y) - np.exp(p))),
    "03-ratio": 29_800,
    "03-typical": lambda prices: np.prod(prices + 1.0) ** (1 / len(prices)) - 1,
    "04-report": "(b)",
    "04-split": split_with_a_shuffle,
    "04-leak": lambda t, v: [np.where(s.isna(), np.nanmean(t), s) for s in (t, v)],
    "05-weight": "1.65",
    "05-dot": lambda u, v: np.array(u) @ v,
    "05-ones": lambda X, w: (w[0] + row @ w[1:] for row in X),
    "06-residuals": "B",
    "06-fit": lambda X, y: pd.Series(np.linalg.pinv(X) @ y),
    "06-loss": lambda A, y, w: np.linalg.norm(A @ w - y) ** 2,
    "07-metric": lambda a, b: math.dist(np.log(a + 1), np.log(b + 1)) / len(a) ** 0.5,
    "07-residual": ["a"],
    "07-baseline": lambda t, v: h.rmse(v, [t.mean()] * len(v)),
    "08-year": "b)",
    "08-encode": lambda v, levels: pd.get_dummies(v).reindex(columns=levels, fill_value=False),
    "08-levels": lambda t, v, n: h.one_hot(
        v.to_frame("x"), h.top_levels(t.to_frame("x"), ["x"], n)
    ),
    "09-ridge": ridge_by_centring,
    "09-scale": lambda t, v: pd.DataFrame(scaled(t, v)),
    "09-tune": 0.0,
    "10-peek": "B",
    "10-quote": lambda car, w0, w: math.exp(w0 + pd.Series(car) @ pd.Series(w)) - 1,
    "10-levels": levels_with_fit_linear,
    "11-stable": "C",
    "11-ratio": lambda t, n: [a / b if b else math.nan for a, b in zip(t, n, strict=True)],
    "11-cap": lambda p, y: [sorted([min(y), value, max(y)])[1] for value in p],
    "12-folds": lambda n, k, f: ([i for i in range(n) if i % k != f], range(f, n, k)),
    "12-patients": "B",
    "12-others": lambda y, g: [y[g == g[i]].drop(i).mean() for i in y.index],
    "13-hinges": lambda x, knots: [[max(v - k, 0) for k in knots] for v in x],
    "13-range": lambda p, m: np.exp(p) * np.exp([-m, m]) - 1,
    "13-promise": "B",
    "14-neighbours": neighbours_by_sorting,
    "14-bump": lambda X, c, s: [math.exp(-((math.dist(row, c) / s) ** 2) / 2) for row in X],
    "14-county": "B",
    "15-transform": lambda t, v: scaled(t, v).tolist(),
    "15-pipeline": lambda X, y, new, a: h.fit_linear(scaled(X, X), y, a).predict(scaled(X, new)),
    "15-search": np.float64(1),
    "16-prices": lambda t: t.str.replace(",", "").str.extract(r"([\d.]+)")[0].astype(float).values,
    "16-leak": "B",
    "16-coverage": lambda y, low, high: pd.Series(y).between(low, high).mean(),
}

STILL_RIGHT = {
    "00-miss": ["return np.abs(guessed - actual).mean()"],
    "05-dot": [
        "for b, a in zip(u, v, strict=True):",
        "for a, b in zip(v, u, strict=True):",
        "for a, b in zip(u, v):",
    ],
    "06-loss": ["residuals = A @ w - y"],
    "07-metric": ["residuals = np.log1p(predicted_prices) - np.log1p(prices)"],
    "07-baseline": ["return np.sqrt(np.mean((guess - y_val) ** 2))"],
    "08-encode": ["return [[value == level for level in levels] for value in values]"],
    "08-levels": [
        "return np.column_stack([val_values == level for level in levels]) / 1",
        "return np.column_stack([val_values == level for level in levels])",
    ],
    "10-quote": ["log_price = intercept + sum((weights[name] * car[name] for name in car))"],
    "10-levels": ["return rmse(model.predict(car_features(val, levels)), np.log1p(val['msrp']))"],
    "11-cap": ["return np.clip(y_train.min(), predictions, y_train.max())"],
    "12-others": ["count = groups.groupby(groups).transform('count')"],
    "13-hinges": ["return np.column_stack([np.maximum(x - knot, 0) for knot in knots])"],
    "14-neighbours": [
        "distance = np.abs(places - places[:, None])",
        "nearest = np.argsort(distance)[:, 1:k + 1]",
    ],
    "14-bump": ["squared_distance = ((landmark - X) ** 2).sum(axis=1)"],
}
