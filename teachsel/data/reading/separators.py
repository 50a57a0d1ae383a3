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
    data = lines[len(lines) // 2 :][:_SAMPLE_LINES]
    candidates = _candidates(data)
    # Spaces also stand inside cells, so they can win only over what may be a decimal comma.
    if candidates[0] != "," or re.search(r",[^\W\d]", "\n".join(lines)):
        candidates = [mark for mark in candidates if mark != SPACES] or candidates
    separator = _sniff(lines, candidates) if len(candidates) > 1 else candidates[0]
    if separator == "\t" and len({len(line.split()) for line in lines}) == 1:
        # Tabs can be mixed with spaces.
        is_uneven = len({line.count("\t") for line in lines}) > 1
        cells = [cell.strip() for line in lines for cell in line.split("\t")]
        if is_uneven or any(_TWO_NUMBERS.fullmatch(cell) and not is_number(cell) for cell in cells):
            return SPACES
    return separator


def _candidates(data: list[str]) -> list[str]:
    """A table for regression has numbers. A separator must give as many as those before it."""
    candidates = []
    most = 1
    for mark in _SEPARATORS:
        cells = [cell for line in data if mark in line.strip(" ") for cell in line.split(mark)]
        n_numbers = sum(is_number(cell.strip()) for cell in cells)
        if n_numbers >= most:
            candidates.append(mark)
            most = n_numbers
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
