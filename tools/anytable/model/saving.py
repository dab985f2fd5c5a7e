"""Save a model as data alone, and load it again.

The file is a ZIP archive of ``model.json`` and the ``.npy`` arrays that it refers to. It names no
module or class. Each part of a model is stored under a word from `PARTS`, with the fields listed
there, and nothing else can be built from a file.
"""

import io
import json
import os
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from anytable.model.parts import PARTS, STEPS, attributes
from anytable.model.predictor import Predictor
from anytable.reading.grid import require_file
from anytable.reading.schema import Schema
from anytable.reading.writing import replacing

FORMAT, VERSION = "regression-workbook model", 2
MAX_BYTES = 2**31
NOT_MODELS = {".csv", ".tsv", ".txt", ".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".ipynb", ".py"}
CHECKED_ROWS = 5  # Their predictions are stored, and loading must reproduce them.


def save(model: Predictor, path: str | os.PathLike[str]) -> None:
    """Write the model to one file for `load_model`. The file includes ``sample``."""
    path = Path(path).expanduser()
    if path.suffix.lower() in NOT_MODELS:
        raise ValueError(f"{path.name} is not a name for a model. Use {path.stem}.model, say.")
    arrays: list[np.ndarray] = []
    check = model.predict_typed(model.sample.head(CHECKED_ROWS))
    content = {"format": FORMAT, "version": VERSION}
    content |= {"model": _part_to_data("model", model, arrays), "check": _to_data(check, arrays)}
    members = {"model.json": json.dumps(content, allow_nan=False).encode()}
    for number, array in enumerate(arrays):
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        members[f"{number}.npy"] = buffer.getvalue()
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)


def load[Kind: Predictor](path: str | os.PathLike[str], kind: type[Kind]) -> Kind:
    """Return what `save` wrote, as a ``kind``. Its steps must have been marked `saved_as`."""
    path = require_file(path)
    stored = io.BytesIO(path.read_bytes())
    try:
        archive = zipfile.ZipFile(stored)
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise ValueError("it unpacks to more than 2 GB")
        content = json.loads(archive.read("model.json"))
        if content["format"] != FORMAT or content["version"] < 1:
            raise ValueError("it is in another format")
        if content["version"] <= VERSION:
            return _rebuild(content, archive, kind)
    except Exception as error:  # Each decompressor that a damaged byte can select has its own.
        raise ValueError(
            f"{path.name} is damaged, or is not a model that model.save wrote. Copy it again from "
            f"the original, or refit and save the model. (The trouble was: {error})"
        ) from None
    raise ValueError(
        f"{path.name} was saved by a newer release of the workbook, in format version "
        f"{content['version']}. This release reads up to version {VERSION}: upgrade it."
    )


def _rebuild[Kind: Predictor](content: dict, archive: zipfile.ZipFile, kind: type[Kind]) -> Kind:
    def array(number: int) -> np.ndarray:
        return np.load(io.BytesIO(archive.read(f"{number}.npy")), allow_pickle=False)

    model = kind(**vars(_from_data(content["model"], array)))
    expected = _from_data(content["check"], array)
    found = model.predict_typed(model.sample.head(CHECKED_ROWS))
    # Another processor may round differently, so this looks only for a real change.
    if not np.allclose(found, expected, rtol=0, atol=1e-3 * np.ptp(model.target_range)):
        raise ValueError("it does not predict as it did when it was saved")
    return model


def _to_data(value: Any, arrays: list[np.ndarray]) -> Any:
    """Return a value as JSON data, and add its arrays to the list."""
    if isinstance(value, np.number | np.bool_ | np.str_):
        value = value.item()
    if isinstance(value, float) and not np.isfinite(value):
        return {"is": "float", "value": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        return [_to_data(item, arrays) for item in value]
    if isinstance(value, tuple):
        return {"is": "tuple", "value": _to_data(list(value), arrays)}
    if isinstance(value, dict | frozendict):
        return {"is": "map", "value": _to_data([list(value), list(value.values())], arrays)}
    if isinstance(value, np.ndarray) and value.dtype == object:
        return {"is": "texts", "value": [None if pd.isna(text) else text for text in value]}
    if isinstance(value, np.ndarray):
        arrays.append(value)
        return {"is": "array", "value": len(arrays) - 1}
    if isinstance(value, pd.DataFrame):
        columns = {name: column.to_numpy() for name, column in value.items()}
        return {"is": "table", "value": _to_data(columns, arrays)}
    if isinstance(value, Schema):
        return {"is": "schema", "value": value.to_data()}
    for word, step in STEPS.items():
        if value is step:
            return {"is": "step", "value": word}
    for word, (kind, _) in PARTS.items():
        if type(value) is kind:
            return _part_to_data(word, value, arrays)
    raise ValueError(
        f"This model cannot be saved as data, because it uses code of your own: "
        f"{getattr(value, '__name__', type(value).__name__)}. Add those columns to the table "
        "before fitting, or save the model with joblib, as in lesson 15."
    )


def _part_to_data(word: str, part: Any, arrays: list[np.ndarray]) -> dict[str, Any]:
    fields = PARTS[word][1]
    state = {field: _to_data(getattr(part, name, None), arrays) for field, name in fields.items()}
    return {"is": word, "value": state}


def _from_data(data: Any, array: Callable[[int], np.ndarray]) -> Any:
    """Undo `_to_data`."""
    if isinstance(data, list):
        return [_from_data(item, array) for item in data]
    if not isinstance(data, dict):
        return data
    value = data["value"]
    match data["is"]:
        case "float":
            return float(value)
        case "tuple":
            return tuple(_from_data(value, array))
        case "map":
            return dict(zip(*_from_data(value, array), strict=True))
        case "texts":
            return np.array([np.nan if text is None else text for text in value], dtype=object)
        case "array":
            return array(value)
        case "table":
            columns = _from_data(value, array)
            return pd.DataFrame({name: pd.Series(c, dtype=c.dtype) for name, c in columns.items()})
        case "schema":
            return Schema.from_data(value)
        case "step":
            return STEPS[value]
    stored = {field: _from_data(item, array) for field, item in value.items()}
    part: Any = object.__new__(PARTS[data["is"]][0])
    vars(part).update(attributes(data["is"], stored))
    return part
