"""Which method predicts best, and when? Six methods meet the same simulated samples."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel.options import check_range, whole_number
from teachsel.shrinkage.ranking import BUILT_IN_NAMES, verdict
from teachsel.simulate.contest_methods import fit_all
from teachsel.simulate.draws import normal
from teachsel.simulate.experiment import MAX_ROWS, Experiment, in_batches

N_PREDICTORS = 10  # few enough to try all 1,024 subsets in every sample
MIN_ROWS = 15
NOISE_VARIANCE = 1.0


def contest(
    effects: int = 2,
    r2: float = 0.7,
    correlation: float = 0.3,
    n: int = 50,
    seed: int = 0,
    repeats: int = 100,
) -> "Contest":
    """Fit six methods to the same simulated samples, and score their predictions of new data.

    Each sample has 10 normal predictors and normal noise with variance 1. The methods are the full
    model, the best of all 1,024 subsets by AIC and by BIC, forward stepwise by AIC, the lasso and
    ridge. The last two take the best of 30 penalties by five-fold cross-validation in each sample.

    The true model is known, so each fitted model's error on new data is computed exactly, as if
    the test set had no end. The noise alone gives an error of 1, and no method can do better.

    Parameters
    ----------
    effects : int, default 2
        How many of the 10 predictors have a true slope. These slopes are equal and positive, and
        they share the signal: a few effects are large, and many effects are small.
    r2 : float, default 0.7
        The strength of the signal: the share of the variance of y that the true model explains.
        From 0 to 0.99.
    correlation : float, default 0.3
        The correlation between every two predictors, from 0 to 0.99.
    n : int, default 50
        The rows in each sample, at least 15.
    seed : int, default 0
        Chooses the random numbers. The other parameters don't change them.
    repeats : int, default 100
        The number of samples.

    Returns
    -------
    Contest

    Examples
    --------
    >>> import teachsel as ts
    >>> ts.simulate.contest(effects=2, r2=0.7).winner
    'bic'
    >>> ts.simulate.contest(effects=10, r2=0.7).winner
    'ridge'
    """
    effects = whole_number("effects", effects, 1, N_PREDICTORS)
    check_range("r2", r2, 0, 0.99)
    check_range("correlation", correlation, 0, 0.99)
    n = whole_number("n", n, MIN_ROWS, MAX_ROWS)
    truth = TrueModel(effects, r2, correlation)

    def run(samples: range) -> tuple[np.ndarray, np.ndarray]:
        intercepts, slopes = fit_all(truth.draw(seed, samples, n))
        return truth.mspe(intercepts, slopes).T, np.count_nonzero(slopes, axis=2).T

    batches = in_batches(run, repeats, sample_size=max(n * N_PREDICTORS, 2**N_PREDICTORS))
    errors, sizes = zip(*batches, strict=True)
    return Contest(truth, n, np.concatenate(errors), np.concatenate(sizes))


@dataclass(frozen=True)
class TrueModel:
    """y = slope x (the sum of the first `effects` predictors) + noise with variance 1."""

    effects: int
    r2: float
    correlation: float

    @property
    def covariance(self) -> np.ndarray:
        return self.correlation + (1 - self.correlation) * np.eye(N_PREDICTORS)

    @property
    def slopes(self) -> np.ndarray:
        is_real = (np.arange(N_PREDICTORS) < self.effects).astype(float)
        variance_of_sum = is_real @ self.covariance @ is_real
        variance_of_signal = NOISE_VARIANCE * self.r2 / (1 - self.r2)
        return is_real * np.sqrt(variance_of_signal / variance_of_sum)

    def draw(self, seed: int, samples: range, n: int) -> np.ndarray:
        """An array of samples x rows x (the predictors, then y)."""
        numbers = normal(seed, samples, n, N_PREDICTORS + 1)
        noise = np.sqrt(NOISE_VARIANCE) * numbers[:, :, 0]
        x = numbers[:, :, 1:] @ np.linalg.cholesky(self.covariance).T
        return np.dstack([x, x @ self.slopes + noise])

    def mspe(self, intercepts: np.ndarray, slopes: np.ndarray) -> np.ndarray:
        """The expected squared error of fitted models on a new row."""
        mistakes = slopes - self.slopes
        from_slopes = ((mistakes @ self.covariance) * mistakes).sum(axis=-1)
        return NOISE_VARIANCE + intercepts**2 + from_slopes


@dataclass(frozen=True, eq=False, repr=False)
class Contest(Experiment):
    """The result of `contest`.

    Attributes
    ----------
    table : DataFrame
        By method ("full", "aic", "bic", "forward", "lasso", "ridge"): `mspe`, the error on new
        data averaged over the samples, and its standard error `se`; `difference` from the winner,
        and its standard error `se_difference`, which pairs the methods sample by sample; and
        `size`, the average number of predictors used.
    errors : DataFrame
        Each method's error on new data, with a row for each sample.
    winner : str
        The method with the lowest `mspe`.
    finding : str
        The result in words.
    """

    _picture = "experiments.contest"

    truth: TrueModel
    n: int
    mspe: np.ndarray  # samples x methods
    sizes: np.ndarray  # samples x methods

    @property
    def errors(self) -> pd.DataFrame:
        return pd.DataFrame(self.mspe, columns=list(BUILT_IN_NAMES), copy=True).rename_axis(
            "sample"
        )

    @property
    def winner(self) -> str:
        return list(BUILT_IN_NAMES)[self.mspe.mean(axis=0).argmin()]

    @property
    def table(self) -> pd.DataFrame:
        means = self.mspe.mean(axis=0)
        differences = self.mspe - self.mspe[:, [means.argmin()]]
        root_repeats = np.sqrt(len(self.mspe))
        columns = {
            "mspe": means,
            "se": self.mspe.std(axis=0, ddof=1) / root_repeats,
            "difference": differences.mean(axis=0),
            "se_difference": differences.std(axis=0, ddof=1) / root_repeats,
            "size": self.sizes.mean(axis=0),
        }
        return pd.DataFrame(columns, pd.Index(list(BUILT_IN_NAMES), name="method"))

    @property
    def finding(self) -> str:
        return verdict(self.table)
