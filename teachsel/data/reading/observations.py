"""Find the rows that are not observations: notes, and summaries such as totals and means.

A label is seldom enough: Average can be a rating, Max a student and SD a state. So a row's numbers
are compared with that statistic of the other rows.
"""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np

from teachsel.data.reading.file_column import FileColumn

NOTE = re.compile(r"\W*(data )?(sources?|notes?) ?:|# (?!of )", re.IGNORECASE)
_SENTENCE = re.compile(r"[#*†©]+ ?\w|[\w ]+: |(\S+ ){3}\S")
_SUM = "(sub)?totals?|sum|overall|totale|summe|gesamt"
_MEAN = "means?|averages?|avg|lgavg|mittelwert|moyenne|promedio"
# Each statistic, and the labels that name it: in lower case and without punctuation.
_STATISTICS: dict[Callable, str] = {
    np.nanmean: rf"(.* )?({_MEAN})( .*)?",
    np.nansum: rf"(.* )?({_SUM})( .*)?|all( \w+)?",
    np.nanmedian: "median",
    partial(np.nanstd, ddof=1): "s ?d|std|(st|std|standard) ?dev(iation)?",
    partial(np.nanvar, ddof=1): "var(iance)?",
    lambda rows, axis: np.nanstd(rows, axis, ddof=1) / len(rows) ** 0.5: r"s ?e|st\w* err(or)?",
    np.ptp: "range",
    np.nanmin: "min(imum)?",
    np.nanmax: "max(imum)?",
    lambda rows, axis: np.isfinite(rows).sum(axis): "n|count",
}
_LABEL = re.compile("|".join(_STATISTICS.values()))
_ANYWHERE = re.compile(f"{_STATISTICS[np.nanmean]}|{_STATISTICS[np.nansum]}")
# These are nothing but a total or a mean, unlike "Mean Girls". Average and Overall can be ratings.
_PLAIN = re.compile(rf"(?!(average|overall)$)((grand|league|class|overall) )?({_SUM}|{_MEAN})")
_WEAK_LABELS = ("min", "max", "minimum", "maximum", "n", "count", "range")
_EDGE_ROWS = 10
_MEAN_TOLERANCE = 0.05  # in standard deviations, since a published mean can be weighted
_SUM_TOLERANCE = 1e-3  # as a share of the sum, since rounded values don't add up exactly
_FEWEST_ADDENDS = 4  # 1 + 2 + 3 = 6 is no sign of a total.
_MOST_DECIMALS = 8
_ROWS_FOR_DECIMALS = 100


def note_rows(columns: list[FileColumn], names: list[str], lines: np.ndarray) -> list[int]:
    """The rows that repeat the names, as web pages do, and the words below the table."""
    numeric = {j: column.numbers for j, column in enumerate(columns) if column.numbers is not None}
    if not numeric or len(columns) < 2:
        return []
    with_name = [set(columns[j].rows_with(names[j])) for j in numeric if names[j]]
    found = set.intersection(*with_name) if with_name else set()
    for row in reversed(range(1, len(lines))):
        text = " ".join(column.word(row) for column in columns).strip()
        has_numbers = any(not np.isnan(numbers[row]) for numbers in numeric.values())
        stands_apart = lines[row] > lines[row - 1] + 1 or _SENTENCE.match(columns[0].word(row))
        if not NOTE.match(text) and (has_numbers or not stands_apart):
            break
        found.add(row)
    return sorted(found)


def summary_rows(columns: list[FileColumn]) -> list[int]:
    numeric = [column.numbers for column in columns if column.numbers is not None]
    if not numeric or len(numeric[0]) < 3:
        return []
    n_rows = len(numeric[0])
    # The whole table is put together only if there is a label, since that copies every number.
    top = np.column_stack([column[:-1][:_ROWS_FOR_DECIMALS] for column in numeric])
    last = np.column_stack([column[-1:] for column in numeric])
    # An empty column or an infinite value gives NaN, which matches nothing.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        labels = _labels(columns)
        # A computed row often has more decimals than the others.
        if (_rounding(last) < _rounding(top)).any():
            labels.setdefault(n_rows - 1, "")
        found = _labelled_summaries(np.array(numeric).T, labels) if labels else []
        kept = np.delete(np.arange(n_rows), found)
        totals = _totals([column[kept] for column in numeric] if found else numeric)
    return sorted([*found, *kept[totals].tolist()])


