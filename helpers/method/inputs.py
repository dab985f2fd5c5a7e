"""Turn what a learner passes into clean arrays, or say what is wrong with it."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
lazy from scipy import sparse

from helpers.method.notes import Remark, count, note

Array = NDArray[Any]
Matrix = Any  # A two-dimensional array, dense or sparse.
type Rows = pd.DataFrame | pd.Series | Mapping[str, Any] | list[dict[str, Any]]
Function = TypeVar("Function", bound=Callable)


def cleaned_by(clean: Callable[..., Sequence[Any]]) -> Callable[[Function], Function]:
    """Pass a function's arguments through ``clean`` first, which checks and converts them.

    A function that a lesson displays then holds only its idea, and runs when copied into a cell.
    """

    def decorate(function: Function) -> Function:
        signature = inspect.signature(function)

        @wraps(function)
        def cleaned(*args: Any, **named: Any) -> Any:
            arguments = signature.bind(*args, **named)
            arguments.apply_defaults()
            return function(*clean(*arguments.args))

        return cast(Function, cleaned)

    return decorate


def as_floats(values: ArrayLike, name: str) -> Array:
    """Return the values as a float64 array, by position, with any pandas index dropped."""
    if values is None:
        raise ValueError(f"{name} is None. Did a function forget to return its result?")
    try:
        if isinstance(values, pd.DataFrame):
            if other := [label for label, t in values.dtypes.items() if t.kind not in "biufO"]:
                raise TypeError(f"see column {other[0]!r}")
            return values.to_numpy(dtype=float, na_value=np.nan)
        if (array := np.asarray(values)).dtype.kind in "cmM":
            raise TypeError(f"it holds {array.dtype} values")
        return array.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must hold only numbers, in rows of equal length ({error}). "
            "Leave text and dates out, or turn them into numbers first."
        ) from None


def require_finite(values: Matrix, name: str) -> None:
    """Refuse NaN and infinity, saying how many there are and where the first is."""
    if np.isfinite(values.data if sparse.issparse(values) else values).all():
        return
    if sparse.issparse(values):
        entries = values.tocoo()
        places = np.transpose(entries.coords)[~np.isfinite(entries.data)]
    else:
        places = np.argwhere(~np.isfinite(values))
    first = ", column ".join(map(str, places[0]))
    raise ValueError(
        f"{name} has {count(len(places), 'missing or infinite value')}; the first is at row "
        f"{first} (counting from 0). Fill gaps in features, and leave out rows with no target."
    )


def as_vector(values: ArrayLike, name: str) -> Array:
    """Return one finite number per row. A table with a single column counts as a vector."""
    vector = np.atleast_1d(as_floats(values, name))
    if vector.ndim == 2 and vector.shape[1] == 1:
        vector = vector[:, 0]
    if vector.ndim != 1 or len(vector) == 0:
        raise ValueError(f"{name} must hold one number per row, but has shape {vector.shape}.")
    require_finite(vector, name)
    return vector


def _point_out_reordering(first: Any, second: Any, names: str) -> None:
    """Remark on two pandas objects that hold the same rows in different orders."""
    if not all(isinstance(values, pd.Series | pd.DataFrame) for values in (first, second)):
        return
    a, b = first.index, second.index
    if len(a) == len(b) and not a.equals(b) and a.isin(b).all() and b.isin(a).all():
        text = (
            f"{names} have the same row labels in a different order, and rows are paired by "
            "position, not by label. If only one of them was sorted or shuffled, the result is "
            "wrong: put the other in the same order with .loc[]."
        )
        note(Remark("row order", text))


def as_pair(y: ArrayLike, y_pred: ArrayLike) -> tuple[Array, Array]:
    """Return targets and predictions as two vectors of the same length."""
    _point_out_reordering(y, y_pred, "y and y_pred")
    y, y_pred = as_vector(y, "y"), as_vector(y_pred, "y_pred")
    if len(y) != len(y_pred):
        raise ValueError(
            f"y has {count(len(y), 'value')} but y_pred has {len(y_pred):,}. "
            "Do they come from the same rows?"
        )
    return y, y_pred


def as_matrix(X: Matrix) -> Matrix:
    """Return a float64 matrix with a row per example. A flat array is taken as one column."""
    X = sparse.csr_array(X, dtype=float) if sparse.issparse(X) else as_floats(X, "X")
    if X.ndim == 1:
        X = X.reshape(-1, 1)
    if X.ndim != 2:
        raise ValueError(f"X must be a table of rows and columns, but has shape {X.shape}.")
    return X


def dense(X: Matrix) -> Array:
    """Return an ordinary array, given a dense or a sparse one."""
    return X.toarray() if sparse.issparse(X) else X


def as_problem(X: Matrix, y: ArrayLike) -> tuple[Matrix, Array]:
    """Return a matrix and a target with a value for each of its rows."""
    _point_out_reordering(X, y, "X and y")
    X, y = as_matrix(X), as_vector(y, "y")
    if X.shape[0] != len(y):
        raise ValueError(
            f"X has {count(X.shape[0], 'row')} but y has {count(len(y), 'value')}. "
            "Each row of X needs one target."
        )
    return X, y


def as_penalties(alphas: ArrayLike) -> Array:
    """Return one or more ridge penalties as a vector."""
    penalties = as_floats(alphas, "alpha").ravel()
    if len(penalties) == 0 or not np.all(np.isfinite(penalties) & (penalties >= 0)):
        raise ValueError(f"A penalty must be a finite number, zero or more, but got {penalties}.")
    return penalties


def as_rows(rows: Rows) -> pd.DataFrame:
    """Return a DataFrame, given one, a single row as a dict or Series, or a list of dicts."""
    if isinstance(rows, pd.Series | Mapping):
        row = dict(rows)
        several = any(map(pd.api.types.is_list_like, row.values()))
        rows = pd.DataFrame(row if several else [row])
    elif isinstance(rows, list) and all(isinstance(row, Mapping) for row in rows):
        rows = pd.DataFrame(rows)
    if not isinstance(rows, pd.DataFrame):
        raise ValueError(f"Expected a DataFrame, or a dict for one row, not {type(rows).__name__}.")
    if rows.columns.has_duplicates:
        name = rows.columns[rows.columns.duplicated()][0]
        raise ValueError(f"Two columns are called {name!r}. Rename or drop one of them.")
    return rows


def did_you_mean(name: Any, known: Iterable[Any]) -> str:
    """Suggest the column that a name comes closest to, or return nothing if none is close.

    One that holds all of the name's words comes first: `Yield` means `Yield (t/ha)`, not `Field`.
    """
    spelt = {" ".join(re.findall(r"[^\W_]+", str(column).casefold())): column for column in known}
    words = re.findall(r"[^\W_]+", str(name).casefold())
    fuller = [column for column in spelt if words and set(words) <= set(column.split())]
    close = get_close_matches(" ".join(words), fuller or spelt, n=1, cutoff=0 if fuller else 0.7)
    return f"Did you mean {spelt[close[0]]!r}?" if close else ""


def require_columns(rows: pd.DataFrame, names: Iterable[str]) -> None:
    """Refuse rows that lack a column, naming it and the likeliest spelling."""
    if missing := [name for name in dict.fromkeys(names) if name not in rows.columns]:
        columns = list(rows.columns)
        advice = did_you_mean(missing[0], columns) or f"The columns are {columns[:40]}."
        raise ValueError(f"There is no column called {', '.join(map(repr, missing))}. {advice}")
