"""Predict the rows of one file, and write them into another."""

import csv
import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from anytable.model.predictor import Predictor
from anytable.model.spellings import match_headers
from anytable.reading.cells import Hints
from anytable.reading.grid import open_file
from anytable.reading.schema import Schema
from anytable.reading.writing import is_excel, write_table
from helpers.method.notes import Remark, collect_remarks, count, note

NUMBERS = ["low", "prediction", "high"]
ADDED = [*NUMBERS, "remark"]
LAYOUT = ["sheet", "sep", "encoding", "header_row", "names"]
PLAIN_NUMBER = re.compile(r"(?=.{1,15}\Z)-?(0|[1-9][0-9]*|[1-9][0-9]{0,2}(,[0-9]{3})+)(\.[0-9]+)?")
TWO_WAYS = re.compile(r"-?[1-9][0-9]{0,2}[.,][0-9]{3}")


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
    if out is not None:
        out = Path(out).expanduser()
        _require_free(out, path)
    cells = model.schema.read(path, **reading)
    added = model.predict_range(cells, coverage=coverage, quiet=True, remarks=True)
    if remarked := int((added["remark"] != "").sum()):
        text = f"{path.name}: see the remark on {count(remarked, 'row')} of {len(cells):,}."
        note(Remark("see remarks", text))

    sep, decimal, proven = _marks(cells, model.schema)
    own = cells
    if not cells.attrs["sep"]:  # A sheet stores the id 4600 as 4600.0.
        whole = np.frompyfunc(_whole, 1, 1)(cells.to_numpy())
        own = pd.DataFrame(whole, columns=cells.columns, dtype=object)
    own = _make_room(own)
    if out is not None and is_excel(out):
        sheet = own.apply(_numbers_if_plain, decimal=decimal, proven=proven)
        _add_typed(sheet, cells, model.schema)
        shown, number_format = _for_excel(added[NUMBERS], model.unit)
        formats = dict.fromkeys(NUMBERS, number_format)
        write_table(sheet.join([shown, added["remark"]]), out, formats=formats)
    elif out is not None:
        shown = _for_csv(added[NUMBERS], model.unit, decimal)
        write_table(own.join([shown, added["remark"]]), out, sep, decimal)
    return own.apply(_numbers_if_plain, decimal=decimal, proven=False).join(added)


def _require_free(out: Path, path: Path) -> None:
    """Refuse to replace any file but an earlier one of predictions, with nothing added to it."""
    is_excel(out)
    if not out.is_file() or not out.stat().st_size:
        return
    if path.exists() and out.samefile(path):
        raise ValueError(f"That would overwrite {path.name}. Give the results a name of their own.")
    with collect_remarks(), suppress(ValueError, IndexError, csv.Error):
        grid = open_file(out, None, None, None, 1)
        if grid.sheets == 1 and grid.rows[0][-len(ADDED) :] == ADDED:
            return
    raise ValueError(
        f"{out.name} exists, and holds something other than earlier predictions. "
        "Give the results another name, or delete that file first."
    )


def _marks(cells: pd.DataFrame, schema: Schema) -> tuple[str, str, bool]:
    """Return the file's own separator and decimal mark, and whether anything proves that mark."""
    if not (sep := cells.attrs["sep"]):
        return ",", ".", False
    habits = Hints(cells.head(200).to_numpy().flat).habits
    styles = {column.style for column in schema.columns.values()}
    comma = habits[","] > habits["."]
    if sep == ";" and habits[","] == habits["."]:
        comma = "." not in styles
    if sep not in ",;":
        sep = ";" if comma else ","
    decimal = "," if comma else "."
    return sep, decimal, habits[decimal] > 0 or decimal in styles


def _whole(cell: Any) -> Any:
    return int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15 else cell


def _make_room(cells: pd.DataFrame) -> pd.DataFrame:
    """Rename any of the file's columns that has the name of one that is added."""
    for name in cells.columns.intersection(ADDED):
        renamed = name
        while renamed in cells.columns:
            renamed += " (in file)"
        text = f"The file has its own column {name!r}, which is now called {renamed!r}."
        note(Remark("header", text, name))
        cells = cells.rename(columns={name: renamed})
    return cells


