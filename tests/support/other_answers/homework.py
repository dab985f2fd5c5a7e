"""The homeworks, answered as a student might: by other routes than ours."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import root_mean_squared_error as rmse
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from helpers import conformal_margin, fit_linear, normal_equation, normalise

HOMES = ["age", "rooms", "people"]
ENGINES = ["hp", "cylinders", "year"]
POWER = ["cylinders", "mpg", "year"]
RMSE = "neg_root_mean_squared_error"


def trusted(blocks):
    rows = blocks[~blocks.duplicated() & (blocks.median_house_value != 500001)]
    return [rows.shape[0], np.corrcoef(rows.median_income, rows.median_house_value)[0, 1]]


def too_high(blocks):
    factor = np.prod(((4 * blocks.households + 1) / (blocks.population + 1)) ** (1 / 300))
    return np.log(factor), (factor - 1) * 100


def parts(blocks):
    shuffled = blocks.population.to_numpy()[np.random.RandomState(7).permutation(300)]
    return tuple(map(np.mean, np.split(shuffled, [180, 240])))


def first_five(b):
    logs = 1.3 + 0.97 * np.log(1 + b.households) - b.housing_median_age / 500
    return np.exp(logs - b.median_income / 100)[:5] - 1


def income_misses(train, rows):
    return rows.income - LinearRegression().fit(train[HOMES], train.income).predict(rows[HOMES])


def with_place(train, val):
    X = pd.get_dummies(pd.concat([train, val]).drop(columns="income"), drop_first=True, dtype=float)
    return rmse(val.income, normal_equation(X[:300], train.income).predict(X[300:]))


def scaled(rows, by):
    return ((rows - by.mean()) / by.std()).drop(columns="mpg")


def ridge(train, alpha):
    model = make_pipeline(StandardScaler(), Ridge(alpha))
    return model.fit(train.drop(columns="mpg"), np.log1p(train.mpg))


def final(train, val, test):
    model = ridge(pd.concat([train, val]), 10)
    return rmse(test.mpg, np.exp(model.predict(test.drop(columns="mpg"))) - 1)


def by_fold(cars, folds):
    split = PredefinedSplit(folds)
    return -cross_val_score(LinearRegression(), cars[POWER], cars.power, cv=split, scoring=RMSE)


def slopes(cars):
    stretches = [cars.mpg.clip(None, 16), cars.mpg.clip(16, 22), cars.mpg.clip(22, None)]
    return list(fit_linear(np.column_stack(stretches), cars.power).weights)


def margin(cars):
    model = LinearRegression().fit(cars[POWER][:150], cars.power[:150])
    misses = (cars.power - model.predict(cars[POWER]))[150:].to_numpy()
    return np.linalg.norm(misses) / 150**0.5, conformal_margin(misses)


def prepared(train, val):
    known, new = (rows[ENGINES].fillna(train[ENGINES].median()) for rows in (train, val))
    return (new.mean() - known.mean()) / known.std(ddof=0)


def steps(*last):
    return make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), *last)


def sparse_pipeline(train, val):
    dummies = OneHotEncoder(handle_unknown="ignore"), ["style", "make"]
    model = make_pipeline(make_column_transformer(dummies, (steps(), ENGINES)), Ridge(30))
    return rmse(val.mpg, model.fit(train, train.mpg).predict(val))


def audit(ranges):
    inside = ranges.mpg.between(ranges.low, ranges.high)
    small = ranges.cylinders < 5
    return [sum(inside) / 200, sum(inside & small) / sum(small), np.mean(ranges.high - ranges.low)]


def log_bills(history, upcoming):
    """Fit the plain columns, and then add each customer's mean residual."""

    def features(orders):
        distance = orders.distance_km.replace(999, 30)
        days = [day.toordinal() - 738_000 for day in pd.to_datetime(orders.date)]
        menus = [orders.menu == "dinner", orders.menu == "buffet"]
        return np.column_stack([np.log(orders.guests), distance, days, *menus])

    history = history[history.staff_hours > 0]
    y = np.log(history.bill)
    model = fit_linear(features(history), y)
    tastes = (y - model.predict(features(history))).groupby(history.customer).mean()
    return model.predict(features(upcoming)) + upcoming.customer.map(tastes).fillna(0)


def bill_ranges(history, upcoming):
    half = np.where(upcoming.customer.isin(history.customer), 0.15, 0.31)
    logs = log_bills(history, upcoming)
    return pd.DataFrame({"high": np.exp(logs + half), "low": np.exp(logs - half)})


ANSWERS = {
    "h1-people": lambda b: b.population.mean() / b.households.mean(),
    "h1-miss": lambda b: sum(abs(b.median_income * 50000 - b.median_house_value)) / len(b),
    "h1-tidy": lambda b: (
        normalise(b).groupby("ocean_proximity").median_house_value.mean()["near_bay"]
    ),
    "h1-gaps": lambda b: [1 - b.total_bedrooms.count() / len(b), np.nanmean(b.total_bedrooms)],
    "h1-suspect": trusted,
    "h2-typical": lambda b: np.exp(np.mean(np.log(b.population + 1))) - 1,
    "h2-percent": too_high,
    "h2-split": parts,
    "h2-fill": lambda b: b.total_bedrooms.fillna(b.total_bedrooms[:200].mean())[200:].mean(),
    "h2-predict": first_five,
    "h3-fit": lambda train: normal_equation(train[HOMES], train.income),
    "h3-baseline": lambda t, v: (
        rmse(v.income, [t.income.mean()] * 200),
        (v.income - t.income.mean()).abs().mean(),
    ),
    "h3-score": lambda t, v: tuple((income_misses(t, rows) ** 2).mean() ** 0.5 for rows in (t, v)),
    "h3-residual": lambda t, v: income_misses(t, v).groupby(v.place != "inland").mean(),
    "h3-onehot": with_place,
    "h4-scale": lambda t, v: scaled(v, t).iloc[0],
    "h4-ridge": lambda t: [ridge(t, 10)[1].intercept_, *ridge(t, 10)[1].coef_],
    "h4-tune": lambda t, v: [
        rmse(np.log1p(v.mpg), Ridge(a).fit(scaled(t, t), np.log1p(t.mpg)).predict(scaled(v, t)))
        for a in (0.01, 1, 3, 10, 100)
    ],
    "h4-test": final,
    "h5-folds": lambda cars: by_fold(cars, [0, 1, 2, 3, 4] * 60),
    "h5-groups": lambda cars: by_fold(cars, cars.groupby("name").ngroup() % 5),
    "h5-hinge": slopes,
    "h5-others": lambda c: 1.25 * rmse(c.power, c.groupby("name").power.transform("mean")),
    "h5-margin": margin,
    "h6-transform": prepared,
    "h6-pipeline": sparse_pipeline,
    "h6-folds": lambda t: abs(
        cross_val_score(steps(Ridge(10)), t[ENGINES], t.mpg, cv=3, scoring=RMSE)
    ),
    "h6-audit": audit,
    "h7-forecast": lambda history, upcoming: np.exp(log_bills(history, upcoming)),
    "h7-ranges": bill_ranges,
}
