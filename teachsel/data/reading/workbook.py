"""Get the cells out of a workbook."""

import io
import re
import zipfile
from typing import TYPE_CHECKING

import pandas as pd

from teachsel.data.numerals import decimal_mark, is_number
from teachsel.data.reading.files import File, check_size
from teachsel.data.reading.header import TOP_ROWS, find_header
from teachsel.data.reading.options import ReadOptions
from teachsel.data.reading.tidy import RawTable
from teachsel.data.tables import cell_text
from teachsel.errors import InputError, listed, unknown

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

MOST_CELLS = 50_000_000  # in the rectangle that a sheet spans
_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ZIP_SIGNATURE = b"PK\x03\x04"
_BYTES_BEFORE_CELLS = 4096  # A sheet states its size at its start.
_CODEBOOK_SHEET = re.compile(
    r"code ?book|dictionary|read ?me|metadata|^(variables|notes|about|info|legend|contents)$",
    re.IGNORECASE,
)
_CODEBOOK_COLUMNS = ({"variable", "column", "field"}, {"description", "meaning", "label", "type"})

Rows = list[list]


def is_workbook(file: File) -> bool:
    return file.suffix in _SUFFIXES or file.raw.startswith(_ZIP_SIGNATURE)


def read_workbook(file: File, options: ReadOptions) -> RawTable:
    import python_calamine as calamine

    options.refuse(["encoding", "separator"], f"{file.name} is a workbook, not a text file")
    try:
        _check_limits(file)
        with calamine.load_workbook(io.BytesIO(file.raw)) as book:
            rows, notes = _choose_sheet(book, options.sheet)
    except (calamine.CalamineError, zipfile.BadZipFile):
        raise InputError(
            f"{file.name} is damaged, locked with a password or not an xlsx workbook. "
            "Open it in a spreadsheet program and save it again, as xlsx or CSV."
        ) from None

    lines = range(1, len(rows) + 1)
    header = find_header(_top(rows), lines, options)
    cells = pd.DataFrame(rows[header.start :], index=lines[header.start :])
    # Only numbers that are stored as text have a decimal mark.
    texts = {j: _texts(column) for j, column in cells.items()}
    decimal = options.decimal or decimal_mark(text for j in header.numeric for text in texts[j])
    sample = "\n".join(text for column in texts.values() for text in column)
    return RawTable(
        cells, header.names, decimal, trust_points=False, sample=sample, notes=notes + header.notes
    )


def _texts(column: pd.Series) -> list[str]:
    if column.dtype.kind != "O":
        return []
    return [cell for cell in column.unique() if isinstance(cell, str)]


def _choose_sheet(book: "CalamineWorkbook", name: str | None) -> tuple[Rows, list[str]]:
    """The rows of the sheet with the data, and a note if there were other sheets to choose."""
    from python_calamine import SheetVisibleEnum

    if name is not None:
        if name not in book.sheet_names:
            raise unknown("sheet", name, book.sheet_names)
        return _rows(book, name), []

    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    with_numbers = {}
    for name in visible:
        rows = _rows(book, name)
        top = _top(rows)
        if any(is_number(cell) for row in top[1:] for cell in row):
            with_numbers[name] = rows
            if not _is_codebook(name, top):
                break
    if not with_numbers:
        raise InputError(
            "The table is empty: no visible sheet has numbers below a row of names. Choose one "
            f"with sheet=. The sheets are {listed(map(repr, book.sheet_names))}."
        )
    name, rows = with_numbers.popitem()
    others = [other for other in visible if other != name]
    if not others:
        return rows, []
    note = (
        f"Read the sheet {name!r}. The workbook also has {listed(map(repr, others))}. "
        f"To choose, use sheet=, as in sheet={others[0]!r}."
    )
    return rows, [note]


def _is_codebook(name: str, top: list[list[str]]) -> bool:
    """Whether a sheet describes the variables. It can hold numbers too, such as their ranges."""
    if _CODEBOOK_SHEET.search(name):
        return True
    for row in top:
        words = set(" ".join(row).lower().split())
        if all(words & headings for headings in _CODEBOOK_COLUMNS):
            return True
    return False


def _rows(book: "CalamineWorkbook", name: str) -> Rows:
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    rows: Rows = sheet.to_python(skip_empty_area=False)
    # A cell merged down a column holds its value once, and means it for every row.
    for (first, left), (last, right) in sheet.merged_cell_ranges or []:
        for row in rows[first + 1 : last + 1]:
            if left == right < len(row):
                row[left] = rows[first][left]
    return rows


def _top(rows: Rows) -> list[list[str]]:
    return [[cell_text(cell) for cell in row] for row in rows[:TOP_ROWS]]


def _check_limits(file: File) -> None:
    """A small xlsx file can unpack to gigabytes, or span them because of one far-off cell."""
    if not file.raw.startswith(_ZIP_SIGNATURE):
        return
    with zipfile.ZipFile(io.BytesIO(file.raw)) as archive:
        parts = archive.infolist()
        check_size(f"Unpacked, {file.name}", sum(part.file_size for part in parts))
        for part in parts:
            with archive.open(part) as stream:
                start = stream.read(_BYTES_BEFORE_CELLS).decode("latin-1")
            corner = re.search(r'dimension ref="\w+:([A-Z]{1,3})(\d+)"', start)
            if corner and _column_number(corner[1]) * int(corner[2]) > MOST_CELLS:
                raise InputError(
                    f"{file.name} has a sheet that reaches cell {corner[1]}{corner[2]}, and the "
                    f"limit is {MOST_CELLS:,} cells. Copy the table alone to a new workbook."
                )


def _column_number(letters: str) -> int:
    """A is 1, Z is 26 and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
