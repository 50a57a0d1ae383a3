"""The distinct texts in a column, and what kind of thing most of them are."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel.data.numerals import Numerals

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE_OR_TIME = re.compile(
    rf"""
    (?: \d{{4}} ([-/.]) \d\d? \1 \d\d?               # 2024-01-31
      | \d\d? ([-/.]) \d\d? \2 (?:\d\d){{1,2}}       # 31.1.24
      | \d\d? \.? [- ] {_MONTH} [- ,]+ \d{{2,4}}     # 31 Jan 2024
      | {_MONTH} \.? [ ] \d\d? ,? [ ] \d{{4}}        # Jan 31, 2024
    ) (?: [T ,]+ \d\d? : .* )?
    | \d{{1,3}} (?: :[0-5]\d ){{1,2}} (?: [.,]\d+ )? (?: [ ]? [ap] \.? m \.? )?  # 8:00 am
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TIME_TYPES = ("date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period")
_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]* ?[^\W\d][^\d]{0,7}|[A-Z]{1,3}\$? \d[\d.,]*")
# A column of 2B and 3B holds categories; one with dozens of values like 71 kg holds measurements.
_MOST_LEVELS_WITH_UNITS = 12
# An even sample of this many texts shows what a column holds, however long it is.
_SAMPLE_SIZE = 300


@dataclass
class Cells:
    """A column as its distinct values, so that each is examined once.

    >>> cells = Cells.of(pd.Series([" a", "b", "", " a"]))
    >>> cells.texts.tolist(), cells.codes.tolist()
    (['a', 'b'], [0, 1, -1, 0])
    """

    values: np.ndarray  # the distinct values, as the column holds them
    texts: np.ndarray  # the same as text, with no spaces around them; two may now be equal
    codes: np.ndarray  # for each row, its position in `texts`; -1 if it is missing

    @classmethod
    def of(cls, column: pd.Series) -> "Cells":
        try:
            codes, distinct = pd.factorize(column)
        except TypeError:  # Cells that hold lists or the like.
            codes, distinct = pd.factorize(column.map(str, na_action="ignore"))
        values = distinct.to_numpy(dtype=object)
        texts = _as_texts(values, bools_are_numbers=column.dtype == object)
        return cls(values, texts, codes).without(texts == "")

    def without(self, unwanted: np.ndarray) -> "Cells":
        """The same cells, with some of the texts turned into missing values."""
        if not unwanted.any():
            return self
        new_codes = np.where(unwanted, -1, np.cumsum(~unwanted) - 1)
        return Cells(self.values[~unwanted], self.texts[~unwanted], self.by_row(new_codes, -1))

    def by_row(self, by_text: np.ndarray, missing: object) -> np.ndarray:
        """Something known for each text, repeated for each row."""
        # The code of a missing cell is -1, which picks the last element.
        return np.append(by_text, np.array([missing], dtype=by_text.dtype))[self.codes]

    def counts(self) -> np.ndarray:
        """How many rows hold each text."""
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def are_numbers(self) -> bool:
        """Whether numbers make up half the cells or half the distinct values."""
        texts = self._sample(self.texts)
        counts = self._sample(self.counts())
        numeric = Numerals(texts).could_be_numbers()
        if len(texts) > _MOST_LEVELS_WITH_UNITS:
            numeric |= [bool(_WITH_UNIT.fullmatch(text)) for text in texts]
        return 2 * numeric.sum() >= len(texts) or 2 * counts[numeric].sum() >= counts.sum()

    def are_dates_or_times(self) -> bool:
        if pd.api.types.infer_dtype(self.values) in _TIME_TYPES:
            return True
        texts = self._sample(self.texts)
        return 2 * sum(bool(_DATE_OR_TIME.fullmatch(text)) for text in texts) > len(texts)

    def are_labels(self) -> bool:
        """Whether nearly every row has its own value, as names do."""
        return nearly_all_differ(len(self.texts), int(np.sum(self.codes >= 0)))

    @staticmethod
    def _sample(by_text: np.ndarray) -> np.ndarray:
        return by_text[:: max(1, len(by_text) // _SAMPLE_SIZE)]


def nearly_all_differ(n_distinct: int, n_filled: int) -> bool:
    """Over 80% of the values differ or, when there are more than 50 of them, over half."""
    return n_distinct > 0.8 * n_filled or n_distinct > max(50, n_filled / 2)


def _as_texts(values: np.ndarray, bools_are_numbers: bool) -> np.ndarray:
    texts = values.tolist()
    if pd.api.types.infer_dtype(values) != "string":
        if bools_are_numbers:
            texts = [int(text) if isinstance(text, bool | np.bool_) else text for text in texts]
        texts = list(map(str, texts))
    texts = list(map(str.strip, texts))
    # é can be stored as one character or as two.
    if not unicodedata.is_normalized("NFC", "\n".join(texts)):
        texts = [unicodedata.normalize("NFC", text) for text in texts]
    return np.array(texts, dtype=object)
