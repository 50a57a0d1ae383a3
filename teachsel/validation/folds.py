"""Deal rows into folds, and pool the errors made on them."""

from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from teachsel.data.columns import row_name
from teachsel.data.split import training_rows
from teachsel.errors import InputError, unknown
from teachsel.options import whole_number

MAX_REPEATS = 1_000


@dataclass(frozen=True, eq=False)
class Folds:
    """One dealing of the rows: each row's fold, from 0. In a holdout, training rows have -1."""

    codes: np.ndarray
    names: pd.Index
    scheme: str

    @classmethod
    def shuffled(cls, n: int, k: int, generator: np.random.RandomState) -> "Folds":
        return cls(generator.permutation(n) % k, pd.RangeIndex(1, k + 1), f"{k}-fold")

    @classmethod
    def one_each(cls, n: int) -> "Folds":
        return cls(np.arange(n), pd.RangeIndex(1, n + 1), "Leave-one-out")

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.codes + 1)[1:]

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The positions of each fold's rows."""
        ends = np.cumsum(np.bincount(self.codes + 1))
        return np.split(np.argsort(self.codes, kind="stable"), ends[:-1])[1:]

    def means(self, squares: np.ndarray) -> np.ndarray:
        """Each fold's mean squared error."""
        return np.bincount(self.codes + 1, squares)[1:] / self.sizes

    def pooled(self, squares: np.ndarray) -> tuple[float, float]:
        """The mean over all held-out rows, and its standard error from the spread of the folds."""
        means, sizes = self.means(squares), self.sizes
        if len(means) == 1:  # A holdout has one fold, so its rows must show the spread.
            means = squares[self.codes == 0]
            sizes = np.ones(len(means))
        mspe = np.average(means, weights=sizes)
        spread = np.average((means - mspe) ** 2, weights=sizes)
        return float(mspe), float(np.sqrt(spread / (len(means) - 1))) if len(means) > 1 else np.nan


def make_folds(
    data: pd.DataFrame, kept: np.ndarray, folds: Any, seed: int, repeats: int
) -> list[Folds]:
    """One dealing of the `kept` rows of `data` for each repeat."""
    n = int(kept.sum())
    seed = whole_number("seed", seed, 0, 2**32 - 1 - MAX_REPEATS)
    repeats = whole_number("repeats", repeats, 1, MAX_REPEATS)
    if isinstance(folds, Integral | float):
        # RandomState is frozen, so a seed gives the same folds in every version of NumPy.
        k, generator = whole_number("folds", folds, 2, n), np.random.RandomState(seed)
        return [Folds.shuffled(n, k, generator) for _ in range(repeats)]
    if isinstance(folds, str) and folds == "holdout":
        return [_holdout(kept, seed + repeat) for repeat in range(repeats)]
    if repeats > 1:
        raise InputError("These folds involve no chance, so repeats would all be the same.")
    if isinstance(folds, str) and folds == "loo":
        return [Folds.one_each(n)]
    codes, names = pd.factorize(_labels(data, folds)[kept], sort=True)
    if (codes < 0).any():
        row = row_name(data.index[kept][codes.argmin()])
        raise InputError(f"Row {row} has no fold label. Give it one, or drop the row.")
    if len(names) < 2:
        raise InputError("Every row has the same fold label, so no rows would be left to train on.")
    return [Folds(codes, pd.Index(names), "By-group")]


def _holdout(kept: np.ndarray, seed: int) -> Folds:
    codes = np.zeros(int(kept.sum()), dtype=int)
    codes[training_rows(len(codes), 0.8, seed)] = -1
    return Folds(codes, pd.RangeIndex(1, 2), "Holdout")


def _labels(data: pd.DataFrame, folds: Any) -> pd.Index:
    if isinstance(folds, str):
        columns = {str(label): label for label in data.columns}
        if folds in columns:
            return pd.Index(data[columns[folds]])
        if folds in data.index.names:
            return data.index.get_level_values(folds)
        names = [*columns, *map(str, filter(None, data.index.names))]
        raise unknown("scheme or column", folds, ["loo", "holdout", *names])
    if isinstance(folds, dict | set) or not hasattr(folds, "__len__") or len(folds) != len(data):
        raise InputError(
            f'folds must be a number, "loo", "holdout", a column name, or one label for each of '
            f"the {len(data):,} rows."
        )
    has_row_names = isinstance(folds, pd.Series) and folds.index.is_unique
    if has_row_names and data.index.isin(folds.index).all():
        folds = folds.reindex(data.index)
    return pd.Index(folds)
