"""Find whose each submission is and what it says, by reading its text. None of it is run."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from coursekit.classroom.edits import CHOICE
from coursekit.classroom.key import Key
from coursekit.classroom.notebooks import given_cells
from coursekit.classroom.receipts import CODE, Receipt, encode, receipts_in
from coursekit.classroom.senders import Sender, Senders
from coursekit.classroom.uploads import Upload
from coursekit.classroom.written import ELSEWHERE, Answer, Given, find_answers
from coursekit.commands import saved

GRADED, MISSING, DAMAGED, UNRUN, DISPUTED = "graded", "missing", "damaged", "unrun", "disputed"
REPEATED, UNKNOWN, BORROWED = "repeated", "unknown", "not their own"
# Blackboard and Gradescope add these to their exports.
PLATFORM_NOTE = re.compile(r".*_attempt_[\d-]+\.txt|submission_metadata\.yml")


class Notice(NamedTuple):
    """Something for the teacher to look into, and the folder of the student that it is about."""

    kind: str
    folder: str
    text: str


@dataclass
class Submission:
    """One file that carries a student's code, or the lack of any."""

    status: str = MISSING
    file: str = ""
    receipts: dict[str, Receipt] = field(default_factory=dict)
    written: dict[str, Answer] = field(default_factory=dict)
    problem: str = ""
    sender: Sender = Sender()

    @property
    def last_run(self) -> float:
        return max((receipt.seconds for receipt in self.receipts.values()), default=0)

    @property
    def is_untouched(self) -> bool:
        return self.status == UNRUN and not any(self.written.values())

    def may_answer(self, name: str) -> bool:
        """Tell whether there are words under a question, or others that could be meant for it."""
        places = [name, ELSEWHERE] if name in self.written else self.written
        return any(map(self.written.get, places))

    def replaces(self, other: Submission) -> bool:
        """Tell whether one sender's other file is surely older, or has no words of its own."""
        is_older = 0 < other.last_run < self.last_run or other.sender.sent < self.sender.sent
        return is_older or other.written == self.written or not any(other.written.values())

    def says_the_same(self, other: Submission) -> bool:
        mine, theirs = ({n: encode(r.value) for n, r in s.receipts.items()} for s in (self, other))
        return repr(mine) == repr(theirs) and self.written == other.written


def collect(
    uploads: Iterable[Upload], key: Key, choices: Mapping[str, str]
) -> tuple[dict[str, list[Submission]], list[Notice]]:
    """Return each student's submission by folder, and notices of all that is amiss.

    A student has several only while the teacher has yet to say which is theirs. ``choices`` holds
    what the teacher has said: the end of a file's path, by folder.
    """
    by_code = {student.code.encode(): student.folder for student in key.students}
    tables = {f"{name}.csv" for names, _ in key.forms.values() for name in names}
    senders, given = Senders(key.students), given_cells(key)
    found, notices = defaultdict(list), []
    for upload in uploads:
        name, sender = PurePosixPath(upload.name).name, senders.of(upload.name)
        owners = [by_code[code] for code in CODE.findall(upload.content) if code in by_code]
        if owners:
            owner = next((folder for folder in owners if folder in sender.folders), owners[0])
            found[owner].append(_read(upload, sender, key, given))
            if others := ", ".join(sorted(set(owners) - {owner})):
                text = f"{upload.name} also holds the first cell of {others}."
                notices.append(Notice(REPEATED, owner, text))
        elif upload.problem or not (name in tables or PLATFORM_NOTE.fullmatch(name)):
            kind, fault = _stranger(upload)
            notices.append(Notice(kind, _only(sender), f"{upload.name} {fault}."))

    counted = {}
    for folder in by_code.values():
        files = sorted(
            found[folder], key=lambda f: (f.status != DAMAGED, f.last_run, f.sender.sent)
        )
        counted[folder] = _choose(folder, files, choices.get(folder, "")) or [Submission()]
        notices += _about(folder, files, counted[folder], folder in choices)
    return counted, notices


