"""Names for two panels that show the same rows, when only the first has room for long ones."""

from collections.abc import Sequence

from teachsel.plots.names import fit, line_height, text_width

_SHORT = 90  # pixels
_MOST_LINES = 12


def are_short(names: Sequence[str]) -> bool:
    return all(text_width(name) <= _SHORT for name in names)


def full_and_short(names: Sequence[str], numbered: bool) -> tuple[list[str], list[str]]:
    """The names twice; or, if `numbered`, names with numbers and then the numbers alone."""
    if not numbered:
        return list(names), list(names)
    numbers = [str(number) for number in range(1, len(names) + 1)]
    return [f"{number}. {name}" for number, name in zip(numbers, names, strict=True)], numbers


def wrapped(names: Sequence[str], width: float, size: float) -> tuple[list[str], float]:
    """The names on as many lines as they need, and the height of the tallest."""
    lines = fit(names, width, _MOST_LINES, size)
    return lines, max((line_height(name, size) for name in lines), default=0)
