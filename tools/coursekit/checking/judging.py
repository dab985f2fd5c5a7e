"""Work out what, if anything, is wrong with a learner's answer."""

import inspect
import re
import time
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from coursekit.checking import advice, running
from coursekit.checking.answers import difference, numbers_in, plain, same
from coursekit.checking.describing import comparison, preview, shape, wrong_shape
from coursekit.checking.records import Exercise
from coursekit.checking.running import Run, TooSlow, run
from coursekit.source import same_code

CORRECT, NOT_STARTED, ERROR = "correct", "not started", "error"
WRONG_SHAPE, MISTAKE, MISMATCH = "wrong shape", "known mistake", "mismatch"


@dataclass(frozen=True)
class Verdict:
    """A status, a message in the course's words, and evidence from the learner's own code."""

    status: str
    message: str
    evidence: str = ""


class _Settled(BaseException):
    """Carries a verdict out of the judging, past any errors that an assessment catches."""


def judge(exercise: Exercise, answer: Any) -> Verdict:
    """Return the verdict on a function, or on a value if the exercise is a question."""
    if answer is ...:
        return Verdict(NOT_STARTED, "Replace the `...` with your answer, and run the cell again.")
    if exercise.is_question:
        return _assess(exercise, answer) if exercise.assess else _judge_value(exercise, answer)
    if not callable(answer):
        name = exercise.solution.__name__
        return Verdict(
            WRONG_SHAPE, f"Pass the function itself, `{name}`, with no brackets after it."
        )
    try:
        runs = [
            _attempt(answer, case, running.seconds_allowed(case) + 20 * ours)
            for case, (_, ours) in zip(exercise.loaded_cases, _expected(exercise), strict=True)
        ]
        verdict = diagnose(exercise, runs, answer)
        if exercise.assess and verdict.status == CORRECT:
            return _assess(exercise, lambda *case: _result(answer, case))
        return verdict
    except _Settled as settled:
        return settled.args[0]


@lru_cache(maxsize=16)
def _expected(exercise: Exercise) -> list[tuple[Run, float]]:
    """Return our result for each case, and the seconds that it took."""
    found = []
    for case in exercise.loaded_cases:
        start = time.perf_counter()
        result = run(exercise.solution, case)
        found.append((result, time.perf_counter() - start))
    return found


def _attempt(answer: Callable, case: tuple, seconds: float) -> Run:
    """Make one call. A stub or an endless loop settles the matter at once."""
    attempt = run(answer, case, seconds)
    if attempt.value is ...:
        raise _Settled(Verdict(NOT_STARTED, advice.UNFILLED))
    if isinstance(attempt.error, TooSlow):
        raise _Settled(Verdict(ERROR, advice.TOO_SLOW.format(seconds)))
    return attempt


def _result(answer: Callable, case: tuple) -> Any:
    """Return the result of a call made by an assessment, if it has one that can be scored."""
    attempt = _attempt(answer, case, running.SECONDS_FOR_REAL_DATA)
    if attempt.error is not None:
        evidence = failure(attempt.error, answer)
        raise _Settled(Verdict(ERROR, advice.on_error(attempt.error), evidence))
    if attempt.value is None:
        raise _Settled(Verdict(MISTAKE, advice.NO_RETURN))
    if attempt.changed_input:
        raise _Settled(Verdict(MISTAKE, advice.CHANGED_INPUT))
    return attempt.value


def _assess(exercise: Exercise, answer: Any) -> Verdict:
    assert exercise.assess
    try:
        with warnings.catch_warnings(action="ignore"):
            passed, message = exercise.assess(answer)
    except Exception as error:
        return Verdict(WRONG_SHAPE, advice.UNSCORED, failure(error, None))
    return Verdict(CORRECT, f"{message} {exercise.why}") if passed else Verdict(MISMATCH, message)


def diagnose(exercise: Exercise, runs: list[Run], answer: Any = None) -> Verdict:
    """Return the verdict on a run for each case. The answer that gave them need not be at hand."""
    cases, right = exercise.loaded_cases, [result for result, _ in _expected(exercise)]
    wrong = [i for i, r in enumerate(runs) if not r.matches(right[i], exercise.tolerance)]
    if wrong and any(_behaves_like(other, runs, exercise) for other in exercise.also):
        wrong = []
    changed = [i for i, attempt in enumerate(runs) if attempt.changed_input]
    if not wrong and not changed:
        return Verdict(CORRECT, exercise.why)

    first = (wrong or changed)[0]
    attempt, expected = runs[first], right[first].value
    evidence = _evidence(exercise, cases[first], attempt, expected, answer)
    if exercise.starter and same_code(answer, exercise.starter):
        message = "The bug is still there. Edit the function to fix it."
        return Verdict(NOT_STARTED, message, evidence)
    if not wrong:
        return Verdict(MISTAKE, advice.CHANGED_INPUT, evidence)
    if attempt.error is not None:
        return Verdict(ERROR, advice.on_error(attempt.error), evidence)
    if attempt.value is None:
        return Verdict(MISTAKE, advice.NO_RETURN, evidence)
    if any(_is_telling(runs[i].value) for i in wrong):
        for mistake, diagnosis in exercise.mistakes:
            if _behaves_like(mistake, runs, exercise):
                return Verdict(MISTAKE, diagnosis, evidence)
    if form := wrong_shape(attempt.value, expected):
        return Verdict(WRONG_SHAPE, form, evidence)
    if remark := advice.on_values(attempt.value, expected, cases[first]):
        return Verdict(MISMATCH, remark, evidence)
    if _all_alike(runs) and not _all_alike(right):
        return Verdict(MISTAKE, advice.IGNORED_INPUT, evidence)
    return Verdict(MISMATCH, advice.DIFFERENT, evidence)


def _is_telling(value: Any) -> bool:
    """Tell whether a result says anything of the code behind it. Any slip can end in all NaN."""
    numbers = numbers_in(value)
    return len(numbers) == 0 or bool(np.isfinite(numbers).any())


def _all_alike(runs: list[Run]) -> bool:
    return all(other.matches(runs[0], 0) for other in runs[1:])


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
        message = 'Answer with one of the letters listed above, in quotes, like `"a"`.'
        return Verdict(WRONG_SHAPE, message, evidence)
    if shape(answer) != shape(expected):
        message = f"The answer should be {shape(expected)}, with no quotes, commas or units."
        return Verdict(WRONG_SHAPE, message, evidence)
    return Verdict(MISMATCH, advice.NOT_IT, evidence)


def _evidence(exercise: Exercise, case: tuple, attempt: Run, expected: Any, answer: Any) -> str:
    names = inspect.signature(exercise.solution).parameters
    lines = [f"{name} = {preview(value)}" for name, value in zip(names, case, strict=False)]
    if attempt.error is not None:
        lines += [f"Expected: {preview(expected)}", failure(attempt.error, answer)]
        return "\n".join(lines)
    found = difference(attempt.value, expected, exercise.tolerance)
    lines += comparison(attempt.value, expected, found)
    if attempt.changed_input:
        lines.append("The input was different after the call.")
    return "\n".join(lines)


def failure(error: BaseException, answer: Any) -> str:
    """Quote an error, with the last line of the answer's own cell that led to it."""
    file = getattr(getattr(answer, "__code__", None), "co_filename", None)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    lines = [f"Line {frame.lineno} of your cell: {frame.line}" for frame in frames[-1:]]
    return "\n".join([*lines, f"{type(error).__name__}: {str(error)[:500]}"])
