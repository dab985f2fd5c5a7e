"""Homework for someone studying alone: a fixed sample, the usual checks, and the rubric."""

from collections.abc import Callable
from functools import cache

from coursekit.checking.feedback import box, fold, prose
from coursekit.classroom.homework import Tables, load_homework, parse_tables, takes
from coursekit.source import display_bundle

SEEDS = (0, 1)  # The notebook shows the first sample. The second catches a typed-in result.


def sample(number: int) -> Tables:
    """Return the tables of a built-in homework by name, the same for everyone."""
    homework = load_homework(number)
    tables = parse_tables(homework.dealer()(SEEDS[0]))
    return {name: tables[name] for name in homework.handed_out}


@cache
def all_samples(number: int) -> list[Tables]:
    """Return the samples that `check` tries an answer on, with their hidden tables."""
    deal = load_homework(number).dealer()
    return [parse_tables(deal(seed)) for seed in SEEDS]


def on_samples(name: str) -> Callable[[], list[tuple]]:
    """Return the ``cases`` of a built-in question: the tables that it takes, from each sample."""

    def cases() -> list[tuple]:
        number = int(name[1])
        question = load_homework(number).questions[name]
        return [tuple(tables[t] for t in takes(question)) for tables in all_samples(number)]

    return cases


def rubric(name: str) -> None:
    """Show, folded, what earns the marks for a written question such as ``"h1-frame"``."""
    lines = load_homework(int(name[1])).written[name].rubric
    folded = fold("Rubric", "".join(map(prose, lines)))
    advice = "Write your answer first. Then open the rubric, and mark it yourself."
    display_bundle(box(f"Written question · {name}", advice, extra=folded))