def _only(sender: Sender) -> str:
    return sender.folders[0] if len(sender.folders) == 1 else ""


def _is_borrowed(file: Submission, owner: str) -> bool:
    return bool(file.sender.folders) and owner not in file.sender.folders


def _choose(owner: str, files: list[Submission], choice: str) -> list[Submission]:
    """Return the file that counts, or all that could. The one run last comes last."""
    if choice:
        chosen = [file for file in files if f"/{file.file}".endswith(f"/{choice}")]
        if not chosen or not all(map(chosen[0].says_the_same, chosen[1:])):
            raise ValueError(
                f"In the gradebook, the {CHOICE} of {owner} is {choice!r}. Give the path of one of "
                f"{[file.file for file in files]}, or leave it empty. Nothing was changed."
            )
        return chosen[-1:]
    possible = [file for file in files if not _is_borrowed(file, owner)]
    possible = [file for file in possible if owner in file.sender.folders] or possible
    possible = [file for file in possible if not file.is_untouched] or possible
    accounts = {file.sender.account for file in possible}
    if len(accounts) == 1 and "" not in accounts:
        *earlier, last = possible
        possible = [*(file for file in earlier if not last.replaces(file)), last]
    return possible[-1:] if all(f.says_the_same(possible[0]) for f in possible[1:]) else possible


def _about(
    owner: str, files: list[Submission], counted: list[Submission], settled: bool
) -> list[Notice]:
    choose = f'type its name under "{CHOICE}" for {owner}, and grade again.'
    first, notices = counted[0], []
    for file in files:
        if any(file is other for other in counted):
            continue
        if _is_borrowed(file, owner):
            text = f"{file.file} is the handout of {owner}, and counts for nobody. To count it, "
            notices.append(Notice(BORROWED, _only(file.sender), text + choose))
        elif len(counted) == 1:
            reason = f"which cannot be traced to them. To count that one, {choose}"
            if settled:
                reason = "as you chose."
            elif file.says_the_same(first) or file.is_untouched:
                reason = "which adds nothing."
            elif file.sender.account == first.sender.account:
                reason = "since of one sender's files, the latest counts."
            text = f"Took {first.file}, and not {file.file}, {reason}"
            notices.append(Notice(REPEATED, owner, text))
    if len(counted) > 1:
        names = " and ".join(file.file for file in counted)
        text = f"{names} differ, and nothing shows which should count. Choose one, "
        notices.append(Notice(DISPUTED, owner, text + choose))
    elif first.status == MISSING:
        notices.append(Notice(MISSING, owner, "No notebook of theirs was found."))
    elif first.problem:
        kind = UNRUN if first.status == UNRUN else DAMAGED
        notices.append(Notice(kind, owner, f"{first.file}: {first.problem}."))
    return notices


def _stranger(upload: Upload) -> tuple[str, str]:
    if upload.problem:
        return DAMAGED, upload.problem
    try:
        saved.parse(upload.content)
    except ValueError:
        if upload.name.lower().endswith(".ipynb"):
            return DAMAGED, "is not a whole notebook"
        return UNKNOWN, "is not a notebook"
    if CODE.search(upload.content):
        return UNKNOWN, "is a handout of another homework or class"
    return UNKNOWN, "lacks the Handout cell, which names its owner"


def _read(upload: Upload, sender: Sender, key: Key, given: list[Given]) -> Submission:
    try:
        cells = saved.parse(upload.content)["cells"]
        receipts, written = receipts_in(cells), find_answers(cells, given)
    except (ValueError, TypeError, AttributeError) as error:
        problem = str(error) if isinstance(error, ValueError) else "it is damaged"
        return Submission(DAMAGED, upload.name, problem=problem, sender=sender)
    latest = {name: receipts[name] for name in key.forms if name in receipts}
    submission = Submission(GRADED, upload.name, latest, written, sender=sender)
    if not latest:
        submission.status = UNRUN
        submission.problem = "no answer is recorded, as when it is saved without being run"
    elif "" in receipts:
        submission.problem = "a recorded answer is garbled, and only the others were graded"
    return submission
