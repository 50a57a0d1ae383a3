"""CSV files that a person also edits in a spreadsheet."""

import csv
import io
import re
import shutil
from pathlib import Path

import chardet

from teachsel.data.columns import parse_number

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=\s*[=+@-].)", re.DOTALL)
_GUARDED = re.compile(r"(^|[;\t\r\n])'(?=\s*[=+@-].)", re.DOTALL)


def read_rows(path: Path) -> tuple[list[list[str]], str]:
    """A file's rows, all as long as the longest, and its separator."""
    raw = path.read_bytes()
    guess = chardet.detect(raw, include_encodings=_ENCODINGS, max_bytes=len(raw) + 1)
    text = raw.decode(guess["encoding"] or "utf-8", errors="replace").removeprefix("\ufeff")
    separator = max(",;\t", key=text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(text, ""), delimiter=separator)
    rows = [[_GUARDED.sub(r"\1", cell) for cell in row] for row in reader if "".join(row).strip()]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows], separator


def write_rows(path: Path, rows: list[list[str]], separator: str) -> None:
    """Replace a file in one step, and keep its last state beside it."""
    draft = path.with_name(f".{path.name}")
    # Excel needs the byte-order mark to see that the file is UTF-8.
    with draft.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(map(as_text, row) for row in rows)
    if path.exists():
        shutil.copyfile(path, path.with_suffix(".previous.csv"))
    draft.replace(path)


def as_text(cell: str) -> str:
    """A cell that no spreadsheet will take for a formula, whichever separator it expects.

    >>> as_text("=1+1"), as_text("-1.5")
    ("'=1+1", '-1.5')
    """
    return cell if number(cell) is not None else _FORMULA.sub(r"\1'", cell)


def number(cell: str) -> float | None:
    """The mark in a cell, written with a point or a comma; None if there is none.

    >>> number("1,5"), number("good")
    (1.5, None)
    """
    parsed = parse_number(cell.strip().replace(",", "."))
    return parsed[0] if parsed and not parsed[1] else None


def spelled(points: float | None, comma: bool = False) -> str:
    """Points as a cell."""
    return "" if points is None else f"{round(points, 2):g}".replace(".", "," if comma else ".")
