"""The kinds of answer: the form that each must have, and when one is right."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np

from teachsel.errors import InputError, unknown

FIGURES = 3  # a number may be rounded to this many significant figures
TOLERANCE = 2e-4  # or be off by this share of itself, for rounding along the way
LONGEST = 20_000  # characters in one answer
_SAME, _ROUNDED, _CLOSE, _DIFFERENT = range(4)


@dataclass
class Question:
    """A question as one run of a notebook asks it. In a master, `answer` is the right one."""

    kind: str
    points: float
    options: Sequence[str] = ()
    within: float | None = None
    answer: Any = None
    hint: str = ""
    also_right: list[Any] = field(default_factory=list)
    mistakes: list[tuple[Any, str]] = field(default_factory=list)

    def read(self, value: object) -> Any:
        """A value as plain data, None if it is blank; InputError if it has the wrong form."""
        if value is None or value is ... or (isinstance(value, str) and not value.strip()):
            return None
        if self.kind == "number" and getattr(value, "size", None) == 1:
            value = np.asarray(value).item()
        data = _plain(value)
        if len(str(data)) > LONGEST:
            raise InputError(f"An answer can hold {LONGEST:,} characters at most. Shorten it.")
        if self.kind == "number" and (isinstance(data, bool) or not isinstance(data, int | float)):
            raise InputError(f"Give one number, without quotes, not {str(data)[:40]!r}.")
        if self.kind == "written" and not isinstance(data, str):
            raise InputError("Write your answer as text, between the triple quotes.")
        if self.kind == "choice":
            return self._option("choice", data)
        if self.kind == "path" and isinstance(value, set | frozenset):
            raise InputError("The order matters here, so give a list [...], not a set {...}.")
        return self._terms(data) if self.kind in ("terms", "path") else data

    def judge(self, given: Any) -> tuple[bool, str]:
        """Whether an answer is right and, if it isn't, the best advice we have."""
        # Where a known mistake lies within the tolerance, the better match decides.
        verdicts = [(right, True, "") for right in [self.answer, *self.also_right]]
        verdicts += [(wrong, False, advice) for wrong, advice in self.mistakes]
        nearest, right, advice = min(verdicts, key=lambda each: self._match(given, each[0]))
        if self._match(given, nearest) != _DIFFERENT:
            return right, advice
        if self.kind == "number" and isinstance(self.answer, float):
            if any(given == _rounded(self.answer, k) for k in range(1, FIGURES)):
                return False, f"This is rounded too far. Keep {FIGURES} significant figures."
            if math.isclose(given, self.answer, rel_tol=0.003):
                return False, f"This is close. Did you round along the way? {self.hint}".strip()
        if self.kind == "path" and sorted(given) == sorted(self.answer):
            return False, "These are the right terms, in another order."
        return False, self.hint

    def recognises(self, advice: str) -> bool:
        """Whether the advice names a mistake, rather than being the hint for any."""
        return advice not in ("", self.hint)

    def _terms(self, data: Any) -> list[str]:
        if isinstance(data, str):
            data = re.split("[+,]", data.split("~")[-1])
        if not isinstance(data, list) or not all(isinstance(term, str) for term in data):
            raise InputError('Give a list of names, each in quotes: ["x1", "x2"].')
        terms = [self._option("term", term) for term in data]
        return terms if self.kind == "path" else sorted(set(terms))

    def _option(self, what: str, value: object) -> str:
        text = str(value).strip()
        if not self.options or text in self.options:
            return text
        for option in self.options:
            if option.casefold() == text.casefold():
                return option
        raise unknown(what, text[:40], self.options)

    def _match(self, given: Any, target: Any) -> int:
        if isinstance(target, list):
            if not isinstance(given, list) or len(given) != len(target):
                return _DIFFERENT
            return max(map(self._match, given, target), default=_SAME)
        if not (isinstance(given, int | float) and isinstance(target, int | float)):
            return _SAME if given == target else _DIFFERENT
        if math.isclose(given, target, rel_tol=1e-9, abs_tol=1e-12):
            return _SAME
        gap = abs(given - target)
        if self.within is not None and gap > self.within * (1 + 1e-9):
            return _DIFFERENT
        if self.within is None and isinstance(target, int):  # a count
            return _DIFFERENT
        unit = _last_digit(given)
        if gap <= unit * (0.5 + 1e-9):
            return _ROUNDED
        # Cutting decimals off, or subtracting two rounded numbers, can cost the last decimal.
        close = gap < unit * (1 - 1e-9) < 0.5 or gap <= TOLERANCE * abs(target)
        return _CLOSE if close or self.within is not None else _DIFFERENT


def shown(answer: Any) -> str:
    """An answer as a person reads it.

    >>> shown([0.123456789, ["OBP", "SLG"]])
    '[0.123457, [OBP, SLG]]'
    """
    if isinstance(answer, list):
        return f"[{', '.join(map(shown, answer))}]"
    return f"{answer:.6g}" if isinstance(answer, float) else str(answer).strip()


def _last_digit(number: float) -> float:
    """What one unit in the last digit is worth, taking a number to have FIGURES digits or more.

    >>> _last_digit(0.9123 - 0.8456), _last_digit(2.5)
    (0.0001, 0.01)
    """
    typed = Decimal(f"{number:.11g}")
    figures = max(FIGURES, len(typed.normalize().as_tuple().digits))
    return 10.0 ** (typed.adjusted() - figures + 1) if number else 0.0


def _rounded(number: float, figures: int) -> float:
    return float(f"{number:.{figures}g}")


def _plain(value: Any, depth: int = 4) -> Any:
    """Numbers, text and lists of them, as JSON can hold them."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str | bool):
        return value
    if isinstance(value, int | float):
        if not abs(value) < 1e300:
            raise InputError("This is not a finite number. Look for a division by zero or a gap.")
        return value
    if depth and isinstance(value, set | frozenset | list | tuple):
        items = [_plain(item, depth - 1) for item in value]
        return items if isinstance(value, list | tuple) else sorted(items, key=str)
    if value is None or value is ...:
        raise InputError("Part of the answer is missing. Is there a ... left, or no return?")
    raise InputError(
        f"This is a whole {type(value).__name__}. Pick out the number or the names asked for."
    )
