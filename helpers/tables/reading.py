"""Read a table as people really save it."""

import io
import json
import os
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from helpers.method.notes import count, note
from helpers.tables import columns
from helpers.tables.columns import Cells, Column, Hints
from helpers.tables.grid import HEAD, Grid, csv_rows, open_file, require_file
from helpers.tables.layout import find_data, find_header
from helpers.tables.parsing import as_text, is_value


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
    with _opened(path, sep, encoding, sheet) as grid:
        cells, typed, schema = _find_table(grid, header_row, names, (), quick=True), {}, []
        sample = cells[:: 1 + len(cells) // 500].to_numpy(dtype=object).flatten()
        sample = [*sample, *(cell for row in grid.rows[-50:] if len(cells) > HEAD for cell in row)]
        hints = Hints(sample, grid.sep, [decimal, {True: "day", False: "month"}.get(dayfirst)])
        for name in cells:
            typed[name], column = _convert(name, cells[name], hints, grid.remarks)
            schema.append({"name": name, **asdict(column)})
    table = pd.DataFrame(typed, copy=False)
    table.attrs["schema"] = json.dumps(schema)  # A model takes this over.
    return table


def read_cells(
    path: str | os.PathLike[str],
    *,
    sep: str | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    names: Sequence[str] | None = None,
    sheet: str | None = None,
    expected: Collection[str] = (),
) -> pd.DataFrame:
    """Read a file as `read_table` does, but leave its cells as they are written."""
    with _opened(path, sep, encoding, sheet) as grid:
        cells = _find_table(grid, header_row, names, expected, quick=False)
    trimmed = np.frompyfunc(lambda cell: cell.strip() if isinstance(cell, str) else cell, 1, 1)
    cells = pd.DataFrame(trimmed(cells.to_numpy()), columns=cells.columns, dtype=object)
    cells.attrs["sep"] = grid.sep
    return cells


@contextmanager
def _opened(path: Any, sep: str | None, encoding: str | None, sheet: str | None) -> Iterator[Grid]:
    """Open a file, name it in any error, and show the remarks once it has been read."""
    if sep is not None and (len(sep.encode()) != 1 or sep in '"\r\n'):
        raise ValueError(f'sep must be one character, such as ";" or "\\t", not {sep!r}.')
    file = require_file(path)
    try:
        yield (grid := open_file(file, sep, encoding, sheet))
    except ValueError as error:
        raise ValueError(f"Cannot read {file.name}: {error}") from None
    for remark in grid.remarks:
        note(remark)


def _convert(name: str, written: pd.Series, hints: Hints, remarks: list[str]) -> tuple[Any, Column]:
    """Return a column typed, and how it was read."""
    if written.dtype != object:
        values, column = (
            written.to_numpy(),
            Column("number", "." if written.dtype.kind == "f" else ""),
        )
    else:
        column = columns.learn_column(cells := Cells(name, written, hints))
        values, said = column.parse(cells)
        if column.kind != "text" and (column.kind == "date" or cells.plain is None):
            for text, value in zip(
                cells.texts[read := pd.notna(values)], values[read], strict=True
            ):
                shown = str(value)[:10] if column.kind == "date" else f"{value:.12g}"
                if not text.startswith(shown) or re.search(r"[^-\d.: T]", text):
                    unit = " hours" if column.kind == "duration" else ""
                    remarks.append(f"{name!r}: read as {column.kind}s, {text!r} as {shown}{unit}.")
                    break
        if column.mixed:
            fate = "It stays text" if column.kind == "text" else "Cells in other units are gaps"
            remarks.append(f"{name!r}: mixes units: {column.mixed}. {fate} until all are in one.")
        values = values[cells.codes]
        remarks += [remark.text for remark in said]
    if column.kind == "duration":
        return np.round(values * 3.6e9).astype("timedelta64[us]"), column
    if column.kind == "number":
        column.stand_in = columns.find_stand_in(values)
        if column.stand_in is not None:
            fate = "kept, but likely a stand-in for missing values"
            remarks.append(columns.remark(name, values == column.stand_in, fate, values)[0].text)
        if np.abs(values).max() < 2**53 and (values == values.round()).all():
            values = values.astype("int64", copy=False)
    return values.astype(float) if pd.isna(values).all() else values, column


def _find_table(
    grid: Grid, header_row: int | None, names: Sequence[str] | None, expected: Any, quick: bool
) -> pd.DataFrame:
    """Return the data rows under their names. With ``quick``, plain numbers may be typed."""
    rows, remarks = grid.rows[: max(HEAD, (header_row or 0) + 50)], grid.remarks
    texts = [as_text(cell) for row in rows for cell in row if cell != ""]
    if not texts:
        raise ValueError("it is empty.")
    if len({j for row in rows for j, cell in enumerate(row) if cell != ""}) == 1:
        for sep in ",;\t|":
            split = [text for text in texts if sep in text]
            if len(split) > 0.8 * len(texts) and not all(map(is_value, split)):
                raise ValueError(
                    f"each whole row is in one cell, wrapped in quotes or not split at {sep!r}. "
                    "Remove the quotes, or use Text to Columns in a spreadsheet and save it again."
                )
        if np.median([len(text.split()) for text in texts]) > 3:
            raise ValueError("these are lines of text, not a table. If it has columns, pass sep=.")
        remarks.append("Found only one column. If there should be more, pass sep=.")
    header, start = [""] * max(map(len, rows)), 0
    if header_row is not None or names is None:
        header, start = find_header(rows, header_row, expected, remarks)
    body = (
        _parse(grid, start, quick) if grid.text else pd.DataFrame(grid.rows[start:], dtype=object)
    )
    filled = np.array(
        [c != "" if c.dtype == object else c == c for c in (body[j].to_numpy() for j in body)]
    ).T
    if not filled.any() or not (keep := find_data(body, filled, rows[:start], remarks)).any():
        raise ValueError("it has a header but no rows of data.")
    if (long := np.flatnonzero(keep & filled[:, len(header) :].any(axis=1))).size:
        raise ValueError(
            _too_long(long[0] + start + 1, filled[long[0]].nonzero()[0][-1] + 1, len(header))
        )
    used = np.flatnonzero(filled[keep, : len(header)].any(axis=0) | (np.array(header) != ""))
    if grid.text and (keep & ~filled[:, used[-1]]).any():
        widths = np.fromiter(map(len, csv_rows(grid.text, grid.sep)), int)[start:]
        if (short := np.flatnonzero(keep & (widths[: len(keep)] <= used[-1]))).size:
            remarks.append(
                f"Found {count(short.size, 'row')} with fewer cells than the header, first row "
                f"{short[0] + start + 1}. Check that their cells have not shifted."
            )
    if len(used) < len(header):
        remarks.append(
            f"Skipped {count(len(header) - len(used), 'column')} with no name and no values."
        )
    if names is not None and len(names) != len(used):
        raise ValueError(f"it has {count(len(used), 'column')}, but names= has {len(names)}.")
    written, distinct = (
        list(map(as_text, [header[j] for j in used] if names is None else names)),
        [],
    )
    for position, name in enumerate(written, 1):
        if not name or name in distinct:
            problem = f"repeats the name {name!r}" if name else "has no name"
            name = f"{name or 'column'}_{position}"
            while name in written:
                name += "_"
            remarks.append(f"Column {position} {problem}, so it is called {name!r}.")
        distinct.append(name)
    body = body if keep.all() else body[keep]
    return body[used].set_axis(distinct, axis=1).reset_index(drop=True)


def _too_long(row: int, cells: int, names: int) -> str:
    return (
        f"row {row} has {cells} cells, but the header has {names}. Put quotes around any cell that "
        "contains the separator, add the missing name, or pass sep= or header_row=."
    )


def _parse(grid: Grid, start: int, quick: bool) -> pd.DataFrame:
    """Split the text below the header. In a long file, pandas reads the plain numbers itself."""
    data, width, plain = grid.text.encode(), max(map(len, grid.rows)), {}

    def parse(plain: Collection[int], only: list[int] | None = None) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                io.BytesIO(data),
                sep=grid.sep,
                names=range(width),
                usecols=only,
                skiprows=start,
                dtype={j: object for j in range(width) if j not in plain},
                na_values={j: [""] for j in plain},
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
            )

    if quick and len(data) > LARGE:
        for j, sample in pd.DataFrame(grid.rows[start:], dtype=object).items():
            cells = Cells(
                "date"
                if re.search("(?i)dat[eu]|day|fecha", str(grid.rows[start - 1][j : j + 1]))
                else "",
                sample,
                Hints(),
            )
            if cells.plain is not None and columns.learn_column(cells).kind == "number":
                plain[j] = cells.texts[cells.given]
    try:
        body = parse(plain)
    except pd.errors.ParserError as error:
        if long := re.search(r"line (\d+), saw (\d+)", str(error)):
            raise ValueError(_too_long(int(long[1]), int(long[2]), width)) from None
        raise ValueError(
            'a quotation mark (") is never closed, so rows run together. Remove it or close it.'
        ) from None
    again = []
    for j, sample in plain.items():
        numbers, widths = body[j].to_numpy(), set(map(len, sample))
        if numbers.dtype.kind not in "if" or not np.fmax.reduce(np.abs(numbers)) < 1e15:
            again.append(j)  # a word, or a long code
        elif "." not in "".join(sample) and (
            (numbers % 1 > 0).any()
            or (
                len(widths) == 1
                and max(widths) - 1 > 0
                and (numbers < 10 ** (max(widths) - 1)).any()
            )
        ):
            again.append(j)  # perhaps 12.500, or the code 01234
    if again:
        body[again] = parse([], again)
    if data.count(b"\n") > start + len(body):
        for number, row in enumerate(csv_rows(grid.text, grid.sep), 1):
            if any("\n" in cell and cell.count(grid.sep) >= 2 * len(row) - 2 for cell in row):
                grid.remarks.append(
                    f"Row {number} has a cell in quotes that spans several lines. "
                    "If those are rows, remove the quotation mark that starts the cell."
                )
                break
    return body


LARGE = 500_000  # bytes from which it pays to let pandas read the numbers
