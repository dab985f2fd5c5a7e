"""From any table to a model: read it, search for a model, and use that model."""
