"""Open a text or Excel file as rows of cells, or say why it is not a table."""

import csv
import io
import os
import re
import zipfile
import zlib
from collections import Counter
from datetime import datetime, time, timedelta
from functools import partial, reduce
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
lazy from xml.etree import ElementTree

lazy from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from anytable.reading.parsing import is_value
from helpers.method.inputs import did_you_mean
from helpers.method.notes import Remark, count, note

MAX_BYTES = 200_000_000
MAX_CELLS = 20_000_000
MAX_COLUMNS = 2_000
HEAD = 200  # rows that are looked at to work out a file's layout

OTHER_FORMATS = {
    r"%PDF": "a PDF document",
    r"<(?:!|\?xml|html|head|body|table|div|meta)": "a web page or XML (perhaps a failed download)",
    r'\{\s*["}]|\[\s*[\[{]|\[[^\]]*\]\s*\Z': "JSON",
    r"\{\\rtf": "a rich-text document",
    r"version https://git-lfs": "a Git LFS pointer to a file that was not downloaded",
    r"\d{3}:? (?:Not Found|Forbidden)": "the error message of a failed download",
}
CELL = rb'<c r="([A-Z]+)(\d+)"[^>]*>'  # how a cell starts in a sheet's XML
BOMS = {
    b"\xff\xfe\0\0": "utf-32",
    b"\0\0\xfe\xff": "utf-32",
    b"\xff\xfe": "utf-16",
    b"\xfe\xff": "utf-16",
}


class Grid(NamedTuple):
    """A sheet's rows, or the first rows of a text with that text and its separator."""

    rows: list[Any]
    text: str = ""
    sep: str = ""
    sheets: int = 1


def require_file(path: str | os.PathLike[str]) -> Path:
    """Return the path of a file, or say where it was looked for and what is there."""
    file = Path(path).expanduser()
    if re.search("[\0-\x1f]", str(path)):
        raise FileNotFoundError(
            f"There is no file {str(path)!r}: a backslash in plain quotes starts a code such as "
            '\\n. Write r"C:\\data\\new.csv", or use forward slashes.'
        )
    if file.is_dir():
        raise ValueError(f"{str(file)!r} is a folder. Give the name of a file inside it.")
    if not file.is_file():
        folder = next(parent for parent in file.absolute().parents if parent.is_dir())
        wanted = file.absolute().relative_to(folder).parts[0]
        advice = did_you_mean(wanted, os.listdir(folder))
        raise FileNotFoundError(f"There is no {wanted!r} in the folder {folder}. {advice}".strip())
    return file


def open_file(
    path: Path, sep: str | None, encoding: str | None, sheet: str | None, height: int
) -> Grid:
    """Decode a text file and find its separator, or read a sheet of a workbook."""
    _check_size(path.stat().st_size)
    raw = path.read_bytes()
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _open_sheet(raw, sheet)
    text = _decode(raw, encoding)
    if declared := re.match(r'"?sep=(.)"?[,;]*(?=\n)', text, re.IGNORECASE):
        sep, text = sep or declared[1], text[declared.end() :]
        note(Remark("skipped", f"Row 1 only names the separator, {declared[1]!r}."))
    # A spreadsheet that split the rows at the wrong separator pads them with it when it saves.
    if padded := re.search(r"(?m)^(?:[^,\n]*;[^,\n]*(,)|[^;\n]*,[^;\n]*(;))[,;]*$", text[:500]):
        bare = re.sub(r"(?m)[,;]+$", "", text)
        if (sep or _separator(bare)) != (pad := padded[1] or padded[2]):
            text = bare
            note(Remark("skipped", f"Ignored the {pad!r} that pads the rows' ends."))
    sep = sep or _separator(text)
    _refuse_dittos(text, sep)
    rows = [[cell.strip() for cell in row] for row in islice(csv_rows(text, sep), height)]
    _check_size(height=text.count("\n") + 1, width=max(map(len, rows), default=0))
    return Grid(rows, text, sep)


