"""Mark recorded results with the lessons' own checks, against each student's own data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any

from coursekit.checking import advice, judging
from coursekit.checking.answers import same
from coursekit.checking.describing import preview
from coursekit.checking.records import Exercise
from coursekit.checking.running import Run
from coursekit.classroom.homework import Homework, Tables, blaming, takes
from coursekit.classroom.receipts import Receipt

RIGHT, PARTLY, WRONG, BLANK = "right", "partly right", "wrong", "not answered"
NOT_RIGHT = "This is not the right result for your data, and it matches no mistake that we know."


@dataclass
class Mark:
    """One student's outcome on one question.

    Attributes:
        diagnoses: The known mistakes that the result shows, in words that a class has in common.
        message: Anything else to tell the student.
        got: Their result, briefly.
        expected: The right result, briefly. It is given only with a wrong one.
        trouble: For the teacher, the error with which their own scoring function stopped.
    """

    status: str
    points: float = 0
    diagnoses: Sequence[str] = ()
    message: str = ""
    got: str = ""
    expected: str = ""
    trouble: str = ""


def mark(
    homework: Homework, name: str, receipt: Receipt | None, tables: Tables, right: Any
) -> Mark:
    """Mark one question, given the student's tables and the right result for them."""
    question = homework.questions[name]
    if receipt is None:
        return Mark(BLANK, message="No result was recorded for this question.")
    if receipt.problem:
        return Mark(WRONG, message=f"No result was recorded. {receipt.problem}")
    if name in homework.scored:
        try:
            with blaming(homework.source):
                score = homework.scored[name](receipt.value, tables)
        except ValueError as error:  # One odd result must not stop the whole class's grading.
            return Mark(WRONG, message=advice.UNSCORED, trouble=str(error))
        share = min(max(score.share, 0), 1)
        points = round(share * question.points, 2)
        return Mark(_status(share), points, score.diagnoses, score.summary)

    got = preview(receipt.value)[:2000]
    if same(receipt.value, right, question.tolerance):
        return Mark(RIGHT, question.points, got=got)
    verdict = _verdict(question, receipt.value, tables, right)
    if verdict.status == judging.CORRECT:
        return Mark(RIGHT, question.points, got=got)
    wrong = Mark(WRONG, message=verdict.message, got=got, expected=preview(right))
    if verdict.message in [diagnosis for _, diagnosis in question.mistakes]:
        return replace(wrong, diagnoses=[verdict.message], message="")
    if verdict.message in (advice.DIFFERENT, advice.NOT_IT):
        return replace(wrong, message=NOT_RIGHT)  # The lessons' advice is to try again.
    return wrong


def _status(share: float) -> str:
    return {0.0: WRONG, 1.0: RIGHT}.get(share, PARTLY)


def overruled(outcome: Mark, points: float, most: float) -> Mark:
    """Return an outcome with the teacher's points in place of the automatic ones."""
    message = f"Your teacher gave this mark, in place of an automatic {outcome.points:g}."
    return replace(outcome, status=_status(points / most), points=points, message=message)


def _verdict(question: Exercise, value: Any, tables: Tables, right: Any) -> judging.Verdict:
    if question.is_question:
        return judging.judge(question, value)
    case = tuple(tables[name] for name in takes(question))
    solved = wraps(question.solution)(lambda *_: right)  # Saves solving it a second time.
    own = replace(question, solution=solved, cases=[case], starter=None)
    return judging.diagnose(own, [Run(value)])


def lesson_for(question: Exercise, diagnosis: str) -> str:
    """Return the lesson to revisit: the one that a diagnosis names, or else its question's."""
    named = re.search(r"(?i)\blesson (\d\d)\b", diagnosis)
    return named[1] if named else question.lesson
