"""Run a learner's answer and work out what, if anything, went wrong."""

import inspect
import re
import traceback
import warnings
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.workbook.checking.answers import plain, preview, same, shape, wrong_shape
from helpers.workbook.exercises import Exercise
from helpers.workbook.source import same_code

CORRECT, NOT_STARTED, ERROR = "correct", "not started", "error"
SHAPE, MISTAKE, MISMATCH = "wrong shape", "known mistake", "mismatch"

UNFILLED = "Replace the `...` after `return`, and run the cell again."
UNSCORED = "Your code ran, but its result could not be scored. Is it what the task asks for?"
NO_RETURN = (
    "Your function gave back None, which is what happens when `return` is forgotten. Computing "
    "or printing a value is not enough: end with `return` and the value."
)
CHANGED_INPUT = (
    "Your function changed the data that was passed to it, so running a cell twice would give "
    "two different results. Build a new object, or work on a `.copy()`."
)
IGNORED_INPUT = (
    "Your function gives the same result whatever it is passed. Does it use a variable from the "
    "lesson in place of one of its own arguments?"
)


NOT_A_NUMBER = (
    "Your result holds NaN or infinity where it should not. Look for the log or root of a negative "
    "number, a division by zero, or text that could not be read. Try one step at a time."
)
ROUNDED = "This is very close. If you rounded the result, return it unrounded."

# What the errors that beginners meet most often are trying to say.
TRANSLATIONS = {
    "truth value of": "`if`, `and`, `min` and `max` handle one value at a time. For a whole array, "
    "use a mask, `&` between bracketed masks, `np.minimum` or `np.maximum`.",
    "bitwise_xor|for \\^": "In Python a power is written `**`, not `^`.",
    "bitwise_and": "Put each comparison in its own brackets before joining them with `&`.",
    "multiply sequence": "Lists do not multiply element by element. Pair them up with `zip`.",
    "only integer scalar|as an integer": "A whole number was expected. If you used `np.max`, "
    "which finds one largest value, you may want `np.maximum`.",
    "core dimension|broadcast|must be square|not aligned": "The shapes do not fit. Print each "
    "array's `.shape`: in `M @ v` and `np.linalg.solve(M, v)`, `v` must match the size of `M`.",
    "not found in axis": "pandas looked for a label that is not there. For a column, write "
    "`columns=`, and leave the quotes off a variable's name.",
    "'numpy.ndarray' object has no attribute": "This is a NumPy array. It has no pandas methods, "
    "and is indexed with plain square brackets.",
    "is not defined": "Check the spelling, use the function's own arguments, and make sure that "
    "the lesson's first cell has been run.",
    "Last step of Pipeline": "Give `make_pipeline` its steps one after another, not in a list.",
    "y_pred has 1\\.": "`rmse` needs a prediction for each row. `np.full` repeats one guess.",
}


@dataclass(frozen=True)
class Verdict:
    """A status, a message in the course's words, and evidence from the learner's own code."""

    status: str
    message: str
    evidence: str = ""


@dataclass(frozen=True)
class Run:
    """What one call of a function did."""

    value: Any = None
    error: BaseException | None = None
    changed_input: bool = False

    def matches(self, other: "Run", tolerance: float) -> bool:
        if self.error is not None or other.error is not None:
            return type(self.error) is type(other.error)
        return same(self.value, other.value, tolerance)


def run(function: Callable, case: tuple) -> Run:
    """Call the function on a copy of the case's arguments."""
    arguments = deepcopy(case)
    try:
        with warnings.catch_warnings(action="ignore"):
            value = function(*arguments)
        value = plain(value) if isinstance(value, Iterator) else value
    except (Exception, SystemExit) as error:
        return Run(error=error)
    return Run(value, changed_input=not all(map(_unchanged, arguments, case)))


def _unchanged(now: Any, before: Any) -> bool:
    if isinstance(before, pd.DataFrame | pd.Series):
        return before.equals(now)
    return callable(before) or same(now, before, 0)


def judge(exercise: Exercise, answer: Any) -> Verdict:
    """Return the verdict on a function, or on a value if the exercise is a question."""
    if answer is ...:
        return Verdict(NOT_STARTED, "Replace the `...` with your answer, and run the cell again.")
    if exercise.is_question:
        return _assess(exercise, answer) if exercise.assess else _judge_value(exercise, answer)
    if not callable(answer):
        name = exercise.solution.__name__
        return Verdict(SHAPE, f"Pass the function itself, `{name}`, with no brackets after it.")
    verdict = _judge_cases(exercise, answer) if exercise.cases else Verdict(CORRECT, exercise.why)
    return _assess(exercise, answer) if exercise.assess and verdict.status == CORRECT else verdict


class _Stop(BaseException):
    """Carries a verdict out through an assessment, whatever errors that catches."""


