"""`workbook open`: give a handout and its data a folder of their own in the student's work."""

import re
from itertools import count
from pathlib import Path, PurePosixPath

from coursekit.classroom.handout import fingerprint
from coursekit.classroom.receipts import CODE, notebooks_with
from coursekit.classroom.uploads import uploads
from helpers.method.files import write_whole

ASSIGNMENTS = "assignments"
TABLE = re.compile(r"""['"](\w+)\\?['"]: \\?['"]([0-9a-f]{12})\\?['"]""")  # A name and checksum.


def place_handout(path: Path, work: Path) -> tuple[Path, str]:
    """Copy a handout from its folder, zip or notebook. Return the copy, and a line of report.

    Tables are known by their checksums, since a browser saves the second ``train.csv`` under
    another name. No file is ever replaced.
    """
    beside = path.parent.glob("*.csv") if path.suffix.lower() == ".ipynb" else []
    files = list(uploads([path, *beside]))
    handouts = [f for f in files if f.name.lower().endswith(".ipynb") and CODE.search(f.content)]
    if len(handouts) != 1:
        names = "".join(f", such as {file.name}" for file in handouts[:1])
        raise ValueError(
            f"{path} holds {len(handouts) or 'no'} homework notebooks{names}. Give the one folder, "
            "zip or notebook that your teacher gave you."
        )
    content, name = handouts[0].content, PurePosixPath(handouts[0].name.replace("\\", "/"))
    opened = notebooks_with(CODE.findall(content)[0].decode(), (work / ASSIGNMENTS).glob("*/*"))
    stem = re.sub(r"[^\w-]+", "-", name.stem)
    places = (work / ASSIGNMENTS / (stem if i == 1 else f"{stem}-{i}") for i in count(1))
    notebook = opened[-1] if opened else next(p for p in places if not p.exists()) / f"{stem}.ipynb"

    texts = (file.content.decode(errors="replace").replace("\r\n", "\n") for file in files)
    tables = {fingerprint(text): text for text in texts}
    wanted = {f"{table}.csv": digits for table, digits in TABLE.findall(content.decode())}
    wanted = {file: d for file, d in wanted.items() if not notebook.with_name(file).exists()}
    if lacking := [file for file, checksum in wanted.items() if checksum not in tables]:
        raise ValueError(
            f"The {lacking[0]} that came with {name.name} is not beside it. Download it again into "
            "the same folder, under any name, and do not save it from a spreadsheet."
        )
    for file, checksum in wanted.items():
        write_whole(notebook.with_name(file), tables[checksum].encode())
    if opened:
        return notebook, f"You have opened this homework before. Your work is in {notebook}."
    write_whole(notebook, content)
    return notebook, f"Your homework is now in {notebook}. Work on that copy, and hand it in."
