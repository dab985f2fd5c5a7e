"""Run a learner's answer, judge it, and say what was found."""
