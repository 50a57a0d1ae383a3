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
    """Holds the rows of [X y] and their moments, from which any penalty is solved."""

    def __init__(self, design: Design, method: Method) -> None:
        self.design = design
        self.method = method
        x = design.engine.x
        if x.shape[1] == 0:
            raise InputError(
                f"The formula has no predictors, so the {method.name} model has no slopes to "
                "shrink. Put columns on the right of the ~."
            )
        # Dividing by a power of 2 changes no digits, and keeps every square from overflowing.
        _, exponents = np.frexp(np.maximum(x.max(axis=0), -x.min(axis=0)))
        self.units = np.ldexp(1.0, exponents)
        self.rows = self.rescaled(x, design.engine.y)
        self.moments = Moments.of(self.rows[None])

    def rescaled(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Rows of [X y] in the units that the moments use."""
        rows = np.empty((len(y), len(self.units) + 1))
        np.divide(x, self.units, out=rows[:, :-1])
        rows[:, -1] = y
        return rows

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
