"""The files of notebooks/answers, importable as ``coursekit.answers.lesson_07`` and so on."""

from coursekit.places import NOTEBOOKS

__path__ = [str(NOTEBOOKS / "answers")]
