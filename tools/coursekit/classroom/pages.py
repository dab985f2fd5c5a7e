"""The pages that grading writes. Each is one file, with no script and no outside request."""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from coursekit.classroom.gradebook import Grade
from coursekit.classroom.homework import Homework
from coursekit.classroom.key import Key, write_private
from coursekit.classroom.marking import lesson_for
from coursekit.classroom.markup import to_html
from coursekit.classroom.submissions import GRADED, Notice
from coursekit.classroom.written import ELSEWHERE
from coursekit.commands.copies import lessons
from helpers.method.notes import count


def _ticks(text: str) -> Markup:
    """Escape text, and set whatever is between backticks as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def misconceptions(graded: list[Grade]) -> list[tuple[str, dict[str, list[str]]]]:
    """Return each diagnosis, commonest first, with its students and the questions that show it."""
    found: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for grade in graded:
        for name, mark in grade.marks.items():
            for diagnosis in mark.diagnoses:
                found[diagnosis].setdefault(grade.student.folder, []).append(name)
    return sorted(found.items(), key=lambda item: -len(item[1]))


def histogram(totals: list[float], most: float) -> list[tuple[int, int]]:
    """Return where each of about twenty bins starts, and how many totals it holds."""
    step = math.ceil(most / 24)
    counts = Counter(min(total, most) // step * step for total in totals)
    return [(start, counts[start]) for start in range(0, int(most) + 1, step)]


def write_pages(
    folder: Path, homework: Homework, key: Key, grades: Mapping[str, Grade], notices: list[Notice]
) -> None:
    """Write a page for each student, one for the class, and one of all the written answers."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    names = {p.name[:2]: f"lesson {p.name[:2]} ({p.stem[3:].replace('_', ' ')})" for p in lessons()}
    templates.filters |= {
        "ticks": _ticks,
        "markdown": lambda text: Markup(to_html(text)),
        "g": "{:g}".format,
        "counted": count,
        "lesson": lambda number: names.get(number, number),
    }
    asked = {
        key.headings[heading]: Markup(to_html(text))
        for heading, _, text in (cell["source"].partition("\n") for cell in key.cells)
        if heading in key.headings
    }
    most = sum(homework.points.values())
    templates.globals |= {"homework": homework, "most": most, "asked": asked}
    templates.globals |= {"lesson_for": lesson_for, "ELSEWHERE": ELSEWHERE}

    def write(template: str, path: Path, **values: Any) -> None:
        write_private(path, templates.get_template(template).render(**values))

    (folder / "feedback").mkdir(exist_ok=True)
    for name, grade in grades.items():
        write("student.html", folder / "feedback" / f"{name}.html", grade=grade)
    write("written.html", folder / "written.html", grades=grades)

    graded = [grade for grade in grades.values() if grade.status == GRADED]
    # Until all the written answers are marked, totals would not be comparable.
    complete = not any(grade.unmarked for grade in graded)
    totals = [grade.total if complete else grade.automatic for grade in graded]
    top = most if complete else sum(question.points for question in homework.questions.values())
    write(
        "class.html",
        folder / "class.html",
        grades=grades,
        graded=graded,
        notices=notices,
        misconceptions=misconceptions(graded),
        complete=complete,
        top=top,
        median=round(statistics.median(totals or [0]), 2),
        bins=histogram(totals, top),
    )
