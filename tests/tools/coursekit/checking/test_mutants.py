"""No small change to a solution passes its check, unless it is still right."""

import pytest

from coursekit.checking.judging import judge
from coursekit.checking.records import exercises
from coursekit.checking.running import run
from tests.support.mutants import mutants

# A task that is only assessed has many right answers, so its mutants may pass.
WITH_CASES = {name: one for name, one in (exercises() | exercises("h")).items() if one.cases}
# A homework's cases are samples of the data, and which slips they show depends on the rows.
REAL_DATA = pytest.mark.real_data("cars.csv", "housing.csv")
NAMES = [pytest.param(name, marks=REAL_DATA) if name[0] == "h" else name for name in WITH_CASES]


@pytest.mark.parametrize("name", NAMES)
def test_no_wrong_mutant_passes(name):
    exercise = WITH_CASES[name]
    first = exercise.loaded_cases[0]
    right = [run(function, first) for function in [exercise.solution, *exercise.also]]
    candidates = mutants(exercise)
    assert candidates
    passing = []
    for line, mutant in candidates.items():
        if line in exercise.still_right:
            continue
        attempt = run(mutant, first, seconds=1)  # Most fail here, which saves time.
        plausible = any(attempt.matches(other, exercise.tolerance) for other in right)
        if plausible and judge(exercise, mutant).status == "correct":
            passing.append(line)
    assert not passing, "Generate inputs that tell these apart, or list them in `still_right`."
