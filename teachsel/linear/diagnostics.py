"""The numbers behind the pictures that check a model: smooth trends and added-variable plots."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from teachsel.least_squares.fit import Fit

_FEWEST_ROWS_FOR_TREND = 30  # With fewer, a smooth curve mostly follows chance.
_TREND_GROUPS = 100
_TREND_SPAN = 2 / 3  # the share of the rows that each point of the curve uses, as in R's lowess
_TREND_POINTS = 30
_TREND_ENDS = (0.02, 0.98)  # quantiles of x; beyond them, too few rows support the curve


def plotted_residuals(fit: Fit) -> np.ndarray:
    """The residuals, without the round-off that an exact fit leaves."""
    return fit.residuals if fit.sse else np.zeros(fit.engine.n)


def normal_quantiles(values: np.ndarray) -> np.ndarray:
    """Where each value's rank would fall in a normal sample, as in R's qqnorm. NaN stays NaN."""
    n = int(np.isfinite(values).sum())
    offset = 3 / 8 if n <= 10 else 1 / 2
    probabilities = (np.arange(1, n + 1) - offset) / (n + 1 - 2 * offset)
    quantiles = np.full(len(values), np.nan)
    quantiles[np.argsort(values)[:n]] = special.ndtri(probabilities)  # NaN sorts last.
    return quantiles


def trend(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Points on a smooth curve through the mean of y, by local linear regression.

    There are none if the rows are too few. Neighbouring rows are averaged first, to save time.
    """
    rows = np.flatnonzero(np.isfinite(y))
    if len(rows) < _FEWEST_ROWS_FOR_TREND or np.ptp(x[rows]) == 0:
        return np.empty(0), np.empty(0)
    values, value_of_row = np.unique(x[rows], return_inverse=True)
    # Groups of about equal size. Rows with the same x are always in the same group.
    rows_up_to_value = np.bincount(value_of_row).cumsum()
    group_of_value = (rows_up_to_value - 1) * _TREND_GROUPS // len(rows)
    _, group = np.unique(group_of_value[value_of_row], return_inverse=True)
    sizes = np.bincount(group)
    position = (x[rows] - values[0]) / np.ptp(values)  # from 0 to 1, whatever the units
    group_x = np.bincount(group, position) / sizes
    group_y = np.bincount(group, y[rows]) / sizes
    if len(values) <= _TREND_POINTS:
        grid = group_x  # Between the few values that x takes, there is nothing to estimate.
    else:
        start, end = np.quantile(position, _TREND_ENDS)
        grid = np.linspace(start, end, _TREND_POINTS)
    return values[0] + grid * np.ptp(values), _local_linear(group_x, group_y, sizes, grid)


def _local_linear(x: np.ndarray, y: np.ndarray, sizes: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """At each point of the grid, the height of a straight line fitted to the nearer points."""
    offsets = x - grid[:, None]
    distances = np.abs(offsets)
    counts = np.broadcast_to(sizes, distances.shape)
    radius = np.quantile(
        distances, _TREND_SPAN, axis=1, keepdims=True, weights=counts, method="inverted_cdf"
    )
    radius = np.maximum(1.1 * radius, np.finfo(float).eps)
    weights = sizes * (1 - np.minimum(distances / radius, 1) ** 3) ** 3  # tricube
    weights /= weights.sum(axis=1, keepdims=True)

    mean_offset = (weights * offsets).sum(axis=1)
    centred = offsets - mean_offset[:, None]
    variance = (weights * centred**2).sum(axis=1)
    slope = (weights * centred) @ y / np.maximum(variance, np.finfo(float).eps)
    return weights @ y - slope * mean_offset


def strongest_terms(fit: Fit, how_many: int) -> list[int]:
    """The terms without which the SSE would rise most, in the formula's order."""
    terms = np.array(fit.terms, dtype=int)
    sse, _ = fit.neighbours(terms)
    return sorted(terms[np.argsort(-sse)[:how_many]].tolist())


def term_values(fit: Fit, term: int) -> np.ndarray:
    """One number a row for a term: its column or, if it has several, their fitted sum."""
    engine = fit.engine
    if engine.widths[term] == 1:
        return engine.x[:, engine.groups[term][0]]
    in_term = engine.term_of_column[fit.basis] == term
    columns = fit.basis[in_term]
    return engine.x[:, columns] @ fit.slopes[in_term]


@dataclass(frozen=True, eq=False)
class AddedVariable:
    """What the other terms leave unexplained in a term (x) and in the response (y).

    For a term of one column, the slope of y on x is its coefficient. For a term of several, x is
    the change that the term makes to the fitted values, so the slope is 1.
    """

    x: np.ndarray
    y: np.ndarray
    slope: float  # NaN if the other terms determine this one


def added_variable(fit: Fit, term: int) -> AddedVariable:
    """The added-variable plot of one of the fit's terms."""
    engine = fit.engine
    others = fit.toggle(term)
    y = plotted_residuals(others)
    if others.n_coefficients == fit.n_coefficients:
        return AddedVariable(np.zeros(engine.n), y, np.nan)
    if engine.widths[term] > 1:
        return AddedVariable(y - plotted_residuals(fit), y, 1.0)

    (column,) = engine.groups[term]
    explained = others.centred(engine.x) @ others.slopes_of(column)
    x = engine.x[:, column] - engine.means[column] - explained
    return AddedVariable(x, y, float(fit.slopes[fit.basis.searchsorted(column)]))
