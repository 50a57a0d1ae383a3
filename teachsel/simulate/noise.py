"""Useless predictors, added one by one to a sample of real teams."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.data.load import load
from teachsel.least_squares.engine import LeastSquares
from teachsel.options import whole_number
from teachsel.simulate import draws, stacked
from teachsel.simulate.experiment import Experiment, check_seed, in_batches

CRITERIA = ("r2", "adj_r2", "cp", "aic", "bic", "aicc")
MOST_USELESS = 100


def noise(useless: int = 30, n: int = 40, seed: int = 0, repeats: int = 200) -> "Noise":
    """Fit WP ~ OBP to a sample of teams, and add columns of random numbers one at a time.

    Each criterion chooses how many of the random columns to keep: none, the first, the first two,
    and so on. One sample is shown in full, and its models are tested on all the other teams. Then
    the choice is repeated on many more samples.

    Parameters
    ----------
    useless : int
        The number of random columns, from 0 to 100, and at most n - 3.
    n : int
        The number of teams in a sample, from 5 to 1,000.
    seed : int
        Decides the teams and the random numbers.
    repeats : int
        The number of samples behind `fooled` and `mean_kept`, from 2 to 100,000.

    Returns
    -------
    Noise
        Its `table` follows the one sample as the columns are added.

    Examples
    --------
    >>> import teachsel as ts
    >>> result = ts.simulate.noise()
    >>> result.table["r2"].is_monotonic_increasing
    True
    >>> result.kept[["aic", "aicc"]].tolist()
    [30, 0]
    """
    n = whole_number("n", n, 5, 1000)
    useless = whole_number("useless", useless, 0, min(n - 3, MOST_USELESS))
    seed = check_seed(seed)
    scores, kept = _one_sample(useless, n, seed)
    teams = _teams()
    generator = np.random.RandomState(seed)

    def run(samples: range) -> np.ndarray:
        rows = np.array([generator.permutation(len(teams))[:n] for _ in samples])
        obp, wp = np.split(teams[rows], 2, axis=2)
        columns = np.concatenate([obp, draws.normal(seed, samples, n, useless), wp], axis=2)
        return _choices(columns)

    choices = in_batches(run, repeats, sample_size=n * (useless + 2))
    return Noise(n, scores, kept, np.concatenate(choices))


@cache
def _teams() -> np.ndarray:
    return load("baseball")[["OBP", "WP"]].to_numpy()


def _one_sample(useless: int, n: int, seed: int) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """Every model's scores, and how many random columns each criterion keeps."""
    obp, wp = _teams().T
    generator = np.random.RandomState(seed)
    order = generator.permutation(len(wp))
    train = order[:n]
    test = np.sort(order[n:])
    # Column by column, so that one more useless predictor leaves the earlier ones as they are.
    train_noise = np.random.RandomState(generator.randint(2**31)).normal(size=(useless, n))
    test_noise = generator.normal(size=(useless, len(test)))
    x_train = np.column_stack([obp[train], train_noise.T])
    x_test = np.column_stack([obp[test], test_noise.T])

    engine = LeastSquares(x_train, wp[train])
    fits = [engine.fit(range(1 + added)) for added in range(useless + 1)]
    sse = np.array([fit.sse for fit in fits])
    n_coefficients = np.array([fit.n_coefficients for fit in fits])
    scores = {name: engine.criteria.value(name, sse, n_coefficients) for name in CRITERIA}
    scores["train_mse"] = sse / n
    scores["mspe"] = np.array([np.mean((wp[test] - fit.predict(x_test)) ** 2) for fit in fits])
    kept = [engine.criteria.loss(name, sse, n_coefficients).argmin() for name in CRITERIA]
    return scores, np.array(kept)


def _choices(columns: np.ndarray) -> np.ndarray:
    """How many random columns each criterion keeps, from each sample's OBP, random columns, WP."""
    n = columns.shape[1]
    # In the last row of the Cholesky factor, entry j squared is the fall in SSE when column j is
    # added, and the last entry squared is the SSE that remains.
    falls = np.linalg.cholesky(stacked.cross_products(columns))[:, -1] ** 2
    sse = np.cumsum(falls[:, ::-1], axis=1)[:, ::-1]
    n_coefficients = np.arange(sse.shape[1]) + 1
    criteria = stacked.criteria_of(n, sse, n_coefficients)
    # The intercept alone is no candidate: OBP is always in the model.
    losses = [criteria.loss(name, sse[:, 1:], n_coefficients[1:]) for name in CRITERIA]
    return np.argmin(losses, axis=2).T


@dataclass(frozen=True, eq=False, repr=False)
class Noise(Experiment):
    """The result of `ts.simulate.noise`.

    Attributes
    ----------
    n : int
        The number of teams in a sample.
    choices : numpy.ndarray
        How many random columns each criterion keeps in each of the many samples: samples x
        criteria, in the order of `fooled`.
    """

    _picture = "experiments.noise"

    n: int
    _scores: dict[str, np.ndarray]
    _kept: np.ndarray
    choices: np.ndarray

    @property
    def table(self) -> pd.DataFrame:
        """The one sample's criteria, `train_mse`, and `mspe` on the other teams, by model."""
        return pd.DataFrame(self._scores, copy=True).rename_axis("useless")

    @property
    def kept(self) -> pd.Series:
        """How many random columns each criterion keeps in the one sample."""
        return pd.Series(self._kept, CRITERIA, name="kept", copy=True)

    @property
    def fooled(self) -> pd.Series:
        """The share of the many samples in which each criterion keeps a random column."""
        return pd.Series((self.choices > 0).mean(axis=0), CRITERIA, name="fooled")

    @property
    def mean_kept(self) -> pd.Series:
        """The mean number of random columns that each criterion keeps in the many samples."""
        return pd.Series(self.choices.mean(axis=0), CRITERIA, name="mean_kept")

    @property
    def finding(self) -> str:
        r2 = self._scores["r2"]
        mspe = self._scores["mspe"]
        useless = len(r2) - 1
        start = f"With OBP alone, R² is {r2[0]:.2f} on these {self.n:,} teams."
        if useless == 0:
            return start
        return (
            f"{start} With {digits.count(useless, 'column')} of random numbers added, R² is "
            f"{r2[-1]:.2f}, and the error on the other teams is multiplied by "
            f"{digits.number(mspe[-1] / mspe[0], 3)}."
        )
