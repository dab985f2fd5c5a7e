"""Write a file so that an interruption leaves it either as it was or complete."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def drafted(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a path to write to, which takes the place of ``path`` only once it is complete.

    A file that exists keeps its permissions, and a link is written through. A new file that is
    ``private`` can be read by its owner alone.
    """
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.touch(0o600 if private or path.exists() else 0o666)
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes, *, private: bool = False) -> None:
    """Write bytes through to the disk, making any folder that is missing."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with drafted(path, private=private) as draft, draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
