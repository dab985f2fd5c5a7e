"""What is worth saying about the rows that a model is asked to predict."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from anytable.model.folds import BOTH, LATER, NEW_GROUP
from helpers.method.inputs import Array, Rows, did_you_mean
from helpers.method.notes import count

if TYPE_CHECKING:
    from anytable.model.model import Model


class Caution(NamedTuple):
    """A sentence that is true of some rows, their positions, and any column that it concerns."""

    sentence: str
    rows: Array
    column: str | None = None

    def in_full(self, rows: pd.DataFrame) -> str:
        """Return the sentence, then the labels of its rows and an example of their values."""
        text = f"{self.sentence} This concerns {count(len(self.rows), 'row')}: "
        text += listing(rows.index[self.rows].tolist(), most=5)
        if self.column in rows.columns:
            example = rows[self.column].iloc[self.rows].dropna().head(1).tolist()
            if example:
                text += f" (such as {example[0]!r})"
        return text + "."


def by_row(found: list[Caution], size: int) -> list[str]:
    """Return for each row the sentences that are true of it."""
    remarks = np.full(size, "", dtype=object)
    for caution in found:
        remarks[caution.rows] += " " + caution.sentence
    return [remark.strip() for remark in remarks]


def listing(names: Collection[Any], most: int = 8) -> str:
    """Quote the first few names."""
    shown = ", ".join(map(repr, list(names)[:most]))
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def misspelt_keys(rows: Rows, known: Collection[str], size: int) -> list[Caution]:
    """Point out keys of dicts that name no training column, but come close to one."""
    if isinstance(rows, Mapping):
        holders = {key: list(range(size)) for key in rows}
    elif isinstance(rows, list):
        holders = {}
        for position, row in enumerate(rows):
            for key in row:
                holders.setdefault(key, []).append(position)
    else:
        return []
    found = []
    for key in holders.keys() - set(known):
        sentence = f"{key!r} is not a column of the training rows, so it was ignored."
        if advice := did_you_mean(key, known):
            sentence += f" {advice}"
        found.append(Caution(sentence, np.array(holders[key])))
    return sorted(found, key=lambda caution: caution.sentence)


def cautions(
    model: Model, typed: pd.DataFrame, prepared: pd.DataFrame, kinds: Array, predictions: Array
) -> list[Caution]:
    """Point out new kinds of row, values unlike those of training, and wild predictions."""
    found = []
    for kind in (NEW_GROUP, LATER, BOTH):
        what = f"The prediction is for {model.novelty.describe(kind)}"
        if kind not in model.fits:
            what += ", a kind of row too rare in training to judge. The range may be too narrow."
        elif kind == LATER:
            continue  # That is what most predictions are for, and the range allows for it.
        else:
            what += ", with a range measured on such rows."
        found.append(Caution(what, np.flatnonzero(kinds == kind)))
    far = (
        f"{model.novelty.time!r} lies beyond the training rows by over half of their span, which "
        "is further ahead than the range was measured: do not trust the result."
    )
    found.append(Caution(far, np.flatnonzero(model.novelty.later(typed, by=0.5))))
    later = (kinds == LATER) | (kinds == BOTH)
    for feature in model.encoder.features:
        for mask, sentence in feature.remarks(prepared):
            if feature.name == model.novelty.time:
                mask = mask & ~later
            if feature.name in typed and typed[feature.name][mask].isna().all():
                # The gap is in the user's own column, and not in a part such as a date's month.
                sentence = sentence.replace(repr(feature.columns[0]), repr(feature.name))
            found.append(Caution(sentence, np.flatnonzero(mask), feature.columns[0]))
    low, high = model.target_range
    wild = np.abs(predictions - (low + high) / 2) > high - low
    outside = f"The prediction is far outside the training targets, {low:,.6g} to {high:,.6g}"
    found.append(Caution(f"{outside}: do not trust it.", np.flatnonzero(wild)))
    return list({caution.sentence: caution for caution in found if len(caution.rows)}.values())
