"""Two correlated predictors: their estimates spread, and the predictions don't."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.least_squares.engine import LeastSquares
from teachsel.options import check_range, whole_number
from teachsel.simulate.experiment import MAX_ROWS, Experiment, repeat


def collinearity(
    correlation: float = 0.95, n: int = 50, seed: int = 0, repeats: int = 500
) -> "Collinearity":
    """Fit y = x1 + x2 + noise to many samples, with and without a correlation between x1 and x2.

    `table` gives the standard deviation of each slope, and of the error in the predicted mean of a
    new case that is drawn like the others. Both rows use the same random numbers.

    >>> import teachsel as ts
    >>> round(ts.simulate.collinearity(correlation=0.9).vif, 2)
    5.26
    """
    n = whole_number("n", n, 8, MAX_ROWS)
    check_range("correlation", correlation, -0.9999, 0.9999)

    def trial(generator: np.random.RandomState) -> list[list[float]]:
        z, error = generator.normal(size=(n + 1, 2)), generator.normal(size=n)
        outcomes = []
        for r in (0, correlation):
            x = z @ np.array([[1, r], [0, np.sqrt(1 - r**2)]])
            fit = LeastSquares(x[:n], x[:n].sum(axis=1) + error).fit((0, 1))
            outcomes.append([*fit.slopes, fit.predict(x[n:])[0] - x[n].sum()])
        return outcomes

    return Collinearity(correlation, n, np.array(repeat(trial, repeats, seed)))


@dataclass(frozen=True, eq=False, repr=False)
class Collinearity(Experiment):
    _picture = "experiments.collinearity"

    correlation: float
    n: int
    outcomes: np.ndarray  # samples x (uncorrelated, correlated) x (b1, b2, prediction error)

    @property
    def vif(self) -> float:
        return 1 / (1 - self.correlation**2)

    @property
    def table(self) -> pd.DataFrame:
        spreads = self.outcomes.std(axis=0, ddof=1)
        return pd.DataFrame(spreads, ["uncorrelated", "correlated"], ["b1", "b2", "prediction"])

    @property
    def variance_ratios(self) -> pd.Series:
        return (self.table.loc["correlated"] / self.table.loc["uncorrelated"]) ** 2

    @property
    def finding(self) -> str:
        b1, _, prediction = (digits.number(ratio, 3) for ratio in self.variance_ratios)
        return (
            f"A correlation of {self.correlation:g} multiplies the variance of b1 by {b1}, where "
            f"the VIF says {digits.number(self.vif, 3)}, and that of the predictions by "
            f"{prediction}."
        )
