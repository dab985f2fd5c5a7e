"""The teacher's commands: `assign`, `grade` and `slides`."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from coursekit.commands.copies import find_lesson, lessons


def add_commands(commands: Any) -> None:
    """Add the three commands to argparse's subparsers."""
    assign = commands.add_parser("assign", help="for teachers: write each student's homework")
    assign.add_argument("homework", help="its number, project, or your own .py file")
    assign.add_argument("--roster", type=Path, required=True, help="the class list, CSV or Excel")
    assign.add_argument("--out", type=Path, required=True, help="a folder for this homework")
    assign.add_argument(
        "--practice-data",
        action="store_true",
        help="hand out simulated rows if the real data cannot be had",
    )
    assign.set_defaults(run=_assign)

    grade = commands.add_parser("grade", help="for teachers: grade what a class handed in")
    grade.add_argument("folder", type=Path, help="the folder that assign wrote")
    grade.add_argument("submissions", type=Path, nargs="+", help="folders or zips, late ones too")
    grade.add_argument("--homework", type=Path, help="your own .py file, if it has moved")
    grade.set_defaults(run=_grade)

    slides = commands.add_parser("slides", help="for teachers: make a deck from one lesson")
    slides.add_argument("lesson", help="its number, such as 07")
    slides.add_argument("--out", type=Path, help="the file (default: 07_....slides.html, here)")
    slides.set_defaults(run=_slides)


def _assign(args: Namespace) -> None:
    from coursekit.classroom.assigning import assign
    from coursekit.classroom.homework import find_source

    print(*assign(find_source(args.homework), args.roster, args.out, args.practice_data), sep="\n")


def _grade(args: Namespace) -> None:
    from coursekit.classroom.grading import grade

    source = args.homework.resolve() if args.homework else None
    print(*grade(args.folder, args.submissions, source), sep="\n")


def _slides(args: Namespace) -> None:
    from coursekit.classroom.slides import write_slides

    lesson = find_lesson(args.lesson, lessons())
    out = args.out or Path(f"{lesson.stem}.slides.html")
    if out.suffix.lower() != ".html":
        raise ValueError(f"A deck is a web page, so end its name with .html, not {out.name}.")
    print(f"Wrote {write_slides(lesson, out)} slides to {out}. Open it, and use the arrow keys.")
