"""The SSE that a model would have without a row, for many rows at once and with no refit.

Leaving out a row with residual e and leverage h lowers SSE by e² / (1 − h). The leverage must be
clearly below 1.
"""

from typing import NamedTuple

import numpy as np

from teachsel.least_squares.fit import Fit


class Downdated(NamedTuple):
    """A model and its neighbours, each without one row at a time."""

    sse: np.ndarray  # the model's own, by row
    neighbours_sse: np.ndarray  # rows x terms
    neighbours_coefficients: np.ndarray  # by term


def sse_without(fit: Fit, rows: np.ndarray) -> np.ndarray:
    """For each of the rows, the SSE of the same terms when that row alone is left out."""
    x = fit.engine.x[rows]
    residuals = fit.engine.y[rows] - fit.predict(x)
    return fit.sse - residuals**2 / (1 - fit.leverage_at(x))


def with_neighbours(fit: Fit, terms: np.ndarray, rows: np.ndarray) -> Downdated:
    """`sse_without` of the model, and after adding or dropping each of `terms`.

    Adding a term of one column adds one unit vector u to the model's orthonormal columns. With
    c = u'y, the SSE falls by c², the residuals fall by c u, and the leverages rise by u². Dropping
    it does the opposite. An aliased term, or a new one of several columns, is refitted.
    """
    engine = fit.engine
    in_model = engine.mask(fit.terms)[terms]
    columns = engine.term_of_column.searchsorted(terms)
    has_formula = (engine.widths[terms] == 1) & ~engine.full.aliased[terms]
    (drops,) = np.nonzero(has_formula & in_model)
    (adds,) = np.nonzero(has_formula & ~in_model)

    x = engine.x[rows]
    q = fit.orthonormal(x)
    residuals = engine.y[rows] - fit.predict(x)
    leverage = 1 / engine.n + np.vecdot(q, q)

    u = np.zeros((len(rows), len(terms)))
    c = np.zeros(len(terms))
    if len(drops):
        u[:, drops], c[drops] = _lost_directions(fit, columns[drops], q)
    if len(adds):
        u[:, adds], c[adds] = _new_directions(fit, columns[adds], x)
    sign = np.where(in_model, -1, 1)
    new_sse = fit.sse - sign * c**2
    new_residuals = residuals[:, None] - sign * c * u
    new_leverage = leverage[:, None] + sign * u**2
    sse = new_sse - new_residuals**2 / (1 - new_leverage)
    n_coefficients = fit.n_coefficients + sign

    for i in np.flatnonzero(~has_formula):
        if in_model[i] and not engine.full.aliased[terms[i]]:
            sse[:, i] = _after_dropping_term(fit, terms[i], q, residuals, leverage)
            n_coefficients[i] = fit.n_coefficients - engine.widths[terms[i]]
        else:
            neighbour = fit.toggle(terms[i])
            sse[:, i] = sse_without(neighbour, rows)
            n_coefficients[i] = neighbour.n_coefficients
    return Downdated(fit.sse - residuals**2 / (1 - leverage), sse, n_coefficients)


def _lost_directions(fit: Fit, columns: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """u and c for columns of the model. A column's row of the inverse points along its u."""
    positions = np.searchsorted(fit.basis, columns)
    directions = fit.inverse[positions]
    lengths = np.sqrt(np.vecdot(directions, directions))
    u = q @ directions.T / lengths
    c = fit.weights[positions] / lengths * fit.engine.scales[-1]
    return u, c


def _after_dropping_term(
    fit: Fit, term: int, q: np.ndarray, residuals: np.ndarray, leverage: np.ndarray
) -> np.ndarray:
    """`sse_without` after dropping a term of several columns, which takes a u away for each."""
    positions = np.searchsorted(fit.basis, fit.engine.groups[term])
    directions, r = np.linalg.qr(fit.inverse[positions].T)
    u = q @ directions
    c = np.linalg.solve(r.T, fit.weights[positions]) * fit.engine.scales[-1]
    return fit.sse + c @ c - (residuals + u @ c) ** 2 / (1 - leverage + np.vecdot(u, u))


def _new_directions(fit: Fit, columns: np.ndarray, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """u and c for other columns. u is the part of the column that the model doesn't explain."""
    engine = fit.engine
    weights, unexplained = fit.regress(columns.tolist())
    lengths = np.linalg.norm(unexplained, axis=0)
    scaled = (x - engine.means[:-1]) / engine.scales[:-1]
    u = (scaled[:, columns] - scaled[:, fit.basis] @ weights) / lengths
    c = engine.r[:, -1] @ unexplained / lengths * engine.scales[-1]
    return u, c
