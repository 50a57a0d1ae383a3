"""Drop the rows that lack a value, and say so."""

import numpy as np
import pandas as pd

from teachsel.design.functions import Values
from teachsel.errors import InputError, listed


class CompleteRows:
    """Of `n_rows` rows, those that have a value in each of the columns."""

    def __init__(self, columns: dict[str, Values], n_rows: int) -> None:
        self.kept = np.ones(n_rows, dtype=bool)
        self._incomplete = []
        for name, values in columns.items():
            missing = pd.isna(values)
            if missing.any():
                self.kept &= ~missing
                self._incomplete.append(name)
        self.columns = columns
        if self._incomplete:
            self.columns = {name: values[self.kept] for name, values in columns.items()}

    @property
    def notes(self) -> list[str]:
        n_dropped = np.count_nonzero(~self.kept)
        if n_dropped == 0:
            return []
        verb = "is" if n_dropped == 1 else "are"
        return [
            f"{n_dropped:,} of {len(self.kept):,} rows {verb} dropped for missing values in "
            f"{listed(self._incomplete)}."
        ]

    def require_some(self) -> None:
        if self.kept.any():
            return
        if len(self._incomplete) == 1:
            raise InputError(
                f"Column {self._incomplete[0]!r} is empty. Fill it in, or leave it out."
            )
        raise InputError(
            f"No row is complete: each lacks a value in one of {listed(self._incomplete)}. "
            "Leave out the column with the most missing values."
        )
