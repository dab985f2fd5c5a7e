"""Go through what a class handed in: folders, zips and zips inside them. Nothing is unpacked."""

import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

MB = 1_000_000
MAX_FILE = 20 * MB  # One student's notebook, or their zip.
MAX_TOTAL = 2000 * MB  # Everything, once unpacked.
MAX_FILES = 50_000
MAX_DEPTH = 2  # The platform's zip, and a student's own inside it.
CLUTTER = {"__MACOSX", ".ipynb_checkpoints", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"}
UNREADABLE = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True)
class Upload:
    """A file's path among the submissions, and its content or the reason that it was not read."""

    name: str
    content: bytes = b""
    problem: str = ""


@dataclass
class _Allowance:
    """What is left of the limits. A zip's list of contents is charged before any of it is read."""

    size: int
    files: int

    def take(self, sizes: Sequence[int]) -> bool:
        size = sum(size for size in sizes if size <= MAX_FILE)  # Larger files are never read.
        if size > self.size or len(sizes) > self.files:
            return False
        self.size -= size
        self.files -= len(sizes)
        return True


TOO_MUCH = f"is past the limit of {MAX_FILES:,} files and {MAX_TOTAL // MB:,} MB, once unpacked"


def uploads(places: Sequence[Path]) -> Iterator[Upload]:
    """Yield every file in these folders, zips or single files."""
    allowance = _Allowance(MAX_TOTAL, MAX_FILES)
    for place in places:
        if not place.exists():
            raise ValueError(f"There is no folder or zip at {place}.")
        files = {place.name: place}
        if place.is_dir():
            files = _listing(place)
            if not allowance.take([path.stat().st_size for path in files.values()]):
                raise ValueError(f"{place} {TOO_MUCH}.")
        for name, path in files.items():
            if path.suffix.lower() != ".zip":
                opener: Callable = partial(path.open, "rb")
                yield from _file(name, path.stat().st_size, opener, allowance, 0)
                continue
            for upload in _archive(name, path, allowance, 1):
                if path == place and upload.name == name:
                    raise ValueError(f"{place} {upload.problem}.")
                yield upload


def _is_clutter(name: str) -> bool:
    path = PurePosixPath(name.replace("\\", "/"))
    return path.name.startswith("._") or not CLUTTER.isdisjoint(path.parts)


def _listing(folder: Path) -> dict[str, Path]:
    found = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if path.is_file() and not _is_clutter(name):
            found[f"{folder.resolve().name}/{name}"] = path
        if len(found) > MAX_FILES:
            break
    return dict(sorted(found.items()))


def _file(
    name: str, size: int, opener: Callable[[], IO[bytes]], allowance: _Allowance, depth: int
) -> Iterator[Upload]:
    if size > MAX_FILE:
        yield Upload(name, problem=f"is {size / MB:,.1f} MB, and the limit is {MAX_FILE // MB} MB")
        return
    try:
        with opener() as file:
            content = file.read(size + 1)
    except (*UNREADABLE, ValueError):
        yield Upload(name, problem="could not be read: it is damaged, or needs a password")
        return
    if name.lower().endswith(".zip"):
        yield from _archive(name, io.BytesIO(content), allowance, depth + 1)
    else:
        yield Upload(name, content)


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Return an entry's name. macOS writes UTF-8 without the flag, and Python then reads cp437."""
    if not entry.flag_bits & 0x800:
        with suppress(UnicodeError):
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _archive(
    name: str, file: Path | IO[bytes], allowance: _Allowance, depth: int
) -> Iterator[Upload]:
    if depth > MAX_DEPTH:
        yield Upload(name, problem=f"is a zip inside {MAX_DEPTH} others, and was not opened")
        return
    if isinstance(file, Path) and file.stat().st_size > MAX_TOTAL:
        yield Upload(name, problem=TOO_MUCH)
        return
    try:
        archive = zipfile.ZipFile(file)
    except (*UNREADABLE, ValueError):
        yield Upload(name, problem="is not a whole zip file")
        return
    with archive:
        entries = [e for e in archive.infolist() if not e.is_dir() and not _is_clutter(e.filename)]
        if not allowance.take([entry.file_size for entry in entries]):
            yield Upload(name, problem=TOO_MUCH)
            return
        for entry in sorted(entries, key=lambda entry: entry.filename):
            inner, opener = f"{name}/{_name_of(entry)}", partial(archive.open, entry)
            # Python cannot bound what the rarer methods unpack to.
            if entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                yield from _file(inner, entry.file_size, opener, allowance, depth)
            else:
                yield Upload(inner, problem="is packed in an unusual way; unzip it first")
