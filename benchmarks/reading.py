"""`read_table` beside plain pandas, on files of 216,000 rows."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from anytable.reading.schema import Schema
from benchmarks.report import header, ms, row, timed
from helpers import read_table
from helpers.method.datasets import data_folder

ROWS = 216_000


def files(rows):
    """Yield each file's description, its text, and what plain pandas needs to be told."""
    if (public := data_folder().parent / "tables" / "kc_house_data.csv").exists():
        names, *lines = public.read_text(encoding="utf-8").splitlines(keepends=True)
        houses = names + "".join((lines * 10)[:rows])
        yield "kc_house_data.csv, ten times", houses, {}
        yield "The same below a title", f"House sales\n\n{houses}", {"skiprows": 2}
    rng = np.random.default_rng(0)
    times = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(10**8, size=rows), "s")
    sales = pd.DataFrame({f"n{i}": rng.integers(10 ** (1 + i % 6), size=rows) for i in range(17)})
    sales = sales.join(pd.DataFrame(rng.normal(47, 2, (rows, 4)).round(4)).add_prefix("x"))
    sales = sales.assign(date=times.strftime("%Y%m%dT000000")).to_csv(index=False)
    yield "Made-up sales: 21 numbers and a date", sales, {}
    yield "Random floats", pd.DataFrame(rng.random((rows, 10))).to_csv(index=False), {}
    dressed = {
        "price": [f"${cents / 100:,.2f}" for cents in rng.integers(10**8, size=rows)],
        "time": times.strftime("%m/%d/%Y %I:%M %p"),
        "name": [f"customer {n}" for n in rng.integers(10**6, size=rows)],
    }
    yield "`$` prices, times and names", pd.DataFrame(dressed).to_csv(index=False), {}


def peak(path):
    """Return the most memory that reading takes in Python and NumPy, as a multiple of the file."""
    tracemalloc.start()
    read_table(path)
    size = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{size / path.stat().st_size:.1f} ×"


def run():
    header("File", "MB", "`read_table`", "÷ `read_csv`", "Memory ÷ file", "At a quarter the rows")
    with tempfile.TemporaryDirectory() as folder:
        path, small = Path(folder, "large.csv"), Path(folder, "small.csv")
        for (name, text, told), (_, less, _) in zip(files(ROWS), files(ROWS // 4), strict=True):
            path.write_bytes(text.encode())
            small.write_bytes(less.encode())
            ours, table = timed(partial(read_table, path))
            theirs, _ = timed(partial(pd.read_csv, path, **told))
            row(
                name,
                f"{len(text) / 1e6:.0f}",
                ms(ours),
                f"{ours / theirs:.1f}",
                peak(path),
                peak(small),
            )
    one = {"price": "$1,200.50", "time": "01/02/2024 09:30 AM", "name": "customer 7"}
    print(
        f"\nA schema reads one such row in {ms(timed(partial(Schema.learn(table).apply, one))[0])}."
    )
