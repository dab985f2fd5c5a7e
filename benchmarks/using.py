"""Using a fitted model, on a small and a large table, beside the usual way to do each job."""

import tempfile
from functools import partial
from pathlib import Path

import joblib
import pandas as pd
from sklearn.inspection import partial_dependence, permutation_importance

import helpers as h
from benchmarks.report import header, ms, row, timed
from helpers.method.datasets import data_folder

TABLES = {
    "insurance.csv": ("charges", "bmi"),
    "kc_house_data.csv": ("price", "sqft_living"),
}


def jobs(path, target, column, folder):
    """Yield each job's name, our way to do it, and the peer's name and way, if there is one."""
    table = h.read_table(path)
    X, y = table.drop(columns=target), table[target]
    estimator = h.TableRegressor().fit(X, y)
    model, saved, pickled = estimator.model_, folder / "a.model", folder / "a.joblib"
    some = X.sample(1000, random_state=0).astype({column: float})

    def with_pandas(write):
        rows = pd.read_csv(path)
        write(rows.join(model.predict_range(rows, quiet=True)))

    for ending, write in [("csv", pd.DataFrame.to_csv), ("xlsx", pd.DataFrame.to_excel)]:
        out = folder / f"out.{ending}"
        yield (
            f"`predict_file` to .{ending}",
            partial(model.predict_file, path, out),
            "pandas, with no remarks",
            partial(with_pandas, lambda rows, write=write, out=out: write(rows, out)),
        )
    yield "`save`", partial(model.save, saved), "joblib", partial(joblib.dump, model, pickled)
    yield "`load_model`", partial(h.load_model, saved), "joblib", partial(joblib.load, pickled)
    yield (
        "`importance`",
        model.importance,
        "`permutation_importance`, 1,000 rows once",
        partial(permutation_importance, estimator, some, y[some.index], n_repeats=1),
    )
    yield (
        "`effect`",
        partial(model.effect, column),
        "`partial_dependence`, 300 rows × 25",
        partial(partial_dependence, estimator, some[:300], [column], grid_resolution=25),
    )
    yield "`explain`", partial(model.explain, X.iloc[0]), "", None
    yield "`TableRegressor.fit`", partial(estimator.fit, X, y), "", None
    yield "`compare`", partial(h.compare, table, target), "", None


def run():
    tables = data_folder().parent / "tables"
    if not tables.is_dir():
        return print("Skipped: there is no tables folder beside the data folder.")
    header("Table", "Job", "Time", "Peer, on the same model", "Peer's time ÷ ours")
    for name, (target, column) in TABLES.items():
        with tempfile.TemporaryDirectory() as folder:
            for job, ours, peer, theirs in jobs(tables / name, target, column, Path(folder)):
                seconds = timed(ours)[0]
                ratio = f"{timed(theirs)[0] / seconds:.1f}" if theirs else ""
                row(name, job, ms(seconds), peer, ratio)
