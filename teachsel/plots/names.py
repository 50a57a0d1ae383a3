"""Measure text, and fit users' names into the room that a picture has for them."""

import textwrap
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from teachsel.plots.style import FONTS, PIXELS_PER_INCH, SMALLEST_TEXT, TEXT_SIZE

PIXELS_PER_POINT = PIXELS_PER_INCH / 72
_LINE_SPACING = 1.25


@lru_cache(2_000)
def text_width(text: str, size: float = TEXT_SIZE, bold: bool = False) -> float:
    """The pixels that the text's longest line takes."""
    widths = (sum(_letter_width(letter, bold) for letter in line) for line in text.split("\n"))
    return max(widths) * size * PIXELS_PER_POINT


def line_height(text: str, size: float = TEXT_SIZE) -> float:
    """The pixels that the text's lines take."""
    return len(text.splitlines()) * size * PIXELS_PER_POINT * _LINE_SPACING


def most_rows(height: float) -> int:
    """How many names can be read down a panel that is `height` pixels high."""
    return int(height / (SMALLEST_TEXT * PIXELS_PER_POINT * 1.1))


def fit_rows(names: Sequence[str], height: float, width: float = 160) -> tuple[list[str], float]:
    """Names for the side of a panel, wrapped as needed, and the size of type that suits them."""
    row_height = height / max(len(names), 1)
    have_room = row_height >= line_height("A") and all(text_width(name) <= width for name in names)
    size = TEXT_SIZE if have_room else SMALLEST_TEXT
    lines = max(int(row_height / line_height("A", size)), 1)
    return fit(names, width, lines, size), size


def fit(names: Sequence[str], width: float, lines: int = 1, size: float = TEXT_SIZE) -> list[str]:
    """The names, wrapped. One that is still too long loses its middle, but stays distinct.

    >>> fit([f"mean score in week {week} of the first term" for week in (1, 2)], width=150)
    ['mean …1 of the … term', 'mean …2 of the … term']
    """
    names = [" ".join(name.split()) for name in names]
    fitted = [_fit_one(name, width, lines, size) for name in names]
    for text, count in Counter(fitted).items():
        if count > 1:
            alike = [i for i, other in enumerate(fitted) if other == text]
            shared = _shared_start([names[i] for i in alike])
            for i in alike:
                fitted[i] = _fit_one(names[i], width, lines, size, differs_at=shared)
    return fitted


def _shared_start(names: Sequence[str]) -> int:
    """How many letters come before the first at which the names differ."""
    for position, letters in enumerate(zip(*names, strict=False)):
        if len(set(letters)) > 1:
            return position
    return min(map(len, names))


def _fit_one(name: str, width: float, lines: int, size: float, differs_at: int = 0) -> str:
    if text_width(name, size) <= width:
        return name
    per_line = max(int(len(name) * width / text_width(name, size)), 4)
    for letters in range(min(len(name), per_line * lines), 3, -1):
        wrapped = textwrap.wrap(_shorten(name, letters, differs_at), per_line)
        if len(wrapped) <= lines:
            return "\n".join(wrapped)
    return _shorten(name, 4, differs_at)


def _shorten(name: str, letters: int, differs_at: int) -> str:
    if len(name) <= letters:
        return name
    if not differs_at:
        half = (letters - 1) // 2
        return f"{name[:half]}…{name[-half:]}"
    quarter = max(letters // 4, 1)
    middle = name[differs_at:][: max(letters - 2 * quarter - 2, 1)]
    return f"{name[:quarter]}…{middle}…{name[-quarter:]}"


@cache
def _letter_width(letter: str, bold: bool) -> float:
    """At size 1. It is measured between two bars, since a space alone has no ink."""
    if unicodedata.east_asian_width(letter) in ("W", "F"):
        return 1  # Such letters are square. A browser has them even if matplotlib doesn't.
    font = FontProperties(family=FONTS, size=100, weight="bold" if bold else "normal")
    with_letter, *_ = text_to_path.get_text_width_height_descent(f"|{letter}|", font, ismath=False)
    without, *_ = text_to_path.get_text_width_height_descent("||", font, ismath=False)
    return (with_letter - without) / 100
