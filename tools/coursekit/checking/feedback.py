"""What a learner calls and sees: `check`, `hint`, `solution` and `solved`."""

import contextlib
import html
import io
import re
import sys
from typing import Any, TextIO

from coursekit.checking import judging
from coursekit.checking.judging import Verdict
from coursekit.checking.passes import remember_pass
from coursekit.checking.records import Exercise, exercises
from coursekit.source import display_bundle, plain_source
from helpers.method.notes import collect_remarks

# A symbol and words carry the status. Colour only repeats it, and never colours text, so the
# feedback reads the same in any theme.
HEADINGS = {
    judging.CORRECT: ("✓ Correct", "#009E73"),
    judging.NOT_STARTED: ("○ Not started", "#888888"),
    judging.EARLIER_STEP: ("○ An earlier step first", "#888888"),
    judging.ERROR: ("✗ Error", "#D55E00"),
    judging.WRONG_SHAPE: ("✗ Wrong shape", "#D55E00"),
    judging.MISTAKE: ("✗ A common mistake", "#D55E00"),
    judging.MISMATCH: ("✗ Not yet", "#D55E00"),
}
CODE_STYLE = "color:inherit;background:rgba(128,128,128,0.12)"

_LAST_STATUS: dict[str, str] = {}


def check(name: str, answer: Any = ...) -> None:
    """Check an exercise and show feedback, with its hints folded below. It never raises.

    Args:
        name: The exercise's name, such as ``"07-rmsle"``.
        answer: Your function, or your answer to the question.
    """
    if not (exercise := _find(name)):
        return
    _LAST_STATUS.pop(name, None)
    verdict = _judge_quietly(exercise, answer)
    _LAST_STATUS[name] = verdict.status
    if verdict.status == judging.CORRECT:
        remember_pass(name)
    heading, colour = HEADINGS[verdict.status]
    folds = [(f"Hint {i}", prose(text)) for i, text in enumerate(exercise.hints, start=1)]
    ours = code_block(solution_code(exercise))
    folds.append(("Solution", ours + prose(exercise.why)))
    if verdict.status == judging.CORRECT:
        folds = [] if exercise.is_question else [("Our solution", ours)]
    extra = "".join(fold(title, body) for title, body in folds)
    metadata = {"workbook": {"exercise": name, "status": verdict.status}}
    display_bundle(
        box(f"{heading} · {name}", verdict.message, verdict.evidence, colour, extra), metadata
    )


def _judge_quietly(exercise: Exercise, answer: Any) -> Verdict:
    """Judge with no remarks on the check's own data, and only the start of what gets printed."""
    try:
        with collect_remarks(), contextlib.redirect_stdout(_FirstLines(sys.stdout)):
            return judging.judge(exercise, answer)
    except Exception as error:
        return Verdict(judging.ERROR, "That answer could not be read.", repr(error)[:500])


class _FirstLines(io.TextIOBase):
    """Passes printed text on until there is a screenful: an endless loop can print millions."""

    def __init__(self, stream: TextIO) -> None:
        self.stream, self.room = stream, 5000

    def write(self, text: str) -> int:
        if self.room > 0:
            self.stream.write(text[: self.room])
            self.room -= len(text)
            if self.room <= 0:
                self.stream.write("\n… The rest of what was printed is left out.\n")
        return len(text)


def solved(name: str) -> bool:
    """Tell whether the last check of this exercise passed, since the kernel was started."""
    return _LAST_STATUS.get(name) == judging.CORRECT


def hint(name: str, number: int = 1) -> None:
    """Show one of an exercise's hints. Higher numbers give more away."""
    if exercise := _find(name):
        total = len(exercise.hints)
        if number in range(1, total + 1):
            display_bundle(
                box(f"Hint {number} of {total} · {name}", exercise.hints[int(number) - 1])
            )
        else:
            display_bundle(
                box(name, f'There are {total} hints. After them, try `solution("{name}")`.')
            )


def solution(name: str) -> None:
    """Show an exercise's worked solution."""
    if exercise := _find(name):
        display_bundle(box(f"Solution · {name}", exercise.why, solution_code(exercise)))


def _find(name: Any) -> Exercise | None:
    lesson = exercises(name[:2]) if isinstance(name, str) else {}
    if lesson and name in lesson:
        return lesson[name]
    advice = "Give the exercise's name first, in quotes, as in the lesson: " + (
        ", ".join(lesson) or '`check("00-miss", average_miss)`'
    )
    display_bundle(box("✗ No such exercise", advice, repr(name)[:200]))
    return None


def solution_code(exercise: Exercise) -> str:
    """Return the solution as a learner would type it."""
    code = plain_source(exercise.solution)
    if exercise.is_question:
        lines = [line.removeprefix("    ") for line in code.splitlines()[1:]]
        return re.sub(r"(?m)^return ", "answer = ", "\n".join(lines))
    return code


def prose(text: str) -> str:
    marked = re.sub(
        r"`([^`]+)`", rf'<code style="{CODE_STYLE}">\1</code>', html.escape(text, quote=False)
    )
    # Jupyter reads the text between two dollar signs as maths, unless they are in separate tags.
    return '<p style="margin:0.4em 0">' + marked.replace("$", "<span>$</span>") + "</p>"


def code_block(text: str) -> str:
    style = f"margin:0.4em 0;padding:0.4em;overflow-x:auto;{CODE_STYLE}"
    return f'<pre style="{style}">{html.escape(text)}</pre>' if text else ""


def fold(title: str, body: str) -> str:
    summary = f'<summary style="cursor:pointer">{html.escape(title)}</summary>'
    return f"<details>{summary}{body}</details>"


def box(
    heading: str, message: str, code: str = "", colour: str = "#0072B2", extra: str = ""
) -> dict[str, str]:
    """Return a piece of feedback as HTML and as plain text. Only `extra` is taken as HTML."""
    style = f"border-left:4px solid {colour};padding:0.3em 0.8em;text-align:left"
    body = f"<strong>{html.escape(heading)}</strong>{prose(message)}{code_block(code)}{extra}"
    return {
        "text/html": f'<div class="workbook-feedback" style="{style}">{body}</div>',
        "text/plain": "\n".join(filter(None, [heading, message, code])),
    }
