"""The exercises and the lab of lesson 03."""

import numpy as np
import pandas as pd
from numpy.random import Generator
lazy from scipy import stats

from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.method.metrics import rmse

from . import blocks, draw
from .blocks import MORE_TRAIN, TRAIN, VALUE


@exercise(
    "03-dollars",
    cases=[
        (np.log1p([100, 2000]), np.log1p([90, 2500])),
        (np.log1p([0, 5, 9.25]), np.log1p([1, 5, 3.5])),
    ],
    generate=lambda rng, n: (draw.numbers(rng, n, 0, 11), draw.numbers(rng, n, 0, 11)),
    hints=[
        "Both arrays hold `log1p` of a price. Convert each one back before you do anything else.",
        "The prices are `np.expm1(y)`. The misses are those minus `np.expm1(y_pred)`.",
    ],
    why="Convert first and subtract afterwards. A difference of logs is a ratio, and no longer "
    "knows the car's price.",
    mistakes=[
        (
            lambda y, p: (np.exp(y), np.exp(y) - np.exp(p)),
            "Each price is one dollar too high. The logs were made by `log1p`, whose inverse is "
            "`expm1`: that is `exp`, minus 1.",
        ),
        (
            lambda y, p: (np.expm1(y), np.expm1(y - p)),
            "The misses are relative errors, which is what a difference of logs converts to. "
            "Convert each to dollars first, and then subtract.",
        ),
        (
            lambda y, p: (np.expm1(y), np.expm1(p) - np.expm1(y)),
            "The signs are reversed. A miss is true minus predicted.",
        ),
        (
            lambda y, p: (np.expm1(y), y - p),
            "The misses are still on the log scale. Convert the predictions to dollars too.",
        ),
        (
            lambda y, p: np.expm1(y) - np.expm1(p),
            "Those are the misses. Return the true prices first, then a comma, then the misses.",
        ),
        (
            lambda y, p: (np.expm1(y), np.expm1(p)),
            "The second part holds the predicted prices. Subtract them from the true ones.",
        ),
        (
            lambda y, p: (np.expm1(y), np.abs(np.expm1(y) - np.expm1(p))),
            "Keep the signs this time, so that a guess that is too high has a negative miss.",
        ),
    ],
    others=[lambda y, p: (pd.Series(np.exp(y) - 1), list(np.exp(y) - np.exp(p)))],
)
def in_dollars(y: Array, y_pred: Array) -> tuple:
    prices = np.expm1(y)
    return prices, prices - np.expm1(y_pred)


@exercise(
    "03-ratio",
    tolerance=0.004,
    hints=["Adding to a log multiplies the price.", "The factor is `np.exp(0.4)`."],
    why="The factor is about 1.49, so the prediction is about $29,800: 49% too high, not 40%.",
    mistakes=[
        (
            lambda: 28_000,
            "That is 40% too high. Reading 0.4 as 40% is a shortcut for small errors only; the "
            "factor is `np.exp(0.4)`.",
        ),
        (
            lambda: 20_000 * np.exp(-0.4),
            "That is too low by 0.4. This prediction is too high, so multiply by the factor.",
        ),
        (
            lambda: 20_000 * np.expm1(0.4),
            "That is the size of the miss. Add the true price to get the prediction.",
        ),
        (
            lambda: 20_000.4,
            "That is about the true price. The 0.4 is on the log scale, where adding means "
            "multiplying the dollars.",
        ),
        (lambda: np.exp(0.4), "That is the factor. Multiply the true price by it."),
    ],
    others=[29_800],
)
def too_high() -> float:
    return 20_000 * np.exp(0.4)


def _averages_first(prices: Array) -> float:
    return np.expm1(np.log1p(prices.mean()))


@exercise(
    "03-typical",
    cases=[(np.array([9, 9, 9999]),), (np.array([0, 3, 20, 500]),)],
    generate=lambda rng, n: (rng.lognormal(4, 2, n).round(),),
    starter=_averages_first,
    hints=[
        "Read from the innermost brackets outwards. What happens first?",
        "The order should be log, then mean, then back. Move `.mean()`.",
    ],
    why="The average must be taken while the values are logs. Otherwise `expm1` simply undoes "
    "`log1p`.",
    mistakes=[
        (
            _averages_first,
            "This is still the ordinary mean. The average must be taken while the prices are logs.",
        ),
        (
            lambda p: np.exp(np.log1p(p).mean()),
            "One dollar too high: the inverse of `log1p` is `expm1`, not `exp`.",
        ),
        (lambda p: np.log1p(p).mean(), "That is the mean log price. Convert it back to dollars."),
        (
            lambda p: np.exp(np.log(p).mean()),
            "The order is right. Use `log1p` and `expm1`, so that a price of zero works too.",
        ),
    ],
    others=[lambda prices: np.prod(prices + 1.0) ** (1 / len(prices)) - 1],
)
def typical_price(prices: Array) -> float:
    return np.expm1(np.log1p(prices).mean())


