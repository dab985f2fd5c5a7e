"""The exercises and the lab of lesson 13."""

from typing import Any

import numpy as np
import pandas as pd

from anytable.model.errors import conformal_margin
from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.splits import split
from helpers.method.textbook import add_ones, one_hot, top_levels

from . import contest, draw
from .blocks import VALUE


@exercise(
    "13-hinges",
    generate=lambda rng, n: (draw.numbers(rng, n), sorted(draw.numbers(rng, 1 + n % 4).tolist())),
    cases=[(np.array([1, 3, 6]), [2, 5]), (np.array([-2.0, 0.5, 4, 9]), [-1, 4, 7])],
    hints=[
        "For one knot, the column is `np.maximum(0, x - knot)`.",
        "Make a list with one such column for each knot, and join them with `np.column_stack`.",
    ],
    why="Each column starts from zero at its knot, so the line changes slope there without a jump.",
    mistakes=[
        (
            lambda x, k: x[:, None] - k,
            "Before its knot a hinge must be 0. Without that, it is just the same straight line "
            "again.",
        ),
        (
            lambda x, k: x[:, None] > k,
            "Those are steps, which jump from 0 to 1. A hinge keeps rising after its knot.",
        ),
        (
            lambda x, k: x[:, None] * (x[:, None] > k),
            "These columns jump at the knot. Subtract the knot, so that they start from zero.",
        ),
        (
            lambda x, k: np.maximum(x[:, None], k),
            "These stay at the knot's value before it. They should stay at zero: subtract the "
            "knot first.",
        ),
        (
            lambda x, k: np.maximum(0, x[:, None] - k).T,
            "You have a row for each knot. `np.column_stack` makes them columns.",
        ),
        (
            lambda x, k: np.column_stack([x, np.maximum(0, x[:, None] - k)]),
            "The hinges are right. Leave out the column for `x` itself this time.",
        ),
    ],
    others=[lambda x, knots: [[max(v - k, 0) for k in knots] for v in x]],
    still_right=["return np.column_stack([np.maximum(x - knot, 0) for knot in knots])"],
)
def hinges(x: Array, knots: list) -> Array:
    return np.column_stack([np.maximum(0, x - knot) for knot in knots])


def _labelled(rng: np.random.Generator, n: int) -> tuple:
    levels = rng.permutation(draw.NAMES[:4])[: 2 + n % 3].tolist()
    return draw.numbers(rng, n), draw.labels(rng, n, draw.NAMES[:4]), levels


@exercise(
    "13-interaction",
    cases=[(np.array([1.5, 2, 3]), np.array(["old", "new", "old"]), ["old", "new"])],
    generate=_labelled,
    others=[lambda x, labels, levels: np.where(labels[:, None] == levels, x[:, None], 0)],
    hints=[
        "The dummy for one level is `labels == level`. Multiplying by it keeps or zeroes each `x`.",
        "Make a list with one such product for each level, and join them with `np.column_stack`.",
    ],
    why="Each column is zero outside its own level, so its weight is a slope for that level alone.",
    mistakes=[
        (
            lambda x, labels, levels: labels[:, None] == levels,
            "These are the dummies alone, which shift a level's line. Multiply each by `x`.",
        ),
        (
            lambda x, labels, levels: x[:, None] + (labels[:, None] == levels),
            "These are sums of `x` and a dummy. An interaction is their product.",
        ),
        (
            lambda x, labels, levels: x * (labels[:, None] == levels).T,
            "You have a row for each level. `np.column_stack` makes them columns.",
        ),
    ],
)
def slopes_by_level(x: Array, labels: np.ndarray, levels: list) -> Array:
    return np.column_stack([(labels == level) * x for level in levels])


@exercise(
    "13-shrink",
    others=[2 / 6 * 0.6],
    hints=[
        "The weight is n / (n + α) times the mean residual.",
        "The mean residual is 0.6, n is 2, and α is 4.",
    ],
    why="Two rows against a penalty of 4 earn a third of their mean residual of 0.6.",
    mistakes=[
        (lambda: 0.6, "That is the mean residual, which is the weight with no penalty."),
        (lambda: 0.4, "That is the part that the penalty takes away. What is left?"),
        (lambda: 0.1, "That is the mean divided by n + α. It is the sum that is divided."),
    ],
)
def shrink() -> float:
    return 0.2


