"""The one kind of model that every recipe returns. It predicts, explains and saves itself."""

import os
from typing import Any

import pandas as pd

from anytable.model import explaining, predicting, saving
from anytable.model.predictor import Predictor
from helpers.method.notes import count, rounded


class Model(Predictor):
    """A fitted recipe. Its methods take raw rows: a DataFrame, or a dict for one row.

    Attributes:
        target: The name of the column that it predicts.
        schema: How each column that it uses is read.
        scale: Whether the target is logged, and the limits of a prediction.
        fits: The weights, penalty and errors for each kind of row that could be judged:
            "familiar", "new group", "later" and "new group, later".
        spellings: How the training rows wrote each level.
        sample: Up to 1,000 of the training rows, typed, without the target.
        choices: What was decided during fitting, in words. Printing the model shows them.
        hashed: The ``groups`` that no feature reads. The model keeps only hashes of their labels.
        unit: The target's unit as written, such as "%", or "duration" for one in hours.
    """

    def __repr__(self) -> str:
        unit = {"duration": ", in hours,", "%": ", as a fraction,"}.get(self.unit, "")
        weights = count(len(self.column_means), "weight")
        lines = [f"Ridge model of {self.target!r}{unit} with {weights}"]
        for kind, fit in self.fits.items():
            line = (
                f"RMSE for {self.novelty.describe(kind)}: {rounded(fit.rmse)}, measured by "
                f"{count(len(fit.errors), 'held-out prediction')}."
            )
            if fit.misses:
                half, most = map(rounded, fit.misses)
                line += f" Half were missed by {half} or less, and nine in ten by {most} or less."
            lines.append(line)
        return "\n- ".join(lines + self.choices)

    explain = explaining.explain
    importance = explaining.importance
    effect = explaining.effect
    save = saving.save

    def predict_file(
        self,
        path: str | os.PathLike[str],
        out: str | os.PathLike[str] | None = None,
        *,
        coverage: float = 0.9,
        **reading: Any,
    ) -> pd.DataFrame:
        """Predict every row of a file, reading its columns as they were read in training.

        Args:
            path: A CSV, TSV or Excel file with the model's columns, and any others.
            out: A .csv, .tsv or .xlsx file to write the result to. If it exists, it must be an
                earlier file of predictions.
            coverage: The share of true values that the ranges should hold.
            reading: Any of ``sheet``, ``sep``, ``encoding``, ``header_row`` and ``names``, as for
                `read_table`.

        Returns:
            The file's own columns as written, then ``low``, ``prediction``, ``high`` and
            ``remark``, which is empty unless something about that row calls for care.
        """
        return predicting.predict_file(self, path, out, coverage, reading)
