"""The lettered questions cannot be answered by a habit of guessing."""

import re
from collections import Counter
from itertools import pairwise

import nbformat

from coursekit.checking.records import exercises
from coursekit.commands.copies import lessons
from coursekit.commands.saved import checked_in

ALL = exercises()


def test_neither_a_letter_nor_the_longest_option_is_usually_right():
    letters, longest = Counter(), []
    for lesson in lessons():
        cells = nbformat.read(lesson, 4).cells
        for question, stub in pairwise(cells):
            options = dict(re.findall(r"(?m)^- \*\*([a-z])\.\*\* (.*(?:\n  .*)*)", question.source))
            if options and (names := checked_in(stub)):
                right = ALL[names[0]].solution()
                wrong = {mistake() for mistake, _ in ALL[names[0]].mistakes}
                assert wrong == set(options) - {right}, f"{names[0]}: explain each wrong option"
                letters[right] += 1
                if len(options[right]) == max(map(len, options.values())):
                    longest.append(names[0])
    assert max(letters.values()) <= 0.4 * letters.total(), letters
    assert len(longest) <= 0.4 * letters.total(), longest