def _margin_in_dollars(log_price: float, margin: float) -> tuple:
    return np.expm1(log_price) - margin, np.expm1(log_price) + margin


@exercise(
    "13-range",
    generate=lambda rng, n: (draw.number(rng, 2, 13), draw.number(rng, 0.05, 0.9)),
    also=[lambda p, m: np.expm1(p) * np.exp([-m, m])],
    cases=[(10.0, 0.2), (3.0, 0.5)],
    starter=_margin_in_dollars,
    hints=[
        "The margin was measured on log prices. In what units is it used here?",
        "Subtract and add the margin first, and convert each end afterwards.",
    ],
    why="A margin on the log scale is a ratio, so the range reaches a little further above the "
    "prediction than below.",
    mistakes=[
        (
            _margin_in_dollars,
            "The margin is still treated as dollars, though it is on the log scale.",
        ),
        (
            lambda p, m: np.expm1(p) + np.expm1(m) * np.array([-1, 1]),
            "A margin cannot be converted by itself: what it is worth depends on the price. "
            "Convert the two ends.",
        ),
        (
            lambda p, m: np.expm1(p) * np.array([1 - m, 1 + m]),
            "Reading the margin as a percentage is only a rough shortcut. Apply it on the log "
            "scale.",
        ),
        (
            lambda p, m: np.exp([p - m, p + m]),
            "Both ends are a dollar too high. The inverse of `log1p` is `expm1`.",
        ),
        (
            lambda p, m: (p - m, p + m),
            "Those are the right ends, but they are still logs. Convert each to dollars.",
        ),
    ],
    others=[lambda p, m: np.exp(p) * np.exp([-m, m]) - 1],
)
def price_range(log_price: float, margin: float) -> tuple:
    return np.expm1(log_price - margin), np.expm1(log_price + margin)


@exercise(
    "13-promise",
    hints=[
        "Over which cars is the 90% an average?",
        "Find her cars in the chart of coverage by segment.",
    ],
    why="The margin suits the whole mix of cars. Hers are easier than average, so a margin "
    "measured on cars like hers would be narrower.",
    mistakes=[
        (
            lambda: "a",
            "The promise is an average over all cars like the training cars. Easy segments make "
            "up for hard ones.",
        ),
        (
            lambda: "c",
            "Her ranges are narrow in dollars, but the margin is a percentage, and her cars have "
            "smaller percentage errors than most.",
        ),
    ],
    others=["B"],
)
def promise() -> str:
    return "b"


TARGET = "median_house_value"
COLUMNS = ["median_income", "housing_median_age", "latitude", "longitude"]


@exercise(
    "13-recall",
    hints=[
        "A score describes new rows only if they are new in the same way as the held-out rows.",
        "In lesson 12, which split kept every car of a kind on one side?",
    ],
    why="Each held-out car then belongs to a model that the fit has never seen, just like the cars "
    "that you will be asked about.",
    mistakes=[
        (
            lambda: "a",
            "Random folds put close relatives of each held-out car among the training rows. A new "
            "car model has none.",
        ),
        (
            lambda: "b",
            "More folds make the training rows even more complete, so the held-out cars are even "
            "less new.",
        ),
        (
            lambda: "c",
            "Repeating a random split steadies its score, but it still answers the question about "
            "familiar car models.",
        ),
    ],
    others=["D"],
)
def recall() -> str:
    return "d"


def _hinged(known: Any, rows: Any, shares: Any, hinge: Any = lambda gap: gap.clip(0)) -> Array:
    parts = (rows[[name]].to_numpy(float) for name in known)
    knots = (np.quantile(known[name], shares) for name in known)
    return np.hstack([np.hstack([x, hinge(x - k)]) for x, k in zip(parts, knots, strict=True)])


def _shares(n: int) -> Array:
    return np.arange(1, n + 1) / (n + 1)


