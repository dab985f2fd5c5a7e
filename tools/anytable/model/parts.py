"""The vocabulary of a saved model: a word for each kind of part, and the fields that it has.

The words and fields are the file format, and stay as they are when code moves or is renamed. Point
a word at its new class, and write ``field=attribute`` for an attribute with a new name. A new field
needs a new format version in `saving`, and a default on its class, which earlier files then get.
"""

from collections.abc import Callable, Mapping
from typing import Any

from anytable.model.errors import Fit, Scale
from anytable.model.folds import Novelty
from anytable.model.landmarks import Effect, Landmarks, Place
from anytable.model.predictor import Predictor
from anytable.model.times import DateParts
from helpers.method.features.categories import Category, Codes, Phrases, Words
from helpers.method.features.encoder import Encoder, Step
from helpers.method.features.neighbours import Neighbours
from helpers.method.features.numeric import Bumps, HoldLatest, Number, Product
from helpers.method.linear import LinearModel

FEATURE = "columns name scale description=_call"
LEVELS = f"{FEATURE} min_rows max_levels seen levels"
NUMBER = f"{FEATURE} log bends has_gaps fill low high lift mean spread limits knots"
MODEL = "target schema scale encoder column_means target_range novelty fits sample unused choices"
MODEL += " spellings hashed unit"


def _part(kind: type, fields: str) -> tuple[type, dict[str, str]]:
    """Return a class, and the attribute that holds each stored field."""
    return kind, {field.split("=")[0]: field.split("=")[-1] for field in fields.split()}


PARTS = {
    "model": _part(Predictor, MODEL),
    "target scale": _part(Scale, "log low high lift smearing"),
    "fit": _part(Fit, "linear alpha errors rmse interval cases misses gaps"),
    "weights": _part(LinearModel, "intercept weights columns"),
    "novelty": _part(Novelty, "groups time month members earliest latest"),
    "encoding": _part(Encoder, "features steps"),
    "number": _part(Number, NUMBER),
    "category": _part(Category, LEVELS),
    "codes": _part(Codes, LEVELS),
    "phrases": _part(Phrases, LEVELS),
    "words": _part(Words, f"{LEVELS} pattern"),
    "product": _part(Product, f"{FEATURE} parts"),
    "bumps": _part(Bumps, f"{FEATURE} axes landmarks width centres"),
    "landmarks": _part(Landmarks, f"{FEATURE} axes influence most middle stretch centres"),
    "number axis": _part(Place, "column knots places gap"),
    "effect axis": _part(Effect, "feature weights"),
    "date parts": _part(DateParts, "column month"),
    "hold latest": _part(HoldLatest, "column latest"),
    "neighbours": _part(
        Neighbours, "place columns sizes likeness prefix points values copies known"
    ),
}
STEPS: dict[str, Step] = {}  # The functions that a file may name. `saved_as` adds them.


def saved_as(word: str) -> Callable[[Step], Step]:
    """Give one of the course's own steps a word, under which a model that uses it is saved."""

    def register(step: Step) -> Step:
        STEPS[word] = step
        return step

    return register


def attributes(word: str, stored: Mapping[str, Any]) -> dict[str, Any]:
    """Return the attributes of a part, given the fields that this or an earlier release stored."""
    kind, fields = PARTS[word]
    return {
        name: stored[field] if field in stored else getattr(kind, name)
        for field, name in fields.items()
    }
