"""A fitted model: its predictions, ranges, explanations and file."""