def _other_curves(train: pd.DataFrame, rows: pd.DataFrame, columns: list, n_knots: int) -> Any:
    table = {}
    for name in columns:
        table[name] = rows[name]
        for i in range(n_knots):
            table[name, i] = (rows[name] - train[name].quantile((i + 1) / (n_knots + 1))).clip(0)
    return pd.concat(table.values(), axis=1).to_numpy()


def _two_tables(rng: np.random.Generator, n: int) -> tuple:
    train, rows = (
        draw.table(rng, a=draw.numbers(rng, m), b=draw.tied(rng, m), c=rng.integers(20, size=m))
        for m in (n, draw.whole(rng, 3, n + 2))
    )
    return train, rows, rng.permutation(list("abc"))[: 1 + n % 3].tolist(), draw.whole(rng, 1, 4)


@exercise(
    "13-lab-curves",
    cases=[(pd.DataFrame({"a": [0.0, 2, 10]}), pd.DataFrame({"a": [1.0, 5, 6]}), ["a"], 1)],
    generate=_two_tables,
    real=lambda: (*contest.parts(), COLUMNS, 4),
    hints=[
        "The shares are `np.arange(1, n_knots + 1) / (n_knots + 1)`, and "
        "`np.quantile(train[name], shares)` turns them into knots.",
        "Start an empty list. For each name, append `rows[name]`, and then "
        "`np.maximum(0, rows[name] - knot)` for each knot. End with `np.column_stack`.",
    ],
    why="The knots are learned, like a fill or a list of levels. New rows must use the training "
    "knots, or each weight would meet a different column from the one that it was fitted to.",
    mistakes=[
        (
            lambda train, rows, columns, n: _hinged(rows[columns], rows, _shares(n)),
            "These hinges bend at the quantiles of `rows`. The knots must come from `train`.",
        ),
        (
            lambda train, rows, columns, n: _hinged(train[columns], rows, _shares(n), lambda g: g),
            "These hinges go below zero. Before its knot a hinge must be 0.",
        ),
        (
            lambda train, rows, columns, n: _hinged(train[columns], rows, np.arange(1, n + 1) / n),
            "The last knot is at the largest training value. With three knots the shares should "
            "be 1/4, 2/4 and 3/4.",
        ),
        (
            lambda train, rows, columns, n: _hinged(train[columns], rows, np.linspace(0, 1, n)),
            "The first knot is at the smallest training value. With three knots the shares should "
            "be 1/4, 2/4 and 3/4.",
        ),
    ],
    others=[_other_curves],
    still_right=["parts.append(np.maximum(rows[name] - knot, 0))"],
)
def curves(train: pd.DataFrame, rows: pd.DataFrame, columns: list, n_knots: int) -> Array:
    shares = np.arange(1, n_knots + 1) / (n_knots + 1)
    parts = []
    for name in columns:
        parts.append(rows[name])
        for knot in np.quantile(train[name], shares):
            parts.append(np.maximum(0, rows[name] - knot))
    return np.column_stack(parts)


def _ranges(fitting: Any, measuring: Any, rows: Any, columns: list) -> tuple[Array, float]:
    """Return the log predictions for the rows, and the margin."""
    model = fit_linear(curves(fitting, fitting, columns, 4), np.log1p(fitting[TARGET]))
    guesses = [model.predict(curves(fitting, part, columns, 4)) for part in (measuring, rows)]
    return guesses[1], conformal_margin(np.log1p(measuring[TARGET]) - guesses[0])


def _in_dollars(middle: Array, margin: float) -> tuple[Array, Array]:
    return np.expm1(middle - margin), np.expm1(middle + margin)


def _lab_margin_in_dollars(middle: Array, margin: float) -> tuple[Array, Array]:
    return np.expm1(middle) - margin, np.expm1(middle) + margin


