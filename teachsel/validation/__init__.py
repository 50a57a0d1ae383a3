"""Held-out error: folds, cross-validation and error curves."""
