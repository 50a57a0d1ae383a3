"""One shrinkage method applied to one design, on all its rows."""

from functools import cached_property

import numpy as np

from teachsel import digits
from teachsel.design.design import Design
from teachsel.errors import InputError
from teachsel.shrinkage.moments import Moments
from teachsel.shrinkage.penalties import LASSO, Method

# Cross-products can't tell an eigenvalue below this from 0. That changes the slopes only when the
# penalty is tiny too. (The lasso's penalty is in the units of y, and ridge's has no units.)
TINY_EIGENVALUE = 1e-9
TINY_PENALTY = 1e-6


class Problem:
    """Holds the moments of [X y], from which any penalty is solved."""

    def __init__(self, design: Design, method: Method) -> None:
        self.design = design
        self.method = method
        engine = design.engine
        if not design.column_names:
            raise InputError(
                f"The formula has no predictors, so the {method.name} model has no slopes to "
                "shrink. Put columns on the right of the ~."
            )
        # Each column is divided by a power of 2 near its length. That changes no digits, and keeps
        # its squares from overflowing. y keeps its units, which are those of the lasso's penalty.
        _, exponents = np.frexp(engine.scales[:-1])
        self.units = np.ldexp(1.0, exponents)
        all_units = np.append(self.units, 1)
        triangle = engine.r * (engine.scales / all_units)
        covariances = triangle.T @ triangle / engine.n
        means = engine.means / all_units
        self.moments = Moments(np.array([engine.n]), means[None], covariances[None])

    def rescaled(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Rows of [X y] in the units that the moments use."""
        rows = np.empty((len(y), len(self.units) + 1), order="F")
        np.divide(x, self.units, out=rows[:, :-1])
        rows[:, -1] = y
        return rows

    def rows(self, positions: np.ndarray) -> np.ndarray:
        """Some of the design's rows, rescaled."""
        engine = self.design.engine
        return self.rescaled(engine.x_of(positions), engine.y[positions])

    @cached_property
    def means(self) -> np.ndarray:
        """Of the columns, in the data's units."""
        return self.moments.means[0, :-1] * self.units

    @cached_property
    def standard_deviations(self) -> np.ndarray:
        """Of the columns, in the data's units and with divisor n."""
        return np.sqrt(self.moments.variances[0, :-1]) * self.units

    @cached_property
    def correlations(self) -> np.ndarray:
        gram, _, _ = self.moments.standardized()
        return gram[0]

    def slopes(self, penalties: np.ndarray) -> np.ndarray:
        """In the data's units: penalties x columns."""
        self._require_determined(penalties.min())
        return self.moments.slopes(self.method.solver, penalties)[0] / self.units

    def intercepts(self, slopes: np.ndarray) -> np.ndarray:
        return self.moments.means[0, -1] - slopes @ self.means

    def _require_determined(self, penalty: float) -> None:
        """A tiny penalty is least squares, which dependent columns leave undetermined."""
        unit = np.sqrt(self.moments.variances[0, -1]) if self.method is LASSO else 1.0
        if penalty >= TINY_PENALTY * unit:
            return
        rank = np.count_nonzero(np.linalg.eigvalsh(self.correlations) > TINY_EIGENVALUE)
        exact_rank = self.design.engine.full.n_coefficients - 1
        # Any positive penalty settles an exact dependency, but not an almost exact one.
        needed_rank = exact_rank if penalty > 0 else len(self.units)
        if rank < needed_rank:
            raise InputError(
                f"A penalty of {penalty:g} is too small to determine the slopes, because some "
                "columns are exact or almost exact combinations of the others. Use penalties "
                f"above {digits.number(TINY_PENALTY * unit, 2)}, or ts.fit for least squares."
            )
