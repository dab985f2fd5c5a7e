"""Work out what, if anything, is wrong with a learner's answer."""

import re
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from inspect import signature
from typing import Any

import numpy as np

from coursekit.checking import advice, running, steps
from coursekit.checking.answers import ARRAYS, difference, numbers_in, plain, same
from coursekit.checking.describing import comparison, preview, shape, wrong_row_labels, wrong_shape
from coursekit.checking.records import Exercise
from coursekit.checking.running import Run, TooSlow, run
from coursekit.checking.trials import Trial, trials
from coursekit.source import same_code

CORRECT, NOT_STARTED, ERROR = "correct", "not started", "error"
WRONG_SHAPE, MISTAKE, MISMATCH = "wrong shape", "known mistake", "mismatch"
EARLIER_STEP = "earlier step"


@dataclass(frozen=True)
class Verdict:
    """A status, a message in the course's words, and evidence from the learner's own code."""

    status: str
    message: str
    evidence: str = ""

    @property
    def passed(self) -> bool:
        return self.status == CORRECT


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
    if fault := _unready(exercise, answer):
        return Verdict(EARLIER_STEP, fault)
    verdict = _judge_function(exercise, answer)
    if not verdict.passed:
        fault = steps.tripped_by_type(
            exercise, answer, lambda f: _judge_function(exercise, f).passed
        )
        return Verdict(EARLIER_STEP, fault) if fault else _with_outside_data(verdict, answer)
    if fault := steps.unusable_later(exercise, answer):
        return Verdict(WRONG_SHAPE, fault)
    steps.remember(exercise, answer)
    return verdict


def _with_outside_data(verdict: Verdict, answer: Callable) -> Verdict:
    """Add the name of a table from the notebook that a failing answer reads."""
    names = [name for name, value in steps.used_by(answer).items() if isinstance(value, ARRAYS)]
    if not names or verdict.status in (NOT_STARTED, MISTAKE):
        return verdict
    return replace(verdict, message=f"{verdict.message} {advice.OUTSIDE.format(min(names))}")


def _unready(exercise: Exercise, answer: Callable) -> str:
    """Name the first earlier step that the answer calls, and that does not pass."""
    for number, step, theirs in steps.called_by(exercise, answer):
        if steps.has_passed(step, theirs) or (verdict := judge(step, theirs)).passed:
            continue
        if not callable(theirs):
            state = "but that name does not hold a function now. Run that step's cell"
        elif verdict.status == NOT_STARTED:
            state = "which is not filled in yet. Finish that step and run its cell"
        else:
            state = "which does not pass its own check yet. Mend that step and run its cell"
        name = step.solution.__name__
        return f"This step uses `{name}` from step {number}, {state}. Then run this one again."
    return ""


def _judge_function(exercise: Exercise, answer: Callable) -> Verdict:
    try:
        verdict = _diagnose(exercise, answer)
        if exercise.assess and verdict.passed:
            return _assess_function(exercise, answer)
        return verdict
    except _Settled as settled:
        return settled.args[0]


def _attempt(answer: Callable, case: tuple, seconds: float) -> Run:
    """Make one call. A stub or an endless loop settles the matter at once."""
    attempt = run(answer, case, seconds)
    if attempt.value is ...:
        raise _Settled(Verdict(NOT_STARTED, advice.UNFILLED))
    if isinstance(attempt.error, TooSlow):
        raise _Settled(Verdict(ERROR, advice.TOO_SLOW.format(seconds)))
    return attempt


def _assess_function(exercise: Exercise, answer: Callable) -> Verdict:
    """Let an assessment call the answer, but show it only the results that can be scored."""
    warned = []

    def result(*case: Any) -> Any:
        attempt = _attempt(answer, case, running.SECONDS_FOR_REAL_DATA)
        warned.append(attempt.warning)
        if attempt.error is not None:
            evidence = f"{attempt.warning}\n{failure(attempt.error, answer)}".strip()
            raise _Settled(Verdict(ERROR, advice.on_error(attempt.error), evidence))
        if attempt.value is None:
            raise _Settled(Verdict(MISTAKE, advice.NO_RETURN))
        if attempt.changed_input:
            raise _Settled(Verdict(MISTAKE, advice.CHANGED_INPUT))
        return attempt.value

    verdict = _assess(exercise, result)
    warning = "".join(warned[-1:])
    return replace(verdict, evidence=warning) if verdict.status == MISMATCH else verdict


