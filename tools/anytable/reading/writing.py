"""Write a table so that a spreadsheet shows its text as text, and never leave half a file."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
lazy from openpyxl import Workbook
lazy from openpyxl.cell import WriteOnlyCell
lazy from openpyxl.utils import get_column_letter

from helpers.method.files import drafted

EXCEL_ROWS = 1_048_575  # A sheet's rows, less the header.
# A spreadsheet computes a cell that starts with one of these signs, unless it is just a number.
FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![$£€]?[\d., ]*(?:[eE][+-]?\d+)?[%$£€]?\Z))")
CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a draft of a file that the user named, or say why it cannot be written there."""
    path = path.resolve()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path.name}: there is no folder {path.parent}.")
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. Add a name for the file.")
    try:
        with drafted(path, private=private) as draft:
            yield draft
    except PermissionError:
        raise PermissionError(
            f"Cannot write {path}. If it is open in another program, close it. "
            "Otherwise choose a folder that you may write to."
        ) from None


def is_excel(path: Path) -> bool:
    """Tell a name for an Excel file from one for a text table, and refuse any other."""
    if path.suffix.lower() not in [".csv", ".tsv", ".xlsx"]:
        raise ValueError(f"Cannot write {path.name}: end its name with .csv, .tsv or .xlsx.")
    return path.suffix.lower() == ".xlsx"


def write_table(
    table: pd.DataFrame,
    path: str | os.PathLike[str],
    sep: str = ",",
    decimal: str = ".",
    formats: Mapping[str, str] | None = None,
) -> None:
    """Write CSV, TSV or Excel, as the name's ending asks.

    Only CSV uses ``sep``, and only Excel ``formats``, which gives columns a format such as 0.0%.
    """
    path = Path(path)
    excel = is_excel(path)
    with replacing(path) as draft:
        if excel:
            _write_excel(table, draft, formats or {})
        else:
            _write_text(table, draft, "\t" if path.suffix.lower() == ".tsv" else sep, decimal)


def _quoted(cell: Any) -> Any:
    """Put an apostrophe before text that would be computed, since CSV has no other way."""
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _write_text(table: pd.DataFrame, path: Path, sep: str, decimal: str) -> None:
    table = table.rename(columns=_quoted)
    for position, (_, cells) in enumerate(table.items()):
        if cells.dtype.kind == "O" and any(
            _quoted(cell) is not cell for cell in set(cells.tolist())
        ):
            table.isetitem(position, cells.map(_quoted))
    # Without the byte order mark of utf-8-sig, Excel garbles accents.
    table.to_csv(
        path, sep=sep, decimal=decimal, index=False, encoding="utf-8-sig", lineterminator="\r\n"
    )


def _write_excel(table: pd.DataFrame, path: Path, formats: Mapping[str, str]) -> None:
    if len(table) > EXCEL_ROWS:
        raise ValueError(f"An Excel sheet holds {EXCEL_ROWS:,} rows, not {len(table):,}. Use .csv.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    for number, name in enumerate(table.columns, start=1):
        sheet.column_dimensions[get_column_letter(number)].width = np.clip(len(str(name)), 18, 40)

    def stored(value: Any, number_format: str | None = None) -> Any:
        if isinstance(value, float) and np.isinf(value):
            value = str(value)
        if isinstance(value, str):
            value = CONTROL.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
            if not value.startswith(("=", "#")):
                return value or None
            cell = WriteOnlyCell(sheet, value)
            cell.data_type = "s"  # Neither a formula, nor an error such as #N/A.
            return cell
        if pd.isna(value):
            return None
        if isinstance(value, datetime):  # A sheet has no time zones, and no dates before 1900.
            return value.replace(tzinfo=None) if value.year >= 1900 else str(value)
        if number_format:
            value = WriteOnlyCell(sheet, value)
            value.number_format = number_format
        return value

    sheet.append([stored(name) for name in table.columns])
    number_formats = [formats.get(name) for name in table.columns]
    for row in table.itertuples(index=False, name=None):
        sheet.append(list(map(stored, row, number_formats, strict=True)))
    book.save(path)
