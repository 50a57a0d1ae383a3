"""Find the character between the cells of a text file."""

import re
from collections import Counter

from teachsel.data.numerals import is_number

SPACES = " "  # any run of spaces and tabs
_CANDIDATES = ["\t", ";", "|", ",", SPACES]  # Of two that do equally well, the first wins.
_SAMPLE_LINES = 60
_SAMPLE_CHARACTERS = 200_000
_CELLS_A_LINE = 20
_QUOTED = re.compile(r"""(?<![^\s,;|])(?:"(?:[^"]|"")*"|'[^'\n,;|\t]*')""")
_QUOTATION = "\0"  # stands for a whole quotation, whose separators don't count
# What a cell holds when the line was split at the wrong character. "Lee, Ann" is a proper cell.
_LEFT_OVER = re.compile(
    rf"""
    [\t;|] | ,(?![ ]) | [ ]{{2}}     # another separator
    | ^[-+\d.,]+ [ ] [-+\d.,]+ (?!\S)  # two numbers
    | {_QUOTATION}. | .{_QUOTATION}  # text outside a quotation
    """,
    re.VERBOSE,
)


def find_separator(text: str) -> str:
    """The separator that cuts a file's first lines into the most regular table.

    csv.Sniffer can't be used: a title, a note or a short row makes it fail.

    >>> find_separator("Houses, 2024\\nsize;price\\n1,5;20\\n2,5;31")
    ';'
    """
    opening = text[:_SAMPLE_CHARACTERS].split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]
    lines = _QUOTED.sub(_QUOTATION, "\n".join(opening)).split("\n")
    lines = [line for line in lines if line.strip() and not line.startswith("# ")]
    # Titles and names seldom have digits, and needn't be as regular as the data.
    data = [line for line in lines if re.search(r"\d", line)] or lines

    def merit(separator: str) -> tuple[bool, float]:
        widths = {len(_split(line, separator)) for line in lines}
        cuts_all_alike = len(widths) == 1 and widths != {1}
        return cuts_all_alike, _score(data, separator)

    best = max(_CANDIDATES, key=merit)
    return best if any(merit(best)) else ","


def _split(line: str, separator: str) -> list[str]:
    return line.split() if separator == SPACES else line.split(separator)


def _score(lines: list[str], separator: str) -> float:
    """The share of lines with the usual number of cells, times the share of proper cells."""
    rows = [_split(line, separator) for line in lines]
    rows = [row for row in rows if len(row) > 1]
    if not rows:
        return 0
    n_regular = max(Counter(map(len, rows)).values())
    cells = [cell.strip(" \r") for row in rows for cell in row[:_CELLS_A_LINE]]
    n_proper = sum(not _LEFT_OVER.search(cell) or is_number(cell) for cell in cells)
    return n_regular / len(lines) * n_proper / len(cells)
