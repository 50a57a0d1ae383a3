"""A model's neighbours: the models with one term more, or one term fewer."""

from typing import TYPE_CHECKING

import numpy as np

from teachsel.least_squares.qr import triangle

if TYPE_CHECKING:
    from teachsel.least_squares.fit import Fit

_TOO_SMALL = 1e-14  # a scaled sum of squares below this may be round-off


def score_neighbours(fit: "Fit", terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """SSE and the number of coefficients after adding or dropping each of `terms`, in turn.

    Most terms have a formula. Aliased terms, and anything near round-off, are refitted.
    """
    engine = fit.engine
    in_model = engine.mask(fit.terms)[terms]
    first_columns = engine.first_columns[terms]
    sse = np.full(len(terms), np.nan)
    n_coefficients = fit.n_coefficients + np.where(in_model, -1, 1) * engine.widths[terms]

    has_formula = (engine.widths[terms] == 1) & (fit.sse > 0)
    drops = has_formula & in_model & ~fit.aliased[terms]
    if drops.any():
        sse[drops] = _sse_after_dropping(fit, first_columns[drops])
    adds = has_formula & ~in_model
    if adds.any():
        sse[adds] = _sse_after_adding(fit, first_columns[adds])

    is_wide = (engine.widths[terms] > 1) & (fit.sse > 0)
    for i in np.flatnonzero(is_wide & in_model & ~fit.aliased[terms]):
        sse[i] = _sse_after_dropping_term(fit, terms[i])
    wide_adds = is_wide & ~in_model
    if wide_adds.any():
        sse[wide_adds] = _sse_after_adding_terms(fit, terms[wide_adds])

    for i in np.flatnonzero(np.isnan(sse)):
        neighbour = fit.toggle(terms[i])
        n_coefficients[i] = neighbour.n_coefficients
        is_same_model = neighbour.n_coefficients == fit.n_coefficients
        sse[i] = fit.sse if is_same_model else neighbour.sse
    return sse, n_coefficients


def _sse_after_dropping(fit: "Fit", columns: np.ndarray) -> np.ndarray:
    """SSE rises by b² / v, where b is the column's slope and v its diagonal entry of (X'X)⁻¹."""
    positions = fit.basis.searchsorted(columns)
    diagonal = (fit.inverse[positions] ** 2).sum(axis=1)
    rise = fit.weights[positions] ** 2 / diagonal
    return fit.sse + rise * fit.engine.scales[-1] ** 2


def _sse_after_adding(fit: "Fit", columns: np.ndarray) -> np.ndarray:
    """Regress the response's residuals on each column's residuals. NaN where that is unreliable."""
    _, residuals = fit.regress([*columns, -1])
    x = residuals[:, :-1]
    y = residuals[:, -1:]
    x_squares = (x**2).sum(axis=0)
    slopes = (y.T @ x) / np.maximum(x_squares, _TOO_SMALL)
    scaled_sse = ((y - x * slopes) ** 2).sum(axis=0)
    is_reliable = (x_squares > _TOO_SMALL) & (scaled_sse > _TOO_SMALL)
    return np.where(is_reliable, scaled_sse * fit.engine.scales[-1] ** 2, np.nan)


def _sse_after_dropping_term(fit: "Fit", term: int) -> float:
    """For a term of several columns, SSE rises by b'V⁻¹b, where V is its block of (X'X)⁻¹."""
    positions = fit.basis.searchsorted(fit.engine.groups[term])
    r = triangle(fit.inverse[positions].T)  # V = r'r
    rise = (np.linalg.solve(r.T, fit.weights[positions]) ** 2).sum()
    return float(fit.sse + rise * fit.engine.scales[-1] ** 2)


def _sse_after_adding_terms(fit: "Fit", terms: np.ndarray) -> np.ndarray:
    """As `_sse_after_adding`, for terms of several columns."""
    engine = fit.engine
    _, residuals = fit.regress([*engine.columns(terms), -1])
    column_terms = np.repeat(terms, engine.widths[terms])
    sse = np.full(len(terms), np.nan)
    for i, term in enumerate(terms):
        own_columns = np.flatnonzero(column_terms == term)
        squares = triangle(residuals[:, [*own_columns, -1]]).diagonal() ** 2
        if len(squares) > len(own_columns) and (squares > _TOO_SMALL).all():
            sse[i] = squares[-1] * engine.scales[-1] ** 2
    return sse
