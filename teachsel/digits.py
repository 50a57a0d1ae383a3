"""Write numbers for people."""

import math


def number(value: float, digits: int = 4, sign: bool = False) -> str:
    """`digits` significant digits, with a true minus sign and no exponent unless it is needed."""
    if not math.isfinite(value):
        return {math.inf: "∞", -math.inf: "−∞"}.get(value, "undefined")
    magnitude = math.floor(math.log10(abs(value))) if value else digits - 1
    if -5 <= magnitude < 9:
        return fixed(value, max(digits - 1 - magnitude, 0), sign)
    mantissa, power = f"{value:{'+' * sign}.{digits - 1}e}".split("e")
    return f"{mantissa}e{int(power)}".replace("-", "−")


def fixed(value: float, decimals: int, sign: bool = False) -> str:
    if not math.isfinite(value):
        return number(value)
    return f"{value:{'+' * sign}z,.{decimals}f}".replace("-", "−")


def score(name: str, value: float, sign: bool = False) -> str:
    """A criterion, or with `sign` a change in one, which never rounds to a misleading zero."""
    if name in ("mspe", "sse", "press"):
        return number(value, 2 if sign and abs(value) < 10 else 4, sign)
    decimals = 4 if "r2" in name else 2
    if sign and 0 < abs(value) < 10**-decimals:
        return number(value, 1, sign)
    return fixed(value, 0 if abs(value) >= 1e5 else decimals, sign)


def p_value(p: float, prefix: bool = False) -> str:
    """0.205 or <0.0001; with `prefix`, p = 0.205 or p < 0.0001."""
    if p < 1e-4:
        return "p < 0.0001" if prefix else "<0.0001"
    return "p = " * prefix + fixed(p, 3 if p >= 0.01 else 4)


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


def percent(share: float) -> str:
    return f"{share:.0%}" if math.isfinite(share) else "–"
