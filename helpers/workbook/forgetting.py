"""Keep one file's results from passing for the next one's, and say plainly why a run stopped."""

import re
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

lazy from IPython import get_ipython
lazy from IPython.display import Javascript, display

from helpers.method.notes import note
from helpers.method.practice import example_folder

WINDOWS_PATH = (
    'Python reads a backslash in plain quotes as a code. Write r"C:\\Users\\me\\file.csv", with an '
    "r before the quotes, or use forward slashes."
)
# Run All leaves JupyterLab at the foot of the page, wherever it stopped.
COME_HERE = "setTimeout(() => element.scrollIntoView({block: 'center'}), 500)"


@dataclass
class _Watch:
    setting: str
    names: list[str]
    shell: Any
    usual_mode: str = ""  # The style of traceback to go back to, while a watched cell runs.

    def before(self, cell: Any) -> None:
        if re.search(rf"(?m)^[ \t]*{re.escape(self.setting)}\s*=(?!=)", cell.raw_cell):
            for name in [self.setting, *self.names]:
                self.shell.user_ns.pop(name, None)
        if {self.setting, *filter(str.isupper, self.names)} & {*re.findall(r"\w+", cell.raw_cell)}:
            self.usual_mode = self.shell.InteractiveTB.mode
            self.shell.InteractiveTB.set_mode("Minimal")

    def after(self, result: Any) -> None:
        watched = self.usual_mode
        if watched:
            self.shell.InteractiveTB.set_mode(watched)
            self.usual_mode = ""
        if result is None:
            return
        if "unicodeescape" in str(result.error_before_exec):
            note(WINDOWS_PATH)
        error = result.error_in_exec
        if isinstance(error, NameError) and error.name in [self.setting, *self.names]:
            note(
                f"There is no {error.name} for the present settings. Mend any error above, and "
                f"run the cells again from the one that sets {self.setting}."
            )
        elif watched and not result.success:
            display(Javascript(COME_HERE), exclude=["text/plain"])


def forget_on_change(setting: str, names: str) -> None:
    """Delete some variables whenever a cell that assigns to ``setting`` is about to run.

    That happens even if the cell then fails, so later cells cannot show the earlier results.
    An error in a cell that uses the setting, or one of the names in capitals, is shown as its
    message alone, and brought into view. ``%tb`` then shows the traceback.

    Args:
        setting: The name of a variable, such as ``"PATH"``.
        names: The variables that depend on it, with spaces between them.
    """
    if (shell := get_ipython()) is None:
        return
    watch = _Watch(setting, names.split(), shell)
    for earlier in list(shell.events.callbacks["post_run_cell"]):
        if isinstance(old := getattr(earlier, "__self__", None), _Watch):
            old.after(None)
            shell.events.unregister("pre_run_cell", old.before)
            shell.events.unregister("post_run_cell", old.after)
    shell.events.register("pre_run_cell", watch.before)
    shell.events.register("post_run_cell", watch.after)


def result_path(target: str, *files: str | Path, suffix: str) -> Path:
    """Name a file in ``results`` after a target and its tables, so no other job replaces it."""
    paths = [Path(file).expanduser() for file in files]
    # The example files are in a new temporary folder for each kernel.
    places = [p.name if p.parent == Path(example_folder().name) else p.as_posix() for p in paths]
    words = re.sub(r"\W+", "-", " ".join([*(path.stem for path in paths), str(target)]))
    code = zlib.crc32(repr([*places, target]).encode())
    return Path("results", f"{words[:50].strip('-')}-{code:08x}{suffix}")
