"""Names from slow libraries, for records whose code must read exactly as the learner's does."""

from pkgutil import resolve_name
from typing import Any


class Deferred:
    """Stand in for a module, class or function, and import it only when it is first used.

    Listing the exercises loads every record, and should not wait for scikit-learn.
    """

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(resolve_name(self._name), attribute)

    def __call__(self, *arguments: Any, **settings: Any) -> Any:
        return resolve_name(self._name)(*arguments, **settings)
