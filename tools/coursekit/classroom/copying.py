"""Point out a wrong answer that belongs to someone else, when chance cannot explain it."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from coursekit.checking.answers import numbers_in, same
from coursekit.classroom.gradebook import Grade
from coursekit.classroom.homework import Homework
from coursekit.classroom.marking import RIGHT
from coursekit.classroom.submissions import Notice

COPIED = "same answer"
TOLERANCE = 1e-9
TYPED_TOLERANCE = 1e-7  # For numbers typed in from a handout, which shows eight digits.
RARE_DIGITS = 6


def _numbers(value: Any) -> np.ndarray:
    numbers = np.abs(numbers_in(value))
    return numbers[numbers < 1e100]  # Without NaN, and anything whose sum could overflow.


def is_rare(value: Any) -> bool:
    """Tell whether a result has too many digits to be hit by chance, unlike 17 or 37/300."""
    numbers = np.unique(_numbers(value))[:20]
    fractions = [Fraction(number).limit_denominator(10**9) for number in numbers]
    digits = sum(len(str(part.numerator)) for part in fractions if part.numerator > 1)
    return digits >= RARE_DIGITS or any(min(part.as_integer_ratio()) > 2000 for part in fractions)


def _owners(results: Mapping[str, Any]) -> Callable[[Any], str]:
    """Return a function that says whose a result is, if it is exactly one student's."""
    folders = np.array(list(results), dtype=object)
    sizes = np.array([_numbers(value).sum() for value in results.values()])  # A quick first test.

    def owner(value: Any) -> str:
        numbers = _numbers(value)
        typed = all(float(f"{number:.8g}") == number for number in numbers[:20])
        tolerance = TYPED_TOLERANCE if typed else TOLERANCE
        near = folders[np.isclose(sizes, numbers.sum(), rtol=tolerance)]
        return near[0] if len(near) == 1 and same(value, results[near[0]], tolerance) else ""

    return owner


def same_answers(
    homework: Homework, grades: Mapping[str, Grade], right: Mapping[str, dict[str, Any]]
) -> list[Notice]:
    """Name each student with a result that fits another's data, and not their own.

    Two equal wrong results are no evidence, since code that ignores the data gives everyone the
    same. A result fits if it is right, is a known mistake, or scores well on hidden targets.

    Args:
        homework: What was set.
        grades: Everyone's marks, by folder.
        right: Everyone's right results for each question, or none if it is scored.
    """
    found: dict[tuple[str, str], list[str]] = {}
    for name, results in right.items():
        marks = {folder: grade.marks[name] for folder, grade in grades.items()}
        receipts = {folder: grade.files[0].receipts.get(name) for folder, grade in grades.items()}
        values = {folder: receipt.value for folder, receipt in receipts.items() if receipt}
        if results:
            fits = {f for f in values if marks[f].status == RIGHT or marks[f].diagnoses}
        else:
            fits = {f for f in values if marks[f].points > homework.points[name] / 2}
        solved, recorded = _owners(results), _owners({folder: values[folder] for folder in fits})
        for folder, value in values.items():
            if folder in fits or not is_rare(value):
                continue
            if owner := solved(value):
                finding = f"is right for the data of {owner}"
            elif owner := recorded(value):
                finding = f"is the same as that of {owner}, whose data it fits"
            else:
                continue
            found.setdefault((folder, finding), []).append(name)
    return [
        Notice(COPIED, folder, f"In {', '.join(names)}, the result {finding}.")
        for (folder, finding), names in found.items()
    ]
