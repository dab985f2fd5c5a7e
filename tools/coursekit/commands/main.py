"""The `workbook` command."""

import argparse
import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote

from coursekit.commands import copies, progress, teaching, update
from helpers.method.datasets import SOURCES, data_folder, fetch
lazy from coursekit.classroom.opening import place_handout
lazy from coursekit.commands import authoring

# Beside another busy program, threads that spin while they wait make a lesson many times slower.
THREAD_SETTINGS = {"OPENBLAS_NUM_THREADS": "1", "OMP_WAIT_POLICY": "passive"}


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog="workbook",
        description="With no command: copy the lessons to my-work/, keeping any that are already "
        "there, and open JupyterLab. Other options, such as --port 9000, go to JupyterLab.",
        allow_abbrev=False,
    )
    main.add_argument("--no-launch", action="store_true", help="only lay out my-work/")
    main.set_defaults(run=start, options=[])
    commands = main.add_subparsers(dest="command")

    command = commands.add_parser("open", help="open a homework that your teacher gave you")
    command.add_argument("path", type=Path, help="its folder, zip or notebook")
    command.add_argument("--no-launch", action="store_true", help="only copy it to my-work/")
    command.set_defaults(run=open_handout)
    command = commands.add_parser("fetch", help="download the real data, or fail")
    command.set_defaults(run=fetch_data)
    command = commands.add_parser("progress", help="list solved, tried and untouched exercises")
    command.add_argument("folders", nargs="*", type=Path, help="learners' work (default: my-work)")
    command.set_defaults(run=report_progress)
    command = commands.add_parser("update", help="update my-work/, carrying your answers over")
    command.set_defaults(run=update_copies)
    command = commands.add_parser("fresh", help="put a new copy of one lesson beside yours")
    command.add_argument("lesson", help="its number, such as 07, or a homework's, such as h1")
    command.set_defaults(run=copy_afresh)
    teaching.add_commands(commands)
    command = commands.add_parser("refresh", help="for authors: re-execute the lessons' scripts")
    command.add_argument("lessons", nargs="*", help="their numbers (default: all)")
    command.set_defaults(run=refresh_lessons)
    return main


def read_arguments(arguments: list[str]) -> argparse.Namespace:
    # The parser would take an option's value, as in `--port 9000`, for the name of a command.
    ours = {"-h", "--help", "--no-launch"}
    if arguments and arguments[0].startswith("-") and ours.isdisjoint(arguments):
        return parser().parse_args([], argparse.Namespace(options=arguments))
    if arguments[:1] == ["open"]:
        args, options = parser().parse_known_args(arguments)
        args.options = options
        return args
    return parser().parse_args(arguments)


def start(args: argparse.Namespace) -> int:
    folder = copies.my_work()
    print(*copies.lay_out(folder), sep="\n", flush=True)
    return 0 if args.no_launch else launch(folder, copies.lessons()[0].name, args.options)


def open_handout(args: argparse.Namespace) -> int:
    folder = copies.my_work()
    notebook, report = place_handout(args.path.expanduser(), folder)
    print(report, flush=True)
    page = notebook.relative_to(folder).as_posix()
    return 0 if args.no_launch else launch(folder, page, args.options)


def launch(folder: Path, notebook: str, options: list[str]) -> int:
    """Run JupyterLab in the folder, open at one of its notebooks, until the learner stops it."""
    command = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder.resolve()}"]
    command += [f"--LabApp.default_url=/lab/tree/{quote(notebook)}"]
    command += [
        "--ContentsManager.pre_save_hook=coursekit.commands.widgets.forget_on_save",
        *options,
    ]
    # Kernels start in another folder, where a relative path would point elsewhere.
    environment = THREAD_SETTINGS | os.environ | {"WORKBOOK_DATA": str(data_folder().resolve())}
    signal.signal(signal.SIGINT, lambda *_: None)  # JupyterLab handles Ctrl+C, and asks first.
    return subprocess.call(command, env=environment)


def fetch_data(args: argparse.Namespace) -> None:
    for name in SOURCES:
        print(f"{fetch(name)} is ready, and its checksum is right.")


def report_progress(args: argparse.Namespace) -> None:
    print(*progress.report(*args.folders or [copies.my_work()]), sep="\n")


def update_copies(args: argparse.Namespace) -> None:
    for line in update.update(copies.my_work()):
        print(line, flush=True)


def copy_afresh(args: argparse.Namespace) -> None:
    print(f"A new copy is at {copies.fresh_copy(args.lesson, copies.my_work())}")


def refresh_lessons(args: argparse.Namespace) -> None:
    try:
        scripts = authoring.scripts(args.lessons)
    except ImportError:
        raise ValueError("This needs the authors' tools: run it in a clone, with run.py.") from None
    for script in scripts:
        began = time.perf_counter()
        outcome = "updated" if authoring.refresh(script) else "unchanged"
        print(f"{script.stem:<26}{time.perf_counter() - began:5.1f} s  {outcome}", flush=True)


def main(arguments: list[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    args = read_arguments(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A Windows console may lack a name's letters.
    try:
        return args.run(args) or 0
    except (OSError, ValueError) as error:
        print(f"workbook: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("workbook: stopped before the end. Run it again to finish.", file=sys.stderr)
        return 130
