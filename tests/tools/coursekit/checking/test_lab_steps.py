"""Labs as a learner writes them: cells in one namespace, whose steps call each other."""

import numpy as np
import pandas as pd
import pytest

from coursekit.checking.feedback import solution_code
from coursekit.checking.judging import judge
from coursekit.checking.records import Exercise, exercises
from coursekit.checking.steps import lab_of
from helpers import soft_threshold

ALL = exercises()


def notebook(name, *cells):
    """Return the names of a notebook that has run our solutions to a lab, and then these cells."""
    names = {"np": np, "pd": pd, "soft_threshold": soft_threshold}
    for cell in [*map(solution_code, lab_of(ALL[name])), *cells]:
        exec(cell, names)
    return names


def checked(name, *cells):
    return judge(ALL[name], notebook(name, *cells)[ALL[name].solution.__name__])


def edited(name, old, new):
    code = solution_code(ALL[name])
    assert old in code
    return code.replace(old, new)


def unfilled(name):
    return solution_code(ALL[name]).splitlines()[0] + "\n    return ..."


def test_the_smallest_failing_input_is_shown_and_a_check_repeats_itself():
    def task():
        return Exercise(
            "00-total",
            lambda values: values.sum(),
            cases=[(np.array([1, 2]),), (np.arange(30),)],
            generate=lambda rng, n: (rng.integers(1, 9, n),),
            real=lambda: (np.arange(1000),),
        )

    first, again = (judge(task(), lambda values: values[:5].sum()) for _ in range(2))
    assert first == again and first.evidence.splitlines()[0].count(",") == 5
    assert judge(task(), lambda values: values[0]).evidence.startswith("values = [1, 2]\n")
    assert judge(task(), lambda values: values[:99].sum()).evidence.startswith("On the lab's own")


def test_a_diagnosis_must_match_on_every_input():
    task = Exercise(
        "00-total",
        lambda values: values.sum(),
        cases=[(np.array([1, 2]),)],
        generate=lambda rng, n: (rng.integers(1, 9, n),),
        mistakes=[(np.max, "That is the largest.")],
    )
    assert judge(task, max).message == "That is the largest."
    assert judge(task, lambda values: values[-1]).status == "mismatch"


def test_a_tree_that_stops_at_a_constant_first_column_fails():
    cell = edited("22-lab-tree", "np.unique(X, axis=0)", "np.unique(X[:, 0])")
    assert checked("22-lab-tree", cell).status == "mismatch"


def test_batches_of_even_size_fail():
    cell = """
def descend_in_batches(A, y, rate, epochs, size):
    w = np.zeros(A.shape[1])
    for _ in range(epochs):
        for rows in np.array_split(np.arange(len(y)), -(-len(y) // size)):
            w = w - rate * gradient(A[rows], y[rows], w)
    return w
"""
    assert checked("17-lab-batches", cell).status == "mismatch"


def test_a_best_loss_that_is_reset_for_each_column_is_not_called_a_tie():
    cell = """
def best_split(X, y):
    for column in range(X.shape[1]):
        lowest, values = np.inf, np.unique(X[:, column])
        for threshold in (values[:-1] + values[1:]) / 2:
            if split_loss(X[:, column], y, threshold) < lowest:
                lowest, best = split_loss(X[:, column], y, threshold), (column, threshold)
    return best
"""
    assert "A better split was missed" in checked("22-lab-split", cell).message


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("train, kept)", "train, columns)", "yours is a sequence of 0 values"),
        ("< A.shape[1]", "< len(kept)", "the ones"),
        ("< A.shape[1]", "!= len(kept)", "the ones"),
        ("matrix_rank(A) < A.shape[1]", "matrix_rank(A[:, 1:]) < len(kept)", "ones included"),
    ],
)
def test_a_wrong_rank_test_is_told_something_true(old, new, words):
    assert words in checked("06-lab-rank", edited("06-lab-rank", old, new)).message


@pytest.mark.parametrize(
    ("earlier", "later", "old", "new"),
    [
        ("04-lab-guess", "04-lab-beat", ".fillna(overall)", ""),
        ("06-lab-design", "06-lab-fit", "np.ones", "np.zeros"),
        ("17-lab-gradient", "17-lab-batches", "-2 *", "2 *"),
        ("19-lab-weight", "19-lab-path", "+ w[j]", "- w[j]"),  # Through another step.
        ("20-lab-slope", "20-lab-rows", "x - x.mean()", "x"),
    ],
)
def test_a_right_step_names_an_unfilled_or_wrong_earlier_one_and_nothing_else(
    earlier, later, old, new
):
    name = f"`{ALL[earlier].solution.__name__}` from step"
    for cell, words in [
        (unfilled(earlier), "not filled in"),
        (edited(earlier, old, new), "does not pass"),
    ]:
        verdict = checked(later, cell)
        assert verdict.status == "earlier step" and not verdict.evidence
        assert name in verdict.message and words in verdict.message


