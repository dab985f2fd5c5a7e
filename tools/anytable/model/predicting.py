"""Predict the rows of one file, and write them into another."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from anytable.model.predictor import Predictor
from anytable.reading.cells import Hints
from anytable.reading.writing import is_excel, write_table
from helpers.method.notes import count, note

ADDED = ["low", "prediction", "high", "remark"]
LAYOUT = ["sheet", "sep", "encoding", "header_row", "names"]
PLAIN_NUMBER = re.compile(r"(?=.{1,15}\Z)(0|-?[1-9][0-9]*|-?(0|[1-9][0-9]*)\.([0-9]*[1-9]|0))")
MAY_BE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(\.[0-9]{3})?")


def predict_file(
    model: Predictor,
    path: str | os.PathLike[str],
    out: str | os.PathLike[str] | None,
    coverage: float,
    reading: dict[str, Any],
) -> pd.DataFrame:
    """See `Model.predict_file`."""
    if unknown := sorted(set(reading) - set(LAYOUT)):
        raise ValueError(
            f"predict_file takes no {unknown[0]}=. It reads numbers and dates as in training, and "
            f"finds the table by these: {', '.join(LAYOUT)}."
        )
    path = Path(path).expanduser()
    out = None if out is None else Path(out).expanduser()
    excel = out is not None and is_excel(out)
    if out is not None and out.exists() and path.exists() and out.samefile(path):
        raise ValueError(f"That would overwrite {path.name}. Give the results a name of their own.")
    cells = model.schema.read(path, **reading)
    added = model.predict_range(cells, coverage=coverage, quiet=True, remarks=True)
    if remarked := int((added["remark"] != "").sum()):
        note(f"{path.name}: see the remark on {count(remarked, 'row')} of {len(cells):,}.")

    sep, decimal = _marks(cells, model)
    if not cells.attrs["sep"]:  # A sheet stores the id 4600 as 4600.0.
        whole = np.frompyfunc(_whole, 1, 1)(cells.to_numpy())
        cells = pd.DataFrame(whole, columns=cells.columns, dtype=object)
    cells = _make_room(cells)
    table = pd.concat([cells.apply(_numbers_if_plain, decimal=decimal), added], axis="columns")
    if out is not None:
        written = table if excel else pd.concat([cells, added], axis="columns")
        write_table(written, out, sep, decimal)
    return table


def _marks(cells: pd.DataFrame, model: Predictor) -> tuple[str, str]:
    """Return the separator and decimal mark with which the file's own spreadsheet opens a CSV."""
    if not (sep := cells.attrs["sep"]):
        return ",", "."
    habits = Hints(cells.head(200).to_numpy().flat).habits
    comma = habits[","] > habits["."]
    if sep == ";" and habits[","] == habits["."]:
        comma = all(column.style != "." for column in model.schema.columns.values())
    if sep not in ",;":
        sep = ";" if comma else ","
    return sep, "," if comma else "."


def _whole(cell: Any) -> Any:
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell


def _make_room(cells: pd.DataFrame) -> pd.DataFrame:
    """Rename any of the file's columns that has the name of one that is added."""
    for name in cells.columns.intersection(ADDED):
        renamed = name
        while renamed in cells.columns:
            renamed += " (in file)"
        note(f"The file has its own column {name!r}, which is now called {renamed!r}.")
        cells = cells.rename(columns={name: renamed})
    return cells


def _numbers_if_plain(cells: pd.Series, decimal: str) -> pd.Series:
    """Return a column as numbers if that loses nothing: not for 007, 1.10, $5 or a long id."""
    codes, distinct = pd.factorize(cells.to_numpy())
    texts = [cell for cell in distinct if isinstance(cell, str) and cell]
    if not texts:
        return cells.mask(cells == "").infer_objects() if any(distinct) else cells
    if not all(isinstance(cell, str) for cell in distinct):
        return cells
    if decimal == ",":
        swap = str.maketrans(",.", ".,")
        distinct = np.array([cell.translate(swap) for cell in distinct], dtype=object)
        texts = [cell for cell in distinct if cell]
    if not all(map(PLAIN_NUMBER.fullmatch, texts)):
        return cells
    pointed = [text for text in texts if "." in text]
    if pointed and all(map(MAY_BE_THOUSANDS.fullmatch, pointed)):
        return cells
    numbers = np.array([float(cell or "nan") for cell in distinct])[codes]
    if not pointed and len(texts) == len(distinct):
        numbers = numbers.astype(np.int64)
    return pd.Series(numbers, index=cells.index)