def _refuse_dittos(text: str, sep: str) -> None:
    """Refuse quotation marks alone in their cells, which would swallow the rows between them."""
    edge = f"[^{re.escape(sep)}\n]"
    lone = re.compile(rf'"(?:(?<!{edge}")|(?<=\S ")(?<!{edge} ")) *(?!{edge})')
    if first := lone.search(text):
        # A quoted cell may also begin or end with a separator. Then the rows go awry without them.
        start = text.rfind("\n", 0, first.start()) + 1
        rows = list(islice(filter(any, csv_rows(lone.sub("x", text[start:]), sep)), 2))
        above = list(filter(any, csv_rows(text[:start], sep)))[-1:]
        even = len(set(map(len, above + rows))) == 1
        if even and not any("\n" in cell or cell.endswith('"') for row in rows for cell in row):
            raise ValueError(
                f"row {text.count('\n', 0, start) + 1} has a quotation mark alone in a cell. "
                "If it is a ditto mark, write out the value that it stands for."
            )


def _check_size(size: int = 0, height: int = 0, width: int = 0) -> None:
    limits = {"bytes": MAX_BYTES, "columns": MAX_COLUMNS, "cells": MAX_CELLS}
    for found, (what, limit) in zip((size, width, height * width), limits.items(), strict=True):
        if found > limit:
            raise ValueError(f"it holds {found:,} {what}, and the limit is {limit:,}. Save less.")


