"""Write numbers for people."""

import math

_PLAIN_MAGNITUDES = range(-5, 9)  # the powers of ten that are written without an exponent
_SMALLEST_P_VALUE = 0.0001
_SQUARED_ERRORS = ("mspe", "sse", "press")  # in the response's units, so of any size
_TOO_LARGE_FOR_DECIMALS = 100_000
_ROUND_OFF = 1e-12


def number(value: float, digits: int = 4, sign: bool = False) -> str:
    """`digits` significant digits, with a true minus sign and no exponent unless it is needed."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if value == 0:
        return fixed(value, 0, sign)
    plus = "+" if sign else ""
    mantissa, power = f"{value:{plus}.{digits - 1}e}".split("e")
    magnitude = int(power)  # after rounding, so that 0.99999 is written like 1
    if magnitude in _PLAIN_MAGNITUDES:
        decimals = max(digits - 1 - magnitude, 0)
        return fixed(value, decimals, sign)
    return f"{mantissa}e{magnitude}".replace("-", "−")


def fixed(value: float, decimals: int, sign: bool = False) -> str:
    """A fixed number of decimals. With `sign`, a positive number starts with +."""
    if not math.isfinite(value):
        return number(value)
    plus = "+" if sign else ""
    return f"{value:{plus}z,.{decimals}f}".replace("-", "−")


def score(name: str, value: float, sign: bool = False) -> str:
    """A criterion, or with `sign` a change in one, which never rounds to a misleading zero."""
    if name in _SQUARED_ERRORS:
        is_small_change = sign and abs(value) < 10
        return number(value, 2 if is_small_change else 4, sign)
    decimals = 4 if "r2" in name else 2
    if sign and 0 < abs(value) < 10**-decimals:
        return number(value, 1, sign)
    if abs(value) >= _TOO_LARGE_FOR_DECIMALS:
        decimals = 0
    return fixed(value, decimals, sign)


def p_value(p: float, prefix: bool = False) -> str:
    """0.205 or <0.0001; with `prefix`, p = 0.205 or p < 0.0001."""
    if p < _SMALLEST_P_VALUE:
        return f"p < {_SMALLEST_P_VALUE}" if prefix else f"<{_SMALLEST_P_VALUE}"
    written = fixed(p, 3 if p >= 0.01 else 4)
    return f"p = {written}" if prefix else written


def count(how_many: int, noun: str) -> str:
    """1 row, or 1,232 rows."""
    if how_many == 1:
        return f"1 {noun}"
    return f"{how_many:,} {noun}s"


def percent(share: float) -> str:
    """95%, or a dash if the share is undefined. Only none is 0%, and only all is 100%."""
    if not math.isfinite(share):
        return "–"
    written = f"{share:.0%}"
    if written == "0%" and share > _ROUND_OFF:
        return "<1%"
    if written == "100%" and share < 1 - _ROUND_OFF:
        return ">99%"
    return written
