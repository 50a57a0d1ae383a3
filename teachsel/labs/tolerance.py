"""How near an answer is to a target, allowing for the ways in which people round."""

import math
from decimal import Decimal
from enum import IntEnum

SIGNIFICANT_FIGURES = 3  # a number may be rounded to this many
RELATIVE_TOLERANCE = 2e-4  # or be off by this share of itself, for rounding along the way
_ROUND_OFF = 1e-9  # the relative error that floating-point arithmetic alone can cause
_ZERO = 1e-12


class Match(IntEnum):
    """From the nearest to the furthest. All but the last count as equal."""

    SAME = 0
    ROUNDED = 1
    CLOSE = 2
    DIFFERENT = 3


def match(given: object, target: object, within: float | None = None) -> Match:
    """Compare numbers, text, or lists of them. A list is as near as its furthest item.

    >>> match(0.784, 0.78449).name, match([[2.0], "a"], [2, "a"]).name
    ('ROUNDED', 'SAME')
    """
    given = _unwrapped(given)
    target = _unwrapped(target)
    if isinstance(given, list) and isinstance(target, list) and len(given) == len(target):
        matches = [match(one, other, within) for one, other in zip(given, target, strict=True)]
        return max(matches, default=Match.SAME)
    if isinstance(given, int | float) and isinstance(target, int | float):
        return _match_number(given, target, within)
    return Match.SAME if given == target else Match.DIFFERENT


def rounded(number: float, figures: int) -> float:
    """A number to so many significant figures."""
    return float(f"{number:.{figures}g}")


def _unwrapped(value: object) -> object:
    """NumPy often returns one number as an array of one."""
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def _match_number(given: float, target: float, within: float | None) -> Match:
    if math.isclose(given, target, rel_tol=_ROUND_OFF, abs_tol=_ZERO):
        return Match.SAME
    gap = abs(given - target)
    if within is None and isinstance(target, int):  # a count must be exact
        return Match.DIFFERENT
    if within is not None and gap > within * (1 + _ROUND_OFF):
        return Match.DIFFERENT
    unit = _last_digit(given)
    if gap <= unit * (0.5 + _ROUND_OFF):
        return Match.ROUNDED
    # Cutting decimals off, or subtracting two rounded numbers, can change the last decimal by one.
    last_decimal_is_off = unit < 1 and gap < unit * (1 - _ROUND_OFF)
    if within is not None or last_decimal_is_off or gap <= RELATIVE_TOLERANCE * abs(target):
        return Match.CLOSE
    return Match.DIFFERENT


def _last_digit(number: float) -> float:
    """What one unit in the last digit is worth. A short number is read as if it ended in zeros.

    >>> _last_digit(0.9123 - 0.8456), _last_digit(2.5)
    (0.0001, 0.01)
    """
    if number == 0:
        return 0.0
    typed = Decimal(f"{number:.11g}")  # later digits are round-off
    figures = max(SIGNIFICANT_FIGURES, len(typed.normalize().as_tuple().digits))
    return 10.0 ** (typed.adjusted() - figures + 1)
