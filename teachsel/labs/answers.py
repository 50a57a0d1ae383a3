"""The kinds of answer: the form that each must have, and when one is right."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from teachsel.errors import InputError, unknown
from teachsel.labs.tolerance import SIGNIFICANT_FIGURES, Match, match, rounded

Answer: TypeAlias = "float | str | Sequence[Answer] | None"  # as JSON holds it; None is a blank
Kind = Literal["number", "terms", "path", "choice", "function", "written", "figure"]

LONGEST = 20_000  # characters in one answer
_DEEPEST = 4  # lists inside lists
_LARGEST = 1e300
_NEAR_MISS = 0.003  # a relative error this small probably comes from rounding too early


class Verdict(NamedTuple):
    right: bool
    advice: str = ""


@dataclass
class Question:
    """A question as one run of a notebook asks it. In a master, `answer` is the right one."""

    kind: Kind
    points: float
    options: Sequence[str] = ()
    within: float | None = None
    answer: Answer = None
    hint: str = ""
    also_right: list[Answer] = field(default_factory=list)
    mistakes: list[tuple[Answer, str]] = field(default_factory=list)
    follows: Sequence[str] = ()  # the questions whose answers were replaced by a student's own

    @property
    def by_hand(self) -> bool:
        """Whether a person marks it."""
        return self.kind in ("written", "figure")

    def read(self, value: object) -> Answer:
        """A value as plain data, or None if it is blank. The wrong form is an InputError."""
        if is_blank(value):
            return None
        data = _plain(value)
        if len(str(data)) > LONGEST:
            raise InputError(f"An answer can hold {LONGEST:,} characters at most. Shorten it.")
        if self.by_hand and not isinstance(data, str):
            raise InputError("Write your answer as text, between the triple quotes.")
        if self.kind == "path" and isinstance(value, set | frozenset):
            raise InputError("The order matters here, so give a list [...], not a set {...}.")
        match self.kind:
            case "number":
                return _one_number(data)
            case "choice":
                return self._option("choice", data)
            case "path":
                return self._terms(data)
            case "terms":
                return sorted(set(self._terms(data)))
        return data

    def judge(self, given: Answer) -> Verdict:
        """Whether an answer is right and, if it isn't, the best advice we have."""
        known = [(right, Verdict(True)) for right in [self.answer, *self.also_right]]
        known += [(wrong, Verdict(False, advice)) for wrong, advice in self.mistakes]
        # Where a known mistake lies within the tolerance, the better match decides.
        nearest, verdict = min(known, key=lambda each: match(given, each[0], self.within))
        if match(given, nearest, self.within) != Match.DIFFERENT:
            return verdict
        return Verdict(False, self._near_miss(given) or self.hint)

    def recognises(self, advice: str) -> bool:
        """Whether the advice names a mistake, rather than being the hint for any."""
        return advice not in ("", self.hint)

    def _near_miss(self, given: Answer) -> str:
        right = self.answer
        if isinstance(right, float) and isinstance(given, int | float):
            if any(given == rounded(right, figures) for figures in range(1, SIGNIFICANT_FIGURES)):
                return f"This is rounded too far. Keep {SIGNIFICANT_FIGURES} significant figures."
            if math.isclose(given, right, rel_tol=_NEAR_MISS):
                return f"This is close. Did you round an earlier result? {self.hint}".strip()
        if self.kind == "path" and isinstance(given, list) and isinstance(right, list):
            is_reordered = sorted(given) == sorted(right)
            return "The names are right, but in another order." if is_reordered else ""
        return ""

    def _terms(self, data: Answer) -> list[str]:
        if isinstance(data, str):  # a formula, or names with commas between them
            data = re.split("[+,]", data.split("~")[-1])
        if not isinstance(data, list) or not all(isinstance(term, str) for term in data):
            raise InputError('Give a list of names, each in quotes: ["x1", "x2"].')
        return [self._option("name", term) for term in data]

    def _option(self, what: str, value: object) -> str:
        text = str(value).strip()
        if not self.options or text in self.options:
            return text
        for option in self.options:
            if option.casefold() == text.casefold():
                return option
        raise unknown(what, text[:40], self.options)


def is_blank(value: object) -> bool:
    """Whether a student has left the place for an answer as it was."""
    return value is None or value is ... or (isinstance(value, str) and not value.strip())


def shown(answer: object) -> str:
    """An answer as a person reads it.

    >>> shown([0.123456789, ["OBP", "SLG"]])
    '[0.123457, [OBP, SLG]]'
    """
    if isinstance(answer, list):
        return f"[{', '.join(map(shown, answer))}]"
    return f"{answer:.6g}" if isinstance(answer, float) else str(answer).strip()


def _one_number(data: Answer) -> float:
    while isinstance(data, list) and len(data) == 1:
        data = data[0]
    if isinstance(data, bool) or not isinstance(data, int | float):
        raise InputError(f"Give one number, without quotes, not {str(data)[:40]!r}.")
    return data


def _plain(value: object, depth: int = 0) -> Answer:
    """Numbers, text and lists of them, from whatever NumPy or pandas returned."""
    if getattr(value, "size", None) == 1:
        value = np.asarray(value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, str):
        return value
    if isinstance(value, int | float):
        if not abs(value) < _LARGEST:  # true of NaN too
            raise InputError(
                "This is not a finite number. Look for a division by zero or a missing value."
            )
        return value
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple) and depth < _DEEPEST:
        return [_plain(item, depth + 1) for item in value]
    if is_blank(value):
        raise InputError("Part of the answer is missing. Is there a ... left, or no return?")
    raise InputError(
        f"This is a whole {type(value).__name__}. Give only the number or the names asked for."
    )
