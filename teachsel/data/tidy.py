"""Find the table among a file's cells, and give each column its name and type."""

import re
import unicodedata
from contextlib import suppress

import numpy as np
import pandas as pd

from teachsel.data import old_columns as columns
from teachsel.data.old_columns import is_number
from teachsel.errors import InputError

MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>"]
_SUMMARY = re.compile(r"(grand |sub)?(totals?|sum|mean|average|avg):?", re.IGNORECASE)


def find_header(top: list[list[str]], header: int | None) -> tuple[int, list[str], list[int]]:
    """From a file's first rows: where the data start, the names, and the columns of numbers."""
    used = [i for i, row in enumerate(top) if any(row)]
    if len(used) < 2:
        raise InputError("The table is empty: it needs a row of names, then rows with numbers.")
    width = max(map(len, top))
    rows = [row + [""] * (width - len(row)) for row in top]
    # The later rows are data, whatever stands above the table.
    data = list(zip(*(rows[i] for i in used[len(used) // 2 :]), strict=True))
    filled = [j for j, cells in enumerate(data) if 2 * sum(map(bool, cells)) > len(cells)]
    numeric = [j for j, cells in enumerate(data) if _mostly_numbers(cells)]

    if header is not None:
        if not isinstance(header, int) or header - 1 not in used:
            raise InputError(f"header={header!r} isn't a row with names in it. Rows count from 1.")
        return header, top[header - 1], numeric

    # A title leaves columns unnamed. So may a header, but only the first: the row labels.
    at = next((i for i in used if all(rows[i][j] for j in filled[1:] or filled)), used[0])
    for i in used[used.index(at) + 1 :]:
        cells = [rows[i][j] for j in numeric if rows[i][j] not in MISSING]
        if any(map(is_number, cells)) or not any(re.search(r"\w", cell) for cell in cells):
            break
        if not any(rows[i - 1]) or rows[at][0].startswith("#"):  # That was a heading or comment.
            at = i
        elif len(set(cells)) > 1 and any(rows[min(i + 1, used[-1])]):
            raise InputError(
                f"Rows {at + 1} and {i + 1} both hold words where the numbers should be. "
                "Keep the row of column names and delete the other (units, notes or a title)."
            )
    names = [rows[at][j] for j in numeric if rows[at][j]]
    if names and all(map(is_number, names)) and not _numbered(names):
        raise InputError(
            f"The data start in row {at + 1}, with no row above that names every column. Add the "
            "names, or look for a separator too many, such as a decimal comma. If the names are "
            "numbers, give their row: ts.read(path, header=1)."
        )
    return at + 1, top[at], numeric


def tidy(
    cells: pd.DataFrame, names: list[str], decimal: str | None, points_in_doubt: bool = False
) -> pd.DataFrame:
    """The cells below the header as a table: named, typed, and without blank rows."""
    names = names + [""] * (cells.shape[1] - len(names))
    cells = pd.DataFrame({j: _without_blanks(column) for j, column in cells.items()}, copy=False)
    filled = cells.notna()
    keep = [j for j, name in enumerate(names) if name or filled[j].any()]
    table = cells.loc[filled.any(axis=1), keep].reset_index(drop=True)
    table.columns = [unicodedata.normalize("NFC", " ".join(names[j].split())) for j in keep]
    if "" in table.columns[1:]:
        j = next(j for j in keep[1:] if not names[j])
        first = cells[j].first_valid_index()
        raise InputError(
            f"Column {j + 1} has no name, but holds {str(cells[j][first])[:60]!r} in data row "
            f"{first + 1}. Name the column, or look in that row for a stray cell or separator."
        )
    columns.check_table(table)
    typed = {name: _typed(column, decimal, points_in_doubt) for name, column in table.items()}
    table = pd.DataFrame(typed, copy=False)
    _refuse_totals(table)
    return table.set_index("").rename_axis(None) if "" in table else table


def _mostly_numbers(cells: tuple[str, ...]) -> bool:
    present = [cell for cell in cells if cell not in MISSING]
    return 2 * sum(map(is_number, present)) > len(present)


def _numbered(names: list[str]) -> bool:
    """Whether numbers are column names all the same: pandas' 0, 1, 2, or a run of years."""
    years = all(re.fullmatch(r"(19|20)\d\d", name) for name in names)
    counted = names == [str(j) for j in range(len(names))]
    return len(names) > 1 and (counted or (years and names == sorted(set(names))))


def _without_blanks(column: pd.Series) -> pd.Series:
    if column.dtype.kind != "O":
        return column
    if pd.api.types.infer_dtype(column[column.ne("")]) in ("floating", "date", "datetime"):
        return column.mask(column.eq("")).infer_objects()
    levels = columns.as_levels(column)
    missing = set(MISSING) & set(levels.categories)
    # Beside codes such as EU and AS, NA is North America or Namibia.
    if sum(len(text) == 2 and text.isupper() for text in levels.categories[:1000]) > 2:
        missing.discard("NA")
    return pd.Series(levels.remove_categories(missing), index=column.index)


def _typed(column: pd.Series, decimal: str | None, points_in_doubt: bool) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        if columns.holds_numbers(column.array):
            column = _as_numbers(column, decimal, points_in_doubt)
        column = column.astype(object).infer_objects()
    if column.dtype.kind == "f":
        values = column.to_numpy()
        if (values == np.trunc(values)).all() and np.abs(values).max() < 2**53:
            return column.astype("int64")
    return column


def _as_numbers(column: pd.Series, decimal: str | None, points_in_doubt: bool) -> pd.Series:
    texts = column.cat.categories.tolist()
    marks = columns.decimal_marks(texts) or set(decimal or "")
    if not marks:
        in_doubt = [t for t in texts if ("," in t or (points_in_doubt and "." in t))]
        if ambiguous := list(filter(is_number, in_doubt)):
            raise columns.cell_error(column, column.isin(ambiguous).to_numpy(), columns.AMBIGUOUS)
    with suppress(InputError):
        return pd.Series(columns.interpret(column.astype(object), decimal))
    # A stray cell. The column stays text, and a model that uses it names the cell. Its numbers get
    # decimal points, because the file won't be there to say what 1.234 meant.
    return column.map(columns.with_point, na_action="ignore") if marks == {","} else column


def _refuse_totals(table: pd.DataFrame) -> None:
    """A row of totals would be fitted as one more observation, and a wild one."""
    last, above = table.iloc[-1].dropna(), table.iloc[:-1]
    numbers = above[last.index].select_dtypes("number")
    with np.errstate(invalid="ignore"):
        sums = [
            np.count_nonzero(cells) > 3 and np.isclose(cells.sum(), last[name], rtol=1e-4, atol=0)
            for name, cells in numbers.items()
        ]
    label = last.iloc[0]
    labelled = _SUMMARY.fullmatch(str(label)) and not above[last.index[0]].eq(label).any()
    if labelled or sum(sums) > max(1, len(sums) / 2):
        raise InputError(
            f"The last row, which starts with {str(label)!r}, holds totals or averages and is not "
            "an observation. Delete it from the file."
        )
