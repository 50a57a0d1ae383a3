"""Freedman's paradox: screen pure noise, refit, and find "significant" effects."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import special

from teachsel import digits
from teachsel.errors import listed
from teachsel.options import check_range, whole_number
from teachsel.simulate import draws, stacked
from teachsel.simulate.experiment import MAX_PREDICTORS, Experiment, in_batches

METHODS = ("no selection", "same data", "split")
LEVEL = 0.95
N_EXAMPLES = 30
_FEWEST_UNSCREENED = 5  # with fewer intervals, chance would move the coverage far from 95%


def freedman(
    predictors: int = 50, screen: float = 0.1, n: int = 100, seed: int = 0, repeats: int = 200
) -> "Freedman":
    """Keep the noise predictors that look good alone, refit with them, and check the intervals.

    Every true slope is 0, so a 95% interval that misses 0 is a false "significant" result. Three
    methods are compared. "same data" screens and refits on all the rows. "split" screens on the
    first half and refits on the second. "no selection" fits the first few predictors without
    looking at the data: as many as pass the screen on average, but at least five if there are five.

    Every predictor that passes is kept. If a sample has too few rows to fit them all, it gives no
    intervals, and the result says so.

    Parameters
    ----------
    predictors : int
        The number of noise predictors, from 1 to 1,000.
    screen : float
        A predictor passes if its p-value, when it is tested alone, is below this. From 0.001 to 1.
    n : int
        The number of rows in a sample, from 20 to 10,000.
    seed : int
        Decides the random numbers.
    repeats : int
        The number of samples, from 2 to 100,000.

    Returns
    -------
    Freedman
        Its `table` gives the coverage of each method's intervals.

    Examples
    --------
    >>> import teachsel as ts
    >>> coverage = ts.simulate.freedman().table["coverage"]
    >>> bool(coverage["same data"] < 0.7 < 0.9 < coverage["split"])
    True
    """
    n = whole_number("n", n, 20, 10_000)
    predictors = whole_number("predictors", predictors, 1, MAX_PREDICTORS)
    check_range("screen", screen, 0.001, 1)
    half = n // 2
    screened_rows = np.array([np.arange(n) < n, np.arange(n) < half])
    # This count must not depend on the sample, or it would be a selection too.
    n_unscreened = max(_FEWEST_UNSCREENED, round(predictors * screen))
    unscreened = np.arange(predictors) < n_unscreened
    tallies = {method: Tally() for method in METHODS}

    def run(samples: range) -> None:
        numbers = draws.normal(seed, samples, n, 1 + predictors)
        r2 = stacked.r2_alone(numbers, screened_rows)
        tallies["no selection"].add(numbers, np.tile(unscreened, (len(samples), 1)))
        tallies["same data"].add(numbers, r2[:, 0] > _critical_r2(screen, n))
        tallies["split"].add(numbers[:, half:], r2[:, 1] > _critical_r2(screen, half))

    in_batches(run, repeats, sample_size=n * (1 + predictors))
    return Freedman(predictors, n, tallies)


def _critical_r2(p_value: float, n: int) -> float:
    """The R² at which one predictor alone has this p-value."""
    t = special.stdtrit(n - 2, p_value / 2)
    return float(t**2 / (t**2 + n - 2))


def intervals(columns: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """The intervals for the slopes of the `kept` predictors, sample after sample: slopes x 2.

    `columns` has y and then all the predictors.
    """
    n_kept = kept.sum(axis=1, keepdims=True)
    width = n_kept.max(initial=0)
    kept_first = np.argsort(~kept, axis=1, kind="stable")[:, :width]
    y_and_kept = np.column_stack([np.zeros(len(kept), dtype=int), 1 + kept_first])
    taken = stacked.take_columns(columns, y_and_kept)
    products = stacked.cross_products(taken)
    # The samples keep different numbers of predictors, so some have others as padding. Making
    # those independent of everything gives them a slope of 0.
    real = np.arange(width) < n_kept
    xx = np.where(real[:, :, None] & real[:, None, :], products[:, 1:, 1:], np.eye(width))
    xy = products[:, 1:, 0] * real
    inverse = np.linalg.inv(xx)
    slopes = np.vecdot(inverse, xy[:, None, :])
    residuals = stacked.centred(taken[:, :, :1] - taken[:, :, 1:] @ slopes[:, :, None])
    sse = (residuals**2).sum(axis=1)
    df_residual = columns.shape[1] - n_kept - 1
    se = np.sqrt(sse / df_residual * inverse.diagonal(axis1=1, axis2=2))
    margin = special.stdtrit(df_residual, (1 + LEVEL) / 2) * se
    return np.stack([slopes - margin, slopes + margin], axis=2)[real]


def misses_zero(intervals: np.ndarray) -> np.ndarray:
    lower, upper = intervals.T
    return (lower > 0) | (upper < 0)


@dataclass
class Tally:
    """One method's running totals, and its first few intervals."""

    n_samples: int = 0
    n_fitted: int = 0  # samples with enough rows for the predictors that they keep
    n_kept: int = 0
    n_intervals: int = 0
    n_significant: int = 0
    examples: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))

    def add(self, columns: np.ndarray, kept: np.ndarray) -> None:
        """Refit some more samples with their `kept` predictors, and count the results."""
        # One row goes to the intercept, and one more is needed to estimate sigma.
        can_fit = kept.sum(axis=1) <= columns.shape[1] - 2
        found = intervals(columns, kept & can_fit[:, None])
        self.n_samples += len(columns)
        self.n_fitted += int(can_fit.sum())
        self.n_kept += int(kept.sum())
        self.n_intervals += len(found)
        self.n_significant += int(misses_zero(found).sum())
        self.examples = np.concatenate([self.examples, found])[:N_EXAMPLES]

    @property
    def coverage(self) -> float:
        return 1 - self.n_significant / self.n_intervals if self.n_intervals else np.nan


