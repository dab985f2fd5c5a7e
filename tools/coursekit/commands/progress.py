"""`workbook progress`: what is solved, read from saved notebooks without running them."""

import re
from collections import defaultdict
from pathlib import Path

from coursekit.checking import passes
from coursekit.checking.judging import CORRECT, EARLIER_STEP, ERROR, NOT_STARTED
from coursekit.checking.records import exercises
from coursekit.commands import copies, saved
from helpers.method.installation import workbook_command

SOLVED, TRIED, UNTOUCHED = "solved", "tried", "untouched"
LESSONS_OF_A_COURSE = 10


def report(*places: Path) -> list[str]:
    """Describe one learner's exercises in full, or several learners' in a row each."""
    course = copies.originals()
    learners: dict[str, list[Path]] = defaultdict(list)
    for place in places:
        paths = [place] if place.is_file() else saved.notebooks_in(place)
        if not paths:
            raise ValueError(
                f"There are no notebooks in {place}. {workbook_command()} lays out the lessons."
            )
        for path in paths:
            learners[_learner(path, place, course).as_posix()].append(path)

    stubs = set()
    for original in course:
        stubs |= saved.lesson_ids(original.name, saved.parse(original.read_bytes()))
    states: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    unread = []
    for learner, paths in learners.items():
        for path in paths:
            try:
                for name, state in _states(path, stubs):
                    states[learner][name].add(state)
            except OSError, ValueError:
                states.setdefault(learner, defaultdict(set))
                unread.append(f"{path} is damaged and could not be read, so it is not counted.")
    if len(states) > 1:
        return _rows(states, course) + unread
    return _in_full(next(iter(states.values()), defaultdict(set)), course) + unread


def _learner(path: Path, place: Path, course: list[Path]) -> Path:
    """Name the learner whose notebook this is. Where that is in doubt, each file is its own.

    All of a my-work/ is one learner's. Elsewhere, so are the notebooks in one folder that have
    the course's file names, or those names after one prefix, as in ``ada_07_measuring_error``.
    A folder that holds the course is a renamed my-work/, but for downloads such as ``… (2)``.
    """
    for folder in reversed(path.parents):
        if folder.is_relative_to(place) and folder.resolve().name == passes.MY_WORK:
            return folder
    stems = "|".join(re.escape(original.stem) for original in course)
    folder = path.parent.parent if path.parent.name == copies.HOMEWORK else path.parent
    if named := re.fullmatch(rf"(.*?)[ _-]*({stems})(\.fresh-\d+|-Copy\d+)?", path.stem):
        return folder / f"{named[1]}*" if named[1] else folder
    laid_out = sum((folder / original.name).exists() for original in course) >= LESSONS_OF_A_COURSE
    return folder if laid_out and not re.search(r"\(\d+\)$", path.stem) else path


def _states(path: Path, stubs: set[str]) -> list[tuple[str, str]]:
    """Return each exercise in a notebook, with its state."""
    cells = saved.parse(path.read_bytes())["cells"]
    stubs, recorded = stubs | set(saved.own_ids(cells)), passes.entries(path.parent)
    found = []
    for cell in cells:
        feedback = dict(saved.verdicts(cell))
        edited = saved.text_ids([cell])[0] not in stubs
        for name in {*feedback, *saved.checked_in(cell)}:
            status = feedback.get(name, NOT_STARTED)
            # After a restart, an answer that has passed can fail for want of an earlier cell.
            passed = (
                status in (NOT_STARTED, ERROR, EARLIER_STEP)
                and passes.entry(name, cell["source"]) in recorded
            )
            if status == CORRECT or passed:
                found.append((name, SOLVED))
            elif edited or status != NOT_STARTED:
                found.append((name, TRIED))
            else:
                found.append((name, UNTOUCHED))
    return found


def _grouped(states: dict[str, set[str]], prefix: str) -> dict[str, list[str]]:
    """Sort exercises by state. Of one learner's copies of a lesson, the best one counts."""
    groups: dict[str, list[str]] = {SOLVED: [], TRIED: [], UNTOUCHED: []}
    for name in exercises(prefix):
        best = next((state for state in groups if state in states[name]), UNTOUCHED)
        groups[best].append(name)
    return groups


def _in_full(states: dict[str, set[str]], course: list[Path]) -> list[str]:
    lines = []
    for original in course:
        groups = _grouped(states, original.name[:2])
        score = f"{len(groups[SOLVED])}/{len(exercises(original.name[:2]))}"
        detail = "; ".join(f"{word}: {', '.join(names)}" for word, names in groups.items() if names)
        lines.append(f"{original.stem:<26}{score}  {detail}")
    solved, homework = (len(_grouped(states, prefix)[SOLVED]) for prefix in ("", "h"))
    return [
        *lines,
        f"Solved {solved} of {len(exercises())} in the lessons and {homework} of "
        f"{len(exercises('h'))} in the homeworks, as last saved.",
    ]


def _rows(learners: dict[str, dict[str, set[str]]], course: list[Path]) -> list[str]:
    names = {original.name[:2]: list(exercises(original.name[:2])) for original in course}
    totals = [len(group) for group in names.values()]
    table: list[list] = [["Learner", "Solved", "Tried", *names]]
    table.append(["(out of)", sum(totals), "", *totals])
    for learner, states in sorted(learners.items()):
        solved = [sum(SOLVED in states[name] for name in group) for group in names.values()]
        tried = sum(
            states[name] - {UNTOUCHED} == {TRIED} for group in names.values() for name in group
        )
        table.append([learner, sum(solved), tried, *(number or "." for number in solved)])
    width = max(len(row[0]) for row in table)
    return [
        f"{learner:<{width}}{solved:>8}{tried:>7} " + "".join(f"{number:>3}" for number in rest)
        for learner, solved, tried, *rest in table
    ]
