"""Teach regression model selection in Jupyter."""
