"""Work out what, if anything, is wrong with a learner's answer."""

import re
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from inspect import isfunction, signature
from itertools import takewhile
from typing import Any

import numpy as np

from coursekit.checking import advice, running
from coursekit.checking.answers import difference, numbers_in, plain, same
from coursekit.checking.describing import comparison, preview, shape, wrong_shape, wrong_type
from coursekit.checking.records import Exercise
from coursekit.checking.running import Run, TooSlow, run
from coursekit.checking.steps import calling, lab_of, used_by
from coursekit.checking.trials import Trial, trials
from coursekit.source import same_code

CORRECT, NOT_STARTED, ERROR = "correct", "not started", "error"
WRONG_SHAPE, MISTAKE, MISMATCH = "wrong shape", "known mistake", "mismatch"
EARLIER_STEP = "earlier step"

_PASSED: dict[Exercise, list] = {}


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
    if blocked := _earlier_fault(exercise, answer):
        return blocked
    verdict = _judge_function(exercise, answer)
    if not verdict.passed:
        return _earlier_type(exercise, answer) or verdict
    if misfit := _later_fault(exercise, answer):
        return misfit
    _PASSED[exercise] = _parts(answer)
    return verdict


def _judge_function(exercise: Exercise, answer: Callable) -> Verdict:
    try:
        verdict = _diagnose(exercise, answer)
        if exercise.assess and verdict.passed:
            return _assess_function(exercise, answer)
        return verdict
    except _Settled as settled:
        return settled.args[0]


def _parts(answer: Callable) -> list:
    """Return a function and those that it calls. A verdict stands until one is redefined."""
    return [answer, *(used for _, used in sorted(used_by(answer).items()) if isfunction(used))]


def _earlier_steps(exercise: Exercise, answer: Callable) -> Iterator[tuple[int, Exercise, Any]]:
    """Yield each earlier step that an answer calls: its number, record and the learner's code."""
    used = used_by(answer)
    for number, step in enumerate(takewhile(lambda s: s is not exercise, lab_of(exercise)), 1):
        if (theirs := used.get(step.solution.__name__, step.solution)) is not step.solution:
            yield number, step, theirs


def _earlier_fault(exercise: Exercise, answer: Callable) -> Verdict | None:
    for number, step, theirs in _earlier_steps(exercise, answer):
        if not callable(theirs):
            state = "but that name does not hold a function now. Run that step's cell"
        elif (
            _PASSED.get(step) == _parts(theirs) or (status := judge(step, theirs).status) == CORRECT
        ):
            continue
        elif status == NOT_STARTED:
            state = "which is not filled in yet. Finish that step and run its cell"
        else:
            state = "which does not pass its own check yet. Mend that step and run its cell"
        uses = f"This step uses `{step.solution.__name__}` from step {number}"
        return Verdict(EARLIER_STEP, f"{uses}, {state}. Then run this one again.")
    return None


def _earlier_type(exercise: Exercise, answer: Callable) -> Verdict | None:
    """Find an earlier step with right values, if this one works with ours but not with it."""
    for number, step, theirs in _earlier_steps(exercise, answer):
        name = step.solution.__name__
        types = _types(step, theirs)
        if types and _judge_function(exercise, calling(answer, name, step.solution)).passed:
            message = f"This step works with our `{name}`, but not with yours, from step {number}."
            return Verdict(EARLIER_STEP, f"{message} {types}")
    return None


def _later_fault(exercise: Exercise, answer: Callable) -> Verdict | None:
    """Try a step with right values, in a type that is not ours, inside our later steps."""
    name = exercise.solution.__name__
    for number, step in enumerate(lab_of(exercise), 1):
        needed = step is not exercise and name in used_by(step.solution)
        types = needed and _types(exercise, answer)
        if types and not _works(step, calling(step.solution, name, answer)):
            message = f"The values are right, but step {number} could not use them as they are."
            return Verdict(WRONG_SHAPE, f"{message} {types}")
    return None


def _types(exercise: Exercise, answer: Callable) -> str:
    for trial in trials(exercise)[:1]:
        return wrong_type(run(answer, trial.case).value, trial.right.value)
    return ""


def _works(exercise: Exercise, answer: Callable) -> bool:
    return all(t.accepts(run(answer, t.case, t.seconds_allowed)) for t in trials(exercise)[:3])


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
    return replace(verdict, evidence=warned[-1]) if verdict.status == MISMATCH else verdict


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

    def failures() -> Iterator[Trial]:
        return (trial for trial in tried if not trial.accepts(attempt(trial)))

    def behaves_like(function: Callable, first: Trial) -> bool:
        others = (trial for trial in tried if trial is not first)
        return all(_agree(attempt(t), run(function, t.case), t.tolerance) for t in [first, *others])

    wrong = next(failures(), None)
    if wrong is None or any(behaves_like(other, wrong) for other in exercise.also):
        if changed := next((trial for trial in tried if attempt(trial).changed_input), None):
            return Verdict(
                MISTAKE, advice.CHANGED_INPUT, _evidence(changed, attempt(changed), answer)
            )
        return Verdict(CORRECT, exercise.why)

    got, evidence = attempt(wrong), _evidence(wrong, attempt(wrong), answer)
    if exercise.starter and same_code(answer, exercise.starter):
        message = "The bug is still there. Edit the function to fix it."
        return Verdict(NOT_STARTED, message, evidence)
    if got.error is not None:
        return Verdict(ERROR, advice.on_error(got.error), evidence)
    if got.value is None:
        return Verdict(MISTAKE, advice.NO_RETURN, evidence)
    if exercise.verify:
        return Verdict(MISMATCH, wrong.fault(got), evidence)
    if telling := next((trial for trial in failures() if _is_telling(attempt(trial).value)), None):
        for mistake, diagnosis in exercise.mistakes:
            if behaves_like(mistake, telling):
                return Verdict(MISTAKE, diagnosis, evidence)
    if form := wrong_shape(got.value, wrong.right.value):
        return Verdict(WRONG_SHAPE, form, evidence)
    if remark := advice.on_values(got.value, wrong.right.value, wrong.case):
        return Verdict(MISMATCH, remark, evidence)
    ignored = all(attempt(trial).matches(got, 0) for trial in tried)
    if ignored and not all(trial.right.matches(wrong.right, 0) for trial in tried):
        return Verdict(MISTAKE, advice.IGNORED_INPUT, evidence)
    return Verdict(MISMATCH, advice.DIFFERENT, evidence)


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
