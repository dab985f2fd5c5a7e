"""Remarks for the learner: things worth knowing that are not errors."""

import logging


def note(message: str) -> None:
    """Show a remark below the cell, as plain text.

    To silence remarks, call ``logging.getLogger("helpers").setLevel("ERROR")``.
    """
    logging.getLogger("helpers").warning(message)


def count(number: int, noun: str) -> str:
    """Write a number with its noun: ``1 row``, ``2,000 rows``."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def rounded(number: float, digits: int = 3) -> str:
    """Write a number of any size to a few significant digits: ``0.0464``, ``74,800``."""
    return f"{float(f'{number:.{digits}g}'):,.12g}"
