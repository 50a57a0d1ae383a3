"""Check the values that users give for options."""

from collections.abc import Collection
from numbers import Integral, Real

from teachsel.errors import InputError, unknown


def check_choice(kind: str, choice: object, options: Collection[str]) -> None:
    if not isinstance(choice, str) or choice not in options:
        raise unknown(kind, choice, options)


def check_range(name: str, value: object, low: float, high: float) -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise InputError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    span = f"of at least {least}" if most is None else f"from {least} to {most:,}"
    raise InputError(f"{name} must be a whole number {span}, not {value!r}.")