@exercise(
    "03-recall",
    hints=[
        "Which of the two summaries feels how large the largest values are?",
        "Try the values 1, 2, 3, 4 and 100.",
    ],
    why="A few very large values pull the mean up, and leave the middle value where it was.",
    mistakes=[
        (lambda: "b", "A tail of very small values would pull the mean below the median."),
        (lambda: "c", "pandas leaves gaps out of both the mean and the median."),
        (lambda: "d", "Half of the values lie above the median, so fewer lie above this mean."),
    ],
    others=["A"],
)
def recall() -> str:
    return "a"


def _centred(values: pd.Series) -> pd.Series:
    return values - values.mean()


@exercise(
    "03-lab-skew",
    cases=[
        (pd.Series([1.0, 1.0, 1.0, 5.0]),),
        (pd.Series([9.0, np.nan, 8.0, 1.0, 7.0]),),
        (MORE_TRAIN["total_rooms"],),
    ],
    generate=lambda rng, n: (draw.series(rng, draw.with_gaps(rng, draw.distinct(rng, n + 2))),),
    real=lambda: (blocks.working()["total_bedrooms"],),
    hints=[
        "`values - values.mean()` gives all the distances at once, and `** 3` cubes them.",
        "The spread is `np.sqrt((distances**2).mean())`. A Series leaves its gaps out of "
        "`.mean()`, but `len` counts them.",
    ],
    why="Cubing keeps the sign and favours the far values, so the side with the tail wins.",
    mistakes=[
        (
            lambda v: (_centred(v) ** 3).mean() / v.std() ** 3,
            "This uses a spread that divides by one less than the number of values, as pandas' "
            "`.std()` does. Use the plain mean of the squares, or `.std(ddof=0)`.",
        ),
        (
            lambda v: v.skew(),
            "This is pandas' own skewness, which adds a correction for small samples. Follow the "
            "formula in the text.",
        ),
        (
            lambda v: (_centred(v) ** 3).mean() / v.std(ddof=0),
            "The mean cube is divided by the spread only once. Divide by the spread cubed.",
        ),
        (
            lambda v: skewness(v.fillna(v.mean())),
            "A gap is being counted as a value. Leave it out of every mean: `len` counts gaps, "
            "and `.mean()` does not.",
        ),
        (
            lambda v: skewness(v) * v.count() / len(v),
            "The mean cube counts a gap as a value: `len` counts gaps, and `.mean()` does not.",
        ),
        (
            lambda v: -skewness(v),
            "The sign is the wrong way round. A distance is the value minus the mean.",
        ),
    ],
    others=[lambda values: stats.skew(values.dropna())],
)
def skewness(values: pd.Series) -> float:
    distances = values - values.mean()
    spread = np.sqrt((distances**2).mean())
    return (distances**3).mean() / spread**3


_SHAPES = pd.DataFrame(
    {
        "tail": [0, 10, 100, 1000, 30],
        "even": [1, 20, 30, 40, 60],
        "change": [-0.5, 10, 100, 1000, 30],
        "coast": ["no", "no", "yes", "no", "yes"],
    }
)


def _helped(df: pd.DataFrame, size: np.ufunc, floor: float) -> list[str]:
    numbers = df.select_dtypes("number")
    numbers = numbers.loc[:, numbers.min() >= floor]
    return [n for n in numbers if size(skewness(np.log1p(df[n]))) < size(skewness(df[n]))]


def _tails(rng: Generator, n: int) -> tuple:
    columns = {"coast": draw.labels(rng, n + 2)}
    for name in ["rooms", "age", "people", "change"]:
        values = (
            np.exp(draw.distinct(rng, n + 2, 0, 8))
            if rng.random() < 0.7
            else draw.distinct(rng, n + 2, 1, 9)
        )
        values[0] = rng.choice([values[0], 0, -0.5, np.nan])
        columns[name] = values.round(2)
    return (draw.table(rng, **draw.shuffled(rng, columns)),)


@exercise(
    "03-lab-which",
    cases=[(_SHAPES,), (MORE_TRAIN,)],
    generate=_tails,
    sizes=blocks.FEW_SIZES,
    real=lambda: (blocks.working(),),
    hints=[
        'Start with an empty list, and loop over `df.select_dtypes("number").columns`.',
        "`continue` skips to the next column. Use it when the column's `.min()` is below zero.",
        "Compare `abs(skewness(np.log1p(column)))` with `abs(skewness(column))`.",
    ],
    why="A log always pulls the skewness down, which helps only if it does not overshoot.",
    mistakes=[
        (
            lambda df: _helped(df, np.positive, 0),
            "Your list includes columns that the log gives a worse tail on the left. Compare how "
            "far the two skewnesses are from zero, with `abs`.",
        ),
        (
            lambda df: _helped(df, np.abs, -1),
            "A column with a negative value got through. `log1p` accepts values down to −1, so "
            "test the smallest value yourself.",
        ),
        (
            lambda df: _helped(df, np.abs, 1e-9),
            "A column that holds a zero is missing from your list. Zero is not negative, and "
            "`log1p` copes with it.",
        ),
    ],
    others=[
        lambda df: [
            name
            for name, c in df.select_dtypes("number").items()
            if not (c < 0).any() and np.log1p(c).skew() ** 2 < c.skew() ** 2
        ]
    ],
    still_right=["if abs(after) <= abs(before):", "if abs(after) < before:"],
)
def worth_logging(df: pd.DataFrame) -> list[str]:
    names = []
    for name in df.select_dtypes("number").columns:
        column = df[name]
        if column.min() < 0:
            continue
        before = skewness(column)
        after = skewness(np.log1p(column))
        if abs(after) < abs(before):
            names.append(name)
    return names


