"""The exercises and the lab of lesson 08."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from coursekit.checking.records import exercise
from helpers.method.inputs import Array
from helpers.method.linear import fit_linear
from helpers.method.textbook import one_hot, top_levels

from . import blocks, contest, draw, table_rules
from .blocks import MORE_ROWS, MORE_TRAIN, ROWS, TRAIN, VALUE


@exercise(
    "08-year",
    hints=[
        "Substitute age = 2017 − year into `intercept + weight * age`, and multiply out.",
        "The result is another straight line in year. Can least squares find that line?",
    ],
    why="The weight changes sign and the intercept absorbs the 2017, so every prediction is the "
    "same. Age is only easier to read.",
    mistakes=[
        (
            lambda: "a",
            "The intercept can absorb any constant that is added to a column, so large values do "
            "least squares no harm.",
        ),
        (
            lambda: "c",
            "Age loses nothing: you can get the year back from it. The two columns hold the same "
            "information.",
        ),
    ],
    others=["b)"],
)
def year() -> str:
    return "b"


def _flags(values: list, levels: list) -> Array:
    return np.array([[value == level for level in levels] for value in values], dtype=float)


@exercise(
    "08-encode",
    cases=[
        (["kia", "ford", "kia"], ["kia", "ford"]),
        (["bmw", "audi", "fiat", "bmw"], ["kia", "bmw", "audi"]),
        (["b"], ["a", "b", "c"]),
        (["4dr_suv", "suv"], ["suv", "van"]),
    ],
    generate=lambda rng, n: (
        draw.labels(rng, n).tolist(),
        rng.permutation(draw.NAMES)[: draw.whole(rng, 1, 5)].tolist(),
    ),
    hints=[
        "Start with one value. Its row is `[value == level for level in levels]`.",
        "Build such a row for each value. True and False will do for 1 and 0.",
    ],
    why="The columns come from `levels` alone, so one car is encoded just as it would be among "
    "thousands.",
    mistakes=[
        (
            lambda v, levels: _flags(v, levels).T,
            "Rows and columns are swapped. There should be a row for each value.",
        ),
        (
            lambda v, levels: _flags(v, sorted(set(v))),
            "The columns come from the values that happen to be present, as with "
            "`pd.get_dummies`. They must come from `levels`.",
        ),
        (
            lambda v, levels: _flags(v, sorted(levels)),
            "The levels were sorted. Keep their order, or the weights will meet the wrong columns.",
        ),
        (
            lambda v, levels: _flags(v, levels).ravel(),
            "The entries are right, but they are all in one list. Start a new row for each value.",
        ),
    ],
    others=[lambda v, levels: pd.get_dummies(v).reindex(columns=levels, fill_value=False)],
    still_right=["return [[value == level for level in levels] for value in values]"],
)
def encode(values: list, levels: list) -> list:
    return [[int(value == level) for level in levels] for value in values]


def _relearns(train_values: pd.Series, val_values: pd.Series, n: int) -> Array:
    levels = val_values.value_counts().index[:n]
    return np.column_stack([val_values == level for level in levels]) * 1


def _train_and_val(rng: Generator, n: int) -> tuple:
    train = draw.series(rng, draw.ranked_labels(rng, n, draw.NAMES[:4]))
    val = draw.series(rng, draw.labels(rng, n, draw.NAMES[:4]))
    return train, val, draw.whole(rng, 1, train.nunique())


@exercise(
    "08-levels",
    cases=[
        (
            pd.Series(["ford", "ford", "ford", "kia", "kia", "bmw"]),
            pd.Series(["kia", "kia", "ford"]),
            2,
        ),
        (pd.Series(list("cbbbaa")), pd.Series(list("aaaacc")), 2),
        (pd.Series(list("dccbbbaaaa")), pd.Series(list("ddddcccbba")), 3),
    ],
    generate=_train_and_val,
    starter=_relearns,
    hints=[
        "The model's first weight belongs to the commonest training level. Whose is the first "
        "column here?",
        "Learn the levels from `train_values`, and apply them to `val_values`.",
    ],
    why="Levels are learned once, from training rows. Relearning them gives a matrix of the "
    "right shape and the wrong meaning.",
    mistakes=[
        (
            _relearns,
            "The levels are still learned from the validation rows, so the columns need not "
            "match the model's weights.",
        ),
        (
            lambda t, v, n: _relearns(t, t, n),
            "The levels are right, but you encoded the training values. Encode the validation "
            "values.",
        ),
        (
            lambda t, v, n: _flags(v, pd.concat([t, v]).value_counts().index[:n]),
            "The validation rows still have a say in the levels. Use the training rows alone.",
        ),
        (
            lambda t, v, n: _flags(v, t.unique()[:n]),
            "Those are the first levels to appear in training. The model used the commonest.",
        ),
    ],
    others=[lambda t, v, n: one_hot(v.to_frame("x"), top_levels(t.to_frame("x"), ["x"], n))],
    still_right=[
        "return np.column_stack([val_values == level for level in levels]) / 1",
        "return np.column_stack([val_values == level for level in levels])",
    ],
)
def validation_columns(train_values: pd.Series, val_values: pd.Series, n: int) -> Array:
    levels = train_values.value_counts().index[:n]
    return np.column_stack([val_values == level for level in levels]) * 1


@exercise(
    "08-recall",
    hints=[
        "Columns are dependent when one can be built from multiples of the others.",
        "Which pair is the same measurement twice?",
    ],
    why="One column is an exact multiple of the other, so many pairs of weights fit equally well.",
    mistakes=[
        (lambda: "a", "They go together closely, but neither can be built exactly from the other."),
        (lambda: "b", "A square is not a multiple: it bends, and so adds something new."),
        (lambda: "d", "A log is not a multiple: it bends, and so adds something new."),
    ],
    others=["C"],
)
def recall() -> str:
    return "c"


def _counts(values: pd.Series, minimum: int) -> pd.Series:
    return values.value_counts().loc[lambda counts: counts >= minimum]


@exercise(
    "08-lab-levels",
    cases=[
        (pd.Series(["bay", "inland", "isle", "inland", "bay", "inland"]), 2),
        (pd.Series(list("abbcccccddddeee")), 3),
        (pd.Series(list("abbccc")), 1),
    ],
    generate=lambda rng, n: (draw.series(rng, draw.ranked_labels(rng, n)), draw.whole(rng, 1, 4)),
    real=lambda: (blocks.parts()[0]["ocean_proximity"], 50),
    hints=[
        "`values.value_counts()` counts the levels, commonest first, with the levels as its index.",
        "Keep the counts that reach `minimum` with a mask. Then `.index[1:]` leaves out the first.",
    ],
    why="The level that is left out shares the intercept, so the dummies never add up to the ones.",
    mistakes=[
        (
            lambda v, m: _counts(v, m).index,
            "The commonest level is still there. Leave it out, to avoid the dummy variable trap.",
        ),
        (
            lambda v, m: _counts(v, m + 1).index[1:],
            "A level with exactly `minimum` rows is missing. It should be kept.",
        ),
        (
            lambda v, m: _counts(v, m).index[:-1],
            "The rarest of these levels was left out. Leave out the commonest, which comes first.",
        ),
        (lambda v, m: _counts(v, 1).index[1:], "Levels with too few rows are still there."),
        (
            lambda v, m: _counts(v, m).iloc[1:],
            "These are the right levels' counts. Return their names, which are the `.index`.",
        ),
    ],
    others=[
        lambda values, minimum: [
            level for level, count in values.value_counts().items() if count >= minimum
        ][1:]
    ],
    still_right=["return common.index[1:]"],
)
def levels_to_keep(values: pd.Series, minimum: int) -> list[str]:
    counts = values.value_counts()
    common = counts[counts >= minimum]
    return common.index[1:].tolist()


def _with_age(df: pd.DataFrame) -> pd.DataFrame:
    return df.assign(homes=np.where(df["housing_median_age"] > 35, "old", "new"))


def _other_block_features(train: pd.DataFrame, rows: pd.DataFrame, minimum: int) -> Any:
    tables = [blocks.filled(train, rows, blocks.features_of(train))]
    for name in train.columns.drop([*blocks.features_of(train), VALUE]):
        counts = train[name].value_counts().iloc[1:]
        levels = [f"{name}={level}" for level in counts[counts >= minimum].index]
        dummies = pd.get_dummies(rows[name], prefix=name, prefix_sep="=", dtype=int)
        tables.insert(0, dummies.reindex(columns=levels, fill_value=0))
    return pd.concat(tables, axis=1)


def _with_two_texts(rng: Generator, n: int) -> tuple | None:
    train, rows = (
        part.assign(homes=rng.choice(["old", "new", "mixed"], len(part)))
        for part in blocks.pair(rng, n + 1)
    )
    counts = [train[name].value_counts() for name in ["ocean_proximity", "homes"]]
    tied = any((count == count.max()).sum() > 1 for count in counts)
    return None if tied else (train, rows, draw.whole(rng, 1, 3))


@exercise(
    "08-lab-features",
    cases=[(TRAIN, ROWS, 1), (TRAIN, ROWS, 2), (_with_age(MORE_TRAIN), _with_age(MORE_ROWS), 2)],
    generate=_with_two_texts,
    sizes=blocks.FEW_SIZES,
    real=lambda: (*blocks.parts(), 50),
    assess=table_rules.all_numbers(TRAIN, ROWS, 1),
    hints=[
        '`train.select_dtypes("number")` has the numeric columns, and '
        '`train.select_dtypes(exclude="number")` the text. Fill the first kind as in earlier labs.',
        "Use two loops, one over the text columns and one over "
        "`levels_to_keep(train[column], minimum)`.",
        'Inside them, `X[f"{column}={level}"] = (rows[column] == level) * 1` adds one dummy.',
    ],
    why="The columns depend only on `train`, so any rows get the same ones in the same order.",
    mistakes=[
        (
            lambda train, rows, m: block_features(
                train, rows.fillna(rows.median(numeric_only=True)), m
            ),
            "The gaps hold the medians of `rows`. Learn the fill from `train`.",
        ),
        (
            lambda train, rows, m: block_features(train, rows, m).join(rows[VALUE]),
            "The target is among the features, where a model could read it off.",
        ),
        (
            lambda train, rows, m: block_features(train, rows, m).rename(
                columns=lambda name: name.split("=")[-1]
            ),
            "The numbers are right. Name each dummy by its column and its level, as in "
            "`ocean_proximity=NEAR BAY`.",
        ),
        (
            lambda *case: block_features(*case).apply(lambda c: c == 1 if "=" in c.name else c),
            "not stored as numbers",
        ),
    ],
    others=[_other_block_features],
    still_right=[
        "numbers = rows.select_dtypes('number').columns.drop('median_house_value')",
        "for column in rows.select_dtypes(exclude='number').columns:",
        "X[f'{column}={level}'] = (rows[column] == level) / 1",
    ],
)
def block_features(train: pd.DataFrame, rows: pd.DataFrame, minimum: int) -> pd.DataFrame:
    numbers = train.select_dtypes("number").columns.drop("median_house_value")
    X = rows[numbers].fillna(train[numbers].median())
    for column in train.select_dtypes(exclude="number").columns:
        for level in levels_to_keep(train[column], minimum):
            X[f"{column}={level}"] = (rows[column] == level) * 1
    return X


_DUMMIES = pd.DataFrame({"bay": [1.0, 1.0, 0.0, 0.0], "inland": [0.0, 0.0, 1.0, 1.0]})
_LINE = pd.DataFrame({"income": [1.0, 2.0, 3.0]})


def _dependent(rng: Generator, n: int) -> tuple:
    """Return tables with a full set of dummies, which holds in the new rows too."""
    X, y = draw.regression(rng, n + 4, most=2)
    both = np.vstack([X, draw.rows_like(rng, X)])
    bay = np.append([0.0, 1.0], rng.integers(2, size=len(both) - 2))
    table = draw.table(
        rng, **dict(zip(["age", "income"], both.T, strict=False)), bay=bay, inland=1 - bay
    )
    return table.iloc[: len(y)], pd.Series(y, table.index[: len(y)]), table.iloc[len(y) :]


def _real_features() -> tuple:
    train, val = blocks.parts()
    return block_features(train, train, 50), train[VALUE], block_features(train, val, 50)


@exercise(
    "08-lab-fit",
    cases=[
        (_LINE, pd.Series([30.0, 50.0, 70.0]), pd.DataFrame({"income": [0.0, 5.0]})),
        (_DUMMIES, pd.Series([1.0, 3.0, 5.0, 7.0]), _DUMMIES.iloc[[3, 0]]),
    ],
    generate=_dependent,
    real=_real_features,
    hints=[
        "Put a column of ones in front of each table with `np.column_stack`.",
        "`np.linalg.lstsq(A, y_train)[0]` gives weights even when columns are dependent, which "
        "`inv` and `solve` do not.",
    ],
    why="With `lstsq`, an idea that happens to repeat another column does no harm.",
    mistakes=[
        (
            lambda X, y, new: new @ np.linalg.lstsq(X, y)[0],
            "This fit has no intercept. Add the column of ones to both tables.",
        ),
        (
            lambda X, y, new: fit_predict(X, y, new) - fit_predict(X, y, 0 * new),
            "Every prediction lacks the intercept. `X_new` needs its column of ones too.",
        ),
        (
            lambda X, y, new: fit_predict(X, y, X),
            "These are the predictions for the training rows. Predict for `X_new`.",
        ),
    ],
    others=[lambda X, y, new: fit_linear(X, y).predict(new)],
)
def fit_predict(X_train: pd.DataFrame, y_train: pd.Series, X_new: pd.DataFrame) -> Array:
    A_train = np.column_stack([np.ones(len(X_train)), X_train])
    A_new = np.column_stack([np.ones(len(X_new)), X_new])
    w = np.linalg.lstsq(A_train, y_train)[0]
    return A_new @ w


def _plain(train: pd.DataFrame, rows: pd.DataFrame) -> Array:
    X_train, X_rows = block_features(train, train, 50), block_features(train, rows, 50)
    return fit_predict(X_train, train[VALUE], X_rows)


def _with_value_per_room(df: pd.DataFrame) -> pd.DataFrame:
    return df.assign(per_room=df[VALUE] / df["total_rooms"])


@exercise(
    "08-lab-beat",
    assess=contest.beat(_plain, by=0.03),
    hints=[
        "Add your new columns to both tables, and `block_features` will pick them up. The totals "
        "have long tails, so try their logs.",
        "Value does not rise steadily to the north or the east. A category for the place, such as "
        "a square of the map, lets each place have its own weight.",
        '`(2 * part["latitude"]).round().astype(str)` names a strip half a degree wide. Join it '
        "to the same for longitude with `+`, and you have a square.",
    ],
    why="A linear model is only as good as its columns, so that is where to look for gains.",
    mistakes=[
        (_plain, "The goal is"),
        (
            lambda train, rows: _plain(*map(_with_value_per_room, [train, rows])),
            contest.READS_THE_ANSWER,
        ),
        (
            lambda train, rows: _plain(train, rows.fillna(rows.median(numeric_only=True))),
            contest.LEARNS_FROM_ROWS,
        ),
    ],
    others=[contest.with_neighbours],
)
def my_predictions(train: pd.DataFrame, rows: pd.DataFrame) -> Array:
    tables = []
    for part in [train, rows]:
        logs = np.log1p(part[["total_rooms", "population", "households"]]).add_prefix("log_")
        north = (2 * part["latitude"]).round().astype(str)
        east = (2 * part["longitude"]).round().astype(str)
        tables.append(part.join(logs).assign(square=north + east))
    X_train = block_features(tables[0], tables[0], 50)
    X_rows = block_features(tables[0], tables[1], 50)
    return fit_predict(X_train, train["median_house_value"], X_rows)
