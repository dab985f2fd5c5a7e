"""Tell a table's header and data from its titles, notes and totals."""

import re
from collections.abc import Collection
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from anytable.reading.parsing import as_text, cell_kind, is_value
from anytable.reading.summaries import find_summaries
from helpers.method.inputs import Array
from helpers.method.notes import Remark, count, note

FOOTER = r"^[*©`]|^#+ |: |( \S+){4}\.$"  # a mark, a label or a sentence
cell_kinds = np.vectorize(cell_kind, otypes=["U5"])


def say_skipped(rows: Any, reason: str, first: Any) -> None:
    """Say which rows, counted from 0, were skipped, and what the first of them holds."""
    listed = ", ".join(str(row + 1) for row in rows[:10]) + (", …" if len(rows) > 10 else "")
    shown = " ".join(as_text(cell) for cell in first if cell != "" and pd.notna(cell))[:60]
    example = f": {shown!r}" if shown else ""
    note(Remark("skipped", f"Skipped {count(len(rows), 'row')} ({listed}), {reason}{example}."))


def _typed_columns(kinds: Array) -> Array:
    """Mark the columns that mostly hold values, which are numbers, dates or durations."""
    words, values = kinds == "word", ~np.isin(kinds, ["word", "gap"])
    return values.any(axis=0) & (values[1:].sum(axis=0) >= words[1:].sum(axis=0) / 2)


