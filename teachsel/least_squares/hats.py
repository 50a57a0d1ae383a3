"""Sub-models as hat matrices, so that a search can step from many at once with no refit.

Everything here is in the coordinates of the engine's triangle, so a hat matrix H is small. A term
enters or leaves along some unit vectors U, one for each of its columns. H then gains or loses U'U.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from teachsel.least_squares.engine import LeastSquares
from teachsel.least_squares.fit import Fit, Terms, toggled

_MAX_VIF = 1e8  # Past this, a term's unit vectors would lose too many digits.


class Submodel(NamedTuple):
    terms: Terms
    n_coefficients: int
    hat: np.ndarray

    @classmethod
    def of(cls, fit: Fit) -> "Submodel":
        q = fit.q()
        return cls(fit.terms, fit.n_coefficients, q @ q.T)


class Directions:
    """The triangle's columns and their duals. A dual is orthogonal to all the other columns.

    A term that is aliased has no duals. Its moves need a refit, as do those of one that nearly is.
    """

    def __init__(self, engine: LeastSquares) -> None:
        full = engine.full
        self.engine = engine
        self.response = engine.r[:, -1] * engine.scales[-1]
        self.columns = engine.r[:, :-1].T
        self.duals = np.zeros_like(self.columns)
        self.duals[full.basis] = full.inverse @ full.q().T  # the rows of (X'X)⁻¹X'
        vif = np.vecdot(self.columns, self.columns) * np.vecdot(self.duals, self.duals)
        self.needs_refit = full.aliased | engine.mask(engine.term_of_column[vif > _MAX_VIF])


class Toggles:
    """Adding or dropping each of `terms` in each of some models. `inside` marks the models' terms.

    Attributes
    ----------
    hats : ndarray
        The models' hat matrices.
    unit_vectors : ndarray
        Models x vectors x coordinates. A term that needs a refit has none.
    members : ndarray
        Terms x vectors, with 1 for each term's own. Multiplying by it sums within the terms.
    signs : ndarray
        Terms x models, with 1 where the term enters and -1 where it leaves.
    """

    def __init__(
        self,
        directions: Directions,
        models: Sequence[Submodel],
        inside: np.ndarray,
        terms: np.ndarray,
    ) -> None:
        engine = directions.engine
        self._directions = directions
        self._models = models
        self._vectors_of: dict[int, slice] = {}
        columns: list[int] = []
        for term in terms[~directions.needs_refit[terms]].tolist():
            self._vectors_of[term] = slice(len(columns), len(columns) + len(engine.groups[term]))
            columns += engine.groups[term]
        term_of_vector = engine.term_of_column[columns]

        self.hats = np.array([model.hat for model in models])
        self.unit_vectors = self._unit_vectors(columns, inside[:, term_of_vector, None])
        self.members = (terms[:, None] == term_of_vector).astype(float)
        self.signs = np.where(inside.T[terms], -1, 1)

    def _unit_vectors(self, columns: list[int], leaves: np.ndarray) -> np.ndarray:
        """A column enters along its part outside the model, and leaves along its dual's inside."""
        directions = self._directions
        vectors = np.where(leaves, directions.duals[columns], directions.columns[columns])
        for _ in range(2):  # The second time takes away the round-off of the first.
            in_model = vectors @ self.hats
            vectors = np.where(leaves, in_model, vectors - in_model)
        vectors /= np.sqrt(np.vecdot(vectors, vectors))[:, :, None]
        for own in self._vectors_of.values():
            if own.stop - own.start > 1:
                vectors[:, own] = np.linalg.qr(vectors[:, own].mT).Q.mT
        return vectors

    def after(self, position: int, term: int) -> Submodel:
        """The model at that position, with the term added or dropped."""
        model = self._models[position]
        terms = toggled(model.terms, term)
        if term not in self._vectors_of:
            return Submodel.of(self._directions.engine.fit(terms))
        u = self.unit_vectors[position, self._vectors_of[term]]
        if term in model.terms:
            return Submodel(terms, model.n_coefficients - len(u), model.hat - u.T @ u)
        return Submodel(terms, model.n_coefficients + len(u), model.hat + u.T @ u)
