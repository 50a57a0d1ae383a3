"""Give one column of a file its type."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel.data.cells import Cells
from teachsel.data.numerals import Numerals, parse_number, with_point
from teachsel.data.reading.options import ReadOptions

_LARGEST_EXACT_INTEGER = 2**53


@dataclass
class FileColumn:
    values: pd.Series  # what goes into the table
    numbers: np.ndarray | None = None  # if it is mostly numbers: those, and NaN in the other rows
    words: Cells | None = None  # the cells that are neither numbers nor missing
    ambiguous: np.ndarray | None = None  # the rows whose decimal mark is in doubt
    na_in_doubt: bool = False  # NA was taken as missing, though it stands beside EU and AS

    def word(self, row: int) -> str:
        """The text in a row; "" if the row has a number or is missing."""
        if self.words is None or self.words.codes[row] < 0:
            return ""
        return str(self.words.texts[self.words.codes[row]])


def read_column(
    raw: pd.Series, options: ReadOptions, decimal: str | None, trust_points: bool
) -> FileColumn:
    """Numbers if every cell is one. With a stray cell it stays text, and a model names the cell."""
    if raw.dtype == object:
        raw = _with_own_type(raw)
    if raw.dtype.kind in "iuf":
        return _number_column(raw, options)
    if raw.dtype.kind != "O":
        return FileColumn(raw)

    cells = Cells.of(raw)
    present = cells.without(_among(cells.texts, options.marks))
    if present.are_numbers():
        return _parsed_column(raw, present, options, decimal, trust_points)
    return _text_column(raw, cells, options)


def _text_column(raw: pd.Series, cells: Cells, options: ReadOptions) -> FileColumn:
    is_mark = _among(cells.texts, options.marks_in_text)
    words = cells.without(is_mark)
    same_rows = np.count_nonzero(words.codes >= 0) == raw.count()
    if same_rows and (words.texts == words.values).all():
        return FileColumn(raw, words=words)
    column = FileColumn(_as_series(words, words.texts, raw), words=words)
    if options.missing is None and "NA" in cells.texts[is_mark]:
        column.na_in_doubt = all(len(text) == 2 and text.isupper() for text in words.texts)
    return column


def _parsed_column(
    raw: pd.Series, cells: Cells, options: ReadOptions, decimal: str | None, trust_points: bool
) -> FileColumn:
    # A workbook can mix true numbers, which have no decimal mark, with numbers stored as text.
    is_text = np.array([type(value) is not float for value in cells.values], dtype=bool)
    numerals = Numerals(cells.texts[is_text], decimal)
    by_text = np.empty(len(cells.texts))
    by_text[is_text] = numerals.values()
    by_text[~is_text] = cells.values[~is_text]
    numbers = pd.Series(cells.by_row(by_text, np.nan), index=raw.index)

    column = _number_column(numbers, options)
    in_doubt = np.zeros(len(cells.texts), dtype=bool)
    in_doubt[is_text] = numerals.ambiguous(trust_points)
    column.ambiguous = cells.by_row(in_doubt, False)
    if np.isnan(by_text).any() or numerals.in_odd_unit().any():
        texts = cells.texts.copy()
        # The file won't be there later to show what 1.234 meant.
        if numerals.decimal == ",":
            texts[is_text] = [with_point(text) for text in texts[is_text]]
        column.values = _as_series(cells, texts, raw)
        column.words = cells.without(~np.isnan(by_text))
    return column


def _with_own_type(raw: pd.Series) -> pd.Series:
    """Numbers, booleans and dates are held as objects when some cells are blank."""
    if pd.api.types.infer_dtype(raw) == "string":
        return raw
    raw = raw.mask(raw.eq(""))
    kind = pd.api.types.infer_dtype(raw)
    if kind == "boolean" and raw.hasnans:
        return raw.astype(float)
    return raw.infer_objects()


def _number_column(values: pd.Series, options: ReadOptions) -> FileColumn:
    parsed = [parse_number(mark) for mark in options.missing or []]
    codes = [number[0] for number in parsed if number]
    if codes:
        values = values.mask(values.isin(codes))
    numbers = values.to_numpy(dtype=float)
    if values.dtype.kind == "f" and _are_whole(numbers[:1]) and _are_whole(numbers):
        values = values.astype("int64")
    return FileColumn(values, numbers)


def _are_whole(numbers: np.ndarray) -> bool:
    return bool(np.all((numbers == np.trunc(numbers)) & (np.abs(numbers) < _LARGEST_EXACT_INTEGER)))


def _among(texts: np.ndarray, marks: list[str]) -> np.ndarray:
    return pd.Index(texts, dtype=object).isin(marks)


def _as_series(cells: Cells, texts: np.ndarray, raw: pd.Series) -> pd.Series:
    return pd.Series(cells.by_row(texts, np.nan), index=raw.index).infer_objects()
