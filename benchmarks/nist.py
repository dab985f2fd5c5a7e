"""The solver's digits on NIST's certified problems."""

import re

import numpy as np
from sklearn.linear_model import LinearRegression

import helpers as h
from benchmarks.report import header, row
from helpers.method.datasets import data_folder


def run():
    header("NIST StRD problem", "Correct digits in the worst coefficient", "`LinearRegression`")
    paths = sorted((data_folder().parent / "nist").glob("*.dat"))
    for path in paths:
        lines = path.read_text().splitlines()
        truth = [float(line.split()[1]) for line in lines[30:60] if re.match(r"\s*B\d", line)]
        data = np.loadtxt(lines[60:])
        X = data[:, 1:] if data.shape[1] > 2 else data[:, 1:] ** np.arange(1, len(truth))
        ours, peer = h.fit_linear(X, data[:, 0]), LinearRegression().fit(X, data[:, 0])
        fits = np.array([[ours.intercept, *ours.weights], [peer.intercept_, *peer.coef_]])
        errors = np.abs(fits / truth - 1).max(axis=1).clip(1e-15, 1)
        row(path.stem, *np.log10(1 / errors).round(1))
    if not paths:
        print("Skipped: there is no nist folder beside the data folder.")
