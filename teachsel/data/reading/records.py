"""Cut the text of a file into rows and cells, and keep each row's line."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import islice

import pandas as pd

from teachsel.data.reading.separators import SPACES
from teachsel.errors import InputError

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_BLANK_ENDING = "\r\n\x1a"  # Old DOS programs end a file with Ctrl+Z.


def records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its cells. A cell in quotation marks can span several lines.

    >>> list(records('a,"b\\nc"\\n1,2', ","))
    [(1, ['a', 'b\\nc']), (3, ['1', '2'])]
    """
    row_lines: list[str] = []

    def lines() -> Iterator[str]:
        for match in _LINE.finditer(text, 0, _end(text)):
            row_lines.append(match[0])
            yield match[0]

    line = 1
    try:
        for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            if len(row_lines) > 1:
                # A strict reader fails if the quotation was not meant to span these lines.
                list(csv.reader(row_lines, delimiter=separator, skipinitialspace=True, strict=True))
            if separator == SPACES and row and not row[-1]:
                row.pop()
            yield line, [cell.strip() for cell in row]
            line += len(row_lines)
            row_lines.clear()
    except csv.Error:
        raise _open_quotation(line) from None


def parse(
    text: str,
    separator: str,
    first_line: int,
    width: int,
    decimal: str,
    marks: dict[int, list[str]],
) -> pd.DataFrame:
    """The rows from `first_line` on, read quickly by pandas. The index is each row's line.

    `marks` has the marks for missing values, by the position of the column.
    """
    lines = _LINE.finditer(text)
    start = next(islice(lines, first_line - 1, None)).start()
    end = _end(text)
    rows = ((line, row) for line, row in records(text, separator) if line >= first_line)
    read_csv = partial(
        pd.read_csv,
        sep=separator,
        names=range(width),
        decimal=decimal,
        skipinitialspace=True,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values={j: marks.get(j, [""]) for j in range(width)},
    )
    try:
        try:
            with warnings.catch_warnings(action="error", category=pd.errors.DtypeWarning):
                cells = read_csv(_Part(text, start, end))
        except pd.errors.DtypeWarning:
            # Reading piece by piece is quicker, but gave one column two types.
            cells = read_csv(_Part(text, start, end), low_memory=False)
    except pd.errors.ParserError:
        raise _irregular_row(rows, separator, width) from None

    if '"' not in text or len(cells) == text.count("\n", start, end) + 1:
        cells.index += first_line
    else:
        cells.index = [line for line, _ in rows]
    return cells


class _Part(io.TextIOBase):
    """Part of a text, as a file. Copying a large text into a StringIO takes as long as parsing."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._text = text
        self._position = start
        self._end = end

    def read(self, size: int | None = -1, /) -> str:
        start = self._position
        self._position = self._end if size is None or size < 0 else min(start + size, self._end)
        return self._text[start : self._position]


def _end(text: str) -> int:
    end = len(text)
    while end > 0 and text[end - 1] in _BLANK_ENDING:
        end -= 1
    return end


def _irregular_row(rows: Iterator[tuple[int, list[str]]], separator: str, width: int) -> InputError:
    """pandas counts rows, not lines, so we look for its fault again."""
    line = 0
    for line, row in rows:
        if len(row) > width:
            return InputError(
                f"Line {line} has more cells than there are columns. Look for a {separator!r} "
                "too many, or put quotation marks around the cell that contains one."
            )
    return _open_quotation(line)


def _open_quotation(line: int) -> InputError:
    return InputError(f"A quotation mark in line {line} is not closed. Close it or remove it.")
