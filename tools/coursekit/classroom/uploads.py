"""Go through what a class handed in: folders, zips and zips inside them. Nothing is unpacked."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

MB = 1_000_000
MAX_FILE = 20 * MB  # One student's notebook, or their zip.
MAX_TOTAL = 2000 * MB  # Everything, once unpacked.
MAX_FILES = 50_000
MAX_DEPTH = 2  # The platform's zip, and a student's own inside it.
CLUTTER = {"__MACOSX", ".ipynb_checkpoints", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"}


class Upload(NamedTuple):
    """A file's path among the submissions, and its content or the reason that it was not read."""

    name: str
    content: bytes = b""
    problem: str = ""


class _Entry(NamedTuple):
    """A file in a folder or a zip, yet to be read."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]


@dataclass
class _Allowance:
    """What is left of the limits. A list of contents is charged before any of it is read."""

    size: int
    files: int

    def take(self, entries: Sequence[_Entry]) -> None:
        size = sum(entry.size for entry in entries if entry.size <= MAX_FILE)  # Others are unread.
        if size > self.size or len(entries) > self.files:
            limit = f"{MAX_FILES:,} files and {MAX_TOTAL // MB:,} MB"
            raise ValueError(f"is past the limit of {limit}, once unpacked")
        self.size -= size
        self.files -= len(entries)


def uploads(places: Sequence[Path]) -> Iterator[Upload]:
    """Yield every file in these folders, zips or single files."""
    allowance = _Allowance(MAX_TOTAL, MAX_FILES)
    for place in places:
        if not place.exists():
            raise ValueError(f"There is no folder or zip at {place}.")
        try:
            if place.is_file() and place.suffix.lower() == ".zip":
                yield from _contents(_on_disk(place.name, place), allowance, 0)
            else:
                yield from _each(_listing(place), allowance, 0)
        except ValueError as error:
            raise ValueError(f"{place} {error}.") from None


def _is_clutter(name: str) -> bool:
    path = PurePosixPath(name.replace("\\", "/"))
    return path.name.startswith("._") or not CLUTTER.isdisjoint(path.parts)


def _on_disk(name: str, path: Path) -> _Entry:
    return _Entry(name, path.stat().st_size, lambda: path.open("rb"))


def _listing(place: Path) -> list[_Entry]:
    place = Path(os.path.abspath(place))
    files = filter(Path.is_file, place.rglob("*") if place.is_dir() else [place])
    paths = (path for path in files if not _is_clutter(path.relative_to(place).as_posix()))
    entries = (_on_disk(path.relative_to(place.parent).as_posix(), path) for path in paths)
    return list(islice(entries, MAX_FILES + 1))


def _each(entries: list[_Entry], allowance: _Allowance, depth: int) -> Iterator[Upload]:
    allowance.take(entries)
    for entry in sorted(entries, key=lambda entry: entry.name):
        try:
            yield from _contents(entry, allowance, depth)
        except ValueError as error:
            yield Upload(entry.name, problem=str(error))


def _contents(entry: _Entry, allowance: _Allowance, depth: int) -> Iterator[Upload]:
    """Yield a file, or those in a zip. ``depth`` counts the zips that it is inside."""
    is_zip = entry.name.lower().endswith(".zip")
    limit = MAX_TOTAL if is_zip and not depth else MAX_FILE
    if entry.size > limit:
        raise ValueError(f"is {entry.size / MB:,.1f} MB, and the limit is {limit // MB:,} MB")
    if is_zip and depth == MAX_DEPTH:
        raise ValueError(f"is a zip inside {MAX_DEPTH} others, and was not opened")
    try:
        with entry.open() as file:
            if not is_zip:
                yield Upload(entry.name, file.read(entry.size + 1))
                return
            with zipfile.ZipFile(io.BytesIO(file.read(limit)) if depth else file) as archive:
                items = [item for item in archive.infolist() if not _is_clutter(item.filename)]
                inside = [_zipped(entry.name, archive, item) for item in items if not item.is_dir()]
                yield from _each(inside, allowance, depth + 1)
    except OSError, EOFError, RuntimeError, UnicodeError, zipfile.BadZipFile, zlib.error:
        raise ValueError("could not be read: it is damaged, or needs a password") from None


def _zipped(folder: str, archive: zipfile.ZipFile, item: zipfile.ZipInfo) -> _Entry:
    def opened() -> IO[bytes]:
        # Python cannot bound what the rarer methods unpack to.
        if item.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("is packed in an unusual way; unzip it first")
        return archive.open(item)

    name = item.filename
    with suppress(UnicodeError):  # macOS writes UTF-8 without the flag, and Python reads cp437.
        name = name if item.flag_bits & 0x800 else name.encode("cp437").decode()
    return _Entry(f"{folder}/{name}", item.file_size, opened)
