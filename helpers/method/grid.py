"""Open a text or Excel file as rows of cells, or say why it is not a table."""

import csv
import io
import re
import sys
import zipfile
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import Any

from helpers.method.cells import is_value

MAX_BYTES = 200_000_000
MAX_CELLS = 20_000_000
MAX_COLUMNS = 2_000
HEAD = 200  # rows that are looked at to work out a file's layout

Rows = list[tuple[Any, ...]]

OTHER_FORMATS = {
    r"%PDF": "a PDF document",
    r"<(?:!|\?xml|html|head|body|table|div|meta)": "a web page or XML (perhaps a failed download)",
    r'\{\s*["}]|\[\s*[\[{]|\[[^\]]*\]\s*$': "JSON",
    r"\{\\rtf": "a rich-text document",
    r"version https://git-lfs": "a Git LFS pointer to a file that was not downloaded",
    r"\d{3}:? (?:Not Found|Forbidden)": "the error message of a failed download",
}


def read_rows(
    path: Path, sep: str | None, encoding: str | None, sheet: str | None
) -> tuple[Rows, str, list[str]]:
    """Return a file's rows of trimmed cells, its separator (none for Excel) and any remarks."""
    if path.is_dir():
        raise ValueError("this is a folder. Give the name of a file inside it.")
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}. Check its name and its folder.")
    _check_size(path.stat().st_size)
    raw = path.read_bytes()
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _sheet_rows(raw, sheet)
    text, remarks = _decode(raw, encoding)
    if declared := re.match(r'"?sep=(.)"?[,;]*(?=[\r\n])', text, re.IGNORECASE):
        sep, text = sep or declared[1], text[declared.end() :]
        remarks.append(f"Row 1 only names the separator, {declared[1]!r}.")
    sep = sep or _separator(text)
    _check_shape(max(text.count("\n"), text.count("\r")), 1)
    _check_shape(text.count(sep), 1)
    return _text_rows(text, sep), sep, remarks


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(
            f"it holds {size / 1e6:,.0f} MB of data, and the limit is {MAX_BYTES / 1e6:,.0f} MB. "
            "Save fewer rows or columns."
        )


def _check_shape(height: int, width: int) -> None:
    if width > MAX_COLUMNS:
        raise ValueError(f"it has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")
    if height * width > MAX_CELLS:
        raise ValueError(f"it has more than the limit of {MAX_CELLS:,} cells. Save fewer rows.")


def _decode(raw: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """Turn bytes into text, and refuse text that is some other format."""
    from bs4 import UnicodeDammit

    remarks = []
    if encoding:
        try:
            text = raw.decode(encoding).removeprefix("\ufeff")
        except (UnicodeError, LookupError):
            raise ValueError(f"it cannot be read with encoding={encoding!r}.") from None
    else:
        decoded = UnicodeDammit(raw, user_encodings=["utf-8", "cp1252", "latin-1"])
        text = decoded.unicode_markup or "" if raw else ""
        if decoded.original_encoding in ("cp1252", "latin-1"):
            remarks.append("Read as Western European text. If letters look wrong, pass encoding=.")
    start = text[:4096].lstrip()
    for pattern, kind in OTHER_FORMATS.items():
        if re.match(pattern, start, re.IGNORECASE):
            raise ValueError(f"this is {kind}, not a table. Save the table as CSV or Excel.")
    if len(re.findall("[\0-\x08\x0e-\x19]", start)) > 2 + len(start) / 50:
        raise ValueError(
            "this is not text or an Excel file. Unpack it if it is compressed, "
            'or pass encoding="utf-16-le" if it is text of that kind.'
        )
    return text.replace("\0", "").removesuffix("\x1a"), remarks


def _reader(text: str, sep: str, strict: bool = False) -> Any:
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    return csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=strict)


def _separator(text: str) -> str:
    """Choose the separator that splits the most rows into the same number of cells."""
    head = {sep: list(filter(any, islice(_reader(text[:100_000], sep), HEAD))) for sep in "\t;|, "}

    def agreement(sep: str) -> int:
        widths = Counter(len(row) for row in head[sep] if len(row) > 1)
        return max(widths.values(), default=0)

    best = max("\t;|,", key=agreement)
    spaced = [cell for row in head[" "][1:] for cell in row]
    aligned = agreement(" ") == len(head[" "]) and sum(map(is_value, spaced)) > len(spaced) / 2
    if aligned and agreement(best) <= len(head[best]) / 2:
        return " "
    return best if agreement(best) else ","


def _text_rows(text: str, sep: str) -> Rows:
    """Split text into cells. Equal cells share their memory."""
    reader = _reader(text, sep)
    try:
        rows = [tuple(map(sys.intern, map(str.strip, row))) for row in reader]
        if reader.line_num > len(rows):  # a cell spans lines: make sure that it was meant to
            reader = _reader(text, sep, strict=True)
            for _ in reader:
                pass
    except csv.Error:
        raise ValueError(
            f'a quotation mark (") on or before line {reader.line_num:,} is never closed, '
            "so rows run together. Remove it or close it."
        ) from None
    _check_shape(len(rows), max(map(len, rows), default=0))
    return rows


def _sheet_rows(raw: bytes, sheet: str | None) -> tuple[Rows, str, list[str]]:
    """Read the named sheet of a workbook, or else the visible sheet with the most cells."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if raw.startswith(b"PK"):
            _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).filelist))
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"it has no sheet {sheet!r}. Its sheets are {book.sheet_names}.")
        sheets = [book.get_sheet_by_name(name) for name in (names if sheet is None else [sheet])]
    except (CalamineError, zipfile.BadZipFile):
        raise ValueError(
            "this is not a workbook that can be opened. It may be a zip archive to unpack, "
            "another kind of document, damaged, or protected by a password."
        ) from None
    chosen = max(sheets, key=lambda s: s.height * s.width)
    _check_shape(chosen.total_height + 1, chosen.total_width + 1)
    others = [s.name for s in sheets if s.height and s is not chosen]
    remarks = [f"Read the largest sheet, {chosen.name!r}. Pass sheet= for one of {others}."]
    rows = chosen.to_python(skip_empty_area=False) if chosen.height else []
    trimmed = [tuple(c.strip() if isinstance(c, str) else c for c in row) for row in rows]
    return trimmed, "", remarks if others else []
