"""What `fit_table` decided, in words."""

import numpy as np

from anytable.model.model import Model
from anytable.model.remarks import listing
from anytable.model.training import level_caps, limits_in_words
from anytable.search.landmarks import Landmarks
from anytable.search.search import Outcome, Search
from anytable.search.survey import Survey
from helpers.method.features.categories import Codes
from helpers.method.features.numeric import HoldLatest
from helpers.method.inputs import Array
from helpers.method.notes import count, rounded

SENTENCES = {
    "lines": "Standardised {} (lesson 09).",
    "levels": "One-hot encoded {}; a level needs two rows to get a column (lesson 08).",
    "ids": "Kept {}, which looks like an id, since the target drifts along it.",
    "logs": "Added logs of the long-tailed {} (lesson 03).",
    "bends": "Let {} bend (lesson 13).",
    "seasons": "Let the target follow the seasons of {}.",
    "words": "Gave a weight to each common word in {} (lesson 13).",
    "codes": "Also treated the values of {} as categories (lesson 13).",
}


def describe(
    search: Search, outcome: Outcome, model: Model, used: list[str], y: Array
) -> list[str]:
    """Return a sentence for each decision."""
    found, said = search.found, _unused(search.found, used)
    if found.dates:
        said.append(f"Turned {listing(found.dates)} into a count of days.")
    kept: dict[str, dict[str, None]] = {idea: {} for idea in SENTENCES}
    for term in outcome.trial.terms:
        name = term.feature.columns[0] if isinstance(term.feature, Codes) else term.feature.name
        kept[term.idea.removeprefix("more_")][name] = None
    said += [SENTENCES[idea].format(listing(names)) for idea, names in kept.items() if names]
    said += level_caps(outcome.encoder)
    tried = {t.idea.removeprefix("more_") for t in outcome.trial.design.terms.values() if t}
    optional = "logs", "bends", "seasons", "words", "codes"
    useless = [idea for idea in optional if idea in tried and not kept[idea]]
    if isinstance(last := outcome.encoder.features[-1], Landmarks):
        said.append(
            f"Added combinations of {listing(last.columns)}, as each row's likeness to "
            f"{len(last.centres):,} landmark rows (lesson 14)."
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
        said.append("Gave each feature the penalty that the evidence favours (lesson 09).")
    else:
        said.append(f"Set the penalty to {rounded(search.alpha)}, as you asked (lesson 09).")
    return said + _too_good(outcome, model, y)


def worth_a_note(
    search: Search, outcome: Outcome, model: Model, used: list[str], y: Array
) -> list[str]:
    """Return the decisions to announce even if the model is never printed."""
    left_out = search.found.left_out + _unused(search.found, used)
    limits = limits_in_words(model.scale, y) + level_caps(outcome.encoder)
    return left_out + limits + _too_good(outcome, model, y)


def unsteady(misses: Array) -> list[str]:
    """Say so if a few held-out rows decide the RMSE, which no interval can allow for."""
    squares = np.sort(misses**2)[::-1]
    few = int(np.searchsorted(np.cumsum(squares), squares.sum() / 2)) + 1
    if few > len(misses) / 100 or not squares.any():
        return []
    return [
        f"Half of the squared error comes from {count(few, 'row')} in {len(misses):,}, so other "
        "rows may give an RMSE well outside the interval. The median miss is "
        f"{rounded(float(np.median(np.abs(misses))))}."
    ]


def _unused(found: Survey, used: list[str]) -> list[str]:
    reasons = dict.fromkeys(found.ids, "it looks like an id, and was tried without gain")
    for name in found.categories + found.texts:
        reasons[name] = "its values do not recur, so they teach nothing"
    return [f"Left out {name!r}: {why}." for name, why in reasons.items() if name not in used]


def _too_good(outcome: Outcome, model: Model, y: Array) -> list[str]:
    if model.fit.rmse >= 0.02 * y.std():
        return []
    leader = next(iter(outcome.trial.influence))
    return [f"The fit is almost perfect. Check that {leader!r} does not give the target away."]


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
    return f"Fitted {form}, {why} (lesson 03)."
