"""What an exercise's record holds, and how to find the records of a lesson."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from coursekit import answers


@dataclass(frozen=True, eq=False)
class Exercise:
    """What is needed to check an answer and to help with it.

    Attributes:
        name: The lesson's number or the homework's, a dash and a word: ``07-metric``, ``h1-gaps``.
        solution: A correct function. If it takes no arguments, the exercise is a question, and
            the learner gives the value that it returns.
        why: The explanation that goes with the solution.
        hints: From a nudge to nearly the answer.
        mistakes: Known wrong solutions, each with its diagnosis.
        cases: The arguments to try a function on. The first should be easy to follow by hand.
            Cases that need data are given as a function that returns them.
        generate: Makes more arguments from a seeded generator and a size, ``(rng, n)``. It
            returns None to reject a draw, such as one with a tie that the task leaves open.
        sizes: The size of each generated input.
        real: Returns the arguments that the lab's real data gives.
        verify: For a task with many right results, says what is wrong with one, given the result
            and then the arguments. It takes the place of comparing with the solution's.
        assess: Tries the learner's answer in a way of its own, once any inputs have passed, and
            returns whether it passed, and a message.
        starter: For a find-the-bug exercise, the faulty function that the lesson shows.
        also: Other correct functions, whose results differ by a convention.
        others: For the tests, right answers that are written differently from the solution.
        still_right: For the tests, the changed lines that leave the solution right.
        tolerance: The relative difference within which two numbers count as equal.
        points: What a homework question is worth.
        lesson: The number of the lesson to revisit, for a homework question.
    """

    name: str
    solution: Callable
    why: str = ""
    hints: Sequence[str] = ()
    mistakes: Sequence[tuple[Callable, str]] = ()
    cases: Sequence[tuple] | Callable[[], Sequence[tuple]] = ()
    assess: Callable[[Any], tuple[bool, str]] | None = None
    starter: Callable | None = None
    also: Sequence[Callable] = ()
    tolerance: float = 1e-7
    points: float = 1
    lesson: str = ""
    generate: Callable[[np.random.Generator, int], tuple | None] | None = None
    sizes: Sequence[int] = (3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 9, 10, 11, 12, 17, 26, 40)
    real: Callable[[], tuple] | None = None
    verify: Callable[..., str] | None = None
    others: Sequence[Any] = ()
    still_right: Sequence[str] = ()

    @property
    def is_question(self) -> bool:
        return not inspect.signature(self.solution).parameters

    @cached_property
    def loaded_cases(self) -> Sequence[tuple]:
        return self.cases() if callable(self.cases) else self.cases

    @property
    def place(self) -> tuple[str, bool, bool]:
        """Where it comes in the course: a lesson opens with recall, and closes with its lab."""
        return self.name[:2], not self.name.endswith("-recall"), "-lab-" in self.name


_RECORDS: dict[str, Exercise] = {}


def exercise(name: str, **record: object) -> Callable[[Callable], Callable]:
    """Record the decorated function as an exercise's solution. See `Exercise` for the fields."""

    def register(solution: Callable) -> Callable:
        _RECORDS[name] = Exercise(name, solution, **record)  # type: ignore[arg-type]
        return solution

    return register


def exercises(prefix: str = "") -> dict[str, Exercise]:
    """Return exercises by name, in course order.

    The prefix picks a lesson (``"07"``), a homework (``"h1"``) or every homework (``"h"``).
    With none, the exercises are those of every lesson.
    """
    wanted = f"homework_{prefix[1:2]}" if prefix.startswith("h") else f"lesson_{prefix[:2]}"
    for module in pkgutil.iter_modules(answers.__path__):
        if module.name.startswith(wanted):
            importlib.import_module(f"{answers.__name__}.{module.name}")
    pattern = re.escape(prefix) or r"\d\d-"
    records = sorted(_RECORDS.values(), key=lambda record: record.place)
    return {record.name: record for record in records if re.match(pattern, record.name)}


def records_in(namespace: dict[str, Any]) -> dict[str, Exercise]:
    """Return the exercises whose solutions were defined in this module's namespace."""
    return {name: r for name, r in _RECORDS.items() if r.solution.__globals__ is namespace}
