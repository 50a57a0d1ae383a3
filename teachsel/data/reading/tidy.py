"""Turn a file's cells into a table: named, typed, and with only the observations as rows."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from teachsel.data.columns import FILE_KEY, find_bad_cell
from teachsel.data.missing import how_to_mark, marks_in
from teachsel.data.numerals import ASK_FOR_DECIMAL
from teachsel.data.reading.file_column import FileColumn, read_column
from teachsel.data.reading.header import describe_lines
from teachsel.data.reading.note_rows import note_rows
from teachsel.data.reading.options import ReadOptions
from teachsel.data.reading.summary_rows import summary_rows
from teachsel.data.tables import cell_text, check_table, quoted
from teachsel.errors import InputError

_NOTE = "a note or a heading, not an observation"
_SUMMARY = "a summary of other rows (such as a total or a mean), not an observation"


@dataclass
class RawTable:
    """What a text file or a sheet holds below its names."""

    cells: pd.DataFrame  # The columns are numbered from 0, and the index is the line of the file.
    names: list[str]
    decimal: str | None  # the file's decimal mark, if that is known
    trust_points: bool  # if it is not: whether 1.234 can be taken as a little over 1
    sample: str  # some of the file's text
    notes: list[str]  # what the user must be told


def tidy(raw: RawTable, options: ReadOptions) -> tuple[pd.DataFrame, list[str]]:
    """The table, and the notes that tell the user what was decided."""
    rows = _Rows(raw, options)
    rows.drop(rows.blank())
    if len(rows.lines) == 0:
        raise InputError("The table is empty: there are no rows below the names.")
    notes = list(raw.notes)
    if not options.all_rows:
        notes += rows.leave_out(note_rows(rows.columns, rows.names, rows.lines), _NOTE)
        notes += rows.leave_out(summary_rows(rows.columns), _SUMMARY)

    named = rows.named_columns()
    table = pd.DataFrame({j: column.values for j, (_, column) in enumerate(named)}, copy=False)
    table.columns = [name for name, _ in named]
    check_table(table)
    notes += _record_bad_cells(table, dict(named), raw, options)
    notes += [
        f'NA in column {name!r} is read as missing. If it is a category, use missing=[""].'
        for name, column in named
        if column.na_in_doubt
    ]
    table.index = pd.RangeIndex(len(table))
    if "" in table:
        table = table.set_index("").rename_axis(None)
    return table, notes


class _Rows:
    """The rows that are still in the table, as typed columns."""

    def __init__(self, raw: RawTable, options: ReadOptions) -> None:
        self._raw = raw
        self._options = options
        self._cells = raw.cells
        names = raw.names + [""] * (raw.cells.shape[1] - len(raw.names))
        self.names = [unicodedata.normalize("NFC", " ".join(name.split())) for name in names]
        self.columns = self._typed()

    @property
    def lines(self) -> np.ndarray:
        return self._cells.index.to_numpy()

    def _typed(self) -> list[FileColumn]:
        return [
            read_column(cells, self._options, self._raw.decimal, self._raw.trust_points)
            for _, cells in self._cells.items()
        ]

    def blank(self) -> list[int]:
        is_blank = np.ones(len(self._cells), dtype=bool)
        for column in self.columns:
            is_blank &= column.values.isna().to_numpy()
            if not is_blank.any():
                break
        return np.flatnonzero(is_blank).tolist()

    def drop(self, rows: list[int]) -> None:
        if rows:
            self._cells = self._cells.drop(self._cells.index[rows])
            # Without the word Total, a column may hold only numbers.
            self.columns = self._typed()

    def leave_out(self, rows: list[int], reason: str) -> list[str]:
        if not rows or len(rows) == len(self._cells):
            return []
        left_out = self._cells.iloc[rows].to_numpy(dtype=object)
        cells = [[cell_text(cell) for cell in row[pd.notna(row)]] for row in left_out]
        lines = describe_lines(self.lines[rows].tolist(), cells)
        self.drop(rows)
        return [f"Left out {lines}: {reason}. To keep every row, use all_rows=True."]

    def named_columns(self) -> list[tuple[str, FileColumn]]:
        """Each name and its column. Only the first can lack a name: it labels the rows."""
        named: list[tuple[str, FileColumn]] = []
        for j, (name, column) in enumerate(zip(self.names, self.columns, strict=True)):
            if not name and column.values.isna().all():
                continue
            if not name and named:
                line = column.values.first_valid_index()
                raise InputError(
                    f"Column {j + 1} has no name, but holds {quoted(column.values[line])} in line "
                    f"{line}. Name the column, or look in that line for a separator too many. A "
                    "cell that contains the separator needs quotation marks around it."
                )
            if column.ambiguous is not None and column.ambiguous.any():
                line = self.lines[column.ambiguous][0]
                cell = quoted(self._cells[j][line])
                raise InputError(f"Column {name!r} has {cell} in line {line}. {ASK_FOR_DECIMAL}")
            named.append((name, column))
        return named


def _record_bad_cells(
    table: pd.DataFrame, columns: dict[str, FileColumn], raw: RawTable, options: ReadOptions
) -> list[str]:
    """Keep each bad cell's line with the table. Return notes on those that may mean "missing"."""
    lines: dict[str, dict[str, int]] = {}
    places: dict[str, str] = {}
    for name, column in columns.items():
        # A model seldom uses names or ids, and checking a million of them is slow.
        if column.numbers is None and column.words is not None and column.words.are_labels():
            continue
        bad = find_bad_cell(column.values)
        if bad is None:
            continue
        cell = cell_text(column.values.iloc[bad.position])
        line = int(table.index[bad.position])
        lines[name] = {cell: line}
        if bad.may_be_missing:
            places.setdefault(cell, f"Column {name!r} has {quoted(cell)} in line {line}.")
    if not lines:
        return []
    marks = marks_in(raw.sample) if options.missing is None else options.missing
    table.attrs[FILE_KEY] = {"lines": lines, "marks": marks}
    return [f"{place} {how_to_mark([cell, *marks])}" for cell, place in places.items()]
