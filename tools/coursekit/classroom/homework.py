"""What a homework is: a way to draw a student's tables, and the questions to ask about them."""

import importlib
import inspect
import io
import re
import sys
import traceback
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from coursekit.checking.records import Exercise, records_in
from coursekit.places import NOTEBOOKS

Tables = dict[str, pd.DataFrame]
PROJECT = 7


@dataclass(frozen=True)
class Written:
    """A question that is answered in words, and marked by the teacher.

    Attributes:
        name: Its column in the gradebook.
        points: The marks for a full answer.
        rubric: What earns the marks, a line for each. Students see it with their feedback.
        question: The text to ask, for a homework that has no notebook of its own.
    """

    name: str
    points: float
    rubric: Sequence[str]
    question: str = ""


@dataclass(frozen=True)
class Score:
    """How good a result is, for a question with no single right one.

    Attributes:
        share: The share of the points earned, from 0 to 1.
        summary: The student's own figures, in a sentence or two.
        diagnoses: What went wrong, in words that are the same for every student.
    """

    share: float
    summary: str
    diagnoses: Sequence[str] = ()


@dataclass(frozen=True)
class Homework:
    """A homework's module, read once.

    Attributes:
        source: A built-in homework's number, or the path of a teacher's file.
        scored: For each question with no single right result, a function of the result and all
            of the student's tables that returns a `Score`.
    """

    source: int | Path
    module: ModuleType
    questions: dict[str, Exercise]
    written: dict[str, Written]
    scored: Mapping[str, Callable[[Any, Tables], Score]]

    @property
    def title(self) -> str:
        return (self.module.__doc__ or "").strip().splitlines()[0].rstrip(".")

    @property
    def points(self) -> dict[str, float]:
        asked: dict[str, Exercise | Written] = {**self.questions, **self.written}
        return {name: question.points for name, question in asked.items()}

    @property
    def handed_out(self) -> list[str]:
        """The tables that some question takes. Any others stay in the key."""
        return list(dict.fromkeys(name for q in self.questions.values() for name in takes(q)))

    def only(self, names: Collection[str]) -> Homework:
        """Return the homework without any questions that were added after it was handed out."""
        questions = {name: self.questions[name] for name in self.questions if name in names}
        written = {name: self.written[name] for name in self.written if name in names}
        return replace(self, questions=questions, written=written)

    def dealer(self) -> Callable[[int], dict[str, str]]:
        """Load the source data, and return a function from a seed to one student's CSV texts."""
        with blaming(self.source):
            loaded = [self.module.load()] if hasattr(self.module, "load") else []

        def deal(seed: int) -> dict[str, str]:
            with blaming(self.source):
                tables = self.module.draw(np.random.RandomState(np.random.MT19937(seed)), *loaded)
            named = isinstance(tables, dict) and all(str(name).isidentifier() for name in tables)
            if not named or not all(isinstance(t, pd.DataFrame) for t in tables.values()):
                raise ValueError('draw must return DataFrames by name, as in {"train": rows}.')
            if unknown := [name for name in self.handed_out if name not in tables]:
                raise ValueError(
                    f"A question takes {unknown[0]!r}, but draw returns only {', '.join(tables)}. "
                    "Name each argument of a solution after one of those tables."
                )
            texts = {name: table.to_csv(index=False) for name, table in tables.items()}
            return {name: re.sub(r"\r\n?", "\n", text) for name, text in texts.items()}

        return deal

    def solve(self, name: str, tables: Tables) -> Any:
        """Return the right result of one question, for one student's tables.

        A module's ``QUICK`` may hold a faster way to it than the solution that learners are shown.
        """
        question = self.questions[name]
        solution = getattr(self.module, "QUICK", {}).get(name, question.solution)
        with blaming(self.source):
            return solution(*(tables[table].copy() for table in takes(question)))


def takes(question: Exercise) -> list[str]:
    """Return the names of the tables that a question's function is called with."""
    return list(inspect.signature(question.solution).parameters)


def parse_tables(texts: Mapping[str, str]) -> Tables:
    """Read CSV texts in the one way that handouts and grading share, so that their rows agree."""
    return {name: pd.read_csv(io.StringIO(text)) for name, text in texts.items()}


@contextmanager
def blaming(source: int | Path) -> Iterator[None]:
    """Turn an error in a teacher's own file into a message that names the line."""
    try:
        yield
    except Exception as error:
        if not isinstance(source, Path):
            raise
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(source)]
        place = source.name + "".join(lines[-1:])
        raise ValueError(f"{place}: {type(error).__name__}: {error}") from None


def built_in() -> list[int]:
    """Return the numbers of the course's own homeworks."""
    files = (NOTEBOOKS / "answers").glob("homework_*.py")
    return sorted(int(file.stem.removeprefix("homework_")) for file in files)


def find_source(text: str) -> int | Path:
    """Return the homework that ``3``, ``h3``, ``project`` or a file's path refers to."""
    if text.lower().endswith(".py"):
        return Path(text).expanduser().resolve()
    if text.lower() == "project":
        return PROJECT
    number = re.fullmatch(r"(?i)h?([0-9]+)", text)
    if number and int(number[1]) in built_in():
        return int(number[1])
    raise ValueError(
        f"There is no homework {text!r}. Give 1 to {built_in()[-1]}, project (which is "
        f"{PROJECT}), or your own .py file."
    )


def load_homework(source: int | Path) -> Homework:
    """Read a built-in homework or a teacher's file, and say what it lacks."""
    if isinstance(source, int):
        module = importlib.import_module(f"coursekit.answers.homework_{source}")
    else:
        module = _run_file(source)
    homework = Homework(
        source,
        module,
        records_in(vars(module)),
        {question.name: question for question in getattr(module, "WRITTEN", [])},
        getattr(module, "SCORED", {}),
    )
    if fault := _fault(homework):
        raise ValueError(f"{Path(str(module.__file__)).name} {fault}")
    return homework


def _run_file(path: Path) -> ModuleType:
    spec = spec_from_file_location("own_homework", path)
    if not (path.is_file() and spec and spec.loader):
        raise ValueError(f"There is no homework file at {path}.")
    module = sys.modules[spec.name] = module_from_spec(spec)
    with blaming(path):
        # Compiled afresh, since cached bytecode can miss an edit made within the same second.
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def _fault(homework: Homework) -> str:
    if not (homework.module.__doc__ or "").strip():
        return "needs a docstring at the top. Its first line is the homework's title."
    if not hasattr(homework.module, "draw"):
        return "needs a function called draw, which returns one student's tables."
    if not homework.questions:
        return "holds no @exercise record."
    if len(homework.points) < len([*homework.questions, *getattr(homework.module, "WRITTEN", [])]):
        return "gives two questions the same name."
    for name, points in homework.points.items():
        if not re.fullmatch(r"[A-Za-z0-9]+(-[A-Za-z0-9]+)+", name):
            return f"has a question called {name!r}. Use words joined by dashes, as in w1-slope."
        if not (isinstance(points, int | float) and points > 0):
            return f"gives {name} {points!r} points. Give a number above 0."
    for name, question in homework.questions.items():
        if question.assess and name not in homework.scored:
            return f"gives {name} an assess, which needs a student's code. Use SCORED instead."
    return ""
