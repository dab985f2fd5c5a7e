"""The inputs on which a homework's questions are checked, for someone studying alone."""

from collections.abc import Callable
from functools import cache
from typing import Any

from numpy.random import Generator

from coursekit.classroom.alone import SAMPLE_SEED
from coursekit.classroom.homework import Tables, load_homework, parse_tables, takes


@cache
def _dealer(number: int) -> Callable[[int], dict[str, str]]:
    return load_homework(number).dealer()


def drawn(number: int, seed: int) -> Tables:
    """Return one draw of a homework's tables, with the hidden ones."""
    return parse_tables(_dealer(number)(seed))


def inputs(name: str) -> dict[str, Any]:
    """Return a question's fixed samples, and a generator of others such as a class would get."""
    number = int(name[1])

    def case(seed: int) -> tuple:
        tables = drawn(number, seed)
        return tuple(tables[table] for table in takes(load_homework(number).questions[name]))

    def cases() -> list[tuple]:
        """The notebook shows the first sample. The second catches a typed-in result."""
        return [case(SAMPLE_SEED), case(SAMPLE_SEED + 1)]

    def generate(rng: Generator, n: int) -> tuple:
        return case(int(rng.integers(2**31)))

    # A task states its tables' sizes, so this size only puts the draws after the fixed samples.
    return {"cases": cases, "generate": generate, "sizes": [10_000] * 3}
