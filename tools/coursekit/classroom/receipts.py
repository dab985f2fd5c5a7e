"""The line of text that carries one result from a student's notebook to the grader."""

import json
import numbers
import re
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from coursekit.checking.answers import opened
from coursekit.commands.saved import Cell

VERSION = 1
MAX_CHARACTERS = 200_000
LINE = re.compile(r"(?m)^workbook-answer (\d{1,6}) (.*)$")
CODE = re.compile(rb"code ?= ?\\?['\"]([a-z]{12})\b")  # Whose notebook it is, in its Handout cell.


@dataclass(frozen=True)
class Receipt:
    """A question's result, or why there was none, and when it was recorded."""

    question: str
    value: Any
    problem: str
    seconds: float


def write_receipt(question: str, value: Any = None, problem: str = "") -> str:
    """Return the line for a result, or raise ValueError if it cannot be written down."""
    fields = {"question": question, "value": encode(value), "problem": problem}
    text = json.dumps(fields | {"seconds": round(time.time(), 3)}, separators=(",", ":"))
    if len(text) > MAX_CHARACTERS:
        raise ValueError("The result is too large to record. Return only what the task asks for.")
    return f"workbook-answer {VERSION} {text}"


def read_receipts(text: str) -> Iterator[Receipt]:
    """Yield the receipts in a cell's output. One that is damaged is yielded with no question."""
    for version, fields in LINE.findall(text):
        if int(version) > VERSION:
            raise ValueError("it was run with a newer release of the workbook; upgrade to grade it")
        try:
            found = json.loads(fields if len(fields) <= MAX_CHARACTERS else "")
            question, problem = str(found["question"]), str(found["problem"])[:1000]
            yield Receipt(question, decode(found["value"]), problem, float(found["seconds"]))
        except ValueError, TypeError, KeyError, OverflowError, RecursionError:
            yield Receipt("", None, "", 0)


def receipts_in(cells: Iterable[Cell]) -> dict[str, Receipt]:
    """Return the receipt that was recorded last for each question of a notebook."""
    outputs = [output.get("data", output) for cell in cells for output in cell.get("outputs", [])]
    shown = "\n".join("".join(o.get("text/plain", o.get("text", ""))) for o in outputs)
    return {r.question: r for r in sorted(read_receipts(shown), key=lambda r: r.seconds)}


def notebooks_with(code: str, files: Iterable[Path]) -> list[Path]:
    """Return the notebooks among these files that carry a student's code, the newest last."""
    notebooks = [file for file in files if file.suffix == ".ipynb"]
    own = [file for file in notebooks if code.encode() in CODE.findall(file.read_bytes())]
    return sorted(own, key=lambda file: file.stat().st_mtime)


def encode(value: Any) -> Any:
    """Turn a result into JSON data that keeps whatever a comparison looks at."""
    if isinstance(value, pd.DataFrame):
        table = {"columns": encode(value.columns), "rows": encode(value.to_numpy(object))}
        with suppress(ValueError):  # Dates, say, cannot be recorded. Such rows go by position.
            table["index"] = encode(value.index)
        return table
    if isinstance(value, pd.Series):
        return {"index": encode(value.index), "values": encode(value.tolist())}
    if isinstance(value, Mapping):
        return {"keys": encode(list(value)), "values": encode(list(value.values()))}
    value = opened(value)
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | set):
        return [encode(item) for item in value]
    if isinstance(value, numbers.Real):
        return float(value)
    raise ValueError(
        f"A {type(value).__name__} cannot be recorded. Return numbers or text, alone or in a "
        "list, an array, a dictionary or a table."
    )


def decode(data: Any, depth: int = 0) -> Any:
    """Undo `encode`. The data comes from a submission, so it may be anything."""
    if depth > 8:
        raise ValueError("A result is nested too deeply.")
    if isinstance(data, int) and abs(data) > 2**63:
        return float(data)
    if isinstance(data, list):
        return [decode(item, depth + 1) for item in data]
    if not isinstance(data, dict):
        return data
    parts = {name: decode(list(part), depth + 1) for name, part in data.items()}
    if "rows" in parts:
        index = _labels(parts["index"]) if "index" in parts else None
        return pd.DataFrame(parts["rows"], index, columns=_labels(parts["columns"]))
    if "index" in parts:
        return pd.Series(parts["values"], index=_labels(parts["index"]))
    return dict(zip(_labels(parts["keys"]), parts["values"], strict=True))


def _labels(labels: list[Any]) -> list[Any]:
    return [tuple(label) if isinstance(label, list) else label for label in labels]
