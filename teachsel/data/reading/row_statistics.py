"""Compare a row's numbers with the sums, means and so on of a group of other rows."""

import warnings
from collections.abc import Callable

import numpy as np

_MOST_DECIMALS = 8
_ROWS_FOR_DECIMALS = 200
# A published mean can be weighted, or come from unrounded values. In standard deviations:
_MEAN_TOLERANCE = 0.05
# Rounded values don't add up exactly. As a share of the sum:
_SUM_TOLERANCE = 1e-3
# 1 + 2 + 3 = 6 is no sign of a total.
_FEWEST_ADDENDS = 4

_STATISTICS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "sum": lambda rows: np.nansum(rows, axis=0),
    "mean": lambda rows: np.nanmean(rows, axis=0),
    "median": lambda rows: np.nanmedian(rows, axis=0),
    "sd": lambda rows: np.nanstd(rows, axis=0, ddof=1),
    "variance": lambda rows: np.nanvar(rows, axis=0, ddof=1),
    "se": lambda rows: np.nanstd(rows, axis=0, ddof=1) / np.sqrt(np.isfinite(rows).sum(axis=0)),
    "min": lambda rows: np.nanmin(rows, axis=0, initial=np.inf),
    "max": lambda rows: np.nanmax(rows, axis=0, initial=-np.inf),
    "count": lambda rows: np.isfinite(rows).sum(axis=0),
    "addends": lambda rows: (rows > 0).sum(axis=0),
}


class Group:
    """Rows that another row may summarise.

    >>> group = Group(np.array([[1, 0.2], [2, 0.4], [3, 0.3], [5, 0.7]]))
    >>> group.agreement(np.array([11, 0.4]), "sum")  # A row of totals gives the mean of a rate.
    1.0
    """

    def __init__(self, rows: np.ndarray) -> None:
        self._rows = rows
        self._decimals = decimals(rows)
        self._known: dict[str, np.ndarray] = {}

    def agreement(self, row: np.ndarray, statistic: str) -> float:
        """The share of the row's telling cells that hold this statistic."""
        telling = self.telling(row)
        matches = self._matches(row, statistic) & telling
        if statistic == "sum" and matches.any():
            matches |= self._matches(row, "mean") & telling
        return float(matches.sum() / max(telling.sum(), 1))

    def telling(self, row: np.ndarray) -> np.ndarray:
        """The cells that say something: not empty, and not the value that every row has."""
        is_constant = (row == self._get("min")) & (row == self._get("max"))
        return np.isfinite(row) & (self._get("count") > 0) & ~is_constant

    def clear_sums(self, row: np.ndarray) -> np.ndarray:
        """The columns in which the row is the sum of several values, none of them negative."""
        is_count = (self._get("addends") >= _FEWEST_ADDENDS) & (self._get("min") >= 0)
        return self._matches(row, "sum") & is_count

    def chance_of_sums(self, row: np.ndarray) -> float:
        """Roughly, the chance that values of this size equal the clear sums by accident."""
        error = np.maximum(np.abs(row - self._get("sum")), self._rounding(row))
        sums = self.clear_sums(row)
        return float(np.prod(error[sums] / self._get("sum")[sums]))

    def _get(self, statistic: str) -> np.ndarray:
        if statistic not in self._known:
            # An empty column gives NaN, which matches nothing.
            with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
                self._known[statistic] = _STATISTICS[statistic](self._rows)
        return self._known[statistic]

    def _rounding(self, row: np.ndarray) -> np.ndarray:
        """Half of the last digit that each column shows."""
        return 0.5 * 10.0 ** -np.maximum(self._decimals, decimals(row[np.newaxis]))

    def _matches(self, row: np.ndarray, statistic: str) -> np.ndarray:
        expected = self._get(statistic)
        tolerance = self._rounding(row)
        if statistic == "sum":
            tolerance += _SUM_TOLERANCE * np.abs(expected) * (self._decimals > 0)
        elif statistic == "mean":
            tolerance += _MEAN_TOLERANCE * self._get("sd")
        return np.abs(row - expected) <= tolerance


def decimals(rows: np.ndarray) -> np.ndarray:
    """The most decimals that a value has, for each column. The first rows are enough."""
    sample = rows[:_ROWS_FOR_DECIMALS]
    counts = np.zeros(rows.shape[1])
    for digits in range(_MOST_DECIMALS):
        has_more = (sample.round(digits) != sample) & np.isfinite(sample)
        if not has_more.any():
            break
        counts += has_more.any(axis=0)
    return counts