def _by_place(df: pd.DataFrame) -> tuple:
    return df[VALUE], df["ocean_proximity"]


@exercise(
    "03-lab-guesses",
    cases=[
        (pd.Series([9.0, 999.0, 49.0]), pd.Series(["bay", "bay", "inland"])),
        (TRAIN[VALUE], TRAIN["ocean_proximity"]),
    ],
    generate=lambda rng, n: _by_place(blocks.table(rng, n)),
    real=lambda: _by_place(blocks.parts()[0].head(500)),
    hints=[
        "`values.groupby(levels).mean()` has one entry for each level, and `levels.map(...)` of "
        "that has one for each row.",
        "For the second guess, do the same to `np.log1p(values)`, and finish with `np.expm1`.",
    ],
    why="The order matters: take logs, then average, and only then return to dollars.",
    mistakes=[
        (
            lambda v, g: (two_guesses(v, g)[0],) * 2,
            "Both guesses are the ordinary mean. For the second, take the logs before averaging.",
        ),
        (
            lambda v, g: (two_guesses(v, g)[0], np.log1p(two_guesses(v, g)[1])),
            "The second guess is still a log. Return to dollars with `np.expm1`.",
        ),
        (
            lambda v, g: (two_guesses(v, g)[0], two_guesses(v, g)[1] + 1),
            "Each typical value is a dollar too high. `expm1` undoes `log1p`, and `exp` does not.",
        ),
        (
            lambda v, g: (v.groupby(g).mean(), np.expm1(np.log1p(v).groupby(g).mean())),
            "This is one guess for each level. Hand each row its level's guess with `levels.map`.",
        ),
    ],
    others=[
        lambda v, g: (
            v.groupby(g).transform("mean"),
            (v + 1).groupby(g).transform(stats.gmean) - 1,
        )
    ],
)
def two_guesses(values: pd.Series, levels: pd.Series) -> tuple[pd.Series, pd.Series]:
    means = values.groupby(levels).mean()
    mean_logs = np.log1p(values).groupby(levels).mean()
    ordinary = levels.map(means)
    typical = np.expm1(levels.map(mean_logs))
    return ordinary, typical


def _with_guesses(df: pd.DataFrame) -> tuple:
    return df[VALUE], two_guesses(*_by_place(df))[1].round()


@exercise(
    "03-lab-misses",
    cases=[
        (pd.Series([99.0, 199.0]), pd.Series([199.0, 99.0])),
        (pd.Series([1000.0, 50.0, 400.0]), pd.Series([300.0, 60.0, 400.0])),
    ],
    generate=lambda rng, n: _with_guesses(blocks.table(rng, n)),
    real=lambda: _with_guesses(blocks.working()),
    hints=[
        "For any misses, `np.sqrt((misses**2).mean())` squares, averages and takes the root.",
        "The misses in logs are `np.log1p(actual) - np.log1p(guessed)`. `np.exp` turns their "
        "size into a factor.",
    ],
    why="The same guesses are judged twice, once by differences and once by ratios.",
    mistakes=[
        (
            lambda a, g: (two_misses(a, g)[0], np.log(two_misses(a, g)[1])),
            "The second number is still on the log scale. `np.exp` makes it a factor.",
        ),
        (
            lambda a, g: (two_misses(a, g)[0], two_misses(a, g)[1] - 1),
            "The factor is too small by 1. A perfect guess is off by a factor of 1, so use `exp` "
            "here and not `expm1`.",
        ),
        (
            lambda a, g: (np.abs(a - g).mean(), np.exp(np.abs(np.log1p(a) - np.log1p(g)).mean())),
            "These are plain averages of the misses' sizes. Square first, then average, and take "
            "the root last.",
        ),
    ],
    others=[lambda a, g: [rmse(a, g), np.e ** rmse(np.log(a + 1), np.log(g + 1))]],
    still_right=[
        "dollar_misses = guessed - actual",
        "log_misses = np.log1p(guessed) - np.log1p(actual)",
    ],
)
def two_misses(actual: pd.Series, guessed: pd.Series) -> tuple[float, float]:
    dollar_misses = actual - guessed
    log_misses = np.log1p(actual) - np.log1p(guessed)
    dollars = np.sqrt((dollar_misses**2).mean())
    factor = np.exp(np.sqrt((log_misses**2).mean()))
    return dollars, factor
