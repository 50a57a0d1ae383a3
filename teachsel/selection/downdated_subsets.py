"""A search of all subsets without each row in turn, made once for all the rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from teachsel.least_squares.downdating import Batch, Downdated, Downdating, Group, batches
from teachsel.least_squares.fit import Fit, Terms, toggled
from teachsel.least_squares.hats import Submodel
from teachsel.progress import progress
from teachsel.selection.moves import TIE


@dataclass(eq=False)
class _Node(Group):
    """A model, and only those rows for which one of its sub-models could win."""

    free: np.ndarray  # marks the terms that may still be dropped


def rows_changing_best(choice: Fit, by: str, examined: np.ndarray) -> np.ndarray:
    """Branch and bound for all the rows at once: does any model beat the choice without the row?"""
    search = _Search(choice, by, examined)
    engine = choice.engine
    root = _Node(Submodel.of(engine.full), np.arange(len(examined)), engine.mask(engine.terms))
    waiting = batches([root])
    n_nodes = 0
    with progress() as report:
        while waiting:
            nodes = waiting.pop()
            n_nodes += len(nodes)
            report(f"Searching without each row: {n_nodes:,} models examined")
            waiting += batches(search.branch(nodes))
    return examined[search.is_beaten]


class _Search:
    """`is_beaten` marks the rows without which some model has beaten the choice so far."""

    def __init__(self, choice: Fit, by: str, examined: np.ndarray) -> None:
        self._engine = choice.engine
        self._choice = choice
        self._by = by
        self._downdating = Downdating(self._engine, examined)

        def value(fit: Fit) -> np.ndarray:
            sse = self._downdating.sse_without(fit, np.arange(len(examined)))
            return self._downdating.criteria.value(by, sse, fit.n_coefficients)

        self._to_beat = value(choice) - TIE
        self.is_beaten = np.zeros(len(examined), dtype=bool)
        full = self._engine.full
        self._record_win(full.terms, np.flatnonzero(value(full) < self._to_beat))

    def branch(self, nodes: list[_Node]) -> Iterator[_Node]:
        """Try dropping each free term, and give the children that may hold a winner."""
        batch = Batch(self._engine, nodes)
        free = np.array([node.free for node in nodes])
        found = self._downdating.neighbours(batch, free)
        is_free = free.T[found.terms]

        is_candidate = is_free & self._keeps_hierarchy(batch, found.terms)
        wins = self._beats_choice(batch, found.sse, found.n_coefficients, is_candidate)
        for position, i, rows in _marked(batch, wins & ~self.is_beaten[batch.rows]):
            self._record_win(toggled(batch.models[position].terms, found.terms[i]), rows)

        # A child drops one term and may drop the less useful ones. Its sub-models have at least
        # its SSE, and at least the coefficients that all those drops leave.
        still_free = _less_useful(batch, found, free)
        fewest = np.maximum(found.n_coefficients - still_free @ self._engine.widths, 1)
        could_win = self._beats_choice(batch, found.sse, fewest, is_free & still_free.any(axis=2))
        for position, i, rows in _marked(batch, could_win & ~self.is_beaten[batch.rows]):
            model = found.toggles.after(position, found.terms[i])
            yield _Node(model, rows, still_free[i, position])

    def _record_win(self, terms: Terms, rows: np.ndarray) -> None:
        if not self._choice.is_same_model(terms):  # Round-off can let the choice beat itself.
            self.is_beaten[rows] = True

    def _beats_choice(
        self, batch: Batch, sse: np.ndarray, n_coefficients: np.ndarray, among: np.ndarray
    ) -> np.ndarray:
        """Terms x rows, as `sse` is. The other two are terms x models."""
        values = self._downdating.criteria.value(self._by, sse, batch.by_row(n_coefficients))
        return (values < self._to_beat[batch.rows]) & batch.by_row(among)

    def _keeps_hierarchy(self, batch: Batch, dropped: np.ndarray) -> np.ndarray:
        """Terms x models: whether the model without the term has the margins of all its terms."""
        members = batch.inside & (dropped[:, None, None] != self._engine.terms)
        needed = members @ self._engine.hierarchy.astype(float) > 0
        return ~(needed & ~members).any(axis=2)


def _marked(batch: Batch, marks: np.ndarray) -> Iterator[tuple[int, int, np.ndarray]]:
    """From marks of terms x rows: a model's position, a term's, and the rows marked for those."""
    for position, i in np.argwhere(np.logical_or.reduceat(marks.T, batch.starts)).tolist():
        part = batch.parts[position]
        yield position, i, batch.rows[part][marks[i, part]]


def _less_useful(batch: Batch, found: Downdated, free: np.ndarray) -> np.ndarray:
    """For each of `found`'s terms in each model, marks the free terms whose drop costs less."""
    cost = np.zeros(free.shape)
    cost[:, found.terms] = np.add.reduceat(found.sse.T, batch.starts)
    rank = cost.argsort(axis=1).argsort(axis=1)
    return free & (rank < rank.T[found.terms, :, None])
