"""Assigning and grading homework, and making slides."""
