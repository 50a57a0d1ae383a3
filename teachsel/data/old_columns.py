"""What a column means: numbers, categories, or nothing that a model can use."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from teachsel.errors import InputError

AMBIGUOUS = (
    "Its mark could stand for thousands or decimals. Say which is the decimal mark: "
    'ts.read(path, decimal=".") or ts.read(path, decimal=",").'
)
_CURRENCY = "[$€£¥₹]"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){{1,2}}"
    rf"|\d\d?\.?[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH}\.? \d\d?,? \d{{4}})(?:[T ,]+\d\d?:.*)?",
    re.IGNORECASE,
)
_WITH_UNIT = re.compile(r"[-+]?\d[\d.,]* ?[^\W\d][^\d]{0,7}|[A-Z]{1,3}\$? \d[\d.,]*")
# A column of 2B and 3B holds categories; one with dozens of values like 71 kg holds measurements.
_MOST_LEVELS_WITH_UNITS = 12
_SAMPLE = 10_000
_DATES = "it holds dates or times"


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}'’\s]\d{{2,3}})*[{thousands}'’\s]\d{{3}}"
    return re.compile(
        rf"(?P<sign>[-+]?)(?P<prefix>{_CURRENCY}?)\s?(?P<late_sign>-?)(?=[{decimal}]?\d)"
        rf"(?P<whole>\d*|{grouped})(?:[{decimal}](?P<fraction>\d*))?"
        rf"(?:[eE](?P<power>[-+]?\d{{1,3}}))?\s?(?P<suffix>%|{_CURRENCY}|)"
    )


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def check_table(data: object, role: str = "The data") -> None:
    """Refuse anything but a DataFrame that has rows and distinct column names."""
    if not isinstance(data, pd.DataFrame):
        advice = "Get one from ts.load(name), ts.read(path) or pd.DataFrame(...)."
        if isinstance(data, str):
            advice = f"Are the arguments swapped? The formula comes first, then the data. {advice}"
        raise InputError(f"{role} must be a DataFrame, not {type(data).__name__}. {advice}")
    if len(data) == 0:
        raise InputError("The table is empty: it has no rows. Check the file, and any filter.")
    for name, count in Counter(map(str, data.columns.tolist())).items():
        if count > 1:
            raise InputError(f"{count} columns are called {name!r}. Give each its own name.")


def interpret(column: pd.Series, decimal: str | None = None) -> np.ndarray | pd.Categorical:
    """A column as floats (NaN where missing) or as categories; InputError if it is neither.

    `decimal` is the decimal mark of numbers held as text, where the cells don't settle it.
    The floats may share the column's memory, so don't write to them.

    >>> interpret(pd.Series(["$5", "$1,234.50", None])).tolist()
    [5.0, 1234.5, nan]
    >>> interpret(pd.Series(["None", "Brick"])).categories.tolist()
    ['Brick', 'None']
    """
    dtype = column.dtype
    if dtype.kind in "biuf":
        if isinstance(dtype, np.dtype):
            values = column.values.astype(float, copy=False)
        else:
            values = column.to_numpy(dtype=float, na_value=np.nan)
    elif isinstance(dtype, pd.CategoricalDtype):
        return column.array.remove_unused_categories()
    else:
        levels = as_levels(column)
        _check_usable(column, levels)
        if not holds_numbers(levels):
            _check_spelling(column, levels)
            return levels
        values = np.append(_numbers(column, levels, decimal), np.nan)[levels.codes]
    if np.isinf(values).any():
        advice = "A model needs finite numbers: look for a division by zero, or drop the row."
        raise cell_error(column, np.isinf(values), advice)
    return values


def left_out_because(column: pd.Series) -> str | None:
    """Why `.` in a formula skips this column, or None if it takes it.

    >>> left_out_because(pd.Series(["Ann", "Bo", "Cy"]))
    'it has a different value in nearly every row, like a name or an id'
    """
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        values = column.values
        return "it is empty" if np.isnan(values[:1]).all() and np.isnan(values).all() else None
    if column.dtype.kind in "biufcmM":
        dates = _DATES if column.dtype.kind in "mM" else None
        return "it is empty" if column.isna().all() else dates
    if len(column) > _SAMPLE and 2 * len(_distinct(column)[1]) > len(column):
        # It is an id unless it holds dates or numbers, and a sample tells which.
        column = column.take(np.random.RandomState(0).choice(len(column), _SAMPLE, replace=False))
    levels = as_levels(column)
    distinct, filled = len(levels.categories), np.count_nonzero(levels.codes >= 0)
    if not filled:
        return "it is empty"
    if not isinstance(column.dtype, pd.CategoricalDtype):
        if _holds_dates(column, levels):
            return _DATES
        if holds_numbers(levels):
            return None
    if distinct > 0.8 * filled or distinct > max(50, filled / 2):
        return "it has a different value in nearly every row, like a name or an id"
    return None


def row_name(label: object) -> str:
    """A row's label as it stands in a message.

    >>> row_name((2012, "ARI"))
    '2012 ARI'
    """
    return " ".join(map(str, label)) if isinstance(label, tuple) else str(label)


def as_levels(column: pd.Series) -> pd.Categorical:
    """Any column as sorted text levels, without the spaces around them. Blanks are missing."""
    codes, distinct = _distinct(column)
    texts = [unicodedata.normalize("NFC", str(value).strip()) for value in distinct.tolist()]
    if pd.api.types.is_object_dtype(column):
        # Python's True and False are the numbers 1 and 0, also beside missing values.
        for i, value in enumerate(distinct):
            if isinstance(value, bool | np.bool_):
                texts[i] = str(int(value))
    names = pd.Index(sorted(set(texts) - {""}), dtype=object)
    recoded = np.append(names.get_indexer(pd.Index(texts, dtype=object)), -1)
    return pd.Categorical.from_codes(recoded[codes], categories=names)


def _distinct(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    try:
        return pd.factorize(column)
    except TypeError:  # Cells that hold lists or the like.
        return pd.factorize(column.map(str, na_action="ignore"))


def parse_number(text: str, decimal: str = ".") -> tuple[float, str] | None:
    """The number that a cell spells and its unit (%, a currency or none); None if it isn't one.

    >>> parse_number("12.5%"), parse_number("1.234,5 €", decimal=","), parse_number("?")
    ((0.125, '%'), (1234.5, '€'), None)
    """
    if text.startswith("(") and text.endswith(")"):  # An accountant's negative.
        text = f"-{text[1:-1]}"
    match = _SPELLINGS[decimal].fullmatch(text.replace("−", "-"))
    if not match:
        return None
    sign, prefix, late_sign, whole, fraction, power, suffix = match.groups("")
    if (sign and late_sign) or (prefix and suffix):
        return None
    digits = whole if whole.isdigit() else re.sub(r"\D", "", whole)
    exponent = int(power or 0) - 2 * (suffix == "%")
    return float(f"{sign}{late_sign}{digits}.{fraction}e{exponent}"), prefix + suffix


def is_number(text: str) -> bool:
    """Whether a cell spells a number, with either decimal mark."""
    return any(parse_number(text, mark) for mark in ".,")


def with_point(text: str) -> str:
    """A number that has a decimal comma, respelled with a point. Other text stays as it is."""
    return text.translate(str.maketrans(".,", ",.")) if parse_number(text, ",") else text


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that these cells prove: 0,5 proves the comma, and 1,234 proves neither."""
    marked = (text for text in texts if "," in text or "." in text)
    possible = ([mark for mark in ".," if parse_number(text, mark)] for text in marked)
    proofs = (marks[0] for marks in possible if len(marks) == 1)
    return set(islice(proofs, 5000))  # Enough: a later cell that disagrees is named as a stray.