def test_an_earlier_step_is_judged_afresh_once_it_is_redefined():
    names = notebook("17-lab-descend")
    assert judge(ALL["17-lab-descend"], names["descend"]).passed
    exec(unfilled("17-lab-gradient"), names)
    assert judge(ALL["17-lab-descend"], names["descend"]).status == "earlier step"
    del names["gradient"]
    assert "Run that step's cell" in judge(ALL["17-lab-descend"], names["descend"]).message


def test_a_step_that_does_not_call_an_unfilled_one_is_judged_by_itself():
    cell = edited(
        "17-lab-descend",
        "w = w - rate * gradient(A, y, w)",
        "gradient = 2 * A.T @ (A @ w - y) / len(y); w = w - rate * gradient",
    )
    assert checked("17-lab-descend", unfilled("17-lab-gradient"), cell).passed


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        (
            "17-lab-gradient",
            "-2 * (A.T @ residuals) / len(y)",
            "list(-2 * (A.T @ residuals) / len(y))",
            "Yours is a `list`",
        ),
        (
            "22-lab-split",
            "min(tried)[1:]",
            "np.array(min(tried)[1:])",
            "part 1 of the result an `int`",
        ),
    ],
)
def test_a_type_that_would_break_a_later_step_is_named_where_it_is_made(name, old, new, words):
    verdict = checked(name, edited(name, old, new))
    assert "The values are right" in verdict.message and words in verdict.message


def test_a_type_that_only_the_learners_later_step_trips_on_is_blamed_on_the_earlier_one():
    as_list = edited("19-lab-sweep", "return w", "return list(w)")
    needs_array = edited("19-lab-path", "path.append(w)", "path.append(w.round(12))")
    assert checked("19-lab-sweep", as_list).passed
    verdict = checked("19-lab-path", as_list, needs_array)
    assert verdict.status == "earlier step" and "Yours is a `list`" in verdict.message


def test_text_plus_a_number_is_told_how_to_join_them():
    cell = edited("04-lab-beat", ".astype(str)", "")
    assert "`.astype(str)`" in checked("04-lab-beat", cell).message


def test_the_log_of_a_longitude_shows_numpys_warning():
    verdict = checked("08-lab-beat", edited("08-lab-beat", '"total_rooms"', '"longitude"'))
    assert "of a negative number" in verdict.message
    assert "RuntimeWarning: invalid value encountered in log1p" in verdict.evidence


def test_rows_with_no_target_count_towards_their_level():
    assert not checked("02-lab-levels", edited("02-lab-levels", ".size()", ".count()")).passed


def test_a_series_needs_its_names_though_in_any_order():
    step = ALL["16-lab-reliance"]
    assert judge(step, lambda *case: step.solution(*case)[::-1]).passed
    unnamed = judge(step, lambda *case: step.solution(*case).reset_index(drop=True))
    assert "should be labelled `['area', 'floor', 'door']`" in unnamed.message


def test_picking_too_many_rows_is_not_called_a_wrong_shape():
    verdict = checked("02-lab-crowded", edited("02-lab-crowded", " > ", " >= "))
    assert verdict.status == "mismatch" and "Other cases pass" in verdict.message


def test_a_table_from_the_notebook_is_named_only_if_the_step_fails():
    table = "blocks = pd.DataFrame({'a': [1, 2]})"
    wrong = edited("02-lab-report", "df.select", "blocks.select")
    harmless = edited("02-lab-report", "return report", "print(len(blocks)); return report")
    assert "reads `blocks`" in checked("02-lab-report", table, wrong).message
    assert "`blocks`" not in checked("02-lab-report", table, harmless).message


def test_an_update_that_pandas_ignores_shows_its_warning():
    cell = """
def prepare(train, rows):
    X = rows.select_dtypes("number").drop(columns="median_house_value")
    for name in X:
        X[name].fillna(train[name].median(), inplace=True)
    return X, rows["median_house_value"]
"""
    assert "ChainedAssignmentError" in checked("04-lab-prepare", cell).evidence


def test_a_file_is_shown_by_its_lines_and_misnamed_columns_by_both_names():
    step = ALL["23-lab-read"]
    verdict = judge(step, lambda path: step.solution(path).rename(columns={"Job": "job"}))
    assert "['Job']`, and should not have these columns: `['job']" in verdict.message
    assert "\nJob,Date,Town" in verdict.evidence


def test_a_column_with_a_gap_is_not_an_empty_column():
    cell = "from helpers import fit_table\n" + edited("16-lab-deliver", ".all()", ".any()")
    assert "No column is left" in checked("16-lab-deliver", cell).evidence
