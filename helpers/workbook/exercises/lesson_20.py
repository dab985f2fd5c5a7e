"""Exercises for lesson 20."""

from helpers.workbook.exercises import exercise
from helpers.workbook.exercises.deferred import Deferred

stats = Deferred("scipy.stats")


@exercise(
    "20-rows",
    hints=[
        "In the formula for one feature, the sum under the root has a term for each car.",
        "Four times as many cars halve the standard error. Here it must be halved twice.",
    ],
    why="A standard error four times smaller takes 4² = 16 times the rows. Precision is expensive.",
    mistakes=[
        (lambda: 200, "Four times the cars only halves it, to 0.04, because of the square root."),
        (lambda: 100, "Twice the cars divides it by √2, to about 0.057."),
        (lambda: 400, "Eight times the cars divides it by √8, to about 0.028."),
        (lambda: 750, "That is how many more are needed. How many does that make in all?"),
        (lambda: 16, "That is the right factor. How many cars does it come to?"),
    ],
)
def rows() -> float:
    return 800


def _too_narrow(weight: float, standard_error: float, n: int, p: int) -> tuple[float, float]:
    multiple = stats.t.ppf(0.95, df=n)
    return weight - multiple * standard_error, weight + multiple * standard_error


def _ends(weight: float, standard_error: float, share: float, df: int) -> tuple[float, float]:
    margin = stats.t.ppf(share, df) * standard_error
    return weight - margin, weight + margin


@exercise(
    "20-interval",
    cases=[(0.0, 1.0, 5, 1), (2.5, 0.4, 12, 4)],
    starter=_too_narrow,
    hints=[
        "How much of the distribution should lie beyond each end? And how many numbers were "
        "fitted?",
        "Each tail gets 2.5%. The fitted numbers are the `p` weights and the intercept.",
    ],
    why="The missing 5% is shared between two tails, and each fitted number uses up one degree of "
    "freedom.",
    mistakes=[
        (
            _too_narrow,
            "This still leaves 5% in each tail, and counts every row as a degree of freedom.",
        ),
        (
            lambda w, se, n, p: _ends(w, se, 0.975, n),
            "The tails are right now. The degrees of freedom are fewer than the rows.",
        ),
        (
            lambda w, se, n, p: _ends(w, se, 0.95, n - p - 1),
            "The degrees of freedom are right now. But 5% in each tail makes a 90% interval.",
        ),
        (
            lambda w, se, n, p: _ends(w, se, 0.975, n - p),
            "This has one degree of freedom too many. The intercept was fitted too.",
        ),
        (
            lambda w, se, n, p: _ends(w, se, 0.975, n - 2),
            "That is right for one feature. Each further feature uses up a degree of freedom.",
        ),
        (
            lambda w, se, n, p: _ends(w, se, 0.975, n - 1),
            "This allows for one fitted number. There are `p` weights and an intercept.",
        ),
        (
            lambda w, se, n, p: (w - 1.96 * se, w + 1.96 * se),
            "1.96 is the multiple for a very large sample. A small one needs Student's t.",
        ),
    ],
)
def interval(weight: float, standard_error: float, n: int, p: int) -> tuple[float, float]:
    multiple = stats.t.ppf(0.975, df=n - p - 1)
    return weight - multiple * standard_error, weight + multiple * standard_error


@exercise(
    "20-pvalue",
    hints=[
        "Which values does the interval hold?",
        "A p-value starts by supposing that there is no effect. It cannot also say how likely that "
        "is.",
    ],
    why="The interval holds both zero and gains that a shop would care about. Twelve shops are too "
    "few to tell.",
    mistakes=[
        (
            lambda: "b",
            "That turns it round. If music did nothing, 15% of such studies would find this much, "
            "up or down.",
        ),
        (
            lambda: "c",
            "A gain of 200 dollars is inside the interval too. Failing to show an effect is not "
            "showing that there is none.",
        ),
        (
            lambda: "d",
            "The interval is for the average effect. Single shops may differ from it by much more.",
        ),
    ],
)
def pvalue() -> str:
    return "a"
