"""Read a table as people really save it."""

import csv
import io
import json
import os
import re
import tempfile
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from anytable.reading.cells import Cells, Hints
from anytable.reading.columns import Column, learn_column
from anytable.reading.grid import HEAD, Grid, csv_rows, open_file, require_file
from anytable.reading.layout import find_data, find_header
from anytable.reading.parsing import as_text, is_value, read_date
from anytable.reading.periods import find_period_of_numbers
from anytable.reading.stand_ins import find_stand_ins
from helpers.method.inputs import Array
from helpers.method.notes import Remark, collect_remarks, count, note

LARGE = 500_000  # characters from which it pays to let pandas read the plain numbers


def read_table(
    path: str | os.PathLike[str],
    *,
    sep: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    names: Sequence[str] | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV or Excel file as typed columns, and say what was converted or skipped.

    Most files need only ``path``. If another argument is needed, the error names it.

    Args:
        sep: The character between cells.
        decimal: ``"."`` or ``","``, for numbers such as ``1.234`` that could be read both ways.
        dayfirst: Whether ``01/02/2024`` is in February, for dates that could be read both ways.
        encoding: Needed for text that is neither Unicode nor Western European.
        header_row: The row of column names, counting from 1 as a spreadsheet does.
        names: The column names, for a file that has none.
        sheet: The name of the Excel sheet. The default is the largest.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    with _opened(path, sep, encoding, sheet, header_row) as grid:
        cells, typed, schema = _find_table(grid, header_row, names, quick=True), {}, []
        rows = [*grid.rows[:50], *cells[:: 1 + len(cells) // 500].to_numpy(dtype=object)]
        order = {True: "day", False: "month", None: None}[dayfirst]
        hints = Hints(chain.from_iterable(rows), grid.sep, [decimal, order])
        for name in cells:
            typed[name], how = _convert(name, cells[name], hints)
            schema.append({"name": name, **how})
        for said in find_stand_ins({n: a for n, a in typed.items() if a.dtype.kind in "if"})[1]:
            note(said)
    table = pd.DataFrame(typed, copy=False)
    table.attrs["schema"] = json.dumps(schema)  # A model takes this over.
    return table


def read_cells(
    path: str | os.PathLike[str],
    *,
    header_row: int | None = None,
    names: Sequence[str] | None = None,
    expected: Collection[str] = (),
    **options: Any,
) -> pd.DataFrame:
    """Read a file as `read_table` does, but leave its cells as they are written.

    Given the ``expected`` names, these are rows to predict, and only a label makes one a total.
    """
    with _opened(path, header_row=header_row, **options) as grid:
        cells = _find_table(grid, header_row, names, expected)
    trim = np.frompyfunc(lambda cell: cell.strip() if isinstance(cell, str) else cell, 1, 1)
    cells = pd.DataFrame(trim(cells.to_numpy()), columns=cells.columns, dtype=object)
    cells.attrs["sep"] = grid.sep
    return cells


@contextmanager
def _opened(
    path: str | os.PathLike[str],
    sep: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
) -> Iterator[Grid]:
    """Open a file, name it in any error, and show the remarks once it has been read."""
    if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f'sep must be one character, such as ";" or "\\t", not {sep!r}.')
    file = require_file(path)
    try:
        with collect_remarks() as remarks:
            yield open_file(file, sep, encoding, sheet, HEAD + max(0, header_row or 0))
    except csv.Error, pd.errors.ParserError:
        problem = 'a quotation mark (") is never closed, so rows run together'
        raise ValueError(f"Cannot read {file.name}: {problem}. Remove it or close it.") from None
    except ValueError as error:
        raise ValueError(f"Cannot read {file.name}: {error}") from None
    for said in remarks:
        note(said)


def _convert(name: str, written: pd.Series, hints: Hints) -> tuple[Array, dict[str, Any]]:
    """Return a column typed, and how it was read, as plain data."""
    values, column, periods = written.to_numpy(), Column("number"), {}
    if written.dtype == object or find_period_of_numbers(name, values):
        column = learn_column(cells := Cells(name, written, hints))
        values, remarks = column.parse(cells)
        if column.kind == "date" or (column.kind != "text" and cells.plain is None):
            _show_example(name, column.kind, cells.texts, values)
        if column.kind == "text":
            _point_out_odd_text(name, cells.texts)
        if column.mixed:
            fate = "It stays text" if column.kind == "text" else "Cells in other units are gaps"
            text = f"{name!r}: mixes units: {column.mixed}. {fate} until all are in one."
            note(Remark("mixed units", text, name))
        for said in remarks:
            note(said)
        if column.period:  # A model that was trained on them as codes needs them back.
            periods = dict(zip(np.datetime_as_string(values, "s"), cells.texts, strict=True))
        values = values[cells.codes]
    elif written.dtype.kind == "f" and (np.floor(values) < values).any():
        column.style = "."
    if column.kind == "duration":
        values = np.round(values * 3.6e9).astype("timedelta64[us]")
    if column.kind == "number":
        if np.fmin.reduce(values) > 36_525 and np.fmax.reduce(values) < 50_000:  # 2000 to 2036
            text = f"{name!r}: read as numbers. If they are dates, format them so."
            note(Remark("maybe dates", text, name))
        if values.dtype == float and (values == values.clip(-1e15, 1e15).round()).all():
            values = values.astype("int64")
    if column.kind == "text" and pd.isna(values).all():
        values = values.astype(float)
    return values, asdict(column) | {"written": periods}


def _show_example(name: str, kind: str, texts: Array, values: Array) -> None:
    """Show the first cell that was written in another way than Python writes its value."""
    for text, value in zip(texts[pd.notna(values)], values[pd.notna(values)], strict=True):
        shown = str(value)[:10] if kind == "date" else f"{value:.12g}"
        if kind == "duration":
            shown = f"{value:.4g} hours"
        if not (text.startswith(shown) and re.fullmatch(r"\.?0*|[T ][\d:.]+", text[len(shown) :])):
            note(Remark("converted", f"{name!r}: read as {kind}s, {text!r} as {shown}.", name))
            return


def _point_out_odd_text(name: str, texts: Array) -> None:
    if '"' in texts or "〃" in texts:
        said = f"{name!r}: kept what may be ditto marks. If they are, write out their values."
        note(Remark("ditto", said, name))
    if all(read_date(text).found and not text.isdecimal() for text in texts[:20]):
        said = f"{name!r}: kept as text, such as {texts[0]!r}. For dates, write the year in full."
        note(Remark("maybe dates", said, name))


def _find_table(
    grid: Grid,
    header_row: int | None,
    names: Sequence[str] | None,
    expected: Collection[str] = (),
    quick: bool = False,
) -> pd.DataFrame:
    """Return the data rows under their names. With ``quick``, plain numbers may be typed."""
    rows = grid.rows[: HEAD + (header_row or 0)]
    _check_columns(rows)
    header, start = [""] * max(map(len, rows)), 0
    if header_row is not None or names is None:
        header, start = find_header(rows, header_row, expected)
    if grid.text:
        body = _split(grid, start, header, quick and len(grid.text) > LARGE)
    else:
        body = pd.DataFrame(grid.rows[start:], dtype=object)
    arrays = [body[j].to_numpy() for j in body]
    filled = np.array([a != "" if a.dtype == object else ~np.isnan(a) for a in arrays]).T
    keep = find_data(body, filled, rows[:start], bool(expected)) if filled.any() else filled
    if not keep.any():
        raise ValueError("it has a header but no rows of data.")
    for i in np.flatnonzero(keep & filled[:, len(header) :].any(axis=1))[:1]:
        raise _too_long(start + i + 1, np.flatnonzero(filled[i])[-1] + 1, len(header))
    used = np.flatnonzero(filled[keep, : len(header)].any(axis=0) | (np.array(header) != ""))
    if grid.text and (keep & ~filled[:, used[-1]]).any():
        widths = np.fromiter(map(len, csv_rows(grid.text, grid.sep)), int)[start:]
        if (short := np.flatnonzero(keep & (np.resize(widths, len(keep)) <= used[-1]))).size:
            text = (
                f"Found {count(short.size, 'row')} with fewer cells than the header, first row "
                f"{short[0] + start + 1}. Check that their cells have not shifted."
            )
            note(Remark("short rows", text))
    if unused := len(header) - len(used):
        note(Remark("skipped", f"Skipped {count(unused, 'column')} with no name and no values."))
    if names is not None and len(names) != len(used):
        raise ValueError(f"it has {count(len(used), 'column')}, but names= has {len(names)}.")
    names = _distinct([header[j] for j in used] if names is None else names)
    kept = slice(None) if keep.all() else keep
    table = [pd.Series(arrays[j][kept], dtype=arrays[j].dtype, copy=False) for j in used]
    return pd.DataFrame(dict(zip(names, table, strict=True)), copy=False)


def _check_columns(rows: list[Any]) -> None:
    """Refuse an empty file, and a lone column that is really rows wrapped in quotes, or prose."""
    if not (used := {j for row in rows for j, cell in enumerate(row) if cell != ""}):
        raise ValueError("it is empty.")
    if len(used) > 1:
        return
    texts = [as_text(cell) for row in rows for cell in row if cell != ""]
    for sep in ",;\t|":
        split = [text for text in texts if sep in text]
        if len(split) > 0.8 * len(texts) and not all(map(is_value, split)):
            raise ValueError(
                f"each whole row is in one cell, wrapped in quotes or not split at {sep!r}. "
                "Remove the quotes, or use Text to Columns in a spreadsheet and save it again."
            )
    if np.median([len(text.split()) for text in texts]) > 3:
        raise ValueError("these are lines of text, not a table. If it has columns, pass sep=.")
    note(Remark("option", "Found only one column. If there should be more, pass sep=."))


def _distinct(header: Sequence[str]) -> list[str]:
    """Give blank or repeated names their position."""
    written, names = [as_text(name) for name in header], list[str]()
    for position, name in enumerate(written, 1):
        if not name or name in names:
            problem = f"repeats the name {name!r}" if name else "has no name"
            name = f"{name or 'column'}_{position}"
            while name in written:
                name += "_"
            note(Remark("header", f"Column {position} {problem}, so it is called {name!r}."))
        names.append(name)
    return names


def _too_long(row: Any, cells: Any, names: int) -> ValueError:
    return ValueError(
        f"row {row} has {cells} cells, but the header has {names}. Put quotes around any cell that "
        "contains the separator, add the missing name, or pass sep= or header_row=."
    )


def _split(grid: Grid, start: int, header: list[str], quick: bool) -> pd.DataFrame:
    """Split the text below the header. With ``quick``, pandas reads the plain numbers itself."""
    width, plain = max(map(len, grid.rows)), {}
    for j, name in enumerate(header if quick else []):
        sample = np.array([row[j] for row in grid.rows[start:] if len(row) > j], dtype=object)
        cells = Cells(name, sample, Hints())
        if cells.plain is not None and learn_column(cells).kind == "number":
            plain[j] = cells.texts[cells.given]
    above = csv_rows(grid.text, grid.sep)  # pandas' own skiprows miscounts quotes and empty rows.
    lines = max((above.line_num for _ in islice(above, start)), default=0)
    sep = grid.sep if grid.sep.isascii() else "\x1f"
    data = b"".join(grid.text.replace(grid.sep, sep).encode().split(b"\n", lines)[lines:])
    options = {"keep_default_na": False, "skip_blank_lines": False, "skipinitialspace": True}
    read = partial(pd.read_csv, sep=sep, names=range(width), **options)
    try:
        quiet = warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning)
        with quiet, tempfile.TemporaryDirectory() as folder:
            # pandas uses every core only when it reads from a path.
            (path := Path(folder, "rows.csv")).write_bytes(data)
            text = {j: object for j in range(width) if j not in plain}
            body = read(path, dtype=text, na_values=dict.fromkeys(plain, [""]))
    except pd.errors.ParserError as error:
        if long := re.search(r"line (\d+), saw (\d+)", str(error)):
            raise _too_long(start + int(long[1]), long[2], len(header)) from None
        raise
    if again := [j for j in plain if not _as_sampled(body[j].to_numpy(), plain[j])]:
        body[again] = read(io.BytesIO(data), usecols=again, dtype=object)[again]
    if b'"' in data and data.count(b"\n") > len(body):
        for number, row in enumerate(csv_rows(grid.text, grid.sep), 1):
            if any("\n" in cell and cell.count(grid.sep) >= 2 * len(row) - 2 for cell in row):
                advice = "If those are rows, remove the quotation mark that starts the cell."
                said = f"Row {number} has a cell in quotes that spans several lines. {advice}"
                note(Remark("open quote", said))
                break
    return body


def _as_sampled(numbers: Array, sample: Array) -> bool:
    """Say whether pandas found no word, no long or zero-led code, and no first decimal point."""
    if numbers.dtype.kind not in "if" or not np.fmax.reduce(np.abs(numbers)) < 1e15:
        return False
    if "." in "".join(sample):
        return True
    width, *others = set(map(len, sample))
    shorter = width > 1 and not others and (numbers < 10 ** (width - 1)).any()
    whole = numbers.dtype.kind == "i" or (np.isnan(numbers).any() and not (numbers % 1 > 0).any())
    large = not (np.abs(numbers) < 1000).any()  # So no point can have separated thousands.
    return bool((whole or large) and not shorter)
