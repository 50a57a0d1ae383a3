"""Find the rows of totals, means and the like, which a model would fit as extreme observations.

A label is seldom enough: Average can be a rating, Max a student and SD a state. So a row's numbers
are compared with that statistic of the other rows.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from teachsel.data.reading.file_column import FileColumn
from teachsel.data.reading.row_statistics import Group, decimals
from teachsel.data.reading.summary_labels import EDGE_ROWS, Label, summary_labels

# A real observation often has the smallest or largest values, so these need another summary row.
_WEAK_STATISTICS = ("min", "max", "count")
_MOST = 0.5  # of a row's cells
_MOST_CANDIDATES = 3
_RARE_CHANCE = 1e-3
_FEWEST_ROWS_FOR_ONE_SUM = 7


def summary_rows(columns: list[FileColumn]) -> list[int]:
    """The positions of the summary rows."""
    numeric = [column.numbers for column in columns if column.numbers is not None]
    if not numeric or len(numeric[0]) < 3:
        return []
    table = np.array(numeric).T
    labels = [label for column in columns for label in summary_labels(column)]

    with np.errstate(all="ignore"):  # An infinite value matches nothing.
        unlabelled = _odd_edge_rows(columns, table)
        found = _LabelledRows(table, labels, unlabelled).summaries()
        if unlabelled:
            others = Group(np.delete(table, [*unlabelled, *np.flatnonzero(found)], axis=0))
            found[[row for row in unlabelled if _summarises(table[row], others)]] = True
        found[_totals(table, found)] = True
    return np.flatnonzero(found).tolist()


class _LabelledRows:
    """Decides about the rows whose labels name a statistic.

    A suspect is a row that may be a summary, so the statistics are computed without it.
    """

    def __init__(self, table: np.ndarray, labels: list[Label], unlabelled: list[int]) -> None:
        self._table = table
        self._labels = labels
        self._found = np.zeros(len(table), dtype=bool)
        self._suspects = np.zeros(len(table), dtype=bool)
        self._suspects[unlabelled] = True
        for label in labels:
            self._suspects[label.rows] = True
        # A row of minimums or SDs stands beside other summaries. On its own, MIN is a team.
        has_neighbour = np.zeros(len(table), dtype=bool)
        has_neighbour[1:] |= self._suspects[:-1]
        has_neighbour[:-1] |= self._suspects[1:]
        for label in labels:
            if label.statistic not in ("sum", "mean"):
                self._suspects[label.rows] = has_neighbour[label.rows]
        self._observations: Group | None = None

    def summaries(self) -> np.ndarray:
        # Repeated labels come first: unless they are subtotals, they are categories.
        def turn(label: Label) -> tuple[bool, bool]:
            return label.statistic in _WEAK_STATISTICS, len(label.rows) == 1

        for label in sorted(self._labels, key=turn):
            if self._is_summary(label):
                self._found[label.rows] = True
            elif len(label.rows) > 1:
                self._suspects[label.rows] = False
                self._observations = None
        return self._found

    def _is_summary(self, label: Label) -> bool:
        first = label.rows[0]
        at_edge = bool(self._suspects[:first].all() or self._suspects[first + 1 :].all())
        if label.is_certain or (label.is_certain_at_edge and at_edge):
            return True
        if label.statistic in _WEAK_STATISTICS and not self._found.any():
            return False

        if self._observations is None:
            self._observations = Group(self._table[~self._suspects])
        whole = [self._observations]
        if at_edge:
            # The other suspects may be observations after all.
            ignored = [*label.rows, *np.flatnonzero(self._found)]
            whole.append(Group(np.delete(self._table, ignored, axis=0)))

        def agrees(values: np.ndarray, groups: Iterable[Group]) -> bool:
            return any(group.agreement(values, label.statistic) > _MOST for group in groups)

        # Total can be one of a column's categories, beside Male and Female.
        if label.statistic == "sum" and len(label.rows) > 1:
            together = np.nansum(self._table[label.rows], axis=0)
            if agrees(together, whole):
                return True
        return all(
            agrees(self._table[row], chain(whole, self._groups_beside(row))) for row in label.rows
        )

    def _groups_beside(self, row: int) -> Iterator[Group]:
        """The observations just above and just below a row, which it may be a subtotal of."""
        for side in (slice(row, None, -1), slice(row, None)):
            suspects = self._suspects[side]
            start = int(np.argmin(suspects))
            length = int(np.argmax(suspects[start:])) or len(suspects)
            if start > 0:
                yield Group(self._table[side][start : start + length])


def _odd_edge_rows(columns: list[FileColumn], table: np.ndarray) -> list[int]:
    """The first and last rows that lack a label which all the others have, or look computed."""
    n_rows = len(table)
    usual_decimals = decimals(table[1:-1])
    rows = {row for row in (0, n_rows - 1) if (decimals(table[[row]]) > usual_decimals).any()}
    inner = slice(1, n_rows - min(EDGE_ROWS, n_rows // 3))
    for column in columns:
        if column.words is not None and column.numbers is None:
            is_blank = column.words.codes < 0
            if not is_blank[inner].any():
                rows.update(np.flatnonzero(is_blank).tolist())
    return sorted(rows)


def _summarises(row: np.ndarray, others: Group) -> bool:
    if others.clear_sums(row).any():
        return others.agreement(row, "sum") > _MOST
    all_agree = others.agreement(row, "mean") == 1 or others.agreement(row, "sd") == 1
    return all_agree and others.telling(row).sum() >= 2


def _totals(table: np.ndarray, found: np.ndarray) -> list[int]:
    """The rows that hold the sums of the others, whatever their label."""
    kept = np.flatnonzero(~found)
    rows = table[kept] if found.any() else table
    # A total is its column's largest value, and half of the column's sum. Few rows come close.
    largest = np.fmax.reduce(rows, initial=0)
    is_half = np.isclose(2 * largest, rows.sum(axis=0, where=rows > 0), rtol=0.05) & (largest > 0)
    votes = Counter(int(np.argmax(rows[:, j] == largest[j])) for j in np.flatnonzero(is_half))
    candidates = [row for row, _ in votes.most_common(_MOST_CANDIDATES)]
    return [int(kept[row]) for row in candidates if _is_total(rows, row)]


def _is_total(rows: np.ndarray, position: int) -> bool:
    row = rows[position]
    others = Group(np.delete(rows, position, axis=0))
    n_sums = others.clear_sums(row).sum()
    is_unlikely = others.chance_of_sums(row) < _RARE_CHANCE
    agreement = others.agreement(row, "sum")
    if n_sums >= 2:
        return is_unlikely or agreement > _MOST
    # One sum can be an accident, so more must fit.
    at_edge = position in (0, len(rows) - 1)
    rest_are_means = agreement == 1 and len(rows) >= _FEWEST_ROWS_FOR_ONE_SUM
    return n_sums == 1 and at_edge and (is_unlikely or rest_are_means)
