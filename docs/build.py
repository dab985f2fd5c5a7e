"""Build the website into site/, with warnings as errors.

python run.py --group docs python docs/build.py
"""

import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from sphinx.cmd.build import main as sphinx

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
MANUAL = [
    "glossary",
    "reading-tables",
    "reference",
    "results",
    "data",
    "troubleshooting",
    "teaching",
    "authoring",
]


def contents(caption: str, pages: list[str]) -> str:
    return "\n".join(["\n```{toctree}", f":caption: {caption}", ":hidden:", *pages, "```\n"])


def gather(source: Path) -> None:
    """Copy the pages in the repository's own layout, so that the same links work in both."""
    shutil.copytree(DOCS, source / "docs")
    shutil.copy(ROOT / "CHANGELOG.md", source)
    (source / "notebooks").mkdir()
    lessons = []
    for path in sorted((ROOT / "notebooks").glob("*.ipynb")):
        notebook = nbformat.read(path, 4)
        for cell in notebook.cells:
            if alt := cell.metadata.get("alt"):
                cell.metadata["mystnb"] = {"image": {"alt": alt}}
        notebook.metadata["language_info"] = {"name": "python", "pygments_lexer": "ipython3"}
        nbformat.write(notebook, source / "notebooks" / path.name)
        lessons.append(f"notebooks/{path.stem}")
    home = (ROOT / "README.md").read_text(encoding="utf-8")
    home += contents("Part I: from a table to a price", lessons[:12])
    home += contents("Part II: from a price to a good one", lessons[12:])
    home += contents("Manual", [*(f"docs/{page}" for page in MANUAL), "CHANGELOG"])
    (source / "index.md").write_text(home, encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(folder, "source"), Path(folder, "build")
        gather(source)
        if failed := sphinx(["-M", "html", str(source), str(built), "-c", str(DOCS), "-W", "-q"]):
            sys.exit(failed)
        shutil.rmtree(ROOT / "site", ignore_errors=True)
        shutil.copytree(built / "html", ROOT / "site")
    print("The website is in site/. Open site/index.html.")
