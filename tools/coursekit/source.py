"""Show a function's real source in a lesson."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable
from typing import Any

lazy from IPython import get_ipython
lazy from IPython.display import display


def display_bundle(bundle: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    """Display one output, given in several formats. Outside a notebook, print its plain text."""
    if get_ipython() is None:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"  # Not always, on Windows.
        text = bundle["text/plain"].replace("−", "-")  # A lost minus sign would change the sense.
        print(text.encode(encoding, "replace").decode(encoding))
    else:
        display(bundle, raw=True, metadata=metadata)


def show_source(function: Callable) -> None:
    """Display a function's code, in a form that can be copied into a cell."""
    code = plain_source(function, docstring=True) + "\n"
    display_bundle({"text/markdown": f"```python\n{code}```", "text/plain": code})


def _definition(function: Callable) -> tuple[list[str], ast.FunctionDef]:
    code = textwrap.dedent(inspect.getsource(function))
    definition = ast.parse(code).body[0]
    if not isinstance(definition, ast.FunctionDef):
        raise TypeError("Give a function that was written with def.")
    return code.splitlines(), definition


def plain_source(function: Callable, docstring: bool = False) -> str:
    """Return a function as a learner would type it, with no decorator or type annotations."""
    lines, definition = _definition(function)
    for node in ast.walk(definition.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    start = definition.body[0].lineno - 1
    if ast.get_docstring(definition) and not docstring:
        start = definition.body[0].end_lineno or start
    while lines[start - 1].lstrip().startswith("#"):
        start -= 1
    arguments = ast.unparse(definition.args).replace("'", '"')
    return "\n".join([f"def {definition.name}({arguments}):", *lines[start:]])


def same_code(first: Callable, second: Callable) -> bool:
    """Tell whether two functions have the same body, apart from comments and layout."""
    try:
        a, b = (list(map(ast.dump, _definition(f)[1].body)) for f in (first, second))
    except OSError, TypeError, SyntaxError:
        return False
    return a == b
