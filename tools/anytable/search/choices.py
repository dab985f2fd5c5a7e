"""What `fit_table` decided, in words."""

import numpy as np
import pandas as pd

from anytable.model.landmarks import Landmarks
from anytable.model.remarks import listing
from anytable.model.times import times
from anytable.model.training import Training, level_caps
from anytable.search.search import Outcome, Search
from helpers.method.features.categories import Codes
from helpers.method.features.numeric import HoldLatest
from helpers.method.inputs import Array
from helpers.method.notes import Remark, count, rounded

SENTENCES = {
    "lines": "Standardised {} (lesson 09).",
    "levels": "One-hot encoded {}; a level needs two rows to get a column (lesson 08).",
    "ids": "Kept {}, which looks like a running number, since the target drifts along it.",
    "logs": "Added logs of the long-tailed {} (lesson 03).",
    "bends": "Let {} bend (lesson 13).",
    "seasons": "Let the target follow the seasons of {}.",
    "words": "Gave a weight to each common word in {} (lesson 13).",
    "codes": "Also treated the values of {} as categories (lesson 13).",
}


def describe(search: Search, outcome: Outcome, training: Training, used: list[str]) -> list[str]:
    """Return a sentence for each ordinary decision."""
    said, y = [], training.y
    if gaps := [name for name in used if training.rows[name].hasnans]:
        said.append(
            f"Gaps in {listing(gaps)}: numbers get the training median (lesson 07) and a "
            "column that marks the gap. A missing category is a level of its own."
        )
    if copies := len(y) - len(np.unique(training.records)):
        said.append(
            f"Kept {count(copies, 'repeat')} of other rows. Each was held out together with "
            "its twin, or it would have flattered the error (lesson 12)."
        )
    if dates := search.found.dates:
        months = [search.month] if search.month is not None and search.time in dates else []
        said.append(f"Turned {listing(dates + months)} into a count of days.")
    kept: dict[str, dict[str, None]] = {idea: {} for idea in SENTENCES}
    for term in outcome.trial.terms:
        name = term.feature.columns[0] if isinstance(term.feature, Codes) else term.feature.name
        kept[term.idea.removeprefix("more_")][name] = None
    said += [SENTENCES[idea].format(listing(names)) for idea, names in kept.items() if names]
    tried = {t.idea.removeprefix("more_") for t in outcome.trial.design.terms.values() if t}
    optional = "logs", "bends", "seasons", "words", "codes"
    useless = [idea for idea in optional if idea in tried and not kept[idea]]
    if isinstance(last := outcome.encoder.features[-1], Landmarks):
        said.append(
            f"Added combinations of {listing(last.columns)}, as each row's nearness to "
            f"{len(last.centres):,} training rows (a kernel; see docs/models.md)."
        )
    if useless:
        said.append(f"Tried without gain: {', '.join(useless)}.")
    if any(isinstance(step, HoldLatest) for step in outcome.encoder.steps):
        said.append(
            f"The trend in {search.time!r} stops at its latest training value, since that "
            "predicted the latest rows better than letting it run on."
        )
    said.append(_about_the_log(search, outcome, y))
    if search.alpha is None:
        said.append(
            "Gave each feature the ridge penalty that makes the training targets most probable "
            "(the marginal likelihood; see docs/models.md)."
        )
    else:
        said.append(f"Set the penalty to {rounded(search.alpha)}, as you asked (lesson 09).")
    return said


def worth_a_note(search: Search, outcome: Outcome, used: list[str], error: float) -> list[Remark]:
    """Return what to announce even if the model is never printed.

    ``error`` is the held-out RMSE, as a share of the target's standard deviation.
    """
    said = search.found.unused(used) + [Remark("cap", text) for text in level_caps(outcome.encoder)]
    if outcome.discounted is not None:
        brief = (
            "One target is far above what its columns suggest. It was not allowed to raise every "
            "prediction, so they add up to less than the training total. If such rows are real and "
            "totals matter, pass log=False."
        )
        # A model keeps only the brief, since a row's label may be private.
        said.append(Remark("discounted", f"{brief} Check row {outcome.discounted!r}.", brief=brief))
    if error < 0.02:
        leader = next(iter(outcome.trial.influence))
        text = f"The fit is almost perfect. Check that {leader!r} does not give the target away."
        said.append(Remark("almost perfect", text, leader))
    return said


def stray_times(search: Search, rows: pd.DataFrame) -> list[Remark]:
    """Point out a time far from all others, such as a mistyped year, which can bend a trend."""
    if search.time is None or search.time not in search.found.dates + search.found.clocks:
        return []
    when = times(rows, search.time, search.month)
    known = np.sort(when[~np.isnan(when)])
    edge = min(max(2, len(known) // 50), len(known) // 2)
    first, last = known[edge], known[-1 - edge]
    beyond = np.fmax(first - when, when - last) > last - first
    if first >= last or not 1 <= beyond.sum() <= 2:
        return []
    brief = (
        f"{search.time!r} lies far from all the others in {count(int(beyond.sum()), 'row')}. If "
        "that is a slip, mend it and refit: it can bend the trend, and spoil every forecast."
    )
    labels = listing(rows.index[beyond].tolist())
    return [Remark("stray time", f"{brief} Check {labels}.", search.time, brief=brief)]


def unsteady(misses: Array) -> list[str]:
    """Say so if a few held-out rows decide the RMSE."""
    squares = np.sort(misses**2)[::-1]
    few = int(np.searchsorted(np.cumsum(squares), squares.sum() / 2)) + 1
    if few > len(misses) / 100 or not squares.any():
        return []
    return [
        f"Half of the squared error comes from {count(few, 'row')} in {len(misses):,}, so other "
        "rows may give a very different RMSE."
    ]


def _about_the_log(search: Search, outcome: Outcome, y: Array) -> str:
    form = "the target as it is"
    if outcome.scale.log:
        form = "the log of the target"
        if outcome.scale.lift:
            form += f" plus {rounded(outcome.scale.lift)}"
    if search.log is not None:
        why = "as you asked"
    elif y.min() < 0:
        why = "since it has negative values"
    elif outcome.scale.log:
        why = "which suited the training rows better than the target as it is"
    else:
        why = "since a log did not do clearly better"
    mean = " Predictions are scaled up to means, so they add up."
    if not outcome.scale.log or outcome.discounted is not None:
        mean = ""
    return f"Fitted {form}, {why} (lesson 03).{mean}"
