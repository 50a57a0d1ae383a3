"""Numbers written as text, such as 1,234.5 or 0,5 or $5 or 12%."""

import re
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
        re.VERBOSE | re.ASCII,
    )


def _translation(decimal: str) -> dict[int, str | None]:
    """The replacements after which Python's float() reads a number."""
    dropped = dict.fromkeys(f"{_OTHER_MARK[decimal]}'’){_SPACES}{_CURRENCIES}")
    return str.maketrans({**dropped, decimal: ".", "−": "-", "(": "-", "%": "e-2"})


_PATTERNS = {mark: _pattern(mark) for mark in ".,"}
_TRANSLATIONS = {mark: _translation(mark) for mark in ".,"}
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
    return _unit(text, ".") is not None or _unit(text, ",") is not None


def decimal_mark(cells: Iterable[object]) -> str | None:
    """The decimal mark that the text cells prove; None if they prove neither mark, or both.

    >>> decimal_mark(["1,234", "0,5"]), decimal_mark(["1,234", "987"])
    (',', None)
    """
    return Numerals([cell.strip() for cell in cells if isinstance(cell, str)]).decimal_mark()


class Numerals:
    """Many texts that may be numbers.

    $1,234.50 and $9,876.20 have one shape, $1,111.10. A million amounts have few shapes, so we
    check the shapes and not the texts.

    >>> Numerals(["$1,234.50", "?"]).values(".").tolist()
    [1234.5, nan]
    """

    def __init__(self, texts: Sequence[str] | np.ndarray) -> None:
        self.texts = np.asarray(texts, dtype=object)
        shapes = np.array(_translate(self.texts, _SAME_DIGIT), dtype=object)
        self._shape_of_text, distinct = pd.factorize(shapes)
        self._units = {
            mark: np.array([_unit(shape, mark) for shape in distinct], dtype=object)
            for mark in ".,"
        }
        self._has_point = np.array(["." in shape for shape in distinct], dtype=bool)
        self._has_comma = np.array(["," in shape for shape in distinct], dtype=bool)

    def units(self, decimal: str) -> np.ndarray:
        """Each text's unit, or None where it is not a number."""
        return self._units[decimal][self._shape_of_text]

    def are_numbers(self, decimal: str) -> np.ndarray:
        return pd.notna(self._units[decimal])[self._shape_of_text]

    def proven_marks(self) -> set[str]:
        """A text proves a mark if it is a number with that decimal mark only."""
        with_point = pd.notna(self._units["."])
        with_comma = pd.notna(self._units[","])
        proofs = {".": with_point & ~with_comma, ",": with_comma & ~with_point}
        return {mark for mark, proof in proofs.items() if proof.any()}

    def decimal_mark(self) -> str | None:
        marks = self.proven_marks()
        return marks.pop() if len(marks) == 1 else None

    def ambiguous(self, trust_points: bool) -> np.ndarray:
        """Which texts could be two numbers: 1,234 and, unless we trust points, 1.234."""
        marked = self._has_comma if trust_points else self._has_comma | self._has_point
        return marked[self._shape_of_text] & self.are_numbers(".") & self.are_numbers(",")

    def values(self, decimal: str) -> np.ndarray:
        """Each text's number, or NaN."""
        are_numbers = self.are_numbers(decimal)
        values = np.full(len(self.texts), np.nan)
        plain = _translate(self.texts[are_numbers], _TRANSLATIONS[decimal])
        values[are_numbers] = np.fromiter(map(float, plain), float, len(plain))
        return values


def _translate(texts: np.ndarray, table: dict) -> list[str]:
    """str.translate for every text. One call on all of them is several times as fast."""
    pieces = _BETWEEN_TEXTS.join(texts.tolist()).translate(table).split(_BETWEEN_TEXTS)
    if len(pieces) == len(texts):
        return pieces
    return [text.translate(table) for text in texts]
