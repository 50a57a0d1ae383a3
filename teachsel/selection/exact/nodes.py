"""The nodes of the search tree, stacked in arrays so that NumPy works on many at once.

A node is a model whose terms are either fixed or free. It stands for every model that drops some
of the free terms. It needs only their slopes b and their block V of (X'X)⁻¹, because dropping a
set D of columns raises the SSE by b[D]' V[D, D]⁻¹ b[D]. We call that the cost of D.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit

# Nodes with fewer free columns than others in their batch are padded. A padding column has this
# in place of a term, a slope of 0, and no covariance with any other column.
PADDING = -1
TINY = np.finfo(float).tiny  # Costs are kept above 0, so that we can divide by them.


class Nodes(NamedTuple):
    """A batch of nodes. The first axis of each array is the node."""

    members: np.ndarray  # marks the terms in the model, fixed or free
    sse: np.ndarray
    n_coefficients: np.ndarray
    column_terms: np.ndarray  # the term of each free column
    slopes: np.ndarray  # b
    covariance: np.ndarray  # V

    @classmethod
    def root(cls, fit: Fit, free: Sequence[int]) -> "Nodes":
        """A batch of one node: a fitted model, in which the terms `free` may be dropped."""
        engine = fit.engine
        is_free = engine.mask(free)[engine.term_of_column[fit.basis]]
        column_terms = engine.term_of_column[fit.basis][is_free]
        slopes = fit.weights[is_free] * engine.scales[-1]
        inverse = fit.inverse[is_free]
        # Recode each wide term so that its own slopes are uncorrelated. The bounds are then closer.
        for term in np.flatnonzero(np.bincount(column_terms) > 1):
            columns = column_terms == term
            q, r = np.linalg.qr(inverse[columns].T)
            inverse[columns] = q.T
            slopes[columns] = np.linalg.solve(r.T, slopes[columns])
        return cls(
            members=np.array([engine.mask(fit.terms)]),
            sse=np.array([fit.sse]),
            n_coefficients=np.array([fit.n_coefficients]),
            column_terms=np.array([column_terms]),
            slopes=np.array([slopes]),
            covariance=np.array([inverse @ inverse.T]),
        )

    @classmethod
    def stacked(cls, batches: Sequence["Nodes"]) -> "Nodes":
        """Several batches as one, padded to the width of the widest."""
        sse = np.concatenate([batch.sse for batch in batches])
        width = max(batch.width for batch in batches)
        column_terms = np.full((len(sse), width), PADDING)
        slopes = np.zeros((len(sse), width))
        covariance = np.zeros((len(sse), width, width))
        diagonals(covariance)[:] = 1
        first = 0
        for batch in batches:
            rows = slice(first, first + batch.n_nodes)
            columns = slice(batch.width)
            column_terms[rows, columns] = batch.column_terms
            slopes[rows, columns] = batch.slopes
            covariance[rows, columns, columns] = batch.covariance
            first = rows.stop
        members = np.concatenate([batch.members for batch in batches])
        n_coefficients = np.concatenate([batch.n_coefficients for batch in batches])
        return cls(members, sse, n_coefficients, column_terms, slopes, covariance)

    @property
    def n_nodes(self) -> int:
        return len(self.sse)

    @property
    def width(self) -> int:
        """The number of free columns, with the padding."""
        return self.column_terms.shape[1]

    def is_free(self) -> np.ndarray:
        """Marks the columns that are not padding."""
        return self.column_terms != PADDING

    def children(self, wanted: np.ndarray, leaves_with: np.ndarray) -> Iterator["Nodes"]:
        """The children that `wanted` marks, by node and column, in a batch for each column.

        A child drops the term that ends at its column, and fixes every term after it. The dropped
        term is only taken out of `members` here; `drop_leaving_columns` does the arithmetic.
        """
        for column in np.flatnonzero(wanted.any(axis=0)).tolist():
            rows = wanted[:, column].nonzero()[0]
            free = slice(column + 1)
            column_terms = self.column_terms[rows, free]
            yield Nodes(
                members=self.members[rows] & ~leaves_with[column_terms[:, -1]],
                sse=self.sse[rows],
                n_coefficients=self.n_coefficients[rows],
                column_terms=column_terms,
                slopes=self.slopes[rows, free],
                covariance=self.covariance[rows, free, free],
            )

    def drop_leaving_columns(self) -> None:
        """Refit, in place, without the columns whose terms have left. They become padding."""
        is_member = np.take_along_axis(self.members, self.column_terms, axis=1)
        leaving = self.is_free() & ~is_member
        while leaving.any():
            # One step of Gaussian elimination, on one leaving column of each node that has any.
            rows = leaving.any(axis=1).nonzero()[0]
            columns = leaving[rows].argmax(axis=1)
            spread = np.sqrt(self.covariance[rows, columns, columns])
            z = self.slopes[rows, columns] / spread
            pivot = self.covariance[rows, columns] / spread[:, None]
            # A slice spares NumPy a copy in the usual case, where every node has such a column.
            changed = slice(None) if len(rows) == self.n_nodes else rows
            self.sse[changed] += z**2
            self.n_coefficients[changed] -= 1
            self.slopes[changed] -= pivot * z[:, None]
            self.covariance[changed] -= np.einsum("ni,nj->nij", pivot, pivot)

            self.column_terms[rows, columns] = PADDING
            self.slopes[rows, columns] = 0
            self.covariance[rows, columns, columns] = 1
            leaving[rows, columns] = False

    def sorted_by(self, key: np.ndarray) -> "Nodes":
        """The free columns in the order of `key`, each term's together, and the padding last.

        They are also rescaled so that V is a correlation matrix. Then b² is a column's cost.
        """
        is_free = self.is_free()
        order = np.lexsort((self.column_terms, np.where(is_free, key, np.inf)))
        order = order[:, : is_free.sum(axis=1).max()]
        # `take` with positions in the flattened arrays is NumPy's quickest way to reorder.
        positions = order + self.width * np.arange(self.n_nodes)[:, None]
        covariance = self.covariance.take(positions[:, :, None] * self.width + order[:, None, :])
        scale = 1 / np.sqrt(diagonals(covariance))
        covariance *= np.einsum("ni,nj->nij", scale, scale)
        return self._replace(
            column_terms=self.column_terms.take(positions),
            slopes=self.slopes.take(positions) * scale,
            covariance=covariance,
        )

    def nested_sse(self) -> np.ndarray:
        """The SSE without the first 0, 1, 2, ... free columns.

        With V = LL', each column's extra cost is the square of its entry in L⁻¹b. NumPy has no
        stacked triangular solve, but L⁻¹b is the last row of the Cholesky factor of V bordered by
        b. The corner must only be large enough to keep that matrix positive definite.
        """
        bordered = np.zeros((self.n_nodes, self.width + 1, self.width + 1))
        bordered[:, :-1, :-1] = self.covariance
        bordered[:, -1, :-1] = self.slopes
        bordered[:, -1, -1] = np.finfo(float).max
        extra_costs = np.linalg.cholesky(bordered)[:, -1, :-1] ** 2
        return np.cumsum(np.column_stack([self.sse, extra_costs]), axis=1)

    def term_ends(self) -> np.ndarray:
        """Marks the last column of each free term."""
        ends = self.is_free()
        ends[:, :-1] &= self.column_terms[:, :-1] != self.column_terms[:, 1:]
        return ends


def diagonals(matrices: np.ndarray) -> np.ndarray:
    """The diagonal of each matrix in a stack, as a view that can be written to."""
    return np.einsum("nii->ni", matrices)


def term_totals(values: np.ndarray, column_terms: np.ndarray, engine: LeastSquares) -> np.ndarray:
    """For each node and column, the sum of `values` over the columns of the same term."""
    if len(engine.term_of_column) == len(engine.terms):
        return values
    bins_per_node = len(engine.terms) + 1  # The first is for the padding.
    bins = column_terms - PADDING + bins_per_node * np.arange(len(values))[:, None]
    return np.bincount(bins.ravel(), values.ravel())[bins]
