"""Homework whose data differs for each student, and its grading.

Results travel, and code does not: a handout runs a student's functions in their own kernel and
shows the results, and grading recomputes the right ones from the teacher's key.
"""

from helpers.workbook.classroom.alone import rubric, sample
from helpers.workbook.classroom.handout import Handout
from helpers.workbook.classroom.homework import Score, Written
from helpers.workbook.exercises import exercise

__all__ = ["Handout", "Score", "Written", "exercise", "rubric", "sample"]
