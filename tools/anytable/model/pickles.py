"""Read a model that the first release pickled, although its classes have moved since.

A pickle names modules. Each name that has gone is given a stand-in, which turns into today's class
when the pickle fills it. Its attributes are the fields of format version 1, so `parts` places them.
"""

import os
from typing import Any

from joblib.numpy_pickle import NumpyUnpickler
from joblib.numpy_pickle_utils import _validate_fileobject_and_memmap as decompressed

from anytable.model.model import Model
from anytable.model.parts import PARTS, attributes
from anytable.reading.grid import require_file
from anytable.reading.schema import Schema

WORDS = {
    "helpers.recipes.model.Model": "model",
    "helpers.recipes.errors.Scale": "target scale",
    "helpers.recipes.errors.Fit": "fit",
    "helpers.recipes.folds.Novelty": "novelty",
    "helpers.recipes.ideas.DateParts": "date parts",
    "helpers.recipes.landmarks.Landmarks": "landmarks",
    "helpers.recipes.landmarks.Place": "number axis",
    "helpers.recipes.landmarks.Effect": "effect axis",
    "helpers.tables.schema.Schema": "schema",
    "helpers.tables.columns.Column": None,  # The schema reads its columns as plain data.
    "helpers.recipes.unknowns.Unknowns": None,  # Only a cache.
}
MODULES = {"helpers.recipes.estimator": "anytable.search.estimator"}


class _StandIn:
    word: str | None

    def __setstate__(self, stored: dict[str, Any]) -> None:
        kind: type = type(self)
        if self.word == "schema":
            columns = [{"name": name, **vars(column)} for name, column in stored["columns"].items()]
            kind, stored = Schema, vars(Schema.from_data(columns))
        elif self.word is not None:
            kind = Model if self.word == "model" else PARTS[self.word][0]
            stored = attributes(self.word, stored | {"description": stored.get("_call")})
        vars(self).update(stored)
        self.__class__ = kind


class _Unpickler(NumpyUnpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (old := f"{module}.{name}") in WORDS:
            return type(name, (_StandIn,), {"word": WORDS[old]})
        return super().find_class(MODULES.get(module, module), name)


def load_old_pickle(path: str | os.PathLike[str]) -> Any:
    """Return what ``joblib.dump`` or ``pickle.dump`` wrote under the first release.

    Define or import any step of your own first, as for ``joblib.load``. Then dump the result again.
    Like any pickle, the file can run code, so open only one that you trust.
    """
    path = require_file(path)
    with path.open("rb") as file, decompressed(file, str(path)) as (stream, _):
        return _Unpickler(str(path), stream, ensure_native_byte_order=True).load()
