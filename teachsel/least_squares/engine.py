"""The one least-squares engine.

[X y] is centred and QR-factorised once. Its small triangle R has the same inner products as the
data, so every sub-model is fitted from R, at a cost that doesn't depend on the number of rows.
Terms are known here by position.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from teachsel.least_squares.criteria import Criteria
from teachsel.threads import one_thread

# Columns are scaled to length 1 before centring, so this is what rounding alone can leave behind.
ROUND_OFF = 1e-13
_CHUNK_CELLS = 40_000  # rows are factorised in blocks that stay in the processor's cache

Terms = tuple[int, ...]


class LeastSquares:
    """Fits any subset of the terms. `groups` lists each term's columns (default: one each)."""

    def __init__(
        self,
        x: np.ndarray,
        y: np.ndarray,
        groups: Sequence[Sequence[int]] | None = None,
        margins: Sequence[frozenset[int]] | None = None,
        names: Sequence[str] | None = None,
    ) -> None:
        self.x, self.y, self.n = x, y, len(y)
        self.groups = groups if groups is not None else [[j] for j in range(x.shape[1])]
        self.terms: Terms = tuple(range(len(self.groups)))
        self.margins = margins or [frozenset()] * len(self.terms)  # a:b has margins a and b
        self.names = names or [f"x{term + 1}" for term in self.terms]
        self.widths = np.array([len(group) for group in self.groups], dtype=int)

        self.means = np.append(x.mean(axis=0), y.mean())
        step = max(_CHUNK_CELLS // len(self.means), 8 * len(self.means))
        blocks = (
            np.column_stack([x[row : row + step], y[row : row + step]]) - self.means
            for row in range(0, self.n, step)
        )
        with one_thread():
            triangles = [triangle(block) for block in blocks]
            r = triangles[0] if len(triangles) == 1 else triangle(np.vstack(triangles))
        lengths = np.hypot(np.hypot.reduce(r, axis=0, initial=0), np.sqrt(self.n) * self.means)
        self.scales = np.where(lengths > 0, lengths, 1)
        self.r = r / self.scales

    def on_rows(self, rows: np.ndarray) -> "LeastSquares":
        """The same problem on some of its rows, such as a training fold."""
        return LeastSquares(self.x[rows], self.y[rows], self.groups, self.margins, self.names)

    def columns(self, terms: Iterable[int]) -> list[int]:
        return [column for term in terms for column in self.groups[term]]

    def fit(self, terms: Iterable[int]) -> "Fit":
        """Fit the terms, setting aside each column that the earlier ones already determine."""
        terms = tuple(sorted(terms))
        columns = self.columns(terms)
        while True:
            basis = columns[: self.n - 1]
            k = len(basis)
            r = triangle(self.r[:, [*basis, -1]])
            determined = np.abs(r.diagonal()[:k]) < ROUND_OFF
            if not determined.any():
                inverse = np.linalg.inv(r[:k, :k])
                # Round-off grows with the weights that a dependency needs; the inverse holds them.
                determined = np.abs(inverse).sum(axis=0) > 1 / ROUND_OFF
                if not determined.any():
                    break
            del columns[determined.argmax()]
        weights = inverse @ r[:k, k]
        exact = k == self.n - 1 or abs(r[k, k]) < _noise(weights)
        sse = 0.0 if exact else float(r[k, k] * self.scales[-1]) ** 2
        return Fit(self, terms, basis, inverse, weights, sse)

    def nested_sse(self) -> np.ndarray:
        """SSE with the first 0, 1, 2, ... columns, which must be independent."""
        return np.cumsum(self.r[::-1, -1] ** 2)[::-1] * self.scales[-1] ** 2

    @cached_property
    def full(self) -> "Fit":
        with one_thread():
            return self.fit(self.terms)

    @cached_property
    def sst(self) -> float:
        return self.fit(()).sse

    @cached_property
    def criteria(self) -> Criteria:
        return Criteria(self.n, self.sst, self.full.variance)

    @cached_property
    def hierarchy(self) -> np.ndarray:
        """needs[i, j] says that term i may be in a model only beside term j."""
        needs = np.zeros((len(self.terms), len(self.terms)), dtype=bool)
        for term, margins in enumerate(self.margins):
            needs[term, list(margins)] = True
        return needs

    @cached_property
    def alphabetical(self) -> np.ndarray:
        """Each term's place by name: breaks ties the same way whatever the order of columns."""
        return np.argsort(np.argsort(np.array(self.names, dtype=str)))

    @cached_property
    def term_of_column(self) -> np.ndarray:
        """The term that each column belongs to."""
        return np.repeat(np.arange(len(self.terms)), self.widths)

    def mask(self, terms: Iterable[int]) -> np.ndarray:
        mask = np.zeros(len(self.terms), dtype=bool)
        mask[list(terms)] = True
        return mask


def triangle(columns: np.ndarray) -> np.ndarray:
    """The R of a QR factorisation."""
    return np.asarray(np.linalg.qr(columns, mode="r"))


def _noise(weights: np.ndarray) -> np.ndarray:
    """How far round-off can move a column from a weighted sum that it should equal."""
    return ROUND_OFF * (1 + np.abs(weights).sum(axis=0))


@dataclass(frozen=True)
class Dependency:
    """column = constant + sum of weight * other column, exactly, in the data's own units."""

    column: int
    constant: float
    weights: dict[int, float]


@dataclass(frozen=True, eq=False)
class Fit:
    """One fitted sub-model."""

    engine: LeastSquares
    terms: Terms
    basis: list[int]  # the independent columns
    inverse: np.ndarray  # of their triangle: inverse @ inverse.T is (X'X)⁻¹ in scaled units
    weights: np.ndarray  # their slopes in scaled units
    sse: float

    @property
    def n_coefficients(self) -> int:
        """The number of coefficients that the data determine, with the intercept."""
        return len(self.basis) + 1

    @property
    def df_residual(self) -> int:
        return self.engine.n - self.n_coefficients

    @property
    def variance(self) -> float:
        return self.sse / self.df_residual if self.sse else np.nan

    def score(self, name: str) -> float:
        return float(self.engine.criteria.value(name, self.sse, self.n_coefficients))

    @property
    def slopes(self) -> np.ndarray:
        scales = self.engine.scales
        return self.weights * scales[-1] / scales[self.basis]

    def coefficients(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Estimates, standard errors, t and p: the intercept first, NaN where undetermined."""
        engine, slopes = self.engine, self.slopes
        means = engine.means[self.basis]
        root = self.inverse / engine.scales[self.basis, None]
        spread = np.append(
            np.sqrt(1 / engine.n + ((means @ root) ** 2).sum()), np.hypot.reduce(root, 1, initial=0)
        )
        table = np.full((2, len(engine.term_of_column) + 1), np.nan)
        table[0, [-1, *self.basis]] = np.append(engine.means[-1] - means @ slopes, slopes)
        table[1, [-1, *self.basis]] = spread * np.sqrt(self.variance)
        for dependency in self.dependencies:
            table[:, [*dependency.weights, *([-1] if dependency.constant else [])]] = np.nan
        estimate, se = table[:, [-1, *engine.columns(self.terms)]]
        t = estimate / se
        return estimate, se, t, 2 * special.stdtr(self.df_residual, -np.abs(t))

    def predict(self, x: np.ndarray) -> np.ndarray:
        """Predictions for rows of all the engine's columns. See `unpredictable` too."""
        means = self.engine.means
        return means[-1] + (x[:, self.basis] - means[self.basis]) @ self.slopes

    @cached_property
    def residuals(self) -> np.ndarray:
        return self.engine.y - self.predict(self.engine.x)

    @cached_property
    def leverage(self) -> np.ndarray:
        """The diagonal of the hat matrix. It is exactly 1 where only round-off says otherwise."""
        engine = self.engine
        centred = engine.x[:, self.basis] - engine.means[self.basis]
        orthonormal = centred @ (self.inverse / engine.scales[self.basis, None])
        leverage = 1 / engine.n + np.einsum("ij,ij->i", orthonormal, orthonormal)
        return np.where(leverage > 1 - 1e-10, 1.0, leverage)

    @property
    def press(self) -> float:
        """The sum of squared leave-one-out errors; NaN if some row has leverage 1."""
        if (self.leverage == 1).any():
            return np.nan
        return float(np.sum((self.residuals / (1 - self.leverage)) ** 2))

    def unpredictable(self, x: np.ndarray) -> tuple[int, Dependency] | None:
        """The first row of x that breaks a dependency of the fitted rows, if there is one."""
        for dependency in self.dependencies:
            parts = x[:, list(dependency.weights)] * list(dependency.weights.values())
            gap = x[:, dependency.column] - dependency.constant - parts.sum(axis=1)
            size = abs(dependency.constant) + np.abs(parts).sum(axis=1)
            typical = self.engine.scales[dependency.column] / np.sqrt(self.engine.n)
            if (broken := np.abs(gap) > 1e-9 * (size + typical)).any():
                return int(broken.argmax()), dependency
        return None

    def regress(self, columns: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Scaled weights and residuals of other columns (-1 is y) on this model's."""
        r = self.engine.r
        q = np.linalg.qr(r[:, self.basis]).Q
        along = q.T @ r[:, columns]
        return self.inverse @ along, r[:, columns] - q @ along

    @cached_property
    def dependencies(self) -> list[Dependency]:
        """One for each column that was set aside."""
        engine = self.engine
        aside = sorted(set(engine.columns(self.terms)) - set(self.basis))
        if not aside:
            return []
        basis, own_part = np.array(self.basis, dtype=int), 1 / np.linalg.norm(self.inverse, axis=1)
        found = []
        for column, scaled in zip(aside, self.regress(aside)[0].T, strict=True):
            noise = 10 * _noise(scaled)
            used = np.abs(scaled) * own_part > noise
            weights = scaled[used] * engine.scales[column] / engine.scales[basis[used]]
            constant = engine.means[column] - weights @ engine.means[basis[used]]
            if abs(constant) * np.sqrt(engine.n) < noise * engine.scales[column]:
                constant = 0.0
            found.append(Dependency(column, constant, dict(zip(basis[used], weights, strict=True))))
        return found

    @cached_property
    def aliased(self) -> np.ndarray:
        """Marks the terms that take part in an exact dependency."""
        columns = [j for found in self.dependencies for j in (found.column, *found.weights)]
        return self.engine.mask(self.engine.term_of_column[columns])

    def has_redundant_term(self) -> bool:
        """Whether some term could leave without changing the model."""
        engine = self.engine
        held = engine.hierarchy[list(self.terms)].any(axis=0)
        suspects = np.flatnonzero(self.aliased & ~held).tolist()
        return any(self.toggle(term).n_coefficients == self.n_coefficients for term in suspects)

    def toggle(self, term: int) -> "Fit":
        return self.engine.fit(set(self.terms) ^ {int(term)})

    def neighbours(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """SSE and p after adding or dropping each of `terms`, one at a time."""
        engine = self.engine
        inside = engine.mask(self.terms)[terms]
        column = np.searchsorted(engine.term_of_column, terms)
        sse, p = np.full(len(terms), np.nan), self.n_coefficients + np.where(inside, -1, 1)
        # Single columns have closed forms; the rest, and anything near round-off, is refitted.
        single = (engine.widths[terms] == 1) & (self.sse > 0)
        if (drop := single & inside & ~self.aliased[terms]).any():
            at = np.searchsorted(self.basis, column[drop])
            lost = self.weights[at] ** 2 / (self.inverse[at] ** 2).sum(axis=1)
            sse[drop] = self.sse + lost * engine.scales[-1] ** 2
        if (add := single & ~inside).any():
            residuals = self.regress([*column[add], -1])[1]
            x, y = residuals[:, :-1], residuals[:, -1:]
            new = (x**2).sum(axis=0)
            left = ((y - x * (y.T @ x) / np.maximum(new, 1e-14)) ** 2).sum(axis=0)
            clear = (new > 1e-14) & (left > 1e-14)
            sse[add] = np.where(clear, left * engine.scales[-1] ** 2, np.nan)
        for i in np.flatnonzero(np.isnan(sse)):
            neighbour = self.toggle(terms[i])
            sse[i], p[i] = (
                self.sse if neighbour.n_coefficients == self.n_coefficients else neighbour.sse,
                neighbour.n_coefficients,
            )
        return sse, p
