"""Find the row of column names, and the row where the data start."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from teachsel.data.numerals import is_number, parse_number
from teachsel.data.reading.options import ReadOptions
from teachsel.data.tables import quoted
from teachsel.errors import InputError, listed

TOP_ROWS = 200  # enough to show where the table starts and how it writes numbers
_ROWS_FOR_TYPES = 40
_MOST_NAMES_SHOWN = 12
_LIKELY_MARKS = ("?", "*", ".", "-")
# Above a first column, this shows a row of names, even if the other names are numbers.
_FIRST_NAME = re.compile("(.*[ _])?(id|name)", re.IGNORECASE)


@dataclass
class Header:
    names: list[str]  # "" where a column has none
    start: int  # the position of the first row below the names
    numeric: list[int]  # the positions of the columns that hold numbers
    notes: list[str]  # what the user must be told


def find_header(top: list[list[str]], lines: Sequence[int], options: ReadOptions) -> Header:
    """`top` holds a file's first rows, and `lines` the line on which each starts."""
    rows = _TopRows(top, lines, options.marks)
    if options.header is not None:
        names_at = options.header - 1
        if names_at not in rows.used:
            raise InputError(f"header={options.header} is a row with no names. Rows count from 1.")
        if names_at == rows.used[-1]:
            raise InputError(f"The table is empty: there is nothing below header={options.header}.")
        names = top[names_at]
        if options.names is not None:
            names = rows.placed(options.names, start=names_at + 1)
        return Header(names, names_at + 1, rows.numeric, notes=[])

    names_at = rows.likely_names()
    if names_at == rows.used[-1] and not rows.is_observation(names_at):
        raise InputError(f"The table is empty: there is nothing below line {lines[names_at]}.")
    if options.names is not None:
        start = rows.first_observation(names_at)
        notes = rows.note_on_rows_above(start, "the data start below")
        return Header(rows.placed(options.names, start), start, rows.numeric, notes)

    notes = rows.note_on_rows_above(names_at, "the column names are below")
    if rows.is_observation(names_at):
        if names_at == rows.used[-1] or not _count_or_years(rows.in_numeric_columns(names_at)):
            raise rows.no_names_error(names_at)
        notes.append(
            f"The numbers in line {lines[names_at]} are taken as the column names. If they are "
            "data, give the names yourself: names=[...]."
        )
    return Header(top[names_at], names_at + 1, rows.numeric, notes)


