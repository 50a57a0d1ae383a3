"""Get the cells out of a text file: CSV, TSV, or columns with spaces between them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import pandas as pd

from teachsel.data.files import File
from teachsel.data.header import TOP_ROWS, find_header
from teachsel.data.numerals import Numerals
from teachsel.data.options import ReadOptions
from teachsel.data.row_labels import has_bare_row_labels
from teachsel.data.separators import SPACES, find_separator
from teachsel.data.spaces import refuse_short_rows, with_plain_spaces
from teachsel.data.text import decode
from teachsel.data.tidy import RawTable
from teachsel.errors import InputError

_SHORT_SAMPLE = 2_000  # characters
_LONG_SAMPLE = 500_000
# As pandas' decimal mark, this leaves every number that has a point or a comma as text.
_NO_DECIMAL_MARK = "\x01"


def read_delimited(file: File, options: ReadOptions) -> RawTable:
    options.refuse(["sheet"], f"{file.name} is a text file, and only a workbook has sheets")
    text = _plain_text(file, options.encoding)
    separator = options.separator or find_separator(text)
    if separator == SPACES:
        text = with_plain_spaces(text)

    records = list(islice(_records(text, separator), TOP_ROWS))
    lines = [line for line, _ in records]
    top = [row for _, row in records]
    notes = []
    is_quoted = text.startswith('"')
    if options.names is None and has_bare_row_labels(top, separator, is_quoted):
        top[0].insert(0, "")
        notes.append(
            "Line 1 has one name fewer than there are columns, so the first column labels the "
            "rows, as in R. If that is wrong, give all the names with names=[...]."
        )
    header = find_header(top, lines, options)
    data = top[header.start :]

    numerals = Numerals([row[j] for row in data for j in header.numeric if j < len(row)])
    decimal = options.decimal or numerals.decimal
    # Semicolons suggest a country where 1.234 is more than a thousand.
    trust_points = separator != ";" and not numerals.proven

    # A note below the table can have more cells than any row of data.
    last_lines = text[-_SHORT_SAMPLE:].split("\n")[1:]
    last_rows = csv.reader(last_lines, delimiter=separator, skipinitialspace=True)
    width = max(map(len, [header.names, *data, *last_rows]))
    cells = _parse(
        text,
        separator,
        first_line=lines[header.start],
        width=width + 1 if separator == SPACES else width,  # Any line may end in a space.
        decimal=decimal or ("." if trust_points else _NO_DECIMAL_MARK),
        marks=dict.fromkeys(header.numeric, options.marks),
    )
    if separator == SPACES:
        n_columns = len(header.names)
        refuse_short_rows(text, cells[n_columns - 1], n_columns, lines[max(header.start - 1, 0)])
    sample = text[:_LONG_SAMPLE]
    return RawTable(cells, header.names, decimal, trust_points, sample, notes + header.notes)


def _plain_text(file: File, encoding: str | None) -> str:
    text = decode(file.raw, encoding).replace("\0", "")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    start = text[:_SHORT_SAMPLE]
    if re.match(r"\s*<(!doctype|html|\?xml|table)", start, re.IGNORECASE):
        raise InputError(
            f"{file.name} is a web page or XML, not a table. Download the data file itself: on "
            'many sites its link is called "Raw" or "CSV".'
        )
    if re.search("[\x01-\x08]", start):
        raise InputError(
            f"{file.name} is not a workbook, and does not look like text. Save the table as CSV "
            'UTF-8 or xlsx. If it is text, name its encoding: ts.read(path, encoding="utf-16-le").'
        )
    # Old DOS programs end a file with Ctrl+Z.
    return text.rstrip("\n\x1a")


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line and its cells. A cell in quotation marks can span several lines."""
    row_lines: list[str] = []

    def lines() -> Iterator[str]:
        for match in re.finditer("[^\n]*\n|[^\n]+", text):
            row_lines.append(match[0])
            yield match[0]

    line = 1
    try:
        for row in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            if len(row_lines) > 1:
                # A strict reader fails if the row's quotation was not meant to span these lines.
                list(csv.reader(row_lines, delimiter=separator, skipinitialspace=True, strict=True))
            if separator == SPACES and row and not row[-1]:
                row.pop()
            yield line, [cell.strip() for cell in row]
            line += len(row_lines)
            row_lines.clear()
    except csv.Error:
        raise _open_quotation(line) from None


def _open_quotation(line: int) -> InputError:
    return InputError(f"A quotation mark in line {line} is not closed. Close it or remove it.")


def _parse(
    text: str,
    separator: str,
    first_line: int,
    width: int,
    decimal: str,
    marks: dict[int, list[str]],
) -> pd.DataFrame:
    """The cells from `first_line` on, with each row's line as the index."""
    body = text.split("\n", first_line - 1)[-1].encode() + b"\n"
    records = ((line, row) for line, row in _records(text, separator) if line >= first_line)
    try:
        cells = pd.read_csv(
            io.BytesIO(body),
            sep=separator,
            names=range(width),
            decimal=decimal,
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values={j: marks.get(j, [""]) for j in range(width)},
            low_memory=False,
        )
    except pd.errors.ParserError:
        # pandas counts rows, not lines, so we look for the fault again.
        line = first_line
        for line, row in records:
            if len(row) > width:
                raise InputError(
                    f"Line {line} has more cells than there are columns. Look for a {separator!r} "
                    "too many, or put quotation marks around the cell that contains one."
                ) from None
        raise _open_quotation(line) from None

    one_line_each = len(cells) == body.count(b"\n")
    cells.index = cells.index + first_line if one_line_each else [line for line, _ in records]
    return cells
