"""What each row does to a fit. Nothing here needs the n × n hat matrix, or a refit."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from teachsel.least_squares.qr import round_off

if TYPE_CHECKING:
    from teachsel.least_squares.fit import Fit

_HIGH_LEVERAGE = 0.99  # above this, subtracting the leverage from 1 loses digits
_SSE_ROUND_OFF = 1e-13  # the share of SSE that a subtraction from it can't resolve


class Influence:
    """Leverage, scaled residuals and Cook's distance: arrays with an entry for each fitted row.

    A row of leverage 1 decides a coefficient alone. Its residual is 0 whatever its response, so
    its other measures are NaN. An exact fit has no error to scale by, so all of them are NaN.
    """

    def __init__(self, fit: "Fit") -> None:
        self._n_coefficients = fit.n_coefficients
        self._df_residual = fit.df_residual
        self._sse = fit.sse
        self._variance = fit.variance

        q = fit.orthonormal(fit.engine.x)
        self.leverage = 1 / fit.engine.n + np.einsum("ij,ij->i", q, q)
        self._one_minus_leverage = 1 - self.leverage
        self._residuals = fit.residuals.copy()
        self._refine_high_leverage(q, noise=round_off(fit.inverse).max(initial=0))

    def _refine_high_leverage(self, q: np.ndarray, noise: float) -> None:
        """Find 1 − h and the residual from the other rows, where subtraction would lose them.

        The hat matrix has HH = H and He = 0. So for row i, with sums over the other rows j,
        h(1 − h) = Σ H[i, j]² and h e = −Σ H[i, j] e[j].
        """
        rows = np.flatnonzero(self.leverage > _HIGH_LEVERAGE)
        hat_rows = 1 / len(q) + q[rows] @ q.T
        hat_rows[np.arange(len(rows)), rows] = 0
        remainder = (hat_rows**2).sum(axis=1) / self.leverage[rows]
        is_one = remainder <= noise**2
        self._residuals[rows] = -(hat_rows @ self._residuals) / self.leverage[rows]
        self._one_minus_leverage[rows] = np.where(is_one, np.nan, remainder)
        self.leverage[rows] = np.where(is_one, 1, 1 - remainder)

    @cached_property
    def deleted_residuals(self) -> np.ndarray:
        """Each row's error when it is predicted from all the other rows: e / (1 − h)."""
        return self._residuals / self._one_minus_leverage

    @cached_property
    def standardized(self) -> np.ndarray:
        """Each residual divided by its standard error: e / (s √(1 − h))."""
        return self._residuals / np.sqrt(self._variance * self._one_minus_leverage)

    @cached_property
    def studentized(self) -> np.ndarray:
        """The same, with s from the other rows. Infinite if they are fitted exactly."""
        if self._df_residual < 2:
            return np.full(len(self.leverage), np.nan)
        other_rows_sse = self._sse - self._residuals * self.deleted_residuals
        other_rows_sse[other_rows_sse < _SSE_ROUND_OFF * self._sse] = 0
        other_rows_variance = other_rows_sse / (self._df_residual - 1)
        with np.errstate(divide="ignore"):
            return self.standardized * np.sqrt(self._variance / other_rows_variance)

    @cached_property
    def cooks_distance(self) -> np.ndarray:
        """How far all the fitted values move when the row is left out."""
        odds = self.leverage / self._one_minus_leverage
        return self.standardized**2 * odds / self._n_coefficients
