"""The feedback that `check` gives."""

import contextlib
import io
import re
from itertools import count

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from coursekit.checking import advice, feedback, judging, running
from coursekit.checking.judging import judge
from coursekit.checking.records import Exercise, exercises
from helpers import LinearModel, add_ones, check, hint, solution

ALL = exercises()


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(
        feedback, "display_bundle", lambda bundle, metadata=None: bundles.append(bundle)
    )
    return bundles


def test_an_assessed_answer_is_scored_once_it_gives_a_result():
    def assess(guess):
        score = float(guess([3, 4]))
        return score < 5, f"You scored {score:g}."

    task = Exercise("00-lab-low", lambda values: 0, "Well done.", [], assess=assess)
    assert judge(task, min) == judging.Verdict("correct", "You scored 3. Well done.")
    assert judge(task, sum) == judging.Verdict("mismatch", "You scored 7.")
    assert judge(task, lambda values: ...).status == "not started"
    assert judge(task, lambda values: values[9]).status == "error"
    assert judge(task, lambda values: values).status == "wrong shape"
    assert judge(task, lambda values: values.pop()).message == advice.CHANGED_INPUT


def test_solved_follows_the_last_check(shown):
    check("02-typo", "b")
    assert feedback.solved("02-typo")
    check("02-typo", "a")
    assert not feedback.solved("02-typo") and not feedback.solved("no such")


def test_a_changed_input_is_diagnosed_and_does_not_spoil_later_checks():
    def pops(df, target):
        y = df.pop(target)
        return df, y

    exercise = ALL["01-separate"]
    assert judge(exercise, pops).message == advice.CHANGED_INPUT
    assert judge(exercise, exercise.solution).status == "correct"


def test_an_error_is_shown_with_its_line():
    def average_miss(actual, guessed):
        return np.abs(actual - guessed).average()

    evidence = judge(ALL["00-miss"], average_miss).evidence
    assert re.search(r"Line \d+ of your cell: return np.abs\(actual - guessed\).average", evidence)
    assert "AttributeError" in evidence


def test_other_kinds_of_wrong_answer():
    exercise = ALL["05-ones"]
    column = judge(exercise, lambda X, w: (w[0] + X @ w[1:])[:, None])
    assert column.status == "wrong shape" and "3 rows and 1 column" in column.message
    assert judge(exercise, lambda X, w: [1, 2, 3]).message == advice.IGNORED_INPUT
    other = judge(exercise, lambda X, w: X.sum(axis=1))
    assert other.status == "mismatch"
    assert other.evidence.endswith("Expected: [112, 134, 100]\nGot:      [3, 7, 0]")
    assert "`predict_all`, with no brackets" in judge(exercise, np.ones(3)).message
    assert "letters" in judge(ALL["01-kind"], 3).message


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("00-miss", lambda a, g: np.abs(a - g).mean, "Add `()`"),
        ("00-miss", lambda a, g: np.sqrt(-np.abs(a - g)).mean(), "holds NaN"),
        ("01-separate", lambda df, t: (df.drop(columns=t), 3), "Part 2 of the result"),
        ("01-separate", lambda df, t: df.drop(t), "`columns=`"),
        ("06-fit", lambda X, y: np.linalg.lstsq(X, y)[0].round(3), "unrounded"),
        ("06-fit", lambda X, y: np.linalg.solve(X, y), "shapes do not fit"),
        ("07-metric", lambda a, b: np.log1p(a) ^ 2, "`**`"),
        ("13-hinges", lambda x, knots: [max(0, x - k) for k in knots], "`np.maximum`"),
        ("02-gaps", lambda df: {c: df[c].isna().mean() for c in df}, "share of ones"),
    ],
)
def test_slips_common_to_many_exercises_get_advice(name, answer, words):
    assert words in judge(ALL[name], answer).message


def ridge_as_displayed(X, y, r):
    A = add_ones(X)
    penalty = r * np.eye(A.shape[1])
    penalty[0, 0] = 0
    w = np.linalg.solve(A.T @ A + penalty, A.T @ y)
    return LinearModel(intercept=w[0], weights=w[1:])


