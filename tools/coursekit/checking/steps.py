"""How a lab's steps depend on each other, found from the names that their code uses."""

import dis
from collections.abc import Callable, Iterator
from functools import cache
from itertools import takewhile
from types import CodeType, FunctionType
from typing import Any

from coursekit.checking.describing import wrong_type
from coursekit.checking.records import Exercise, exercises
from coursekit.checking.running import run
from coursekit.checking.trials import trials

_PASSED: dict[Exercise, list[Callable]] = {}


@cache
def lab_of(exercise: Exercise) -> list[Exercise]:
    """Return the steps of the lab that this exercise is part of, if it is one."""
    lab = exercises(f"{exercise.name[:2]}-lab-") if "-lab-" in exercise.name else {}
    return list(lab.values()) if exercise in lab.values() else []


def called_by(exercise: Exercise, answer: Callable) -> Iterator[tuple[int, Exercise, Any]]:
    """Yield each earlier step that an answer calls: its number, record and the learner's code."""
    used = used_by(answer)
    for number, step in enumerate(takewhile(lambda s: s is not exercise, lab_of(exercise)), 1):
        if (theirs := used.get(step.solution.__name__, step.solution)) is not step.solution:
            yield number, step, theirs


def remember(step: Exercise, answer: Callable) -> None:
    _PASSED[step] = _with_callees(answer)


def has_passed(step: Exercise, answer: Any) -> bool:
    """Tell whether this very function passed, and nothing that it calls has been redefined."""
    return callable(answer) and _PASSED.get(step) == _with_callees(answer)


def _with_callees(answer: Callable) -> list[Callable]:
    return [answer, *(used for _, used in sorted(used_by(answer).items()) if callable(used))]


def unusable_later(exercise: Exercise, answer: Callable) -> str:
    """Try a step whose right values come in a type that is not ours inside our later steps."""
    name = exercise.solution.__name__
    for number, step in enumerate(lab_of(exercise), 1):
        needed = step is not exercise and name in used_by(step.solution)
        if needed and (types := _other_type(exercise, answer)):
            mixed = _calling(step.solution, name, answer)
            if not all(t.accepts(run(mixed, t.case, t.seconds_allowed)) for t in trials(step)[:3]):
                return f"The values are right, but step {number} could not use them. {types}"
    return ""


def tripped_by_type(exercise: Exercise, answer: Callable, passes: Callable[..., bool]) -> str:
    """Find an earlier step with right values, where this one passes with ours but not with it."""
    for number, step, theirs in called_by(exercise, answer):
        name, types = step.solution.__name__, _other_type(step, theirs)
        if types and passes(_calling(answer, name, step.solution)):
            return f"This works with our `{name}`, but not with yours from step {number}. {types}"
    return ""


def _other_type(exercise: Exercise, answer: Callable) -> str:
    if not (tried := trials(exercise)):
        return ""
    return wrong_type(run(answer, tried[0].case).value, tried[0].right.value)


def used_by(function: Callable) -> dict[str, Any]:
    """Return the globals that a function reads, itself or through functions defined beside it."""
    found: dict[str, Any] = {}
    waiting = [function] if isinstance(function, FunctionType) else []
    while waiting:
        namespace = waiting[-1].__globals__
        for name in set(_global_names(waiting.pop().__code__)) - found.keys():
            found[name] = value = namespace.get(name)
            if isinstance(value, FunctionType) and value.__globals__ is namespace:
                waiting.append(value)
    return found


def _global_names(code: CodeType) -> Iterator[str]:
    yield from (op.argval for op in dis.get_instructions(code) if op.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)


def _calling(function: Any, name: str, replacement: Callable) -> Callable:
    """Return a copy of a function that calls `replacement` wherever it called `name`."""
    namespace = dict(function.__globals__)

    def copy(old: FunctionType) -> FunctionType:
        parts = old.__defaults__, old.__closure__, old.__kwdefaults__
        return FunctionType(old.__code__, namespace, None, *parts)

    for key, value in used_by(function).items():
        if isinstance(value, FunctionType) and value.__globals__ is function.__globals__:
            namespace[key] = copy(value)
    namespace[name] = replacement
    return copy(function)
