"""Other right answers for lessons 17 to 22. Where a library does the job, it is the answer."""

import numpy as np
import statsmodels.api as sm
from scipy import stats
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import mean_pinball_loss, root_mean_squared_error
from sklearn.tree import DecisionTreeRegressor

from helpers import coordinate_descent, cut_losses, gradient_descent


def original_units(w, means, stds):
    intercept = w[0] - sum(w[1:] * means / stds)
    return [intercept, *(w[1:] / stds)]


def errors_at(X, y, X_val, y_val, alpha, size):
    model = Ridge(alpha).fit(X[:size], y[:size])
    pairs = [(X[:size], y[:size]), (X_val, y_val)]
    return [root_mean_squared_error(target, model.predict(rows)) for rows, target in pairs]


def errors_by_size(X, y, X_val, y_val, alpha, sizes):
    errors = np.array([errors_at(X, y, X_val, y_val, alpha, size) for size in sizes])
    return errors[:, 0], errors[:, 1]


def rows_needed(sizes, errors, slack):
    i = len(sizes) - 1
    while i > 0 and errors[i - 1] <= errors[-1] * (1 + slack):
        i -= 1
    return sizes[i]


def predict_fold(Z, y, fit, score):
    best = max(range(Z.shape[1]), key=lambda j: abs(Z[fit, j] @ y[fit]))
    return np.polyval(np.polyfit(Z[fit, best], y[fit], 1), Z[score, best])


def best_weight(Z, y, w, j, alpha):
    partial = y - np.delete(Z, j, axis=1) @ np.delete(w, j)
    return coordinate_descent(Z[:, j], partial, alpha).weights[0]


def sweep(Z, y, w, alpha):
    new = list(w)
    for j in range(Z.shape[1]):
        new[j] = best_weight(Z, y, new, j, alpha)
    return new


def weight_path(Z, y, alphas, sweeps):
    path = [[0] * Z.shape[1]]
    for alpha in np.repeat(alphas, sweeps):
        path.append(sweep(Z, y, path[-1], alpha))
    return np.array(path[sweeps::sweeps])


def bootstrap_slopes(x, y, draws, seed):
    samples = np.random.default_rng(seed).integers(len(x), size=(draws, len(x)))
    return np.array([np.polyfit(x[rows], y[rows], 1)[0] for rows in samples])


def grouped_slopes(x, y, groups, draws, seed):
    n = groups.max() + 1
    counts = np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), size=draws)
    return [np.polyfit(x, y, 1, w=np.sqrt(count[groups]))[0] for count in counts]


def left_out_residuals(A, y):
    fits = [np.linalg.lstsq(np.delete(A, i, 0), np.delete(y, i))[0] for i in range(len(y))]
    return y - np.sum(A * fits, axis=1)


def huber_fit(A, y, rounds):
    if rounds == 0:
        return sm.OLS(y, A).fit().params
    return sm.RLM(y, A).fit(maxiter=rounds + 1, tol=0).params


def boost(X, y, rate, rounds):
    model = GradientBoostingRegressor(learning_rate=rate, n_estimators=rounds, max_depth=1)
    return model.fit(X, y).predict(X)


def best_split(X, y):
    losses = [cut_losses(column, y) for column in X.T]
    column = np.nanargmin([loss.min() for loss in losses])
    return column, losses[column].idxmin()


def tree_predict(X, y, row, depth):
    return DecisionTreeRegressor(max_depth=depth, random_state=0).fit(X, y).predict([row])[0]


