"""What a column means: numbers, categories, or nothing that a model can use."""

import unicodedata

import numpy as np
import pandas as pd

from teachsel.data.cells import Cells
from teachsel.data.missing import ADVICE_KEY, how_to_mark, likely_code
from teachsel.data.numerals import ASK_FOR_DECIMAL, Numerals
from teachsel.data.tables import cell_error, cell_text

_IF_CATEGORIES = 'If the column holds categories, convert it with .astype("category").'


def interpret(column: pd.Series, decimal: str | None = None) -> np.ndarray | pd.Categorical:
    """A column as floats (NaN where missing) or as categories; InputError if it is neither.

    `decimal` is the decimal mark of numbers held as text, where the cells don't settle it.
    The floats may share the column's memory, so don't write to them.

    >>> interpret(pd.Series(["$5", "$1,234.50", None])).tolist()
    [5.0, 1234.5, nan]
    >>> interpret(pd.Series(["None", "Brick"])).categories.tolist()
    ['Brick', 'None']
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array.remove_unused_categories()
    if column.dtype.kind in "biuf":
        values = _as_floats(column)
    else:
        cells = Cells.of(column)
        _refuse_dates_and_complex(column, cells)
        if not cells.are_numbers():
            levels = _sorted_levels(cells)
            _refuse_two_spellings(column, levels)
            return levels
        values = _parse(column, cells, decimal)
    _refuse_impossible_values(column, values)
    return values


def as_levels(column: pd.Series) -> pd.Categorical:
    """Any column as sorted text levels, without the spaces around them. Blanks are missing."""
    return _sorted_levels(Cells.of(column))


def odd_units(numerals: Numerals, decimal: str, values: np.ndarray) -> np.ndarray:
    """Which numbers are in the rarest of several units. Zero is the same in every unit."""
    units = np.where(values == 0, None, numerals.units(decimal))
    codes, distinct = pd.factorize(units)
    counts = {unit: np.count_nonzero(codes == code) for code, unit in enumerate(distinct)}
    # $5 beside 7 is clear enough; 12% beside 12, or $5 beside €5, is not.
    if "%" not in counts:
        counts.pop("", None)
    if len(counts) < 2:
        return np.zeros(len(units), dtype=bool)
    return units == min(reversed(counts), key=counts.__getitem__)


def _as_floats(column: pd.Series) -> np.ndarray:
    if isinstance(column.dtype, np.dtype):
        return column.values.astype(float, copy=False)
    return column.to_numpy(dtype=float, na_value=np.nan)


def _sorted_levels(cells: Cells) -> pd.Categorical:
    levels = pd.Index(sorted(set(cells.texts)), dtype=object)
    level_of_text = levels.get_indexer(pd.Index(cells.texts, dtype=object))
    return pd.Categorical.from_codes(cells.by_row(level_of_text, -1), categories=levels)


def _parse(column: pd.Series, cells: Cells, decimal: str | None) -> np.ndarray:
    """The number in each row, provided that there is no doubt about any."""
    numerals = Numerals(cells.texts)
    decimal = numerals.decimal_mark() or decimal
    values = numerals.values(decimal or ".")

    stray = cells.by_row(np.isnan(values), False)
    if stray.any():
        advice = f"That is not a number. {_missing_advice(column, stray)} {_IF_CATEGORIES}"
        raise cell_error(column, stray, advice)
    if decimal is None:
        ambiguous = numerals.ambiguous(trust_points=True)
        if ambiguous.any():
            raise cell_error(column, cells.by_row(ambiguous, False), ASK_FOR_DECIMAL)
    odd = odd_units(numerals, decimal or ".", values)
    if odd.any():
        advice = "Other cells are in another unit. Write them all in the same one."
        raise cell_error(column, cells.by_row(odd, False), advice)
    return cells.by_row(values, np.nan)


def _missing_advice(column: pd.Series, at_fault: np.ndarray) -> str:
    cell = cell_text(column.iloc[int(np.argmax(at_fault))])
    from_file = column.attrs.get(ADVICE_KEY, {}).get(column.name, {})
    if cell in from_file:
        return from_file[cell]
    return f"Correct the cell, or empty it. {how_to_mark([cell, 'NA'])}"


def _refuse_impossible_values(column: pd.Series, values: np.ndarray) -> None:
    if np.isinf(values).any():
        advice = "A model needs finite numbers: look for a division by zero, or drop the row."
        raise cell_error(column, np.isinf(values), advice)
    code = likely_code(values)
    if code is not None:
        advice = (
            f"That is probably a code for a missing value. {_missing_advice(column, values == code)}"
            " If it is a real value, change the column's unit: for example, divide it by 10."
        )
        raise cell_error(column, values == code, advice)


def _refuse_dates_and_complex(column: pd.Series, cells: Cells) -> None:
    filled = cells.codes >= 0
    if not filled.any():
        return
    if pd.api.types.infer_dtype(cells.values) == "complex":
        raise cell_error(column, filled, "A model needs real numbers, not complex ones.")
    if cells.are_dates_or_times():
        advice = (
            "A model can't use dates or times. Make numbers of them, such as a count of days or "
            f"minutes. {_IF_CATEGORIES}"
        )
        raise cell_error(column, filled, advice)


def _refuse_two_spellings(column: pd.Series, levels: pd.Categorical) -> None:
    """Refuse Brick beside brick, which would count as two categories."""
    counts = np.bincount(levels.codes[levels.codes >= 0])
    texts = levels.categories.tolist()
    usual_spelling: dict[str, str] = {}
    for code in np.argsort(-counts, kind="stable"):
        text = texts[code]
        simplified = unicodedata.normalize("NFKC", text).casefold().rstrip(".")
        usual = usual_spelling.setdefault(simplified, text)
        if usual != text:
            advice = (
                f"Other rows have {usual!r}. Spell them alike or, if they do differ, "
                'convert the column with .astype("category").'
            )
            raise cell_error(column, levels.codes == code, advice)


# Until their callers import them from their own modules.
from teachsel.data.left_out import left_out_because  # noqa
from teachsel.data.numerals import parse_number  # noqa
from teachsel.data.old_columns import decimal_marks  # noqa
from teachsel.data.tables import check_table, row_name  # noqa
