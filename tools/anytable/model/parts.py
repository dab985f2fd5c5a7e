"""The vocabulary of a saved model: a word for each kind of part, and the fields that it has.

The words and fields are the file format, and stay as they are when code moves or is renamed. Point
a word at its new class, and write ``field=attribute`` for an attribute with a new name. Any other
change needs a new format version in `saving`, which must still read the earlier ones.
"""

from anytable.model.errors import Fit, Scale
from anytable.model.folds import Novelty
from anytable.model.model import Model
from anytable.search.ideas import DateParts
from anytable.search.landmarks import Effect, Landmarks, Place
from helpers.method.features.categories import Category, Codes, Phrases, Words
from helpers.method.features.encoder import Encoder, Step
from helpers.method.features.neighbours import Neighbours
from helpers.method.features.numeric import Bumps, HoldLatest, Number, Product
from helpers.method.linear import LinearModel
from helpers.recipes.cars import add_era
from helpers.recipes.housing import add_ratios

FEATURE = "columns name scale description=_call"
LEVELS = f"{FEATURE} min_rows max_levels seen levels"
NUMBER = f"{FEATURE} log bends has_gaps fill low high lift mean spread limits knots"
MODEL = "target schema scale encoder column_means target_range novelty fits sample unused choices"
MODEL += " spellings"


def _part(kind: type, fields: str) -> tuple[type, dict[str, str]]:
    """Return a class, and the attribute that holds each stored field."""
    return kind, {field.split("=")[0]: field.split("=")[-1] for field in fields.split()}


PARTS = {
    "model": _part(Model, MODEL),
    "target scale": _part(Scale, "log low high lift"),
    "fit": _part(Fit, "linear alpha errors rmse interval cases"),
    "weights": _part(LinearModel, "intercept weights columns"),
    "novelty": _part(Novelty, "groups time members earliest latest"),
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
    "date parts": _part(DateParts, "column"),
    "hold latest": _part(HoldLatest, "column latest"),
    "neighbours": _part(
        Neighbours, "place columns sizes likeness prefix points values copies known"
    ),
}
STEPS: dict[str, Step] = {"car era": add_era, "housing ratios": add_ratios}
