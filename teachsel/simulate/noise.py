"""Useless predictors, added one by one to a sample of real teams."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.data.load import load
from teachsel.least_squares.criteria import IN_SAMPLE
from teachsel.least_squares.engine import LeastSquares
from teachsel.options import whole_number
from teachsel.simulate.experiment import Experiment, repeat

MOST_USELESS = 100


def noise(useless: int = 30, n: int = 40, seed: int = 0, repeats: int = 200) -> "Noise":
    """Fit WP ~ OBP to `n` teams, add random columns, and test on the other teams.

    `table` follows one sample. `fooled` is the share of all samples in which each criterion
    prefers a model with some of the random columns.

    >>> import teachsel as ts
    >>> table = ts.simulate.noise().table
    >>> table["r2"].is_monotonic_increasing, bool(table["mspe"][30] > table["mspe"][0])
    (True, True)
    """
    n = whole_number("n", n, 5, 1000)
    useless = whole_number("useless", useless, 0, min(n - 3, MOST_USELESS))
    obp, wp = load("baseball")[["OBP", "WP"]].to_numpy().T
    p = np.arange(useless + 1) + 2

    def trial(generator: np.random.RandomState) -> tuple[np.ndarray, LeastSquares]:
        rows = generator.permutation(len(wp))[:n]
        # Column by column, so that one more useless predictor leaves the earlier ones as they are.
        columns = np.random.RandomState(generator.randint(2**31)).normal(size=(useless, n))
        return rows, LeastSquares(np.column_stack([obp[rows], *columns]), wp[rows])

    def picks(generator: np.random.RandomState) -> list[int]:
        engine = trial(generator)[1]
        sse = engine.nested_sse()[1:]
        return [int(engine.criteria.loss(name, sse, p).argmin()) for name in IN_SAMPLE]

    kept = np.array(repeat(picks, repeats, seed))
    rows, engine = trial(generator := np.random.RandomState(seed))  # the first sample again
    others = np.delete(np.arange(len(wp)), rows)
    new = np.column_stack([obp[others], *generator.normal(size=(useless, len(others)))])
    fits = [engine.fit(range(k + 1)) for k in range(useless + 1)]
    sse = np.array([fit.sse for fit in fits])
    scores = {name: engine.criteria.value(name, sse, p) for name in IN_SAMPLE}
    mspe = np.array([np.mean((wp[others] - fit.predict(new)) ** 2) for fit in fits])
    return Noise(n, {**scores, "train_mse": sse / n, "mspe": mspe}, kept)


@dataclass(frozen=True, eq=False, repr=False)
class Noise(Experiment):
    _picture = "experiments.noise"

    n: int
    scores: dict[str, np.ndarray]  # of the first sample, by the number of useless predictors
    kept: np.ndarray  # useless predictors in each criterion's pick: samples x criteria

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.scores, copy=True).rename_axis("useless")

    @property
    def fooled(self) -> pd.Series:
        return pd.Series((self.kept > 0).mean(axis=0), IN_SAMPLE, name="fooled")

    @property
    def finding(self) -> str:
        r2, mspe = self.scores["r2"], self.scores["mspe"]
        if len(r2) == 1:
            return f"With OBP alone, R² is {r2[0]:.2f} on these {self.n} teams."
        return (
            f"Adding {digits.count(len(r2) - 1, 'column')} of random numbers lifts R² from "
            f"{r2[0]:.2f} to {r2[-1]:.2f}, and multiplies the error on other teams by "
            f"{digits.number(mspe[-1] / mspe[0], 3)}."
        )
