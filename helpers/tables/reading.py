"""Read a learner's own file: find the table among its rows, and tidy each column."""

import io
import os
import re
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.method.notes import count, note
from helpers.tables.grid import HEAD, Rows, open_file, split_rows
from helpers.tables.values import (
    NO_VALUE,
    as_text,
    habits,
    is_value,
    plain_numbers,
    tidy_column,
    to_numbers,
    whole_if_possible,
)

LARGE = 500_000  # characters from which it pays to let pandas parse a regular file
YEARS = range(1800, 2200)
TOTAL = re.compile(
    r"(?i)(grand |sub-? ?)?(totals?|totaal|totale|sum|summe|gesamt|average|mean)\b ?[:(]?"
)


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
    """Read a CSV, TSV or Excel file, and say what was converted or skipped.

    Most files need only ``path``. If another argument is needed, the error names it.

    Args:
        path: The file.
        sep: The character between cells.
        decimal: ``"."`` or ``","``, for numbers such as ``1.234`` that could be read both ways.
        dayfirst: Whether ``01/02/2024`` is in February, for dates that could be read both ways.
        encoding: Needed for text that is neither Unicode nor Western European.
        header_row: The row of column names, counting from 1 as a spreadsheet does.
        names: The column names, for a file that has none.
        sheet: The name of the Excel sheet. The default is the largest.

    Returns:
        The table, with numbers as numbers, dates as dates, and text and headers trimmed.

    Raises:
        FileNotFoundError: If there is no such file.
        ValueError: If the file is not a table, is too large, or can be read in two ways.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f'sep must be one character, such as ";" or "\\t", not {sep!r}.')
    file = Path(path).expanduser()
    try:
        content, sep, remarks = open_file(file, sep, encoding, sheet)
        regular = None
        if (
            isinstance(content, str)
            and len(content) > LARGE
            and (header_row, names) == (None, None)
        ):
            regular = _read_regular(content, sep, remarks)
        if regular:
            table, body = regular
        else:
            content = split_rows(content, sep, remarks) if isinstance(content, str) else content
            headers, body = _find_table(content, header_row, names, remarks)
            table = pd.DataFrame(body, columns=headers, dtype=object, copy=False)
        del content

        @cache
        def clues() -> set[str]:
            found = habits(set(body[:: 1 + len(body) // 2000].flat))
            return found | {"."} if sep == "," or (sep != ";" and "," not in found) else found

        columns = {}
        for header, column in table.items():
            columns[header], said = tidy_column(
                column, decimal=decimal, dayfirst=dayfirst, clues=clues
            )
            remarks += said
    except ValueError as error:
        raise ValueError(f"Cannot read {file.name}: {error}") from None
    first = next(iter(columns.values()))
    labels = first.dropna().unique() if first.dtype == "str" else []
    if totals := [label for label in labels if label.lower().endswith(("total", "totals"))]:
        remarks.append(f"Kept the rows labelled {totals[:3]}. Remove them if they sum other rows.")
    for remark in remarks:
        note(remark)
    return pd.DataFrame(columns, copy=False)


def _read_regular(
    text: str, sep: str, remarks: list[str]
) -> tuple[pd.DataFrame, np.ndarray] | None:
    """Let pandas parse the plain numbers of a file with no row to skip. It is much faster.

    Returns:
        The table and a sample of its cells, or None at any sign that pandas would differ from
        the general reader.
    """
    start, end = text[: LARGE // 4].rpartition("\n")[0], text[-LARGE // 10 :].partition("\n")[2]
    lines = text.count("\n") + (not text.endswith("\n"))
    said: list[str] = []
    try:
        rows = split_rows(f"{start}\n{end}", sep, said)
        headers, sample = _find_table(rows, None, None, said)
        plain = [
            i for i, h in enumerate(headers) if plain_numbers(h, list(sample[:, i])) is not None
        ]
        if not plain or sample.shape != (len(rows) - 1, len(rows[0])) or len(sep.encode()) > 1:
            return None
        pointed = [i for i in plain if sep == "," or "." in "".join(sample[:, i])]
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table = pd.read_csv(
                io.BytesIO(text.encode()),
                sep=sep,
                header=None,
                skiprows=1,
                dtype={i: object for i in range(len(headers)) if i not in plain},
                na_values={i: [""] for i in plain},
                keep_default_na=False,
                skipinitialspace=True,
            )
    except ValueError:
        return None
    edge = re.escape(sep) + '\r\n" '
    last = table.iloc[:, -1]
    if (
        table.shape != (lines - 1, len(headers))  # an empty row, or a cell of several lines
        or any(table[i].dtype.kind not in ("if" if i in pointed else "i") for i in plain)
        or any(table[i].abs().max() >= 1e15 for i in plain)  # a long code, or infinity
        or table[plain].isna().all(axis=1).any()
        or ((last.isna() | (last == "")).any() and text.count(sep) != lines * (len(headers) - 1))
        or re.search(rf"0(?<=[{edge}]0)\d++(?![^{edge}])", text)  # a code such as 01234
    ):
        return None
    for i in plain:
        table[i] = whole_if_possible(table[i].to_numpy())
    remarks += said
    return table.set_axis(headers, axis=1), sample


def _find_table(
    rows: Rows, header_row: int | None, names: Sequence[str] | None, remarks: list[str]
) -> tuple[list[str], np.ndarray]:
    """Return the column names and the cells of the data rows, adding to ``remarks``."""
    widths = np.array([len(row) for row in rows], dtype=int)
    width = widths.max(initial=0)
    grid = np.array([row + ("",) * (width - len(row)) for row in rows], dtype=object)
    filled = grid != ""
    if not filled.any():
        raise ValueError("it is empty.")
    keep, used = filled.any(axis=1), filled.any(axis=0)
    if used.sum() == 1:
        _check_single_column(grid[keep][:HEAD, used.argmax()], remarks)
    head = np.flatnonzero(keep)[:HEAD]
    values = np.vectorize(is_value)(grid[head])
    words = ~values & np.vectorize(lambda cell: str(cell).lower() not in NO_VALUE)(grid[head])
    typed = values.any(axis=0) & (values[1:].sum(axis=0) >= words[1:].sum(axis=0) / 2)

    def skip(which: Any, reason: str) -> None:
        if (found := np.flatnonzero(which)).size:
            listed = ", ".join(f"{i + 1}" for i in found[:10]) + ", …" * (found.size > 10)
            shown = " ".join(as_text(cell) for cell in grid[found[0]] if cell != "")[:60]
            example = f": {shown!r}" if shown else ""
            remarks.append(f"Skipped {count(found.size, 'row')} ({listed}), {reason}{example}.")
            keep[found] = False

    number = np.arange(len(grid))
    if header_row is not None and not (1 <= header_row <= len(grid) and keep[header_row - 1]):
        raise ValueError(f"header_row={header_row} is not a row with names. Rows count from 1.")
    if header_row or names is None:
        top = (
            header_row - 1 if header_row else _find_header(grid, head, widths, values, words, typed)
        )
        header = grid[top]
    else:
        top, header = -1, np.full(width, "", dtype=object)
    skip(~keep & (number < np.flatnonzero(keep)[-1]) | ~keep & (widths > 1), "empty")
    skip(keep & (number < top), "above the header")
    keep[: top + 1] = False
    if top >= 0:
        again = keep & (grid[:, filled[top].argmax()] == header[filled[top].argmax()])
        again[again] = (grid[again] == header).all(axis=1)
        skip(again, "repeating the header")
        for i in np.flatnonzero(keep[head])[:1]:
            if all(re.fullmatch("[-=:]{3,}", str(cell)) for cell in grid[head[i], filled[top]]):
                skip(number == head[i], "underlining the header")
            aside = [c for c in grid[head[i], words[i] & ~typed] if not re.match(r"[(\[]", str(c))]
            units = grid[head[i], words[i] & typed]
            known = [u for u in units if is_value(f"1 {u}") or re.match(r"[(\[]", str(u))]
            if not values[i].any() and (known or len(set(units)) > 1) and not aside:
                skip(number == head[i], "holding units")
    skip(_footer(grid, filled, keep, typed), "holding totals or notes rather than data")
    if not keep.any():
        raise ValueError("it has a header but no rows of data.")

    if top >= 0:
        if (long := np.flatnonzero(keep & filled[:, widths[top] :].any(axis=1))).size:
            raise ValueError(
                f"row {long[0] + 1} has {widths[long[0]]} cells, but the header (row {top + 1}) "
                f"has {widths[top]}. Put quotes around any cell that contains the separator, "
                "add the missing name, or pass sep= or header_row= if those were misjudged."
            )
        if (short := np.flatnonzero(keep & (widths <= np.flatnonzero(filled[top])[-1]))).size:
            remarks.append(
                f"Found {count(short.size, 'row')} with fewer cells than the header, first row "
                f"{short[0] + 1}. The last columns were left missing: check that nothing shifted."
            )
    used = filled[keep].any(axis=0) | (header != "")
    if unused := int((~used[: widths[top]]).sum()):
        remarks.append(f"Skipped {count(unused, 'column')} with no name and no values.")
    if names is not None and len(names) != used.sum():
        raise ValueError(f"it has {count(used.sum(), 'column')}, but names= has {len(names)}.")
    return _name(header[used] if names is None else names, remarks), grid[np.ix_(keep, used)]


def _check_single_column(cells: np.ndarray, remarks: list[str]) -> None:
    """Refuse a lone column that is really rows wrapped in quotes, or prose."""
    texts = [str(cell) for cell in cells]
    for sep in ",;\t|":
        if sum(sep in text for text in texts) > 0.8 * len(texts) and any(
            sep in text and not is_value(text) for text in texts
        ):
            raise ValueError(
                f"each whole row is in one cell, wrapped in quotes or not split at {sep!r}. "
                "Remove the quotes, or use Text to Columns in a spreadsheet and save it again."
            )
    if np.median([len(text.split()) for text in texts]) > 3:
        raise ValueError("these are lines of text, not a table. If it has columns, pass sep=.")
    remarks.append("Found only one column. If there should be more, pass sep=.")


def _find_header(
    grid: np.ndarray,
    head: np.ndarray,
    widths: np.ndarray,
    values: np.ndarray,
    words: np.ndarray,
    typed: np.ndarray,
) -> int:
    """Find the fullest row near the top that has words where the rows below have numbers."""
    cells = grid[head]
    width = widths[head[len(head) // 2 :]].max()  # a title's commas can make it wider than this
    filled = (cells[:, :width] != "").sum(axis=1)
    wide = filled + (cells[:, 0] == "") > filled.max() / 2
    sizes = np.array([len(set(row[:width]) - {""}) + (row[0] == "") for row in cells])
    sizes = sizes - 0.5 * (cells[:, width:] != "").any(axis=1)
    labels = (words & typed).sum(axis=1) > (values & typed).sum(axis=1)
    labels &= np.cumsum(wide & ~labels) <= (3 if typed.any() else 0)
    if not labels[i := wide.argmax()]:  # years, dates or pandas' 0, 1, 2 can be names too
        run, below = (to_numbers(pd.Series(cells[j, values[i]])) for j in (i, -1))
        years = run.size > 1 and run.isin(YEARS).all() and not below.isin(YEARS).any()
        counted = run.size > 2 and run.tolist() == list(range(run.size))
        dates = run.size > 1 and run.isna().all() and below.notna().any()
        labels[i] = years or counted or dates or (words[i] & typed).any() or not typed.any()
    if not (found := np.flatnonzero(labels & wide)).size:
        first = head[wide.argmax()]
        raise ValueError(
            f"it has no header: row {first + 1} looks like data. Pass names=[...] with a name "
            f"for each column, or header_row={first + 1} if that row does hold the names."
        )
    followed, after_gap = np.diff(head, append=0) == 1, np.diff(head, prepend=head[0]) > 1
    unique = {tuple(cells[i]): i for i in found[::-1]}.values()
    return int(head[max(unique, key=lambda i: (sizes[i], followed[i], after_gap[i], -i))])


def _footer(
    grid: np.ndarray, filled: np.ndarray, keep: np.ndarray, typed: np.ndarray
) -> np.ndarray:
    """Mark the totals and notes at the foot of the table."""
    found = np.zeros(len(grid), dtype=bool)
    rows = np.flatnonzero(keep)
    for i in rows[:0:-1][:20]:
        above = rows[rows < i]
        first = filled[i].argmax()
        label, alone = str(grid[i, first]), filled[i].sum() == 1
        if alone and filled[above[:HEAD]].sum(axis=1).mean() > 1.5 and not is_value(label):
            apart = not filled[i - 1].any() or not filled[above[-1] + 1 : i].any(axis=1).all()
            wordy = bool(re.search(r":|^[*#©(`]|( \S+){4}", label))
            found[i] = apart or wordy or typed[first] and label.lower() not in NO_VALUE
        elif TOTAL.match(label) and not (grid[above, first] == label).any():
            bare = TOTAL.fullmatch(label) and filled[i, ~typed].sum() <= 1
            found[i] = bool(bare) or _adds_up(grid, above, i, typed)
        elif not filled[i, ~typed].any() and (filled[above].all(axis=0) & ~filled[i]).any():
            found[i] = _adds_up(grid, above, i, typed)
        if not found[i]:
            break
    return found


def _adds_up(grid: np.ndarray, above: np.ndarray, row: int, typed: np.ndarray) -> bool:
    """Say whether most of a row's numbers are the sums of the columns above them."""
    sums = [
        np.isclose(to_numbers(pd.Series(column[above])).sum(), total) and total != 0
        for column in grid.T[typed]
        if not np.isnan(total := to_numbers(pd.Series([column[row]]))[0])
    ]
    return len(above) > 2 and sum(sums) > len(sums) / 2


def _name(headers: Any, remarks: list[str]) -> list[str]:
    """Trim the headers, and give blank or repeated ones distinct names."""
    written = [as_text(header) for header in headers]
    names: list[str] = []
    taken = set(written)
    for position, header in enumerate(written, 1):
        name = header
        if not header or header in names:
            name = f"{header or 'column'}_{position}"
            while name in taken:
                name += "_"
            taken.add(name)
            problem = f"repeats the name {header!r}" if header else "has no name"
            remarks.append(f"Column {position} {problem}, so it is called {name!r}.")
        names.append(name)
    return names


def read_cells(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a file as `read_table` does, but leave every cell as it is written."""
    file = Path(path).expanduser()
    get = options.get
    content, sep, remarks = open_file(file, get("sep"), get("encoding"), get("sheet"))
    rows = split_rows(content, sep, remarks) if isinstance(content, str) else content
    headers, body = _find_table(rows, get("header_row"), get("names"), remarks)
    return pd.DataFrame(body, columns=headers, dtype=object)
