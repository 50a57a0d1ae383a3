"""Divide rows into folds, and pool the errors made on them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import TypeAlias

import numpy as np
import pandas as pd

from teachsel.data.split import training_rows
from teachsel.data.tables import check_table, row_name
from teachsel.design.design import Design
from teachsel.errors import InputError, unknown
from teachsel.options import whole_number

MAX_REPEATS = 1_000
_MAX_SEED = 2**32 - 1 - MAX_REPEATS  # each repeat of a holdout takes the next seed
_HOLDOUT_TRAINING_SHARE = 0.8
_NEVER_HELD_OUT = -1
_BY_GROUP = "By-group"

# What a user may give as folds=: a number, a scheme, a column's name, or a label for each row.
FoldsOption: TypeAlias = int | str | Sequence[Hashable] | np.ndarray | pd.Series | pd.Index


@dataclass(frozen=True, eq=False)
class Folds:
    """One partition of the rows into folds."""

    codes: np.ndarray  # each row's fold, from 0; in a holdout, the training rows have -1
    names: pd.Index
    scheme: str

    @classmethod
    def shuffled(cls, n: int, k: int, generator: np.random.RandomState) -> "Folds":
        return cls(generator.permutation(n) % k, pd.RangeIndex(1, k + 1), f"{k}-fold")

    @classmethod
    def one_each(cls, n: int) -> "Folds":
        return cls(np.arange(n), pd.RangeIndex(1, n + 1), "Leave-one-out")

    @classmethod
    def holdout(cls, n: int, seed: int) -> "Folds":
        codes = np.zeros(n, dtype=int)
        codes[training_rows(n, _HOLDOUT_TRAINING_SHARE, seed)] = _NEVER_HELD_OUT
        return cls(codes, pd.RangeIndex(1, 2), "Holdout")

    @property
    def by_group(self) -> bool:
        """Whether the user's own labels made the folds."""
        return self.scheme == _BY_GROUP

    @cached_property
    def held_out(self) -> np.ndarray:
        """Marks the rows that are in some fold: all of them, except in a holdout."""
        return self.codes != _NEVER_HELD_OUT

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.codes[self.held_out])

    @cached_property
    def members(self) -> list[np.ndarray]:
        """The positions of each fold's rows."""
        rows = np.flatnonzero(self.held_out)
        # NumPy sorts small integers several times faster.
        codes = self.codes[rows].astype(np.min_scalar_type(len(self.sizes)))
        by_fold = rows[np.argsort(codes, kind="stable")]
        return np.split(by_fold, np.cumsum(self.sizes)[:-1])

    def means(self, values: np.ndarray) -> np.ndarray:
        """Each fold's mean of a value that every row has."""
        return np.bincount(self.codes[self.held_out], values[self.held_out]) / self.sizes

    def pooled(self, squares: np.ndarray) -> tuple[float, float]:
        """The mean over all held-out rows, and its standard error from the spread of the folds."""
        if len(self.sizes) > 1:
            mspe, se = pooled(self.means(squares), self.sizes)
        else:  # A holdout has one fold, so its rows must show the spread.
            mspe, se = pooled(squares[self.held_out], np.ones(self.sizes[0]))
        return float(mspe), float(se)


