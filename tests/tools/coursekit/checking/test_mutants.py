"""No small change to a solution passes its check, unless it is still right."""

import pytest

from coursekit.checking.judging import judge
from coursekit.checking.records import exercises
from coursekit.checking.running import run
from coursekit.checking.trials import trials
from tests.support.mutants import mutants

# A task that is only assessed has many right answers, so its mutants may pass.
WITH_CASES = {name: one for name, one in (exercises() | exercises("h")).items() if one.cases}
# A homework's cases are samples of the data, and which slips they show depends on the rows.
REAL_DATA = pytest.mark.real_data("cars.csv", "housing.csv")
NAMES = [pytest.param(name, marks=REAL_DATA) if name[0] == "h" else name for name in WITH_CASES]


@pytest.mark.parametrize("name", NAMES)
def test_no_wrong_mutant_passes(name):
    exercise = WITH_CASES[name]

    def fits(mutant, trial):
        attempt = run(mutant, trial.case, seconds=trial.seconds_allowed / 3)
        return trial.accepts(attempt) or any(
            attempt.matches(trial.run_of(other), trial.tolerance) for other in exercise.also
        )

    candidates = mutants(exercise)
    assert candidates
    # Stopping at the first input that fails saves working out a diagnosis for each mutant.
    passing = [
        line
        for line, mutant in candidates.items()
        if line not in exercise.still_right
        and all(fits(mutant, trial) for trial in trials(exercise))
        and judge(exercise, mutant).passed
    ]
    assert not passing, "Generate inputs that tell these apart, or list them in `still_right`."
