"""The nodes of the dropping tree, stacked in arrays so that NumPy works on many at once.

A node is a model whose terms are fixed or free. It stands for every model that drops some of the
free ones, and needs only their slopes b and their block V of (X'X)⁻¹: dropping a set D of columns
raises the SSE by b[D]' V[D, D]⁻¹ b[D].
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from teachsel.least_squares.engine import Fit, LeastSquares


class Nodes(NamedTuple):
    """Each array has a row for each node. All have the same number of free columns."""

    members: np.ndarray  # a mask over the terms
    sse: np.ndarray
    p: np.ndarray
    owner: np.ndarray  # the term of each free column
    slopes: np.ndarray
    inverse: np.ndarray

    @classmethod
    def root(cls, fit: Fit, free: Sequence[int]) -> "Nodes":
        engine = fit.engine
        owner = engine.term_of_column[fit.basis]
        is_free = engine.mask(free)[owner]
        owner, rows = owner[is_free], fit.inverse[is_free]
        slopes = fit.weights[is_free] * engine.scales[-1]
        # Recode each term so that its own slopes are uncorrelated, which tightens the bounds.
        for own in (owner == term for term in np.flatnonzero(np.bincount(owner) > 1)):
            q, r = np.linalg.qr(rows[own].T)
            rows[own], slopes[own] = q.T, np.linalg.solve(r.T, slopes[own])
        node = (engine.mask(fit.terms), fit.sse, fit.n_coefficients, owner, slopes, rows @ rows.T)
        return cls(*(np.array([part]) for part in node))

    @classmethod
    def stacked(cls, batches: Sequence["Nodes"]) -> "Nodes":
        return cls(*map(np.concatenate, zip(*batches, strict=True)))

    @property
    def width(self) -> int:
        return self.owner.shape[1]

    @property
    def costs(self) -> np.ndarray:
        """What dropping each free column alone would add to the SSE."""
        return self.slopes**2 / np.einsum("nii->ni", self.inverse)

    def cut(self, rows: Any, width: int) -> "Nodes":
        """Some of the nodes, with only their first `width` columns still free."""
        members, sse, p, owner, slopes, inverse = self
        free = owner[rows, :width], slopes[rows, :width], inverse[rows, :width, :width]
        return Nodes(members[rows], sse[rows], p[rows], *free)

    def sorted_by(self, key: np.ndarray) -> "Nodes":
        """The free columns in order, a term's together, and scaled so that V's diagonal is 1."""
        order = np.lexsort((self.owner, key))
        flat = order + self.width * np.arange(len(order))[:, None]
        inverse = self.inverse.take(flat[:, :, None] * self.width + order[:, None, :])
        scale = np.einsum("nii->ni", inverse) ** -0.5
        inverse *= np.einsum("ni,nj->nij", scale, scale)
        return Nodes(*self[:3], self.owner.take(flat), self.slopes.take(flat) * scale, inverse)

    def without_last(self, engine: LeastSquares) -> "Nodes":
        """Drop the last free column. Its term leaves `members`, and so does any that needs it."""
        slope, pivot, term = self.slopes[:, -1], self.inverse[:, -1, :-1], self.owner[:, -1]
        members = self.members & ~engine.hierarchy.T[term]
        members[np.arange(len(term)), term] = False
        slopes = self.slopes[:, :-1] - pivot * slope[:, None]
        inverse = self.inverse[:, :-1, :-1] - np.einsum("ni,nj->nij", pivot, pivot)
        return Nodes(members, self.sse + slope**2, self.p - 1, self.owner[:, :-1], slopes, inverse)

    def nested_sse(self) -> np.ndarray:
        """The SSE without the first 0, 1, 2, ... free columns, from one Cholesky factor."""
        bordered = np.full((len(self.sse), self.width + 1, self.width + 1), 1e300)
        bordered[:, :-1, :-1], bordered[:, -1, :-1] = self.inverse, self.slopes
        steps = np.linalg.cholesky(bordered)[:, -1, :-1] ** 2
        return np.cumsum(np.column_stack([self.sse, steps]), axis=1)


def term_ends(owner: np.ndarray) -> np.ndarray:
    """Marks the last column of each term."""
    ends = np.ones(owner.shape, dtype=bool)
    ends[:, :-1] = owner[:, :-1] != owner[:, 1:]
    return ends


def term_totals(values: np.ndarray, owner: np.ndarray, engine: LeastSquares) -> np.ndarray:
    """For each column, the sum of `values` over its term."""
    if len(engine.term_of_column) == len(engine.terms):
        return values
    slots = owner + len(engine.terms) * np.arange(len(owner))[:, None]
    return np.bincount(slots.ravel(), values.ravel())[slots]
