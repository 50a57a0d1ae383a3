"""Read a user's file as a table."""

import io
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from teachsel.data.reading.delimited import read_delimited
from teachsel.data.reading.files import fetch, plain_file
from teachsel.data.reading.options import ReadOptions, as_texts
from teachsel.data.reading.workbook import ZIP_SIGNATURE, read_workbook
from teachsel.errors import InputError


def read(
    path: str | Path,
    *,
    sheet: str | None = None,
    header: int | None = None,
    names: Iterable[str] | None = None,
    missing: Iterable[str | float] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    all_rows: bool = False,
) -> pd.DataFrame:
    """Read the table in a text file or a workbook.

    Most files need no options. If it leaves out a line or chooses a sheet, it prints what it did
    and which option changes that.

    Parameters
    ----------
    path : str or Path
        A file or a web address: CSV or other text, a workbook, or Stata, perhaps as .gz.
    sheet : str, optional
        The sheet of a workbook. By default, the first visible one that holds numbers.
    header : int, optional
        The row with the column names, counted from 1. The rows above it are left out.
    names : list of str, optional
        One name for each column, for a file that has none. If it has names, these replace them.
    missing : list of str or numbers, optional
        What stands for a missing value, such as ``["?", -999]``. This replaces the usual marks
        (NA, N/A, NULL and others). An empty cell is always missing.
    separator : str, optional
        The character between the cells of a text file. ``" "`` means any spaces and tabs.
    decimal : {".", ","}, optional
        The decimal mark, for a file whose numbers don't show it.
    encoding : str, optional
        The encoding of a text file, such as "cp1250". UTF-8, UTF-16 and Windows-1252 need none.
    all_rows : bool, default False
        Keep the rows that look like totals, means or notes.

    Returns
    -------
    DataFrame
        One row for each observation. A first column without a name becomes the index.

    Examples
    --------
    >>> import tempfile
    >>> from pathlib import Path
    >>> import teachsel as ts
    >>> folder = tempfile.TemporaryDirectory()
    >>> path = Path(folder.name, "grades.csv")
    >>> _ = path.write_text("1,5;62\\n4;?\\n2,5;71\\n")
    >>> ts.read(path, names=["hours", "grade"], missing=["?"])
       hours  grade
    0    1.5   62.0
    1    4.0    NaN
    2    2.5   71.0
    >>> folder.cleanup()
    """
    options = ReadOptions(
        sheet=sheet,
        header=header,
        names=as_texts("names", names),
        missing=as_texts("missing", missing),
        separator=separator,
        decimal=decimal,
        encoding=encoding,
        all_rows=all_rows or None,
    )
    name, raw = fetch(path)
    suffix = Path(name).suffix.lower()
    if suffix == ".dta":
        options.refuse(asdict(options), f"{name} is a Stata file")
        try:
            return pd.read_stata(io.BytesIO(raw))
        except Exception as error:  # A damaged file can fail in many ways.
            raise InputError(f"{name} can't be read as a Stata file. Save it as CSV.") from error
    if suffix in (".xlsx", ".xls") or raw.startswith(ZIP_SIGNATURE):
        return read_workbook(name, raw, options)
    return read_delimited(name, raw, options, plain_file(path))
