"""Advice on an error, for each ordinary way of raising the real error."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline

from coursekit.checking import advice
from coursekit.checking.running import run
from helpers import mae, rmse

x = np.array([1.0, 2, 3])
df = pd.DataFrame({"make": ["a", "b", "c"], "hp": x})
text, hp = df["make"], df["hp"]


def calls_itself():
    return calls_itself()


def never_set():
    for value in []:
        best = value
    return best


# Words of the advice, and the code that should get it.
WAYS = {
    "`drop` looks among": ["df.drop('hp')", "df.drop(columns='mpg')", "hp.drop(7)"],
    "no columns with those names": ["df[[0, 1]]", "df[['mpg']]", "df.loc[:, ['mpg']]"],
    "key that is not there": ["df['mpg']", "hp[7]", "{}['broadcast']", "df[['hp', 'mpg']]"],
    "is None": ["None + 'a'", "None - [1]", "[2, 1].sort()[0]", "print().shape"],
    "single True or False": ["max(x, 0)", "1 if hp > 1 else 0", "x > 1 and x < 3", "not df"],
    "a power is written": ["x ^ 2", "2.5 ^ 2", "hp ^ 2"],
    "own brackets": ["x > 1 & x < 3", "hp > 1 | hp < 3", "hp > 1 & hp < 3", "1.5 & 2"],
    "was multiplied": ["0.5 * [1, 2]", "[1] * [2]", "'a' * 0.5", "(1, 2) * 0.5"],
    "A plain list": ["[1, 2] > 1", "[1, 2] - 1", "[1] / 2", "[1] ** 2", "[1] + 1", "1 - [1]"],
    "is an axis": ["np.max(0, x)", "np.min(0, x)"],
    "A whole number": ["range(2.0)", "x[1.0]", "x[:1.5]", "[1][0.0]", "np.zeros(2.5)", "x['hp']"],
    "shapes do not fit": [
        "x + x[:2]",
        "x @ x[:2]",
        "np.dot(x, x[:2])",
        "np.linalg.solve(np.ones((3, 2)), x)",
        "np.column_stack([x, x[:2]])",
    ],
    "count from 0": [
        "x[3]",
        "x[-4]",
        "[][0]",
        "hp.iloc[3]",
        "df.iloc[[3]]",
        "'a'[1]",
        "df.columns[2]",
    ],
    "highest of nothing": ["min([])", "np.argmin([])", "x[x > 3].max()", "hp[:0].idxmax()"],
    "updated in place": ["np.arange(3).__isub__(x)", "np.arange(3).__itruediv__(2)"],
    "two dimensions": ["Ridge().fit(x, x)", "Ridge().fit(hp, x)", "Ridge().fit([[[1]]], [1])"],
    "no value yet": ["never_set()"],
    "different sizes": ["np.array([1, x])", "np.array([[1], [1, 2]])"],
    "`.astype(str)`": [
        "text + hp",
        "hp + text",
        "text + 1",
        "'a' + 1",
        "1 + 'a'",
        "df.mean()",
        "df.median()",
        "df.corr()",
        "df.to_numpy(float)",
        "np.array(['a']) + x",
    ],
    "negative, or zero": ["math.log(0)", "math.log(-1)", "math.sqrt(-1)", "math.log10(0)"],
    "NaN or infinity": [
        "np.linalg.pinv(np.log([[1, -2], [3, 4]]))",
        "np.linalg.lstsq([[1, np.nan], [3, 4]], [1, 2])",
        "Ridge().fit([[np.nan], [1]], [1, 2])",
        "Ridge().fit(np.log([[0], [1]]), [1, 2])",
    ],
    "has no inverse": ["np.linalg.inv(np.ones((2, 2)))", "np.linalg.solve(np.zeros((3, 3)), x)"],
    "nothing of that name": ["x.abs()", "x.iloc[0]", "x.append(1)", "x.meen()"],
    "still to be filled in": ["... + 1", "x * ...", "len(...)"],
    "Check the spelling, use": ["blocks", "plt.show()"],
    "does not hold": ["[1].index(2)", "[1].remove(2)"],
    "kept calling itself": ["calls_itself()"],
    "last step must be one model": [
        "make_pipeline([Ridge()]).fit([[1]], [1])",
        "make_pipeline(len).fit([[1]], [1])",
    ],
    "a prediction for each row": ["rmse(x, 2.0)", "mae(x, [2.0])"],
}
NAMES = globals() | {one.__name__: one for one in [math, Ridge, make_pipeline, rmse, mae]}


def advice_on(code):
    error = run(lambda: eval(code, NAMES), ()).error
    assert error is not None
    return advice.on_error(error)


@pytest.mark.parametrize(("words", "code"), [(w, code) for w in WAYS for code in WAYS[w]])
def test_each_way_of_raising_an_error_gets_its_advice(words, code):
    assert words in advice_on(code), run(lambda: eval(code, NAMES), ()).error


def test_every_piece_of_advice_is_tested():
    pattern = "|".join(map(re.escape, WAYS))
    assert all(re.search(pattern, said) for said in advice.TRANSLATIONS.values())


@pytest.mark.parametrize("code", ["1 / 0", "x[0, 0]", "hp.meen()", "{1} - 1", "int('a')"])
def test_an_error_that_only_looks_like_a_known_one_gets_no_advice(code):
    assert advice_on(code) == "Your code stopped with an error."
