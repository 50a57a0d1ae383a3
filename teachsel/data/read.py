"""Open a user's CSV, TSV or xlsx file and get its cells out."""

import csv
import io
import re
import zipfile
from itertools import islice, product
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from teachsel.data.old_columns import AMBIGUOUS, decimal_marks, is_number, with_point
from teachsel.data.tidy import MISSING, find_header, tidy
from teachsel.errors import InputError, unknown

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

MOST_BYTES = 500_000_000  # of a file, and of a workbook once unpacked
MOST_CELLS = 50_000_000  # in the rectangle that a sheet spans
_TOP_ROWS = 200  # enough to show where the table starts and how it spells numbers
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


def read(
    path: str | Path,
    *,
    sheet: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """The table in a CSV, TSV or xlsx file, as a DataFrame.

    Most files need no options. `sheet` names a workbook's sheet (by default the first that has
    a table on it), `header` is the row of column names counted from 1, `decimal` is "." or ",",
    and `encoding` is a codec such as "cp1251".

    >>> import tempfile
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = Path(folder.name, "grades.csv")
    >>> _ = path.write_text("Autumn term\\n\\nhours;grade\\n1,5;62\\n4;71\\n")
    >>> read(path)
       hours  grade
    0    1.5     62
    1    4.0     71
    >>> folder.cleanup()
    """
    if not isinstance(path, str | Path):
        raise InputError(f"ts.read takes the name of a file, not a {type(path).__name__}.")
    if decimal not in (None, ".", ","):
        raise InputError(f'decimal is "." or ",", not {decimal!r}.')
    path = Path(path).expanduser()
    try:
        _check_file(path)
        if path.suffix.lower() in (".xlsx", ".xls") or zipfile.is_zipfile(path):
            return _read_workbook(path, sheet, header, decimal)
        return _read_text(path, encoding, header, decimal)
    except OSError as error:
        raise InputError(f"Can't open {str(path)!r}: {error.strerror}.") from None


def _check_file(path: Path) -> None:
    if not path.exists() and path.parent.is_dir():
        files = sorted(file.name for file in path.parent.glob("[!.]*"))
        raise unknown(f"file in {path.parent.resolve()} called", path.name, files)
    _check_size(path.name, path.stat().st_size)


def _check_size(what: str, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{what} takes {size / 1e6:,.0f} MB, and the limit is {MOST_BYTES / 1e6:,.0f} MB. "
            "Save a CSV file with fewer rows or columns."
        )


def _read_text(
    path: Path, encoding: str | None, header: int | None, decimal: str | None
) -> pd.DataFrame:
    import clevercsv

    text = _decode(path, encoding)
    opening = text[:2_000_000]
    separators = ",;\t|" if path.suffix.lower() in (".csv", ".tsv") else ",;\t| "
    sample = "\n".join(line[:1000] for line in opening.split("\n")[:40])
    dialect = clevercsv.Detector().detect(sample, delimiters=separators)
    separator = (dialect and dialect.delimiter) or ","
    try:
        reader = csv.reader(io.StringIO(opening), delimiter=separator, skipinitialspace=True)
        rows = [(reader.line_num, row) for row in islice(reader, _TOP_ROWS)]
        top = [[cell.strip() for cell in row] for _, row in rows]
        # Unless R's quotes are there, a comma too many is as likely to be a decimal comma.
        if (separator != "," or text.startswith('"')) and _has_bare_row_labels(top):
            top[0].insert(0, "")
        start, names, numeric = find_header(top, header)

        marks = decimal_marks([row[i] for row in top[start:] for i in numeric if i < len(row)])
        decimal = decimal or (min(marks) if len(marks) == 1 else None)
        # Semicolons suggest a country where 1.234 may be a thousand, so pandas mustn't decide.
        doubt = not decimal and (bool(marks) or separator == ";")
        # Blank lines stand in for the heading, so that pandas' messages count lines rightly.
        skipped = rows[start - 1][0]
        body = b"\n" * skipped + (text + "\n").encode().split(b"\n", skipped)[-1]
        cells = pd.read_csv(
            io.BytesIO(body),
            sep=separator,
            names=range(max(map(len, [names, *top[start:]]))),
            decimal=decimal or ".",
            dtype=object if doubt else None,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=dict.fromkeys(numeric, MISSING),
            low_memory=False,
        )
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(
            f"{path.name} is not a regular table ({str(error).split('error: ')[-1].strip()}). "
            f"Look for a stray {separator!r} or quotation mark."
        ) from None
    return tidy(cells, names, decimal, points_in_doubt=doubt)


def _has_bare_row_labels(top: list[list[str]]) -> bool:
    """R's write.table gives its row labels no place in the header, not even an empty one."""
    rows = [row for row in top[1:] if row]
    labels = [row[0] for row in rows]
    counted = labels == [str(i + 1) for i in range(len(labels))]
    named = len(set(labels)) == len(labels) and not any(map(is_number, labels))
    one_longer = all(len(row) == len(top[0]) + 1 and row[-1] for row in rows)
    return bool(rows) and one_longer and (counted or named) and any(map(is_number, rows[0][1:]))


def _decode(path: Path, encoding: str | None) -> str:
    import chardet

    raw = path.read_bytes()
    guess = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)
    try:
        text = io.TextIOWrapper(io.BytesIO(raw), encoding or guess["encoding"] or "utf-8").read()
    except (UnicodeError, LookupError):
        raise InputError(
            f"{path.name} can't be read as {encoding or 'plain'} text. Save it as CSV UTF-8 or "
            'xlsx, or name its encoding: ts.read(path, encoding="shift_jis").'
        ) from None
    return text.removeprefix("\ufeff").replace("\0", "")