@dataclass(frozen=True, eq=False, repr=False)
class Freedman(Experiment):
    """The result of `ts.simulate.freedman`.

    Attributes
    ----------
    predictors : int
        The number of noise predictors.
    n : int
        The number of rows in a sample.
    tallies : dict
        For each method, its totals over all the samples and its first 30 intervals.
    """

    _picture = "experiments.freedman"

    predictors: int
    n: int
    tallies: dict[str, Tally]

    @property
    def table(self) -> pd.DataFrame:
        """A row for each method.

        `kept` and `significant` are mean numbers of predictors in a sample. `coverage` is the
        share of the 95% intervals that contain the true slope, and `intervals` is their number.
        `fitted` is the share of the samples that have enough rows for the fit. Only those give
        intervals and count towards `significant`.
        """
        rows = [
            {
                "kept": tally.n_kept / tally.n_samples,
                "significant": tally.n_significant / tally.n_fitted if tally.n_fitted else np.nan,
                "coverage": tally.coverage,
                "intervals": tally.n_intervals,
                "fitted": tally.n_fitted / tally.n_samples,
            }
            for tally in self.tallies.values()
        ]
        return pd.DataFrame(rows, list(self.tallies))

    @property
    def finding(self) -> str:
        same_data = _outcome(self.tallies["same data"])
        split = _outcome(self.tallies["split"])
        return f"Every true slope is 0. On the same data, {same_data}. With a split, {split}."

    @property
    def notes(self) -> tuple[str, ...]:
        """How many samples could not be fitted, if any."""
        left_out = [
            f"{tally.n_samples - tally.n_fitted:,} for “{method}”"
            for method, tally in self.tallies.items()
            if tally.n_fitted < tally.n_samples
        ]
        if not left_out:
            return ()
        return (
            f"Samples left out, with too few rows for the kept predictors: {listed(left_out)}.",
        )


def _outcome(tally: Tally) -> str:
    if tally.n_intervals:
        counts = f"{tally.n_significant:,} of {digits.count(tally.n_intervals, 'slope')}"
        verb = "is" if tally.n_significant == 1 else "are"
        return f"{counts} ({digits.percent(1 - tally.coverage)}) {verb} significant"
    if tally.n_kept:
        return "there are too few rows to fit the kept predictors"
    return "no predictor passes the screen"
