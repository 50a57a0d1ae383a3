"""The SSE that a model would have without a row, for many models and rows at once.

Leaving out a row with residual e and leverage h lowers SSE by e² / (1 − h). The leverage must be
clearly below 1.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from teachsel.least_squares.criteria import Criteria
from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit, toggled
from teachsel.least_squares.hats import Directions, Submodel, Toggles

_NUMBERS_IN_A_BATCH = 30_000  # in each array, so that the work stays in the processor's cache
_ROWS_IN_A_PIECE = 1000


@dataclass(eq=False)
class Group:
    """A model, and the rows that are each to be left out of it."""

    model: Submodel
    rows: np.ndarray


G = TypeVar("G", bound=Group)


def batches(groups: Iterable[G]) -> list[list[G]]:
    """The groups, a few at a time. A group with many rows is cut into pieces."""
    by_batch = defaultdict(list)
    n_numbers = 0
    for group in groups:
        hat = group.model.hat
        for piece in _pieces(group):
            by_batch[n_numbers // _NUMBERS_IN_A_BATCH].append(piece)
            n_numbers += hat.size + len(hat) * len(piece.rows)
    return list(by_batch.values())


def _pieces(group: G) -> list[G]:
    n_pieces = math.ceil(len(group.rows) / _ROWS_IN_A_PIECE)
    if n_pieces == 1:
        return [group]
    return [replace(group, rows=rows) for rows in np.array_split(group.rows, n_pieces)]


class Batch:
    """Some groups. Their rows are laid end to end, and `parts` finds each group's again."""

    def __init__(self, engine: LeastSquares, groups: Sequence[Group]) -> None:
        self.models = [group.model for group in groups]
        self.inside = np.array([engine.mask(model.terms) for model in self.models])
        self.n_coefficients = np.array([model.n_coefficients for model in self.models])
        self.rows = np.concatenate([group.rows for group in groups])
        self._sizes = [len(group.rows) for group in groups]
        self.starts = [0, *accumulate(self._sizes[:-1])]
        self.parts = [slice(*ends) for ends in pairwise([*self.starts, len(self.rows)])]

    def by_row(self, by_model: np.ndarray) -> np.ndarray:
        """Along the last axis, repeat each model's entry for each of its rows."""
        return by_model.repeat(self._sizes, axis=-1)


class Downdated(NamedTuple):
    """A batch's models and their neighbours, each without one row at a time."""

    terms: np.ndarray  # A neighbour has one of these added or dropped.
    own_sse: np.ndarray  # for each row
    sse: np.ndarray  # terms x rows
    n_coefficients: np.ndarray  # terms x models
    toggles: Toggles


class Downdating:
    """Leaves out any one of some rows. The methods know each row by its place among those."""

    def __init__(self, engine: LeastSquares, rows: np.ndarray) -> None:
        self.engine = engine
        self.criteria = Criteria(engine.n - 1, sst=np.nan)  # AIC, AICc and BIC don't use SST.
        self._directions = Directions(engine)
        self._x = engine.x[rows]
        self._y = engine.y[rows]
        # A vector v in the triangle's coordinates is a column whose entry in a row is v'z.
        self._z = engine.full.orthonormal(self._x) @ engine.full.q().T

    def sse_without(self, fit: Fit, rows: np.ndarray) -> np.ndarray:
        """For each of the rows, the SSE of the same terms when that row alone is left out."""
        x = self._x[rows]
        return _downdate(fit.sse, self._y[rows] - fit.predict(x), fit.leverage_at(x))

    def neighbours(self, batch: Batch, wanted: np.ndarray) -> Downdated:
        """`sse_without` after the moves that are `wanted` (models x terms). Ignore the others."""
        terms = np.flatnonzero(wanted.any(axis=0))
        toggles = Toggles(self._directions, batch.models, batch.inside, terms)
        own_sse, sse = self._by_formula(batch, toggles)
        widths = self.engine.widths[terms, None]
        n_coefficients = batch.n_coefficients + toggles.signs * widths

        for position, i in np.argwhere((wanted & self._directions.needs_refit)[:, terms]):
            neighbour = self.engine.fit(toggled(batch.models[position].terms, terms[i]))
            part = batch.parts[position]
            sse[i, part] = self.sse_without(neighbour, batch.rows[part])
            n_coefficients[i, position] = neighbour.n_coefficients
        return Downdated(terms, own_sse, sse, n_coefficients, toggles)

    def _by_formula(self, batch: Batch, toggles: Toggles) -> tuple[np.ndarray, np.ndarray]:
        """Each row's SSE in its own model, and in that model's neighbours.

        When a model gains a unit vector u, with c = u'y, its SSE falls by c², its residuals fall
        by c u, and its leverages rise by u². Losing u does the opposite.
        """
        response = self._directions.response
        z = self._z[batch.rows].T
        in_model = _each_by_its_own(toggles.hats, z, batch.parts)
        sse = ((response - toggles.hats @ response) ** 2).sum(axis=1)
        residuals = self._y[batch.rows] - self.engine.means[-1] - response @ in_model
        leverage = 1 / self.engine.n + np.einsum("ij,ij->j", in_model, in_model)

        u = _each_by_its_own(toggles.unit_vectors, z, batch.parts)
        c = (toggles.unit_vectors @ response).T
        signs = batch.by_row(toggles.signs)
        new_sse = sse - toggles.signs * (toggles.members @ c**2)
        new_residuals = residuals - signs * (toggles.members @ (batch.by_row(c) * u))
        new_leverage = leverage + signs * (toggles.members @ u**2)
        return (
            _downdate(batch.by_row(sse), residuals, leverage),
            _downdate(batch.by_row(new_sse), new_residuals, new_leverage),
        )


def _each_by_its_own(matrices: np.ndarray, z: np.ndarray, parts: list[slice]) -> np.ndarray:
    """Multiply each part of z's columns by its own matrix."""
    products = [matrix @ z[:, part] for matrix, part in zip(matrices, parts, strict=True)]
    return np.concatenate(products, axis=1)


def _downdate(sse: float | np.ndarray, residuals: np.ndarray, leverage: np.ndarray) -> np.ndarray:
    return sse - residuals**2 / (1 - leverage)
