"""Find the rows of totals, means and the like, which a model would fit as wild observations.

A label alone is seldom enough: Average can be a rating, Max a student and SD a state. So a row's
numbers are compared with the statistic of the other rows.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from teachsel.data.file_column import FileColumn
from teachsel.data.row_statistics import Comparison, has_more_decimals
from teachsel.data.summary_labels import summary_label

_EDGE_ROWS = 10
# In a column with more distinct texts than this, only the first and last rows are examined.
_MOST_TEXTS = 20_000
_FEWEST_NAMES = 10
# A real observation often has the smallest or largest values, so these need another summary row.
_WEAK_STATISTICS = ("min", "max", "count")
_RARE_CHANCE = 1e-3
_FEWEST_ADDENDS_ALONE = 6


@dataclass
class _Suspect:
    """The rows that share a label which mentions a statistic."""

    rows: np.ndarray
    statistic: str
    is_certain: bool  # whatever the numbers are
    is_certain_at_edge: bool  # if it is at the top or bottom of the table


def summary_rows(columns: list[FileColumn]) -> list[int]:
    """The positions of the summary rows."""
    numeric = [column.numbers for column in columns if column.numbers is not None]
    if not numeric or len(numeric[0]) < 3:
        return []
    table = np.array(numeric).T
    suspects = [suspect for column in columns for suspect in _suspects(column)]
    unlabelled = _unlabelled_edge_rows(columns, table)
    is_suspect = _mask(len(table), [unlabelled, *(suspect.rows for suspect in suspects)])
    # A row of minimums or SDs stands beside other summaries. On its own, MIN is a team.
    has_neighbour = np.convolve(is_suspect, [True, False, True], mode="same")
    for suspect in suspects:
        if suspect.statistic not in ("sum", "mean"):
            is_suspect[suspect.rows] = has_neighbour[suspect.rows]
    found = np.zeros(len(table), dtype=bool)

    # Repeated labels come first: unless they are subtotals they are categories, and no suspects.
    suspects.sort(key=lambda each: (len(each.rows) == 1, each.statistic in _WEAK_STATISTICS))
    for suspect in suspects:
        if _is_summary(suspect, table, is_suspect, found):
            found[suspect.rows] = True
        elif len(suspect.rows) > 1:
            is_suspect[suspect.rows] = False

    for row in unlabelled:
        others = ~found & ~_mask(len(table), [unlabelled])
        found[row] |= _is_unlabelled_summary(Comparison(table[row], table[others]))
    for row in _possible_totals(table, found):
        found[row] = True
    return np.flatnonzero(found).tolist()


def _mask(n_rows: int, groups: list[np.ndarray]) -> np.ndarray:
    mask = np.zeros(n_rows, dtype=bool)
    for rows in groups:
        mask[rows] = True
    return mask


def _suspects(column: FileColumn) -> Iterator[_Suspect]:
    words = column.words
    if words is None:
        return
    among_numbers = column.numbers is not None
    among_names = len(words.texts) >= _FEWEST_NAMES and words.are_labels()
    codes = np.arange(len(words.texts))
    if len(codes) > _MOST_TEXTS:
        codes = np.unique([words.codes[:_EDGE_ROWS], words.codes[-_EDGE_ROWS:]])
    for code in codes[codes >= 0]:
        text = words.texts[code]
        label = summary_label(text)
        if label is None:
            continue
        rows = np.flatnonzero(words.codes == code)
        stands_out = label.is_clear and len(rows) == 1
        is_mean = label.statistic == "mean"
        is_certain = (label.is_clear and among_numbers) or (stands_out and among_names and is_mean)
        could_be_rating = text.lower() in ("average", "overall")
        yield _Suspect(rows, label.statistic, is_certain, stands_out and not could_be_rating)


def _is_summary(
    suspect: _Suspect, table: np.ndarray, is_suspect: np.ndarray, found: np.ndarray
) -> bool:
    first = suspect.rows[0]
    at_edge = is_suspect[:first].all() or is_suspect[first:].all()
    if suspect.is_certain or (suspect.is_certain_at_edge and at_edge):
        return True
    if suspect.statistic in _WEAK_STATISTICS and not found.any():
        return False

    # Other suspects may be summaries or observations, so we try both.
    references = [table[~is_suspect], table[~found & ~_mask(len(table), [suspect.rows])]]

    def agrees(values: np.ndarray, groups: list[np.ndarray]) -> bool:
        return any(Comparison(values, group).mostly(suspect.statistic) for group in groups)

    # Total can be one of a column's categories, beside Male and Female.
    if suspect.statistic == "sum" and agrees(np.nansum(table[suspect.rows], axis=0), references):
        return True
    return all(
        agrees(table[row], [*_neighbours(table, is_suspect, row), *references])
        for row in suspect.rows
    )


def _neighbours(table: np.ndarray, is_suspect: np.ndarray, row: int) -> Iterator[np.ndarray]:
    """The groups of rows just above and just below a row, which it may be a subtotal of."""
    for side in (slice(row, None, -1), slice(row, None)):
        suspects = is_suspect[side]
        start = int(np.argmin(suspects))
        length = int(np.argmax(suspects[start:])) or len(suspects)
        yield table[side][start : start + length]


def _unlabelled_edge_rows(columns: list[FileColumn], table: np.ndarray) -> np.ndarray:
    """The first and last rows that lack a label which all the others have, or look computed."""
    n_rows = len(table)
    n_edge = min(_EDGE_ROWS, n_rows // 3)
    inner = slice(1, n_rows - n_edge)
    rows = [row for row in (0, n_rows - 1) if has_more_decimals(table[row], table[1:-1])]
    for column in columns:
        if column.words is not None and column.numbers is None:
            is_blank = column.words.codes < 0
            if not is_blank[inner].any():
                rows += np.flatnonzero(is_blank).tolist()
    return np.unique(np.array(rows, dtype=int))


def _is_unlabelled_summary(comparison: Comparison) -> bool:
    if comparison.distinct_sums().any():
        return comparison.mostly("sum")
    return comparison.n_columns >= 2 and (comparison.wholly("mean") or comparison.wholly("sd"))


def _possible_totals(table: np.ndarray, found: np.ndarray) -> Iterator[int]:
    """The rows that hold the sums of the others, whatever their label."""
    kept = np.flatnonzero(~found)
    if len(kept) < 3:
        return
    observations = table[kept] if found.any() else table
    # A total is its column's largest value, and half of the column's sum. Few rows come close.
    with np.errstate(invalid="ignore", over="ignore"):
        largest = np.fmax.reduce(observations)
        is_half = np.isclose(2 * largest, np.nansum(observations, axis=0), rtol=0.05)
    candidates = {int(np.argmax(observations[:, j] == largest[j])) for j in np.flatnonzero(is_half)}

    for row in candidates:
        comparison = Comparison(observations[row], np.delete(observations, row, axis=0))
        sums = comparison.distinct_sums()
        is_unlikely = comparison.chance_of(sums) < _RARE_CHANCE
        if sums.sum() >= 2:
            is_total = is_unlikely or comparison.mostly("sum")
        else:
            at_edge = row in (0, len(kept) - 1)
            rest_are_means = comparison.wholly("sum") and len(kept) > _FEWEST_ADDENDS_ALONE
            is_total = sums.any() and at_edge and (is_unlikely or rest_are_means)
        if is_total:
            yield int(kept[row])
