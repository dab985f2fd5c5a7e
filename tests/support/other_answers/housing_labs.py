"""Other right answers to the recall questions and labs of lessons 02 to 12."""

from itertools import combinations_with_replacement
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error
from sklearn.preprocessing import StandardScaler

from helpers import add_ones, fit_linear, rmse, split
from helpers.workbook.labs import plain_model

V = "median_house_value"


def numeric(df):
    return [name for name in df if pd.api.types.is_numeric_dtype(df[name]) and name != V]


def filled(train, rows, columns):
    return rows[columns].fillna({name: train[name].median() for name in columns})


def column_report(df):
    rows = {}
    for name, c in df.select_dtypes("number").items():
        rows[name] = [c.max(), c.eq(c.max()).sum(), len(c) - c.count(), c.median(), c.mean()]
    names = ["largest", "at_largest", "missing", "median", "mean"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=names)


def crowded(df, factor):
    df = df.copy()
    df["per_household"] = df.population / df.households
    df = df.sort_values("per_household", ascending=False)
    keep = df.per_household > df.per_household.median() * factor
    return df.loc[keep, ["population", "households", "per_household"]]


def three_parts(df, val_share, test_share, seed):
    df = df.sample(frac=1, random_state=seed).reset_index(drop=True)
    test = df.tail(int(len(df) * test_share))
    val = df.drop(test.index).tail(int(len(df) * val_share))
    return [df.drop(test.index).drop(val.index), val, test]


def guess_by_level(train, rows, column):
    known = {level: group[V].median() for level, group in train.groupby(column)}
    overall = train[V].median()
    return [known.get(level, overall) for level in rows[column]]


