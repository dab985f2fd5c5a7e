"""Find whose each submission is and what it says, by reading its text. None of it is run."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from coursekit.classroom.key import Key, Student
from coursekit.classroom.notebooks import PLACEHOLDER
from coursekit.classroom.receipts import Receipt, read_receipts
from coursekit.classroom.roster import named_in, spellings
from coursekit.classroom.uploads import Upload

GRADED, MISSING, DAMAGED, UNRUN = "graded", "missing", "damaged", "unrun"
REPEATED, UNKNOWN, BORROWED = "repeated", "unknown", "not their own"
CODE = re.compile(rb"code ?= ?\\?['\"]([a-z]{12})\b")
BLACKBOARD_NOTE = re.compile(r".*_attempt_[\d-]+\.txt")  # One comes with every submission.
MAX_WRITTEN = 20_000  # characters of one written answer


class Notice(NamedTuple):
    """Something for the teacher to look into, and the folder of the student that it is about."""

    kind: str
    folder: str
    text: str


@dataclass
class Submission:
    """What one student handed in."""

    status: str = MISSING
    file: str = ""
    receipts: dict[str, Receipt] = field(default_factory=dict)
    written: dict[str, str] = field(default_factory=dict)
    problem: str = ""

    @property
    def rank(self) -> tuple[bool, float, int]:
        """Of a student's several files, the one run last counts, and then the fullest."""
        latest = max((receipt.seconds for receipt in self.receipts.values()), default=0)
        return self.status != DAMAGED, latest, sum(map(len, self.written.values()))


def collect(uploads: Iterable[Upload], key: Key) -> tuple[dict[str, Submission], list[Notice]]:
    """Return a submission for every student by folder, and notices of all that is amiss."""
    by_code = {student.code.encode(): student for student in key.students}
    tables = {f"{name}.csv" for names, _ in key.forms.values() for name in names}
    known = spellings({student.folder: student.person for student in key.students})
    found, notices = defaultdict(list), []
    for upload in uploads:
        name, senders = PurePosixPath(upload.name).name, named_in(upload.name, known)
        sender = senders[0] if len(senders) == 1 else ""
        owners = [by_code[code] for code in CODE.findall(upload.content) if code in by_code]
        if owners and senders and owners[0].folder not in senders:
            text = (
                f"{upload.name} is the handout of {owners[0].folder} under another student's name, "
                "and counts for nobody. To count it for its owner, save it under their name."
            )
            notices.append(Notice(BORROWED, sender, text))
        elif owners:
            found[owners[0].folder].append(_read(upload, key))
            notices += _mixed(upload, owners)
        elif upload.problem:
            notices.append(Notice(DAMAGED, sender, f"{upload.name} {upload.problem}."))
        elif name not in tables and not BLACKBOARD_NOTE.fullmatch(name):
            kind, fault = _stranger(upload)
            notices.append(Notice(kind, sender, f"{upload.name} {fault}."))

    chosen = {}
    for student in key.students:
        files = sorted(found[student.folder], key=lambda submission: submission.rank)
        chosen[student.folder] = files[-1] if files else Submission()
        notices += _about(student, files)
    return chosen, notices


def _mixed(upload: Upload, owners: list[Student]) -> list[Notice]:
    others = sorted({owner.folder for owner in owners} - {owners[0].folder})
    text = f"{upload.name} also holds the first cell of {', '.join(others)}."
    return [Notice(REPEATED, owners[0].folder, text)] if others else []


def _stranger(upload: Upload) -> tuple[str, str]:
    try:
        _cells(upload.content)
    except ValueError:
        if upload.name.lower().endswith(".ipynb"):
            return DAMAGED, "is not a whole notebook"
        return UNKNOWN, "is not a notebook"
    if CODE.search(upload.content):
        return UNKNOWN, "is a handout of another homework or class"
    return UNKNOWN, "lacks the Handout cell, which names its owner"


def _labelled(other: Submission) -> str:
    return other.file if other.status == GRADED else f"{other.file} ({other.status})"


def _about(student: Student, files: list[Submission]) -> list[Notice]:
    if not files:
        return [Notice(MISSING, student.folder, "No notebook of theirs was found.")]
    notices, counted = [], files[-1]
    if len(files) > 1:
        others = ", ".join(_labelled(other) for other in files[:-1])
        text = f"Took {counted.file}, and not {others}. The one run last counts."
        notices.append(Notice(REPEATED, student.folder, text))
    if counted.problem:
        kind = UNRUN if counted.status == UNRUN else DAMAGED
        notices.append(Notice(kind, student.folder, f"{counted.file}: {counted.problem}."))
    return notices


def _text(value: Any) -> str:
    """Return a notebook's text, which is stored whole or as lines, in a form that can be saved."""
    text = value if isinstance(value, str) else "".join(value)
    return text.encode(errors="replace").decode()


def _cells(content: bytes) -> list[tuple[str, str, str]]:
    """Return each cell's type, its source, and the text of its outputs."""
    try:
        cells = []
        for cell in json.loads(content)["cells"]:
            outputs = [output.get("data", output) for output in cell.get("outputs", [])]
            shown = [_text(output.get("text/plain", output.get("text", ""))) for output in outputs]
            cells.append((cell["cell_type"], _text(cell["source"]), "\n".join(shown)))
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        raise ValueError("it is cut short, or is not an .ipynb file") from None
    return cells


def _read(upload: Upload, key: Key) -> Submission:
    try:
        cells = _cells(upload.content)
        receipts = [receipt for _, _, shown in cells for receipt in read_receipts(shown)]
    except ValueError as error:
        return Submission(DAMAGED, upload.name, problem=str(error))
    receipts.sort(key=lambda receipt: receipt.seconds)
    latest = {receipt.question: receipt for receipt in receipts if receipt.question in key.forms}
    submission = Submission(GRADED, upload.name, latest, _written(cells, key))
    if not latest:
        submission.status = UNRUN
        submission.problem = "no answer is recorded, as when it is saved without being run"
    elif any(not receipt.question for receipt in receipts):
        submission.problem = "a recorded answer is garbled, and only the others were graded"
    return submission


def _written(cells: list[tuple[str, str, str]], key: Key) -> dict[str, str]:
    """Return the student's own lines under each written question's heading.

    Cell ids and tags are not used, since editors drop them and students add cells of their own.
    """
    given = {
        shared[0]: set(shared)
        for cell in key.cells
        if (shared := [line.strip() for line in cell["source"].splitlines()])
    }
    lines: dict[str, list[str]] = defaultdict(list)
    name, asked = "", set[str]()
    for _, source, _ in cells:
        for line in source.replace(PLACEHOLDER, "").splitlines():
            if line.strip() in given and line.startswith("##"):
                name, asked = key.headings.get(line.strip(), ""), given[line.strip()]
            elif not line.strip() or line.strip() not in asked:
                lines[name].append(line)
        lines[name].append("")
    answers = {}
    for name in key.headings.values():
        text = re.sub(r"\n\s*\n", "\n\n", "\n".join(lines[name])).strip()
        if len(text) > MAX_WRITTEN:
            text = f"{text[:MAX_WRITTEN]}\n\n[Cut here. The rest is in the notebook.]"
        answers[name] = text
    return answers
