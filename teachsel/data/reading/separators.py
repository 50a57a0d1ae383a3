"""Find the character between the cells of a text file."""

import csv
import re
from contextlib import suppress

from teachsel.data.numerals import is_number
from teachsel.data.reading.observations import NOTE

SPACES = " "  # any run of spaces and tabs
_SEPARATORS = "\t;|, "  # Of two that fit, the first wins: 1,5;2 has a decimal comma.
_FIRST_LINES = 60
_SAMPLE_LINES = 4
_QUOTATION = re.compile(r"""(?<![^\s,;|])(?:"(?:[^"]|"")*"|'[^'\n,;|\t]*')""")
_TWO_NUMBERS = re.compile(r"[-+\d.]+( +[-+\d.]+)+")


def find_separator(opening: str) -> str:
    """The separator in a file's first lines.

    >>> find_separator("Houses, 2024\\nsize;price\\n1,5;20\\n2,5;31")
    ';'
    """
    opening = "\n".join(opening.split("\n", _FIRST_LINES)[:_FIRST_LINES])
    # A separator between quotation marks doesn't count.
    lines = _QUOTATION.sub("0", opening).split("\n")
    lines = [line for line in lines if line.strip() and not NOTE.match(line)]
    candidates = _candidates(lines)
    separator = _sniff(lines, candidates) if len(candidates) > 1 else candidates[0]
    if separator == "\t" and len({len(line.split()) for line in lines}) == 1:
        # Tabs can be mixed with spaces.
        is_uneven = len({line.count("\t") for line in lines}) > 1
        cells = [cell.strip() for line in lines for cell in line.split("\t")]
        if is_uneven or any(_TWO_NUMBERS.fullmatch(cell) and not is_number(cell) for cell in cells):
            return SPACES
    return separator


def _candidates(lines: list[str]) -> list[str]:
    """The separators that cut numbers out of the data, as a table for regression has them."""
    data = lines[len(lines) // 2 :][:_SAMPLE_LINES]
    candidates = []
    least = 1
    has_sure_mark = False
    for mark in _SEPARATORS:
        cells = [cell for line in data if mark in line.strip(" ") for cell in line.split(mark)]
        n_numbers = sum(is_number(cell.strip()) for cell in cells)
        # Spaces also stand inside cells, so they never win over a sure separator.
        if n_numbers < least or (mark == SPACES and has_sure_mark):
            continue
        candidates.append(mark)
        # It is sure if it stands before a letter, unlike the marks in 1,5 and 1;2;3.
        if re.search(rf"[{mark}][^\W\d]", "\n".join(lines)):
            least = n_numbers
            has_sure_mark = True
    return candidates or [",", "\t", ";", "|", SPACES]


def _sniff(lines: list[str], candidates: list[str]) -> str:
    """The sniffer needs lines that are alike, so it starts lower until it is past the titles."""
    sniffer = csv.Sniffer()
    sniffer.preferred = candidates
    lines = [re.sub(" +", " ", line.strip(" ")) for line in lines]
    lines = [re.sub("['\"]", "", line) for line in lines]
    for start in range(len(lines) - 1):
        sample = "\n".join(lines[start : start + _SAMPLE_LINES])
        with suppress(csv.Error):
            return sniffer.sniff(sample, "".join(candidates)).delimiter
    return candidates[0]