def _three_tables(rng: np.random.Generator, n: int) -> tuple:
    """Return fitting, measuring and new rows. Values are small, so that a lost dollar shows."""

    def table(m: int) -> pd.DataFrame:
        a, b = draw.distinct(rng, m, 0, 9), draw.distinct(rng, m, 0, 9)
        value = np.exp(3 + np.sqrt(a) - b / 9 + rng.normal(0, 0.3, m)).round()
        return draw.table(rng, a=a, b=b, **{TARGET: value})

    new = table(draw.whole(rng, 2, 6)).drop(columns=TARGET)
    return table(20 + 2 * n), table(9 + n), new, ["b", "a"][n % 2 :]


def _real_tables() -> tuple:
    train, val = contest.parts()
    return train[:2000], train[2000:2500], val.drop(columns=TARGET), COLUMNS


def _other_value_range(
    fitting: pd.DataFrame, measuring: pd.DataFrame, rows: pd.DataFrame, columns: list
) -> Any:
    A, B, C = (add_ones(_other_curves(fitting, t, columns, 4)) for t in (fitting, measuring, rows))
    w = np.linalg.lstsq(A, np.log(1 + fitting[VALUE]))[0]
    margin = conformal_margin(B @ w - np.log(1 + measuring[VALUE]))
    return [np.exp(C @ w + side * margin) - 1 for side in (-1, 1)]


@exercise(
    "13-lab-range",
    cases=lambda: [_three_tables(np.random.default_rng(0), 1)],
    generate=_three_tables,
    sizes=(3, 4, 10, 17, 26, 41),
    real=_real_tables,
    tolerance=1e-6,
    hints=[
        "Fit with `fit_linear(curves(fitting, fitting, columns, 4), y)`. Every other call of "
        "`curves` also takes `fitting` first.",
        "The errors are the log values of `measuring` minus its predictions. Give them to "
        "`conformal_margin`. Subtract and add that margin, and only then use `np.expm1`.",
    ],
    why="The measuring rows had no part in the fit, so their errors are like those of new rows. "
    "That is all that the promise needs.",
    mistakes=[
        (
            lambda fit, measure, rows, columns: _in_dollars(*_ranges(fit, fit, rows, columns)),
            "This margin comes from the rows that the model was fitted to, whose errors flatter "
            "it. Measure it on `measuring`.",
        ),
        (
            lambda fit, measure, rows, columns: _in_dollars(
                *_ranges(pd.concat([fit, measure]), measure, rows, columns)
            ),
            "The model behind these ranges was fitted to the measuring rows too, so they are no "
            "longer new to it.",
        ),
        (
            lambda *given: tuple(np.log1p(_in_dollars(*_ranges(*given)))),
            "These are the right ends, but they are still logs. Convert them to dollars.",
        ),
        (
            lambda *given: _lab_margin_in_dollars(*_ranges(*given)),
            "The margin is in logs, but here it is added to dollars. Add it first, then convert.",
        ),
        (
            lambda *given: tuple(np.add(_in_dollars(*_ranges(*given)), 1)),
            "Each end is one dollar too high. `np.expm1`, not `np.exp`, undoes `np.log1p`.",
        ),
    ],
    others=[_other_value_range],
    still_right=["margin = conformal_margin(held_out - np.log1p(measuring['median_house_value']))"],
)
def value_range(
    fitting: pd.DataFrame, measuring: pd.DataFrame, rows: pd.DataFrame, columns: list
) -> tuple:
    y = np.log1p(fitting["median_house_value"])
    model = fit_linear(curves(fitting, fitting, columns, 4), y)
    held_out = model.predict(curves(fitting, measuring, columns, 4))
    margin = conformal_margin(np.log1p(measuring["median_house_value"]) - held_out)
    middle = model.predict(curves(fitting, rows, columns, 4))
    return np.expm1(middle - margin), np.expm1(middle + margin)


def _plain_range(train: pd.DataFrame, rows: pd.DataFrame) -> tuple:
    cut = len(train) * 3 // 4
    return value_range(train[:cut], train[cut:], rows, COLUMNS)