def _decode(raw: bytes, encoding: str | None) -> str:
    """Turn bytes into text, and refuse text that is some other format."""
    try:
        text = raw.decode(encoding or BOMS.get(raw[:4]) or BOMS.get(raw[:2], "utf-8"))
    except UnicodeError, LookupError:
        if encoding:
            raise ValueError(f"it cannot be read with encoding={encoding!r}.") from None
        text = raw.decode("cp1252", errors="replace")
        said = "Read as Western European text. If letters look wrong, pass encoding=."
        note(Remark("option", said))
    start = text[:4096].lstrip("\ufeff \t\r\n")
    for pattern, kind in OTHER_FORMATS.items():
        if re.match(pattern, start, re.IGNORECASE):
            raise ValueError(f"this is {kind}, not a table. Save the table as CSV or Excel.")
    if len(re.findall("[\0-\x08\x0e-\x19]", start)) > 2 + len(start) / 50:
        raise ValueError(
            "this is not text or an Excel file. Unpack it if it is compressed, "
            'or pass encoding="utf-16-le" if it is text of that kind.'
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.replace("\0", "").removeprefix("\ufeff").removesuffix("\x1a")


def csv_rows(text: str, sep: str) -> Any:
    """Return a `csv.reader` of some text."""
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    return csv.reader(lines, delimiter=sep, skipinitialspace=True)


def _separator(text: str) -> str:
    """Choose the separator that splits the most rows into the same number of cells."""
    head = {s: list(filter(any, islice(csv_rows(text[:100_000], s), HEAD))) for s in "\t;|, "}

    def agreement(sep: str) -> int:
        return max(Counter(len(row) for row in head[sep] if len(row) > 1).values(), default=0)

    best = max("\t;|,", key=agreement)
    spaced = [cell for row in head[" "][1:] for cell in row]
    if agreement(best) <= len(head[best]) / 2 and agreement(" ") >= max(2, len(head[" "]) - 1):
        best = " " if sum(map(is_value, spaced)) > len(spaced) / 2 else best
    return best if agreement(best) else ","


def _open_sheet(raw: bytes, name: str | None) -> Grid:
    """Read the named sheet of a workbook, or else the visible sheet with the most cells."""
    excel = b"opendocument" not in raw[:100]
    try:
        settings, xml = _unpack(raw, name) if excel and raw.startswith(b"PK") else (b"", {})
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        load = partial(book.get_sheet_by_name, load_merged_cells=excel)
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        if name and name not in book.sheet_names:
            raise ValueError(f"it has no sheet {name!r}. Its sheets are {book.sheet_names}.")
        names = [name] if name else shown or book.sheet_names
        sizes = {n: xml[n].count(b"c>") if n in xml else load(n).height for n in names}
        name = max(sizes, key=sizes.__getitem__)
        # One far-off cell makes a sheet that fills memory, so it is measured before it is opened.
        if places := re.findall(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>/]*>', xml.get(name, b"")):
            _check_size(height=int(places[-1][1]), width=max(map(_column_number, dict(places))))
        sheet = load(name)
    except CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, KeyError, SyntaxError:
        raise ValueError(
            "this is not a workbook that can be opened. It may be a zip archive to unpack, "
            "another kind of document, damaged, or protected by a password."
        ) from None
    _check_size(height=sheet.total_height + 1, width=sheet.total_width + 1)
    rows = _cells_of(sheet)
    if others := [other for other, size in sizes.items() if size and other != name]:
        said = f"Read the largest sheet, {name!r}. Pass sheet= for one of {others}."
        note(Remark("sheet", said))
    if merged := sheet.merged_cell_ranges if excel and rows else []:
        said = f"Filled {count(len(merged), 'range')} of merged cells down, but not across."
        note(Remark("merged", said))
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    _mend_from_xml(rows, xml.get(name, b""), settings)
    return Grid(rows, sheets=len(book.sheet_names))


def _cells_of(sheet: Any) -> list[list[Any]]:
    try:
        cells = sheet.to_python(skip_empty_area=False, preserve_errors=True) if sheet.height else []
    except BaseException as error:  # calamine's panic is not an Exception, and cannot be imported.
        if type(error).__name__ not in ("OverflowError", "PanicException"):
            raise
        raise ValueError(
            "a cell that is formatted as a time holds a number too large to be one. "
            "Correct it, or format it as a number."
        ) from None
    return [[c.strip() if isinstance(c, str) else getattr(c, "value", c) for c in r] for r in cells]


def _mend_from_xml(rows: list[list[Any]], xml: bytes, settings: bytes) -> None:
    """Deal with what calamine passes over: early dates, hidden rows and formulas never computed."""
    epoch = datetime(1899, 12, 30)
    if re.search(rb'date1904="(1|true)"', settings):
        epoch = datetime(1904, 1, 1)
        said = "Days count from 1904 here, so an unformatted date is 4 years early."
        note(Remark("maybe dates", said))
    negative = CELL + rb"(?:<f[^<]*(?:</f>)?)?<v>(-[1-9][^<]*)"
    for letters, number, days in re.findall(negative, xml):
        row, j = rows[int(number) - 1], _column_number(letters) - 1
        if isinstance(row[j], time):
            row[j] = epoch + timedelta(float(days)) if float(days) > -690_000 else "#NUM!"
    if hidden := re.findall(rb'<row r="(\d+)"[^>]* hidden="(?:1|true)"', xml):
        said = f"Read {count(len(hidden), 'hidden row')} too, first row {int(hidden[0])}."
        note(Remark("hidden rows", said))
    # A script saves its formulas with no results, or asks for them to be computed and saves zeros.
    formulas = re.findall(CELL + rb'(?<!t="str">)<f[^<]*(?:</f>)?(?:<v>([^<]*))?', xml)
    advice = "Open the workbook in a spreadsheet and save it again."
    zeros = b"fullCalcOnLoad" in settings and {result for *_, result in formulas} == {b"0"}
    if zeros and len(formulas) == 1:
        place = b"".join(formulas[0][:2]).decode()
        note(Remark("formulas", f"The 0 in {place} may never have been computed. {advice}"))
    elif lost := [(letters, number) for letters, number, result in formulas if zeros or not result]:
        for letters, number in lost if zeros else []:
            rows[int(number) - 1][_column_number(letters) - 1] = ""
        said = f"Left {count(len(lost), 'formula')} missing, first {b''.join(lost[0]).decode()}"
        note(Remark("formulas", f"{said}, since no results were saved. {advice}"))


def _unpack(raw: bytes, only: str | None) -> tuple[bytes, dict[str, bytes]]:
    """Return the XML of an .xlsx file's settings, and that of its sheets by name."""
    archive, settings = zipfile.ZipFile(io.BytesIO(raw)), b""
    sizes, parts = {part.filename: part.file_size for part in archive.infolist()}, {}
    if "xl/workbook.xml" in sizes:
        _check_size(sizes["xl/workbook.xml"] + sizes["xl/_rels/workbook.xml.rels"])
        settings = archive.read("xl/workbook.xml")
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        targets = {a.get("Id"): "xl/" + a.get("Target", "").split("xl/")[-1] for a in links}
        for sheet in ElementTree.fromstring(settings).iterfind("{*}sheets/*"):
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            parts[sheet.attrib["name"]] = targets[link]
    unused = [part for name, part in parts.items() if only not in (None, name)]
    _check_size(sum(size for part, size in sizes.items() if part not in unused))
    sheets = {name: archive.read(part) for name, part in parts.items() if part not in unused}
    return settings, sheets


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - 64, letters, 0)
