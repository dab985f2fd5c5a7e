"""The course's finished models, built from the method layer."""