def _numbers_if_plain(cells: pd.Series, decimal: str, proven: bool) -> pd.Series:
    """Return a column as numbers if that loses nothing: not 007, $5, or 1.10 beside 1.2."""
    codes, distinct = pd.factorize(cells.to_numpy())
    if not any(isinstance(cell, str) and cell for cell in distinct):
        return cells.mask(cells == "").infer_objects() if any(distinct) else cells
    if not all(isinstance(cell, str) for cell in distinct):
        return cells
    swap = str.maketrans(",.", ".," if decimal == "," else ",.")
    texts = [cell.translate(swap) for cell in distinct]
    if not all(PLAIN_NUMBER.fullmatch(text) for text in texts if text):
        return cells
    marked = [text for text in texts if "." in text or "," in text]
    if marked and not proven and all(map(TWO_WAYS.fullmatch, marked)):
        return cells
    fractions = {text.partition(".")[2] for text in marked} - {"", "0"}
    if len(set(map(len, fractions))) > 1 and any(digits[-1] == "0" for digits in fractions):
        return cells
    numbers = np.array([float(text.replace(",", "") or "nan") for text in texts])[codes]
    whole = all(text and "." not in text for text in texts)
    return pd.Series(numbers.astype(np.int64) if whole else numbers, index=cells.index)


def _add_typed(sheet: pd.DataFrame, cells: pd.DataFrame, schema: Schema) -> None:
    """Replace text in a sheet by the number or date that the model read, if it had no unit."""
    cells = match_headers(cells, list(schema.columns))
    wanted = {
        name: replace(column, zone="", stand_in=None)  # A time keeps to its own clock.
        for name, column in schema.columns.items()
        if column.kind == "number" or (column.kind == "date" and not column.period)
    }
    for name, values in Schema(wanted).apply(cells)[0].items():
        j = cells.columns.get_loc(name)
        if (written := sheet.iloc[:, j]).dtype.kind == "O":
            bare = wanted[name].kind == "date" or written.astype(str).str.fullmatch(r"[-+\d.,' ]+")
            read = values.notna() & bare
            sheet.isetitem(j, written.astype(object).mask(read, values.astype(object)))


def _decimals(ranges: pd.DataFrame) -> int:
    """Return how many decimals give the narrowest range, or else the smallest number, 3 digits."""
    for sizes in ranges["high"] - ranges["low"], ranges["prediction"].abs():
        if (sizes := sizes[np.isfinite(sizes) & (sizes > 0)]).size:
            return int(np.clip(2 - np.floor(np.log10(sizes.min())), 0, 15))
    return 0


def _for_excel(ranges: pd.DataFrame, unit: str) -> tuple[pd.DataFrame, str]:
    """Round the ranges, and return the number format that shows them as the target was written."""
    if unit == "duration" and (ranges >= 0).all(axis=None):  # A sheet counts days.
        return (3600 * ranges).round(_decimals(3600 * ranges)) / 86_400, "[h]:mm:ss"
    if unit == "duration":  # and cannot show a negative time
        return _for_csv(ranges, unit, "."), ""
    decimals = _decimals(ranges)
    percent = f"{0:.{max(0, decimals - 2)}f}%"
    return ranges.round(decimals), percent if unit == "%" else ""


def _for_csv(ranges: pd.DataFrame, unit: str, decimal: str) -> pd.DataFrame:
    """Round the ranges, and write them as the target was written: 12.5%, or 2:05:00."""
    ranges = ranges * {"%": 100, "duration": 3600}.get(unit, 1)
    decimals = _decimals(ranges)

    def write(number: float) -> str:
        if unit != "duration" or not np.isfinite(number):
            return f"{number:z.{decimals}f}".replace(".", decimal) + "%" * (unit == "%")
        minutes, seconds = divmod(round(abs(number), decimals), 60)
        padded = f"{seconds + 100:.{decimals}f}"[1:].replace(".", decimal)
        return f"{'-' * (number < 0)}{minutes // 60:.0f}:{minutes % 60:02.0f}:{padded}"

    return ranges.map(write)
