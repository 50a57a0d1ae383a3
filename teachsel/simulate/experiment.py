"""What the experiments share: the form of a result, the limits, and working in batches."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
import pandas as pd

from teachsel.linear.result import Plottable
from teachsel.options import whole_number
from teachsel.progress import counted
from teachsel.threads import one_thread

MAX_REPEATS = 100_000
MAX_ROWS = 100_000
MAX_PREDICTORS = 1_000

# A batch of about 2 MB stays in the processor's cache, and memory does not grow with the repeats.
_NUMBERS_IN_A_BATCH = 250_000

T = TypeVar("T")


class Experiment(Plottable):
    """The result of a simulation: a `table`, a `finding` in words, and `plot()`."""

    @property
    def notes(self) -> tuple[str, ...]:
        """What was left out, and why."""
        return ()

    @property
    def table(self) -> pd.DataFrame:
        """The main numbers."""
        raise NotImplementedError

    @property
    def finding(self) -> str:
        """What this run shows, in a sentence or two."""
        raise NotImplementedError

    def _summary(self) -> tuple[str, pd.DataFrame, list[str]]:
        return self.finding, self.table, list(self.notes)


def check_seed(seed: int) -> int:
    return whole_number("seed", seed, 0, 2**32 - 1)


def check_repeats(repeats: int) -> int:
    return whole_number("repeats", repeats, 2, MAX_REPEATS)


def in_batches(run: Callable[[range], T], repeats: int, sample_size: int) -> list[T]:
    """Call `run` with the numbers of a few samples at a time, and list what it returns.

    `sample_size` is how many numbers one sample adds to the largest array that `run` makes.
    """
    samples = range(check_repeats(repeats))
    _keep_freed_memory()
    with one_thread():
        return [run(batch) for batch in batches(samples, sample_size)]


def batches(samples: range, sample_size: int) -> Iterator[range]:
    """The samples, a few at a time."""
    step = max(1, _NUMBERS_IN_A_BATCH // sample_size)
    firsts = range(0, len(samples), step)
    return counted([samples[first : first + step] for first in firsts], "groups of samples")


def _keep_freed_memory() -> None:
    """Let each batch reuse the memory of the one before, which makes a run up to twice as fast.

    On Linux, malloc gives freed memory back to the system, and getting it again is slow. But it
    keeps as much as the largest block that it has freed (see `man mallopt`). So free a large one.
    """
    np.empty(8 * _NUMBERS_IN_A_BATCH)
