"""The same jobs in this version and in release 0.2.0, each in a process of its own."""

import os
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path

import numpy as np

from benchmarks import reading, tables
from benchmarks.report import header, row
from helpers.method.datasets import data_folder

ROOT, RELEASE = Path(__file__).parents[1], "aa3cbac"
TIMING = """
import logging, sys, timeit, pandas, helpers as h
logging.disable()
path = sys.argv[1]
{setup}
print(min(timeit.repeat({job!r}, number=1, repeat=2, globals=globals())))
"""


def jobs(folder):
    """Yield each job's name, its file, the code that prepares for it, and the code to time."""
    *_, (_, dollars, _) = reading.files(reading.ROWS)
    (folder / "dollars.csv").write_bytes(dollars.encode())
    yield "Read the `$` file", folder / "dollars.csv", "", "h.read_table(path)"
    tables.wordy(np.random.RandomState(0)).to_csv(folder / "texts.csv", index=False)
    fit = "table = pandas.read_csv(path); model = h.fit_table(table[:5000], 'y')"
    yield "Predict 250,000 rows of three texts", folder / "texts.csv", fit, "model.predict(table)"
    for name in ["insurance.csv", "kc_house_data.csv"]:
        if (path := data_folder().parent / "tables" / name).exists():
            job = f"h.compare(table, {tables.TARGETS[name]!r})"
            yield f"`compare` on {name}", path, "table = h.read_table(path)", job


def seconds(tree, path, setup, job):
    command = [sys.executable, "-P", "-c", TIMING.format(setup=setup, job=job), path]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tree), str(tree / "tools")])}
    return float(subprocess.check_output(command, env=environment))


def run():
    archive = subprocess.run(["git", "archive", RELEASE, "helpers"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        return print(f"Skipped: this clone does not have commit {RELEASE}.")
    header("Job", "Time", "Release 0.2.0", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=BytesIO(archive.stdout)) as release:
            release.extractall(folder)
        for name, *job in jobs(Path(folder)):
            turns = [[seconds(tree, *job) for tree in (ROOT, Path(folder))] for _ in range(3)]
            ours, theirs = np.min(turns, axis=0)
            row(name, f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}")