class _TopRows:
    def __init__(self, top: list[list[str]], lines: Sequence[int], marks: list[str]) -> None:
        self.lines = lines
        self.marks = marks
        self.used = [i for i, row in enumerate(top) if any(row)]
        if len(self.used) < 2:
            raise InputError("The table is empty: it needs a row of names, then rows of data.")
        width = max(map(len, top))
        self.rows = [row + [""] * (width - len(row)) for row in top]

        # The later rows are data, whatever stands above the table. Notes below it fill few cells.
        fullest = max(sum(map(bool, row)) for row in top)
        full = [i for i in self.used if 3 * sum(map(bool, top[i])) > fullest]
        data = [self.rows[i] for i in full[len(full) // 2 :][:_ROWS_FOR_TYPES]]
        columns = list(zip(*data, strict=True))
        self.filled = [j for j, cells in enumerate(columns) if _most(list(map(bool, cells)))]
        self.numeric = [j for j, cells in enumerate(columns) if self._mostly_numbers(cells)]

    def _values(self, cells: Sequence[str]) -> list[str]:
        """Without the missing cells, and those such as ? that may be."""
        return [cell for cell in cells if cell not in self.marks and re.search(r"\w", cell)]

    def _mostly_numbers(self, cells: Sequence[str]) -> bool:
        return _most([is_number(cell) for cell in self._values(cells)])

    def in_numeric_columns(self, i: int) -> list[str]:
        return self._values([self.rows[i][j] for j in self.numeric])

    def likely_names(self) -> int:
        """The row of names or, if there is none, the first full row of data."""
        # A title leaves columns unnamed. So may a header, but only the first: the row labels.
        needed = self.filled[1:] or self.filled
        full = (i for i in self.used if all(self.rows[i][j] for j in needed))
        names_at = next(full, self.used[0])

        for i in self.used[self.used.index(names_at) + 1 :]:
            cells = self.in_numeric_columns(i)
            if not cells or any(map(is_number, cells)):
                break
            follows_gap = not any(self.rows[i - 1])
            if follows_gap or self.rows[names_at][0].startswith("#"):
                names_at = i  # The row above was a heading or a comment.
            elif len(set(cells)) > 1 and i + 1 in self.used and not self.is_observation(names_at):
                raise InputError(
                    f"Lines {self.lines[names_at]} and {self.lines[i]} both hold words where the "
                    f"numbers should be. If the second has the column names, use header={i + 1}. "
                    "If it has units or notes, delete it from the file."
                )
        return names_at

    def is_observation(self, i: int) -> bool:
        """Whether a row has numbers, not names, above the columns of numbers."""
        if _FIRST_NAME.fullmatch(self.rows[i][0]):
            return False
        cells = self.in_numeric_columns(i)
        if not cells:
            signs = {self.rows[i][j] for j in self.numeric} - {""}
            return bool(signs) and signs <= {*self.marks, *_LIKELY_MARKS}
        numbers = [cell for cell in cells if is_number(cell)]
        if len(numbers) == len(cells):
            return True
        # Names such as 1, 2, 3, y are in order. Data with one stray word are not.
        return 2 * len(numbers) > len(cells) and not _in_order(numbers)

    def first_observation(self, names_at: int) -> int:
        """Where the data start. Rows with empty cells may come before the first full one."""
        if self.numeric and not self.is_observation(names_at):
            return names_at + 1
        start = names_at
        while start - 1 in self.used and any(map(is_number, self.in_numeric_columns(start - 1))):
            start -= 1
        return start

    def placed(self, names: list[str], start: int) -> list[str]:
        """The user's names, each above its column."""
        data = self.rows[start:]
        columns = [j for j, cells in enumerate(zip(*data, strict=True)) if any(cells)]
        if not columns or columns[-1] < len(names) <= len(data[0]):
            return names
        if len(names) != len(columns):
            raise InputError(
                f"names= has {len(names)} names, but the file has {len(columns)} columns. Give one "
                f"name for each. Line {self.lines[start]} holds {listed(filter(None, data[0]))}."
            )
        by_column = dict(zip(columns, names, strict=True))
        return [by_column.get(j, "") for j in range(columns[-1] + 1)]

    def note_on_rows_above(self, first_kept: int, reason: str) -> list[str]:
        skipped = [i for i in self.used if i < first_kept]
        if not skipped:
            return []
        rows = [self.rows[i] for i in skipped]
        return [
            f"Left out {describe_lines([self.lines[i] for i in skipped], rows)}: {reason}. "
            "To start somewhere else, give the row of the column names with header=."
        ]

    def no_names_error(self, at: int) -> InputError:
        start = self.first_observation(at)
        line = self.lines[start]
        n_columns = sum(map(any, zip(*self.rows[start:], strict=True)))
        numbered = f'[f"x{{j + 1}}" for j in range({n_columns})]'
        if n_columns <= _MOST_NAMES_SHOWN:
            numbered = json.dumps([f"x{j + 1}" for j in range(n_columns)])
        advice = f"Give the names yourself, as in ts.read(path, names={numbered})."
        if start == self.used[0]:
            return InputError(
                f"The file has no column names: line {line} holds data. {advice} If the numbers "
                "in that line are the names, put a letter before each of them in the file."
            )

        above = [name for name in self.rows[start - 1] if name]
        if len(above) == n_columns - 1:
            with_labels = json.dumps(["", *above], ensure_ascii=False)
            advice = f"If the first column only labels the rows, use names={with_labels}."
        return InputError(
            f"The data start in line {line}, and no line above it names every column. Look for a "
            f"missing name, or a separator too many, such as a decimal comma. {advice}"
        )


def describe_lines(lines: Sequence[int], rows: Sequence[Sequence[str]]) -> str:
    """Lines of a file, each with its first words.

    >>> describe_lines([14, 15], [["", "Total", "80"], ["Source: a survey"]])
    "line 14 ('Total') and line 15 ('Source: a survey')"
    """
    pairs = zip(lines, map(_label, rows), strict=True)
    return listed(f"line {line} ({quoted(cell)})" for line, cell in pairs)


def _label(row: Sequence[str]) -> str:
    cells = [cell for cell in row if cell]
    words = [cell for cell in cells if not is_number(cell)]
    return next(iter(words or cells), "")


def _most(flags: list[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _in_order(cells: list[str]) -> bool:
    numbers = [parse_number(cell) or parse_number(cell, ",") or () for cell in cells]
    return sorted(numbers) in (numbers, numbers[::-1])


def _count_or_years(cells: list[str]) -> bool:
    """Whether numbers are column names all the same: pandas' 0, 1, 2, or years in order."""
    are_years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
    are_counted = cells == [str(j) for j in range(len(cells))]
    return len(cells) > 1 and (are_counted or (are_years and cells == sorted(set(cells))))
