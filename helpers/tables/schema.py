"""Decide once how each column is read, and read every later row in that way."""

import os
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.method.inputs import Array, Rows, as_rows, require_columns
from helpers.tables.reading import read_cells
from helpers.tables.values import as_text, tidy_column, to_dates, to_numbers


class Remark(NamedTuple):
    """Something worth saying about a column, and the positions of the rows that it is about."""

    column: str
    text: str
    rows: Array


@dataclass(frozen=True)
class Column:
    """How one column is read."""

    kind: str
    unit: str = ""


def spell(cell: Any) -> str:
    """Spell a level one way, so that 060 is 60.0 and "Land Rover" is "land_rover"."""
    text = "_".join(as_text(cell).casefold().split())
    return str(int(text)) if text.isdecimal() else text


@dataclass
class Schema:
    """How each column of a table is read."""

    columns: dict[str, Column]

    @classmethod
    def learn(cls, rows: Rows, *, text: Collection[str] = ()) -> "Schema":
        """Decide what each column holds. Those named in ``text`` are text whatever they hold."""
        kinds = {"i": "number", "u": "number", "f": "number", "M": "date", "m": "duration"}
        columns = {}
        for name, cells in as_rows(rows).items():
            kind = kinds.get(tidy_column(cells)[0].dtype.kind, "text")
            columns[name] = Column("text" if name in text else kind)
        return cls(columns)

    def select(self, names: Collection[str]) -> "Schema":
        """Return the schema of some of the columns."""
        return Schema({name: self.columns[name] for name in names})

    def apply(self, rows: Rows) -> tuple[pd.DataFrame, list[Remark]]:
        """Return the schema's columns, typed, and remarks on the cells that were not read."""
        rows = as_rows(rows)
        require_columns(rows, self.columns)
        typed = {}
        for name, column in self.columns.items():
            if column.kind == "number":
                typed[name] = to_numbers(rows[name]).replace([np.inf, -np.inf], np.nan)
            elif column.kind == "date":
                typed[name] = to_dates(rows[name]).dt.tz_localize(None)
            elif column.kind == "duration":
                typed[name] = rows[name] / pd.Timedelta(hours=1)
            else:
                typed[name] = rows[name].astype(object).map(spell, na_action="ignore")
        return pd.DataFrame(typed, index=rows.index), []

    def target(self, rows: Rows, name: str) -> tuple[Array, list[Remark]]:
        """Return a column as the numbers to predict, or say why it cannot be."""
        if self.columns[name].kind not in ("number", "duration"):
            raise ValueError(
                f"The target {name!r} does not hold numbers. "
                "Regression predicts a number; predicting a label is classification."
            )
        typed, remarks = self.select([name]).apply(rows)
        return typed[name].to_numpy(), remarks

    def read(self, path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
        """Return a file's cells as written, for `apply`."""
        return read_cells(Path(path), **options)

    def to_data(self) -> list[dict[str, Any]]:
        """Return the schema as plain data, for JSON."""
        return [{"name": name, **asdict(column)} for name, column in self.columns.items()]

    @classmethod
    def from_data(cls, data: list[dict[str, Any]]) -> "Schema":
        """Rebuild a schema from `to_data`."""
        return cls({c["name"]: Column(c["kind"], c["unit"]) for c in data})