def _assess(exercise: Exercise, answer: Any) -> Verdict:
    assert exercise.assess
    try:
        with warnings.catch_warnings(action="ignore"):
            passed, message = exercise.assess(answer)
    except Exception as error:
        return Verdict(WRONG_SHAPE, advice.UNSCORED, failure(error, None))
    return Verdict(CORRECT, f"{message} {exercise.why}") if passed else Verdict(MISMATCH, message)


def _diagnose(exercise: Exercise, answer: Callable) -> Verdict:
    """Try the answer on one input after another, as far as the verdict needs."""
    tried = trials(exercise)

    @cache
    def attempt(trial: Trial) -> Run:
        return _attempt(answer, trial.case, trial.seconds_allowed)

    def verdict(status: str, message: str, trial: Trial) -> Verdict:
        return Verdict(status, message, _evidence(trial, attempt(trial), answer))

    def failures() -> Iterator[Trial]:
        return (trial for trial in tried if not trial.accepts(attempt(trial)))

    def behaves_like(function: Callable, first: Trial) -> bool:
        return all(_agree(attempt(t), t.run_of(function), t.tolerance) for t in [first, *tried])

    wrong = next(failures(), None)
    if wrong is None or any(behaves_like(other, wrong) for other in exercise.also):
        for trial in tried:
            if attempt(trial).changed_input:
                return verdict(MISTAKE, advice.CHANGED_INPUT, trial)
            if labels := wrong_row_labels(attempt(trial).value, trial.right.value):
                return verdict(MISMATCH, labels, trial)
        return Verdict(CORRECT, exercise.why)

    got = attempt(wrong)
    if exercise.starter and same_code(answer, exercise.starter):
        return verdict(NOT_STARTED, "The bug is still there. Edit the function to fix it.", wrong)
    if got.error is not None:
        return verdict(ERROR, advice.on_error(got.error), wrong)
    if got.value is None:
        return verdict(MISTAKE, advice.NO_RETURN, wrong)
    if exercise.verify:
        return verdict(MISMATCH, wrong.fault(got), wrong)
    if telling := next((trial for trial in failures() if _is_telling(attempt(trial).value)), None):
        for mistake, diagnosis in exercise.mistakes:
            if behaves_like(mistake, telling):
                return verdict(MISTAKE, diagnosis, wrong)
    if form := wrong_shape(got.value, wrong.right.value):
        # If other inputs come out right, the fault is in what was picked, and not in the form.
        if any(trial.accepts(attempt(trial)) for trial in tried):
            return verdict(MISMATCH, f"Other cases pass, but not this one. {form}", wrong)
        return verdict(WRONG_SHAPE, form, wrong)
    if remark := advice.on_values(got.value, wrong.right.value):
        return verdict(MISMATCH, remark, wrong)
    ignored = all(attempt(trial).matches(got, 0) for trial in tried)
    if ignored and not all(trial.right.matches(wrong.right, 0) for trial in tried):
        return verdict(MISTAKE, advice.IGNORED_INPUT, wrong)
    return verdict(MISMATCH, advice.DIFFERENT, wrong)


def _agree(first: Run, second: Run, tolerance: float) -> bool:
    """Tell whether two runs could come from the same code."""
    if first.error is not None:
        return type(first.error) is type(second.error)
    return first.matches(second, tolerance)


def _is_telling(value: Any) -> bool:
    """Tell whether a result says anything of its code. Any slip can end in nothing, or all NaN."""
    numbers = numbers_in(value)
    return bool(np.isfinite(numbers).any()) if len(numbers) else plain(value) not in (None, [], {})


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


def _evidence(trial: Trial, attempt: Run, answer: Any) -> str:
    names = signature(trial.exercise.solution).parameters
    lines = [f"{name} = {preview(value)}" for name, value in zip(names, trial.case, strict=False)]
    expected = trial.right.value
    if attempt.error is not None:
        lines += [f"Expected: {preview(expected)}", failure(attempt.error, answer)]
    elif trial.exercise.verify:
        lines.append(f"Got: {preview(attempt.value)}")
    else:
        found = difference(attempt.value, expected, trial.tolerance)
        lines += comparison(attempt.value, expected, found)
    if attempt.changed_input:
        lines.append("The input was different after the call.")
    return "\n".join(filter(None, [trial.title, *lines, attempt.warning]))


def failure(error: BaseException, answer: Any) -> str:
    """Quote an error, with the last line of the answer's own cell that led to it."""
    file = getattr(getattr(answer, "__code__", None), "co_filename", None)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    lines = [f"Line {frame.lineno} of your cell: {frame.line}" for frame in frames[-1:]]
    return "\n".join([*lines, f"{type(error).__name__}: {str(error)[:500]}"])
