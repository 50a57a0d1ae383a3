"""The SSE that a model would have without a row, for many rows at once and with no refit.

Leaving out a row with residual e and leverage h lowers SSE by e² / (1 − h). The leverage must be
clearly below 1.
"""

from typing import NamedTuple

import numpy as np

from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit


class Downdated(NamedTuple):
    """A model's neighbours and then the model itself, each without one row at a time."""

    sse: np.ndarray  # models x rows
    n_coefficients: np.ndarray  # models x 1


class Downdating:
    """Leaves out any one of some rows. The methods know each row by its place among those."""

    def __init__(self, engine: LeastSquares, rows: np.ndarray) -> None:
        self._engine = engine
        self._x = engine.x[rows]
        self._y = engine.y[rows]
        self._has_formula = (engine.widths == 1) & ~engine.full.aliased

    def sse_without(self, fit: Fit, rows: np.ndarray) -> np.ndarray:
        """For each of the rows, the SSE of the same terms when that row alone is left out."""
        _, residuals, leverage = self._in_model(fit, rows)
        return fit.sse - residuals**2 / (1 - leverage)

    def with_neighbours(self, fit: Fit, terms: np.ndarray, rows: np.ndarray) -> Downdated:
        """`sse_without` after adding or dropping each of `terms`, and then with no change.

        Adding a term of one column adds one unit vector u to the model's orthonormal columns. With
        c = u'y, the SSE falls by c², the residuals fall by c u, and the leverages rise by u².
        Dropping it does the opposite. An aliased term, or a new one of several columns, needs a
        refit.
        """
        engine = self._engine
        in_model = engine.mask(fit.terms)[terms]
        columns = engine.first_columns[terms]
        has_formula = self._has_formula[terms]
        (drops,) = (has_formula & in_model).nonzero()
        (adds,) = (has_formula & ~in_model).nonzero()
        q, residuals, leverage = self._in_model(fit, rows)

        n_models = len(terms) + 1
        u = np.zeros((n_models, len(rows)))
        c = np.zeros((n_models, 1))
        sign = np.zeros((n_models, 1), dtype=int)
        if len(drops):
            u[drops], c[drops, 0] = _lost_directions(fit, columns[drops], q)
            sign[drops] = -1
        if len(adds):
            u[adds], c[adds, 0] = _new_directions(fit, columns[adds], self._x[rows])
            sign[adds] = 1
        signed_c = sign * c
        new_sse = fit.sse - signed_c * c
        new_residuals = residuals - signed_c * u
        new_leverage = leverage + sign * u**2
        sse = new_sse - new_residuals**2 / (1 - new_leverage)
        n_coefficients = fit.n_coefficients + sign

        for i in (~has_formula).nonzero()[0]:
            if in_model[i] and not engine.full.aliased[terms[i]]:
                sse[i] = _after_dropping_term(fit, terms[i], q, residuals, leverage)
                n_coefficients[i] = fit.n_coefficients - engine.widths[terms[i]]
            else:
                neighbour = fit.toggle(terms[i])
                sse[i] = self.sse_without(neighbour, rows)
                n_coefficients[i] = neighbour.n_coefficients
        return Downdated(sse, n_coefficients)

    def _in_model(self, fit: Fit, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows in the model's orthonormal columns, their residuals, and their leverages."""
        x = self._x[rows]
        q = fit.orthonormal(x)
        residuals = self._y[rows] - fit.predict(x)
        return q, residuals, 1 / self._engine.n + np.vecdot(q, q)


def _lost_directions(fit: Fit, columns: np.ndarray, q: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """u and c for columns of the model. A column's row of the inverse points along its u."""
    positions = fit.basis.searchsorted(columns)
    directions = fit.inverse[positions]
    lengths = np.sqrt(np.vecdot(directions, directions))
    u = directions / lengths[:, None] @ q.T
    c = fit.weights[positions] / lengths * fit.engine.scales[-1]
    return u, c


def _after_dropping_term(
    fit: Fit, term: int, q: np.ndarray, residuals: np.ndarray, leverage: np.ndarray
) -> np.ndarray:
    """`sse_without` after dropping a term of several columns, which takes a u away for each."""
    positions = fit.basis.searchsorted(fit.engine.groups[term])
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
    return u.T, c
