"""Freedman's paradox: screen pure noise, refit, and find "significant" effects."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from teachsel.least_squares.engine import LeastSquares
from teachsel.options import check_range, whole_number
from teachsel.simulate.experiment import (
    MAX_PREDICTORS,
    MAX_ROWS,
    Experiment,
    repeat,
    strongest,
)

METHODS = ("no selection", "same data", "split")


def freedman(
    predictors: int = 50, screen: float = 0.1, n: int = 100, seed: int = 0, repeats: int = 200
) -> "Freedman":
    """Keep the noise columns whose own p-value is below `screen`, and refit with those alone.

    "same data" screens and refits on all rows; "split" screens on one half and refits on the other;
    "no selection" fits as many columns, chosen blind. At most n / 4 columns pass. `table` gives the
    mean numbers `kept` and `significant` at 5%, and the `coverage` of the 95% intervals.

    >>> import teachsel as ts
    >>> coverage = ts.simulate.freedman().table["coverage"]
    >>> bool(coverage["same data"] < 0.7 < 0.9 < coverage["split"])
    True
    """
    n = whole_number("n", n, 20, MAX_ROWS // 10)
    predictors = whole_number("predictors", predictors, 1, MAX_PREDICTORS)
    check_range("screen", screen, 0.001, 1)

    def trial(generator: np.random.RandomState) -> list[np.ndarray]:
        x, y = generator.normal(size=(n, predictors)), generator.normal(size=n)
        passed, passed_first = (strongest(x[:end], y[:end], n // 4, screen) for end in (n, n // 2))
        return [
            _intervals(x[:, : len(passed)], y),
            _intervals(x[:, passed], y),
            _intervals(x[n // 2 :, passed_first], y[n // 2 :]),
        ]

    return Freedman(predictors, tuple(zip(*repeat(trial, repeats, seed), strict=True)))


def _intervals(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    fit = LeastSquares(x, y).fit(range(x.shape[1]))
    estimate, se, _, _ = fit.coefficients()
    reach = special.stdtrit(fit.df_residual, 0.975) * se
    return np.column_stack([estimate - reach, estimate + reach])[1:]


def misses(intervals: np.ndarray) -> np.ndarray:
    """Every true slope is 0, so an interval that misses it is a "significant" finding."""
    return intervals[:, 0] * intervals[:, 1] > 0


@dataclass(frozen=True, eq=False, repr=False)
class Freedman(Experiment):
    _picture = "experiments.freedman"

    predictors: int
    intervals: tuple[tuple[np.ndarray, ...], ...]  # methods x samples x slopes x (low, high)

    @property
    def table(self) -> pd.DataFrame:
        counts = [[(len(each), misses(each).sum()) for each in method] for method in self.intervals]
        table = pd.DataFrame(np.mean(counts, axis=1), METHODS, ["kept", "significant"])
        return table.assign(coverage=1 - table["significant"] / table["kept"])

    @property
    def finding(self) -> str:
        coverage = self.table["coverage"]
        if coverage.isna().any():
            return "Hardly any predictor passes so strict a screen. Loosen it, or add predictors."
        return (
            f"All {self.predictors} predictors are noise. After screening and refitting, "
            f"{1 - coverage['same data']:.0%} of the survivors are “significant”; with separate "
            f"rows for the two jobs, {1 - coverage['split']:.0%} are."
        )
