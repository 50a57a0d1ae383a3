"""Turn a file's cells into a table: named, typed, and with only the observations as rows."""

import unicodedata
from functools import partial

import numpy as np
import pandas as pd

from teachsel.data.columns import FILE_KEY, find_bad_cell
from teachsel.data.missing import how_to_mark, marks_in
from teachsel.data.numerals import ASK_FOR_DECIMAL
from teachsel.data.reading.file_column import FileColumn, read_column
from teachsel.data.reading.observations import note_rows, summary_rows
from teachsel.data.reading.options import ReadOptions
from teachsel.data.tables import cell_text, check_table, describe_lines, quoted
from teachsel.errors import InputError


def tidy(
    cells: pd.DataFrame,
    names: list[str],
    options: ReadOptions,
    decimal: str | None,
    trust_points: bool,
    text: str,
) -> pd.DataFrame:
    """The columns of `cells` are numbered from 0, and its index is the line of the file.

    If the `decimal` mark is unknown, `trust_points` says whether 1.234 is a little over 1.
    """
    names = [unicodedata.normalize("NFC", " ".join(name.split())) for name in names]
    names += [""] * (cells.shape[1] - len(names))
    typed = partial(read_column, options=options, decimal=decimal, trust_points=trust_points)
    columns = [typed(column) for _, column in cells.items()]

    def drop(rows: list[int], reason: str = "") -> None:
        nonlocal cells, columns
        if not rows:
            return
        if reason:
            left_out = cells.iloc[rows].iterrows()
            lines = describe_lines({i: list(map(cell_text, row.dropna())) for i, row in left_out})
            print(f"Left out {lines}: {reason}. To keep every row, use all_rows=True.")
        cells = cells.drop(cells.index[rows])
        if cells.empty:
            raise InputError("The table is empty: there are no observations below the names.")
        # Without the word Total, a column may hold only numbers.
        columns = [typed(column) for _, column in cells.items()]

    if all(column.values.hasnans for column in columns):
        is_blank = np.all([column.values.isna() for column in columns], axis=0)
        drop(np.flatnonzero(is_blank).tolist())
    if not options.all_rows:
        drop(note_rows(columns, names, cells.index.to_numpy()), "notes are not observations")
        drop(summary_rows(columns), "totals, means and other summaries are not observations")

    named = _named(columns, names)
    table = pd.DataFrame({j: column.values for j, (_, column) in enumerate(named)}, copy=False)
    table.columns = [name for name, _ in named]
    check_table(table)
    _record_bad_cells(table, dict(named), options, text)
    for name, column in named:
        if options.missing is None and _may_lack_a_code(column) and "NA" in marks_in(text):
            print(f'NA is read as missing. If it is a category of {name!r}, use missing=[""].')
    table.index = pd.RangeIndex(len(table))
    return table.set_index("").rename_axis(None) if named[0][0] == "" else table


def _named(columns: list[FileColumn], names: list[str]) -> list[tuple[str, FileColumn]]:
    """Each name and its column. Only the first can lack a name: it labels the rows."""
    named: list[tuple[str, FileColumn]] = []
    for j, (name, column) in enumerate(zip(names, columns, strict=True)):
        if not name and column.values.isna().all():
            continue
        if not name and named:
            line = column.values.first_valid_index()
            raise InputError(
                f"Column {j + 1} has no name, but holds {quoted(column.values[line])} in line "
                f"{line}. Name the column, or look in that line for a separator too many. A "
                "cell that contains the separator needs quotation marks around it."
            )
        if column.ambiguous:
            raise InputError(f"Column {name!r} has {column.ambiguous}. {ASK_FOR_DECIMAL}")
        named.append((name, column))
    return named


def _may_lack_a_code(column: FileColumn) -> bool:
    """Beside EU and AS, NA can be North America."""
    are_codes = all(len(word) == 2 and word.isupper() for word in column.words)
    return are_codes and column.numbers is None and column.values.hasnans and bool(column.words)


def _record_bad_cells(
    table: pd.DataFrame, columns: dict[str, FileColumn], options: ReadOptions, text: str
) -> None:
    """Keep each bad cell's line with the table, and offer `missing=` for cells such as ?."""
    lines: dict[str, dict[str, int]] = {}
    for name, column in columns.items():
        # Checking every row of text is slow, and it has a bad cell only if two spellings are alike.
        spellings = {word.casefold().rstrip(".") for word in column.words}
        if column.numbers is None and len(spellings) == len(column.words):
            continue
        bad = find_bad_cell(column.values)
        if bad is None:
            continue
        if not lines:
            marks = marks_in(text) if options.missing is None else options.missing
            table.attrs[FILE_KEY] = {"lines": lines, "marks": marks}
        cell = cell_text(column.values.iloc[bad.position])
        line = int(table.index[bad.position])
        if bad.may_be_missing and not any(cell in seen for seen in lines.values()):
            advice = how_to_mark([cell, *marks])
            print(f"Column {name!r} has {quoted(cell)} in line {line}. {advice}")
        lines[name] = {cell: line}
