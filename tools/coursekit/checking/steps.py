"""How a lab's steps depend on each other, found from the names that their code uses."""

import dis
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

from coursekit.checking.records import Exercise, exercises


def lab_of(exercise: Exercise) -> list[Exercise]:
    """Return the steps of the lab that this exercise is part of, if it is one."""
    lab = exercises(f"{exercise.name[:2]}-lab-") if "-lab-" in exercise.name else {}
    return list(lab.values()) if exercise in lab.values() else []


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


def calling(function: Any, name: str, replacement: Callable) -> Callable:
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
