"""Numbers written as text, such as 1,234.5 or 0,5 or $5 or 12%."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

ASK_FOR_DECIMAL = (
    "Its mark could stand for thousands or decimals. Say which is the decimal mark: "
    'ts.read(path, decimal=".") or ts.read(path, decimal=",").'
)
_CURRENCIES = "$€£¥₹"
_SPACES = " \u00a0\u2009\u202f"
_OTHER_MARK = {".": ",", ",": "."}
_BETWEEN_TEXTS = "\0"


def _pattern(decimal: str) -> re.Pattern[str]:
    thousands = f"[{_OTHER_MARK[decimal]}'’{_SPACES}]"
    # India writes 12,34,567, so the groups before the last may have two digits.
    grouped = rf"[1-9]\d{{0,2}}(?:{thousands}\d{{2,3}})*{thousands}\d{{3}}"
    return re.compile(
        rf"""
        (?P<bracket>\()?  # an accountant's negative
        (?P<sign>[-−+])? (?P<prefix>[{_CURRENCIES}])? [{_SPACES}]? (?P<late_sign>[-−])?
        (?=[{decimal}]?\d) (?:\d*|{grouped}) (?:[{decimal}]\d*)?
        (?:[eE][-−+]?\d{{1,3}}(?![\d{_SPACES}]*%))?
        [{_SPACES}]? (?P<suffix>[%{_CURRENCIES}])?
        (?(bracket)\))
        """,
        re.VERBOSE,
    )


def _translation(decimal: str) -> dict[int, str | None]:
    """The replacements after which Python's float() reads a number."""
    dropped = dict.fromkeys(f"{_OTHER_MARK[decimal]}'’){_SPACES}{_CURRENCIES}")
    return str.maketrans({**dropped, decimal: ".", "−": "-", "(": "-", "%": "e-2"})


_PATTERNS = {mark: _pattern(mark) for mark in ".,"}
_TRANSLATIONS = {mark: _translation(mark) for mark in ".,"}
_SWAP_MARKS = str.maketrans(".,", ",.")
_SAME_DIGIT = str.maketrans("23456789", "11111111")


def _unit(text: str, decimal: str) -> str | None:
    """A number's unit: %, a currency or "". None if the text is not a number."""
    match = _PATTERNS[decimal].fullmatch(text)
    if not match:
        return None
    signs = [part for part in match.group("bracket", "sign", "late_sign") if part]
    units = [part for part in match.group("prefix", "suffix") if part]
    if len(signs) > 1 or len(units) > 1:
        return None
    return "".join(units)


def parse_number(text: str, decimal: str = ".") -> tuple[float, str] | None:
    """The number in a cell and its unit (%, a currency or ""); None if it is not a number.

    >>> parse_number("12.5%"), parse_number("1.234,5 €", decimal=","), parse_number("?")
    ((0.125, '%'), (1234.5, '€'), None)
    """
    unit = _unit(text, decimal)
    if unit is None:
        return None
    return float(text.translate(_TRANSLATIONS[decimal])), unit


def is_number(text: str) -> bool:
    """Whether a cell holds a number, with either decimal mark."""
    if text.removeprefix("-").replace(".", "", 1).isdecimal():  # The usual case is quick.
        return True
    return _unit(text, ".") is not None or _unit(text, ",") is not None


def with_point(text: str) -> str:
    """A number that has a decimal comma, written with a point. Other text stays as it is."""
    return text.translate(_SWAP_MARKS) if parse_number(text, ",") else text


def decimal_mark(cells: Iterable[object]) -> str | None:
    """The decimal mark that the text cells prove; None if they prove neither mark, or both.

    >>> decimal_mark(["1,234", "0,5"]), decimal_mark(["1,234", "987"])
    (',', None)
    """
    return Numerals([cell.strip() for cell in cells if isinstance(cell, str)]).decimal


class Numerals:
    """Many texts that may be numbers, and the one place where their decimal mark is decided.

    A text proves a mark if it is a number with that mark only: 0,5 proves the comma, and 1,234
    proves nothing. If the texts prove one mark, it is theirs. Otherwise `usual` is: the mark of
    the rest of the file, or the one that the user gave.

    $1,234.50 and $9,876.20 have one shape, $1,111.10. A million amounts have few shapes, so we
    check the shapes and not the texts.

    >>> Numerals(["$1,234.50", "?"]).values().tolist()
    [1234.5, nan]
    """

    def __init__(self, texts: Sequence[str] | np.ndarray, usual: str | None = None) -> None:
        self._texts = np.asarray(texts, dtype=object)
        shapes = np.array(_translate(self._texts, _SAME_DIGIT), dtype=object)
        self._shape_of_text, self._shapes = pd.factorize(shapes)
        self._units = {
            mark: np.array([_unit(shape, mark) for shape in self._shapes], dtype=object)
            for mark in ".,"
        }
        self._fits = {mark: pd.notna(units) for mark, units in self._units.items()}

        self.proven = [
            mark for mark in ".," if (self._fits[mark] & ~self._fits[_OTHER_MARK[mark]]).any()
        ]
        self.decimal = self.proven[0] if len(self.proven) == 1 else usual
        self._mark = self.decimal or "."

    def could_be_numbers(self) -> np.ndarray:
        """Which texts are numbers with one mark or the other."""
        return (self._fits["."] | self._fits[","])[self._shape_of_text]

    def values(self) -> np.ndarray:
        """Each text's number, or NaN."""
        fits = self._fits[self._mark][self._shape_of_text]
        plain = _translate(self._texts[fits], _TRANSLATIONS[self._mark])
        values = np.full(len(self._texts), np.nan)
        values[fits] = np.fromiter(map(float, plain), float, len(plain))
        return values

    def ambiguous(self, trust_points: bool = True) -> np.ndarray:
        """Which texts could be two numbers: 1,234 and, unless we trust points, 1.234."""
        if self.decimal:
            return np.zeros(len(self._texts), dtype=bool)
        marks = {","} if trust_points else {",", "."}
        marked = np.array([not marks.isdisjoint(shape) for shape in self._shapes], dtype=bool)
        return (marked & self._fits["."] & self._fits[","])[self._shape_of_text]

    def in_odd_unit(self) -> np.ndarray:
        """Which numbers are in the rarest of several units."""
        # Zero is the same in every unit.
        units = self._units[self._mark].copy()
        units[[not re.search(r"[^\D0]", shape) for shape in self._shapes]] = None
        counts: Counter[str] = Counter()
        for unit, count in zip(units, np.bincount(self._shape_of_text), strict=True):
            if unit is not None:
                counts[unit] += count
        # $5 beside 7 is clear enough; 12% beside 12, or $5 beside €5, is not.
        if "%" not in counts:
            del counts[""]
        if len(counts) < 2:
            return np.zeros(len(self._texts), dtype=bool)
        rarest, _ = counts.most_common()[-1]
        return (units == rarest)[self._shape_of_text]


def _translate(texts: np.ndarray, table: dict) -> list[str]:
    """str.translate for every text. One call on all of them is several times as fast."""
    pieces = _BETWEEN_TEXTS.join(texts.tolist()).translate(table).split(_BETWEEN_TEXTS)
    if len(pieces) == len(texts):
        return pieces
    return [text.translate(table) for text in texts]
