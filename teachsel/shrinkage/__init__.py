"""Ridge regression and the lasso, and their comparison with selection."""
