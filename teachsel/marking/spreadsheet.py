"""CSV files that a person also edits in a spreadsheet."""

import codecs
import csv
import io
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from teachsel.errors import InputError, listed

Table = list[list[str]]
UTF_8 = "utf-8-sig"  # Excel needs the byte-order mark
WINDOWS_1252 = "cp1252"  # what Excel saves as plain "CSV" in Western Europe and the Americas
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+@-].)", re.DOTALL)
_GUARDED = re.compile(r"(^|[;\t\r\n])'(?=\s*[=+@-].)", re.DOTALL)
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)")


class CsvFile(NamedTuple):
    """A file's rows, all as long as the longest, and how to write them back."""

    table: Table
    separator: str
    encoding: str


def read_table(path: Path) -> CsvFile:
    """Read a file in UTF-8, UTF-16 or Windows-1252, with commas, semicolons or tabs."""
    text, encoding = _decoded(path)
    first_line = text.lstrip().partition("\n")[0]
    separator = max(",;\t", key=first_line.count)
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except csv.Error as error:
        raise InputError(f"{path} can't be read as a CSV file: {error}.") from error
    rows = [[_GUARDED.sub(r"\1", cell) for cell in row] for row in rows if "".join(row).strip()]
    width = max(map(len, rows), default=0)
    return CsvFile([row + [""] * (width - len(row)) for row in rows], separator, encoding)


def encoding_notes(path: Path, file: CsvFile) -> list[str]:
    """Other Windows encodings look like Windows-1252, so a person must check the letters."""
    if file.encoding != WINDOWS_1252:
        return []
    words = re.findall(r"[^\s,.]+", " ".join(cell for row in file.table for cell in row))
    examples = listed(dict.fromkeys(word for word in words if not word.isascii()))
    return [
        f"{path.name} was read as Windows-1252. Check these words: {examples}. "
        'If they are wrong, save it as "CSV UTF-8" and mark again.'
    ]


def write_table(path: Path, table: Table, separator: str, encoding: str) -> None:
    """Replace a file, and keep its last state beside it."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(as_text, row) for row in table)
    content = text.getvalue().encode(encoding, errors="replace")
    previous = path.read_bytes() if path.exists() else b""
    if content == previous:
        return
    if previous:
        replace_file(path.with_suffix(".previous.csv"), previous)
    replace_file(path, content)


def replace_file(path: Path, content: bytes) -> None:
    """Write in one step, so that an interruption leaves the old file whole."""
    draft = path.with_name(f".{path.name}")
    draft.write_bytes(content)
    try:
        draft.replace(path)
    except PermissionError as error:
        draft.unlink()
        raise InputError(
            f"{path} is not up to date, because it is open in another program, such as Excel. "
            "Save it, close it, and run this command again. Nothing is lost."
        ) from error


def as_text(cell: str) -> str:
    """A cell that no spreadsheet will take for a formula, whichever separator it expects.

    >>> as_text("=1+1"), as_text("-1.5")
    ("'=1+1", '-1.5')
    """
    return cell if to_number(cell) is not None else _FORMULA.sub(r"\1'", cell)


def to_number(cell: str) -> float | None:
    """The mark in a cell, written with a point or a comma; None if there is none.

    >>> to_number("1,5"), to_number("good")
    (1.5, None)
    """
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell.strip()) else None


def to_cell(points: float | None, comma: bool = False, decimals: int = 2) -> str:
    """Points as a cell, with a decimal point or a decimal comma."""
    if points is None:
        return ""
    text = f"{round(points, decimals):g}"
    return text.replace(".", ",") if comma else text


def _decoded(path: Path) -> tuple[str, str]:
    """The text, and an encoding that writes it back unharmed.

    Text that we take for Windows-1252 may be in another encoding. It keeps its bytes, and so its
    letters, only if it is written back as Windows-1252.
    """
    raw = path.read_bytes()
    is_utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    with suppress(UnicodeError):
        return raw.decode("utf-16" if is_utf16 else UTF_8), UTF_8
    with suppress(UnicodeError):
        return raw.decode(WINDOWS_1252), WINDOWS_1252
    raise InputError(
        f'{path} is in an unknown encoding. Save it as "CSV UTF-8". Nothing was changed.'
    )
