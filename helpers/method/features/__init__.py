"""From typed columns to the matrix X."""
