"""Open a text or Excel file as rows of cells, or say why it is not a table."""

import csv
import io
import re
import sys
import zipfile
import zlib
from collections import Counter, deque
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any

from helpers.tables.values import is_value

MAX_BYTES = 200_000_000
MAX_CELLS = 20_000_000
MAX_COLUMNS = 2_000
HEAD = 200  # rows that are looked at to work out a file's layout

Rows = list[tuple[Any, ...]]

OTHER_FORMATS = {
    r"%PDF": "a PDF document",
    r"<(?:!|\?xml|html|head|body|table|div|meta)": "a web page or XML (perhaps a failed download)",
    r'\{\s*["}]|\[\s*[\[{]|\[[^\]]*\]\s*\Z': "JSON",
    r"\{\\rtf": "a rich-text document",
    r"version https://git-lfs": "a Git LFS pointer to a file that was not downloaded",
    r"\d{3}:? (?:Not Found|Forbidden)": "the error message of a failed download",
}


def open_file(
    path: Path, sep: str | None, encoding: str | None, sheet: str | None
) -> tuple[str | Rows, str, list[str]]:
    """Return a file's text (or a sheet's rows), its separator if it has one, and any remarks."""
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
    lines = max(text.count("\n"), text.count("\r"))
    _check_shape(lines + (text.count(sep) if sep != " " else 0), 1)
    return text, sep, remarks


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


def _check_archive(archive: zipfile.ZipFile) -> None:
    """Measure a workbook before it is opened: one far-off cell makes a sheet that fills memory."""
    _check_size(sum(part.file_size for part in archive.infolist()))
    cell = rb'<(?:\w+:)?c r="%b"[^>/]*>'
    for name in archive.namelist():
        xml = archive.read(name) if "worksheets/" in name else b""
        if last := re.match(rb"(?s).*" + cell % rb"[A-Z]+(\d+)", xml):
            columns = set(re.findall(cell % rb"([A-Z]+)\d+", xml))
            width = max(reduce(lambda n, letter: 26 * n + letter - 64, c, 0) for c in columns)
            _check_shape(int(last[1]), width)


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
    _check_shape(1, max(map(len, head[best]), default=0))
    spaced = [cell for row in head[" "][1:] for cell in row]
    aligned = agreement(" ") == len(head[" "]) and sum(map(is_value, spaced)) > len(spaced) / 2
    if aligned and agreement(best) <= len(head[best]) / 2:
        return " "
    return best if agreement(best) else ","


def split_rows(text: str, sep: str, remarks: list[str]) -> Rows:
    """Split text into trimmed cells. Equal cells share their memory."""
    reader = _reader(text, sep)
    try:
        rows = [tuple(map(sys.intern, map(str.strip, row))) for row in reader]
        if reader.line_num > len(rows):  # a cell spans lines: make sure that it was meant to
            reader = _reader(text, sep, strict=True)
            for number, row in enumerate(reader, 1):
                if any("\n" in cell and cell.count(sep) >= 2 * len(row) - 2 for cell in row):
                    remarks.append(
                        f"Row {number} has a cell in quotes that spans several lines. "
                        "If those are rows, remove the quotation mark that starts the cell."
                    )
                    break
            deque(reader, maxlen=0)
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
            _check_archive(zipfile.ZipFile(io.BytesIO(raw)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"it has no sheet {sheet!r}. Its sheets are {book.sheet_names}.")
        sheets = [book.get_sheet_by_name(name) for name in (names if sheet is None else [sheet])]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise ValueError(
            "this is not a workbook that can be opened. It may be a zip archive to unpack, "
            "another kind of document, damaged, or protected by a password."
        ) from None
    if not sheets:
        raise ValueError(f"it has no visible sheet. Pass sheet= for one of {book.sheet_names}.")
    chosen = max(sheets, key=lambda s: s.height * s.width)
    _check_shape(chosen.total_height + 1, chosen.total_width + 1)
    others = [s.name for s in sheets if s.height and s is not chosen]
    remarks = [f"Read the largest sheet, {chosen.name!r}. Pass sheet= for one of {others}."]
    rows = chosen.to_python(skip_empty_area=False) if chosen.height else []
    trimmed = [tuple(c.strip() if isinstance(c, str) else c for c in row) for row in rows]
    return trimmed, "", remarks if others else []
