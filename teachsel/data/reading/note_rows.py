"""Find the rows that hold words and no observation: notes below the table, and repeated names."""

import re

import numpy as np

from teachsel.data.reading.file_column import FileColumn

_NOTE_START = re.compile(r"\W*(data )?(sources?|notes?) ?:|# ", re.IGNORECASE)
# A footnote's sign, a colon after the first words, or four words and more.
_SENTENCE = re.compile(r"[#*†©]+ ?\w|[\w ]+: |(\S+ ){3}\S")
_MOST_NOTES = 100


def starts_a_note(text: str) -> bool:
    return bool(_NOTE_START.match(text))


def note_rows(columns: list[FileColumn], names: list[str], lines: np.ndarray) -> list[int]:
    """The positions of those rows. `lines` gives each row's line in the file."""
    if len(columns) < 2:
        return []
    found = _repeated_names(columns, names)
    for row in reversed(range(max(1, len(lines) - _MOST_NOTES), len(lines))):
        follows_gap = lines[row] > lines[row - 1] + 1
        if not _is_note(columns, row, follows_gap):
            break
        found.add(row)
    return sorted(found)


def _repeated_names(columns: list[FileColumn], names: list[str]) -> set[int]:
    """Web pages repeat the names every so many rows."""
    repeats = None
    for column, name in zip(columns, names, strict=True):
        if column.numbers is None or not name:
            continue
        if column.words is None:
            return set()
        has_name = column.words.by_row(column.words.texts == name, False)
        repeats = has_name if repeats is None else repeats & has_name
    return set() if repeats is None else set(np.flatnonzero(repeats).tolist())


def _is_note(columns: list[FileColumn], row: int, follows_gap: bool) -> bool:
    filled = [column for column in columns if column.values.iloc[row : row + 1].count()]
    text = filled[0].word(row)
    if starts_a_note(text):
        return True
    if not re.search(r"[^\W\d]", text) or not all(column.word(row) for column in filled):
        return False
    if filled[0].numbers is not None:
        return True
    # An observation with no numbers would still fill the columns of text.
    n_text_columns = sum(column.numbers is None for column in columns)
    is_sparse = len(filled) == 1 or len(filled) < n_text_columns
    # A comma in a note can carry its words into a column of numbers.
    spills = any(column.numbers is not None and " " in column.word(row) for column in filled)
    return (is_sparse or spills) and (follows_gap or bool(_SENTENCE.match(text)))