def _dates_as_names(kinds: Array) -> Array:
    """Mark the years and dates that head columns of something else, as in `country,2023,2024`."""
    lower_half = kinds[(len(kinds) + 1) // 2 :]
    unlike_below = (kinds[:, None] != lower_half).sum(axis=1) > len(kinds) // 5
    dates = np.isin(kinds, ["year", "date"]) & unlike_below & _typed_columns(kinds)
    several, no_number = dates.sum(axis=1) > 1, (kinds != "value").all(axis=1)
    return dates & (several & no_number)[:, None]


class Head:
    """A table's first rows that are not empty, and what their cells look like."""

    def __init__(self, rows: list[Any]) -> None:
        self.at = [i for i, row in enumerate(rows) if any(cell != "" for cell in row)]
        self.widths = [len(rows[i]) for i in self.at]
        columns = zip_longest(*(rows[i] for i in self.at), fillvalue="")
        self.cells = np.array(list(columns), dtype=object).T
        kinds = cell_kinds(self.cells)
        self.filled, self.words = self.cells != "", kinds == "word"
        self.values, self.typed = ~self.words & (kinds != "gap"), _typed_columns(kinds)
        self.names = (self.words & self.typed) | _dates_as_names(kinds)

    def is_naming(self, i: int) -> bool:
        """Say whether a row holds more names than values, in the columns of values."""
        return self.names[i].sum() > (self.values[i] & ~self.names[i] & self.typed).sum()

    def likeliest(self) -> int:
        """Find the fullest row of names near the top, or else the first full row."""
        width = max(self.widths[len(self.at) // 2 :])  # A title's commas can make it wider.
        sizes = self.filled[:, :width].sum(axis=1)
        corner = ~self.filled[:, 0]  # A header may leave its first cell empty.
        full = np.flatnonzero(sizes + corner > sizes.max() / 2).tolist() or [0]
        data = [i for i in full if not self.is_naming(i)]
        rows = [i for i in full if i not in data and (len(data) <= 3 or i < data[3])]
        if not rows:
            return full[0]
        # Each test narrows the choice, unless no row passes it.
        rows = [i for i in rows if not (self.cells[:i] == self.cells[i]).all(axis=1).any()] or rows
        names = {i: len(set(self.cells[i, :width]) - {""}) + corner[i] for i in rows}
        rows = [i for i in rows if names[i] == max(names.values())]
        rows = [i for i in rows if not self.filled[i, width:].any()] or rows  # as wide as the data
        rows = [i for i in rows if self.at[i] + 1 in self.at] or rows  # above a filled row
        rows = [i for i in rows if i > 0 and self.at[i] - 1 not in self.at] or rows  # below a gap
        return rows[0]

    def one_short(self, i: int) -> bool:
        """Say whether a header is one name short because the rows have names, as R writes them."""
        if set(self.widths[i + 1 :]) != {self.widths[i] + 1} or self.values[i].any():
            return False
        labels = [as_text(cell).zfill(9) for cell in self.cells[i + 1 :, 0]]
        counted = "".join(labels).isdecimal() and labels == sorted(labels)
        distinct = len(set(labels)) == len(labels) and (counted or not self.typed[0])
        return distinct and self.filled[i + 1 :, self.widths[i]].any()

    def spans(self, i: int) -> bool:
        """Say whether a name in this row spans several columns, which the next row tells apart."""
        if not 0 <= i < len(self.at) - 2 or self.at[i + 1] > self.at[i] + 1:
            return False
        upper, lower = self.filled[i], self.filled[i + 1]
        title = upper.sum() == 1 and upper.argmax() <= lower.argmax()
        pair = upper.nonzero()[0].tolist() == [0, 1]  # as in `Made by,Ann`
        if title or (pair and self.cells[i + 1, 0] not in ("", self.cells[i, 0])):
            return False
        continued = ~upper[1:] | (self.cells[i, 1:] == self.cells[i, :-1])
        after_a_name = np.maximum.accumulate(upper[:-1])
        spanned = (continued & after_a_name & lower[1:] & lower[:-1]).any()
        # Under a name that needs no second part there is a gap, which no row of data has.
        gap = self.values[i + 1].any() and not lower[0] and self.filled[i + 2 :, 0].all()
        if self.is_naming(i + 1):
            return spanned or gap
        return spanned and gap and len(set(self.cells[i + 1, lower])) <= lower.sum() / 2

    def holds_units(self, i: int) -> bool:
        """Say whether a row holds only units, or a rule of dashes."""
        if i >= len(self.at) or self.values[i].any():
            return False
        units = [re.match(r"[(\[]|[-=:]{3}", str(c)) or is_value(f"1 {c}") for c in self.cells[i]]
        known = np.array(units, dtype=bool) & self.filled[i]
        return (known & self.typed).any() and known[self.words[i] & ~self.typed].all()


def find_header(
    rows: list[Any], header_row: int | None, expected: Collection[str]
) -> tuple[list[str], int]:
    """Return the names among a file's first rows, and the position of the row that follows."""
    head = Head(rows)
    at, texts = head.at, [[as_text(cell) for cell in row] for row in head.cells]
    known = [i for i, row in enumerate(texts) if expected and set(expected) <= set(row)]
    if header_row is not None:
        if header_row - 1 not in at:
            raise ValueError(f"header_row={header_row} is not a row with names. Rows count from 1.")
        known = [at.index(header_row - 1)]
    top = end = known[0] if known else head.likeliest()
    header, number = texts[top][: head.widths[top]], at[top] + 1
    counted = header == [str(i) for i in range(max(3, len(header)))]  # as pandas writes them
    if head.one_short(top):
        header.insert(0, "")
        note(Remark("header", "The header is one name short, so column 1 holds the rows' names."))
    elif not (known or counted or head.names[top].any()):
        again = (head.cells[top + 1 :] == head.cells[top])[:, head.filled[top]]
        if head.typed.any() or (again.any(axis=1) & ~again.all(axis=1)).any():
            raise ValueError(
                f"it has no header: row {number} looks like data. Pass names=[...] with a name "
                f"for each column, or header_row={number} if that row does hold the names."
            )
        note(Remark("option", f"Took row {number} as the header. If it is data, pass names=."))
    enough = len(set(head.cells[top, head.words[top]])) >= head.filled[top:].any(axis=0).sum()
    if head.spans(top):
        end += 1
    elif not enough and head.spans(top - 1):
        top -= 1
    if top < end:
        spread = [next(filter(None, texts[top][j::-1]), "") for j in range(len(texts[top]))]
        parts = zip(spread, texts[end], texts[top], strict=True)
        header = [f"{a} {b}".strip() if b not in ("", a) else own for a, b, own in parts]
        note(Remark("header", f"Joined two rows of names, as in {header[-1]!r}."))
    if top:
        say_skipped(at[:top], "above the header", texts[0])
    if head.holds_units(end + 1):
        end += 1
        say_skipped([at[end]], "holding units or a rule", texts[end])
    return header, at[end] + 1


def find_data(body: pd.DataFrame, filled: Array, above: list[Any], labelled_only: bool) -> Array:
    """Mark the rows of data in ``body``, which follows the rows ``above``."""
    keep = filled.any(axis=1)
    typed = _typed_columns(
        cell_kinds(body.iloc[keep.nonzero()[0][:50]].to_numpy(object, na_value=""))
    )

    def skip(rows: Any, reason: str) -> None:
        if rows := sorted(rows):
            say_skipped(np.add(rows, len(above)), reason, body.iloc[rows[0]])
            keep[rows] = False

    skip(np.flatnonzero(~keep[: np.flatnonzero(keep)[-1]]), "empty")
    repeats = _repeats(body, filled, above)
    skip(repeats, "repeating the header")
    skip(_notes(body, filled, keep, typed, repeats), "holding titles or notes")
    # Another header follows a skipped row, or has one of this header's names among the values.
    starts = np.append(False, ~keep[:-1])
    if (values := body[typed.argmax()]).dtype == object:
        starts |= values.isin([cell for row in above for cell in row if cell != ""])
    for i in np.flatnonzero(keep & starts)[:1000]:
        if typed.sum() > 1 and all(cell_kind(cell) == "word" for cell in body.iloc[i, typed]):
            raise ValueError(f"row {len(above) + i + 1} starts a second table. Save each alone.")
    found, doubtful = find_summaries(body, np.flatnonzero(keep), typed, labelled_only)
    skip(found, "holding totals or other summaries")
    if doubtful:
        text = (
            f"Kept {count(len(doubtful), 'row')} that may hold totals or means, first row "
            f"{len(above) + min(doubtful) + 1}. Remove any that is not data."
        )
        note(Remark("maybe totals", text))
    return keep


def _repeats(body: pd.DataFrame, filled: Array, above: list[Any]) -> set[int]:
    """Find the rows that repeat the header or a title, but for spaces and letter case."""
    repeats, sizes = set[int](), filled.sum(axis=1)
    for row in above:
        names = {j: as_text(name).casefold() for j, name in enumerate(row) if name != ""}
        rows = np.flatnonzero(sizes == len(names))
        for j in sorted(names, key=lambda j: body[j].dtype == object):  # Numbers are quickest.
            cells = body[j].to_numpy()[rows]
            if cells.dtype == object and names[j] in "\n".join(map(str, cells)).casefold():
                cells = np.array([as_text(cell).casefold() for cell in cells], dtype=object)
            rows = rows[(cells == names[j]) | (cells == row[j])]
        repeats.update(rows.tolist() if names else [])
    return repeats


def _notes(
    body: pd.DataFrame, filled: Array, keep: Array, typed: Array, repeats: set[int]
) -> set[int]:
    """Find the titles of later blocks, and lone words that no row of data would hold."""
    notes, sizes, width = set[int](), filled.sum(axis=1), filled.any(axis=0).sum()
    last = np.flatnonzero(keep & (sizes > 1)).max(initial=-1)
    for i in np.flatnonzero(keep & (sizes <= width / 2)).tolist():
        apart = i > 0 and (not sizes[i - 1] or i - 1 in notes)
        if {i + 1, i + 2} & repeats and not keep[i + 1]:
            if apart or not any(map(is_value, body.iloc[i, filled[i] & typed])):
                notes.add(i)
        elif sizes[i] == 1 and filled[i, 0] and cell_kind(text := body.iat[i, 0]) == "word":
            # A name with no values beside it is a row all the same.
            marked = re.search(FOOTER if i > last else "^# ", str(text))
            if apart or marked or (typed[0] and (i > last or width > 2)):
                notes.add(i)
    return notes
