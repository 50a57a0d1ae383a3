"""Which columns the `.` of a formula leaves out."""

import re

import numpy as np
import pandas as pd

from teachsel.data.cells import Cells, nearly_all_differ

_DATES = "it holds dates or times"
_SAMPLE_SIZE = 2_000
_EMPTY = "it is empty"
# These names only ever label rows: id, student_id, Obs, Case No., and pandas' "Unnamed: 0".
_ID_NAME = re.compile(
    r"(.* )?id|id .*|(student|subject|patient|user|case|row)id|unnamed \d+|row ?names?"
    r"|(obs|observation|case|row|serial|student|subject|patient) (no|nr|num|number)|obs"
)
# These can also name a measurement, so the values must look like a count of the rows too.
_COUNTER_NAME = re.compile(
    r"observation|case|pt|patient|subject|subj|student|participant|respondent|person|record"
    r"|row|no|nr|num|number|index|idx|s no|sl no|sr no|"  # The last is a name such as #.
)
# Row numbers have gaps once rows are filtered or split off: allow one row in four to be left.
_LARGEST_SPAN_PER_ROW = 4


def left_out_because(column: pd.Series) -> str | None:
    """Why `.` in a formula skips this column, or None if it takes it.

    >>> left_out_because(pd.Series(["Ann", "Bo", "Cy"]))
    'it has a different value in nearly every row, like a name or an id'
    >>> left_out_because(pd.Series([1, 2, 3], name="Obs"))
    'it only numbers the rows'
    """
    if column.dtype.kind in "biufcmM":
        if pd.isna(column.array[:1]).all() and column.isna().all():
            return _EMPTY
        if column.dtype.kind in "mM":
            return _DATES
        if column.dtype.kind in "iuf" and _numbers_the_rows(column):
            return "it only numbers the rows"
        return None

    # A sample of a long column shows what it holds.
    filled = column.dropna() if len(column) > _SAMPLE_SIZE else column
    sample = Cells.of(filled.iloc[:: max(1, len(filled) // _SAMPLE_SIZE)])
    if len(sample.texts) == 0:
        sample = Cells.of(filled)
    if len(sample.texts) == 0:
        return _EMPTY
    if not isinstance(column.dtype, pd.CategoricalDtype):
        if sample.are_dates_or_times():
            return _DATES
        if sample.are_numbers() and not _ID_NAME.fullmatch(_words(column.name)):
            return None
    # Values that differ in a sample may still repeat in the whole column.
    if sample.are_labels() and Cells.of(filled).are_labels():
        return "it has a different value in nearly every row, like a name or an id"
    return None


def is_label_name(name: str) -> bool:
    """Whether a column of this name usually labels the rows."""
    words = _words(name)
    return bool(_ID_NAME.fullmatch(words) or _COUNTER_NAME.fullmatch(words) or "name" in words)


def _numbers_the_rows(column: pd.Series) -> bool:
    """The name must say so: 1, 2, 3 under x or day is a real predictor."""
    if column.name is None:
        return False
    words = _words(column.name)
    is_id = _ID_NAME.fullmatch(words)
    if not is_id and not _COUNTER_NAME.fullmatch(words):
        return False
    values = column.dropna().to_numpy(dtype=float)
    if not np.array_equal(values, np.trunc(values)):
        return False
    n_distinct = len(pd.unique(values))
    if is_id:
        return nearly_all_differ(n_distinct, len(values))
    span = values.max() - values.min()
    return n_distinct == len(values) and span < _LARGEST_SPAN_PER_ROW * len(values)


def _words(name: object) -> str:
    """A name as plain words.

    >>> _words("studentID"), _words("Case_No.")
    ('student id', 'case no')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))
