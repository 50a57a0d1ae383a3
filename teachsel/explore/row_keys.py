"""How a control, and a line of Python, refer to one row of a table."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from teachsel.data.tables import row_name
from teachsel.errors import InputError, unknown
from teachsel.explore.source import literal

NO_ROW = "none"


class RowKeys:
    """A row's key is its label. If labels repeat, or are hard to type, it is its position."""

    def __init__(self, labels: pd.Index) -> None:
        self._labels = labels
        levels = [labels.get_level_values(level) for level in range(labels.nlevels)]
        are_plain = all(
            level.inferred_type in ("string", "integer") and not level.hasnans for level in levels
        )
        self._by_label = are_plain and labels.is_unique and NO_ROW not in labels
        self._keys = labels if self._by_label else pd.RangeIndex(len(labels))

    def key(self, position: int) -> Hashable:
        """In plain Python types, so that its repr is code."""
        key = self._keys[position]
        return tuple(map(_plain, key)) if isinstance(key, tuple) else _plain(key)

    def position(self, key: Hashable) -> int | None:
        """The position of the row with this key, or None for NO_ROW."""
        if not isinstance(key, Hashable):
            raise InputError(f"Give the label of one row, not {key!r}.")
        if key == NO_ROW:
            return None
        position = self._keys.get_loc(key) if key in self._keys else None
        if not isinstance(position, int | np.integer):  # Part of a label matches many rows.
            if isinstance(key, str) and self._keys.inferred_type == "string":
                raise unknown("row", key, self._keys)
            raise InputError(f"There is no row {key!r}. The first row is {self.key(0)!r}.")
        return int(position)

    def name(self, position: int) -> str:
        """The row in words."""
        name = row_name(self._labels[position])
        return name if self._labels.is_unique else f"{name} (position {position})"

    def code(self, position: int | None) -> str:
        """What to write after the table's name to leave the row out."""
        if position is None:
            return ""
        if self._by_label:
            key = self.key(position)
            label = repr(key) if isinstance(key, tuple) else literal(key)
            return f".drop(index=[{label}])"
        return f".iloc[[i for i in range({len(self._labels)}) if i != {position}]]"


def _plain(value: Hashable) -> Hashable:
    return value.item() if isinstance(value, np.generic) else value