def _assess_ranges(answer: Any) -> tuple[bool, str]:
    train, val = contest.parts()
    rows, y = val.drop(columns=TARGET), val[TARGET].to_numpy()
    ends = np.asarray(answer(train, rows), dtype=float)
    if ends.shape != (2, len(y)) or not np.isfinite(ends).all():
        return False, f"Return `low, high`, each with a finite number for all {len(y):,} rows."
    low, high = ends
    if np.median(high - low) < 0:
        return False, "Your ranges mostly end below their start. Return `low` first, then `high`."
    if np.median(high) < 100:
        return False, "These ends are far too small for dollars. Are they still logs?"
    coverage, width = np.mean((low <= y) & (y <= high)), np.mean((high - low).clip(0))
    plain, ours = (np.diff(f(train, rows), axis=0).mean() for f in (_plain_range, narrow_range))
    goal = max(0.92 * plain, 1.03 * ours)  # Practice data leaves less to gain.
    score = f"Your ranges hold {coverage:.1%} of the values, and are ${width:,.0f} wide on average."
    if coverage < 0.88:
        return False, f"{score} That breaks the promise: at least 88% must be inside."
    if width > goal:
        return False, f"{score} The promise holds, but the width to beat is ${goal:,.0f}."
    low, high = np.asarray(answer(train.assign(**{TARGET: train[TARGET] / 10}), rows), dtype=float)
    if np.mean((low <= y) & (y <= high)) > 0.5:
        return False, contest.KNOWS_TOO_MUCH
    return True, f"{score} That beats ${goal:,.0f}."


def _other_narrow_range(train: pd.DataFrame, rows: pd.DataFrame) -> Any:
    def squares(blocks: Any) -> Any:
        return blocks.assign(
            square=(2 * blocks.latitude).round() * 1000 + (2 * blocks.longitude).round(),
            crowding=np.log(blocks.population / blocks.households),
        )

    def X(blocks: Any) -> Any:
        bent = _other_curves(fitting, blocks, ["median_income", "crowding"], 3)
        return np.hstack([bent, one_hot(blocks, top_levels(fitting, ["square"], 100))])

    fitting, measuring, _ = split(squares(train), seed=0, test=0)
    model = fit_linear(X(fitting), np.log(fitting[VALUE]), 1)
    margin = conformal_margin(np.log(measuring[VALUE]) - model.predict(X(measuring)))
    return np.exp(model.predict(X(squares(rows))) + np.array([[-margin], [margin]]))


@exercise(
    "13-lab-narrow",
    assess=_assess_ranges,
    hints=[
        "A range is narrow when the model is good. What do the four columns leave out?",
        "Divide `total_rooms` and `population` by `households`, take logs, and add them to both "
        "tables as new columns. Then call your `value_range` with the longer list of names.",
        "The coast runs diagonally, so `latitude + longitude` says how far inland a place is. And "
        "no value in the table is above the cap, so nothing is lost by "
        "`np.minimum(high, cap)`.",
    ],
    why="A range can be narrowed honestly in two ways: by better features, which shrink the errors "
    "and the margin with them, or by cutting off values that cannot occur.",
    mistakes=[
        (_plain_range, "the width to beat"),
        (
            lambda train, rows: np.array(_plain_range(train, rows)) * [[1.15], [0.85]],
            "breaks the promise",
        ),
        (lambda train, rows: _plain_range(train, rows)[::-1], "Return `low` first"),
        (lambda train, rows: np.log1p(_plain_range(train, rows)), "still logs"),
    ],
    others=[_other_narrow_range],
)
def narrow_range(train: pd.DataFrame, rows: pd.DataFrame) -> tuple:
    def describe(blocks: pd.DataFrame) -> pd.DataFrame:
        return blocks.assign(
            income=np.log(blocks["median_income"]),
            rooms=np.log(blocks["total_rooms"] / blocks["households"]),
            people=np.log(blocks["population"] / blocks["households"]),
            inland=blocks["latitude"] + blocks["longitude"],  # The coast runs diagonally.
        )

    columns = ["income", "rooms", "people", "inland", "housing_median_age", "latitude", "longitude"]
    known, cut = describe(train), len(train) * 3 // 4
    low, high = value_range(known[:cut], known[cut:], describe(rows), columns)
    cap = train["median_house_value"].max()
    return np.minimum(low, cap), np.minimum(high, cap)
