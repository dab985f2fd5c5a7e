"""Load a saved model, which may use the steps of the car or the housing recipe."""

import os

from anytable.model import saving
from anytable.model.model import Model
from helpers.recipes import cars, housing  # noqa: F401 (they register their steps)


def load_model(path: str | os.PathLike[str]) -> Model:
    """Return the model that `Model.save` wrote. Loading runs no code from the file."""
    return saving.load(path, Model)
