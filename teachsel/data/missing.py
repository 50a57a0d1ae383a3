"""The ways in which a table says that a value is missing."""

import json
import re
from collections.abc import Iterable

import numpy as np

USUAL_MARKS = (
    *("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>"),
    *("#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?"),
)
# SAS, SPSS and Stata write this. Among numbers it could be a damaged number, so there we ask.
USUAL_MARK_IN_TEXT = "."

_NEGATIVE_CODES = (-99, -999, -9999, -99999, -99.9, -999.9, -99.99, -999.99)
_POSITIVE_CODES = (999, 9999, 99999, 999.9)
_CHARACTERS_FOR_MARKS = 5_000_000
_FEWEST_OTHERS = 3
# A value is far from the others if its distance from them is this many times their range.
_FAR = 4
_FEWEST_DISTINCT_FOR_RANGE = 5


def likely_code(values: np.ndarray) -> float | None:
    """A value such as -999 that probably stands for "missing", if the column has one.

    >>> likely_code(np.array([71, 64, -999, 80])), likely_code(np.array([-700, 64, -999, 800]))
    (-999.0, None)
    """
    if len(values) <= _FEWEST_OTHERS:
        return None
    for extreme in (float(np.fmin.reduce(values)), float(np.fmax.reduce(values))):
        if extreme not in _NEGATIVE_CODES + _POSITIVE_CODES:
            continue
        others = values[(values != extreme) & ~np.isnan(values)]
        if len(others) < _FEWEST_OTHERS:
            continue
        if extreme < 0 <= others.min():
            return extreme
        is_far = np.abs(others - extreme).min() > _FAR * np.ptp(others)
        if is_far and len(np.unique(others)) >= _FEWEST_DISTINCT_FOR_RANGE:
            return extreme
    return None


def how_to_mark(marks: Iterable[str]) -> str:
    """The sentence that offers `missing=`."""
    option = json.dumps(list(dict.fromkeys(marks)), ensure_ascii=False)
    return f"If it means that the value is missing, use ts.read(path, missing={option})."


def marks_in(text: str) -> list[str]:
    """The usual marks that a file uses. `missing=` replaces them, so our advice must keep them."""
    words = set(re.split(r'[\s,;|"]+', text[:_CHARACTERS_FOR_MARKS]))
    return [mark for mark in (*USUAL_MARKS, USUAL_MARK_IN_TEXT) if mark in words]