def _assess(exercise: Exercise, answer: Any) -> Verdict:
    """Let the exercise try the answer in its own way, once each call has given a result."""
    assert exercise.assess

    def guarded(*case: Any) -> Any:
        attempt = run(answer, case)
        if attempt.error is not None:
            raise _Stop(Verdict(ERROR, _advice(attempt.error), _failure(attempt.error, answer)))
        if attempt.value is ...:
            raise _Stop(Verdict(NOT_STARTED, UNFILLED))
        if attempt.value is None:
            raise _Stop(Verdict(MISTAKE, NO_RETURN))
        if attempt.changed_input:
            raise _Stop(Verdict(MISTAKE, CHANGED_INPUT))
        return attempt.value

    try:
        with warnings.catch_warnings(action="ignore"):
            passed, message = exercise.assess(answer if exercise.is_question else guarded)
    except _Stop as stop:
        return stop.args[0]
    except Exception as error:
        return Verdict(SHAPE, UNSCORED, f"{type(error).__name__}: {str(error)[:500]}")
    return Verdict(CORRECT, f"{message} {exercise.why}") if passed else Verdict(MISMATCH, message)


def _advice(error: BaseException) -> str:
    advice = [text for key, text in TRANSLATIONS.items() if re.search(key, str(error))]
    return " ".join(["Your code stopped with an error.", *advice[:1]])


def _judge_cases(exercise: Exercise, answer: Callable) -> Verdict:
    runs = [run(answer, case) for case in exercise.loaded_cases]
    right = [run(exercise.solution, case) for case in exercise.loaded_cases]
    if all(attempt.value is ... for attempt in runs):
        return Verdict(NOT_STARTED, UNFILLED)
    wrong = [i for i, r in enumerate(runs) if not r.matches(right[i], exercise.tolerance)]
    changed = [i for i, attempt in enumerate(runs) if attempt.changed_input]
    if any(_behaves_like(other, runs, exercise) for other in exercise.also):
        wrong = []
    if not wrong and not changed:
        return Verdict(CORRECT, exercise.why)

    first = (wrong or changed)[0]
    attempt, expected = runs[first], right[first].value
    evidence = _evidence(exercise, exercise.loaded_cases[first], attempt, expected, answer)
    if exercise.starter and same_code(answer, exercise.starter):
        return Verdict(
            NOT_STARTED, "The bug is still there. Edit the function to fix it.", evidence
        )
    if not wrong:
        return Verdict(MISTAKE, CHANGED_INPUT, evidence)
    if attempt.error is None and attempt.value is None:
        return Verdict(MISTAKE, NO_RETURN, evidence)
    for mistake, diagnosis in exercise.mistakes:
        if _behaves_like(mistake, runs, exercise):
            return Verdict(MISTAKE, diagnosis, evidence)
    if attempt.error is not None:
        return Verdict(ERROR, _advice(attempt.error), evidence)
    form = wrong_shape(attempt.value, expected)
    lost, allowed = (
        len(re.findall(r"\b(nan|inf)\b", preview(v))) for v in (attempt.value, expected)
    )
    if lost > allowed and not form:
        return Verdict(MISMATCH, NOT_A_NUMBER, evidence)
    if not form and all(r.matches(attempt, 0) for r in runs):
        return Verdict(MISTAKE, IGNORED_INPUT, evidence)
    if form:
        return Verdict(SHAPE, form, evidence)
    if all(r.matches(other, 0.005) for r, other in zip(runs, right, strict=True)):
        return Verdict(MISMATCH, ROUNDED, evidence)
    return Verdict(MISMATCH, "The result differs. Trace this case, or open a hint.", evidence)


def _behaves_like(function: Callable, runs: list[Run], exercise: Exercise) -> bool:
    pairs = zip(runs, exercise.loaded_cases, strict=True)
    return all(r.matches(run(function, case), exercise.tolerance) for r, case in pairs)


def _judge_value(exercise: Exercise, answer: Any) -> Verdict:
    expected = exercise.solution()
    if isinstance(answer, str):
        answer = answer.strip(" ().").lower()
        if not isinstance(expected, str) and re.fullmatch(r"-?\d+(\.\d+)?", answer):
            answer = float(answer)
    elif np.shape(expected) == () and isinstance(items := plain(answer), list) and len(items) == 1:
        return _judge_value(exercise, items[0])
    if same(answer, expected, exercise.tolerance):
        return Verdict(CORRECT, exercise.why)
    evidence = f"Your answer: {preview(answer)}"
    for mistake, diagnosis in exercise.mistakes:
        if same(answer, mistake(), exercise.tolerance):
            return Verdict(MISTAKE, diagnosis, evidence)
    if isinstance(expected, str):
        return Verdict(SHAPE, 'Answer with one of the letters, in quotes, like `"a"`.', evidence)
    if shape(answer) != shape(expected):
        return Verdict(SHAPE, f"The answer should be {shape(expected)}.", evidence)
    return Verdict(MISMATCH, "That is not it. Check your working, or open a hint.", evidence)


def _evidence(exercise: Exercise, case: tuple, attempt: Run, expected: Any, answer: Any) -> str:
    names = inspect.signature(exercise.solution).parameters
    lines = [f"{name} = {preview(value)}" for name, value in zip(names, case, strict=True)]
    lines.append(f"Expected: {preview(expected)}")
    if attempt.error is None:
        lines.append(f"Got:      {preview(attempt.value)}")
        if attempt.changed_input:
            lines.append("The input was different after the call.")
        return "\n".join(lines)
    return "\n".join([*lines, _failure(attempt.error, answer)])


def _failure(error: BaseException, answer: Any) -> str:
    file = getattr(getattr(answer, "__code__", None), "co_filename", None)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    lines = [f"Line {frame.lineno} of your cell: {frame.line}" for frame in frames[-1:]]
    return "\n".join([*lines, f"{type(error).__name__}: {str(error)[:500]}"])
