"""From a person's file or frame to typed columns. Text is interpreted here and nowhere else."""
