"""The teacher's commands: `assign`, `grade` and `slides`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from coursekit.commands.copies import find_lesson, lessons
lazy from coursekit.classroom.assigning import assign
lazy from coursekit.classroom.grading import grade
lazy from coursekit.classroom.homework import find_source
lazy from coursekit.classroom.slides import write_slides


def add_commands(commands: Any) -> None:
    """Add the three commands to argparse's subparsers."""
    command = commands.add_parser("assign", help="for teachers: write each student's homework")
    command.add_argument("homework", help="its number, project, or your own .py file")
    command.add_argument("--roster", type=Path, required=True, help="the class list, CSV or Excel")
    command.add_argument("--out", type=Path, required=True, help="a folder for this homework")
    command.add_argument(
        "--practice-data",
        action="store_true",
        help="hand out simulated rows if the real data cannot be had",
    )
    command.add_argument(
        "--columns",
        nargs="+",
        default=[],
        metavar="ROLE=HEADER",
        help="the roster's columns, if they are not understood: name, first, last, id or email",
    )
    command.set_defaults(run=_assign)

    command = commands.add_parser("grade", help="for teachers: grade what a class handed in")
    command.add_argument("folder", type=Path, help="the folder that assign wrote")
    command.add_argument("submissions", type=Path, nargs="+", help="folders or zips, late ones too")
    command.add_argument("--homework", type=Path, help="your own .py file, if it has moved")
    command.add_argument("--column", default="", help="your platform's name for this homework")
    command.set_defaults(run=_grade)

    command = commands.add_parser("slides", help="for teachers: make a deck from one lesson")
    command.add_argument("lesson", help="its number, such as 07")
    command.add_argument("--out", type=Path, help="the file (default: 07_....slides.html, here)")
    command.set_defaults(run=_slides)


def _assign(args: Namespace) -> None:
    source = find_source(args.homework)
    print(*assign(source, args.roster, args.out, args.practice_data, args.columns), sep="\n")


def _grade(args: Namespace) -> None:
    source = args.homework.resolve() if args.homework else None
    print(*grade(args.folder, args.submissions, source, args.column), sep="\n")


def _slides(args: Namespace) -> None:
    lesson = find_lesson(args.lesson, lessons())
    out = args.out or Path(f"{lesson.stem}.slides.html")
    if out.suffix.lower() != ".html":
        raise ValueError(f"A deck is a web page, so end its name with .html, not {out.name}.")
    print(f"Wrote {write_slides(lesson, out)} slides to {out}. Open it, and use the arrow keys.")