def ridge_in_two_parts(X, y, alpha):
    model = ridge_as_displayed(X, y, alpha)
    return model.intercept, model.weights


def unused_fill(train, val):
    train.fillna(train.mean())
    return train, val.fillna(train.mean())


def folds_as_sets(n, k, fold):
    return set(range(n)) - set(range(fold, n, k)), set(range(fold, n, k))


def two_levels(train, val, n):
    return np.column_stack([val == level for level in train.value_counts().index[:2]])


def mean_of_the_rest(y):
    return (y.sum() - y) / (len(y) - 1)


def others_by_value(y, groups):
    return [y[(groups == g) & (y != own)].mean() for own, g in zip(y, groups, strict=True)]


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("07-metric", lambda a, b: np.mean(np.log1p(a) - np.log1p(b)) ** 0.5, "square is missing"),
        ("07-metric", lambda a, b: np.nan, "holds NaN"),
        ("04-leak", lambda t, v: (t, v), "gaps are still there"),
        ("04-leak", unused_fill, "`fillna` returns a filled copy"),
        ("06-loss", lambda A, y, w: abs(sum(y - A @ w)), "the size of the residuals' sum"),
        ("05-dot", lambda u, v: sum(a * b for a in u for b in v), "has met every other"),
        ("09-ridge", ridge_in_two_parts, "came back as two things"),
        ("09-ridge", lambda X, y, a: (1, X[0]), "(a single number; a sequence of 1 value)"),
        ("06-fit", lambda X, y: np.linalg.lstsq(X, y), "four things"),
        ("08-levels", two_levels, "3 columns, but yours"),
        ("12-others", others_by_value, "share a value"),
        ("04-split", lambda v, s, seed: (set(v[:3]), v[3:]), "a set of 3 values"),
        ("01-separate", lambda df, t: (df[[t]], df[t]), "lacks these columns: `['year']`"),
        ("01-tidy", lambda column: column.str, "`StringMethods`"),
        ("03-typical", lambda prices: np.expm1(prices.mean()), "holds infinity"),
        ("08-encode", lambda values, levels: levels.index(0), "stopped with an error"),
        ("13-range", lambda p, m: np.expm1([p - m, p + m]) * 1.001, "within 1%"),
        ("13-range", lambda p, m: np.expm1([p + m, p - m]), "in another order"),
        ("13-hinges", lambda x, knots: [np.max(0, x - k) for k in knots], "`np.maximum`"),
        ("07-metric", lambda a, b: np.mean(np.log1p(b) - np.log1p(a)) ** 0.5, "square is missing"),
        ("12-others", lambda y, g: y.groupby(g).apply(mean_of_the_rest), "group by group"),
        ("12-folds", lambda n, k, f: (np.where([1, 1]), [1]), "a tuple that holds just one"),
        ("01-separate", lambda df, t: (df.values, df[t]), "yours is a NumPy array"),
        ("01-separate", lambda df, t: (df, df["target"]), "key that is not there"),
        ("01-separate", lambda df, t: df[[0, 1]], "`.iloc`"),
        ("02-gaps", lambda df: df.mean(), "Text met a number"),
        ("02-gaps", lambda df: df.isna().mean().round(2), "unrounded"),
        ("03-dollars", lambda y, p: np.round(ALL["03-dollars"].solution(y, p)), "differs"),
        ("04-leak", lambda t, v: (t.fillna(t.mean() // 1), v.fillna(t.mean() // 1)), "differs"),
        ("08-encode", lambda values, levels: [[k in v for k in levels] for v in values], "differs"),
    ],
)
def test_a_wrong_answer_is_told_something_true(name, answer, words):
    verdict = judge(ALL[name], answer)
    assert verdict.status != "correct" and words in verdict.message


def split_at_the_nearest(values, share, seed):
    shuffled = np.random.RandomState(seed).permutation(values)
    return np.split(shuffled, [len(values) - round(len(values) * share)])


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("02-repeats", lambda df: df["make"].duplicated().sum(), "would stay"),
        ("03-typical", lambda prices: np.expm1(np.log1p(prices)).mean(), "Take the log"),
        ("04-split", split_at_the_nearest, "rounded down"),
        ("05-ones", lambda X, w: np.ones(X), "np.max"),
    ],
)
def test_a_wrong_answer_is_not_told_of_a_slip_that_it_did_not_make(name, answer, words):
    verdict = judge(ALL[name], answer)
    assert verdict.status != "correct" and words not in verdict.message


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("09-ridge", ridge_as_displayed),
        ("12-folds", folds_as_sets),
        ("11-ratio", lambda totals, n: totals / n.replace(0, pd.NA)),
        ("11-ratio", lambda t, n: [a / b if b else None for a, b in zip(t, n, strict=True)]),
        ("16-prices", lambda text: ALL["16-prices"].solution(text).astype("Float64")),
    ],
)
def test_a_right_answer_passes_in_any_container(name, answer):
    assert judge(ALL[name], answer).status == "correct"


