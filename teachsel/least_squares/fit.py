"""One fitted sub-model, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import special

from teachsel.least_squares.aliasing import Dependency, find_dependencies, first_unpredictable
from teachsel.least_squares.influence import Influence
from teachsel.least_squares.neighbours import score_neighbours

if TYPE_CHECKING:
    from teachsel.least_squares.engine import LeastSquares

Terms = tuple[int, ...]


def toggled(terms: Terms, term: int) -> Terms:
    """The terms with one more if it is absent, or without it if it is present."""
    return tuple(sorted(set(terms) ^ {int(term)}))


@dataclass(frozen=True, eq=False)
class Fit:
    """The least-squares fit of some of an engine's terms.

    Attributes
    ----------
    terms : tuple of int
        The terms, in order.
    basis : ndarray
        Their columns, without those that the earlier columns determine.
    inverse : ndarray
        The inverse of the basis's triangle: inverse @ inverse.T is (X'X)⁻¹ in scaled units.
    weights : ndarray
        The slopes of the basis, in scaled units.
    sse : float
        The sum of squared residuals. It is exactly 0 for an exact fit.
    """

    engine: "LeastSquares"
    terms: Terms
    basis: np.ndarray
    inverse: np.ndarray
    weights: np.ndarray
    sse: float

    @property
    def n_coefficients(self) -> int:
        """The number of coefficients that the data determine, with the intercept."""
        return len(self.basis) + 1

    @property
    def df_residual(self) -> int:
        """The degrees of freedom that are left for estimating the error variance."""
        return self.engine.n - self.n_coefficients

    @property
    def variance(self) -> float:
        """The estimate of the error variance; NaN for an exact fit."""
        return self.sse / self.df_residual if self.sse else np.nan

    def score(self, name: str) -> float:
        """The value of a criterion, such as "aic"."""
        return float(self.engine.criteria.value(name, self.sse, self.n_coefficients))

    # Coefficients

    @property
    def slopes(self) -> np.ndarray:
        """The slopes of the basis, in the data's units."""
        scales = self.engine.scales
        return self.weights * scales[-1] / scales[self.basis]

    @property
    def _unscaled_inverse(self) -> np.ndarray:
        return self.inverse / self.engine.scales[self.basis, None]

    def coefficients(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Estimates, standard errors, t and p-values: the intercept first, NaN where aliased."""
        engine = self.engine
        # The intercept is the prediction at the point where every column is 0.
        origin = np.zeros((1, len(engine.term_of_column)))
        sigma = np.sqrt(self.variance)
        intercept_se = sigma * np.sqrt(self.leverage_at(origin))
        slope_ses = sigma * np.hypot.reduce(self._unscaled_inverse, axis=1, initial=0)

        estimates = self._by_coefficient(self.predict(origin), self.slopes)
        ses = self._by_coefficient(intercept_se, slope_ses)
        t = estimates / ses
        p_values = 2 * special.stdtr(self.df_residual, -np.abs(t))
        return estimates, ses, t, p_values

    def _by_coefficient(self, of_intercept: np.ndarray, of_basis: np.ndarray) -> np.ndarray:
        """A value for the intercept and for each of the terms' columns; NaN where aliased."""
        of_columns = np.full(len(self.engine.term_of_column), np.nan)
        of_columns[self.basis] = of_basis
        for dependency in self.dependencies:
            of_columns[list(dependency.weights)] = np.nan
            if dependency.constant:
                of_intercept = np.array([np.nan])
        return np.append(of_intercept, of_columns[self.engine.columns(self.terms)])

    # Rows. An `x` holds all the engine's columns, for fitted rows or new ones.

    def predict(self, x: np.ndarray) -> np.ndarray:
        """The prediction for each row. See `unpredictable` too."""
        return self.engine.means[-1] + self.centred(x) @ self.slopes

    def orthonormal(self, x: np.ndarray) -> np.ndarray:
        """The rows in new coordinates, in which the fitted rows' columns are orthonormal."""
        return self.centred(x) @ self._unscaled_inverse

    def leverage_at(self, x: np.ndarray) -> np.ndarray:
        """The variance of the prediction for each row, divided by the error variance."""
        return 1 / self.engine.n + (self.orthonormal(x) ** 2).sum(axis=1)

    def centred(self, x: np.ndarray) -> np.ndarray:
        """The columns of the basis, minus their means in the fitted rows."""
        centred = np.asarray(x[:, self.basis], dtype=float)  # a copy
        centred -= self.engine.means[self.basis]
        return centred

    @cached_property
    def residuals(self) -> np.ndarray:
        """Each fitted row's response minus its fitted value."""
        return self.engine.y - self.predict(self.engine.x)

    @cached_property
    def influence(self) -> Influence:
        """What each fitted row does to this fit."""
        return Influence(self)

    @property
    def leverage(self) -> np.ndarray:
        """The diagonal of the hat matrix: exactly 1 for a row that decides a coefficient alone."""
        return self.influence.leverage

    @property
    def press(self) -> float:
        """The sum of squared leave-one-out errors; NaN if some row has leverage 1."""
        press = float(np.sum(self.influence.deleted_residuals**2))
        if self.sse == 0 and np.isfinite(press):
            return 0.0
        return press

    # Aliasing

    @cached_property
    def dependencies(self) -> list[Dependency]:
        """One for each column that is not in the basis."""
        return find_dependencies(self)

    @cached_property
    def aliased(self) -> np.ndarray:
        """Marks the terms that take part in an exact dependency."""
        columns = [column for each in self.dependencies for column in each.columns]
        return self.engine.mask(self.engine.term_of_column[columns])

    def has_redundant_term(self) -> bool:
        """Whether some term could leave without changing the model."""
        is_margin = self.engine.hierarchy[list(self.terms)].any(axis=0)
        suspects = np.flatnonzero(self.aliased & ~is_margin).tolist()
        return any(self.toggle(term).n_coefficients == self.n_coefficients for term in suspects)

    def is_same_model(self, terms: Terms) -> bool:
        """Whether `terms` are this fit's, or give the same fitted values through a dependency."""
        if terms == self.terms:
            return True
        engine = self.engine
        if not engine.full.dependencies:
            return False
        together = engine.fit({*terms, *self.terms})
        return self.n_coefficients == together.n_coefficients == engine.fit(terms).n_coefficients

    def unpredictable(self, x: np.ndarray) -> tuple[int, Dependency] | None:
        """The first row of x that breaks a dependency of the fitted rows, if there is one."""
        return first_unpredictable(self, x)

    # Other models

    def q(self) -> np.ndarray:
        """The basis's columns of the triangle, made orthonormal. Too large to keep in every fit."""
        return np.asarray(np.linalg.qr(self.engine.r[:, self.basis]).Q)

    def regress(self, columns: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Regress other columns of the triangle on the basis: scaled weights, and residuals."""
        r = self.engine.r
        q = self.q()
        coordinates = q.T @ r[:, columns]
        weights = self.inverse @ coordinates
        residuals = r[:, columns] - q @ coordinates
        return weights, residuals

    def slopes_of(self, column: int) -> np.ndarray:
        """Regress one other column on the basis: the slopes, in the data's units."""
        weights, _ = self.regress([column])
        scales = self.engine.scales
        return weights[:, 0] * scales[column] / scales[self.basis]

    def toggle(self, term: int) -> "Fit":
        """The fit with the term added if it is absent, or dropped if it is present."""
        return self.engine.fit(toggled(self.terms, term))

    def neighbours(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """SSE and the number of coefficients after toggling each of `terms`, one at a time."""
        return score_neighbours(self, terms)
