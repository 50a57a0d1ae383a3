"""Random splits of a table into training and test rows."""

import math
from numbers import Integral, Real

import numpy as np
import pandas as pd

from teachsel.data.tables import check_table
from teachsel.errors import InputError, unknown

_STATE_WORDS = 624  # the size of the Mersenne Twister's state
# set.seed() fills that state from a simpler generator, whose first values it discards.
_R_MULTIPLIER = 69069
_R_DISCARDED_WORDS = 51


def split(
    data: pd.DataFrame, train: float = 0.8, seed: int = 0, rng: str = "numpy"
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Split the rows at random into a training table and a test table.

    Parameters
    ----------
    data : DataFrame
        The table to split. It is not changed.
    train : float, default 0.8
        The share of the rows for training, rounded down to whole rows.
    seed : int, default 0
        The same seed always gives the same split.
    rng : {"numpy", "R"}, default "numpy"
        With "R", the training rows are R's ``set.seed(seed); sample(n, floor(train * n))``.

    Returns
    -------
    train, test : DataFrame
        The training rows in the order drawn, and the test rows in the table's order.

    Examples
    --------
    >>> import teachsel as ts
    >>> train, test = ts.split(ts.load("baseball"), train=0.8, seed=42, rng="R")
    >>> len(train), len(test)
    (985, 247)
    """
    check_table(data)
    rows = training_rows(len(data), train, seed, rng)
    held_out = np.ones(len(data), dtype=bool)
    held_out[rows] = False
    return data.take(rows), data.take(np.flatnonzero(held_out))


def training_rows(n: int, train: float = 0.8, seed: int = 0, rng: str = "numpy") -> np.ndarray:
    """The positions of the training rows among n, in the order drawn.

    >>> training_rows(1232, 0.8, seed=42, rng="R")[:4].tolist()
    [560, 320, 1176, 1097]
    """
    if not isinstance(train, Real) or not 0 < train < 1:
        raise InputError(f"train is a share between 0 and 1, such as 0.8, not {train!r}.")
    if not isinstance(seed, Integral) or not 0 <= seed < 2**32:
        raise InputError(f"seed is a whole number from 0 to {2**32 - 1:,}, not {seed!r}.")
    if rng not in ("numpy", "R"):
        raise unknown("rng", rng, ["numpy", "R"])
    # 0.29 * 100 is 28.999... in floating point. R takes 28 rows; a student expects 29.
    size = math.floor(train * n if rng == "R" else round(train * n, 6))
    if not 0 < size < n:
        empty_part = "training" if size == 0 else "test"
        raise InputError(
            f"train={train} leaves no {empty_part} rows out of {n:,}. "
            "Choose a share nearer 0.5, or use more rows."
        )
    if rng == "R":
        return _sample_as_r(n, size, int(seed))
    # RandomState is frozen, so a seed gives the same split in every version of NumPy.
    return np.random.RandomState(seed).permutation(n)[:size]


def _sample_as_r(n: int, size: int, seed: int) -> np.ndarray:
    """R's sample() since 3.6: draw a position among those left, then fill the gap with the last."""
    twister = _seeded_as_r(seed)
    left = list(range(n))
    drawn: list[int] = []
    while len(drawn) < size:
        # Take just enough random bits, 16 at a time, and try again if they overshoot.
        n_bits = (len(left) - 1).bit_length()
        position = 0
        for _ in range(n_bits // 16 + 1):
            top_16_bits = twister.random_raw() >> 16
            position = (position << 16) + top_16_bits
        position %= 2**n_bits
        if position < len(left):
            drawn.append(left[position])
            left[position] = left[-1]
            left.pop()
    return np.array(drawn)


def _seeded_as_r(seed: int) -> np.random.MT19937:
    """The Mersenne Twister as set.seed() leaves it."""
    words = []
    for _ in range(_R_DISCARDED_WORDS + _STATE_WORDS):
        seed = (_R_MULTIPLIER * seed + 1) % 2**32
        words.append(seed)
    twister = np.random.MT19937()
    key = np.array(words[_R_DISCARDED_WORDS:], dtype=np.uint32)
    twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": _STATE_WORDS}}
    return twister
