"""How `fit_table` finds a model, and `compare` scores it against others."""