ANSWERS = {
    "17-recall": "C",
    "17-step": 2 + 0.1 * 6,
    "17-losses": "A",
    "17-units": original_units,
    "17-stop": lambda path, own, new: path[list(new).index(min(new))],
    "17-lab-gradient": lambda A, y, w: [2 * np.mean(c * (A @ w - y)) for c in A.T],
    "17-lab-descend": lambda A, y, rate, steps: gradient_descent(A[:, 1:], y, rate, steps)[-1],
    "17-lab-batches": lambda A, y, *settings: gradient_descent(A[:, 1:], y, *settings)[-1],
    "18-recall": "D",
    "18-parts": (13 - 10) ** 2 + 4 + 16,
    "18-budget": "C",
    "18-curve": lambda x, y, new, degree: np.polyval(np.polyfit(x, y, degree), new),
    "18-lab-errors": errors_at,
    "18-lab-curve": errors_by_size,
    "18-lab-enough": rows_needed,
    "19-recall": "A",
    "19-alpha": lambda Z, y: max(abs(np.mean(column * y)) for column in Z.T),
    "19-zero": "D",
    "19-leak": predict_fold,
    "19-lab-weight": best_weight,
    "19-lab-sweep": sweep,
    "19-lab-path": weight_path,
    "20-recall": "C",
    "20-rows": 50 * (0.08 / 0.02) ** 2,
    "20-interval": lambda w, se, n, p: stats.t.interval(0.95, n - (p + 1), w, se),
    "20-pvalue": "A",
    "20-lab-slope": lambda x, y: np.polyfit(x, y, 1)[0],
    "20-lab-rows": bootstrap_slopes,
    "20-lab-middle": lambda values, c: np.percentile(values, [50 - 50 * c, 50 + 50 * c]),
    "20-lab-groups": grouped_slopes,
    "21-recall": "D",
    "21-harm": "C",
    "21-loo": left_out_residuals,
    "21-pinball": lambda y, y_pred, q: mean_pinball_loss(y, y_pred, alpha=q),
    "21-lab-cutoff": lambda e: 1.345 * sm.robust.mad(e, center=0),
    "21-lab-trust": lambda e, c: sm.robust.norms.HuberT(c).weights(e),
    "21-lab-weighted": lambda A, y, t: LinearRegression(fit_intercept=False).fit(A, y, t).coef_,
    "21-lab-huber": huber_fit,
    "22-recall": "A",
    "22-leaf": np.mean([10, 20, 60]),
    "22-boost": boost,
    "22-future": "D",
    "22-lab-loss": lambda x, y, t: sum(m.sum() * y[m].var() for m in (x <= t, x > t)),
    "22-lab-split": best_split,
    "22-lab-tree": tree_predict,
}

STILL_RIGHT = {
    "17-units": ["return np.append(w[0] - means @ weights, weights)"],
    "17-lab-gradient": ["return -2 * (A.T @ residuals) / len(A)"],
    "17-lab-batches": ["for start in range(0, len(A), size):"],
    "18-curve": [
        "X = (x / np.abs(x).max()).reshape(-2, 1) ** exponents",
        "X_new = (x_new / np.abs(x).max()).reshape(-2, 1) ** exponents",
    ],
    "18-lab-errors": [
        "return (rmse(model.predict(rows), targets), rmse(y_val, model.predict(X_val)))",
        "return (rmse(targets, model.predict(rows)), rmse(model.predict(X_val), y_val))",
    ],
    "18-lab-curve": ["validation, training = ([], [])"],
    "19-alpha": ["return np.abs(Z.T @ y).max() / len(Z)"],
    "19-lab-weight": [
        "partial = y - Z @ w + w[j] / Z[:, j]",  # z · (1 / z) is n, and so is z · z.
        "return soft_threshold(partial @ Z[:, j] / len(y), alpha)",
        "return soft_threshold(Z[:, j] @ partial / len(Z), alpha)",
    ],
    "20-lab-slope": ["return y @ centred / (centred @ centred)"],
    "21-loo": ["return (y - y @ hat) / (1 - np.diag(hat))"],
    "21-pinball": ["return np.mean(np.where(e >= 0, q, 1 - q) * np.abs(e))"],
    "21-lab-trust": ["return c / np.maximum(c, np.abs(residuals))"],
    "21-lab-weighted": ["return np.linalg.lstsq(root.reshape(-2, 1) * A, root * y)[0]"],
    "21-lab-huber": ["residuals = A @ w - y"],
    "22-boost": ["predictions = np.full(len(X), y.mean())"],
    "22-lab-loss": [
        "right, left = (y[x <= threshold], y[x > threshold])",
        "left, right = (y[x > threshold], y[x <= threshold])",
        "return np.sum((left.mean() - left) ** 2) + np.sum((right - right.mean()) ** 2)",
        "return np.sum((left - left.mean()) ** 2) + np.sum((right.mean() - right) ** 2)",
    ],
    "22-lab-tree": ["left = X[:, column] < threshold"],
}
