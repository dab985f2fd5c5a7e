"""Every exercise's record: its inputs, its right answers and its known mistakes."""

import subprocess
import sys
from dataclasses import replace

import nbformat
import pytest

from coursekit.checking import advice, feedback
from coursekit.checking.answers import same
from coursekit.checking.judging import judge
from coursekit.checking.records import exercises
from coursekit.checking.running import run
from coursekit.checking.trials import trials
from coursekit.commands.copies import lessons
from coursekit.commands.saved import verdicts

ALL = exercises()
FUNCTIONS = {name: one for name, one in (ALL | exercises("h")).items() if not one.is_question}
COMPARED = {name: one for name, one in ALL.items() if one.cases and not one.verify}


def each(records):
    return pytest.mark.parametrize("exercise", records.values(), ids=records)


def answer_from(exercise, function):
    """Give a function as a learner would, wrapped so that it is not the untouched starter."""
    return function() if exercise.is_question else lambda *arguments: function(*arguments)


@each(FUNCTIONS)
def test_no_function_is_judged_on_written_cases_alone(exercise):
    if exercise.cases or exercise.verify:
        assert exercise.generate, "Give it `generate`."
        assert exercise.real or "-lab-" not in exercise.name, "Give it the lab's data as `real`."
    else:
        assert exercise.assess


@each(ALL)
def test_the_solution_and_differently_written_answers_pass(exercise):
    assert exercise.others, "Give a differently written right answer."
    if trials(exercise) and not (exercise.assess or exercise.verify):
        assert not [trial.right.error for trial in trials(exercise) if trial.right.error]
        assert not any(trial.right.changed_input for trial in trials(exercise))
    else:
        assert judge(exercise, answer_from(exercise, exercise.solution)).passed
    for other in exercise.others:
        verdict = judge(exercise, other)
        assert verdict.passed, verdict


@each(ALL)
def test_each_known_mistake_gets_its_own_diagnosis(exercise):
    assert len(exercise.mistakes) >= (1 if exercise.assess else 2) and len(exercise.hints) >= 2
    # Mistakes that the written cases tell apart stay apart on more inputs, and this is quicker.
    brief = replace(exercise, generate=None, real=None) if exercise.cases else exercise
    for wrong, diagnosis in exercise.mistakes:
        answer = answer_from(exercise, wrong)
        verdict = judge(brief, answer)
        if verdict.passed or diagnosis not in verdict.message:
            verdict = judge(exercise, answer)
        assert not verdict.passed and diagnosis in verdict.message


@each(COMPARED)
def test_no_mistake_is_a_catch_all(exercise):
    """Many different slips give nothing, a constant, or an argument as it came."""
    tried = trials(exercise)
    for wrong, diagnosis in exercise.mistakes:
        first = run(wrong, tried[0].case)
        assert not all(run(wrong, t.case).matches(first, 0) for t in tried[1:]), diagnosis
        for i, argument in enumerate(tried[0].case):
            if same(first.value, argument, 0):
                assert not all(same(run(wrong, t.case).value, t.case[i], 0) for t in tried), (
                    diagnosis
                )


@each({name: one for name, one in ALL.items() if not one.is_question})
def test_an_unrelated_error_is_never_taken_for_a_misconception(exercise):
    for error in [ValueError, KeyError, SystemExit]:

        def broken(*arguments, error=error):
            raise error("oops")

        assert judge(exercise, broken).status == "error"
    assert judge(exercise, lambda *arguments: None).message == advice.NO_RETURN


@pytest.mark.parametrize("lesson", lessons(), ids=lambda path: path.stem)
def test_lessons_and_records_agree_and_every_stub_is_not_started(lesson):
    names = list(exercises(lesson.name[:2]))
    cells = nbformat.read(lesson, 4).cells
    assert sum(map(verdicts, cells), []) == [(name, "not started") for name in names]
    assert len(names) >= (1 if lesson.name.startswith("00") else 3)
    stubs = [cell.source for cell in cells if "exercise" in cell.metadata.get("tags", [])]
    for name, stub in zip(names, stubs, strict=True):
        definition = feedback.solution_code(ALL[name]).splitlines()[0]
        assert stub.startswith("answer = ..." if ALL[name].is_question else definition)


def test_checking_part_one_loads_no_heavy_library():
    code = """
import sys
from coursekit.checking.judging import judge
from coursekit.checking.records import exercises
for number in range(13):
    for one in exercises(f"{number:02}").values():
        if not one.is_question:
            judge(one, lambda *arguments: 0)
print(*{"scipy.stats", "sklearn", "statsmodels", "matplotlib", "anytable"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == []
