"""Homework whose data differs for each student, and its grading.

Results travel, and code does not: a handout runs a student's functions in their own kernel and
shows the results, and grading recomputes the right ones from the teacher's key.
"""

from coursekit.checking.records import exercise
from coursekit.classroom.alone import rubric, sample
from coursekit.classroom.handout import Handout
from coursekit.classroom.homework import Score, Written

__all__ = ["Handout", "Score", "Written", "exercise", "rubric", "sample"]
