"""The exercises and the lab of lesson 02."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from coursekit.checking.records import exercise

from . import blocks, draw
from .blocks import MORE_TRAIN, ROWS, TRAIN, VALUE


def _with_gaps(rng: Generator, n: int) -> tuple:
    df = draw.table(rng, year=draw.tied(rng, n), make=draw.labels(rng, n), hp=rng.integers(0, 3, n))
    return (df.mask(rng.random(df.shape) < rng.random(3)),)


@exercise(
    "02-gaps",
    cases=[
        (pd.DataFrame({"hp": [100, np.nan, 200, 150], "tag": ["a", None, None, None]}),),
        (pd.DataFrame({"a": [1, 2], "b": [np.nan, 3], "c": [0, 0]}),),
        (pd.DataFrame({"a": [1, np.nan, 3], "b": [np.nan, np.nan, 0]}),),
    ],
    generate=_with_gaps,
    hints=[
        "`df.isna()` is a table of True and False, and True counts as 1.",
        "The sum of a mask is a count. What is its mean?",
    ],
    why="The mean of zeros and ones is the share of ones, and `.mean()` works down each column.",
    mistakes=[
        (
            lambda df: df.isna().sum(),
            "Those are counts. Divide by the number of rows to get shares.",
        ),
        (lambda df: 100 * df.isna().mean(), "Those are percentages. We want shares from 0 to 1."),
        (
            lambda df: df.notna().mean(),
            "That is the share that is present, not the share that is missing.",
        ),
        (
            lambda df: df.isna().sum() / df.count(),
            "These are the gaps divided by the values that are present, which is what `count` "
            "counts. Divide by all the rows, `len(df)`.",
        ),
    ],
    others=[lambda df: [1 - df[name].count() / len(df) for name in df]],
)
def missing_share(df: pd.DataFrame) -> pd.Series:
    return df.isna().mean()


@exercise(
    "02-typo",
    hints=[
        "Write the five prices in order, before and after the slip.",
        "The median is the third of the five. Has the third changed?",
    ],
    why="The mean goes from 14 to 46.4, while the middle value stays 14. The median resists "
    "outliers.",
    mistakes=[
        (
            lambda: "a",
            "The median depends only on which value is in the middle. Making the largest larger "
            "does not change that.",
        ),
        (
            lambda: "c",
            "The two are the other way round. The mean adds up every value, so it feels the "
            "whole slip.",
        ),
    ],
    others=[" b. "],
)
def typo() -> str:
    return "b"


def _counts_originals(df: pd.DataFrame) -> int:
    return df.duplicated(keep=False).sum()


@exercise(
    "02-repeats",
    cases=[
        (pd.DataFrame({"make": ["kia", "kia", "kia", "bmw"], "price": [9, 9, 9, 30]}),),
        (pd.DataFrame({"make": list("aabbbbac"), "price": [1, 1, 2, 2, 2, 5, 3, 3]}),),
        (pd.DataFrame({"make": list("abcde"), "price": [4, 4, 4, 6, 7]}),),
    ],
    generate=lambda rng, n: (
        draw.table(
            rng, make=draw.labels(rng, n), price=rng.integers(1, 3, n), doors=rng.choice([2, 4], n)
        ),
    ),
    starter=_counts_originals,
    hints=[
        "Three identical rows are one original and two repeats. How many does the function count?",
        "`keep` says which copy is not marked. With `keep=False`, none is spared.",
    ],
    why="By default `duplicated` spares the first copy, and marks only the later ones.",
    mistakes=[
        (
            _counts_originals,
            "The first copy of each repeated row is being counted too. It would be kept.",
        ),
        (
            lambda df: len(df.drop_duplicates()),
            "That is the number of rows that would stay. We want the number that would go.",
        ),
        (lambda df: df.duplicated(), "That marks the right rows. Now count them."),
    ],
    others=[lambda df: len(df) - len(df.drop_duplicates())],
)
def count_repeats(df: pd.DataFrame) -> int:
    return df.duplicated().sum()


_CAPPED = pd.DataFrame(
    {"age": [10, 52, 52, 30], "coast": ["yes", "no", "no", "no"], "rooms": [3, np.nan, 4, 11]}
)


def _other_column_report(df: pd.DataFrame) -> Any:
    rows = {}
    for name, c in df.select_dtypes("number").items():
        rows[name] = [c.max(), c.eq(c.max()).sum(), len(c) - c.count(), c.median(), c.mean()]
    names = ["largest", "at_largest", "missing", "median", "mean"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=names)


def _with_ties(rng: Generator, n: int) -> tuple:
    return (blocks.table(rng, n).assign(change=draw.with_gaps(rng, draw.tied(rng, n))),)


@exercise(
    "02-lab-report",
    cases=[(_CAPPED,), (MORE_TRAIN,)],
    generate=_with_ties,
    sizes=blocks.FEW_SIZES,
    real=lambda: (blocks.working(),),
    hints=[
        '`df.select_dtypes("number")` keeps the numeric columns. On that table, `.mean()`, '
        "`.median()` and `.max()` each give a Series with one entry for each column.",
        "Start from `report = pd.DataFrame()`, and add each Series as a column: "
        '`report["mean"] = numbers.mean()`.',
        "`numbers == numbers.max()` compares every column with its own largest value. The sum of "
        "a mask is a count.",
    ],
    why="Each summary is a Series labelled by column name, so they line up side by side.",
    mistakes=[
        (
            lambda df: column_report(df).assign(missing=df.isna().mean()),
            "`missing` holds the share of gaps, and should hold their number. Sum the mask.",
        ),
        (
            lambda df: column_report(df).assign(missing=df.count()),
            "`missing` holds the number of values that are present. Sum the mask from `isna()`.",
        ),
        (
            lambda df: column_report(df).assign(at_largest=len(df)),
            "`at_largest` holds the number of all the rows. To count only the `True` entries of a "
            "mask, use `.sum()`.",
        ),
        (
            lambda df: column_report(df).T,
            "The table is on its side: each numeric column of `df` should be a row. `.T` turns it.",
        ),
        (
            lambda df: column_report(df).reindex(df.columns).assign(missing=df.isna().sum()),
            "The text column has a row too. Take every summary from the numeric columns alone.",
        ),
        (lambda df: column_report(df).reset_index(drop=True), "should be labelled"),
    ],
    others=[_other_column_report],
)
def column_report(df: pd.DataFrame) -> pd.DataFrame:
    numbers = df.select_dtypes("number")
    report = pd.DataFrame()
    report["missing"] = numbers.isna().sum()
    report["mean"] = numbers.mean()
    report["median"] = numbers.median()
    report["largest"] = numbers.max()
    report["at_largest"] = (numbers == numbers.max()).sum()
    return report


def _with_levels(rng: Generator, n: int) -> tuple | None:
    price = draw.with_gaps(rng, draw.numbers(rng, n, 1, 99))
    df = draw.table(rng, rent=draw.numbers(rng, n), make=draw.labels(rng, n), price=price)
    medians = df.groupby("make")["price"].median().round(6)
    return (df, "make", "price") if medians.is_unique and medians.notna().all() else None


@exercise(
    "02-lab-levels",
    cases=[
        (TRAIN, "ocean_proximity", VALUE),
        (MORE_TRAIN, "ocean_proximity", "median_income"),
        (ROWS.rename(columns={"ocean_proximity": "coast"}), "coast", VALUE),
    ],
    generate=_with_levels,
    real=lambda: (blocks.working(), "ocean_proximity", VALUE),
    hints=[
        "`df.groupby(column)[target]` gathers the targets of each level. Its `.size()` counts "
        "them, and its `.median()` gives their middle.",
        "Put those two Series in a table, as in the first step. Then use "
        '`sort_values("median", ascending=False)`.',
    ],
    why="A count belongs beside every summary of a group, since it says how far to trust it.",
    mistakes=[
        (
            lambda df, c, t: compare_levels(df, c, t).sort_index(),
            "The numbers are right, but the levels are in alphabetical order. `sort_values` "
            "returns a new table, which is the one to return.",
        ),
        (
            lambda df, c, t: compare_levels(df, c, t).iloc[::-1],
            "The lowest median comes first. Sort with `ascending=False`.",
        ),
        (
            lambda df, c, t: (
                df.groupby(c)[t].agg(rows="size", median="mean").sort_values("median").iloc[::-1]
            ),
            "The column called `median` holds each level's mean.",
        ),
        (
            lambda df, c, t: compare_levels(df, c, t).reset_index(),
            "The levels are in a column of their own. Leave them as the row labels.",
        ),
        (lambda df, c, t: compare_levels(df, c, t).reset_index(drop=True), "should be labelled"),
    ],
    others=[
        lambda df, c, t: (
            df.groupby(c).agg(median=(t, "median"), rows=(t, "size")).nlargest(99, "median")
        )
    ],
)
def compare_levels(df: pd.DataFrame, column: str, target: str) -> pd.DataFrame:
    groups = df.groupby(column)[target]
    table = pd.DataFrame()
    table["rows"] = groups.size()
    table["median"] = groups.median()
    return table.sort_values("median", ascending=False)


_RELATED = pd.DataFrame(
    {
        "noise": [2, 1, 1, 2, 2],
        "age": [50, 40, 30, 10, 20],
        "coast": ["no", "no", "no", "yes", "yes"],
        "rooms": [1, 3, 2, 5, 4],
        "value": [1, 2, 3, 4, 5],
    }
)


def _correlations(df: pd.DataFrame, target: str) -> pd.Series:
    return df.corr(numeric_only=True)[target]


def _to_correlate(rng: Generator, n: int) -> tuple:
    df = blocks.table(rng, n + 2, "median_income", "households", gaps=False)
    return (
        df,
        str(rng.choice([VALUE, "households"])),
        draw.whole(rng, 1, len(blocks.features_of(df))),
    )


@exercise(
    "02-lab-strongest",
    cases=[(_RELATED, "value", 2), (MORE_TRAIN, VALUE, 3), (MORE_TRAIN, "households", 1)],
    generate=_to_correlate,
    real=lambda: (blocks.working(), VALUE, 3),
    hints=[
        "`df.corr(numeric_only=True)[target]` is a Series of correlations, labelled by column.",
        "Drop the target's own entry, and remove the signs with `.abs()`. After sorting, the "
        "names are in `.index`.",
    ],
    why="A correlation of −0.9 helps a prediction as much as one of 0.9, so only the size counts.",
    mistakes=[
        (
            lambda df, t, n: _correlations(df, t).drop(t).nlargest(n).index,
            "These are the highest correlations, so a strong negative one is passed over. Rank "
            "them by size, without their signs.",
        ),
        (
            lambda df, t, n: _correlations(df, t).abs().nlargest(n).index,
            "The target heads your list, because it goes perfectly with itself. Leave it out.",
        ),
        (
            lambda df, t, n: _correlations(df, t).drop(t).abs().nsmallest(n).index,
            "These are the weakest columns. Sort with `ascending=False`.",
        ),
        (
            lambda df, t, n: _correlations(df, t).drop(t).abs().nlargest(n),
            "These are the right columns' strengths. Return their names, which are the `.index`.",
        ),
    ],
    others=[
        lambda df, t, n: sorted(
            df.select_dtypes("number").columns.drop(t), key=lambda c: -abs(df[c].corr(df[t]))
        )[:n]
    ],
    still_right=["return ranked.index[:n]"],
)
def strongest(df: pd.DataFrame, target: str, n: int) -> list[str]:
    correlations = df.corr(numeric_only=True)[target]
    strength = correlations.drop(target).abs()
    ranked = strength.sort_values(ascending=False)
    return ranked.index[:n].tolist()


_PEOPLE = pd.DataFrame(
    {
        "population": [200, 700, 300, 900, 600, 500, 250],
        "households": [100, 100, 100, 10, 100, 200, 100],
        "median_income": [3, 2, 5, 4, 3, 6, 2],
    }
)


def _above(df: pd.DataFrame, limit: float) -> pd.DataFrame:
    return crowded(df, 0).query(f"per_household > {limit}")


def _other_crowded(df: pd.DataFrame, factor: float) -> Any:
    df = df.copy()
    df["per_household"] = df.population / df.households
    df = df.sort_values("per_household", ascending=False)
    keep = df.per_household > df.per_household.median() * factor
    return df.loc[keep, ["population", "households", "per_household"]]


def _untied(df: pd.DataFrame) -> pd.DataFrame:
    """Keep one of any equally crowded rows, since the task leaves their order open."""
    return df[~(df["population"] / df["households"]).duplicated()]


@exercise(
    "02-lab-crowded",
    cases=[(_PEOPLE, 2), (MORE_TRAIN, 1.2)],
    generate=lambda rng, n: (
        _untied(blocks.table(rng, n, "population", "households", gaps=False)),
        draw.number(rng, 0.3, 1.2),
    ),
    real=lambda: (_untied(blocks.working()), 2),
    hints=[
        'Pick the two columns with `df[["population", "households"]]`, and add their ratio with '
        "`assign`, which leaves `df` as it was.",
        "The limit is `factor` times the median of the new column. Keep the rows above it with a "
        "mask, and sort them with `ascending=False`.",
    ],
    why="Neither column looks wrong alone. It is their ratio that gives these rows away.",
    mistakes=[
        (
            _above,
            "These rows have more than `factor` people to a household. The limit is `factor` "
            "times the median.",
        ),
        (
            lambda df, f: _above(df, f * (df["population"] / df["households"]).mean()),
            "These rows are above `factor` times the mean, which the odd rows themselves drag "
            "upwards. Use the median.",
        ),
        (
            lambda df, f: crowded(df, f).reindex(df.index).dropna(),
            "The right rows are there, in their old order. Put the most crowded first.",
        ),
        (
            lambda df, f: crowded(df, f).iloc[::-1],
            "The least crowded row comes first. Sort with `ascending=False`.",
        ),
        (
            lambda df, f: df.join(crowded(df, f)["per_household"], how="right"),
            "The rows are right, but all the other columns came too. Return just the three.",
        ),
    ],
    others=[_other_crowded],
    still_right=["table = df[['households', 'population']].assign(per_household=ratio)"],
)
def crowded(df: pd.DataFrame, factor: float) -> pd.DataFrame:
    ratio = df["population"] / df["households"]
    table = df[["population", "households"]].assign(per_household=ratio)
    limit = factor * ratio.median()
    odd = table[ratio > limit]
    return odd.sort_values("per_household", ascending=False)
