"""CSV files that a person also edits in a spreadsheet."""

import codecs
import csv
import io
import re
from pathlib import Path

from teachsel.data.text import decode
from teachsel.errors import InputError

Table = list[list[str]]
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+@-].)", re.DOTALL)
_GUARDED = re.compile(r"(^|[;\t\r\n])'(?=\s*[=+@-].)", re.DOTALL)
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)")


def read_table(path: Path, encoding: str | None = None) -> tuple[Table, str]:
    """A file's rows, all as long as the longest, and its separator."""
    text = _text(path, encoding)
    first_line = text.lstrip().partition("\n")[0]
    separator = max(",;\t", key=first_line.count)
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))
    except csv.Error as error:
        raise InputError(f"{path} can't be read as a CSV file: {error}.") from error
    rows = [[_GUARDED.sub(r"\1", cell) for cell in row] for row in rows if "".join(row).strip()]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows], separator


def write_table(path: Path, table: Table, separator: str, encoding: str = "utf-8-sig") -> None:
    """Replace a file, and keep its last state beside it. Excel needs the byte-order mark."""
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


def _text(path: Path, encoding: str | None) -> str:
    """The file is written back, so its encoding is never guessed: a wrong guess would garble it."""
    raw = path.read_bytes()
    is_utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        return decode(raw, "utf-16" if is_utf16 else "utf-8")
    except InputError:
        if encoding:
            return decode(raw, encoding)
    raise InputError(
        f'{path} is not saved as UTF-8. In your spreadsheet, save it as "CSV UTF-8". Or name its '
        "encoding: --encoding cp1252 for Western Europe and the Americas, cp1250 for Central "
        "Europe. Nothing was changed."
    )