def holds_numbers(levels: pd.Categorical) -> bool:
    """Whether numbers make up half the cells or half the distinct values, stray cells or not."""
    counts = np.bincount(levels.codes + 1, minlength=len(levels.categories) + 1)[1:]
    # An even sample of a thousand values settles it, however long the column.
    step = max(1, len(counts) // 1000)
    counts, texts = counts[::step], levels.categories[::step]
    units = len(texts) > _MOST_LEVELS_WITH_UNITS
    numeric = np.array(
        [is_number(text) or bool(units and _WITH_UNIT.fullmatch(text)) for text in texts],
        dtype=bool,
    )
    return 2 * numeric.sum() >= len(texts) or 2 * counts[numeric].sum() >= counts.sum()


def _holds_dates(column: pd.Series, levels: pd.Categorical) -> bool:
    dated = ("date", "datetime", "datetime64", "time", "timedelta", "timedelta64", "period")
    if pd.api.types.infer_dtype(column) in dated:
        return True
    texts = levels.categories[:: max(1, len(levels.categories) // 1000)]
    return 2 * sum(bool(_DATE.fullmatch(text)) for text in texts) > len(texts)


def _check_usable(column: pd.Series, levels: pd.Categorical) -> None:
    filled = levels.codes >= 0
    if not filled.any():
        return
    if pd.api.types.infer_dtype(column) == "complex":
        raise cell_error(column, filled, "A model needs real numbers, not complex ones.")
    if _holds_dates(column, levels):
        advice = "A model can't use dates or times. Make a number of them, such as a count of days."
        raise cell_error(column, filled, advice)


def _check_spelling(column: pd.Series, levels: pd.Categorical) -> None:
    """Refuse Brick beside brick, which would count as two categories."""
    seen: dict[str, str] = {}
    for code in np.argsort(-levels.value_counts().to_numpy(), kind="stable"):
        text = levels.categories[code]
        usual = seen.setdefault(unicodedata.normalize("NFKC", text).casefold().rstrip("."), text)
        if usual != text:
            advice = (
                f"Other rows have {usual!r}. Spell them alike or, if they do differ, "
                'convert the column with .astype("category").'
            )
            raise cell_error(column, levels.codes == code, advice)


def _numbers(column: pd.Series, levels: pd.Categorical, decimal: str | None) -> list[float]:
    """The number that each level spells, provided that there is no doubt about any."""

    def refuse(doubtful: list[bool], advice: str) -> None:
        if any(doubtful):
            raise cell_error(column, np.append(doubtful, False)[levels.codes], advice)

    texts = levels.categories.tolist()
    marks = decimal_marks(texts) or set(decimal or "")
    parsed = [parse_number(text, "," if marks == {","} else ".") for text in texts]
    refuse(
        [number is None for number in parsed],
        "That is not a number like the others. Correct it, or empty the cell if it is missing. "
        'If the column holds categories, convert it with .astype("category").',
    )
    if not marks:
        refuse(["," in text for text in texts], AMBIGUOUS)
    numbers = [number for number in parsed if number]
    units = Counter(unit for value, unit in numbers if value)
    # $5 beside 7 is plain enough; 12% beside 12, or $5 beside €5, is not.
    if "%" not in units:
        del units[""]
    if len(units) > 1:
        rarest = units.most_common()[-1][0]
        refuse(
            [unit == rarest and value != 0 for value, unit in numbers],
            "Other cells are in another unit. Write them all in the same one.",
        )
    return [value for value, _ in numbers]


def cell_error(column: pd.Series, at_fault: np.ndarray, advice: str) -> InputError:
    """The error that names the first cell at fault."""
    first = int(np.argmax(at_fault))
    value, row = str(column.iloc[first])[:60], row_name(column.index[first])
    return InputError(f"Column {str(column.name)!r} has {value!r} in row {row}. {advice}")
