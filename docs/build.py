"""Build the website into site/, or into the folder given, with warnings as errors.

python run.py --group docs python docs/build.py
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import addresses
import nbformat
import pages
from hatchling.builders.sdist import SdistBuilder

from coursekit.commands import copies

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
NOTEBOOKS = ROOT / "notebooks"
# Each part of the course, and the files that it holds.
PARTS = {
    "Part I: from a table to a price": ["0[0-9]_*", "1[01]_*"],
    "Part II: from a price to a good one": ["1[2-6]_*"],
    "Part III: the rest of the toolbox": ["1[7-9]_*", "2[0-2]_*"],
    "Part IV: on your own": ["2[3-9]_*"],
    "Homework": ["homework/h[0-9]_*"],
}
# The manual's order. Any other page in docs/ follows these.
MANUAL = ["running", "glossary", "reading-tables", "models", "using-a-model", "reference"]
MANUAL += ["results", "data", "troubleshooting", "teaching", "own-homework", "authoring"]


def contents(caption: str, names: list[str]) -> str:
    return "\n".join(["\n```{toctree}", f":caption: {caption}", ":hidden:", *names, "```\n"])


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def course_files() -> list[Path]:
    """Return the files that pyproject.toml lists for the source distribution."""
    return [Path(file.path) for file in SdistBuilder(str(ROOT)).recurse_included_files()]


def pack_course(path: Path) -> None:
    with ZipFile(path, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in course_files():
            archive.write(file, path.stem / file.relative_to(ROOT))


def gather(source: Path, downloads: Path) -> None:
    """Copy the pages in the repository's own layout, so that the same links work in both."""
    notebooks = sorted(path for path in course_files() if path.suffix == ".ipynb")
    notebooks = [path for path in notebooks if path.is_relative_to(NOTEBOOKS)]
    for path in notebooks:
        name = path.relative_to(NOTEBOOKS).as_posix()
        write(source / "notebooks" / name, nbformat.writes(pages.notebook_page(path, name)))
        write(downloads / name, json.dumps(copies.learner_copy(path), indent=1))
    pack_course(downloads / addresses.COURSE_ZIP)

    shutil.copytree(DOCS / "static", source / "docs" / "static")
    shutil.copy(ROOT / "CHANGELOG.md", source)
    lessons = {path.name[:2]: f"../notebooks/{path.name}" for path in notebooks}
    manual = sorted(path.stem for path in DOCS.glob("*.md"))
    manual.sort(key=lambda name: MANUAL.index(name) if name in MANUAL else len(MANUAL))
    for name in manual:
        page = (DOCS / f"{name}.md").read_text(encoding="utf-8")
        write(source / "docs" / f"{name}.md", pages.link_lessons(page, lessons))

    home = pages.home_page((ROOT / "README.md").read_text(encoding="utf-8"), notebooks[0].name)
    for caption, patterns in PARTS.items():
        part = [path for path in notebooks if any(map(path.match, patterns))]
        home += contents(caption, [path.relative_to(ROOT).as_posix() for path in part])
    home += contents("Manual", [*(f"docs/{name}" for name in manual), "CHANGELOG"])
    write(source / "index.md", home)


def build(site: Path) -> None:
    from sphinx.cmd.build import main as sphinx

    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(folder, "source"), Path(folder, "build")
        gather(source, built / "html" / "downloads")
        if failed := sphinx(["-M", "html", str(source), str(built), "-c", str(DOCS), "-W", "-q"]):
            sys.exit(failed)
        shutil.copytree(built / "html", site, dirs_exist_ok=True)
    print(f"The website is ready. Open {site / 'index.html'}")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        build(Path(sys.argv[1]))
    else:
        shutil.rmtree(ROOT / "site", ignore_errors=True)
        build(ROOT / "site")
