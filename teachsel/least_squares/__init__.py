"""Least squares on arrays. Start with engine.py, which fits any subset of the terms."""