def pooled(means: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """MSPE and its standard error from each fold's mean. `means` may have a column a model."""
    mspe = np.average(means, axis=0, weights=sizes)
    if len(means) == 1:
        return mspe, np.full_like(mspe, np.nan)
    variance = np.average((means - mspe) ** 2, axis=0, weights=sizes)
    return mspe, np.sqrt(variance / (len(means) - 1))


def design_and_folds(
    formula: str, data: pd.DataFrame, folds: FoldsOption, seed: int, repeats: int
) -> tuple[Design, list[Folds]]:
    """The design, in which `.` skips the column of fold labels, and a partition for each repeat."""
    design = Design(formula, data, exclude=label_columns(data, folds))
    return design, make_folds(data, design.kept, folds, seed, repeats)


def label_columns(data: pd.DataFrame, folds: FoldsOption) -> list[str]:
    """The column that labels the folds, given by its name or its values; empty if none does."""
    check_table(data)
    if isinstance(folds, Integral | float):
        return []
    if isinstance(folds, str):
        is_column = folds not in ("loo", "holdout") and folds in map(str, data.columns)
        return [folds] if is_column else []
    labels = _labels(data, folds)
    if labels.is_unique:  # A predictor such as 1, 2, 3, ... may equal these by chance.
        return []
    return [str(name) for name, column in data.items() if pd.Index(column).equals(labels)]


def make_folds(
    data: pd.DataFrame, kept: np.ndarray, folds: FoldsOption, seed: int, repeats: int
) -> list[Folds]:
    """One partition of the `kept` rows of `data` for each repeat."""
    n = int(kept.sum())
    seed = whole_number("seed", seed, 0, _MAX_SEED)
    repeats = whole_number("repeats", repeats, 1, MAX_REPEATS)
    scheme = folds if isinstance(folds, str) else None
    if isinstance(folds, Integral | float):
        k = whole_number("folds", folds, 2, n)
        # RandomState is frozen, so a seed gives the same folds in every version of NumPy.
        generator = np.random.RandomState(seed)
        return [Folds.shuffled(n, k, generator) for _ in range(repeats)]
    if scheme == "holdout":
        return [Folds.holdout(n, seed + repeat) for repeat in range(repeats)]

    partition = Folds.one_each(n) if scheme == "loo" else _by_label(data, kept, folds)
    if repeats > 1 or seed != 0:
        option = "repeats" if repeats > 1 else "seed"
        raise InputError(
            f"These folds involve no chance, so {option}= would change nothing. Remove {option}=, "
            "or use random folds, such as folds=10."
        )
    return [partition]


def _by_label(data: pd.DataFrame, kept: np.ndarray, folds: FoldsOption) -> Folds:
    codes, names = pd.factorize(_labels(data, folds)[kept], sort=True)
    if (codes < 0).any():
        row = row_name(data.index[kept][codes.argmin()])
        raise InputError(f"Row {row} has no fold label. Give it one, or drop the row.")
    if len(names) < 2:
        raise InputError(
            "Every row has the same fold label, so no rows would be left to train on. "
            "Use at least two labels."
        )
    return Folds(codes, pd.Index(names), _BY_GROUP)


def _labels(data: pd.DataFrame, folds: FoldsOption) -> pd.Index:
    """Each row's fold label."""
    if isinstance(folds, str):
        columns = {str(label): label for label in data.columns}
        levels = [name for name in data.index.names if isinstance(name, str)]
        if folds in columns:
            return pd.Index(data[columns[folds]])
        if folds in levels:
            return data.index.get_level_values(folds)
        raise unknown("scheme or column", folds, ["loo", "holdout", *columns, *levels])
    is_list = isinstance(folds, Sequence) or getattr(folds, "ndim", None) == 1
    if isinstance(folds, int) or not is_list or len(folds) != len(data):
        raise InputError(
            f'folds must be a number, "loo", "holdout", a column name, or one label for each of '
            f"the {len(data):,} rows."
        )
    return pd.Index(_in_table_order(folds, data) if isinstance(folds, pd.Series) else folds)


def _in_table_order(labels: pd.Series, data: pd.DataFrame) -> pd.Series:
    """A Series is matched to the rows by its index, unless that only counts 0, 1, 2, ..."""
    if labels.index.equals(data.index):
        return labels
    if data.index.is_unique and data.index.isin(labels.index).all():
        return labels.reindex(data.index)
    if labels.index.equals(pd.RangeIndex(len(labels))):
        return labels
    raise InputError(
        "The index of folds does not match the index of the table, so it is not clear which label "
        'belongs to which row. Make the labels a column, and give its name, as in folds="block".'
    )
