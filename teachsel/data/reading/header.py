"""Find the row of column names, and the line where the data start."""

import json
import re
from dataclasses import dataclass
from itertools import zip_longest

from teachsel.data.left_out import is_label_name
from teachsel.data.numerals import is_number
from teachsel.data.reading.options import ReadOptions
from teachsel.data.tables import describe_lines
from teachsel.errors import InputError

TOP_ROWS = 200  # enough to show where the table starts and how it writes numbers
_ROWS_FOR_TYPES = 20
_LIKELY_MARKS = ("?", "*", ".", "-")

Rows = dict[int, list[str]]  # the cells of each row, by its line in the file


@dataclass
class Header:
    names: list[str]  # "" where a column has none
    first_line: int  # of the data
    numeric: list[int]  # the positions of the columns that hold numbers


def find_header(top: Rows, options: ReadOptions) -> Header:
    """`top` holds a file's first rows."""
    rows = {line: row for line, row in top.items() if any(row)}
    if len(rows) < 2:
        raise InputError("The table is empty: it needs a row of names, then rows of data.")
    marks = {*options.marks, *_LIKELY_MARKS}
    # The later rows are data, whatever stands above the table. Notes below it fill few cells.
    fullest = max(len(row) - row.count("") for row in rows.values())
    full = [row for row in rows.values() if 3 * (len(row) - row.count("")) > fullest]
    columns = list(zip_longest(*full[len(full) // 2 :][:_ROWS_FOR_TYPES], fillvalue=""))
    filled = [j for j, cells in enumerate(columns) if 2 * cells.count("") < len(cells)]
    numeric = [j for j, cells in enumerate(columns) if _mostly_numbers(set(cells) - marks)]
    # What each row holds where the data have numbers.
    values = {
        line: [row[j] for j in numeric if j < len(row) and row[j] not in marks]
        for line, row in rows.items()
    }

    if options.header is not None:
        line = dict(enumerate(top, start=1)).get(options.header, 0)
        if line not in rows:
            raise InputError(f"header={options.header} is a row with no names. Rows count from 1.")
        is_data = False
    else:
        line = _first_full_line(top, values, filled)
        is_filled = any(cell for j, cell in enumerate(top[line]) if j in numeric)
        is_data = is_filled and all(map(is_number, values[line]))
        if options.names is None:
            is_data = is_data and not _count_or_years(values[line])

    below = [later for later in rows if later > line]
    first_line = below[0] if below and not is_data else line
    if is_data:
        # Rows with empty cells may come before the first full one.
        while any(map(is_number, values.get(first_line - 1, []))):
            first_line -= 1
    elif not below:
        raise InputError(f"The table is empty: there is nothing below line {line}.")
    data = [row for later, row in rows.items() if later >= first_line]
    if is_data and options.names is None:
        raise _no_names_error(first_line, rows.get(first_line - 1, []), data)

    if options.header is None:
        first_kept = line if options.names is None else first_line
        above = {earlier: row for earlier, row in rows.items() if earlier < first_kept}
        if above:
            print(f"Left out {describe_lines(above)}, above the table. To choose, use header=.")
        if options.names is None and any(map(is_number, values[line])):
            print(f"Line {line} is taken as the column names. If it is data, use names=[...].")
    names = rows[line] if options.names is None else _placed(options.names, data)
    return Header(names, first_line, numeric)


def has_bare_row_labels(top: list[list[str]], separator: str, first_character: str) -> bool:
    """R's write.table gives its row labels no place in the header, not even an empty one."""
    rows = [row for row in top[1:] if row]
    if not rows or not top[0] or not all(len(row) == len(top[0]) + 1 and row[-1] for row in rows):
        return False
    labels = [row[0] for row in rows]
    if len(set(labels)) < len(labels):
        return False
    if first_character == '"':
        return True
    # Without R's quotes, the extra cell could come from a decimal comma or a name of two words.
    are_counted = labels == [str(i + 1) for i in range(len(labels))]
    are_words = not any(map(is_number, labels))
    if not are_counted and not any(map(is_number, rows[0][1:])):
        return False
    has_points = any("." in cell and is_number(cell) for row in rows for cell in row)
    if separator == "," and not has_points:
        return (are_counted or are_words) and not is_label_name(top[0][0])
    if separator == " " and are_words and is_label_name(top[0][0]):
        return is_number(rows[0][1])
    return are_words or all(map(str.isdigit, labels))


def _first_full_line(top: Rows, values: Rows, filled: list[int]) -> int:
    """The line of names or, if there is none, the first full row of data."""
    # A title leaves columns unnamed. So may a header, but only the first: the row labels.
    needed = filled[1:] or filled
    full = (i for i in values if all(j < len(top[i]) and top[i][j] for j in needed))
    first = next(full, min(values))
    for line in [later for later in values if later > first]:
        words = {cell for cell in values[line] if re.search(r"\w", cell)}
        if not words or any(map(is_number, words)):
            break
        if not any(top.get(line - 1, ["text"])) or top[first][0].startswith("#"):
            first = line  # The row above was a heading or a comment.
        elif len(words) > 1 and line + 1 in values and not _mostly_numbers(set(values[first])):
            raise InputError(
                f"Lines {first} and {line} both hold words where the numbers should be. If the "
                f"second has the column names, use header={list(top).index(line) + 1}. If it has "
                "units or notes, delete it from the file."
            )
    return first


def _placed(names: list[str], data: list[list[str]]) -> list[str]:
    """The user's names, each above its column."""
    used = _used_columns(data)
    if used[-1] < len(names) <= max(map(len, data)):
        return names
    if len(names) != len(used):
        raise InputError(f"names= has {len(names)} names, but the file has {len(used)} columns.")
    return [names[used.index(j)] if j in used else "" for j in range(used[-1] + 1)]


def _no_names_error(line: int, row_above: list[str], data: list[list[str]]) -> InputError:
    n_columns = len(_used_columns(data))
    names = [f"x{j + 1}" for j in range(n_columns)]
    if len(row_above) == n_columns - 1 > 0:
        names = ["", *row_above]
    cause = f"The file has no column names: line {line} holds data."
    if row_above:
        cause = (
            f"The data start in line {line}, and no line above it names every column. Look for a "
            "missing name, a decimal comma, or a wrong separator, which separator= corrects."
        )
    option = json.dumps(names, ensure_ascii=False)
    return InputError(f"{cause} To give the names yourself, use ts.read(path, names={option}).")


def _used_columns(data: list[list[str]]) -> list[int]:
    return [j for j, cells in enumerate(zip_longest(*data)) if any(cells)]


def _mostly_numbers(cells: set[str]) -> bool:
    return 2 * sum(map(is_number, cells)) > len(cells)


def _count_or_years(cells: list[str]) -> bool:
    """Whether numbers are column names all the same: pandas' 0, 1, 2, or years in order."""
    are_years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells)
    are_counted = cells == [str(j) for j in range(len(cells))]
    return len(cells) > 1 and (are_counted or (are_years and cells == sorted(set(cells))))
