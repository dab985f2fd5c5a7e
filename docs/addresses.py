"""Where the course is hosted, according to the build's environment."""

import os
from urllib.parse import quote

COURSE_ZIP = "regression-workbook.zip"
GITHUB = "https://github.com"


def repository() -> str:
    """Return the repository's address, or nothing if it has none."""
    name = os.environ.get("GITHUB_REPOSITORY")
    return f"{os.environ.get('GITHUB_SERVER_URL') or GITHUB}/{name}" if name else ""


def _public_name() -> str:
    """Return ``owner/name`` if the repository is where the hosted services can read it."""
    return os.environ["GITHUB_REPOSITORY"] if repository().startswith(f"{GITHUB}/") else ""


def _branch() -> str:
    return quote(os.environ.get("GITHUB_REF_NAME") or "main", safe="")


def hosted(notebook: str) -> dict[str, str]:
    """Return the address at which each service opens a notebook, given its path in notebooks/."""
    if not (name := _public_name()):
        return {}
    return {
        "Binder": f"https://mybinder.org/v2/gh/{name}/{_branch()}?labpath=my-work/{notebook}",
        "Codespaces": f"https://codespaces.new/{name}?ref={_branch()}",
    }
