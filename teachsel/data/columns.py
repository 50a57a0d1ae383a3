"""What a column means: numbers, categories, or nothing that a model can use."""

import unicodedata

import numpy as np
import pandas as pd

from teachsel.data.cells import Cells
from teachsel.data.missing import how_to_mark, likely_code
from teachsel.data.numerals import ASK_FOR_DECIMAL, Numerals
from teachsel.data.tables import cell_text, quoted, row_name
from teachsel.errors import InputError

# A bad cell is an error only once a model uses its column, but only ts.read knows the file. So it
# leaves {"lines": {column: {cell: line}}, "marks": [...]} under this key of DataFrame.attrs.
FILE_KEY = "teachsel"
_IF_CATEGORIES = 'If the column holds categories, convert it with .astype("category").'
_IF_DIFFERENT = 'If they do differ, convert the column with .astype("category").'


class BadCell(Exception):
    """The first of the cells that keep a model from using their column."""

    def __init__(
        self, at_fault: np.ndarray, cause: str, advice: str, may_be_missing: bool = False
    ) -> None:
        self.position = int(np.argmax(at_fault))
        self.cause = cause
        self.advice = advice
        self.may_be_missing = may_be_missing


def interpret(column: pd.Series, decimal: str | None = None) -> np.ndarray | pd.Categorical:
    """A column as floats (NaN where missing) or as categories; InputError if it is neither.

    `decimal` is the decimal mark of numbers held as text, where the cells don't settle it.
    The floats may share the column's memory, so don't write to them.

    >>> interpret(pd.Series(["$5", "$1,234.50", None])).tolist()
    [5.0, 1234.5, nan]
    >>> interpret(pd.Series(["None", "Brick"])).categories.tolist()
    ['Brick', 'None']
    """
    try:
        return _interpret(column, decimal)
    except BadCell as bad:
        raise InputError(_message(column, bad)) from None


def find_bad_cell(column: pd.Series) -> BadCell | None:
    """The cell that `interpret` would name, if there is one."""
    try:
        _interpret(column, decimal=None)
    except BadCell as bad:
        return bad
    return None


def as_levels(column: pd.Series) -> pd.Categorical:
    """Any column as sorted text levels, without the spaces around them. Blanks are missing."""
    return _sorted_levels(Cells.of(column))


def _interpret(column: pd.Series, decimal: str | None) -> np.ndarray | pd.Categorical:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.remove_unused_categories()
    if column.dtype.kind in "biuf":
        values = _as_floats(column)
    else:
        cells = Cells.of(column)
        _refuse_dates_and_complex(cells)
        if not cells.are_numbers():
            levels = _sorted_levels(cells)
            _refuse_two_spellings(levels)
            return levels
        values = _parse(cells, decimal)
    _refuse_impossible_values(values)
    return values


def _message(column: pd.Series, bad: BadCell) -> str:
    cell = column.iloc[bad.position]
    about_file = column.attrs.get(FILE_KEY, {})
    place = f"row {row_name(column.index[bad.position])}"
    line = about_file.get("lines", {}).get(column.name, {}).get(cell_text(cell))
    if line:
        place += f" (see line {line} of the file)"
    sentences = [f"Column {str(column.name)!r} has {quoted(cell)} in {place}.", bad.cause]
    if bad.may_be_missing:
        sentences.append(how_to_mark([cell_text(cell), *about_file.get("marks", ["NA"])]))
    return " ".join([*sentences, bad.advice])


def _as_floats(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, np.dtype):
        return column.values.astype(float, copy=False)
    return column.to_numpy(dtype=float, na_value=np.nan)


def _sorted_levels(cells: Cells) -> pd.Categorical:
    levels = pd.Index(sorted(set(cells.texts)), dtype=object)
    level_of_text = levels.get_indexer(pd.Index(cells.texts, dtype=object))
    return pd.Categorical.from_codes(cells.by_row(level_of_text, -1), categories=levels)


def _parse(cells: Cells, decimal: str | None) -> np.ndarray:
    """The number in each row, provided that there is no doubt about any."""
    numerals = Numerals(cells.texts, decimal)
    values = numerals.values()

    stray = cells.by_row(np.isnan(values), False)
    if stray.any():
        first = cells.texts[cells.codes[np.argmax(stray)]]
        raise BadCell(
            stray,
            "That is not a number like the others.",
            f"If it is a mistake, correct it. {_IF_CATEGORIES}",
            may_be_missing=not any(map(str.isdigit, first)),
        )
    ambiguous = cells.by_row(numerals.ambiguous(), False)
    if ambiguous.any():
        raise BadCell(ambiguous, "That can be two different numbers.", ASK_FOR_DECIMAL)
    odd = cells.by_row(numerals.in_odd_unit(), False)
    if odd.any():
        raise BadCell(odd, "Other cells are in another unit.", "Write them all in the same one.")
    return cells.by_row(values, np.nan)


def _refuse_impossible_values(values: np.ndarray) -> None:
    infinite = np.isinf(values)
    if infinite.any():
        advice = "Look for a division by zero, or drop the row."
        raise BadCell(infinite, "A model needs finite numbers.", advice)
    code = likely_code(values)
    if code is not None:
        raise BadCell(
            values == code,
            "That is probably a code for a missing value.",
            f"In a DataFrame, use .replace({code:g}, float('nan')). If it is a real value, change "
            "the column's unit: for example, divide the column by 1000.",
            may_be_missing=True,
        )


def _refuse_dates_and_complex(cells: Cells) -> None:
    filled = cells.codes >= 0
    if not filled.any():
        return
    if pd.api.types.infer_dtype(cells.values) == "complex":
        advice = "Use the real part or the absolute value."
        raise BadCell(filled, "A model can't use complex numbers.", advice)
    if cells.are_dates_or_times():
        advice = f"Make numbers of them, such as a count of days or minutes. {_IF_CATEGORIES}"
        raise BadCell(filled, "A model can't use dates or times.", advice)


def _refuse_two_spellings(levels: pd.Categorical) -> None:
    """Refuse Brick beside brick, which would count as two categories."""
    counts = np.bincount(levels.codes[levels.codes >= 0])
    texts = levels.categories.tolist()
    usual_spelling: dict[str, str] = {}
    for code in np.argsort(-counts, kind="stable"):
        text = texts[code]
        simplified = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        usual = usual_spelling.setdefault(simplified, text)
        if usual != text:
            advice = f"Spell them alike. {_IF_DIFFERENT}"
            raise BadCell(levels.codes == code, f"Other rows have {usual!r}.", advice)
