"""Homework for someone studying alone: a fixed sample, and the rubric."""

from coursekit.checking.feedback import box, fold, prose
from coursekit.classroom.homework import Tables, load_homework, parse_tables
from coursekit.source import display_bundle

SAMPLE_SEED = 0


def sample(number: int) -> Tables:
    """Return the tables of a built-in homework by name, the same for everyone."""
    homework = load_homework(number)
    tables = parse_tables(homework.dealer()(SAMPLE_SEED))
    return {name: tables[name] for name in homework.handed_out}


def rubric(name: str) -> None:
    """Show, folded, what earns the marks for a written question such as ``"h1-frame"``."""
    lines = load_homework(int(name[1])).written[name].rubric
    folded = fold("Rubric", "".join(map(prose, lines)))
    advice = "Write your answer first. Then open the rubric, and mark it yourself."
    display_bundle(box(f"Written question · {name}", advice, extra=folded))
