"""The inputs on which a homework's questions are checked, for someone studying alone."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numpy.random import Generator

from coursekit.classroom.alone import on_samples
from coursekit.classroom.homework import load_homework, parse_tables, takes


@cache
def _dealer(number: int) -> Callable[[int], dict[str, str]]:
    return load_homework(number).dealer()


def inputs(name: str) -> dict[str, Any]:
    """Return a question's fixed samples, and a generator of others such as a class would get."""

    def generate(rng: Generator, n: int) -> tuple:
        number = int(name[1])
        tables = parse_tables(_dealer(number)(int(rng.integers(2**31))))
        return tuple(tables[table] for table in takes(load_homework(number).questions[name]))

    # A task states its tables' sizes, so this size only puts the draws after the fixed samples.
    return {"cases": on_samples(name), "generate": generate, "sizes": [10_000] * 3}
