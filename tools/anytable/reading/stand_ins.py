"""Find numbers such as -999 that were written in place of a missing value."""

import re
from collections.abc import Mapping

import numpy as np

from anytable.reading.cells import remark
from helpers.method.inputs import Array
from helpers.method.notes import Remark


def find_stand_ins(table: Mapping[str, Array]) -> tuple[dict[str, float], list[Remark]]:
    """Return the stand-in of each column that surely has one, and a remark on each odd number.

    A number that is surely a stand-in in one column is one in any other where it stands apart.
    """
    odd = {name: n for name, numbers in table.items() if (n := _odd_one_out(numbers)) is not None}
    sure = {number for name, number in odd.items() if _is_impossible(number, table[name])}
    remarks = []
    for name, number in odd.items():
        kind = "sure stand-in" if number in sure else "odd number"
        remarks += remark(kind, name, table[name] == number, table[name])
    return {name: number for name, number in odd.items() if number in sure}, remarks


def _odd_one_out(numbers: Array) -> float | None:
    """Find a round, repeated number such as -200 or 9999 that lies far from all the others."""
    numbers = numbers[np.isfinite(numbers)]
    for end in (numbers.min(), numbers.max()) if numbers.size else ():
        if re.fullmatch(r"-\d0*|-?99+(\.9+)?", f"{end:.15g}"):
            rest = numbers[numbers != end]
            repeated = numbers.size - rest.size >= max(2, numbers.size / 200)
            if repeated and len(set(rest[:999])) > 4:
                far = np.abs(rest - end).min() > max(np.ptp(rest), 4 * rest.std())
                if far or (end <= -99 and rest.min() >= 0):
                    return float(end)
    return None


def _is_impossible(number: float, numbers: Array) -> bool:
    """Say whether an odd number has no ordinary meaning.

    999 may be a price, -100 a total loss in per cent, -200 a refund, and -99 that of a 99.
    """
    if number > -99 or number == -100 or -number in numbers:
        return False
    rest = numbers[np.isfinite(numbers) & (numbers != number)]
    return f"{number:.15g}".startswith("-99") or (rest.min() >= 0 and 10 * rest.max() < -number)
