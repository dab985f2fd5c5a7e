"""The `workbook` command."""

import argparse
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from helpers.method.datasets import SOURCES, data_folder, fetch
from helpers.workbook.commands import copies, progress

MY_WORK = Path("my-work")


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog="workbook",
        description="With no command: copy the lessons to my-work/, keeping any that are already "
        "there, and open JupyterLab. Other options, such as --port=9000, go to JupyterLab.",
        allow_abbrev=False,
    )
    main.add_argument("--no-launch", action="store_true", help="only lay out my-work/")
    commands = main.add_subparsers(dest="command")
    commands.add_parser("fetch", help="download the real data, or fail")
    report = commands.add_parser("progress", help="list solved, tried and untouched exercises")
    report.add_argument("folder", nargs="?", type=Path, default=MY_WORK)
    fresh = commands.add_parser("fresh", help="put a new copy of one lesson beside yours")
    fresh.add_argument("lesson", help="its number, such as 07")
    refresh = commands.add_parser("refresh", help="for authors: re-execute the lessons' scripts")
    refresh.add_argument("lessons", nargs="*", help="their numbers (default: all)")
    return main


def launch(folder: Path, options: list[str]) -> int:
    """Run JupyterLab in the folder, open at the first lesson, until the learner stops it."""
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder.resolve()}"]
    command += [f"--LabApp.default_url=/lab/tree/{copies.lessons()[0].name}", *options]
    # Kernels start in another folder, where a relative path would point elsewhere.
    environment = os.environ | {"WORKBOOK_DATA": str(data_folder().resolve())}
    signal.signal(signal.SIGINT, lambda *_: None)  # JupyterLab handles Ctrl+C, and asks first.
    return subprocess.call(command, env=environment)


def refresh(numbers: list[str]) -> None:
    try:
        from helpers.workbook.commands import authoring
    except ImportError:
        raise ValueError("This needs the authors' tools: run it in a clone, with run.py.") from None
    for script in authoring.scripts(numbers):
        start = time.perf_counter()
        outcome = "updated" if authoring.refresh(script) else "unchanged"
        print(f"{script.stem:<26}{time.perf_counter() - start:5.1f} s  {outcome}", flush=True)


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    args, others = parser().parse_known_args(arguments)
    if others and (args.command or args.no_launch):
        parser().error(f"unrecognised arguments: {' '.join(others)}")
    try:
        if args.command == "fetch":
            for name in SOURCES:
                print(f"{fetch(name)} is ready, and its checksum is right.")
        elif args.command == "progress":
            print(*progress.report(args.folder), sep="\n")
        elif args.command == "fresh":
            print(f"A new copy is at {copies.fresh_copy(args.lesson, MY_WORK)}")
        elif args.command == "refresh":
            refresh(args.lessons)
        else:
            print(*copies.lay_out(MY_WORK), sep="\n", flush=True)
            return 0 if args.no_launch else launch(MY_WORK, others)
    except (OSError, ValueError) as error:
        print(f"workbook: {error}", file=sys.stderr)
        return 1
    return 0