def _labels(columns: list[FileColumn]) -> dict[int, str]:
    """The label of each row that may be a summary. It is "" if all the inner rows have one."""
    labels: dict[int, str] = {}
    for column in columns:
        for text in column.words:
            label = " ".join(re.findall(r"[^\W_]+", text.lower()))
            if _LABEL.fullmatch(label):
                labels.update(dict.fromkeys(column.rows_with(text), label))
        if column.words and column.numbers is None and column.values.hasnans:
            is_blank = column.values.isna().to_numpy()
            if not is_blank[1 : -min(_EDGE_ROWS, len(is_blank) // 3)].any():
                labels = dict.fromkeys(np.flatnonzero(is_blank).tolist(), "") | labels
    return labels


def _labelled_summaries(table: np.ndarray, labels: dict[int, str]) -> list[int]:
    """Rule 1: the rows whose numbers are what their label says."""
    is_suspect = np.zeros(len(table), dtype=bool)
    is_suspect[list(labels)] = True
    inner = np.flatnonzero(~is_suspect)
    if len(inner) == 0:
        return []
    rows_by_label = defaultdict(list)
    for row, label in labels.items():
        # Totals and means can stand anywhere. Among the observations, MIN is a team.
        is_suspect[row] = not inner[0] < row < inner[-1] or bool(_ANYWHERE.fullmatch(label))
        if is_suspect[row]:
            rows_by_label[label].append(row)
    others = table[~is_suspect]

    def is_summary(row: int) -> bool:
        # A subtotal covers the rows since the last summary.
        start = max(np.flatnonzero(is_suspect[:row]), default=-1) + 1
        return any(_agrees(table[row], labels[row], rows) for rows in (others, table[start:row]))

    found: list[int] = []
    for label, rows in rows_by_label.items():
        first = rows[0]
        # A total of more rows than the file has is still the largest.
        is_largest = np.mean(table[first] > np.nanmax(others, axis=0)) >= 0.5
        is_placed = first > inner[-1] or (first < inner[0] and is_largest) or label == "lgavg"
        stands_out = len(rows) == 1 and _PLAIN.fullmatch(label) and is_placed
        # Total can be one of a column's categories, beside Male and Female.
        add_up = re.fullmatch(_SUM, label) and _agrees(np.nansum(table[rows], 0), label, others)
        if label == "":
            found += filter(is_summary, rows)
        elif stands_out or add_up or all(map(is_summary, rows)):
            found += rows
    # A student called Max can have the highest marks.
    return [] if all(labels[row] in _WEAK_LABELS for row in found) else found


def _agrees(row: np.ndarray, label: str, others: np.ndarray) -> bool:
    """Whether most of a row's numbers are the statistic that its label names.

    Without a label, they must be sums, or all be means.
    """
    if len(others) < 2:
        return False
    spread = np.nanstd(others, axis=0)
    # An empty cell says nothing, and nor does the value that every row has.
    telling = np.isfinite(row) & ((spread > 0) | (row != others[0]))
    rounding = _rounding(np.vstack([row, others]))
    is_mean = np.abs(row - np.nanmean(others, axis=0)) <= rounding + _MEAN_TOLERANCE * spread
    is_mean &= 2 * rounding < spread  # Where values hardly differ, most of them round to the mean.
    if label == "" and telling.sum() >= 2 and is_mean[telling].all():
        return True
    named = (statistic for statistic, words in _STATISTICS.items() if re.fullmatch(words, label))
    statistic = next(named, np.nansum)
    matches = np.isclose(row, statistic(others, axis=0), rtol=_SUM_TOLERANCE, atol=rounding)
    if statistic is np.nanmean:
        matches = is_mean
    elif statistic is np.nansum and matches[telling].any():
        matches |= is_mean  # A row of totals gives the mean of a rate.
    return 2 * matches[telling].sum() > telling.sum()


def _totals(columns: list[np.ndarray]) -> list[int]:
    """Rule 2: a row that holds the sums of the others, whatever its label."""
    # A total is its column's largest value, and half of the column's sum.
    counts = [column for column in columns if np.fmin.reduce(column) >= 0]
    rows = []
    for column in counts:
        largest = np.fmax.reduce(column)
        tolerance = 0 if largest.is_integer() else _SUM_TOLERANCE
        is_half = np.isclose(np.nansum(column), 2 * largest, rtol=tolerance / 2)
        if is_half and np.sum(column > 0) > _FEWEST_ADDENDS:
            rows.append(int(np.nanargmax(column)))
    for row in set(rows):
        table = np.array(columns).T
        # One sum can be an accident, so it must be in the last row, and the rest must fit too.
        is_last = row == len(table) - 1 and len(table) > 2 * _FEWEST_ADDENDS
        if rows.count(row) >= 2 or (is_last and _agrees(table[row], "", table[:row])):
            return [row]
    return []


def _rounding(rows: np.ndarray) -> np.ndarray:
    """Half of the last digit that each column shows."""
    rows = rows[:_ROWS_FOR_DECIMALS]
    has_more = [np.abs(rows.round(digits) - rows) > 0 for digits in range(_MOST_DECIMALS)]
    decimals = np.any(has_more, axis=1).sum(axis=0)
    return 0.5 * 10.0**-decimals
