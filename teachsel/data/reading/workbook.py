"""Read a sheet of a workbook."""

import io
import re
import zipfile

import pandas as pd
import python_calamine as calamine

from teachsel.data.numerals import decimal_mark, is_number
from teachsel.data.reading.files import check_size
from teachsel.data.reading.header import TOP_ROWS, find_header
from teachsel.data.reading.options import ReadOptions
from teachsel.data.reading.tidy import tidy
from teachsel.data.tables import cell_text
from teachsel.errors import InputError, listed, unknown

MOST_CELLS = 50_000_000  # in the rectangle that a sheet spans
ZIP_SIGNATURE = b"PK\x03\x04"
_BYTES_BEFORE_CELLS = 4096  # A sheet states its size at its start.


def read_workbook(name: str, raw: bytes, options: ReadOptions) -> pd.DataFrame:
    options.refuse(["encoding", "separator"], f"{name} is a workbook, not a text file")
    try:
        if raw.startswith(ZIP_SIGNATURE):
            _check_limits(name, raw)
        with calamine.load_workbook(io.BytesIO(raw)) as book:
            rows = _first_table(book) if options.sheet is None else _rows(book, options.sheet)
    except (calamine.CalamineError, zipfile.BadZipFile):
        raise InputError(
            f"{name} is damaged, locked with a password or not an xlsx workbook. "
            "Open it in a spreadsheet program and save it again, as xlsx or CSV."
        ) from None

    top = [list(map(cell_text, row)) for row in rows[:TOP_ROWS]]
    header = find_header(dict(enumerate(top, start=1)), options)
    data = rows[header.first_line - 1 :]
    cells = pd.DataFrame(data, index=range(header.first_line, len(rows) + 1))
    # Only numbers that are stored as text have a decimal mark.
    decimal = options.decimal or decimal_mark(row[j] for row in data for j in header.numeric)
    text = " ".join({cell for row in data for cell in row if isinstance(cell, str)})
    return tidy(cells, header.names, options, decimal, trust_points=False, text=text)


def _first_table(book: calamine.CalamineWorkbook) -> list[list]:
    """The first visible sheet with numbers. A cover sheet or a codebook seldom has any."""
    visible = calamine.SheetVisibleEnum.Visible
    names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
    for name in names:
        rows = _rows(book, name)
        if any(is_number(cell_text(cell)) for row in rows[1:TOP_ROWS] for cell in row):
            others = [repr(other) for other in names if other != name]
            if others:
                print(f"Read the sheet {name!r}, not {listed(others)}. To choose, use sheet=.")
            return rows
    raise InputError(
        "The table is empty: no visible sheet has numbers below a row of names. Choose one "
        f"with sheet=. The sheets are {listed(map(repr, book.sheet_names))}."
    )


def _rows(book: calamine.CalamineWorkbook, name: str) -> list[list]:
    if name not in book.sheet_names:
        raise unknown("sheet", name, book.sheet_names)
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    rows = sheet.to_python(skip_empty_area=False)
    # A cell merged down a column holds its value once, and means it for every row.
    for (first, left), (last, right) in sheet.merged_cell_ranges or []:
        for row in rows[first + 1 : last + 1]:
            if left == right < len(row):
                row[left] = rows[first][left]
    return rows


def _check_limits(name: str, raw: bytes) -> None:
    """A small xlsx file can unpack to gigabytes, or span them because of one far-off cell."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        check_size(f"Unpacked, {name}", sum(part.file_size for part in archive.infolist()))
        for part in archive.infolist():
            start = archive.open(part).read(_BYTES_BEFORE_CELLS).decode("latin-1")
            corner = re.search(r'dimension ref="\w+:([A-Z]{1,3})(\d+)"', start)
            if not corner:
                continue
            n_columns = 0
            for letter in corner[1]:  # A is 1, Z is 26 and AA is 27.
                n_columns = 26 * n_columns + ord(letter) - ord("A") + 1
            if n_columns * int(corner[2]) > MOST_CELLS:
                raise InputError(
                    f"{name} has a sheet that reaches cell {corner[1]}{corner[2]}, and the "
                    f"limit is {MOST_CELLS:,} cells. Copy the table alone to a new workbook."
                )
