"""Get the cells out of a text file: CSV, TSV, or columns with spaces between them."""

import csv
import re
from itertools import islice

from teachsel.data.numerals import Numerals
from teachsel.data.reading.files import File
from teachsel.data.reading.header import TOP_ROWS, find_header
from teachsel.data.reading.options import ReadOptions
from teachsel.data.reading.records import parse, records
from teachsel.data.reading.row_labels import has_bare_row_labels
from teachsel.data.reading.separators import SPACES, find_separator
from teachsel.data.reading.spaces import refuse_short_rows, with_plain_spaces
from teachsel.data.reading.tidy import RawTable
from teachsel.data.text import decode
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

    first_records = list(islice(records(text, separator), TOP_ROWS))
    lines = [line for line, _ in first_records]
    top = [row for _, row in first_records]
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
    last_lines = text[-_SHORT_SAMPLE:].splitlines()[1:]
    last_rows = csv.reader(last_lines, delimiter=separator, skipinitialspace=True)
    width = max(map(len, [header.names, *data, *last_rows]))
    cells = parse(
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
    text = decode(file.raw, encoding)
    if "\0" in text:  # Some instruments and databases pad their files with it.
        text = text.replace("\0", "")
    start = text[:_SHORT_SAMPLE]
    if re.search("\r[^\n]", text[:_LONG_SAMPLE]):  # the line ends of old Macs
        text = re.sub("\r\n?", "\n", text)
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
    return text
