"""Where the course's own notebooks are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_SHIPPED = _PACKAGE / "lessons"  # A wheel carries them here. A clone has them in notebooks/.
NOTEBOOKS = _SHIPPED if _SHIPPED.is_dir() else _PACKAGE.parents[1] / "notebooks"