def test_evidence_on_a_large_table_is_short_and_points_to_the_difference():
    table = pd.DataFrame({"x": np.arange(20_000.0), "kind": "a"})
    task = Exercise("00-lab-copy", lambda df: (df, df["x"]), cases=[(table,)])
    assert judge(task, lambda df: (df.replace(9000, 0), df["x"])).evidence.splitlines() == [
        "df = a table of 20,000 rows and 2 columns",
        "Expected: a table of 20,000 rows and 2 columns, [0, 1, 2, 3, … (20,000 in all)]",
        "Got:      a table of 20,000 rows and 2 columns, [0, 1, 2, 3, … (20,000 in all)]",
        "They first differ at part 1, column 'x', position 9000: expected 9000, got 0",
    ]


def loops_and_prints(u, v):
    while True:
        print(u)


def loops_and_swallows_errors(u, v):
    while True:
        with contextlib.suppress(BaseException):
            u.index(99)


@pytest.mark.parametrize(
    "answer", [loops_and_prints, loops_and_swallows_errors, lambda u, v: (1 for _ in count())]
)
def test_an_endless_loop_is_stopped_and_explained(answer, monkeypatch, capsys):
    monkeypatch.setattr(running, "SECONDS_FOR_A_FEW_ROWS", 0.05)
    check("05-dot", answer)
    text = capsys.readouterr().out
    assert "a loop that never ends" in text and len(text) < 6000


def test_check_prints_on_a_console_that_lacks_its_symbols(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    monkeypatch.setattr("sys.stdout", console)
    check("02-typo", "b"), check("15-search", 100)
    assert b"Correct" in console.buffer.getvalue() and b"-0.52 is" in console.buffer.getvalue()


def test_the_learners_text_is_escaped(shown):
    def fails(a, g):
        raise ValueError("<img src=x> `$a$`")

    check("00-miss", fails), check("00-miss", lambda a, g: "<img src=x>"), check("<img src=x>")
    assert len(shown) == 3
    for bundle in shown:
        assert "<img" not in bundle["text/html"] and "&lt;img" in bundle["text/html"]


odd_values = st.recursive(
    st.none()
    | st.text(max_size=3)
    | st.floats()
    | st.integers()
    | st.sampled_from([pd.NA, 1j, len]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=5,
)


@given(st.sampled_from(sorted(ALL)), odd_values)
def test_check_never_raises_and_always_says_something(name, value):
    with pytest.MonkeyPatch.context() as patch:
        bundles = []
        patch.setattr(
            feedback, "display_bundle", lambda bundle, metadata=None: bundles.append(bundle)
        )
        check(name, value), check(name, lambda *arguments: value), check(value, value)
    assert len(bundles) == 3


def test_hints_and_solutions_on_request(capsys):
    (
        hint("00-miss"),
        hint("00-miss", 2),
        hint("00-miss", 3),
        solution("00-miss"),
        solution("02-typo"),
    )
    text = capsys.readouterr().out
    for part in ["Hint 1 of 2", "Hint 2 of 2", "There are 2 hints", 'answer = "b"']:
        assert part in text
    assert "def average_miss(actual, guessed):\n    return np.abs" in text
