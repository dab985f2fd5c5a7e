"""What is worth saying about the rows that a model is asked to predict."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from anytable.model.contributions import Columns
from anytable.model.folds import BOTH, LATER, NEW_GROUP, Novelty
from helpers.method.features.categories import Codes
from helpers.method.features.numeric import Feature, Number
from helpers.method.inputs import Array, Rows, did_you_mean
from helpers.method.notes import Remark, count

Finding = tuple[str, Array, str]  # A kind of remark, a mask of rows, and what is true of them.
SCALE_TOPS = 1, 5, 10, 100  # Where shares, ratings and percentages end.


def in_full(remark: Remark, rows: pd.DataFrame) -> Remark:
    """Add to a remark the labels of its rows, and an example of their values."""
    brief = remark.brief or remark.text
    text = f"{brief} This concerns {count(len(remark.rows), 'row')}: "
    text += listing(rows.index[remark.rows].tolist(), most=5)
    if remark.column in rows.columns:
        values = np.asarray(rows[remark.column].array[remark.rows], dtype=object)
        if (examples := values[pd.notna(values)]).size:
            text += f" (such as {examples[0]!r})"
    return remark._replace(text=f"{text}.", brief=brief)


def by_row(said: list[Remark], size: int) -> list[str]:
    """Return for each row the sentences that are true of it."""
    sentences = np.full(size, "", dtype=object)
    for remark in said:
        sentences[remark.rows] += " " + (remark.brief or remark.text)
    return [text.strip() for text in sentences]


def listing(names: Collection[Any], most: int = 8) -> str:
    """Quote the first few names."""
    shown = ", ".join(map(repr, list(names)[:most]))
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def misspelt_keys(rows: Rows, known: Collection[str], size: int) -> list[Remark]:
    """Point out keys of dicts that name no training column, and suggest any that is close."""
    dicts = [rows] if isinstance(rows, Mapping) else rows if isinstance(rows, list) else []
    said = []
    for key in dict.fromkeys(key for row in dicts for key in row if key not in known):
        text = f"{key!r} is not a column of the training rows, so it was ignored."
        holders = np.flatnonzero(np.resize([key in row for row in dicts], size))
        said.append(Remark("stray key", f"{text} {did_you_mean(key, known)}".strip(), rows=holders))
    return said


def on_kinds(
    novelty: Novelty, judged: Collection[str], typed: pd.DataFrame, kinds: dict[str, Array]
) -> list[Remark]:
    """Point out rows of a new group, of a kind that was not ``judged``, or far in the future."""
    said = []
    for kind in (NEW_GROUP, LATER, BOTH):
        if kind not in kinds:
            continue
        text = f"The prediction is for {novelty.describe(kind)}"
        if kind not in judged:
            text += ", a kind of row too rare in training to judge. The range may be too narrow."
        elif kind == LATER:
            continue  # That is what most predictions are for, and the range allows for it.
        else:
            text += ", with a range measured on such rows."
        said.append(Remark(kind, text, rows=np.flatnonzero(kinds[kind])))
    far = (
        f"{novelty.time!r} lies beyond the training rows by over half of their span, which "
        "is further ahead than the range was measured: do not trust the result."
    )
    return [*said, Remark("far ahead", far, rows=np.flatnonzero(novelty.later(typed, by=0.5)))]


def on_values(
    feature: Feature,
    typed: pd.DataFrame,
    prepared: Columns,
    unknown: Array,
    expected: Array | bool,
) -> list[Remark]:
    """Point out values unlike those of training, except in the rows where that is ``expected``."""
    said, column = [], feature.columns[0]
    for kind, mask, predicate in _findings(feature, prepared, unknown):
        if not mask.any():
            continue
        rows, subject = np.flatnonzero(mask & np.logical_not(expected)), column
        part = kind == "gap" and feature.name != column and feature.name in typed
        if part and typed[feature.name].iloc[rows].isna().all():
            subject = feature.name  # The gap is in the user's date, say, and not in its month.
        said.append(Remark(kind, f"{subject!r} {predicate}.", column, rows))
    return said


def _findings(feature: Feature, prepared: Columns, unknown: Array) -> list[Finding]:
    """Say what in a feature's column is unlike anything seen in training."""
    column = feature.columns[0]
    found = _out_of_range(feature, prepared.numbers(column)) if isinstance(feature, Number) else []
    if not unknown.any():
        return found
    blank = unknown.copy()
    if not isinstance(feature, Number):
        blank[unknown] = pd.isna(prepared.rows[column].to_numpy()[unknown])
    if isinstance(feature, Codes):  # Its `Number` speaks of the gaps.
        new = "has a value unseen in training, so it is less sure"
        return [("unseen level", unknown & ~blank, new)]
    return [
        *found,
        ("gap", blank, "is missing, and was treated as average"),
        ("unseen level", unknown & ~blank, "has a level unseen in training, treated as average"),
    ]


def _out_of_range(number: Number, values: Array) -> list[Finding]:
    low, (least, most) = number.low, number.limits
    if not ((values < low) | (values > number.high)).any():
        return []
    z = number.z_scores(values.copy())  # They may be the caller's own.
    wild = (z < least - 1e-9) | (z > most + 1e-9)
    # Zero may be a wall: nothing in training came near it, or reached it, or passed it.
    near_zero = low / 2 if low > number.fill / 10 else 0
    past_wall = values <= near_zero if low > number.fill / 30 else values < 0
    impossible = past_wall & (values < low) & (low >= 0) & ~wild
    known = f"its training range, {low:g} to {number.high:g}"
    held = f"is far outside {known}, so a less extreme value was used: do not trust the result"
    return [
        ("wild value", wild, held),
        ("impossible value", impossible, f"is below {known}, and may be impossible: check it"),
    ]


def on_predictions(predictions: Array, low: float, high: float) -> list[Remark]:
    """Point out predictions unlike the training targets, which ran from ``low`` to ``high``."""
    wild = np.abs(predictions - (low + high) / 2) > high - low
    negative = (predictions < 0) & (low >= 0) & ~wild
    outside = f"The prediction is far outside the training targets, {low:,.6g} to {high:,.6g}"
    top = next((top for top in SCALE_TOPS if low >= 0 and 0.9 * top <= high <= top), np.inf)
    past_top = (predictions > top) & ~wild
    check = "The prediction is {}, which no training target was: check that it can be.".format
    return [
        Remark("wild prediction", f"{outside}: do not trust it.", rows=np.flatnonzero(wild)),
        Remark("negative prediction", check("negative"), rows=np.flatnonzero(negative)),
        Remark("past the top", check(f"over {top}"), rows=np.flatnonzero(past_top)),
    ]
