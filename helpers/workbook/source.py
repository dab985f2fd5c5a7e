"""Show a function's real source in a lesson."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any


def show(bundle: dict[str, Any], metadata: dict[str, Any] | None = None) -> None:
    """Display one output, given in several formats. Outside a notebook, print its plain text."""
    from IPython import display, get_ipython

    if get_ipython() is None:
        print(bundle["text/plain"])
    else:
        display.display(bundle, raw=True, metadata=metadata)


def show_source(function: Callable) -> None:
    """Display the code that runs when you call this function."""
    code = textwrap.dedent(inspect.getsource(function))
    show({"text/markdown": f"```python\n{code}```", "text/plain": code})


def statements(function: Callable) -> tuple[list[str], list[ast.stmt]]:
    """Return a function's source lines, and the statements of its body after any docstring."""
    code = textwrap.dedent(inspect.getsource(function))
    definition = ast.parse(code).body[0]
    if not isinstance(definition, ast.FunctionDef):
        raise TypeError("Only a function written with def has a body.")
    return code.splitlines(), definition.body[ast.get_docstring(definition) is not None :]


def plain_source(function: Callable) -> str:
    """Return a function as a learner would type it, with no decorator or type annotations."""
    lines, body = statements(function)
    arguments = ", ".join(inspect.signature(function).parameters)
    return "\n".join([f"def {function.__name__}({arguments}):", *lines[body[0].lineno - 1 :]])


def same_code(first: Callable, second: Callable) -> bool:
    """Tell whether two functions have the same body, apart from comments and layout."""
    try:
        a, b = (list(map(ast.dump, statements(function)[1])) for function in (first, second))
    except (OSError, TypeError, SyntaxError):
        return False
    return a == b
