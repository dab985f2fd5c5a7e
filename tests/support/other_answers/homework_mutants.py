"""Changes to the homeworks' solutions that leave their results right."""

# ruff: noqa: E501

STILL_RIGHT = {
    "h1-miss": ["return np.abs(guess - blocks['median_house_value']).mean()"],
    "h2-predict": ["return np.expm1(A @ [1.3, 0.97, -0.002, -0.01])"],
    "h3-baseline": ["residuals = train['income'].mean() - val['income']"],
    "h3-score": [
        "return [rmse(model.predict(rows[FEATURES]), rows['income']) for rows in (train, val)]"
    ],
    "h3-onehot": [
        "levels = train['place']",
        "X_train, X_val = (np.column_stack([*(rows['place'] == level for level in levels), rows[FEATURES]]) for rows in (train, val))",
        "X_train, X_val = (np.column_stack([rows[FEATURES], *(rows['place'] != level for level in levels)]) for rows in (train, val))",
        "return rmse(fit_linear(X_train, train['income']).predict(X_val), val['income'])",
    ],
    "h4-scale": [
        "mean, spread = (train[FEATURES].mean(), train[FEATURES].std())",
        "mean, spread = (train[FEATURES].mean(), train[FEATURES].std(ddof=1))",
    ],
    "h4-ridge": ["X = train[FEATURES]"],
    "h4-tune": [
        "X, X_val = (train[FEATURES].to_numpy(), val[FEATURES])",
        "mean, spread = (X.mean(), X.std(axis=0))",
        "mean, spread = (X.sum(axis=0), X.std(axis=0))",
        "return [rmse(model.predict((X_val - mean) / spread), y_val) for model in models]",
    ],
    "h4-test": [
        "full = pd.concat([val, train])",
        "X, X_test = (full[FEATURES].to_numpy(), test[FEATURES])",
        "mean, spread = (X.mean(), X.std(axis=0))",
        "mean, spread = (X.sum(axis=0), X.std(axis=0))",
        "return rmse(np.expm1(model.predict((X_test - mean) / spread)), test['mpg'])",
    ],
    "h5-folds": [
        "X, y = (cars[FEATURES], cars['power'].to_numpy())",
        "X, y = (cars[FEATURES].to_numpy(), cars['power'])",
        "models = [fit_linear(X[fold != k], y[fold != k]) for k in range(6)]",
        "return [rmse(models[k].predict(X[fold == k]), y[fold == k]) for k in range(5)]",
    ],
    "h5-groups": [
        "X, y = (cars[FEATURES], cars['power'].to_numpy())",
        "X, y = (cars[FEATURES].to_numpy(), cars['power'])",
        "models = [fit_linear(X[fold != k], y[fold != k]) for k in range(6)]",
        "return [rmse(models[k].predict(X[fold == k]), y[fold == k]) for k in range(5)]",
    ],
    "h5-hinge": [
        "X = np.column_stack([mpg, np.maximum(mpg - 16, 0), np.maximum(0, mpg - 22)])",
        "X = np.column_stack([mpg, np.maximum(0, mpg - 16), np.maximum(mpg - 22, 0)])",
    ],
    "h5-others": ["return rmse(others, cars['power'])"],
    "h5-margin": ["sizes = np.sort(np.abs(model.predict(held[FEATURES]) - held['power']))"],
    "h6-pipeline": [
        "dummies = OneHotEncoder(handle_unknown='ignore')",
        "features = ColumnTransformer([('dummies', dummies, CATEGORIES), ('numbers', numbers, NUMBERS)])",
        "return rmse(pipeline.predict(val), val['mpg'])",
    ],
    "h6-folds": [
        "X, y = (train[NUMBERS], train['mpg'].to_numpy())",
        "X, y = (train[NUMBERS].to_numpy(), train['mpg'])",
    ],
}

# Both tables hold every place, so the columns are the same whichever lists them.
STILL_RIGHT["h3-onehot"] += ["levels = val['place'].unique()"]
