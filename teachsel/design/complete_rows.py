"""Drop the rows that lack a value, and say so."""

from collections import Counter

import numpy as np
import pandas as pd

from teachsel import digits
from teachsel.design.functions import Values
from teachsel.errors import InputError, listed


class CompleteRows:
    """Of `n_rows` rows, those that have a value in each of the columns."""

    def __init__(self, columns: dict[str, Values], n_rows: int) -> None:
        self.kept = np.ones(n_rows, dtype=bool)
        self._n_missing: Counter[str] = Counter()  # by column
        for name, values in columns.items():
            missing = pd.isna(values)
            if missing.any():
                self.kept &= ~missing
                self._n_missing[name] = int(missing.sum())
        self.columns = columns
        if self._n_missing:
            self.columns = {name: values[self.kept] for name, values in columns.items()}

    @property
    def notes(self) -> list[str]:
        n_dropped = np.count_nonzero(~self.kept)
        if n_dropped == 0:
            return []
        verb = "is" if n_dropped == 1 else "are"
        return [
            f"{n_dropped:,} of {len(self.kept):,} rows {verb} dropped for missing values in "
            f"{self._incomplete_columns()}."
        ]

    def require_some(self) -> None:
        if self.kept.any():
            return
        if len(self._n_missing) == 1:
            (name,) = self._n_missing
            raise InputError(f"Column {name!r} is empty. Fill it in, or leave it out.")
        raise InputError(
            f"No row is complete: each lacks a value in one of {self._incomplete_columns()}. "
            "Leave out the column with the most missing values."
        )

    def _incomplete_columns(self) -> str:
        """Their names and, if there are several, how many rows each one lacks, most first."""
        if len(self._n_missing) == 1:
            return listed(self._n_missing)
        counts = self._n_missing.most_common()
        return listed(f"{name} ({digits.count(n, 'row')})" for name, n in counts)
