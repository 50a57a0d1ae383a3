"""What the experiments share."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import pandas as pd

from teachsel.least_squares.criteria import nested_f
from teachsel.linear.result import Plottable
from teachsel.options import whole_number
from teachsel.progress import counted
from teachsel.threads import one_thread

MAX_REPEATS, MAX_ROWS, MAX_PREDICTORS = 100_000, 100_000, 1_000
T = TypeVar("T")


class Experiment(Plottable):
    @property
    def table(self) -> pd.DataFrame:
        raise NotImplementedError

    @property
    def finding(self) -> str:
        """What this run shows, in a sentence."""
        raise NotImplementedError

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        return self.finding, self.table, []


def repeat(trial: Callable[[np.random.RandomState], T], repeats: int, seed: int) -> list[T]:
    """Run a trial many times. RandomState is frozen, so a seed means the same in any NumPy."""
    generator = np.random.RandomState(whole_number("seed", seed, 0, 2**32 - 1))
    samples = range(whole_number("repeats", repeats, 2, MAX_REPEATS))
    with one_thread():
        return [trial(generator) for _ in counted(samples, "samples")]


def strongest(x: np.ndarray, y: np.ndarray, most: int, below: float = 1.0) -> np.ndarray:
    """Screening: the predictors with the smallest p-values, each tested alone."""
    x, y = x - x.mean(axis=0), y - y.mean()
    r2 = (y @ x) ** 2 / np.einsum("ij,ij->j", x, x) / (y @ y)
    order = np.argsort(-r2)[:most]
    return order[nested_f(1, 1 - r2[order], 1, len(y) - 2)[1] <= below]
