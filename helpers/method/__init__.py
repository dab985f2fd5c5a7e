"""The method: data, splits, metrics, features and linear models, with no plots or notebooks."""
