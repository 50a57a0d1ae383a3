"""A known model, its distance from each fitted one, and how often the criteria find it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel.least_squares.engine import LeastSquares
from teachsel.options import check_range, whole_number
from teachsel.simulate.experiment import MAX_ROWS, Experiment, repeat
from teachsel.validation.folds import Folds
from teachsel.validation.held_out import held_out_errors

TRUE_SIZE, CANDIDATES = 3, 8
CRITERIA = ("aic", "bic", "cp", "adj_r2")


def truth(n: int = 100, signal: float = 0.35, seed: int = 0, repeats: int = 200) -> "Truth":
    """Draw from y = signal * (x1 + x2 + x3) + noise, and choose among x1, x1 + x2, ... up to x8.

    `table` gives how often each criterion, and leave-one-out "cv", picks too small, right or too
    large a model. `distances` gives, by size, the mean of 2 x the Kullback-Leibler distance from
    the truth over the n rows, and of AIC and -2 log L, both less the truth's own -2 log L.
    This AIC counts sigma as a parameter, as R's does, since sigma too is estimated.

    >>> import teachsel as ts
    >>> int(ts.simulate.truth().distances["twice_kl"].idxmin())
    3
    """
    n = whole_number("n", n, 15, MAX_ROWS)
    check_range("signal", signal, 0.001, 100)
    each_row, p = Folds.one_each(n), np.arange(CANDIDATES + 1) + 1

    def trial(generator: np.random.RandomState) -> tuple[np.ndarray, list[int]]:
        x, error = generator.normal(size=(n, CANDIDATES)), generator.normal(size=n)
        mean = signal * x[:, :TRUE_SIZE].sum(axis=1)
        engine = LeastSquares(x, mean + error)
        fits = [engine.fit(range(size)) for size in p - 1]
        sse = np.array([fit.sse for fit in fits])
        bias = np.array([((fit.predict(x) - mean) ** 2).mean() for fit in fits])
        # Between normal distributions: the truth has variance 1, the fitted model SSE / n.
        twice_kl = n * (np.log(sse / n) + (1 + bias) / (sse / n) - 1)
        truths_own = n * np.log(2 * np.pi) + error @ error
        misfit = engine.criteria.value("aic", sse, p) - 2 * p - truths_own
        losses = [engine.criteria.loss(name, sse, p) for name in CRITERIA]
        losses.append(np.array([(held_out_errors(fit, each_row)[0] ** 2).sum() for fit in fits]))
        curves = np.array([twice_kl, misfit + 2 * (p + 1), misfit])
        return curves, [int(loss.argmin()) for loss in losses]

    curves, picks = zip(*repeat(trial, repeats, seed), strict=True)
    return Truth(n, np.array(curves), np.array(picks))


@dataclass(frozen=True, eq=False, repr=False)
class Truth(Experiment):
    _picture = "experiments.truth"

    n: int
    curves: np.ndarray  # samples x (twice_kl, aic, misfit) x sizes
    picks: np.ndarray  # samples x criteria

    @property
    def table(self) -> pd.DataFrame:
        signs = {"too_small": -1, "right": 0, "too_large": 1}
        shares = {name: (np.sign(self.picks - TRUE_SIZE) == s).mean(0) for name, s in signs.items()}
        return pd.DataFrame(shares, [*CRITERIA, "cv"])

    @property
    def distances(self) -> pd.DataFrame:
        columns = ["twice_kl", "aic", "misfit"]
        return pd.DataFrame(self.curves.mean(axis=0).T, columns=columns).rename_axis("size")

    @property
    def finding(self) -> str:
        right, closest = self.table["right"], self.distances["twice_kl"].idxmin()
        return (
            f"The truth has {TRUE_SIZE} terms, and on average the fit of size {closest} is closest "
            f"to it. AIC finds the true model in {right['aic']:.0%} of samples, and BIC in "
            f"{right['bic']:.0%}."
        )
