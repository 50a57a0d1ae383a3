"""Compare one row's numbers with the sums, means and so on of other rows."""

import numpy as np
import pandas as pd

_MOST_DECIMALS = 8
_ROWS_FOR_DECIMALS = 200
# A published mean can be weighted, or come from unrounded values. In standard deviations:
_MEAN_TOLERANCE = 0.05
# Rounded values don't add up exactly. As a share of the sum:
_SUM_TOLERANCE = 1e-3
# 1 + 2 + 3 = 6 is no sign of a total.
_FEWEST_ADDENDS = 4
_PANDAS_NAMES = {"sd": "std", "variance": "var", "se": "sem"}


class Comparison:
    """One row beside the rows that it may summarise. Only the cells that it fills count.

    >>> others = np.array([[1, 0.2], [2, 0.4], [3, 0.3], [5, 0.7]])
    >>> Comparison(np.array([11, 0.4]), others).wholly("sum")  # A total gives the mean of a rate.
    True
    """

    def __init__(self, row: np.ndarray, others: np.ndarray) -> None:
        filled = np.isfinite(row)
        self._row = row[filled]
        others = others[:, filled]
        self._others = pd.DataFrame(np.where(np.isfinite(others), others, np.nan))
        with np.errstate(all="ignore"):
            self._sd = self._others.std().to_numpy()
        self._decimals = _decimals(np.vstack([self._row, others[:_ROWS_FOR_DECIMALS]]))
        self._rounding = 0.5 * 10.0**-self._decimals

        # A constant column says nothing, unless the row differs from it.
        self._telling = (self._sd > 0) | (self._row != self._others.max().to_numpy())
        self._telling &= self._others.count().to_numpy() >= 2
        self.n_columns = int(self._telling.sum())

    def mostly(self, statistic: str) -> bool:
        """Whether the row has this statistic in more than half of its columns."""
        return 2 * self._n_matches(statistic) > self.n_columns

    def wholly(self, statistic: str) -> bool:
        return self._n_matches(statistic) == self.n_columns > 0

    def distinct_sums(self) -> np.ndarray:
        """The columns in which the row is the sum of several values, none of them negative."""
        has_addends = (self._others > 0).sum().to_numpy() >= _FEWEST_ADDENDS
        return self._matches("sum") & has_addends & (self._others.min().to_numpy() >= 0)

    def chance_of(self, sums: np.ndarray) -> float:
        """Roughly, the chance that values of this size equal these sums by accident."""
        error = np.abs(self._row - self._others.sum().to_numpy())
        return float(np.prod(np.maximum(error, self._rounding)[sums] / self._row[sums]))

    def _n_matches(self, statistic: str) -> int:
        matches = self._matches(statistic)
        if statistic == "sum" and matches.any():
            matches = matches | self._matches("mean")
        return int(np.sum(matches & self._telling))

    def _matches(self, statistic: str) -> np.ndarray:
        with np.errstate(all="ignore"):
            expected = self._others.agg(_PANDAS_NAMES.get(statistic, statistic)).to_numpy(float)
            if statistic == "sum":
                slack = _SUM_TOLERANCE * np.abs(expected) * (self._decimals > 0)
            elif statistic == "mean":
                slack = _MEAN_TOLERANCE * self._sd
            else:
                slack = 0
            return np.abs(self._row - expected) <= self._rounding + slack


def has_more_decimals(row: np.ndarray, others: np.ndarray) -> bool:
    """Whether a row has more decimals than the others in some column, as a computed mean has."""
    return bool(np.any(_decimals(row[np.newaxis]) > _decimals(others[:_ROWS_FOR_DECIMALS])))


def _decimals(rows: np.ndarray) -> np.ndarray:
    """The most decimals that any value has, for each column."""
    decimals = np.zeros(rows.shape[1])
    with np.errstate(all="ignore"):
        for digits in range(_MOST_DECIMALS):
            decimals += (np.abs(rows.round(digits) - rows) > 1e-12 * np.abs(rows)).any(axis=0)
    return decimals
