"""The inputs on which a function is tried, from the smallest up."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

import numpy as np

from coursekit.checking import advice, running
from coursekit.checking.answers import ARRAYS
from coursekit.checking.describing import MOST_ITEMS
from coursekit.checking.records import Exercise
from coursekit.checking.running import Run, run

# On inputs that nobody chose, two right routes can part a little further by rounding.
ROUNDING = 1e-6


@dataclass(eq=False)
class Trial:
    """One input. It is made, and solved, only when a check gets as far as it."""

    exercise: Exercise
    make: Callable[[], tuple]
    tolerance: float
    title: str = ""
    runs: dict[Callable, Run] = field(default_factory=dict)

    @cached_property
    def case(self) -> tuple:
        return self.make()

    def run_of(self, ours: Callable) -> Run:
        """Run one of the record's own functions, once for all checks."""
        if ours not in self.runs:
            self.runs[ours] = run(ours, self.case)
        return self.runs[ours]

    @property
    def right(self) -> Run:
        return self.run_of(self.exercise.solution)

    @property
    def seconds_allowed(self) -> float:
        few = _rows(self.case) <= 50
        return running.SECONDS_FOR_A_FEW_ROWS if few else running.SECONDS_FOR_REAL_DATA

    def accepts(self, attempt: Run) -> bool:
        if attempt.error is not None:
            return False
        if self.exercise.verify:
            return not self.fault(attempt)
        return attempt.matches(self.right, self.tolerance)

    def fault(self, attempt: Run) -> str:
        """Return what the exercise's own `verify` finds wrong with a result."""
        assert self.exercise.verify
        found = run(self.exercise.verify, (attempt.value, *self.case))
        return advice.UNSCORED if found.error else found.value


@cache
def trials(exercise: Exercise) -> list[Trial]:
    """Return the tiny written cases, then the larger and generated ones, then the real data."""
    tolerance = max(exercise.tolerance, ROUNDING)
    sized = []
    for case in exercise.loaded_cases:
        size = _rows(case) if _rows(case) > MOST_ITEMS else 0
        sized.append((size, Trial(exercise, partial(tuple, case), exercise.tolerance)))
    for number, size in enumerate(exercise.sizes if exercise.generate else ()):
        sized.append((size, Trial(exercise, partial(_draw, exercise, number, size), tolerance)))
    found = [trial for _, trial in sorted(sized, key=lambda pair: pair[0])]
    if exercise.real:
        found.append(Trial(exercise, exercise.real, tolerance, "On the lab's own data:"))
    return found


def _draw(exercise: Exercise, number: int, size: int) -> tuple:
    assert exercise.generate
    rng = np.random.default_rng([zlib.crc32(exercise.name.encode()), number])
    for _ in range(100):
        if (case := exercise.generate(rng, size)) is not None:
            return case
    raise ValueError(f"The generator of {exercise.name} rejects every input of size {size}.")


def _rows(case: tuple) -> int:
    return max((len(value) for value in case if isinstance(value, (*ARRAYS, list))), default=0)
