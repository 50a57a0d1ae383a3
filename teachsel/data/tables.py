"""Check a table, and name its rows and cells in messages."""

from collections import Counter

import pandas as pd

from teachsel.data.numerals import is_number
from teachsel.errors import InputError, listed

_LONGEST_QUOTE = 60


def check_table(data: object, role: str = "The data") -> None:
    """Refuse anything but a DataFrame that has rows and distinct column names."""
    if not isinstance(data, pd.DataFrame):
        advice = "Get one from ts.load(name), ts.read(path) or pd.DataFrame(...)."
        if isinstance(data, str):
            advice = f"Are the arguments swapped? The formula comes first, then the data. {advice}"
        raise InputError(f"{role} must be a DataFrame, not {type(data).__name__}. {advice}")
    if len(data) == 0:
        raise InputError("The table is empty: it has no rows. Check the file, and any filter.")
    for name, count in Counter(map(str, data.columns.tolist())).items():
        if count > 1:
            raise InputError(f"{count} columns are called {name!r}. Give each its own name.")


def row_name(label: object) -> str:
    """A row's label as it stands in a message.

    >>> row_name((2012, "ARI"))
    '2012 ARI'
    """
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def cell_text(cell: object) -> str:
    """A cell as a person would type it.

    >>> cell_text(2024.0), cell_text(" Brick ")
    ('2024', 'Brick')
    """
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).strip()


def quoted(cell: object) -> str:
    """A cell as it stands in a message."""
    return repr(cell_text(cell)[:_LONGEST_QUOTE])


def describe_lines(rows: dict[int, list[str]]) -> str:
    """Lines of a file, each with its first words.

    >>> describe_lines({14: ["", "80", "Total"], 15: ["Source: a survey"]})
    "line 14 ('Total') and line 15 ('Source: a survey')"
    """
    labels = {line: min(filter(None, row), key=is_number, default="") for line, row in rows.items()}
    return listed(f"line {line} ({quoted(label)})" for line, label in labels.items())
