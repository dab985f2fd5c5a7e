"""Mark recorded results against each student's own data."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from coursekit.checking import advice
from coursekit.checking.answers import numbers_in, same
from coursekit.checking.describing import preview, wrong_shape
from coursekit.checking.records import Exercise
from coursekit.checking.running import run
from coursekit.classroom.homework import Homework, Tables, blaming, takes
from coursekit.classroom.receipts import Receipt

RIGHT, PARTLY, WRONG, BLANK = "right", "partly right", "wrong", "not answered"
LABELLED = (pd.Series, pd.DataFrame)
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

    value, case = receipt.value, tuple(tables[table] for table in takes(question))
    got = preview(value)[:2000]
    if question.is_question:
        value = _as_meant(value, right)

    def is_result_of(function: Callable) -> bool:
        result = run(function, case)
        return result.error is None and _agree(value, result.value, question.tolerance)

    if _agree(value, right, question.tolerance) or any(map(is_result_of, question.also)):
        return Mark(RIGHT, question.points, got=got)
    wrong, numbers = Mark(WRONG, got=got, expected=preview(right)), numbers_in(value)
    if not len(numbers) or np.isfinite(numbers).any():  # Any slip can end in all NaN.
        for mistake, diagnosis in question.mistakes:
            if is_result_of(mistake):
                return replace(wrong, diagnoses=[diagnosis])
    remark = wrong_shape(value, right) or advice.on_values(value, right)
    return replace(wrong, message=remark or NOT_RIGHT)


def _agree(value: Any, expected: Any, tolerance: float) -> bool:
    """Compare labelled rows by label. Row numbers may have been reset, so they go either way."""
    if isinstance(value, LABELLED) and isinstance(expected, LABELLED):
        numbers = pd.RangeIndex(len(value))
        numbered = expected.index.identical(numbers) or value.index.equals(numbers)
        if numbered and same(value, expected, tolerance):
            return True
    return same(_arranged(value, expected), expected, tolerance)


def _arranged(value: Any, expected: Any) -> Any:
    """Return a result with its labelled rows in the expected order, and its words so spelled."""
    if isinstance(value, str) and isinstance(expected, str):
        alike = value.strip(" ().").casefold() == expected.strip(" ().").casefold()
        return expected if alike else value
    if isinstance(value, dict) and isinstance(expected, dict):
        return {key: _arranged(item, expected.get(key)) for key, item in value.items()}
    if isinstance(value, list) and isinstance(expected, list | tuple):
        return [*map(_arranged, value, expected, strict=False), *value[len(expected) :]]
    if not (isinstance(value, LABELLED) and isinstance(expected, LABELLED)):
        return value
    ours, theirs = (
        [label.casefold() if isinstance(label, str) else label for label in table.index]
        for table in (expected, value)
    )
    shared = set(ours)
    if not len(ours) == len(theirs) == len(shared) == len(set(theirs)):
        return value
    places = {label: i for i, label in enumerate(theirs)}
    others = (i for label, i in places.items() if label not in shared)  # These go by position.
    return value.iloc[[places[label] if label in places else next(others) for label in ours]]


def _as_meant(value: Any, right: Any) -> Any:
    """Take a typed answer out of needless brackets, and a number out of its quotes."""
    if isinstance(value, list) and len(value) == 1 and np.isscalar(right):
        value = value[0]
    is_number = isinstance(value, str) and re.fullmatch(r" *-?\d+(\.\d+)? *", value)
    return float(value) if is_number and not isinstance(right, str) else value


def _status(share: float) -> str:
    return {0.0: WRONG, 1.0: RIGHT}.get(share, PARTLY)


def overruled(outcome: Mark, points: float, most: float) -> Mark:
    """Return an outcome with the teacher's points in place of the automatic ones."""
    message = f"Your teacher gave this mark, in place of an automatic {outcome.points:g}."
    return replace(outcome, status=_status(points / most), points=points, message=message)


def lesson_for(question: Exercise, diagnosis: str) -> str:
    """Return the lesson to revisit: the one that a diagnosis names, or else its question's."""
    named = re.search(r"(?i)\blesson (\d\d)\b", diagnosis)
    return named[1] if named else question.lesson