def by_income(train, rows):
    train, rows = (p.assign(band=p.median_income // 0.5) for p in (train, rows))
    return guess_by_level(train, rows, "band")


def predict_values(X, intercept, weights):
    return X @ pd.Series(weights) + intercept


def best_weight(X, y, intercept, weights, name, candidates):
    def miss(weight):
        return mean_absolute_error(y, predict_values(X, intercept, {**weights, name: weight}))

    return min(candidates, key=miss)


def least_squares(train, columns):
    model = fit_linear(filled(train, train, columns), train[V])
    return [model.intercept, *model.weights]


def independent_columns(train, columns):
    kept = []
    for name in columns:
        X = filled(train, train, [*kept, name])
        if np.linalg.matrix_rank(X - X.mean()) > len(kept):
            kept.append(name)
    return tuple(kept)


def report_card(y, y_pred):
    return {
        "r2": r2_score(y, y_pred),
        "mae": mean_absolute_error(y, y_pred),
        "rmse": root_mean_squared_error(y, y_pred),
        "median_miss": np.median(abs(y_pred / y - 1)),
    }


def linear_predictions(train, rows, columns):
    A = add_ones(filled(train, train, columns))
    w = np.linalg.inv(A.T @ A) @ A.T @ train[V].to_numpy()
    return w[0] + filled(train, rows, columns) @ w[1:]


def league_table(train, val, candidates):
    cards = [report_card(val[V], linear_predictions(train, val, c)) for c in candidates.values()]
    return pd.DataFrame(cards, index=list(candidates)).sort_values(by="rmse")


def block_features(train, rows, minimum):
    tables = [filled(train, rows, numeric(train))]
    for name in train.columns.drop([*numeric(train), V]):
        counts = train[name].value_counts().iloc[1:]
        levels = [f"{name}={level}" for level in counts[counts >= minimum].index]
        dummies = pd.get_dummies(rows[name], prefix=name, prefix_sep="=", dtype=int)
        tables.insert(0, dummies.reindex(columns=levels, fill_value=0))
    return pd.concat(tables, axis=1)


def with_neighbours(train, rows):
    """Add to the plain model its mean training residual in each quarter of a degree."""
    known, asked = (
        (4 * p.latitude).round() + 1j * (4 * p.longitude).round() for p in (train, rows)
    )
    means = (train[V] - plain_model(train, train)).groupby(known.astype(str)).mean()
    return plain_model(train, rows) + asked.astype(str).map(means).fillna(0)


def ridge_predictions(X_train, y_train, X_new, alpha):
    mean, std = X_train.mean(axis=0), pd.DataFrame(X_train).std().to_numpy()
    return Ridge(alpha).fit((X_train - mean) / std, y_train).predict((X_new - mean) / std)


def make_features(train, rows):
    levels = sorted(set(train.ocean_proximity))
    known, asked = (
        filled(train, p, numeric(train)).join(
            pd.get_dummies(p.ocean_proximity).reindex(columns=levels, fill_value=0)
        )
        for p in (train, rows)
    )
    return StandardScaler().set_output(transform="pandas").fit(known).transform(asked)


def value_blocks(train, rows, alpha):
    return (
        Ridge(alpha).fit(make_features(train, train), train[V]).predict(make_features(train, rows))
    )


def pick_alpha(train, val, alphas):
    return min(alphas, key=lambda alpha: rmse(val[V], value_blocks(train, val, alpha)))


def whole_project(df, seed, alphas):
    train, val, test = split(df, seed=seed)
    alpha = pick_alpha(train, val, alphas)
    return [alpha, rmse(test[V], value_blocks(df.drop(test.index), test, alpha))]


def stratified_split(df, strata, share, seed):
    test = df.groupby(strata).sample(frac=share, random_state=seed)
    return df.drop(test.index), test


def split_by_place(df, share):
    ids = df.longitude.map("{:.2f}".format) + "," + df.latitude.map("{:.2f}".format)
    in_test = ids.map(lambda text: crc32(bytes(text, "ascii")) / 2**32 < share)
    return df.loc[~in_test], df.loc[in_test]


def grouped_folds(groups, k, seed):
    codes, labels = pd.factorize(groups)
    return list(np.random.default_rng(seed).permutation(len(labels))[codes] % k)


def cross_errors(predict, df, fold):
    pieces = [rows[V] - predict(df.drop(rows.index), rows) for _, rows in df.groupby(fold)]
    return pd.concat(pieces).loc[df.index]


def correct_locally(train, rows, caution):
    table = train.assign(e=train[V] - train.guess).groupby("square").e.agg(["sum", "size"])
    shift = (table["sum"] / (table["size"] + caution)).reindex(rows.square, fill_value=0)
    return rows.guess.to_numpy() + shift.to_numpy()


def gain_interval(errors_a, errors_b, draws, seed):
    rows = np.random.RandomState(seed).randint(0, len(errors_a), (draws, len(errors_a)))
    a, b = (np.sqrt((errors[rows] ** 2).mean(axis=1)) for errors in (errors_a, errors_b))
    return np.quantile(a - b, [0.025, 0.975])


ANSWERS = {
    "02-lab-report": column_report,
    "02-lab-levels": lambda df, c, t: (
        df.groupby(c).agg(median=(t, "median"), rows=(t, "count")).nlargest(99, "median")
    ),
    "02-lab-strongest": lambda df, t, n: sorted(
        df.select_dtypes("number").columns.drop(t), key=lambda c: -abs(df[c].corr(df[t]))
    )[:n],
    "02-lab-crowded": crowded,
    "03-recall": "A",
    "03-lab-skew": lambda values: stats.skew(values.dropna()),
    "03-lab-which": lambda df: [
        name
        for name, c in df.select_dtypes("number").items()
        if not (c < 0).any() and np.log1p(c).skew() ** 2 < c.skew() ** 2
    ],
    "03-lab-guesses": lambda v, g: (
        v.groupby(g).transform("mean"),
        (v + 1).groupby(g).transform(stats.gmean) - 1,
    ),
    "03-lab-misses": lambda a, g: [rmse(a, g), np.e ** rmse(np.log(a + 1), np.log(g + 1))],
    "04-recall": "C",
    "04-lab-parts": three_parts,
    "04-lab-prepare": lambda train, rows: (filled(train, rows, numeric(rows)), rows[V].to_numpy()),
    "04-lab-guess": guess_by_level,
    "04-lab-beat": by_income,
    "05-recall": "D",
    "05-lab-features": lambda rows: pd.DataFrame(
        {
            "inland": np.where(rows.ocean_proximity == "INLAND", 1, 0),
            "rooms": rows.total_rooms / rows.households,
            "age": rows.housing_median_age,
            "income": rows.median_income * 10_000 / 1000,
        }
    ),
    "05-lab-predict": predict_values,
    "05-lab-explain": lambda one, other, w: one * pd.Series(w) - other * pd.Series(w),
    "05-lab-search": best_weight,
    "06-recall": "A",
    "06-lab-design": lambda train, rows, c: np.insert(filled(train, rows, c).values, 0, 1, axis=1),
    "06-lab-fit": least_squares,
    "06-lab-bowl": lambda A, y, w, j, nudges: (
        ((y - A @ w)[:, None] - np.outer(A[:, j], nudges)) ** 2
    ).sum(axis=0),
    "06-lab-rank": independent_columns,
    "07-recall": "D",
    "07-lab-card": report_card,
    "07-lab-predict": linear_predictions,
    "07-lab-league": league_table,
    "07-lab-where": lambda rows, y_pred, column: (
        rows.assign(e=rows[V] - y_pred)
        .groupby(column)["e"]
        .agg(rmse=lambda e: rmse(e, 0 * e), mean="mean")
    ),
    "08-recall": "C",
    "08-lab-levels": lambda values, minimum: [
        level for level, count in values.value_counts().items() if count >= minimum
    ][1:],
    "08-lab-features": block_features,
    "08-lab-fit": lambda X, y, new: fit_linear(X, y).predict(new),
    "08-lab-beat": with_neighbours,
    "09-recall": "A",
    "09-lab-products": lambda X: np.array(
        [[*row, *(a * b for a, b in combinations_with_replacement(row, 2))] for row in X]
    ),
    "09-lab-ridge": ridge_predictions,
    "09-lab-curve": lambda X, y, X_val, y_val, alphas: [
        np.array([rmse(truth, ridge_predictions(X, y, rows, alpha)) for alpha in alphas])
        for rows, truth in [(X, y), (X_val, y_val)]
    ],
    "09-lab-choose": lambda alphas, errors, slack: max(
        a for a, e in zip(alphas, errors, strict=True) if e / min(errors) <= 1 + slack
    ),
    "10-recall": "D",
    "10-lab-features": make_features,
    "10-lab-fit": value_blocks,
    "10-lab-tune": pick_alpha,
    "10-lab-test": whole_project,
    "11-recall": "C",
    "11-lab-strata": stratified_split,
    "11-lab-hash": split_by_place,
    "11-lab-tame": lambda known, new, tail: new.apply(
        lambda c: np.clip(c, *np.nanquantile(known[c.name], [tail, 1 - tail]))
    ),
    "11-lab-beat": with_neighbours,
    "12-recall": "A",
    "12-lab-folds": grouped_folds,
    "12-lab-cross": cross_errors,
    "12-lab-local": correct_locally,
    "12-lab-interval": gain_interval,
}

# Small changes to our solutions that leave their results right.
STILL_RIGHT = {
    "02-lab-strongest": ["return ranked.index[:n]"],
    "02-lab-crowded": ["table = df[['households', 'population']].assign(per_household=ratio)"],
    "03-lab-which": ["if abs(after) <= abs(before):", "if abs(after) < before:"],
    "03-lab-misses": [
        "dollar_misses = guessed - actual",
        "log_misses = np.log1p(guessed) - np.log1p(actual)",
    ],
    "04-lab-prepare": [
        "features = rows.select_dtypes('number').columns.drop('median_house_value')"
    ],
    "05-lab-features": [
        "X['inland'] = (rows['ocean_proximity'] == 'INLAND') / 1",
    ],
    "05-lab-predict": ["w = [intercept, *weights.values()]"],
    "05-lab-search": [
        "misses.append(np.abs(y - predictions).sum())",
        "misses.append(np.abs(predictions - y).mean())",
    ],
    "06-lab-fit": ["y = train['median_house_value']"],
    "06-lab-bowl": ["residuals = A @ nudged - y"],
    "07-lab-card": [
        "residuals = y_pred - y",
        "card['r2'] = 1 - np.sum(residuals ** 2) / np.sum((y.mean() - y) ** 2)",
    ],
    "07-lab-league": ["y = val['median_house_value']"],
    "08-lab-levels": ["return common.index[1:]"],
    "08-lab-features": [
        "numbers = rows.select_dtypes('number').columns.drop('median_house_value')",
        "for column in rows.select_dtypes(exclude='number').columns:",
        "X[f'{column}={level}'] = (rows[column] == level) / 1",
    ],
    "09-lab-ridge": [
        "mean, std = (X_train.mean(), X_train.std(axis=0))",
        "mean, std = (X_train.sum(axis=0), X_train.std(axis=0))",
        "mean, std = (y_train.mean(axis=0), X_train.std(axis=0))",
        "mean, std = (X_new.mean(axis=0), X_train.std(axis=0))",
        "A = np.column_stack([np.ones(len(y_train)), (X_train - mean) / std])",
    ],
    "09-lab-curve": [
        "validation, training = ([], [])",
        "training.append(np.sqrt(np.mean((on_train - y_train) ** 2)))",
        "validation.append(np.sqrt(np.mean((on_val - y_val) ** 2)))",
    ],
    "10-lab-features": [
        "numbers = rows.select_dtypes('number').columns.drop('median_house_value')",
        "for level in train['ocean_proximity']:",
        "X[level] = (part['ocean_proximity'] == level) / 1",
        "X[level] = (part['ocean_proximity'] == level) + 1",
        "X[level] = part['ocean_proximity'] == level",
        "X[level] = (part['ocean_proximity'] == level) * 2",
    ],
    "10-lab-fit": ["w = np.linalg.solve(A.T @ A + penalty, A.T @ train['median_house_value'])"],
    "10-lab-tune": [
        "residuals = value_blocks(train, val, alpha) - val['median_house_value']",
        "errors.append(np.mean(residuals ** 2))",
        "errors.append(np.sqrt(np.sum(residuals ** 2)))",
    ],
    "10-lab-test": [
        "predictions = value_blocks(pd.concat([val, train]), test, alpha)",
        "residuals = predictions - test['median_house_value']",
    ],
    "11-lab-hash": [
        "for longitude, latitude in zip(df['longitude'], df['latitude']):",
        "in_test = np.array(numbers) <= share * 2 ** 32",
    ],
    "12-lab-cross": ["for number in fold:"],
    "12-lab-interval": [
        "rows = rng.randint(len(errors_b), size=len(errors_a))",
        "rows = rng.randint(len(errors_a), size=len(errors_b))",
    ],
}
