"""Text files whose cells have spaces between them, as R's read.table takes."""

import re

import pandas as pd

from teachsel.data.numerals import is_number
from teachsel.data.reading.note_rows import starts_a_note
from teachsel.errors import InputError

_CELL = re.compile(r'"[^"]*"|[^ ]+')


def with_plain_spaces(text: str) -> str:
    """Turn tabs into spaces, and 'New York' into "New York"."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").expandtabs()
    if "'" in text and '"' not in text:
        text = re.sub(r"(?<!\S)'([^'\n]*)'(?!\S)", r'"\1"', text)
    return text


def refuse_short_rows(text: str, last_column: pd.Series, n_columns: int, names_line: int) -> None:
    """Spaces don't show which cell of a short row is empty, so the others could be shifted.

    `last_column` is indexed by the line of the file.
    """
    may_be_short = last_column.index[last_column.isna()]
    if may_be_short.empty:
        return
    lines = text.split("\n")
    names = list(_CELL.finditer(lines[names_line - 1]))
    for number in may_be_short:
        line = lines[number - 1]
        cells = list(_CELL.finditer(line))
        if len(cells) >= n_columns or starts_a_note(line):
            continue
        if not any(is_number(cell[0]) for cell in cells):
            continue
        lines_up = len(names) == n_columns and all(map(_overlap, cells, names))
        # Programs that write one space between cells write it before an empty cell too.
        ends_empty = line == " ".join(cell[0] for cell in cells) + " " * (n_columns - len(cells))
        if not (ends_empty or (lines_up and "  " in line)):
            raise InputError(
                f"Line {number} has {len(cells)} cells, but there are {n_columns} columns, and "
                "spaces don't show which cell is empty. Write NA in the empty cells, and put "
                'quotation marks around names of two words, such as "floor area".'
            )


def _overlap(cell: re.Match[str], name: re.Match[str]) -> bool:
    return cell.start() < name.end() and name.start() < cell.end()
