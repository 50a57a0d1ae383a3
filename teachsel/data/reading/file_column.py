"""Give one column of a file its type."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from teachsel.data.cells import Cells
from teachsel.data.missing import USUAL_MARK_IN_TEXT
from teachsel.data.numerals import Numerals, parse_number, with_point
from teachsel.data.reading.options import ReadOptions
from teachsel.data.tables import quoted

_LARGEST_EXACT_INTEGER = 2**53
_MOST_WORDS = 2_000
_N_END_WORDS = 20


@dataclass
class FileColumn:
    values: pd.Series  # what goes into the table
    numbers: np.ndarray | None = None  # if it is mostly numbers: those, and NaN in the other rows
    # Its distinct texts that are not numbers. Of very many, only the first and the last.
    words: list[str] = field(default_factory=list)
    ambiguous: str = ""  # the first cell whose decimal mark is in doubt, and its line

    def word(self, row: int) -> str:
        """The text in a row; "" if the row has a number or is missing."""
        cell = self.values.iloc[row] if self.words else ""
        return cell if cell in self.words else ""

    def rows_with(self, word: str) -> list[int]:
        return np.flatnonzero(self.values == word).tolist() if word in self.words else []


def read_column(
    raw: pd.Series, options: ReadOptions, decimal: str | None, trust_points: bool
) -> FileColumn:
    """Numbers if every cell is one. With a stray cell it stays text, and a model names the cell."""
    if raw.dtype == object and pd.api.types.infer_dtype(raw) != "string":
        # Numbers, booleans and dates are held as objects when some cells are blank.
        raw = raw.mask(raw.eq(""))
        is_boolean = pd.api.types.infer_dtype(raw) == "boolean"
        raw = raw.astype(float) if is_boolean and raw.hasnans else raw.infer_objects()
    if raw.dtype.kind in "iuf":
        return _number_column(raw, options)
    if raw.dtype.kind != "O":
        return FileColumn(raw)

    cells = Cells.of(raw)
    cells = cells.without(pd.Index(cells.texts, dtype=object).isin(options.marks))
    if cells.are_numbers():
        return _parsed_column(raw, cells, options, decimal, trust_points)
    if options.missing is None:
        cells = cells.without(cells.texts == USUAL_MARK_IN_TEXT)
    is_tidy = np.sum(cells.codes >= 0) == raw.count() and (cells.texts == cells.values).all()
    return FileColumn(raw if is_tidy else _as_series(cells, raw), words=_ends(cells.texts))


def _parsed_column(
    raw: pd.Series, cells: Cells, options: ReadOptions, decimal: str | None, trust_points: bool
) -> FileColumn:
    # A workbook can mix true numbers, which have no decimal mark, with numbers stored as text.
    is_text = np.array([type(value) is not float for value in cells.values], dtype=bool)
    numerals = Numerals(cells.texts[is_text], decimal)
    by_text = np.empty(len(cells.texts))
    by_text[is_text] = numerals.values()
    by_text[~is_text] = cells.values[~is_text]
    column = _number_column(pd.Series(cells.by_row(by_text, np.nan), index=raw.index), options)

    in_doubt = cells.texts[is_text][numerals.ambiguous(trust_points)]
    if len(in_doubt):
        row = np.argmax(cells.by_row(cells.texts == in_doubt[0], False))
        column.ambiguous = f"{quoted(in_doubt[0])} in line {raw.index[row]}"
    if np.isnan(by_text).any() or numerals.in_odd_unit().any():
        # The file won't be there later to show what 1.234 meant.
        if numerals.decimal == ",":
            cells.texts[is_text] = [with_point(text) for text in cells.texts[is_text]]
        column.values = _as_series(cells, raw)
        column.words = _ends(cells.texts[np.isnan(by_text)])
    return column


def _number_column(values: pd.Series, options: ReadOptions) -> FileColumn:
    codes = [number[0] for number in map(parse_number, options.missing or []) if number]
    if codes:
        values = values.mask(values.isin(codes))
    numbers = values.to_numpy(dtype=float)
    if values.dtype.kind == "f" and numbers[0].is_integer():
        are_whole = (numbers == np.trunc(numbers)) & (np.abs(numbers) < _LARGEST_EXACT_INTEGER)
        values = values.astype("int64") if are_whole.all() else values
    return FileColumn(values, numbers)


def _ends(texts: np.ndarray) -> list[str]:
    if len(texts) <= _MOST_WORDS:
        return list(texts)
    return [*texts[:_N_END_WORDS], *texts[-_N_END_WORDS:]]


def _as_series(cells: Cells, raw: pd.Series) -> pd.Series:
    return pd.Series(cells.by_row(cells.texts, np.nan), index=raw.index).infer_objects()
