"""Read which exercises are solved from the feedback saved in notebooks, without running them."""

import json
from collections import defaultdict
from pathlib import Path

from helpers.workbook.checking.judging import CORRECT, NOT_STARTED
from helpers.workbook.commands.copies import lessons
from helpers.workbook.exercises import exercises


def saved_verdicts(path: Path) -> list[tuple[str, str]]:
    """Return the exercise and status of each piece of feedback in a notebook."""
    cells = json.loads(path.read_bytes())["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    records = [output.get("metadata", {}).get("workbook") for output in outputs]
    return [(str(record["exercise"]), str(record["status"])) for record in records if record]


def report(folder: Path) -> list[str]:
    """Describe every lesson's exercises. With several copies of a lesson, the best one counts."""
    notebooks = sorted(folder.glob("*.ipynb"))
    if not notebooks:
        raise ValueError(f"There are no notebooks in {folder}. Run `workbook` to lay them out.")
    statuses, damaged = defaultdict(set), []
    for path in notebooks:
        try:
            for name, status in saved_verdicts(path):
                statuses[name].add(status)
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            damaged.append(f"{path.name} is damaged and could not be read, so it is not counted.")

    lines, total = [], 0
    for lesson in lessons():
        names = exercises(lesson.name[:2])
        solved = [name for name in names if CORRECT in statuses[name]]
        untouched = [name for name in names if statuses[name] <= {NOT_STARTED}]
        tried = [name for name in names if name not in solved + untouched]
        groups = {"solved": solved, "tried": tried, "untouched": untouched}
        detail = "; ".join(f"{word}: {', '.join(group)}" for word, group in groups.items() if group)
        lines.append(f"{lesson.stem:<26}{len(solved)}/{len(names)}  {detail}")
        total += len(solved)
    return [*lines, f"Solved {total} of {len(exercises())}, as last saved.", *damaged]
