"""Point out a wrong answer that belongs to someone else, when chance cannot explain it."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import numpy as np

from helpers.workbook.checking.answers import numbers_in, same

TOLERANCE = 1e-9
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


class Owners:
    """Results by their owners, indexed so that a look-up does not compare with the whole class."""

    def __init__(self, results: Mapping[str, Any]) -> None:
        self.results = list(results.items())
        self.sizes = np.array([_numbers(value).sum() for value in results.values()])

    def of(self, value: Any, limit: int) -> list[str]:
        """Return whose result this is, or nobody if more than ``limit`` have one like it."""
        near = np.flatnonzero(np.isclose(self.sizes, _numbers(value).sum(), rtol=TOLERANCE))
        if len(near) > limit:
            return []
        candidates = (self.results[i] for i in near)
        return [owner for owner, result in candidates if same(value, result, TOLERANCE)]


def matches(
    doubtful: Mapping[str, Any], handed_in: Mapping[str, Any], right: Mapping[str, Any]
) -> Iterator[tuple[str, str]]:
    """Yield each student whose doubtful result for a question is another's, and the finding.

    Args:
        doubtful: The results that are neither right nor a known mistake, by student.
        handed_in: Everyone's results.
        right: Everyone's right results.
    """
    solved, recorded = Owners(right), Owners(handed_in)
    for student, value in doubtful.items():
        if not is_rare(value):
            continue
        if owners := [owner for owner in solved.of(value, limit=1) if owner != student]:
            yield student, f"is right for the data of {owners[0]}"
        elif owners := [owner for owner in recorded.of(value, limit=10) if owner != student]:
            yield student, f"is the same as that of {', '.join(owners)}, whose data is different"
