"""Two correlated predictors: their slopes vary more, and the predictions do not."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.options import check_range, whole_number
from teachsel.simulate import draws, stacked
from teachsel.simulate.experiment import MAX_ROWS, Experiment, in_batches

_OUTCOMES = ("b1", "b2", "prediction")


def collinearity(
    correlation: float = 0.95, n: int = 50, seed: int = 0, repeats: int = 500
) -> "Collinearity":
    """Fit y = x1 + x2 + error to many samples, with and without a correlation between x1 and x2.

    Both cases use the same random numbers, so every difference is due to the correlation. Each fit
    also predicts the mean of one new case, whose x1 and x2 are drawn like the others.

    Parameters
    ----------
    correlation : float
        The true correlation between x1 and x2, from -0.9999 to 0.9999.
    n : int
        The number of rows in a sample, from 8 to 100,000.
    seed : int
        Decides the random numbers.
    repeats : int
        The number of samples, from 2 to 100,000.

    Returns
    -------
    Collinearity
        Its `table` gives the standard deviation of each slope and of the prediction's error.

    Examples
    --------
    >>> import teachsel as ts
    >>> round(ts.simulate.collinearity(correlation=0.9).vif, 2)
    5.26
    """
    n = whole_number("n", n, 8, MAX_ROWS)
    check_range("correlation", correlation, -0.9999, 0.9999)

    def run(samples: range) -> np.ndarray:
        numbers = draws.normal(seed, samples, n + 1, 3)  # the first row is the new case
        return np.stack([_fit(numbers, 0), _fit(numbers, correlation)], axis=1)

    outcomes = in_batches(run, repeats, sample_size=3 * n)
    return Collinearity(correlation, n, np.concatenate(outcomes))


def _fit(numbers: np.ndarray, correlation: float) -> np.ndarray:
    """Each sample's b1, b2 and error of prediction."""
    error = numbers[:, :, 0]
    mixing = np.array([[1, correlation], [0, np.sqrt(1 - correlation**2)]])
    x = numbers[:, :, 1:] @ mixing
    true_mean = x[:, :, 0] + x[:, :, 1]
    y = true_mean + error
    intercepts, slopes = stacked.regress(x, y, used=np.arange(x.shape[1]) > 0)
    prediction = stacked.predict(x[:, :1], intercepts, slopes)
    return np.column_stack([slopes, prediction - true_mean[:, :1]])


@dataclass(frozen=True, eq=False, repr=False)
class Collinearity(Experiment):
    """The result of `ts.simulate.collinearity`.

    Attributes
    ----------
    correlation : float
        The true correlation between x1 and x2.
    n : int
        The number of rows in a sample.
    outcomes : numpy.ndarray
        Every fit: samples x (uncorrelated, correlated) x (b1, b2, error of prediction).
    """

    _picture = "experiments.collinearity"

    correlation: float
    n: int
    outcomes: np.ndarray

    @property
    def vif(self) -> float:
        """The variance inflation factor of the true correlation r: 1 / (1 - r²)."""
        return 1 / (1 - self.correlation**2)

    @property
    def table(self) -> pd.DataFrame:
        """The standard deviations of `b1`, `b2` and the `prediction`'s error, in both cases."""
        deviations = self.outcomes.std(axis=0, ddof=1)
        return pd.DataFrame(deviations, ["uncorrelated", "correlated"], _OUTCOMES)

    @property
    def variance_ratios(self) -> pd.Series:
        """The variances with the correlation, divided by those without it."""
        uncorrelated, correlated = self.outcomes.var(axis=0)
        return pd.Series(correlated / uncorrelated, _OUTCOMES)

    @property
    def finding(self) -> str:
        ratios = self.variance_ratios.map(lambda ratio: digits.fixed(ratio, 2))
        return (
            f"In these samples, a correlation of {self.correlation:g} multiplies the variance of "
            f"b1 by {ratios['b1']} (in theory, by the VIF of {digits.fixed(self.vif, 2)}), and "
            f"that of the predictions by {ratios['prediction']}."
        )
