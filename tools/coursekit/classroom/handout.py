"""What runs in a student's own copy: it loads their data and records results, never verdicts."""

import hashlib
import textwrap
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from coursekit.checking import advice
from coursekit.checking.answers import numbers_in, plain
from coursekit.checking.describing import preview, shape
from coursekit.checking.feedback import box, code_block, fold
from coursekit.checking.judging import failure
from coursekit.checking.running import Run, run
from coursekit.classroom.homework import parse_tables
from coursekit.classroom.receipts import VERSION, notebooks_with, receipts_in, write_receipt
from coursekit.classroom.written import ELSEWHERE, Answer, Given, find_answers
from coursekit.commands import saved
from coursekit.source import display_bundle
from helpers.method.installation import workbook_command
from helpers.method.notes import count

BLUE, RED, GREY = "#0072B2", "#D55E00", "#888888"
RECORDED = "Your result is recorded, and has the form that was asked for. It has not been marked."


def fingerprint(text: str) -> str:
    """Return a short checksum of a table's text."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def form(value: Any) -> str:
    """Describe a result's form, and nothing about its values."""
    words = shape(plain(value))
    if isinstance(value, pd.DataFrame):
        columns = ", ".join(sorted(map(str, value.columns)))
        words = f"a DataFrame of {count(len(value), 'row')}, with the columns {columns}"
    return words if np.isfinite(numbers_in(value)).all() else f"{words}, holding NaN or infinity"


def _forms(value: Any) -> list[str]:
    """Return the forms that a result passes for. A Series and a dictionary do for each other."""
    if isinstance(value, Mapping):
        return [form(value), form(list(value.values()))]
    return [form(value), form(value.to_dict())] if isinstance(value, pd.Series) else [form(value)]


@dataclass
class Handout:
    """One student's copy of a homework. `workbook assign` writes the cell that makes it.

    Attributes:
        version: The format that the handout was written in.
        student: Whose copy this is.
        code: What the teacher's key knows the student by, for this homework.
        files: Each table's checksum, by name.
        questions: For each question, the tables that its function takes and its result's form.
    """

    version: int
    student: str
    code: str
    files: Mapping[str, str]
    questions: Mapping[str, tuple[Sequence[str], str]]

    def __post_init__(self) -> None:
        if self.version > VERSION:
            raise ValueError("This homework needs a newer release of regression-workbook.")
        self._texts = {name: self._read(name) for name in self.files}

    def _read(self, name: str) -> str:
        path = Path(f"{name}.csv")
        if not path.is_file():
            raise FileNotFoundError(
                f"{path} is not in {Path.cwd()}. Open the folder that this notebook came in with "
                f"{workbook_command('open PATH')}, which keeps it together with its data."
            )
        text = path.read_text(encoding="utf-8", errors="replace")
        if fingerprint(text) != self.files[name]:
            raise ValueError(
                f"{path} is not the file that came with this notebook. It may belong to another "
                "homework or student, or have been saved from a spreadsheet. Get yours again."
            )
        return text

    def table(self, name: str) -> pd.DataFrame:
        """Return a fresh copy of one of the student's tables."""
        return parse_tables({name: self._texts[name]})[name]

    def record(self, name: str, answer: Any = ...) -> None:
        """Run an answer on the student's data, and show the result for grading. It never raises."""
        if not isinstance(name, str) or name not in self.questions:
            names = ", ".join(self.questions)
            display_bundle(box("✗ No such question", f"Give one of these names first: {names}"))
            return
        tables, expected = self.questions[name]
        case = tuple(map(self.table, tables))
        attempt = run(answer, case) if case and callable(answer) else Run(answer)
        if attempt.value is ...:
            unfilled = "Replace the `...` with your answer, and run the cell again."
            display_bundle(box(f"○ Not started · {name}", unfilled, colour=GREY))
            return

        problem, evidence = "", ""
        if attempt.error is not None:
            problem = advice.on_error(attempt.error)
            evidence = failure(attempt.error, answer)
        elif attempt.value is None:
            problem = advice.NO_RETURN
        else:
            try:
                receipt = write_receipt(name, attempt.value)
            except ValueError as error:
                problem = str(error)
        if problem:
            receipt = write_receipt(name, problem=" ".join([problem, *evidence.splitlines()[-1:]]))
            _show(f"✗ Not recorded · {name}", problem, evidence, receipt)
        elif expected and expected not in _forms(attempt.value):
            problem = f"The result should be {expected}, but yours is {form(attempt.value)}."
            _show(f"✗ Wrong shape · {name}", problem, preview(attempt.value), receipt)
        else:
            _show(f"● Recorded · {name}", RECORDED, preview(attempt.value), receipt)

    def review(self) -> None:
        """Show what the teacher will find in this notebook, as it was last saved."""
        try:
            path = notebooks_with(self.code, Path.cwd().iterdir())[-1]
            notebook = saved.parse(path.read_bytes())
            given = [Given(*cell) for cell in notebook["metadata"]["handout"]]
        except IndexError, KeyError, ValueError, OSError:
            problem = "Save it in this folder from JupyterLab, and run this cell again."
            display_bundle(box("○ This notebook cannot be reviewed here", problem, colour=GREY))
            return
        receipts, written = receipts_in(notebook["cells"]), find_answers(notebook["cells"], given)
        found = {
            name: "recorded" if name in receipts and not receipts[name].problem else ""
            for name in self.questions
        }
        for name in (cell.question for cell in given if cell.question not in ("", ELSEWHERE)):
            found[name] = _summary(written.get(name, Answer()))
        lines = [
            f"{'✓' if text else '✗'} {n}: {text or 'nothing found'}" for n, text in found.items()
        ]
        if stray := _summary(written.get(ELSEWHERE, Answer())):
            lines.append(f"Under no written question, but shown to your teacher too: {stray}")
        heading = f"{sum(map(bool, found.values()))} of {len(found)} answers found"
        when = time.strftime("%H:%M:%S", time.localtime(path.stat().st_mtime))
        message = (
            f"This is `{path.name}` as it was saved at {when}. If you have worked on it since, "
            f"save it and run this cell again. The file to hand in is in `{Path.cwd()}`."
        )
        colour = BLUE if all(found.values()) else RED
        display_bundle(box(heading, message, "\n".join(lines), colour))


def _summary(answer: Answer) -> str:
    if not answer:
        return ""
    pictures = f" and {count(len(answer.pictures), 'picture')}" if answer.pictures else ""
    opening = textwrap.shorten(answer.text, 50, placeholder=" …")
    return f"{count(len(answer.text.split()), 'word')}{pictures}: {opening}"


def _show(heading: str, message: str, evidence: str, receipt: str) -> None:
    colour = BLUE if message == RECORDED else RED
    bundle = box(heading, message, evidence, colour, fold("For the grader", code_block(receipt)))
    bundle["text/plain"] += f"\n{receipt}"
    display_bundle(bundle)
