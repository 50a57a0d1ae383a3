"""Intervals from the t distribution: for coefficients, for the mean and for a new case."""

from numbers import Real

import numpy as np
from scipy import special

from teachsel.errors import InputError
from teachsel.least_squares.fit import Fit

DEFAULT_LEVEL = 0.95
INTERVALS = ("confidence", "prediction")

_LARGEST_ALPHA = 0.1  # a level this low is statsmodels' alpha, typed out of habit


def t_multiplier(fit: Fit, level: float) -> float:
    """How many standard errors an interval reaches on each side of its estimate."""
    if not (isinstance(level, Real) and _LARGEST_ALPHA < level < 1):
        raise InputError(
            f"level must be above {_LARGEST_ALPHA} and below 1, not {level!r}. "
            "For a 95% interval, write level=0.95."
        )
    return float(special.stdtrit(fit.df_residual, (1 + level) / 2))


def prediction_se(fit: Fit, x: np.ndarray, interval: str) -> np.ndarray:
    """The standard error of the mean at each row of x, or of a new case there."""
    variance = fit.variance * fit.leverage_at(x)
    if interval == "prediction":
        variance += fit.variance  # A new case has an error of its own.
    return np.sqrt(variance)