def _read_workbook(
    path: Path, sheet: str | None, header: int | None, decimal: str | None
) -> pd.DataFrame:
    import python_calamine as calamine

    try:
        _check_workbook(path)
        with path.open("rb") as file, calamine.load_workbook(file) as book:
            if sheet is not None and sheet not in book.sheet_names:
                raise unknown("sheet", sheet, book.sheet_names)
            visible = calamine.SheetVisibleEnum.Visible
            shown = [about.name for about in book.sheets_metadata if about.visible == visible]
            sheets = (_sheet_rows(book, name) for name in ([sheet] if sheet else shown))
            rows: list[list] = next(filter(None if sheet else _has_table, sheets), [])
    except (calamine.CalamineError, zipfile.BadZipFile):
        raise InputError(
            f"{path.name} is damaged, locked with a password or not an xlsx workbook. "
            "Open it in a spreadsheet program and save it again, as xlsx or CSV."
        ) from None
    top = [[_as_typed(cell) for cell in row] for row in rows[:_TOP_ROWS]]
    start, names, numeric = find_header(top, header)
    rows = rows[start:]

    # Only numbers that are stored as text have a decimal mark to settle.
    texts = {row[j].strip() for row in rows for j in numeric if isinstance(row[j], str)}
    marks = {decimal} if decimal else decimal_marks(texts)
    if marks == {","}:
        for row, j in product(rows, numeric):
            row[j] = with_point(row[j].strip()) if isinstance(row[j], str) else row[j]
    elif marks != {"."}:
        for text in sorted(filter(is_number, texts)):
            if with_point(text) != text and not decimal_marks([text]):
                raise InputError(f"{path.name} has {text!r}, stored as text. {AMBIGUOUS}")
    return tidy(pd.DataFrame(rows, columns=range(len(names))), names, ".")


def _has_table(rows: list[list]) -> bool:
    """Tells data from a cover sheet: some row below the first holds a number."""
    return any(is_number(_as_typed(cell)) for row in rows[1:_TOP_ROWS] for cell in row)


def _sheet_rows(book: "CalamineWorkbook", name: str) -> list[list]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    rows = sheet.to_python(skip_empty_area=False)
    # A cell merged down a column holds its value once, and means it for every row.
    for (first, left), (last, right) in sheet.merged_cell_ranges or []:
        for row in rows[first + 1 : last + 1]:
            if left == right < len(row):
                row[left] = rows[first][left]
    return rows


def _as_typed(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _check_workbook(path: Path) -> None:
    """A small xlsx file can unpack to gigabytes, or span them because of one far-off cell."""
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        _check_size(f"Unpacked, {path.name}", sum(part.file_size for part in parts))
        for part in parts:
            with archive.open(part) as file:
                corner = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d+)"', file.read(4096))
            if corner:
                letters, rows = corner[1].decode(), int(corner[2])
                columns = sum(26**i * (ord(c) - 64) for i, c in enumerate(reversed(letters)))
                if rows * columns > MOST_CELLS:
                    raise InputError(
                        f"{path.name} has a sheet that reaches cell {letters}{rows}, and the limit "
                        f"is {MOST_CELLS:,} cells. Copy the table alone to a new workbook."
                    )
