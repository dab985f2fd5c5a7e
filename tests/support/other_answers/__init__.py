"""A differently written right answer to each homework question."""

from coursekit.checking.records import exercises

OTHER_ANSWERS = {name: one.others[0] for name, one in exercises("h").items()}
