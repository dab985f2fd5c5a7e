"""Keep the results for one file from being taken for those of the next."""

import re
from dataclasses import dataclass
from typing import Any

from helpers.method.notes import note

WINDOWS_PATH = (
    'Python reads a backslash in plain quotes as a code. Write r"C:\\Users\\me\\file.csv", with an '
    "r before the quotes, or use forward slashes."
)


@dataclass
class _Watch:
    setting: str
    names: list[str]
    variables: dict[str, Any]

    def before(self, cell: Any) -> None:
        if re.search(rf"(?m)^[ \t]*{re.escape(self.setting)}\s*=(?!=)", cell.raw_cell):
            for name in [self.setting, *self.names]:
                self.variables.pop(name, None)

    def after(self, result: Any) -> None:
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


def forget_on_change(setting: str, names: str) -> None:
    """Delete some variables whenever a cell that assigns to ``setting`` is about to run.

    That happens even if the cell then fails, so later cells cannot show the earlier results.

    Args:
        setting: The name of a variable, such as ``"PATH"``.
        names: The variables that depend on it, with spaces between them.
    """
    from IPython import get_ipython

    if (shell := get_ipython()) is None:
        return
    watch = _Watch(setting, names.split(), shell.user_ns)
    for event, action in [("pre_run_cell", watch.before), ("post_run_cell", watch.after)]:
        for earlier in list(shell.events.callbacks[event]):
            if isinstance(getattr(earlier, "__self__", None), _Watch):
                shell.events.unregister(event, earlier)
        shell.events.register(event, action)
