"""The exercises' records, in one module for each lesson. Reading them spoils the answers."""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Exercise:
    """What is needed to check an answer and to help with it.

    Attributes:
        name: The lesson's number, a dash and a word: ``07-rmsle``.
        solution: A correct function. If it takes no arguments, the exercise is a question, and
            the learner gives the value that it returns.
        why: The explanation that goes with the solution.
        hints: From a nudge to nearly the answer.
        mistakes: Known wrong solutions, each with its diagnosis.
        cases: The arguments to try a function on. The first should be easy to follow by hand.
        starter: For a find-the-bug exercise, the faulty function that the lesson shows.
        also: Other correct functions, whose results differ by a convention.
        tolerance: The relative difference within which two numbers count as equal.
    """

    name: str
    solution: Callable
    why: str
    hints: Sequence[str]
    mistakes: Sequence[tuple[Callable, str]]
    cases: Sequence[tuple] = ((),)
    starter: Callable | None = None
    also: Sequence[Callable] = ()
    tolerance: float = 1e-7

    @property
    def is_question(self) -> bool:
        return not self.cases[0]


_RECORDS: dict[str, Exercise] = {}


def exercise(name: str, **record: object) -> Callable[[Callable], Callable]:
    """Record the decorated function as an exercise's solution. See `Exercise` for the fields."""

    def register(solution: Callable) -> Callable:
        _RECORDS[name] = Exercise(name, solution, **record)  # type: ignore[arg-type]
        return solution

    return register


def exercises(lesson: str = "") -> dict[str, Exercise]:
    """Return one lesson's exercises by name, or those of every lesson, in course order."""
    for module in pkgutil.iter_modules(__path__):
        if module.name.startswith(f"lesson_{lesson}"):
            importlib.import_module(f"{__name__}.{module.name}")
    names = sorted((name for name in _RECORDS if name.startswith(lesson)), key=lambda n: n[:2])
    return {name: _RECORDS[name] for name in names}
